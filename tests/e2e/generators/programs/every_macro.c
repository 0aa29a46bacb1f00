/* Uses all of gnaw.h, as C or as C++. It must compile without a warning, and pass. */
#include <gnaw.h>

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum color { RED, GREEN = 5, BLUE };

static int setup_count;
static void count_setup(void) { setup_count++; }

GNAW_PROPERTY(settings, .timeout_ms = 20000, .cases = 5, .max_depth = 9, .setup = count_setup,
              .max_draws = 9) {
  GNAW_CHECK_EQ(setup_count, 1);
}

GNAW_CASE("# gnaw case v1 settings\n")

#if defined __cplusplus && __cplusplus >= 201402L
constexpr int get_half(int even) {
  GNAW_CHECK(even % 2 == 0);
  return even / 2;
}
static_assert(get_half(4) == 2, "a check that holds is a constant expression");
#endif

GNAW_PROPERTY(skipped, .skip = "to show it") { GNAW_FAIL("ran"); }
GNAW_PROPERTY(fails, .expect_failure = true) { GNAW_FAIL("%d", gnaw_int8("x", 0, 1)); }
GNAW_PROPERTY(exists, .expect_witness = true) { GNAW_WITNESS(gnaw_bool("x")); }

GNAW_PROPERTY(numbers_keep_their_types, .cases = 300) {
  int8_t a = gnaw_int8("a", INT8_MIN, INT8_MAX);
  int16_t b = gnaw_int16("b", a, INT16_MAX);
  int32_t c = gnaw_int32("c", b, INT32_MAX);
  int64_t d = gnaw_int64("d", c, INT64_MAX);
  uint8_t e = gnaw_uint8("e", 0, UINT8_MAX);
  uint16_t f = gnaw_uint16("f", e, UINT16_MAX);
  uint32_t g = gnaw_uint32("g", f, UINT32_MAX);
  size_t h = gnaw_size("h", g, SIZE_MAX);
  uint64_t i = gnaw_uint64("i", h, UINT64_MAX);
  GNAW_CHECK(a <= b && b <= c && c <= d && e <= f && f <= g && g <= h && h <= i);
  float narrow = gnaw_float("narrow", -0.1F, 0.1F), any = gnaw_any_float("any");
  GNAW_CHECK(narrow >= -0.1F && narrow <= 0.1F);
  GNAW_CHECK_EQ(any, any);
  double wide = gnaw_double("wide", 1, 2);
  GNAW_CHECK_NEAR(wide, 1.5F, 0.5);
  GNAW_CHECK_CLOSE(wide, 1, 0.5);
  GNAW_CHECK_NOT_NAN(wide);
  gnaw_maximize("wide", wide);
  gnaw_state("e", e);
  gnaw_note("%g", gnaw_any_double("real"));
}

GNAW_PROPERTY(strings, .cases = 300) {
  gnaw_buffer file = gnaw_file("file");
  gnaw_buffer bytes = gnaw_bytes("bytes", 0, 9);
  GNAW_CHECK_MEM(file.data, file.size, file.data, file.size);
  GNAW_CHUNKS("chunks", chunk, bytes.data, bytes.size) {
    GNAW_CHECK_LE(chunk.size, bytes.size);
  }
  GNAW_CHECK(gnaw_near_bytes("other", bytes.data, bytes.size).data != bytes.data);
  char *text = gnaw_near_text("near", gnaw_text("text", 0, 9));
  GNAW_CHECK_UTF8(text, strlen(text));
  GNAW_CHECK_NE(gnaw_near_string("miss", "ab", "abc"), "ab");
  GNAW_CHECK_EQ(gnaw_string("string", 2, 2, "x"), gnaw_regex("regex", "x{2}"));
  GNAW_CHECK_EQ(gnaw_regex("escapes", "\\u00e9\\x41\\u{20ac}"), "éA€");
  GNAW_CHECK_GE(strlen(gnaw_bad_utf8("bad", 4)), 1);
}

