/* The problems of github.com/jlink/shrinking-challenge. Each notes its value, in a form that does
 * not depend on the style. */
#include "problems.h"

#include <inttypes.h>
#include <stdlib.h>

/* The benchmark has its own, in tests/bench/shrinking/counted_property.h. */
#ifndef COUNTED_PROPERTY
#define COUNTED_PROPERTY GNAW_PROPERTY
#define COUNTED_CHECK GNAW_CHECK
#endif

const struct style styles[] = {
    {"repeat", BY_REPEAT, BY_CHOICE, .has_groups = true},
    {"loop", BY_LOOP, BY_INTEGER, .returns_early = true},
    {"fixed_repeat", BY_FIXED_REPEAT, BY_BOOLS, .has_groups = true, .returns_early = true},
    {"while", BY_WHILE, BY_BOOLS, .has_groups = false},
    {"grouped_loop", BY_LOOP, BY_INTEGER, .has_groups = true},
    {"sides", BY_REPEAT, BY_CHOICE, .groups_operands = true},
    {},
};
const struct style *style = styles;

const struct problem challenges[] = {
    {"reverse", "[ 0 1 ]", 30},
    {"lengthlist", "[ 900 ]", 50},
    {"large_union_list", "[ [ 0 1 -1 2 -2 ] ]", 80},
    {"bound5", "[ -1 ] [ -32768 ]|[ -32768 ] [ -1 ]", 300},
    {"calculator", "/ 0 + 0 0", 100},
    {"difference_zero", "10 10", 40},
    {"difference_small", "10 6", 70},
    {"difference_one", "10 9", 60},
    {"coupling", "[ 1 0 ]", 100},
    {"deletion", "[ 0 0 ] 0", 30},
    {"distinct", "[ 0 1 -1 ]", 40},
    {"nestedlists", "[ [ 0 0 0 0 0 0 0 0 0 0 0 ] ]", 50},
    {"binheap", "3 zeros, 1 one, 0 more", 300},
    {},
};

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (style->returns_early && !(condition)) return;                                              \
    GNAW_ASSUME(condition);                                                                        \
  } while (0)

/* A macro, so that each use has sites of its own. */
#define EACH(name, min, max, work)                                                                 \
  do {                                                                                             \
    size_t min_value = (min), max_value = (max);                                                   \
    if (style->lists == BY_LOOP || style->lists == BY_FIXED_REPEAT)                                \
      min_value = max_value = (size_t)gnaw_int(name "_length", min, max);                          \
    if (style->lists == BY_REPEAT || style->lists == BY_FIXED_REPEAT)                              \
      GNAW_REPEAT(name, min_value, max_value) (work);                                              \
    else                                                                                           \
      for (size_t iteration = 0;                                                                   \
           iteration < min_value || (iteration < max_value && gnaw_bool(name "_more"));            \
           iteration++)                                                                            \
        (work);                                                                                    \
  } while (0)

struct list {
  int64_t items[100];
  size_t count;
};

static void note_list(const struct list *list) {
  gnaw_note("[");
  for (size_t i = 0; i < list->count; i++) gnaw_note("%" PRId64, list->items[i]);
  gnaw_note("]");
}

static void draw_items(struct list *list, int64_t max_length, int64_t min, int64_t max) {
  list->count = 0;
  EACH("items", 0, (uint8_t)max_length, list->items[list->count++] = gnaw_int("item", min, max));
}

static struct list draw_list(int64_t min, int64_t max) {
  struct list list;
  draw_items(&list, 100, min, max);
  note_list(&list);
  return list;
}

/* Keeps the first few distinct values. */
static void add_distinct(struct list *seen, const struct list *list) {
  for (size_t i = 0; i < list->count && seen->count < 8; i++) {
    size_t position = 0;
    while (position < seen->count && seen->items[position] != list->items[i]) position++;
    if (position == seen->count) seen->items[seen->count++] = list->items[i];
  }
}

COUNTED_PROPERTY(reverse) {
  struct list list = draw_list(INT64_MIN, INT64_MAX);
  for (size_t i = 0; i < list.count; i++)
    COUNTED_CHECK(list.items[i] == list.items[list.count - 1 - i]);
}

