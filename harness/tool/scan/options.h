/* The command line of `gnaw scan`. */
#ifndef GNAW_TOOL_SCAN_OPTIONS_H
#define GNAW_TOOL_SCAN_OPTIONS_H

#include "tool/scan/infer/filter.h"
#include "tool/scan/run/scan_state.h"

struct scan_options {
  struct c_project project;
  struct scan_filter filter;
  struct scan_config config;
  const char *json_path, *html_path, *emit_path, *output_directory, *annotations_path,
      *known_bugs_path;
  enum scan_level min_failing_severity;
  bool shows_contracts;
};

/* Returns false if it only printed the help. */
[[nodiscard]] bool parse_scan_options(struct scan_options *options, int argc, char **argv);

#endif
