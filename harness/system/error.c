#include "system/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

bool gnaw_set_error(struct gnaw_error *error, const char *format, ...) {
  if (!error) return false;
  int saved_errno = errno;
  struct gnaw_error formatted;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
  va_end(arguments);
  *error = formatted;
  errno = saved_errno;
  return false;
}
