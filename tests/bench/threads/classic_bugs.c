#include "classic_bugs.h"

#include <pthread.h>
#include <stdatomic.h>

#define REQUIRE(condition) ((condition) ? (void)0 : report_violation(__func__, #condition))

struct shared {
  bool is_fixed;
  pthread_mutex_t lock, second_lock;
  pthread_cond_t changed;
  atomic_int first, second, version, next[4];
  int plain, other_plain;
  int *_Atomic pointer;
};

typedef void thread_body(struct shared *shared);

struct thread_start {
  thread_body *body;
  struct shared *shared;
  int thread_count;
};

static void *start_thread(void *argument) {
  const struct thread_start *start = argument;
  wait_for_start(start->thread_count);
  start->body(start->shared);
  return nullptr;
}

static void run_bodies(struct shared *shared, thread_body *first, thread_body *second,
                       thread_body *third) {
  int count = third ? 3 : 2;
  struct thread_start starts[] = {
      {first, shared, count}, {second, shared, count}, {third, shared, count}};
  pthread_t threads[3];
  for (int i = 0; i < count; i++) pthread_create(&threads[i], nullptr, start_thread, &starts[i]);
  for (int i = 0; i < count; i++) pthread_join(threads[i], nullptr);
}

#define DECLARE_SHARED()                                                                           \
  struct shared shared = {.is_fixed = *(bool *)is_fixed,                                           \
                          .lock = PTHREAD_MUTEX_INITIALIZER,                                       \
                          .second_lock = PTHREAD_MUTEX_INITIALIZER,                                \
                          .changed = PTHREAD_COND_INITIALIZER}

static void increment(struct shared *shared) {
  if (shared->is_fixed)
    shared->first++;
  else
    shared->first = shared->first + 1;
}

void run_lost_update(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, increment, increment, nullptr);
  REQUIRE(shared.first == 2);
}

static void lock_both(pthread_mutex_t *outer, pthread_mutex_t *inner) {
  pthread_mutex_lock(outer);
  pthread_mutex_lock(inner);
  pthread_mutex_unlock(inner);
  pthread_mutex_unlock(outer);
}

static void lock_forward(struct shared *shared) { lock_both(&shared->lock, &shared->second_lock); }

static void lock_backward(struct shared *shared) { lock_both(&shared->second_lock, &shared->lock); }

void run_lock_order(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, lock_forward, shared.is_fixed ? lock_forward : lock_backward, nullptr);
}

static void wait_for_flag(struct shared *shared) {
  pthread_mutex_lock(&shared->lock);
  while (!shared->first) pthread_cond_wait(&shared->changed, &shared->lock);
  pthread_mutex_unlock(&shared->lock);
}

static void raise_flag(struct shared *shared) {
  if (shared->is_fixed) pthread_mutex_lock(&shared->lock);
  shared->first = 1;
  pthread_cond_signal(&shared->changed);
  if (shared->is_fixed) pthread_mutex_unlock(&shared->lock);
}

void run_lost_wakeup(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, wait_for_flag, raise_flag, nullptr);
}

/* A stack of the nodes 1 to 3. `first` is the top node, plus a version above the low two bits. */
static int make_top(const struct shared *shared, int old_top, int node) {
  return shared->is_fixed ? (old_top | 3) + 1 + node : node;
}

static int pop_node(struct shared *shared) {
  int top = shared->first;
  while (!atomic_compare_exchange_strong(&shared->first, &top,
                                         make_top(shared, top, shared->next[top & 3])))
    continue;
  return top & 3;
}

static void pop_once(struct shared *shared) { shared->plain = pop_node(shared); }

static void pop_twice_and_push(struct shared *shared) {
  int node = pop_node(shared);
  shared->other_plain = pop_node(shared);
  int top = shared->first;
  do shared->next[node] = top & 3;
  while (!atomic_compare_exchange_strong(&shared->first, &top, make_top(shared, top, node)));
}

void run_aba(void *is_fixed) {
  DECLARE_SHARED();
  shared.first = 1;
  shared.next[1] = 2;
  shared.next[2] = 3;
  run_bodies(&shared, pop_once, pop_twice_and_push, nullptr);
  int top = shared.first & 3;
  REQUIRE(top != shared.plain && top != shared.other_plain);
}

static void use_singleton(struct shared *shared) {
  if (!shared->pointer) {
    pthread_mutex_lock(&shared->lock);
    if (!shared->pointer) {
      if (!shared->is_fixed) shared->pointer = &shared->plain;
      shared->plain = 42;
      shared->pointer = &shared->plain;
    }
    pthread_mutex_unlock(&shared->lock);
  }
  REQUIRE(*shared->pointer == 42);
}

