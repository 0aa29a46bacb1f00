#include "triage/confirm.h"

#include "crash/bug_identity.h"
#include "trace/structure.h"
#include "triage/divergence.h"

#include <stdlib.h>

constexpr int FLAKY_RETRY_COUNT = 30;
constexpr size_t MAX_REPORTED_OUTPUT_SIZE = 64 << 10;
/* Of the timeout, for the reported run of a case that has exceeded all of it before. */
constexpr double REPEATED_TIMEOUT_FRACTION = 0.1;

static void mark_flaky(struct gnaw_finding_report *report, const char *reason) {
  if (!report->flakiness) report->flakiness = gnaw_duplicate_text(reason);
  report->state = GNAW_FINDING_FLAKY;
}

void gnaw_mark_intermittent(struct gnaw_confirmation *confirmation) {
  struct gnaw_finding_report *report = confirmation->minimizer.finding->report;
  confirmation->is_intermittent = !report->flakiness;
  mark_flaky(report, "the case fails in some fresh processes and passes in others");
}

static bool record_divergence(struct gnaw_finding_report *report, const struct gnaw_trace *first,
                              const struct gnaw_trace *second) {
  char *description = gnaw_describe_divergence(first, second);
  if (!description) return false;
  free(report->flakiness);
  report->flakiness = description;
  return true;
}

static bool find_earlier_cases(struct gnaw_confirmation *confirmation,
                               const struct gnaw_input_log *input_log) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  gnaw_slice_list inputs = {};
  if (minimizer->finding->failure.kind == GNAW_FAILURE_LEAK)
    gnaw_list_leak_candidates(input_log, &inputs);
  bool is_found = inputs.count > 0 && gnaw_minimize_sequence(minimizer, &inputs);
  if (!is_found) {
    inputs.count = 0;
    gnaw_list_logged_inputs(input_log, &inputs);
    GNAW_PUSH(&inputs, gnaw_get_choices(&minimizer->finding->original));
    is_found = gnaw_minimize_sequence(minimizer, &inputs);
  }
  free(inputs.items);
  if (is_found) gnaw_copy_cases(&confirmation->original, &minimizer->best);
  return is_found;
}

/* The case has just passed alone. Returns whether `original` now holds cases that do fail. */
static bool diagnose_pass(struct gnaw_confirmation *confirmation,
                          const struct gnaw_input_log *input_log) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  struct gnaw_finding *finding = minimizer->finding;
  if (finding->requires_isolated_reproduction) {
    finding->report->state = GNAW_FINDING_DROPPED;
    return false;
  }
  minimizer->worker->config.limits = confirmation->full_limits;
  bool is_quick_to_retry = finding->failure.kind < GNAW_FAILURE_LEAK;
  for (int i = 0; i < FLAKY_RETRY_COUNT && is_quick_to_retry; i++) {
    if (gnaw_rerun_cases(minimizer, &confirmation->original, GNAW_RUN_IN_NEW_PROCESS, nullptr) !=
        GNAW_EXIT_KIND_FAILED)
      continue;
    gnaw_mark_intermittent(confirmation);
    return false;
  }
  if (input_log && find_earlier_cases(confirmation, input_log)) return true;
  mark_flaky(finding->report,
             "the case passes in a fresh process, alone and after the cases before it");
  return false;
}

bool gnaw_confirm_original(struct gnaw_confirmation *confirmation,
                           const struct gnaw_input_log *input_log) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  struct gnaw_finding *finding = minimizer->finding;
  gnaw_case_sequence *original = &confirmation->original, *rerun = &confirmation->rerun;
  enum gnaw_exit_kind exit_kind =
      gnaw_rerun_cases(minimizer, original, GNAW_RUN_IN_NEW_PROCESS, rerun);
  if (exit_kind == GNAW_EXIT_KIND_INTERRUPTED) return false;
  bool has_diverged =
      rerun->count == original->count && !finding->requires_isolated_reproduction &&
      record_divergence(finding->report, gnaw_get_last_case(original), gnaw_get_last_case(rerun));
  if (exit_kind != GNAW_EXIT_KIND_FAILED) return diagnose_pass(confirmation, input_log);
  finding->failure = *gnaw_get_worker_failure(minimizer->worker);
  if (has_diverged)
    finding->report->state = GNAW_FINDING_FLAKY;
  else
    gnaw_copy_cases(original, rerun);
  return !has_diverged;
}

