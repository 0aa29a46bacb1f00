#include "tool/scan/triage/classify.h"

#include "tool/scan/triage/suppression.h"

#include <inttypes.h>
#include <signal.h>

static void classify_sanitizer_report(struct scan_finding *finding,
                                      const struct gnaw_sanitizer_report *report,
                                      const struct gnaw_sanitizer_details *details) {
  if (report->kind == GNAW_FAILURE_UNDEFINED) {
    finding->kind = "undefined-behavior";
    finding->detail = copy_text((const char *)report->message.data, report->message.size);
  } else if (report->kind == GNAW_FAILURE_LEAK) {
    finding->rule = RULE_LEAK;
    finding->kind = "leak";
    finding->detail = format_text("%" PRIu64 " bytes", details->leaked_size);
  } else if (report->kind == GNAW_FAILURE_MEMORY &&
             strcasestr((const char *)report->first_line.data, "rss limit")) {
    finding->rule = RULE_HANG;
    finding->kind = "timeout";
  } else {
    /* ASan calls a signal SEGV or FPE. */
    finding->kind = g_strdup(report->name + (g_str_has_prefix(report->name, "SIG") ? 3 : 0));
    if (details->access_size)
      finding->detail =
          format_text("a %s of size %" PRIu64,
                      details->access == GNAW_ACCESS_READ ? "read" : "write", details->access_size);
  }
}

/* Returns the text of the assertion that aborted the replay, or nullptr. */
static const char *find_failed_assertion(const struct replay_result *replay) {
  g_autofree struct gnaw_failure *failure = g_new0(struct gnaw_failure, 1);
  gnaw_set_failure(failure, GNAW_FAILURE_SIGNAL, "SIGABRT");
  gnaw_parse_abort_message(failure, replay->errors);
  return failure->kind == GNAW_FAILURE_ASSERT ? g_strdup(failure->text.condition) : nullptr;
}

/* Returns false if the replay did not fail. */
static bool classify_exit(struct scan_finding *finding, const struct replay_result *replay) {
  const int status = replay->status;
  const char *assertion = find_failed_assertion(replay);
  if (assertion) {
    finding->kind = "assertion";
    finding->detail = format_text("`%s' failed.", assertion);
  } else if (replay->has_failed_check) {
    finding->rule = finding->check->rule;
    finding->kind = "check";
  } else if (status == ENDLESS_LOOP_STATUS || status == 128 + SIGPROF || status == 128 + SIGALRM) {
    finding->rule = RULE_HANG;
    finding->kind = status == ENDLESS_LOOP_STATUS ? "endless-loop" : "timeout";
  } else if (status > 128 || replay->is_in_call) {
    finding->kind = status == 128 + SIGABRT ? "abort" : status > 128 ? "signal" : "exit";
    finding->detail = format_text("status %d", status);
  } else {
    return false;
  }
  return true;
}

/* The last call is the one after which the block was unreachable. If that is the destructor, a
 * preceding method that allocates nothing has probably unlinked the block. */
static struct scan_function *attribute_leak(const struct scan_finding *finding) {
  const scan_function_list calls = finding->called_functions;
  struct scan_function *last = calls.items[calls.count - 1];
  size_t index = calls.count - 1;
  while (index && calls.items[index]->is_destructor) index--;
  struct scan_function *previous = calls.items[index];
  return finding->failing.faulty_step ||
                 (index && previous->body && !(previous->effects & EFFECT_ALLOCATES) &&
                  previous->object && previous->object->may_modify_handle)
             ? previous
             : last;
}

/* Returns the call that freed a block that is still in use, or else the last call. */
static struct scan_function *attribute_crash(const struct scan_finding *finding,
                                             const struct replay_result *replay,
                                             uint64_t region_address) {
  const scan_function_list calls = finding->called_functions;
  if (finding->spec->machine && matches_any(finding->kind, "heap-use-after-free double-free")) {
    FOR_EACH(block, replay->freed_blocks) {
      if (block->address == region_address && block->call_count)
        return calls.items[block->call_count - 1];
    }
  }
  return calls.items[calls.count - 1];
}

static const char *find_crash_location(const struct scan_finding *finding) {
  FOR_EACH(frame, finding->stack) {
    if (strchr(frame->location, ':') && !is_generated_frame(frame)) return frame->location;
  }
  return finding->function->location;
}

static void assign_levels(struct scan_finding *finding) {
  finding->severity = scan_rules[finding->rule].severity;
  finding->confidence = scan_rules[finding->rule].confidence;
  if (g_str_equal(finding->kind, "endless-loop")) finding->confidence = LEVEL_HIGH;
  if (matches_any(finding->kind, "exit abort assertion")) finding->confidence = LEVEL_MEDIUM;
  if (g_str_equal(finding->kind, "undefined-behavior") &&
      contains_word(finding->detail, "overflow shift negation misaligned")) {
    finding->severity = LEVEL_LOW;
    finding->confidence = LEVEL_MEDIUM;
  }
  if (!finding->function->body) finding->confidence = LEVEL_LOW;
}

void classify_finding(const struct scan_library *library, struct scan_finding *finding,
                      const struct replay_result *replay) {
  const enum scan_rule suspected_rule = finding->rule;
  struct gnaw_sanitizer_report report;
  struct gnaw_sanitizer_details details = {};
  finding->rule = RULE_CRASH;
  if (gnaw_parse_sanitizer_report(replay->errors, &report)) {
    details = gnaw_parse_sanitizer_details((const char *)report.first_line.data);
    classify_sanitizer_report(finding, &report, &details);
  } else if (!classify_exit(finding, replay)) {
    finding->rule = suspected_rule;
    finding->suppression_reason =
        suspected_rule != RULE_HANG
            ? "it failed in the search, but not in a fresh process"
            : "it returns within the timeout, but is too slow to search; raise --timeout";
    return;
  }
  if (!finding->called_functions.count) {
    finding->suppression_reason = "it failed before the first call";
    return;
  }
  if (finding->rule == RULE_LEAK)
    finding->function = attribute_leak(finding);
  else if (finding->rule <= RULE_HANG)
    finding->function = attribute_crash(finding, replay, details.region_address);
  finding->suppression_reason = find_suppression_reason(library, finding, replay, &details);
  finding->location = finding->rule == RULE_CRASH || finding->failing.faulty_step
                          ? find_crash_location(finding)
                          : finding->function->location;
  /* The stack of a leak is its allocation's. That of a crash in a later call is incidental. */
  const scan_function_list calls = finding->called_functions;
  if (finding->rule == RULE_LEAK ||
      (finding->rule == RULE_CRASH && finding->function == calls.items[calls.count - 1]))
    finding->identity = format_text("%s %s", finding->kind, find_crash_location(finding));
  /* The shrunk case fails an allocation only if its bug needs that. */
  if (finding->failing.faulty_step) finding->rule = RULE_ALLOCATION;
  assign_levels(finding);
}
