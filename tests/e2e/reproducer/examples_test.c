/* The reproducer of each example in properties/ compiles with the code under test alone, fails with
 * the bug and passes without it. */
#include "reproducer.h"

/* Builds src/example, and the code under test as buggy.o and fixed.o. */
static void build_example(const char *directory, const char *sources, const char *bug_flags,
                          const char *libraries) {
  expect_status(0,
                "rm -rf src; cp -r \"$SOURCE\"/properties/%s src && cd src && rm -f *_proof.c && "
                "$CC -D_GNU_SOURCE -r %s %s -o ../buggy.o && "
                "$CC -D_GNU_SOURCE -r %s -o ../fixed.o && rm %s && "
                "$CC -s -D_GNU_SOURCE *.c ../buggy.o -o example %s" WITH_GNAW_TEST,
                directory, bug_flags, sources, sources, sources, libraries);
}

/* `path` is in corpus/. `environment` is a prefix for the commands that have the bug. */
static void expect_reproduced_bug(const char *path, const char *environment,
                                  const char *libraries) {
  expect_status(0, "%s src/example --reproducer=repro.c \"$SOURCE\"/corpus/%s", environment, path);
  expect_no_output("note:");
  expect_status(0,
                "$CC -D_GNU_SOURCE -Wall -Wextra -Werror -Isrc -c repro.c && "
                "$CC repro.o buggy.o %s -o buggy && $CC repro.o fixed.o %s -o fixed && ./fixed",
                libraries, libraries);
  /* The same check fails, on the recorded values. */
  expect_status(1, "%s ./buggy 2>errors", environment);
  expect_status(0, "condition=$(sed -n 's/^ \\*   check at [^ ]* //p' repro.c); "
                   "grep -F -- \"${condition%%%%[(%%]*}\" errors && ! grep differs errors");
}

DEFINE_TEST(each_small_example_is_reproduced) {
  static const struct {
    const char *directory, *sources, *bug_flags, *paths[2];
  } examples[] = {
      {"queue", "queue.c", "-DQUEUE_BUG", {"queue_keeps_order/*"}},
      {"slugify", "slugify.c", "-DSLUGIFY_BUG", {"slugify_is_idempotent/*"}},
      {"reverse", "reverse.c", "-DREVERSE_BUG", {"reverse_swaps_the_parts/*"}},
      {"simplifier", "expression.c", "-DSIMPLIFIER_BUG", {"simplify_keeps_the_value/*"}},
      {"password", "password.c", "-DPASSWORD_BUG", {"near_miss_is_refused/*"}},
      {"uuid", "uuid.c", "-DUUID_BUG", {"valid_uuid_round_trips/*", "accepted_text_is_a_uuid/*"}},
      {"flash_store", "store.c", "-DFLASH_STORE_BUG", {"flash_store_survives_power_loss/*"}},
      {"interpreter", "interpreter.c", "-DINTERPRETER_BUG", {"blocks_do_not_change_*/*"}},
      {"lru_cache", "cache.c", "-DLRU_CACHE_BUG", {"cache_evicts_the_oldest_entry/*"}},
  };
  for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
    build_example(examples[i].directory, examples[i].sources, examples[i].bug_flags, "");
    for (size_t j = 0; j < 2 && examples[i].paths[j]; j++)
      expect_reproduced_bug(examples[i].paths[j], "", "");
  }
  expect_status(0, "cat repro.c");
  expect_output("  cache_put(cache_1, REPRO_STRING(\"c\"), 0);\n  GNAW_CHECK_EQ(cache_get(");
  expect_no_output("struct model");
}

DEFINE_TEST(the_json_example_is_reproduced) {
  build_example("json", "document.c", "-DJSON_DUMP_BUG -DJSON_LOAD_BUG", "-ljansson");
  expect_reproduced_bug("json_survives_a_round_trip/*", "", "-ljansson");
  expect_reproduced_bug("invalid_json_is_refused/*", "", "-ljansson");
}

DEFINE_TEST(the_meetings_example_is_reproduced) {
  /* One for each of its files of properties. */
  static const char *const bugs[][2] = {{"BUG=3", "*/clock-gap.case"},
                                        {"BUG=5", "*/accept-overlaps.case"}};
  const char *libraries = "-lsqlite3 -ljansson";
  build_example("meetings", "server.c store.c zones.c",
                "-include stdlib.h '-DMEETINGS_BUG=atoi(getenv(\"BUG\"))'", libraries);
  for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++)
    expect_reproduced_bug(bugs[i][1], bugs[i][0], libraries);
}

/* These have no bug. */
DEFINE_TEST(the_reproducers_of_real_libraries_pass) {
  static const char *const examples[][3] = {{"uthash", "", "*/grow-sort-delete.case"},
                                            {"jsmn", "", "*/nested.case"},
                                            {"stb_image", "-lstb", "*/png-paeth.case"}};
  for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
    expect_status(0,
                  "$CC -s \"$SOURCE\"/properties/%s/*_props.c %s -lm -o example" WITH_GNAW_TEST
                  "&& ./example --reproducer=repro.c \"$SOURCE\"/corpus/%s && "
                  "$CC" REPRODUCER_FLAGS "%s -lm && ./repro 2>&1 | { ! grep differs; } && ./repro",
                  examples[i][0], examples[i][1], examples[i][2], examples[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_small_example_is_reproduced), TEST(the_json_example_is_reproduced),
      TEST(the_meetings_example_is_reproduced), TEST(the_reproducers_of_real_libraries_pass)};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
