/* gnaw_main and gnaw_run, the entry points of a test program. */
#include "cli/dispatch.h"
#include "report/console.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static int run_test_program(int argc, char **argv, bool is_from_gnaw_run) {
  struct gnaw_options options;
  struct gnaw_error error;
  bool is_parsed = gnaw_parse_options(&options, argc, argv, false, &error);
  options.is_from_gnaw_run = is_from_gnaw_run;
  enum gnaw_exit_code code =
      is_parsed ? gnaw_run_program(&options, nullptr) : gnaw_report_error(&error);
  gnaw_free_options(&options);
  if (fflush(stdout) == 0) return (int)code;
  gnaw_print_error("cannot write the output");
  return code == GNAW_EXIT_FAILED ? GNAW_EXIT_FAILED : GNAW_EXIT_USAGE_ERROR;
}

int gnaw_main(int argc, char **argv) {
  gnaw_allow_unrun();
  gnaw_pause_interceptor_checks();
  int code = run_test_program(argc, argv, false);
  gnaw_resume_interceptor_checks();
  return code;
}

int gnaw_run(const char *property) {
  gnaw_pause_interceptor_checks();
  if (property)
    gnaw_mark_property_run(property);
  else
    gnaw_allow_unrun();
  char *flag = property ? gnaw_format_text("--property=%s", property) : nullptr;
  int code =
      run_test_program(flag ? 2 : 1, (char *[]){program_invocation_name, flag, nullptr}, true);
  free(flag);
  gnaw_resume_interceptor_checks();
  return code;
}
