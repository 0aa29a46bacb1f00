#include "tool/scan/triage/deduplicate.h"

#include "tool/scan/infer/handles.h"

static bool is_crash(const struct scan_finding *finding) {
  return !finding->suppression_reason && finding->rule == RULE_CRASH;
}

static struct scan_function *get_previous_call(const struct scan_finding *finding) {
  return finding->spec->machine && finding->called_functions.count > 2
             ? finding->called_functions.items[finding->called_functions.count - 2]
             : nullptr;
}

/* When several functions crash right after the same call, that call corrupted the object. An
 * insertion precedes most crashes, so it is no evidence. */
static void attribute_to_common_step(struct scan_state *scan, struct scan_finding *finding) {
  struct scan_function *step = get_previous_call(finding);
  if (!step || step->is_constructor || is_insertion(step)) return;
  FOR_EACH(other, scan->findings) {
    if (is_crash(other) && get_previous_call(other) == step &&
        other->function != finding->function) {
      finding->function = other->function = step;
      finding->identity = other->identity = nullptr;
    }
  }
}

static void mark_duplicate(struct scan_finding *finding, const char *reason) {
  finding->suppression_reason = reason;
  finding->is_informational = true;
}

static void suppress_if_callee_crashes(const struct scan_state *scan,
                                       struct scan_finding *finding) {
  FOR_EACH(other, scan->findings) {
    if (other != finding && other->rule == RULE_CRASH && other->location &&
        other->function != finding->function && other->function->is_selected &&
        g_str_equal(other->location, finding->location) && is_on_stack(finding, other->function) &&
        !is_on_stack(other, finding->function))
      mark_duplicate(finding, format_text("it crashes in %s, which is listed for that",
                                          other->function->name));
  }
}

/* One overflow in a shared helper would otherwise fill the report. */
static void suppress_repeated_location(const struct scan_state *scan,
                                       struct scan_finding *finding) {
  for (const struct scan_finding *other = scan->findings.items; other < finding; other++)
    if (!other->suppression_reason && other->rule == finding->rule &&
        other->function != finding->function && other->function->is_selected &&
        g_str_equal(other->location, finding->location))
      mark_duplicate(finding,
                     format_text("%s has a finding for the same line", other->function->name));
}

static bool reads_empty_object(const struct scan_finding *finding) {
  return finding->rule == RULE_CRASH && finding->spec->machine &&
         finding->called_functions.count == 2 && finding->function->parameters.count == 1 &&
         contains_word(finding->function->name, "pop peek top front back first last dequeue");
}

static bool takes_unguarded_position(const struct scan_finding *finding) {
  FOR_EACH(parameter, finding->function->parameters) {
    if (parameter->role == ROLE_VALUE && !(parameter->usage.flags & USAGE_IN_GUARD_CLAUSE) &&
        contains_word(parameter->name, "index idx pos position off offset"))
      return finding->rule == RULE_CRASH && finding->spec->machine;
  }
  return false;
}

/* One missing check is a bug. Several are the library's convention. */
static void suppress_unchecked_convention(const struct scan_state *scan,
                                          struct scan_finding *finding) {
  FOR_EACH(other, scan->findings) {
    if (other->function == finding->function) continue;
    if (reads_empty_object(finding) && reads_empty_object(other) &&
        other->function->handle == finding->function->handle)
      finding->suppression_reason =
          "like others of its type, it trusts its caller that the object is not empty";
    if (takes_unguarded_position(finding) && takes_unguarded_position(other))
      finding->suppression_reason =
          "like others of the library, it trusts its caller with a position";
  }
}

static int get_rank(const struct scan_finding *finding) {
  return (int)finding->severity - (finding->suppression_reason ? LEVEL_NEVER : 0);
}

static bool is_selected(const struct scan_config *config, const struct scan_finding *finding) {
  /* A remark without a case is about a whole property, which was planned and so is selected. */
  if (!finding->failing.text) return true;
  const struct scan_function *inverse = finding->check->inverse;
  return (config->rules & ~finding->function->allowed_rules) >> finding->rule & 1 &&
         (finding->function->is_selected || (inverse && inverse->is_selected));
}

/* One finding is enough to fail a scan, so only a function and rule with known bugs has several. */
static bool is_same_bug(const struct scan_finding *a, const struct scan_finding *b,
                        bool has_known_bugs) {
  if (a->is_informational || b->is_informational) return a->is_informational == b->is_informational;
  return !has_known_bugs || (g_strcmp0(a->identity, b->identity) == 0 &&
                             (a->identity || !a->suppression_reason == !b->suppression_reason));
}

/* Each line of known-bugs.txt accepts one bug: a finding before a remark, and the least severe
 * first, so that --fail-on sees the most severe of the rest. */
static void accept_known_bugs(struct scan_finding *findings, size_t count, size_t line_count) {
  for (int pass = 0; pass < 2 * LEVEL_NEVER; pass++)
    for (struct scan_finding *finding = findings; finding < findings + count; finding++) {
      const int order = (int)finding->severity + (finding->suppression_reason ? LEVEL_NEVER : 0);
      if (order != pass || finding->is_informational || !line_count) continue;
      finding->is_known = true;
      line_count--;
    }
}

static void merge_findings(const struct scan_state *scan, scan_finding_list *merged,
                           const struct scan_function *function, enum scan_rule rule,
                           string_list known_ids) {
  const size_t start = merged->count;
  size_t line_count = 0;
  FOR_EACH(finding, scan->findings) {
    if (finding->function != function || finding->rule != rule ||
        !is_selected(&scan->config, finding))
      continue;
    if (merged->count == start)
      FOR_EACH(id, known_ids) line_count += g_str_equal(*id, format_bug_id(function, rule));
    size_t index = start;
    while (index < merged->count && !is_same_bug(&merged->items[index], finding, line_count))
      index++;
    if (index == merged->count)
      GNAW_PUSH(merged, *finding);
    else if (get_rank(finding) > get_rank(&merged->items[index]))
      merged->items[index] = *finding;
  }
  if (line_count) accept_known_bugs(merged->items + start, merged->count - start, line_count);
}

void deduplicate_findings(struct scan_state *scan, string_list known_ids) {
  FOR_EACH(finding, scan->findings) {
    if (is_crash(finding)) attribute_to_common_step(scan, finding);
  }
  FOR_EACH(finding, scan->findings) {
    if (is_crash(finding)) suppress_unchecked_convention(scan, finding);
    if (is_crash(finding)) suppress_if_callee_crashes(scan, finding);
  }
  FOR_EACH(finding, scan->findings) {
    if (!finding->suppression_reason && finding->severity == LEVEL_LOW)
      suppress_repeated_location(scan, finding);
  }
  scan_finding_list merged = {};
  FOR_EACH(function, scan->library->functions) {
    for (enum scan_rule rule = 0; rule < RULE_COUNT; rule++)
      merge_findings(scan, &merged, *function, rule, known_ids);
  }
  scan->findings = merged;
}

const char *format_bug_id(const struct scan_function *function, enum scan_rule rule) {
  return format_text("%s: %s", function->name, scan_rules[rule].name);
}
