#include "tool/scan/plan/handle_rules.h"

#include "tool/scan/infer/handles.h"
#include "tool/scan/plan/signatures.h"

static bool is_method_of(const struct scan_function *function, const struct scan_handle *handle) {
  return is_callable(function) && function->object && function->object->handle == handle &&
         !function->has_stateful_argument && !function->is_destructor &&
         !(function->effects & (EFFECT_RANDOM | EFFECT_CLOCK));
}

bool is_parser(const struct scan_function *function) {
  const struct scan_parameter *input = function->input;
  bool takes_text =
      input && is_buffer(input) && is_byte_type(get_element(input)) && !input->element_count;
  FOR_EACH(parameter, function->parameters)
    takes_text |= parameter->role == ROLE_STREAM || parameter->role == ROLE_CURSOR;
  return is_callable(function) && function->is_constructor && !count_handle_inputs(function) &&
         takes_text && has_parser_name(function);
}

static bool is_printer(const struct scan_function *function, const struct scan_handle *handle) {
  const struct scan_parameter *output = function->output;
  return is_method_of(function, handle) && count_handle_inputs(function) == 1 &&
         !get_settings(function).count && !function->input && output && is_sequence(output) &&
         (output->is_terminated || output->written_count) &&
         name_contains(function,
                       "*print *print* seriali* dump* stringify *encode format write emit "
                       "pack unparse tostring tostr to");
}

/* A printer of another format, such as the HTML of parsed Markdown, is not an inverse. */
static bool have_same_format(const struct scan_function *printer,
                             const struct scan_function *parser) {
  const string_list formats = split_text(
      "html xml json yaml text latex man csv dot hex base64 binary bin cbor debug tree ast", " ");
  FOR_EACH(format, formats) {
    if (name_contains(printer, *format) != name_contains(parser, *format)) return false;
  }
  return true;
}

static bool match_round_trip(struct test_spec *spec) {
  const struct scan_function *printer = spec->function;
  if (!is_printer(printer, printer->handle)) return false;
  FOR_EACH(each, printer->handle->users) {
    struct scan_function *parser = *each;
    if (is_parser(parser) && parser->handle == printer->handle && !parser->has_stateful_argument &&
        !has_position(parser) && have_same_format(printer, parser) &&
        is_compatible(printer->output, parser->input, true) &&
        (!spec->inverse || get_settings(parser).count < get_settings(spec->inverse).count))
      spec->inverse = parser;
  }
  return spec->inverse;
}

/* A copy is observed with a printer if there is one, since equality may be false for NaN. */
static bool match_copy(struct test_spec *spec) {
  const struct scan_function *copy = spec->function;
  if (!is_copy_function(copy) || !is_method_of(copy, copy->handle) ||
      count_handle_inputs(copy) != 1)
    return false;
  if (get_settings(copy).count ||
      (copy->input && !contains_word(copy->input->name, "recurs* deep")))
    return false;
  FOR_EACH(each, copy->handle->users) {
    struct scan_function *function = *each;
    if (is_printer(function, copy->handle) &&
        !(spec->inverse && spec->inverse->output && is_sequence(spec->inverse->output)))
      spec->inverse = function;
    if (!spec->inverse && is_method_of(function, copy->handle) && function->parameters.count == 2 &&
        function->parameters.items[0].handle == function->parameters.items[1].handle &&
        is_integer_like(function->result.type) && name_contains(function, "eq equal equals"))
      spec->inverse = function;
  }
  return spec->inverse || is_callable(copy->handle->size_function);
}

static bool is_data_input(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_VALUE || parameter->role == ROLE_STRING ||
         parameter->role == ROLE_ARRAY;
}

static bool have_same_form(const struct scan_parameter *a, const struct scan_parameter *b) {
  return a->role == b->role && a->element_count == b->element_count && !a->paired == !b->paired &&
         g_str_equal(get_element(a)->spelling, get_element(b)->spelling);
}

/* Whether `output` can give back the value itself, and not a clamped or converted one. */
static bool can_return_value(const struct scan_parameter *output,
                             const struct scan_parameter *value, bool is_result) {
  const struct c_type *type = is_result ? output->type : get_element(output);
  if (value->role == ROLE_VALUE)
    return is_number_type(value->type) && g_str_equal(type->spelling, value->type->spelling) &&
           !has_usage(value, USAGE_CHECKED) && output->role != ROLE_STATUS;
  if (!type->target || output->free_function) return false;
  return value->role == ROLE_STRING ? type->target->kind == TYPE_CHAR
                                    : type->target->kind == TYPE_VOID && value->element_count &&
                                          !value->paired && has_usage(value, USAGE_RETAINED);
}

