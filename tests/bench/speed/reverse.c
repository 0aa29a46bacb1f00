#include "counters.h"

#include <gnaw.h>
#include <string.h>

static void reverse(int32_t *values, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    const int32_t temporary = values[i];
    values[i] = values[count - 1 - i];
    values[count - 1 - i] = temporary;
  }
}

GNAW_PROPERTY(reversing_twice_changes_nothing, .setup = open_counters) {
  int32_t values[100], copy[100];
  size_t count = 0;
  GNAW_REPEAT("values", 0, 100) {
    values[count++] = (int32_t)gnaw_int("value", INT32_MIN, INT32_MAX);
  }
  memcpy(copy, values, count * sizeof *values);
  reverse(copy, count);
  reverse(copy, count);
  GNAW_CHECK(memcmp(copy, values, count * sizeof *values) == 0);
  counters->case_count++;
  counters->element_count += count;
}
