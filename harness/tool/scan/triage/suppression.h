/* Recognizes failures that a wrongly inferred contract may have caused. */
#ifndef GNAW_TOOL_SCAN_TRIAGE_SUPPRESSION_H
#define GNAW_TOOL_SCAN_TRIAGE_SUPPRESSION_H

#include "crash/sanitizer_report.h"
#include "tool/scan/run/verify.h"

/* Returns why the classified `finding` may be a false positive, or nullptr. */
const char *find_suppression_reason(const struct scan_library *library,
                                    const struct scan_finding *finding,
                                    const struct replay_result *replay,
                                    const struct gnaw_sanitizer_details *details);

#endif
