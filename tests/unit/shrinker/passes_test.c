/* Each pass has an example that needs it. */
#include "checksum_format.h"
#include "suite.h"

#include "api/extension.h"
#include "shrinker/shrinker.h"

#include <stdlib.h>
#include <string.h>

/* Boxes in boxes, with an item in the innermost. Returns how many are around it. */
static int draw_boxes(int64_t *item) {
  GNAW_GROUP("box");
  int depth = 0;
  GNAW_REPEAT("inside", 0, 1) depth = 1 + draw_boxes(item);
  if (depth == 0) *item = gnaw_int("item", 0, 1000);
  return depth;
}

GNAW_PROPERTY(boxed_item) {
  int64_t item = 0;
  draw_boxes(&item);
  GNAW_CHECK(item < 700);
}

GNAW_PROPERTY(sentence_with_block) {
  const gnaw_grammar *grammar = gnaw_parse_abnf(
      "s = %s\"whenever x begin \" s %s\" done\" / %s\"do \" s %s\" od\" / %s\"loop\"");
  const char *text = gnaw_draw_from_grammar("text", grammar, "s");
  gnaw_note("'%s'", text);
  GNAW_CHECK(strcmp(text, "loop") == 0);
}

static bool decline_to_sample(const void *, struct gnaw_random *, const struct gnaw_draw *,
                              struct gnaw_sample *) {
  return false;
}

/* Only two schedules fail, and they have no value in common. */
GNAW_PROPERTY(two_switches) {
  uint64_t digits = 0;
  GNAW_REPEAT("preemptions", 0, 3) {
    uint64_t after = gnaw_draw_number(&(struct gnaw_constraints){.location = "here:1",
                                                                 .name = "after",
                                                                 .kind = GNAW_UINT,
                                                                 .max = 60,
                                                                 .sample = decline_to_sample,
                                                                 .starts_preemption = true});
    digits = digits * 1000 + after * 10 + gnaw_uint("choice", 0, 2);
  }
  GNAW_CHECK(digits != 50'071'032 && digits != 371);
}

GNAW_PROPERTY(odd_nesting) {
  int64_t item = 0;
  GNAW_CHECK(draw_boxes(&item) % 2 == 0 || item < 700);
}

static size_t draw_items(int64_t *items, size_t max_value, int64_t max) {
  size_t count = 0;
  GNAW_REPEAT("items", 0, max_value) items[count++] = gnaw_int("item", 0, max);
  return count;
}

static int64_t items[100];

GNAW_PROPERTY(two_or_many) {
  size_t count = draw_items(items, 100, 0);
  GNAW_CHECK(count != 1 && count != 30);
}

GNAW_PROPERTY(one_to_five) {
  size_t count = draw_items(items, 100, 1000);
  int64_t next = 1;
  for (size_t i = 0; i < count; i++) next += items[i] == next;
  GNAW_CHECK(next <= 5);
}

GNAW_PROPERTY(odd_length) {
  size_t count = draw_items(items, 100, 1000);
  GNAW_CHECK(count % 2 == 0 || count < 3 || items[0] != 1 || items[count - 1] != 2);
}

static size_t draw_lists(size_t *total, size_t max_length) {
  size_t lists = 0;
  GNAW_REPEAT("lists", 0, 9) {
    *total += draw_items(items, max_length, 0);
    lists++;
  }
  return lists;
}

GNAW_PROPERTY(one_list_or_three) {
  size_t total = 0, lists = draw_lists(&total, 9);
  GNAW_CHECK(total != 3 || lists == 2);
}

GNAW_PROPERTY(a_first_list_alone) {
  size_t total = 0, first = 0;
  GNAW_REPEAT("lists", 0, 9) {
    size_t count = draw_items(items, 9, 0);
    GNAW_ASSUME(count > 0);
    if (total == 0) first = count;
    total += count;
  }
  GNAW_CHECK(first != 1 || total != 5);
}

