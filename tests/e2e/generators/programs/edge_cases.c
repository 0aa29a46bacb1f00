/* Edge cases that the default budget must find. Each property passes on its witness. */
#include <float.h>
#include <gnaw.h>
#include <math.h>
#include <string.h>

#define EXPECT_WITNESS(name, declaration, ...)                                                     \
  GNAW_PROPERTY(name, .expect_witness = true) {                                                    \
    declaration;                                                                                   \
    GNAW_WITNESS(__VA_ARGS__);                                                                     \
  }
#define EXPECT_SUBSTRING(name, draw, part)                                                         \
  EXPECT_WITNESS(name, const char *text = (draw), strstr(text, part))

EXPECT_WITNESS(negative_zero, float x = gnaw_any_float("x"), x == 0 && signbit(x))
EXPECT_WITNESS(subnormal_float, float x = gnaw_any_float("x"), fpclassify(x) == FP_SUBNORMAL)
EXPECT_WITNESS(subnormal_double, double x = gnaw_any_double("x"), fpclassify(x) == FP_SUBNORMAL)
EXPECT_WITNESS(largest_float, float x = gnaw_any_float("x"), x == FLT_MAX)
EXPECT_WITNESS(not_a_number, float x = gnaw_any_float("x"), isnan(x))
EXPECT_WITNESS(lowest_int32, int32_t x = gnaw_int32("x", INT32_MIN, INT32_MAX), x == INT32_MIN)
EXPECT_WITNESS(highest_uint16, uint16_t x = gnaw_uint16("x", 0, UINT16_MAX), x == UINT16_MAX)
EXPECT_SUBSTRING(combining_mark, gnaw_text("x", 0, 20), "\xcc\x81")
EXPECT_SUBSTRING(astral_character, gnaw_text("x", 0, 20), "\xf0\x9f")
EXPECT_SUBSTRING(byte_order_mark, gnaw_text("x", 0, 20), "\xef\xbb\xbf")
EXPECT_SUBSTRING(quote, gnaw_text("x", 0, 20), "\"")
EXPECT_SUBSTRING(line_separator, gnaw_text("x", 0, 20), "\xe2\x80\xa8")
EXPECT_SUBSTRING(mark_in_a_pattern, gnaw_regex("x", ".{0,20}"), "\xef\xbb\xbf")
EXPECT_SUBSTRING(rare_branch, gnaw_regex("x", "([a-zA-Z0-9]|%2f|\\.\\./){1,9}"), "../../%2f")
EXPECT_SUBSTRING(boundary_number, gnaw_regex("x", "id=[0-9]{1,20};"), "=4294967295;")
EXPECT_WITNESS(long_match, const char *text = gnaw_regex("x", "[a-z]+@x"), strlen(text) > 300)
EXPECT_SUBSTRING(overlong_slash, gnaw_bad_utf8("x", 20), "\xc0\xaf")
EXPECT_SUBSTRING(surrogate, gnaw_bad_utf8("x", 20), "\xed\xa0\x80")
EXPECT_WITNESS(second_of_2038, int64_t x = gnaw_instant("x", 0, gnaw_time_of("2100-01-01")),
               x == 1LL << 31)
EXPECT_WITNESS(reversal, gnaw_indices x = gnaw_permutation("x", 5),
               x.items[0] == 4 && x.items[4] == 0)
EXPECT_WITNESS(whole_set, gnaw_indices x = gnaw_subset("x", 30, 0, 30), x.count == 30)

GNAW_PROPERTY(single_bytes, .expect_witness = true) {
  size_t count = 0;
  GNAW_CHUNKS("cuts", chunk, "twenty bytes of text", 20) {
    count++;
  }
  GNAW_WITNESS(count == 20);
}
