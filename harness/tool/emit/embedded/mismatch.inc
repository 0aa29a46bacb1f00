#ifndef GNAW_DERIVED_MISMATCH
#define GNAW_DERIVED_MISMATCH

/* The first member in which two values differ. A comparison that returns false has filled it in. */
struct derived_mismatch {
  char path[200], values[700];
};

/* Prepends a member to the path, and returns false. A long path loses its start. */
__attribute__((format(printf, 2, 3))) static inline bool
derived_prepend_path(struct derived_mismatch *mismatch, const char *format, ...) {
  char member[sizeof mismatch->path];
  const size_t path_size = strlen(mismatch->path), max_size = sizeof member - 5;
  size_t member_size;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(member, max_size, format, arguments);
  va_end(arguments);
  if (mismatch->path[0] == '.') return false;
  if (member[0] && path_size && mismatch->path[0] != '[') strcat(member, ".");
  if (strlen(member) + path_size > max_size) strcpy(member, "...");
  member_size = strlen(member);
  memmove(mismatch->path + member_size, mismatch->path, path_size + 1);
  memcpy(mismatch->path, member, member_size);
  return false;
}

/* Describes the two values, and returns false. */
__attribute__((format(printf, 2, 3))) static inline bool
derived_describe(struct derived_mismatch *mismatch, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(mismatch->values, sizeof mismatch->values, format, arguments);
  va_end(arguments);
  mismatch->path[0] = '\0';
  return false;
}

static inline bool derived_same_int(struct derived_mismatch *mismatch, long long actual,
                                    long long expected) {
  return actual == expected || derived_describe(mismatch, "%lld, expected %lld", actual, expected);
}

static inline bool derived_same_uint(struct derived_mismatch *mismatch, unsigned long long actual,
                                     unsigned long long expected) {
  return actual == expected || derived_describe(mismatch, "%llu, expected %llu", actual, expected);
}

/* Tests the bits, since -ffast-math makes isnan always false. */
static inline bool derived_is_nan(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits << 1 > UINT64_C(0x7ff) << 53;
}

/* NaN equals NaN, as in GNAW_CHECK_EQ. */
static inline bool derived_same_real(struct derived_mismatch *mismatch, long double actual,
                                     long double expected) {
  const bool is_nan = derived_is_nan((double)actual);
  return (is_nan == derived_is_nan((double)expected) &&
          (is_nan || (actual <= expected && actual >= expected))) ||
         derived_describe(mismatch, "%.17Lg, expected %.17Lg", actual, expected);
}

static inline bool derived_same_presence(struct derived_mismatch *mismatch, bool has_actual,
                                         bool has_expected) {
  return has_actual == has_expected ||
         derived_describe(mismatch, has_actual ? "not NULL, expected NULL" : "NULL, expected not NULL");
}

static inline bool derived_same_bytes(struct derived_mismatch *mismatch, const void *actual,
                                      const void *expected, size_t size) {
  const unsigned char *left = (const unsigned char *)actual, *right = (const unsigned char *)expected;
  if (size && !derived_same_presence(mismatch, left != NULL, right != NULL)) return false;
  for (size_t i = 0; left && i < size; i++)
    if (left[i] != right[i])
      return derived_describe(mismatch, "0x%02x, expected 0x%02x", left[i], right[i]) ||
             derived_prepend_path(mismatch, "[%zu]", i);
  return true;
}

/* Quotes up to 64 bytes of `text`, starting at `offset`. `quoted` holds 300 bytes. */
static inline char *derived_quote(char *quoted, const char *text, size_t offset, size_t max_size) {
  char *end = quoted + sprintf(quoted, "%s\"", offset ? "..." : "");
  size_t i = offset;
  for (; i < max_size && i < offset + 64 && text[i]; i++) {
    const bool is_plain = text[i] >= ' ' && text[i] <= '~' && text[i] != '"' && text[i] != '\\';
    end += sprintf(end, is_plain ? "%c" : "\\%03o", (unsigned char)text[i]);
  }
  strcpy(end, i < max_size && text[i] ? "\"..." : "\"");
  return quoted;
}

static inline bool derived_same_string(struct derived_mismatch *mismatch, const char *actual,
                                       const char *expected, size_t max_size) {
  char left[300], right[300];
  size_t offset = 0;
  if (!actual || !expected) return derived_same_presence(mismatch, actual != NULL, expected != NULL);
  while (offset < max_size && actual[offset] && actual[offset] == expected[offset]) offset++;
  if (offset == max_size || actual[offset] == expected[offset]) return true;
  offset = offset < 64 ? 0 : offset - 32;
  return derived_describe(mismatch, "%s, expected %s", derived_quote(left, actual, offset, max_size),
                          derived_quote(right, expected, offset, max_size));
}

/* The number of elements to compare. A negative length stands for none. */
static inline size_t derived_count(long long length, size_t capacity) {
  return length < 0 ? 0 : (unsigned long long)length < capacity ? (size_t)length : capacity;
}

/* The format of GNAW_FAIL identifies a bug, so it includes the name of the innermost member. */
static inline void derived_fail(const char *tag, const struct derived_mismatch *mismatch) {
  char format[512];
  const char *dot = strrchr(mismatch->path, '.'), *name = dot ? dot + 1 : mismatch->path;
  const int name_size = (int)strcspn(name, "[");
  snprintf(format, sizeof format, "%s differs%s%%.*s%.*s%%s: %%s", tag,
           mismatch->path[0] ? " in " : "", name_size, name);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  GNAW_FAIL(format, (int)(name - mismatch->path), mismatch->path, name + name_size, mismatch->values);
#pragma GCC diagnostic pop
}

#endif
