/* Decides from a replay which rule was violated, by which function, and how severely. */
#ifndef GNAW_TOOL_SCAN_TRIAGE_CLASSIFY_H
#define GNAW_TOOL_SCAN_TRIAGE_CLASSIFY_H

#include "tool/scan/run/verify.h"

void classify_finding(const struct scan_library *library, struct scan_finding *finding,
                      const struct replay_result *replay);

#endif
