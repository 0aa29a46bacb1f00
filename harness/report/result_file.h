/* Writes a run to a file in one format, and never replaces a file of another kind. */
#ifndef GNAW_REPORT_RESULT_FILE_H
#define GNAW_REPORT_RESULT_FILE_H

#include "report/result.h"
#include "system/error.h"

struct gnaw_result_format {
  const char *name;
  const char *marker; /* which the start of a file in this format contains */
  void (*format)(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run);
};

/* Fails if `path` holds something other than earlier results, which would be lost. */
[[nodiscard]] bool gnaw_check_result_path(const struct gnaw_result_format *format, const char *path,
                                          struct gnaw_error *error);

[[nodiscard]] bool gnaw_write_result_file(const struct gnaw_result_format *format, const char *path,
                                          const struct gnaw_run_result *run,
                                          struct gnaw_error *error);

#endif
