/* Vector clocks, synchronization objects, and the detection of data races. */
#ifndef GNAW_THREADS_HAPPENS_BEFORE_H
#define GNAW_THREADS_HAPPENS_BEFORE_H

#include "api/extension.h"
#include "threads/thread.h"

/* The model of a lock, a barrier, a semaphore or an atomic variable. It lasts for one run. */
struct gnaw_sync_object {
  struct gnaw_vector_clock clock;
  const struct gnaw_thread *owner; /* of an atomic variable, the thread that last stored */
  uint32_t count;                  /* recursive locks, readers, or arrivals at a barrier */
  struct gnaw_operation_record last_write;
  uint32_t waiting_writer_count; /* of a read-write lock that prefers writers */
};

enum gnaw_access_flags : uint8_t {
  GNAW_ACCESS_READ = 0,
  GNAW_ACCESS_WRITE = 1,
  GNAW_ACCESS_ATOMIC = 2,
  GNAW_ACCESS_FREE = 4 | GNAW_ACCESS_WRITE, /* also forgets the earlier accesses */
};

void gnaw_reset_happens_before(void);

/* Returns nullptr if `address` has no object yet. */
struct gnaw_sync_object *gnaw_find_sync_object(const volatile void *address);

/* Returns the object for `address`, which is zeroed on first use. */
struct gnaw_sync_object *gnaw_get_sync_object(const volatile void *address);

void gnaw_join_clock(struct gnaw_vector_clock *clock, const struct gnaw_vector_clock *other);

static inline void gnaw_acquire_clock(struct gnaw_thread *self,
                                      const struct gnaw_vector_clock *clock) {
  gnaw_join_clock(&self->clock, clock);
}

static inline void gnaw_release_clock(struct gnaw_thread *self, struct gnaw_vector_clock *clock) {
  gnaw_join_clock(clock, &self->clock);
  self->clock.epochs[self->index]++;
}

/* Records an access at self->caller, and fails the case if it races with an earlier one. */
#define gnaw_record_access GNAW_IGNORED_FRAME(record_access)
void gnaw_record_access(struct gnaw_thread *self, const volatile void *address, size_t size,
                        unsigned flags);

/* If ASan is linked, has it report an invalid access. Code that is compiled with -fsanitize=thread
 * has no ASan checks of its own. */
void gnaw_check_addressable(const volatile void *address, size_t size, bool is_write,
                            const void *caller);

#endif
