/* Local times, by the system's tzdata. */
#ifndef MEETINGS_ZONES_H
#define MEETINGS_ZONES_H

#include <stdint.h>

/* Finds the first instant at which clocks in the zone show "2025-03-30" and "02:30:00". Returns
 * NULL, or an error message. It leaves TZ set to `zone`. */
const char *find_instant(const char *zone, const char *date, const char *time, int64_t *instant);

#endif
