/* Prints a whole reproducer: a comment, the replay support, a property, its values and `main`. */
#ifndef GNAW_COMMANDS_REPRODUCER_PROGRAM_H
#define GNAW_COMMANDS_REPRODUCER_PROGRAM_H

#include "base/string_list.h"
#include "commands/reproducer/replay_support.h"

enum gnaw_required_sanitizer {
  GNAW_REQUIRES_NO_SANITIZER,
  GNAW_REQUIRES_ASAN,
  GNAW_REQUIRES_LSAN,
  GNAW_REQUIRES_MSAN,
  GNAW_REQUIRES_TSAN,
  GNAW_REQUIRES_UBSAN,
};

/* Returns a flag such as "-fsanitize=address", or "". */
const char *gnaw_get_sanitizer_flag(enum gnaw_required_sanitizer sanitizer);

struct gnaw_reproducer {
  const char *comment; /* lines of any text, each of which ends with a newline */
  /* Defines the GNAW_PROPERTY `property`. If it defines `main`, that calls gnaw_main, and
   * REPRO_HAS_MAIN is defined. */
  struct gnaw_slice source;
  const char *property;
  struct gnaw_string_list value_tables; /* from value_table.h, for each case to run */
  struct gnaw_replay_options replay;
  bool is_raw_harness; /* so LLVMFuzzerInitialize is called */

  /* What the program needs to detect the failure. A limit of 0 is none. */
  enum gnaw_required_sanitizer sanitizer;
  double timeout_seconds;
  size_t memory_mb;
  bool detects_raw_exit; /* a call of _exit or exec */
  /* Default options of the sanitizers, or nullptr where the user's code defines them. */
  const char *asan_options, *lsan_options, *ubsan_options;
};

/* The defaults for the last two. A stale pointer on the stack would hide a leak. */
#define GNAW_REPRODUCER_LSAN_OPTIONS "use_stacks=0:use_registers=0"
#define GNAW_REPRODUCER_UBSAN_OPTIONS "halt_on_error=1"

void gnaw_print_reproducer(struct gnaw_byte_buffer *out, const struct gnaw_reproducer *reproducer);

#endif
