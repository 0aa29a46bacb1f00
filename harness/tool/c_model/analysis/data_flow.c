#include "tool/c_model/analysis/data_flow.h"

#include "tool/support/words.h"

struct variable_state *get_variable_state(const struct body_analysis *analysis,
                                          const struct c_node *node) {
  return node->kind == NODE_VARIABLE ? &analysis->variables[node->variable->index] : nullptr;
}

const struct c_node *get_leftmost_operand(const struct c_node *expression) {
  while (expression->kind == NODE_MEMBER || expression->kind == NODE_INDEX ||
         expression->kind == NODE_BINARY || is_unary(expression, "& ++ --"))
    expression = expression->first_child;
  return expression;
}

/* The address of a struct's member is not an element of the array that holds the struct. */
static uint32_t get_address_origins(const struct body_analysis *analysis,
                                    const struct c_node *object) {
  while (object->kind == NODE_MEMBER && !object->is_arrow) object = object->first_child;
  return get_pointer_origins(analysis, object->kind == NODE_INDEX ? object->first_child : object);
}

uint32_t get_pointer_origins(const struct body_analysis *analysis,
                             const struct c_node *expression) {
  const struct c_node *first = get_child(expression, 0), *second = get_child(expression, 1);
  if (expression->kind == NODE_VARIABLE)
    return expression->variable->is_pointer ? get_variable_state(analysis, expression)->origins : 0;
  if (!expression->is_pointer) return 0;
  if (is_unary(expression, "&")) return get_address_origins(analysis, first);
  if (is_unary(expression, "++ --")) return get_pointer_origins(analysis, first);
  if (is_binary(expression, "+ - += -="))
    return get_pointer_origins(analysis, first->is_pointer ? first : second);
  if (expression->kind == NODE_CONDITIONAL)
    return get_pointer_origins(analysis, second) |
           get_pointer_origins(analysis, get_child(expression, 2));
  const bool returns_first_argument =
      expression->kind == NODE_CALL &&
      matches_any(get_called_name(expression),
                  "strchr strrchr strstr strpbrk memchr strcpy strcat memcpy");
  return returns_first_argument || is_binary(expression, "= ,")
             ? get_pointer_origins(analysis, second)
             : 0;
}

uint32_t get_number_origins(const struct body_analysis *analysis, const struct c_node *expression) {
  uint32_t origins = 0;
  FOR_EACH_NODE(node, expression) {
    if (node->kind == NODE_VARIABLE && !node->variable->is_pointer)
      origins |= get_variable_state(analysis, node)->origins;
  }
  return origins;
}

void add_usage_flags(struct body_analysis *analysis, uint32_t parameters, unsigned flags) {
  FOR_EACH_BIT(i, parameters) {
    struct c_usage *usage = &analysis->body->usages[i];
    const bool was_accessed = usage->flags & (USAGE_READ | USAGE_WRITTEN);
    usage->flags |= was_accessed ? flags & ~USAGE_READ_FIRST : flags;
  }
}

void add_bounded_pointers(struct body_analysis *analysis, uint32_t parameters, uint32_t pointers) {
  FOR_EACH_BIT(i, parameters)
    analysis->body->usages[i].limited_pointers |= pointers & ~(UINT32_C(1) << i);
}

void add_retaining_member(struct body_analysis *analysis, uint32_t parameters, const char *name) {
  FOR_EACH_BIT(i, parameters) {
    string_list *members = &analysis->body->usages[i].retaining_members;
    if (!contains_string(*members, name)) GNAW_PUSH(members, name);
  }
}
