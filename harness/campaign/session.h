/* A supervised run: replays each property's corpus, then searches in workers. */
#ifndef GNAW_CAMPAIGN_SESSION_H
#define GNAW_CAMPAIGN_SESSION_H

#include "campaign/session_config.h"
#include "report/result.h"

/* Each prints its findings as it makes them, and fills `run`. It fails only before anything has
 * run. Call them while workers are supervised. */
[[nodiscard]] bool gnaw_run_session(const struct gnaw_session_config *config,
                                    struct gnaw_run_result *run, struct gnaw_error *error);

/* Replays the files `paths` in place of the corpora, and does not search. Only `should_shrink`
 * shrinks and saves a failure; a file that passes is then an error. */
[[nodiscard]] bool gnaw_run_file_session(const struct gnaw_session_config *config,
                                         const struct gnaw_string_list *paths, bool should_shrink,
                                         struct gnaw_run_result *run, struct gnaw_error *error);

#endif
