#include "libfuzzer/libfuzzer_arguments.h"

#include "cli/engine_flags.h"
#include "corpus/listing.h"
#include "execution/raw_target.h"
#include "system/files.h"
#include "system/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* For properties. libFuzzer's own default of 4096 would keep large cases out of reach. */
static const char default_max_len_flag[] = "-max_len=67108864";
static_assert(GNAW_MAX_CHOICES_SIZE == 67108864);

static bool has_harness_mutator(void) {
  return gnaw_get_raw_target() && gnaw_get_raw_target()->mutate;
}

bool gnaw_does_libfuzzer_select_parents(const struct gnaw_options *options) {
  [[gnu::weak]] extern void LLVMFuzzerCustomCrossOver(void);
  return has_harness_mutator() || LLVMFuzzerCustomCrossOver ||
         gnaw_get_engine_number(&options->engine_flags, "use_value_profile", 0);
}

/* Where gnaw selects every parent, libFuzzer's own scheduling is wasted: up to a quarter of the
 * time. */
static void add_scheduling_defaults(struct gnaw_string_list *arguments,
                                    const struct gnaw_options *options) {
  if (gnaw_does_libfuzzer_select_parents(options) || !gnaw_is_fuzzing(options)) return;
  gnaw_push_string(arguments, "-entropic=0");
  gnaw_push_string(arguments, "-mutate_depth=16");
}

bool gnaw_is_fuzzing(const struct gnaw_options *options) {
  const struct gnaw_string_list *flags = &options->engine_flags;
  return !options->exhaustive && options->cases != 0 && !gnaw_has_command(options) &&
         !gnaw_replays_inputs(options) && gnaw_get_engine_number(flags, "runs", -1) != 0 &&
         !gnaw_get_engine_number(flags, "merge", 0) &&
         !gnaw_get_engine_number(flags, "set_cover_merge", 0) &&
         !gnaw_get_engine_number(flags, "merge_inner", 0) &&
         !gnaw_get_engine_number(flags, "help", 0);
}

/* Returns a directory that libFuzzer may write to, or nullptr. Git is told to ignore the default
 * one. */
static char *create_work_directory(const struct gnaw_corpus_layout *layout,
                                   const char *property_name, const char *working_directory) {
  char *relative_path = gnaw_format_work_directory(layout, property_name);
  char *directory = gnaw_resolve_path(working_directory, relative_path);
  free(relative_path);
  if (!gnaw_make_directory(directory) || access(directory, W_OK) != 0) {
    free(directory);
    return nullptr;
  }
  char *ignore_path = gnaw_format_text("%s/../.gitignore", directory);
  if (!layout->work_root && access(ignore_path, F_OK) != 0)
    gnaw_write_file(ignore_path, (struct gnaw_slice){(const uint8_t *)"*\n", 2});
  free(ignore_path);
  return directory;
}

static void add_corpus_arguments(struct gnaw_string_list *arguments,
                                 const struct gnaw_options *options,
                                 const struct gnaw_campaign *campaign,
                                 const char *working_directory) {
  for (size_t i = 0; i < options->inputs.count; i++)
    GNAW_PUSH(arguments, gnaw_resolve_path(working_directory, options->inputs.items[i]));
  char *work =
      create_work_directory(&campaign->config->layout, campaign->property->name, working_directory);
  char *committed = gnaw_resolve_path(working_directory, campaign->result->corpus_directory);
  if (work) GNAW_PUSH(arguments, work);
  /* libFuzzer writes into its first directory, which must never be the committed one. With no
   * other, it takes the committed files as a list. */
  struct gnaw_string_list files = {};
  if (work && gnaw_is_directory(committed)) {
    gnaw_push_string(arguments, committed);
  } else if (gnaw_list_corpus_directory(committed, &files, nullptr) && files.count > 0) {
    struct gnaw_byte_buffer flag = {};
    for (size_t i = 0; i < files.count; i++)
      gnaw_append_format(&flag, "%s%s", i ? "," : "-seed_inputs=", files.items[i]);
    GNAW_PUSH(arguments, flag.data);
  }
  gnaw_free_string_list(&files);
  free(committed);
}

struct gnaw_string_list gnaw_make_supervised_arguments(const struct gnaw_options *options,
                                                       const struct gnaw_search_task *task,
                                                       const char *working_directory) {
  /* The supervisor has these jobs. */
  static const char *const overriding_flags[] = {
      "-runs=-1",         "-max_total_time=0",  "-timeout=0",
      "-rss_limit_mb=0",  "-malloc_limit_mb=0", "-detect_leaks=0",
      "-fork=0",          "-print_funcs=0",     "-report_slow_units=1000000",
      "-close_fd_mask=1", "-handle_segv=0",     "-handle_bus=0",
      "-handle_abrt=0",   "-handle_ill=0",      "-handle_fpe=0",
      "-handle_int=0",    "-handle_term=0",     "-handle_xfsz=0",
      "-handle_usr1=0",   "-handle_usr2=0"};
  struct gnaw_string_list arguments = {};
  gnaw_push_string(&arguments, options->program);
  if (!gnaw_get_raw_target()) gnaw_push_string(&arguments, default_max_len_flag);
  /* gnaw's search shares its inputs between jobs through memory. */
  if (options->jobs == 1 || !has_harness_mutator()) gnaw_push_string(&arguments, "-reload=0");
  add_scheduling_defaults(&arguments, options);
  for (size_t i = 0; i < options->engine_flags.count; i++) {
    const char *flag = options->engine_flags.items[i];
    if (gnaw_classify_engine_flag(flag) == GNAW_FLAG_OF_SEARCH &&
        !gnaw_match_engine_flag(flag, "ignore_remaining_args"))
      gnaw_push_string(&arguments, flag);
  }
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(overriding_flags); i++)
    gnaw_push_string(&arguments, overriding_flags[i]);
  /* To libFuzzer, a seed of 0 means a random one. */
  uint32_t seed = (uint32_t)(task->seed ^ task->seed >> 32);
  GNAW_PUSH(&arguments, gnaw_format_text("-seed=%" PRIu32, seed ? seed : UINT32_MAX));
  if (options->dictionary) {
    char *path = gnaw_resolve_path(working_directory, options->dictionary);
    GNAW_PUSH(&arguments, gnaw_format_text("-dict=%s", path));
    free(path);
  }
  add_corpus_arguments(&arguments, options, task->campaign, working_directory);
  GNAW_PUSH(&arguments, nullptr);
  return arguments;
}

/* The last of two equal flags counts, so the defaults go first. */
struct gnaw_string_list gnaw_make_unsupervised_arguments(const struct gnaw_options *options,
                                                         const struct gnaw_property_ *property,
                                                         int argc, char **argv) {
  struct gnaw_string_list arguments = {};
  GNAW_PUSH(&arguments, argv[0]);
  if (!gnaw_replays_inputs(options) && !gnaw_get_raw_target() &&
      !gnaw_find_engine_flag(&options->engine_flags, "max_len"))
    gnaw_push_string(&arguments, default_max_len_flag);
  add_scheduling_defaults(&arguments, options);
  uint64_t timeout_ms = property->settings.timeout_ms;
  if (timeout_ms && !gnaw_find_engine_flag(&options->engine_flags, "timeout"))
    GNAW_PUSH(&arguments, gnaw_format_text("-timeout=%" PRIu64, (timeout_ms + 999) / 1000));
  for (int i = 1; i < argc; i++)
    GNAW_PUSH(&arguments, gnaw_translate_for_libfuzzer(options, argv[i]));
  GNAW_PUSH(&arguments, nullptr);
  return arguments;
}
