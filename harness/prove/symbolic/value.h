/* A value of the interpreted program: its bits in this execution, and its term in every execution
 * of the same path. */
#ifndef GNAW_PROVE_SYMBOLIC_VALUE_H
#define GNAW_PROVE_SYMBOLIC_VALUE_H

#include "prove/symbolic/simplify.h"

/* 0 is no object. */
typedef uint32_t object_id;

struct [[gnu::packed, gnu::aligned(8)]] value {
  bit_vector bits;
  /* The bits that are indeterminate. A value of over 64 bits is indeterminate as a whole. */
  uint64_t undefined_mask;
  term_id term;     /* 0 if the value does not depend on the input */
  object_id object; /* the object from whose address the value is derived */
  uint8_t width;
};

static inline struct value make_value(bit_vector bits, unsigned width) {
  return (struct value){.bits = bits & get_width_mask(width), .width = (uint8_t)width};
}

static inline struct value make_undefined_value(unsigned width) {
  return (struct value){.undefined_mask = (uint64_t)get_width_mask(width), .width = (uint8_t)width};
}

/* Objects have fictitious addresses, far from each other and from those of this process. */
constexpr uint64_t FIRST_OBJECT_ADDRESS = UINT64_C(1) << 60;
constexpr unsigned OBJECT_ADDRESS_SHIFT = 32;

static inline uint64_t get_object_address(object_id object) {
  return FIRST_OBJECT_ADDRESS + ((uint64_t)object << OBJECT_ADDRESS_SHIFT);
}

static inline struct value make_pointer(object_id object, uint64_t offset) {
  return (struct value){.bits = get_object_address(object) + offset, .object = object, .width = 64};
}

static inline term_id get_value_term(struct value value) {
  return value.term ? value.term : make_constant_term(value.bits, value.width);
}

static inline bit_vector get_value_min(struct value value) {
  return value.term ? terms[value.term].min : value.bits;
}

static inline bit_vector get_value_max(struct value value) {
  return value.term ? terms[value.term].max : value.bits;
}

/* The value of `term`, which evaluates to `bits` in this execution. */
struct value make_symbolic_value(bit_vector bits, term_id term);

/* These ignore `undefined_mask` and `object`, and clear them in the result. */
struct value combine_values(enum operation operation, struct value a, struct value b);
struct value resize_value(enum operation extension, struct value value, unsigned width);
struct value select_value(struct value condition, struct value if_true, struct value if_false);

static inline struct value combine_with_constant(enum operation operation, struct value a,
                                                 bit_vector constant) {
  return combine_values(operation, a, make_value(constant, a.width));
}

static inline struct value negate_value(struct value condition) {
  return combine_with_constant(OP_XOR, condition, 1);
}

/* Returns the unsigned comparison `value` <= `max`. */
static inline struct value test_at_most(struct value value, bit_vector max) {
  return negate_value(combine_values(OP_UNSIGNED_LESS, make_value(max, value.width), value));
}

/* Returns whether OP_ADD, OP_SUB or OP_MUL overflows. */
struct value test_overflow(enum operation operation, bool is_signed, struct value a,
                           struct value b);

/* Like select_value, but keeps `undefined_mask` and `object`. Returns false, and leaves `result`
 * unchanged, if the operands differ in those. */
bool merge_values(struct value condition, struct value if_true, struct value if_false,
                  struct value *result);

#endif
