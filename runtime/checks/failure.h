/* The detail text of a failed check. */
#ifndef GNAW_CHECKS_FAILURE_H
#define GNAW_CHECKS_FAILURE_H

#include "base/buffer.h"

/* Longer strings are truncated in a detail. */
constexpr size_t GNAW_MAX_PRINTED_SIZE = 400;

/* Enters the runtime, and returns this thread's empty buffer for the detail that the caller passes
 * to gnaw_end_case. That call does not return, so the buffer is reused and never freed. */
struct gnaw_byte_buffer *gnaw_begin_failure_detail(void);

#endif
