/* Converts the value of a node to the number that a draw stores. */
#ifndef GNAW_CASE_FORMAT_NODE_VALUE_H
#define GNAW_CASE_FORMAT_NODE_VALUE_H

#include "case_format/parse.h"
#include "trace/trace.h"

enum gnaw_conversion {
  GNAW_CONVERSION_EXACT,
  GNAW_CONVERSION_SATURATED, /* an integer outside the draw's type became that type's limit */
  GNAW_CONVERSION_INVALID,
};

/* Converts a bool, a number, or a string that `formatter` parses. `formatter` may be nullptr. The
 * bounds of `draw` are not checked. */
enum gnaw_conversion gnaw_convert_node_to_number(const struct gnaw_case *parsed,
                                                 const struct gnaw_node *node,
                                                 const struct gnaw_draw *draw,
                                                 const struct gnaw_formatter *formatter,
                                                 uint64_t *value);

/* Finds the node's label among `labels`, which has draw->max + 1 elements. An integer node is the
 * index of a label that also occurs earlier in `labels`. */
enum gnaw_conversion gnaw_convert_node_to_label(const struct gnaw_case *parsed,
                                                const struct gnaw_node *node,
                                                const struct gnaw_draw *draw,
                                                const char *const *labels, uint64_t *index);

#endif
