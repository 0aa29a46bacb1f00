/* Decides whether two failures are the same bug, and names that bug. See docs/known-bugs.md. */
#ifndef GNAW_CRASH_BUG_IDENTITY_H
#define GNAW_CRASH_BUG_IDENTITY_H

#include "crash/failure.h"
#include "crash/symbolizer.h"

bool gnaw_is_same_bug(const struct gnaw_failure *a, const struct gnaw_failure *b);

/* Returns "file:line", a module's name without debug information, or "". */
const char *gnaw_get_failure_location(const struct gnaw_failure *failure);

/* Appends the bug's id: one line without line numbers, so that most edits do not change it. */
void gnaw_print_bug_id(struct gnaw_byte_buffer *out, const struct gnaw_failure *failure);

/* Returns the index of the frame to which `failure` is attributed: the first that is not a helper
 * for aborting or allocating. Returns 0 if `frames` is empty. */
size_t gnaw_find_crash_frame(const struct gnaw_failure *failure, const struct gnaw_frames *frames);

/* Returns the alphabetically first function that recurs in `frames`, or else the innermost one, or
 * "". Which function of a cycle reaches the guard page varies between executions. */
const char *gnaw_find_recursive_function(const struct gnaw_frames *frames);

#endif
