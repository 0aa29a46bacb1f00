/* Turns the profiles of a draw into a histogram. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_HISTOGRAM_H
#define GNAW_CAMPAIGN_EXPLAIN_HISTOGRAM_H

#include "campaign/explain/draw_profile.h"
#include "report/explanation.h"

/* `profiles` has one profile of the same draw from each of `count` jobs, and `count` is not 0. */
struct gnaw_draw_report gnaw_summarize_draw(const struct gnaw_draw_profile *const *profiles,
                                            size_t count);

#endif
