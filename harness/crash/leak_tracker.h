/* Tracks the heap blocks that a case allocates, under a sanitizer that detects leaks. A leak check
 * takes milliseconds, so it is worth making only when a case ends with live blocks. */
#ifndef GNAW_CRASH_LEAK_TRACKER_H
#define GNAW_CRASH_LEAK_TRACKER_H

#include <stddef.h>

/* One allocation of more than `max_allocation_bytes` is a crash; 0 is no limit. */
void gnaw_start_leak_tracker(size_t max_allocation_bytes);

/* Until the next case ends, large blocks are libFuzzer's, and their pages are mapped in bulk. */
void gnaw_prefault_engine_tables(void);

/* Ends a case, and returns how many of its blocks are still allocated. With `skipped_frees`, the
 * case was left by longjmp, and those blocks are never reported as leaks. */
size_t gnaw_take_live_blocks(bool skipped_frees);

/* Has the sanitizer report any leak, and returns whether there was one. */
bool gnaw_check_leaks(void);

/* Whether a debugger or another tracer is attached, under which the leak checker cannot run. */
bool gnaw_is_traced(void);

#endif
