/* Prints the explanations of a run, for a person. */
#ifndef GNAW_REPORT_EXPLANATION_TEXT_H
#define GNAW_REPORT_EXPLANATION_TEXT_H

#include "report/result.h"

void gnaw_print_explanations(const struct gnaw_run_result *run);

#endif
