#include "tool/emit/draws.h"

/* The name of a draw must start with a letter. */
static const char *get_draw_name(const char *name) {
  name += strspn(name, "_");
  return g_ascii_isalpha(*name) ? name : "value";
}

const char *format_number_draw(const char *name, const struct c_type *type,
                               const struct value_constraints *constraints) {
  name = get_draw_name(name);
  if (type->kind == TYPE_BOOL) return format_text("gnaw_bool(\"%s\")", name);
  if (constraints->constants.count) {
    const bool is_nameable = is_declarable_type(type) && !(type->record && type->record->scope);
    return format_text("GNAW_ENUM(\"%s\", %s, %s)", name,
                       is_nameable ? type->spelling
                                   : format_text("__typeof__(%s)", constraints->constants.items[0]),
                       join_strings(constraints->constants, ", "));
  }
  const bool is_real = type->kind == TYPE_REAL && !constraints->is_integral;
  const char *generator = is_real           ? (type->bit_count == 32 ? "float" : "double")
                          : type->is_signed ? "int"
                                            : "uint";
  const char *draw =
      format_text("gnaw_%s(\"%s\", %s, %s)", generator, name, constraints->min, constraints->max);
  if (constraints->filter_function)
    return format_text("(%s)%s(%s)", type->spelling, constraints->filter_function, draw);
  return is_real ? draw : format_text("(%s)%s", type->spelling, draw);
}

static const char *format_string_draw(const char *name,
                                      const struct value_constraints *constraints) {
  return format_text(constraints->is_utf8 ? "gnaw_text(\"%s\", %s, %s)"
                                          : "gnaw_string(\"%s\", %s, %s, NULL)",
                     get_draw_name(name), constraints->min, constraints->max);
}

/* `pointer` is code for a pointer to `type`, or nullptr if the type is known to be declarable. */
static const char *get_type_name(const struct c_type *type,
                                 const struct value_constraints *constraints, const char *pointer) {
  if (constraints->type_name) return constraints->type_name;
  return !pointer || (is_declarable_type(type) && type->kind != TYPE_ARRAY)
             ? type->spelling
             : format_text("__typeof__(*%s)", pointer);
}

static const char *declare_allocation(struct emitter *emitter, const char *element_name,
                                      const char *base_name, const char *count) {
  const char *pointer_type = format_pointer_type(element_name);
  return declare_variable(emitter, pointer_type, base_name,
                          format_text("(%s)gnaw_alloc(%s%ssizeof(%s))", pointer_type,
                                      count ? count : "", count ? " * " : "", element_name));
}

/* An array that may be empty limits its own length by the budget. */
static bool has_budgeted_length(const struct value_constraints *constraints) {
  return constraints->is_recursive && constraints->kind == VALUE_ARRAY &&
         g_str_equal(constraints->min, "0");
}

/* Returns the variable that counts the elements. */
static const char *emit_element_draws(struct emitter *emitter, const char *array, const char *name,
                                      const struct c_type *element,
                                      const struct value_constraints *constraints) {
  const char *count = declare_variable(emitter, "size_t", format_text("%s_count", name), "0");
  const char *max = constraints->max;
  const bool is_budgeted = has_budgeted_length(constraints);
  emit_line(emitter, "GNAW_REPEAT(\"%s\", %s, %s) {", get_draw_name(name), constraints->min,
            is_budgeted ? format_text("*budget < %s ? *budget : %s", max, max) : max);
  if (is_budgeted) emit_line(emitter, "if (*budget) --*budget;");
  emit_draw(emitter, format_text("%s[%s]", array, count), "item", element, constraints->element);
  emit_line(emitter, "%s++;", count);
  emit_line(emitter, "}");
  return count;
}

/* `pointer` is as for get_type_name. */
static struct c_expression emit_sequence(struct emitter *emitter, const char *name,
                                         const struct c_type *element,
                                         const struct value_constraints *constraints,
                                         const char *pointer) {
  if (constraints->kind == VALUE_STRING) {
    const char *text =
        declare_variable(emitter, "char *", name, format_string_draw(name, constraints));
    return (struct c_expression){text, element, "char", format_text("strlen(%s)", text), true};
  }
  if (constraints->kind == VALUE_BYTES) {
    const char *buffer =
        declare_variable(emitter, "gnaw_buffer", name,
                         format_text("gnaw_bytes(\"%s\", %s, %s)", get_draw_name(name),
                                     constraints->min, constraints->max));
    return (struct c_expression){format_text("%s.data", buffer), element, "uint8_t",
                                 format_text("%s.size", buffer), false};
  }
  const char *element_name = get_type_name(element, constraints->element, pointer);
  const char *drawn =
      declare_allocation(emitter, element_name, format_text("%s_drawn", name), constraints->max);
  const char *count = emit_element_draws(emitter, drawn, name, element, constraints);
  const char *array =
      declare_allocation(emitter, element_name, name,
                         constraints->is_null_terminated ? format_text("(%s + 1)", count) : count);
  emit_line(emitter, "memcpy(%s, %s, %s * sizeof *%s);", array, drawn, count, array);
  return (struct c_expression){array, element, element_name, count, false};
}

