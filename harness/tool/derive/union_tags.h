/* Infers from names which enumerators of a tag select which member of a union. */
#ifndef GNAW_TOOL_DERIVE_UNION_TAGS_H
#define GNAW_TOOL_DERIVE_UNION_TAGS_H

#include "tool/c_model/types.h"

/* Returns the enumerators of `type` that are values: no alias, and no sentinel such as X_COUNT. */
string_list list_enum_values(const struct c_type *type, long long min, long long max);

struct tag_match {
  const struct c_field *tag; /* nullptr if no sibling is plausible */
  string_list *values;       /* for each of the arms; empty where the names give no answer */
};

/* `siblings` are the members of the struct that holds the union. `claimed` are the enumerators that
 * annotations have assigned to other arms than `arms`. */
struct tag_match match_union_tag(const struct c_record *siblings, const struct c_field *const *arms,
                                 size_t arm_count, string_list claimed);

#endif
