/* Persistent search trees with planted bugs, after Etna (Shi et al., ICFP 2023). */
#ifndef TREES_H
#define TREES_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_DEPTH = 6 };

struct entry {
  int32_t key;
  bool value;
};

/* NULL is the empty tree. A plain search tree is all black. */
struct tree {
  bool red;
  const struct tree *left;
  struct entry entry;
  const struct tree *right;
};

enum bug {
  NO_BUG,
  INSERT_DROPS_TREE,
  INSERT_NEVER_RIGHT,
  INSERT_KEEPS_VALUE,
  DELETE_DROPS_PATH,
  DELETE_WRONG_SIDE,
  UNION_APPENDS,
  UNION_APPENDS_BY_ROOT,
  UNION_LOSES_BIAS,
  INSERT_BLACK_LEAF,
  INSERT_LEFT_UNBALANCED,
  INSERT_RIGHT_UNBALANCED,
  ROTATE_SWAPS_OUTER,
  ROTATE_SWAPS_INNER,
  DELETE_RED_ROOT,
  REBALANCE_LEFT_COLOR,
  REBALANCE_RIGHT_COLOR,
  JOIN_REDS_COLOR,
  JOIN_BLACKS_COLOR,
};

enum operation { INSERT, DELETE, UNION };
enum property_kind { VALID, POST, MODEL };

/* One bug paired with one property. The environment variable WORKLOAD names it. */
struct task {
  bool red_black;
  enum bug bug;
  enum operation operation;
  enum property_kind property;
};
extern struct task task;

struct input {
  const struct tree *tree, *other;
  struct entry entry;
  int32_t probe;
};

/* Nodes last until reset_nodes. */
const struct tree *make_node(bool red, const struct tree *left, struct entry entry,
                             const struct tree *right);
void reset_nodes(void);

const struct tree *bst_insert(const struct tree *t, struct entry entry);
const struct tree *bst_delete(const struct tree *t, int32_t key);
const struct tree *bst_union(const struct tree *t, const struct tree *u);
const struct tree *rbt_insert(const struct tree *t, struct entry entry);
const struct tree *rbt_delete(const struct tree *t, int32_t key);

bool is_valid(const struct tree *t);
bool property_holds(const struct input *input);

#ifdef __cplusplus
}
#endif
#endif
