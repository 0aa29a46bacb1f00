#include "threads/tsan_hooks.h"

#include "threads/happens_before.h"
#include "threads/interleaving_coverage.h"
#include "threads/scheduler.h"

#include <string.h>

/* Only the compiler calls these functions. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define access_plain GNAW_IGNORED_FRAME(access_plain)
#define end_atomic GNAW_IGNORED_FRAME(end_atomic)
#define CALLER __builtin_return_address(0)

/* Ends a loop that spins on a plain variable, so that its race is found. */
constexpr uint32_t MAX_PLAIN_ACCESSES_IN_SLICE = 1 << 18;

/* The compiler instruments MSan's own accesses too. MSan keeps the program's memory in three
 * ranges, here in units of 2^40 bytes, and its shadow and origins between them. */
static bool is_msan_metadata(const void *address) {
  uintptr_t unit = (uintptr_t)address >> 40;
  return gnaw_sanitizer.mark_initialized && unit != 0 && (unit < 0x51 || unit >> 4 == 6);
}

static void access_plain(const void *address, size_t size, unsigned flags, const void *caller) {
  if (is_msan_metadata(address)) return;
  struct gnaw_thread *self = gnaw_begin_operation(flags ? "write" : "read", caller);
  if (self) {
    bool is_on_own_stack = self->fiber->stack_top - (uintptr_t)address < GNAW_FIBER_STACK_SIZE;
    if (gnaw_scheduler.ignores_races)
      gnaw_reach_step(self, flags ? nullptr : address);
    else if (++self->plain_access_count > MAX_PLAIN_ACCESSES_IN_SLICE)
      gnaw_yield_thread(self);
    if (flags && !is_on_own_stack) gnaw_record_progress();
  }
  gnaw_check_addressable(address, size, flags, caller);
  if (self) gnaw_record_access(self, address, size, flags);
}

/* GCC adds target-specific bits above the memory order. */
static bool has_acquire(int order) {
  return (order & 0xff) != __ATOMIC_RELAXED && (order & 0xff) != __ATOMIC_RELEASE;
}

static bool has_release(int order) { return (order & 0xff) >= __ATOMIC_RELEASE; }

enum atomic_effect : uint8_t { ATOMIC_LOAD = 1, ATOMIC_STORE = 2, ATOMIC_UPDATE = 3 };

static struct gnaw_thread *begin_atomic(const char *operation, const volatile void *address,
                                        size_t size, const void *caller) {
  struct gnaw_thread *self = gnaw_begin_operation(operation, caller);
  if (self) gnaw_reach_step(self, address);
  gnaw_check_addressable(address, size, false, caller);
  return self;
}

static void end_atomic(struct gnaw_thread *self, const volatile void *address, size_t size,
                       enum atomic_effect effect, int order, bool has_changed) {
  if (!self) return;
  if (has_changed) {
    self->read_count = 0;
    gnaw_record_progress();
  }
  if (gnaw_scheduler.thread_count == 1) return;
  struct gnaw_sync_object *object =
      effect == ATOMIC_LOAD ? gnaw_find_sync_object(address) : gnaw_get_sync_object(address);
  if (object) gnaw_cover_operation(self, object, effect & ATOMIC_STORE);
  if (object && effect & ATOMIC_LOAD)
    gnaw_join_clock(has_acquire(order) ? &self->clock : &self->relaxed_clock, &object->clock);
  gnaw_record_access(self, address, size,
                     GNAW_ACCESS_ATOMIC | (effect & ATOMIC_STORE ? GNAW_ACCESS_WRITE : 0));
  if (!object || effect == ATOMIC_LOAD) return;
  /* As in C11, updates and the same thread's stores continue a release sequence. */
  if (effect == ATOMIC_STORE && object->owner != self) object->clock = (struct gnaw_vector_clock){};
  if (effect == ATOMIC_STORE || has_release(order)) object->owner = self;
  if (has_release(order))
    gnaw_release_clock(self, &object->clock);
  else
    gnaw_join_clock(&object->clock, &self->fence_clock);
}

void __tsan_atomic_thread_fence(int order) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self && has_acquire(order)) gnaw_acquire_clock(self, &self->relaxed_clock);
  if (self && has_release(order)) gnaw_release_clock(self, &self->fence_clock);
}

void gnaw_begin_exchange_(bool is_weak) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (!self) return;
  self->is_exchange_weak = is_weak;
  self->has_failed_spuriously = false;
}

bool gnaw_end_exchange_(bool is_swapped) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (!self || !self->is_exchange_weak) return is_swapped;
  self->is_exchange_weak = false;
  return is_swapped && !self->has_failed_spuriously;
}

static bool is_marked_weak(void) {
  const struct gnaw_thread *self = gnaw_get_scheduled_thread();
  return self && self->is_exchange_weak;
}

