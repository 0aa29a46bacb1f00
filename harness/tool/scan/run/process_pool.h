/* Runs commands in parallel, each in an empty temporary directory and a process group of its own.
 */
#ifndef GNAW_TOOL_SCAN_RUN_PROCESS_POOL_H
#define GNAW_TOOL_SCAN_RUN_PROCESS_POOL_H

#include "tool/support/text.h"

struct process_job {
  string_list command;
  const char *asan_options;    /* set for a program that runs the library's code */
  const char *disabled_steps;  /* its SCAN_DISABLED_STEPS, or nullptr */
  int status;                  /* 128 + N for signal N */
  double cpu_seconds;          /* including the descendants that it waited for */
  const char *output, *errors; /* only the last 256 KiB of each */
};
typedef GNAW_VECTOR(struct process_job) process_job_list;

/* Fills in the results. SIGINT, SIGTERM and SIGHUP kill the jobs and raise an interrupt. */
void run_jobs(process_job_list jobs, size_t max_parallel_count);

struct process_job run_command(string_list command);

#endif
