#include "tool/c_model/analysis/analyzer.h"

#include "tool/c_model/analysis/libc_functions.h"
#include "tool/c_model/analysis/number_usage.h"
#include "tool/c_model/analysis/pointer_usage.h"
#include "tool/support/words.h"

static constexpr size_t MAX_INHERITED_CONSTANTS = 64;

/* Returns the analyzed definition of the function that `node` calls directly, or nullptr. */
static const struct c_body *analyze_callee(const struct c_node *node) {
  const struct c_symbol *symbol = node->kind == NODE_CALL ? node->first_child->symbol : nullptr;
  if (!symbol || !symbol->is_function || !symbol->body) return nullptr;
  analyze_body(symbol->body);
  return symbol->body;
}

static bool is_allocation(const struct body_analysis *analysis, const struct c_node *expression) {
  const struct variable_state *variable = get_variable_state(analysis, expression);
  if (variable) return variable->holds_allocation && !variable->is_retained;
  if (is_binary(expression, "+ -") || is_unary(expression, "++ --"))
    return expression->is_pointer && is_allocation(analysis, expression->first_child);
  if (is_binary(expression, "= ,")) return is_allocation(analysis, get_child(expression, 1));
  if (expression->kind == NODE_CONDITIONAL)
    return is_allocation(analysis, get_child(expression, 1)) ||
           is_allocation(analysis, get_child(expression, 2));
  if (expression->kind != NODE_CALL) return false;
  const struct c_body *callee = analyze_callee(expression);
  if (!callee && matches_any(get_called_name(expression), "memcpy memmove memset strcpy strncpy"))
    return is_allocation(analysis, get_child(expression, 1));
  return callee ? callee->returns_allocation
                : matches_any(get_called_name(expression), "*alloc *allocate reallocarray *dup");
}

static void add_buffer_length(struct c_body *body, size_t length) {
  body->max_buffer_length = GNAW_MAX(body->max_buffer_length, length);
}

static void add_effects(struct c_body *body, unsigned effects, const char *function_name) {
  body->effects |= effects;
  if (effects & EFFECT_IO && !body->io_function) body->io_function = function_name;
}

/* ---- Assignments --------------------------------------------------------------------------- */

static void analyze_assignment(struct body_analysis *analysis, const struct c_node *assignment) {
  const struct c_node *left = assignment->first_child, *right = left->next_sibling,
                      *base = get_leftmost_operand(left);
  while (is_unary(base, "*")) base = get_leftmost_operand(base->first_child);
  struct variable_state *target = get_variable_state(analysis, base),
                        *source = get_variable_state(analysis, get_leftmost_operand(right));
  const bool is_automatic = target && !base->variable->is_static,
             is_pointer = target && base->variable->is_pointer,
             is_new = is_allocation(analysis, right);
  const uint32_t pointers = get_pointer_origins(analysis, right);
  if (is_automatic && base == left) {
    target->holds_allocation |= is_new;
    target->origins |= is_pointer ? pointers : get_number_origins(analysis, right);
    return;
  }
  if (is_automatic && !is_pointer) {
    add_usage_flags(analysis, pointers, USAGE_ESCAPES);
    return;
  }
  add_usage_flags(analysis, pointers, USAGE_RETAINED);
  if (left->kind == NODE_MEMBER) add_retaining_member(analysis, pointers, left->text);
  if (is_new && is_pointer) add_usage_flags(analysis, target->origins, USAGE_RECEIVES_ALLOCATION);
  if (source && !(target && target->holds_allocation)) source->is_retained = true;
}

/* ---- Calls --------------------------------------------------------------------------------- */

struct call_analysis {
  const struct c_body *callee;
  const struct libc_function *libc;
  /* The origins of each argument. */
  uint32_t pointers[MAX_PARAMETER_COUNT], numbers[MAX_PARAMETER_COUNT], all_pointers;
  const struct c_node *object_size; /* set if a mem* function handles a single object */
};

