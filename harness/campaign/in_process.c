#include "campaign/in_process.h"

#include "case_format/print.h"
#include "corpus/replay_status.h"
#include "crash/leak_tracker.h"
#include "crash/symbolizer.h"
#include "report/console.h"
#include "report/format_failure.h"
#include "system/paths.h"
#include "triage/describe_failure.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct local_replay {
  const struct gnaw_session_config *config;
  void (*terminate)(enum gnaw_status status);
  struct gnaw_runner runner;
  struct gnaw_runner_state *shared;
  const struct gnaw_property_ *property;
  const char *path;
  struct gnaw_limits limits;
  bool is_last_file;
  _Atomic bool is_watched, is_done;
};

static enum gnaw_status report_local_failure(const struct local_replay *replay) {
  struct gnaw_execution_state *state = gnaw_get_runner_state(&replay->runner);
  if (state->result.status == GNAW_USAGE_ERROR) {
    struct gnaw_error error;
    gnaw_describe_usage_error(replay->property, &state->result, &error);
    gnaw_print_error("%s", error.message);
    return GNAW_STATUS_ERROR;
  }
  bool is_expected = gnaw_is_expected_failure(replay->property, &replay->shared->failure);
  struct gnaw_failure_report report = {};
  struct gnaw_byte_buffer out = {};
  gnaw_describe_failure(&report, &replay->shared->failure);
  gnaw_append_format(&out, "%s %s: %s\n", is_expected ? "FOUND" : "FAIL", replay->property->name,
                     report.summary);
  gnaw_format_failure_details(&out, &report);
  gnaw_append_format(&out, "\nFrom %s:\n\n", replay->path);
  gnaw_finish_decoding(state->decoder);
  gnaw_print_symbolized_case(&out, replay->property->name, &state->decoder->trace,
                             gnaw_print_code_address);
  gnaw_print_status(out.data);
  gnaw_free_buffer(&out);
  gnaw_free_failure_report(&report);
  return is_expected ? GNAW_STATUS_PASSED : GNAW_STATUS_FAILED;
}

/* An expected crash is no pass if it leaves files unreplayed. Allocates nothing. */
static void terminate_local_replay(const struct local_replay *replay, enum gnaw_status status) {
  if (status == GNAW_STATUS_PASSED && !replay->is_last_file) {
    dprintf(STDERR_FILENO, "gnaw: inconclusive: the files after %s were not replayed\n",
            replay->path);
    status = GNAW_STATUS_GAVE_UP;
  }
  replay->terminate(status);
}

static void handle_local_crash(void *context) {
  struct local_replay *replay = context;
  replay->is_watched = false;
  gnaw_enter_runtime();
  terminate_local_replay(replay, report_local_failure(replay));
}

/* A sanitizer may take longer than the timeout to symbolize its report. */
static void handle_local_report(void *context) {
  struct local_replay *replay = context;
  replay->is_watched = replay->shared->failure.kind == GNAW_FAILURE_UNDEFINED;
}

/* A thread, since a timer's signal would cut the case's own sleeps short. */
static void *watch_local_limits(void *context) {
  struct local_replay *replay = context;
  struct gnaw_watchdog watchdog = gnaw_make_watchdog(getpid());
  gnaw_enter_runtime();
  for (; !replay->is_done; usleep(1000)) {
    if (!replay->is_watched) continue;
    enum gnaw_limit_violation violation =
        gnaw_poll_watchdog(&watchdog, replay->shared->heartbeat, &replay->limits);
    if (!violation || !replay->is_watched) continue;
    /* The case may hold any lock, so nothing is allocated. */
    if (violation == GNAW_STALLED_OUTSIDE_CASE) {
      dprintf(STDERR_FILENO, "gnaw: the setup function of %s did not return\n",
              replay->property->name);
      replay->terminate(GNAW_STATUS_ERROR);
    }
    dprintf(STDOUT_FILENO, "FAIL %s: %s on %s\n", replay->property->name,
            violation == GNAW_MEMORY_EXCEEDED ? "out of memory" : "hang (timeout)", replay->path);
    terminate_local_replay(replay, replay->property->settings.expect_failure ? GNAW_STATUS_PASSED
                                                                             : GNAW_STATUS_FAILED);
  }
  gnaw_leave_runtime();
  return nullptr;
}

