#include "prove/machine/floating_point.h"

#include "prove/machine/arithmetic.h"
#include "trace/values.h"

#include <math.h>

constexpr bit_vector MAX_OPERAND_RANGE = 1 << 16;

static uint64_t concretize_operand(struct value value) {
  require_number(value);
  if (value.width > 64) end_path(PATH_ABANDONED, "no model for floating point with 128 bits");
  term_id term = value.term;
  while (terms[term].operation == OP_SIGN_EXTEND) term = terms[term].operands[0];
  if (terms[term].max - terms[term].min > MAX_OPERAND_RANGE)
    reject_in_proof("floating-point arithmetic on a drawn value with a wide range");
  return concretize_value(value);
}

union float_bits {
  float number;
  uint32_t bits;
};

static double read_float(struct value value) {
  const uint64_t bits = concretize_operand(value);
  return value.width == 64 ? gnaw_bits_to_double(bits)
                           : (union float_bits){.bits = (uint32_t)bits}.number;
}

/* For the basic operations on floats, rounding first to double does not change the result. */
static struct value make_float(double number, unsigned width) {
  return make_value(width == 64 ? gnaw_double_to_bits(number)
                                : (union float_bits){.number = (float)number}.bits,
                    width);
}

static struct value convert_to_integer(double number, bool is_signed, unsigned width) {
  const double limit = ldexp(1, (int)width - is_signed);
  if (!(number < limit && trunc(number) >= (is_signed ? -limit : 0)))
    return make_undefined_value(width);
  return make_value(is_signed ? (bit_vector)(__int128_t)number : (bit_vector)number, width);
}

static struct value convert_from_integer(struct value value, bool is_signed, unsigned width) {
  const uint64_t bits = concretize_operand(value);
  const __int128_t integer = is_signed ? to_signed(bits, value.width) : bits;
  return make_float(width == 64 ? (double)integer : (float)integer, width);
}

struct value compute_float(LLVMValueRef instruction, unsigned width, struct value a,
                           struct value b) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
    reject_in_proof("floating-point arithmetic with -ffast-math");
  if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
    return convert_from_integer(a, opcode == LLVMSIToFP, width);
  const double x = read_float(a);
  const double y = LLVMGetNumOperands(instruction) > 1 ? read_float(b) : 0;
  switch (opcode) {
  case LLVMFNeg: return make_float(-x, width);
  case LLVMFAdd: return make_float(x + y, width);
  case LLVMFSub: return make_float(x - y, width);
  case LLVMFMul: return make_float(x * y, width);
  case LLVMFDiv: return make_float(x / y, width);
  case LLVMFPToSI:
  case LLVMFPToUI: return convert_to_integer(x, opcode == LLVMFPToSI, width);
  case LLVMFCmp:
    /* The bits of a predicate accept equal, greater, less and unordered operands. */
    return make_value(LLVMGetFCmpPredicate(instruction) >> (x == y  ? 0
                                                            : x > y ? 1
                                                            : x < y ? 2
                                                                    : 3),
                      1);
  default: return make_float(x, width);
  }
}