/* A call through a pointer is assumed to be to an allocator hook if its name says so. */
static const char *get_hook_equivalent(const char *name) {
  if (matches_any(name, "*free* dealloc*")) return "free";
  if (matches_any(name, "*realloc*")) return "realloc";
  return matches_any(name, "*alloc*") ? "malloc" : "";
}

static void merge_pointer_usage(struct body_analysis *analysis, uint32_t pointers,
                                struct c_usage usage) {
  add_usage_flags(analysis, pointers,
                  usage.flags & ~(USAGE_NUMBER_MASK | USAGE_RETURNED | USAGE_RETURNED_WITH_OFFSET));
  FOR_EACH_BIT(i, pointers) {
    struct c_usage *merged = &analysis->body->usages[i];
    merged->element_count = GNAW_MAX(merged->element_count, usage.element_count);
    merged->copied_size = GNAW_MAX(merged->copied_size, usage.copied_size);
  }
  FOR_EACH(member, usage.retaining_members) add_retaining_member(analysis, pointers, *member);
}

/* Matches `if (copy != original) free(copy)`, where `copy` may have received an allocation. */
static bool is_own_copy(const struct body_analysis *analysis, const struct c_node *argument) {
  const struct variable_state *variable = get_variable_state(analysis, argument);
  if (!variable || !variable->holds_allocation) return false;
  for (const struct c_node *node = argument; node; node = node->parent) {
    if (node->kind != NODE_IF) continue;
    FOR_EACH_NODE(operand, node->condition) {
      if (operand->variable == argument->variable && is_binary(operand->parent, "!=") &&
          get_other_operand(operand)->variable)
        return true;
    }
  }
  return false;
}

static void analyze_argument(struct body_analysis *analysis, const struct call_analysis *call,
                             const struct c_node *argument, size_t index) {
  const uint32_t numbers = call->numbers[index], pointers = call->pointers[index];
  struct c_usage usage = {.flags = call->libc ? get_libc_usage(call->libc, index) : USAGE_ESCAPES};
  if (call->callee && index < call->callee->parameter_names.count)
    usage = call->callee->usages[index];
  if (call->callee && call->callee->state == BODY_IN_ANALYSIS && numbers)
    usage.flags |= USAGE_ELEMENT_COUNT | USAGE_ITERATION_COUNT;
  if (call->object_size && usage.flags & USAGE_INDEXED)
    usage = (struct c_usage){.flags = (usage.flags & ~USAGE_INDEXED) | USAGE_COPIED,
                             .copied_size = (size_t)call->object_size->value};

  /* memcpy(slot, &pointer, sizeof pointer) stores the pointer, and does not access its target. */
  if (call->object_size && is_unary(argument, "&") && argument->first_child->variable)
    usage = (struct c_usage){.flags = pointers && index ? USAGE_RETAINED : 0};
  if (usage.flags & USAGE_FREED && is_own_copy(analysis, argument)) usage.flags &= ~USAGE_FREED;
  struct variable_state *variable = get_variable_state(analysis, get_leftmost_operand(argument));
  if (variable && usage.flags & USAGE_RETAINED) variable->is_retained = true;
  if (variable && call->libc && is_unary(argument, "&") && usage.flags & USAGE_RECEIVES_ALLOCATION)
    variable->holds_allocation = true;

  if (!argument->variable) usage.flags &= ~USAGE_OPTIONAL;
  merge_pointer_usage(analysis, pointers, usage);
  add_usage_flags(analysis, numbers, usage.flags & USAGE_NUMBER_MASK);
  if (call->libc && usage.flags & USAGE_ELEMENT_COUNT) {
    const bool limits_first_only =
        call->libc->parameters[1] == 'n' || usage.flags & USAGE_AS_CAPACITY;
    add_bounded_pointers(analysis, numbers,
                         limits_first_only ? call->pointers[0] : call->all_pointers);
  }
  FOR_EACH_BIT(i, usage.limited_pointers)
    add_bounded_pointers(analysis, numbers | pointers, call->pointers[i]);
}

