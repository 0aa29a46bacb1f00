#include "tool/support/error.h"

#include "base/buffer.h"

#include <stdlib.h>

static tool_error_handler *error_handler;

void set_error_handler(tool_error_handler *handler) { error_handler = handler; }

void raise_error(const char *format, ...) {
  static struct gnaw_byte_buffer message;
  gnaw_truncate_buffer(&message, 0);
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(&message, format, arguments);
  va_end(arguments);
  error_handler(TOOL_USAGE_ERROR, gnaw_get_buffer_text(&message));
  abort();
}

void raise_interrupt(void) {
  error_handler(TOOL_INTERRUPTED, "interrupted");
  abort();
}
