/* For `gnaw prove`: the overlap rule holds exactly when two intervals share a second. */
#include "bugs.h"
#include "overlap.h"
#include "store.h"

#include <gnaw.h>

#define AND &&
#define OR ||

static bool is_reported_busy(struct interval stored, struct interval queried) {
  if (has_bug(MISSED_CONTAINING))
    return CONTAINS_ENDPOINT(stored.from, stored.to, queried.from, queried.to);
  return OVERLAPS(stored.from, stored.to, queried.from, queried.to);
}

static struct interval draw_any_interval(const char *name) {
  GNAW_GROUP(name);
  const int64_t from = gnaw_int("from", INT64_MIN, INT64_MAX);
  return (struct interval){from, gnaw_int("to", from, INT64_MAX)};
}

static bool contains_second(struct interval when, int64_t second) {
  return when.from <= second && second <= when.to;
}

GNAW_PROPERTY(meetings_that_share_a_second_overlap) {
  const struct interval stored = draw_any_interval("stored");
  const struct interval queried = draw_any_interval("queried");
  const int64_t second = gnaw_int("second", stored.from, stored.to);
  if (contains_second(queried, second)) GNAW_CHECK(is_reported_busy(stored, queried));
}

GNAW_PROPERTY(meetings_that_overlap_share_a_second) {
  const struct interval stored = draw_any_interval("stored");
  const struct interval queried = draw_any_interval("queried");
  const int64_t later_start = stored.from > queried.from ? stored.from : queried.from;
  if (is_reported_busy(stored, queried))
    GNAW_CHECK(contains_second(stored, later_start) && contains_second(queried, later_start));
}
