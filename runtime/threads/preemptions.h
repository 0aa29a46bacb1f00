/* The drawn part of a schedule. A decision is a point at which the scheduler has alternatives to
 * its default, and a preemption takes one of them. */
#ifndef GNAW_THREADS_PREEMPTIONS_H
#define GNAW_THREADS_PREEMPTIONS_H

#include <stdint.h>

struct gnaw_preemption {
  uint32_t after;  /* the number of default decisions since the previous preemption */
  uint32_t choice; /* the index of the alternative, modulo their count */
  uint32_t draw_index;
  uint32_t alternative_count; /* set when it is taken */
};

struct gnaw_preemption_list {
  struct gnaw_preemption *items; /* case memory */
  uint32_t count, next_index;
  uint32_t default_count; /* since the previous preemption */
  uint32_t decision_count;
  bool is_for_one_call;
};

struct gnaw_preemption_bound {
  uint32_t max_count;
  uint32_t max_enumerated_count; /* the bound of --exhaustive */
  bool is_for_one_call;
};

void gnaw_draw_preemptions(struct gnaw_preemption_list *list, const char *location,
                           const char *name, const struct gnaw_preemption_bound *bound);

/* Returns the index of an alternative, or -1 for the default. */
int gnaw_take_decision(struct gnaw_preemption_list *list, uint32_t alternative_count);

/* Narrows the recorded bounds to the decisions that the run made. With `has_later_draws`, other
 * values of those draws may lead to more decisions, so the bounds keep a margin. */
void gnaw_finish_preemptions(const struct gnaw_preemption_list *list, bool has_later_draws);

/* Adds the bound on schedules to the labels that a passing run prints. */
void gnaw_label_preemption_bound(const struct gnaw_preemption_bound *bound, bool has_later_draws);

#endif
