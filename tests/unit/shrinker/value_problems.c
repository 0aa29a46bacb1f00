/* Problems about numbers, strings and plain lists. */
#include "problems.h"

#include <math.h>
#include <string.h>

const struct problem value_problems[] = {
    {"remainder_of_1000", "7", 40},
    {"remainder_of_a_prime", "500", 800},
    {"remainder_past_a_bound", "1080", 1200},
    {"window_of_remainders", "500", 1600},
    {"bit_mask", "4164", 3000},
    {"five_bits", "31", 100},
    {"either_side", "-50", 50},
    {"product", "2 501", 100},
    {"ordered_three", "0 1 2", 30},
    {"sum_of_list", "[1, 100, 100, 100]", 400},
    {"sum_of_positives", "[50]", 130},
    {"overflowing_sum", "[1, 2147483647]", 300},
    {"even_length", "[0, 0, 0, 0, 0, 0]", 40},
    {"index_into_list", "[77] 0", 40},
    {"parallel_lists", "1 [5] [6]", 60},
    {"matrix", "1 1 [[50]]", 130},
    {"offset_from_a_bound", "0 7", 30},
    {"one_of_many_bools", "49 false, then true", 70},
    {"two_of_many_bools", "48 false, then true", 80},
    {"optional_value", "false 10", 40},
    {"shorter_label", "none 5", 120},
    {"fraction", "0.5", 170},
    {"narrow_real", "0.125", 30},
    {"large_real", "1001.0", 60},
    {"absorbing_real", "9007199254740992.0", 120},
    {"not_a_number", "nan", 30},
    {"tiny_real", "0.0009765625", 170},
    {"sum_of_reals", "0.0 101.0", 60},
    {"x_before_y", "'\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0XY'", 500},
    {"shared_character", "'a' 'a'", 300},
    {"needle", "'aaa' 'aaa'", 70},
    {"anagram", "'ab' 'ba'", 100},
    {"wide_character", "'\\e0\\a0\\80'", 60},
    {"every_28th_character", "'\\ea\\b0\\80'", 2000},
    {"case_blind", "'a' 'A'", 80},
    {"length_field", "'\\3\\0\\0\\0'", 80},
    {"big_endian_field", "'\\3\\e9'", 80},
    {"address", "'aaa@a.org'", 500},
    {"near_miss", "3 equal", 70},
    {},
};

static int64_t draw_any_int(const char *name) { return gnaw_int(name, INT64_MIN, INT64_MAX); }

GNAW_PROPERTY(remainder_of_1000) { GNAW_CHECK(draw_any_int("x") % 1000 != 7); }
GNAW_PROPERTY(remainder_of_a_prime) { GNAW_CHECK(gnaw_int("x", 0, INT32_MAX) % 997 != 500); }

GNAW_PROPERTY(remainder_past_a_bound) {
  int64_t x = gnaw_int("x", 0, 1000000);
  GNAW_CHECK(x <= 1000 || x % 97 != 13);
}

GNAW_PROPERTY(window_of_remainders) { GNAW_CHECK(draw_any_int("x") % 1000 / 100 != 5); }
GNAW_PROPERTY(bit_mask) { GNAW_CHECK((gnaw_uint("x", 0, UINT64_MAX) & 0x1146) != 0x1044); }
GNAW_PROPERTY(five_bits) { GNAW_CHECK(__builtin_popcountll(gnaw_uint("x", 0, 0xffff)) != 5); }

GNAW_PROPERTY(either_side) {
  int64_t x = draw_any_int("x");
  GNAW_CHECK(x < 100 && x > -50);
}

GNAW_PROPERTY(product) {
  int64_t a = gnaw_int("a", 0, 1000);
  GNAW_CHECK(a * gnaw_int("b", 0, 1000) <= 1000);
}

GNAW_PROPERTY(ordered_three) {
  int64_t a = draw_any_int("a");
  int64_t b = draw_any_int("b");
  int64_t c = draw_any_int("c");
  GNAW_CHECK(a >= b || b >= c);
}

