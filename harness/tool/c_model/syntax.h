/* The syntax tree of a function body, after macro expansion. It outlives its translation unit, and
 * has no nodes for parentheses and casts. Integer constant expressions are folded. */
#ifndef GNAW_TOOL_C_MODEL_SYNTAX_H
#define GNAW_TOOL_C_MODEL_SYNTAX_H

#include "tool/support/text.h"

/* The comments list the children, which are in source order. */
enum c_node_kind : uint8_t {
  NODE_OTHER,
  NODE_CONSTANT,
  NODE_STRING,
  NODE_VARIABLE,         /* a parameter or a local variable */
  NODE_SYMBOL,           /* a function or a file-scope variable */
  NODE_SIZEOF,           /* none: its operand is not evaluated */
  NODE_MEMBER,           /* object */
  NODE_INDEX,            /* array, subscript */
  NODE_UNARY,            /* operand */
  NODE_BINARY,           /* left, right */
  NODE_CONDITIONAL,      /* condition, then, else */
  NODE_CALL,             /* callee, arguments */
  NODE_INITIALIZER_LIST, /* elements */
  NODE_DECLARATION,      /* array bounds, and the initializer as an assignment */
  NODE_IF,               /* condition, then, optional else */
  NODE_SWITCH,           /* condition, body */
  NODE_LOOP,             /* the clauses that are present, and the body */
  NODE_GOTO,
  NODE_RETURN, /* optional value */
};

struct c_variable {
  size_t index; /* in its function; the parameters come first */
  bool is_pointer, is_static;
  bool is_const; /* it, its elements or its targets */
  size_t element_count;
};

/* One symbol stands for all declarations that link to the same definition. */
struct c_symbol {
  const char *name;
  bool is_function;
  bool is_mutable;                 /* a non-const variable that the library declares */
  struct c_body *body;             /* the definition, or the initializer of a function table */
  const struct c_body *first_user; /* the first function that references it */
  bool is_shared;                  /* a second function references it */
};

struct c_node {
  enum c_node_kind kind;
  bool is_pointer;       /* the type of the expression is a pointer or an array */
  bool is_character;     /* a constant written as a character literal */
  bool is_arrow;         /* a member accessed with -> */
  bool is_postfix;       /* of ++ and -- */
  bool is_single_object; /* a sizeof of a type, a local non-array variable or a dereference */
  const char *text;      /* the name, operator, loop keyword or string content; otherwise "" */
  long long value;
  const struct c_variable *variable; /* of a variable or a declaration */
  struct c_symbol *symbol;
  struct c_node *parent, *first_child, *next_sibling;
  struct c_node *initializer, *condition, *body; /* the clauses of a statement, or nullptr */
};

/* Returns the preorder successor of `node` in the subtree of `root`, or nullptr. */
const struct c_node *get_next_node(const struct c_node *node, const struct c_node *root);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_NODE(node, root)                                                                  \
  for (const struct c_node *node = root; node; node = get_next_node(node, root))
#define FOR_EACH_CHILD(child, node)                                                                \
  for (const struct c_node *child = (node)->first_child; child; child = child->next_sibling)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns an empty NODE_OTHER if there is no child at `index`. */
const struct c_node *get_child(const struct c_node *node, size_t index);

/* `operators` is a space-separated list. `node` may be nullptr. */
bool is_unary(const struct c_node *node, const char *operators);
bool is_binary(const struct c_node *node, const char *operators);

static constexpr char RELATIONAL_OPERATORS[] = "< <= > >=";
static constexpr char COMPARISON_OPERATORS[] = "< <= > >= == !=";

static inline bool is_first_child(const struct c_node *node) {
  return node->parent && node->parent->first_child == node;
}

static inline bool is_left_operand(const struct c_node *node, const char *operators) {
  return is_first_child(node) && is_binary(node->parent, operators);
}

/* `node` is an operand of a binary operator. */
static inline const struct c_node *get_other_operand(const struct c_node *node) {
  return is_first_child(node) ? node->next_sibling : node->parent->first_child;
}

static inline bool is_indexed_array(const struct c_node *node) {
  return is_first_child(node) && node->parent->kind == NODE_INDEX;
}

static inline bool is_zero_constant(const struct c_node *node) {
  return node->kind == NODE_CONSTANT && node->value == 0;
}

/* Whether `node` is the operand of ++ or --, or the target of += or -=. */
bool is_incremented_or_decremented(const struct c_node *node);

/* Whether `node` is the operand of ++ or --, or the target of any compound assignment. */
bool is_updated(const struct c_node *node);

/* Returns the name in `name(...)`, `hooks->name(...)` or `(*name)(...)`, or "". */
const char *get_called_name(const struct c_node *call);

/* If `node` is the expansion of an assert, returns its call of __assert_fail, or else nullptr. The
 * asserted expression is node->condition. */
const struct c_node *get_assertion_failure(const struct c_node *node);

#endif
