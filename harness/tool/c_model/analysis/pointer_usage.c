#include "tool/c_model/analysis/pointer_usage.h"

static bool is_tested_for_zero(const struct c_node *value) {
  const struct c_node *parent = value->parent;
  if (is_binary(parent, "== !=")) return is_zero_constant(get_other_operand(value));
  return is_unary(parent, "!") || is_binary(parent, "&& ||") ||
         (parent->condition == value && parent->kind != NODE_SWITCH);
}

/* Matches `while (value != '\0')`. */
static bool is_terminator_loop_condition(const struct c_node *value) {
  if (!is_left_operand(value, "!=")) return false;
  const struct c_node *terminator = value->next_sibling, *loop = value->parent->parent;
  return is_zero_constant(terminator) && terminator->is_character && loop->kind == NODE_LOOP &&
         loop->condition == value->parent && !g_str_equal(loop->text, "for");
}

const struct c_node *get_outermost_access(const struct c_node *access) {
  while (access->parent->kind == NODE_MEMBER || is_indexed_array(access) ||
         is_unary(access->parent, "*"))
    access = access->parent;
  return access;
}

static void analyze_access(struct body_analysis *analysis, const struct c_node *element,
                           uint32_t pointers) {
  const struct c_node *access = get_outermost_access(element);
  if (is_unary(access->parent, "&")) {
    add_usage_flags(analysis, pointers,
                    element->kind == NODE_INDEX ? USAGE_INDEXED : USAGE_ESCAPES);
  } else if (is_left_operand(access, "=")) {
    /* `*p++ = 0` fills a buffer. */
    const bool is_terminator =
        is_zero_constant(access->next_sibling) && !access->first_child->is_postfix;
    add_usage_flags(analysis, pointers, USAGE_WRITTEN | (is_terminator ? USAGE_TERMINATED : 0));
  } else {
    const struct c_node *value = is_binary(access->parent, "=") ? access->parent : access;
    add_usage_flags(analysis, pointers,
                    USAGE_READ | USAGE_READ_FIRST | (is_updated(access) ? USAGE_WRITTEN : 0) |
                        (is_tested_for_zero(value) ? USAGE_ZERO_TESTED : 0) |
                        (is_terminator_loop_condition(value) ? USAGE_AS_STRING : 0));
  }
}

static void analyze_offset(struct body_analysis *analysis, const struct c_node *offset,
                           uint32_t pointers) {
  add_usage_flags(analysis, pointers, USAGE_INDEXED);
  add_bounded_pointers(analysis, get_number_origins(analysis, offset), pointers);
}

static void analyze_subscript(struct body_analysis *analysis, const struct c_node *subscript,
                              uint32_t pointers) {
  if (subscript->kind != NODE_CONSTANT || subscript->value < 0) {
    analyze_offset(analysis, subscript, pointers);
    FOR_EACH_NODE(node, subscript) {
      if (node->is_arrow) add_usage_flags(analysis, pointers, USAGE_INDEXED_BY_MEMBER);
    }
    return;
  }
  FOR_EACH_BIT(i, pointers) {
    struct c_usage *usage = &analysis->body->usages[i];
    usage->element_count = GNAW_MAX(usage->element_count, (size_t)subscript->value + 1);
  }
}

/* Whether `reference` is tested for NULL, and not in an assertion or to leave the function. */
static bool is_optional_pointer(const struct c_node *reference) {
  if (!is_tested_for_zero(reference)) return false;
  const struct c_node *branch = reference->parent;
  bool selects_null = false;
  for (; branch->kind == NODE_UNARY || branch->kind == NODE_BINARY; branch = branch->parent)
    selects_null ^= is_unary(branch, "!") || is_binary(branch, "==");
  if ((branch->kind != NODE_IF && branch->kind != NODE_CONDITIONAL) ||
      get_assertion_failure(branch))
    return false;
  FOR_EACH_NODE(node, branch->body) {
    if (selects_null && (node->kind == NODE_RETURN || node->kind == NODE_GOTO)) return false;
  }
  return true;
}

void analyze_pointer(struct body_analysis *analysis, const struct c_node *reference,
                     uint32_t pointers) {
  const struct c_node *pointer = reference;
  get_variable_state(analysis, reference)->is_advanced |=
      is_unary(pointer->parent, "++") || is_left_operand(pointer, "+=");
  if (is_optional_pointer(reference)) add_usage_flags(analysis, pointers, USAGE_OPTIONAL);
  if (is_unary(pointer->parent, "++ --")) {
    add_usage_flags(analysis, pointers, USAGE_INDEXED);
    pointer = pointer->parent;
  }
  if (is_binary(pointer->parent, "+") || is_left_operand(pointer, "+=")) {
    do pointer = pointer->parent;
    while (is_left_operand(pointer, "+ -"));
    analyze_offset(analysis, pointer, pointers);
  }
  const struct c_node *parent = pointer->parent;
  if (is_indexed_array(pointer)) analyze_subscript(analysis, get_child(parent, 1), pointers);
  if (is_indexed_array(pointer) || parent->kind == NODE_MEMBER || is_unary(parent, "*"))
    analyze_access(analysis, parent, pointers);
  else if (is_unary(parent, "&") || parent->kind == NODE_INITIALIZER_LIST)
    add_usage_flags(analysis, pointers, USAGE_ESCAPES);
}

void analyze_pointer_pair(struct body_analysis *analysis, const struct c_node *operation) {
  const uint32_t left = get_pointer_origins(analysis, get_child(operation, 0)),
                 right = get_pointer_origins(analysis, get_child(operation, 1));
  add_bounded_pointers(analysis, left, right);
  add_bounded_pointers(analysis, right, left);
}
