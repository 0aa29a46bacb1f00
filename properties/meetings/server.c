#include "server.h"

#include "bugs.h"
#include "store.h"
#include "zones.h"

#include <jansson.h>
#include <string.h>

enum { OK = 200, CREATED = 201, BAD_REQUEST = 400, NOT_FOUND = 404 };

static struct reply make_reply(int status, json_t *object) {
  const struct reply reply = {status, json_dumps(object, JSON_COMPACT)};
  json_decref(object);
  return reply;
}

static struct reply reply_success(int status, int64_t id) {
  return make_reply(status, json_pack("{sI}", "id", (json_int_t)id));
}

static struct reply reply_error(int status, const char *message) {
  return make_reply(status, json_pack("{ss}", "error", message));
}

/* A field that is missing, or of another type, reads as 0 or as the empty string. */
static int64_t get_integer(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static const char *get_string(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static struct reply create_user(const char *name) {
  return name && *name ? reply_success(CREATED, store_add_user(name))
                       : reply_error(BAD_REQUEST, "a user needs a name");
}

static const char *read_instant(const json_t *date_time, const char *zone, int64_t *instant) {
  return find_instant(zone, get_string(date_time, "date"), get_string(date_time, "time"), instant);
}

static const char *read_interval(const json_t *duration, const char *zone, struct interval *when) {
  const char *error = read_instant(json_object_get(duration, "from"), zone, &when->from);
  if (!error) error = read_instant(json_object_get(duration, "to"), zone, &when->to);
  if (!error && when->from >= when->to) error = "a meeting must start before it ends";
  return error;
}

static struct reply create_meeting(const json_t *body) {
  const int64_t user = get_integer(body, "userId");
  if (!store_has_user(user)) return reply_error(NOT_FOUND, "no such user");
  const json_t *duration = json_object_get(body, "duration");
  struct interval interval, *when = duration ? &interval : NULL;
  if (!when && !has_bug(NO_DURATION)) return reply_error(BAD_REQUEST, "a meeting needs a duration");
  const char *error = when ? read_interval(duration, get_string(body, "timezone"), when) : NULL;
  if (error) return reply_error(BAD_REQUEST, error);
  if (store_is_busy(user, when))
    return reply_error(BAD_REQUEST, "the user has another meeting then");
  return reply_success(CREATED, store_add_meeting(get_string(body, "name"), when, user));
}

static struct reply invite(const json_t *body) {
  const int64_t meeting = get_integer(body, "meetingId");
  const json_t *invitees = json_object_get(body, "invitees");
  struct interval when;
  if (!store_find_meeting(meeting, &when)) return reply_error(NOT_FOUND, "no such meeting");
  if (!json_is_array(invitees)) return reply_error(BAD_REQUEST, "an invitation needs invitees");
  for (size_t i = 0; i < json_array_size(invitees); i++) {
    const int64_t user = json_integer_value(json_array_get(invitees, i));
    if (!store_has_user(user)) return reply_error(NOT_FOUND, "no such user");
    if (store_is_busy(user, &when)) return reply_error(BAD_REQUEST, "an invitee is busy then");
  }
  for (size_t i = 0; i < json_array_size(invitees); i++) {
    const int64_t user = json_integer_value(json_array_get(invitees, i));
    if (store_get_role(meeting, user) == NO_ROLE) store_set_role(meeting, user, INVITED);
  }
  return reply_success(OK, meeting);
}

static struct reply accept_invitation(const json_t *body) {
  const int64_t meeting = get_integer(body, "meetingId"), user = get_integer(body, "userId");
  struct interval when;
  if (!store_find_meeting(meeting, &when)) return reply_error(NOT_FOUND, "no such meeting");
  if (!store_has_user(user)) return reply_error(NOT_FOUND, "no such user");
  if (store_get_role(meeting, user) != INVITED)
    return reply_error(BAD_REQUEST, "no open invitation");
  if (!has_bug(ACCEPT_OVERLAPS) && store_is_busy(user, &when))
    return reply_error(BAD_REQUEST, "the user has another meeting then");
  store_set_role(meeting, user, ACCEPTED);
  return reply_success(OK, meeting);
}

static struct reply reject_invitation(const json_t *body) {
  const int64_t meeting = get_integer(body, "meetingId"), user = get_integer(body, "userId");
  const enum role role = store_get_role(meeting, user);
  if (role != INVITED && role != ACCEPTED && !(role == OWNER && has_bug(OWNER_REJECTS)))
    return reply_error(BAD_REQUEST, "no invitation");
  store_set_role(meeting, user, REJECTED);
  return reply_success(OK, meeting);
}

static struct reply handle_json(const struct request *request,
                                struct reply (*handler)(const json_t *body)) {
  json_t *body = request->content_type == JSON ? json_loads(request->body, 0, NULL) : NULL;
  const struct reply reply = json_is_object(body)
                                 ? handler(body)
                                 : reply_error(BAD_REQUEST, "the body must be a JSON object");
  json_decref(body);
  return reply;
}

struct reply handle_request(const struct request *request) {
  const char *path = request->path;
  if (strcmp(request->method, "POST") == 0) {
    if (strcmp(path, "/user") == 0) return create_user(request->name);
    if (strcmp(path, "/meeting") == 0) return handle_json(request, create_meeting);
    if (strcmp(path, "/meeting/invite") == 0) return handle_json(request, invite);
    if (strcmp(path, "/meeting/accept") == 0) return handle_json(request, accept_invitation);
    if (strcmp(path, "/meeting/reject") == 0) return handle_json(request, reject_invitation);
  }
  if (has_bug(HTML_ERRORS) && request->accept == HTML)
    return (struct reply){NOT_FOUND, strdup("<html><h1>Not Found</h1></html>")};
  return reply_error(NOT_FOUND, "no such path or method");
}
