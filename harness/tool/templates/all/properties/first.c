/* A property draws values and checks something that holds for all of them. Replace this one with a
 * property of your own code. */
#include <gnaw.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

GNAW_PROPERTY(printed_numbers_parse_back) {
  int64_t number = gnaw_int("number", INT64_MIN, INT64_MAX);
  char text[32];
  snprintf(text, sizeof text, "%" PRId64, number);
  GNAW_CHECK_EQ(strtoll(text, NULL, 10), number);
}
