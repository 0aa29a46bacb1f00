/* The definitions that replace gnaw's header and library in a reproducer. They serve a table of
 * value_table.h to the draws of a property, and are valid as C99 and C++11. */
#ifndef GNAW_COMMANDS_REPRODUCER_REPLAY_SUPPORT_H
#define GNAW_COMMANDS_REPRODUCER_REPLAY_SUPPORT_H

#include "base/buffer.h"

struct gnaw_replay_options {
  bool is_cxx;
  /* The functions that GNAW_FAIL_ALLOCATIONS fails beside malloc, calloc and realloc, each with a
   * space before it; or nullptr. */
  const char *extra_allocators;
};

/* Appends the definitions that `source` uses, which must follow them in the file. It includes
 * <stdint.h>, defines `static void repro_exit(int status)`, and calls repro_run_case. */
void gnaw_print_replay_support(struct gnaw_byte_buffer *out, struct gnaw_slice source,
                               struct gnaw_replay_options options);

#endif
