/* Builds the choice bytes of a candidate from edits of the base. Edits may be added in any order;
 * one that starts inside another is ignored. */
#ifndef GNAW_SHRINKER_CANDIDATE_BUILDER_H
#define GNAW_SHRINKER_CANDIDATE_BUILDER_H

#include "shrinker/state.h"

/* The draw ranges [a, b) and [c, d), in that order. */
struct gnaw_range_pair {
  uint32_t a, b, c, d;
};

void gnaw_replace_draws(struct gnaw_shrinker *shrinker, size_t first, size_t end,
                        struct gnaw_slice replacement);
void gnaw_swap_draws(struct gnaw_shrinker *shrinker, struct gnaw_range_pair pair);
void gnaw_replace_number(struct gnaw_shrinker *shrinker, size_t draw, uint64_t value);

/* `from` and `to` are offsets in the choice bytes, within the content of string `draw`. */
void gnaw_replace_substring(struct gnaw_shrinker *shrinker, size_t draw, size_t from, size_t to,
                            struct gnaw_slice replacement);

/* Replaces the elements [from, to) with any number of elements. Does not change the length draw. */
void gnaw_replace_elements(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                           size_t from, size_t to, struct gnaw_slice replacement);

/* Adds `change` to the length draw of `sequence`, if it has one. */
void gnaw_adjust_length(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                        int64_t change);

/* Deletes the elements [from, to), also from sequences that share the length draw, and adjusts it.
 */
void gnaw_delete_range(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                       size_t from, size_t to);

/* Sets `duplicates` to the groups and sequences of the base whose choice bytes occur twice or more.
 */
void gnaw_find_duplicates(struct gnaw_shrinker *shrinker);

/* Writes `candidate` and clears the edits. Returns false if there are none, or they are invalid or
 * outside the sample of a regular run. */
bool gnaw_build_candidate(struct gnaw_shrinker *shrinker);

#endif
