#include "tool/c_model/syntax.h"

#include "tool/support/words.h"

const struct c_node *get_next_node(const struct c_node *node, const struct c_node *root) {
  if (node->first_child) return node->first_child;
  while (node != root && !node->next_sibling) node = node->parent;
  return node == root ? nullptr : node->next_sibling;
}

const struct c_node *get_child(const struct c_node *node, size_t index) {
  static const struct c_node empty = {.text = ""};
  FOR_EACH_CHILD(child, node) {
    if (index-- == 0) return child;
  }
  return &empty;
}

bool is_unary(const struct c_node *node, const char *operators) {
  return node && node->kind == NODE_UNARY && matches_any(node->text, operators);
}

bool is_binary(const struct c_node *node, const char *operators) {
  return node && node->kind == NODE_BINARY && matches_any(node->text, operators);
}

bool is_incremented_or_decremented(const struct c_node *node) {
  return is_unary(node->parent, "++ --") || is_left_operand(node, "+= -=");
}

bool is_updated(const struct c_node *node) {
  return is_incremented_or_decremented(node) || is_left_operand(node, "*= /= %= &= |= ^= <<= >>=");
}

const char *get_called_name(const struct c_node *call) {
  const struct c_node *callee = get_child(call, 0);
  while (is_unary(callee, "*")) callee = callee->first_child;
  const bool has_name =
      callee->kind == NODE_SYMBOL || callee->kind == NODE_VARIABLE || callee->kind == NODE_MEMBER;
  return has_name ? callee->text : "";
}

const struct c_node *get_assertion_failure(const struct c_node *node) {
  if (node->kind != NODE_IF && node->kind != NODE_CONDITIONAL) return nullptr;
  const struct c_node *call = get_child(node, 2);
  return call->kind == NODE_CALL && g_str_equal(get_called_name(call), "__assert_fail") ? call
                                                                                        : nullptr;
}
