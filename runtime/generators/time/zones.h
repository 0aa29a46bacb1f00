/* The zones of the system's tzdata. A loaded zone lasts until the process ends. */
#ifndef GNAW_GENERATORS_TIME_ZONES_H
#define GNAW_GENERATORS_TIME_ZONES_H

#include "generators/time/tzif.h"

/* An unknown `zone_name` is a usage error of the draw `name`. */
const struct gnaw_time_zone *gnaw_require_zone(const char *location, const char *name,
                                               const char *zone_name);

/* Returns the zone that this case last drew or used, or nullptr. */
const struct gnaw_time_zone *gnaw_get_current_zone(void);

/* Returns nullptr without tzdata. */
const struct gnaw_time_zone *gnaw_get_random_zone(struct gnaw_random *random);

#endif
