#include "libfuzzer/supervised.h"

#include "campaign/search_loops.h"
#include "cli/dispatch.h"
#include "cli/engine_flags.h"
#include "execution/raw_target.h"
#include "libfuzzer/custom_mutator.h"
#include "libfuzzer/detect_engine.h"
#include "libfuzzer/initializer_flags.h"
#include "libfuzzer/instrumentation.h"
#include "libfuzzer/libfuzzer_arguments.h"
#include "system/paths.h"

#include <stdlib.h>

/* libFuzzer's callback has no context argument. */
static struct {
  struct gnaw_child *child;
  const struct gnaw_search_task *task;
  struct gnaw_string_list arguments;
  struct gnaw_input_list inputs;
  bool has_loaded_corpus, has_checked_instrumentation;
  bool needs_engine_corpus, has_engine_input;
} worker_search;

struct fuzzer_config {
  const struct gnaw_options *options;
  char *working_directory;
};

void gnaw_end_supervised_loading(void) {
  if (worker_search.has_loaded_corpus || !worker_search.task) return;
  worker_search.has_loaded_corpus = true;
  worker_search.task->state->loading_seed_hash = 0;
}

/* After a known crash the worker restarts, and would crash again on loading the same input. */
static bool is_crashing_seed(struct gnaw_slice input) {
  const struct gnaw_search_task *task = worker_search.task;
  uint64_t hash = task->state->loading_seed_hash = gnaw_hash_bytes(input.data, input.size) | 1;
  for (size_t i = 0; i < task->campaign->crashing_input_hashes.count; i++)
    if (task->campaign->crashing_input_hashes.items[i] == hash) return true;
  return false;
}

static void check_instrumentation_once(void) {
  struct gnaw_error error;
  if (!gnaw_check_instrumentation(&error)) gnaw_fail_child(worker_search.child, error.message);
  worker_search.has_checked_instrumentation = true;
}

static int run_fuzzer_input(struct gnaw_slice bytes) {
  struct gnaw_child *child = worker_search.child;
  bool is_valid = false;
  gnaw_split_file(gnaw_detect_input_format(nullptr, bytes), bytes, &worker_search.inputs);
  gnaw_begin_libfuzzer_execution(bytes);
  for (size_t i = 0; i < worker_search.inputs.count; i++)
    is_valid = gnaw_check_search_result(
        child, worker_search.task,
        gnaw_execute_encoded_in_child(child, &worker_search.inputs.items[i]));
  int result = gnaw_end_libfuzzer_execution(bytes, &child->config.state->decoder->trace, is_valid);
  struct gnaw_search_status *status = worker_search.task->state;
  struct gnaw_search_progress progress = gnaw_get_custom_mutator_progress();
  const struct gnaw_statistics *statistics = &child->config.state->statistics;
  if (progress.edge_count > status->progress.edge_count)
    status->last_new_edge_case =
        worker_search.task->earlier_cases + statistics->cases - statistics->discarded;
  status->progress = progress;
  if (GNAW_UNLIKELY(!worker_search.has_checked_instrumentation)) check_instrumentation_once();
  return result;
}

/* Indexing its corpus is libFuzzer's main cost in each restart. Where gnaw selects every parent,
 * libFuzzer only needs one input to start its loop. */
static int filter_loaded_input(struct gnaw_slice bytes, int result) {
  if (worker_search.has_engine_input && !worker_search.needs_engine_corpus) return -1;
  worker_search.has_engine_input |= result == 0 && bytes.size > 0;
  return result;
}

static int run_supervised_input(const uint8_t *data, size_t size) {
  struct gnaw_slice bytes = {data, size};
  gnaw_pause_interceptor_checks();
  gnaw_check_search_budget(worker_search.child, worker_search.task);
  int result =
      worker_search.has_loaded_corpus || !is_crashing_seed(bytes) ? run_fuzzer_input(bytes) : -1;
  if (!worker_search.has_loaded_corpus) result = filter_loaded_input(bytes, result);
  gnaw_resume_interceptor_checks();
  return result;
}

static void search_with_libfuzzer(struct gnaw_child *child, const void *context) {
  const struct gnaw_search_task *task = context;
  const struct fuzzer_config *config = task->campaign->config->fuzzer.config;
  worker_search.child = child;
  worker_search.task = task;
  worker_search.needs_engine_corpus = gnaw_does_libfuzzer_select_parents(config->options);
  worker_search.arguments =
      gnaw_make_supervised_arguments(config->options, task, config->working_directory);
  int argc = (int)worker_search.arguments.count - 1;
  char **argv = worker_search.arguments.items;
  gnaw_start_custom_mutator(
      (struct gnaw_fuzzer_config){.dictionary = task->campaign->dictionary,
                                  .shared_corpus = task->campaign->shared_corpus,
                                  .metadata = task->campaign->search_metadata,
                                  .max_draws = task->campaign->property->settings.max_draws,
                                  .may_read_clock = task->cases == GNAW_NO_CASE_LIMIT},
      argc, argv);
  int status = LLVMFuzzerRunDriver(&argc, &argv, run_supervised_input);
  if (status != 0) gnaw_exit_now(status);
}

static bool check_engine_flags(const struct gnaw_options *options, struct gnaw_error *error) {
  for (size_t i = 0; i < options->engine_flags.count; i++) {
    const char *flag = options->engine_flags.items[i];
    enum gnaw_engine_flag_role role = gnaw_classify_engine_flag(flag);
    if (role == GNAW_FLAG_UNSUPERVISED_ONLY)
      return gnaw_set_error(error,
                            "%s has no effect in a supervised run, which replaces libFuzzer's log, "
                            "artifacts and modes; leave out --supervise, or that flag",
                            flag);
    if (role == GNAW_FLAG_OF_HARNESS && !gnaw_is_adopted_flag(flag) && !gnaw_get_raw_target())
      return gnaw_set_error(error, "unknown flag '%s'; see --help and -help=1", flag);
  }
  return true;
}

enum gnaw_exit_code gnaw_run_supervised_fuzzer(struct gnaw_options *options) {
  bool is_fuzzing = gnaw_is_fuzzing(options);
  struct gnaw_error error;
  if (!check_engine_flags(options, &error) ||
      (is_fuzzing && !gnaw_add_initializer_flags(options, &error)) ||
      (options->prune && !gnaw_get_raw_target() && !gnaw_check_instrumentation(&error)))
    return gnaw_report_error(&error);
  struct fuzzer_config config = {.options = options,
                                 .working_directory = gnaw_get_working_directory()};
  enum gnaw_exit_code code = gnaw_run_program(
      options, &(struct gnaw_search_engine){.run = search_with_libfuzzer, .config = &config});
  if (is_fuzzing && code == GNAW_EXIT_PASSED) gnaw_report_uninstrumented_code();
  free(config.working_directory);
  return code;
}
