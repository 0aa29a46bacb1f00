#include "tool/scan/run/search.h"

#include "tool/scan/plan/dictionary.h"
#include "tool/scan/run/continuation.h"
#include "tool/scan/run/process_pool.h"
#include "tool/support/file_access.h"

#include <inttypes.h>
#include <jansson.h>

/* Divisors of the case budget, for runs whose cases are expensive. Past a known bug, each crash
 * costs a process and each leak a heap scan. */
static constexpr uint64_t KNOWN_BUG_DIVISOR = 16;
static constexpr uint64_t ENVIRONMENT_DIVISOR = 4;
static constexpr uint64_t LOOP_DIVISOR = 16;
static constexpr uint64_t ALLOCATION_DIVISOR = 2;
/* A parser has the deepest paths, and cheap cases. */
static constexpr uint64_t PARSER_FACTOR = 4;
/* While its coverage grows, a search continues up to this many times its budget. */
static constexpr uint64_t MAX_EXTENSION = 16;
static constexpr uint64_t MAX_MACHINE_EXTENSION = 4;
static constexpr double MAX_LOAD_FACTOR = 30;

static const char *get_json_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return g_strdup(text ? text : "");
}

static const char *create_temporary_file(const char *text) {
  static size_t file_count;
  const char *path = get_temporary_path(format_text("file%zu", file_count++));
  write_text_file(path, text);
  return path;
}

/* A function that only loops over its numbers is slow, and has few paths. */
static bool has_only_loop_counts(const struct scan_function *function) {
  bool has_loop_count = false;
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role == ROLE_STRING || parameter->role == ROLE_ARRAY) return false;
    has_loop_count |= parameter->role == ROLE_VALUE &&
                      has_usage(parameter, USAGE_ITERATION_COUNT | USAGE_SQRT_ITERATION_COUNT) &&
                      !has_usage(parameter, USAGE_BOUNDED);
  }
  return has_loop_count;
}

static bool is_environment_rule(enum scan_rule rule) {
  return rule == RULE_TIME_ZONE || rule == RULE_LOCALE;
}

static uint64_t get_case_budget(const struct scan_config *config, const struct property_run *run) {
  const struct test_spec *spec = run->spec;
  const uint64_t budget =
      config->case_count * (1 + (is_sequence_spec(spec) ? spec->machine->steps.count / 16 : 0));
  if (run->known_bugs) return 1 + budget / KNOWN_BUG_DIVISOR;
  if (!spec->machine && has_only_loop_counts(spec->function)) return 1 + budget / LOOP_DIVISOR;
  if (is_environment_rule(spec->rule)) return 1 + budget / ENVIRONMENT_DIVISOR;
  if (spec->rule == RULE_ALLOCATION) return 1 + budget / ALLOCATION_DIVISOR;
  return spec->rule == RULE_CRASH && spec->step ? budget * PARSER_FACTOR : budget;
}

static uint64_t get_max_extension(const struct property_run *run) {
  const enum scan_rule rule = run->spec->rule;
  if (run->known_bugs || (rule != RULE_CRASH && rule != RULE_ROUND_TRIP)) return 1;
  return run->spec->machine ? MAX_MACHINE_EXTENSION : MAX_EXTENSION;
}

/* In processor time. */
static double get_time_limit(const struct scan_config *config, const struct property_run *run) {
  return config->timeout_seconds * (8 + (double)get_case_budget(config, run) / 2500);
}

/* The search suspects a hang after a tenth of the timeout. Verification allows all of it. */
static struct process_job create_job(const struct scan_state *scan, struct property_run *run) {
  const struct scan_config *config = &scan->config;
  const struct test_spec *spec = run->spec;
  const uint64_t case_count = get_case_budget(config, run);
  const double timeout = config->timeout_seconds;
  string_list command = {};
  run->report_path = create_temporary_file("");
  GNAW_PUSH(&command, scan->properties_program);
  GNAW_PUSH(&command, format_text("--json=%s", run->report_path));
  const char *dictionary = format_dictionary(spec);
  if (*dictionary) GNAW_PUSH(&command, format_text("--dict=%s", create_temporary_file(dictionary)));
  if (run->known_bugs)
    GNAW_PUSH(&command, format_text("--known=%s", create_temporary_file(run->known_bugs)));
  if (run->known_bugs || config->keeps_going)
    GNAW_PUSH(&command, "--keep-going");
  else if (run->seeks_only_checks)
    GNAW_PUSH(&command, "--no-shrink");
  append_strings(
      &command,
      split_text(format_text("--property=%s --seed=%" PRIu64 " --plateau=%" PRIu64
                             " --cases=%" PRIu64 " --timeout=%g --time=%g --shrink-time=%g",
                             spec->name, config->seed, case_count,
                             case_count * get_max_extension(run), timeout / 10,
                             get_time_limit(config, run) * GNAW_MAX(run->load_factor, 1),
                             GNAW_MAX(timeout, 1) * 30),
                 " "));
  const bool detects_leaks =
      !run->ignores_leaks && (spec->rule == RULE_ALLOCATION ||
                              (spec->rule == RULE_CRASH && config->rules >> RULE_LEAK & 1));
  return (struct process_job){
      .command = command,
      .disabled_steps = format_text(",%s,", join_strings(run->disabled_steps, ",")),
      .asan_options = format_text("%s:quarantine_size_mb=4:leak_check_at_exit=0:detect_leaks=%d",
                                  SCAN_ASAN_OPTIONS, detects_leaks)};
}

