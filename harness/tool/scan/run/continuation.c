#include "tool/scan/run/continuation.h"

#include "tool/scan/infer/handles.h"

static struct property_run repeat_run(struct property_run run) {
  struct property_run next = {.spec = run.spec, .ignores_leaks = run.ignores_leaks};
  append_strings(&next.disabled_steps, run.disabled_steps);
  return next;
}

static void continue_past_bugs(property_run_list *next_runs, struct property_run run,
                               const char *known_bugs) {
  run = repeat_run(run);
  run.known_bugs = known_bugs;
  GNAW_PUSH(next_runs, run);
}

/* The last step of a shrunk case is necessary for its bug. Returns that step, or a likelier one. */
static const struct test_spec *find_culprit(const struct scan_finding *finding) {
  const struct scan_machine *machine = finding->spec->machine;
  const string_list chosen = finding->failing.chosen_steps, sequence = finding->failing.sequence;
  const struct test_spec *last_chosen = find_step(machine, chosen.items[chosen.count - 1]);
  if (last_chosen != finding->check && is_on_stack(finding, last_chosen->function))
    return last_chosen;
  if (finding->failing.faulty_step) return find_step(machine, finding->failing.faulty_step);
  /* In a use after free, it is the step that freed the block. */
  const struct test_spec *previous =
      sequence.count > 1 ? find_step(machine, sequence.items[sequence.count - 2]) : nullptr;
  return contains_word(finding->kind, "free") && previous && !previous->function->is_constructor &&
                 !is_insertion(previous->function) && is_on_stack(finding, finding->check->function)
             ? previous
             : finding->check;
}

static bool is_last_provider(const struct test_spec *step, string_list disabled_steps) {
  const struct scan_parameter *created = get_created_handle(step->function);
  if (!created || !g_str_equal(step->name, step->function->name)) return false;
  bool is_provider = false;
  FOR_EACH(provider, created->handle->providers) {
    is_provider |= *provider == step->function;
    if (*provider != step->function && !contains_string(disabled_steps, (*provider)->name))
      return false;
  }
  return is_provider;
}

/* The search continues without the failing step. Other bugs may need a step that creates an object
 * or inserts data, so it also continues briefly with such a step. */
static void continue_sequence(property_run_list *next_runs, struct property_run run,
                              const struct scan_finding *finding, const char *known_bugs) {
  const struct test_spec *culprit =
      finding->failing.sequence.count ? find_culprit(finding) : nullptr;
  const bool is_needed = !culprit || is_last_provider(culprit, run.disabled_steps) ||
                         contains_string(run.disabled_steps, culprit->name);
  if (is_needed || (is_insertion(culprit->function) && finding->rule == RULE_CRASH))
    continue_past_bugs(next_runs, run, known_bugs);
  if (is_needed) return;
  run = repeat_run(run);
  FOR_EACH(step, run.spec->machine->steps) {
    const bool calls_culprit =
        step->function == culprit->function || step->inverse == culprit->function;
    if (step == culprit || (calls_culprit && culprit->rule == RULE_CRASH))
      GNAW_PUSH(&run.disabled_steps, step->name);
  }
  GNAW_PUSH(next_runs, run);
}

void schedule_continuation(property_run_list *next_runs, struct property_run run,
                           const struct scan_finding *finding, const char *known_bugs) {
  const bool is_sequence = is_sequence_spec(run.spec);
  if (run.known_bugs || (!is_sequence && run.spec->rule != RULE_CRASH)) return;
  if (finding->rule == RULE_LEAK && !run.ignores_leaks && !finding->failing.faulty_step) {
    run = repeat_run(run);
    run.ignores_leaks = true;
    GNAW_PUSH(next_runs, run);
    return;
  }
  /* An assertion may only state a precondition. */
  if (g_str_equal(finding->kind, "assert") && !is_sequence)
    continue_past_bugs(next_runs, run, known_bugs);
  if (is_sequence) continue_sequence(next_runs, run, finding, known_bugs);
}