GNAW_PROPERTY(choices, .cases = 300) {
  static const char *const labels[] = {"one", "two"};
  int weight = gnaw_int16("weight", 0, 9);
  GNAW_CHECK_LT(GNAW_CHOICE("plain", "a", "b"), 2);
  GNAW_CHECK_LT(GNAW_WEIGHTED("weighted", {"a", 3}, {"b", weight}), 2);
  enum color color = GNAW_ENUM("color", enum color, GREEN, BLUE);
  GNAW_CHECK_GT(color, RED);
  GNAW_CHECK_NE(GNAW_ENUM("name", const char *, "a,b", "c"), "b");
  GNAW_CHECK_LT(gnaw_pick("label", labels, 2), 2);
  GNAW_CHECK_EQ(gnaw_index("none", 0), 0);
  GNAW_CHECK_EQ(gnaw_subset("subset", 5, 2, 2).count, gnaw_permutation("order", 2).count);
  GNAW_CHECK_EQ(GNAW_DRAW_FLAGS("flags", GREEN, 1 << 3, UINT64_C(1) << 40) & 2, 0);
  size_t budget = 0;
  GNAW_CHECK(!gnaw_recurse("more", &budget));
  GNAW_OPTIONAL("optional") {
    gnaw_label(gnaw_fault("fault") ? "fault" : "no fault");
  }
  GNAW_COVER("green", 1, color == GREEN);
  GNAW_ASSUME(weight != 7);
}

static int find_first_true(void) {
  GNAW_GROUP("search");
  int index = 0;
  GNAW_REPEAT("flags", 0, 5) {
    if (gnaw_bool("flag")) return index;
    index++;
  }
  return -1;
}

#define TWO_GROUPS                                                                                 \
  GNAW_GROUP("outer");                                                                             \
  GNAW_GROUP("inner")

GNAW_PROPERTY(loops, .cases = 300) {
  int iteration_count = 0;
  /* clang-format off */
  GNAW_REPEAT("rows", 2, 2) GNAW_REPEAT("columns", 3, 3) iteration_count++;
  /* clang-format on */
  GNAW_REPEAT("left", 4, 9) {
    if (++iteration_count < 8) continue;
    break;
  }
  GNAW_CHECK_EQ(iteration_count, 8);
  GNAW_CHECK_LT(find_first_true(), 5);
  if (iteration_count)
    GNAW_CHECK_EQ(iteration_count, 8);
  else
    GNAW_FAIL("the checks are not statements");
  TWO_GROUPS;
}

struct machine {
  gnaw_pool blocks;
};

static void make_block(void *state) {
  gnaw_pool_add("block", &((struct machine *)state)->blocks, gnaw_alloc(1));
}

static bool is_any_block(const void *block) { return block != NULL; }

static void drop_block(void *state) {
  gnaw_pool *blocks = &((struct machine *)state)->blocks;
  GNAW_CHECK(gnaw_pool_pick("seen", blocks) != NULL);
  if (gnaw_bool("skip")) gnaw_skip_step();
  GNAW_CHECK(gnaw_pool_pick_if("any", blocks, is_any_block) != NULL);
  GNAW_CHECK(gnaw_pool_take("block", blocks) != NULL);
  if (gnaw_bool("clear")) gnaw_pool_clear(blocks);
}

static bool has_blocks(const void *state) { return ((const struct machine *)state)->blocks.count; }

GNAW_PROPERTY(steps, .cases = 300) {
  static const gnaw_action actions[] = {{"make", make_block, NULL, 2},
                                        {"drop", drop_block, has_blocks, 1}};
  GNAW_STEPS("steps", 0, 9, actions, NULL, gnaw_alloc(sizeof(struct machine)));
}

