#include "libfuzzer/unsupervised.h"

#include "cli/dispatch.h"
#include "cli/engine_flags.h"
#include "cli/selection.h"
#include "corpus/replay_status.h"
#include "crash/sanitizer_hooks.h"

#include "execution/runner.h"
#include "libfuzzer/case_seeds.h"
#include "libfuzzer/custom_mutator.h"
#include "libfuzzer/detect_engine.h"
#include "libfuzzer/failure_log.h"
#include "libfuzzer/instrumentation.h"
#include "libfuzzer/libfuzzer_arguments.h"
#include "system/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define abort_with_failure GNAW_IGNORED_FRAME(abort_with_failure)
#define run_file GNAW_IGNORED_FRAME(run_file)

constexpr size_t MAX_DUMMY_ALLOCATIONS = 4096;

/* The engine's callback has no context argument. */
static struct {
  const struct gnaw_options *options;
  gnaw_property_list properties;
  const struct gnaw_property_ *property; /* of raw inputs */
  struct gnaw_runner runner;
  struct gnaw_case_seeds case_seeds;
  const struct gnaw_case_seed *running_seed;
  struct gnaw_input_list inputs;
  struct gnaw_string_list arguments;
  struct gnaw_byte_buffer dictionary;
  int log_descriptor; /* the original standard error, which -close_fd_mask replaces */
  bool needs_instrumentation_check;
  void *dummy_allocations[MAX_DUMMY_ALLOCATIONS];
  size_t dummy_allocation_count, dummy_allocation_target;
} unsupervised;

static void log_shrink_hint(void *) {
  const struct gnaw_property_ *property = unsupervised.runner.inputs.executor.property;
  const struct gnaw_case_seed *seed = unsupervised.running_seed;
  if (property)
    dprintf(unsupervised.log_descriptor,
            "gnaw: to shrink and show this input, run: %s --property=%s --shrink=%s\n",
            unsupervised.options->program, property->name, seed ? seed->file.path : "FILE");
}

[[noreturn]] static void exit_with_error(const struct gnaw_error *error) {
  dprintf(unsupervised.log_descriptor, "gnaw: %s\n", error->message);
  gnaw_exit_now(GNAW_EXIT_USAGE_ERROR);
}

/* Aborting makes the engine save the input, without which a CI job would pass. */
[[noreturn]] static void abort_with_failure(void *) {
  gnaw_enter_runtime();
  const struct gnaw_executor *executor = &unsupervised.runner.inputs.executor;
  struct gnaw_failure *failure = &unsupervised.runner.config.shared->failure;
  const struct gnaw_execution_result *result = &executor->state->result;
  if (result->status == GNAW_USAGE_ERROR) {
    struct gnaw_error error;
    gnaw_describe_usage_error(executor->property, result, &error);
    dprintf(unsupervised.log_descriptor, "gnaw: %s\n", error.message);
  } else if (result->status != GNAW_FAILED) {
    snprintf(failure->text.condition, sizeof failure->text.condition, "%s", failure->name);
    result = &failure->text;
  }
  struct gnaw_byte_buffer log = {};
  gnaw_format_failure_log(&log, executor->property, result);
  dprintf(unsupervised.log_descriptor, "%s", log.data);
  log_shrink_hint(nullptr);
  gnaw_set_crash_handlers(nullptr);
  abort();
}

/* libFuzzer ends each of its own reports with _Exit and one of these. */
static bool is_libfuzzer_exit(void *, int status) {
  enum { TIMEOUT_EXIT = 70, OUT_OF_MEMORY_EXIT, INTERRUPT_EXIT, ERROR_EXIT = 77 };
  const struct gnaw_string_list *flags = &unsupervised.options->engine_flags;
  return status == gnaw_get_engine_number(flags, "error_exitcode", ERROR_EXIT) ||
         status == gnaw_get_engine_number(flags, "timeout_exitcode", TIMEOUT_EXIT) ||
         status == OUT_OF_MEMORY_EXIT || status == INTERRUPT_EXIT;
}

/* libFuzzer reruns an input, and checks for leaks, when a run has more mallocs than frees. For each
 * free that a discard skipped, one of these blocks from outside the run is freed instead. */
void gnaw_refill_dummy_allocations(void) {
  while (unsupervised.dummy_allocation_count < unsupervised.dummy_allocation_target)
    unsupervised.dummy_allocations[unsupervised.dummy_allocation_count++] = malloc(1);
}

static void balance_skipped_frees(size_t skipped_count) {
  unsupervised.dummy_allocation_target = GNAW_MIN(
      GNAW_MAX(unsupervised.dummy_allocation_target, 2 * skipped_count), MAX_DUMMY_ALLOCATIONS);
  for (; skipped_count > 0 && unsupervised.dummy_allocation_count > 0; skipped_count--)
    free(unsupervised.dummy_allocations[--unsupervised.dummy_allocation_count]);
}

/* `path` is nullptr unless the file must not be stale. Returns whether its last case passed. */
static bool run_file(const struct gnaw_property_ *property, const struct gnaw_input_list *inputs,
                     const char *path) {
  struct gnaw_runner *runner = &unsupervised.runner;
  enum gnaw_execution_status status = GNAW_DISCARDED;
  gnaw_select_property(runner, property, nullptr);
  for (const struct gnaw_encoded_input *input = inputs->items;
       input < inputs->items + inputs->count; input++) {
    status = gnaw_run_encoded_input(runner, input);
    if (status != GNAW_PASSED) balance_skipped_frees(runner->live_block_count);
    /* A forked child's check does not stop the case's own thread. */
    if (status == GNAW_USAGE_ERROR || (status == GNAW_FAILED && !property->settings.expect_failure))
      abort_with_failure(nullptr);
    if (!path) continue;
    struct gnaw_error error;
    enum gnaw_replay_status replay_status =
        gnaw_classify_replay(path, input->format, &runner->config.shared->match, false, &error);
    if (replay_status == GNAW_REPLAY_STALE) exit_with_error(&error);
    if (replay_status == GNAW_REPLAY_HAS_UNREAD_VALUES)
      dprintf(unsupervised.log_descriptor, "note: %s\n", error.message);
  }
  return status == GNAW_PASSED;
}

