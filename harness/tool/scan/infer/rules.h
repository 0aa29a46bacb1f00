/* The rules that scan checks. */
#ifndef GNAW_TOOL_SCAN_INFER_RULES_H
#define GNAW_TOOL_SCAN_INFER_RULES_H

/* A set of rules is an unsigned with one bit for each. */
enum scan_rule {
  RULE_CRASH,
  RULE_LEAK,
  RULE_HANG,
  RULE_IDEMPOTENT,
  RULE_ROUND_TRIP,
  RULE_REPEATABLE,
  RULE_NAN,
  RULE_UTF8,
  RULE_TIME_ZONE,
  RULE_LOCALE,
  RULE_SIGN,
  RULE_COPY,
  RULE_GET_AFTER_SET,
  RULE_SIZE,
  RULE_SPLIT,
  RULE_ALLOCATION,
  RULE_COUNT
};

/* A severity or a confidence. */
enum scan_level { LEVEL_LOW, LEVEL_MEDIUM, LEVEL_HIGH, LEVEL_NEVER };
extern const char *const scan_level_names[LEVEL_NEVER + 1];

extern const struct scan_rule_definition {
  const char *name, *property_suffix;
  const char *violation; /* completes the sentence "FUNCTION ..." */
  enum scan_level severity, confidence;
} scan_rules[RULE_COUNT];

/* Returns RULE_COUNT for an unknown name. */
enum scan_rule find_rule(const char *name);

#endif
