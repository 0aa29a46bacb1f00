/* The record of one failed execution. */
#ifndef GNAW_CRASH_FAILURE_H
#define GNAW_CRASH_FAILURE_H

#include "api/execution_result.h"
#include "crash/stack.h"

constexpr size_t GNAW_MAX_FAILURE_NAME_SIZE = 64;

enum gnaw_failure_kind {
  GNAW_NO_FAILURE,
  GNAW_FAILURE_CHECK, /* of any gnaw_check_kind, which `name` tells apart */
  GNAW_FAILURE_WITNESS,
  GNAW_FAILURE_ASSERT,
  GNAW_FAILURE_SIGNAL,
  GNAW_FAILURE_STACK_OVERFLOW,
  GNAW_FAILURE_SANITIZER,
  GNAW_FAILURE_UNDEFINED,
  GNAW_FAILURE_LEAK,
  GNAW_FAILURE_HANG,
  GNAW_FAILURE_MEMORY,
  GNAW_FAILURE_EXIT,
};

/* Has no pointers: a crashing worker writes it in shared memory, and the supervisor reads it. */
struct gnaw_failure {
  enum gnaw_failure_kind kind;
  char name[GNAW_MAX_FAILURE_NAME_SIZE]; /* one word, such as "check", "SIGSEGV" or
                                            "heap-buffer-overflow" */
  bool is_wild_pointer; /* the invalid address is far from 0 and from any known object */
  struct gnaw_execution_result text;
  struct gnaw_stack stack;
  struct gnaw_stack allocation_stack; /* of the heap block that a sanitizer reports on */
};

void gnaw_clear_failure(struct gnaw_failure *failure);
void gnaw_set_failure(struct gnaw_failure *failure, enum gnaw_failure_kind kind, const char *name);
void gnaw_set_failure_from_result(struct gnaw_failure *failure,
                                  const struct gnaw_execution_result *result);

/* Refines a SIGABRT by the last line of `output`, if glibc wrote it for a failed assert or for
 * heap or stack corruption. */
void gnaw_parse_abort_message(struct gnaw_failure *failure, const char *output);

/* Writes a name such as "SIGSEGV", or "SIG" and the number. */
void gnaw_format_signal_name(int number, char name[16]);

#endif