GNAW_PROPERTY(two_full_lists) {
  size_t total = 0;
  draw_lists(&total, 3);
  GNAW_CHECK(total != 4);
}

GNAW_PROPERTY(all_or_nothing) {
  size_t count = draw_items(items, 3, 1000);
  GNAW_CHECK(gnaw_int("key", 0, 1000) == 0 || count < 3 || items[0] * 77 != items[1] * 10 ||
             items[0] * 13 != items[2]);
}

GNAW_PROPERTY(rising_run) {
  size_t count = draw_items(items, 9, INT32_MAX), rising = 1;
  while (rising < count && items[rising - 1] < items[rising]) rising++;
  GNAW_CHECK(rising < 4);
}

GNAW_PROPERTY(three_close) {
  int64_t a = gnaw_int("a", 0, 1000000);
  int64_t b = gnaw_int("b", 0, 1000000);
  GNAW_CHECK(gnaw_int("c", 0, 1000000) != b + 2 || b != a + 2);
}

GNAW_PROPERTY(threshold) { GNAW_CHECK(gnaw_int("x", 0, INT64_MAX) < 123456789); }
GNAW_PROPERTY(real_threshold) { GNAW_CHECK(gnaw_double("x", 0, 1e6) < 1000.5); }
GNAW_PROPERTY(remainder) { GNAW_CHECK(gnaw_int("x", 0, 1000000) % 1000 != 7); }

GNAW_PROPERTY(sorted_or_not) {
  const char *text = gnaw_string("text", 10, 10, "abcd");
  GNAW_CHECK(strcmp(text, "ddbbddbbdd") != 0 && strcmp(text, "bbbbdddddd") != 0);
}

GNAW_PROPERTY(equal_strings) {
  const char *a = gnaw_string("a", 0, 9, "abc");
  const char *b = gnaw_string("b", 0, 9, "abc");
  GNAW_CHECK(strcmp(a, gnaw_string("c", 0, 9, "abc")) != 0 || strcmp(a, b) != 0 || !strchr(a, 'c'));
}

GNAW_PROPERTY(counted) {
  size_t count = (size_t)gnaw_int("count", 1, 100);
  GNAW_CHECK(strlen(gnaw_string("text", 0, 100, "a")) != count + 40);
}

GNAW_PROPERTY(same_length) {
  const char *a = gnaw_string("a", 0, 9, "a");
  GNAW_CHECK(!*a || strlen(a) != strlen(gnaw_string("b", 0, 9, "b")));
}

GNAW_PROPERTY(optional_words) {
  for (int i = 0; i < 12; i++) {
    GNAW_GROUP("field");
    if (gnaw_bool("has_word")) gnaw_text("word", 0, 9);
  }
  GNAW_CHECK(gnaw_int("x", 0, 1000) != 5);
}

GNAW_PROPERTY(last_label_is_bare) {
  GNAW_REPEAT("shapes", 2, 2)
    if (GNAW_CHOICE("shape", "circle", "none") == 0) gnaw_int("radius", 0, 1000);
  GNAW_CHECK(gnaw_int("x", 0, 1000) < 500);
}

GNAW_PROPERTY(offsets) {
  int64_t low = gnaw_int("low", 0, 1000000);
  int64_t x = gnaw_int("x", low + 1000000, low + 1000100);
  GNAW_CHECK(gnaw_int("y", low + 2000000, low + 2000100) - low != 2000050 || x - low != 1000070);
}

GNAW_PROPERTY(positive_sum) {
  int64_t sum = 0;
  GNAW_REPEAT("items", 0, 9) sum += gnaw_int("item", 100, 1000);
  GNAW_CHECK(sum != 700);
}

GNAW_PROPERTY(exact_sum) {
  int64_t a = gnaw_int("a", 0, 1000);
  GNAW_CHECK(a + gnaw_int("b", 0, 1000) != 1500);
}

