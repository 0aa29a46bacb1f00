#include "tool/scan/infer/lengths.h"

#include "tool/scan/infer/evidence.h"

static constexpr char CAPACITY_WORDS[] =
    "*size *sz siz cap capacity max* room space avail* buflen outlen dstlen";
static constexpr char NON_LENGTH_WORDS[] =
    "base radix flag* mode opt* seed key value val c ch shift precision "
    "degree order width digits times level type kind crc hash";

static bool may_be_array(const struct scan_function *function,
                         const struct scan_parameter *parameter) {
  return has_unknown_usage(function, parameter) || has_usage(parameter, USAGE_INDEXED) ||
         parameter->usage.element_count > 0 || is_byte_type(parameter->type->target) ||
         !has_usage(parameter, USAGE_READ | USAGE_WRITTEN);
}

static bool shares_stem(const struct scan_parameter *number, const struct scan_parameter *pointer) {
  const size_t size = strlen(pointer->name);
  return is_named(number, LENGTH_WORDS) &&
         (size > 2
              ? strcasestr(number->name, pointer->name) != nullptr
              : g_str_has_prefix(number->name, pointer->name) && strlen(number->name) > size + 2);
}

/* An integer, or a pointer to one that holds a capacity on entry and a length on return. */
static bool may_be_length(const struct scan_function *function,
                          const struct scan_parameter *parameter) {
  if (parameter->is_annotated || parameter->paired || get_element(parameter)->kind != TYPE_INTEGER)
    return false;
  const char *typedef_name = get_element(parameter)->typedef_name;
  if (typedef_name && contains_word(typedef_name, "*bool *boolean")) return false;
  if (is_named(parameter, POSITION_WORDS) && !is_named(parameter, LENGTH_WORDS)) return false;
  if (!parameter->type->target) return parameter->role == ROLE_VALUE;
  return !has_usage(parameter, USAGE_INDEXED) && get_element(parameter)->bit_count > 8 &&
         is_named(parameter, LENGTH_WORDS) &&
         (has_usage(parameter, USAGE_READ_FIRST) || !function->body);
}

static int score_length_pair(const struct scan_function *function,
                             const struct scan_parameter *pointer,
                             const struct scan_parameter *number) {
  const bool is_next = number == pointer + 1, is_limit = is_limit_of(function, number, pointer);
  const bool is_stem = shares_stem(number, pointer), is_output = pointer->role == ROLE_OUTPUT;
  const bool is_length =
      is_named(number, LENGTH_WORDS) || (is_output && is_named(number, CAPACITY_WORDS));
  const bool is_true_length =
      is_named(number, "*len *length nbytes") && !is_named(number, "max* min*");
  const bool is_size_t = is_size_type(get_element(number));
  const bool is_unexplained = is_next && is_size_t && !number->usage.limited_pointers &&
                              (has_unknown_usage(function, pointer) ||
                               (has_usage(number, USAGE_CHECKED) &&
                                (!is_output || has_other_input(function, pointer, false))));
  if (number == pointer || is_scale_of(function, number, pointer) ||
      (is_named(number, NON_LENGTH_WORDS) && !is_length))
    return 0;
  if (!is_limit && !is_stem && !is_unexplained &&
      !(is_length && (is_next || !number->usage.limited_pointers)))
    return 0;
  if (!is_limit && !is_stem && !is_next && !is_byte_type(pointer->type->target) &&
      !has_usage(pointer, USAGE_INDEXED))
    return 0;
  const bool is_distant = !is_next && number + 1 != pointer && !is_stem;
  if (is_distant && (!is_limit || split_words(number->name).count > 1) &&
      !is_named(number, LENGTH_WORDS) &&
      !matches_any(number->name, "max room space avail* buflen outlen dstlen"))
    return 0;
  if (is_evident_string(pointer)) {
    const bool is_capacity = pointer->is_modified &&
                             (is_named(number, "cap capacity *size *sz") ||
                              (is_next && is_size_t && has_other_input(function, pointer, true)));
    if (!is_stem && !(is_next && (is_true_length || is_capacity ||
                                  is_named(number, is_raw_data(pointer) ? "size n" : "size"))))
      return 0;
  }
  if (!is_output && has_char_elements(pointer) && is_named(number, "max* min* count times") &&
      !is_limit)
    return 0;
  if (is_output && !is_next && !is_stem && is_true_length &&
      number[number > function->parameters.items ? -1 : 0].role == ROLE_ARRAY)
    return 0;
  if (is_output && has_char_elements(pointer) && !is_size_t && !is_stem &&
      !is_named(number, CAPACITY_WORDS) && !is_true_length &&
      !has_usage(number, USAGE_CHECKED | USAGE_AS_CAPACITY))
    return 0;
  return 1 + 6 * is_stem + 4 * is_next + 3 * is_limit + 2 * (number + 1 == pointer) + is_length +
         is_size_t + (is_limit && has_usage(number, USAGE_ELEMENT_COUNT)) +
         (is_output && has_usage(number, USAGE_AS_CAPACITY)) +
         (is_output && is_named(number, "cap capacity room"));
}

