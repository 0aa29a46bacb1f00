/* Queries on the data that a function takes and returns. */
#ifndef GNAW_TOOL_SCAN_PLAN_SIGNATURES_H
#define GNAW_TOOL_SCAN_PLAN_SIGNATURES_H

#include "tool/scan/infer/library.h"

typedef GNAW_VECTOR(const struct scan_parameter *) scan_parameter_pointers;

/* Returns the type of the data in `parameter`, also through a pointer to a pointer. */
const struct c_type *get_data_type(const struct scan_parameter *parameter);

bool is_sequence(const struct scan_parameter *parameter);

/* Both accept nullptr. */
bool is_char_sequence(const struct scan_parameter *parameter);
bool is_sized_text(const struct scan_parameter *output);

/* Whether the data of `output` can be passed as `input`, or compared with it. */
bool is_compatible(const struct scan_parameter *output, const struct scan_parameter *input,
                   bool needs_size);

/* Returns the inputs other than the data that `function` transforms, such as a key. */
scan_parameter_pointers get_settings(const struct scan_function *function);

/* Whether `function` takes an offset into its input, or a second array of the same length. */
bool has_position(const struct scan_function *function);

static inline bool name_contains(const struct scan_function *function, const char *patterns) {
  return contains_word(function->name, patterns);
}

static inline bool has_parser_name(const struct scan_function *function) {
  return name_contains(function, "*parse* load* *decode read* *deseriali* unpack compile from");
}

#endif
