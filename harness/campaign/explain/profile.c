#include "campaign/explain/profile.h"

#include "observers/observers.h"
#include "system/clock.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t PROFILE_QUEUE_CAPACITY = 32 << 20;
constexpr size_t KEPT_CASE_COUNT = GNAW_SAMPLE_COUNT + GNAW_SLOW_CANDIDATE_COUNT;

/* Of this worker. */
static struct {
  double case_start_seconds, last_end_seconds;
  struct gnaw_edge_hit *hits;
} profiled_process;

/* A job's arrays follow its struct. Only the pages that it uses cost memory. */
struct gnaw_profile *gnaw_create_profile(const struct gnaw_edge_observer *edges, size_t job_count) {
  struct gnaw_profile *profile = gnaw_allocate(1, sizeof *profile);
  size_t edge_size = sizeof(uint64_t) + sizeof(struct gnaw_edge_discovery);
  *profile = (struct gnaw_profile){
      .edges = edges,
      .covering_inputs = gnaw_create_shared_queue(PROFILE_QUEUE_CAPACITY),
      .closer_inputs = gnaw_create_shared_queue(PROFILE_QUEUE_CAPACITY),
      .job_count = job_count,
      .job_size = sizeof(struct gnaw_job_profile) + edges->edge_count * edge_size +
                  KEPT_CASE_COUNT * GNAW_MAX_KEPT_CASE_SIZE};
  profile->jobs = gnaw_map_pages(job_count * profile->job_size, GNAW_SHARED);
  for (size_t i = 0; i < job_count; i++) {
    struct gnaw_job_profile *job = gnaw_get_job_profile(profile, i);
    job->case_counts = (uint64_t *)(job + 1);
    job->discoveries = (struct gnaw_edge_discovery *)(job->case_counts + edges->edge_count);
    uint8_t *choices = (uint8_t *)(job->discoveries + edges->edge_count);
    for (size_t k = 0; k < KEPT_CASE_COUNT; k++, choices += GNAW_MAX_KEPT_CASE_SIZE)
      (k < GNAW_SAMPLE_COUNT ? &job->samples[k] : &job->slow_cases[k - GNAW_SAMPLE_COUNT])
          ->choices = choices;
  }
  return profile;
}

void gnaw_free_profile(struct gnaw_profile *profile) {
  if (!profile) return;
  gnaw_free_shared_queue(profile->covering_inputs);
  gnaw_free_shared_queue(profile->closer_inputs);
  gnaw_unmap_pages(profile->jobs, profile->job_count * profile->job_size);
  free(profile);
}

uint64_t gnaw_count_profiled_executions(const struct gnaw_profile *profile) {
  uint64_t count = 0;
  for (size_t i = 0; i < profile->job_count; i++)
    count += gnaw_get_job_profile(profile, i)->execution_count;
  return count;
}

/* Unlike elapsed time, CPU time does not depend on the machine's load. */
static double read_cpu_seconds(void) { return gnaw_read_clock_seconds(CLOCK_THREAD_CPUTIME_ID); }

double gnaw_get_case_cpu_seconds(void) {
  return read_cpu_seconds() - profiled_process.case_start_seconds;
}

void gnaw_begin_profiled_case(const struct gnaw_profile *profile) {
  for (uint32_t i = 0; i < profile->edges->module_count; i++)
    memset((uint8_t *)profile->edges->modules[i].counters, 0,
           profile->edges->modules[i].edge_count);
  profiled_process.case_start_seconds = read_cpu_seconds();
}

/* Returns whether the case covered an edge that the job had not. */
static bool count_covered_edges(struct gnaw_job_profile *job,
                                const struct gnaw_edge_observer *edges) {
  if (!profiled_process.hits)
    profiled_process.hits = gnaw_allocate(edges->edge_count, sizeof(struct gnaw_edge_hit));
  uint32_t hit_count = gnaw_list_edge_hits(edges, profiled_process.hits);
  uint32_t earlier_count = job->discovery_count;
  for (uint32_t i = 0; i < hit_count; i++) {
    uint32_t edge = profiled_process.hits[i].edge;
    if (job->case_counts[edge]++ > 0) continue;
    job->discoveries[job->discovery_count] =
        (struct gnaw_edge_discovery){job->execution_count, (float)job->cpu_seconds, edge};
    job->discovery_count++;
  }
  return job->discovery_count > earlier_count;
}

static void keep_case(struct gnaw_kept_case *kept, struct gnaw_slice choices, double cpu_seconds) {
  if (choices.size > GNAW_MAX_KEPT_CASE_SIZE) return;
  /* The worker may be killed at any point. */
  kept->is_used = false;
  if (choices.size > 0) memcpy(kept->choices, choices.data, choices.size);
  *kept = (struct gnaw_kept_case){true, cpu_seconds, choices.size, kept->choices};
}

void gnaw_end_profiled_case(const struct gnaw_profile *profile, size_t job_index,
                            const struct gnaw_trace *trace, bool is_valid) {
  struct gnaw_job_profile *job = gnaw_get_job_profile(profile, job_index);
  struct gnaw_slice choices = gnaw_get_choices(trace);
  double now = read_cpu_seconds(), case_seconds = now - profiled_process.case_start_seconds;
  job->cpu_seconds += now - profiled_process.last_end_seconds;
  profiled_process.last_end_seconds = now;
  job->execution_count++;
  if (count_covered_edges(job, profile->edges))
    gnaw_push_shared_queue(profile->covering_inputs, choices);
  else if (gnaw_process_observers.cmp.distance_update_count > 0)
    gnaw_push_shared_queue(profile->closer_inputs, choices);

  struct gnaw_kept_case *fastest = job->slow_cases;
  for (size_t i = 1; i < GNAW_SLOW_CANDIDATE_COUNT; i++)
    if (job->slow_cases[i].cpu_seconds < fastest->cpu_seconds) fastest = &job->slow_cases[i];
  if (case_seconds > fastest->cpu_seconds) keep_case(fastest, choices, case_seconds);
  if (!is_valid) return;
  gnaw_profile_draws(&job->draws, trace);
  uint64_t index = job->valid_count++;
  if (index >= GNAW_SAMPLE_COUNT) index = gnaw_get_random_below(&job->random, index + 1);
  if (index < GNAW_SAMPLE_COUNT) keep_case(&job->samples[index], choices, case_seconds);
}
