#include "trees.h"

#include <stddef.h>

typedef const struct tree *tree;

static tree make_branch(tree left, struct entry entry, tree right) {
  return make_node(false, left, entry, right);
}

tree bst_insert(tree t, struct entry entry) {
  if (!t || task.bug == INSERT_DROPS_TREE) return make_branch(NULL, entry, NULL);
  if (entry.key < t->entry.key) return make_branch(bst_insert(t->left, entry), t->entry, t->right);
  if (entry.key > t->entry.key && task.bug != INSERT_NEVER_RIGHT)
    return make_branch(t->left, t->entry, bst_insert(t->right, entry));
  if (task.bug == INSERT_KEEPS_VALUE) return t;
  return make_branch(t->left, (struct entry){t->entry.key, entry.value}, t->right);
}

/* All of t's keys are below all of u's. */
static tree concatenate(tree t, tree u) {
  if (!t || !u) return t ? t : u;
  return make_branch(t->left, t->entry,
                     make_branch(concatenate(t->right, u->left), u->entry, u->right));
}

tree bst_delete(tree t, int32_t key) {
  if (!t) return NULL;
  if (key == t->entry.key) return concatenate(t->left, t->right);
  const bool goes_left = (key < t->entry.key) != (task.bug == DELETE_WRONG_SIDE);
  tree rest = bst_delete(goes_left ? t->left : t->right, key);
  if (task.bug == DELETE_DROPS_PATH) return rest;
  return goes_left ? make_branch(rest, t->entry, t->right) : make_branch(t->left, t->entry, rest);
}

static tree select_below(tree t, int32_t key) {
  if (!t) return NULL;
  if (key <= t->entry.key) return select_below(t->left, key);
  return make_branch(t->left, t->entry, select_below(t->right, key));
}

static tree select_above(tree t, int32_t key) {
  if (!t) return NULL;
  if (key >= t->entry.key) return select_above(t->right, key);
  return make_branch(select_above(t->left, key), t->entry, t->right);
}

/* Where both trees have a key, t's value wins. */
tree bst_union(tree t, tree u) {
  if (!t || !u) return t ? t : u;
  const int32_t key = t->entry.key;
  if (task.bug == UNION_APPENDS_BY_ROOT || task.bug == UNION_LOSES_BIAS) {
    if (key > u->entry.key) return bst_union(u, t);
    if (key == u->entry.key)
      return make_branch(bst_union(t->left, u->left), t->entry, bst_union(t->right, u->right));
  }
  if (task.bug == UNION_APPENDS || task.bug == UNION_APPENDS_BY_ROOT)
    return make_branch(t->left, t->entry,
                       make_branch(bst_union(t->right, u->left), u->entry, u->right));
  return make_branch(bst_union(t->left, select_below(u, key)), t->entry,
                     bst_union(t->right, select_above(u, key)));
}
