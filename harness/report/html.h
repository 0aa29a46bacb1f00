/* Writes a run as one self-contained page, whose script renders the JSON of report/json.h. */
#ifndef GNAW_REPORT_HTML_H
#define GNAW_REPORT_HTML_H

#include "report/result_file.h"

extern const struct gnaw_result_format gnaw_html_format;

[[nodiscard]] static inline bool gnaw_check_html_path(const char *path, struct gnaw_error *error) {
  return gnaw_check_result_path(&gnaw_html_format, path, error);
}

/* Only reads `run`, in which any text but a property's name may be nullptr. */
[[nodiscard]] static inline bool gnaw_write_html_file(const char *path,
                                                      const struct gnaw_run_result *run,
                                                      struct gnaw_error *error) {
  return gnaw_write_result_file(&gnaw_html_format, path, run, error);
}

#endif
