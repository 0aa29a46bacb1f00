/* Flattens a struct: the arms of its unions and the members of its anonymous structs become members
 * of its own, each with the conditions under which it is present. */
#ifndef GNAW_TOOL_DERIVE_FLAT_MEMBERS_H
#define GNAW_TOOL_DERIVE_FLAT_MEMBERS_H

#include "tool/derive/member_annotations.h"

struct flat_member {
  const char *name, *path;
  const char *prefix; /* `path` without `name` */
  const struct c_type *type;
  const struct c_record *parent; /* the struct or union that declares it */
  const struct member_annotation *annotation;
  tag_condition_list conditions;
  const char *problem; /* why it cannot be drawn, or nullptr */

  /* pair_length_members sets these. */
  struct flat_member *length, *capacity;
  bool is_length, is_capacity;
};
typedef GNAW_VECTOR(struct flat_member) flat_member_list;

/* The members are sorted so that a tag precedes the members that it selects. */
flat_member_list flatten_record(const struct c_record *record, member_annotation_list annotations,
                                annotation_scope scope);

/* Looks for `name` beside `member` and then at the top level. Returns nullptr if it is absent. */
struct flat_member *find_flat_member(flat_member_list members, const struct flat_member *member,
                                     const char *name);

#endif
