/* The checks that end a case unconditionally. */
#include "checks/failure.h"

#include "api/extension.h"

struct gnaw_byte_buffer *gnaw_begin_failure_detail(void) {
  static thread_local struct gnaw_byte_buffer detail;
  gnaw_enter_runtime();
  gnaw_truncate_buffer(&detail, 0);
  return &detail;
}

void gnaw_discard_(const char *location, const char *condition) {
  gnaw_end_case(GNAW_DISCARDED, location, condition, nullptr);
}

void gnaw_witness_(const char *location, const char *condition) {
  const struct gnaw_settings *settings = gnaw_get_case_settings();
  if (settings && !settings->expect_witness)
    gnaw_raise_usage_error(location, nullptr,
                           "GNAW_WITNESS needs the setting .expect_witness = true");
  gnaw_end_case(GNAW_WITNESSED, location, condition, nullptr);
}

void gnaw_assert_failed_(const char *location, const char *condition) {
  gnaw_end_case(GNAW_FAILED, location, condition, nullptr);
}

void gnaw_assert_message_(const char *location, const char *condition, const char *format, ...) {
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(detail, format, arguments);
  va_end(arguments);
  /* `format` identifies the check, because it contains no drawn value. */
  gnaw_end_case(GNAW_FAILED, location, condition ? condition : format, detail->data);
}
