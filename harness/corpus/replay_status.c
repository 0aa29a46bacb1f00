#include "corpus/replay_status.h"

enum gnaw_replay_status gnaw_classify_replay(const char *path, enum gnaw_input_format format,
                                             const struct gnaw_match_result *match, bool has_failed,
                                             struct gnaw_error *error) {
  if (match->status == GNAW_MATCH_EXACT || !gnaw_requires_strict_replay(path, format))
    return GNAW_REPLAY_VALID;
  /* A lenient case runs despite a mismatch, so its failure is real whatever the status. */
  if (has_failed && (format != GNAW_FORMAT_CASE || match->status != GNAW_MATCH_STALE))
    return GNAW_REPLAY_VALID;
  bool is_stale = match->status != GNAW_MATCH_UNREAD;
  gnaw_set_error(error, "%s:%u: %s%s", path ? path : "input", match->line,
                 is_stale ? "stale case: " : "", match->reason);
  return is_stale ? GNAW_REPLAY_STALE : GNAW_REPLAY_HAS_UNREAD_VALUES;
}

bool gnaw_describe_usage_error(const struct gnaw_property_ *property,
                               const struct gnaw_execution_result *result,
                               struct gnaw_error *error) {
  return gnaw_set_error(error, "%s: usage error in %s: %s", result->location, property->name,
                        result->condition);
}
