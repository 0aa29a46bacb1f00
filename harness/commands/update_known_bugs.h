/* Rewrites the entries of known-bugs.txt that have an earlier version's id for a saved failure. */
#ifndef GNAW_COMMANDS_UPDATE_KNOWN_BUGS_H
#define GNAW_COMMANDS_UPDATE_KNOWN_BUGS_H

#include "base/buffer.h"
#include "crash/failure.h"
#include "system/error.h"

/* The failures of saved inputs. Empty when zeroed. */
struct gnaw_bug_observations {
  GNAW_VECTOR(struct gnaw_bug_observation *) list;
};

/* `property` must outlive `observations`. */
void gnaw_add_bug_observation(struct gnaw_bug_observations *observations, const char *property,
                              const struct gnaw_failure *failure);
void gnaw_free_bug_observations(struct gnaw_bug_observations *observations);

/* Replaces ids in the file `path`, keeps its other bytes, and appends a line to `output` for each
 * change. An entry that may denote more than one observed bug is kept and sets `error`; the others
 * are still rewritten. Unless `is_required`, a missing file is no error. */
[[nodiscard]] bool gnaw_update_known_bugs(const char *path, bool is_required,
                                          struct gnaw_bug_observations *observations,
                                          struct gnaw_byte_buffer *output,
                                          struct gnaw_error *error);

#endif
