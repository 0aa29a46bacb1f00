/* The properties' client. Returned memory is valid until the case ends. */
#ifndef MEETINGS_CLIENT_H
#define MEETINGS_CLIENT_H

#include "server.h"

#include <stdbool.h>
#include <stdint.h>

enum { MINUTE = 60, USER_COUNT = 3 };

/* Empties the store, and adds the users 1 to USER_COUNT. */
void reset_server(void);

struct response {
  int status;
  int64_t id;        /* 0 on an error */
  const char *error; /* empty on success */
};

/* Both fail the case unless the reply is a JSON object. */
struct response send_request(const struct request *request);
struct response post_json(const char *path, const char *body);

/* A local time, as a request holds it. */
struct date_time {
  const char *date, *time;
};
struct date_time format_date_time(int64_t local_time);

/* The bodies of requests. The last is for both accept and reject. */
const char *format_meeting_body(int64_t user, struct date_time from, struct date_time to,
                                const char *zone);
const char *format_invitation_body(int64_t meeting, int64_t invitee);
const char *format_response_body(int64_t meeting, int64_t user);

#endif
