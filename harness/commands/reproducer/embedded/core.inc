#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wunused-function"

#define GNAW_H
#define REPRO_QUOTE(text) #text
#define REPRO_EXPAND_QUOTE(text) REPRO_QUOTE(text)
#define REPRO_HERE __FILE__ ":" REPRO_EXPAND_QUOTE(__LINE__)
#define REPRO_JOIN(a, b) a##b
#define REPRO_EXPAND_JOIN(a, b) REPRO_JOIN(a, b)
#define REPRO_UNIQUE REPRO_EXPAND_JOIN(repro_local_, __COUNTER__)

/* Including libc's headers here would precede the feature macros of the sources below. */
int libc_dprintf(int file, const char *format, ...) __asm__("dprintf");
int libc_vdprintf(int file, const char *format, va_list arguments) __asm__("vdprintf");
int libc_sprintf(char *text, const char *format, ...) __asm__("sprintf");
int libc_sscanf(const char *text, const char *format, ...) __asm__("sscanf");
void *libc_calloc(size_t count, size_t size) __asm__("calloc");
void libc_free(void *block) __asm__("free");
char *libc_getenv(const char *name) __asm__("getenv");
int libc_setenv(const char *name, const char *value, int overwrites) __asm__("setenv");
int libc_unsetenv(const char *name) __asm__("unsetenv");
void libc_tzset(void) __asm__("tzset");
int libc_setjmp(void *target) __asm__("_setjmp") __attribute__((returns_twice));
void libc_longjmp(void *target, int value) __asm__("_longjmp") __attribute__((noreturn));

/* Ends the program: 0 is a pass, 1 a failure, and 2 is inconclusive. */
__attribute__((noreturn)) static void repro_exit(int status);

__attribute__((noreturn, format(printf, 2, 3))) static void repro_fail(const char *location,
                                                                       const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  libc_dprintf(2, "FAILED at %s: ", location);
  libc_vdprintf(2, format, arguments);
  libc_dprintf(2, "\n");
  va_end(arguments);
  repro_exit(1);
}

struct repro_value {
  const char *name;
  unsigned long long integer;
  double real;
  const char *text; /* a string or a label */
  size_t size;
  bool is_used;
};
#define REPRO_INTEGER(name, value) {name, (unsigned long long)(value), (double)(value), NULL, 0, 0}
#define REPRO_REAL(name, value) {name, 0, value, NULL, 0, 0}
#define REPRO_TEXT(name, value) {name, 0, 0, value, sizeof value - 1, 0}
#define REPRO_END {NULL, 0, 0, NULL, 0, 0}

static struct repro_value *volatile repro_values; /* the first that is unused */
static __thread volatile bool repro_is_drawing;

static void repro_note_mismatch(const char *name) {
  static bool is_noted;
  if (!is_noted) libc_dprintf(2, "note: from '%s' on, this run differs from the recording\n", name);
  is_noted = true;
}

/* Returns the next recorded value of this name. Without one, a draw gives its simplest value. */
static const struct repro_value *repro_take(const char *name) {
  if (!repro_is_drawing) return NULL;
  for (struct repro_value *value = repro_values; value->name; value++) {
    if (value->is_used || __builtin_strcmp(value->name, name) != 0) continue;
    for (value->is_used = true; repro_values->is_used;) repro_values = repro_values + 1;
    return value;
  }
  if (repro_values->name) repro_note_mismatch(name);
  return NULL;
}

/* Zeroed memory, which no injected fault affects. */
static void *repro_allocate(size_t size) {
  const bool was_drawing = repro_is_drawing;
  repro_is_drawing = false;
  void *volatile block = libc_calloc(size, 1);
  repro_is_drawing = was_drawing;
  if (!block) repro_fail("calloc", "cannot allocate %zu bytes", size);
  return block;
}

/* Each is set once the case needs it. */
static void (*repro_run_cleanups)(void), (*repro_free_case_memory)(void);

struct repro_node {
  struct repro_node *next;
  void (*function)(void *);
  void *pointer;
};

static struct repro_node *repro_cleanups;

