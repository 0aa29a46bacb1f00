/* The report as JSON. */
#ifndef GNAW_TOOL_SCAN_REPORT_JSON_REPORT_H
#define GNAW_TOOL_SCAN_REPORT_JSON_REPORT_H

#include "tool/scan/run/scan_state.h"

const char *format_json_report(const struct scan_state *scan);

/* Raises an error unless `path` is writable, and holds nothing but an earlier report. */
void require_json_report_path(const char *path);

#endif