static struct scan_finding create_finding(const struct test_spec *spec, const json_t *failure) {
  const char *kind = get_json_text(failure, "kind");
  const struct failing_case failing = parse_failing_case(spec, get_json_text(failure, "case"));
  const string_list sequence = failing.sequence;
  const struct test_spec *check =
      sequence.count ? find_step(spec->machine, sequence.items[sequence.count - 1]) : spec;
  struct scan_finding finding = {.spec = spec,
                                 .check = check,
                                 .function = check->function,
                                 .rule = g_str_equal(kind, "check")  ? check->rule
                                         : g_str_equal(kind, "leak") ? RULE_LEAK
                                         : g_str_equal(kind, "hang") ? RULE_HANG
                                                                     : RULE_CRASH,
                                 .kind = kind,
                                 .failing = failing};
  const json_t *stack = json_object_get(failure, "stack");
  for (size_t i = 0; i < json_array_size(stack); i++) {
    const json_t *frame = json_array_get(stack, i);
    GNAW_PUSH(&finding.stack,
              (struct scan_frame){get_json_text(frame, "function"), get_json_text(frame, "where")});
  }
  finding.severity = scan_rules[finding.rule].severity;
  if (finding.failing.error)
    finding.suppression_reason = format_text("its case cannot be read: %s", finding.failing.error);
  return finding;
}

static void add_remark(struct scan_state *scan, const struct test_spec *spec, const char *kind,
                       const char *reason) {
  GNAW_PUSH(&scan->findings, (struct scan_finding){.spec = spec,
                                                   .check = spec,
                                                   .function = spec->function,
                                                   .rule = spec->rule,
                                                   .kind = kind,
                                                   .suppression_reason = reason,
                                                   .severity = scan_rules[spec->rule].severity});
}

static void record_inconclusive_run(struct scan_state *scan, const struct property_run *run,
                                    const struct process_job *job) {
  const struct test_spec *spec = run->spec;
  const char *reason = format_text("%s ended with status %d: %.600s%.600s", spec->name, job->status,
                                   job->errors, job->output);
  add_remark(scan, spec, "no-verdict", reason);
  if (spec->rule != RULE_CRASH || spec->step) return;
  FOR_EACH(function, scan->library->functions) {
    if (!covers_function(spec, *function)) continue;
    (*function)->is_scanned = false;
    skip_function(*function, reason);
  }
}

/* A function that varies within one environment is a matter for RULE_REPEATABLE. */
static bool is_repeatability_failure(const struct test_spec *spec, const json_t *failure) {
  return is_environment_rule(spec->rule) &&
         g_str_equal(get_json_text(failure, "condition"), "the same call gives the same answer");
}

static void read_property_result(struct scan_state *scan, const struct property_run *run,
                                 const struct process_job *job, const json_t *property,
                                 property_run_list *next_runs) {
  const struct test_spec *spec = run->spec;
  const json_t *failures = json_object_get(property, "failures");
  const bool keeps_going = scan->config.keeps_going, has_failure = json_array_size(failures);
  const uint64_t case_count = (uint64_t)json_number_value(json_object_get(property, "cases"));
  scan->executed_case_count += case_count;
  const size_t first_index = scan->findings.count;
  string_list bug_lines = {};
  for (size_t i = 0; i < json_array_size(failures); i++) {
    const json_t *failure = json_array_get(failures, i);
    if (json_is_true(json_object_get(failure, "known")) ||
        is_repeatability_failure(spec, failure) ||
        (run->seeks_only_checks && !g_str_equal(get_json_text(failure, "kind"), "check")))
      continue;
    if (run->seeks_only_checks && !keeps_going) { /* so it was not shrunk */
      GNAW_PUSH(next_runs, (struct property_run){.spec = spec});
      return;
    }
    GNAW_PUSH(&scan->findings, create_finding(spec, failure));
    GNAW_PUSH(&bug_lines, format_text("%s: %s\n", spec->name, get_json_text(failure, "id")));
  }
  if (bug_lines.count)
    schedule_continuation(next_runs, *run, &scan->findings.items[first_index],
                          join_strings(bug_lines, ""));
  const uint64_t budget = get_case_budget(&scan->config, run);
  if (run->known_bugs || (has_failure && !keeps_going)) return;
  /* gnaw gives up if no allocation has failed, which only means that no case reached one. */
  const bool has_verdict =
      job->status == 0 || (spec->rule == RULE_ALLOCATION && case_count >= budget);
  if (!has_failure && (!property || !has_verdict))
    record_inconclusive_run(scan, run, job);
  else if (case_count < budget)
    add_remark(scan, spec, "slow",
               format_text("the time limit allowed only %" PRIu64 " of its %" PRIu64
                           " cases%s; raise --timeout",
                           case_count, budget, has_failure ? ", some of which failed" : ""));
}

