/* A file with a checksum shrinks through the harness's own mutator. */
#include "checksum_format.h"
#include "suite.h"

#include <string.h>

/* Returns the executions. The start has `payload_size` bytes after its checksum. */
static uint64_t expect_result(typeof(mutate_payload) *mutate, size_t payload_size,
                              const char *expected) {
  struct gnaw_byte_buffer file = {}, choices = {};
  gnaw_extend_buffer(&file, CHECKSUM_SIZE + payload_size);
  for (size_t i = 0; i < file.size; i++) file.data[i] = (char)('a' + i % 23);
  memcpy(file.data + file.size / 3, "<>", 2);
  write_checksum(&file);
  gnaw_store32(gnaw_extend_buffer(&choices, GNAW_SIZE_PREFIX), (uint32_t)file.size);
  gnaw_append_bytes(&choices, file.data, file.size);
  struct fixture fixture;
  open_fixture(&fixture, "checksummed_file");
  fixture.mutate = mutate;
  assert_true(
      set_failing_input(&fixture, &(struct gnaw_input){.bytes = gnaw_get_buffer_slice(&choices)}));
  assert_string_equal(shrink_failure(&fixture, true, nullptr), expected);
  close_fixture(&fixture);
  gnaw_free_buffer(&file);
  gnaw_free_buffer(&choices);
  return fixture.result.executions;
}

static bool fail_to_mutate(void *, struct gnaw_mutator_call *, struct gnaw_byte_buffer *) {
  return false;
}

static void the_payload_is_minimized(void **) {
  expect_result(mutate_payload, 60, "6 bytes");
  assert_in_range(expect_result(mutate_payload, 5000, "6 bytes"), 1, 5000);
}

static void a_mutator_may_choose_its_own_edits(void **) {
  expect_result(mutate_by_seed, 60, "6 bytes");
}

static void a_failing_mutator_leaves_the_case_unchanged(void **) {
  expect_result(fail_to_mutate, 16, "20 bytes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_payload_is_minimized),
      cmocka_unit_test(a_mutator_may_choose_its_own_edits),
      cmocka_unit_test(a_failing_mutator_leaves_the_case_unchanged),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
