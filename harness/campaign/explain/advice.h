/* Describes what is known of a blocked branch, and what would help the search past it. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_ADVICE_H
#define GNAW_CAMPAIGN_EXPLAIN_ADVICE_H

#include "campaign/explain/influence.h"
#include "report/explanation.h"

struct gnaw_branch_evidence {
  const struct gnaw_watched_comparison *comparison; /* nullptr if none was traced */
  const struct gnaw_influences *influences;
  const char *compared_literal; /* from the machine code, or nullptr */
  double reaching_fraction;     /* of the executions */
  bool was_passed;              /* by a small change of a kept input */
  const char *property_name, *corpus_directory;
  const char *work_directory; /* nullptr if the search saves no inputs */
  bool is_raw_target;
};

/* Sets the operands, the draws, the tokens and the advice of `branch`. */
void gnaw_advise_on_branch(struct gnaw_branch_report *branch,
                           const struct gnaw_branch_evidence *evidence);

#endif
