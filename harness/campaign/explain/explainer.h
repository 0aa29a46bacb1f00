/* Explains the searches of a run, from their profiles. See docs/reports.md. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_EXPLAINER_H
#define GNAW_CAMPAIGN_EXPLAIN_EXPLAINER_H

#include "campaign/campaign_state.h"

struct gnaw_explainer;

/* Reads the program's machine code. Call it before any worker starts. */
struct gnaw_explainer *gnaw_create_explainer(void);

/* Gives `campaign` its profile. */
void gnaw_start_profiling(const struct gnaw_explainer *explainer, struct gnaw_campaign *campaign);

/* Sets the result's explanation, but for its locations. It runs more cases, so it may add a
 * finding.
 */
void gnaw_explain_campaign(struct gnaw_explainer *explainer, struct gnaw_campaign *campaign);

/* Completes the explanations, adds the run's uncalled functions, and releases `explainer`. */
void gnaw_finish_explanations(struct gnaw_explainer *explainer, struct gnaw_run_result *run);

#endif
