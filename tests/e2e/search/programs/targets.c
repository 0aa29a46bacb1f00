/* Each property fails only under a search with the capability in its name. Those that start with
 * `blind_` need no instrumentation. */
#include <gnaw.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DRAW_WIDE(name) gnaw_int(name, -1000000000000, 1000000000000)
#define REQUIRE(condition)                                                                         \
  if (!(condition)) return
#define REPORT_FOUND() GNAW_FAIL("found")

/* These functions report no coverage and no comparisons. */
#ifdef __clang__
#define UNINSTRUMENTED __attribute__((noinline, no_sanitize("coverage"))) static
#else
#define UNINSTRUMENTED __attribute__((noinline, no_sanitize_coverage)) static
#endif

/* ---- Comparisons --------------------------------------------------------------------------- */

GNAW_PROPERTY(nested_bytes) {
  gnaw_buffer in = gnaw_bytes("in", 0, 64);
  REQUIRE(in.size >= 4 && in.data[0] == 'g' && in.data[1] == 0x9e);
  REQUIRE(in.data[2] == 'a' && in.data[3] == 0xc7);
  REPORT_FOUND();
}

GNAW_PROPERTY(constant_and_range) {
  REQUIRE(DRAW_WIDE("a") == -712345678901);
  int64_t b = DRAW_WIDE("b");
  REQUIRE(b > 500000000007 && b < 500000000019);
  REPORT_FOUND();
}

GNAW_PROPERTY(switch_case) {
  switch (DRAW_WIDE("a")) {
  case 1234567: gnaw_note("one"); break;
  case 87654321987: REPORT_FOUND();
  case -55555555: gnaw_note("other"); break;
  }
}

GNAW_PROPERTY(linear_relations) {
  int64_t a = DRAW_WIDE("a"), b = DRAW_WIDE("b"), c = DRAW_WIDE("c");
  REQUIRE(a > 1000003 && a + b == 987654321 && 5 * c - 3 * b == 77777777);
  REPORT_FOUND();
}

GNAW_PROPERTY(xor_relation) {
  uint64_t a = gnaw_uint("a", 0, UINT64_MAX), b = gnaw_uint("b", 0, UINT64_MAX);
  REQUIRE(a == 0x1122334455667788 && (a ^ b ^ b >> 32 << 63) == 0x0f1e2d3c4b5a6978);
  REPORT_FOUND();
}

GNAW_PROPERTY(division_and_remainder) {
  int64_t a = DRAW_WIDE("a"), b = DRAW_WIDE("b");
  REQUIRE(a / 86400 == 19723 && b % 1000003 == 777777);
  REPORT_FOUND();
}

GNAW_PROPERTY(two_remainders) {
  uint64_t a = gnaw_uint("a", 0, 1000000000000);
  REQUIRE(a % 499 == 77 && a % 100003 == 54321);
  REPORT_FOUND();
}

GNAW_PROPERTY(bit_fields) {
  uint64_t a = gnaw_uint("a", 0, UINT64_MAX);
  REQUIRE((a >> 40 & 0xfffff) == 0xabcde && (a & 0xffff00) == 0x5a7100);
  REPORT_FOUND();
}

GNAW_PROPERTY(values_that_move_together) {
  int64_t from = DRAW_WIDE("from"), to = DRAW_WIDE("to");
  REQUIRE(to > from + 10 && to < from + 90 && from + to == 424242424243);
  REPORT_FOUND();
}

GNAW_PROPERTY(keywords) {
  const char *text = gnaw_string("text", 0, 64, NULL);
  REQUIRE(strncmp(text, "CONNECT ", 8) == 0 && strstr(text, "keep-alive"));
  REQUIRE(strcasecmp(text + strlen(text) - 5, "hTtP2") == 0);
  REPORT_FOUND();
}

GNAW_PROPERTY(numbers_in_text) {
  char *end;
  unsigned long first = strtoul(gnaw_string("text", 0, 64, NULL), &end, 10);
  REQUIRE(first == 8675309 && *end == ':' && 3 * strtoul(end + 1, NULL, 10) + 1 == 370370368);
  REPORT_FOUND();
}

GNAW_PROPERTY(code_point) {
  const uint8_t *text = (const uint8_t *)gnaw_text("text", 1, 8);
  REQUIRE(text[0] >= 0xf0);
  REQUIRE(((text[0] & 7) << 18 | (text[1] & 63) << 12 | (text[2] & 63) << 6 | (text[3] & 63)) ==
          0xa5c3d);
  REPORT_FOUND();
}

