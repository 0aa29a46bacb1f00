#include "threads/happens_before.h"

#include "base/hash_map.h"
#include "threads/scheduler.h"

#include <stdio.h>

#define report_race GNAW_IGNORED_FRAME(report_race)
#define record_word_access GNAW_IGNORED_FRAME(record_word_access)

[[gnu::weak]] void *__asan_region_is_poisoned(void *address, size_t size);
[[gnu::weak]] void __asan_report_error(void *pc, void *frame, void *stack, void *address,
                                       int is_write, size_t size);

/* OSS-Fuzz rejects a build that calls another sanitizer directly. */
static typeof(__asan_region_is_poisoned) *const volatile find_poisoned_byte =
    __asan_region_is_poisoned;
static typeof(__asan_report_error) *const volatile report_asan_error = __asan_report_error;

constexpr size_t WORD_SIZE = 8;
constexpr size_t MAX_RETAINED_SLOTS = 1024;

/* An access to some bytes of a word, which no later access has superseded. */
struct access_record {
  union {
    const void *caller;
    uintptr_t word; /* of a head */
  };
  uint32_t epoch; /* 0 in a head */
  uint32_t next;  /* an index in `records`, or 0 */
  uint8_t thread_index, byte_mask, flags;
};

static struct gnaw_hash_map sync_objects;
/* Maps a word to the head of its list in `records`. A head has no access of its own. */
static struct gnaw_hash_map word_heads;
static GNAW_VECTOR(struct access_record) records;
static uint32_t free_record_index;

/* Clearing costs time in proportion to the capacity, which one large case may have raised. */
static void reset_map(struct gnaw_hash_map *map) {
  if (map->capacity > MAX_RETAINED_SLOTS && map->count < map->capacity / 16) {
    gnaw_free_hash_map(map);
    *map = (struct gnaw_hash_map){};
  } else if (map->count > 0) {
    gnaw_clear_hash_map(map);
  }
}

static uint32_t allocate_record(void) {
  uint32_t index = free_record_index;
  if (index) {
    free_record_index = records.items[index].next;
    return index;
  }
  GNAW_PUSH(&records, (struct access_record){});
  return (uint32_t)records.count - 1;
}

void gnaw_reset_happens_before(void) {
  gnaw_enter_runtime();
  reset_map(&sync_objects);
  reset_map(&word_heads);
  records.count = free_record_index = 0;
  allocate_record();
  gnaw_leave_runtime();
}

struct gnaw_sync_object *gnaw_find_sync_object(const volatile void *address) {
  return (struct gnaw_sync_object *)gnaw_get_map_value(&sync_objects,
                                                       gnaw_mix_bits((uintptr_t)address));
}

struct gnaw_sync_object *gnaw_get_sync_object(const volatile void *address) {
  struct gnaw_sync_object *object = gnaw_find_sync_object(address);
  if (object) return object;
  gnaw_enter_runtime();
  object = gnaw_alloc(sizeof *object);
  gnaw_set_map_value(&sync_objects, gnaw_mix_bits((uintptr_t)address), (uintptr_t)object);
  gnaw_leave_runtime();
  return object;
}

void gnaw_join_clock(struct gnaw_vector_clock *clock, const struct gnaw_vector_clock *other) {
  for (uint32_t i = 0, count = gnaw_scheduler.thread_count; i < count; i++)
    clock->epochs[i] = GNAW_MAX(clock->epochs[i], other->epochs[i]);
}

static const char *get_access_name(unsigned flags) {
  static const char *const names[] = {"read", "write", "atomic read", "atomic write"};
  return flags == GNAW_ACCESS_FREE ? "free" : names[flags];
}

[[noreturn]] static void report_race(const struct access_record *earlier,
                                     const struct gnaw_thread *self, unsigned flags) {
  gnaw_enter_runtime();
  const char *earlier_code = (const char *)earlier->caller - 1,
             *later_code = (const char *)self->caller - 1;
  char detail[256];
  snprintf(detail, sizeof detail,
           "%s by thread %u in @%p\nis not ordered after the\n%s by thread %u in @%p\n",
           get_access_name(flags), self->index, (const void *)later_code,
           get_access_name(earlier->flags), earlier->thread_index, (const void *)earlier_code);
  /* The write identifies the bug, whichever access comes first. */
  bool is_earlier_write = earlier->flags & GNAW_ACCESS_WRITE;
  bool uses_earlier =
      is_earlier_write && (!(flags & GNAW_ACCESS_WRITE) || earlier_code < later_code);
  gnaw_fail_case(GNAW_CHECK_KIND_DATA_RACE, (uintptr_t)(uses_earlier ? earlier_code : later_code),
                 nullptr, nullptr, detail);
}

