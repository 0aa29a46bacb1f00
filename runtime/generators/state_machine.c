/* State machines. A step stores its action's index in the whole table, and not among the enabled
 * actions, so it keeps its meaning when the steps before it change. */
#include "generators/fault_injection.h"
#include "generators/weighted_choices.h"

#include <setjmp.h>

struct state_machine {
  const char *location, *name;
  const gnaw_action *actions;
  void *state;
  struct gnaw_weighted_choices choices;
  struct gnaw_counter *counters[GNAW_MAX_LABELS];
};

/* Returns where the target of gnaw_skip_step is kept, or nullptr except on the case's thread. */
static jmp_buf **get_skip_target(void) {
  static thread_local char key; /* each scheduled thread has its own target */
  return gnaw_get_case_state(&key, sizeof(jmp_buf *));
}

static void register_actions(struct state_machine *machine) {
  for (size_t i = 0; i < machine->choices.count; i++) {
    const gnaw_action *action = &machine->actions[i];
    if (!action->name || !action->run)
      gnaw_raise_usage_error(machine->location, machine->name,
                             "action %zu needs a name and a function", i + 1);
    machine->choices.labels[i] = action->name;
    machine->counters[i] =
        gnaw_get_case_counter(GNAW_COUNTER_ACTION, action->name, machine->location);
    for (size_t earlier = 0; earlier < i && machine->counters[i]; earlier++)
      if (machine->counters[earlier] == machine->counters[i])
        gnaw_raise_usage_error(machine->location, machine->name, "two actions are named '%s'",
                               action->name);
  }
}

#define evaluate_preconditions GNAW_IGNORED_FRAME(evaluate_preconditions)
#define call_with_state GNAW_IGNORED_FRAME(call_with_state)
#define run_action GNAW_IGNORED_FRAME(run_action)

/* Returns whether any action is enabled. A mock that a precondition calls draws nothing. */
static bool evaluate_preconditions(struct state_machine *machine) {
  bool has_enabled_action = false, was_suspended = gnaw_suspend_draws(true);
  for (size_t i = 0; i < machine->choices.count; i++) {
    const gnaw_action *action = &machine->actions[i];
    gnaw_mark_arguments_initialized(1);
    bool is_enabled = !action->when || action->when(machine->state);
    machine->choices.is_disabled[i] = !is_enabled;
    machine->choices.weights[i] = is_enabled ? GNAW_MAX(action->weight, 1) : 0;
    has_enabled_action |= is_enabled;
  }
  gnaw_suspend_draws(was_suspended);
  return has_enabled_action;
}

static void call_with_state(void (*function)(void *), void *state) {
  gnaw_mark_arguments_initialized(1);
  if (function) function(state);
}

/* Returns false if the action called gnaw_skip_step. */
[[gnu::noinline]] static bool run_action(const gnaw_action *action, void *state,
                                         jmp_buf **skip_target) {
  jmp_buf target;
  if (_setjmp(target) != 0) {
    *skip_target = nullptr;
    return false;
  }
  *skip_target = &target;
  call_with_state(action->run, state);
  *skip_target = nullptr;
  return true;
}

void gnaw_skip_step_(const char *location) {
  jmp_buf **skip_target = get_skip_target();
  if (!skip_target || !*skip_target || !gnaw_can_draw())
    gnaw_raise_usage_error(location, nullptr,
                           "gnaw_skip_step must be called by an action of GNAW_STEPS, on the "
                           "property's thread");
  gnaw_note("step skipped");
  _longjmp(**skip_target, 1);
}

void gnaw_assert_steps_(const char *location, const char *name, size_t min, size_t max,
                        const gnaw_action *actions, size_t count, void (*invariant)(void *state),
                        void *state) {
  if (count - 1 >= GNAW_MAX_LABELS)
    gnaw_raise_usage_error(location, name,
                           "GNAW_STEPS needs an array, not a pointer, of 1 to 256 actions");
  struct state_machine machine; /* too large to zero in every case */
  machine.location = location;
  machine.name = name;
  machine.actions = actions;
  machine.state = state;
  machine.choices.count = count;
  register_actions(&machine);
  /* An action may run a state machine of its own. */
  jmp_buf *unused_target = nullptr, **skip_target = get_skip_target();
  if (!skip_target) skip_target = &unused_target;
  size_t scope_count = gnaw_count_fault_scopes();
  jmp_buf *outer_target = *skip_target;
  *skip_target = nullptr;
  call_with_state(invariant, state);
  uint64_t token = gnaw_repeat_(location, name, min, max);
  for (uint64_t step = 0; evaluate_preconditions(&machine) && gnaw_next_iteration_(token, step);
       step++) {
    size_t index = gnaw_draw_weighted_label(location, "action", &machine.choices,
                                            "the actions whose preconditions hold");
    if (run_action(&actions[index], state, skip_target))
      gnaw_mark_case_counter(machine.counters[index]);
    else
      gnaw_end_fault_scope_(&scope_count); /* the jump skipped the action's cleanup attributes */
    call_with_state(invariant, state);
  }
  gnaw_span_end_(token);
  *skip_target = outer_target;
}
