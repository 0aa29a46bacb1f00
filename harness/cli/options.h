/* The flags of the test program and the fuzz program. */
#ifndef GNAW_CLI_OPTIONS_H
#define GNAW_CLI_OPTIONS_H

#include "base/string_list.h"
#include "system/error.h"

#include <stdint.h>

constexpr uint64_t GNAW_DEFAULT_MEMORY_MB = 2048;

/* The strings point into argv or `engine_flags`. A number of seconds is 0 if its flag is absent. */
struct gnaw_options {
  const char *program, *property;
  const char *corpus, *work, *known, *dictionary, *json, *junit, *sarif, *html;
  const char *show, *shrink, *import, *export, *convert, *regression, *reproducer;
  uint64_t seed, cases, plateau_cases, jobs, memory_mb, sample_count;
  uint64_t breakpoint_step;
  double seconds, timeout_seconds, shrink_seconds;
  bool list, list_targets, help, version, update, prune;
  bool supervise, keep_going, exhaustive, no_shrink, require_actions, explain;
  bool is_fuzzer;
  bool is_unsupervised;  /* an argument is for libFuzzer, and nothing asks for supervision */
  bool is_from_gnaw_run; /* the arguments are not the program's own */
  uint64_t given_flags;  /* a bit for each entry of the flag table */
  struct gnaw_string_list inputs;              /* the arguments that are not flags */
  struct gnaw_string_list engine_flags;        /* the fuzz program's other arguments */
  struct gnaw_string_list remaining_arguments; /* those after -ignore_remaining_args=1 */
};

[[nodiscard]] bool gnaw_parse_options(struct gnaw_options *options, int argc, char **argv,
                                      bool is_fuzzer, struct gnaw_error *error);
void gnaw_free_options(struct gnaw_options *options);
void gnaw_print_help(const struct gnaw_options *options);

/* Sets the options for which `engine_flags` has libFuzzer's flag of the same meaning. */
[[nodiscard]] bool gnaw_adopt_engine_flags(struct gnaw_options *options, struct gnaw_error *error);

/* Whether `argument` is one of those libFuzzer flags. */
bool gnaw_is_adopted_flag(const char *argument);

/* Fails if a flag was given that only a supervised run honors. */
[[nodiscard]] bool gnaw_check_unsupervised_options(const struct gnaw_options *options,
                                                   struct gnaw_error *error);

/* Returns a copy of `argument`, as libFuzzer spells it if it is one of gnaw's flags. */
char *gnaw_translate_for_libfuzzer(const struct gnaw_options *options, const char *argument);

/* Whether a flag asks for something other than running the properties. */
bool gnaw_has_command(const struct gnaw_options *options);

/* Whether the inputs are files to replay, and not a command's operands or a fuzzer's corpora. */
bool gnaw_replays_inputs(const struct gnaw_options *options);

/* Returns the name of the first given flag that writes a result file, or nullptr. */
const char *gnaw_find_result_flag(const struct gnaw_options *options);

#endif
