/* Prints generated cases, for --sample. */
#ifndef GNAW_CAMPAIGN_SAMPLE_H
#define GNAW_CAMPAIGN_SAMPLE_H

#include "campaign/campaign_state.h"

/* Prints `count` cases that the property does not discard, or sets the status that says why not. */
void gnaw_print_samples(struct gnaw_campaign *campaign, uint64_t count);

#endif
