
static void repro_discard(const char *condition) {
  libc_dprintf(2, "note: the run ends, since this assumption is false: %s\n", condition);
  repro_exit(0);
}
#define GNAW_ASSUME(...) ((__VA_ARGS__) ? (void)0 : repro_discard(#__VA_ARGS__))
#define GNAW_CHECK(...) ((__VA_ARGS__) ? (void)0 : repro_fail(REPRO_HERE, "%s", #__VA_ARGS__))
#define GNAW_FAIL(...) repro_fail(REPRO_HERE, __VA_ARGS__)
#define GNAW_WITNESS(...) \
  ((__VA_ARGS__) ? repro_fail(REPRO_HERE, "a witness of %s", #__VA_ARGS__) : (void)0)

/* Returns the size of a character if the source text `code` is a string literal, or else 0. */
static size_t repro_measure_literal(const char *code) {
  if (*code == '"' || __builtin_strncmp(code, "u8\"", 3) == 0) return 1;
  return code[1] != '"' ? 0 : *code == 'u' ? 2 : *code == 'U' || *code == 'L' ? 4 : 0;
}

/* Numbers compare by value, NaN equals NaN, strings compare by content and pointers by address. */
#define REPRO_COMPARE(a, orders, b, condition)                                              \
  do {                                                                                      \
    const size_t repro_unit = REPRO_UNIT_SIZE(a) != 0 && REPRO_UNIT_SIZE(b) != 0            \
                                  ? REPRO_UNIT_SIZE(a)                                      \
                                  : repro_measure_literal(#a) | repro_measure_literal(#b);  \
    const struct repro_operand repro_a = repro_retain(REPRO_OPERAND(a), repro_unit);        \
    const struct repro_operand repro_b = repro_retain(REPRO_OPERAND(b), repro_unit);        \
    repro_check_operands(REPRO_HERE, condition, repro_compare(repro_a, repro_b) & (orders), \
                         repro_a, repro_b);                                                 \
  } while (0)
#define GNAW_CHECK_EQ(a, b) REPRO_COMPARE(a, REPRO_EQUAL, b, #a " == " #b)
#define GNAW_CHECK_NE(a, b) REPRO_COMPARE(a, ~REPRO_EQUAL, b, #a " != " #b)
#define GNAW_CHECK_LT(a, b) REPRO_COMPARE(a, REPRO_LESS, b, #a " < " #b)
#define GNAW_CHECK_LE(a, b) REPRO_COMPARE(a, REPRO_LESS | REPRO_EQUAL, b, #a " <= " #b)
#define GNAW_CHECK_GT(a, b) REPRO_COMPARE(a, REPRO_GREATER, b, #a " > " #b)
#define GNAW_CHECK_GE(a, b) REPRO_COMPARE(a, REPRO_GREATER | REPRO_EQUAL, b, #a " >= " #b)

#define REPRO_CHECK_PRESERVED(outer, inner, x, condition)                          \
  do {                                                                             \
    REPRO_AUTO repro_saved = (x);                                                  \
    REPRO_COMPARE(repro_saved, REPRO_EQUAL, outer(inner(repro_saved)), condition); \
  } while (0)
#define GNAW_CHECK_IDEMPOTENT(f, x) \
  REPRO_CHECK_PRESERVED(f, , f(x), #f "(" #x ") == " #f "(" #f "(" #x "))")
#define GNAW_CHECK_ROUND_TRIP(encode, decode, x) \
  REPRO_CHECK_PRESERVED(decode, encode, x, #x " == " #decode "(" #encode "(" #x "))")

static bool repro_is_near(struct repro_operand a, struct repro_operand b, double tolerance,
                          bool is_relative) {
  const long double x = __builtin_fabsl(a.real), y = __builtin_fabsl(b.real);
  const long double larger = x > y ? x : y, limit = is_relative ? tolerance * larger : tolerance;
  const long double distance = __builtin_fabsl(a.real - b.real);
  const int order = repro_compare(a, b);
  if (order == REPRO_EQUAL || order == REPRO_UNORDERED || larger > __LDBL_MAX__)
    return order == REPRO_EQUAL;
  const bool are_doubles = x == (double)x && y == (double)y && (a.is_real || b.is_real);
  return are_doubles ? (double)distance <= (double)limit : distance <= limit;
}

#define REPRO_CHECK_TOLERANCE(a, b, tolerance, is_relative, condition)                     \
  do {                                                                                     \
    const struct repro_operand repro_a = REPRO_OPERAND(a), repro_b = REPRO_OPERAND(b);     \
    repro_check_operands(REPRO_HERE, condition,                                            \
                         repro_is_near(repro_a, repro_b, tolerance, is_relative), repro_a, \
                         repro_b);                                                         \
  } while (0)
#define GNAW_CHECK_NEAR(a, b, tolerance) \
  REPRO_CHECK_TOLERANCE(a, b, tolerance, false, #a " is within " #tolerance " of " #b)
#define GNAW_CHECK_CLOSE(a, b, tolerance) \
  REPRO_CHECK_TOLERANCE(a, b, tolerance, true, #a " is within a share " #tolerance " of " #b)

#define GNAW_CHECK_MEM(a, a_size, b, b_size)                                 \
  do {                                                                       \
    const void *repro_data;                                                  \
    const struct repro_operand repro_a =                                     \
        (repro_data = (a), repro_wrap_memory(repro_data, a_size, 1));        \
    const struct repro_operand repro_b =                                     \
        (repro_data = (b), repro_wrap_memory(repro_data, b_size, 1));        \
    repro_check_operands(REPRO_HERE, #a " has the bytes of " #b,             \
                         repro_a.text && repro_b.text &&                     \
                             repro_compare(repro_a, repro_b) == REPRO_EQUAL, \
                         repro_a, repro_b);                                  \
  } while (0)

static bool repro_is_utf8(const void *data, size_t size) {
  if (!data || (ptrdiff_t)size < 0) return size == 0;
  for (const unsigned char *next = (const unsigned char *)data, *end = next + size; next < end;) {
    const int lead = *next++, count = lead < 0x80 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    if (count && (lead < 0xc2 || lead > 0xf4 || end - next < count)) return false;
    if (count && (*next < (lead == 0xe0   ? 0xa0
                           : lead == 0xf0 ? 0x90
                                          : 0) ||
                  *next > (lead == 0xed   ? 0x9f
                           : lead == 0xf4 ? 0x8f
                                          : 0xff)))
      return false;
    for (int i = 0; i < count; i++)
      if (*next++ >> 6 != 2) return false;
  }
  return true;
}
#define GNAW_CHECK_UTF8(data, size)                            \
  do {                                                         \
    const void *repro_data;                                    \
    if (repro_data = (data), !repro_is_utf8(repro_data, size)) \
      repro_fail(REPRO_HERE, "%s is UTF-8", #data);            \
  } while (0)

#define GNAW_CHECK_NOT_NAN(number) \
  (repro_is_nan(number) ? repro_fail(REPRO_HERE, "%s is not NaN", #number) : (void)0)

static bool repro_is_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }

static void repro_check_no_nan(const char *location, const char *text) {
  for (const char *word = text; word && *word; word++)
    if ((word[0] | 32) == 'n' && (word[1] | 32) == 'a' && (word[2] | 32) == 'n' &&
        !repro_is_letter(word[3]) && (word == text || !repro_is_letter(word[-1])))
      repro_fail(location, "the text holds no NaN: %s", text);
}
#define GNAW_CHECK_NO_NAN_IN(text) repro_check_no_nan(REPRO_HERE, text)

static void repro_check_sign(const char *location, const char *negative, const char *positive) {
  if (negative && positive && __builtin_strpbrk(negative, "123456789") &&
      __builtin_strcmp(negative, positive) == 0)
    repro_fail(location, "a negative number keeps its sign: %s", negative);
}
#define GNAW_CHECK_KEEPS_SIGN(negative, positive)           \
  __extension__({                                           \
    const char *repro_negative = repro_copy_text(negative); \
    repro_check_sign(REPRO_HERE, repro_negative, positive); \
  })
