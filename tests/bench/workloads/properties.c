/* The four input types as gnaw properties, with no hints: no scores, states or dictionaries. */
#include "selected.h"

#include <gnaw.h>

/* For runs that continue after the bug. */
#ifdef NEVER_FAILS
#undef GNAW_CHECK
#define GNAW_CHECK(condition) (void)(condition)
#endif

static int draw_kind(void) {
  switch (selected->kinds) {
  case 2: return (int)GNAW_CHOICE("kind", "k0", "k1");
  case 3: return (int)GNAW_CHOICE("kind", "k0", "k1", "k2");
  case 4: return (int)GNAW_CHOICE("kind", "k0", "k1", "k2", "k3");
  case 6: return (int)GNAW_CHOICE("kind", "k0", "k1", "k2", "k3", "k4", "k5");
  case 8: return (int)GNAW_CHOICE("kind", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7");
  default: return (int)gnaw_int("kind", 0, selected->kinds - 1);
  }
}

GNAW_PROPERTY(ops) {
  const struct range *bounds = selected->bounds;
  struct op ops[MAX_OPS];
  size_t count = 0;
  GNAW_REPEAT("ops", 0, MAX_OPS) {
    struct op op = {.kind = draw_kind()};
    op.a = gnaw_int("a", bounds[0].min, bounds[0].max);
    if (bounds[1].max) op.b = gnaw_int("b", bounds[1].min, bounds[1].max);
    if (bounds[2].max) op.c = gnaw_int("c", bounds[2].min, bounds[2].max);
    ops[count++] = op;
  }
  GNAW_CHECK(selected->ops_hold(ops, count));
}

GNAW_PROPERTY(ints) {
  int64_t values[INT_COUNT];
  for (size_t i = 0; i < INT_COUNT; i++)
    values[i] = gnaw_int("value", selected->bounds[0].min, selected->bounds[0].max);
  GNAW_CHECK(selected->ints_hold(values));
}

GNAW_PROPERTY(text) {
  static const char printable[] = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
  GNAW_CHECK(selected->text_holds(gnaw_string("text", 0, MAX_TEXT, printable)));
}

static const struct node *draw_node(int depth) {
  GNAW_GROUP("node");
  struct node *node = gnaw_alloc(sizeof *node);
  node->kind = depth < MAX_TREE_DEPTH ? draw_kind() : (int)GNAW_CHOICE("kind", "k0", "k1");
  if (node->kind <= 1) {
    node->value = gnaw_int("value", selected->bounds[0].min, selected->bounds[0].max);
  } else {
    node->left = draw_node(depth + 1);
    node->right = draw_node(depth + 1);
  }
  return node;
}

GNAW_PROPERTY(tree) { GNAW_CHECK(selected->tree_holds(draw_node(0))); }
