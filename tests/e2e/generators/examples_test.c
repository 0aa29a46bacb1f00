/* The examples of properties/ with their bugs. CTest runs the correct ones as they are built. */
#include "programs.h"

#include <stdio.h>

static const struct example {
  const char *directory, *flags, *property, *minimal;
} examples[] = {
    {"queue", "-DQUEUE_BUG", "queue_keeps_order",
     "capacity: 1 steps: [ { action: \"push\" }, { action: \"push\" }, { action: \"pop\" } ]"},
    {"slugify", "-DSLUGIFY_BUG", "slugify_is_idempotent", "title: \" \""},
    {"reverse", "-DREVERSE_BUG", "reverse_swaps_the_parts",
     "front: [ { item: 0 } ] back: [ { item: 1 } ]"},
    {"simplifier", "-DSIMPLIFIER_BUG", "simplify_keeps_the_value",
     "node { branch: true operation: \"SUBTRACT\" "
     "node { branch: false leaf: \"CONSTANT\" value: 0 } node { branch: false leaf: \"VARIABLE\" } "
     "} x: 1"},
    {"password", "-DPASSWORD_BUG", "near_miss_is_refused",
     "password: \"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
     "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\" guess { edit: \"extend\" suffix: \"a\" }"},
    {"json", "-DJSON_DUMP_BUG", "json_survives_a_round_trip",
     "value { nested: false type: \"real\" real: 1000000000000001.0 }"},
    {"json", "-DJSON_LOAD_BUG", "invalid_json_is_refused",
     "value { nested: false type: \"null\" } flaw: \"trailer\" trailer: \"a\""},
    {"uuid", "-DUUID_BUG", "valid_uuid_round_trips",
     "text: \"aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaA\""},
    {"uuid", "-DUUID_BUG", "accepted_text_is_a_uuid",
     "text: \"aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaA\" spoiled: []"},
};

static void build_example(const char *directory, const char *flags) {
  expect_status(0, "$CC $CFLAGS %s \"$SOURCE\"/properties/%s/*.c -o example" WITH_GNAW_TEST " %s",
                flags, directory, strcmp(directory, "json") == 0 ? "-ljansson" : "");
}

DEFINE_TEST(each_bug_gives_its_committed_case) {
  for (const struct example *example = examples; example < examples + GNAW_ARRAY_LENGTH(examples);
       example++) {
    char committed[200];
    snprintf(committed, sizeof committed, "\"$SOURCE\"/corpus/%s", example->property);
    build_example(example->directory, example->flags);
    expect_minimal_case("example", example->property, example->minimal);
    expect_saved_case(committed, example->minimal);
    expect_status(1, "./example %s/*.case", committed);
  }
}

DEFINE_TEST(random_passwords_miss_the_truncation) {
  build_example("password", "-DPASSWORD_BUG");
  expect_status(0, "./example --property=random_guess_is_refused --cases=100000");
}

DEFINE_TEST(properties_that_test_nothing_are_diagnosed) {
  build_example("uuid", "-DUUID_BUG -DUUID_UNCURED");
  expect_status(3, "./example --property=valid_uuid_round_trips");
  expect_output("uuid_props.c:");
  expect_output("uuid_read(text, &uuid)");
  expect_status(3, "./example --property=accepted_text_is_a_uuid");
  expect_output("10%");
}

/* The log is full after four changes, and write 19 commits the new sector too early. */
DEFINE_TEST(a_power_loss_during_compaction_loses_data) {
  const char *sources = "-DFLASH_STORE_BUG" SOURCE_PATH("properties/flash_store/*.c");
  build_test_program("flash_test", "%s", sources);
  build_fuzz_program("flash_fuzz", "%s", sources);
  for (int i = 0; i < 2; i++) {
    expect_status(1, "rm -rf corpus; ./flash_%s --seed=1", i ? "fuzz" : "test");
    expect_status(0, "cat corpus/flash_store_survives_power_loss/*.case");
    expect_output("power_loss: 19");
    assert_int_equal(count_output("action:"), 5);
  }
  expect_status(1, "./flash_test" SOURCE_PATH("corpus/flash_store_survives_power_loss/*.case"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_bug_gives_its_committed_case),
      cmocka_unit_test(random_passwords_miss_the_truncation),
      cmocka_unit_test(properties_that_test_nothing_are_diagnosed),
      cmocka_unit_test(a_power_loss_during_compaction_loses_data),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
