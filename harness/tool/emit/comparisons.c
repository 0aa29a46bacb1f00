#include "tool/emit/comparisons.h"

const char comparison_support_source[] = {
#embed "embedded/mismatch.inc" suffix(, 0)
};

/* The same part of both values, and its path as a format with a %zu for each subscript. */
struct compared_pair {
  const char *actual, *expected;
  const char *path, *subscripts;
};

static struct compared_pair select_member(struct compared_pair pair, const char *member) {
  return (struct compared_pair){
      format_member_access(pair.actual, member), format_member_access(pair.expected, member),
      format_text("%s%s%s", pair.path, *pair.path ? "." : "", member), pair.subscripts};
}

static void emit_test(struct emitter *emitter, struct compared_pair pair, const char *condition) {
  emit_line(emitter, "if (!%s)", condition);
  emit_line(emitter, "  return derived_prepend_path(mismatch, %s%s);",
            *pair.path ? format_text("\"%s\"", pair.path) : "\"%s\", \"\"", pair.subscripts);
}

static void emit_number_comparison(struct emitter *emitter, struct compared_pair pair,
                                   const struct c_type *type) {
  emit_test(emitter, pair,
            format_text("derived_same_%s(mismatch, %s, %s)",
                        type->kind == TYPE_REAL ? "real"
                        : type->is_signed       ? "int"
                                                : "uint",
                        pair.actual, pair.expected));
}

/* `guard` is a condition that ends with &&, or "". */
static void emit_presence_comparison(struct emitter *emitter, struct compared_pair pair,
                                     const char *guard) {
  emit_test(emitter, pair,
            format_text("derived_same_presence(mismatch, %s%s != NULL, %s%s != NULL)", guard,
                        pair.actual, guard, pair.expected));
}

static void emit_value_comparison(struct emitter *emitter, struct compared_pair pair,
                                  const struct c_type *type,
                                  const struct value_constraints *constraints, const char *count);

static void emit_array_comparison(struct emitter *emitter, struct compared_pair pair,
                                  const struct c_type *type,
                                  const struct value_constraints *constraints, const char *count) {
  const char *index = reserve_variable(emitter, "i");
  const struct compared_pair element = {
      format_text("%s[%s]", pair.actual, index), format_text("%s[%s]", pair.expected, index),
      format_text("%s[%%zu]", pair.path), format_text("%s, %s", pair.subscripts, index)};
  const char *condition = constraints->is_null_terminated
                              ? format_text("(%s || %s)", element.actual, element.expected)
                              : format_text("%s < %s", index, count ? count : constraints->max);
  if (type->kind == TYPE_POINTER) {
    emit_presence_comparison(emitter, pair, count ? format_text("%s && ", count) : "");
    condition = format_text("%s && %s", pair.actual, condition);
  }
  emit_line(emitter, "for (size_t %s = 0; %s; %s++) {", index, condition, index);
  emit_value_comparison(emitter, element, type->target, constraints->element, nullptr);
  emit_line(emitter, "}");
  g_hash_table_remove(emitter->variables, index);
}

static const char *format_capacity(const struct c_type *type) {
  return type->kind == TYPE_ARRAY ? format_text("%zu", type->element_count) : "SIZE_MAX";
}

static void emit_member_comparison(struct emitter *emitter, struct compared_pair object,
                                   const struct member_constraints *member) {
  const char *count = nullptr;
  if (member->length_path) {
    const struct compared_pair length = select_member(object, member->length_path);
    if (!member->shares_length) emit_number_comparison(emitter, length, member->length_type);
    if (!member->value->compare_function)
      count = declare_variable(emitter, "const size_t", format_text("%s_count", member->name),
                               format_text("derived_count((long long)%s, %s)", length.actual,
                                           format_capacity(member->type)));
  }
  emit_value_comparison(emitter, select_member(object, member->path), member->type, member->value,
                        count);
}

static void emit_record_comparison(struct emitter *emitter, struct compared_pair pair,
                                   const struct value_constraints *constraints) {
  FOR_EACH(member, constraints->members) {
    if (member->value->kind == VALUE_IGNORED && !member->value->compare_function) continue;
    if (member->conditions.count)
      emit_line(emitter, "if (%s) {", format_member_condition(pair.actual, member));
    emit_member_comparison(emitter, pair, member);
    if (member->conditions.count) emit_line(emitter, "}");
  }
}

/* `count` is code for the length of a sequence that has a length member, or nullptr. */
static void emit_value_comparison(struct emitter *emitter, struct compared_pair pair,
                                  const struct c_type *type,
                                  const struct value_constraints *constraints, const char *count) {
  if (constraints->compare_function) {
    const char *call = format_text("%s(%s, %s", constraints->compare_function,
                                   format_address(pair.actual), format_address(pair.expected));
    emit_test(emitter, pair,
              constraints->takes_mismatch
                  ? format_text("%s, mismatch)", call)
                  : format_text("%s) && !derived_describe(mismatch, \"%s returned false\")", call,
                                constraints->compare_function));
    return;
  }
  const enum value_kind kind =
      constraints->kind == VALUE_STRING && count ? VALUE_BYTES : constraints->kind;
  switch (kind) {
  case VALUE_IGNORED: break;
  case VALUE_OPAQUE:
    emit_test(emitter, pair,
              format_text("(%s == %s || derived_describe(mismatch, \"another address\"))",
                          pair.actual, pair.expected));
    break;
  case VALUE_NUMBER: emit_number_comparison(emitter, pair, type); break;
  case VALUE_STRING: {
    const char *cast = type->target->kind == TYPE_CHAR ? "" : "(const char *)";
    emit_test(emitter, pair,
              format_text("derived_same_string(mismatch, %s%s, %s%s, %s)", cast, pair.actual, cast,
                          pair.expected, format_capacity(type)));
    break;
  }
  case VALUE_BYTES:
    emit_test(emitter, pair,
              format_text("derived_same_bytes(mismatch, %s, %s, %s)", pair.actual, pair.expected,
                          count ? count : constraints->max));
    break;
  case VALUE_ARRAY: emit_array_comparison(emitter, pair, type, constraints, count); break;
  case VALUE_POINTER:
    emit_presence_comparison(emitter, pair, "");
    emit_line(emitter, "if (%s) {", pair.actual);
    pair.actual = format_text("(*%s)", pair.actual);
    pair.expected = format_text("(*%s)", pair.expected);
    emit_value_comparison(emitter, pair, type->target, constraints->element, nullptr);
    emit_line(emitter, "}");
    break;
  case VALUE_RECORD: emit_record_comparison(emitter, pair, constraints); break;
  }
}

void emit_comparison(struct emitter *emitter, const char *actual, const char *expected,
                     const struct c_type *type, const struct value_constraints *constraints) {
  emit_value_comparison(emitter, (struct compared_pair){actual, expected, "", ""}, type,
                        constraints, nullptr);
}