GNAW_PROPERTY(two_orders) {
  int64_t a = gnaw_int("a", 0, 1000);
  int64_t b = gnaw_int("b", 0, 2000);
  GNAW_CHECK(a * b != 911 * 907);
}

GNAW_PROPERTY(rotation) {
  size_t count = draw_items(items, 3, 1000);
  int64_t code = count < 3 ? 0 : items[0] * 1000000 + items[1] * 1000 + items[2];
  GNAW_CHECK(code != 911701503 && code != 701503911);
}

static int64_t draw_point(const char *name) {
  GNAW_GROUP(name);
  int64_t x = gnaw_int("x", 0, 1000);
  return x * 1000 + gnaw_int("y", 0, 1000);
}

GNAW_PROPERTY(two_points) {
  int64_t from = draw_point("from");
  GNAW_CHECK(from * draw_point("to") != INT64_C(900007) * 500009);
}

GNAW_PROPERTY(large_product) {
  int64_t a = gnaw_int("a", 0, 1000);
  GNAW_CHECK(a * gnaw_int("b", 0, 1000) < 900);
}

GNAW_PROPERTY(ends_in_a_window) {
  int64_t seconds = GNAW_CHOICE("minutes", "15", "30") ? 1800 : 900;
  int64_t start = gnaw_int("start", 0, 1000000);
  GNAW_CHECK(start + seconds < 500000 || start >= 500000);
}
GNAW_PROPERTY(crossed_references) {
  int64_t code = 0;
  GNAW_REPEAT("steps", 0, 9) {
    code = code * 10 + gnaw_int("user", 0, 1) + 1;
    code = code * 10 + gnaw_int("meeting", 0, 3) + 1;
  }
  GNAW_CHECK(code != 222222 && code != 131313);
}

GNAW_PROPERTY(detour) {
  int64_t code = 0;
  GNAW_REPEAT("steps", 0, 9) code = code * 10 + 1 + (int64_t)GNAW_CHOICE("action", "a", "b");
  GNAW_CHECK(code != 1112 && code != 1212 && code != 2212 && code != 222);
}

GNAW_PROPERTY(repeated_item) {
  size_t count = draw_items(items, 100, INT32_MAX), index = gnaw_uint("index", 0, 99);
  GNAW_ASSUME(index < count);
  for (size_t i = 0; i < count; i++) GNAW_CHECK(i == index || items[i] != items[index]);
}

/* The root has no group like those of its subtrees. */
static int64_t draw_sides(void) {
  if (!gnaw_bool("is_sum")) return gnaw_int("leaf", 0, 1000);
  int64_t left;
  {
    GNAW_GROUP("left");
    left = draw_sides();
  }
  GNAW_GROUP("right");
  int64_t right = draw_sides();
  return GNAW_MAX(left, right);
}

GNAW_PROPERTY(sides) { GNAW_CHECK(draw_sides() < 900); }

GNAW_PROPERTY(about_double) {
  int64_t a = gnaw_int("a", 1, INT32_MAX);
  GNAW_CHECK(llabs(gnaw_int("b", 1, INT32_MAX) - 2 * a) > 20 || a < 100);
}

GNAW_PROPERTY(long_port) {
  const char *address = gnaw_string("address", 0, 20, nullptr);
  GNAW_CHECK(*address != ':' || strtol(address + 1, nullptr, 10) <= 65535);
}

GNAW_PROPERTY(signed_product) {
  int64_t a = gnaw_int("a", -1000, 1000);
  GNAW_CHECK(a * gnaw_int("b", -1000, 1000) != 907 * 911);
}

GNAW_PROPERTY(close_reals) {
  double a = gnaw_double("a", 0, 1000);
  GNAW_CHECK(gnaw_double("b", 0, 1000) - a != 0.25 || a < 100);
}

