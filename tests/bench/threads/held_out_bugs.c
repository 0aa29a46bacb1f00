#include "held_out_bugs.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <threads.h>

#define REQUIRE(condition) ((condition) ? (void)0 : report_violation(__func__, #condition))

constexpr int MAX_THREADS = 4;

typedef void thread_function(void *state);

struct thread_arguments {
  thread_function *function;
  void *state;
  int thread_count;
};

/* Written only while no other thread runs. */
static bool has_fix;

static void *call_thread_function(void *pointer) {
  const struct thread_arguments *arguments = pointer;
  wait_for_start(arguments->thread_count);
  arguments->function(arguments->state);
  return nullptr;
}

static void run_functions(const bool *is_fixed, void *state, thread_function *const *functions) {
  struct thread_arguments arguments[MAX_THREADS];
  pthread_t threads[MAX_THREADS];
  int count = 0;
  while (count < MAX_THREADS && functions[count]) count++;
  has_fix = *is_fixed;
  for (int i = 0; i < count; i++) {
    arguments[i] = (struct thread_arguments){functions[i], state, count};
    pthread_create(&threads[i], nullptr, call_thread_function, &arguments[i]);
  }
  for (int i = 0; i < count; i++) pthread_join(threads[i], nullptr);
}

/* Calls each function with `state` on a thread of its own, and joins the threads. */
#define RUN_THREADS(is_fixed, state, ...)                                                          \
  run_functions(is_fixed, state, (thread_function *[MAX_THREADS]){__VA_ARGS__})

/* A lookup moves its key to the front of a list while it holds only the read lock. */
struct recency_list {
  pthread_rwlock_t lock;
  int keys[3];
};

static void look_up_key(struct recency_list *list, int key) {
  (has_fix ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&list->lock);
  int index = 0;
  while (index < 3 && list->keys[index] != key) index++;
  if (index > 0 && index < 3) {
    for (; index > 0; index--) list->keys[index] = list->keys[index - 1];
    list->keys[0] = key;
  }
  pthread_rwlock_unlock(&list->lock);
}

static void look_up_second(void *list) { look_up_key(list, 2); }
static void look_up_third(void *list) { look_up_key(list, 3); }

static void check_keys(void *state) {
  struct recency_list *list = state;
  pthread_rwlock_wrlock(&list->lock);
  REQUIRE((1 << list->keys[0] | 1 << list->keys[1] | 1 << list->keys[2]) == 0b1110);
  pthread_rwlock_unlock(&list->lock);
}

void run_read_lock_mutation(void *is_fixed) {
  struct recency_list list = {PTHREAD_RWLOCK_INITIALIZER, {1, 2, 3}};
  RUN_THREADS(is_fixed, &list, look_up_second, look_up_third, check_keys);
  check_keys(&list);
  pthread_rwlock_destroy(&list.lock);
}

/* The serial thread of a barrier collects a sum after others have entered the next round. */
struct reduction_rounds {
  pthread_barrier_t barrier;
  atomic_int sum;
};

static void reduce_rounds(void *state) {
  struct reduction_rounds *rounds = state;
  for (int round = 1; round <= 2; round++) {
    atomic_fetch_add_explicit(&rounds->sum, round, memory_order_relaxed);
    const int status = pthread_barrier_wait(&rounds->barrier);
    if (status == PTHREAD_BARRIER_SERIAL_THREAD)
      REQUIRE(atomic_exchange_explicit(&rounds->sum, 0, memory_order_relaxed) == 3 * round);
    if (has_fix) pthread_barrier_wait(&rounds->barrier);
  }
}

void run_barrier_reuse(void *is_fixed) {
  struct reduction_rounds rounds = {};
  pthread_barrier_init(&rounds.barrier, nullptr, 3);
  RUN_THREADS(is_fixed, &rounds, reduce_rounds, reduce_rounds, reduce_rounds);
  pthread_barrier_destroy(&rounds.barrier);
}

/* The flag that keeps an initializer from reentering pthread_once is shared by all threads. */
static struct codec_registry {
  pthread_once_t once;
  pthread_mutex_t lock;
  atomic_bool is_initializing;
  int codecs[4], codec_count;
} registry;

static thread_local bool is_initializing_thread;

static void initialize_registry(void);

static void register_codec(int codec) {
  if (!(has_fix ? is_initializing_thread : registry.is_initializing))
    pthread_once(&registry.once, initialize_registry);
  pthread_mutex_lock(&registry.lock);
  registry.codecs[registry.codec_count++] = codec;
  pthread_mutex_unlock(&registry.lock);
}

static void initialize_registry(void) {
  registry.is_initializing = is_initializing_thread = true;
  register_codec(1);
  register_codec(2);
  registry.is_initializing = is_initializing_thread = false;
}

