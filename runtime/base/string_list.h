/* A vector that owns its strings. It is empty when zeroed. */
#ifndef GNAW_BASE_STRING_LIST_H
#define GNAW_BASE_STRING_LIST_H

#include <stddef.h>

/* Has the members of GNAW_VECTOR(char *), under a tag that functions can name. */
struct gnaw_string_list {
  char **items;
  size_t count, capacity;
};

/* Appends a copy of `text`. */
void gnaw_push_string(struct gnaw_string_list *list, const char *text);
void gnaw_free_string_list(struct gnaw_string_list *list);

#endif
