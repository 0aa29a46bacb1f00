/* Checks of every kind of operand, as C or as C++. Each EXPECT_FAILURE is a check that must fail.
 */
#include <gnaw.h>

#include <stdio.h>
#include <string.h>

#define EXPECT_FAILURE(name, ...)                                                                  \
  GNAW_PROPERTY(name, .cases = 1, .expect_failure = true) { __VA_ARGS__; }

/* ---- Temporaries and shared buffers ---- */

struct decimal {
  char text[32];
};

__attribute__((noinline)) static struct decimal format_by_value(int value) {
  struct decimal result = {{0}};
  snprintf(result.text, sizeof result.text, "%d", value);
  return result;
}

static const char *format_statically(int value) {
  static struct decimal result;
  result = format_by_value(value);
  return result.text;
}

static char *trim_one_space(char *text) {
  size_t length = strlen(text);
  if (length > 0 && text[length - 1] == ' ') text[length - 1] = '\0';
  return text;
}

static char *toggle_case(char *text) {
  text[0] ^= 0x20;
  return text;
}

static char *keep_text(char *text) { return text; }

/* Makes more checks than any fixed number of slots for operands could hold. */
static long double check_many_times(long double result) {
  for (int i = 0; i < 1000; i++) GNAW_CHECK_EQ(result, result);
  return result;
}

EXPECT_FAILURE(temporary_text, GNAW_CHECK_EQ(format_by_value(1).text, format_by_value(2).text))
EXPECT_FAILURE(temporary_memory,
               GNAW_CHECK_MEM(format_by_value(1).text, 1, format_by_value(2).text, 1))
EXPECT_FAILURE(static_text, GNAW_CHECK_EQ(format_statically(1), format_statically(2)))
EXPECT_FAILURE(static_memory, GNAW_CHECK_MEM(format_statically(1), 1, format_statically(2), 1))
EXPECT_FAILURE(negative_size, GNAW_CHECK_MEM("a", SIZE_MAX, "a", SIZE_MAX))
EXPECT_FAILURE(nested_checks, GNAW_CHECK_EQ(1.0L, check_many_times(2.0L)))
EXPECT_FAILURE(trim_in_place, char text[] = "a  "; GNAW_CHECK_IDEMPOTENT(trim_one_space, text))
EXPECT_FAILURE(involution_in_place, char text[] = "a"; GNAW_CHECK_IDEMPOTENT(toggle_case, text))
EXPECT_FAILURE(lossy_in_place, char text[] = "a";
               GNAW_CHECK_ROUND_TRIP(toggle_case, keep_text, text))

GNAW_PROPERTY(shared_buffers_cause_no_false_failure, .cases = 1) {
  char text[] = "a ", *unterminated = (char *)memset(gnaw_alloc(1), 'a', 1);
  GNAW_CHECK_NE(format_statically(1), format_statically(2));
  GNAW_CHECK_KEEPS_SIGN(format_statically(-1), format_statically(1));
  GNAW_CHECK_IDEMPOTENT(trim_one_space, text);
  GNAW_CHECK_ROUND_TRIP(toggle_case, toggle_case, text);
  GNAW_CHECK_NE(unterminated, NULL);
}

/* ---- Numbers ---- */

