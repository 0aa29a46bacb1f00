#include "worker/worker.h"

#include "crash/signal_handlers.h"
#include "system/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr off_t MAX_OUTPUT_SIZE = 1 << 20;
/* How long a sanitizer may take for its report, and a worker to record its stack when asked. */
constexpr double REPORT_TIMEOUT_SECONDS = 30;
constexpr double STACK_TIMEOUT_SECONDS = 0.25;

/* Like running out of memory, running out of processes or descriptors ends the run. */
static void require_system_call(bool has_succeeded, const char *action) {
  if (has_succeeded) return;
  fprintf(stderr, "gnaw: cannot %s: %s\n", action, strerror(errno));
  gnaw_exit_now(2);
}

struct gnaw_worker *gnaw_create_worker(const struct gnaw_worker_config *config,
                                       const struct gnaw_property_ *property) {
  struct gnaw_worker *worker = gnaw_allocate(1, sizeof *worker);
  worker->config = (struct gnaw_child_config){
      .property = property,
      .limits = gnaw_resolve_limits(config, property),
      .shared = gnaw_map_pages(sizeof(struct gnaw_worker_state), GNAW_SHARED),
      .state = gnaw_create_execution_state(&property->settings, GNAW_SHARED)};
  worker->output_descriptor = memfd_create("gnaw-output", MFD_CLOEXEC);
  require_system_call(worker->output_descriptor >= 0, "capture a worker's output");
  fcntl(worker->output_descriptor, F_SETFL, O_APPEND);
  return worker;
}

void gnaw_free_worker(struct gnaw_worker *worker) {
  if (!worker) return;
  gnaw_kill_worker(worker);
  close(worker->output_descriptor);
  gnaw_unmap_pages(worker->input_buffer, worker->input_buffer_size);
  gnaw_unmap_pages(worker->config.shared, sizeof *worker->config.shared);
  gnaw_free_execution_state(worker->config.state);
  gnaw_free_input_log(worker->config.input_log);
  free(worker);
}

static void redirect_standard_streams(int output_descriptor) {
  int null_descriptor = open("/dev/null", O_RDONLY);
  if (null_descriptor > STDIN_FILENO) {
    dup2(null_descriptor, STDIN_FILENO);
    close(null_descriptor);
  }
  dup2(output_descriptor, STDOUT_FILENO);
  dup2(output_descriptor, STDERR_FILENO);
}

void gnaw_start_worker(struct gnaw_worker *worker, const struct gnaw_worker_request *request,
                       bool serves_requests) {
  const struct gnaw_child_config *config = &worker->config;
  struct gnaw_worker_state *shared = config->shared;
  if (!serves_requests || config->property->settings.setup) gnaw_reap_killed_worker();
  shared->request = *request;
  shared->runner.heartbeat = shared->requests.count = shared->responses.count = 0;
  shared->should_stop = shared->has_finished = shared->has_run_setup = shared->has_forked = false;
  gnaw_clear_failure(&shared->runner.failure);
  sem_init(&shared->request_semaphore, 1, 0);
  config->state->result.status = GNAW_PASSED;
  gnaw_start_decoding(config->state->decoder, &(struct gnaw_input){});
  if (config->input_log) gnaw_clear_input_log(config->input_log);
  require_system_call(ftruncate(worker->output_descriptor, 0) == 0, "clear a worker's output");

  worker->pid = gnaw_fork_worker();
  require_system_call(worker->pid >= 0, "start a worker");
  if (worker->pid == 0) {
    redirect_standard_streams(worker->output_descriptor);
    gnaw_run_child(config, serves_requests);
  }
  worker->violation = GNAW_WITHIN_LIMITS;
  worker->watchdog = gnaw_make_watchdog(worker->pid);
}

void gnaw_kill_worker(struct gnaw_worker *worker) {
  if (!worker->pid) return;
  gnaw_kill_worker_process(worker->pid, worker->config.shared->has_forked);
  worker->pid = 0;
  gnaw_finish_decoding(worker->config.state->decoder);
}

void gnaw_read_worker_output(const struct gnaw_worker *worker, size_t max_size,
                             struct gnaw_byte_buffer *output) {
  off_t end = lseek(worker->output_descriptor, 0, SEEK_END);
  size_t size = GNAW_MIN((size_t)GNAW_MIN(GNAW_MAX(end, 0), MAX_OUTPUT_SIZE), max_size);
  gnaw_truncate_buffer(output, 0);
  ssize_t read_size =
      pread(worker->output_descriptor, gnaw_extend_buffer(output, size), size, end - (off_t)size);
  gnaw_truncate_buffer(output, (size_t)GNAW_MAX(read_size, 0));
}

static void discard_old_output(const struct gnaw_worker *worker) {
  off_t end = lseek(worker->output_descriptor, 0, SEEK_END);
  if (end > 2 * MAX_OUTPUT_SIZE)
    fallocate(worker->output_descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              end - MAX_OUTPUT_SIZE);
}

