#include "cli/options.h"

#include "base/random.h"
#include "base/value_syntax.h"
#include "campaign/session_config.h"
#include "cli/engine_flags.h"
#include "crash/leak_tracker.h"
#include "execution/raw_target.h"
#include "system/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

constexpr uint64_t DEFAULT_SEED = 42;
constexpr int MAX_JOBS = 1024;

enum flag_type { FLAG_SWITCH, FLAG_TEXT, FLAG_COUNT, FLAG_SEED, FLAG_SECONDS };

enum flag_trait {
  FLAG_IS_COMMAND = 1,   /* it replaces running the properties */
  FLAG_TAKES_INPUTS = 2, /* the other arguments are its operands */
  FLAG_NEEDS_SUPERVISOR = 4,
  FLAG_WRITES_RESULTS = 8,
};

struct flag {
  const char *name, *value_name;
  size_t offset;
  enum flag_type type;
  unsigned traits;
  const char *engine_name; /* libFuzzer's flag of the same meaning */
  const char *help;
};

#define SWITCH_FLAG(flag_name, member)                                                             \
  .name = (flag_name), .offset = offsetof(struct gnaw_options, member)
#define VALUE_FLAG(flag_name, value, flag_type, member)                                            \
  SWITCH_FLAG(flag_name, member), .value_name = (value), .type = (flag_type)

