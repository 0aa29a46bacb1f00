/* Properties of Concurrency Kit and liburcu (libck-dev, liburcu-dev; link with -lurcu-memb
 * -lurcu-common). Both synchronize through volatile accesses and assembly, so races are ignored. */
#define CK_USE_CC_BUILTINS 1
#define _LGPL_SOURCE
#include <ck_ring.h>
#include <gnaw.h>
#include <pthread.h>
#include <spinlock/ticket.h>
#include <stdlib.h>
#include <urcu/urcu-memb.h>
#include <urcu/wfcqueue.h>

enum { CAPACITY = 32 };

struct queue_model {
  int64_t values[CAPACITY];
  size_t first, end;
};

static int64_t draw_value(void) { return gnaw_int("value", 1, 9); }

static int64_t enqueue_in_model(void *state, int64_t value) {
  struct queue_model *model = state;
  model->values[model->end++] = value;
  return true;
}

static int64_t dequeue_from_model(void *state, int64_t) {
  struct queue_model *model = state;
  return model->first < model->end ? model->values[model->first++] : 0;
}

struct ring {
  ck_ring_t ring;
  ck_ring_buffer_t buffer[CAPACITY];
};

static int64_t enqueue_in_ring(void *state, int64_t value) {
  struct ring *ring = state;
  return ck_ring_enqueue_mpmc(&ring->ring, ring->buffer, (void *)value);
}

static int64_t dequeue_from_ring(void *state, int64_t) {
  struct ring *ring = state;
  void *value;
  return ck_ring_dequeue_mpmc(&ring->ring, ring->buffer, (void *)&value) ? (int64_t)value : 0;
}

GNAW_PROPERTY(ck_ring_is_linearizable) {
  static const gnaw_operation operations[] = {
      {"enqueue", draw_value, enqueue_in_ring, enqueue_in_model},
      {"dequeue", nullptr, dequeue_from_ring, dequeue_from_model}};
  struct ring *ring = gnaw_alloc(sizeof *ring);
  ck_ring_init(&ring->ring, CAPACITY);
  struct queue_model model = {};
  GNAW_CHECK_LINEARIZABLE(operations, ring, &model, .ignore_races = true);
}

struct counter {
  ck_spinlock_ticket_t lock;
  int64_t value;
};

static int64_t increment_counter(void *state, int64_t) {
  struct counter *counter = state;
  ck_spinlock_ticket_lock(&counter->lock);
  int64_t value = counter->value++;
  ck_spinlock_ticket_unlock(&counter->lock);
  return value;
}

static int64_t increment_model(void *model, int64_t) { return (*(int64_t *)model)++; }

GNAW_PROPERTY(ck_ticket_lock_excludes) {
  static const gnaw_operation operations[] = {
      {"increment", nullptr, increment_counter, increment_model}};
  int64_t model = 0;
  GNAW_CHECK_LINEARIZABLE(operations, gnaw_alloc(sizeof(struct counter)), &model, .thread_count = 3,
                          .ignore_races = true);
}

struct queue {
  struct cds_wfcq_head head;
  struct cds_wfcq_tail tail;
};

struct queue_node {
  struct cds_wfcq_node link;
  int64_t value;
};

static int64_t enqueue_in_queue(void *state, int64_t value) {
  struct queue *queue = state;
  struct queue_node *node = gnaw_alloc(sizeof *node);
  node->value = value;
  cds_wfcq_enqueue(&queue->head, &queue->tail, &node->link);
  return true;
}

static int64_t dequeue_from_queue(void *state, int64_t) {
  struct queue *queue = state;
  auto node = (struct queue_node *)cds_wfcq_dequeue_blocking(&queue->head, &queue->tail);
  return node ? node->value : 0;
}

GNAW_PROPERTY(urcu_queue_is_linearizable) {
  static const gnaw_operation operations[] = {
      {"enqueue", draw_value, enqueue_in_queue, enqueue_in_model},
      {"dequeue", nullptr, dequeue_from_queue, dequeue_from_model}};
  struct queue *queue = gnaw_alloc(sizeof *queue);
  cds_wfcq_init(&queue->head, &queue->tail);
  struct queue_model model = {};
  GNAW_CHECK_LINEARIZABLE(operations, queue, &model, .ignore_races = true);
}

static int *published_value;

static void *read_published_value(void *) {
  urcu_memb_register_thread();
  urcu_memb_read_lock();
  GNAW_CHECK_NE(*rcu_dereference(published_value), 0);
  urcu_memb_read_unlock();
  urcu_memb_unregister_thread();
  return nullptr;
}

static void replace_published_value(void *) {
  int *values = gnaw_alloc(2 * sizeof *values);
  values[0] = values[1] = 1;
  published_value = &values[0];
  pthread_t readers[2];
  for (int i = 0; i < 2; i++) pthread_create(&readers[i], nullptr, read_published_value, nullptr);
  rcu_assign_pointer(published_value, &values[1]);
  urcu_memb_synchronize_rcu();
  values[0] = 0;
  for (int i = 0; i < 2; i++) pthread_join(readers[i], nullptr);
}

GNAW_PROPERTY(urcu_grace_period_outlasts_readers) {
  gnaw_run_threads_with("preemptions", replace_published_value, nullptr,
                        &(gnaw_thread_options){.ignore_races = true});
}
