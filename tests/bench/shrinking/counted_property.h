/* Included before the shrinking challenges, so that each counts its own executions. */
#ifndef COUNTED_PROPERTY_H
#define COUNTED_PROPERTY_H

#include "counters.h"

#include <gnaw.h>

#define COUNTED_PROPERTY(name)                                                                     \
  static void name##_body(void);                                                                   \
  GNAW_PROPERTY(name) {                                                                            \
    count_execution();                                                                             \
    name##_body();                                                                                 \
  }                                                                                                \
  static void name##_body(void)

#define COUNTED_CHECK(condition) ((condition) ? (void)0 : (count_failure(), GNAW_FAIL(#condition)))

#endif
