#include "base/string_list.h"

#include "base/memory.h"

#include <stdlib.h>

void gnaw_push_string(struct gnaw_string_list *list, const char *text) {
  GNAW_PUSH(list, gnaw_duplicate_text(text));
}

void gnaw_free_string_list(struct gnaw_string_list *list) {
  for (size_t i = 0; i < list->count; i++) free(list->items[i]);
  free(list->items);
  *list = (struct gnaw_string_list){};
}
