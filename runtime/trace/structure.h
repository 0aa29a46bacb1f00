/* The sequences and subtrees of a trace, for the mutators and the shrinker. Besides the recorded
 * spans, it infers plain loops, the draws that give their lengths, and recursion. A wrong inference
 * only wastes candidates. */
#ifndef GNAW_TRACE_STRUCTURE_H
#define GNAW_TRACE_STRUCTURE_H

#include "trace/values.h"

constexpr uint32_t GNAW_NO_INDEX = UINT32_MAX;

enum gnaw_sequence_kind {
  GNAW_SEQUENCE_FLAGGED_LOOP,
  GNAW_SEQUENCE_UNFLAGGED_LOOP,
  GNAW_SEQUENCE_STRING
};

/* A repeat (or a loop with continue flags), a loop without flags, or a string. */
struct gnaw_sequence {
  const struct gnaw_site *site;
  uint32_t count, min, max; /* of elements; the bounds assume that `length_draw` changes too */
  uint32_t first, end;      /* draw indexes */
  uint32_t first_boundary;  /* index in `boundaries`; GNAW_NO_INDEX if each element is one byte */
  uint32_t length_draw;     /* the draw that determines `count`, or GNAW_NO_INDEX */
  uint32_t parent;          /* the enclosing sequence, or GNAW_NO_INDEX */
  enum gnaw_sequence_kind kind;
  bool is_recursive; /* its elements start at different stack depths; see gnaw_find_call_end */
};

/* A recorded span, or an inferred subtree, which has the kind GNAW_SPAN_GROUP. */
struct gnaw_structure_span {
  const struct gnaw_site *site;
  uint32_t first, end; /* draw indexes */
  uint32_t next;       /* the index of the first span after its descendants */
  uint32_t trace_span; /* its index in the trace, or 0 if it is inferred */
  uint8_t kind;
};

typedef GNAW_VECTOR(uint32_t) gnaw_index_vector;

/* Empty when zeroed. */
struct gnaw_structure {
  const struct gnaw_trace *trace;
  GNAW_VECTOR(struct gnaw_sequence) sequences;   /* in preorder */
  GNAW_VECTOR(struct gnaw_structure_span) spans; /* in preorder, without the trace's span 0 */
  gnaw_index_vector boundaries;                  /* see gnaw_get_element_offset */
  gnaw_index_vector span_ends; /* for each draw, the end of its innermost span or loop iteration */
  /* The working memory of inference. */
  GNAW_VECTOR(struct gnaw_span_child) children; /* of each open span, as a stack */
  gnaw_index_vector integers_in_scope;          /* the draws that may be the length of a sequence */
  gnaw_index_vector last_child_of_site;         /* by site id: a child's index plus one */
};

/* Replaces the contents of `structure`, and reuses its memory. It keeps a pointer to `trace`. */
void gnaw_infer_structure(struct gnaw_structure *structure, const struct gnaw_trace *trace);
void gnaw_free_structure(struct gnaw_structure *structure);

/* Returns the end of the recursive call that starts with draw `first`, by the stack depths. */
uint32_t gnaw_find_call_end(const struct gnaw_trace *trace, uint32_t first);

/* The first draw of element `index`, which may equal the count. `sequence` is not a string. */
static inline uint32_t gnaw_get_element_draw(const struct gnaw_structure *structure,
                                             const struct gnaw_sequence *sequence, size_t index) {
  return structure->boundaries.items[sequence->first_boundary + index];
}

/* The offset in the choice bytes of element `index`, which may equal the count. */
static inline size_t gnaw_get_element_offset(const struct gnaw_structure *structure,
                                             const struct gnaw_sequence *sequence, size_t index) {
  size_t boundary = sequence->first_boundary == GNAW_NO_INDEX
                        ? index
                        : structure->boundaries.items[sequence->first_boundary + index];
  return sequence->kind == GNAW_SEQUENCE_STRING
             ? structure->trace->draws[sequence->first].offset + GNAW_SIZE_PREFIX + boundary
             : gnaw_get_choice_offset(structure->trace, boundary);
}

/* The choice bytes of the elements in [from, to). */
static inline struct gnaw_slice gnaw_get_element_choices(const struct gnaw_structure *structure,
                                                         const struct gnaw_sequence *sequence,
                                                         size_t start_index, size_t end_index) {
  size_t start = gnaw_get_element_offset(structure, sequence, start_index);
  return (struct gnaw_slice){structure->trace->choices + start,
                             gnaw_get_element_offset(structure, sequence, end_index) - start};
}

/* The choice bytes of the draws in [first, end). */
static inline struct gnaw_slice gnaw_get_draw_choices(const struct gnaw_trace *trace, size_t first,
                                                      size_t end) {
  size_t start = gnaw_get_choice_offset(trace, first);
  return (struct gnaw_slice){trace->choices + start, gnaw_get_choice_offset(trace, end) - start};
}

static inline bool gnaw_are_slices_equal(struct gnaw_slice a, struct gnaw_slice b) {
  return a.size == b.size && gnaw_are_bytes_equal(a.data, b.data, a.size);
}

/* Whether two sites draw the same type of value: they have the same name or the same location. */
bool gnaw_are_sites_compatible(const struct gnaw_site *a, const struct gnaw_site *b);

static inline bool gnaw_is_integer(const struct gnaw_draw *draw) {
  return draw->kind == GNAW_INT || draw->kind == GNAW_UINT;
}

constexpr uint64_t GNAW_MAX_BRANCH_COUNT = 16;

/* Whether `draw` is a bool, a label, or an integer with at most GNAW_MAX_BRANCH_COUNT values. */
static inline bool gnaw_is_tag_candidate(const struct gnaw_draw *draw) {
  if (draw->kind == GNAW_CONTINUE || draw->kind >= GNAW_DOUBLE) return false;
  return !gnaw_is_integer(draw) || draw->max - draw->min < GNAW_MAX_BRANCH_COUNT;
}

#endif
