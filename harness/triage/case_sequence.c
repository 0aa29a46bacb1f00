#include "triage/case_sequence.h"

#include "case_format/print.h"
#include "crash/symbolizer.h"

#include <stdlib.h>

void gnaw_append_case(gnaw_case_sequence *cases, const struct gnaw_trace *trace) {
  GNAW_PUSH(cases, (struct gnaw_trace){});
  gnaw_copy_trace(gnaw_get_last_case(cases), trace);
}

void gnaw_clear_cases(gnaw_case_sequence *cases) {
  while (cases->count > 0) gnaw_free_trace(&cases->items[--cases->count]);
}

void gnaw_copy_cases(gnaw_case_sequence *copy, const gnaw_case_sequence *cases) {
  gnaw_clear_cases(copy);
  for (size_t i = 0; i < cases->count; i++) gnaw_append_case(copy, &cases->items[i]);
}

void gnaw_free_cases(gnaw_case_sequence *cases) {
  gnaw_clear_cases(cases);
  free(cases->items);
}

void gnaw_format_cases(struct gnaw_byte_buffer *text, const char *property_name,
                       const gnaw_case_sequence *cases) {
  gnaw_truncate_buffer(text, 0);
  for (size_t i = 0; i < cases->count; i++) {
    if (i > 0) gnaw_append_text(text, "\n");
    gnaw_print_symbolized_case(text, property_name, &cases->items[i], gnaw_print_code_address);
  }
}

uint32_t gnaw_hash_cases(const gnaw_case_sequence *cases) {
  uint64_t hash = 0;
  for (size_t i = 0; i < cases->count; i++)
    hash = gnaw_mix_bits(hash +
                         gnaw_hash_bytes(cases->items[i].choices, cases->items[i].choices_size));
  return (uint32_t)hash;
}
