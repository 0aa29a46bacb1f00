/* Runs the check whose number is in the environment variable CHECK. Valid as C and C++. */
#include <gnaw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __cplusplus
#include <string>
#endif

static char *format_number(double number) {
  static char text[40];
  snprintf(text, sizeof text, "%.1f", number);
  return text;
}

static int halve(int number) { return number / 2; }
static int twice(int number) { return number * 2; }

static char *drop_last(char *text) {
  text[strlen(text) - 1] = '\0';
  return text;
}

static int get_local_hour(void) {
  const time_t time = 0;
  return localtime(&time)->tm_hour;
}

static void answer_with_output(size_t written_size, size_t size, bool ignores_unwritten) {
  GNAW_SAME_ANSWER(GNAW_EVERY_TIME) {
    void *output = memset(gnaw_output(8), 'a', written_size);
    (ignores_unwritten ? gnaw_answer_written : gnaw_answer)(output, size);
  }
}

#define CASE(...)                                                                                  \
  if (selected == count++) {                                                                       \
    __VA_ARGS__;                                                                                   \
  }

GNAW_PROPERTY(checks) {
  const int selected = atoi(getenv("CHECK"));
  int count = 0;
  char text[] = "abc", *unterminated = (char *)memset(gnaw_alloc(1), 'a', 1), *null_text = NULL;
  const wchar_t wide_array[] = L"ab", *wide = wide_array;
  struct {
    unsigned bit : 1;
  } field = {1};
  CASE(GNAW_CHECK(text[0] == 'b'))
  CASE(GNAW_CHECK_EQ(-1, UINT64_MAX))
  CASE(GNAW_CHECK_LT(-1, 0U))
  CASE(GNAW_CHECK_EQ(INT64_MAX, 0x1p63))
  CASE(GNAW_CHECK_EQ(field.bit, true))
  CASE(GNAW_CHECK_GE(0.5F, 1))
  CASE(GNAW_CHECK_LE(-0.0, 0))
  CASE(GNAW_CHECK_EQ(NAN, nan("")))
  CASE(GNAW_CHECK_GT(NAN, 0))
  CASE(GNAW_CHECK_NE(NAN, 0))
#ifdef __SIZEOF_INT128__
  CASE(GNAW_CHECK_EQ((__int128_t)1 << 100, ((__int128_t)1 << 100) + 1))
  CASE(GNAW_CHECK_GT((__uint128_t)-1, (__int128_t)-1))
  CASE(GNAW_CHECK_GT(((__int128_t)1 << 100) + 1, 1024.0 * ((__int128_t)1 << 90)))
  CASE(GNAW_CHECK_LT((__uint128_t)-1, 2.0 * ((__uint128_t)1 << 127)))
#endif
  CASE(GNAW_CHECK_EQ(&text[0], "abc"))
  CASE(GNAW_CHECK_LT(&text[0], "ab"))
  CASE(GNAW_CHECK_LT(&text[0], "\377"))
  CASE(GNAW_CHECK_EQ(null_text, ""))
  CASE(GNAW_CHECK_NE(unterminated, (void *)0))
  CASE(GNAW_CHECK_EQ(format_number(1), format_number(2)))
  CASE(GNAW_CHECK_EQ(wide, L"ab"))
  CASE(GNAW_CHECK_EQ(wide, L"ac"))
  CASE(GNAW_CHECK_EQ((void *)text, (void *)(text + 1)))
  CASE(GNAW_CHECK_NEAR(1.0, 0.3, 0.7))
  CASE(GNAW_CHECK_NEAR(INT64_MAX, INT64_MAX - 2, 1))
  CASE(GNAW_CHECK_NEAR(INFINITY, 0, INFINITY))
  CASE(GNAW_CHECK_CLOSE(100, 101, 0.01))
  CASE(GNAW_CHECK_CLOSE(100, 102, 0.01))
  CASE(GNAW_CHECK_MEM(text, 3, "abc", 3))
  CASE(GNAW_CHECK_MEM(text, 3, "abc", 4))
  CASE(GNAW_CHECK_MEM(NULL, 0, "", 0))
  CASE(GNAW_CHECK_MEM(NULL, 1, NULL, 1))
  CASE(GNAW_CHECK_UTF8("\303\251", 2))
  CASE(GNAW_CHECK_UTF8("\355\240\200", 3))
  CASE(GNAW_CHECK_IDEMPOTENT(abs, -3))
  CASE(GNAW_CHECK_IDEMPOTENT(drop_last, text))
  CASE(GNAW_CHECK_ROUND_TRIP(twice, halve, 3))
  CASE(GNAW_CHECK_ROUND_TRIP(halve, twice, 3))
  CASE(GNAW_CHECK_NOT_NAN(NAN))
  CASE(GNAW_CHECK_NO_NAN_IN("banana"))
  CASE(GNAW_CHECK_NO_NAN_IN("1, -NaN"))
  CASE(GNAW_CHECK_KEEPS_SIGN(format_number(-1), format_number(1)))
  CASE(GNAW_CHECK_KEEPS_SIGN("1", "1"))
  CASE(GNAW_CHECK_KEEPS_SIGN("0.0", "0.0"))
  CASE(answer_with_output(4, 4, false))
  CASE(answer_with_output(2, 4, false))
  CASE(answer_with_output(2, 4, true))
  CASE(GNAW_SAME_ANSWER(GNAW_EVERY_ZONE) gnaw_answer_number(get_local_hour()))
  CASE(GNAW_SAME_ANSWER(GNAW_EVERY_ZONE) gnaw_answer_text(format_number(1)))
  CASE(GNAW_SAME_ANSWER(GNAW_EVERY_LOCALE) gnaw_answer_text(format_number(1)))
  CASE(GNAW_SAME_ANSWER(GNAW_EVERY_LOCALE) gnaw_answer_number(1);
       GNAW_CHECK_EQ(format_number(1), "1.0"))
#ifdef __cplusplus
  enum class color { red, green };
  CASE(GNAW_CHECK_EQ(std::string("abc"), text))
  CASE(GNAW_CHECK_EQ(std::string("a\0b", 3), "a"))
  CASE(GNAW_CHECK_LT(std::wstring(L"a"), std::wstring(L"b")))
  CASE(GNAW_CHECK_MEM(std::string(40, 'a').data(), 40, std::string(40, 'a').data(), 40))
  CASE(GNAW_CHECK_EQ(color::red, color::green))
  CASE(GNAW_CHECK_EQ(null_text, nullptr))
  CASE(GNAW_CHECK_EQ([] { return 1; }(), 1))
#endif
  CASE(GNAW_FAIL("the last check"))
}
