/* Numbers of narrower types. They are stored as the wide ones are, so a type can change. */
#include "api/extension.h"

#include <inttypes.h>
#include <math.h>

int64_t gnaw_sized_int_(const char *location, const char *name, int64_t min, int64_t max,
                        size_t size) {
  int64_t type_max = INT64_MAX >> (64 - 8 * size);
  if (min < -type_max - 1 || max > type_max)
    gnaw_raise_usage_error(location, name, "the bound %" PRId64 " does not fit in int%zu_t",
                           max > type_max ? max : min, 8 * size);
  return gnaw_int_(location, name, min, max);
}

uint64_t gnaw_sized_uint_(const char *location, const char *name, uint64_t min, uint64_t max,
                          size_t size) {
  if (max > UINT64_MAX >> (64 - 8 * size))
    gnaw_raise_usage_error(location, name, "the bound %" PRIu64 " does not fit in uint%zu_t", max,
                           8 * size);
  return gnaw_uint_(location, name, min, max);
}

float gnaw_float_(const char *location, const char *name, float min, float max) {
  return (float)gnaw_draw_double(location, name, min, max, GNAW_FLOAT32);
}

float gnaw_any_float_(const char *location, const char *name) {
  return (float)gnaw_draw_double(location, name, -HUGE_VAL, HUGE_VAL, GNAW_FLOAT32 | GNAW_WITH_NAN);
}