GNAW_PROPERTY(chain_of_tokens) {
  uint32_t token = 0x6e6f6e63, steps = 0;
  GNAW_REPEAT("steps", 0, 20) {
    uint32_t candidate = gnaw_uint32("token", 0, UINT32_MAX);
    if (candidate != token) continue;
    token = token * 2654435761U + 12345;
    if (++steps == 5) REPORT_FOUND();
  }
}

GNAW_PROPERTY(checksum) {
  uint32_t kind = gnaw_uint32("kind", 0, UINT32_MAX), size = gnaw_uint32("size", 0, UINT32_MAX);
  uint32_t mixed = (kind ^ size >> 7) * 0x9e3779b1U + size * size;
  REQUIRE(gnaw_uint32("sum", 0, UINT32_MAX) == (mixed ^ mixed >> 15));
  REQUIRE(kind == 0x504b0304 && size == 31337999);
  REPORT_FOUND();
}

/* ---- Structure ----------------------------------------------------------------------------- */

UNINSTRUMENTED bool are_equal(int64_t a, int64_t b) {
  return a == b && a % 1000003 > 1000 && a % 16 == 11;
}

GNAW_PROPERTY(blind_reuse_of_a_value) {
  int64_t put = DRAW_WIDE("put"), get = DRAW_WIDE("get");
  REQUIRE(are_equal(put, get));
  REPORT_FOUND();
}

UNINSTRUMENTED bool is_edge(int64_t a, int64_t b) {
  return (a == INT32_MAX || a == INT32_MIN) && llabs(b) == 1000000000000;
}

GNAW_PROPERTY(blind_edge_values) {
  int64_t a = DRAW_WIDE("a"), b = DRAW_WIDE("b");
  REQUIRE(is_edge(a, b));
  REPORT_FOUND();
}

UNINSTRUMENTED bool is_deep(size_t *depth, size_t action) {
  *depth = action == 0 ? *depth + 1 : 0;
  return *depth == 60;
}

GNAW_PROPERTY(blind_swarm_of_labels) {
  size_t depth = 0;
  GNAW_REPEAT("steps", 0, 100) {
    if (is_deep(&depth, GNAW_CHOICE("action", "push", "pop", "clear", "swap"))) REPORT_FOUND();
  }
}

UNINSTRUMENTED bool is_above(size_t size, size_t limit) { return size > limit; }

GNAW_PROPERTY(blind_large_input) {
  REQUIRE(is_above(gnaw_bytes("in", 0, 1 << 20).size, 70000));
  REPORT_FOUND();
}

static size_t draw_leaves(int depth) {
  GNAW_GROUP("node");
  if (depth == 9 || GNAW_CHOICE("kind", "leaf", "sum", "product") == 0) return 1;
  size_t left = draw_leaves(depth + 1);
  return left + draw_leaves(depth + 1);
}

GNAW_PROPERTY(blind_large_tree) {
  REQUIRE(is_above(draw_leaves(0), 300));
  REPORT_FOUND();
}

GNAW_PROPERTY(length_and_elements) {
  int64_t length = gnaw_int("length", 0, 40), found = 0;
  for (int64_t i = 0; i < length; i++) found += DRAW_WIDE("element") == 1000003 * (found + 1);
  REQUIRE(found == 3 && DRAW_WIDE("trailer") == 99887766554);
  REPORT_FOUND();
}

/* Returns whether 36 unrelated keys have each been opened and then closed. */
UNINSTRUMENTED bool closes_many_keys(const size_t *actions, const int64_t *keys, size_t count) {
  size_t closed_count = 0;
  for (size_t i = 0; i < count; i++) {
    size_t near_count = 0, open_count = 0;
    for (size_t j = 0; actions[i] == 1 && j < i; j++) {
      near_count += llabs(keys[j] - keys[i]) < 100000;
      open_count += actions[j] == 0 && keys[j] == keys[i];
    }
    closed_count += near_count == 1 && open_count == 1;
  }
  return closed_count >= 36;
}

GNAW_PROPERTY(blind_references_between_actions) {
  size_t actions[100], count = 0;
  int64_t keys[100];
  GNAW_REPEAT("steps", 0, 100) {
    actions[count] = GNAW_CHOICE("action", "open", "close");
    keys[count] = actions[count] == 0 ? DRAW_WIDE("new_key") : DRAW_WIDE("old_key");
    count++;
  }
  REQUIRE(closes_many_keys(actions, keys, count));
  REPORT_FOUND();
}