struct accessor_match match_accessors(const struct scan_function *setter,
                                      const struct scan_function *getter) {
  struct accessor_match match = {.output = &getter->result};
  uint32_t used_parameters = 0;
  FOR_EACH(key, getter->parameters) {
    const struct scan_parameter **best = &match.keys[key - getter->parameters.items];
    if (key->role == ROLE_OUT) match.output = key;
    if (!is_data_input(key)) continue;
    FOR_EACH(other, setter->parameters) {
      if (!(used_parameters >> (other - setter->parameters.items) & 1) &&
          have_same_form(key, other) && (!*best || g_str_equal(key->name, other->name)))
        *best = other;
    }
    /* A setter without a status may ignore an index that is out of range. */
    if (!*best || (!setter->success_condition && has_usage(*best, USAGE_CHECKED))) return match;
    used_parameters |= UINT32_C(1) << (*best - setter->parameters.items);
  }
  const struct scan_parameter *value = nullptr;
  FOR_EACH(parameter, setter->parameters) {
    if (!is_data_input(parameter) || used_parameters >> (parameter - setter->parameters.items) & 1)
      continue;
    if (value) return match;
    value = parameter;
  }
  if (used_parameters && value &&
      can_return_value(match.output, value, match.output == &getter->result))
    match.value = value;
  return match;
}

/* Whether the names differ in one word, which matches `a_words` in `a` and `b_words` in `b`. */
static bool differ_by_verb(const char *a, const char *a_words, const char *b, const char *b_words) {
  const string_list first = split_words(a), second = split_words(b);
  size_t difference_count = 0;
  for (size_t i = 0; first.count == second.count && i < first.count; i++)
    if (!g_str_equal(first.items[i], second.items[i]))
      difference_count +=
          matches_any(first.items[i], a_words) && matches_any(second.items[i], b_words) ? 1 : 2;
  return difference_count == 1;
}

static bool match_get_after_set(struct test_spec *spec) {
  const struct scan_function *setter = spec->function;
  if (!is_method_of(setter, setter->handle) || count_handle_inputs(setter) != 1 ||
      (setter->result.type->kind != TYPE_VOID && !setter->success_condition))
    return false;
  FOR_EACH(getter, setter->handle->users) {
    if (!is_method_of(*getter, setter->handle) || count_handle_inputs(*getter) != 1 ||
        !differ_by_verb(setter->name, "set put replace insert add", (*getter)->name,
                        "get find lookup search at"))
      continue;
    const struct scan_parameter *value = match_accessors(setter, *getter).value;
    if (value && (value->role == ROLE_ARRAY || !name_contains(setter, "insert add")))
      spec->inverse = *getter;
  }
  return spec->inverse;
}

static bool match_size(const struct test_spec *spec) {
  const struct scan_function *function = spec->function;
  return is_method_of(function, function->handle) && function->object->may_modify_handle &&
         function->object->access == ACCESS_ANY && is_callable(function->handle->size_function) &&
         !function->handle->is_iterator &&
         (is_removal(function) ||
          name_contains(function, "*push insert append prepend enqueue clear"));
}

const struct scan_function *find_repeatable_constructor(const struct scan_handle *handle) {
  FOR_EACH(function, handle->providers) {
    if ((*function)->is_constructor && !count_handle_inputs(*function) &&
        !(*function)->has_stateful_argument &&
        !((*function)->effects & (EFFECT_RANDOM | EFFECT_CLOCK)))
      return *function;
  }
  return nullptr;
}

static bool match_split(struct test_spec *spec) {
  const struct scan_function *update = spec->function;
  const struct scan_parameter *data = update->input;
  if (!is_method_of(update, update->handle) || update->parameters.count != 3 || !data ||
      data->role != ROLE_ARRAY || !is_byte_type(get_element(data)) || data->is_terminated ||
      data->is_modified || !data->paired || data->paired->has_range ||
      !name_contains(update, "update feed absorb") || !find_repeatable_constructor(update->handle))
    return false;
  FOR_EACH(each, update->handle->users) {
    struct scan_function *function = *each;
    if (!spec->inverse && is_method_of(function, update->handle) && function->output &&
        count_handle_inputs(function) == 1 && !function->input &&
        name_contains(function, "final* finish* digest done end result sum value"))
      spec->inverse = function;
  }
  return spec->inverse;
}

bool match_handle_rule(struct test_spec *spec) {
  switch (spec->rule) {
  case RULE_ROUND_TRIP: return match_round_trip(spec);
  case RULE_COPY: return match_copy(spec);
  case RULE_GET_AFTER_SET: return match_get_after_set(spec);
  case RULE_SIZE: return match_size(spec);
  case RULE_SPLIT: return match_split(spec);
  default: return false;
  }
}
