#include "case_format/node_value.h"

#include "base/value_syntax.h"
#include "trace/values.h"

#include <string.h>

static enum gnaw_conversion to_conversion(bool is_valid) {
  return is_valid ? GNAW_CONVERSION_EXACT : GNAW_CONVERSION_INVALID;
}

static enum gnaw_conversion convert_integer(const char *word, bool is_signed, uint64_t *value) {
  bool is_negative;
  if (!gnaw_parse_integer(word, &is_negative, value)) return GNAW_CONVERSION_INVALID;
  uint64_t max_magnitude = is_signed     ? (uint64_t)INT64_MAX + is_negative
                           : is_negative ? 0
                                         : UINT64_MAX;
  bool is_saturated = *value > max_magnitude;
  if (is_saturated) *value = max_magnitude;
  if (is_negative) *value = -*value;
  return is_saturated ? GNAW_CONVERSION_SATURATED : GNAW_CONVERSION_EXACT;
}

enum gnaw_conversion gnaw_convert_node_to_number(const struct gnaw_case *parsed,
                                                 const struct gnaw_node *node,
                                                 const struct gnaw_draw *draw,
                                                 const struct gnaw_formatter *formatter,
                                                 uint64_t *value) {
  const char *text = (const char *)gnaw_get_node_value(parsed, node).data;
  if (formatter)
    return to_conversion(node->type == GNAW_NODE_QUOTED && formatter->parse(text, value));
  if (node->type != GNAW_NODE_WORD) return GNAW_CONVERSION_INVALID;
  if (draw->kind == GNAW_BOOL) {
    *value = strcasecmp(text, "true") == 0;
    return to_conversion(*value || strcasecmp(text, "false") == 0);
  }
  if (draw->kind != GNAW_DOUBLE) return convert_integer(text, draw->kind == GNAW_INT, value);
  double number;
  if (!gnaw_parse_double(text, draw->flags & GNAW_FLOAT32, &number)) return GNAW_CONVERSION_INVALID;
  *value = gnaw_double_to_bits(number);
  return GNAW_CONVERSION_EXACT;
}

enum gnaw_conversion gnaw_convert_node_to_label(const struct gnaw_case *parsed,
                                                const struct gnaw_node *node,
                                                const struct gnaw_draw *draw,
                                                const char *const *labels, uint64_t *index) {
  if (node->type == GNAW_NODE_GROUP || node->type == GNAW_NODE_LIST) return GNAW_CONVERSION_INVALID;
  const char *text = (const char *)gnaw_get_node_value(parsed, node).data;
  bool is_index = node->type == GNAW_NODE_WORD && !gnaw_is_identifier(text);
  if (is_index &&
      (convert_integer(text, false, index) != GNAW_CONVERSION_EXACT || *index > draw->max))
    return GNAW_CONVERSION_INVALID;
  const char *label = is_index ? labels[*index] : text;
  for (uint64_t i = 0; label && i <= draw->max; i++) {
    if (!labels[i] || strcmp(labels[i], label) != 0) continue;
    if (is_index) return to_conversion(i < *index);
    *index = i;
    return to_conversion(strlen(text) == node->size);
  }
  return GNAW_CONVERSION_INVALID;
}
