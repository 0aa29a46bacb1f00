/* The entries of known-bugs.txt that name a scanned function. */
#ifndef GNAW_TOOL_SCAN_TRIAGE_KNOWN_FINDINGS_H
#define GNAW_TOOL_SCAN_TRIAGE_KNOWN_FINDINGS_H

#include "tool/scan/run/scan_state.h"

/* Returns their bug ids. If `path` is nullptr, reads the default file if it exists. */
string_list read_known_findings(const struct scan_library *library, const char *path);

#endif
