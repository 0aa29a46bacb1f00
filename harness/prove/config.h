/* What the command line of `gnaw prove` selects. */
#ifndef GNAW_PROVE_CONFIG_H
#define GNAW_PROVE_CONFIG_H

#include "tool/support/text.h"

struct prove_config {
  string_list sources, compiler_flags;
  const char *corpus_directory; /* nullptr for the default */
  const char *seed_directory;   /* selects concolic execution */
  int64_t work_budget;          /* for each property */
  uint64_t max_paths;
  bool uses_only_z3, skips_native_search;
};

#endif
