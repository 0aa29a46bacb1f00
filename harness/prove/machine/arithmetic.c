#include "prove/machine/arithmetic.h"

#include "prove/bitcode/function_code.h"
#include "prove/machine/objects.h"

/* An `undefined_mask` that no partial initialization produces. */
constexpr uint64_t HIDDEN_MAGNITUDE_MASK = 0x2d5a96b5;

/* No object is nearer than this to the address 0, and none is past 2 to the 47th. */
constexpr uint64_t NULL_DISTANCE = 4096;
constexpr uint64_t MAX_COMPARED_OFFSET = UINT64_C(1) << 58;

/* The solver is much faster with a constant divisor, so each small one has its own path. */
constexpr bit_vector MAX_SPLIT_DIVISOR = 64;

static void reject_address_dependence(void) {
  reject_in_proof("the result depends on the address of an object");
}

void require_number(struct value value) {
  require_defined(value);
  if (value.object) reject_address_dependence();
}

struct value hide_magnitude(struct value value) {
  if (path.mode == MODE_PROOF) value.undefined_mask = HIDDEN_MAGNITUDE_MASK;
  return value;
}

static bool is_known(struct value value) { return !value.term && !value.undefined_mask; }

/* Masks and shifts may apply to a partly initialized value, as they do for a bit-field. */
static uint64_t propagate_undefined_bits(enum operation operation, struct value a, struct value b) {
  const uint64_t mask = a.undefined_mask | b.undefined_mask;
  const struct value *known = is_known(b) ? &b : is_known(a) ? &a : nullptr;
  if (mask == HIDDEN_MAGNITUDE_MASK && known && known->bits == 0 && operation >= OP_EQUAL &&
      operation <= OP_SIGNED_LESS)
    return 0;
  const bool has_hidden_magnitude =
      a.undefined_mask == HIDDEN_MAGNITUDE_MASK || b.undefined_mask == HIDDEN_MAGNITUDE_MASK;
  if (a.width <= 64 && !a.object && !b.object && !has_hidden_magnitude) {
    if (operation == OP_AND) return known ? mask & (uint64_t)known->bits : mask;
    if (operation == OP_OR) return known ? mask & ~(uint64_t)known->bits : mask;
    if (operation >= OP_SHL && operation <= OP_ASHR && known == &b)
      return (uint64_t)(evaluate_operation(operation, a.width, mask, b.bits) &
                        get_width_mask(a.width));
  }
  require_defined(a.undefined_mask ? a : b);
  return 0;
}

static struct value get_offset(struct value address) {
  return combine_with_constant(OP_SUB, address, get_object_address(address.object));
}

/* Within these offsets, no real address wraps around or is null. */
static void check_comparable(struct value address) {
  const struct value shifted = combine_with_constant(OP_ADD, get_offset(address), NULL_DISTANCE);
  check_condition(test_at_most(shifted, MAX_COMPARED_OFFSET), "a pointer far outside its object");
}

static bool is_mergeable_constant(object_id id) {
  return get_object(id)->kind == OBJECT_CONSTANT &&
         LLVMGetUnnamedAddress(program.globals.items[id]) == LLVMGlobalUnnamedAddr;
}

/* Whether `a` cannot equal the pointer `b` to another object, wherever the two are in memory. */
static bool is_distinct_from(struct value a, struct value b) {
  const struct memory_object *object = get_object(a.object);
  if (!object->is_live && object->kind != OBJECT_FUNCTION) return false;
  if (object->kind == OBJECT_EXTERNAL) return false;
  const struct value offset = get_offset(a);
  return decide_branch(combine_with_constant(OP_UNSIGNED_LESS, offset, object->size), 0) ||
         (concretize_value(offset) == object->size &&
          !decide_branch(combine_with_constant(OP_EQUAL, get_offset(b), 0), 0));
}

static bool is_comparison_portable(enum operation operation, struct value a, struct value b) {
  if (a.object && b.object && a.object != b.object)
    return operation == OP_EQUAL &&
           !(is_mergeable_constant(a.object) && is_mergeable_constant(b.object)) &&
           is_distinct_from(a, b) && is_distinct_from(b, a);
  if (a.object) check_comparable(a);
  if (b.object) check_comparable(b);
  if (a.object == b.object) return true;
  /* Small integers, such as NULL, and small negative ones, such as MAP_FAILED, are no addresses. */
  const struct value shifted = combine_with_constant(OP_ADD, a.object ? b : a, NULL_DISTANCE);
  return decide_branch(test_at_most(shifted, 2 * NULL_DISTANCE), 0);
}

