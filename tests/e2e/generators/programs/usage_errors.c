/* Each property makes a usage error. */
#include <gnaw.h>
#include <stdlib.h>

static void do_nothing(void *state) { (void)state; }

GNAW_PROPERTY(pattern, .cases = 10) { gnaw_regex("text", getenv("PATTERN")); }
GNAW_PROPERTY(unknown_zone) { GNAW_ZONE("zone", "UTC", "Europe/Atlantis"); }
GNAW_PROPERTY(directory_as_zone) { gnaw_use_zone("Europe"); }
GNAW_PROPERTY(local_time, .cases = 10) { gnaw_local_time("at", "Asia/Tokyo", 0, 1); }
GNAW_PROPERTY(any_zone, .cases = 10) { gnaw_any_zone("zone"); }
GNAW_PROPERTY(no_such_day) { gnaw_time_of("2025-02-29"); }
GNAW_PROPERTY(backward_times) { gnaw_instant("at", 86400, 0); }
GNAW_PROPERTY(distant_time) { gnaw_date("at", 0, INT64_MAX); }
GNAW_PROPERTY(wide_bound) { gnaw_int8("x", 0, 200); }
GNAW_PROPERTY(wide_unsigned_bound) { gnaw_uint16("x", 0, 65536); }
GNAW_PROPERTY(negative_weight) { GNAW_WEIGHTED("x", {"a", 1}, {"b", -1}); }
GNAW_PROPERTY(large_subset) { gnaw_subset("x", 3, 4, 5); }
GNAW_PROPERTY(bad_original) { gnaw_near_text("x", "\xff"); }
GNAW_PROPERTY(negative_tolerance) { GNAW_CHECK_NEAR(1, 1, -1); }
GNAW_PROPERTY(unwrapped) { GNAW_FAIL_ALLOCATIONS("allocation"); }

GNAW_PROPERTY(skip_outside_step) { gnaw_skip_step(); }
GNAW_PROPERTY(string_and_character) { GNAW_CHECK_NE(gnaw_string("text", 1, 1, "a"), 'a'); }

#define TWO_FLAGS 1, 2
GNAW_PROPERTY(flag_list_macro) { GNAW_DRAW_FLAGS("flags", TWO_FLAGS); }

GNAW_PROPERTY(no_budget) { gnaw_recurse("branch", NULL); }

GNAW_PROPERTY(null_label) {
  const char *const labels[] = {"a", NULL};
  gnaw_pick("x", labels, 2);
}

GNAW_PROPERTY(reused_pool) {
  static gnaw_pool pool;
  gnaw_pool_add("object", &pool, NULL);
}

GNAW_PROPERTY(duplicate_actions) {
  static const gnaw_action actions[] = {{"go", do_nothing}, {"go", do_nothing}};
  GNAW_STEPS("steps", 0, 1, actions, NULL, NULL);
}
