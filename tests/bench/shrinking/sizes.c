/* Large cases with small causes, and search spaces of 10^5 and 10^6 cases for --exhaustive. */
#include <gnaw.h>

#include <string.h>

GNAW_PROPERTY(list) {
  int match_count = 0;
  GNAW_REPEAT("items", 0, 20000) {
    int64_t item = gnaw_int("item", 0, INT32_MAX);
    match_count += match_count < 2 && item == (match_count == 0 ? 12 : 34);
  }
  GNAW_CHECK(match_count < 2);
}

GNAW_PROPERTY(buffer) {
  gnaw_buffer data = gnaw_file("data");
  GNAW_CHECK(!memmem(data.data, data.size, "gnawed", 6));
}

static void draw_digits(int count) {
  while (count-- > 0) gnaw_int("digit", 0, 9);
}

GNAW_PROPERTY(digits_5) { draw_digits(5); }
GNAW_PROPERTY(digits_6) { draw_digits(6); }
