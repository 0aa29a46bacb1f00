/* Properties for the tests of engines and platforms. All pass on the empty input. */
#include <gnaw.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

GNAW_PROPERTY(holds) {
  int64_t sum = 0;
  GNAW_REPEAT("items", 0, 20) {
    if (gnaw_bool("is_counted")) sum += gnaw_int("item", 0, 9);
  }
  GNAW_ASSUME(sum != 7);
  char *word = gnaw_string("word", 0, 8, "abc");
  GNAW_CHECK_LE(sum + (int64_t)strlen(word), 188);
}

GNAW_PROPERTY(two_checks) {
  int64_t which = gnaw_int("which", 0, 3);
  const char *text = gnaw_string("text", 0, 100, NULL);
  gnaw_note("%s", text);
  if (which == 1) GNAW_CHECK_EQ(text, "");
  if (which == 2) GNAW_CHECK_EQ(text, "");
  if (which == 3) GNAW_FAIL("%s", text);
}

GNAW_PROPERTY(overflows) {
  gnaw_buffer data = gnaw_bytes("data", 0, 64);
  char *copy = malloc(4);
  GNAW_DEFER(free, copy);
  if (gnaw_bool("is_copied")) memcpy(copy, data.data, data.size);
  gnaw_note("%p", (void *)copy);
}

static void exit_process(void *state) {
  (void)state;
  if (gnaw_bool("should_exit")) _exit(3);
}

GNAW_PROPERTY(exits) {
  static const gnaw_action actions[] = {{.name = "exit_process", .run = exit_process}};
  GNAW_STEPS("steps", 0, 3, actions, NULL, NULL);
  gnaw_note("done");
}

GNAW_PROPERTY(not_ready, .skip = "not written yet") { GNAW_FAIL("ran"); }

GNAW_PROPERTY(known_to_fail, .expect_failure = true) { GNAW_CHECK(gnaw_bool("flag")); }