/* Whether every access that races with one of kind `earlier` also races with one of `later`. */
static bool is_superseded(unsigned earlier, unsigned later) {
  return (later & GNAW_ACCESS_WRITE) >= (earlier & GNAW_ACCESS_WRITE) &&
         (later & GNAW_ACCESS_ATOMIC) <= (earlier & GNAW_ACCESS_ATOMIC);
}

/* Records an access to the bytes of `word` that lie in [start, end). */
static void record_word_access(const struct gnaw_thread *self, uintptr_t word, uintptr_t start,
                               uintptr_t end, unsigned flags) {
  uintptr_t first = GNAW_MAX(start, word * WORD_SIZE), last = GNAW_MIN(end, (word + 1) * WORD_SIZE);
  if (first >= last) return;
  uint8_t byte_mask = (uint8_t)(((1U << (last - first)) - 1) << first % WORD_SIZE);
  uint32_t epoch = self->clock.epochs[self->index];
  uint64_t key = gnaw_mix_bits(word);
  uint32_t head = (uint32_t)gnaw_get_map_value(&word_heads, key);
  if (!head && flags == GNAW_ACCESS_FREE) return;
  if (!head) {
    head = allocate_record();
    records.items[head] = (struct access_record){.word = word};
    gnaw_set_map_value(&word_heads, key, head);
  }
  for (uint32_t *link = &records.items[head].next; *link;) {
    uint32_t index = *link;
    struct access_record *earlier = &records.items[index];
    /* Whatever races with a repeated access has raced with its first occurrence. */
    if (earlier->thread_index == self->index && earlier->epoch == epoch &&
        earlier->flags == flags && earlier->byte_mask == byte_mask) {
      earlier->caller = self->caller;
      return;
    }
    bool is_ordered = earlier->epoch <= self->clock.epochs[earlier->thread_index];
    if (!is_ordered && (earlier->byte_mask & byte_mask) &&
        ((earlier->flags | flags) & GNAW_ACCESS_WRITE) &&
        !(earlier->flags & flags & GNAW_ACCESS_ATOMIC))
      report_race(earlier, self, flags);
    if (is_ordered && is_superseded(earlier->flags, flags))
      earlier->byte_mask &= (uint8_t)~byte_mask;
    if (earlier->byte_mask) {
      link = &earlier->next;
    } else {
      *link = earlier->next;
      earlier->next = free_record_index;
      free_record_index = index;
    }
  }
  if (flags == GNAW_ACCESS_FREE) return;
  uint32_t index = allocate_record();
  records.items[index] = (struct access_record){.caller = self->caller,
                                                .epoch = epoch,
                                                .next = records.items[head].next,
                                                .thread_index = (uint8_t)self->index,
                                                .byte_mask = byte_mask,
                                                .flags = (uint8_t)flags};
  records.items[head].next = index;
}

void gnaw_record_access(struct gnaw_thread *self, const volatile void *address, size_t size,
                        unsigned flags) {
  /* What thread 0 does before it creates a thread happens before everything else. */
  if (gnaw_scheduler.thread_count == 1 || gnaw_scheduler.ignores_races) return;
  uintptr_t start = (uintptr_t)address, end = start + size;
  gnaw_enter_runtime();
  if (flags == GNAW_ACCESS_FREE && size / WORD_SIZE > records.count) {
    /* A large block has more words than were accessed. */
    for (size_t i = 1; i < records.count; i++)
      if (records.items[i].epoch == 0)
        record_word_access(self, records.items[i].word, start, end, flags);
  } else {
    for (uintptr_t word = start / WORD_SIZE; word * WORD_SIZE < end; word++)
      record_word_access(self, word, start, end, flags);
  }
  gnaw_leave_runtime();
}

void gnaw_check_addressable(const volatile void *address, size_t size, bool is_write,
                            const void *caller) {
  if (!find_poisoned_byte) return;
  void *invalid = find_poisoned_byte((void *)(uintptr_t)address, size);
  if (invalid)
    report_asan_error((void *)(uintptr_t)caller, __builtin_frame_address(0), (void *)&invalid,
                      invalid, is_write, size);
}