static const struct flag flag_table[] = {
    {SWITCH_FLAG("list", list), .help = "print the names of the properties"},
    {SWITCH_FLAG("list-targets", list_targets), .help = "those neither skipped nor meant to fail"},
    {VALUE_FLAG("property", "NAME", FLAG_TEXT, property), .help = "run only this property"},
    {VALUE_FLAG("seed", "N|random", FLAG_SEED, seed), .engine_name = "seed",
     .help = "default 42, or random when fuzzing"},
    {VALUE_FLAG("cases", "N", FLAG_COUNT, cases), .engine_name = "runs",
     .help = "cases for each property; 0 only replays"},
    {VALUE_FLAG("plateau", "N", FLAG_COUNT, plateau_cases), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "after N cases, stop once coverage stops growing"},
    {VALUE_FLAG("time", "SECONDS", FLAG_SECONDS, seconds), .engine_name = "max_total_time",
     .help = "time for the whole search"},
    {VALUE_FLAG("timeout", "SECONDS", FLAG_SECONDS, timeout_seconds), .engine_name = "timeout",
     .help = "time for one case; default 5"},
    {VALUE_FLAG("memory", "MB", FLAG_COUNT, memory_mb), .engine_name = "rss_limit_mb",
     .help = "memory for one process; default 2048, 0 is none"},
    {VALUE_FLAG("jobs", "N", FLAG_COUNT, jobs), .engine_name = "fork", .help = "search on N cores"},
    {VALUE_FLAG("corpus", "DIR", FLAG_TEXT, corpus), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "replay DIR/PROPERTY, save there; default corpus"},
    {VALUE_FLAG("work", "DIR", FLAG_TEXT, work), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "the fuzzer's working corpus; default .gnaw"},
    {VALUE_FLAG("dict", "FILE", FLAG_TEXT, dictionary), .engine_name = "dict",
     .help = "tokens to try, in libFuzzer's format"},
    {SWITCH_FLAG("exhaustive", exhaustive), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "run every case once, small ones first"},
    {SWITCH_FLAG("keep-going", keep_going), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "continue the search after a failure"},
    {VALUE_FLAG("known", "FILE", FLAG_TEXT, known), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "bugs that fail no run; default CORPUS/known-bugs.txt"},
    {SWITCH_FLAG("require-actions", require_actions), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "exit 3 if an action never ran"},
    {SWITCH_FLAG("no-shrink", no_shrink), .help = "report failures as they were found"},
    {VALUE_FLAG("shrink-time", "SECONDS", FLAG_SECONDS, shrink_seconds),
     .traits = FLAG_NEEDS_SUPERVISOR, .help = "for each failure; default 60"},
    {VALUE_FLAG("json", "FILE", FLAG_TEXT, json),
     .traits = FLAG_NEEDS_SUPERVISOR | FLAG_WRITES_RESULTS, .help = "write the results as JSON"},
    {VALUE_FLAG("junit", "FILE", FLAG_TEXT, junit),
     .traits = FLAG_NEEDS_SUPERVISOR | FLAG_WRITES_RESULTS,
     .help = "write the results as JUnit XML"},
    {VALUE_FLAG("sarif", "FILE", FLAG_TEXT, sarif),
     .traits = FLAG_NEEDS_SUPERVISOR | FLAG_WRITES_RESULTS, .help = "write the failures as SARIF"},
    {VALUE_FLAG("html", "FILE", FLAG_TEXT, html),
     .traits = FLAG_NEEDS_SUPERVISOR | FLAG_WRITES_RESULTS,
     .help = "write the results as one web page"},
    {SWITCH_FLAG("explain", explain), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "say what the search reached, and what blocked it"},
    {VALUE_FLAG("sample", "N", FLAG_COUNT, sample_count), .traits = FLAG_IS_COMMAND,
     .help = "print N generated cases of each property"},
    {VALUE_FLAG("show", "PATH", FLAG_TEXT, show), .traits = FLAG_IS_COMMAND,
     .help = "print an input, or each in a directory, as a case"},
    {VALUE_FLAG("shrink", "FILE", FLAG_TEXT, shrink), .traits = FLAG_IS_COMMAND,
     .help = "shrink a failing input, report it and save it"},
    {VALUE_FLAG("export", "DRAW", FLAG_TEXT, export), .traits = FLAG_IS_COMMAND | FLAG_TAKES_INPUTS,
     .help = "print the bytes of a draw of the given input"},
    {VALUE_FLAG("import", "DRAW", FLAG_TEXT, import), .traits = FLAG_IS_COMMAND | FLAG_TAKES_INPUTS,
     .help = "save the given files as cases with that draw"},
    {VALUE_FLAG("convert", "DIR", FLAG_TEXT, convert),
     .traits = FLAG_IS_COMMAND | FLAG_TAKES_INPUTS,
     .help = "write the given inputs into DIR as cases"},
    {VALUE_FLAG("regression", "FILE", FLAG_TEXT, regression),
     .traits = FLAG_IS_COMMAND | FLAG_TAKES_INPUTS, .help = "write the given input as a test in C"},
    {VALUE_FLAG("reproducer", "FILE", FLAG_TEXT, reproducer),
     .traits = FLAG_IS_COMMAND | FLAG_TAKES_INPUTS,
     .help = "write the given input as C that needs no gnaw"},
    {VALUE_FLAG("break-at-step", "N", FLAG_COUNT, breakpoint_step), .traits = FLAG_NEEDS_SUPERVISOR,
     .help = "stop the debugger before step N of the given input"},
    {SWITCH_FLAG("update", update), .traits = FLAG_IS_COMMAND,
     .help = "edit stale cases, showing what changes"},
    {SWITCH_FLAG("prune", prune), .traits = FLAG_IS_COMMAND,
     .help = "remove raw inputs that add no coverage"},
    {SWITCH_FLAG("supervise", supervise), .help = "shrink and save, despite libFuzzer's flags"},
    {SWITCH_FLAG("version", version), .help = "print gnaw's version"},
    {SWITCH_FLAG("help", help), .help = "print this"},
};
static const struct flag *const flag_table_end = flag_table + GNAW_ARRAY_LENGTH(flag_table);
static_assert(GNAW_ARRAY_LENGTH(flag_table) <= 64, "given_flags has a bit for each flag");

