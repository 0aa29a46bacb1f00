/* Properties of several meetings. */
#include "client.h"
#include "store.h"

#include <gnaw.h>

enum { MAX_STEPS = 20 };

static bool intervals_overlap(struct interval a, struct interval b) {
  return a.from <= b.to && a.to >= b.from;
}

static struct interval draw_interval(const char *name) {
  GNAW_GROUP(name);
  const int64_t from =
      gnaw_instant("from", gnaw_time_of("2025-01-01T10:00"), gnaw_time_of("2025-01-01T20:59:59"));
  return (struct interval){from, from + gnaw_int("minutes", 1, 60) * MINUTE};
}

GNAW_PROPERTY(meetings_overlap_query_is_exact) {
  reset_server();
  const struct interval stored = draw_interval("stored"), queried = draw_interval("asked");
  store_add_meeting("stored", &stored, 1);
  GNAW_CHECK_EQ(store_is_busy(1, &queried), intervals_overlap(stored, queried));
}

/* The model is a pool of these, updated from the server's responses. */
struct meeting {
  int64_t id;
  struct interval when;
  bool confirmed[USER_COUNT + 1];
};

static int64_t draw_user(void) { return gnaw_int("user", 1, USER_COUNT); }

static void create(void *meetings) {
  const int64_t user = draw_user();
  const int64_t from = gnaw_time_of("2025-06-09T10:20") + gnaw_int("offset", 1, 60) * MINUTE;
  const int64_t to = from + gnaw_int("minutes", 1, 60) * MINUTE;
  const int64_t id = post_json("/meeting", format_meeting_body(user, format_date_time(from),
                                                               format_date_time(to), "UTC"))
                         .id;
  if (!id) return;
  struct meeting *meeting = gnaw_alloc(sizeof *meeting);
  *meeting = (struct meeting){.id = id, .when = {from, to}};
  meeting->confirmed[user] = true;
  gnaw_pool_add("meeting", meetings, meeting);
}

static void invite(void *meetings) {
  const int64_t user = draw_user();
  const struct meeting *meeting = gnaw_pool_pick("meeting", meetings);
  post_json("/meeting/invite", format_invitation_body(meeting->id, user));
}

static void respond(gnaw_pool *meetings, const char *path, bool confirms) {
  const int64_t user = draw_user();
  struct meeting *meeting = gnaw_pool_pick("meeting", meetings);
  if (post_json(path, format_response_body(meeting->id, user)).id)
    meeting->confirmed[user] = confirms;
}

static void accept(void *meetings) { respond(meetings, "/meeting/accept", true); }
static void reject(void *meetings) { respond(meetings, "/meeting/reject", false); }
static bool has_meetings(const void *meetings) { return ((const gnaw_pool *)meetings)->count > 0; }

static void run_steps(void (*invariant)(void *meetings)) {
  static const gnaw_action actions[] = {{.name = "create", .run = create},
                                        {.name = "invite", .run = invite, .when = has_meetings},
                                        {.name = "accept", .run = accept, .when = has_meetings},
                                        {.name = "reject", .run = reject, .when = has_meetings}};
  gnaw_pool meetings = {0};
  reset_server();
  GNAW_STEPS("steps", 0, MAX_STEPS, actions, invariant, &meetings);
}

static void check_no_double_booking(void *state) {
  const gnaw_pool *meetings = state;
  for (size_t i = 0; i < meetings->count; i++)
    for (size_t j = 0; j < i; j++) {
      const struct meeting *a = meetings->items[i], *b = meetings->items[j];
      for (int user = 1; user <= USER_COUNT; user++)
        if (a->confirmed[user] && b->confirmed[user] && intervals_overlap(a->when, b->when))
          GNAW_FAIL("user %d is in two meetings at once", user);
    }
}

GNAW_PROPERTY(meetings_never_double_book) { run_steps(check_no_double_booking); }

static void check_each_has_member(void *state) {
  const gnaw_pool *meetings = state;
  for (size_t i = 0; i < meetings->count; i++) {
    const struct meeting *meeting = meetings->items[i];
    GNAW_CHECK_GT(store_count_confirmed(meeting->id), 0);
  }
}

GNAW_PROPERTY(meetings_are_never_empty) { run_steps(check_each_has_member); }