static void register_plugin(void *) { register_codec(3); }

void run_once_guard(void *is_fixed) {
  registry = (struct codec_registry){.once = PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};
  RUN_THREADS(is_fixed, nullptr, register_plugin, register_plugin);
  REQUIRE(registry.codecs[0] == 1 && registry.codecs[1] == 2);
  pthread_mutex_destroy(&registry.lock);
}

/* The producer of a later slot posts the semaphore before an earlier slot has been filled. */
struct message_ring {
  sem_t free_slots, filled_slots;
  pthread_mutex_t producer_lock;
  atomic_int tail, slots[2];
};

static void produce_messages(void *state) {
  struct message_ring *ring = state;
  for (int message = 1; message <= 2; message++) {
    sem_wait(&ring->free_slots);
    if (has_fix) pthread_mutex_lock(&ring->producer_lock);
    const int index = atomic_fetch_add(&ring->tail, 1) % 2;
    ring->slots[index] = message;
    if (has_fix) pthread_mutex_unlock(&ring->producer_lock);
    sem_post(&ring->filled_slots);
  }
}

static void consume_messages(void *state) {
  struct message_ring *ring = state;
  for (int head = 0; head < 4; head++) {
    sem_wait(&ring->filled_slots);
    REQUIRE(atomic_exchange(&ring->slots[head % 2], 0) != 0);
    sem_post(&ring->free_slots);
  }
}

void run_unfilled_slot(void *is_fixed) {
  struct message_ring ring = {.producer_lock = PTHREAD_MUTEX_INITIALIZER};
  sem_init(&ring.free_slots, 0, 2);
  sem_init(&ring.filled_slots, 0, 0);
  RUN_THREADS(is_fixed, &ring, produce_messages, produce_messages, consume_messages);
  sem_destroy(&ring.free_slots);
  sem_destroy(&ring.filled_slots);
}

/* The owner of a work-stealing deque loads `top` before it reserves a task by lowering `bottom`. */
struct task_deque {
  int top, bottom, run_counts[3];
};

static void run_task(struct task_deque *deque, int task) {
  REQUIRE(__atomic_fetch_add(&deque->run_counts[task], 1, __ATOMIC_RELAXED) == 0);
}

static bool claim_top(struct task_deque *deque, int top) {
  return __atomic_compare_exchange_n(&deque->top, &top, top + 1, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_RELAXED);
}

static void pop_tasks(void *state) {
  struct task_deque *deque = state;
  for (;;) {
    const int bottom = __atomic_load_n(&deque->bottom, __ATOMIC_RELAXED) - 1;
    int top = __atomic_load_n(&deque->top, __ATOMIC_SEQ_CST);
    if (top > bottom) return;
    __atomic_store_n(&deque->bottom, bottom, __ATOMIC_SEQ_CST);
    if (has_fix) top = __atomic_load_n(&deque->top, __ATOMIC_SEQ_CST);
    if (top < bottom || (top == bottom && claim_top(deque, top))) run_task(deque, bottom);
    if (top >= bottom) __atomic_store_n(&deque->bottom, bottom + 1, __ATOMIC_SEQ_CST);
  }
}

static void steal_task(void *state) {
  struct task_deque *deque = state;
  const int top = __atomic_load_n(&deque->top, __ATOMIC_SEQ_CST);
  if (top < __atomic_load_n(&deque->bottom, __ATOMIC_SEQ_CST) && claim_top(deque, top))
    run_task(deque, top);
}

void run_stale_deque_top(void *is_fixed) {
  struct task_deque deque = {.bottom = 3};
  RUN_THREADS(is_fixed, &deque, pop_tasks, steal_task, steal_task);
  REQUIRE(deque.run_counts[0] && deque.run_counts[1] && deque.run_counts[2]);
}

/* A worker counts itself as busy only after it has dequeued a job and released the queue's lock. */
struct job_pool {
  mtx_t lock;
  cnd_t is_idle;
  int queued_count;
  atomic_int busy_count, completed_count;
};

static void run_jobs(void *state) {
  struct job_pool *pool = state;
  mtx_lock(&pool->lock);
  while (pool->queued_count > 0) {
    pool->queued_count--;
    if (has_fix) pool->busy_count++;
    mtx_unlock(&pool->lock);
    if (!has_fix) pool->busy_count++;
    pool->completed_count++;
    mtx_lock(&pool->lock);
    if (--pool->busy_count == 0 && pool->queued_count == 0) cnd_broadcast(&pool->is_idle);
  }
  mtx_unlock(&pool->lock);
}

