
/* Returns `is_valid`. A recorded value is invalid if the code under test has changed its bounds. */
static bool repro_accept(const struct repro_value *value, bool is_valid) {
  if (!is_valid) repro_note_mismatch(value->name);
  return is_valid;
}

static unsigned long long repro_uint(const char *name, unsigned long long min,
                                     unsigned long long max) {
  const struct repro_value *value = repro_take(name);
  return value && repro_accept(value, min <= value->integer && value->integer <= max)
             ? value->integer
             : min;
}

static long long repro_int(const char *name, long long min, long long max) {
  const struct repro_value *value = repro_take(name);
  const long long integer = value ? (long long)value->integer : 0;
  if (value && repro_accept(value, min <= integer && integer <= max)) return integer;
  return min > 0 ? min : max < 0 ? max : 0;
}

static double repro_real(const char *name, double min, double max) {
  const struct repro_value *value = repro_take(name);
  if (value && repro_accept(value, min <= value->real && value->real <= max)) return value->real;
  return min > 0 ? min : max < 0 ? max : 0;
}

static double repro_any_real(const char *name) {
  const struct repro_value *value = repro_take(name);
  return value ? value->real : 0;
}

#define gnaw_bool(name) (repro_uint(name, 0, 1) != 0)
#define gnaw_fault(name) gnaw_bool(name)
#define gnaw_int(name, min, max) ((int64_t)repro_int(name, min, max))
#define gnaw_int8(name, min, max) ((int8_t)repro_int(name, min, max))
#define gnaw_int16(name, min, max) ((int16_t)repro_int(name, min, max))
#define gnaw_int32(name, min, max) ((int32_t)repro_int(name, min, max))
#define gnaw_int64(name, min, max) ((int64_t)repro_int(name, min, max))
#define gnaw_uint(name, min, max) ((uint64_t)repro_uint(name, min, max))
#define gnaw_uint8(name, min, max) ((uint8_t)repro_uint(name, min, max))
#define gnaw_uint16(name, min, max) ((uint16_t)repro_uint(name, min, max))
#define gnaw_uint32(name, min, max) ((uint32_t)repro_uint(name, min, max))
#define gnaw_uint64(name, min, max) ((uint64_t)repro_uint(name, min, max))
#define gnaw_size(name, min, max) ((size_t)repro_uint(name, min, max))
#define gnaw_double(name, min, max) repro_real(name, min, max)
#define gnaw_float(name, min, max) ((float)repro_real(name, (float)(min), (float)(max)))
#define gnaw_any_double(name) repro_any_real(name)
#define gnaw_any_float(name) ((float)repro_any_real(name))

static size_t gnaw_index(const char *name, size_t count) {
  return (size_t)repro_uint(name, 0, count ? count - 1 : 0);
}

static bool gnaw_recurse(const char *name, size_t *budget) {
  const bool should_recurse = repro_uint(name, 0, *budget > 0) != 0;
  *budget -= should_recurse;
  return should_recurse;
}

typedef struct gnaw_buffer {
  unsigned char *data;
  size_t size;
} gnaw_buffer;

/* `simplest` is the character of the simplest value. Unless it is 0, a NUL is appended. */
static gnaw_buffer repro_string(const char *name, size_t min, size_t max, char simplest,
                                bool is_utf8) {
  const struct repro_value *value = repro_take(name);
  size_t length = 0;
  for (size_t i = 0; value && i < value->size; i++)
    length += !is_utf8 || (value->text[i] & 0xc0) != 0x80;
  if (value && !repro_accept(value, value->text && min <= length && length <= max)) value = NULL;
  gnaw_buffer buffer = {NULL, value ? value->size : min};
  buffer.data = (unsigned char *)gnaw_alloc(buffer.size + (simplest != 0));
  for (size_t i = 0; i < buffer.size; i++)
    buffer.data[i] = (unsigned char)(value ? value->text[i] : simplest);
  return buffer;
}

#define gnaw_bytes(name, min, max) repro_string(name, min, max, 0, false)
#define gnaw_file(name) repro_string(name, 0, (size_t)-1, 0, false)
#define gnaw_text(name, min, max) ((char *)repro_string(name, min, max, 'a', true).data)
#define gnaw_bad_utf8(name, max) ((char *)repro_string(name, 1, max, '\200', false).data)
static char *gnaw_string(const char *name, size_t min, size_t max, const char *alphabet) {
  return (char *)repro_string(name, min, max, alphabet ? *alphabet : 'a', false).data;
}

