/* Both programs find each bug of the meeting scheduler from an empty corpus, and shrink it to the
 * case that is committed in corpus/. */
#include "build.h"

struct bug {
  const char *name, *property, *minimal_case, *expected_output;
};

static struct bug bugs[] = {
    {"HTML_ERRORS", "meetings_always_reply_in_json", "html-errors", "GET /user: 404 <html>"},
    {"NO_DURATION", "meetings_always_reply_in_json", "no-duration", "store_is_busy"},
    {"CLOCK_GAP", "meetings_accept_valid_ranges", "clock-gap", "must start before it ends"},
    {"MISSED_CONTAINING", "meetings_overlap_query_is_exact", "missed-containing", "store_is_busy"},
    {"ACCEPT_OVERLAPS", "meetings_never_double_book", "accept-overlaps", "two meetings at once"},
    {"OWNER_REJECTS", "meetings_are_never_empty", "owner-rejects", "store_count_confirmed"},
};
enum { BUG_COUNT = sizeof bugs / sizeof *bugs };

static void build_server(const char *compiler, const char *library, const char *bug) {
  expect_status(0,
                "%s $CFLAGS -g -D_GNU_SOURCE -DMEETINGS_BUG=%s \"$SOURCE\"/properties/meetings/*.c "
                "-lsqlite3 -ljansson $(pkg-config --cflags --libs %s) -o meetings",
                compiler, bug, library);
}

static void expect_committed_case(const struct bug *bug, const char *flags) {
  expect_status(1, "rm -rf found .gnaw; mkdir found; ./meetings --corpus=found --property=%s %s",
                bug->property, flags);
  expect_output(bug->expected_output);
  expect_status(0,
                "values() { sed 's/#.*//' \"$1\" | tr -s ' \\n' '\\n'; }; "
                "diff <(values found/*/*.case) <(values \"$SOURCE\"/corpus/%s/%s.case)",
                bug->property, bug->minimal_case);
}

static void bug_is_found_and_shrunk(void **state) {
  const struct bug *bug = *state;
  build_server("$CC", "gnaw-test", bug->name);
  expect_committed_case(bug, "");
  expect_status(1,
                "rm -rf corpus; cp -r \"$SOURCE\"/corpus . && ./meetings --property=%s --cases=0",
                bug->property);
  expect_output(bug->expected_output);
  build_server("$CLANG -fsanitize=fuzzer", "gnaw-fuzz", bug->name);
  expect_committed_case(bug, "--seed=1 --cases=100000");
}

DEFINE_TEST(correct_server_passes) {
  build_server("$CC", "gnaw-test", "NO_BUG");
  expect_status(0, "rm -rf corpus; cp -r \"$SOURCE\"/corpus . && ./meetings");
  assert_int_equal(count_output("PASS"), 7);
  assert_int_equal(count_output("10000 cases run"), 7);
}

int main(void) {
  struct CMUnitTest tests[BUG_COUNT + 1] = {cmocka_unit_test(correct_server_passes)};
  for (size_t i = 0; i < BUG_COUNT; i++)
    tests[i + 1] = (struct CMUnitTest){
        .name = bugs[i].name, .test_func = bug_is_found_and_shrunk, .initial_state = &bugs[i]};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
