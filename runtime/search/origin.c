#include "search/origin.h"

#include <string.h>

const char *gnaw_get_origin_name(unsigned origin) {
  static const char *const stage_names[GNAW_FROM_MUTATOR] = {
      [GNAW_FROM_DRIVER] = "external",
      [GNAW_FROM_IMPORT] = "import",
      [GNAW_FROM_PROVIDER] = "provider",
      [GNAW_FROM_FAULT_SWEEP] = "fault_sweep",
      [GNAW_FROM_SOLVER] = "solve",
      [GNAW_FROM_LOCAL_SOLVER] = "local_solve",
      [GNAW_FROM_CHAIN] = "input_to_state",
      [GNAW_FROM_BYTE_TRIM] = "byte_trim",
      [GNAW_FROM_COLORIZATION] = "colorize",
      [GNAW_FROM_BYTE_PATCH] = "byte_input_to_state",
      [GNAW_FROM_CHECKSUM] = "checksum",
      [GNAW_FROM_HAVOC] = "havoc",
      [GNAW_FROM_SWARM] = "swarm"};
  return origin < GNAW_FROM_MUTATOR ? stage_names[origin]
                                    : gnaw_get_mutator_name(origin - GNAW_FROM_MUTATOR);
}

uint64_t gnaw_parse_origin_names(const char *names) {
  uint64_t origins = 0;
  while (names && *names) {
    size_t size = strcspn(names, ",");
    for (unsigned origin = 0; origin < GNAW_ORIGIN_COUNT; origin++) {
      const char *name = gnaw_get_origin_name(origin);
      if (strlen(name) == size && gnaw_are_bytes_equal(name, names, size))
        origins |= UINT64_C(1) << origin;
    }
    names += size + (names[size] == ',');
  }
  return origins;
}
