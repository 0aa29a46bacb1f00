/* Provides the values of a parsed case to draws, and grades how well the two match. */
#ifndef GNAW_CASE_FORMAT_CASE_PROVIDER_H
#define GNAW_CASE_FORMAT_CASE_PROVIDER_H

#include "case_format/node_matcher.h"
#include "decoder/decoder.h"

enum gnaw_match_grade {
  GNAW_MATCH_EXACT,
  GNAW_MATCH_UNREAD,       /* the case has values that no draw read */
  GNAW_MATCH_LIKELY_STALE, /* stale unless the case fails: a discard, a typo or a rename */
  GNAW_MATCH_STALE,        /* a syntax error, or a value that violates its draw's constraints */
};

/* Holds no pointers, so that it can be in shared memory. */
struct gnaw_match_result {
  enum gnaw_match_grade status;
  uint32_t line; /* `line` and `reason` are undefined for GNAW_MATCH_EXACT */
  char reason[768];
};

/* It is ready when zeroed, and can be started repeatedly. */
struct gnaw_case_provider {
  struct gnaw_provider provider;
  struct gnaw_node_matcher matcher;
  struct gnaw_match_result *match;
  /* Optional. Called at each mismatch; if it returns, the draw gets the nearest valid value. */
  void (*on_stale)(void);
};

/* Returns the input that executes `parsed`. The execution updates `match`. */
struct gnaw_input gnaw_start_case_provider(struct gnaw_case_provider *provider,
                                           const struct gnaw_case *parsed,
                                           struct gnaw_match_result *match);

/* Completes the match result after the execution. `discard_location` and `discard_condition` are
 * those of a discard that makes the case stale; `discard_location` is nullptr otherwise. */
void gnaw_finish_case_provider(struct gnaw_case_provider *provider, const struct gnaw_trace *trace,
                               const char *discard_location, const char *discard_condition);
void gnaw_free_case_provider(struct gnaw_case_provider *provider);

#endif
