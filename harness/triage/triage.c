#include "triage/triage.h"

#include "base/text.h"
#include "crash/bug_identity.h"
#include "crash/legacy_bug_id.h"
#include "report/console.h"
#include "system/clock.h"
#include "system/progress.h"
#include "system/subprocess.h"
#include "triage/case_files.h"
#include "triage/confirm.h"
#include "triage/describe_failure.h"
#include "triage/intermittent.h"
#include "worker/requests.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr double MIN_CHECKPOINT_INTERVAL_SECONDS = 0.02;
/* The limits under which a hang or runaway memory is first shrunk, and their growth in each round.
 */
constexpr double INITIAL_HANG_TIMEOUT_SECONDS = 0.02;
constexpr double INITIAL_MEMORY_LIMIT_BYTES = 96 << 20;
constexpr double LIMIT_GROWTH = 8;
constexpr double MIN_CANDIDATE_TIMEOUT_SECONDS = 0.1;

struct triage_state {
  const struct gnaw_triage_config *config;
  const struct gnaw_property_ *property;
  struct gnaw_finding *finding;
  struct gnaw_finding_report *report;
  struct gnaw_confirmation confirmation;
  struct gnaw_minimizer *minimizer; /* the confirmation's */
  struct gnaw_case_files files;
  double next_checkpoint_seconds;
  bool should_save, has_checked_known_bugs;
};

static void save_checkpoint(struct triage_state *state) {
  double start = gnaw_get_monotonic_seconds();
  gnaw_save_best_case(&state->files, state->finding->failure.name, &state->minimizer->best);
  state->minimizer->has_improved = false;
  double end = gnaw_get_monotonic_seconds();
  state->next_checkpoint_seconds =
      end + GNAW_MAX(MIN_CHECKPOINT_INTERVAL_SECONDS, 10 * (end - start));
}

static void handle_shrinking_wait(void *context) {
  struct triage_state *state = context;
  if (state->should_save && state->minimizer->has_improved &&
      gnaw_get_monotonic_seconds() > state->next_checkpoint_seconds)
    save_checkpoint(state);
  if (state->minimizer->best.count == 0 || !gnaw_is_progress_due()) return;
  const struct gnaw_trace *best = gnaw_get_last_case(&state->minimizer->best);
  gnaw_print_progress("%s: shrinking %s: %" PRIu64 " steps, %" PRIu64 " runs, %u draws, %u bytes",
                      state->property->name, state->finding->failure.name,
                      state->report->shrinking.steps, state->report->shrinking.executions,
                      best->draw_count, best->choices_size);
}

/* Waiting for the full limits with each candidate would take minutes. Tighter ones can only mistake
 * a pass for a failure, which the last run under the full limits detects; then they grow. Returns
 * whether they can still grow. */
static bool tighten_limits(struct triage_state *state, unsigned round, double execution_seconds) {
  struct gnaw_limits *limits = &state->minimizer->worker->config.limits,
                     full = state->confirmation.full_limits;
  double growth = 1;
  for (unsigned i = 0; i < round; i++) growth *= LIMIT_GROWTH;
  *limits = full;
  switch (state->finding->failure.kind) {
  case GNAW_FAILURE_HANG:
    limits->timeout_seconds = GNAW_MIN(INITIAL_HANG_TIMEOUT_SECONDS * growth, full.timeout_seconds);
    return limits->timeout_seconds < full.timeout_seconds;
  case GNAW_FAILURE_MEMORY:
    limits->memory_bytes =
        (size_t)GNAW_MIN(INITIAL_MEMORY_LIMIT_BYTES * growth, (double)full.memory_bytes);
    if (limits->memory_bytes)
      limits->max_allocation_bytes = GNAW_MIN(full.max_allocation_bytes, limits->memory_bytes);
    return limits->memory_bytes < full.memory_bytes;
  default:
    if (execution_seconds > 0)
      limits->timeout_seconds = GNAW_MIN(
          GNAW_MAX(50 * execution_seconds, MIN_CANDIDATE_TIMEOUT_SECONDS), full.timeout_seconds);
    return round == 0;
  }
}

static bool match_known_bug(const struct triage_state *state) {
  struct gnaw_known_bugs *known_bugs = state->config->known_bugs;
  if (!gnaw_find_unclaimed_bug(known_bugs, state->property->name, nullptr)) return false;
  struct gnaw_byte_buffer id = {}, legacy_id = {}, note = {};
  gnaw_print_bug_id(&id, &state->finding->failure);
  gnaw_print_legacy_bug_id(&legacy_id, &state->finding->failure);
  bool is_known =
      gnaw_match_known_bug(known_bugs, state->property->name, id.data, legacy_id.data, &note);
  if (note.size > 0 && (is_known || state->has_checked_known_bugs))
    gnaw_print_notice("%.*s", (int)strcspn(note.data, "\n"), note.data);
  gnaw_free_buffer(&id);
  gnaw_free_buffer(&legacy_id);
  gnaw_free_buffer(&note);
  return is_known;
}

