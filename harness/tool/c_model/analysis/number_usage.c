#include "tool/c_model/analysis/number_usage.h"

static bool contains_kind(const struct c_node *root, enum c_node_kind kind) {
  FOR_EACH_NODE(node, root) {
    if (node->kind == kind) return true;
  }
  return false;
}

static bool contains_arrow(const struct c_node *root) {
  FOR_EACH_NODE(node, root) {
    if (node->is_arrow) return true;
  }
  return false;
}

/* Returns the whole condition, subscript, argument or statement that `node` is an operand of. */
static const struct c_node *get_full_expression(const struct c_node *node) {
  while (node->parent->kind == NODE_UNARY || node->parent->kind == NODE_BINARY ||
         node->parent->kind == NODE_CONDITIONAL || node->parent->kind == NODE_MEMBER)
    node = node->parent;
  return node;
}

/* Matches `object->member + reference` and `object->member + reference * size`. */
static bool is_member_offset(const struct c_node *reference) {
  const struct c_node *offset = is_left_operand(reference, "*") ? reference->parent : reference;
  return is_binary(offset->parent, "+") && offset->parent->first_child->is_arrow;
}

static unsigned get_check_flags(const struct body_analysis *analysis,
                                const struct c_node *reference, uint32_t parameter_mask) {
  const struct c_node *full = get_full_expression(reference), *statement = full->parent;
  const bool is_branch_condition = statement->condition == full && statement->kind != NODE_LOOP;
  const bool is_loop_clause = statement->kind == NODE_LOOP && statement->body != full;
  const struct c_node *operand = reference;
  while (is_binary(operand->parent, "+ - * / << >>")) operand = operand->parent;

  unsigned flags = 0;
  if (is_branch_condition || is_left_operand(reference, "% & %= &=") ||
      (!is_loop_clause && is_binary(operand->parent, COMPARISON_OPERATORS)))
    flags |= USAGE_CHECKED | (is_binary(operand->parent, RELATIONAL_OPERATORS) ? USAGE_BOUNDED : 0);
  if (!is_branch_condition || statement->kind != NODE_IF) return flags;
  if (!is_left_operand(reference, "== !=") &&
      (contains_arrow(full) || get_number_origins(analysis, full) & ~parameter_mask))
    flags |= USAGE_COMPARED_WITH_VARIABLE;
  if (contains_kind(statement->body, NODE_RETURN) || contains_kind(statement->body, NODE_GOTO))
    flags |= USAGE_IN_GUARD_CLAUSE;
  return flags;
}

void analyze_number(struct body_analysis *analysis, const struct c_node *reference,
                    uint32_t parameter_mask) {
  const struct c_node *full = get_full_expression(reference), *context = full->parent;
  unsigned flags = get_check_flags(analysis, reference, parameter_mask);
  if (is_binary(reference->parent, "*") &&
      contains_kind(get_other_operand(reference), NODE_VARIABLE))
    flags |= USAGE_MULTIPLIED;
  if (context->kind == NODE_DECLARATION && context->initializer != full) flags |= USAGE_ALLOCATES;
  if ((context->kind == NODE_INDEX && !is_first_child(full)) || is_member_offset(reference))
    flags |= USAGE_SUBSCRIPT;
  add_usage_flags(analysis, parameter_mask, flags);
}

static size_t count_references(const struct c_node *root, const struct c_variable *variable) {
  size_t count = 0;
  FOR_EACH_NODE(node, root) count += node->variable == variable;
  return count;
}

/* With the condition i < n, an array that is accessed at 2 * i has more than n elements. */
static void find_strided_pointers(struct body_analysis *analysis, const struct c_node *loop,
                                  uint32_t parameter_mask) {
  if (!is_binary(loop->condition, "<")) return;
  const struct c_node *counter = loop->condition->first_child;
  if (counter->kind != NODE_VARIABLE || counter->next_sibling->first_child) return;
  FOR_EACH_NODE(node, loop->body) {
    if (node->variable != counter->variable || !is_binary(node->parent, "*")) continue;
    const struct c_node *context = get_full_expression(node)->parent;
    if (context->kind != NODE_INDEX) continue;
    FOR_EACH_BIT(i, parameter_mask)
      analysis->body->usages[i].strided_pointers |=
          get_pointer_origins(analysis, context->first_child);
  }
}

void analyze_loop(struct body_analysis *analysis, const struct c_node *loop) {
  const uint32_t parameter_mask = get_number_origins(analysis, loop->initializer) |
                                  get_number_origins(analysis, loop->condition);
  if (!parameter_mask) return;
  size_t counter_reference_count = 0; /* the most references to one counter in the condition */
  uint32_t traversed_pointers = 0;
  FOR_EACH_NODE(node, loop) {
    if (node->kind != NODE_VARIABLE) continue;
    if (is_incremented_or_decremented(node) || is_indexed_array(node) || is_left_operand(node, "+"))
      traversed_pointers |= get_pointer_origins(analysis, node);
    const size_t count =
        is_incremented_or_decremented(node) ? count_references(loop->condition, node->variable) : 0;
    counter_reference_count = GNAW_MAX(counter_reference_count, count);
  }
  bool has_product = false;
  FOR_EACH_NODE(node, loop->condition) has_product |= is_binary(node, "* /");
  if (counter_reference_count) {
    const bool is_counter_squared = has_product && counter_reference_count > 1;
    add_usage_flags(analysis, parameter_mask,
                    is_counter_squared ? USAGE_SQRT_ITERATION_COUNT
                                       : USAGE_ELEMENT_COUNT | USAGE_ITERATION_COUNT);
    add_bounded_pointers(analysis, parameter_mask, traversed_pointers);
  }
  find_strided_pointers(analysis, loop, parameter_mask);
}
