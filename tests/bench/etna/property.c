#include <gnaw.h>

#define DRAW_BOOL(name) gnaw_bool(name)
#define DRAW_KEY(name) (int32_t)gnaw_int(name, INT32_MIN, INT32_MAX)
#define GROUP(name) GNAW_GROUP(name)
#include "inputs.h"

GNAW_PROPERTY(tree_operation) {
  const struct input input = draw_input();
  GNAW_ASSUME(is_valid(input.tree) && is_valid(input.other));
  GNAW_CHECK(property_holds(&input));
}
