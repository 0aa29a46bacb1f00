#include "tool/scan/plan/planner.h"

#include "tool/scan/infer/handles.h"
#include "tool/scan/plan/applicability.h"
#include "tool/scan/plan/handle_rules.h"
#include "tool/scan/plan/inverses.h"

/* The most labels that a choice can have. */
static constexpr size_t MAX_MACHINE_STEP_COUNT = 256;

struct scan_planner {
  const struct scan_library *library;
  unsigned rules;
  test_spec_list specs;
  GHashTable *inverse_index;
};

static bool is_rule_enabled(const struct scan_planner *planner, const struct test_spec *spec) {
  const unsigned safety_rules = 1U << RULE_CRASH | 1U << RULE_LEAK | 1U << RULE_HANG;
  const unsigned allowed =
      is_sequence_spec(spec)
          ? 0
          : spec->function->allowed_rules | (spec->inverse ? spec->inverse->allowed_rules : 0);
  return planner->rules & ~allowed & (spec->rule == RULE_CRASH ? safety_rules : 1U << spec->rule) &&
         (spec->rule != RULE_ALLOCATION || planner->library->handles_failed_allocations);
}

static const char *format_spec_name(const char *subject, enum scan_rule rule) {
  return format_text("%s_%s", subject, scan_rules[rule].property_suffix);
}

static void push_spec(struct scan_planner *planner, struct test_spec spec) {
  FOR_EACH(function, planner->library->functions)
    (*function)->is_scanned |= covers_function(&spec, *function);
  if (spec.inverse) spec.inverse->is_scanned = true;
  GNAW_PUSH(&planner->specs, spec);
}

static void add_spec(struct scan_planner *planner, struct test_spec spec) {
  if (!spec.name) spec.name = format_spec_name(spec.function->name, spec.rule);
  if (is_rule_enabled(planner, &spec)) push_spec(planner, spec);
}

static void plan_function(struct scan_planner *planner, struct scan_function *function) {
  if (function->input && function->output && !(function->effects & EFFECT_SHARED_STATE))
    find_inverse(planner->inverse_index, function);
  if (function->inverse)
    add_spec(planner, (struct test_spec){.rule = RULE_ROUND_TRIP,
                                         .function = function,
                                         .inverse = function->inverse});
  for (enum scan_rule rule = 0; function->is_selected && rule < RULE_COUNT; rule++)
    if (is_rule_applicable(rule, function))
      add_spec(planner, (struct test_spec){.rule = rule, .function = function});
}

/* ---- Providers ----------------------------------------------------------------------------- */

static bool is_available(const struct scan_handle *handle) {
  return handle->providers.count || handle->is_zero_initialized;
}

/* Returns a handle that `function` takes and that nothing provides, or nullptr. */
static const struct scan_handle *find_unavailable_input(const struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (is_handle_input(parameter) && !is_available(parameter->handle)) return parameter->handle;
  }
  return nullptr;
}

static scan_function_list list_providers(const struct scan_handle *handle, bool may_borrow) {
  scan_function_list providers = {};
  FOR_EACH(each, handle->users) {
    struct scan_function *function = *each;
    const struct scan_parameter *created = get_created_handle(function);
    const bool provides = function->is_constructor
                              ? function->handle == handle
                              : may_borrow && created && created->handle == handle;
    if (provides && is_callable(function) && !find_unavailable_input(function))
      GNAW_PUSH(&providers, function);
  }
  return providers;
}

/* A provider takes only types that became available before its own, so none calls itself. A type is
 * borrowed only if it cannot be constructed. */
static void choose_providers(const struct scan_library *library) {
  FOR_EACH(handle, library->handles) (*handle)->providers.count = 0;
  for (int idle_round_count = 0; idle_round_count < 2;) {
    const bool may_borrow = idle_round_count++;
    FOR_EACH(handle, library->handles) {
      if (is_available(*handle)) continue;
      (*handle)->providers = list_providers(*handle, may_borrow);
      if (is_available(*handle)) idle_round_count = 0;
    }
  }
}

static const struct scan_function *
find_uncallable_precondition(const struct scan_function *function) {
  bool needs_size = function->needs_element;
  FOR_EACH(parameter, function->parameters) needs_size |= parameter->is_element_index;
  if (needs_size && !is_callable(function->handle->size_function))
    return function->handle->size_function;
  return is_callable(function->guard) ? nullptr : function->guard;
}

static void skip_unreachable_functions(const struct scan_library *library) {
  FOR_EACH(function, library->functions) {
    if (!is_callable(*function)) continue;
    const struct scan_function *test = find_uncallable_precondition(*function);
    if (test) skip_function(*function, format_text("it needs %s, which is skipped", test->name));
  }
  choose_providers(library);
  FOR_EACH(function, library->functions) {
    const struct scan_handle *missing = find_unavailable_input(*function);
    if (missing)
      skip_function(*function,
                    format_text("no function that creates a %s can be called", missing->name));
  }
}

/* ---- State machines ------------------------------------------------------------------------ */

static bool contains_handle(scan_handle_list handles, const struct scan_handle *handle) {
  FOR_EACH(other, handles) {
    if (*other == handle) return true;
  }
  return false;
}

static void add_connected_handles(scan_handle_list *handles, struct scan_handle *handle) {
  if (!handle || contains_handle(*handles, handle)) return;
  GNAW_PUSH(handles, handle);
  FOR_EACH(function, handle->users) {
    if (!is_callable(*function)) continue;
    add_connected_handles(handles, (*function)->result.handle);
    FOR_EACH(parameter, (*function)->parameters) add_connected_handles(handles, parameter->handle);
  }
}

