#include "libfuzzer/failure_log.h"

#include "base/text.h"
#include "base/value_syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Tells two checks apart even if they read the same. A line counts from the property's own, so that
 * edits above a property do not make its bugs look new. */
static uint32_t hash_check(const struct gnaw_property_ *property,
                           const struct gnaw_execution_result *result) {
  const char *location = gnaw_get_base_name(result->location),
             *property_location = gnaw_get_base_name(property->location);
  size_t file_size = strcspn(location, ":");
  long line = location[file_size] ? strtol(location + file_size + 1, nullptr, 10) : 0;
  if (line && strncmp(location, property_location, file_size + 1) == 0)
    line -= strtol(property_location + file_size + 1, nullptr, 10);
  char *identity = gnaw_format_text("%s %.*s %ld %s", property->name, (int)file_size, location,
                                    line, result->condition);
  uint32_t hash = (uint32_t)gnaw_hash_bytes(identity, strlen(identity));
  free(identity);
  return hash;
}

/* Drawn text could pass for another tool's message and change how the crash is filed. These few
 * characters spell the operands of a comparison of numbers, and no such message. */
static bool has_only_numbers(const char *detail) {
  return strncmp(detail, "left: ", 6) == 0 &&
         !detail[strspn(detail, "left:righ \n0123456789+-.()xabcdn")];
}

void gnaw_format_failure_log(struct gnaw_byte_buffer *out, const struct gnaw_property_ *property,
                             const struct gnaw_execution_result *result) {
  gnaw_append_format(out, "gnaw: %s failed%s%s\n", property->name, *result->location ? " at " : "",
                     result->location);
  if (has_only_numbers(result->detail)) gnaw_append_format(out, "%s\n", result->detail);
  uint32_t hash = hash_check(property, result);
  /* -minimize_crash accepts only inputs whose first token is the same. */
  gnaw_append_format(out, "DEDUP_TOKEN: %s-%08" PRIx32 "\n", property->name, hash);
  /* ClusterFuzz treats bugs with different hashes as different, and masks a bare number. */
  gnaw_append_format(out, "ASSERTION FAILED: FuzzerHash=g%08" PRIx32 "g ", hash);
  const char *condition =
      result->check_kind == GNAW_CHECK_KIND_DATA_RACE ? "data race" : result->condition;
  gnaw_print_line(out, (struct gnaw_slice){(const uint8_t *)condition, strlen(condition)});
  gnaw_append_text(out, "\n");
}
