/* The choice bytes of the cases that a worker has run: its first few megabytes and its last. When a
 * failure does not repeat alone, triage looks here for the cases that led to it. */
#ifndef GNAW_WORKER_INPUT_LOG_H
#define GNAW_WORKER_INPUT_LOG_H

#include "base/memory.h"

struct gnaw_input_log;

typedef GNAW_VECTOR(struct gnaw_slice) gnaw_slice_list;

struct gnaw_input_log *gnaw_create_input_log(void);
void gnaw_free_input_log(struct gnaw_input_log *log);
void gnaw_clear_input_log(struct gnaw_input_log *log);
void gnaw_log_input(struct gnaw_input_log *log, struct gnaw_slice choices);

/* Records a case that may have leaked. Returns false when the log is full, so a check is due. */
bool gnaw_log_leak_candidate(struct gnaw_input_log *log, struct gnaw_slice choices);
void gnaw_clear_leak_candidates(struct gnaw_input_log *log);

/* Both append to `inputs`, oldest first. The slices are valid until the log is cleared. */
void gnaw_list_logged_inputs(const struct gnaw_input_log *log, gnaw_slice_list *inputs);
void gnaw_list_leak_candidates(const struct gnaw_input_log *log, gnaw_slice_list *inputs);

#endif
