#include "system/subprocess.h"

#include <signal.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static int run_script(const char *script, bool include_errors, const char *expected_output) {
  struct gnaw_byte_buffer output = {};
  int status = gnaw_run_subprocess((const char *[]){"sh", "-c", script, nullptr}, &output,
                                   include_errors, nullptr);
  assert_string_equal(gnaw_get_buffer_text(&output), expected_output);
  gnaw_free_buffer(&output);
  return status;
}

static void standard_error_is_included_on_request(void **) {
  assert_int_equal(run_script("echo a; echo b >&2", false, "a\n"), 0);
  assert_int_equal(run_script("echo a; echo b >&2", true, "a\nb\n"), 0);
}

static void a_signal_gives_128_plus_its_number(void **) {
  assert_int_equal(run_script("kill -KILL $$", false, ""), 128 + SIGKILL);
}

static void the_status_is_returned_while_sigchld_is_ignored(void **) {
  signal(SIGCHLD, SIG_IGN);
  assert_int_equal(run_script("exit 7", false, ""), 7);
  assert_true(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
}

static void a_missing_program_is_named(void **) {
  struct gnaw_error error;
  const struct gnaw_subprocess_config config = {.arguments =
                                                    (const char *[]){"/missing/tool", nullptr}};
  assert_int_equal(gnaw_start_subprocess(&config, &error), -1);
  assert_string_equal(error.message, "cannot run /missing/tool: No such file or directory");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(standard_error_is_included_on_request),
      cmocka_unit_test(a_signal_gives_128_plus_its_number),
      cmocka_unit_test(the_status_is_returned_while_sigchld_is_ignored),
      cmocka_unit_test(a_missing_program_is_named),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
