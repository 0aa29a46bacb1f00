/* The executable behind `gnaw prove`. */
#include "cli/exit_code.h"
#include "cli/result_files.h"
#include "prove/compiler.h"
#include "prove/concolic_search.h"
#include "prove/interrupt.h"
#include "prove/path_search.h"
#include "prove/symbolic/work.h"
#include "report/console.h"
#include "system/clock.h"
#include "system/files.h"
#include "tool/support/arguments.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

#include <stdio.h>
#include <stdlib.h>

constexpr double DEFAULT_SECONDS = 30;
constexpr double MIN_SECONDS = 0.001;
constexpr double MAX_SECONDS = 1e6;

static char *property_name;
static struct gnaw_options result_paths;

[[noreturn]] static void exit_with_error(enum tool_error_kind, const char *message) {
  gnaw_print_status("");
  fprintf(stderr, "gnaw prove: %s\n", message);
  exit(GNAW_EXIT_USAGE_ERROR);
}

static int64_t parse_budget(const char *text) {
  char *end = nullptr;
  const double seconds = text ? g_ascii_strtod(text, &end) : DEFAULT_SECONDS;
  if ((end && *end) || !(seconds >= MIN_SECONDS && seconds <= MAX_SECONDS))
    raise_error("--time needs seconds from 0.001 to 1000000, not '%s'", text);
  return (int64_t)(seconds * WORK_PER_SECOND);
}

static uint64_t parse_max_paths(const char *text) {
  guint64 count = UINT64_MAX;
  if (text && !g_ascii_string_to_unsigned(text, 10, 1, UINT64_MAX, &count, nullptr))
    raise_error("--max-paths needs a positive integer, not '%s'", text);
  return count;
}

static void check_paths(const struct prove_config *config) {
  if (config->sources.count == 0) raise_error("no source file; name the properties and their code");
  FOR_EACH(source, config->sources) {
    if (!g_str_has_suffix(*source, ".c"))
      raise_error("%s is not a C source file; libraries and flags go after --", *source);
    resolve_path(*source);
  }
  const char *const directories[] = {config->corpus_directory, config->seed_directory};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(directories); i++)
    if (directories[i] && !gnaw_is_directory(directories[i]))
      raise_error("%s is not a directory", directories[i]);
  const char *const files[] = {result_paths.json, result_paths.junit, result_paths.html};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(files); i++)
    if (files[i]) require_writable_path(files[i]);
  struct gnaw_error error;
  if (!gnaw_check_result_paths(&result_paths, &error)) raise_error("%s", error.message);
}

static struct prove_config parse_config(int argc, char **argv) {
  char *seconds = nullptr, *max_paths = nullptr, *corpus = nullptr, *from = nullptr;
  gboolean uses_only_z3 = false, skips_native_search = false;
  constexpr GOptionArg TEXT = G_OPTION_ARG_FILENAME;
  const GOptionEntry entries[] = {
      {"property", 0, 0, TEXT, &property_name, "only this property", "NAME"},
      {"time", 0, 0, TEXT, &seconds, "the work for each property, in nominal seconds (30)",
       "SECONDS"},
      {"max-paths", 0, 0, TEXT, &max_paths, "execute at most N paths of each property", "N"},
      {"no-enumeration", 0, 0, G_OPTION_ARG_NONE, &uses_only_z3, "give every query to Z3", nullptr},
      {"no-native-search", 0, 0, G_OPTION_ARG_NONE, &skips_native_search,
       "do not test a property that is hard to decide", nullptr},
      {"from", 0, 0, TEXT, &from, "add inputs that take new edges to this corpus", "DIR"},
      {"corpus", 0, 0, TEXT, &corpus, "save a failing case in DIR/PROPERTY (corpus)", "DIR"},
      {"json", 0, 0, TEXT, &result_paths.json, "write the results as JSON", "FILE"},
      {"junit", 0, 0, TEXT, &result_paths.junit, "write the results as JUnit XML", "FILE"},
      {"html", 0, 0, TEXT, &result_paths.html, "write the results as one web page", "FILE"},
      {}};
  const struct command_syntax syntax = {
      .parameters = "FILE.c... [-- FLAGS]",
      .summary = "Checks each property for every input within the bounds of its draws.",
      .epilog = "Exit status: 0 PROVED, 1 FAIL, 2 a usage error, 3 UNDECIDED or VACUOUS.\n",
      .entries = entries};
  const struct command_arguments arguments = parse_arguments(&syntax, argc, argv);
  if (arguments.has_printed_help) exit(GNAW_EXIT_PASSED);
  return (struct prove_config){.sources = arguments.operands,
                               .compiler_flags = arguments.compiler_flags,
                               .corpus_directory = corpus,
                               .seed_directory = from,
                               .work_budget = parse_budget(seconds),
                               .max_paths = parse_max_paths(max_paths),
                               .uses_only_z3 = uses_only_z3,
                               .skips_native_search = skips_native_search};
}

