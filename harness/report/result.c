#include "report/result.h"

#include <stdlib.h>

enum gnaw_status gnaw_combine_status(enum gnaw_status a, enum gnaw_status b) {
  if (a == GNAW_STATUS_SKIPPED || b == GNAW_STATUS_SKIPPED) return GNAW_MIN(a, b);
  return a == GNAW_STATUS_PASSED || b == GNAW_STATUS_PASSED ? GNAW_MAX(a, b) : GNAW_MIN(a, b);
}

void gnaw_set_status(struct gnaw_property_result *result, enum gnaw_status status,
                     const char *format, ...) {
  if (result->status != GNAW_STATUS_PASSED &&
      (result->status <= status || status == GNAW_STATUS_PASSED))
    return;
  result->status = status;
  gnaw_truncate_buffer(&result->message, 0);
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(&result->message, format, arguments);
  va_end(arguments);
}

void gnaw_free_failure_report(struct gnaw_failure_report *failure) {
  for (size_t i = 0; i < failure->stack.count; i++) {
    free(failure->stack.items[i].function);
    free(failure->stack.items[i].location);
  }
  void *blocks[] = {failure->id,        failure->kind,   failure->summary,    failure->location,
                    failure->condition, failure->detail, failure->stack.items};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(blocks); i++) free(blocks[i]);
  *failure = (struct gnaw_failure_report){};
}

static void free_finding_report(struct gnaw_finding_report *finding) {
  gnaw_free_failure_report(&finding->failure);
  gnaw_free_string_list(&finding->notes);
  void *blocks[] = {finding->case_text.data, finding->original_case_text.data,
                    finding->output.data,    finding->flakiness,
                    finding->source_path,    finding->saved_path,
                    finding->replay_command, finding->save_error,
                    finding->sections.items, finding};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(blocks); i++) free(blocks[i]);
}

static void free_property_result(struct gnaw_property_result *result) {
  for (size_t i = 0; i < result->counts.count; i++) {
    free(result->counts.items[i].text);
    free(result->counts.items[i].location);
  }
  for (size_t i = 0; i < result->findings.count; i++)
    free_finding_report(result->findings.items[i]);
  free(result->counts.items);
  free(result->findings.items);
  free(result->unexecuted_checks.items);
  free(result->corpus_directory);
  free(result->sections.items);
  gnaw_free_explanation(result->explanation);
  gnaw_free_buffer(&result->message);
}

void gnaw_free_run_result(struct gnaw_run_result *run) {
  for (size_t i = 0; i < run->properties.count; i++)
    free_property_result(&run->properties.items[i]);
  free(run->properties.items);
  free(run->unexecuted_checks.items);
  free(run->sections.items);
  gnaw_free_string_list(&run->unreached_labels);
  gnaw_free_function_list(&run->uncalled_functions);
  *run = (struct gnaw_run_result){};
}
