/* The naive generator that every engine runs: it follows the type and knows no invariant.
 * The engine defines DRAW_BOOL(name), DRAW_KEY(name) and GROUP(name) first. */
#ifndef INPUTS_H
#define INPUTS_H

#include "trees.h"

#include <stddef.h>

static struct entry draw_entry(void) {
  struct entry entry;
  entry.key = DRAW_KEY("key");
  entry.value = DRAW_BOOL("value");
  return entry;
}

static const struct tree *draw_tree(int depth) {
  GROUP("tree");
  if (depth == MAX_DEPTH || !DRAW_BOOL("is_node")) return NULL;
  const bool red = task.red_black && DRAW_BOOL("red");
  const struct tree *left = draw_tree(depth + 1);
  const struct entry entry = draw_entry();
  return make_node(red, left, entry, draw_tree(depth + 1));
}

static struct input draw_input(void) {
  struct input input = {NULL};
  reset_nodes();
  input.tree = draw_tree(0);
  if (task.operation == UNION)
    input.other = draw_tree(0);
  else
    input.entry = draw_entry();
  if (task.property == POST) input.probe = DRAW_KEY("probe");
  return input;
}

#endif
