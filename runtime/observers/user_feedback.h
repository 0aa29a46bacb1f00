/* The scores and states that a property reports with gnaw_maximize and gnaw_state. */
#ifndef GNAW_OBSERVERS_USER_FEEDBACK_H
#define GNAW_OBSERVERS_USER_FEEDBACK_H

#include "base/memory.h"

constexpr uint32_t GNAW_MAX_SCORES = 64;
constexpr uint32_t GNAW_STATE_COUNT = 1 << 20;
constexpr uint32_t GNAW_MAX_NEW_STATES = 64;

struct gnaw_score {
  uint64_t name_hash; /* 0 in an unused slot */
  double best;        /* of all valid executions */
  double latest;      /* the maximum in the current execution */
  bool has_best;
};

struct gnaw_user_observer {
  bool is_enabled, has_records;
  bool has_latest_state;    /* the current execution has reached `latest_state` */
  uint32_t latest_state;    /* the last new state of a valid execution */
  uint64_t reported_scores; /* a bit for each score of the current execution */
  uint32_t new_state_count;
  uint32_t new_states[GNAW_MAX_NEW_STATES];
  struct gnaw_score scores[GNAW_MAX_SCORES];
  uint8_t known_states[GNAW_STATE_COUNT / 8];
};

struct gnaw_user_result {
  uint64_t improved_scores, tied_scores; /* a bit for each score */
  bool has_new_state, has_latest_state;
};

/* Returns false if `name` is new and all GNAW_MAX_SCORES slots are in use. */
bool gnaw_record_score(struct gnaw_user_observer *observer, const char *name, double score);
void gnaw_record_state(struct gnaw_user_observer *observer, const char *name, uint64_t value);

/* Ends an execution. One that is not valid leaves no record. */
struct gnaw_user_result gnaw_finalize_user_feedback(struct gnaw_user_observer *observer,
                                                    bool is_valid);

#endif
