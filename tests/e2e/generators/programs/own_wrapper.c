/* A program that does not use GNAW_FAIL_ALLOCATIONS may wrap malloc itself. */
#include <gnaw.h>
#include <stdlib.h>

static volatile int calls;

void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_malloc(size_t size) {
  calls++;
  return gnaw_fault("no_memory") ? NULL : __real_malloc(size);
}

GNAW_PROPERTY(own_wrapper_runs, .cases = 200) {
  int before = calls;
  void *volatile block = malloc(1);
  GNAW_COVER("failed", 1, !block);
  free(block);
  GNAW_CHECK_EQ(calls, before + 1);
}
