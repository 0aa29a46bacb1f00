/* The phrases that the reports and the reproducers share. */
#ifndef GNAW_TOOL_SCAN_REPORT_FINDING_TEXT_H
#define GNAW_TOOL_SCAN_REPORT_FINDING_TEXT_H

#include "tool/scan/run/scan_state.h"

/* Escapes the bytes that could break or forge a line. */
const char *escape_line(const char *text);

const char *format_finding_message(const struct scan_finding *finding);

/* Relative to the working directory, if it is below that. */
const char *format_finding_location(const struct scan_finding *finding);

/* Returns the escaped lines of the log, without the middle of a long one. */
string_list abbreviate_call_log(const struct scan_finding *finding);

/* Returns why a selected function was not scanned, or nullptr. */
const char *get_skip_reason(const struct scan_function *function);

/* Counts the selected functions, but for those that the user's exclusions and rules leave out. */
struct scan_reach {
  size_t scanned_count, total_count;
};
struct scan_reach measure_reach(const struct scan_library *library);

/* Returns the first line of the summary. */
const char *format_reach(const struct scan_state *scan);

static inline bool has_skipped_most(const struct scan_library *library) {
  const struct scan_reach reach = measure_reach(library);
  return 2 * reach.scanned_count < reach.total_count;
}

#endif
