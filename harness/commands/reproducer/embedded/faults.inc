
/* The call whose number is `failing_call` fails. Calls count from 1. */
struct repro_fault_scope {
  struct repro_fault_scope *outer;
  const char *name;
  bool is_for_allocations, has_value;
  size_t span, call_count, failing_call;
};

static struct repro_fault_scope *repro_get_fault_scopes(void) {
  return repro_is_drawing ? (struct repro_fault_scope *)repro_context.fault_scopes : NULL;
}

/* Returns the earlier context. */
static struct repro_context repro_open_fault_scope(const char *name, bool is_for_allocations) {
  struct repro_fault_scope *scope = (struct repro_fault_scope *)gnaw_alloc(sizeof *scope);
  const struct repro_context outer = repro_context, inner = {outer.span, scope};
  scope->outer = repro_get_fault_scopes();
  scope->name = name;
  scope->is_for_allocations = is_for_allocations;
  if (!is_for_allocations) scope->failing_call = (size_t)repro_uint(name, 0, (size_t)-1);
  repro_set_context(&inner);
  return outer;
}
#define GNAW_FAULT_POINTS(name) REPRO_SCOPED REPRO_UNIQUE = repro_open_fault_scope(name, false)
#define GNAW_FAIL_ALLOCATIONS(name) REPRO_SCOPED REPRO_UNIQUE = repro_open_fault_scope(name, true)

static bool gnaw_should_fail(void) {
  bool should_fail = false;
  for (struct repro_fault_scope *scope = repro_get_fault_scopes(); scope; scope = scope->outer)
    if (!scope->is_for_allocations) should_fail |= ++scope->call_count == scope->failing_call;
  return should_fail;
}

static volatile size_t repro_failed_allocation_count;
static size_t gnaw_failed_allocations(void) { return repro_failed_allocation_count; }

int *libc_errno_location(void) __asm__("__errno_location");

/* The outermost scope counts. It takes a value in each group or iteration, and after a failure. */
static bool repro_should_fail_allocation(void) {
  struct repro_fault_scope *scope = NULL;
  for (struct repro_fault_scope *open = repro_get_fault_scopes(); open; open = open->outer)
    if (open->is_for_allocations) scope = open;
  if (!scope) return false;
  if (scope->span != repro_context.span) scope->call_count = 0, scope->has_value = false;
  if (!scope->has_value) scope->failing_call = (size_t)repro_uint(scope->name, 0, (size_t)-1);
  scope->span = repro_context.span;
  scope->has_value = ++scope->call_count != scope->failing_call;
  if (scope->has_value) return false;
  repro_failed_allocation_count = repro_failed_allocation_count + 1;
  *libc_errno_location() = 12; /* ENOMEM */
  return true;
}

/* Calls the sanitizer's allocator if there is one, and otherwise glibc's. */
#define REPRO_DECLARE_REAL(function, parameters)                                                   \
  __attribute__((weak)) void *sanitizer_##function parameters __asm__("__interceptor_" #function); \
  void *glibc_##function parameters __asm__("__libc_" #function)
#define REPRO_REAL_CALL(function) (sanitizer_##function ? sanitizer_##function : glibc_##function)

/* As with the linker's --wrap, the executable's calls may fail, and a shared library's may not. */
extern const char repro_code_start[] __asm__("__executable_start"), repro_code_end[] __asm__(
                                                                        "etext");
#define REPRO_IS_FROM_EXECUTABLE()                                  \
  ((const char *)__builtin_return_address(0) >= repro_code_start && \
   (const char *)__builtin_return_address(0) < repro_code_end)
#define REPRO_WRAP(type, function, parameters, can_fail, failure, success)                       \
  type repro_wrap_##function parameters __asm__("__wrap_" #function);                            \
  type repro_wrap_##function parameters {                                                        \
    return (can_fail) && repro_should_fail_allocation() ? failure : success;                     \
  }                                                                                              \
  type repro_interpose_##function parameters __asm__(#function);                                 \
  REPRO_UNINSTRUMENTED __attribute__((noinline)) type repro_interpose_##function parameters {    \
    return REPRO_IS_FROM_EXECUTABLE() && (can_fail) && repro_should_fail_allocation() ? failure  \
                                                                                      : success; \
  }

#define REPRO_WRAP_malloc                    \
  REPRO_DECLARE_REAL(malloc, (size_t size)); \
  REPRO_WRAP(void *, malloc, (size_t size), true, NULL, REPRO_REAL_CALL(malloc)(size))
#define REPRO_WRAP_calloc                                             \
  REPRO_DECLARE_REAL(calloc, (size_t count, size_t size));            \
  REPRO_WRAP(void *, calloc, (size_t count, size_t size), true, NULL, \
             REPRO_REAL_CALL(calloc)(count, size))
#define REPRO_WRAP_realloc                                                \
  REPRO_DECLARE_REAL(realloc, (void *block, size_t size));                \
  REPRO_WRAP(void *, realloc, (void *block, size_t size), size > 0, NULL, \
             REPRO_REAL_CALL(realloc)(block, size))
#define REPRO_WRAP_reallocarray                                                                  \
  REPRO_WRAP(void *, reallocarray, (void *block, size_t count, size_t size), count &&size, NULL, \
             size &&count > (size_t)-1 / size ? NULL                                             \
                                              : REPRO_REAL_CALL(realloc)(block, count * size))

#define REPRO_WRAP_aligned_alloc                                                 \
  REPRO_DECLARE_REAL(memalign, (size_t alignment, size_t size));                 \
  REPRO_WRAP(void *, aligned_alloc, (size_t alignment, size_t size), true, NULL, \
             REPRO_REAL_CALL(memalign)(alignment, size))
#define REPRO_WRAP_posix_memalign                                                          \
  REPRO_DECLARE_REAL(memalign, (size_t alignment, size_t size));                           \
  REPRO_WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size), true, 12, \
             (*block = REPRO_REAL_CALL(memalign)(alignment, size)) ? 0 : 12)

static char *repro_duplicate(const char *text, size_t max_size) {
  size_t size = 0;
  while (size < max_size && text[size]) size++;
  return (char *)__builtin_memcpy(repro_allocate(size + 1), text, size);
}
#define REPRO_WRAP_strdup \
  REPRO_WRAP(char *, strdup, (const char *text), true, NULL, repro_duplicate(text, (size_t)-1))
#define REPRO_WRAP_strndup                                                 \
  REPRO_WRAP(char *, strndup, (const char *text, size_t size), true, NULL, \
             repro_duplicate(text, size))