GNAW_PROPERTY(loop_until_a_counter_wraps) {
  int64_t next_id = 700000000001;
  bool is_pending = false;
  GNAW_REPEAT("steps", 0, 100) {
    bool is_request = gnaw_bool("is_request");
    int64_t id = DRAW_WIDE("id");
    if (is_request == is_pending || id != next_id) continue;
    is_pending = is_request;
    if (!is_pending && ++next_id % 1000 == 45) REPORT_FOUND();
  }
}

/* ---- Feedback beyond edges ----------------------------------------------------------------- */

UNINSTRUMENTED int count_correct_digits(const uint8_t *guess) {
  int correct_count = 0;
  for (int i = 0; i < 16; i++) correct_count += guess[i] == (i * 7 + 3) % 10;
  return correct_count;
}

GNAW_PROPERTY(blind_maximize) {
  uint8_t guess[16];
  for (int i = 0; i < 16; i++) guess[i] = gnaw_uint8("digit", 0, 9);
  int correct_count = count_correct_digits(guess);
  if (!getenv("NO_HINT")) gnaw_maximize("right", correct_count);
  REQUIRE(is_above((size_t)correct_count, 15));
  REPORT_FOUND();
}

UNINSTRUMENTED uint64_t get_next_room(uint64_t room, size_t door) {
  return door == (room * room + room / 3) % 4 ? room + 1 : 0;
}

GNAW_PROPERTY(blind_state) {
  uint64_t room = 0;
  GNAW_REPEAT("steps", 0, 40) {
    room = get_next_room(room, GNAW_CHOICE("door", "north", "east", "south", "west"));
    if (!getenv("NO_HINT")) gnaw_state("room", room);
    if (is_above(room, 15)) REPORT_FOUND();
  }
}

UNINSTRUMENTED bool is_unevenly_ascending(const int64_t *values, size_t count) {
  bool is_ascending = count < 3 || values[2] - values[1] > 99 * (values[1] - values[0]);
  for (size_t i = 1; i < count; i++) is_ascending &= values[i] > values[i - 1];
  return is_ascending;
}

GNAW_PROPERTY(blind_assumption) {
  int64_t values[40];
  size_t count = 0;
  GNAW_REPEAT("values", 0, 40) {
    values[count++] = DRAW_WIDE("value");
  }
  GNAW_ASSUME(is_unevenly_ascending(values, count));
  REQUIRE(is_above(count, 19));
  REPORT_FOUND();
}

UNINSTRUMENTED bool has_secret(const char *text) {
  uint64_t last = 0;
  for (; *text; text++)
    if ((last = last << 8 | (uint8_t)*text) == 0x78797a7a792d3432) return true;
  return false;
}

/* The token is "xyzzy-42". */
GNAW_PROPERTY(blind_dictionary) {
  REQUIRE(has_secret(gnaw_string("text", 0, 40, NULL)));
  REPORT_FOUND();
}

/* ---- Boundary values ----------------------------------------------------------------------- */

UNINSTRUMENTED bool is_rounded_wrongly(double value) { return floor(value + 0.5) != round(value); }

GNAW_PROPERTY(blind_double_below_a_half) {
  REQUIRE(is_rounded_wrongly(gnaw_double("value", 0, 1e6)));
  REPORT_FOUND();
}

UNINSTRUMENTED bool has_substring(const char *text, const char *part) {
  for (; *text; text++)
    if (text[0] == part[0] && text[1] == part[1]) return true;
  return false;
}

/* The upper case of U+0250 takes one more byte in UTF-8. */
GNAW_PROPERTY(blind_letter_that_grows_in_upper_case) {
  REQUIRE(has_substring(gnaw_text("text", 0, 20), "\xc9\x90"));
  REPORT_FOUND();
}

UNINSTRUMENTED bool are_adjacent(const int64_t first[2], const int64_t second[2]) {
  return first[1] > 1000 && first[1] % 16 == 11 && first[0] + first[1] == second[0];
}

GNAW_PROPERTY(blind_adjacent_ranges) {
  int64_t ranges[2][2];
  for (int i = 0; i < 2; i++) {
    ranges[i][0] = DRAW_WIDE("start");
    ranges[i][1] = gnaw_int("length", 1, 1000000000);
  }
  REQUIRE(are_adjacent(ranges[0], ranges[1]));
  REPORT_FOUND();
}
