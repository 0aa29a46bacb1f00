#include "cli/dispatch.h"

#include "api/step_breakpoint.h"
#include "base/value_syntax.h"
#include "campaign/in_process.h"
#include "campaign/session.h"
#include "cli/engine_flags.h"
#include "cli/result_files.h"
#include "cli/selection.h"
#include "commands/convert.h"
#include "commands/import.h"
#include "commands/prune.h"
#include "commands/reproducer/command.h"
#include "commands/update.h"
#include "corpus/listing.h"
#include "crash/sanitizer_hooks.h"
#include "execution/raw_target.h"
#include "report/console.h"
#include "report/explanation_text.h"
#include "system/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum gnaw_exit_code gnaw_report_error(const struct gnaw_error *error) {
  gnaw_print_error("%s", error->message);
  return GNAW_EXIT_USAGE_ERROR;
}

/* A replay repeats every flag that decides whether a case fails. */
static struct gnaw_string_list make_replay_command(const struct gnaw_options *options) {
  struct gnaw_string_list arguments = {};
  gnaw_push_string(&arguments, options->program);
  if (options->is_fuzzer) gnaw_push_string(&arguments, "--supervise");
  if (options->timeout_seconds > 0) {
    struct gnaw_byte_buffer flag = {};
    gnaw_append_text(&flag, "--timeout=");
    gnaw_print_double(&flag, options->timeout_seconds, false);
    GNAW_PUSH(&arguments, flag.data);
  }
  if (options->memory_mb != GNAW_DEFAULT_MEMORY_MB)
    GNAW_PUSH(&arguments, gnaw_format_text("--memory=%" PRIu64, options->memory_mb));
  for (size_t i = 0; i < options->engine_flags.count; i++) {
    const char *flag = options->engine_flags.items[i];
    enum gnaw_engine_flag_role role = gnaw_classify_engine_flag(flag);
    if (!gnaw_is_adopted_flag(flag) &&
        (role == GNAW_FLAG_OF_HARNESS || role == GNAW_FLAG_OF_FAILURE))
      gnaw_push_string(&arguments, flag);
  }
  return arguments;
}

static struct gnaw_session_config make_session_config(const struct gnaw_options *options,
                                                      const struct gnaw_search_engine *fuzzer) {
  const struct gnaw_string_list *engine_flags = &options->engine_flags;
  return (struct gnaw_session_config){
      .layout = {.root = options->corpus ? options->corpus : "corpus",
                 .work_root = options->work,
                 .known_bugs_path = options->known,
                 .is_flat = gnaw_get_raw_target() != nullptr},
      .worker = {.timeout_seconds = options->timeout_seconds,
                 .memory_mb = options->memory_mb,
                 .max_allocation_mb =
                     (uint64_t)gnaw_get_engine_number(engine_flags, "malloc_limit_mb", 0),
                 .ignores_leaks = !gnaw_get_engine_number(engine_flags, "detect_leaks", 1)},
      .mode = options->exhaustive ? GNAW_SEARCH_EXHAUSTIVE
              : fuzzer            ? GNAW_SEARCH_FUZZER
                                  : GNAW_SEARCH_RANDOM,
      .fuzzer = fuzzer ? *fuzzer : (struct gnaw_search_engine){},
      .dictionary_path = options->dictionary,
      .seed = options->seed,
      .job_count = options->jobs,
      .cases = options->cases,
      .plateau_cases = options->plateau_cases,
      .seconds = options->seconds,
      .shrink_seconds = options->shrink_seconds,
      .sample_count = options->sample_count,
      .should_shrink = !options->no_shrink,
      .keeps_going = options->keep_going,
      .requires_actions = options->require_actions,
      .should_explain = options->explain || options->html,
      .replay_arguments = make_replay_command(options),
      .harness_arguments = options->remaining_arguments,
      .can_run_replay = !options->is_from_gnaw_run};
}

static enum gnaw_exit_code run_command(const struct gnaw_options *options,
                                       const struct gnaw_session_config *session) {
  struct gnaw_command_config config = {.worker = session->worker,
                                       .layout = session->layout,
                                       .properties = session->properties,
                                       .output = stdout};
  const struct gnaw_string_list *inputs = &options->inputs;
  struct gnaw_string_list errors = {};
  if (options->show) gnaw_run_show_command(&config, options->show, &errors);
  if (options->export) gnaw_run_export_command(&config, options->export, inputs->items[0], &errors);
  if (options->import) gnaw_run_import_command(&config, options->import, inputs, &errors);
  if (options->convert) gnaw_run_convert_command(&config, options->convert, inputs, &errors);
  if (options->regression)
    gnaw_run_regression_command(&config, options->regression, inputs->items[0], &errors);
  if (options->reproducer)
    gnaw_run_reproducer_command(&config, options->reproducer, inputs->items[0], &errors);
  if (options->update) gnaw_run_update_command(&config, &errors);
  if (options->prune) gnaw_run_prune_command(&config, &errors);
  for (size_t i = 0; i < errors.count; i++) gnaw_print_error("%s", errors.items[i]);
  enum gnaw_exit_code code = errors.count > 0        ? GNAW_EXIT_USAGE_ERROR
                             : gnaw_is_interrupted() ? GNAW_EXIT_INCONCLUSIVE
                                                     : GNAW_EXIT_PASSED;
  gnaw_free_string_list(&errors);
  return code;
}

