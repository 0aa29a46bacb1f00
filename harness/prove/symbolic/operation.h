/* Bit-vector operations and their concrete semantics, which are total and equal SMT-LIB's. */
#ifndef GNAW_PROVE_SYMBOLIC_OPERATION_H
#define GNAW_PROVE_SYMBOLIC_OPERATION_H

#include <stdint.h>

constexpr unsigned MAX_WIDTH = 128;

/* A bit-vector of any width. Bits above its width are zero. */
typedef __uint128_t bit_vector;

enum operation : uint8_t {
  OP_CONSTANT,
  OP_VARIABLE,
  /* Two operands of the result's width. */
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_UDIV,
  OP_SDIV,
  OP_UREM,
  OP_SREM,
  OP_SHL,
  OP_LSHR,
  OP_ASHR,
  OP_AND,
  OP_OR,
  OP_XOR,
  /* Two operands of equal width, and a result of one bit. */
  OP_EQUAL,
  OP_UNSIGNED_LESS,
  OP_SIGNED_LESS,
  OP_UMUL_OVERFLOW,
  OP_SMUL_OVERFLOW,
  /* One operand. */
  OP_ZERO_EXTEND,
  OP_SIGN_EXTEND,
  OP_TRUNCATE,
  /* A condition of one bit, and the operands for 1 and for 0. */
  OP_SELECT,
};

static inline bool is_predicate(enum operation operation) {
  return operation >= OP_EQUAL && operation <= OP_SMUL_OVERFLOW;
}

static inline bit_vector get_width_mask(unsigned width) {
  return width <= 64 ? UINT64_MAX >> (64 - width) : ~(bit_vector)0 >> (MAX_WIDTH - width);
}

static inline __int128_t to_signed(bit_vector bits, unsigned width) {
  return (__int128_t)(bits << (MAX_WIDTH - width)) >> (MAX_WIDTH - width);
}

/* Returns the number of bits needed to hold `bits`. */
static inline unsigned get_bit_length(bit_vector bits) {
  return MAX_WIDTH - (unsigned)__builtin_clzg(bits, (int)MAX_WIDTH);
}

/* A narrow division is several times faster. `b` is not 0. */
static inline bit_vector divide_unsigned(bit_vector a, bit_vector b) {
  return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

static inline bit_vector divide_signed_bits(bit_vector a, bit_vector b, unsigned width) {
  const bit_vector mask = get_width_mask(width);
  const bool is_a_negative = a > mask >> 1, is_b_negative = b > mask >> 1;
  const bit_vector quotient =
      divide_unsigned(is_a_negative ? -a & mask : a, is_b_negative ? -b & mask : b);
  return is_a_negative == is_b_negative ? quotient : -quotient;
}

/* Evaluates an operation with one or two operands of `width` bits. The caller truncates the result
 * to its own width. */
[[gnu::always_inline]] static inline bit_vector
evaluate_operation(enum operation operation, unsigned width, bit_vector a, bit_vector b) {
  __int128_t product;
  switch (operation) {
  case OP_ADD: return a + b;
  case OP_SUB: return a - b;
  case OP_MUL: return a * b;
  case OP_UDIV: return b ? divide_unsigned(a, b) : ~(bit_vector)0;
  case OP_UREM: return b ? a - b * divide_unsigned(a, b) : a;
  case OP_SDIV:
    return b ? divide_signed_bits(a, b, width) : to_signed(a, width) < 0 ? 1 : ~(bit_vector)0;
  case OP_SREM: return b ? a - b * divide_signed_bits(a, b, width) : a;
  /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): `width` is at most MAX_WIDTH. */
  case OP_SHL: return b < width ? a << b : 0;
  case OP_LSHR: return b < width ? a >> b : 0;
  case OP_ASHR: return (bit_vector)(to_signed(a, width) >> (b < width ? b : width - 1));
  case OP_AND: return a & b;
  case OP_OR: return a | b;
  case OP_XOR: return a ^ b;
  case OP_EQUAL: return a == b;
  case OP_UNSIGNED_LESS: return a < b;
  case OP_SIGNED_LESS: return to_signed(a, width) < to_signed(b, width);
  case OP_UMUL_OVERFLOW: return __builtin_mul_overflow(a, b, &a) || a > get_width_mask(width);
  case OP_SMUL_OVERFLOW:
    return __builtin_mul_overflow(to_signed(a, width), to_signed(b, width), &product) ||
           product != to_signed((bit_vector)product, width);
  case OP_SIGN_EXTEND: return (bit_vector)to_signed(a, width);
  default: return a;
  }
}

#endif
