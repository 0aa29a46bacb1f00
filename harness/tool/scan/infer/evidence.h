/* Predicates on a parameter's name, type and usage, which the parameter inference shares. */
#ifndef GNAW_TOOL_SCAN_INFER_EVIDENCE_H
#define GNAW_TOOL_SCAN_INFER_EVIDENCE_H

#include "tool/scan/infer/library.h"

static constexpr char LENGTH_WORDS[] =
    "*len *length *size *sz siz n nb nbytes num count cnt cap capacity nmemb nelem* nitems";
static constexpr char POSITION_WORDS[] = "index idx i pos position off offset start at from bit";
static constexpr char OUTPUT_WORDS[] = "out output result res outbuf obuf";

static inline bool is_named(const struct scan_parameter *parameter, const char *patterns) {
  return contains_word(parameter->name, patterns);
}

static inline bool is_size_type(const struct c_type *type) {
  return type->typedef_name && matches_any(type->typedef_name, "*size_t");
}

static inline bool has_char_elements(const struct scan_parameter *parameter) {
  return get_element(parameter)->kind == TYPE_CHAR;
}

/* Whether the analysis may have missed accesses through `parameter`. */
static inline bool has_unknown_usage(const struct scan_function *function,
                                     const struct scan_parameter *parameter) {
  return !function->body || has_usage(parameter, USAGE_ESCAPES | USAGE_RETAINED);
}

/* Whether `number` bounds or selects the accesses through `pointer`. */
static inline bool is_limit_of(const struct scan_function *function,
                               const struct scan_parameter *number,
                               const struct scan_parameter *pointer) {
  return number->usage.limited_pointers >> (pointer - function->parameters.items) & 1;
}

/* Whether `pointer` is accessed at a multiple of `number`. */
static inline bool is_scale_of(const struct scan_function *function,
                               const struct scan_parameter *number,
                               const struct scan_parameter *pointer) {
  FOR_EACH(other, function->parameters) {
    if (other->usage.strided_pointers >> (pointer - function->parameters.items) & 1 &&
        (other == number || has_usage(number, USAGE_MULTIPLIED)))
      return true;
  }
  return false;
}

/* Whether `function` has an input besides `parameter` and its size. */
static inline bool has_other_input(const struct scan_function *function,
                                   const struct scan_parameter *parameter, bool must_be_buffer) {
  FOR_EACH(other, function->parameters) {
    if (other == parameter) continue;
    if (other->type->target
            ? other->type->target->is_const || other->role == ROLE_HANDLE
            : !must_be_buffer && !(other == parameter + 1 && is_size_type(other->type)))
      return true;
  }
  return false;
}

/* With a length, such a buffer is not a string, even if the function treats it as one. */
static inline bool is_raw_data(const struct scan_parameter *parameter) {
  return matches_any(parameter->name, "buf buffer data bytes packet frame payload") ||
         (!has_char_elements(parameter) && !is_named(parameter, "s *str* text name"));
}

static inline bool is_evident_string(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_ARRAY &&
         (has_usage(parameter, USAGE_AS_STRING) ||
          (has_char_elements(parameter) && has_usage(parameter, USAGE_ZERO_TESTED)));
}

#endif