/* Returns whether the failure is still a new bug. */
static bool check_identity(struct triage_state *state) {
  if (gnaw_find_finding(state->minimizer->findings, &state->finding->failure, state->finding)) {
    state->report->state = GNAW_FINDING_DROPPED;
    state->finding->requires_isolated_reproduction = false;
    return false;
  }
  if (match_known_bug(state)) state->report->state = GNAW_FINDING_KNOWN;
  return state->report->state != GNAW_FINDING_KNOWN;
}

static void shrink_and_confirm(struct triage_state *state, const struct gnaw_input_log *input_log) {
  struct gnaw_confirmation *confirmation = &state->confirmation;
  struct gnaw_minimizer *minimizer = state->minimizer;
  bool can_grow_limits = true;
  for (unsigned round = 0; can_grow_limits; round++) {
    tighten_limits(state, round, 0);
    double start = gnaw_get_monotonic_seconds();
    if (!gnaw_confirm_original(confirmation, round == 0 ? input_log : nullptr)) return;
    if (round == 0 && !check_identity(state)) return;
    can_grow_limits = tighten_limits(state, round, gnaw_get_monotonic_seconds() - start);
    bool has_diverged = state->report->flakiness && confirmation->original.count > 1;
    gnaw_copy_cases(&minimizer->best, &confirmation->original);
    minimizer->forks_per_candidate =
        round > 0 || state->finding->failure.kind == GNAW_FAILURE_MEMORY;
    if (state->config->should_shrink && !has_diverged) gnaw_minimize_case_values(minimizer);
    if (gnaw_confirm_best(confirmation)) {
      state->report->state = has_diverged ? GNAW_FINDING_FLAKY : GNAW_FINDING_CONFIRMED;
      if (!has_diverged) gnaw_check_repeatability(confirmation);
      return;
    }
    if (gnaw_is_interrupted()) return;
    gnaw_clear_cases(&minimizer->best);
    minimizer->has_improved = false;
  }
  state->report->shrinking.has_run = false;
  gnaw_mark_intermittent(confirmation);
}

static bool is_source_in_corpus(const struct triage_state *state) {
  const char *source = state->report->source_path, *directory = state->files.directory;
  size_t length = strlen(directory) - gnaw_has_suffix(directory, "/");
  return gnaw_is_case_path(source) && strncmp(source, directory, length) == 0 &&
         source[length] == '/';
}

/* The checkpoints are removed only when the final case is on disk. An interrupted run keeps both.
 */
static void save_finding(struct triage_state *state, const gnaw_case_sequence *cases) {
  struct gnaw_finding_report *report = state->report;
  struct gnaw_case_files *files = &state->files;
  if (report->state == GNAW_FINDING_UNCONFIRMED) {
    if (state->minimizer->has_improved) save_checkpoint(state);
    const char *path = files->best.path       ? files->best.path
                       : files->original.path ? files->original.path
                                              : report->source_path;
    report->saved_path = path ? gnaw_duplicate_text(path) : nullptr;
  } else if (gnaw_needs_full_report(report)) {
    bool is_unchanged = is_source_in_corpus(state) && report->shrinking.steps == 0;
    report->saved_path = is_unchanged
                             ? gnaw_duplicate_text(report->source_path)
                             : gnaw_save_final_case(files, state->finding->failure.name, cases);
  }
  if (gnaw_needs_full_report(report) && !report->saved_path)
    report->save_error =
        gnaw_format_text("%s: %s", files->directory, strerror(files->error_number));
  else if (report->state != GNAW_FINDING_UNCONFIRMED)
    gnaw_remove_checkpoints(files);
}

/* Returns the replay command's arguments, which end with nullptr. */
static struct gnaw_string_list make_replay_arguments(const struct gnaw_triage_config *config,
                                                     const char *path) {
  struct gnaw_string_list arguments = {};
  for (size_t i = 0; i < config->replay_arguments.count; i++)
    gnaw_push_string(&arguments, config->replay_arguments.items[i]);
  GNAW_PUSH(&arguments, gnaw_format_text("%s%s", *path == '-' ? "./" : "", path));
  if (config->harness_arguments.count > 0) gnaw_push_string(&arguments, "-ignore_remaining_args=1");
  for (size_t i = 0; i < config->harness_arguments.count; i++)
    gnaw_push_string(&arguments, config->harness_arguments.items[i]);
  GNAW_PUSH(&arguments, nullptr);
  return arguments;
}

static char *format_replay_command(const struct gnaw_triage_config *config, const char *path) {
  struct gnaw_string_list arguments = make_replay_arguments(config, path);
  struct gnaw_byte_buffer command = {};
  for (char **argument = arguments.items; *argument; argument++) {
    if (argument > arguments.items) gnaw_append_text(&command, " ");
    gnaw_print_shell_word(&command, *argument);
  }
  gnaw_free_string_list(&arguments);
  return command.data;
}

/* A fork has none of the program's other threads, so a case that needs one fails only in a worker.
 * Its replay runs in the program's own process, and passes. */
