/* Recognizes the first line of a sanitizer's report. Calls no libc function and allocates nothing,
 * so it is safe inside __sanitizer_on_print. */
#ifndef GNAW_CRASH_SANITIZER_REPORT_H
#define GNAW_CRASH_SANITIZER_REPORT_H

#include "base/memory.h"
#include "crash/failure.h"

struct gnaw_sanitizer_report {
  enum gnaw_failure_kind kind;
  /* The error type of the sanitizer's SUMMARY line as one word, such as "heap-buffer-overflow", but
   * "leak", "out-of-memory" for every exhausted limit, and "SIGSEGV" and the like for signals. */
  char name[GNAW_MAX_FAILURE_NAME_SIZE];
  bool is_wild_pointer;
  struct gnaw_slice first_line; /* within the parsed text, without its newline */
  struct gnaw_slice location;   /* "file:line:column" of a UBSan report, or empty */
  struct gnaw_slice message;    /* what follows "runtime error: " in a UBSan report, or empty */
};

/* Describes the first ASan, LSan, MSan, TSan or UBSan report in `text`. Returns false if there is
 * none. `text` may be a whole log, or one argument of __sanitizer_on_print. */
bool gnaw_parse_sanitizer_report(const char *text, struct gnaw_sanitizer_report *report);

/* Sets the kind, name, location and detail of `failure`. The parsed text must still be valid. */
void gnaw_set_failure_from_report(struct gnaw_failure *failure,
                                  const struct gnaw_sanitizer_report *report);

/* What the later lines of an ASan or LSan report say. A member is zero if they do not. */
struct gnaw_sanitizer_details {
  enum { GNAW_ACCESS_UNKNOWN, GNAW_ACCESS_READ, GNAW_ACCESS_WRITE } access;
  uint64_t access_size;
  uint64_t region_address, region_size; /* of the heap block nearest to the access */
  bool is_before_region;
  bool is_null_call; /* the program counter is in the zero page */
  uint64_t leaked_size;
};

/* `text` starts at the report's first line. */
struct gnaw_sanitizer_details gnaw_parse_sanitizer_details(const char *text);

/* Whether `text` has frame 0 of a stack trace. */
bool gnaw_has_sanitizer_stack(const char *text);

/* Appends the addresses of frames such as "#1 0x55d0 in f" to `stack`. A trace may be passed in
 * several pieces. Returns false once a second trace starts or `stack` is full. */
bool gnaw_parse_sanitizer_stack(const char *text, struct gnaw_stack *stack);

#endif
