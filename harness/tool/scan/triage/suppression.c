#include "tool/scan/triage/suppression.h"

#include "tool/scan/infer/handles.h"

#include <math.h>

static bool has_called_usage(const struct scan_finding *finding, enum scan_role role,
                             unsigned flags) {
  FOR_EACH(function, finding->called_functions) {
    FOR_EACH(parameter, (*function)->parameters) {
      if (parameter->role == role && parameter->usage.flags & flags) return true;
    }
  }
  return false;
}

static bool has_called_secondary_handle(const struct scan_finding *finding) {
  FOR_EACH(function, finding->called_functions) {
    if (count_handle_inputs(*function) + (*function)->is_constructor > 1) return true;
  }
  return false;
}

static bool has_input_of_unknown_size(const struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role == ROLE_ARRAY && !parameter->paired && !parameter->element_count)
      return true;
  }
  return false;
}

static bool takes_calendar_fields(const struct scan_function *function) {
  if (contains_word(function->name, "year")) return true;
  FOR_EACH(parameter, function->parameters) {
    if (matches_any(parameter->name, "year month") ||
        (g_str_equal(parameter->name, "d") && g_str_equal(function->parameters.items->name, "y")))
      return true;
    if (parameter->role != ROLE_VALUE || get_element(parameter)->kind != TYPE_RECORD) continue;
    FOR_EACH(field, get_element(parameter)->record->fields) {
      if (contains_word(field->name, "mon month hour hours")) return true;
    }
  }
  return false;
}

/* Returns the name of a variable or member that `node` modifies, or nullptr. */
static const char *get_modified_name(const struct c_node *node) {
  const bool is_modified =
      is_incremented_or_decremented(node) || (node->is_arrow && is_left_operand(node, "="));
  const bool has_name = node->variable || node->symbol || node->kind == NODE_MEMBER;
  return is_modified && has_name && !is_unary(node->parent->parent, "*") ? node->text : nullptr;
}

static bool reads_any_name(const struct c_node *condition, GHashTable *names) {
  FOR_EACH_NODE(node, condition) {
    const bool is_subscript = node->parent->kind == NODE_INDEX && !is_first_child(node);
    if (g_hash_table_contains(names, node->text) && !is_subscript && !is_unary(node->parent, "*"))
      return true;
  }
  return false;
}

/* Most assertions state a precondition, but not one on a value that the function has modified. */
static bool is_invariant_assertion(const struct scan_library *library,
                                   const struct scan_finding *finding) {
  const struct c_body *body = finding->function->body;
  if (body && finding->stack.count)
    body =
        g_hash_table_lookup(library->program.bodies_by_name, finding->stack.items->function_name);
  if (!body) return false;
  g_autoptr(GHashTable) modified_names = create_string_table();
  FOR_EACH_NODE(node, body->root) {
    if (get_modified_name(node)) add_to_set(modified_names, get_modified_name(node));
    const struct c_node *failure = get_assertion_failure(node);
    if (failure && strstr(finding->detail, format_text("`%s'", get_child(failure, 1)->text)) &&
        reads_any_name(node->condition, modified_names))
      return true;
  }
  return false;
}

static const char *find_crash_suppression_reason(const struct scan_library *library,
                                                 const struct scan_finding *finding,
                                                 const struct replay_result *replay,
                                                 const struct gnaw_sanitizer_details *details) {
  const struct scan_function *function = finding->function;
  const bool is_bad_free = contains_word(finding->kind, "bad double dealloc");
  if ((details->region_size == DEFAULT_BUFFER_SIZE &&
       (!details->is_before_region || has_input_of_unknown_size(function))) ||
      (has_input_of_unknown_size(function) && g_str_equal(finding->kind, "SEGV")))
    return "the size of a buffer is unknown, and the default was too small";
  if (!replay->is_in_call &&
      (is_bad_free || has_called_usage(finding, ROLE_STRING, USAGE_RETURNED_WITH_OFFSET) ||
       finding->check->rule != RULE_CRASH || !function->body))
    return "the inferred size or owner of its result seems to be wrong";
  if (is_bad_free && (has_called_usage(finding, ROLE_STRING, USAGE_RETAINED) ||
                      has_called_usage(finding, ROLE_ARRAY, USAGE_RETAINED)))
    return "the object seems to take ownership of an argument";
  if (contains_word(finding->kind, "free") && function->is_destructor &&
      has_called_secondary_handle(finding))
    return "one object seems to share memory with another that was passed to it";
  if (g_str_equal(finding->kind, "assertion") && !is_invariant_assertion(library, finding))
    return "the assertion seems to state a precondition";
  if (finding->failing.faulty_step && matches_any(finding->kind, "exit abort"))
    return "it seems to end the process on purpose when an allocation fails";
  if (g_str_equal(finding->kind, "SEGV") ||
      (finding->detail && strstr(finding->detail, "null pointer")))
    FOR_EACH(parameter, function->parameters) {
      if ((parameter->role == ROLE_NULL && !parameter->is_annotated) ||
          parameter->role == ROLE_SETTINGS)
        return format_text("%s may need a pointer that is not NULL", parameter->name);
    }
  if (details->is_null_call && function->effects & EFFECT_STATIC_STATE)
    return "it calls a function pointer that its caller must set";
  if (g_str_equal(finding->kind, "undefined-behavior") && replay->max_magnitude > 2e19)
    return "it takes a real number outside the range of every integer type";
  if (g_str_equal(finding->kind, "undefined-behavior") &&
      contains_word(finding->detail, "overflow") && takes_calendar_fields(function) &&
      !contains_word(function->name, "valid* check"))
    return "it overflows for numbers that are not a date or time";
  if (finding->detail && strstr(finding->detail, "misaligned") && finding->stack.count &&
      !g_str_equal(finding->stack.items->function_name, function->name))
    return "a helper seems to make unaligned accesses on purpose";
  if (contains_word(finding->kind, "memory allocation calloc"))
    return "an argument requests more memory than is available";
  return nullptr;
}

/* Returns the magnitude of an argument above which a timeout may be a finite loop. A loop up to a
 * real does not count: it is endless once rounding absorbs its step. */
static double get_slow_magnitude(const struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role == ROLE_VALUE && parameter->type->kind != TYPE_REAL &&
        parameter->usage.flags & USAGE_ITERATION_COUNT)
      return 20;
  }
  return function->effects & EFFECT_UNKNOWN ? 1e6 : HUGE_VAL;
}

const char *find_suppression_reason(const struct scan_library *library,
                                    const struct scan_finding *finding,
                                    const struct replay_result *replay,
                                    const struct gnaw_sanitizer_details *details) {
  if (finding->rule == RULE_LEAK) {
    FOR_EACH(function, finding->called_functions) {
      if ((*function)->may_transfer_ownership)
        return "it may have transferred ownership of the memory to its caller";
    }
    return nullptr;
  }
  if (finding->function->has_unparsed_precondition && finding->rule != RULE_TIME_ZONE &&
      finding->rule != RULE_LOCALE)
    return "its comment sets a condition that the arguments may not meet";
  if (g_str_equal(finding->kind, "timeout") &&
      replay->max_magnitude > get_slow_magnitude(finding->function))
    return "it may only be slow for a large argument";
  return finding->rule == RULE_CRASH
             ? find_crash_suppression_reason(library, finding, replay, details)
             : nullptr;
}