static void check_instrumentation_after_first_input(void) {
  struct gnaw_error error;
  if (!gnaw_check_instrumentation(&error)) exit_with_error(&error);
  unsupervised.needs_instrumentation_check = false;
}

int gnaw_run_unsupervised_input(const uint8_t *data, size_t size) {
  struct gnaw_slice bytes = {data, size};
  bool is_valid = false, is_case_seed = false;
  gnaw_pause_interceptor_checks();
  gnaw_begin_libfuzzer_execution(bytes);
  for (const struct gnaw_case_seed *seed = nullptr;
       (seed = unsupervised.running_seed =
            gnaw_find_case_seed(&unsupervised.case_seeds, bytes, seed));) {
    is_valid =
        run_file(seed->property, &seed->file.inputs, seed->is_named ? seed->file.path : nullptr);
    is_case_seed = true;
  }
  if (!is_case_seed) {
    gnaw_split_file(gnaw_detect_input_format(nullptr, bytes), bytes, &unsupervised.inputs);
    is_valid = run_file(unsupervised.property, &unsupervised.inputs, nullptr);
  }
  int result = gnaw_end_libfuzzer_execution(
      bytes, &gnaw_get_runner_state(&unsupervised.runner)->decoder->trace, is_valid);
  if (GNAW_UNLIKELY(unsupervised.needs_instrumentation_check))
    check_instrumentation_after_first_input();
  gnaw_resume_interceptor_checks();
  return result;
}

static bool select_unsupervised_property(const struct gnaw_options *options,
                                         struct gnaw_error *error) {
  struct gnaw_case_seeds *seeds = &unsupervised.case_seeds;
  if (!gnaw_select_properties(options, &unsupervised.properties, error)) return false;
  /* Other engines take other arguments. */
  if (gnaw_is_engine_libfuzzer() &&
      !gnaw_load_case_seeds(seeds, options, &unsupervised.properties, error))
    return false;
  bool has_only_cases = seeds->list.count > 0 && !seeds->has_raw_inputs;
  unsupervised.property = has_only_cases ? seeds->list.items[0].property
                                         : gnaw_get_only_property(&unsupervised.properties, error);
  return unsupervised.property;
}

/* Reads the flags as libFuzzer will, after a raw target's initializer has edited them. */
static void start_mutator(int argc, char **argv) {
  const char *dictionary_path = nullptr;
  for (int i = 1; i < argc; i++)
    if (gnaw_match_engine_flag(argv[i], "dict"))
      dictionary_path = gnaw_match_engine_flag(argv[i], "dict");
  if (!dictionary_path) dictionary_path = unsupervised.options->dictionary;
  /* libFuzzer reports a dictionary that it cannot read. */
  if (dictionary_path) gnaw_read_file(dictionary_path, &unsupervised.dictionary);
  gnaw_start_custom_mutator(
      (struct gnaw_fuzzer_config){
          .dictionary = gnaw_get_buffer_slice(&unsupervised.dictionary),
          .max_draws = unsupervised.property->settings.max_draws,
          .may_read_clock = gnaw_get_engine_number(
                                &(struct gnaw_string_list){.items = argv, .count = (size_t)argc},
                                "runs", -1) < 0},
      argc, argv);
}

void gnaw_start_unsupervised_run(const struct gnaw_options *options, int *argc, char ***argv) {
  bool is_libfuzzer = gnaw_is_engine_libfuzzer();
  struct gnaw_error error;
  unsupervised.options = options;
  if (gnaw_get_engine_number(&options->engine_flags, "help", 0)) return;
  unsupervised.log_descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (!gnaw_check_unsupervised_options(options, &error) ||
      !select_unsupervised_property(options, &error) || !gnaw_check_sanitizer_hooks(&error))
    exit_with_error(&error);
  const struct gnaw_property_ *property = unsupervised.property;
  if (property->settings.skip) {
    printf("SKIP %s: %s\n", property->name, property->settings.skip);
    exit(GNAW_EXIT_INCONCLUSIVE);
  }
  if (is_libfuzzer) {
    unsupervised.needs_instrumentation_check = gnaw_is_fuzzing(options);
    unsupervised.arguments = gnaw_make_unsupervised_arguments(options, property, *argc, *argv);
    *argc = (int)unsupervised.arguments.count - 1;
    *argv = unsupervised.arguments.items;
  }
  gnaw_start_runner(&unsupervised.runner,
                    &(struct gnaw_runner_config){
                        .handlers = {.on_crash = abort_with_failure,
                                     .on_report_start = log_shrink_hint,
                                     .on_stack_trace = log_shrink_hint,
                                     .is_engine_exit = is_libfuzzer ? is_libfuzzer_exit : nullptr},
                        .shared = gnaw_map_pages(sizeof(struct gnaw_runner_state), GNAW_SHARED),
                        .record_allocation_stacks = is_libfuzzer && gnaw_replays_inputs(options),
                        .is_under_libfuzzer = is_libfuzzer,
                        .never_unwinds = true});
  gnaw_select_property(&unsupervised.runner, property, nullptr);
  start_mutator(*argc, *argv);
}
