/* The settings and the results of one scan. */
#ifndef GNAW_TOOL_SCAN_RUN_SCAN_STATE_H
#define GNAW_TOOL_SCAN_RUN_SCAN_STATE_H

#include "tool/scan/plan/failing_case.h"

static constexpr char SCAN_ASAN_OPTIONS[] =
    "symbolize=0:allocator_may_return_null=1:max_allocation_size_mb=512:"
    "detect_stack_use_after_return=1";

/* The base name of the generated file of properties, as stack frames show it. */
static constexpr char PROPERTIES_FILE_NAME[] = "gnaw-properties.c";

struct scan_config {
  unsigned rules;
  uint64_t seed, case_count;
  double timeout_seconds;
  size_t job_count;
  bool keeps_going; /* some failures will not fail the scan, so none may end a search */
};

struct scan_frame {
  const char *function_name, *location;
};

static inline bool is_generated_frame(const struct scan_frame *frame) {
  return strstr(frame->location, PROPERTIES_FILE_NAME);
}

struct scan_finding {
  const struct test_spec *spec;
  const struct test_spec *check;  /* the last step of a state machine, or else `spec` */
  struct scan_function *function; /* to which it is attributed */
  enum scan_rule rule;
  const char *kind;
  struct failing_case failing;
  GNAW_VECTOR(struct scan_frame) stack;
  const char *suppression_reason; /* if set, it is reported as a remark */
  bool is_informational;          /* a remark that follows from another finding */

  /* Verification sets these. */
  scan_function_list called_functions; /* one for each call */
  string_list call_log;

  /* Triage and the report set these. */
  enum scan_level severity, confidence;
  const char *detail, *location;
  const char *identity; /* distinguishes the bugs of one function and rule; may be nullptr */
  bool is_known;
  const char *reproducer_path, *regression_path, *build_command;
};
typedef GNAW_VECTOR(struct scan_finding) scan_finding_list;

struct scan_state {
  struct scan_config config;
  struct scan_library *library;
  test_spec_list specs;
  string_list compiler, objects;
  const char *properties_program;
  uint64_t executed_case_count;
  size_t line_count, reached_line_count; /* of the library's lines that have code */
  scan_finding_list findings;
};

/* Whether `finding` is a remark that leaves a failure unexplained or a rule untested. */
static inline bool is_inconclusive(const struct scan_finding *finding) {
  return finding->suppression_reason && !finding->is_informational;
}

static inline bool is_on_stack(const struct scan_finding *finding,
                               const struct scan_function *function) {
  FOR_EACH(frame, finding->stack) {
    if (g_str_equal(frame->function_name, function->name)) return true;
  }
  return false;
}

#endif
