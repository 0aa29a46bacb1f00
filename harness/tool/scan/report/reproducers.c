#include "tool/scan/report/reproducers.h"

#include "commands/reproducer/program.h"
#include "system/generated_file.h"
#include "tool/scan/plan/sources.h"
#include "tool/scan/report/finding_text.h"
#include "tool/scan/run/build.h"
#include "tool/support/file_access.h"

#include <stdio.h>

static const char *format_reproducer(const struct scan_state *scan,
                                     const struct scan_finding *finding) {
  const bool is_leak = g_str_equal(finding->kind, "leak");
  const char *property =
      format_replay_property(scan->library, finding->spec, &finding->failing, "scan_reproduce");
  struct gnaw_reproducer reproducer = {
      .comment = format_text(
          "Written by gnaw scan. %s %s (%s):\n\n  %s\n\nscan_reproduce makes these calls. The "
          "program "
          "exits with a status other than 0 until\nthe bug is fixed. In this directory:\n\n"
          "  %s && ./repro\n",
          finding->function->name, scan_rules[finding->rule].violation, finding->kind,
          join_strings(abbreviate_call_log(finding), "\n  "), finding->build_command),
      .source = make_slice(add_replay_preamble(scan->library, property)),
      .property = "scan_reproduce",
      .sanitizer =
          finding->rule == RULE_CRASH || is_leak ? GNAW_REQUIRES_ASAN : GNAW_REQUIRES_NO_SANITIZER,
      .timeout_seconds = finding->rule == RULE_HANG ? scan->config.timeout_seconds : 0,
      .asan_options = format_text(
          "allocator_may_return_null=1:detect_stack_use_after_return=1:detect_leaks=%d", is_leak),
      .lsan_options = GNAW_REPRODUCER_LSAN_OPTIONS,
      .ubsan_options = GNAW_REPRODUCER_UBSAN_OPTIONS};
  gnaw_push_string(&reproducer.value_tables, finding->failing.value_table);
  struct gnaw_byte_buffer source = {};
  gnaw_print_reproducer(&source, &reproducer);
  return source.data;
}

static const char *format_regression(const struct scan_state *scan,
                                     const struct scan_finding *finding, const char *label) {
  const char *name = format_text("%s_%s_regression", finding->function->name,
                                 join_strings(split_words(label), "_"));
  const char *source =
      format_regression_test(scan->library, finding->spec, &finding->failing, name);
  return format_text(
      "/* Written by gnaw scan. A regression test for %s. Build it with the library,\n"
      " * with -fsanitize=address,undefined -fno-sanitize-recover=all and with\n"
      " * $(pkg-config --cflags --libs gnaw-test)%s. */\n%s",
      finding->function->name, format_link_note(source), source);
}

/* Whether `path` is absent, or is a generated file that has not been edited. */
static bool is_replaceable(const char *path) {
  return !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && gnaw_check_generated_path(path, nullptr);
}

/* Returns STEM.c, or STEM-2.c and so on if the earlier names are the user's files. */
static const char *choose_file_name(const char *directory, const char *stem) {
  const char *name = format_text("%s.c", stem);
  for (int suffix = 2; g_file_test(directory, G_FILE_TEST_IS_EXECUTABLE) &&
                       !is_replaceable(join_path(directory, name));
       suffix++)
    name = format_text("%s-%d.c", stem, suffix);
  return name;
}

/* Regression tests stay, since their purpose begins when the bug is fixed. */
static void remove_old_reproducers(const char *output_directory) {
  g_autoptr(GDir) entries = g_dir_open(output_directory, 0, nullptr);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    const char *directory = join_path(output_directory, name);
    if (g_file_test(directory, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_test(directory, G_FILE_TEST_IS_DIR))
      continue;
    const char *path = join_path(directory, choose_file_name(directory, "repro"));
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !is_empty_file(path)) remove(path);
  }
}

void save_findings(struct scan_state *scan, const char *output_directory) {
  remove_old_reproducers(output_directory);
  const struct scan_finding *previous = nullptr;
  size_t ordinal = 1;
  FOR_EACH(finding, scan->findings) {
    if (finding->suppression_reason) continue;
    const bool has_same_id =
        previous && previous->function == finding->function && previous->rule == finding->rule;
    ordinal = has_same_id ? ordinal + 1 : 1;
    previous = finding;
    const char *label = scan_rules[finding->rule].name;
    if (has_same_id) label = format_text("%s-%zu", label, ordinal);
    const char *directory =
        format_text("%s/%s-%s", output_directory, finding->function->name, label);
    make_directory(directory);
    const char *reproducer_name = choose_file_name(directory, "repro");
    finding->reproducer_path = join_path(directory, reproducer_name);
    finding->regression_path = join_path(directory, choose_file_name(directory, "regression"));
    finding->build_command = format_build_command(scan, reproducer_name);
    write_generated_source(finding->reproducer_path, format_reproducer(scan, finding));
    write_generated_source(finding->regression_path, format_regression(scan, finding, label));
  }
}