/* A corpus belongs to one property, whose name its directory usually has. */
static void select_properties(const struct prove_config *config) {
  string_list names = {};
  FOR_EACH(property, program.properties) GNAW_PUSH(&names, property->name);
  if (names.count == 0) raise_error("the sources define no GNAW_PROPERTY");
  if (!property_name && config->seed_directory && names.count > 1) {
    property_name = g_path_get_basename(config->seed_directory);
    if (!contains_string(names, property_name))
      raise_error("--from needs --property=NAME, one of: %s", join_strings(names, ", "));
  }
  if (property_name && !contains_string(names, property_name))
    raise_error("no property is named '%s'; there are: %s", property_name,
                join_strings(names, ", "));
}

static void append_lines(GString *text, const char *label, const struct gnaw_string_list *lines) {
  FOR_EACH(line, *lines) g_string_append_printf(text, "  %s %s\n", label, *line);
}

/* The native program has printed the report of a failure. */
static void print_result(const struct gnaw_property_result *result) {
  static const char *const status_words[] = {"DONE", "FAIL", "ERROR", "UNDECIDED", "SKIP"};
  if (result->status == GNAW_STATUS_FAILED) return;
  GString *text =
      g_string_new(result->proof ? result->proof->verdict : status_words[result->status]);
  g_string_append_printf(text, " %s: %s", result->name, gnaw_get_buffer_text(&result->message));
  if (result->status != GNAW_STATUS_ERROR && result->status != GNAW_STATUS_SKIPPED)
    g_string_append_printf(text, ", %.2f s", result->seconds);
  g_string_append_c(text, '\n');
  if (result->proof) {
    if (result->status == GNAW_STATUS_PASSED) append_lines(text, "for", &result->proof->bounds);
    if (!g_str_equal(result->proof->verdict, "UNDECIDED"))
      append_lines(text, "assuming", &result->proof->assumptions);
  }
  FOR_EACH(check, result->unexecuted_checks)
    g_string_append_printf(text, "  no input reaches the check at %s: %s\n", check->location,
                           check->condition);
  gnaw_print_status(finish_text(text));
}

int main(int argc, char **argv) {
  set_error_handler(exit_with_error);
  struct prove_config config = parse_config(argc, argv);
  check_paths(&config);
  exit_on_interrupt(GNAW_EXIT_INCONCLUSIVE);
  load_program(&config);
  select_properties(&config);
  struct gnaw_run_result run = {.program = "gnaw prove"};
  enum gnaw_status status = GNAW_STATUS_SKIPPED;
  FOR_EACH(property, program.properties) {
    if (property_name && !g_str_equal(property->name, property_name)) continue;
    struct gnaw_property_result result = {.name = property->name, .location = property->location};
    const double start_time = gnaw_get_monotonic_seconds();
    (config.seed_directory ? extend_corpus : prove_property)(&config, property, &result);
    result.seconds = gnaw_get_monotonic_seconds() - start_time;
    print_result(&result);
    status = gnaw_combine_status(status, result.status);
    GNAW_PUSH(&run.properties, result);
  }
  struct gnaw_error error;
  if (!gnaw_write_result_files(&result_paths, &run, &error)) {
    gnaw_print_error("%s", error.message);
    status = gnaw_combine_status(status, GNAW_STATUS_ERROR);
  }
  if (status == GNAW_STATUS_SKIPPED) gnaw_print_error("inconclusive: every property was skipped");
  return (int)gnaw_get_exit_code(status);
}
