/* Estimates the time of an execution. The unit is one comparison, which stands for a few
 * nanoseconds of instrumented code, so that the estimate is the same in every run. */
#ifndef GNAW_SEARCH_COST_H
#define GNAW_SEARCH_COST_H

#include "observers/observers.h"

/* Ready when zeroed. */
struct gnaw_cost_model {
  uint64_t first_hook_call;
  uint64_t start_nanoseconds; /* 0 if this execution is not timed */
  float nanoseconds_per_unit; /* approximates the median */
};

/* With `is_timed`, an execution that takes far longer than its comparisons explain, as in an
 * uninstrumented library, costs its measured time instead. */
void gnaw_start_measuring_cost(struct gnaw_cost_model *model,
                               const struct gnaw_observers *observers, bool is_timed);
uint32_t gnaw_finish_measuring_cost(struct gnaw_cost_model *model,
                                    const struct gnaw_observers *observers, size_t input_size);

#endif
