/* The case files that an unsupervised run names. libFuzzer passes on only their bytes, cut to
 * -max_len. */
#ifndef GNAW_LIBFUZZER_CASE_SEEDS_H
#define GNAW_LIBFUZZER_CASE_SEEDS_H

#include "base/hash_map.h"
#include "cli/options.h"
#include "corpus/input_file.h"

struct gnaw_case_seed {
  struct gnaw_input_file file;
  const struct gnaw_property_ *property;
  bool is_named; /* as an argument, and not found in a directory, so it must not be stale */
};

struct gnaw_case_seeds {
  GNAW_VECTOR(struct gnaw_case_seed) list;
  struct gnaw_hash_map
      numbers; /* from the hash of the bytes that libFuzzer passes to the index + 1 */
  struct gnaw_string_list paths;
  size_t max_size; /* of an input that libFuzzer passes, or 0 */
  bool has_raw_inputs;
};

/* Loads the named case files, and those in named directories that are longer than `max_size`. */
[[nodiscard]] bool gnaw_load_case_seeds(struct gnaw_case_seeds *seeds,
                                        const struct gnaw_options *options,
                                        const gnaw_property_list *properties,
                                        struct gnaw_error *error);

/* Returns the next seed after `previous`, which may be nullptr, that libFuzzer passes as `bytes`.
 * Files that are cut to the same prefix are all returned. */
const struct gnaw_case_seed *gnaw_find_case_seed(const struct gnaw_case_seeds *seeds,
                                                 struct gnaw_slice bytes,
                                                 const struct gnaw_case_seed *previous);

#endif
