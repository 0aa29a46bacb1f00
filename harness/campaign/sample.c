#include "campaign/sample.h"

#include "case_format/print.h"
#include "crash/symbolizer.h"
#include "execution/raw_target.h"
#include "report/console.h"
#include "search/standalone_driver.h"
#include "worker/requests.h"

#include <inttypes.h>
#include <stdio.h>

constexpr uint64_t MAX_CONSECUTIVE_DISCARDS = 100000;

/* Executes inputs until one is not discarded. The search persists until the process ends. */
static void execute_next_sample(struct gnaw_child *child, const void *context) {
  /* Static, so that a leak check finds it wherever the compiler keeps the pointer. */
  static struct gnaw_search *volatile search;
  if (!search) search = gnaw_create_search(context);
  struct gnaw_execution_state *state = child->config.state;
  for (uint64_t i = 0; i < MAX_CONSECUTIVE_DISCARDS; i++) {
    struct gnaw_input input;
    gnaw_get_next_search_input(search, &input);
    enum gnaw_execution_status status = gnaw_execute_in_child(child, &input);
    if (status == GNAW_PASSED && gnaw_is_raw_input_rejected())
      status = state->result.status = GNAW_DISCARDED;
    if (status != GNAW_PASSED && status != GNAW_DISCARDED) return;
    gnaw_end_search_execution(search, &state->decoder->trace, status == GNAW_PASSED);
    if (status == GNAW_PASSED) return;
  }
}

static void print_sample(const struct gnaw_worker *worker, bool has_failed) {
  struct gnaw_byte_buffer text = {};
  gnaw_print_symbolized_case(&text, gnaw_get_worker_property(worker)->name,
                             gnaw_get_worker_trace(worker), gnaw_print_code_address);
  printf("%s%s\n", text.data, has_failed ? "# this case fails\n" : "");
  fflush(stdout);
  gnaw_free_buffer(&text);
}

void gnaw_print_samples(struct gnaw_campaign *campaign, uint64_t count) {
  struct gnaw_search_config search = {.seed = campaign->config->seed,
                                      .cases = count,
                                      .shared_corpus = gnaw_get_shared_corpus(campaign),
                                      .dictionary = campaign->dictionary,
                                      .max_draws = campaign->property->settings.max_draws};
  struct gnaw_worker *worker = gnaw_create_worker(&campaign->config->worker, campaign->property);
  struct gnaw_worker_request request = {
      .function = execute_next_sample, .context = &search, .flags = GNAW_RUN_WITH_NOTES};
  struct gnaw_property_result *result = campaign->result;
  while (search.done < count && result->status == GNAW_STATUS_PASSED) {
    enum gnaw_exit_kind exit_kind = gnaw_call_in_worker(worker, &request);
    if (exit_kind == GNAW_EXIT_KIND_USAGE_ERROR) {
      gnaw_handle_usage_error(campaign, worker);
    } else if (exit_kind == GNAW_EXIT_KIND_INTERRUPTED) {
      gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "interrupted");
    } else if (!worker->config.shared->has_run_setup) {
      gnaw_print_error("the setup function of %s failed", result->name);
      gnaw_set_status(result, GNAW_STATUS_FAILED, "the setup function failed");
    } else if (exit_kind == GNAW_EXIT_KIND_DISCARDED) {
      gnaw_print_error("%s discarded %" PRIu64 " consecutive cases", result->name,
                       MAX_CONSECUTIVE_DISCARDS);
      gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "too many discards");
    } else {
      print_sample(worker, exit_kind == GNAW_EXIT_KIND_FAILED);
      /* Only a new process reads these. A failure may have corrupted the state of the old one. */
      search.done++;
      search.seed = gnaw_mix_bits(search.seed + search.done);
      if (exit_kind == GNAW_EXIT_KIND_FAILED) gnaw_kill_worker(worker);
    }
  }
  gnaw_free_worker(worker);
}
