/* Gives the blocked branches and the uncalled functions of a run their source lines. The requests
 * of all properties are collected, so that a symbolizer reads each module once. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_LOCATIONS_H
#define GNAW_CAMPAIGN_EXPLAIN_LOCATIONS_H

#include "campaign/explain/blocked_code.h"
#include "report/explanation.h"

/* Empty when zeroed. */
struct gnaw_location_requests {
  GNAW_VECTOR(struct gnaw_location_request) list;
  size_t annotated_block_count;
};

/* Requests the location of the last branch of `explanation`, which is at `block`, and the coverage
 * of the lines around it. */
void gnaw_request_branch_location(struct gnaw_location_requests *requests,
                                  const struct gnaw_block_coverage *coverage, uint32_t block,
                                  struct gnaw_explanation *explanation);

/* `function` must not move until gnaw_resolve_locations. */
void gnaw_request_function_location(struct gnaw_location_requests *requests, uint32_t block,
                                    struct gnaw_function_report *function);

/* Also releases the requests. A branch in gnaw's or the system's headers gets no location. Returns
 * false if there are requests, and none has a line. */
bool gnaw_resolve_locations(struct gnaw_location_requests *requests,
                            const struct gnaw_control_flow *graph);

#endif