static void enforce_limits(struct gnaw_worker *worker) {
  const struct gnaw_limits *limits = &worker->config.limits;
  struct gnaw_watchdog *watchdog = &worker->watchdog;
  enum gnaw_limit_violation violation =
      gnaw_poll_watchdog(watchdog, worker->config.shared->runner.heartbeat, limits);
  discard_old_output(worker);
  if (worker->violation || gnaw_get_worker_failure(worker)->kind != GNAW_NO_FAILURE) {
    double timeout = worker->violation ? GNAW_MIN(limits->timeout_seconds, STACK_TIMEOUT_SECONDS)
                                       : limits->timeout_seconds + REPORT_TIMEOUT_SECONDS;
    /* A process that ignores the signal and goes on to other cases has a changing heartbeat. */
    if (gnaw_get_stalled_seconds(watchdog) > timeout ||
        (worker->violation && gnaw_get_monotonic_seconds() > worker->kill_deadline))
      kill(worker->pid, SIGKILL);
  } else if (violation) {
    worker->violation = violation;
    worker->was_blocked = watchdog->blocked_seconds > watchdog->computing_seconds;
    worker->kill_deadline = gnaw_get_monotonic_seconds() + 8 * STACK_TIMEOUT_SECONDS;
    watchdog->blocked_seconds = watchdog->computing_seconds = 0;
    kill(worker->pid, GNAW_STACK_SIGNAL);
  }
}

enum gnaw_exit_kind gnaw_classify_worker_result(struct gnaw_worker *worker) {
  const struct gnaw_execution_result *result = gnaw_get_worker_result(worker);
  switch (atomic_load(&result->status)) {
  case GNAW_PASSED: return GNAW_EXIT_KIND_PASSED;
  case GNAW_DISCARDED: return GNAW_EXIT_KIND_DISCARDED;
  case GNAW_USAGE_ERROR: return GNAW_EXIT_KIND_USAGE_ERROR;
  default: gnaw_set_failure_from_result(&worker->config.shared->runner.failure, result);
  }
  return GNAW_EXIT_KIND_FAILED;
}

static void describe_stall(struct gnaw_worker *worker) {
  const struct gnaw_child_config *config = &worker->config;
  char message[256];
  snprintf(message, sizeof message,
           "%s blocked for %g s or computed for %g s; --timeout scales these limits%s",
           config->shared->has_run_setup ? "code between two cases" : "the setup function",
           config->limits.max_blocked_seconds, config->limits.max_computing_seconds,
           gnaw_has_threads_before_fork()
               ? ". A worker has none of the threads that the program started before gnaw"
               : "");
  gnaw_set_execution_result(&config->state->result, GNAW_USAGE_ERROR, config->property->location,
                            message, nullptr);
}

/* Completes the failure of a process that was killed, or that ended without recording one. */
static void describe_crash(struct gnaw_worker *worker, int wait_status) {
  struct gnaw_failure *failure = &worker->config.shared->runner.failure;
  const struct gnaw_limits *limits = &worker->config.limits;
  char *detail = failure->text.detail, name[16];
  size_t capacity = sizeof failure->text.detail;
  bool is_recorded = failure->kind != GNAW_NO_FAILURE && failure->kind != GNAW_FAILURE_HANG;
  if (!is_recorded && worker->violation == GNAW_CASE_TIMED_OUT) {
    gnaw_set_failure(failure, GNAW_FAILURE_HANG, "hang");
    snprintf(detail, capacity, "timeout: the case did not end within %g s",
             limits->timeout_seconds);
  } else if (!is_recorded && worker->violation == GNAW_MEMORY_EXCEEDED) {
    gnaw_set_failure(failure, GNAW_FAILURE_MEMORY, "out-of-memory");
    snprintf(detail, capacity, "the process exceeded the memory limit of %zu MB",
             limits->memory_bytes >> 20);
  } else if (!is_recorded && WIFSIGNALED(wait_status)) {
    gnaw_format_signal_name(WTERMSIG(wait_status), name);
    gnaw_set_failure(failure, GNAW_FAILURE_SIGNAL, name);
  } else if (!is_recorded) {
    gnaw_set_failure(failure, GNAW_FAILURE_EXIT, "_exit");
    snprintf(detail, capacity, "the case ended its process with status %d",
             WEXITSTATUS(wait_status));
  }
  if (failure->kind != GNAW_FAILURE_SIGNAL) return;
  struct gnaw_byte_buffer output = {};
  gnaw_read_worker_output(worker, 4096, &output);
  for (size_t i = 0; i < output.size; i++)
    if (!output.data[i]) output.data[i] = ' ';
  gnaw_parse_abort_message(failure, output.data);
  gnaw_free_buffer(&output);
}

bool gnaw_poll_worker(struct gnaw_worker *worker, enum gnaw_exit_kind *exit_kind) {
  const struct gnaw_worker_state *shared = worker->config.shared;
  siginfo_t info = {};
  waitid(P_PID, (id_t)worker->pid, &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0 && !shared->has_finished) {
    enforce_limits(worker);
    return false;
  }
  gnaw_kill_worker(worker);
  if (worker->violation == GNAW_STALLED_OUTSIDE_CASE) describe_stall(worker);
  enum gnaw_execution_status status = gnaw_get_worker_result(worker)->status;
  /* A failed check stands even if a clean-up then crashes on the state that it left. */
  if (status == GNAW_FAILED || status == GNAW_USAGE_ERROR ||
      (shared->has_finished && shared->runner.failure.kind == GNAW_NO_FAILURE)) {
    *exit_kind = gnaw_classify_worker_result(worker);
  } else {
    describe_crash(worker, gnaw_reap_killed_worker());
    *exit_kind = GNAW_EXIT_KIND_FAILED;
  }
  return true;
}