static void analyze_call(struct body_analysis *analysis, const struct c_node *node) {
  struct c_body *body = analysis->body;
  const struct c_symbol *symbol = node->first_child->symbol;
  const bool is_direct = symbol && symbol->is_function;
  const char *name = is_direct ? symbol->name : get_hook_equivalent(get_called_name(node));
  struct call_analysis call = {.callee = analyze_callee(node)};
  if (!call.callee) call.libc = find_called_libc_function(node, name);
  if (call.libc)
    add_effects(body, call.libc->effects, name);
  else if (!call.callee && is_direct)
    add_effects(body, EFFECT_UNKNOWN | (suggests_io(name) ? EFFECT_IO : 0), name);

  const struct c_node *first = get_child(node, 1), *size = get_child(node, 3);
  if (g_str_equal(name, "free") && first->kind == NODE_MEMBER)
    GNAW_PUSH(&body->freed_members, first->text);
  if (matches_any(name, "free realloc memmove qsort")) body->effects |= EFFECT_STORES;
  if (g_str_equal(name, "malloc") && first->value > 0)
    add_buffer_length(body, (size_t)first->value);
  if (call.libc && g_str_has_prefix(name, "mem") &&
      (size->kind == NODE_CONSTANT || size->is_single_object))
    call.object_size = size;

  size_t count = 0;
  for (const struct c_node *argument = node->first_child->next_sibling;
       argument && count < MAX_PARAMETER_COUNT; argument = argument->next_sibling, count++) {
    call.all_pointers |= call.pointers[count] = get_pointer_origins(analysis, argument);
    if (!call.pointers[count]) call.numbers[count] = get_number_origins(analysis, argument);
  }
  for (size_t i = 0; i < count; i++) analyze_argument(analysis, &call, get_child(node, i + 1), i);
}

/* ---- Results and effects ------------------------------------------------------------------- */

static void analyze_returned_value(struct body_analysis *analysis, const struct c_node *value) {
  struct c_body *body = analysis->body;
  if (value->kind == NODE_CONDITIONAL) {
    /* The first branch is usually the success, which a function otherwise returns last. */
    analyze_returned_value(analysis, get_child(value, 2));
    analyze_returned_value(analysis, get_child(value, 1));
    return;
  }
  const struct c_body *callee = analyze_callee(value);
  if (is_binary(value, COMPARISON_OPERATORS) || is_binary(value, "&& ||") || is_unary(value, "!")) {
    GNAW_PUSH(&body->returned_constants, 1);
  } else if (value->kind == NODE_CONSTANT) {
    GNAW_PUSH(&body->returned_constants, value->value);
  } else if (callee && callee != body) {
    body->returns_variable |= callee->returns_variable;
    FOR_EACH(constant, callee->returned_constants) {
      if (body->returned_constants.count < MAX_INHERITED_CONSTANTS)
        GNAW_PUSH(&body->returned_constants, *constant);
    }
  } else {
    body->returns_variable = true;
  }
  body->returns_allocation |= is_allocation(analysis, value);
  const struct c_node *base = get_leftmost_operand(value);
  const struct variable_state *variable = get_variable_state(analysis, base);
  const bool has_offset =
      variable && (variable->is_advanced || is_left_operand(base, "+") || is_indexed_array(base));
  add_usage_flags(analysis, get_pointer_origins(analysis, value),
                  USAGE_RETURNED | (has_offset ? USAGE_RETURNED_WITH_OFFSET : 0));
}

/* Matches a xorshift step, or the multiplier of a well-known pseudorandom generator. */
static bool is_random_generator_step(const struct c_node *node) {
  static constexpr long long multipliers[] = {
      1103515245, 6364136223846793005, 1664525,   22695477, 214013, 48271, 16807,
      69069,      2685821657736338717, 1812433253};
  for (size_t i = 0; node->kind == NODE_CONSTANT && i < GNAW_ARRAY_LENGTH(multipliers); i++)
    if (node->value == multipliers[i]) return true;
  if (!is_binary(node, "^=") || !is_binary(get_child(node, 1), "<< >>")) return false;
  const struct c_node *state = node->first_child, *shifted = state->next_sibling->first_child;
  return !state->first_child && g_str_equal(state->text, shifted->text);
}