static bool is_caused_by_missing_threads(const struct triage_state *state, const char *path) {
  if (!gnaw_has_threads_before_fork() || state->finding->failure.kind == GNAW_FAILURE_SANITIZER ||
      state->report->state != GNAW_FINDING_CONFIRMED || state->report->case_count > 1)
    return false;
  if (!state->config->can_run_replay || !path || access(path, R_OK) != 0)
    return state->finding->failure.kind == GNAW_FAILURE_HANG && state->confirmation.was_blocked;
  struct gnaw_string_list arguments = make_replay_arguments(state->config, path);
  struct gnaw_byte_buffer output = {};
  bool has_passed =
      gnaw_run_subprocess((const char *const *)arguments.items, &output, true, nullptr) == 0;
  gnaw_free_buffer(&output);
  gnaw_free_string_list(&arguments);
  return has_passed && !state->report->is_expected;
}

static bool finalize_finding(struct triage_state *state, struct gnaw_error *error) {
  struct gnaw_finding_report *report = state->report;
  const struct gnaw_failure *failure = &state->finding->failure;
  const gnaw_case_sequence *cases =
      state->minimizer->best.count ? &state->minimizer->best : &state->confirmation.original;
  if (gnaw_is_interrupted() &&
      (report->state == GNAW_FINDING_NEW || report->state == GNAW_FINDING_FLAKY))
    report->state = GNAW_FINDING_UNCONFIRMED;
  state->has_checked_known_bugs = true;
  if (gnaw_needs_full_report(report)) check_identity(state);
  report->is_expected = gnaw_is_expected_failure(state->property, failure);
  report->case_count = cases->count;
  report->suggests_sanitizer = (report->state == GNAW_FINDING_FLAKY || cases->count > 1) &&
                               failure->kind == GNAW_FAILURE_SIGNAL &&
                               !gnaw_sanitizer.get_shadow_mapping;
  gnaw_format_cases(&report->case_text, state->property->name, cases);
  gnaw_describe_failure(&report->failure, failure);
  const char *original_path =
      state->files.original.path ? state->files.original.path : report->source_path;
  if (is_caused_by_missing_threads(state, original_path)) {
    report->state = GNAW_FINDING_DROPPED;
    return gnaw_set_error(
        error,
        "%s: %s, in a worker process, which is a fork and has none of the threads that the "
        "program started earlier. Start those threads in the property's .setup function, or in "
        "LLVMFuzzerInitialize. The case is %s",
        state->property->name, report->failure.summary,
        original_path ? original_path : "not saved");
  }
  if (state->should_save) save_finding(state, cases);
  const char *replay_path = state->config->should_save ? report->saved_path : report->source_path;
  if (replay_path) report->replay_command = format_replay_command(state->config, replay_path);
  return true;
}

bool gnaw_triage_finding(const struct gnaw_triage_config *config, struct gnaw_worker *worker,
                         struct gnaw_findings *findings, struct gnaw_finding *finding,
                         const struct gnaw_input_log *input_log, struct gnaw_error *error) {
  const struct gnaw_property_ *property = gnaw_get_worker_property(worker);
  double start = gnaw_get_monotonic_seconds();
  struct triage_state state = {
      .config = config,
      .property = property,
      .finding = finding,
      .report = finding->report,
      .confirmation = {.minimizer = {.worker = worker,
                                     .finding = finding,
                                     .findings = findings,
                                     .deadline = start + config->shrink_seconds},
                       .full_limits = worker->config.limits},
      .files = {.directory = findings->result->corpus_directory, .property_name = property->name},
      .next_checkpoint_seconds = start + MIN_CHECKPOINT_INTERVAL_SECONDS,
      .should_save = config->should_save && !gnaw_is_expected_failure(property, &finding->failure)};
  state.minimizer = &state.confirmation.minimizer;
  gnaw_case_sequence *original = &state.confirmation.original;
  if (finding->failure.kind == GNAW_FAILURE_CHECK) gnaw_prestart_worker(worker);
  gnaw_append_case(original, &finding->original);
  gnaw_format_cases(&state.report->original_case_text, property->name, original);
  if (state.should_save && !is_source_in_corpus(&state))
    gnaw_save_original_case(&state.files, finding->failure.name, original);
  /* LSan symbolizes every leak. Workers that inherit a running symbolizer need not start one. */
  if (finding->failure.kind == GNAW_FAILURE_LEAK && gnaw_sanitizer.symbolize)
    gnaw_sanitizer.symbolize(__builtin_return_address(0), "%f", (char[256]){}, 256);

  worker->on_wait = handle_shrinking_wait;
  worker->wait_context = &state;
  shrink_and_confirm(&state, input_log);
  if (state.confirmation.is_intermittent)
    gnaw_triage_intermittent(&state.confirmation, config->should_shrink);
  worker->on_wait = nullptr;
  gnaw_kill_worker(worker);
  worker->config.limits = state.confirmation.full_limits;
  state.report->shrinking.seconds = gnaw_get_monotonic_seconds() - start;
  bool is_real = finalize_finding(&state, error);
  gnaw_free_confirmation(&state.confirmation);
  gnaw_free_case_files(&state.files);
  return is_real;
}
