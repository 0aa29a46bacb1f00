/* Assembles the C files that scan generates. Each has the same property for a spec: gnaw runs it,
 * or the replay support that is embedded in a reproducer does. */
#ifndef GNAW_TOOL_SCAN_PLAN_SOURCES_H
#define GNAW_TOOL_SCAN_PLAN_SOURCES_H

#include "tool/scan/plan/failing_case.h"

/* Returns the file of properties. With `filters_steps`, its state machines omit the steps that the
 * environment variable SCAN_DISABLED_STEPS names. */
const char *format_property_file(const struct scan_library *library, test_spec_list specs,
                                 bool filters_steps);

/* Returns the includes, a property named `name`, and `failing` as its embedded case. */
const char *format_regression_test(const struct scan_library *library, const struct test_spec *spec,
                                   const struct failing_case *failing, const char *name);

/* Returns a property named `name` that has the steps of `failing`, and prints its calls. */
const char *format_replay_property(const struct scan_library *library, const struct test_spec *spec,
                                   const struct failing_case *failing, const char *name);

/* Precedes `code`, which has such properties, with the includes and the helpers that it needs. */
const char *add_replay_preamble(const struct scan_library *library, const char *code);

static constexpr char ALLOCATION_LINK_FLAG[] = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc";

/* Returns the continuation of a comment that names the further flags which `source` needs, or "".
 */
const char *format_link_note(const char *source);

#endif
