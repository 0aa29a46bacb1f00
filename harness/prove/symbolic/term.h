/* Expressions over the drawn values. They are interned, so equal terms have equal IDs. */
#ifndef GNAW_PROVE_SYMBOLIC_TERM_H
#define GNAW_PROVE_SYMBOLIC_TERM_H

#include "base/memory.h"
#include "prove/symbolic/operation.h"

/* 0 is no term. A term's ID is greater than those of its operands. */
typedef uint32_t term_id;
typedef GNAW_VECTOR(term_id) term_list;

/* How a variable is stored in the choice bytes. */
enum variable_encoding : uint8_t {
  ENCODING_BYTE,
  ENCODING_STRING_SIZE,
  ENCODING_UINT64,
  ENCODING_INT64,
};

struct term {
  /* Unsigned bounds that hold for every input. A constant has its value in both. */
  bit_vector min, max;
  /* A variable has the constants `first` and `last`, and takes every value from one to the other,
   * modulo its width. */
  term_id operands[3];
  uint32_t offset; /* of a variable, in the choice bytes */
  enum operation operation;
  enum variable_encoding encoding;
  uint8_t width;
  uint8_t trailing_zero_count; /* a lower bound that holds for every input */
};

/* The array never moves. */
extern struct term *terms;

/* Invalidates every term. */
void clear_terms(void);
size_t count_terms(void);

/* Whether the caller must stop creating terms. */
bool is_term_limit_reached(void);

static inline bool is_constant_term(term_id id) { return terms[id].operation == OP_CONSTANT; }

term_id make_constant_term(bit_vector bits, unsigned width);
term_id make_variable_term(uint32_t offset, enum variable_encoding encoding, term_id first,
                           term_id last);

/* Returns the term as it is given, or a constant if it has only one value. Unused operands are 0.
 */
term_id intern_term(enum operation operation, unsigned width, term_id a, term_id b, term_id c);

/* Replaces `order` by the terms that `roots` contain, each once and after its operands. The terms
 * of one root precede those that only later roots contain. A variable's bounds are omitted. */
void sort_subterms(term_list roots, term_list *order);

#endif
