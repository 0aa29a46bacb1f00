#include "tool/scan/report/text_report.h"

#include "tool/scan/infer/annotations.h"
#include "tool/scan/report/finding_text.h"
#include "tool/scan/triage/deduplicate.h"

#include <inttypes.h>

static void print_contract(FILE *stream, const struct scan_function *function,
                           test_spec_list specs) {
  fprintf(stream, "# %s\n", escape_line(function->declaration));
  if (function->skip_reason) {
    fprintf(stream, "# skipped: %s\n\n", function->skip_reason);
    return;
  }
  const string_list lines = format_contract(function);
  FOR_EACH(line, lines) fprintf(stream, "%s\n", *line);
  FOR_EACH(spec, specs) {
    if (covers_function(spec, function)) fprintf(stream, "# checked by %s\n", spec->name);
  }
  fputc('\n', stream);
}

void print_contracts(FILE *stream, const struct scan_state *scan) {
  FOR_EACH(function, scan->library->functions) {
    if ((*function)->is_selected) print_contract(stream, *function, scan->specs);
  }
}

static void print_finding(FILE *stream, const struct scan_finding *finding) {
  fprintf(stream,
          "%s: %s\n  %s, %s severity, %s confidence%s\n    %s\n  reproducer: %s\n  bug: %s\n\n",
          escape_line(format_finding_location(finding)),
          escape_line(format_finding_message(finding)), scan_rules[finding->rule].name,
          scan_level_names[finding->severity], scan_level_names[finding->confidence],
          finding->is_known ? ", known" : "", join_strings(abbreviate_call_log(finding), "\n    "),
          escape_line(finding->reproducer_path), format_bug_id(finding->function, finding->rule));
}

static void print_remark(FILE *stream, const struct scan_finding *remark) {
  fprintf(stream, "  %s (%s, %s): %s%s\n", remark->function->name, scan_rules[remark->rule].name,
          remark->kind,
          remark->is_known          ? "known: "
          : is_inconclusive(remark) ? "inconclusive: "
                                    : "",
          escape_line(remark->suppression_reason));
  if (remark->call_log.count)
    fprintf(stream, "    %s\n", escape_line(remark->call_log.items[remark->call_log.count - 1]));
  if (is_inconclusive(remark))
    fprintf(stream, "    to accept it: %s\n", format_bug_id(remark->function, remark->rule));
}

void print_scan_report(FILE *stream, const struct scan_state *scan) {
  size_t scanned_count = 0, skipped_count = 0, finding_count = 0, known_count = 0, remark_count = 0;
  FOR_EACH(finding, scan->findings) {
    if (finding->suppression_reason) continue;
    print_finding(stream, finding);
    finding_count++;
    known_count += finding->is_known;
  }
  FOR_EACH(finding, scan->findings) {
    if (!finding->suppression_reason) continue;
    if (!remark_count++) fputs("Remarks, which are not findings:\n", stream);
    print_remark(stream, finding);
  }
  FOR_EACH(function, scan->library->functions) {
    const char *reason = get_skip_reason(*function);
    scanned_count += (*function)->is_scanned;
    if (reason)
      fprintf(stream, "%s  %s: %s\n", skipped_count++ ? "" : "Skipped:\n", (*function)->name,
              escape_line(reason));
  }
  fprintf(stream, "%s%s\n", remark_count + skipped_count ? "\n" : "", format_reach(scan));
  fprintf(stream,
          "findings: %zu (%zu known); functions: %zu scanned, %zu skipped; %" PRIu64
          " cases of %zu properties, seed %" PRIu64 "\n",
          finding_count, known_count, scanned_count, skipped_count, scan->executed_case_count,
          scan->specs.count, scan->config.seed);
}
