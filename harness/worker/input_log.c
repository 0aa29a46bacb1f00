#include "worker/input_log.h"

#include "base/shared_queue.h"

constexpr size_t INPUT_QUEUE_CAPACITY = 2 << 20;
enum { FIRST_INPUTS, OLDER_INPUTS, NEWER_INPUTS, LEAK_CANDIDATES, INPUT_QUEUE_COUNT };

struct gnaw_input_log {
  struct gnaw_shared_queue *queues[INPUT_QUEUE_COUNT];
  bool is_first_queue_full;
};

struct gnaw_input_log *gnaw_create_input_log(void) {
  struct gnaw_input_log *log = gnaw_map_pages(sizeof *log, GNAW_SHARED);
  for (size_t i = 0; i < INPUT_QUEUE_COUNT; i++)
    log->queues[i] = gnaw_create_shared_queue(INPUT_QUEUE_CAPACITY);
  return log;
}

void gnaw_free_input_log(struct gnaw_input_log *log) {
  for (size_t i = 0; log && i < INPUT_QUEUE_COUNT; i++) gnaw_free_shared_queue(log->queues[i]);
  gnaw_unmap_pages(log, sizeof *log);
}

void gnaw_clear_input_log(struct gnaw_input_log *log) {
  for (size_t i = 0; i < INPUT_QUEUE_COUNT; i++) gnaw_clear_shared_queue(log->queues[i]);
  log->is_first_queue_full = false;
}

void gnaw_log_input(struct gnaw_input_log *log, struct gnaw_slice choices) {
  struct gnaw_shared_queue **queues = log->queues;
  if (choices.size > INPUT_QUEUE_CAPACITY / 4 * 3) return;
  if (!log->is_first_queue_full && gnaw_push_shared_queue(queues[FIRST_INPUTS], choices)) return;
  log->is_first_queue_full = true;
  if (gnaw_push_shared_queue(queues[NEWER_INPUTS], choices)) return;
  struct gnaw_shared_queue *recycled = queues[OLDER_INPUTS];
  gnaw_clear_shared_queue(recycled);
  queues[OLDER_INPUTS] = queues[NEWER_INPUTS];
  queues[NEWER_INPUTS] = recycled;
  gnaw_push_shared_queue(recycled, choices);
}

bool gnaw_log_leak_candidate(struct gnaw_input_log *log, struct gnaw_slice choices) {
  return gnaw_push_shared_queue(log->queues[LEAK_CANDIDATES], choices);
}

void gnaw_clear_leak_candidates(struct gnaw_input_log *log) {
  gnaw_clear_shared_queue(log->queues[LEAK_CANDIDATES]);
}

static void list_queue_items(const struct gnaw_shared_queue *queue, gnaw_slice_list *inputs) {
  struct gnaw_slice choices;
  for (size_t cursor = 0; gnaw_read_shared_queue(queue, &cursor, &choices);)
    GNAW_PUSH(inputs, choices);
}

void gnaw_list_logged_inputs(const struct gnaw_input_log *log, gnaw_slice_list *inputs) {
  for (size_t i = FIRST_INPUTS; i <= NEWER_INPUTS; i++) list_queue_items(log->queues[i], inputs);
}

void gnaw_list_leak_candidates(const struct gnaw_input_log *log, gnaw_slice_list *inputs) {
  list_queue_items(log->queues[LEAK_CANDIDATES], inputs);
}
