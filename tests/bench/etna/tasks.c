/* Pairs each bug with the properties that it breaks. */
#include "trees.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BST = 1, RBT = 2 };
enum { SHAPE = 1 << VALID, CONTENT = 1 << POST | 1 << MODEL };

static const struct {
  const char *name;
  enum bug bug;
  int trees;
  enum operation operation;
  int violated_properties;
} bugs[] = {
    {"insert_drops_tree", INSERT_DROPS_TREE, BST | RBT, INSERT, CONTENT},
    {"insert_never_right", INSERT_NEVER_RIGHT, BST | RBT, INSERT, CONTENT},
    {"insert_keeps_value", INSERT_KEEPS_VALUE, BST | RBT, INSERT, CONTENT},
    {"delete_drops_path", DELETE_DROPS_PATH, BST | RBT, DELETE, CONTENT},
    {"delete_wrong_side", DELETE_WRONG_SIDE, BST | RBT, DELETE, CONTENT},
    {"union_appends", UNION_APPENDS, BST, UNION, SHAPE | CONTENT},
    {"union_appends_by_root", UNION_APPENDS_BY_ROOT, BST, UNION, SHAPE | CONTENT},
    {"union_loses_bias", UNION_LOSES_BIAS, BST, UNION, CONTENT},
    {"insert_black_leaf", INSERT_BLACK_LEAF, RBT, INSERT, SHAPE},
    {"insert_left_unbalanced", INSERT_LEFT_UNBALANCED, RBT, INSERT, SHAPE},
    {"insert_right_unbalanced", INSERT_RIGHT_UNBALANCED, RBT, INSERT, SHAPE},
    {"rotate_swaps_outer", ROTATE_SWAPS_OUTER, RBT, INSERT, SHAPE},
    {"rotate_swaps_inner", ROTATE_SWAPS_INNER, RBT, INSERT, SHAPE},
    {"delete_red_root", DELETE_RED_ROOT, RBT, DELETE, SHAPE},
    {"rebalance_left_color", REBALANCE_LEFT_COLOR, RBT, DELETE, SHAPE},
    {"rebalance_right_color", REBALANCE_RIGHT_COLOR, RBT, DELETE, SHAPE},
    {"join_reds_color", JOIN_REDS_COLOR, RBT, DELETE, SHAPE},
    {"join_blacks_color", JOIN_BLACKS_COLOR, RBT, DELETE, SHAPE},
};

struct task task;

/* Lists the tasks when WORKLOAD is empty. With FIXED set, the task's bug is disabled. */
__attribute__((constructor)) static void select_task(void) {
  static const char *const properties[] = {"valid", "post", "model"};
  const char *selected_name = getenv("WORKLOAD");
  for (int kind = BST; kind <= RBT; kind++)
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++)
      for (enum property_kind property = VALID; property <= MODEL; property++) {
        if (!(bugs[i].trees & kind) || !(bugs[i].violated_properties & 1 << property)) continue;
        char name[80];
        snprintf(name, sizeof name, "%s/%s/%s", kind == BST ? "bst" : "rbt", bugs[i].name,
                 properties[property]);
        if (!selected_name || !*selected_name) puts(name);
        if (!selected_name || strcmp(name, selected_name) != 0) continue;
        const enum bug bug = getenv("FIXED") ? NO_BUG : bugs[i].bug;
        task = (struct task){kind == RBT, bug, bugs[i].operation, property};
        return;
      }
  exit(2);
}
