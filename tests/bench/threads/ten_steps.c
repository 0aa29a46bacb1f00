/* Two threads of ten steps each, for measuring the cost of a case. */
#include <gnaw.h>
#include <pthread.h>
#include <stdatomic.h>

static void *increment_ten_times(void *counter) {
  for (int i = 0; i < 10; i++) atomic_fetch_add((atomic_int *)counter, 1);
  return nullptr;
}

static void run_two_threads(void *counter) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], nullptr, increment_ten_times, counter);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], nullptr);
}

GNAW_PROPERTY(ten_steps) {
  atomic_int counter = 0;
  gnaw_run_threads("preemptions", run_two_threads, &counter);
  GNAW_CHECK(counter == 20);
}