COUNTED_PROPERTY(lengthlist) {
  struct list list = {.count = 0};
  size_t length = (size_t)gnaw_int("length", 1, 100);
  if (style->lists == BY_LOOP || style->lists == BY_WHILE)
    while (list.count < length) list.items[list.count++] = gnaw_int("item", 0, 1000);
  else
    GNAW_REPEAT("items", length, length) list.items[list.count++] = gnaw_int("item", 0, 1000);
  note_list(&list);
  for (size_t i = 0; i < list.count; i++) COUNTED_CHECK(list.items[i] < 900);
}

static size_t draw_inner(struct list *seen) {
  struct list list = draw_list(INT64_MIN, INT64_MAX);
  add_distinct(seen, &list);
  return list.count;
}

static size_t draw_lists(struct list *seen) {
  size_t total = 0;
  seen->count = 0;
  gnaw_note("[");
  EACH("lists", 0, 100, total += draw_inner(seen));
  gnaw_note("]");
  return total;
}

COUNTED_PROPERTY(large_union_list) {
  struct list seen;
  draw_lists(&seen);
  COUNTED_CHECK(seen.count < 5);
}

COUNTED_PROPERTY(nestedlists) {
  struct list seen;
  COUNTED_CHECK(draw_lists(&seen) <= 10);
}

COUNTED_PROPERTY(bound5) {
  int16_t total = 0;
  for (int i = 0; i < 5; i++) {
    struct list list;
    draw_items(&list, 10, INT16_MIN, INT16_MAX);
    int16_t sum = 0;
    for (size_t k = 0; k < list.count; k++) sum = (int16_t)(sum + list.items[k]);
    REQUIRE(sum < 256);
    total = (int16_t)(total + sum);
    if (list.count > 0) note_list(&list);
  }
  COUNTED_CHECK(total < 5 * 256);
}

enum operation { LITERAL, ADD, DIVIDE };

struct expression {
  bool is_literal_zero, has_literal_zero_divisor, divides_by_zero;
  int64_t value;
};

static enum operation draw_operation(void) {
  if (style->branches == BY_CHOICE) return (enum operation)GNAW_CHOICE("kind", "int", "+", "/");
  if (style->branches == BY_INTEGER) return (enum operation)gnaw_int("kind", 0, 2);
  if (!gnaw_bool("is_operation")) return LITERAL;
  return gnaw_bool("divides") ? DIVIDE : ADD;
}

static struct expression draw_expression(int depth);

static struct expression draw_operand(const char *side, int depth) {
  if (!style->groups_operands) return draw_expression(depth);
  GNAW_GROUP(side);
  return draw_expression(depth);
}

static struct expression draw_bare_expression(int depth) {
  enum operation operation = depth < 6 ? draw_operation() : LITERAL;
  if (operation == LITERAL) {
    int64_t value = gnaw_int("value", INT32_MIN, INT32_MAX);
    gnaw_note("%" PRId64, value);
    return (struct expression){.is_literal_zero = value == 0, .value = value};
  }
  gnaw_note(operation == ADD ? "+" : "/");
  struct expression a = draw_operand("left", depth + 1), b = draw_operand("right", depth + 1);
  bool divides = operation == DIVIDE;
  return (struct expression){false,
                             a.has_literal_zero_divisor || b.has_literal_zero_divisor ||
                                 (divides && b.is_literal_zero),
                             a.divides_by_zero || b.divides_by_zero || (divides && b.value == 0),
                             !divides  ? a.value + b.value
                             : b.value ? a.value / b.value
                                       : 0};
}

static struct expression draw_expression(int depth) {
  if (!style->has_groups) return draw_bare_expression(depth);
  GNAW_GROUP("expression");
  return draw_bare_expression(depth);
}

COUNTED_PROPERTY(calculator) {
  struct expression expression = draw_expression(0);
  REQUIRE(!expression.has_literal_zero_divisor);
  COUNTED_CHECK(!expression.divides_by_zero);
}

