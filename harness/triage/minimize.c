#include "triage/minimize.h"

#include "crash/bug_identity.h"
#include "execution/raw_target.h"
#include "shrinker/shrinker.h"
#include "system/clock.h"
#include "triage/harness_mutator.h"
#include "worker/requests.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_FINDINGS = 64;
constexpr size_t MAX_SEQUENCE_ATTEMPTS = 400;
constexpr size_t MAX_SHRUNK_CASES = 16;

static enum gnaw_exit_kind run_sequence(struct gnaw_minimizer *minimizer,
                                        const gnaw_slice_list *inputs, unsigned flags,
                                        gnaw_case_sequence *traces) {
  bool is_leak = minimizer->finding->failure.kind == GNAW_FAILURE_LEAK;
  enum gnaw_exit_kind exit_kind = GNAW_EXIT_KIND_PASSED;
  if (traces) gnaw_clear_cases(traces);
  for (size_t i = 0; i < inputs->count && exit_kind <= GNAW_EXIT_KIND_DISCARDED; i++) {
    struct gnaw_encoded_input input = {.format = GNAW_FORMAT_CHOICES, .bytes = inputs->items[i]};
    bool checks_leaks = is_leak && i + 1 == inputs->count;
    exit_kind =
        gnaw_execute_in_worker(minimizer->worker, &input,
                               checks_leaks ? GNAW_LEAK_CHECK_NOW : GNAW_LEAK_CHECK_NEVER, flags);
    flags &= ~(unsigned)GNAW_RUN_IN_NEW_PROCESS;
    if (traces) gnaw_append_case(traces, gnaw_get_worker_trace(minimizer->worker));
  }
  return exit_kind;
}

static gnaw_slice_list *make_candidate(struct gnaw_minimizer *minimizer,
                                       const gnaw_case_sequence *cases) {
  minimizer->candidate.count = 0;
  for (size_t i = 0; i < cases->count; i++)
    GNAW_PUSH(&minimizer->candidate, gnaw_get_choices(&cases->items[i]));
  return &minimizer->candidate;
}

enum gnaw_exit_kind gnaw_rerun_cases(struct gnaw_minimizer *minimizer,
                                     const gnaw_case_sequence *cases, unsigned flags,
                                     gnaw_case_sequence *traces) {
  return run_sequence(minimizer, make_candidate(minimizer, cases), flags, traces);
}

static bool has_hit_bug(const struct gnaw_minimizer *minimizer, enum gnaw_exit_kind exit_kind) {
  return exit_kind == GNAW_EXIT_KIND_FAILED &&
         gnaw_is_same_bug(&minimizer->finding->failure, gnaw_get_worker_failure(minimizer->worker));
}

unsigned gnaw_count_failing_runs(struct gnaw_minimizer *minimizer, const gnaw_case_sequence *cases,
                                 unsigned run_count) {
  unsigned failure_count = 0;
  for (unsigned i = 0; i < run_count; i++)
    failure_count += has_hit_bug(
        minimizer, gnaw_rerun_cases(minimizer, cases, GNAW_RUN_IN_NEW_PROCESS, nullptr));
  return failure_count;
}

static bool should_stop_minimizing(const struct gnaw_minimizer *minimizer) {
  minimizer->worker->on_wait(minimizer->worker->wait_context);
  return gnaw_get_monotonic_seconds() > minimizer->deadline || gnaw_is_interrupted();
}

/* Removes the inputs in [start, end), and those after the failing one, if the bug remains. */
static bool try_removing_inputs(struct gnaw_minimizer *minimizer, gnaw_slice_list *inputs,
                                size_t start, size_t end) {
  gnaw_slice_list *candidate = &minimizer->candidate;
  candidate->count = 0;
  for (size_t i = 0; i < inputs->count; i++)
    if (i < start || i >= end) GNAW_PUSH(candidate, inputs->items[i]);
  minimizer->finding->report->shrinking.executions++;
  if (candidate->count == 0 ||
      !has_hit_bug(minimizer, run_sequence(minimizer, candidate, GNAW_RUN_IN_NEW_PROCESS, nullptr)))
    return false;
  inputs->count =
      GNAW_MIN(candidate->count, (size_t)minimizer->worker->config.shared->requests.count);
  memcpy(inputs->items, candidate->items, inputs->count * sizeof *inputs->items);
  return true;
}

bool gnaw_minimize_sequence(struct gnaw_minimizer *minimizer, gnaw_slice_list *inputs) {
  if (!try_removing_inputs(minimizer, inputs, 0, 0)) return false;
  struct gnaw_shrink_report *shrinking = &minimizer->finding->report->shrinking;
  /* The last case is the one that fails, except for a leak, which any of them may have caused. */
  size_t fixed_count = minimizer->finding->failure.kind != GNAW_FAILURE_LEAK, attempt_count = 0;
  for (size_t chunk = (inputs->count + 1) / 2;; chunk = (GNAW_MIN(chunk, inputs->count) + 1) / 2) {
    for (size_t start = 0; start < inputs->count && inputs->count > 1;) {
      if (attempt_count++ > MAX_SEQUENCE_ATTEMPTS || should_stop_minimizing(minimizer)) break;
      size_t end = GNAW_MIN(start + chunk, inputs->count - fixed_count);
      if (start < end && try_removing_inputs(minimizer, inputs, start, end))
        shrinking->steps++;
      else
        start += chunk;
    }
    if (chunk <= 1) break;
  }
  shrinking->is_cut_short |= attempt_count > MAX_SEQUENCE_ATTEMPTS;
  if (!has_hit_bug(minimizer, run_sequence(minimizer, inputs, GNAW_RUN_IN_NEW_PROCESS,
                                           &minimizer->candidate_traces)))
    return false;
  gnaw_copy_cases(&minimizer->best, &minimizer->candidate_traces);
  return minimizer->has_improved = true;
}

