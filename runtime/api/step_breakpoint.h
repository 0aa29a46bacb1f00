/* Stops a debugger at the start of one step: an iteration of a loop that is in no other loop. */
#ifndef GNAW_API_STEP_BREAKPOINT_H
#define GNAW_API_STEP_BREAKPOINT_H

#include <stdint.h>

/* The step, counted from 1, or 0 for none. Set it only while a debugger is attached. */
extern uint64_t gnaw_breakpoint_step;

/* Like gnaw_decode_iteration, and raises SIGTRAP if the iteration is that step. */
[[gnu::cold]] bool gnaw_decode_step_with_breakpoint(uint32_t depth, uint64_t iteration);

#endif
