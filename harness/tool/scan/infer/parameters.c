#include "tool/scan/infer/parameters.h"

#include "tool/scan/infer/directions.h"
#include "tool/scan/infer/evidence.h"
#include "tool/scan/infer/lengths.h"

/* Whether a flag may make the function ignore the length, and look for a terminator. */
static bool has_terminator_flag(const struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    const struct c_type *type = parameter->type;
    if (is_integer_like(type) && is_named(parameter, "flag* opt* mode") &&
        contains_word(function->comment, "*terminat*"))
      return true;
    if (type->kind != TYPE_ENUM) continue;
    FOR_EACH(enumerator, type->record->enumerators) {
      if (contains_word(enumerator->name, "nullterm* nulterm* zeroterm* terminated")) return true;
    }
  }
  return false;
}

static bool may_lack_terminator(const struct scan_function *function,
                                const struct scan_parameter *parameter) {
  const struct scan_parameter *length = parameter->paired;
  const bool mentions_terminator = contains_word(function->comment, "*terminat*");
  if (has_terminator_flag(function) &&
      (has_usage(parameter, USAGE_ZERO_TESTED | USAGE_AS_STRING) || !function->body))
    return false;
  /* The function ignores the length, as a hash function with a fixed signature may. */
  if (function->body && !length->usage.flags && !length->usage.limited_pointers &&
      has_usage(parameter, USAGE_ZERO_TESTED) && get_element(parameter)->kind == TYPE_VOID)
    return false;
  if (mentions_terminator && contains_word(function->comment, "unterminated need necessarily"))
    return true;
  if (has_usage(parameter, USAGE_AS_STRING))
    return !mentions_terminator && !parameter->is_modified &&
           !has_usage(parameter, USAGE_RETAINED) && is_raw_data(parameter) &&
           !is_named(length, "max* cap*");
  if (!has_char_elements(parameter)) return true;
  if (has_usage(parameter, USAGE_RETAINED)) return false;
  if (mentions_terminator && has_usage(parameter, USAGE_ZERO_TESTED | USAGE_ESCAPES)) return false;
  if (length->role == ROLE_END || is_named(length, "*len *length *size"))
    return function->body || !is_named(parameter, "*str*");
  return !has_usage(parameter, USAGE_ZERO_TESTED) && !has_unknown_usage(function, parameter) &&
         (is_size_type(length->type) || is_named(length, LENGTH_WORDS) ||
          has_usage(length, USAGE_ELEMENT_COUNT));
}

static void finalize_paired_buffer(const struct scan_function *function,
                                   struct scan_parameter *parameter) {
  struct scan_parameter *number = parameter->paired;
  if (parameter->role == ROLE_OUTPUT) return;
  parameter->is_terminated =
      !is_string_array(parameter) && !may_lack_terminator(function, parameter);
  /* The number paired with a modified string is its capacity, unless it is named a length. */
  if (parameter->is_modified && is_evident_string(parameter) && number->role == ROLE_LENGTH &&
      !number->type->target && !is_named(number, "len length")) {
    parameter->role = ROLE_STRING;
    parameter->is_terminated = true;
    number->role = ROLE_CAPACITY;
  }
}

static bool may_grow(const struct scan_function *function, const struct scan_parameter *text) {
  if (has_unknown_usage(function, text) ||
      contains_word(function->comment, "room enough grow* hold"))
    return true;
  if (function->parameters.count == 1)
    return contains_word(function->name, "append* add pad* expand* quote escape");
  return has_usage(text, USAGE_APPENDED) ||
         !contains_word(
             function->name,
             "*trim* *strip* trunc* clip cut chop chomp remove delete erase filter squeeze "
             "collapse* split* tok* reverse rotate lower upper saniti* normali*");
}

