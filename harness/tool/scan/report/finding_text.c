#include "tool/scan/report/finding_text.h"

#include "base/value_syntax.h"
#include "tool/support/file_access.h"

const char *escape_line(const char *text) {
  struct gnaw_byte_buffer escaped = {};
  gnaw_print_line(&escaped, make_slice(text));
  return gnaw_get_buffer_text(&escaped);
}

const char *format_finding_message(const struct scan_finding *finding) {
  const char *subject = finding->function->name;
  if (finding->rule == RULE_ROUND_TRIP)
    return format_text("%s is not undone by %s", subject, finding->check->inverse->name);
  const struct scan_function *last_call =
      finding->called_functions.items[finding->called_functions.count - 1];
  if (finding->rule == RULE_CRASH && last_call != finding->function)
    subject = format_text("after %s, %s", subject, last_call->name);
  string_list parts = {};
  GNAW_PUSH(&parts, format_text("%s %s", subject, scan_rules[finding->rule].violation));
  if (finding->rule == RULE_CRASH || finding->rule == RULE_HANG || finding->rule == RULE_ALLOCATION)
    GNAW_PUSH(&parts, finding->kind);
  if (finding->detail) GNAW_PUSH(&parts, finding->detail);
  return join_strings(parts, ": ");
}

const char *format_finding_location(const struct scan_finding *finding) {
  const char *prefix = format_text("%s/", resolve_path("."));
  return finding->location + (g_str_has_prefix(finding->location, prefix) ? strlen(prefix) : 0);
}

string_list abbreviate_call_log(const struct scan_finding *finding) {
  constexpr size_t END_LINE_COUNT = 12;
  string_list lines = {};
  for (size_t i = 0; i < finding->call_log.count; i++) {
    const bool is_omitted = i >= END_LINE_COUNT && i + END_LINE_COUNT < finding->call_log.count;
    if (!is_omitted || i == END_LINE_COUNT)
      GNAW_PUSH(&lines, is_omitted ? "..." : escape_line(finding->call_log.items[i]));
  }
  return lines;
}

struct scan_reach measure_reach(const struct scan_library *library) {
  struct scan_reach reach = {};
  FOR_EACH(each, library->functions) {
    const struct scan_function *function = *each;
    if (!function->is_selected || function->is_excluded) continue;
    reach.scanned_count += function->is_scanned;
    reach.total_count += function->is_scanned || function->skip_reason;
  }
  return reach;
}

const char *get_skip_reason(const struct scan_function *function) {
  if (!function->is_selected || function->is_scanned) return nullptr;
  return function->skip_reason ? function->skip_reason : "none of the chosen rules applies to it";
}

static const char *format_share(size_t count, size_t total, const char *unit) {
  return format_text("%zu of %zu %s (%zu%%)", count, total, unit, 100 * count / GNAW_MAX(total, 1));
}

const char *format_reach(const struct scan_state *scan) {
  const struct scan_reach reach = measure_reach(scan->library);
  return format_text(
      "reached %s%s%s%s", format_share(reach.scanned_count, reach.total_count, "functions"),
      scan->line_count ? " and " : "",
      scan->line_count ? format_share(scan->reached_line_count, scan->line_count, "lines") : "",
      has_skipped_most(scan->library) ? ": inconclusive, since most functions were skipped" : "");
}