GNAW_PROPERTY(times_and_faults, .cases = 100) {
  const char *zone = GNAW_ZONE("zone", "UTC", "Asia/Tokyo");
  gnaw_use_zone(gnaw_any_zone("other"));
  int64_t date = gnaw_date("date", 0, gnaw_time_of("2000-01-01"));
  int64_t local = gnaw_local_time("local", zone, date, date + 59);
  GNAW_CHECK_EQ(gnaw_calendar_of(gnaw_instant("instant", date, local)).minute, 0);
  GNAW_FAULT_POINTS("fault");
  gnaw_note("%d", gnaw_should_fail());
  GNAW_FAIL_ALLOCATIONS("allocation");
  void *volatile block = malloc(1);
  GNAW_DEFER(free, block);
  GNAW_CHECK_EQ(block == NULL, gnaw_failed_allocations());
}

static int identity(int value) { return value; }
static void release_name(const char *name) { GNAW_CHECK_EQ(name, "kept"); }

GNAW_PROPERTY(operands, .cases = 1) {
  struct {
    unsigned narrow : 3;
    int negative : 4;
  } fields = {7, -1};
  const char array[] = "text";
  char copy[] = "text";
  const volatile short shared = -1;
  const unsigned char bytes[] = {1}, *none = NULL;
  const char *no_text = NULL;
  bool yes = true;
  signed char tiny = -1;
  GNAW_CHECK_EQ(fields.narrow, 7L);
  GNAW_CHECK_EQ(fields.negative, shared);
  GNAW_CHECK_EQ(tiny, -1LL);
  GNAW_CHECK_EQ(yes, 1U);
  GNAW_CHECK_EQ('a', 97UL);
  GNAW_CHECK_EQ(GREEN, 5);
  GNAW_CHECK_NE(-1, UINT_MAX);
  GNAW_CHECK_NE(-1, UINT64_MAX);
  GNAW_CHECK_LT(-1, 0U);
  GNAW_CHECK_GT(UINT64_MAX, INT64_MAX);
  GNAW_CHECK_GE(sizeof yes, INT64_MIN);
  GNAW_CHECK_EQ(NAN, NAN);
  GNAW_CHECK_EQ(0.0, -0.0);
  GNAW_CHECK_EQ(0.5F, 0.5L);
  GNAW_CHECK_NE(0.1F, 0.1);
  GNAW_CHECK_NE(INT64_MAX, 9223372036854775808.0);
  GNAW_CHECK_LE(DBL_MAX, HUGE_VAL);
  GNAW_CHECK_NEAR(HUGE_VAL, HUGE_VAL, 0);
  GNAW_CHECK_EQ(array, copy);
  GNAW_CHECK_LT("a", "b");
  GNAW_CHECK_NE(array, no_text);
  GNAW_CHECK_EQ(no_text, NULL);
  GNAW_CHECK_EQ(none, NULL);
  GNAW_CHECK_EQ(bytes, &bytes[0]);
  GNAW_CHECK_NE(&fields, NULL);
  GNAW_CHECK_EQ(identity, &identity);
  GNAW_CHECK_MEM(none, 0, bytes, 0);
#ifdef __SIZEOF_INT128__
  __extension__ const __int128 huge = (__int128)1 << 100;
  GNAW_CHECK_NE(huge, 0);
  GNAW_CHECK_LT(-huge, INT64_MIN);
#endif
#ifdef __cplusplus
  enum class scoped : unsigned char { one = 1 };
  GNAW_CHECK_EQ(scoped::one, scoped::one);
  GNAW_CHECK_EQ(none, nullptr);
#endif
  int evaluations = 0;
  GNAW_CHECK_LT(identity(evaluations++), identity(evaluations++));
  GNAW_CHECK_EQ(evaluations, 2);
  GNAW_CHECK_IDEMPOTENT(identity, 3);
  GNAW_CHECK_ROUND_TRIP(identity, identity, 3);
  GNAW_CHECK_NO_NAN_IN("banana");
  GNAW_CHECK_KEEPS_SIGN("-1", "1");
  GNAW_SAME_ANSWER(GNAW_EVERY_TIME) {
    gnaw_answer_number(1);
  }
  GNAW_DEFER(release_name, "kept");
  GNAW_DEFER(fclose, fopen("/dev/null", "r"));
}
