#include "client.h"

#include "store.h"

#include <gnaw.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 2))) static const char *format_text(const char *format, ...) {
  enum { SIZE = 256 };
  char *text = gnaw_alloc(SIZE);
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(text, SIZE, format, arguments);
  va_end(arguments);
  GNAW_CHECK_LT(length, SIZE);
  return text;
}

void reset_server(void) {
  store_reset();
  for (int i = 0; i < USER_COUNT; i++) store_add_user("user");
}

struct response send_request(const struct request *request) {
  const struct reply reply = handle_request(request);
  GNAW_DEFER(free, reply.body);
  gnaw_note("%s %s: %d %s", request->method, request->path, reply.status, reply.body);
  json_t *object = json_loads(reply.body, 0, NULL);
  GNAW_DEFER(json_decref, object);
  GNAW_CHECK(json_is_object(object));
  const char *error = json_string_value(json_object_get(object, "error"));
  return (struct response){reply.status, json_integer_value(json_object_get(object, "id")),
                           error ? error : ""};
}

struct response post_json(const char *path, const char *body) {
  return send_request(&(struct request){.method = "POST", .path = path, .body = body});
}

struct date_time format_date_time(int64_t local_time) {
  const gnaw_calendar c = gnaw_calendar_of(local_time);
  return (struct date_time){format_text("%04d-%02d-%02d", c.year, c.month, c.day),
                            format_text("%02d:%02d:%02d", c.hour, c.minute, c.second)};
}

const char *format_meeting_body(int64_t user, struct date_time from, struct date_time to,
                                const char *zone) {
  return format_text("{\"userId\":%" PRId64
                     ",\"name\":\"meeting\",\"timezone\":\"%s\",\"duration\":{"
                     "\"from\":{\"date\":\"%s\",\"time\":\"%s\"},"
                     "\"to\":{\"date\":\"%s\",\"time\":\"%s\"}}}",
                     user, zone, from.date, from.time, to.date, to.time);
}

const char *format_invitation_body(int64_t meeting, int64_t invitee) {
  return format_text("{\"meetingId\":%" PRId64 ",\"invitees\":[%" PRId64 "]}", meeting, invitee);
}

const char *format_response_body(int64_t meeting, int64_t user) {
  return format_text("{\"meetingId\":%" PRId64 ",\"userId\":%" PRId64 "}", meeting, user);
}