static void record_other_bug(struct gnaw_minimizer *minimizer) {
  const struct gnaw_failure *failure = gnaw_get_worker_failure(minimizer->worker);
  if (minimizer->findings->list.count < MAX_FINDINGS &&
      !gnaw_find_finding(minimizer->findings, failure, nullptr))
    gnaw_add_finding(minimizer->findings, failure, gnaw_get_worker_trace(minimizer->worker))
        ->requires_isolated_reproduction = true;
}

static enum gnaw_oracle_result run_candidate(void *context, struct gnaw_slice choices,
                                             const struct gnaw_trace **trace) {
  struct gnaw_minimizer *minimizer = context;
  if (should_stop_minimizing(minimizer)) return GNAW_ORACLE_STOP;
  gnaw_slice_list *candidate = make_candidate(minimizer, &minimizer->best);
  candidate->items[minimizer->case_index] = choices;
  bool is_single = candidate->count == 1;
  gnaw_case_sequence *traces = is_single ? nullptr : &minimizer->candidate_traces;
  unsigned flags = is_single && !minimizer->forks_per_candidate ? 0 : GNAW_RUN_IN_NEW_PROCESS;
  enum gnaw_exit_kind exit_kind = GNAW_EXIT_KIND_PASSED;
  for (unsigned i = 0; i <= minimizer->retry_count && exit_kind == GNAW_EXIT_KIND_PASSED; i++) {
    if (i > 0 && should_stop_minimizing(minimizer)) return GNAW_ORACLE_STOP;
    exit_kind = run_sequence(minimizer, candidate, flags, traces);
    minimizer->finding->report->shrinking.executions++;
  }
  *trace = traces && minimizer->case_index < traces->count
               ? &traces->items[minimizer->case_index]
               : gnaw_get_worker_trace(minimizer->worker);
  if (exit_kind == GNAW_EXIT_KIND_INTERRUPTED) return GNAW_ORACLE_STOP;
  if (exit_kind == GNAW_EXIT_KIND_PASSED) return GNAW_ORACLE_PASSED;
  if (exit_kind == GNAW_EXIT_KIND_DISCARDED) return GNAW_ORACLE_DISCARDED;
  bool has_run_all = is_single || traces->count == candidate->count;
  if (has_run_all && has_hit_bug(minimizer, exit_kind)) return GNAW_ORACLE_SAME_BUG;
  if (exit_kind == GNAW_EXIT_KIND_FAILED && is_single) record_other_bug(minimizer);
  return GNAW_ORACLE_OTHER;
}

static void record_improvement(void *context, const struct gnaw_trace *) {
  struct gnaw_minimizer *minimizer = context;
  minimizer->finding->report->shrinking.steps++;
  minimizer->has_improved = true;
}

static bool mutate_candidate(void *context, struct gnaw_mutator_call *call,
                             struct gnaw_byte_buffer *data) {
  const struct gnaw_minimizer *minimizer = context;
  return !should_stop_minimizing(minimizer) && gnaw_mutate_in_worker(minimizer->worker, call, data);
}

void gnaw_minimize_case_values(struct gnaw_minimizer *minimizer) {
  struct gnaw_shrink_report *shrinking = &minimizer->finding->report->shrinking;
  enum gnaw_failure_kind kind = minimizer->finding->failure.kind;
  const struct gnaw_raw_target *raw_target = gnaw_get_raw_target();
  struct gnaw_oracle oracle = {
      .run = run_candidate,
      .improved = record_improvement,
      .mutate = raw_target && raw_target->mutate ? mutate_candidate : nullptr,
      .context = minimizer,
      .failures_are_slow =
          kind == GNAW_FAILURE_HANG || kind == GNAW_FAILURE_MEMORY || kind == GNAW_FAILURE_LEAK};
  size_t count = minimizer->best.count;
  shrinking->has_run = true;
  shrinking->is_cut_short |= count > MAX_SHRUNK_CASES;
  /* Shrinking one case may let another shrink further, so repeat until none changes. */
  for (size_t i = 0, unchanged_count = 0; unchanged_count < count && count <= MAX_SHRUNK_CASES;
       i++) {
    minimizer->case_index = count - 1 - i % count;
    struct gnaw_shrink_result result =
        gnaw_shrink(&minimizer->best.items[minimizer->case_index], &oracle, count == 1);
    unchanged_count = result.steps ? 1 : unchanged_count + 1;
    shrinking->is_cut_short |= result.is_cut_short;
    if (shrinking->is_cut_short) break;
  }
}

void gnaw_free_minimizer(struct gnaw_minimizer *minimizer) {
  gnaw_free_cases(&minimizer->best);
  gnaw_free_cases(&minimizer->candidate_traces);
  free(minimizer->candidate.items);
}
