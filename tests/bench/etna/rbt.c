/* Okasaki's insertion and Kahrs's deletion. */
#include "trees.h"

#include <stddef.h>

typedef const struct tree *tree;

static tree make_red(tree left, struct entry entry, tree right) {
  return make_node(true, left, entry, right);
}
static tree make_black(tree left, struct entry entry, tree right) {
  return make_node(false, left, entry, right);
}
static bool is_red(tree t) { return t && t->red; }
static bool is_black(tree t) { return t && !t->red; }
static tree set_color(tree t, bool is_now_red) {
  return t ? make_node(is_now_red, t->left, t->entry, t->right) : NULL;
}

static tree rotate(tree a, struct entry x, tree b, struct entry y, tree c, struct entry z, tree d) {
  return make_red(make_black(a, x, b), y, make_black(c, z, d));
}

/* A black node, rotated if a red child of it has a red child. */
static tree balance(tree l, struct entry entry, tree r) {
  if (is_red(l) && is_red(l->left)) {
    const bool swap = task.bug == ROTATE_SWAPS_OUTER;
    return rotate(l->left->left, l->left->entry, l->left->right, l->entry, swap ? r : l->right,
                  entry, swap ? l->right : r);
  }
  if (is_red(l) && is_red(l->right))
    return rotate(l->left, l->entry, l->right->left, l->right->entry, l->right->right, entry, r);
  if (is_red(r) && is_red(r->left)) {
    const bool swap = task.bug == ROTATE_SWAPS_INNER;
    tree b = r->left->left, c = r->left->right;
    return rotate(l, entry, swap ? c : b, r->left->entry, swap ? b : c, r->entry, r->right);
  }
  if (is_red(r) && is_red(r->right))
    return rotate(l, entry, r->left, r->entry, r->right->left, r->right->entry, r->right->right);
  return make_black(l, entry, r);
}

static tree insert_entry(tree t, struct entry entry) {
  if (!t || task.bug == INSERT_DROPS_TREE)
    return make_node(task.bug != INSERT_BLACK_LEAF, NULL, entry, NULL);
  if (entry.key < t->entry.key) {
    tree left = insert_entry(t->left, entry);
    if (t->red || task.bug == INSERT_LEFT_UNBALANCED)
      return make_node(t->red, left, t->entry, t->right);
    return balance(left, t->entry, t->right);
  }
  if (entry.key > t->entry.key && task.bug != INSERT_NEVER_RIGHT) {
    tree right = insert_entry(t->right, entry);
    if (t->red || task.bug == INSERT_RIGHT_UNBALANCED)
      return make_node(t->red, t->left, t->entry, right);
    return balance(t->left, t->entry, right);
  }
  if (task.bug == INSERT_KEEPS_VALUE) return t;
  return make_node(t->red, t->left, (struct entry){t->entry.key, entry.value}, t->right);
}

tree rbt_insert(tree t, struct entry entry) { return set_color(insert_entry(t, entry), false); }

/* The left side is one black node short. Only an earlier bug leads to the last line. */
static tree rebalance_left(tree l, struct entry entry, tree r) {
  if (is_red(l)) return make_red(set_color(l, false), entry, r);
  if (is_black(r)) return balance(l, entry, set_color(r, true));
  if (r && is_black(r->left))
    return make_red(
        make_black(l, entry, r->left->left), r->left->entry,
        balance(r->left->right, r->entry, set_color(r->right, task.bug != REBALANCE_LEFT_COLOR)));
  return make_red(l, entry, r);
}

static tree rebalance_right(tree l, struct entry entry, tree r) {
  if (is_red(r)) return make_red(l, entry, set_color(r, false));
  if (is_black(l)) return balance(set_color(l, true), entry, r);
  if (l && is_black(l->right))
    return make_red(
        balance(set_color(l->left, task.bug != REBALANCE_RIGHT_COLOR), l->entry, l->right->left),
        l->right->entry, make_black(l->right->right, entry, r));
  return make_red(l, entry, r);
}

static tree join(tree l, tree r) {
  if (!l || !r) return l ? l : r;
  if (r->red && !l->red) return make_red(join(l, r->left), r->entry, r->right);
  if (l->red && !r->red) return make_red(l->left, l->entry, join(l->right, r));
  tree middle = join(l->right, r->left);
  if (is_red(middle)) {
    const bool sides_red = l->red ? task.bug != JOIN_REDS_COLOR : task.bug == JOIN_BLACKS_COLOR;
    return make_red(make_node(sides_red, l->left, l->entry, middle->left), middle->entry,
                    make_node(sides_red, middle->right, r->entry, r->right));
  }
  if (l->red) return make_red(l->left, l->entry, make_red(middle, r->entry, r->right));
  return rebalance_left(l->left, l->entry, make_black(middle, r->entry, r->right));
}

static tree delete_key(tree t, int32_t key) {
  if (!t) return NULL;
  if (key == t->entry.key) return join(t->left, t->right);
  const bool goes_left = (key < t->entry.key) != (task.bug == DELETE_WRONG_SIDE);
  tree rest = delete_key(goes_left ? t->left : t->right, key);
  if (task.bug == DELETE_DROPS_PATH) return rest;
  if (goes_left) return (is_black(t->left) ? rebalance_left : make_red)(rest, t->entry, t->right);
  return (is_black(t->right) ? rebalance_right : make_red)(t->left, t->entry, rest);
}

tree rbt_delete(tree t, int32_t key) {
  tree rest = delete_key(t, key);
  return task.bug == DELETE_RED_ROOT ? rest : set_color(rest, false);
}
