/* Restricts an enumeration to a subset of the values of each draw. */
#ifndef GNAW_ENUMERATOR_VALUE_ITERATOR_H
#define GNAW_ENUMERATOR_VALUE_ITERATOR_H

#include "trace/trace.h"

struct gnaw_value_iterator {
  /* Replaces `*value`, a number or a character of `draw`, with the next. Returns false after the
   * last. */
  bool (*advance)(const struct gnaw_value_iterator *self, const struct gnaw_trace *trace,
                  const struct gnaw_draw *draw, uint64_t *value);
};

#endif
