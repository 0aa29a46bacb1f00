#include "tool/scan/options.h"

#include "base/value_syntax.h"
#include "tool/support/arguments.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

#include <inttypes.h>
#include <sched.h>

static constexpr uint64_t MAX_JOB_COUNT = 256;

static const char *format_epilog(void) {
  GString *text = g_string_new("Exits with 1 on findings, 2 on a usage error or when nothing could "
                               "be scanned,\n3 when inconclusive, and otherwise 0.\n\nRules:");
  for (size_t i = 0; i < RULE_COUNT; i++)
    g_string_append_printf(text, "\n  %-22s a function %s", scan_rules[i].name,
                           scan_rules[i].violation);
  return finish_text(text);
}

/* `values` has the comma-separated list of each occurrence of an option, or is nullptr. */
static string_list split_values(char **values) {
  return split_text(values ? g_strjoinv(",", values) : "", ", ");
}

static unsigned parse_rules(string_list names) {
  unsigned rules = 0;
  FOR_EACH(name, names) {
    const enum scan_rule rule = find_rule(*name);
    if (rule == RULE_COUNT) raise_error("there is no rule \"%s\"; --help lists them", *name);
    rules |= 1U << rule;
  }
  return rules ? rules : ~0U;
}

static uint64_t parse_count(const char *option, const char *text, uint64_t min,
                            uint64_t default_value) {
  bool is_negative;
  uint64_t value = default_value;
  if (text && (!gnaw_parse_integer(text, &is_negative, &value) || is_negative || value < min))
    raise_error("%s needs a whole number of at least %" PRIu64 ", not \"%s\"", option, min, text);
  return value;
}

static double parse_timeout(const char *text) {
  double seconds = 1;
  if (text && !(gnaw_parse_double(text, false, &seconds) && seconds >= 0.01 && seconds <= 3600))
    raise_error("--timeout needs from 0.01 to 3600 seconds, not \"%s\"", text);
  return seconds;
}

static enum scan_level parse_severity(const char *text) {
  for (enum scan_level level = LEVEL_LOW; level <= LEVEL_NEVER; level++)
    if (!text || g_str_equal(text, scan_level_names[level])) return level;
  raise_error("--fail-on needs low, medium, high or never, not \"%s\"", text);
}

/* g_get_num_processors ignores the affinity mask before GLib 2.80. */
static uint64_t count_processors(void) {
  cpu_set_t processors;
  return sched_getaffinity(0, sizeof processors, &processors) ? 1
                                                              : (uint64_t)CPU_COUNT(&processors);
}

bool parse_scan_options(struct scan_options *options, int argc, char **argv) {
  *options = (struct scan_options){};
  char **only = nullptr, **exclude = nullptr, **rules = nullptr, **examples = nullptr;
  char *fail_on = nullptr, *seed = nullptr, *cases = nullptr, *timeout = nullptr, *jobs = nullptr;
  gboolean shows_contracts = false;
  /* GLib converts the character set of a string, but not of a file name. */
  constexpr GOptionArg TEXT = G_OPTION_ARG_FILENAME;
  constexpr GOptionArg LIST = G_OPTION_ARG_FILENAME_ARRAY;
  const GOptionEntry entries[] = {
      {"only", 0, 0, LIST, &only, "scan these functions; an exact name overrides a cautious skip",
       "PATTERN,..."},
      {"exclude", 0, 0, LIST, &exclude, "do not scan these", "PATTERN,..."},
      {"rules", 0, 0, LIST, &rules, "check only these rules", "RULE,..."},
      {"example", 0, 0, LIST, &examples, "learn from the calls in this test or example", "FILE"},
      {"guesses", 0, 0, G_OPTION_ARG_NONE, &shows_contracts,
       "print the inferred contract of each function, and stop", nullptr},
      {"corrections", 0, 0, TEXT, &options->annotations_path, "override those contracts", "FILE"},
      {"emit", 0, 0, TEXT, &options->emit_path, "keep the generated properties", "FILE"},
      {"json", 0, 0, TEXT, &options->json_path, "write the report as JSON; - is standard output",
       "FILE"},
      {"html", 0, 0, TEXT, &options->html_path, "write the report as a web page", "FILE"},
      {"out", 0, 0, TEXT, &options->output_directory, "for reproducers (gnaw-scan)", "DIR"},
      {"known", 0, 0, TEXT, &options->known_bugs_path,
       "lines of FUNCTION: RULE that do not fail (corpus/known-bugs.txt)", "FILE"},
      {"fail-on", 0, 0, TEXT, &fail_on, "low (the default), medium, high or never", "SEVERITY"},
      {"seed", 0, 0, TEXT, &seed, "of the search (42)", "N"},
      {"cases", 0, 0, TEXT, &cases, "for each property, and more while coverage grows (5000)", "N"},
      {"timeout", 0, 0, TEXT, &timeout, "after which a call is a hang (1)", "SECONDS"},
      {"jobs", 0, 0, TEXT, &jobs, "parallel processes (one for each processor)", "N"},
      {}};
  const struct command_syntax syntax = {
      .parameters = "FILE... [-- COMPILER AND LINKER FLAGS]",
      .summary = "Finds bugs in a C library that has no tests. A FILE is a header, a source or a\n"
                 "compile_commands.json. The compiler is $CC, or else clang 22 or GCC 16.",
      .epilog = format_epilog(),
      .entries = entries};
  const struct command_arguments arguments = parse_arguments(&syntax, argc, argv);
  if (arguments.has_printed_help) return false;

  options->filter = (struct scan_filter){split_values(only), split_values(exclude)};
  const uint64_t job_count = parse_count("--jobs", jobs, 1, count_processors());
  options->config = (struct scan_config){.rules = parse_rules(split_values(rules)),
                                         .seed = parse_count("--seed", seed, 0, 42),
                                         .case_count = parse_count("--cases", cases, 1, 5000),
                                         .timeout_seconds = parse_timeout(timeout),
                                         .job_count = (size_t)GNAW_MIN(job_count, MAX_JOB_COUNT)};
  options->min_failing_severity = parse_severity(fail_on);
  options->shows_contracts = shows_contracts;
  if (!options->output_directory) options->output_directory = "gnaw-scan";
  FOR_EACH(path, arguments.operands) add_project_file(&options->project, *path);
  for (char **path = examples; path && *path; path++)
    GNAW_PUSH(&options->project.examples, (struct c_source){.path = resolve_path(*path)});
  add_project_flags(&options->project, arguments.compiler_flags);
  if (!options->project.headers.count && !options->project.sources.count)
    raise_error("nothing to scan: name a header and its sources, or a compile_commands.json");
  return true;
}
