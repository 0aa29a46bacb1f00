/* The exit codes of both programs. */
#ifndef GNAW_CLI_EXIT_CODE_H
#define GNAW_CLI_EXIT_CODE_H

#include "report/result.h"

enum gnaw_exit_code {
  GNAW_EXIT_PASSED,
  GNAW_EXIT_FAILED,
  GNAW_EXIT_USAGE_ERROR,
  GNAW_EXIT_INCONCLUSIVE
};

static inline enum gnaw_exit_code gnaw_get_exit_code(enum gnaw_status status) {
  switch (status) {
  case GNAW_STATUS_PASSED: return GNAW_EXIT_PASSED;
  case GNAW_STATUS_FAILED: return GNAW_EXIT_FAILED;
  case GNAW_STATUS_ERROR: return GNAW_EXIT_USAGE_ERROR;
  default: return GNAW_EXIT_INCONCLUSIVE;
  }
}

#endif
