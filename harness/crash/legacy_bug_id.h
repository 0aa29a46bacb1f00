/* The bug ids of version 1, which existing known-bugs.txt files contain. They are computed only to
 * recognize and migrate such entries, so the rules in legacy_bug_id.c must not be improved. */
#ifndef GNAW_CRASH_LEGACY_BUG_ID_H
#define GNAW_CRASH_LEGACY_BUG_ID_H

#include "base/buffer.h"
#include "crash/failure.h"

/* Runs addr2line, unless the id does not depend on the stack. */
void gnaw_print_legacy_bug_id(struct gnaw_byte_buffer *out, const struct gnaw_failure *failure);

#endif
