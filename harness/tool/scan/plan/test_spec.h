/* A test spec applies one rule to a function, a pair of functions or a state machine. It becomes
 * one property, or one step of a state machine. */
#ifndef GNAW_TOOL_SCAN_PLAN_TEST_SPEC_H
#define GNAW_TOOL_SCAN_PLAN_TEST_SPEC_H

#include "tool/scan/infer/library.h"
#include "tool/scan/infer/rules.h"

/* The bytes allocated for a buffer whose size is unknown. An overflow of a block of exactly this
 * size shows that the default was too small, not that the function is wrong. */
static constexpr size_t DEFAULT_BUFFER_SIZE = 20000;

/* The names of the draws with which a state machine selects its functions. */
static constexpr char PROVIDER_DRAW[] = "made_by";
static constexpr char STEP_DRAW[] = "call";
static constexpr char ALLOCATION_DRAW[] = "failing_allocation";

struct test_spec {
  const char *name;
  enum scan_rule rule; /* RULE_CRASH includes leaks and hangs */
  struct scan_function *function;
  struct scan_function *inverse;      /* that undoes or observes what `function` does, or nullptr */
  const struct scan_machine *machine; /* set if the property has handles */
  const struct test_spec *step;       /* the machine's only step, or nullptr to draw a sequence */
};
typedef GNAW_VECTOR(struct test_spec) test_spec_list;

/* The handle types that meet in some function, and a step for each call and check on them. A step
 * that only makes a call is named like its function. */
struct scan_machine {
  const char *name;
  scan_handle_list handles;
  test_spec_list steps;
};

/* Whether a step makes its own objects, and so is a property and not a part of a sequence. */
static inline bool is_standalone_step(const struct test_spec *step) {
  return step->rule == RULE_ROUND_TRIP || step->rule == RULE_SPLIT;
}

static inline const struct test_spec *find_step(const struct scan_machine *machine,
                                                const char *name) {
  FOR_EACH(step, machine->steps) {
    if (g_str_equal(step->name, name)) return step;
  }
  return nullptr;
}

static inline bool is_sequence_spec(const struct test_spec *spec) {
  return spec->machine && !spec->step;
}

/* Whether the property of `spec` exists to call `function`. */
static inline bool covers_function(const struct test_spec *spec,
                                   const struct scan_function *function) {
  return is_sequence_spec(spec) ? find_step(spec->machine, function->name) != nullptr
                                : spec->function == function;
}

#endif
