#include "prove/machine/intrinsics.h"

#include "prove/machine/arithmetic.h"
#include "prove/machine/call_stack.h"
#include "prove/machine/memory_access.h"

/* Returns the first argument, after checking that the first `count` are numbers. */
static struct value require_numbers(const struct builtin_call *call, size_t count) {
  for (size_t i = 0; i < count; i++) require_number(call->arguments[i]);
  return call->arguments[0];
}

/* The part of the name after "llvm.". */
static const char *get_intrinsic_name(const struct builtin_call *call) { return call->name + 5; }

static void do_nothing(const struct builtin_call *) {}

static void return_argument(const struct builtin_call *call) {
  *call->results = call->arguments[0];
}

static void return_false(const struct builtin_call *call) { *call->results = make_value(0, 1); }

static void return_unknown_address(const struct builtin_call *call) {
  *call->results = make_undefined_value(64);
}

static void fail_at_trap(const struct builtin_call *) { end_path(PATH_FAILED, "a trap"); }

static void check_assumption(const struct builtin_call *call) {
  check_condition(call->arguments[0], "a false __builtin_assume");
}

static void compute_with_overflow(const struct builtin_call *call) {
  const struct value a = require_numbers(call, 2), b = call->arguments[1];
  const char *name = get_intrinsic_name(call);
  const enum operation operation = name[1] == 'a' ? OP_ADD : name[1] == 's' ? OP_SUB : OP_MUL;
  call->results[0] = combine_values(operation, a, b);
  call->results[1] = test_overflow(operation, name[0] == 's', a, b);
}

static void compute_min_or_max(const struct builtin_call *call) {
  const struct value a = require_numbers(call, 2), b = call->arguments[1];
  const char *name = get_intrinsic_name(call);
  const struct value is_less =
      combine_values(name[0] == 's' ? OP_SIGNED_LESS : OP_UNSIGNED_LESS, a, b);
  *call->results = name[2] == 'i' ? select_value(is_less, a, b) : select_value(is_less, b, a);
}

static void compute_absolute_value(const struct builtin_call *call) {
  const struct value value = require_numbers(call, 1);
  const unsigned flags = call->arguments[1].bits ? FLAG_NO_SIGNED_WRAP : 0;
  const struct value negated = compute_binary(OP_SUB, flags, make_value(0, value.width), value);
  *call->results = select_value(combine_with_constant(OP_SIGNED_LESS, value, 0), negated, value);
}

/* Returns the `count` bits of `value` from bit `first`, in the low bits of the same width. */
static struct value extract_bits(struct value value, unsigned first, unsigned count) {
  return combine_with_constant(OP_AND, combine_with_constant(OP_LSHR, value, first),
                               get_width_mask(count));
}

static void reverse_bytes_or_bits(const struct builtin_call *call) {
  const struct value value = require_numbers(call, 1);
  const unsigned unit = get_intrinsic_name(call)[1] == 's' ? 8 : 1;
  struct value result = make_value(0, value.width);
  for (unsigned i = 0; i < value.width; i += unit)
    result = combine_values(
        OP_OR, result,
        combine_with_constant(OP_SHL, extract_bits(value, i, unit), value.width - unit - i));
  *call->results = result;
}

/* A balanced tree of narrow additions is the easiest form for the solver. */
static struct value add_bits(struct value value, unsigned first, unsigned count) {
  if (count == 1) return resize_value(OP_ZERO_EXTEND, extract_bits(value, first, 1), 8);
  const struct value low = add_bits(value, first, count / 2);
  return combine_values(OP_ADD, low, add_bits(value, first + count / 2, count - count / 2));
}

static void count_one_bits(const struct builtin_call *call) {
  const struct value value = require_numbers(call, 1);
  *call->results = resize_value(OP_ZERO_EXTEND, add_bits(value, 0, value.width), value.width);
}

static void count_zero_bits(const struct builtin_call *call) {
  const struct value value = require_numbers(call, 1);
  const bool is_leading = get_intrinsic_name(call)[2] == 'l';
  if (call->arguments[1].bits && path.mode == MODE_PROOF &&
      decide_branch(combine_with_constant(OP_EQUAL, value, 0), 0)) {
    *call->results = make_undefined_value(value.width);
    return;
  }
  struct value count = make_value(value.width, value.width);
  for (unsigned i = value.width; i-- > 0;) {
    const struct value bit = extract_bits(value, is_leading ? value.width - 1 - i : i, 1);
    count = select_value(resize_value(OP_TRUNCATE, bit, 1), make_value(i, value.width), count);
  }
  *call->results = count;
}

static void compute_funnel_shift(const struct builtin_call *call) {
  const struct value high = require_numbers(call, 3), low = call->arguments[1];
  const bool is_left = get_intrinsic_name(call)[3] == 'l';
  const struct value shift = combine_with_constant(OP_UREM, call->arguments[2], high.width);
  const struct value rest = combine_values(OP_SUB, make_value(high.width, high.width), shift);
  const struct value high_part = combine_values(OP_SHL, high, is_left ? shift : rest);
  *call->results =
      combine_values(OP_OR, high_part, combine_values(OP_LSHR, low, is_left ? rest : shift));
}

