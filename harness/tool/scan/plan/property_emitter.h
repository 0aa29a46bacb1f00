/* The state of the emission of one property's statements. */
#ifndef GNAW_TOOL_SCAN_PLAN_PROPERTY_EMITTER_H
#define GNAW_TOOL_SCAN_PLAN_PROPERTY_EMITTER_H

#include "tool/emit/emitter.h"
#include "tool/scan/plan/test_spec.h"

struct property_emitter {
  struct emitter code;
  struct emitter definitions;   /* at file scope, before the property */
  const char *name;             /* of the property, which prefixes those definitions */
  const struct test_spec *spec; /* in a state machine, the current step */
  bool logs_calls;              /* as a reproducer does */
  bool is_in_same_answer;       /* inside GNAW_SAME_ANSWER */
};

/* One call. A handle is a variable that points to a struct scan_object.
 * The values are indexed like the parameters, and the result is at RESULT_INDEX. */
static constexpr size_t RESULT_INDEX = MAX_PARAMETER_COUNT;
struct scan_call {
  const struct scan_function *function;
  struct c_expression inputs[RESULT_INDEX + 1]; /* as drawn */
  struct c_expression values[RESULT_INDEX + 1]; /* as passed, and as the call left them */
  const char *pointers[RESULT_INDEX + 1];       /* those that the call returned, before any copy */
  const char *result;                           /* the variable that holds it, or nullptr */
  const char *on_failure;      /* the statement for a failed call, or nullptr to continue */
  const char *output_capacity; /* overrides the capacity of the main output, if set */
};

/* Precedes the code for a function, so that a compiler's error can be attributed to it. */
static constexpr char SUBJECT_COMMENT[] = "/* Calls ";

static inline void emit_subject_comment(struct emitter *code,
                                        const struct scan_function *function) {
  emit_line(code, "%s%s. */", SUBJECT_COMMENT, function->name);
}

static inline size_t get_parameter_index(const struct scan_call *call,
                                         const struct scan_parameter *parameter) {
  return parameter == &call->function->result
             ? RESULT_INDEX
             : (size_t)(parameter - call->function->parameters.items);
}

static inline struct c_expression *get_call_input(struct scan_call *call,
                                                  const struct scan_parameter *parameter) {
  return &call->inputs[get_parameter_index(call, parameter)];
}

static inline struct c_expression *get_call_value(struct scan_call *call,
                                                  const struct scan_parameter *parameter) {
  return &call->values[get_parameter_index(call, parameter)];
}

#endif