/* Fills the symbolizer's cache with one process for many addresses. */
static void symbolize_notes(const struct gnaw_trace *trace) {
  for (uint32_t i = 0; i < trace->note_count;) {
    struct gnaw_stack batch = {};
    for (; i < trace->note_count && batch.count < GNAW_MAX_FRAMES; i++)
      if (trace->notes[i].code_address)
        batch.addresses[batch.count++] = trace->notes[i].code_address;
    gnaw_get_user_frames(&batch, &(struct gnaw_frames){});
  }
}

static void record_notes(struct gnaw_finding_report *report, const struct gnaw_trace *trace) {
  symbolize_notes(trace);
  for (uint32_t i = 0; i < trace->note_count; i++) {
    struct gnaw_byte_buffer note = {};
    gnaw_print_note(&note, trace, &trace->notes[i], gnaw_print_code_address);
    GNAW_PUSH(&report->notes, note.data);
  }
}

/* Whether `best` is the very case that has already exceeded the full timeout. */
static bool has_best_timed_out(const struct gnaw_minimizer *minimizer) {
  const struct gnaw_finding *finding = minimizer->finding;
  return finding->original_failure.kind == GNAW_FAILURE_HANG &&
         !finding->requires_isolated_reproduction && minimizer->best.count == 1 &&
         gnaw_are_slices_equal(gnaw_get_choices(gnaw_get_last_case(&minimizer->best)),
                               gnaw_get_choices(&finding->original));
}

bool gnaw_confirm_best(struct gnaw_confirmation *confirmation) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  struct gnaw_finding *finding = minimizer->finding;
  gnaw_case_sequence *best = &minimizer->best, *rerun = &confirmation->rerun;
  bool has_timed_out = has_best_timed_out(minimizer);
  minimizer->worker->config.limits = confirmation->full_limits;
  if (has_timed_out) minimizer->worker->config.limits.timeout_seconds *= REPEATED_TIMEOUT_FRACTION;
  unsigned flags = GNAW_RUN_IN_NEW_PROCESS | GNAW_RUN_WITH_NOTES | GNAW_RUN_WITH_FULL_REPORT;
  if (gnaw_rerun_cases(minimizer, best, flags, rerun) != GNAW_EXIT_KIND_FAILED ||
      rerun->count != best->count)
    return false;
  const struct gnaw_failure *failure = gnaw_get_worker_failure(minimizer->worker);
  /* A case that exceeds a short timeout may, given longer, run out of memory or stack instead. */
  if (finding->failure.kind != GNAW_FAILURE_HANG && !gnaw_is_same_bug(&finding->failure, failure))
    return false;
  struct gnaw_trace *shrunk = gnaw_get_last_case(best), *reported = gnaw_get_last_case(rerun);
  if (best->count == 1 && record_divergence(finding->report, shrunk, reported)) return false;
  for (uint32_t i = 0; i < shrunk->draw_count && i < reported->draw_count; i++)
    reported->draws[i].flags |= shrunk->draws[i].flags & (GNAW_FREE_VALUE | GNAW_SAMPLED_VALUE);
  record_notes(finding->report, reported);
  gnaw_copy_cases(best, rerun);
  finding->failure = *failure;
  if (has_timed_out && failure->kind == GNAW_FAILURE_HANG)
    finding->failure.text = finding->original_failure.text;
  confirmation->was_blocked = minimizer->worker->was_blocked;
  gnaw_read_worker_output(minimizer->worker, MAX_REPORTED_OUTPUT_SIZE, &finding->report->output);
  return true;
}

void gnaw_free_confirmation(struct gnaw_confirmation *confirmation) {
  gnaw_free_minimizer(&confirmation->minimizer);
  gnaw_free_cases(&confirmation->original);
  gnaw_free_cases(&confirmation->rerun);
}