static double make_nan(void) {
  static volatile uint64_t stored_bits = UINT64_C(0x7ff8) << 48;
  uint64_t bits = stored_bits;
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

EXPECT_FAILURE(nan_is_found, GNAW_CHECK_NOT_NAN(make_nan()))
EXPECT_FAILURE(nan_is_not_zero, GNAW_CHECK_EQ(make_nan(), 0.0))
EXPECT_FAILURE(nan_is_unordered, GNAW_CHECK_LE(make_nan(), 1.0))
EXPECT_FAILURE(nan_is_not_near, GNAW_CHECK_NEAR(make_nan(), 1.0, 1e300))
EXPECT_FAILURE(subnormal_is_not_zero, GNAW_CHECK_EQ(4.9406564584124654e-324, 0.0))
EXPECT_FAILURE(large_integers_are_not_near, GNAW_CHECK_NEAR(INT64_MAX, INT64_MAX - 2, 1))
EXPECT_FAILURE(long_doubles_are_not_near, GNAW_CHECK_NEAR(1.0L, 1.0L + 1e-18L, 1e-19))

GNAW_PROPERTY(tolerances_follow_double_arithmetic, .cases = 1) {
  GNAW_CHECK_NEAR(1.0, 0.3, 0.7);
  GNAW_CHECK_NEAR(INT64_MAX, INT64_MAX - 2, 2);
  GNAW_CHECK_CLOSE(-100, 100, 2);
  GNAW_CHECK_NOT_NAN(1);
}

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 wide_int;
GNAW_PROPERTY(wide_integers_compare_exactly, .cases = 1) {
  const wide_int power = (wide_int)1 << 100;
  const double real_power = 1267650600228229401496703205376.0;
  GNAW_CHECK_EQ(power, real_power);
  GNAW_CHECK_GT(power + 1, real_power);
  GNAW_CHECK_LT(-power - 1, -real_power);
  GNAW_CHECK_GT(real_power, power - 1);
  GNAW_CHECK_LT(power, power + 1);
  GNAW_CHECK_EQ(power - power - 1, -1);
}
#endif

#if defined __BITINT_MAXWIDTH__ && (defined __clang__ || !defined __cplusplus)
__extension__ typedef unsigned _BitInt(128) wide_bit_int;
__extension__ typedef _BitInt(7) narrow_bit_int;
EXPECT_FAILURE(bit_int_is_not_truncated, GNAW_CHECK_EQ(((wide_bit_int)1 << 100) + 1, 1))
GNAW_PROPERTY(bit_ints_keep_their_signs, .cases = 1) {
  GNAW_CHECK_GT(~(wide_bit_int)0, UINT64_MAX);
  GNAW_CHECK_EQ((narrow_bit_int)-3, -3);
}
#endif

#ifdef __FLT16_MAX__
__extension__ typedef _Float16 half_float;
EXPECT_FAILURE(half_float_is_not_truncated, GNAW_CHECK_EQ((half_float)1.5, (half_float)1.25))
#endif

/* ---- Strings ---- */

EXPECT_FAILURE(wide_literal, wchar_t text[] = L"abc"; GNAW_CHECK_NE(text, L"abc"))

GNAW_PROPERTY(wide_strings_compare_by_content, .cases = 1) {
  wchar_t text[] = L"abc";
  GNAW_CHECK_LT(text, L"abd");
  GNAW_CHECK_GT(text, L"ab");
}

GNAW_PROPERTY(byte_arrays_are_not_read_as_text, .cases = 1) {
  static const unsigned char first[] = {1, 0}, second[] = {1, 0};
  GNAW_CHECK_NE(first, &second[0]);
}

#ifndef __cplusplus
GNAW_PROPERTY(variable_length_arrays_are_evaluated_once, .cases = 1) {
  int index = 0;
  char rows[2][gnaw_size("size", 1, 1)];
  rows[0][0] = '\0';
  GNAW_CHECK_EQ(rows[index++], "");
  GNAW_CHECK_EQ(index, 1);
}
#endif

#if defined __cplusplus || __STDC_VERSION__ >= 201112L
EXPECT_FAILURE(utf8_literal, char text[] = "abc"; GNAW_CHECK_NE(text, u8"abc"))
EXPECT_FAILURE(utf16_literals, GNAW_CHECK_LT(u"\u0100", u"\u00ff"))
#endif

#if !defined __cplusplus && __STDC_VERSION__ >= 202311L
EXPECT_FAILURE(char8_array, unsigned char text[] = u8"abc"; GNAW_CHECK_NE(text, u8"abc"))
GNAW_PROPERTY(c23_operands, .cases = 1) {
  enum small : unsigned char { ONE = 1 };
  _Atomic int counter = 1;
  int *pointer = nullptr;
  GNAW_CHECK_EQ(pointer, nullptr);
  GNAW_CHECK_NE("a", nullptr);
  GNAW_CHECK_EQ(counter, ONE);
  GNAW_CHECK_EQ(true, 1);
}
#endif

#ifdef __cplusplus
#include <string>

struct constants {
  static const int undefined = 3;
};

static std::string append_slash(const std::string &path) { return path + "/"; }
static std::string remove_last(std::string text) { return text.erase(text.size() - 1); }

EXPECT_FAILURE(temporary_c_str, GNAW_CHECK_EQ(std::to_string(1).c_str(), std::to_string(2).c_str()))
EXPECT_FAILURE(equal_string, GNAW_CHECK_NE(std::string("a"), "a"))
EXPECT_FAILURE(embedded_nul, GNAW_CHECK_EQ(std::string("a\0b", 3), std::string("a\0c", 3)))
EXPECT_FAILURE(string_idempotence, GNAW_CHECK_IDEMPOTENT(append_slash, std::string("a")))

GNAW_PROPERTY(cxx_operands, .cases = 1) {
  enum class wide : uint64_t { top = UINT64_MAX };
  GNAW_CHECK_GT(wide::top, 0);
  GNAW_CHECK_EQ(constants::undefined, 3);
  GNAW_CHECK_EQ([] { return 1; }(), 1);
  GNAW_CHECK_GT(std::string("a\0", 2), "a");
  GNAW_CHECK_EQ(std::wstring(L"a"), L"a");
  GNAW_CHECK_ROUND_TRIP(append_slash, remove_last, std::string(100, 'a'));
#if __cplusplus >= 201703L
  GNAW_CHECK_EQ(std::string_view("abc").substr(0, 2), "ab");
  GNAW_CHECK_EQ(std::string_view(), std::string());
#endif
}
#endif

#ifdef __STDCPP_FLOAT64_T__
EXPECT_FAILURE(float64_is_not_truncated, GNAW_CHECK_EQ(1.5f64, 1.25f64))
#endif

/* ---- Answers ---- */

EXPECT_FAILURE(
    unstable_in_every_zone, int count = 0;
    GNAW_SAME_ANSWER(GNAW_EVERY_ZONE) { gnaw_answer_number(count++); })
EXPECT_FAILURE(
    huge_answers, long double number = 1e4000L;
    GNAW_SAME_ANSWER(GNAW_EVERY_TIME) { gnaw_answer_number(number *= 2); })
