#include "worker/requests.h"

#include <string.h>

static enum gnaw_exit_kind send_request(struct gnaw_worker *worker) {
  struct gnaw_worker_state *shared = worker->config.shared;
  uint64_t number = shared->requests.count + 1;
  gnaw_reap_killed_worker();
  worker->config.state->result.status = GNAW_PASSED;
  shared->is_supervisor_asleep = false;
  sem_post(&shared->request_semaphore);
  shared->requests.count = number;
  if (gnaw_spin_for_message(&shared->responses, number, &shared->requests))
    return gnaw_classify_worker_result(worker);
  shared->is_supervisor_asleep = true;
  /* A worker that exceeded a limit just as it responded is still about to terminate. */
  while (shared->responses.count != number || worker->violation) {
    enum gnaw_exit_kind exit_kind;
    if (gnaw_poll_worker(worker, &exit_kind)) return exit_kind;
    if (gnaw_is_interrupted()) {
      gnaw_kill_worker(worker);
      return GNAW_EXIT_KIND_INTERRUPTED;
    }
    if (worker->on_wait) worker->on_wait(worker->wait_context);
    if (shared->responses.count != number || worker->violation) gnaw_wait_for_workers();
  }
  return gnaw_classify_worker_result(worker);
}

/* The supervisor writes a failed check there. A crash between two requests must stay recorded. */
static void clear_last_check(struct gnaw_worker_state *shared) {
  enum gnaw_failure_kind kind = shared->runner.failure.kind;
  if (kind == GNAW_FAILURE_CHECK || kind == GNAW_FAILURE_WITNESS)
    gnaw_clear_failure(&shared->runner.failure);
}

enum gnaw_exit_kind gnaw_call_in_worker(struct gnaw_worker *worker,
                                        const struct gnaw_worker_request *request) {
  struct gnaw_worker_state *shared = worker->config.shared;
  if (gnaw_is_interrupted()) return GNAW_EXIT_KIND_INTERRUPTED;
  bool is_unused = shared->requests.count == 0 && !(request->flags & GNAW_RUN_WITH_NOTES);
  if ((request->flags & GNAW_RUN_IN_NEW_PROCESS) && !is_unused) gnaw_kill_worker(worker);
  shared->request = *request;
  shared->runner.match.status = GNAW_MATCH_EXACT;
  clear_last_check(shared);
  if (!worker->pid) gnaw_start_worker(worker, request, true);
  return send_request(worker);
}

uint8_t *gnaw_reserve_worker_buffer(struct gnaw_worker *worker, size_t size) {
  if (size < worker->input_buffer_size) return worker->input_buffer;
  gnaw_kill_worker(worker);
  gnaw_unmap_pages(worker->input_buffer, worker->input_buffer_size);
  worker->input_buffer_size = GNAW_MAX((size_t)GNAW_MAX_CHOICES_SIZE / 4, 2 * size);
  return worker->input_buffer = gnaw_map_pages(worker->input_buffer_size, GNAW_SHARED);
}

void gnaw_prestart_worker(struct gnaw_worker *worker) {
  gnaw_reserve_worker_buffer(worker, 0);
  gnaw_start_worker(worker, &(struct gnaw_worker_request){}, true);
}

static void execute_requested_input(struct gnaw_child *child, const void *input) {
  gnaw_execute_encoded_in_child(child, input);
}

enum gnaw_exit_kind gnaw_execute_in_worker(struct gnaw_worker *worker,
                                           const struct gnaw_encoded_input *input,
                                           enum gnaw_leak_policy leak_policy, unsigned flags) {
  struct gnaw_encoded_input *shared_input = &worker->config.shared->input;
  uint8_t *buffer = gnaw_reserve_worker_buffer(worker, input->bytes.size);
  if (input->bytes.size > 0) memcpy(buffer, input->bytes.data, input->bytes.size);
  *shared_input = *input;
  shared_input->bytes.data = buffer;
  return gnaw_call_in_worker(worker,
                             &(struct gnaw_worker_request){.function = execute_requested_input,
                                                           .context = shared_input,
                                                           .leak_policy = leak_policy,
                                                           .flags = flags});
}

enum gnaw_exit_kind gnaw_stop_worker(struct gnaw_worker *worker) {
  if (!worker->pid) return GNAW_EXIT_KIND_PASSED;
  clear_last_check(worker->config.shared);
  worker->config.shared->should_stop = true;
  return send_request(worker);
}
