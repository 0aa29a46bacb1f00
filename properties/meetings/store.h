/* Users, meetings and memberships in an SQLite database in memory. */
#ifndef MEETINGS_STORE_H
#define MEETINGS_STORE_H

#include <stdbool.h>
#include <stdint.h>

/* Seconds since 1970 in UTC. Both ends are included, so back-to-back meetings overlap. */
struct interval {
  int64_t from, to;
};

/* The first two are confirmed. */
enum role { OWNER, ACCEPTED, INVITED, REJECTED, NO_ROLE };

/* Opens the database, or empties it. Identifiers start at 1. */
void store_reset(void);

int64_t store_add_user(const char *name);
bool store_has_user(int64_t user);

int64_t store_add_meeting(const char *name, const struct interval *when, int64_t owner);
bool store_find_meeting(int64_t meeting, struct interval *when);

enum role store_get_role(int64_t meeting, int64_t user);
void store_set_role(int64_t meeting, int64_t user, enum role role);
int64_t store_count_confirmed(int64_t meeting);

/* Whether the user has a confirmed meeting that overlaps the interval. */
bool store_is_busy(int64_t user, const struct interval *when);

#endif
