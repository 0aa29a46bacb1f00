/* Overrides of the process's time zone and locale, and the values that GNAW_SAME_ANSWER uses.
 * `gnaw scan` writes the same values into its reproducers. */
#ifndef GNAW_CHECKS_ENVIRONMENT_H
#define GNAW_CHECKS_ENVIRONMENT_H

#include <stddef.h>

/* In the second run of GNAW_EVERY_TIME, an output buffer starts with up to this many of this byte.
 * Its last byte is always zero. */
constexpr char GNAW_FILL_BYTE = 'x';
constexpr int GNAW_MAX_FILL_SIZE = 1024;

/* `rule` is in POSIX's TZ syntax, which needs no tzdata. The first zone is UTC. */
constexpr size_t GNAW_RULE_ZONE_COUNT = 6;
extern const struct gnaw_rule_zone {
  const char *name, *rule;
} gnaw_rule_zones[GNAW_RULE_ZONE_COUNT];

/* An LC_NUMERIC file of glibc that formats 1.234,5. Few machines have such a locale installed. */
constexpr size_t GNAW_COMMA_LOCALE_SIZE = 54;
extern const char gnaw_comma_locale[GNAW_COMMA_LOCALE_SIZE];

/* The earlier value of a setting, in case memory. Zeroed, it overrides nothing. */
struct gnaw_setting_override {
  const char *original_value;
  bool is_active;
};

/* Each may be called repeatedly with one `override`; restoring returns to the first saved value. */
void gnaw_override_time_zone(struct gnaw_setting_override *override, const char *zone);
void gnaw_restore_time_zone(struct gnaw_setting_override *override);

/* Sets LC_NUMERIC. Returns false if the C library cannot load the locale. */
[[nodiscard]] bool gnaw_override_locale(struct gnaw_setting_override *override, bool has_comma);
void gnaw_restore_locale(struct gnaw_setting_override *override);

#endif
