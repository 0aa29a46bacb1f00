/* What the search of one property records for its explanation. It is shared memory, in which each
 * job has its own part. Recording does not change which cases the search runs. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_PROFILE_H
#define GNAW_CAMPAIGN_EXPLAIN_PROFILE_H

#include "base/shared_queue.h"
#include "campaign/explain/draw_profile.h"
#include "observers/edge_counters.h"

constexpr size_t GNAW_SAMPLE_COUNT = 6;
constexpr size_t GNAW_SLOW_CANDIDATE_COUNT = 8;

/* A larger case is neither a sample nor one of the slowest. */
constexpr size_t GNAW_MAX_KEPT_CASE_SIZE = 4 << 20;

struct gnaw_kept_case {
  bool is_used;
  double cpu_seconds;
  size_t size;
  uint8_t *choices;
};

struct gnaw_edge_discovery {
  uint64_t execution_count; /* of the job, up to the one that first covered `edge` */
  float cpu_seconds;
  uint32_t edge;
};

struct gnaw_job_profile {
  uint64_t execution_count, valid_count;
  double cpu_seconds;
  uint64_t *case_counts; /* by edge */
  struct gnaw_edge_discovery *discoveries;
  uint32_t discovery_count;
  struct gnaw_random random;
  struct gnaw_kept_case samples[GNAW_SAMPLE_COUNT], slow_cases[GNAW_SLOW_CANDIDATE_COUNT];
  struct gnaw_draw_profiles draws;
};

struct gnaw_profile {
  const struct gnaw_edge_observer *edges;
  /* The choice bytes of the cases that covered a new edge, and of those that brought the operands
   * of some comparison closer. */
  struct gnaw_shared_queue *covering_inputs, *closer_inputs;
  size_t job_count, job_size;
  uint8_t *jobs;
};

struct gnaw_profile *gnaw_create_profile(const struct gnaw_edge_observer *edges, size_t job_count);
void gnaw_free_profile(struct gnaw_profile *profile);

static inline struct gnaw_job_profile *gnaw_get_job_profile(const struct gnaw_profile *profile,
                                                            size_t job) {
  return (void *)(profile->jobs + job * profile->job_size);
}

uint64_t gnaw_count_profiled_executions(const struct gnaw_profile *profile);

/* A worker calls these around each case. */
void gnaw_begin_profiled_case(const struct gnaw_profile *profile);
void gnaw_end_profiled_case(const struct gnaw_profile *profile, size_t job,
                            const struct gnaw_trace *trace, bool is_valid);

/* Returns the CPU time of this process since gnaw_begin_profiled_case. */
double gnaw_get_case_cpu_seconds(void);

#endif
