#include "threads/destructors.h"

#include "api/extension.h"

#include <limits.h>

/* For a key that the thread has set, or else for a C++ object. */
struct gnaw_thread_destructor {
  struct gnaw_thread_destructor *next;
  pthread_key_t key;
  void (*destroy_object)(void *);
  void *object;
};

static void (*_Atomic key_destructors[PTHREAD_KEYS_MAX])(void *);

static void add_destructor(struct gnaw_thread *self, struct gnaw_thread_destructor destructor) {
  destructor.next = self->destructors;
  self->destructors = gnaw_allocate_case_memory(sizeof destructor);
  *self->destructors = destructor;
}

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
  int error = GNAW_ORIGINAL(pthread_key_create)(key, destructor);
  if (!error) key_destructors[*key] = destructor;
  return error;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (!self || self->index == 0) return GNAW_ORIGINAL(pthread_setspecific)(key, value);
  const struct gnaw_thread_destructor *entry = self->destructors;
  while (entry && (entry->destroy_object || entry->key != key)) entry = entry->next;
  /* libc may allocate a block of keys, which stays with the fiber. */
  gnaw_enter_runtime();
  int error = GNAW_ORIGINAL(pthread_setspecific)(key, value);
  if (!error && !entry) add_destructor(self, (struct gnaw_thread_destructor){.key = key});
  gnaw_leave_runtime();
  return error;
}

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *module);
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *module) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (!self || self->index == 0)
    return GNAW_ORIGINAL(__cxa_thread_atexit_impl)(destructor, object, module);
  add_destructor(self,
                 (struct gnaw_thread_destructor){.destroy_object = destructor, .object = object});
  return 0;
}

void gnaw_run_thread_destructors(struct gnaw_thread *self) {
  /* A destructor may add entries at the head of the list. */
  for (struct gnaw_thread_destructor **link = &self->destructors; *link;) {
    struct gnaw_thread_destructor *entry = *link;
    if (!entry->destroy_object) {
      link = &entry->next;
      continue;
    }
    *link = entry->next;
    entry->destroy_object(entry->object);
    link = &self->destructors;
  }
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
    for (auto entry = self->destructors; entry; entry = entry->next) {
      void *value = entry->destroy_object ? nullptr : pthread_getspecific(entry->key);
      void (*destructor)(void *) = key_destructors[entry->key];
      if (!value || !destructor) continue;
      pthread_setspecific(entry->key, nullptr);
      destructor(value);
    }
  }
}

void gnaw_discard_thread_destructors(struct gnaw_thread *self) {
  for (; self->destructors; self->destructors = self->destructors->next)
    if (!self->destructors->destroy_object) pthread_setspecific(self->destructors->key, nullptr);
}
