/* Names the checks that never executed, and the labels that no case had. */
#ifndef GNAW_CAMPAIGN_UNREACHED_SITES_H
#define GNAW_CAMPAIGN_UNREACHED_SITES_H

#include "report/result.h"

/* Calls gnaw_start_check_recording, with the sites of the loaded libraries too. */
void gnaw_start_site_recording(void);

/* Whether every property of the program that is not skipped has run and passed its search. */
bool gnaw_has_passed_every_search(const struct gnaw_run_result *run);

/* Lists those in the property's body, if it passed its search. Labels go in its explanation. */
void gnaw_list_unreached_property_sites(struct gnaw_property_result *result);

/* Lists those in other functions. Any property may call these, so all must have passed. */
void gnaw_list_unreached_helper_sites(struct gnaw_run_result *run, bool includes_labels);

#endif
