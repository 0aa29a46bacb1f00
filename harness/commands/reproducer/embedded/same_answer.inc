
enum gnaw_surroundings { GNAW_EVERY_TIME, GNAW_EVERY_ZONE, GNAW_EVERY_LOCALE };

struct repro_answer {
  struct repro_answer *next;
  const char *data;
  size_t size;
};

/* The block that is being repeated. `description` says how its current run differs. */
static struct {
  const char *location, *description;
  size_t run_count;
  char fill_byte;
  struct repro_answer *first, **next;
  void (*restore)(void *setting);
  char *setting;
} repro_block;

static void repro_fail_answer(void) {
  repro_fail(repro_block.location, "the answer is the same %s", repro_block.description);
}

/* With `may_be_unwritten`, a byte that was zero in the first run may hold the fill byte. */
static void repro_answer(const void *data, size_t size, bool may_be_unwritten) {
  if (!data) size = 0;
  if (repro_block.run_count == 1) {
    struct repro_answer *answer = *repro_block.next =
        (struct repro_answer *)gnaw_alloc(sizeof *answer);
    answer->data = data ? (const char *)repro_copy(data, size) : NULL;
    answer->size = size;
  }
  struct repro_answer *expected = *repro_block.next;
  if (!expected || !expected->data != !data) repro_fail_answer();
  if (expected->size != size && !(may_be_unwritten && expected->size == 0)) repro_fail_answer();
  for (size_t i = 0; i < size; i++) {
    const char old_byte = expected->size ? expected->data[i] : 0, byte = ((const char *)data)[i];
    if (byte != old_byte && !(may_be_unwritten && !old_byte && byte == repro_block.fill_byte))
      repro_fail_answer();
  }
  repro_block.next = &expected->next;
}

static void gnaw_answer(const void *data, size_t size) { repro_answer(data, size, false); }
static void gnaw_answer_written(const void *data, size_t size) { repro_answer(data, size, true); }
static void gnaw_answer_text(const char *text) {
  repro_answer(text, text ? __builtin_strlen(text) : 0, true);
}
static void gnaw_answer_number(long double number) {
  if (repro_is_nan(number)) number = __builtin_nanl("");
  repro_answer(&number, __LDBL_MANT_DIG__ == 64 ? 10 : sizeof number, false);
}

static void *gnaw_output(size_t size) {
  return __builtin_memset(gnaw_alloc(size), repro_block.fill_byte,
                          size > REPRO_MAX_FILL_SIZE ? REPRO_MAX_FILL_SIZE : size - (size > 0));
}

/* Sets the bytes that an uninitialized local variable of the next call will hold. */
__attribute__((noinline, no_sanitize("address"))) static void repro_fill_stack(void) {
  volatile char stack[2048];
  for (size_t i = 0; i < sizeof stack; i++) stack[i] = repro_block.fill_byte;
}

/* Each of these prepares the run `index`, or returns false if there is none. */
static bool repro_vary_memory(size_t index) {
  repro_block.fill_byte = index == 1 ? REPRO_FILL_BYTE : 0;
  repro_block.description =
      index ? "again, with " REPRO_EXPAND_QUOTE(REPRO_FILL_BYTE) " left in unused memory" : "";
  return index < 2;
}

static bool repro_vary_zone(size_t index) {
  static const char *const zones[][2] = {REPRO_ZONES};
  if (index == sizeof zones / sizeof *zones) return false;
  if (index == 0) repro_block.setting = repro_copy_text(libc_getenv("TZ"));
  repro_block.restore = repro_set_zone;
  repro_block.description = zones[index][0];
  repro_set_zone((void *)zones[index][1]);
  return true;
}

char *libc_setlocale(int category, const char *locale) __asm__("setlocale");
char *libc_mkdtemp(char *path) __asm__("mkdtemp");
int libc_mkdir(const char *path, unsigned mode) __asm__("mkdir");
int libc_creat(const char *path, unsigned mode) __asm__("creat");
ptrdiff_t libc_write(int file, const void *data, size_t size) __asm__("write");
int libc_close(int file) __asm__("close");
int libc_remove(const char *path) __asm__("remove");
enum { REPRO_LC_NUMERIC = 1 };

static void repro_set_locale(void *locale) {
  libc_setlocale(REPRO_LC_NUMERIC, (const char *)locale);
}

/* Like setlocale(LC_NUMERIC, "de_DE"), but needs no installed locale. */
static bool repro_use_decimal_comma(void) {
  const char *parent = libc_getenv("TMPDIR");
  char root[4096], directory[4112], path[4128];
  libc_sprintf(root, "%.4000s/locale-XXXXXX", parent && *parent ? parent : "/tmp");
  if (!libc_mkdtemp(root)) return false;
  libc_sprintf(directory, "%s/comma", root);
  libc_sprintf(path, "%s/LC_NUMERIC", directory);
  libc_mkdir(directory, 0700);
  const int file = libc_creat(path, 0600);
  libc_write(file, repro_comma_locale, sizeof repro_comma_locale - 1);
  libc_close(file);
  libc_setenv("LOCPATH", root, 1);
  const bool is_set = libc_setlocale(REPRO_LC_NUMERIC, "comma") != NULL;
  libc_unsetenv("LOCPATH");
  return libc_remove(path) == 0 && libc_remove(directory) == 0 && libc_remove(root) == 0 && is_set;
}

static bool repro_vary_locale(size_t index) {
  if (index == 0) repro_block.setting = repro_copy_text(libc_setlocale(REPRO_LC_NUMERIC, NULL));
  repro_block.restore = repro_set_locale;
  repro_block.description = index ? "in a locale with a decimal comma" : "in the C locale";
  repro_set_locale((void *)"C");
  if (index != 1 || repro_use_decimal_comma()) return index < 2;
  libc_dprintf(2, "cannot load a locale with a decimal comma\n");
  repro_exit(2);
}

static bool repro_begin_block(const char *location) {
  __builtin_memset(&repro_block, 0, sizeof repro_block);
  repro_block.location = location;
  repro_block.next = &repro_block.first;
  return true;
}

static void repro_end_block(const bool *scope) {
  (void)scope;
  if (repro_block.restore) repro_block.restore(repro_block.setting);
  repro_block.fill_byte = 0;
}

static bool repro_repeat_block(enum gnaw_surroundings variation) {
  if (*repro_block.next) repro_fail_answer();
  repro_block.next = &repro_block.first;
  const size_t index = repro_block.run_count++;
  const bool has_run = variation == GNAW_EVERY_TIME   ? repro_vary_memory(index)
                       : variation == GNAW_EVERY_ZONE ? repro_vary_zone(index)
                                                      : repro_vary_locale(index);
  repro_fill_stack();
  return has_run;
}
#define GNAW_SAME_ANSWER(variation)                                  \
  for (__attribute__((cleanup(repro_end_block), unused))             \
       const bool repro_block_scope = repro_begin_block(REPRO_HERE); \
       repro_repeat_block(variation);)
