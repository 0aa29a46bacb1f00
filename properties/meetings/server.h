/* A meeting scheduler's request handler, after the quick-meetings example by mourjo.
 *
 *   POST /user            the parameter `name`
 *   POST /meeting         {userId, name, duration: {from, to: {date, time}}, timezone}
 *   POST /meeting/invite  {meetingId, invitees: [...]}
 *   POST /meeting/accept  {meetingId, userId}
 *   POST /meeting/reject  {meetingId, userId}
 *
 * Every reply is a JSON object: {id} on success, and {error} with status 400 or 404. */
#ifndef MEETINGS_SERVER_H
#define MEETINGS_SERVER_H

enum media { JSON, HTML };

struct request {
  const char *method, *path;
  enum media accept, content_type;
  const char *name; /* the request parameter, or NULL */
  const char *body;
};

struct reply {
  int status;
  char *body; /* the caller frees it */
};

struct reply handle_request(const struct request *request);

#endif