/* Returns a machine with a step of `rule` for each function. */
static struct scan_machine *create_machine(const struct scan_planner *planner, const char *name,
                                           scan_handle_list handles, enum scan_rule rule) {
  struct scan_machine *machine = gnaw_allocate(1, sizeof *machine);
  *machine = (struct scan_machine){.name = name, .handles = handles};
  FOR_EACH(each, planner->library->functions) {
    struct scan_function *function = *each;
    if (is_callable(function) && contains_handle(handles, function->handle))
      GNAW_PUSH(&machine->steps, (struct test_spec){.name = function->name,
                                                    .rule = rule,
                                                    .function = function,
                                                    .machine = machine});
  }
  return machine;
}

/* Returns whether it added a check to the machine's sequences. */
static bool add_check_steps(const struct scan_planner *planner, struct scan_machine *machine) {
  bool has_added = false;
  for (size_t i = 0, call_count = machine->steps.count; i < call_count; i++)
    for (enum scan_rule rule = RULE_ROUND_TRIP; rule < RULE_COUNT; rule++) {
      struct scan_function *function = machine->steps.items[i].function;
      struct test_spec step = {
          .name = format_spec_name(function->name, rule), .rule = rule, .function = function};
      if (!function->is_selected || machine->steps.count >= MAX_MACHINE_STEP_COUNT ||
          !match_handle_rule(&step) || !is_rule_enabled(planner, &step))
        continue;
      step.machine = machine;
      has_added |= !is_standalone_step(&step);
      GNAW_PUSH(&machine->steps, step);
    }
  return has_added;
}

static void plan_machine(struct scan_planner *planner, scan_handle_list handles) {
  const char *name = handles.items[0]->name;
  struct scan_machine *machine =
      create_machine(planner, format_text("%s_step", name), handles, RULE_CRASH);
  bool is_selected = false, allocates = false, may_return_nan = false;
  FOR_EACH(step, machine->steps) {
    is_selected |= step->function->is_selected;
    allocates |= is_rule_applicable(RULE_ALLOCATION, step->function);
    may_return_nan |= is_rule_applicable(RULE_NAN, step->function) && step->function->object;
  }
  if (!is_selected) return;
  const bool has_checks = add_check_steps(planner, machine);
  FOR_EACH(step, machine->steps) {
    struct test_spec single = *step;
    single.step = step;
    single.name = nullptr;
    if (is_standalone_step(step) ||
        (step->rule == RULE_CRASH && step->function->is_selected && is_parser(step->function)))
      add_spec(planner, single);
  }
  struct test_spec spec = {.name = format_text("%s_survives_any_calls", name),
                           .rule = RULE_CRASH,
                           .function = machine->steps.items->function,
                           .machine = machine};
  (has_checks ? push_spec : add_spec)(planner, spec);
  spec.name = format_text("%s_calls_survive_failed_allocations", name);
  spec.rule = RULE_ALLOCATION;
  if (allocates) add_spec(planner, spec);
  if (!may_return_nan) return;
  spec.name = format_spec_name(name, spec.rule = RULE_NAN);
  spec.machine = create_machine(planner, format_text("%s_finite_step", name), handles, RULE_NAN);
  add_spec(planner, spec);
}

/* Visits each set of handle types that meet in some function. */
static void for_each_component(struct scan_planner *planner,
                               void (*visit)(struct scan_planner *, scan_handle_list)) {
  scan_handle_list visited = {};
  FOR_EACH(handle, planner->library->handles) {
    scan_handle_list component = {};
    if (contains_handle(visited, *handle)) continue;
    add_connected_handles(&component, *handle);
    FOR_EACH(member, component) GNAW_PUSH(&visited, *member);
    visit(planner, component);
  }
}

static void skip_excess_functions(struct scan_planner *planner, scan_handle_list handles) {
  const test_spec_list steps = create_machine(planner, "", handles, RULE_CRASH)->steps;
  for (size_t i = MAX_MACHINE_STEP_COUNT; i < steps.count; i++)
    skip_function(
        steps.items[i].function,
        format_text("its state machine has more than %zu functions", MAX_MACHINE_STEP_COUNT));
}

test_spec_list plan_tests(struct scan_library *library, unsigned rules) {
  struct scan_planner planner = {.library = library,
                                 .rules = rules,
                                 .inverse_index = create_inverse_index(library->functions)};
  for_each_component(&planner, skip_excess_functions);
  skip_unreachable_functions(library);
  if (!is_callable(library->setup)) library->setup = nullptr;
  FOR_EACH(function, library->functions) {
    (*function)->is_scanned = false;
    (*function)->inverse = nullptr;
  }
  FOR_EACH(function, library->functions) {
    if (is_callable(*function) && !(*function)->handle && *function != library->setup)
      plan_function(&planner, *function);
  }
  for_each_component(&planner, plan_machine);
  FOR_EACH(function, library->functions) {
    struct scan_function *free_function =
        (*function)->result.free_function
            ? find_function(library, (*function)->result.free_function)
            : nullptr;
    if (free_function && (*function)->is_scanned) free_function->is_scanned = true;
  }
  if (library->setup) library->setup->is_scanned = planner.specs.count > 0;
  return planner.specs;
}
