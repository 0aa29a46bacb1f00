/* Cases that run in order in one process, since the last may fail only after the others. */
#ifndef GNAW_TRIAGE_CASE_SEQUENCE_H
#define GNAW_TRIAGE_CASE_SEQUENCE_H

#include "base/buffer.h"
#include "trace/trace.h"

/* It owns its traces. */
typedef GNAW_VECTOR(struct gnaw_trace) gnaw_case_sequence;

void gnaw_append_case(gnaw_case_sequence *cases, const struct gnaw_trace *trace);
void gnaw_copy_cases(gnaw_case_sequence *copy, const gnaw_case_sequence *cases);
void gnaw_clear_cases(gnaw_case_sequence *cases);
void gnaw_free_cases(gnaw_case_sequence *cases);

static inline struct gnaw_trace *gnaw_get_last_case(const gnaw_case_sequence *cases) {
  return &cases->items[cases->count - 1];
}

/* Replaces `text` by the content of a case file. */
void gnaw_format_cases(struct gnaw_byte_buffer *text, const char *property_name,
                       const gnaw_case_sequence *cases);
uint32_t gnaw_hash_cases(const gnaw_case_sequence *cases);

#endif
