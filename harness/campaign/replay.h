/* Replays saved cases and seeds in a worker. */
#ifndef GNAW_CAMPAIGN_REPLAY_H
#define GNAW_CAMPAIGN_REPLAY_H

#include "campaign/campaign_state.h"

/* Replays the property's embedded cases and its corpus. */
void gnaw_replay_corpus(struct gnaw_campaign *campaign);

/* Replays one file in a process of its own. */
void gnaw_replay_file(struct gnaw_campaign *campaign, const struct gnaw_input_file *file);

#endif
