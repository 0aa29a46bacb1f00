/* What a property adds to its report: notes and labels. */
#include "api/executor.h"

#include "base/buffer.h"

bool gnaw_reporting(void) {
  return gnaw_is_case_thread() && gnaw_active_executor->state->decoder->is_reporting;
}

void gnaw_note(const char *format, ...) {
  if (!gnaw_reporting()) return;
  gnaw_enter_runtime();
  struct gnaw_byte_buffer text = {};
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(&text, format, arguments);
  va_end(arguments);
  gnaw_record_note(gnaw_active_executor->state->decoder, text.data, text.size);
  gnaw_free_buffer(&text);
  gnaw_leave_runtime();
}

void(gnaw_label)(const char *label) {
  gnaw_mark_case_counter(gnaw_get_case_counter(GNAW_COUNTER_LABEL, label ? label : "(null)", ""));
}

void gnaw_cover_(const char *location, const char *label, double percent, bool condition) {
  if (!(percent >= 0 && percent <= 100) || !label)
    gnaw_raise_usage_error(location, nullptr,
                           "GNAW_COVER needs a label and a percentage from 0 to 100");
  if (gnaw_active_executor && !gnaw_is_case_thread())
    gnaw_raise_usage_error(location, nullptr, "GNAW_COVER must be called on the property's thread");
  if (!gnaw_can_draw()) return;
  struct gnaw_counter *counter = gnaw_get_case_counter(GNAW_COUNTER_LABEL, label, location);
  if (!counter) gnaw_raise_usage_error(location, nullptr, "more than %d labels", GNAW_MAX_COUNTERS);
  counter->required_percent = GNAW_MAX(counter->required_percent, percent);
  if (condition) gnaw_mark_case_counter(counter);
}
