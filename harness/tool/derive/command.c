#include "tool/derive/command.h"

#include "tool/derive/derived_header.h"
#include "tool/support/arguments.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

#include <stdio.h>

/* Both paths are real paths. */
static const char *format_relative_path(const char *directory, const char *path) {
  const string_list from = split_text(directory, "/"), to = split_text(path, "/");
  size_t common_count = 0;
  while (common_count < from.count && common_count + 1 < to.count &&
         g_str_equal(from.items[common_count], to.items[common_count]))
    common_count++;
  if (!common_count) return path;
  string_list components = {};
  for (size_t i = common_count; i < from.count; i++) GNAW_PUSH(&components, "..");
  for (size_t i = common_count; i < to.count; i++) GNAW_PUSH(&components, to.items[i]);
  return join_strings(components, "/");
}

/* The output finds the header with no include path: as a system header, or by a relative path. */
static const char *format_include(const char *header, const char *output_path) {
  g_autoptr(GRegex) system_prefix =
      g_regex_new("^/usr/(local/)?include/([^/]+-linux-[^/]+/)?(.*)", 0, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  if (g_regex_match(system_prefix, header, 0, &match))
    return format_text("<%s>", g_match_info_fetch(match, 3));
  const char *directory =
      g_str_has_prefix(output_path, "/dev/") ? "." : g_path_get_dirname(output_path);
  const char *path = format_relative_path(resolve_path(directory), header);
  if (strpbrk(path, "\"\n")) raise_error("C cannot include a file named %s", path);
  return format_text("\"%s\"", path);
}

static void print_make_word(const char *path) {
  for (; *path; path++) printf(strchr(" #", *path) ? "\\%c" : *path == '$' ? "$%c" : "%c", *path);
}

static void print_depfile(const char *output_path, string_list dependencies) {
  print_make_word(output_path);
  putchar(':');
  FOR_EACH(path, dependencies) {
    fputs(" \\\n  ", stdout);
    print_make_word(*path);
  }
  putchar('\n');
}

enum tool_exit_status run_derive_command(int argc, char **argv) {
  char *output_path = nullptr, *annotations_path = nullptr;
  gboolean prints_depfile = false;
  const GOptionEntry entries[] = {
      {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_path, "the header to write", "FILE.h"},
      {"corrections", 0, 0, G_OPTION_ARG_FILENAME, &annotations_path,
       "bounds and overrides for members", "FILE"},
      {"print-depfile", 0, 0, G_OPTION_ARG_NONE, &prints_depfile,
       "print a make rule that lists the files that were read", nullptr},
      {}};
  const struct command_syntax syntax = {
      .parameters = "HEADER TAG... --output=FILE.h [-- COMPILER FLAGS]",
      .summary = "Writes draw_TAG and check_TAG_equal for each struct or typedef TAG of HEADER.",
      .entries = entries};
  const struct command_arguments arguments = parse_arguments(&syntax, argc, argv);
  if (arguments.has_printed_help) return TOOL_EXIT_PASSED;
  if (arguments.operands.count < 2) raise_error("expected a header and at least one TAG");
  if (!output_path) raise_error("--output=FILE.h is required");
  require_generated_path(output_path);

  struct c_project project = {};
  GNAW_PUSH(&project.headers, resolve_path(arguments.operands.items[0]));
  add_project_flags(&project, arguments.compiler_flags);
  string_list names = {};
  for (size_t i = 1; i < arguments.operands.count; i++)
    if (!contains_string(names, arguments.operands.items[i]))
      GNAW_PUSH(&names, arguments.operands.items[i]);

  struct c_header_index index = index_headers(&project);
  const struct derivation derivation =
      derive_records(&index, names,
                     annotations_path ? read_member_annotations(&index, annotations_path)
                                      : (member_annotation_list){});
  write_generated_source(
      output_path,
      format_derived_header(&derivation, format_include(project.headers.items[0], output_path)));
  if (annotations_path) GNAW_PUSH(&index.included_files, resolve_path(annotations_path));
  if (prints_depfile) print_depfile(output_path, index.included_files);
  return TOOL_EXIT_PASSED;
}
