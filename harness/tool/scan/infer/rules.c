#include "tool/scan/infer/rules.h"

#include <glib.h>
#include <string.h>

const char *const scan_level_names[] = {"low", "medium", "high", "never"};

const struct scan_rule_definition scan_rules[] = {
    [RULE_CRASH] = {"unexpected-crash", "is_safe", "crashes", LEVEL_HIGH, LEVEL_HIGH},
    [RULE_LEAK] = {"memory-leak", "is_safe", "leaks memory", LEVEL_MEDIUM, LEVEL_HIGH},
    [RULE_HANG] = {"hang", "is_safe", "does not return", LEVEL_MEDIUM, LEVEL_MEDIUM},
    [RULE_IDEMPOTENT] = {"not-idempotent", "is_idempotent", "changes its own output again",
                         LEVEL_MEDIUM, LEVEL_MEDIUM},
    [RULE_ROUND_TRIP] = {"roundtrip", "round_trips", "is not undone by its inverse", LEVEL_MEDIUM,
                         LEVEL_MEDIUM},
    [RULE_REPEATABLE] = {"nondeterministic", "is_repeatable",
                         "answers the same call differently, or depends on what memory held before",
                         LEVEL_MEDIUM, LEVEL_MEDIUM},
    [RULE_NAN] = {"nan-leak", "gives_no_nan", "gives NaN for finite input", LEVEL_MEDIUM,
                  LEVEL_HIGH},
    [RULE_UTF8] = {"invalid-utf8-output", "keeps_utf8_valid",
                   "turns valid UTF-8 into invalid UTF-8", LEVEL_HIGH, LEVEL_MEDIUM},
    [RULE_TIME_ZONE] = {"timezone-dependent", "ignores_time_zone", "depends on the time zone",
                        LEVEL_HIGH, LEVEL_MEDIUM},
    [RULE_LOCALE] = {"locale-dependent", "ignores_locale", "depends on the locale", LEVEL_MEDIUM,
                     LEVEL_MEDIUM},
    [RULE_SIGN] = {"negative-zero-sign", "keeps_minus_sign",
                   "drops the minus sign of a small negative number", LEVEL_MEDIUM, LEVEL_MEDIUM},
    [RULE_COPY] = {"copy-differs", "copies_faithfully",
                   "makes a copy that differs from the original", LEVEL_MEDIUM, LEVEL_MEDIUM},
    [RULE_GET_AFTER_SET] = {"get-after-set", "stores_its_value",
                            "stores a value that a lookup does not return", LEVEL_MEDIUM,
                            LEVEL_MEDIUM},
    [RULE_SIZE] = {"wrong-size", "updates_the_size", "leaves its object with the wrong size",
                   LEVEL_MEDIUM, LEVEL_MEDIUM},
    [RULE_SPLIT] = {"split-dependent", "ignores_splits", "depends on where its input is split",
                    LEVEL_MEDIUM, LEVEL_HIGH},
    [RULE_ALLOCATION] = {"allocation-failure", "survives_failed_allocations",
                         "crashes or leaks when an allocation fails", LEVEL_LOW, LEVEL_HIGH},
};

enum scan_rule find_rule(const char *name) {
  enum scan_rule rule = 0;
  while (rule < RULE_COUNT && !g_str_equal(name, scan_rules[rule].name)) rule++;
  return rule;
}