void gnaw_print_help(const struct gnaw_options *options) {
  printf("usage: %s [FLAG...] [FILE...]\n\n"
         "Replays the corpus, then searches for a failing case and shrinks it.\n"
         "With files, runs just those inputs, once, in this process.\n\n",
         options->program);
  for (const struct flag *flag = flag_table; flag < flag_table_end; flag++) {
    int width = printf("  --%s%s%s", flag->name, flag->value_name ? "=" : "",
                       flag->value_name ? flag->value_name : "");
    printf("%*s%s\n", 26 - width, "", flag->help);
  }
  if (options->is_fuzzer)
    puts("\nWith any other argument this is an unsupervised libFuzzer target; see -help=1.");
  puts("\nExit codes: 0 passed, 1 failed, 2 usage error, 3 inconclusive.");
}

/* Small enough to read out and to pass to libFuzzer. */
static uint64_t make_random_seed(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  uint64_t time_bits = (uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec;
  return gnaw_mix_bits(gnaw_mix_bits(time_bits) ^ (uint64_t)getpid()) % 999999999 + 1;
}

static bool parse_count(const char *text, uint64_t *count) {
  char *end;
  errno = 0;
  *count = strtoull(text, &end, 10);
  return *text >= '0' && *text <= '9' && !*end && !errno;
}

/* `value` is nullptr if the argument has no "=". */
static bool set_flag(struct gnaw_options *options, const struct flag *flag, const char *value) {
  void *member = (char *)options + flag->offset;
  if ((flag->type == FLAG_SWITCH) != !value) return false;
  options->given_flags |= UINT64_C(1) << (flag - flag_table);
  if (flag->type == FLAG_SWITCH) {
    *(bool *)member = true;
  } else if (flag->type == FLAG_TEXT) {
    *(const char **)member = value;
    return *value != '\0';
  } else if (flag->type == FLAG_SECONDS) {
    return gnaw_parse_double(value, false, member) && *(double *)member > 0;
  } else if (flag->type == FLAG_SEED && strcmp(value, "random") == 0) {
    options->seed = make_random_seed();
  } else {
    return parse_count(value, member);
  }
  return true;
}

/* Returns the flag that `argument` names as --name or --name=value, or nullptr. */
static const struct flag *find_flag(const char *argument) {
  if (strncmp(argument, "--", 2) != 0) return nullptr;
  size_t length = strcspn(argument + 2, "=");
  for (const struct flag *flag = flag_table; flag < flag_table_end; flag++)
    if (strncmp(flag->name, argument + 2, length) == 0 && !flag->name[length]) return flag;
  return nullptr;
}

static bool describe_unknown_flag(const char *argument, struct gnaw_error *error) {
  for (const struct flag *flag = flag_table; flag < flag_table_end && argument[1] == '-'; flag++)
    if (strncmp(flag->name, argument + 2, 3) == 0)
      return gnaw_set_error(error, "unknown flag '%s'; did you mean --%s?", argument, flag->name);
  return gnaw_set_error(error, "unknown flag '%s'; see --help", argument);
}

static bool parse_flag(struct gnaw_options *options, const char *argument,
                       struct gnaw_error *error) {
  const struct flag *flag = find_flag(argument);
  if (!flag) {
    /* A raw target's initializer may read flags of its own. */
    bool is_for_engine = argument[1] != '-' || !argument[2] || gnaw_get_raw_target();
    if (!options->is_fuzzer || !is_for_engine) return describe_unknown_flag(argument, error);
    gnaw_push_string(&options->engine_flags, argument);
    return true;
  }
  const char *equals = strchr(argument, '=');
  const char *property = options->property;
  if (set_flag(options, flag, equals ? equals + 1 : nullptr))
    return !property || strcmp(property, options->property) == 0 ||
           gnaw_set_error(error, "--property selects one property, but names both '%s' and '%s'",
                          property, options->property);
  if (flag->type == FLAG_SWITCH)
    return gnaw_set_error(error, "bad flag '%s': --%s takes no value", argument, flag->name);
  const char *requirement = flag->type == FLAG_SECONDS ? ", a number above 0"
                            : flag->type == FLAG_TEXT
                                ? ""
                                : ", where a number is whole and not negative";
  return gnaw_set_error(error, "bad flag '%s': write --%s=%s%s", argument, flag->name,
                        flag->value_name, requirement);
}

char *gnaw_translate_for_libfuzzer(const struct gnaw_options *options, const char *argument) {
  const struct flag *flag = find_flag(argument);
  if (!flag || !flag->engine_name) return gnaw_duplicate_text(argument);
  const void *member = (const char *)options + flag->offset;
  if (flag->type == FLAG_TEXT)
    return gnaw_format_text("-%s=%s", flag->engine_name, *(const char *const *)member);
  uint64_t value = flag->type == FLAG_SECONDS
                       ? (uint64_t)GNAW_MIN(*(const double *)member + 0.999, INT32_MAX)
                       : *(const uint64_t *)member;
  return gnaw_format_text("-%s=%" PRIu64, flag->engine_name, value);
}

bool gnaw_is_adopted_flag(const char *argument) {
  for (const struct flag *flag = flag_table; flag < flag_table_end; flag++)
    if (flag->engine_name && gnaw_match_engine_flag(argument, flag->engine_name)) return true;
  return false;
}

bool gnaw_adopt_engine_flags(struct gnaw_options *options, struct gnaw_error *error) {
  for (const struct flag *flag = flag_table; flag < flag_table_end; flag++) {
    const char *value = flag->engine_name
                            ? gnaw_find_engine_flag(&options->engine_flags, flag->engine_name)
                            : nullptr;
    /* libFuzzer spells "no limit" as 0 or -1, where gnaw's flag is left out. */
    bool accepts_zero = flag->type == FLAG_COUNT && strcmp(flag->name, "jobs") != 0;
    if (!value || *value == '-' || (strcmp(value, "0") == 0 && !accepts_zero)) continue;
    if (!set_flag(options, flag, value))
      return gnaw_set_error(error, "bad value in '-%s=%s'", flag->engine_name, value);
  }
  return true;
}

/* Returns the first given flag after `previous`, which may be nullptr, that has `trait`. */
static const struct flag *find_given_flag(const struct gnaw_options *options, enum flag_trait trait,
                                          const struct flag *previous) {
  for (const struct flag *flag = previous ? previous + 1 : flag_table; flag < flag_table_end;
       flag++)
    if ((options->given_flags >> (flag - flag_table) & 1) && (flag->traits & trait)) return flag;
  return nullptr;
}

bool gnaw_has_command(const struct gnaw_options *options) {
  return find_given_flag(options, FLAG_IS_COMMAND, nullptr) || options->list ||
         options->list_targets || options->help || options->version;
}

const char *gnaw_find_result_flag(const struct gnaw_options *options) {
  const struct flag *flag = find_given_flag(options, FLAG_WRITES_RESULTS, nullptr);
  return flag ? flag->name : nullptr;
}

bool gnaw_replays_inputs(const struct gnaw_options *options) {
  return options->inputs.count > 0 && !gnaw_has_command(options) &&
         !(options->is_fuzzer && gnaw_is_directory(options->inputs.items[0]));
}

bool gnaw_check_unsupervised_options(const struct gnaw_options *options, struct gnaw_error *error) {
  const struct flag *flag = find_given_flag(options, FLAG_NEEDS_SUPERVISOR, nullptr);
  /* A raw target's initializer may have a flag of the same name. */
  const struct gnaw_raw_target *raw_target = gnaw_get_raw_target();
  return !flag || (raw_target && raw_target->initialize) ||
         gnaw_set_error(error,
                        "--%s has no effect in an unsupervised run, which the engine's flags and "
                        "paths select; add --supervise, or leave it out",
                        flag->name);
}

static bool check_flag_combination(const struct gnaw_options *options, struct gnaw_error *error) {
  const struct flag *command = find_given_flag(options, FLAG_IS_COMMAND, nullptr);
  const struct flag *second_command =
      command ? find_given_flag(options, FLAG_IS_COMMAND, command) : nullptr;
  bool takes_inputs = command && (command->traits & FLAG_TAKES_INPUTS);
  size_t input_count = options->inputs.count;
  if (second_command)
    return gnaw_set_error(error, "give only one of --%s and --%s", command->name,
                          second_command->name);
  if (takes_inputs && input_count == 0)
    return gnaw_set_error(error, "--%s needs input files after the flags", command->name);
  if (command && !takes_inputs && input_count > 0)
    return gnaw_set_error(error, "unexpected argument '%s': --%s takes no input files",
                          options->inputs.items[0], command->name);
  if ((options->export || options->regression || options->reproducer) && input_count > 1)
    return gnaw_set_error(error, "unexpected argument '%s': --%s takes one input file",
                          options->inputs.items[1], command->name);
  if (command && !options->shrink && gnaw_find_result_flag(options))
    return gnaw_set_error(error, "--%s has no results to write with --%s", command->name,
                          gnaw_find_result_flag(options));
  if (command && strcmp(command->name, "sample") == 0 && options->sample_count == 0)
    return gnaw_set_error(error, "--sample needs a count of at least 1");
  if (options->exhaustive && (command || gnaw_replays_inputs(options)))
    return gnaw_set_error(
        error, "--exhaustive searches, so it cannot be combined with input files or a command");
  if (options->breakpoint_step &&
      !(gnaw_replays_inputs(options) && !gnaw_find_result_flag(options) && gnaw_is_traced()))
    return gnaw_set_error(error,
                          "--break-at-step needs a debugger, an input file and no result file");
  if (options->explain && (command || gnaw_replays_inputs(options)))
    return gnaw_set_error(error,
                          "--explain describes a search or a corpus, so it cannot be combined "
                          "with input files or a command");
  if (options->prune && !options->is_fuzzer)
    return gnaw_set_error(error, "--prune measures coverage, so it needs the fuzz program");
  if (options->jobs < 1 || options->jobs > MAX_JOBS)
    return gnaw_set_error(error, "--jobs is from 1 to %d", MAX_JOBS);
  return true;
}

bool gnaw_parse_options(struct gnaw_options *options, int argc, char **argv, bool is_fuzzer,
                        struct gnaw_error *error) {
  *options = (struct gnaw_options){.program = argc > 0 ? argv[0] : program_invocation_name,
                                   .seed = is_fuzzer ? make_random_seed() : DEFAULT_SEED,
                                   .cases = GNAW_NO_CASE_LIMIT,
                                   .jobs = 1,
                                   .memory_mb = GNAW_DEFAULT_MEMORY_MB,
                                   .shrink_seconds = 60,
                                   .is_fuzzer = is_fuzzer};
  bool has_only_inputs = false;
  for (int i = 1; i < argc; i++) {
    const char *argument = argv[i];
    if (argument[0] != '-' || has_only_inputs)
      gnaw_push_string(&options->inputs, argument);
    else if (!is_fuzzer && strcmp(argument, "--") == 0)
      has_only_inputs = true;
    else if (!parse_flag(options, argument, error))
      return false;
    if (strcmp(argument, "-ignore_remaining_args=1") != 0 || !is_fuzzer) continue;
    while (++i < argc) gnaw_push_string(&options->remaining_arguments, argv[i]);
  }
  options->is_unsupervised = is_fuzzer && !options->supervise && !gnaw_has_command(options) &&
                             options->inputs.count + options->engine_flags.count > 0;
  return (options->is_unsupervised || gnaw_adopt_engine_flags(options, error)) &&
         check_flag_combination(options, error);
}

void gnaw_free_options(struct gnaw_options *options) {
  gnaw_free_string_list(&options->inputs);
  gnaw_free_string_list(&options->engine_flags);
  gnaw_free_string_list(&options->remaining_arguments);
}
