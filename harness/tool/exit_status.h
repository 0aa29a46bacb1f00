/* The exit statuses of the `gnaw` command. */
#ifndef GNAW_TOOL_EXIT_STATUS_H
#define GNAW_TOOL_EXIT_STATUS_H

enum tool_exit_status {
  TOOL_EXIT_PASSED,
  TOOL_EXIT_FAILED,
  TOOL_EXIT_USAGE,
  TOOL_EXIT_INCONCLUSIVE
};

#endif
