#include "tool/scan/report/json_report.h"

#include "tool/scan/infer/annotations.h"
#include "tool/scan/report/finding_text.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

#include <inttypes.h>
#include <jansson.h>

static json_t *create_string(const char *text) {
  if (!text) return json_null();
  return json_string(g_utf8_validate(text, -1, nullptr) ? text : escape_line(text));
}

static json_t *create_string_array(string_list texts) {
  json_t *array = json_array();
  FOR_EACH(text, texts) json_array_append_new(array, create_string(*text));
  return array;
}

static void set_string(json_t *object, const char *key, const char *text) {
  json_object_set_new(object, key, create_string(text));
}

static json_t *create_function_object(const struct scan_function *function, const char *key,
                                      json_t *value) {
  return json_pack("{s:o, s:o}", "function", create_string(function->name), key, value);
}

static json_t *create_finding_object(const struct scan_finding *finding) {
  json_t *object = create_function_object(finding->function, "rule",
                                          json_string(scan_rules[finding->rule].name));
  set_string(object, "kind", finding->kind);
  json_object_set_new(object, "calls", create_string_array(finding->call_log));
  set_string(object, "property", finding->spec->name);
  json_object_set_new(object, "known", json_boolean(finding->is_known));
  if (finding->suppression_reason) {
    set_string(object, "reason", finding->suppression_reason);
    json_object_set_new(object, "inconclusive", json_boolean(is_inconclusive(finding)));
    return object;
  }
  set_string(object, "message", format_finding_message(finding));
  set_string(object, "severity", scan_level_names[finding->severity]);
  set_string(object, "confidence", scan_level_names[finding->confidence]);
  set_string(object, "where", format_finding_location(finding));
  set_string(object, "inverse", finding->check->inverse ? finding->check->inverse->name : nullptr);
  set_string(object, "case", finding->failing.text);
  set_string(object, "repro", finding->reproducer_path);
  set_string(object, "build", finding->build_command);
  set_string(object, "regression", finding->regression_path);
  return object;
}

static const char *serialize_report(json_t *report) {
  const char *text = json_dumps(report, JSON_INDENT(2));
  if (!text) raise_error("cannot serialize the JSON report");
  return format_text("%s\n", text);
}

const char *format_json_report(const struct scan_state *scan) {
  json_t *findings = json_array(), *remarks = json_array(), *scanned = json_array(),
         *skipped = json_array();
  FOR_EACH(finding, scan->findings)
    json_array_append_new(finding->suppression_reason ? remarks : findings,
                          create_finding_object(finding));
  FOR_EACH(function, scan->library->functions) {
    const char *reason = get_skip_reason(*function);
    if (reason)
      json_array_append_new(skipped,
                            create_function_object(*function, "reason", create_string(reason)));
    else if ((*function)->is_scanned)
      json_array_append_new(
          scanned, create_function_object(*function, "guesses",
                                          create_string_array(format_contract(*function))));
  }
  const uint64_t seed = scan->config.seed;
  return serialize_report(
      json_pack("{s:i, s:o, s:I, s:{s:I, s:I}, s:o, s:o, s:o, s:o}", "version", 1, "seed",
                seed <= INT64_MAX ? json_integer((json_int_t)seed) : json_sprintf("%" PRIu64, seed),
                "cases", (json_int_t)scan->executed_case_count, "lines", "reached",
                (json_int_t)scan->reached_line_count, "total", (json_int_t)scan->line_count,
                "findings", findings, "remarks", remarks, "scanned", scanned, "skipped", skipped));
}

/* A report has exactly these keys, in the layout that serialize_report gives them. */
static bool is_json_report(const char *text) {
  json_t *report = json_loads(text, 0, nullptr);
  return json_unpack_ex(report, nullptr, JSON_VALIDATE_ONLY | JSON_STRICT,
                        "{s:i, s:o, s:I, s?o, s:o, s:o, s:o, s:o}", "version", "seed", "cases",
                        "lines", "findings", "remarks", "scanned", "skipped") == 0 &&
         g_str_equal(serialize_report(report), text);
}

void require_json_report_path(const char *path) {
  require_writable_path(path);
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    raise_error("cannot write %s: it is a directory", path);
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !is_empty_file(path) &&
      !is_json_report(read_text_file(path)))
    raise_error("'%s' is not overwritten, since it is not a report of gnaw scan; delete it or "
                "choose another path",
                path);
}
