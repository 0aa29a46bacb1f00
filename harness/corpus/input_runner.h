/* Prepares an encoded input of any format for execution in this process. */
#ifndef GNAW_CORPUS_INPUT_RUNNER_H
#define GNAW_CORPUS_INPUT_RUNNER_H

#include "api/executor.h"
#include "case_format/case_provider.h"
#include "corpus/input_format.h"

struct gnaw_input_runner {
  struct gnaw_executor executor;
  struct gnaw_case_provider case_provider;
  struct gnaw_case parsed;
  bool has_successor; /* of the loaded input */
};

/* Parses `encoded` if it is a case, and sets `input` for gnaw_execute. Returns false, with
 * match->status GNAW_MATCH_STALE, if the input must not be executed. */
bool gnaw_load_input(struct gnaw_input_runner *runner, const struct gnaw_encoded_input *encoded,
                     struct gnaw_match_result *match, struct gnaw_input *input);

/* Completes the match result of gnaw_load_input after the execution. */
void gnaw_finish_input(struct gnaw_input_runner *runner, const struct gnaw_input *input);
void gnaw_free_input_runner(struct gnaw_input_runner *runner);

#endif
