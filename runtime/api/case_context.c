/* The queries of extension.h about the current case. */
#include "api/executor.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool gnaw_can_draw(void) { return gnaw_get_drawing_decoder() != nullptr; }

bool gnaw_suspend_draws(bool is_suspended) {
  bool was_suspended = !gnaw_current_decoder;
  gnaw_current_decoder =
      !is_suspended && gnaw_is_case_thread() ? gnaw_active_executor->state->decoder : nullptr;
  return was_suspended;
}

struct gnaw_draw_position gnaw_get_draw_position(void) {
  const struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (!decoder) return (struct gnaw_draw_position){};
  return (struct gnaw_draw_position){.draw_index = decoder->trace.draw_count,
                                     .span_index = decoder->span,
                                     .depth = decoder->depth,
                                     .max_depth = decoder->max_depth};
}

void gnaw_set_draw_max(uint32_t draw_index, uint64_t max) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (decoder) decoder->trace.draws[draw_index].max = max;
}

size_t gnaw_get_planned_length(uint64_t token, size_t fallback) {
  const struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (decoder && !(token & 1)) return (size_t)(token >> 1);
  return decoder && decoder->provider ? decoder->span_stack[token >> 1].max_elements : fallback;
}

uint64_t gnaw_get_case_number(void) {
  const struct gnaw_executor *executor = gnaw_active_executor;
  return executor ? executor->state->statistics.cases : 0;
}

const struct gnaw_settings *gnaw_get_case_settings(void) {
  const struct gnaw_executor *executor = gnaw_active_executor;
  return executor ? &executor->property->settings : nullptr;
}

struct gnaw_counter *gnaw_get_case_counter(enum gnaw_counter_kind kind, const char *text,
                                           const char *location) {
  if (!gnaw_can_draw()) return nullptr;
  return gnaw_find_counter(&gnaw_active_executor->state->statistics, kind, text, location);
}

void gnaw_note_call(const void *return_address, const char *format, ...) {
  if (!gnaw_reporting()) return;
  gnaw_enter_runtime();
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  gnaw_record_code_note(gnaw_active_executor->state->decoder, text, strlen(text),
                        return_address ? (uintptr_t)return_address - 1 : 0);
  gnaw_leave_runtime();
}

void gnaw_mark_case_counter(struct gnaw_counter *counter) {
  if (counter) gnaw_mark_counter(&gnaw_active_executor->state->statistics, counter);
}