static bool fail_spuriously(struct gnaw_thread *self) {
  return self->has_failed_spuriously = gnaw_should_fail_spuriously(self);
}

/* Every operation is built on a compare-and-swap that returns the old value. */
#define DEFINE_UPDATE(bits, name, effect, new_value)                                               \
  word##bits __tsan_atomic##bits##_##name(volatile word##bits *address, word##bits value,          \
                                          int order) {                                             \
    struct gnaw_thread *self = begin_atomic("atomic " #name, address, sizeof value, CALLER);       \
    word##bits old = *address, actual;                                                             \
    while ((actual = __sync_val_compare_and_swap(address, old, (word##bits)(new_value))) != old)   \
      old = actual;                                                                                \
    end_atomic(self, address, sizeof value, effect, order, old != (word##bits)(new_value));        \
    return old;                                                                                    \
  }

#define DEFINE_ATOMICS(bits, type, load)                                                           \
  __extension__ typedef type word##bits;                                                           \
  DEFINE_UPDATE(bits, store, ATOMIC_STORE, value)                                                  \
  DEFINE_UPDATE(bits, exchange, ATOMIC_UPDATE, value)                                              \
  DEFINE_UPDATE(bits, fetch_add, ATOMIC_UPDATE, old + value)                                       \
  DEFINE_UPDATE(bits, fetch_sub, ATOMIC_UPDATE, old - value)                                       \
  DEFINE_UPDATE(bits, fetch_and, ATOMIC_UPDATE, (old & value))                                     \
  DEFINE_UPDATE(bits, fetch_or, ATOMIC_UPDATE, old | value)                                        \
  DEFINE_UPDATE(bits, fetch_xor, ATOMIC_UPDATE, old ^ value)                                       \
  DEFINE_UPDATE(bits, fetch_nand, ATOMIC_UPDATE, ~(old & value))                                   \
  word##bits __tsan_atomic##bits##_load(volatile word##bits *address, int order) {                 \
    struct gnaw_thread *self = begin_atomic("atomic load", address, sizeof *address, CALLER);      \
    word##bits value = load;                                                                       \
    end_atomic(self, address, sizeof value, ATOMIC_LOAD, order, false);                            \
    return value;                                                                                  \
  }                                                                                                \
  static bool gnaw_compare_exchange##bits(volatile word##bits *address, word##bits *expected,      \
                                          word##bits value, int order, int failure_order,          \
                                          bool is_weak, const void *caller) {                      \
    struct gnaw_thread *self =                                                                     \
        begin_atomic("atomic compare_exchange", address, sizeof value, caller);                    \
    word##bits old = *expected;                                                                    \
    bool is_swapped = !(self && is_weak && *address == old && fail_spuriously(self));              \
    if (is_swapped) old = __sync_val_compare_and_swap(address, old, value);                        \
    is_swapped &= old == *expected;                                                                \
    if (!is_swapped) *expected = old;                                                              \
    end_atomic(self, address, sizeof value, is_swapped ? ATOMIC_UPDATE : ATOMIC_LOAD,              \
               is_swapped ? order : failure_order, is_swapped && old != value);                    \
    return is_swapped;                                                                             \
  }                                                                                                \
  int __tsan_atomic##bits##_compare_exchange_strong(volatile word##bits *address,                  \
                                                    word##bits *expected, word##bits value,        \
                                                    int order, int failure_order) {                \
    return gnaw_compare_exchange##bits(address, expected, value, order, failure_order, false,      \
                                       CALLER);                                                    \
  }                                                                                                \
  int __tsan_atomic##bits##_compare_exchange_weak(volatile word##bits *address,                    \
                                                  word##bits *expected, word##bits value,          \
                                                  int order, int failure_order) {                  \
    return gnaw_compare_exchange##bits(address, expected, value, order, failure_order, true,       \
                                       CALLER);                                                    \
  }                                                                                                \
  word##bits __tsan_atomic##bits##_compare_exchange_val(volatile word##bits *address,              \
                                                        word##bits expected, word##bits value,     \
                                                        int order, int failure_order) {            \
    gnaw_compare_exchange##bits(address, &expected, value, order, failure_order, is_marked_weak(), \
                                CALLER);                                                           \
    return expected;                                                                               \
  }

DEFINE_ATOMICS(8, uint8_t, __atomic_load_n(address, __ATOMIC_SEQ_CST))
DEFINE_ATOMICS(16, uint16_t, __atomic_load_n(address, __ATOMIC_SEQ_CST))
DEFINE_ATOMICS(32, uint32_t, __atomic_load_n(address, __ATOMIC_SEQ_CST))
DEFINE_ATOMICS(64, uint64_t, __atomic_load_n(address, __ATOMIC_SEQ_CST))
DEFINE_ATOMICS(128, unsigned __int128, __sync_val_compare_and_swap(address, 0, 0))

