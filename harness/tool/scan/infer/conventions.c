#include "tool/scan/infer/conventions.h"

static bool is_parameter(const struct c_node *node, const struct scan_function *function,
                         const struct scan_parameter *parameter) {
  return node->kind == NODE_VARIABLE &&
         node->variable->index == (size_t)(parameter - function->parameters.items);
}

static bool frees_member(const struct c_node *statement) {
  FOR_EACH_NODE(node, statement) {
    if (node->kind == NODE_CALL && matches_any(get_called_name(node), "*free* dealloc*") &&
        get_child(node, 1)->kind == NODE_MEMBER)
      return true;
  }
  return false;
}

/* Collects the bits of members on which a free depends, as in `if (p->flags & OWNS) free(p->q)`. */
static void collect_ownership_bits(void *, void *body, void *bits_by_member) {
  FOR_EACH_NODE(branch, ((const struct c_body *)body)->root) {
    if (branch->kind != NODE_IF || !frees_member(branch->body)) continue;
    FOR_EACH_NODE(node, branch->condition) {
      if (node->kind != NODE_MEMBER) continue;
      const long long bits = is_binary(node->parent, "&") ? get_other_operand(node)->value
                             : contains_word(node->text, "own owns owned free") ? -1
                                                                                : 0;
      if (!g_hash_table_contains(bits_by_member, node->text))
        g_hash_table_insert(bits_by_member, (char *)node->text, g_new0(long long, 1));
      *(long long *)g_hash_table_lookup(bits_by_member, node->text) |= bits;
    }
  }
}

static void clear_ownership_bits(GHashTable *bits_by_member, const struct scan_function *function,
                                 struct scan_parameter *parameter) {
  FOR_EACH_NODE(assignment, function->body->root) {
    const struct c_node *member = assignment->first_child;
    if (!is_binary(assignment, "= |= ^=") || member->kind != NODE_MEMBER) continue;
    const long long *bits = g_hash_table_lookup(bits_by_member, member->text);
    FOR_EACH_NODE(node, member->next_sibling) {
      if (bits && is_parameter(node, function, parameter)) parameter->cleared_bits |= *bits;
    }
  }
}

static bool rejects_negative(const struct scan_function *function,
                             const struct scan_parameter *parameter) {
  if (!function->body || !has_usage(parameter, USAGE_IN_GUARD_CLAUSE)) return false;
  FOR_EACH_NODE(node, function->body->root) {
    if (!is_parameter(node, function, parameter) || !is_left_operand(node, "<") ||
        !is_zero_constant(node->next_sibling))
      continue;
    const struct c_node *statement = node->parent->parent;
    while (is_binary(statement, "||")) statement = statement->parent;
    if (statement->kind == NODE_IF) return true;
  }
  return false;
}

/* A value that one method rejects is never in the object, so the others need not handle it. A
 * position or a size is different: that only one method checks it is a bug. */
static void exclude_rejected_values(const struct scan_function *function,
                                    struct scan_parameter *parameter) {
  if (!function->handle || has_usage(parameter, USAGE_NUMBER_MASK) ||
      (parameter->has_range && parameter->max < 0))
    return;
  FOR_EACH(method, function->handle->users) {
    FOR_EACH(other, (*method)->parameters) {
      if (!g_str_equal(other->name, parameter->name) ||
          !g_str_equal(other->type->spelling, parameter->type->spelling) ||
          !rejects_negative(*method, other))
        continue;
      parameter->min = GNAW_MAX(parameter->min, 0);
      if (!parameter->has_range) parameter->max = LLONG_MAX;
      parameter->has_range = true;
    }
  }
}

struct allocation_counts {
  size_t checked, unchecked;
};

static bool ends_process(const struct c_node *statement) {
  FOR_EACH_NODE(node, statement) {
    if (node->kind == NODE_CALL &&
        contains_word(get_called_name(node), "abort exit assert die fatal panic oom"))
      return true;
  }
  return false;
}

/* Whether a branch of `body` tests `target`, and does not end the process. */
static bool is_allocation_checked(const struct c_body *body, const struct c_node *target) {
  FOR_EACH_NODE(branch, body->root) {
    if (branch->kind != NODE_IF && branch->kind != NODE_CONDITIONAL) continue;
    FOR_EACH_NODE(node, branch->condition) {
      if (g_str_equal(node->text, target->text) && node->parent->kind != NODE_MEMBER)
        return !ends_process(branch);
    }
  }
  return false;
}

static void count_allocations(void *, void *body, void *counts_pointer) {
  struct allocation_counts *counts = counts_pointer;
  FOR_EACH_NODE(call, ((const struct c_body *)body)->root) {
    if (call->kind != NODE_CALL || !is_binary(call->parent, "=") ||
        !matches_any(get_called_name(call), "*alloc *allocate *alloc_* *strdup"))
      continue;
    ++*(is_allocation_checked(body, call->parent->first_child) ? &counts->checked
                                                               : &counts->unchecked);
  }
}

void apply_conventions(struct scan_library *library) {
  /* A library that checks most of its allocations means to survive their failure. */
  struct allocation_counts counts = {};
  g_hash_table_foreach(library->program.bodies_by_name, count_allocations, &counts);
  library->handles_failed_allocations = counts.checked > 2 * counts.unchecked;

  g_autoptr(GHashTable) bits_by_member = create_string_table();
  g_hash_table_foreach(library->program.bodies_by_name, collect_ownership_bits, bits_by_member);
  FOR_EACH(each, library->functions) {
    const struct scan_function *function = *each;
    FOR_EACH(parameter, function->parameters) {
      if (!function->body || parameter->is_annotated || parameter->role != ROLE_VALUE ||
          !is_integer_like(parameter->type))
        continue;
      clear_ownership_bits(bits_by_member, function, parameter);
      exclude_rejected_values(function, parameter);
    }
  }
}
