/* Visits every case of a property once, small cases first. */
#ifndef GNAW_ENUMERATOR_ENUMERATOR_H
#define GNAW_ENUMERATOR_ENUMERATOR_H

#include "decoder/decoder.h"
#include "enumerator/value_iterator.h"

struct gnaw_enumerator;

/* The order is breadth-first while the pending cases fit in `max_frontier_bytes` (64 MiB by
 * default), and then depth-first, which needs only the last case. */
struct gnaw_enumerator *gnaw_create_bounded_enumerator(size_t max_frontier_bytes);
struct gnaw_enumerator *gnaw_create_enumerator(void);
void gnaw_free_enumerator(struct gnaw_enumerator *enumerator);

/* With an iterator, strings that have a normalizer stay at their simplest value. */
void gnaw_set_value_iterator(struct gnaw_enumerator *enumerator,
                             const struct gnaw_value_iterator *iterator);

/* Returns false when every case has been visited. `*input` is valid until the next call. */
bool gnaw_get_next_enumerated_input(struct gnaw_enumerator *enumerator, struct gnaw_input *input);

/* Takes the trace of the last input, whatever its result, in the process that executed it. Omitting
 * this call skips the descendants of that case. */
void gnaw_add_enumerated_trace(struct gnaw_enumerator *enumerator, const struct gnaw_trace *trace);

/* Whether a case had a draw with gnaw_string_operations, which stays at its simplest value. */
bool gnaw_has_skipped_values(const struct gnaw_enumerator *enumerator);

/* The site of the draw or repeat with the most values so far, or nullptr if nothing was drawn.
 * `*value_count` saturates at UINT64_MAX. */
const struct gnaw_site *gnaw_get_largest_domain(const struct gnaw_enumerator *enumerator,
                                                uint64_t *value_count);

#endif
