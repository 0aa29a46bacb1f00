/* Decides whether a replayed input still tests its property; docs/formats.md gives the rules. */
#ifndef GNAW_CORPUS_REPLAY_STATUS_H
#define GNAW_CORPUS_REPLAY_STATUS_H

#include "api/executor.h"
#include "case_format/case_provider.h"
#include "corpus/input_format.h"
#include "system/error.h"

enum gnaw_replay_status {
  GNAW_REPLAY_VALID,
  GNAW_REPLAY_HAS_UNREAD_VALUES, /* valid, and the message is a note for the user */
  GNAW_REPLAY_STALE,             /* the message is the error */
};

/* Classifies an executed input of any `format`. `path` is nullptr for a fuzzer's in-memory input.
 * Sets `error` unless the result is GNAW_REPLAY_VALID. */
[[nodiscard]] enum gnaw_replay_status gnaw_classify_replay(const char *path,
                                                           enum gnaw_input_format format,
                                                           const struct gnaw_match_result *match,
                                                           bool has_failed,
                                                           struct gnaw_error *error);

/* Describes the usage error that `result` holds, and returns false. */
bool gnaw_describe_usage_error(const struct gnaw_property_ *property,
                               const struct gnaw_execution_result *result,
                               struct gnaw_error *error);

#endif
