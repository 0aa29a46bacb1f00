#include "reverse.h"

void reverse(int32_t *items, size_t count) {
#ifdef REVERSE_BUG
  size_t swap_count = count > 0 ? (count - 1) / 2 : 0; /* omits the middle pair */
#else
  size_t swap_count = count / 2;
#endif
  for (size_t i = 0; i < swap_count; i++) {
    int32_t temporary = items[i];
    items[i] = items[count - 1 - i];
    items[count - 1 - i] = temporary;
  }
}
