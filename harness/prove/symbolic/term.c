#include "prove/symbolic/term.h"

#include "base/hash_map.h"

#include <string.h>

/* The capacity leaves space for the terms that one instruction creates after the limit. */
constexpr size_t MAX_TERMS = 4 << 20;
constexpr size_t TERM_CAPACITY = 4 * MAX_TERMS;

struct term *terms;
static term_id term_count;
static struct gnaw_hash_map term_index;

void clear_terms(void) {
  if (!terms) terms = gnaw_map_pages(TERM_CAPACITY * sizeof *terms, GNAW_PRIVATE);
  gnaw_free_hash_map(&term_index);
  term_count = 1;
}

size_t count_terms(void) { return term_count; }

bool is_term_limit_reached(void) { return term_count > MAX_TERMS; }

static term_id add_term(const struct term *term) {
  constexpr size_t KEY_SIZE = offsetof(struct term, trailing_zero_count);
  uint64_t hash = gnaw_hash_bytes(term, KEY_SIZE);
  for (term_id id; (id = (term_id)gnaw_get_map_value(&term_index, hash)); hash++)
    if (gnaw_are_bytes_equal(&terms[id], term, KEY_SIZE)) return id;
  gnaw_set_map_value(&term_index, hash, term_count);
  terms[term_count] = *term;
  return term_count++;
}

term_id make_constant_term(bit_vector bits, unsigned width) {
  bits &= get_width_mask(width);
  return add_term(&(struct term){.min = bits,
                                 .max = bits,
                                 .operation = OP_CONSTANT,
                                 .width = (uint8_t)width,
                                 .trailing_zero_count = (uint8_t)__builtin_ctzg(bits, (int)width)});
}

term_id make_variable_term(uint32_t offset, enum variable_encoding encoding, term_id first,
                           term_id last) {
  if (first == last) return first;
  const bool wraps = terms[first].min > terms[last].min;
  return add_term(&(struct term){.min = wraps ? 0 : terms[first].min,
                                 .max = wraps ? get_width_mask(terms[last].width) : terms[last].min,
                                 .operands = {first, last},
                                 .offset = offset,
                                 .operation = OP_VARIABLE,
                                 .encoding = encoding,
                                 .width = terms[first].width});
}

/* Keeps the full range unless `min` and `max` wrap around equally often. */
static void set_wrapped_range(struct term *term, bit_vector min, bit_vector max) {
  if (min >> term->width != max >> term->width) return;
  term->min = min & get_width_mask(term->width);
  term->max = max & get_width_mask(term->width);
}

/* The operands have at most 64 bits, so no intermediate result overflows. */
static void narrow_arithmetic_range(struct term *term, const struct term *a, const struct term *b) {
  const bit_vector any_bits = ((bit_vector)1 << get_bit_length(a->max | b->max)) - 1;
  switch (term->operation) {
  case OP_ADD: set_wrapped_range(term, a->min + b->min, a->max + b->max); break;
  case OP_SUB: set_wrapped_range(term, a->min - b->max, a->max - b->min); break;
  case OP_MUL: set_wrapped_range(term, a->min * b->min, a->max * b->max); break;
  case OP_UDIV:
    if (b->min > 0) set_wrapped_range(term, a->min / b->max, a->max / b->min);
    break;
  case OP_UREM: term->max = b->min > 0 ? GNAW_MIN(a->max, b->max - 1) : a->max; break;
  case OP_SHL:
    if (b->max < term->width && a->max << b->max <= term->max)
      set_wrapped_range(term, a->min << b->min, a->max << b->max);
    break;
  case OP_LSHR:
    set_wrapped_range(term, a->min >> GNAW_MIN(b->max, 64), a->max >> GNAW_MIN(b->min, 64));
    break;
  case OP_AND: term->max = GNAW_MIN(a->max, b->max); break;
  case OP_OR: set_wrapped_range(term, GNAW_MAX(a->min, b->min), any_bits); break;
  case OP_XOR: term->max = any_bits; break;
  case OP_EQUAL: term->max = a->min <= b->max && b->min <= a->max; break;
  case OP_UNSIGNED_LESS: set_wrapped_range(term, a->max < b->min, a->min < b->max); break;
  case OP_UMUL_OVERFLOW: term->max = a->max * b->max > get_width_mask(a->width); break;
  case OP_SMUL_OVERFLOW: term->max = a->max * b->max > get_width_mask(a->width) >> 1; break;
  default: break;
  }
}

static void narrow_range(struct term *term, const struct term *a, const struct term *b,
                         const struct term *c) {
  if (term->operation == OP_SELECT) {
    term->min = GNAW_MIN(b->min, c->min);
    term->max = GNAW_MAX(b->max, c->max);
  } else if (term->operation == OP_ZERO_EXTEND) {
    term->min = a->min;
    term->max = a->max;
  } else if (term->operation == OP_TRUNCATE) {
    set_wrapped_range(term, a->min, a->max);
  } else if (a->width <= 64) {
    narrow_arithmetic_range(term, a, b);
  }
}

static unsigned count_known_trailing_zeros(const struct term *term, const struct term *a,
                                           const struct term *b, const struct term *c) {
  const unsigned a_count = a->trailing_zero_count, b_count = b->trailing_zero_count;
  switch (term->operation) {
  case OP_ADD:
  case OP_SUB:
  case OP_OR:
  case OP_XOR: return GNAW_MIN(a_count, b_count);
  case OP_AND: return GNAW_MAX(a_count, b_count);
  case OP_MUL: return a_count + b_count;
  case OP_SHL: return a_count + (unsigned)GNAW_MIN(b->min, MAX_WIDTH);
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
  case OP_TRUNCATE: return a_count;
  case OP_SELECT: return GNAW_MIN(b_count, c->trailing_zero_count);
  default: return 0;
  }
}

term_id intern_term(enum operation operation, unsigned width, term_id a, term_id b, term_id c) {
  struct term term = {.max = get_width_mask(width),
                      .operands = {a, b, c},
                      .operation = operation,
                      .width = (uint8_t)width};
  narrow_range(&term, &terms[a], &terms[b], &terms[c]);
  const unsigned zero_count = count_known_trailing_zeros(&term, &terms[a], &terms[b], &terms[c]);
  if (zero_count >= get_bit_length(term.max)) return make_constant_term(0, width);
  term.trailing_zero_count = (uint8_t)zero_count;
  return term.min == term.max ? make_constant_term(term.min, width) : add_term(&term);
}

void sort_subterms(term_list roots, term_list *order) {
  static uint32_t *visit_marks, visit_mark;
  static term_list stack;
  if (!visit_marks) visit_marks = gnaw_map_pages(TERM_CAPACITY * sizeof(uint32_t), GNAW_PRIVATE);
  visit_marks[0] = ++visit_mark;
  order->count = 0;
  for (size_t i = roots.count; i > 0; i--) GNAW_PUSH(&stack, roots.items[i - 1]);
  while (stack.count > 0) {
    const term_id id = stack.items[stack.count - 1];
    const size_t depth = stack.count;
    for (size_t i = 0; i < 3 && terms[id].operation != OP_VARIABLE; i++)
      if (visit_marks[terms[id].operands[i]] != visit_mark)
        GNAW_PUSH(&stack, terms[id].operands[i]);
    if (stack.count > depth) continue;
    stack.count--;
    if (visit_marks[id] != visit_mark) GNAW_PUSH(order, id);
    visit_marks[id] = visit_mark;
  }
}
