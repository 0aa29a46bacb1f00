/* The edits from a case to its children. Each advances one value, length or character. */
#ifndef GNAW_ENUMERATOR_SUCCESSOR_EDITS_H
#define GNAW_ENUMERATOR_SUCCESSOR_EDITS_H

#include "base/buffer.h"
#include "enumerator/value_iterator.h"

/* The child is `prefix_size` bytes of its parent, then a text, then `fill_size` times `filler`. */
struct gnaw_successor_edit {
  uint32_t position; /* increases with the offset in the choice bytes */
  uint32_t prefix_size, text, size, fill_size;
  uint32_t string; /* the offset of the string that it ends, plus one; or 0 */
  uint8_t filler;
};

/* Empty when zeroed. */
struct gnaw_successor_edits {
  GNAW_VECTOR(struct gnaw_successor_edit) list;
  struct gnaw_byte_buffer texts, scratch[2];
  uint32_t min_position; /* the first position that may change */
  const struct gnaw_value_iterator *iterator;
};

void gnaw_list_successor_edits(struct gnaw_successor_edits *edits, const struct gnaw_trace *trace);
void gnaw_free_successor_edits(struct gnaw_successor_edits *edits);

void gnaw_apply_successor_edit(struct gnaw_byte_buffer *child, const void *parent,
                               const char *texts, const struct gnaw_successor_edit *edit);

/* Estimates the number of values of a draw with a normalizer, saturated at UINT64_MAX. */
uint64_t gnaw_estimate_string_count(const struct gnaw_trace *trace, const struct gnaw_draw *draw);

#endif
