#include "tool/scan/triage/known_findings.h"

#include "corpus/known_bugs.h"
#include "tool/scan/triage/deduplicate.h"
#include "tool/support/error.h"

string_list read_known_findings(const struct scan_library *library, const char *path) {
  struct gnaw_known_bugs known_bugs;
  struct gnaw_error error;
  if (!gnaw_load_known_bugs(&known_bugs, path ? path : "corpus/known-bugs.txt", path, &error))
    raise_error("%s", error.message);
  string_list ids = {};
  FOR_EACH(entry, known_bugs.entries) {
    /* The other entries are for written properties. */
    const struct scan_function *function = find_function(library, entry->property);
    if (!function) continue;
    const enum scan_rule rule =
        find_rule(g_strchomp(g_strndup(entry->id, strcspn(entry->id, "#"))));
    if (rule == RULE_COUNT)
      raise_error("%s:%zu: expected FUNCTION: RULE, with a rule that --help lists", known_bugs.path,
                  entry->line_number);
    GNAW_PUSH(&ids, format_bug_id(function, rule));
  }
  gnaw_free_known_bugs(&known_bugs);
  return ids;
}