/* Returns GNAW_STATUS_SKIPPED for a discarded case. */
static enum gnaw_status replay_local_input(struct local_replay *replay,
                                           const struct gnaw_encoded_input *input) {
  const struct gnaw_execution_result *result = &gnaw_get_runner_state(&replay->runner)->result;
  replay->is_watched = true;
  enum gnaw_execution_status status = gnaw_run_encoded_input(&replay->runner, input);
  replay->is_watched = false;
  if (status == GNAW_USAGE_ERROR) return report_local_failure(replay);
  if (status == GNAW_PASSED && replay->runner.live_block_count > 0 && !replay->limits.ignores_leaks)
    gnaw_require_no_leak(&replay->runner);
  bool has_failed = status == GNAW_FAILED || status == GNAW_WITNESSED;
  struct gnaw_error error;
  enum gnaw_replay_status replay_status =
      gnaw_classify_replay(replay->path, input->format, &replay->shared->match, has_failed, &error);
  if (replay_status == GNAW_REPLAY_STALE) {
    gnaw_print_error("%s", error.message);
    return GNAW_STATUS_ERROR;
  }
  if (replay_status == GNAW_REPLAY_HAS_UNREAD_VALUES) gnaw_print_notice("%s", error.message);
  if (status == GNAW_DISCARDED) {
    gnaw_print_notice("%s is discarded at %s: %s", replay->path, result->location,
                      result->condition);
    return GNAW_STATUS_SKIPPED;
  }
  if (!has_failed) return GNAW_STATUS_PASSED;
  gnaw_set_failure_from_result(&replay->shared->failure, result);
  enum gnaw_status failure_status = report_local_failure(replay);
  gnaw_clear_failure(&replay->shared->failure);
  return failure_status;
}

static enum gnaw_status replay_local_file(struct local_replay *replay,
                                          const struct gnaw_input_file *file) {
  replay->limits = gnaw_resolve_limits(&replay->config->worker, replay->property);
  replay->is_watched = true;
  gnaw_select_property(&replay->runner, replay->property, nullptr);
  gnaw_get_runner_state(&replay->runner)->decoder->is_reporting = true;
  enum gnaw_status status = GNAW_STATUS_SKIPPED;
  for (size_t i = 0;
       i < file->inputs.count && (status == GNAW_STATUS_PASSED || status == GNAW_STATUS_SKIPPED);
       i++)
    status = gnaw_combine_status(status, replay_local_input(replay, &file->inputs.items[i]));
  if (status == GNAW_STATUS_PASSED) {
    char *line = gnaw_format_text("PASS %s: replayed %s\n", replay->property->name, replay->path);
    gnaw_print_status(line);
    free(line);
  }
  return status;
}

static enum gnaw_status replay_local_files(struct local_replay *replay,
                                           const struct gnaw_string_list *paths) {
  enum gnaw_status status = GNAW_STATUS_SKIPPED;
  char *directory = gnaw_get_working_directory();
  struct gnaw_input_file file = {};
  for (size_t i = 0; i < paths->count; i++) {
    struct gnaw_error error;
    replay->path = paths->items[i];
    replay->is_last_file = i + 1 == paths->count;
    /* The setup function or an earlier case may have changed the working directory. */
    char *path =
        i == 0 ? gnaw_duplicate_text(replay->path) : gnaw_resolve_path(directory, replay->path);
    bool is_loaded = gnaw_load_input_file(path, &file, &error);
    file.path = replay->path;
    free(path);
    replay->property = is_loaded
                           ? gnaw_resolve_input_property(&file, &replay->config->properties, &error)
                           : nullptr;
    if (!replay->property) gnaw_print_error("%s", error.message);
    status = gnaw_combine_status(status, replay->property ? replay_local_file(replay, &file)
                                                          : GNAW_STATUS_ERROR);
  }
  gnaw_free_input_file(&file);
  free(directory);
  return status;
}

enum gnaw_status gnaw_replay_in_process(const struct gnaw_session_config *config,
                                        const struct gnaw_string_list *paths,
                                        void (*terminate)(enum gnaw_status status)) {
  struct local_replay replay = {.config = config,
                                .terminate = terminate,
                                .shared = gnaw_map_pages(sizeof *replay.shared, GNAW_SHARED)};
  gnaw_start_runner(
      &replay.runner,
      &(struct gnaw_runner_config){
          .handlers = {.context = &replay,
                       .on_crash = handle_local_crash,
                       .on_report_start = handle_local_report},
          .shared = replay.shared,
          .max_allocation_bytes = gnaw_resolve_limits(&config->worker, config->properties.items[0])
                                      .max_allocation_bytes,
          .record_allocation_stacks = true});
  /* No limit applies to a case that someone is stepping through. */
  pthread_t watchdog;
  sigset_t all_signals, original_mask;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_SETMASK, &all_signals, &original_mask);
  bool has_watchdog =
      !gnaw_is_traced() && pthread_create(&watchdog, nullptr, watch_local_limits, &replay) == 0;
  pthread_sigmask(SIG_SETMASK, &original_mask, nullptr);

  enum gnaw_status status = replay_local_files(&replay, paths);
  replay.is_done = true;
  if (has_watchdog) pthread_join(watchdog, nullptr);
  gnaw_stop_runner(&replay.runner);
  gnaw_unmap_pages(replay.shared, sizeof *replay.shared);
  return status;
}