static bool needs_length(const struct scan_function *function,
                         const struct scan_parameter *parameter) {
  return is_buffer(parameter) && !parameter->is_annotated && !parameter->paired &&
         !parameter->element_count && !parameter->type->element_count &&
         may_be_array(function, parameter) &&
         !(get_element(parameter)->kind == TYPE_RECORD && function->body &&
           !has_usage(parameter, USAGE_INDEXED));
}

static bool pair_best_length(struct scan_function *function) {
  struct scan_parameter *best_pointer = nullptr, *best_number = nullptr;
  int best = 0;
  FOR_EACH(pointer, function->parameters) {
    FOR_EACH(number, function->parameters) {
      const int score = needs_length(function, pointer) && may_be_length(function, number)
                            ? score_length_pair(function, pointer, number)
                            : 0;
      if (score <= best) continue;
      best = score;
      best_pointer = pointer;
      best_number = number;
    }
  }
  if (!best_pointer) return false;
  *best_number = (struct scan_parameter){.name = best_number->name,
                                         .type = best_number->type,
                                         .usage = best_number->usage,
                                         .role = best_pointer->role == ROLE_OUTPUT ? ROLE_CAPACITY
                                                                                   : ROLE_LENGTH,
                                         .paired = best_pointer};
  best_pointer->paired = best_number;
  if (best_number->type->target) best_pointer->written_count = best_number;
  return true;
}

/* In f(a, b, n), n may be the length of both. If a is an output, it then gets the default size. */
static void share_length(struct scan_function *function, struct scan_parameter *input) {
  if (input->role != ROLE_ARRAY || !needs_length(function, input) || is_evident_string(input))
    return;
  FOR_EACH(number, function->parameters) {
    if ((number->role != ROLE_LENGTH && number->role != ROLE_CAPACITY) || number->type->target)
      continue;
    const bool is_parallel_array = !function->body && number->paired == input + 1 &&
                                   !has_char_elements(input) &&
                                   get_element(input)->kind == get_element(number->paired)->kind;
    if ((!is_limit_of(function, number, input) && !is_parallel_array) ||
        is_scale_of(function, number, input))
      continue;
    if (number->role == ROLE_CAPACITY) {
      if (has_char_elements(input) &&
          (is_named(number, CAPACITY_WORDS) || number == number->paired + 1))
        continue;
      number->paired->paired = nullptr;
      number->role = ROLE_LENGTH;
      number->paired = input;
    }
    input->paired = number;
    return;
  }
}

/* With rows and columns, or with an unchecked offset, no single parameter is the size. */
static bool has_unclear_size(const struct scan_function *function,
                             const struct scan_parameter *parameter) {
  if (parameter->role == ROLE_OUTPUT &&
      (strstr(function->comment, "+ 1") || strstr(function->comment, "+1") ||
       contains_word(function->comment, "twice")) &&
      !is_named(parameter->paired, CAPACITY_WORDS))
    return true;
  FOR_EACH(number, function->parameters) {
    if (number == parameter->paired || number->role != ROLE_VALUE ||
        number->type->kind != TYPE_INTEGER)
      continue;
    if (has_usage(number, USAGE_MULTIPLIED) &&
        (is_limit_of(function, number, parameter) ||
         has_usage(parameter->paired, USAGE_MULTIPLIED)) &&
        is_size_type(number->type) == is_size_type(parameter->paired->type) &&
        !has_char_elements(parameter))
      return true;
    if (is_named(number, "stride pitch cols columns height") ||
        (number == parameter->paired + 1 && get_element(parameter)->kind == TYPE_VOID &&
         is_named(number, "*size") && !has_usage(number, USAGE_CHECKED)))
      return true;
    if (is_limit_of(function, number, parameter) && !has_usage(number, USAGE_CHECKED) &&
        is_named(number, POSITION_WORDS))
      return true;
  }
  return false;
}

void pair_lengths(struct scan_function *function) {
  while (pair_best_length(function)) continue;
  FOR_EACH(parameter, function->parameters) share_length(function, parameter);
  FOR_EACH(parameter, function->parameters) {
    if (!is_buffer(parameter) || parameter->is_annotated || !parameter->paired ||
        parameter->paired->type->target || !has_unclear_size(function, parameter))
      continue;
    struct scan_parameter *number = parameter->paired;
    FOR_EACH(sharer, function->parameters) {
      if (sharer->paired == number) sharer->paired = nullptr;
    }
    *number = (struct scan_parameter){
        .name = number->name, .type = number->type, .usage = number->usage, .role = ROLE_VALUE};
    number->usage.limited_pointers |= UINT32_C(1) << (parameter - function->parameters.items);
  }
}