static bool has_fixed_precision_format(const char *text) {
  for (const char *format = text; (format = strstr(format, "%.")); format++)
    if (g_ascii_isdigit(format[2]) && format[3] == 'f') return true;
  return false;
}

/* A function whose address is taken may be called anywhere, so every reference has its effects. */
static void analyze_symbol(struct c_body *body, const struct c_node *node) {
  const struct c_symbol *symbol = node->symbol;
  if (symbol->body) {
    analyze_body(symbol->body);
    add_effects(body, symbol->body->effects, symbol->body->io_function);
    add_buffer_length(body, symbol->body->max_buffer_length);
  } else if (!symbol->is_mutable && (symbol->is_function || g_str_equal(symbol->name, "stdin"))) {
    const struct libc_function *libc = find_called_libc_function(node->parent, symbol->name);
    if (libc) add_effects(body, libc->effects, symbol->name);
  }
  if (!symbol->is_mutable) return;
  body->effects |= EFFECT_STATIC_STATE;
  const bool may_be_modified = is_left_operand(node, "=") || is_updated(node) ||
                               is_indexed_array(node) || is_unary(node->parent, "&") ||
                               (node->parent->kind == NODE_MEMBER && !node->parent->is_arrow);
  if (symbol->is_shared && may_be_modified) body->effects |= EFFECT_SHARED_STATE;
}

static void analyze_variable(struct body_analysis *analysis, const struct c_node *node) {
  const uint32_t origins = get_variable_state(analysis, node)->origins;
  const struct c_node *declaration = is_left_operand(node, "=") ? node->parent->parent : node;
  if (!origins || declaration->kind == NODE_DECLARATION) return;
  (node->variable->is_pointer ? analyze_pointer : analyze_number)(analysis, node, origins);
}

static void analyze_node(struct body_analysis *analysis, const struct c_node *node) {
  struct c_body *body = analysis->body;
  if (is_random_generator_step(node)) body->effects |= EFFECT_RANDOM;
  switch (node->kind) {
  case NODE_VARIABLE: analyze_variable(analysis, node); break;
  case NODE_SYMBOL: analyze_symbol(body, node); break;
  case NODE_CALL: analyze_call(analysis, node); break;
  case NODE_MEMBER: {
    const struct c_node *access = get_outermost_access(node);
    if (node->is_arrow && (is_left_operand(access, "=") || is_updated(access)))
      body->effects |= EFFECT_STORES;
    break;
  }
  case NODE_LOOP: analyze_loop(analysis, node); break;
  case NODE_RETURN:
    if (node->first_child) analyze_returned_value(analysis, node->first_child);
    break;
  case NODE_STRING:
    if (has_fixed_precision_format(node->text)) body->effects |= EFFECT_ROUNDS;
    break;
  case NODE_BINARY:
    if (is_binary(node, "/ /= % %=")) body->effects |= EFFECT_DIVIDES;
    if (is_binary(node, COMPARISON_OPERATORS) || is_binary(node, "-"))
      analyze_pointer_pair(analysis, node);
    break;
  case NODE_DECLARATION:
    if (node->variable->is_const) break;
    if (node->variable->is_static) body->effects |= EFFECT_STATIC_STATE;
    add_buffer_length(body, node->variable->element_count);
    break;
  default: break;
  }
}

void analyze_body(struct c_body *body) {
  if (body->state != BODY_UNANALYZED) return;
  body->state = BODY_IN_ANALYSIS;
  struct body_analysis analysis = {body, g_new0(struct variable_state, body->variable_count)};
  for (size_t i = 0; i < GNAW_MIN(body->parameter_names.count, MAX_PARAMETER_COUNT); i++)
    analysis.variables[i].origins = UINT32_C(1) << i;
  FOR_EACH_NODE(node, body->root) {
    if (is_binary(node, "=")) analyze_assignment(&analysis, node);
  }
  FOR_EACH_NODE(node, body->root) analyze_node(&analysis, node);
  g_free(analysis.variables);
  body->state = BODY_ANALYZED;
}