static void drain_pool(void *state) {
  struct job_pool *pool = state;
  mtx_lock(&pool->lock);
  while (pool->queued_count > 0 || pool->busy_count > 0) cnd_wait(&pool->is_idle, &pool->lock);
  mtx_unlock(&pool->lock);
  REQUIRE(pool->completed_count == 3);
}

void run_early_drain(void *is_fixed) {
  struct job_pool pool = {.queued_count = 3};
  mtx_init(&pool.lock, mtx_plain);
  cnd_init(&pool.is_idle);
  RUN_THREADS(is_fixed, &pool, drain_pool, run_jobs, run_jobs);
  cnd_destroy(&pool.is_idle);
  mtx_destroy(&pool.lock);
}

/* A reader that fails to validate its hazard pointer publishes the new one without validation. */
struct hazard_domain {
  struct protected_node {
    atomic_bool is_freed;
  } nodes[3];
  struct protected_node *_Atomic current, *_Atomic hazard;
};

static void read_protected_node(void *state) {
  struct hazard_domain *domain = state;
  struct protected_node *node = domain->current;
  domain->hazard = node;
  for (struct protected_node *reloaded; (reloaded = domain->current) != node;) {
    domain->hazard = node = reloaded;
    if (!has_fix) break;
  }
  REQUIRE(!node->is_freed);
  atomic_store_explicit(&domain->hazard, nullptr, memory_order_release);
}

static void replace_nodes(void *state) {
  struct hazard_domain *domain = state;
  for (int i = 1; i < 3; i++) {
    domain->current = &domain->nodes[i];
    for (struct protected_node *retired = domain->nodes; retired < domain->nodes + i; retired++)
      if (domain->hazard != retired) retired->is_freed = true;
  }
}

void run_hazard_validation(void *is_fixed) {
  struct hazard_domain domain = {.current = domain.nodes};
  RUN_THREADS(is_fixed, &domain, read_protected_node, replace_nodes);
}

/* A grace period flips the phase once, and misses a reader that registered in an earlier phase. */
struct grace_period_state {
  int phase, reader_counts[2], version, is_freed[3];
};

static void read_version(void *state) {
  struct grace_period_state *rcu = state;
  const int phase = __atomic_load_n(&rcu->phase, __ATOMIC_SEQ_CST);
  __sync_fetch_and_add(&rcu->reader_counts[phase], 1);
  const int version = __atomic_load_n(&rcu->version, __ATOMIC_SEQ_CST);
  REQUIRE(!__atomic_load_n(&rcu->is_freed[version], __ATOMIC_RELAXED));
  __sync_fetch_and_sub(&rcu->reader_counts[phase], 1);
}

static void update_versions(void *state) {
  struct grace_period_state *rcu = state;
  for (int update = 0; update < 2; update++) {
    const int old_version = __sync_fetch_and_add(&rcu->version, 1);
    for (int flip = 0; flip < (has_fix ? 2 : 1); flip++) {
      const int old_phase = __sync_fetch_and_xor(&rcu->phase, 1);
      while (__atomic_load_n(&rcu->reader_counts[old_phase], __ATOMIC_SEQ_CST) > 0) sched_yield();
    }
    __atomic_store_n(&rcu->is_freed[old_version], 1, __ATOMIC_RELAXED);
  }
}

void run_single_phase_flip(void *is_fixed) {
  struct grace_period_state rcu = {};
  RUN_THREADS(is_fixed, &rcu, read_version, read_version, update_versions);
}

/* A waiter that times out restores the count, although a release has already posted its token. */
struct fast_semaphore {
  int count; /* if negative, the number of waiters */
  int acquired_count;
  sem_t tokens;
};

static bool acquire_with_zero_timeout(struct fast_semaphore *semaphore) {
  if (__sync_fetch_and_sub(&semaphore->count, 1) > 0) return true;
  while (sem_trywait(&semaphore->tokens) != 0) {
    const int count = __atomic_load_n(&semaphore->count, __ATOMIC_SEQ_CST);
    if (has_fix && count >= 0)
      sched_yield();
    else if (__sync_bool_compare_and_swap(&semaphore->count, count, count + 1))
      return false;
  }
  return true;
}

static void poll_semaphore(void *state) {
  struct fast_semaphore *semaphore = state;
  for (int attempt = 0; attempt < 2; attempt++)
    if (acquire_with_zero_timeout(semaphore))
      REQUIRE(__sync_add_and_fetch(&semaphore->acquired_count, 1) == 1);
}

static void release_semaphore(void *state) {
  struct fast_semaphore *semaphore = state;
  if (__sync_fetch_and_add(&semaphore->count, 1) < 0) sem_post(&semaphore->tokens);
}