/* Returns the object of the result of an operation on one or two addresses. */
static object_id propagate_object(enum operation operation, struct value a, struct value b) {
  const bool has_one_address = !a.object || !b.object;
  const object_id object = a.object ? a.object : b.object;
  if (operation == OP_ADD && has_one_address) return object;
  if (operation == OP_SUB && !b.object) return object;
  if (path.mode != MODE_PROOF || (operation == OP_SUB && a.object == b.object)) return 0;
  if (operation >= OP_EQUAL && operation <= OP_SIGNED_LESS &&
      is_comparison_portable(operation, a, b))
    return 0;
  /* The bits below the alignment of the object are those of the offset. */
  const uint64_t low_bits = get_object(object)->alignment - 1;
  if (!b.object && !b.term) {
    const uint64_t constant = (uint64_t)b.bits;
    if (operation == OP_AND && constant <= low_bits) return 0;
    if (operation == OP_UREM && constant > 0 && (low_bits + 1) % constant == 0) return 0;
    if (operation == OP_AND && ~constant <= low_bits) return object;
    if (operation == OP_OR && constant <= low_bits) return object;
  }
  reject_in_proof(operation == OP_AND
                      ? "the result depends on an address beyond the alignment of its object"
                      : "the result depends on the address of an object");
  return 0;
}

/* UBSan's checks cover these too, except in a function that disables them. */
static void check_operands(enum operation operation, unsigned flags, struct value a,
                           struct value b) {
  if (flags & FLAG_NO_SIGNED_WRAP)
    check_condition(negate_value(test_overflow(operation, true, a, b)), "a signed overflow");
  if (flags & FLAG_NO_UNSIGNED_WRAP)
    check_condition(negate_value(test_overflow(operation, false, a, b)), "an overflow");
  if (operation >= OP_SHL && operation <= OP_ASHR)
    check_condition(test_at_most(b, a.width - 1U), "a shift by the width of its type or more");
  if (operation >= OP_UDIV && operation <= OP_SREM)
    check_condition(negate_value(combine_with_constant(OP_EQUAL, b, 0)), "a division by zero");
  if (operation != OP_SDIV && operation != OP_SREM) return;
  const struct value is_min = combine_with_constant(OP_EQUAL, a, (bit_vector)1 << (a.width - 1));
  const struct value is_minus_one = combine_with_constant(OP_EQUAL, b, get_width_mask(b.width));
  check_condition(negate_value(combine_values(OP_AND, is_min, is_minus_one)), "a signed overflow");
}

struct value compute_binary(enum operation operation, unsigned flags, struct value a,
                            struct value b) {
  const uint64_t undefined_mask =
      a.undefined_mask | b.undefined_mask ? propagate_undefined_bits(operation, a, b) : 0;
  const object_id object = a.object | b.object ? propagate_object(operation, a, b) : 0;
  if (path.mode == MODE_PROOF) check_operands(operation, flags, a, b);
  if (operation >= OP_UDIV && operation <= OP_SREM && b.term && a.term &&
      get_value_max(b) <= MAX_SPLIT_DIVISOR && path.mode == MODE_PROOF)
    b = make_value(concretize_value(b), b.width);
  struct value result = combine_values(operation, a, b);
  if (flags & FLAG_NEGATED) result = negate_value(result);
  result.undefined_mask = undefined_mask;
  result.object = object;
  return result;
}

struct value compute_resize(enum operation extension, struct value value, unsigned width) {
  if (width == value.width) return value;
  if (value.object) reject_address_dependence();
  struct value result = resize_value(extension, value, width);
  if (!value.undefined_mask) return result;
  result.undefined_mask =
      width > 64 || value.width > 64
          ? UINT64_MAX
          : (uint64_t)evaluate_operation(extension, value.width, value.undefined_mask, 0);
  result.undefined_mask &= (uint64_t)get_width_mask(width);
  return result;
}

struct value compute_select(struct value condition, struct value if_true, struct value if_false) {
  require_defined(condition);
  struct value merged;
  if (condition.term && merge_values(condition, if_true, if_false, &merged)) return merged;
  return decide_branch(condition, 0) ? if_true : if_false;
}
