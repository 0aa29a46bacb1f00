#include "tool/scan/run/verify.h"

#include "commands/reproducer/replay_support.h"
#include "tool/scan/plan/sources.h"
#include "tool/scan/run/build.h"
#include "tool/scan/run/process_pool.h"
#include "tool/support/file_access.h"

static const char verifier_source[] = {
#embed "embedded/verifier.inc" suffix(, 0)
};

static const char *format_verifier(const struct scan_state *scan) {
  GString *code = g_string_new("");
  string_list tables = {};
  FOR_EACH(finding, scan->findings) {
    const char *name = format_text("scan_replay%zu", tables.count);
    GNAW_PUSH(&tables, finding->suppression_reason ? "NULL" : format_text("%s_values", name));
    if (!finding->suppression_reason)
      g_string_append_printf(
          code, "%sstatic struct repro_value %s_values[] = %s;\n",
          format_replay_property(scan->library, finding->spec, &finding->failing, name), name,
          finding->failing.value_table);
  }
  g_string_append_printf(code,
                         "#define SCAN_VALUE_TABLES %s\n#define SCAN_REPLAY_COUNT %zu\n"
                         "#define SCAN_TIMEOUT_MS %ld\n#define SCAN_ENDLESS_LOOP_STATUS %d\n%s",
                         join_strings(tables, ", "), tables.count,
                         (long)(scan->config.timeout_seconds * 1000), ENDLESS_LOOP_STATUS,
                         verifier_source);
  const char *source = add_replay_preamble(scan->library, finish_text(code));
  struct gnaw_byte_buffer support = {};
  gnaw_print_replay_support(&support, make_slice(source), (struct gnaw_replay_options){});
  return format_text("#ifndef _DEFAULT_SOURCE\n#define _DEFAULT_SOURCE\n#endif\n%s%s", support.data,
                     source);
}

static const char *get_record_path(size_t index, const char *extension) {
  return get_temporary_path(format_text("replay%zu.%s", index, extension));
}

/* Each line of the file is "KIND NUMBER NAME". */
static void read_events(const struct scan_library *library, const char *path,
                        struct scan_finding *finding, struct replay_result *result) {
  const string_list lines = split_text(read_text_file(path), "\n");
  FOR_EACH(line, lines) {
    const string_list fields = split_text(*line, " ");
    if (fields.count < 2) continue;
    const char *kind = fields.items[0];
    const double number = g_ascii_strtod(fields.items[1], nullptr);
    if (g_str_equal(kind, "call") && fields.count == 3) {
      GNAW_PUSH(&finding->called_functions, find_function(library, fields.items[2]));
      result->is_in_call = true;
      result->max_magnitude = 0;
    }
    if (g_str_equal(kind, "return")) result->is_in_call = false;
    if (g_str_equal(kind, "check")) result->has_failed_check = true;
    if (g_str_equal(kind, "number")) result->max_magnitude = MAX(result->max_magnitude, number);
    if (g_str_equal(kind, "free"))
      GNAW_PUSH(&result->freed_blocks,
                (struct freed_block){(uint64_t)number, finding->called_functions.count});
  }
}

struct replay_result *verify_findings(struct scan_state *scan) {
  struct replay_result *results = g_new0(struct replay_result, scan->findings.count);
  const char *program = nullptr;
  process_job_list jobs = {};
  for (size_t i = 0; i < scan->findings.count; i++) {
    const struct scan_finding *finding = &scan->findings.items[i];
    if (finding->suppression_reason) continue;
    if (!program) program = build_verifier(scan, format_verifier(scan));
    const char *arguments[] = {program, format_text("%zu", i), scan_rules[finding->rule].name,
                               get_record_path(i, "log"), get_record_path(i, "events")};
    /* The limit on memory needs a thread, whose storage looks leaked if malloc is interposed. */
    struct process_job job = {.asan_options =
                                  format_text("%s:%s", SCAN_ASAN_OPTIONS,
                                              finding->rule == RULE_LEAK
                                                  ? "detect_leaks=1"
                                                  : "detect_leaks=0:hard_rss_limit_mb=2048")};
    for (size_t j = 0; j < GNAW_ARRAY_LENGTH(arguments); j++) GNAW_PUSH(&job.command, arguments[j]);
    write_text_file(get_record_path(i, "log"), "");
    write_text_file(get_record_path(i, "events"), "");
    GNAW_PUSH(&jobs, job);
  }
  run_jobs(jobs, scan->config.job_count);
  for (size_t i = 0, job_index = 0; i < scan->findings.count; i++) {
    struct scan_finding *finding = &scan->findings.items[i];
    if (finding->suppression_reason) continue;
    const struct process_job *job = &jobs.items[job_index++];
    results[i] = (struct replay_result){.status = job->status, .errors = job->errors};
    finding->call_log = split_text(read_text_file(get_record_path(i, "log")), "\n");
    read_events(scan->library, get_record_path(i, "events"), finding, &results[i]);
  }
  return results;
}