static void clear_sign_bit(const struct builtin_call *call) {
  const struct value value = require_numbers(call, 1);
  *call->results = combine_with_constant(OP_AND, value, get_width_mask(value.width - 1U));
}

static uint64_t get_size_argument(const struct builtin_call *call) {
  require_number(call->arguments[2]);
  return concretize_value(call->arguments[2]);
}

static void move_bytes(const struct builtin_call *call) {
  move_memory(call->arguments[0], call->arguments[1], get_size_argument(call));
}

/* An assignment of a struct to itself is a copy with equal addresses. */
static void copy_bytes(const struct builtin_call *call) {
  const struct value destination = call->arguments[0], source = call->arguments[1];
  const uint64_t size = get_size_argument(call);
  move_memory(destination, source, size);
  const uint64_t distance = (uint64_t)(destination.bits - source.bits);
  if (destination.object == source.object && distance != 0 && GNAW_MIN(distance, -distance) < size)
    end_path(PATH_FAILED, "memcpy with overlapping ranges");
}

static void set_bytes(const struct builtin_call *call) {
  fill_memory(call->arguments[0], call->arguments[1], get_size_argument(call));
}

static void start_or_end_lifetime(const struct builtin_call *call) {
  cancel_any_speculation();
  struct memory_object *object = get_object(call->arguments[0].object);
  if (object->kind != OBJECT_STACK || !object->cells) return;
  object->is_live = g_str_has_prefix(call->name, "llvm.lifetime.start");
  if (object->is_live) memset(object->cells, 0, object->size * sizeof *object->cells);
}

static void save_stack(const struct builtin_call *call) {
  *call->results = make_value(count_locals(), 64);
}

static void restore_stack(const struct builtin_call *call) {
  release_locals(concretize_value(call->arguments[0]));
}

constexpr size_t VA_LIST_SIZE = 24;

/* The offsets of a va_list mark all registers as used, so va_arg reads the arguments in memory.
 * A proof leaves the offset of the floating-point registers indeterminate, since memory does not
 * tell an integer argument from a double. */
static void start_variadic_arguments(const struct builtin_call *call) {
  constexpr uint64_t REGISTER_OFFSETS = UINT64_C(176) << 32 | 48;
  const struct value list = call->arguments[0];
  store_value(list, make_value(REGISTER_OFFSETS, 64));
  if (path.mode == MODE_PROOF) store_value(offset_pointer(list, 4), make_undefined_value(32));
  store_value(offset_pointer(list, 8), make_pointer(top_frame->variadic_arguments, 0));
  store_value(offset_pointer(list, 16), make_value(0, 64));
}

static void copy_variadic_arguments(const struct builtin_call *call) {
  move_memory(call->arguments[0], call->arguments[1], VA_LIST_SIZE);
}

const struct builtin intrinsic_builtins[] = {{"llvm.sadd.with.overflow.", compute_with_overflow},
                                             {"llvm.uadd.with.overflow.", compute_with_overflow},
                                             {"llvm.ssub.with.overflow.", compute_with_overflow},
                                             {"llvm.usub.with.overflow.", compute_with_overflow},
                                             {"llvm.smul.with.overflow.", compute_with_overflow},
                                             {"llvm.umul.with.overflow.", compute_with_overflow},
                                             {"llvm.smin.", compute_min_or_max},
                                             {"llvm.smax.", compute_min_or_max},
                                             {"llvm.umin.", compute_min_or_max},
                                             {"llvm.umax.", compute_min_or_max},
                                             {"llvm.abs.", compute_absolute_value},
                                             {"llvm.bswap.", reverse_bytes_or_bits},
                                             {"llvm.bitreverse.", reverse_bytes_or_bits},
                                             {"llvm.ctpop.", count_one_bits},
                                             {"llvm.ctlz.", count_zero_bits},
                                             {"llvm.cttz.", count_zero_bits},
                                             {"llvm.fshl.", compute_funnel_shift},
                                             {"llvm.fshr.", compute_funnel_shift},
                                             {"llvm.fabs.", clear_sign_bit},
                                             {"llvm.memcpy.", copy_bytes},
                                             {"llvm.memmove.", move_bytes},
                                             {"llvm.memset.", set_bytes},
                                             {"llvm.lifetime.", start_or_end_lifetime},
                                             {"llvm.stacksave.", save_stack},
                                             {"llvm.stackrestore.", restore_stack},
                                             {"llvm.va_start.", start_variadic_arguments},
                                             {"llvm.va_copy.", copy_variadic_arguments},
                                             {"llvm.va_end.", do_nothing},
                                             {"llvm.prefetch.", do_nothing},
                                             {"llvm.expect.", return_argument},
                                             {"llvm.threadlocal.address.", return_argument},
                                             {"llvm.is.constant.", return_false},
                                             {"llvm.returnaddress", return_unknown_address},
                                             {"llvm.assume", check_assumption},
                                             {"llvm.trap", fail_at_trap},
                                             {"llvm.debugtrap", fail_at_trap},
                                             {}};