GNAW_PROPERTY(joined_words) {
  size_t size = 0;
  GNAW_REPEAT("words", 0, 9) size += strlen(gnaw_string("word", 0, 3, "a")) + 1;
  GNAW_CHECK(size < 7);
}

GNAW_PROPERTY(right_triangle) {
  int64_t a = gnaw_int("a", 1, 100);
  int64_t b = gnaw_int("b", 1, 100);
  int64_t c = gnaw_int("c", 1, 100);
  GNAW_CHECK(a * a + b * b != c * c);
}

GNAW_PROPERTY(many_pushes) {
  int pushes = 0;
  GNAW_REPEAT("steps", 0, 1000) pushes += (int)GNAW_CHOICE("action", "peek", "push");
  gnaw_note("%d pushes", pushes);
  GNAW_CHECK(pushes < 125);
}

GNAW_PROPERTY(large_sum) {
  int64_t sum = 0, count = 0;
  GNAW_REPEAT("items", 0, 1000) {
    sum += gnaw_int("item", 1, 100);
    count++;
  }
  gnaw_note("%d items", (int)count);
  GNAW_CHECK(sum < 500);
}

GNAW_PROPERTY(fixed_length_sum) {
  int64_t sum = 0;
  size_t nonzero_count = 0;
  GNAW_REPEAT("items", 125, 125) {
    int64_t item = gnaw_int("item", 0, 1000);
    sum += item;
    nonzero_count += item > 0;
  }
  gnaw_note("%zu nonzero", nonzero_count);
  GNAW_CHECK(sum < 12500);
}

GNAW_PROPERTY(sum_of_doubles) {
  double sum = 0;
  GNAW_REPEAT("items", 125, 125) sum += gnaw_double("item", 0, 100);
  gnaw_note("sum %g", sum);
  GNAW_CHECK(sum < 4000);
}

GNAW_PROPERTY(list_of_one_value) {
  const char *text = gnaw_text("text", 0, 20);
  GNAW_CHECK(strcmp(text, "[false]") != 0 && strcmp(text, "[0]") != 0);
}

GNAW_PROPERTY(fault_in_one_step) {
  GNAW_FAULT_POINTS("fault");
  GNAW_REPEAT("steps", 0, 50) {
    int64_t key = gnaw_int("key", 0, 9);
    for (int i = 0; i < 3; i++)
      if (gnaw_should_fail()) GNAW_CHECK(key != 7 || i != 2);
  }
}

#define FIVE_TIMES(text) text text text text text
#define BOX(inside) "box { inside: [{ " inside " }] }"
#define BOXED_ITEM "box { item: 700 }"
#define ITEM(value) "{ item: " #value " }"
#define LIST_OF_ONE "{ items: [{}] }"
#define FORTY "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define TEN "{}, {}, {}, {}, {}, {}, {}, {}, {}, {}"