/* The type of a cleanup's parameter may differ from this one in harmless ways. */
__attribute__((no_sanitize("undefined"))) static void repro_pop_cleanups(void) {
  while (repro_cleanups) {
    const struct repro_node cleanup = *repro_cleanups;
    libc_free(repro_cleanups);
    repro_cleanups = cleanup.next;
    cleanup.function(cleanup.pointer);
  }
}

static void repro_defer(void (*function)(void), const void *pointer) {
  if (!repro_values) return;
  struct repro_node *node = (struct repro_node *)repro_allocate(sizeof *node);
  node->next = repro_cleanups;
  node->function = (void (*)(void *))function;
  node->pointer = (void *)pointer;
  repro_cleanups = node;
  repro_run_cleanups = repro_pop_cleanups;
}
#define GNAW_DEFER(function, pointer) repro_defer((void (*)(void))(function), pointer)

static struct repro_node *repro_blocks, *repro_permanent_blocks;

static void repro_pop_blocks(void) {
  for (struct repro_node *node; (node = repro_blocks); libc_free(node)) {
    repro_blocks = node->next;
    libc_free(node->pointer);
  }
}

/* Zeroed memory that lasts until the case ends. ASan detects an access past it, even at size 0. */
static void *gnaw_alloc(size_t size) {
  struct repro_node *node = (struct repro_node *)repro_allocate(sizeof *node);
  node->pointer = repro_allocate(size ? size : 16);
  node->next = __atomic_exchange_n(repro_values ? &repro_blocks : &repro_permanent_blocks, node,
                                   __ATOMIC_ACQ_REL);
  __atomic_store_n(&repro_free_case_memory, &repro_pop_blocks, __ATOMIC_RELAXED);
  return (char *)node->pointer + (size ? 0 : 16);
}

static void *repro_copy(const void *data, size_t size) {
  return __builtin_memcpy(gnaw_alloc(size), data, size);
}
#define REPRO_STRING(text) ((char *)repro_copy(text, sizeof text))

static void repro_run_case(void (*property)(void), struct repro_value *values) {
  repro_values = values;
  repro_is_drawing = true;
  property();
  if (repro_run_cleanups) repro_run_cleanups();
  if (repro_free_case_memory) repro_free_case_memory();
  repro_is_drawing = false;
}

struct gnaw_settings {
  unsigned long long cases, timeout_ms, max_draws, max_depth;
  void (*setup)(void);
  const char *skip;
  bool expect_failure, expect_witness;
};

static void repro_register(const char *name, void (*body)(void), void (*setup)(void));

#define GNAW_PROPERTY(...) REPRO_DEFINE_PROPERTY(__VA_ARGS__, , , , , , , , , )
#define REPRO_DEFINE_PROPERTY(name, a, b, c, d, e, f, g, h, ...)                \
  static void repro_property_##name(void);                                      \
  __attribute__((constructor)) static void repro_register_##name(void) {        \
    static struct gnaw_settings repro_s;                                        \
    (void)(repro_s a), (void)(repro_s b), (void)(repro_s c), (void)(repro_s d); \
    (void)(repro_s e), (void)(repro_s f), (void)(repro_s g), (void)(repro_s h); \
    repro_register(#name, repro_property_##name, repro_s.setup);                \
  }                                                                             \
  static void repro_property_##name(void)
#define GNAW_CASE(text)

/* The program's own main initializes it, and then calls one of these. */
static int gnaw_main(int argc, char **argv);
#define gnaw_run(property) ((void)(property), gnaw_main(0, NULL))
#define gnaw_allow_unrun() ((void)0)

__attribute__((format(printf, 1, 2))) static void gnaw_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  libc_vdprintf(2, format, arguments);
  libc_dprintf(2, "\n");
  va_end(arguments);
}
static bool gnaw_reporting(void) { return true; }
static void gnaw_label(const char *label) { (void)label; }
static void gnaw_maximize(const char *name, double score) { (void)name, (void)score; }
static void gnaw_state(const char *name, unsigned long long value) { (void)name, (void)value; }
#define GNAW_COVER(label, percent, condition) ((void)(label), (void)(percent), (void)(condition))
#define GNAW_RECORD(statement, ...) __extension__({ statement; })
#define GNAW_RECORD_NEW(name, expression, ...) (expression)
#define GNAW_RECORD_BYTES(name, data, size) ((void)0)
