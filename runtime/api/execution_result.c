#include "api/execution_result.h"

#include <stddef.h>

static void copy_result_text(char *destination, size_t capacity, const char *text) {
  size_t size = 0;
  for (; text && text[size] && size + 1 < capacity; size++) destination[size] = text[size];
  destination[size] = '\0';
}

void gnaw_set_execution_result(struct gnaw_execution_result *result,
                               enum gnaw_execution_status status, const char *location,
                               const char *condition, const char *detail) {
  copy_result_text(result->location, sizeof result->location, location);
  copy_result_text(result->condition, sizeof result->condition, condition);
  copy_result_text(result->detail, sizeof result->detail, detail);
  result->status = status;
}
