/* Two properties that together define reversal. "Reversing twice changes nothing" does not: it
 * holds for a function that does nothing, and with REVERSE_BUG too. */
#include "reverse.h"

#include <gnaw.h>

enum { MAX_COUNT = 50 };

struct list {
  int32_t items[2 * MAX_COUNT];
  size_t count;
};

static struct list draw_list(const char *name) {
  struct list list = {.count = 0};
  GNAW_REPEAT(name, 0, MAX_COUNT) {
    list.items[list.count++] = gnaw_int32("item", INT32_MIN, INT32_MAX);
  }
  return list;
}

static struct list reverse_list(struct list list) {
  reverse(list.items, list.count);
  return list;
}

static struct list concatenate(struct list front, struct list back) {
  for (size_t i = 0; i < back.count; i++) front.items[front.count++] = back.items[i];
  return front;
}

GNAW_PROPERTY(reverse_keeps_one_item) {
  int32_t item = gnaw_int32("item", INT32_MIN, INT32_MAX);
  struct list single = reverse_list((struct list){{item}, 1});
  GNAW_CHECK_EQ(single.items[0], item);
}

GNAW_PROPERTY(reverse_swaps_the_parts) {
  struct list front = draw_list("front");
  struct list back = draw_list("back");
  struct list whole = reverse_list(concatenate(front, back));
  struct list parts = concatenate(reverse_list(back), reverse_list(front));
  for (size_t i = 0; i < whole.count; i++) GNAW_CHECK_EQ(whole.items[i], parts.items[i]);
}
