/* Each is proved, and needs one part of the model. */
#include <ctype.h>
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

GNAW_PROPERTY(branches_are_merged) {
  const uint64_t value = gnaw_uint("value", 0, UINT64_MAX);
  uint64_t copy = 0;
  for (int i = 0; i < 64; i++)
    if (value >> i & 1) copy |= UINT64_C(1) << i;
  GNAW_CHECK_EQ(copy, value);
}

GNAW_PROPERTY(text_is_valid) {
  const char *text = gnaw_text("text", 1, 1);
  GNAW_CHECK_UTF8(text, strlen(text));
  GNAW_CHECK_LE(strlen(text), 4);
}

GNAW_PROPERTY(string_functions_agree) {
  const char *text = gnaw_string("text", 0, 3, "ab/");
  char *copy = strdup(text), padded[4];
  GNAW_DEFER(free, copy);
  GNAW_CHECK_EQ(strncpy(padded, copy, sizeof padded), text);
  GNAW_CHECK_EQ((void *)strstr(text, "/"), (void *)strchr(text, '/'));
  GNAW_CHECK_EQ(strcspn(text, "/"), strspn(text, "ab"));
  GNAW_CHECK_EQ(strrchr(text, '/') == nullptr, memchr(text, '/', strlen(text)) == nullptr);
  GNAW_CHECK_NE(gnaw_near_string("near", "ab", "ab")[0], '/');
}

static int compare_integers(const void *a, const void *b) {
  return (*(const int32_t *)a > *(const int32_t *)b) - (*(const int32_t *)a < *(const int32_t *)b);
}

GNAW_PROPERTY(qsort_sorts) {
  int32_t items[3];
  for (int i = 0; i < 3; i++) items[i] = gnaw_int32("item", INT32_MIN, INT32_MAX);
  qsort(items, 3, sizeof *items, compare_integers);
  GNAW_CHECK(items[0] <= items[1] && items[1] <= items[2]);
}

static void add_counter(void *pool) { gnaw_pool_add("counter", pool, gnaw_alloc(sizeof(int))); }

static void increment_counter(void *pool) {
  int *counter = gnaw_pool_pick("counter", pool);
  if (!counter) gnaw_skip_step();
  GNAW_CHECK_LT(++*counter, 3);
}

GNAW_PROPERTY(state_machine_runs) {
  static const gnaw_action actions[] = {{.name = "add", .run = add_counter},
                                        {.name = "increment", .run = increment_counter}};
  gnaw_pool pool = {};
  GNAW_STEPS("steps", 0, 3, actions, nullptr, &pool);
}

GNAW_PROPERTY(one_fault_point_fails) {
  GNAW_FAULT_POINTS("fault");
  int count = 0;
  for (int i = 0; i < 3; i++) count += gnaw_should_fail();
  GNAW_CHECK_LE(count, 1);
}

GNAW_PROPERTY(instant_is_in_bounds) {
  const int64_t min = gnaw_time_of("2025-01-01");
  GNAW_CHECK_GE(gnaw_instant("time", min, gnaw_time_of("2026-01-01")), 1735689600);
}

GNAW_PROPERTY(narrow_floating_point_is_enumerated) {
  const int value = gnaw_int32("value", -20, 20);
  GNAW_CHECK((int)(value * 0.5 * 2.0F) == value);
}

GNAW_PROPERTY(variable_length_array_is_in_bounds) {
  const size_t count = gnaw_size("count", 1, 5);
  uint8_t items[count];
  memset(items, 7, count);
  GNAW_CHECK_EQ(items[gnaw_index("index", count)], 7);
}

GNAW_PROPERTY(character_classes_are_those_of_ascii) {
  const int byte = gnaw_int32("byte", -1, 255);
  const bool is_digit = byte >= '0' && byte <= '9', is_graph = byte > ' ' && byte < 127;
  const bool is_letter = (byte | 32) >= 'a' && (byte | 32) <= 'z';
  GNAW_CHECK(!isdigit(byte) == !is_digit && !isalpha(byte) == !is_letter);
  GNAW_CHECK(!isalnum(byte) == !(is_digit || is_letter) && !isgraph(byte) == !is_graph);
  GNAW_CHECK(!ispunct(byte) == !(is_graph && !isalnum(byte)));
  GNAW_CHECK(!isprint(byte) == !(is_graph || byte == ' '));
  GNAW_CHECK(!iscntrl(byte) == !((byte >= 0 && byte < ' ') || byte == 127));
  GNAW_CHECK(!isspace(byte) == !(byte == ' ' || (byte >= '\t' && byte <= '\r')));
  GNAW_CHECK(!isblank(byte) == !(byte == ' ' || byte == '\t'));
  GNAW_CHECK(!isxdigit(byte) == !(is_digit || (is_letter && (byte | 32) <= 'f')));
  GNAW_CHECK(!isupper(byte) == (tolower(byte) == byte) &&
             !islower(byte) == (toupper(byte) == byte));
}

static uint8_t squares[16];

static void fill_squares(void) {
  for (int i = 0; i < 16; i++) squares[i] = (uint8_t)(i * i);
}

GNAW_PROPERTY(setup_runs_first, .setup = fill_squares) {
  const size_t index = gnaw_index("index", 16);
  GNAW_CHECK_EQ(squares[index], index * index);
}

GNAW_PROPERTY(chunks_and_subsets_are_in_bounds) {
  size_t size = 0;
  GNAW_CHUNKS("chunks", chunk, "abc", 3) size += chunk.size;
  const gnaw_indices subset = gnaw_subset("subset", size, 1, 2);
  GNAW_CHECK_LT(subset.items[subset.count - 1], 3);
}