void run_surplus_token(void *is_fixed) {
  struct fast_semaphore semaphore = {};
  sem_init(&semaphore.tokens, 0, 0);
  RUN_THREADS(is_fixed, &semaphore, poll_semaphore, poll_semaphore, release_semaphore);
  sem_destroy(&semaphore.tokens);
}

/* A lookup revives an entry whose count reached 0 and releases it, so two threads destroy it. */
struct interned_entry {
  mtx_t table_lock;
  atomic_int reference_count;
  int destruction_count; /* 0 while the entry is in the table */
};

static void release_entry(void *state) {
  struct interned_entry *entry = state;
  if (atomic_fetch_sub_explicit(&entry->reference_count, 1, memory_order_acq_rel) > 1) return;
  mtx_lock(&entry->table_lock);
  if (entry->reference_count == 0) REQUIRE(entry->destruction_count++ == 0);
  mtx_unlock(&entry->table_lock);
}

static void use_entry(void *state) {
  struct interned_entry *entry = state;
  bool is_acquired = false;
  mtx_lock(&entry->table_lock);
  if (entry->destruction_count == 0)
    for (int count = entry->reference_count; !is_acquired && (count > 0 || !has_fix);)
      is_acquired = atomic_compare_exchange_weak(&entry->reference_count, &count, count + 1);
  mtx_unlock(&entry->table_lock);
  if (is_acquired) release_entry(entry);
}

void run_double_destruction(void *is_fixed) {
  struct interned_entry entry = {.reference_count = 1};
  mtx_init(&entry.table_lock, mtx_plain);
  RUN_THREADS(is_fixed, &entry, use_entry, release_entry, use_entry);
  REQUIRE(entry.destruction_count > 0);
  mtx_destroy(&entry.table_lock);
}

/* Closing a connection waits for its timer's callback while it holds the callback's lock. */
struct timed_connection {
  pthread_mutex_t lock, timer_lock;
  pthread_cond_t callback_returned;
  bool is_closed, is_armed, is_callback_running;
};

static void fire_timer(void *state) {
  struct timed_connection *connection = state;
  pthread_mutex_lock(&connection->timer_lock);
  for (int tick = 0; tick < 2 && connection->is_armed; tick++) {
    connection->is_armed = false, connection->is_callback_running = true;
    pthread_mutex_unlock(&connection->timer_lock);
    pthread_mutex_lock(&connection->lock);
    const bool should_rearm = !connection->is_closed;
    pthread_mutex_unlock(&connection->lock);
    pthread_mutex_lock(&connection->timer_lock);
    connection->is_armed = should_rearm, connection->is_callback_running = false;
    pthread_cond_broadcast(&connection->callback_returned);
  }
  pthread_mutex_unlock(&connection->timer_lock);
}

static void close_connection(void *state) {
  struct timed_connection *connection = state;
  pthread_mutex_lock(&connection->lock);
  connection->is_closed = true;
  if (has_fix) pthread_mutex_unlock(&connection->lock);
  pthread_mutex_lock(&connection->timer_lock);
  while (connection->is_callback_running)
    pthread_cond_wait(&connection->callback_returned, &connection->timer_lock);
  connection->is_armed = false;
  pthread_mutex_unlock(&connection->timer_lock);
  if (!has_fix) pthread_mutex_unlock(&connection->lock);
}

void run_cancel_under_lock(void *is_fixed) {
  struct timed_connection connection = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                        .timer_lock = PTHREAD_MUTEX_INITIALIZER,
                                        .callback_returned = PTHREAD_COND_INITIALIZER,
                                        .is_armed = true};
  RUN_THREADS(is_fixed, &connection, close_connection, fire_timer);
  REQUIRE(!connection.is_armed);
}

/* A worker and a submitter each store one flag and load the other. With release stores, both loads
 * can miss, and the worker then blocks forever. No sequentially consistent execution fails. */
struct parked_worker {
  atomic_bool has_work, is_parked;
  sem_t wakeup;
};

static void set_flag(atomic_bool *flag) {
  if (has_fix)
    atomic_store_explicit(flag, true, memory_order_seq_cst);
  else
    atomic_store_explicit(flag, true, memory_order_release);
}

static void park_worker(void *state) {
  struct parked_worker *worker = state;
  set_flag(&worker->is_parked);
  if (!worker->has_work) sem_wait(&worker->wakeup);
  REQUIRE(worker->has_work);
}

static void submit_work(void *state) {
  struct parked_worker *worker = state;
  set_flag(&worker->has_work);
  if (worker->is_parked) sem_post(&worker->wakeup);
}

void run_store_buffering(void *is_fixed) {
  struct parked_worker worker = {};
  sem_init(&worker.wakeup, 0, 0);
  RUN_THREADS(is_fixed, &worker, park_worker, submit_work);
  sem_destroy(&worker.wakeup);
}