GNAW_PROPERTY(sum_of_list) {
  int64_t sum = 0;
  GNAW_REPEAT("items", 0, 50) sum += gnaw_int("item", 0, 100);
  GNAW_CHECK(sum <= 300);
}

GNAW_PROPERTY(sum_of_positives) {
  int64_t sum = 0;
  GNAW_REPEAT("items", 0, 5) sum += gnaw_int("item", 1, 60);
  GNAW_CHECK(sum != 50);
}

GNAW_PROPERTY(overflowing_sum) {
  int64_t sum = 0;
  GNAW_REPEAT("items", 0, 50) sum += gnaw_int("item", INT32_MIN, INT32_MAX);
  GNAW_CHECK(sum == (int32_t)sum);
}

GNAW_PROPERTY(even_length) {
  size_t count = 0;
  GNAW_REPEAT("items", 0, 100) count += gnaw_int("item", 0, 1000) >= 0;
  GNAW_CHECK(count < 5 || count % 2 == 1);
}

GNAW_PROPERTY(index_into_list) {
  int64_t items[100], count = 0;
  GNAW_REPEAT("items", 1, 100) items[count++] = gnaw_int("item", 0, 100);
  GNAW_CHECK(items[gnaw_int("index", 0, count - 1)] < 77);
}

GNAW_PROPERTY(parallel_lists) {
  size_t count = (size_t)gnaw_int("count", 0, 50), position = 0;
  int64_t left[50] = {};
  bool is_found = false;
  GNAW_REPEAT("left", count, count) left[position++] = gnaw_int("item", 0, 20);
  position = 0;
  GNAW_REPEAT("right", count, count) {
    int64_t item = gnaw_int("item", 0, 20);
    is_found |= left[position] >= 5 && item == left[position] + 1;
    position++;
  }
  GNAW_CHECK(!is_found);
}

GNAW_PROPERTY(matrix) {
  size_t rows = (size_t)gnaw_int("rows", 1, 10);
  size_t columns = (size_t)gnaw_int("columns", 1, 10);
  bool is_found = false;
  GNAW_REPEAT("matrix", rows, rows)
    GNAW_REPEAT("row", columns, columns) is_found |= gnaw_int("cell", 0, 50) == 50;
  GNAW_CHECK(!is_found);
}

GNAW_PROPERTY(offset_from_a_bound) {
  int64_t low = gnaw_int("low", 0, 1000000);
  GNAW_CHECK(gnaw_int("x", low, low + 10) - low != 7);
}

static void check_bools(int required_count) {
  int leading = 0, trues = 0;
  for (int i = 0; i < 50; i++) {
    trues += gnaw_bool("flag");
    leading += trues == 0;
  }
  gnaw_note("%d false, then true", leading);
  GNAW_CHECK(trues < required_count);
}

GNAW_PROPERTY(one_of_many_bools) { check_bools(1); }
GNAW_PROPERTY(two_of_many_bools) { check_bools(2); }

GNAW_PROPERTY(optional_value) {
  if (gnaw_bool("has_name")) gnaw_text("name", 0, 10);
  GNAW_CHECK(gnaw_int("age", 0, 11) < 10);
}

GNAW_PROPERTY(shorter_label) {
  size_t shape = GNAW_CHOICE("shape", "point", "circle", "none");
  if (shape < 2) draw_any_int("x");
  if (shape == 1) gnaw_double("radius", 0, 1);
  GNAW_CHECK(gnaw_int("size", 0, 1000) < 5);
}

GNAW_PROPERTY(fraction) {
  double x = gnaw_double("x", -1e9, 1e9);
  GNAW_CHECK(x == (double)(int64_t)x);
}

GNAW_PROPERTY(narrow_real) {
  double x = gnaw_double("x", 0, 1);
  GNAW_CHECK(x <= 0.1 || x >= 0.2);
}

GNAW_PROPERTY(large_real) { GNAW_CHECK(!(gnaw_any_double("x") > 1000.25)); }