/* A pass that only saves work gives the most executions that the example may take. */
static const struct example {
  const char *pass, *property, *start, *minimum;
  unsigned executions;
} examples[] = {
    {"join_all_sequences", "one_list_or_three",
     "lists: [" LIST_OF_ONE "," LIST_OF_ONE "," LIST_OF_ONE "]", "[[0, 0, 0]]", 10},
    {"zero_all_integers", "repeated_item",
     "items: [" ITEM(7) "," ITEM(1) "," ITEM(2) "," ITEM(3) "," ITEM(4) "," ITEM(7) "] index: 5",
     "[0, 0] 0", 10},
    {"trim_sequences", "two_or_many", "items: [" TEN "," TEN "," TEN "]", "[0]", 0},
    {"pass_to_child", "sides",
     "is_sum: true left { leaf: 1 } right { is_sum: true left { leaf: 2 } right { leaf: 900 } }",
     "false 900", 15},
    {"delete_categories", "many_pushes",
     "steps: [" FIVE_TIMES(FIVE_TIMES(FIVE_TIMES("{}, { action: \"push\" },"))) "]", "125 pushes",
     375},
    {"pass_to_child", "boxed_item", BOX(BOX(BOX(BOX(BOXED_ITEM)))), "[] 700", 19},
    {"round_fractions", "sum_of_doubles",
     "items: [" FIVE_TIMES(FIVE_TIMES(FIVE_TIMES(ITEM(33.3) ","))) "]", "sum 4000", 670},
    {"canonicalize_values", "fixed_length_sum",
     "items: [" FIVE_TIMES(FIVE_TIMES(FIVE_TIMES(ITEM(101) ","))) "]", "13 nonzero", 1000},
    {"reduce_tokens", "list_of_one_value", "text: \"[false]\"", "'[0]'", 0},
    {"shrink_structured_strings", "sentence_with_block", "text: \"whenever x begin loop done\"",
     "'do loop od'", 0},
    {"shift_fault_index", "fault_in_one_step", "fault: 9 steps: [{}, {}, { key: 7 }]",
     "fault point 3 fails", 0},
    {"apply_custom_mutator", "checksummed_file", "file: \"\\x5e\\xcd\\x61\\x09one <> two\"",
     "6 bytes", 0},
    {"zero_values", "all_or_nothing", "items: [" ITEM(10) "," ITEM(77) "," ITEM(130) "] key: 1",
     "[0, 0, 0] 1", 0},
    {"compress_ranks", "rising_run",
     "items: [" ITEM(50) "," ITEM(700) "," ITEM(490000) "," ITEM(80000000) "]", "[0, 1, 2, 3]", 36},
    {"fill_with_maximum", "large_sum",
     "items: [" FIVE_TIMES(FIVE_TIMES(FIVE_TIMES(ITEM(4) ","))) "]", "5 items", 480},
    {"delete_elements", "one_to_five",
     "items: [" ITEM(1) ",{}," ITEM(2) "," ITEM(3) "," ITEM(4) "," ITEM(5) "]", "[1, 2, 3, 4, 5]",
     0},
    {"join_sequences", "a_first_list_alone",
     "lists: [" LIST_OF_ONE ", { items: [{}, {}] }, { items: [{}, {}] }]", "[[0], [0, 0, 0, 0]]",
     18},
    {"prune_branches", "optional_words",
     "field { has_word: true } field {} field { has_word: true } field { has_word: true } x: 5",
     "false false false false false false false false false false false false 5", 38},
    {"minimize_jointly", "three_close", "a: 500000 b: 500002 c: 500004", "0 2 4", 100},
    {"minimize_values", "threshold", "x: 9876543210987", "123456789", 0},
    {"simplify_doubles", "real_threshold", "x: 5432.1", "1001.0", 0},
    {"sort_elements", "sorted_or_not", "text: \"ddbbddbbdd\"", "'bbbbdddddd'", 0},
    {"extrapolate_change", "about_double", "a: 500000000 b: 1000000000", "100 180", 5000},
    {"shrink_duplicates", "equal_strings", "a: \"abcb\" b: \"abcb\" c: \"abcb\"", "'c' 'c' 'c'", 0},
    {"delete_and_decrement", "counted", "count: 5 text: \"" FORTY "aaaaa\"", "1 '" FORTY "a'", 0},
    {"delete_in_two_sequences", "same_length", "a: \"aaa\" b: \"bbb\"", "'a' 'b'", 0},
    {"switch_branches", "last_label_is_bare", "shapes: [{ radius: 9 }, { radius: 8 }] x: 500",
     "[none, none] 500", 0},
    {"minimize_with_dependents", "offsets", "low: 5000 x: 1005070 y: 2005050", "0 1000070 2000050",
     0},
    {"minimize_decimal_numbers", "long_port", "address: \":100000\"", "':65536'", 0},
    {"negate_values", "signed_product", "a: -907 b: -911", "907 911", 0},
    {"merge_elements", "positive_sum", "items: [" ITEM(300) "," ITEM(400) "]", "[700]", 0},
    {"redistribute_values", "exact_sum", "a: 700 b: 800", "500 1000", 0},
    {"redistribute_doubles", "close_reals", "a: 700 b: 700.25", "100.0 100.25", 0},
    {"delete_runs", "odd_length", "items: [" ITEM(1) ",{},{},{}," ITEM(2) "]", "[1, 0, 2]", 0},
    {"pass_to_descendant", "odd_nesting", BOX(BOX(BOX(BOXED_ITEM))), "[[] 700]", 0},
    {"move_between_sequences", "two_full_lists",
     "lists: [{ items: [{}, {}] }, { items: [{}, {}] }]", "[[0], [0, 0, 0]]", 0},
    {"move_between_sequences", "joined_words", "words: [{}, { word: \"a\" }, { word: \"aaa\" }]",
     "['aa', 'aaa']", 0},
    {"swap_ranges", "two_orders", "a: 911 b: 907", "907 911", 0},
    {"swap_ranges", "rotation", "items: [" ITEM(911) "," ITEM(701) "," ITEM(503) "]",
     "[701, 503, 911]", 0},
    {"swap_ranges", "two_points", "from { x: 900 y: 7 } to { x: 500 y: 9 }", "500 9 900 7", 0},
    {"search_non_monotonic", "remainder", "x: 654007", "7", 0},
    {"compensate_values", "large_product", "a: 30 b: 30", "1 900", 0},
    {"compensate_values", "ends_in_a_window", "minutes: \"30\" start: 498200", "15 499100", 0},
    {"replace_references", "crossed_references",
     "steps: [{ user: 1 meeting: 1 }, { user: 1 meeting: 1 }, { user: 1 meeting: 1 }]",
     "[0 2, 0 2, 0 2]", 0},
    {"minimize_schedule", "two_switches",
     "preemptions: [{ after: 5 }, { after: 7 choice: 1 }, { after: 3 choice: 2 }]", "[37 1]", 0},
    {"enumerate_smaller", "right_triangle", "a: 20 b: 21 c: 29", "3 4 5", 0},
    {"walk_randomly", "detour", "steps: [{}, {}, {}, { action: \"b\" }]", "[b, b, b]", 0},
};

