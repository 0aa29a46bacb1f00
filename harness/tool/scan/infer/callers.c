#include "tool/scan/infer/callers.h"

static constexpr size_t MAX_EXAMPLE_COUNT = 32;
static constexpr size_t MAX_EXAMPLE_LENGTH = 2000;

struct caller_reader {
  const struct scan_library *library;
  GHashTable *called_functions; /* the set of those whose guard has been read at some call */
};

static void add_example(struct scan_parameter *parameter, const struct c_node *value) {
  if (value->kind == NODE_STRING && *value->text && strlen(value->text) <= MAX_EXAMPLE_LENGTH &&
      parameter->examples.count < MAX_EXAMPLE_COUNT &&
      !contains_string(parameter->examples, value->text))
    GNAW_PUSH(&parameter->examples, value->text);
}

/* `argument` is a literal, or a variable of `body` that is assigned literals. */
static void read_example_argument(struct scan_parameter *parameter, const struct c_body *body,
                                  const struct c_node *argument) {
  add_example(parameter, argument);
  if (argument->kind == NODE_INDEX) argument = argument->first_child;
  if (!argument->variable) return;
  FOR_EACH_NODE(node, body->root) {
    if (node->variable != argument->variable || !is_left_operand(node, "=")) continue;
    add_example(parameter, node->next_sibling);
    if (node->next_sibling->kind == NODE_INITIALIZER_LIST)
      FOR_EACH_CHILD(element, node->next_sibling) add_example(parameter, element);
  }
}

/* Returns the predicate that `condition` requires of the variable `object`, or nullptr. */
static const struct scan_function *find_predicate(const struct scan_library *library,
                                                  const struct c_node *condition,
                                                  const struct c_node *object, bool *is_negated) {
  if (is_binary(condition, "&&")) {
    const struct scan_function *left =
        find_predicate(library, condition->first_child, object, is_negated);
    return left ? left : find_predicate(library, get_child(condition, 1), object, is_negated);
  }
  *is_negated = is_unary(condition, "!");
  if (*is_negated || (is_binary(condition, "> !=") && is_zero_constant(get_child(condition, 1))))
    condition = condition->first_child;
  if (condition->kind != NODE_CALL) return nullptr;
  const struct scan_function *predicate = find_function(library, get_called_name(condition));
  const struct c_node *argument = get_child(condition, 1);
  if (is_unary(argument, "&")) argument = argument->first_child;
  return is_callable(predicate) && predicate->parameters.count == 1 && predicate->object &&
                 !predicate->object->may_modify_handle && is_integer_like(predicate->result.type) &&
                 argument->variable == object->variable
             ? predicate
             : nullptr;
}

/* Returns the predicate on `object` in the nearest condition that encloses `call`, or nullptr. */
static const struct scan_function *find_guard(const struct scan_library *library,
                                              const struct c_node *call,
                                              const struct c_node *object, bool *is_negated) {
  if (is_unary(object, "&")) object = object->first_child;
  for (const struct c_node *node = call; object->variable && node->parent; node = node->parent) {
    const struct c_node *branch = node->parent;
    const struct scan_function *guard =
        branch->body == node && branch->condition && branch->kind != NODE_SWITCH
            ? find_predicate(library, branch->condition, object, is_negated)
            : nullptr;
    if (guard) return guard;
  }
  return nullptr;
}

static bool has_branch(const struct c_body *body) {
  FOR_EACH_NODE(node, body->root) {
    if ((node->kind == NODE_IF || node->kind == NODE_CONDITIONAL) && !get_assertion_failure(node))
      return true;
  }
  return false;
}

/* A predicate that guards every call is a precondition, unless the function has checks of its own.
 */
static void read_guard(const struct caller_reader *reader, struct scan_function *function,
                       const struct c_node *call) {
  if (!function->object || function->object->handle->is_iterator || function->is_destructor ||
      (function->body && has_branch(function->body)))
    return;
  bool is_negated = false;
  const struct scan_function *guard = find_guard(
      reader->library, call,
      get_child(call, 1 + (size_t)(function->object - function->parameters.items)), &is_negated);
  if (guard && guard->object->handle != function->object->handle) guard = nullptr;
  if (g_hash_table_add(reader->called_functions, function)) {
    function->guard = guard;
    function->is_guard_negated = is_negated;
  } else if (function->guard != guard || function->is_guard_negated != is_negated) {
    function->guard = nullptr;
  }
}

static void read_calls(const struct caller_reader *reader, const struct c_body *body,
                       bool is_example) {
  FOR_EACH_NODE(call, body->root) {
    struct scan_function *function =
        call->kind == NODE_CALL ? find_function(reader->library, get_called_name(call)) : nullptr;
    if (!function) continue;
    read_guard(reader, function, call);
    for (size_t i = 0; i < function->parameters.count; i++) {
      struct scan_parameter *parameter = &function->parameters.items[i];
      if (!parameter->type->target) continue;
      parameter->may_be_null |= is_zero_constant(get_child(call, i + 1));
      if (is_example) read_example_argument(parameter, body, get_child(call, i + 1));
    }
  }
}

static void read_library_calls(void *, void *body, void *reader) {
  read_calls(reader, body, false);
}

void learn_from_callers(struct scan_library *library) {
  g_autoptr(GHashTable) called_functions = g_hash_table_new(nullptr, nullptr);
  struct caller_reader reader = {library, called_functions};
  FOR_EACH(body, library->program.examples) read_calls(&reader, *body, true);
  g_hash_table_foreach(library->program.bodies_by_name, read_library_calls, &reader);
}
