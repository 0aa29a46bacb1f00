#include "tool/emit/constraints.h"

#include "tool/emit/emitter.h"

struct value_constraints *create_constraints(enum value_kind kind) {
  struct value_constraints *constraints = g_new0(struct value_constraints, 1);
  constraints->kind = kind;
  return constraints;
}

static const char *format_bound(const struct c_type *type, long long bound, bool is_type_limit) {
  const bool has_limit_macro =
      type->bit_count == 16 || type->bit_count == 32 || type->bit_count == 64;
  if (!is_type_limit || !has_limit_macro || bound == 0) return format_text("%lld", bound);
  return format_text("%sINT%zu_%s", type->is_signed ? "" : "U", type->bit_count,
                     bound < 0 ? "MIN" : "MAX");
}

struct value_constraints *constrain_integer(const struct c_type *type, long long min,
                                            long long max) {
  const long long type_max = (long long)GNAW_MIN(get_integer_max(type), LLONG_MAX),
                  type_min = type->is_signed ? -type_max - 1 : 0;
  max = CLAMP(max, type_min, type_max);
  min = CLAMP(min, type_min, max);
  struct value_constraints *constraints = create_constraints(VALUE_NUMBER);
  constraints->min = format_bound(type, min, min == type_min);
  constraints->max = format_bound(type, max, max == type_max);
  return constraints;
}

struct value_constraints *constrain_length(enum value_kind kind, size_t min, size_t max) {
  struct value_constraints *constraints = create_constraints(kind);
  constraints->min = format_text("%zu", min);
  constraints->max = format_text("%zu", max);
  return constraints;
}

const char *format_member_condition(const char *object, const struct member_constraints *member) {
  string_list conjuncts = {};
  FOR_EACH(condition, member->conditions) {
    string_list disjuncts = {};
    FOR_EACH(value, condition->tag_values)
      GNAW_PUSH(&disjuncts,
                format_text("%s == %s", format_member_access(object, condition->tag_path), *value));
    const bool needs_parentheses = disjuncts.count > 1 && member->conditions.count > 1;
    GNAW_PUSH(&conjuncts,
              format_text(needs_parentheses ? "(%s)" : "%s", join_strings(disjuncts, " || ")));
  }
  return join_strings(conjuncts, " && ");
}
