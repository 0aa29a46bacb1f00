/* The report as a web page. */
#ifndef GNAW_TOOL_SCAN_REPORT_HTML_REPORT_H
#define GNAW_TOOL_SCAN_REPORT_HTML_REPORT_H

#include "tool/scan/run/scan_state.h"

/* Raises an error unless `path` is writable, and holds nothing but an earlier page. */
void require_html_report_path(const char *path);

void write_html_report(const struct scan_state *scan, const char *path);

#endif
