/* Selects the inputs that add coverage, by running this fuzz program with libFuzzer's -merge=1. */
#ifndef GNAW_COMMANDS_COVERAGE_MERGE_H
#define GNAW_COMMANDS_COVERAGE_MERGE_H

#include "base/hash_map.h"
#include "base/string_list.h"
#include "system/error.h"

/* libFuzzer truncates a larger input, so its coverage would be wrong. */
constexpr size_t GNAW_MAX_MERGED_INPUT_SIZE = 64 << 20;

/* Finds a subset of the files `candidates` that adds as much coverage to the files `baseline` as
 * all of them do, and adds gnaw_hash_bytes of each member's content to `selected_hashes`. No file
 * may fail the property. */
[[nodiscard]] bool gnaw_merge_by_coverage(const char *property_name,
                                          const struct gnaw_string_list *baseline,
                                          const struct gnaw_string_list *candidates,
                                          struct gnaw_hash_map *selected_hashes,
                                          struct gnaw_error *error);

#endif
