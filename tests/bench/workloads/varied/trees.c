/* More workloads that take a tree. Each mishandles the one tree that it describes. */
#include "../workload.h"

enum { CONSTANT, VARIABLE, ADD, SUB, MUL, DIV, AND, SHIFT, TREE_KINDS };

static bool is_leaf(const struct node *n) { return n->kind <= VARIABLE; }

static bool is_constant(const struct node *n, int64_t value) {
  return n->kind == CONSTANT && n->value == value;
}

static bool are_equal(const struct node *x, const struct node *y) {
  if (x->kind != y->kind) return false;
  if (is_leaf(x)) return x->value == y->value;
  return are_equal(x->left, y->left) && are_equal(x->right, y->right);
}

static int get_size(const struct node *n) {
  return is_leaf(n) ? 1 : 1 + get_size(n->left) + get_size(n->right);
}

static bool anywhere(const struct node *n, bool (*matches)(const struct node *)) {
  return !is_leaf(n) && (matches(n) || anywhere(n->left, matches) || anywhere(n->right, matches));
}

/* More nodes than a pool has. */
static bool node_pool(const struct node *root) { return get_size(root) <= 400; }

/* a * b + a * c, where a is no leaf and b differs from c. */
static bool is_factorable(const struct node *n) {
  const struct node *x = n->left, *y = n->right;
  return n->kind == ADD && x->kind == MUL && y->kind == MUL && get_size(x->left) >= 5 &&
         are_equal(x->left, y->left) && !are_equal(x->right, y->right);
}

static bool common_factor(const struct node *root) { return !anywhere(root, is_factorable); }

/* Two shifts of one variable whose counts add up to 32, under a mask. */
static bool is_rotation(const struct node *n) {
  const struct node *sum = n->left;
  if (n->kind != AND || !is_constant(n->right, 0xff00ff) || sum->kind != ADD) return false;
  const struct node *x = sum->left, *y = sum->right;
  return x->kind == SHIFT && y->kind == SHIFT && x->left->kind == VARIABLE &&
         are_equal(x->left, y->left) && x->right->kind == CONSTANT && y->right->kind == CONSTANT &&
         x->right->value > 0 && y->right->value > 0 && x->right->value + y->right->value == 32;
}

static bool rotation_idiom(const struct node *root) { return !anywhere(root, is_rotation); }

/* Returns false if the tree has a variable. */
static bool fold(const struct node *n, uint32_t *value) {
  uint32_t a, b;
  *value = (uint32_t)n->value;
  if (is_leaf(n)) return n->kind == CONSTANT;
  if (!fold(n->left, &a) || !fold(n->right, &b)) return false;
  switch (n->kind) {
  case ADD: *value = a + b; break;
  case SUB: *value = a - b; break;
  case MUL: *value = a * b; break;
  case DIV: *value = b ? a / b : 0; break;
  case AND: *value = a & b; break;
  default: *value = a << b % 32; break;
  }
  return true;
}

/* Fifteen nodes or more that fold to the value that marks "unknown". */
static bool folded_marker(const struct node *root) {
  uint32_t value;
  return !fold(root, &value) || get_size(root) < 15 || value != 0xdeadbeef;
}

/* A path of seven subtractions that turns left and right by turns. */
static int zigzag(const struct node *n, bool goes_left) {
  return n->kind == SUB ? 1 + zigzag(goes_left ? n->left : n->right, !goes_left) : 0;
}

static bool is_zigzag(const struct node *n) { return zigzag(n, true) >= 7; }

static bool zigzag_path(const struct node *root) { return !anywhere(root, is_zigzag); }

static void list_variables(const struct node *n, int64_t *names, size_t *count) {
  if (!is_leaf(n)) {
    list_variables(n->left, names, count);
    list_variables(n->right, names, count);
  } else if (n->kind == VARIABLE) {
    size_t index = 0;
    while (index < *count && names[index] != n->value) index++;
    if (index == *count) names[(*count)++] = n->value;
  }
}

/* More than 64 distinct variables. */
static bool many_variables(const struct node *root) {
  int64_t names[1 << MAX_TREE_DEPTH];
  size_t count = 0;
  list_variables(root, names, &count);
  return count <= 64;
}

static bool are_mirrored(const struct node *x, const struct node *y) {
  if (x->kind != y->kind) return false;
  if (is_leaf(x)) return x->value == y->value;
  return are_mirrored(x->left, y->right) && are_mirrored(x->right, y->left);
}

/* A difference of two mirror images that are not equal. */
static bool is_mirror_difference(const struct node *n) {
  return n->kind == SUB && are_mirrored(n->left, n->right) && get_size(n->left) >= 7 &&
         !are_equal(n->left, n->right);
}

static bool mirror_images(const struct node *root) { return !anywhere(root, is_mirror_difference); }

/* Returns the number of leaves, or a negative one if they are not in ascending order. */
static int count_sorted(const struct node *n, int64_t *last) {
  if (!is_leaf(n)) {
    int left = count_sorted(n->left, last);
    return left < 0 ? left : left + count_sorted(n->right, last);
  }
  bool ascents = n->value > *last;
  *last = n->value;
  return ascents ? 1 : -1000;
}

/* Twenty leaves or more in ascending order. */
static bool sorted_leaves(const struct node *root) {
  int64_t last = INT64_MIN;
  return count_sorted(root, &last) < 20;
}

/* Types: constants are numbers, variables are flags, and each operator wants and gives one. */
static int get_type(const struct node *n) {
  if (is_leaf(n)) return n->kind;
  int left = get_type(n->left), expected = n->kind >= AND;
  if (left != expected || get_type(n->right) != (n->kind == SHIFT ? 0 : expected)) return -1;
  return n->kind == DIV || n->kind == AND;
}

static unsigned collect_kinds(const struct node *n) {
  return 1U << n->kind | (is_leaf(n) ? 0 : collect_kinds(n->left) | collect_kinds(n->right));
}

/* A well-typed tree of 31 nodes or more that uses every kind. */
static bool well_typed(const struct node *root) {
  return get_type(root) < 0 || collect_kinds(root) != 255 || get_size(root) < 31;
}

#define I32 {INT32_MIN, INT32_MAX}
const struct workload workloads[] = {
    {"node_pool", 4, {I32}, .tree_holds = node_pool},
    {"common_factor", TREE_KINDS, {I32}, .tree_holds = common_factor},
    {"rotation_idiom", TREE_KINDS, {I32}, .tree_holds = rotation_idiom},
    {"folded_marker", TREE_KINDS, {{0, 1000000}}, .tree_holds = folded_marker},
    {"zigzag_path", TREE_KINDS, {I32}, .tree_holds = zigzag_path},
    {"many_variables", TREE_KINDS, {I32}, .tree_holds = many_variables},
    {"mirror_images", TREE_KINDS, {I32}, .tree_holds = mirror_images},
    {"sorted_leaves", 3, {I32}, .tree_holds = sorted_leaves},
    {"well_typed", TREE_KINDS, {I32}, .tree_holds = well_typed},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