/* For a draw whose simplest value this file cannot compute. If every recorded value has been used,
 * the run is past the failure. */
static gnaw_buffer repro_require_string(const char *name, size_t terminator_size) {
  const struct repro_value *value = repro_take(name);
  if (!value || !value->text) {
    libc_dprintf(2, "note: the run ends at '%s', which has no recorded value\n", name);
    repro_exit(repro_is_drawing && !repro_values->name ? 0 : 2);
  }
  gnaw_buffer buffer = {(unsigned char *)repro_copy(value->text, value->size + terminator_size),
                        value->size};
  return buffer;
}
#define REPRO_REQUIRE_TEXT(name) ((char *)repro_require_string(name, 1).data)

#define gnaw_regex(name, pattern) ((void)(pattern), REPRO_REQUIRE_TEXT(name))
#define gnaw_near_bytes(name, data, size) \
  ((void)(data), (void)(size), repro_require_string(name, 0))
#define gnaw_near_string(name, string, alphabet) \
  ((void)(string), (void)(alphabet), REPRO_REQUIRE_TEXT(name))
#define gnaw_near_text(name, text) ((void)(text), REPRO_REQUIRE_TEXT(name))

typedef struct gnaw_grammar gnaw_grammar;
typedef const char *gnaw_rule_callback(size_t index, void *context);
#define gnaw_parse_abnf(text) ((const gnaw_grammar *)(const void *)(text))
#define gnaw_parse_antlr(text) ((const gnaw_grammar *)(const void *)(text))
#define gnaw_override_rule(grammar, rule, get_text, context) \
  ((void)(rule), (void)(get_text), (void)(context), (grammar))
#define gnaw_draw_from_grammar(name, grammar, start_rule) \
  ((void)(grammar), (void)(start_rule), REPRO_REQUIRE_TEXT(name))

/* Returns the index of the recorded label. `stride` is the size of an element of `labels`, each of
 * which starts with its label. */
static size_t repro_choose(const char *name, const void *labels, size_t count, size_t stride) {
  const struct repro_value *value = repro_take(name);
  for (size_t i = 0; value && i < count; i++) {
    const char *label = *(const char *const *)(const void *)((const char *)labels + i * stride);
    if (value->text ? label && __builtin_strcmp(label, value->text) == 0 : i == value->integer)
      return i;
  }
  if (value && count > 0) repro_note_mismatch(name);
  return 0;
}
#define REPRO_CHOOSE(name, array) \
  repro_choose(name, array, sizeof(array) / sizeof *(array), sizeof *(array))

#define gnaw_pick(name, labels, count) repro_choose(name, labels, count, sizeof(char *))
#define GNAW_CHOICE(name, ...)                               \
  __extension__({                                            \
    static const char *const repro_labels[] = {__VA_ARGS__}; \
    REPRO_CHOOSE(name, repro_labels);                        \
  })
#define GNAW_WEIGHTED(name, ...)      \
  __extension__({                     \
    const struct {                    \
      const char *label;              \
      int weight;                     \
    } repro_labels[] = {__VA_ARGS__}; \
    REPRO_CHOOSE(name, repro_labels); \
  })

/* Returns the index of the recorded label in `list`, which is the text of a macro's arguments. */
static size_t repro_choose_argument(const char *name, const char *list) {
  const struct repro_value *value = repro_take(name);
  if (!value || !value->text) return value ? (size_t)value->integer : 0;
  size_t index = 0, depth = 0;
  for (const char *cursor = list; *cursor; index++) {
    const char *start = cursor += __builtin_strspn(cursor, ", ");
    for (char quote = 0; *cursor && (*cursor != ',' || depth > 0 || quote); cursor++) {
      if (quote && *cursor == '\\')
        cursor++;
      else if (quote)
        quote = *cursor == quote ? 0 : quote;
      else if (*cursor == '"' || (*cursor == '\'' && (*start < '0' || *start > '9')))
        quote = *cursor;
      else
        depth += (size_t)((*cursor == '(' || *cursor == '{') - (*cursor == ')' || *cursor == '}'));
    }
    if (cursor > start && (size_t)(cursor - start) - (cursor[-1] == ' ') == value->size &&
        __builtin_memcmp(start, value->text, value->size) == 0)
      return index;
  }
  repro_note_mismatch(name);
  return 0;
}

#define GNAW_ENUM(name, type, ...)                              \
  __extension__({                                               \
    static __typeof__(type) repro_constants[] = {__VA_ARGS__};  \
    repro_constants[repro_choose_argument(name, #__VA_ARGS__)]; \
  })
