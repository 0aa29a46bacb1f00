#include "tool/scan/report/html_report.h"

#include "report/html.h"
#include "tool/scan/infer/annotations.h"
#include "tool/scan/report/finding_text.h"
#include "tool/scan/triage/deduplicate.h"
#include "tool/support/error.h"

void require_html_report_path(const char *path) {
  struct gnaw_error error;
  if (!gnaw_check_html_path(path, &error)) raise_error("%s", error.message);
}

static void add_section(gnaw_section_list *sections, const char *title, string_list lines) {
  if (lines.count)
    GNAW_PUSH(sections, (struct gnaw_report_section){title, join_strings(lines, "\n")});
}

static struct gnaw_finding_report *create_finding_report(const struct scan_finding *finding) {
  struct gnaw_finding_report *report = g_new(struct gnaw_finding_report, 1);
  *report = (struct gnaw_finding_report){
      .state = finding->is_known ? GNAW_FINDING_KNOWN : GNAW_FINDING_CONFIRMED,
      .failure = {.id = g_strdup(format_bug_id(finding->function, finding->rule)),
                  .kind = g_strdup(finding->kind),
                  .summary = g_strdup(format_finding_message(finding)),
                  .location = g_strdup(finding->location),
                  .detail = g_strdup_printf("%s severity, %s confidence",
                                            scan_level_names[finding->severity],
                                            scan_level_names[finding->confidence])},
      .case_count = 1,
      .saved_path = g_strdup(finding->reproducer_path),
      .replay_command = g_strdup(finding->build_command)};
  FOR_EACH(frame, finding->stack) {
    if (!is_generated_frame(frame))
      GNAW_PUSH(&report->failure.stack, (struct gnaw_report_frame){g_strdup(frame->function_name),
                                                                   g_strdup(frame->location)});
  }
  add_section(&report->sections, "Calls", abbreviate_call_log(finding));
  return report;
}

static struct gnaw_property_result create_function_result(const struct scan_state *scan,
                                                          const struct scan_function *function) {
  struct gnaw_property_result result = {.name = function->name, .location = function->location};
  string_list remarks = {};
  FOR_EACH(finding, scan->findings) {
    if (finding->function != function) continue;
    if (finding->suppression_reason) {
      GNAW_PUSH(&remarks, finding->suppression_reason);
      append_strings(&remarks, abbreviate_call_log(finding));
    } else {
      GNAW_PUSH(&result.findings, create_finding_report(finding));
    }
    if (finding->is_known || finding->is_informational) continue;
    gnaw_set_status(&result, is_inconclusive(finding) ? GNAW_STATUS_GAVE_UP : GNAW_STATUS_FAILED,
                    "%s", scan_rules[finding->rule].name);
  }
  add_section(&result.sections, "Remarks", remarks);
  if (function->is_scanned)
    add_section(&result.sections, "Inferred contract", format_contract(function));
  else
    gnaw_set_status(&result, GNAW_STATUS_SKIPPED, "%s", get_skip_reason(function));
  return result;
}

void write_html_report(const struct scan_state *scan, const char *path) {
  struct gnaw_run_result run = {.program = "gnaw scan", .seed = scan->config.seed};
  GNAW_PUSH(&run.sections, (struct gnaw_report_section){"Reach", format_reach(scan)});
  FOR_EACH(function, scan->library->functions) {
    if ((*function)->is_selected || (*function)->is_scanned)
      GNAW_PUSH(&run.properties, create_function_result(scan, *function));
  }
  struct gnaw_error error;
  if (!gnaw_write_html_file(path, &run, &error)) raise_error("%s", error.message);
}
