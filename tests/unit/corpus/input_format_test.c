#include "corpus/input_format.h"
#include "corpus/replay_status.h"

#include "temporary_files.h"

#define SLICE(literal)                                                                             \
  ((struct gnaw_slice){.data = (const uint8_t *)(literal), .size = sizeof(literal) - 1})
#define CASE_TEXT "# gnaw case v1 name\nvalue: 1\n"

static const char artifact_path[] = "out/crash-0123456789abcdef0123456789abcdef01234567";

static void case_after_comments_is_lenient(void **) {
  assert_int_equal(gnaw_detect_input_format("a.txt", SLICE("\n# comment\n" CASE_TEXT)),
                   GNAW_FORMAT_LENIENT_CASE);
}

static void case_inside_other_text_is_parsed_strictly(void **) {
  const struct gnaw_slice contents[] = {
      SLICE("```\n" CASE_TEXT "```\n"),
      SLICE("2027-01-06T06:00:00Z " CASE_TEXT),
      SLICE("gnaw case v1 name\n"),
      SLICE("\xff\xfe#\0 \0g\0n\0a\0w\0 \0c\0a\0s\0e\0 \0v\0"),
      SLICE("\0#\0 \0g\0n\0a\0w\0 \0c\0a\0s\0e\0 \0v"),
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(contents); i++) {
    assert_int_equal(gnaw_detect_input_format("a.txt", contents[i]), GNAW_FORMAT_CASE);
    assert_int_equal(gnaw_detect_input_format(artifact_path, contents[i]), GNAW_FORMAT_RAW);
    assert_int_equal(gnaw_detect_input_format(nullptr, contents[i]), GNAW_FORMAT_RAW);
  }
}

static void binary_file_and_prose_are_raw(void **) {
  assert_int_equal(gnaw_detect_input_format("a.tar", SLICE("a.case\0" CASE_TEXT)), GNAW_FORMAT_RAW);
  assert_int_equal(gnaw_detect_input_format("a.md", SLICE("gnaw case values")), GNAW_FORMAT_RAW);
  assert_int_equal(gnaw_detect_input_format("empty", SLICE("")), GNAW_FORMAT_RAW);
}

static enum gnaw_replay_status classify_lenient_mismatch(const char *path, bool has_failed) {
  static const struct gnaw_match_result match = {.status = GNAW_MATCH_STALE};
  return gnaw_classify_replay(path, GNAW_FORMAT_LENIENT_CASE, &match, has_failed, nullptr);
}

static void mismatch_in_a_lenient_case_is_stale_unless_it_fails(void **) {
  assert_int_equal(classify_lenient_mismatch("a.txt", false), GNAW_REPLAY_STALE);
  assert_int_equal(classify_lenient_mismatch("a.txt", true), GNAW_REPLAY_VALID);
}

static void mismatch_in_fuzzer_output_is_not_stale(void **) {
  assert_int_equal(classify_lenient_mismatch(artifact_path, false), GNAW_REPLAY_VALID);
  assert_int_equal(classify_lenient_mismatch("queue/id:000001,src:0", false), GNAW_REPLAY_VALID);
  assert_int_equal(classify_lenient_mismatch(nullptr, false), GNAW_REPLAY_VALID);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(case_after_comments_is_lenient),
      cmocka_unit_test(case_inside_other_text_is_parsed_strictly),
      cmocka_unit_test(binary_file_and_prose_are_raw),
      cmocka_unit_test(mismatch_in_a_lenient_case_is_stale_unless_it_fails),
      cmocka_unit_test(mismatch_in_fuzzer_output_is_not_stale),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
