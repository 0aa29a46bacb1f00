#include "libfuzzer/case_seeds.h"

#include "cli/engine_flags.h"
#include "corpus/listing.h"

#include <sys/stat.h>

static struct gnaw_slice get_passed_bytes(const struct gnaw_case_seeds *seeds,
                                          const struct gnaw_case_seed *seed) {
  struct gnaw_slice bytes = gnaw_get_buffer_slice(&seed->file.content);
  if (seeds->max_size) bytes.size = GNAW_MIN(bytes.size, seeds->max_size);
  return bytes;
}

static bool is_truncated(const struct gnaw_case_seeds *seeds, const char *path) {
  struct stat status;
  return seeds->max_size && stat(path, &status) == 0 && (uint64_t)status.st_size > seeds->max_size;
}

static bool load_case_seed(struct gnaw_case_seeds *seeds, const char *path, bool is_named,
                           const gnaw_property_list *properties, struct gnaw_error *error) {
  struct gnaw_case_seed seed = {.is_named = is_named};
  /* libFuzzer reports a file that it cannot read. */
  if (!gnaw_load_input_file(path, &seed.file, nullptr) ||
      !gnaw_requires_strict_replay(path, seed.file.format)) {
    gnaw_free_input_file(&seed.file);
    seeds->has_raw_inputs = true;
    return true;
  }
  seed.property = is_named ? gnaw_resolve_input_property(&seed.file, properties, error)
                           : gnaw_get_only_property(properties, error);
  GNAW_PUSH(&seeds->list, seed);
  struct gnaw_slice bytes = get_passed_bytes(seeds, &seed);
  uint64_t hash = gnaw_hash_bytes(bytes.data, bytes.size);
  if (!gnaw_get_map_value(&seeds->numbers, hash))
    gnaw_set_map_value(&seeds->numbers, hash, seeds->list.count);
  return seed.property;
}

bool gnaw_load_case_seeds(struct gnaw_case_seeds *seeds, const struct gnaw_options *options,
                          const gnaw_property_list *properties, struct gnaw_error *error) {
  bool are_named = gnaw_replays_inputs(options);
  seeds->max_size =
      (size_t)GNAW_MAX(gnaw_get_engine_number(&options->engine_flags, "max_len", 0), 0);
  seeds->has_raw_inputs = !are_named;
  if (!are_named && !seeds->max_size) return true;
  if (!gnaw_list_input_files(&options->inputs, &seeds->paths, error) && are_named) return false;
  for (size_t i = 0; i < seeds->paths.count; i++) {
    const char *path = seeds->paths.items[i];
    if ((are_named || is_truncated(seeds, path)) &&
        !load_case_seed(seeds, path, are_named, properties, error))
      return false;
  }
  return true;
}

const struct gnaw_case_seed *gnaw_find_case_seed(const struct gnaw_case_seeds *seeds,
                                                 struct gnaw_slice bytes,
                                                 const struct gnaw_case_seed *previous) {
  if (seeds->list.count == 0 || (previous && bytes.size != seeds->max_size)) return nullptr;
  size_t number = previous ? (size_t)(previous - seeds->list.items) + 2
                           : (size_t)gnaw_get_map_value(&seeds->numbers,
                                                        gnaw_hash_bytes(bytes.data, bytes.size));
  for (; number > 0 && number <= seeds->list.count; number++) {
    struct gnaw_slice passed = get_passed_bytes(seeds, &seeds->list.items[number - 1]);
    if (passed.size == bytes.size && gnaw_are_bytes_equal(passed.data, bytes.data, bytes.size))
      return &seeds->list.items[number - 1];
  }
  return nullptr;
}
