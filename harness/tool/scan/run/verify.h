/* Replays each finding without gnaw, in a fresh process, and records what happens. */
#ifndef GNAW_TOOL_SCAN_RUN_VERIFY_H
#define GNAW_TOOL_SCAN_RUN_VERIFY_H

#include "tool/scan/run/scan_state.h"

/* The exit status of a replay that timed out, and had returned to earlier states. */
static constexpr int ENDLESS_LOOP_STATUS = 77;

struct freed_block {
  uint64_t address;
  size_t call_count; /* the calls that had begun by then */
};

struct replay_result {
  int status; /* 128 + N for signal N */
  const char *errors;
  bool is_in_call; /* the last call did not return */
  bool has_failed_check;
  double max_magnitude; /* of the numbers that the last call took and returned */
  GNAW_VECTOR(struct freed_block) freed_blocks;
};

/* Returns an array with the result for each finding, and sets its call_log and called_functions. */
struct replay_result *verify_findings(struct scan_state *scan);

#endif