/* The program's time limit is in elapsed time. Returns by how much to extend it if it ended a run
 * that other processes had deprived of the processor, and otherwise 0. */
static double measure_load_factor(const struct scan_config *config, const struct property_run *run,
                                  const struct process_job *job, const json_t *property) {
  const double limit = get_time_limit(config, run),
               seconds = json_number_value(json_object_get(property, "seconds")),
               previous_factor = GNAW_MAX(run->load_factor, 1);
  const bool has_ended = json_array_size(json_object_get(property, "failures")) &&
                         !config->keeps_going && !run->known_bugs;
  const bool was_starved = !has_ended && seconds >= limit * previous_factor &&
                           job->cpu_seconds < 0.8 * limit && previous_factor < MAX_LOAD_FACTOR;
  return was_starved ? GNAW_MIN(1.5 * seconds / job->cpu_seconds, MAX_LOAD_FACTOR) : 0;
}

/* Returns the runs of the next round. */
static property_run_list run_round(struct scan_state *scan, property_run_list runs) {
  process_job_list jobs = {};
  FOR_EACH(run, runs) GNAW_PUSH(&jobs, create_job(scan, run));
  run_jobs(jobs, scan->config.job_count);
  property_run_list next_runs = {};
  for (size_t i = 0; i < jobs.count; i++) {
    json_t *report = json_load_file(runs.items[i].report_path,
                                    JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, nullptr);
    const json_t *property = json_array_get(json_object_get(report, "properties"), 0);
    struct property_run rerun = runs.items[i];
    rerun.load_factor = measure_load_factor(&scan->config, &rerun, &jobs.items[i], property);
    if (rerun.load_factor > 0)
      GNAW_PUSH(&next_runs, rerun);
    else
      read_property_result(scan, &runs.items[i], &jobs.items[i], property, &next_runs);
    json_decref(report);
  }
  return next_runs;
}

static bool has_finding(const struct scan_state *scan, const struct scan_function *function,
                        enum scan_rule rule) {
  FOR_EACH(finding, scan->findings) {
    if (finding->rule == rule && finding->function == function) return true;
  }
  return false;
}

/* Returns the steps that the runs had to disable. The rounds end, since each continuation of a
 * state machine has one step fewer. */
static string_list run_to_completion(struct scan_state *scan, property_run_list runs) {
  string_list disabled_steps = {};
  while (runs.count) {
    runs = run_round(scan, runs);
    FOR_EACH(run, runs) {
      FOR_EACH(step, run->disabled_steps) {
        if (!contains_string(disabled_steps, *step)) GNAW_PUSH(&disabled_steps, *step);
      }
    }
  }
  return disabled_steps;
}

static bool has_spec_finding(const struct scan_state *scan, const struct test_spec *spec,
                             enum scan_rule rule) {
  return !is_sequence_spec(spec) && (has_finding(scan, spec->function, rule) ||
                                     (spec->inverse && has_finding(scan, spec->inverse, rule)));
}

/* RULE_CRASH runs first, so that a hang costs one timeout and not one for each rule. The state
 * machines, which take longest, were planned last and so start first. */
void search_properties(struct scan_state *scan) {
  string_list disabled_steps = {};
  for (int phase = 0; phase < 2; phase++) {
    property_run_list runs = {};
    for (size_t i = scan->specs.count; i-- > 0;) {
      const struct test_spec *spec = &scan->specs.items[i];
      const bool hangs = has_spec_finding(scan, spec, RULE_HANG),
                 is_unsafe = hangs || has_spec_finding(scan, spec, RULE_CRASH);
      if (phase != (spec->rule != RULE_CRASH) || (hangs && !scan->config.keeps_going) ||
          (spec->rule == RULE_ALLOCATION && is_unsafe))
        continue;
      GNAW_PUSH(&runs, (struct property_run){.spec = spec,
                                             .disabled_steps = disabled_steps,
                                             .seeks_only_checks = is_unsafe});
    }
    disabled_steps = run_to_completion(scan, runs);
  }
}
