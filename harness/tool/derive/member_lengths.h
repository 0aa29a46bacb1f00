/* Infers from names which member is the length or the capacity of which pointer or array. */
#ifndef GNAW_TOOL_DERIVE_MEMBER_LENGTHS_H
#define GNAW_TOOL_DERIVE_MEMBER_LENGTHS_H

#include "tool/derive/flat_members.h"

void pair_length_members(flat_member_list members);

#endif