static void finalize_unpaired_buffer(struct scan_function *function,
                                     struct scan_parameter *parameter) {
  const struct c_type *element = parameter->type->target;
  const bool is_indexed = has_usage(parameter, USAGE_INDEXED);
  if (is_string_array(parameter) || parameter->element_count) return;
  if (parameter->role == ROLE_ARRAY &&
      (has_usage(parameter, USAGE_AS_STRING) ||
       (has_char_elements(parameter) && !parameter->type->element_count) ||
       (element->bit_count == 8 && is_indexed && has_usage(parameter, USAGE_ZERO_TESTED) &&
        is_named(parameter, "s *str* text name")))) {
    parameter->role = ROLE_STRING;
    parameter->is_terminated = true;
    parameter->may_grow = parameter->is_modified && may_grow(function, parameter);
    FOR_EACH(number, function->parameters)
      parameter->may_grow |= is_scale_of(function, number, parameter);
  } else if (parameter->type->element_count) {
    parameter->element_count = parameter->type->element_count;
    parameter->is_terminated = parameter->role == ROLE_ARRAY && has_char_elements(parameter);
  } else if (element->kind == TYPE_VOID &&
             !(function->object && !(function->effects & EFFECT_UNKNOWN)) &&
             (parameter->role == ROLE_ARRAY || (!is_named(parameter, OUTPUT_WORDS) &&
                                                !is_named(parameter, "dst dest* buf buffer to")))) {
    /* A method is exempt: its object has the element size, which a constructor keeps small. */
    skip_function(function, format_text("%s is a void pointer of unknown size", parameter->name));
  } else if (!is_indexed && parameter->usage.element_count > 1 &&
             !has_unknown_usage(function, parameter)) {
    parameter->element_count = parameter->usage.element_count;
  } else if (!is_indexed && element->kind != TYPE_VOID &&
             (!has_unknown_usage(function, parameter) || element->kind == TYPE_RECORD ||
              (!is_byte_type(element) && !element->is_const))) {
    bool has_buffer = false;
    FOR_EACH(other, function->parameters)
      has_buffer |= other != parameter && other->type->target && is_byte_type(other->type->target);
    const bool is_cursor = parameter->is_modified && is_number_type(element) &&
                           (has_buffer || !has_usage(parameter, USAGE_READ_FIRST));
    parameter->role = parameter->role == ROLE_OUTPUT || is_cursor ? ROLE_OUT : ROLE_VALUE;
    parameter->is_modified &= parameter->role == ROLE_VALUE;
  }
}

static void infer_offset_role(struct scan_function *function, struct scan_parameter *number) {
  if (number->role != ROLE_VALUE || number->type->kind != TYPE_INTEGER || number->is_annotated)
    return;
  FOR_EACH(text, function->parameters) {
    /* A second length that is never compared with the first is the length of a prefix. */
    if (text->role == ROLE_ARRAY && text->paired && is_limit_of(function, number, text) &&
        !has_usage(number, USAGE_COMPARED_WITH_VARIABLE) && is_named(number, "*len") &&
        !is_named(number, "max* min*")) {
      number->role = ROLE_WITHIN;
      number->paired = text;
      return;
    }
    if (text->role != ROLE_STRING) continue;
    const bool may_be_offset = has_unknown_usage(function, text)
                                   ? is_named(number, POSITION_WORDS) ||
                                         (number == text + 1 && is_named(number, LENGTH_WORDS))
                                   : is_limit_of(function, number, text);
    if (!may_be_offset || (has_usage(number, USAGE_CHECKED) && has_usage(text, USAGE_AS_STRING)))
      continue;
    if (has_usage(text, USAGE_ZERO_TESTED) && !has_usage(number, USAGE_SUBSCRIPT) &&
        !is_named(number, POSITION_WORDS))
      continue;
    number->role = ROLE_WITHIN;
    number->paired = text;
    return;
  }
}

void infer_parameters(struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role == ROLE_UNKNOWN) infer_direction(function, parameter);
  }
  if (function->skip_reason) return;
  pair_lengths(function);
  FOR_EACH(parameter, function->parameters) {
    if (is_buffer(parameter) && !parameter->is_annotated)
      (parameter->paired ? finalize_paired_buffer(function, parameter)
                         : finalize_unpaired_buffer(function, parameter));
  }
  FOR_EACH(parameter, function->parameters) infer_offset_role(function, parameter);
}