GNAW_PROPERTY(absorbing_real) {
  double x = gnaw_any_double("x");
  GNAW_CHECK(x + 1 != x);
}

GNAW_PROPERTY(not_a_number) { GNAW_CHECK(!isnan(gnaw_any_double("x"))); }

GNAW_PROPERTY(tiny_real) {
  double x = gnaw_double("x", 0, 1);
  GNAW_CHECK(x == 0 || x > 0.001);
}

GNAW_PROPERTY(sum_of_reals) {
  double a = gnaw_double("a", 0, 1000);
  GNAW_CHECK(a + gnaw_double("b", 0, 1000) <= 100);
}

GNAW_PROPERTY(x_before_y) {
  gnaw_buffer data = gnaw_bytes("data", 0, 1000);
  const uint8_t *x = memchr(data.data, 'X', data.size);
  GNAW_CHECK(data.size < 20 || !x || !memchr(x, 'Y', data.size - (size_t)(x - data.data)));
}

GNAW_PROPERTY(shared_character) {
  const char *a = gnaw_text("a", 0, 20);
  GNAW_CHECK(!strpbrk(a, gnaw_text("b", 0, 20)));
}

GNAW_PROPERTY(needle) {
  const char *haystack = gnaw_string("haystack", 0, 40, "abc");
  const char *needle = gnaw_string("needle", 0, 6, "abc");
  GNAW_CHECK(strlen(needle) < 3 || !strstr(haystack, needle));
}

GNAW_PROPERTY(anagram) {
  const char *a = gnaw_string("a", 0, 5, "abcd");
  const char *b = gnaw_string("b", 0, 5, "abcd");
  int balance = 0;
  for (const char *position = a; *position; position++) balance += 1 << 4 * (*position - 'a');
  for (const char *position = b; *position; position++) balance -= 1 << 4 * (*position - 'a');
  GNAW_CHECK(balance != 0 || strcmp(a, b) == 0);
}

GNAW_PROPERTY(wide_character) {
  for (const char *position = gnaw_text("text", 0, 100); *position; position++)
    GNAW_CHECK((uint8_t)*position < 0xe0);
}

/* The Hangul syllables that have no final consonant. */
GNAW_PROPERTY(every_28th_character) {
  for (const uint8_t *position = (const uint8_t *)gnaw_text("text", 0, 20); *position; position++) {
    unsigned code = *position >> 4 == 14
                        ? (*position & 15U) << 12 | (position[1] & 63U) << 6 | (position[2] & 63U)
                        : 0;
    GNAW_CHECK(code < 0xac00 || code > 0xd7a3 || (code - 0xac00) % 28 != 0);
  }
}

GNAW_PROPERTY(case_blind) {
  const char *a = gnaw_string("a", 0, 2, nullptr);
  const char *b = gnaw_string("b", 0, 2, nullptr);
  GNAW_CHECK(strcasecmp(a, b) != 0 || strcmp(a, b) == 0);
}

GNAW_PROPERTY(length_field) {
  gnaw_buffer packet = gnaw_bytes("packet", 1, 256);
  GNAW_CHECK(packet.data[0] != packet.size - 1 || packet.size < 4);
}

GNAW_PROPERTY(big_endian_field) {
  gnaw_buffer field = gnaw_bytes("field", 2, 2);
  GNAW_CHECK(field.data[0] * 256 + field.data[1] <= 1000);
}

GNAW_PROPERTY(address) {
  const char *address = gnaw_regex("address", "[a-z0-9]+@[a-z]+\\.(com|org)");
  GNAW_CHECK(strcspn(address, "@") < 3 || !strstr(address, ".org"));
}

GNAW_PROPERTY(near_miss) {
  gnaw_buffer a = gnaw_bytes("a", 0, 5);
  gnaw_buffer b = gnaw_bytes("b", 0, 5);
  if (a.size < 3 || b.size < 3) return;
  gnaw_note("%zu equal", a.size);
  GNAW_CHECK((a.data[0] ^ b.data[0]) & 15);
}
