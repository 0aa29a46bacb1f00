/* Sets of code points, as lists of ranges. */
#ifndef GNAW_GENERATORS_REGEX_CHARACTER_SET_H
#define GNAW_GENERATORS_REGEX_CHARACTER_SET_H

#include "base/memory.h"

struct gnaw_code_point_range {
  uint32_t first, last;
};

/* It holds several sets end to end. The set under construction is its tail, from index `start`. */
typedef GNAW_VECTOR(struct gnaw_code_point_range) gnaw_range_list;

void gnaw_add_range(gnaw_range_list *ranges, uint32_t first, uint32_t last);

/* Replaces the set with its complement, as sorted, disjoint ranges without NUL or surrogates. */
void gnaw_invert_ranges(gnaw_range_list *ranges, size_t start);

/* Adds the other letter case of each member of the set. */
void gnaw_add_case_variants(gnaw_range_list *ranges, size_t start);

/* Each adds a named set, or returns false if there is none. A POSIX class has only ASCII. Names of
 * properties ignore letter case, spaces, hyphens and underscores. */
bool gnaw_add_posix_class(gnaw_range_list *ranges, const char *name, size_t size);
bool gnaw_add_unicode_property(gnaw_range_list *ranges, const char *name, size_t size);

/* Returns the index of the last of `count` sorted ranges that starts at or before `code_point`, or
 * 0 if there is none. */
size_t gnaw_find_range(const struct gnaw_code_point_range *ranges, size_t count,
                       uint32_t code_point);

#endif
