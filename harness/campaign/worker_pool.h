/* Runs a property's searching workers for one time slice. */
#ifndef GNAW_CAMPAIGN_WORKER_POOL_H
#define GNAW_CAMPAIGN_WORKER_POOL_H

#include "campaign/campaign_state.h"

/* Searches until the case budget, `deadline` or a failure ends it, and adds the counts to the
 * result. Returns whether only the deadline ended it. */
bool gnaw_run_worker_pool(struct gnaw_campaign *campaign, double deadline);

#endif
