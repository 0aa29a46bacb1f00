#include "corpus/input_runner.h"

#include <stdio.h>
#include <string.h>

static void end_stale_case(void) { gnaw_end_case(GNAW_DISCARDED, "", "stale", nullptr); }

bool gnaw_load_input(struct gnaw_input_runner *runner, const struct gnaw_encoded_input *encoded,
                     struct gnaw_match_result *match, struct gnaw_input *input) {
  if (encoded->format == GNAW_FORMAT_CHOICES || encoded->format == GNAW_FORMAT_RAW) {
    *input =
        (struct gnaw_input){.bytes = encoded->bytes, .is_raw = encoded->format == GNAW_FORMAT_RAW};
    match->status = GNAW_MATCH_EXACT;
    return true;
  }
  runner->has_successor = encoded->has_successor;
  bool is_strict = encoded->format == GNAW_FORMAT_CASE;
  struct gnaw_case *parsed = &runner->parsed;
  gnaw_parse_case(&(struct gnaw_case_reader){.text = encoded->bytes, .line = encoded->line},
                  parsed);
  const char *name = runner->executor.property->name;
  if (!*parsed->error && strcmp(parsed->property, name) != 0) {
    snprintf(parsed->error, sizeof parsed->error, "the header names '%s', not '%.200s'",
             parsed->property, name);
    parsed->error_line = parsed->line;
  }
  runner->case_provider.on_stale = is_strict ? end_stale_case : nullptr;
  *input = gnaw_start_case_provider(&runner->case_provider, parsed, match);
  return !is_strict || match->status != GNAW_MATCH_STALE;
}

void gnaw_finish_input(struct gnaw_input_runner *runner, const struct gnaw_input *input) {
  if (!input->provider) return;
  const struct gnaw_execution_state *state = runner->executor.state;
  bool is_stale_discard = state->result.status == GNAW_DISCARDED && !runner->has_successor;
  gnaw_finish_case_provider(&runner->case_provider, &state->decoder->trace,
                            is_stale_discard ? state->result.location : nullptr,
                            state->result.condition);
}

void gnaw_free_input_runner(struct gnaw_input_runner *runner) {
  gnaw_free_executor(&runner->executor);
  gnaw_free_case_provider(&runner->case_provider);
  gnaw_free_case(&runner->parsed);
}
