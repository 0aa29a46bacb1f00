/* Runs named files once each in this process, as a debugger needs. */
#ifndef GNAW_CAMPAIGN_IN_PROCESS_H
#define GNAW_CAMPAIGN_IN_PROCESS_H

#include "campaign/session_config.h"
#include "report/result.h"

/* Returns GNAW_STATUS_SKIPPED if no case ran to its end. A crash ends the process: with the status
 * of its signal or sanitizer, or else by a call of `terminate`, which must not return. */
enum gnaw_status gnaw_replay_in_process(const struct gnaw_session_config *config,
                                        const struct gnaw_string_list *paths,
                                        void (*terminate)(enum gnaw_status status));

#endif