struct c_expression emit_sequence_draw(struct emitter *emitter, const char *name,
                                       const struct c_type *element,
                                       const struct value_constraints *constraints) {
  return emit_sequence(emitter, name, element, constraints, nullptr);
}

/* Returns code for the element count, if `needs_count`. */
static const char *emit_sequence_assignment(struct emitter *emitter, const char *target,
                                            const char *name, const struct c_type *type,
                                            const struct value_constraints *constraints,
                                            bool needs_count) {
  const struct c_type *element = type->target;
  const bool is_string = constraints->kind == VALUE_STRING;
  if (type->kind == TYPE_ARRAY && constraints->kind == VALUE_ARRAY)
    return emit_element_draws(emitter, target, name, element, constraints);
  const struct c_expression sequence =
      is_string && !needs_count
          ? (struct c_expression){.code = format_string_draw(name, constraints)}
          : emit_sequence(emitter, name, element, constraints, target);
  const bool needs_cast = is_string ? element->kind != TYPE_CHAR
                                    : constraints->kind == VALUE_BYTES &&
                                          (element->is_signed || element->kind == TYPE_CHAR);
  if (type->kind == TYPE_POINTER)
    emit_line(emitter, "%s = %s%s;", target, needs_cast ? format_text("(%s)", type->spelling) : "",
              sequence.code);
  else if (sequence.count)
    emit_line(emitter, "memcpy(%s, %s, %s);", target, sequence.code, sequence.count);
  else
    emit_line(emitter, "strcpy(%s%s, %s);", needs_cast ? "(char *)" : "", target, sequence.code);
  return sequence.count;
}

/* Returns code for the element count of a sequence, if `needs_count`. */
static const char *emit_value(struct emitter *emitter, const char *target, const char *name,
                              const struct c_type *type,
                              const struct value_constraints *constraints, bool needs_count) {
  if (constraints->draw_function) {
    emit_line(emitter, "%s(\"%s\", %s%s);", constraints->draw_function, get_draw_name(name),
              format_address(target), constraints->takes_budget ? ", budget" : "");
    return nullptr;
  }
  switch (constraints->kind) {
  case VALUE_IGNORED:
  case VALUE_OPAQUE: break;
  case VALUE_NUMBER:
    emit_line(emitter, "%s = %s;", target, format_number_draw(name, type, constraints));
    break;
  case VALUE_STRING:
  case VALUE_BYTES:
  case VALUE_ARRAY:
    return emit_sequence_assignment(emitter, target, name, type, constraints, needs_count);
  case VALUE_POINTER: {
    const char *pointer = declare_allocation(
        emitter, get_type_name(type->target, constraints->element, target), name, nullptr);
    emit_draw(emitter, format_text("(*%s)", pointer), name, type->target, constraints->element);
    emit_line(emitter, "%s = %s;", target, pointer);
    break;
  }
  case VALUE_RECORD:
    emit_line(emitter, "{");
    emit_line(emitter, "GNAW_GROUP(\"%s\");", get_draw_name(name));
    emit_member_draws(emitter, target, constraints);
    emit_line(emitter, "}");
    break;
  }
  return nullptr;
}

/* Opens the block that a NULL pointer skips, and returns whether there is one. */
static bool open_presence_block(struct emitter *emitter, const char *name,
                                const struct value_constraints *constraints) {
  if (constraints->is_recursive && !has_budgeted_length(constraints))
    emit_line(emitter, "if (gnaw_recurse(\"has_%s\", budget)) {", get_draw_name(name));
  else if (constraints->is_optional)
    emit_line(emitter, "if (gnaw_bool(\"has_%s\")) {", get_draw_name(name));
  else
    return false;
  return true;
}

void emit_draw(struct emitter *emitter, const char *target, const char *name,
               const struct c_type *type, const struct value_constraints *constraints) {
  const bool has_block = open_presence_block(emitter, name, constraints);
  emit_value(emitter, target, name, type, constraints, false);
  if (has_block) emit_line(emitter, "}");
}

static void emit_member_draw(struct emitter *emitter, const char *object,
                             const struct member_constraints *member) {
  struct value_constraints value = *member->value;
  const char *length = format_member_access(object, member->length_path ? member->length_path : "");
  if (member->shares_length) value.min = value.max = format_text("(size_t)%s", length);
  const bool sets_length = member->length_path && !member->shares_length;
  const bool has_block = open_presence_block(emitter, member->name, &value);
  const char *count = emit_value(emitter, format_member_access(object, member->path), member->name,
                                 member->type, &value, sets_length);
  if (sets_length && count)
    emit_line(emitter, "%s = (%s)%s;", length, member->length_type->spelling, count);
  if (member->capacity_path)
    emit_line(emitter, "%s = %s;", format_member_access(object, member->capacity_path), length);
  if (has_block) emit_line(emitter, "}");
}

void emit_member_draws(struct emitter *emitter, const char *object,
                       const struct value_constraints *constraints) {
  FOR_EACH(member, constraints->members) {
    if (member->value->kind <= VALUE_OPAQUE && !member->value->draw_function) continue;
    if (member->conditions.count)
      emit_line(emitter, "if (%s) {", format_member_condition(object, member));
    emit_member_draw(emitter, object, member);
    if (member->conditions.count) emit_line(emitter, "}");
  }
}
