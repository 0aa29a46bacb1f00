/* How one execution of a property ended. */
#ifndef GNAW_API_EXECUTION_RESULT_H
#define GNAW_API_EXECUTION_RESULT_H

#include <stdint.h>

enum gnaw_execution_status {
  GNAW_PASSED,
  GNAW_DISCARDED,
  GNAW_FAILED,
  GNAW_WITNESSED,
  GNAW_USAGE_ERROR,
};

/* What detected a GNAW_FAILED. The detail of a kind other than the first has code addresses, each
 * written as "@0x" and hexadecimal digits. */
enum gnaw_check_kind : uint8_t {
  GNAW_CHECK_KIND_CONDITION,
  GNAW_CHECK_KIND_DEADLOCK,
  GNAW_CHECK_KIND_LIVELOCK,
  GNAW_CHECK_KIND_DATA_RACE,
};

/* The text members are undefined when `status` is GNAW_PASSED. */
struct gnaw_execution_result {
  _Atomic enum gnaw_execution_status status;
  enum gnaw_check_kind check_kind;
  uintptr_t code_address; /* identifies a failure that has no location, or 0 */
  char location[1024], condition[1024];
  char detail[8192]; /* lines that may contain drawn values; empty for a discard */
};

/* Truncates each text to fit; nullptr is empty. Writes `status` last, and calls no libc function.
 */
void gnaw_set_execution_result(struct gnaw_execution_result *result,
                               enum gnaw_execution_status status, const char *location,
                               const char *condition, const char *detail);

#endif
