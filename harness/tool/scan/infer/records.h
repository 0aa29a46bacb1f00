/* Which structs can be drawn member by member, and which enumerators are valid values. */
#ifndef GNAW_TOOL_SCAN_INFER_RECORDS_H
#define GNAW_TOOL_SCAN_INFER_RECORDS_H

#include "tool/scan/infer/library.h"

struct scan_record {
  bool is_plain; /* no invariant relates its members, apart from one buffer and its length */
  scan_parameter_list members;
  string_list enumerators;
};

/* `type` is a struct, a union or an enum. The result is cached. */
const struct scan_record *infer_record(const struct c_type *type);

/* Whether `type` is a number or a plain struct. */
bool is_plain_type(const struct c_type *type);

#endif
