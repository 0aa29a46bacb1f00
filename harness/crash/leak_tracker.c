#include "crash/leak_tracker.h"

#include "crash/handlers.h"
#include "system/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define handle_free GNAW_IGNORED_FRAME(handle_free)

constexpr size_t MIN_TABLE_CAPACITY = 256;
constexpr size_t HUGE_PAGE_SIZE = 2 << 20;
constexpr size_t MAX_TABLE_SIZE = 32 << 20;

/* The table is in mapped pages, where the leak checker does not look for pointers. */
static struct {
  struct gnaw_hash_slot *slots; /* a value is the address of a live block */
  size_t capacity, count, max_allocation_bytes;
  atomic_flag lock;
  bool is_engine_starting;
} tracker = {.lock = ATOMIC_FLAG_INIT};

static void lock_tracker(void) {
  while (atomic_flag_test_and_set_explicit(&tracker.lock, memory_order_acquire)) continue;
}

static void unlock_tracker(void) {
  atomic_flag_clear_explicit(&tracker.lock, memory_order_release);
}

static void insert_live_block(uintptr_t block) {
  uint64_t key = gnaw_mix_bits(block);
  *gnaw_find_hash_slot(tracker.slots, tracker.capacity, key) =
      (struct gnaw_hash_slot){.key = key, .value = block};
}

static void resize_tracker(size_t capacity) {
  struct gnaw_hash_slot *old_slots = tracker.slots;
  size_t old_capacity = old_slots ? tracker.capacity : 0;
  tracker.slots = gnaw_map_pages(capacity * sizeof *old_slots, GNAW_PRIVATE);
  tracker.capacity = capacity;
  for (size_t i = 0; tracker.count > 0 && i < old_capacity; i++)
    if (old_slots[i].value) insert_live_block((uintptr_t)old_slots[i].value);
  gnaw_unmap_pages(old_slots, old_capacity * sizeof *old_slots);
}

static struct gnaw_executor *get_active_executor(void) {
  return atomic_load_explicit(&gnaw_active_executor, memory_order_relaxed);
}

static void advise_pages(uintptr_t start, size_t size, int advice) {
  uintptr_t first_page = start & -(uintptr_t)getpagesize();
  madvise((void *)first_page, start + size - first_page, advice);
}

/* libFuzzer clears 24 MB of tables as it starts, and ASan reads their shadow. With a fault for each
 * page, that is half of its start-up. A larger block is its input buffer, which it does not clear.
 */
static void prefault_block(uintptr_t block, size_t size) {
  enum { POPULATE_READ = 22, POPULATE_WRITE }; /* from Linux 5.14; glibc 2.31 has no names */
  advise_pages(block, size, MADV_HUGEPAGE);
  if (size > MAX_TABLE_SIZE) return;
  advise_pages(block, size, POPULATE_WRITE);
  if (!gnaw_sanitizer.get_shadow_mapping) return;
  size_t scale, offset;
  gnaw_sanitizer.get_shadow_mapping(&scale, &offset);
  advise_pages((block >> scale) + offset, size >> scale, POPULATE_READ);
}

void gnaw_prefault_engine_tables(void) { tracker.is_engine_starting = true; }

static void gnaw_handle_malloc(const volatile void *block, size_t size) {
  const struct gnaw_executor *executor = get_active_executor();
  if (!executor && size >= HUGE_PAGE_SIZE && tracker.is_engine_starting)
    prefault_block((uintptr_t)block, size);
  if (!executor || executor->is_forked_child || gnaw_runtime_depth) return;
  if (tracker.max_allocation_bytes && size > tracker.max_allocation_bytes) {
    char detail[96];
    snprintf(detail, sizeof detail, "one allocation of %zu bytes exceeds the limit of %zu MB", size,
             tracker.max_allocation_bytes >> 20);
    gnaw_raise_crash(GNAW_FAILURE_MEMORY, "out-of-memory", detail);
  }
  lock_tracker();
  if (2 * tracker.count >= tracker.capacity) resize_tracker(4 * tracker.capacity);
  insert_live_block((uintptr_t)block);
  tracker.count++;
  unlock_tracker();
}

static void handle_free(const volatile void *block) {
  struct gnaw_executor *executor = get_active_executor();
  if (executor && executor->is_forked_child) return;
  /* Freeing drawn memory is ASan's bad-free when the block is in the arena's ring. An invalid free
   * gives the same report, at the same call, when the block came from malloc. */
  if (executor && !gnaw_runtime_depth &&
      gnaw_is_arena_heap_block(&executor->arena, (const void *)block)) {
    char *volatile interior = (char *)block + 1;
    free(interior);
  }
  if (tracker.count == 0) return;
  lock_tracker();
  struct gnaw_hash_slot *slot =
      gnaw_find_hash_slot(tracker.slots, tracker.capacity, gnaw_mix_bits((uintptr_t)block));
  if (slot->value) {
    gnaw_erase_hash_slot(tracker.slots, tracker.capacity, slot);
    tracker.count--;
  }
  unlock_tracker();
}

void gnaw_start_leak_tracker(size_t max_allocation_bytes) {
  tracker.max_allocation_bytes = max_allocation_bytes;
  if (tracker.slots || !gnaw_sanitizer.find_leaks || !gnaw_sanitizer.install_heap_hooks) return;
  resize_tracker(MIN_TABLE_CAPACITY);
  gnaw_sanitizer.install_heap_hooks(gnaw_handle_malloc, handle_free);
}

size_t gnaw_take_live_blocks(bool skipped_frees) {
  tracker.is_engine_starting = false;
  if (tracker.count == 0) return 0;
  lock_tracker();
  size_t live_count = tracker.count;
  for (struct gnaw_hash_slot *slot = tracker.slots; tracker.count > 0; slot++) {
    if (!slot->value) continue;
    if (skipped_frees) gnaw_sanitizer.ignore_leak((const void *)(uintptr_t)slot->value);
    slot->value = 0;
    tracker.count--;
  }
  if (tracker.capacity > MIN_TABLE_CAPACITY && tracker.capacity > 64 * live_count)
    resize_tracker(tracker.capacity / 4);
  unlock_tracker();
  return live_count;
}

/* A pointer to the block in a frame that has returned would hide its leak. */
[[gnu::noinline, gnu::no_sanitize_address]] static void clear_unused_stack(void) {
  volatile uintptr_t words[8192];
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(words); i++) words[i] = 0;
  (void)words[0];
}

bool gnaw_check_leaks(void) {
  if (!gnaw_sanitizer.find_leaks || gnaw_is_traced()) return false;
  clear_unused_stack();
  return gnaw_sanitizer.find_leaks() != 0;
}

bool gnaw_is_traced(void) {
  struct gnaw_byte_buffer status = {};
  bool is_traced = gnaw_read_file("/proc/self/status", &status) &&
                   strstr(status.data, "TracerPid:") && !strstr(status.data, "TracerPid:\t0\n");
  gnaw_free_buffer(&status);
  return is_traced;
}
