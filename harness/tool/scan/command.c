#include "tool/scan/command.h"

#include "tool/scan/infer/inference.h"
#include "tool/scan/options.h"
#include "tool/scan/plan/planner.h"
#include "tool/scan/plan/sources.h"
#include "tool/scan/report/finding_text.h"
#include "tool/scan/report/html_report.h"
#include "tool/scan/report/json_report.h"
#include "tool/scan/report/reproducers.h"
#include "tool/scan/report/text_report.h"
#include "tool/scan/run/build.h"
#include "tool/scan/run/line_coverage.h"
#include "tool/scan/run/search.h"
#include "tool/scan/triage/classify.h"
#include "tool/scan/triage/deduplicate.h"
#include "tool/scan/triage/known_findings.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

static bool is_json_on_stdout(const struct scan_options *options) {
  return g_strcmp0(options->json_path, "-") == 0;
}

static void require_output_paths(const struct scan_options *options) {
  if (options->json_path && !is_json_on_stdout(options))
    require_json_report_path(options->json_path);
  if (options->html_path) require_html_report_path(options->html_path);
  if (options->emit_path) require_generated_path(options->emit_path);
}

static bool tolerates_failures(const struct scan_library *library,
                               const struct scan_options *options) {
  FOR_EACH(function, library->functions) {
    if ((*function)->allowed_rules) return true;
  }
  return options->min_failing_severity > LEVEL_LOW || options->config.rules != ~0U;
}

static void triage_findings(struct scan_state *scan, string_list known_ids) {
  const struct replay_result *replays = verify_findings(scan);
  for (size_t i = 0; i < scan->findings.count; i++)
    if (!scan->findings.items[i].suppression_reason)
      classify_finding(scan->library, &scan->findings.items[i], &replays[i]);
  deduplicate_findings(scan, known_ids);
}

static void write_reports(const struct scan_state *scan, const struct scan_options *options) {
  print_scan_report(is_json_on_stdout(options) ? stderr : stdout, scan);
  fflush(stdout);
  if (options->html_path) write_html_report(scan, options->html_path);
  if (is_json_on_stdout(options))
    fputs(format_json_report(scan), stdout);
  else if (options->json_path)
    write_text_file(options->json_path, format_json_report(scan));
}

static enum tool_exit_status get_exit_status(const struct scan_state *scan,
                                             enum scan_level min_failing_severity) {
  bool lacks_verdict = min_failing_severity < LEVEL_NEVER && has_skipped_most(scan->library);
  FOR_EACH(finding, scan->findings) {
    if (finding->is_known || finding->severity < min_failing_severity) continue;
    if (!finding->suppression_reason) return TOOL_EXIT_FAILED;
    lacks_verdict |= is_inconclusive(finding);
  }
  if (!scan->executed_case_count)
    raise_error("nothing could be scanned%s",
                scan->library->functions.count ? "" : ": the headers declare no function");
  return lacks_verdict ? TOOL_EXIT_INCONCLUSIVE : TOOL_EXIT_PASSED;
}

enum tool_exit_status run_scan_command(int argc, char **argv) {
  struct scan_options options;
  if (!parse_scan_options(&options, argc, argv)) return TOOL_EXIT_PASSED;
  require_output_paths(&options);
  struct scan_state scan = {
      .config = options.config,
      .library = infer_contracts(&options.project, &options.filter, options.annotations_path)};
  const string_list known_ids = read_known_findings(scan.library, options.known_bugs_path);
  if (options.shows_contracts) {
    scan.specs = plan_tests(scan.library, scan.config.rules);
    print_contracts(stdout, &scan);
    return TOOL_EXIT_PASSED;
  }
  scan.config.keeps_going = known_ids.count || tolerates_failures(scan.library, &options);
  build_properties(&scan);
  if (options.emit_path)
    write_generated_source(options.emit_path,
                           format_property_file(scan.library, scan.specs, false));
  search_properties(&scan);
  measure_line_coverage(&scan);
  triage_findings(&scan, known_ids);
  save_findings(&scan, options.output_directory);
  write_reports(&scan, &options);
  return get_exit_status(&scan, options.min_failing_severity);
}
