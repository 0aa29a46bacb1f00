/* Annotations, written from plain results. */
#include "report/github.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void a_location_without_a_line_annotates_line_one(void **) {
  char empty[] = "", summary[] = "100% wrong\n::error";
  struct gnaw_property_result result = {.name = "a,b", .location = "LLVMFuzzerTestOneInput"};
  struct gnaw_finding_report finding = {
      .failure = {.summary = summary, .location = empty, .condition = empty, .detail = empty}};
  struct gnaw_byte_buffer out = {};
  gnaw_append_text(&finding.case_text, "x: 1\n");
  gnaw_format_annotation(&out, &result, &finding, "");
  assert_string_equal(
      out.data,
      "::error file=LLVMFuzzerTestOneInput,line=1,title=a%2Cb::100%25 wrong%0A::error%0Ax: 1%0A\n");
  gnaw_free_buffer(&out);
  gnaw_free_buffer(&finding.case_text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_location_without_a_line_annotates_line_one)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