static void check_difference(int64_t min_value, int64_t max_value) {
  int64_t a = gnaw_int("a", 1, INT32_MAX);
  int64_t b = gnaw_int("b", 1, INT32_MAX);
  gnaw_note("%" PRId64 " %" PRId64, a, b);
  COUNTED_CHECK(a < 10 || llabs(a - b) < min_value || llabs(a - b) > max_value);
}

COUNTED_PROPERTY(difference_zero) { check_difference(0, 0); }
COUNTED_PROPERTY(difference_small) { check_difference(1, 4); }
COUNTED_PROPERTY(difference_one) { check_difference(1, 1); }

COUNTED_PROPERTY(coupling) {
  struct list list = draw_list(0, 10);
  for (size_t i = 0; i < list.count; i++) REQUIRE((size_t)list.items[i] < list.count);
  for (size_t i = 0; i < list.count; i++)
    COUNTED_CHECK((size_t)list.items[i] == i || (size_t)list.items[list.items[i]] != i);
}

COUNTED_PROPERTY(deletion) {
  struct list list = draw_list(INT64_MIN, INT64_MAX);
  size_t index = (size_t)gnaw_int("index", 0, 10), copies = 0;
  gnaw_note("%zu", index);
  REQUIRE(index < list.count);
  for (size_t i = 0; i < list.count; i++) copies += list.items[i] == list.items[index];
  COUNTED_CHECK(copies == 1);
}

COUNTED_PROPERTY(distinct) {
  struct list seen = {.count = 0};
  draw_inner(&seen);
  COUNTED_CHECK(seen.count < 3);
}

struct heap {
  int64_t key;
  const struct heap *left, *right;
};

static const struct heap *create_heap(int64_t key, const struct heap *left,
                                      const struct heap *right) {
  struct heap *heap = gnaw_alloc(sizeof *heap);
  *heap = (struct heap){key, left, right};
  return heap;
}

static bool draw_presence(void) {
  if (style->branches == BY_CHOICE) return GNAW_CHOICE("node", "none", "some");
  return style->branches == BY_INTEGER ? gnaw_int("node", 0, 3) >= 2 : gnaw_bool("node");
}

static const struct heap *draw_heap(int64_t min_value, int depth);

static const struct heap *draw_node(int64_t min_value, int depth) {
  int64_t key = gnaw_int("key", min_value, INT32_MAX);
  const struct heap *left = draw_heap(key, depth + 1);
  return create_heap(key, left, draw_heap(key, depth + 1));
}

static const struct heap *draw_heap(int64_t min_value, int depth) {
  if (depth == 6) return nullptr;
  if (style->branches == BY_CHOICE) {
    GNAW_GROUP("heap");
    return draw_presence() ? draw_node(min_value, depth) : nullptr;
  }
  if (!draw_presence()) return nullptr;
  if (!style->has_groups) return draw_node(min_value, depth);
  GNAW_GROUP("heap");
  return draw_node(min_value, depth);
}

static const struct heap *merge_heaps(const struct heap *a, const struct heap *b) {
  if (!a || !b) return a ? a : b;
  return a->key <= b->key ? create_heap(a->key, merge_heaps(a->right, b), a->left)
                          : create_heap(b->key, merge_heaps(b->right, a), b->left);
}

static void collect_keys(const struct heap *heap, struct list *keys) {
  if (!heap) return;
  keys->items[keys->count++] = heap->key;
  collect_keys(heap->right, keys);
  collect_keys(heap->left, keys);
}

COUNTED_PROPERTY(binheap) {
  const struct heap *heap = draw_heap(0, 0);
  if (!heap) return;
  struct list keys = {{heap->key}, 1};
  collect_keys(merge_heaps(heap->left, heap->right), &keys);
  size_t counts[3] = {};
  for (size_t i = 0; i < keys.count; i++) counts[keys.items[i] < 2 ? keys.items[i] : 2]++;
  gnaw_note("%zu zeros, %zu one, %zu more", counts[0], counts[1], counts[2]);
  for (size_t i = 1; i < keys.count; i++) COUNTED_CHECK(keys.items[i - 1] <= keys.items[i]);
}
