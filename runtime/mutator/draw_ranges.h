/* Random selection from a trace's structure. A range is a run of draws that forms one value: a
 * span, one iteration of a plain loop, or one call of a recursion. */
#ifndef GNAW_MUTATOR_DRAW_RANGES_H
#define GNAW_MUTATOR_DRAW_RANGES_H

#include "trace/structure.h"

/* These extend enum gnaw_span_kind. */
enum { GNAW_RANGE_CALL = GNAW_SPAN_ELEMENT + 1, GNAW_RANGE_ITERATION };

struct gnaw_draw_range {
  uint32_t first, end; /* draws */
  uint32_t span;       /* the span that it is, or that contains an inferred range */
  uint32_t name;       /* the hash of its name */
  uint8_t kind;
};

/* An element of a repeat or a loop. */
struct gnaw_list_element {
  const struct gnaw_sequence *list;
  uint32_t index;
};

/* Holds the structure of the last trace that it was asked for. Empty when zeroed. */
struct gnaw_structure_cache {
  struct gnaw_structure structure;
  uint64_t hash;
};

/* The result is valid until the next call with `cache`. */
const struct gnaw_structure *gnaw_get_cached_structure(struct gnaw_structure_cache *cache,
                                                       const struct gnaw_trace *trace);

struct gnaw_draw_range gnaw_get_span_range(const struct gnaw_trace *trace, uint32_t index);
struct gnaw_draw_range gnaw_get_element_range(const struct gnaw_structure *structure,
                                              struct gnaw_list_element element);

/* These return false if they find none. A similar one has the name and the kind of `example`. */
bool gnaw_select_range(struct gnaw_random *random, const struct gnaw_structure *structure,
                       struct gnaw_draw_range *range);
bool gnaw_select_similar_range(struct gnaw_random *random, const struct gnaw_structure *structure,
                               const struct gnaw_draw_range *example,
                               struct gnaw_draw_range *range);
bool gnaw_select_element(struct gnaw_random *random, const struct gnaw_structure *structure,
                         struct gnaw_list_element *element);
bool gnaw_select_similar_element(struct gnaw_random *random, const struct gnaw_structure *structure,
                                 const struct gnaw_sequence *example,
                                 struct gnaw_list_element *element);

#endif