/* Whether the example reaches its minimum, and in few enough executions. */
static bool reaches_minimum(const struct example *example, const char *skipped_pass) {
  struct fixture fixture;
  open_fixture(&fixture, example->property);
  assert_true(set_failing_case(&fixture, example->start));
  fixture.mutate = mutate_payload;
  fixture.stop_after = example->executions ? example->executions + 2 : 0;
  bool has_reached = strcmp(shrink_failure(&fixture, false, skipped_pass), example->minimum) == 0 &&
                     (example->executions == 0 || fixture.result.executions <= example->executions);
  if (has_reached != !skipped_pass)
    print_error("%s %s: %s in %u executions\n", skipped_pass ? "without" : "with", example->pass,
                fixture.text.data, (unsigned)fixture.result.executions);
  close_fixture(&fixture);
  return has_reached;
}

static void each_example_needs_its_pass(void **) {
  size_t needed_count = 0;
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(examples); i++)
    needed_count +=
        reaches_minimum(&examples[i], nullptr) && !reaches_minimum(&examples[i], examples[i].pass);
  assert_int_equal(needed_count, GNAW_ARRAY_LENGTH(examples));
}

static void each_pass_has_an_example(void **) {
  for (const struct gnaw_pass *pass = gnaw_passes; pass->name; pass++) {
    size_t i = 0;
    while (i < GNAW_ARRAY_LENGTH(examples) && strcmp(examples[i].pass, pass->name) != 0) i++;
    if (i == GNAW_ARRAY_LENGTH(examples)) fail_msg("%s has no example", pass->name);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_example_needs_its_pass),
      cmocka_unit_test(each_pass_has_an_example),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
