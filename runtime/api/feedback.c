/* The public functions that guide the search. */
#include "api/extension.h"
#include "observers/observers.h"

#include <math.h>

void gnaw_maximize(const char *name, double score) {
  struct gnaw_user_observer *observer = &gnaw_process_observers.user;
  if (observer->is_enabled && gnaw_can_draw() && !isnan(score) &&
      !gnaw_record_score(observer, name, score))
    gnaw_raise_usage_error("gnaw_maximize", nullptr, "a property may maximize at most %u names",
                           GNAW_MAX_SCORES);
}

void gnaw_state(const char *name, uint64_t value) {
  struct gnaw_user_observer *observer = &gnaw_process_observers.user;
  if (observer->is_enabled && gnaw_can_draw()) gnaw_record_state(observer, name, value);
}