void run_double_checked_locking(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, use_singleton, use_singleton, nullptr);
}

static void write_pair(struct shared *shared) {
  shared->version++;
  shared->first = 7;
  shared->second = 7;
  shared->version++;
}

/* A sequence lock, whose faulty reader ignores a write that is in progress. */
static void read_pair(struct shared *shared) {
  int version, first, second;
  do {
    version = shared->version;
    first = shared->first;
    second = shared->second;
  } while (version != shared->version || (shared->is_fixed && version % 2));
  REQUIRE(first == second);
}

void run_torn_read(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, write_pair, read_pair, nullptr);
}

/* `first` counts references, and `second` is set once the object is destroyed. */
static void release_reference(struct shared *shared) {
  if (shared->is_fixed) REQUIRE(!shared->second);
  if (shared->first-- == 1)
    shared->second = 1;
  else if (!shared->is_fixed)
    REQUIRE(!shared->second);
}

void run_use_after_release(void *is_fixed) {
  DECLARE_SHARED();
  shared.first = 2;
  run_bodies(&shared, release_reference, release_reference, nullptr);
}

static void publish_value(struct shared *shared) {
  shared->plain = 42;
  atomic_store_explicit(&shared->first, 1, memory_order_release);
}

static void consume_value(struct shared *shared) {
  if (shared->is_fixed ? atomic_load_explicit(&shared->first, memory_order_acquire)
                       : atomic_load_explicit(&shared->first, memory_order_relaxed))
    REQUIRE(shared->plain == 42);
}

void run_missing_acquire(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, consume_value, publish_value, nullptr);
}

static void take_item(struct shared *shared) {
  pthread_mutex_lock(&shared->lock);
  while (shared->plain == 0) {
    pthread_cond_wait(&shared->changed, &shared->lock);
    if (!shared->is_fixed) break;
  }
  REQUIRE(shared->plain-- > 0);
  pthread_mutex_unlock(&shared->lock);
}

static void put_two_items(struct shared *shared) {
  for (int i = 0; i < 2; i++) {
    pthread_mutex_lock(&shared->lock);
    shared->plain++;
    pthread_cond_signal(&shared->changed);
    pthread_mutex_unlock(&shared->lock);
  }
}

void run_unchecked_wakeup(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, take_item, take_item, put_two_items);
}

/* Two waiters with different predicates share one condition, so a signal may wake the wrong one. */
static void take_turn(struct shared *shared, int turn) {
  pthread_mutex_lock(&shared->lock);
  while (shared->plain != turn) pthread_cond_wait(&shared->changed, &shared->lock);
  shared->plain++;
  (shared->is_fixed ? pthread_cond_broadcast : pthread_cond_signal)(&shared->changed);
  pthread_mutex_unlock(&shared->lock);
}

static void take_turn_0(struct shared *shared) { take_turn(shared, 0); }
static void take_turn_1(struct shared *shared) { take_turn(shared, 1); }
static void take_turn_2(struct shared *shared) { take_turn(shared, 2); }

void run_wrong_waiter(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, take_turn_0, take_turn_1, take_turn_2);
}

static void withdraw_all(struct shared *shared) {
  pthread_mutex_lock(&shared->lock);
  bool has_funds = shared->plain >= 100;
  if (!shared->is_fixed) {
    pthread_mutex_unlock(&shared->lock);
    pthread_mutex_lock(&shared->lock);
  }
  if (has_funds) shared->plain -= 100;
  pthread_mutex_unlock(&shared->lock);
}

void run_check_then_act(void *is_fixed) {
  DECLARE_SHARED();
  shared.plain = 100;
  run_bodies(&shared, withdraw_all, withdraw_all, nullptr);
  REQUIRE(shared.plain == 0);
}

/* Mutual exclusion by two flags, in which both threads may spin on the other's flag forever. */
static void enter_with_flags(struct shared *shared, atomic_int *own, atomic_int *other, int id) {
  *own = 1;
  shared->version = id;
  while (*other && (!shared->is_fixed || shared->version == id)) continue;
  shared->plain++;
  *own = 0;
}

static void enter_first(struct shared *shared) {
  enter_with_flags(shared, &shared->first, &shared->second, 1);
}

static void enter_second(struct shared *shared) {
  enter_with_flags(shared, &shared->second, &shared->first, 2);
}

void run_mutual_spin(void *is_fixed) {
  DECLARE_SHARED();
  run_bodies(&shared, enter_first, enter_second, nullptr);
  REQUIRE(shared.plain == 2);
}
