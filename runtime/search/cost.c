#include "search/cost.h"

#include <time.h>

/* The cost of an execution that does nothing. */
constexpr uint64_t BASE_EXECUTION_COST = 300;
/* Cold caches and page faults explain an execution that is slower by less than this factor. */
constexpr float MAX_EXPLAINED_SLOWDOWN = 4;

static uint64_t get_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1'000'000'000 + (uint64_t)now.tv_nsec;
}

void gnaw_start_measuring_cost(struct gnaw_cost_model *model,
                               const struct gnaw_observers *observers, bool is_timed) {
  model->first_hook_call = observers->cmp.hook_call_count;
  model->start_nanoseconds = is_timed ? get_nanoseconds() : 0;
}

uint32_t gnaw_finish_measuring_cost(struct gnaw_cost_model *model,
                                    const struct gnaw_observers *observers, size_t input_size) {
  uint64_t cost = BASE_EXECUTION_COST + (observers->cmp.hook_call_count - model->first_hook_call) +
                  input_size / 4 + observers->edges.edge_count / 64;
  if (model->start_nanoseconds) {
    float elapsed = (float)(get_nanoseconds() - model->start_nanoseconds) + 1;
    if (model->nanoseconds_per_unit == 0) model->nanoseconds_per_unit = elapsed / (float)cost;
    float measured_cost = elapsed / model->nanoseconds_per_unit;
    model->nanoseconds_per_unit *= measured_cost > (float)cost ? 1.002F : 0.998F;
    if (measured_cost > MAX_EXPLAINED_SLOWDOWN * (float)cost)
      cost = (uint64_t)(measured_cost - (MAX_EXPLAINED_SLOWDOWN - 1) * (float)cost);
  }
  return (uint32_t)GNAW_MIN(cost, UINT32_MAX);
}
