#include "queue.h"

#include <gnaw.h>

/* clang-format off */
GNAW_PROPERTY(queue_keeps_order) {
  struct queue *q = queue_new(gnaw_int("capacity", 1, 64));
  GNAW_DEFER(queue_free, q);
  int64_t pushed = 0, popped = 0;
  GNAW_REPEAT("steps", 0, 100) {
    switch (GNAW_CHOICE("action", "push", "pop")) { /* NOLINT(bugprone-switch-missing-default-case) */
    case 0: pushed += queue_push(q, pushed); break;
    case 1: if (popped < pushed) GNAW_CHECK_EQ(queue_pop(q), popped++); break;
    }
  }
}
/* clang-format on */