static enum gnaw_exit_code finish_run(enum gnaw_status status) {
  if (status == GNAW_STATUS_SKIPPED) gnaw_print_error("inconclusive: nothing was tested");
  return gnaw_get_exit_code(status);
}

/* `files` is nullptr for a search. */
static enum gnaw_exit_code run_properties(const struct gnaw_options *options,
                                          const struct gnaw_session_config *config,
                                          const struct gnaw_string_list *files) {
  struct gnaw_run_result run = {};
  struct gnaw_error error;
  bool has_run = files ? gnaw_run_file_session(config, files, options->shrink, &run, &error)
                       : gnaw_run_session(config, &run, &error);
  if (options->explain) gnaw_print_explanations(&run);
  enum gnaw_status status = GNAW_STATUS_SKIPPED;
  for (size_t i = 0; i < run.properties.count; i++)
    status = gnaw_combine_status(status, run.properties.items[i].status);
  if (!has_run || !gnaw_write_result_files(options, &run, &error)) {
    gnaw_report_error(&error);
    status = gnaw_combine_status(status, GNAW_STATUS_ERROR);
  }
  if (has_run && !gnaw_has_command(options)) gnaw_append_step_summary(&run);
  gnaw_free_run_result(&run);
  return finish_run(status);
}

static void terminate_replay(enum gnaw_status status) {
  gnaw_exit_now((int)gnaw_get_exit_code(status));
}

static enum gnaw_exit_code run_selection(const struct gnaw_options *options,
                                         const struct gnaw_session_config *config) {
  struct gnaw_string_list files = {};
  struct gnaw_error error;
  enum gnaw_exit_code code;
  bool replays_inputs = gnaw_replays_inputs(options);
  if (options->shrink) gnaw_push_string(&files, options->shrink);
  if (replays_inputs && !gnaw_list_input_files(&options->inputs, &files, &error)) {
    code = gnaw_report_error(&error);
  } else if (replays_inputs && !gnaw_find_result_flag(options)) {
    /* With result files the inputs run in a worker, since a crash here could not write them. */
    gnaw_breakpoint_step = options->breakpoint_step;
    code = finish_run(gnaw_replay_in_process(config, &files, terminate_replay));
  } else {
    gnaw_begin_supervision();
    bool has_files = replays_inputs || options->shrink;
    code = has_files || options->sample_count > 0 || !gnaw_has_command(options)
               ? run_properties(options, config, has_files ? &files : nullptr)
               : run_command(options, config);
    gnaw_end_supervision();
  }
  gnaw_free_string_list(&files);
  return code;
}

static enum gnaw_exit_code list_properties(const struct gnaw_options *options,
                                           const gnaw_property_list *properties) {
  for (size_t i = 0; i < properties->count; i++) {
    const struct gnaw_settings *settings = &properties->items[i]->settings;
    bool is_fuzz_target = !settings->skip && !settings->expect_failure && !settings->expect_witness;
    if (options->list || is_fuzz_target) puts(properties->items[i]->name);
  }
  return GNAW_EXIT_PASSED;
}

static bool check_corpus_root(const struct gnaw_options *options, struct gnaw_error *error) {
  return !options->corpus || gnaw_is_directory(options->corpus) ||
         gnaw_set_error(error, "the corpus directory '%s' does not exist", options->corpus);
}

enum gnaw_exit_code gnaw_run_program(const struct gnaw_options *options,
                                     const struct gnaw_search_engine *fuzzer) {
  if (options->help) gnaw_print_help(options);
  if (options->version) puts("gnaw " GNAW_VERSION);
  if (options->help || options->version) return GNAW_EXIT_PASSED;
  struct gnaw_session_config config = make_session_config(options, fuzzer);
  struct gnaw_error error;
  enum gnaw_exit_code code;
  bool is_selected = gnaw_select_properties(options, &config.properties, &error);
  if (is_selected && (options->list || options->list_targets))
    code = list_properties(options, &config.properties);
  else if (is_selected && check_corpus_root(options, &error) &&
           gnaw_check_result_paths(options, &error) && gnaw_check_sanitizer_hooks(&error))
    code = run_selection(options, &config);
  else
    code = gnaw_report_error(&error);
  free(config.properties.items);
  gnaw_free_string_list(&config.replay_arguments);
  return code;
}
