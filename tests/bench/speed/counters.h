/* Counts cases in a file under $COUNTER_DIRECTORY, which the driver sums over all processes. */
#ifndef COUNTERS_H
#define COUNTERS_H

#ifdef __cplusplus
extern "C" {
#endif

struct case_counters {
  unsigned long long case_count, element_count;
};
extern struct case_counters *counters;

/* Maps `counters` to a new file for this process. */
void open_counters(void);

#ifdef __cplusplus
}
#endif
#endif