#define DEFINE_ACCESSES(prefix, size)                                                              \
  void __tsan_##prefix##read##size(void *address) {                                                \
    access_plain(address, size, GNAW_ACCESS_READ, CALLER);                                         \
  }                                                                                                \
  void __tsan_##prefix##write##size(void *address) {                                               \
    access_plain(address, size, GNAW_ACCESS_WRITE, CALLER);                                        \
  }

#define DEFINE_ACCESS_SIZES(prefix)                                                                \
  DEFINE_ACCESSES(prefix, 1)                                                                       \
  DEFINE_ACCESSES(prefix, 2)                                                                       \
  DEFINE_ACCESSES(prefix, 4)                                                                       \
  DEFINE_ACCESSES(prefix, 8)                                                                       \
  DEFINE_ACCESSES(prefix, 16)

DEFINE_ACCESS_SIZES()
DEFINE_ACCESS_SIZES(unaligned_)

void __tsan_read_range(void *address, size_t size) {
  access_plain(address, size, GNAW_ACCESS_READ, CALLER);
}

void __tsan_write_range(void *address, size_t size) {
  access_plain(address, size, GNAW_ACCESS_WRITE, CALLER);
}

void __tsan_vptr_read(void **address) {
  access_plain((void *)address, sizeof *address, GNAW_ACCESS_READ, CALLER);
}

/* A destructor that stores the pointer that is already there does not race. */
void __tsan_vptr_update(void **address, void *value) {
  if (*address != value) access_plain((void *)address, sizeof value, GNAW_ACCESS_WRITE, CALLER);
}

void *__tsan_memset(void *address, int value, size_t size) {
  access_plain(address, size, GNAW_ACCESS_WRITE, CALLER);
  return memset(address, value, size);
}

void *__tsan_memmove(void *to, const void *from, size_t size) {
  access_plain(from, size, GNAW_ACCESS_READ, CALLER);
  access_plain(to, size, GNAW_ACCESS_WRITE, CALLER);
  return memmove(to, from, size);
}

[[gnu::alias("__tsan_memmove")]] void *__tsan_memcpy(void *to, const void *from, size_t size);

size_t __tsan_strlen(const char *text) {
  size_t length = strlen(text);
  access_plain(text, length + 1, GNAW_ACCESS_READ, CALLER);
  return length;
}

char *__tsan_strcpy(char *to, const char *from) {
  size_t size = strlen(from) + 1;
  access_plain(from, size, GNAW_ACCESS_READ, CALLER);
  access_plain(to, size, GNAW_ACCESS_WRITE, CALLER);
  return memcpy(to, from, size);
}

char *__tsan_strncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  access_plain(from, GNAW_MIN(length + 1, size), GNAW_ACCESS_READ, CALLER);
  access_plain(to, size, GNAW_ACCESS_WRITE, CALLER);
  return strncpy(to, from, size);
}

/* The annotations of <sanitizer/tsan_interface.h> for synchronization that the hooks cannot see. */
void __tsan_acquire(void *address) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self) gnaw_acquire_clock(self, &gnaw_get_sync_object(address)->clock);
}

void __tsan_release(void *address) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self) gnaw_release_clock(self, &gnaw_get_sync_object(address)->clock);
}

/* A lock with these annotations may use relaxed operations, as std::atomic<std::shared_ptr> does.
 * The second byte names its clock, since the first names that of its atomic variable. */
void __tsan_mutex_post_lock(char *lock, unsigned flags, int) {
  constexpr unsigned try_lock_failed = 1 << 5;
  if (!(flags & try_lock_failed)) __tsan_acquire(lock + 1);
}

int __tsan_mutex_pre_unlock(char *lock, unsigned) {
  __tsan_release(lock + 1);
  return 0;
}

/* Calls that carry nothing for this library. */
#define DEFINE_IGNORED(name)                                                                       \
  void __tsan_##name(void) {}
DEFINE_IGNORED(atomic_signal_fence)
DEFINE_IGNORED(ignore_thread_begin)
DEFINE_IGNORED(ignore_thread_end)
DEFINE_IGNORED(mutex_create)
DEFINE_IGNORED(mutex_destroy)
DEFINE_IGNORED(mutex_pre_lock)
DEFINE_IGNORED(mutex_post_unlock)
DEFINE_IGNORED(mutex_pre_signal)
DEFINE_IGNORED(mutex_post_signal)
DEFINE_IGNORED(mutex_pre_divert)
DEFINE_IGNORED(mutex_post_divert)
DEFINE_IGNORED(func_entry)
DEFINE_IGNORED(func_exit)

static bool has_instrumented_code;

void __tsan_init(void) { has_instrumented_code = true; }
bool gnaw_has_instrumented_code(void) { return has_instrumented_code; }
