#include "worker/child.h"

#include "crash/signal_handlers.h"
#include "worker/supervision.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* For the fork handlers, which take no argument. */
static struct gnaw_child this_child;
static thread_local pid_t worker_of_main_thread;

static void exit_after_crash(void *) { gnaw_exit_now(1); }

/* Symbolizing takes most of a report's time. But a leak is identified by the stack that LSan
 * prints. */
static void handle_report_start(void *context) {
  const struct gnaw_worker_state *shared = ((const struct gnaw_child *)context)->config.shared;
  enum gnaw_failure_kind kind = shared->runner.failure.kind;
  bool needs_report =
      kind == GNAW_FAILURE_LEAK ||
      (kind != GNAW_FAILURE_UNDEFINED && (shared->request.flags & GNAW_RUN_WITH_FULL_REPORT));
  if (!needs_report) gnaw_exit_now(1);
}

/* A fuzzing engine calls exit when it is done, or when it rejects its flags. */
static void handle_engine_exit(void *context, int status) {
  if (status == 0) gnaw_finish_child(context);
  gnaw_exit_now(status);
}

static void run_pending_leak_check(struct gnaw_child *child) {
  if (!child->needs_leak_check) return;
  gnaw_require_no_leak(&child->runner);
  child->needs_leak_check = false;
  child->leak_candidate_count = 0;
  child->clean_leak_check_count++;
  if (child->config.input_log) gnaw_clear_leak_candidates(child->config.input_log);
}

/* A growing cache leaves live blocks in every case, and must not cost a check each time. */
static void add_leak_candidate(struct gnaw_child *child, struct gnaw_slice choices) {
  child->needs_leak_check = !child->config.limits.ignores_leaks;
  if (child->config.shared->request.leak_policy != GNAW_LEAK_CHECK_LAZY) return;
  bool is_logged =
      child->config.input_log && gnaw_log_leak_candidate(child->config.input_log, choices);
  uint64_t clean_count = child->clean_leak_check_count;
  uint64_t interval = clean_count < 3 ? 1 : UINT64_C(1) << GNAW_MIN(2 * clean_count - 4, 20);
  if (++child->leak_candidate_count >= interval || !is_logged) run_pending_leak_check(child);
}

static enum gnaw_execution_status finish_execution(struct gnaw_child *child,
                                                   enum gnaw_execution_status status) {
  struct gnaw_slice choices = gnaw_get_choices(&child->config.state->decoder->trace);
  if (status == GNAW_PASSED) {
    if (child->runner.live_block_count > 0) add_leak_candidate(child, choices);
    if (child->config.shared->request.leak_policy == GNAW_LEAK_CHECK_NOW)
      run_pending_leak_check(child);
  }
  if (child->config.input_log) gnaw_log_input(child->config.input_log, choices);
  return status;
}

enum gnaw_execution_status gnaw_execute_in_child(struct gnaw_child *child,
                                                 const struct gnaw_input *input) {
  return finish_execution(child, gnaw_run_input(&child->runner, input));
}

enum gnaw_execution_status gnaw_execute_encoded_in_child(struct gnaw_child *child,
                                                         const struct gnaw_encoded_input *input) {
  return finish_execution(child, gnaw_run_encoded_input(&child->runner, input));
}

void gnaw_finish_child(struct gnaw_child *child) {
  /* Coverage runtimes write their counts at exit, which a worker must not call. */
  [[gnu::weak]] extern void __gcov_exit(void);
  [[gnu::weak]] extern int __llvm_profile_write_file(void);
  enum gnaw_execution_status status = child->config.state->result.status;
  if (status == GNAW_PASSED || status == GNAW_DISCARDED) run_pending_leak_check(child);
  if (__gcov_exit) __gcov_exit();
  if (__llvm_profile_write_file) __llvm_profile_write_file();
  child->config.shared->has_finished = true;
  kill(child->supervisor, SIGCHLD);
  gnaw_exit_now(0);
}

void gnaw_fail_child(struct gnaw_child *child, const char *message) {
  gnaw_set_execution_result(&child->config.state->result, GNAW_USAGE_ERROR,
                            child->config.property->location, message, nullptr);
  gnaw_finish_child(child);
}

static void serve_requests(struct gnaw_child *child) {
  struct gnaw_worker_state *shared = child->config.shared;
  for (uint64_t number = 1;; number++) {
    gnaw_spin_for_message(&shared->requests, number, &shared->responses);
    while (sem_wait(&shared->request_semaphore) != 0) continue;
    if (shared->should_stop) return;
    child->config.state->decoder->is_reporting = shared->request.flags & GNAW_RUN_WITH_NOTES;
    shared->request.function(child, shared->request.context);
    shared->responses.count = number;
    if (shared->is_supervisor_asleep) kill(child->supervisor, SIGCHLD);
  }
}

static void record_fork(void) { this_child.config.shared->has_forked = true; }

/* A child of the case terminates with the worker even if the supervisor is gone. The signal follows
 * the forking thread, so only the main thread's children can rely on it. */
static void tie_child_to_worker(void) {
  if (worker_of_main_thread) gnaw_terminate_with_parent(worker_of_main_thread);
  worker_of_main_thread = 0;
}

void gnaw_run_child(const struct gnaw_child_config *config, bool serves_requests) {
  struct gnaw_child *child = &this_child;
  struct gnaw_worker_state *shared = config->shared;
  *child = (struct gnaw_child){.config = *config, .supervisor = getppid()};
  /* A buffer from malloc would look like a leak. Reported output is unbuffered, to survive a crash.
   */
  static char output_buffer[BUFSIZ];
  bool is_reported = shared->request.flags & GNAW_RUN_WITH_NOTES;
  setvbuf(stdout, is_reported ? nullptr : output_buffer, is_reported ? _IONBF : _IOFBF, BUFSIZ);
  worker_of_main_thread = getpid();
  pthread_atfork(record_fork, nullptr, tie_child_to_worker);
  gnaw_start_runner(&child->runner, &(struct gnaw_runner_config){
                                        .handlers = {.context = child,
                                                     .on_crash = exit_after_crash,
                                                     .on_report_start = handle_report_start,
                                                     .on_report_end = exit_after_crash,
                                                     .on_exit = handle_engine_exit},
                                        .shared = &shared->runner,
                                        .max_allocation_bytes = config->limits.max_allocation_bytes,
                                        .record_allocation_stacks = serves_requests});
  gnaw_install_signal_handlers();
  gnaw_select_property(&child->runner, config->property, config->state);
  shared->has_run_setup = true;
  if (serves_requests)
    serve_requests(child);
  else
    shared->request.function(child, shared->request.context);
  gnaw_finish_child(child);
}
