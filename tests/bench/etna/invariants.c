/* The properties: a tree stays valid, a lookup sees the change, and a model agrees. */
#include "trees.h"

#include <stddef.h>

typedef const struct tree *tree;

static struct tree nodes[1 << 14];
static size_t node_count;

tree make_node(bool red, tree left, struct entry entry, tree right) {
  nodes[node_count] = (struct tree){red, left, entry, right};
  return &nodes[node_count++];
}

void reset_nodes(void) { node_count = 0; }

static bool is_ordered(tree t, int64_t low, int64_t high) {
  return !t || (low < t->entry.key && t->entry.key < high &&
                is_ordered(t->left, low, t->entry.key) && is_ordered(t->right, t->entry.key, high));
}

/* -1 if the paths differ in it, or a red node is the root or has a red parent. */
static int get_black_height(tree t, bool may_be_red) {
  if (!t) return 0;
  if (t->red && !may_be_red) return -1;
  const int left = get_black_height(t->left, !t->red);
  return left < 0 || left != get_black_height(t->right, !t->red) ? -1 : left + !t->red;
}

bool is_valid(tree t) {
  return is_ordered(t, INT64_MIN, INT64_MAX) &&
         (!task.red_black || get_black_height(t, false) >= 0);
}

enum { ABSENT = -1 };

static int find_value(tree t, int32_t key) {
  while (t && t->entry.key != key) t = key < t->entry.key ? t->left : t->right;
  return t ? t->entry.value : ABSENT;
}

static int get_expected_value(const struct input *input, int32_t key) {
  const int before = find_value(input->tree, key);
  if (task.operation == UNION) return before != ABSENT ? before : find_value(input->other, key);
  if (key != input->entry.key) return before;
  return task.operation == INSERT ? input->entry.value : ABSENT;
}

static bool matches_model(tree keys, const struct input *input, tree result) {
  return !keys ||
         (find_value(result, keys->entry.key) == get_expected_value(input, keys->entry.key) &&
          matches_model(keys->left, input, result) && matches_model(keys->right, input, result));
}

static tree apply_operation(const struct input *input) {
  switch (task.operation) {
  case INSERT: return (task.red_black ? rbt_insert : bst_insert)(input->tree, input->entry);
  case DELETE: return (task.red_black ? rbt_delete : bst_delete)(input->tree, input->entry.key);
  default: return bst_union(input->tree, input->other);
  }
}

bool property_holds(const struct input *input) {
  tree result = apply_operation(input);
  if (task.property == VALID) return is_valid(result);
  if (task.property == POST)
    return find_value(result, input->probe) == get_expected_value(input, input->probe);
  return find_value(result, input->entry.key) == get_expected_value(input, input->entry.key) &&
         matches_model(input->tree, input, result) && matches_model(input->other, input, result) &&
         matches_model(result, input, result);
}
