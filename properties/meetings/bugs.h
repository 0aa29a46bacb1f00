/* The server has no bug unless it is built with one, such as -DMEETINGS_BUG=OWNER_REJECTS. */
#ifndef MEETINGS_BUGS_H
#define MEETINGS_BUGS_H

enum bug {
  NO_BUG,
  HTML_ERRORS,       /* a request with no route gets an HTML page if it accepts one */
  NO_DURATION,       /* a meeting with no duration is a null pointer */
  CLOCK_GAP,         /* a time in a daylight-saving gap is silently advanced */
  MISSED_CONTAINING, /* the overlap query tests only the ends of the new meeting */
  ACCEPT_OVERLAPS,   /* accepting skips the overlap check */
  OWNER_REJECTS,     /* an owner may reject their own meeting */
};

#ifndef MEETINGS_BUG
#define MEETINGS_BUG NO_BUG
#endif

static inline int has_bug(enum bug bug) { return bug == MEETINGS_BUG; }

#endif
