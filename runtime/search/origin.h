/* The stage or mutator that produced an input, for statistics and for disabling it. */
#ifndef GNAW_SEARCH_ORIGIN_H
#define GNAW_SEARCH_ORIGIN_H

#include "mutator/mutator_table.h"

enum gnaw_origin : uint8_t {
  GNAW_FROM_DRIVER, /* a seed, or an input that the fuzzer did not write */
  GNAW_FROM_IMPORT,
  GNAW_FROM_PROVIDER,
  GNAW_FROM_SWARM,
  GNAW_FROM_FAULT_SWEEP,
  GNAW_FROM_SOLVER,
  GNAW_FROM_LOCAL_SOLVER,
  GNAW_FROM_CHAIN,
  GNAW_FROM_BYTE_TRIM,
  GNAW_FROM_COLORIZATION,
  GNAW_FROM_BYTE_PATCH,
  GNAW_FROM_CHECKSUM,
  GNAW_FROM_HAVOC,
  GNAW_FROM_MUTATOR, /* plus an index in the mutator table */
};

constexpr unsigned GNAW_ORIGIN_COUNT = GNAW_FROM_MUTATOR + GNAW_MUTATOR_COUNT;

static inline bool gnaw_is_solver_origin(unsigned origin) {
  return origin >= GNAW_FROM_SOLVER && origin <= GNAW_FROM_CHAIN;
}

static inline bool gnaw_is_byte_origin(unsigned origin) {
  return origin >= GNAW_FROM_BYTE_TRIM && origin <= GNAW_FROM_HAVOC;
}

const char *gnaw_get_origin_name(unsigned origin);

/* Returns a bit for each origin in the comma-separated `names`, which may be nullptr. */
uint64_t gnaw_parse_origin_names(const char *names);

#endif
