/* The observers record what one execution does, and decide nothing. */
#ifndef GNAW_OBSERVERS_OBSERVERS_H
#define GNAW_OBSERVERS_OBSERVERS_H

#include "observers/cmp_log.h"
#include "observers/edge_counters.h"
#include "observers/user_feedback.h"

struct gnaw_observers {
  struct gnaw_cmp_observer cmp;
  struct gnaw_edge_observer edges;
  struct gnaw_user_observer user;
  struct gnaw_block_observer blocks;
};

/* Global, because the compiler's hooks take no context argument. */
extern struct gnaw_observers gnaw_process_observers __attribute__((visibility("hidden")));

/* Clears the records of earlier executions, before the search of another property. */
void gnaw_reset_observers(struct gnaw_observers *observers);

#endif
