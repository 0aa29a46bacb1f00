/* Compiles the library and the generated programs with the sanitizers. */
#ifndef GNAW_TOOL_SCAN_RUN_BUILD_H
#define GNAW_TOOL_SCAN_RUN_BUILD_H

#include "tool/scan/run/scan_state.h"

/* Plans the specs and builds their program. Skips each function that does not compile or link. */
void build_properties(struct scan_state *scan);

/* Builds `source_text` with the library and without gnaw, and returns the program's path. */
const char *build_verifier(const struct scan_state *scan, const char *source_text);

/* Returns the shell command with which a user builds the reproducer `file_name`. */
const char *format_build_command(const struct scan_state *scan, const char *file_name);

#endif
