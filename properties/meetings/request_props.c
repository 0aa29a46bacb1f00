/* Properties of one request. */
#include "client.h"
#include "store.h"

#include <gnaw.h>
#include <string.h>

#define PICK(name, labels) (labels)[gnaw_pick(name, labels, sizeof(labels) / sizeof *(labels))]

/* Well formed, and valid only some of the time. */
static struct date_time draw_date_time(const char *name) {
  GNAW_GROUP(name);
  const char *date = gnaw_regex("date", "202[0-9]-[01][0-9]-[0-3][0-9]");
  return (struct date_time){date, gnaw_regex("time", "[0-2][0-9]:[0-6][0-9]:[0-6][0-9]")};
}

static const char *draw_body(void) {
  static const char *const zones[] = {"UTC", "Asia/Kolkata", "Europe/Amsterdam", "Europe", "Moon"};
  enum { CREATE, INVITE, ACCEPT, TEXT };
  const size_t kind = GNAW_CHOICE("body", "create", "invite", "accept", "text");
  if (kind == TEXT) return gnaw_text("text", 0, 100);
  const int64_t user = gnaw_int("user", 1, USER_COUNT + 1);
  if (kind == CREATE) {
    const struct date_time from = draw_date_time("from"), to = draw_date_time("to");
    return format_meeting_body(user, from, to, PICK("zone", zones));
  }
  const int64_t meeting = gnaw_int("meeting", 1, 2);
  return kind == INVITE ? format_invitation_body(meeting, user)
                        : format_response_body(meeting, user);
}

GNAW_PROPERTY(meetings_always_reply_in_json) {
  static const char *const methods[] = {"GET", "POST", "PUT", "DELETE"};
  static const char *const paths[] = {
      "/user", "/meeting", "/meeting/invite", "/meeting/accept", "/meeting/reject", "/", "/other"};
  reset_server();
  store_set_role(store_add_meeting("first", &(struct interval){0, MINUTE}, 1), 2, INVITED);

  struct request request;
  request.method = PICK("method", methods);
  request.path = PICK("path", paths);
  request.accept = GNAW_ENUM("accept", enum media, JSON, HTML);
  request.content_type = GNAW_ENUM("content_type", enum media, JSON, HTML);
  request.name = gnaw_string("name", 0, 20, NULL);
  request.body = draw_body();
  GNAW_CHECK_LT(send_request(&request).status, 500);
}

GNAW_PROPERTY(meetings_accept_valid_ranges) {
  reset_server();
  const char *zone = GNAW_ZONE("zone", "Asia/Kolkata", "Europe/Amsterdam");
  const int64_t minutes = GNAW_ENUM("minutes", int, 15, 30);
  const int64_t from =
      gnaw_local_time("from", zone, gnaw_time_of("2025-01-15"), gnaw_time_of("2025-07-15"));
  const struct date_time to = format_date_time(from + minutes * MINUTE);
  const struct response response =
      post_json("/meeting", format_meeting_body(1, format_date_time(from), to, zone));
  GNAW_CHECK(response.status == 201 || strstr(response.error, "daylight-saving gap"));
}
