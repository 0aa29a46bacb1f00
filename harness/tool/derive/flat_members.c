#include "tool/derive/flat_members.h"

#include "tool/derive/union_tags.h"

struct flattener {
  member_annotation_list annotations;
  annotation_scope scope;
  flat_member_list members;
};

/* The struct or union whose fields are being flattened. */
struct flat_context {
  const struct c_record *record;
  const char *prefix;
  tag_condition_list conditions;
};

/* An anonymous member is represented by its first named one. */
static const struct c_field *get_first_named_field(const struct c_field *field) {
  while (!*field->name && field->type->record->fields.count)
    field = field->type->record->fields.items;
  return field;
}

static const struct member_annotation *find_field_annotation(const struct flattener *flattener,
                                                             const char *prefix,
                                                             const struct c_field *field) {
  return find_member_annotation(flattener->annotations, flattener->scope,
                                format_text("%s%s", prefix, get_first_named_field(field)->name));
}

static tag_condition_list add_condition(tag_condition_list conditions,
                                        struct tag_condition condition) {
  tag_condition_list extended = {};
  FOR_EACH(existing, conditions) {
    if (existing->tag_values.items == condition.tag_values.items) return conditions;
    GNAW_PUSH(&extended, *existing);
  }
  GNAW_PUSH(&extended, condition);
  return extended;
}

static void add_member(struct flattener *flattener, struct flat_context context,
                       const struct c_field *field, const char *problem) {
  GNAW_PUSH(
      &flattener->members,
      (struct flat_member){.name = field->name,
                           .path = format_text("%s%s", context.prefix, field->name),
                           .prefix = context.prefix,
                           .type = field->type,
                           .parent = context.record,
                           .annotation = find_field_annotation(flattener, context.prefix, field),
                           .conditions = context.conditions,
                           .problem = problem});
}

static void flatten_fields(struct flattener *flattener, struct flat_context context,
                           const struct flat_context *outer);

static void flatten_field(struct flattener *flattener, struct flat_context context,
                          const struct c_field *field) {
  const struct member_annotation *annotation =
      find_field_annotation(flattener, context.prefix, field);
  const bool is_anonymous = !*field->name;
  const bool is_union = field->type->kind == TYPE_RECORD && field->type->record->is_union;
  if (annotation->condition.tag_path && !(is_anonymous && is_union))
    context.conditions = add_condition(context.conditions, annotation->condition);
  if (!is_anonymous && (!is_union || overrides_draw(annotation) || annotation->compare_function)) {
    add_member(flattener, context, field, nullptr);
    return;
  }
  const char *prefix =
      is_anonymous ? context.prefix : format_text("%s%s.", context.prefix, field->name);
  flatten_fields(flattener, (struct flat_context){field->type->record, prefix, context.conditions},
                 &context);
}

/* Whether every bit pattern is a valid value of `type`. */
static bool is_plain_data(const struct c_type *type) {
  if (type->kind == TYPE_ARRAY) return is_plain_data(type->target);
  if (type->kind != TYPE_RECORD)
    return type->kind == TYPE_CHAR || type->kind == TYPE_INTEGER || type->kind == TYPE_REAL;
  FOR_EACH(field, type->record->fields) {
    if (!is_plain_data(field->type)) return false;
  }
  return true;
}

/* Returns the number of bits in `type` that belong to integers. */
static size_t count_integer_bits(const struct c_type *type) {
  if (type->kind == TYPE_ARRAY) return type->element_count * count_integer_bits(type->target);
  if (type->kind != TYPE_RECORD) return type->kind == TYPE_INTEGER ? type->bit_count : 0;
  size_t count = 0;
  FOR_EACH(field, type->record->fields) {
    const size_t field_count = count_integer_bits(field->type);
    count = type->record->is_union ? GNAW_MAX(count, field_count) : count + field_count;
  }
  return count;
}

/* In a union of plain data, an arm whose integers fill it represents every value. */
static const struct c_field *find_covering_arm(const struct c_record *record) {
  size_t size = 0;
  FOR_EACH(arm, record->fields) {
    if (!is_plain_data(arm->type)) return nullptr;
    size = GNAW_MAX(size, arm->type->size);
  }
  FOR_EACH(arm, record->fields) {
    if (count_integer_bits(arm->type) == 8 * size) return arm;
  }
  return nullptr;
}

/* `outer` is the struct that holds the union, or nullptr. */
static void flatten_union(struct flattener *flattener, struct flat_context context,
                          const struct flat_context *outer) {
  GNAW_VECTOR(const struct c_field *) arms = {}; /* those that need a tag */
  string_list claimed = {};
  FOR_EACH(arm, context.record->fields) {
    const struct member_annotation *annotation =
        find_field_annotation(flattener, context.prefix, arm);
    append_strings(&claimed, annotation->condition.tag_values);
    if (annotation->condition.tag_path)
      flatten_field(flattener, context, arm);
    else if (annotation->role != MEMBER_IGNORED)
      GNAW_PUSH(&arms, arm);
  }
  const struct tag_match match =
      outer ? match_union_tag(outer->record, arms.items, arms.count, claimed)
            : (struct tag_match){};
  const struct c_field *only_arm = match.tag || claimed.count ? nullptr
                                   : arms.count == 1          ? arms.items[0]
                                   : arms.count == context.record->fields.count
                                       ? find_covering_arm(context.record)
                                       : nullptr;
  if (only_arm) flatten_field(flattener, context, only_arm);
  for (size_t i = 0; !only_arm && i < arms.count; i++) {
    if (!match.tag || !match.values[i].count) {
      add_member(flattener, context, get_first_named_field(arms.items[i]),
                 "no tag value is known to select this member of a union; it needs "
                 "`if TAG == VALUE` or `ignored`");
      continue;
    }
    struct flat_context arm_context = context;
    arm_context.conditions =
        add_condition(context.conditions,
                      (struct tag_condition){format_text("%s%s", outer->prefix, match.tag->name),
                                             match.values[i]});
    flatten_field(flattener, arm_context, arms.items[i]);
  }
}

static void flatten_fields(struct flattener *flattener, struct flat_context context,
                           const struct flat_context *outer) {
  if (context.record->is_union) {
    flatten_union(flattener, context, outer && !outer->record->is_union ? outer : nullptr);
    return;
  }
  FOR_EACH(field, context.record->fields) flatten_field(flattener, context, field);
}

struct flat_member *find_flat_member(flat_member_list members, const struct flat_member *member,
                                     const char *name) {
  const char *sibling_path = format_text("%s%s", member->prefix, name);
  struct flat_member *top_level = nullptr;
  FOR_EACH(other, members) {
    if (g_str_equal(other->path, sibling_path)) return other;
    if (g_str_equal(other->path, name)) top_level = other;
  }
  return top_level;
}

static bool has_enumerator(const struct c_type *type, const char *name) {
  FOR_EACH(enumerator, type->record->enumerators) {
    if (g_str_equal(enumerator->name, name)) return true;
  }
  return false;
}

/* Checks the `if` of `member`, and replaces the tag as written by its path in every condition. */
static void resolve_condition(flat_member_list members, const struct flat_member *member) {
  const struct member_annotation *annotation = member->annotation;
  const struct tag_condition written = annotation->condition;
  const struct flat_member *tag = find_flat_member(members, member, written.tag_path);
  if (!tag || !is_number_type(tag->type) || tag->type->kind == TYPE_REAL ||
      tag->conditions.count >= member->conditions.count)
    reject_word(annotation->line, "expected an integer or enum member that is always present, not",
                written.tag_path);
  FOR_EACH(value, written.tag_values) {
    if (tag->type->kind == TYPE_ENUM && !has_enumerator(tag->type, *value))
      reject_word(annotation->line, format_text("the type of %s has no enumerator", tag->name),
                  *value);
  }
  FOR_EACH(other, members) {
    FOR_EACH(condition, other->conditions) {
      if (condition->tag_values.items == written.tag_values.items) condition->tag_path = tag->path;
    }
  }
}

flat_member_list flatten_record(const struct c_record *record, member_annotation_list annotations,
                                annotation_scope scope) {
  struct flattener flattener = {.annotations = annotations, .scope = scope};
  flatten_fields(&flattener, (struct flat_context){.record = record, .prefix = ""}, nullptr);
  flat_member_list sorted = {};
  for (size_t depth = 0; sorted.count < flattener.members.count; depth++) {
    FOR_EACH(member, flattener.members) {
      if (member->conditions.count == depth) GNAW_PUSH(&sorted, *member);
    }
  }
  FOR_EACH(member, sorted) {
    if (member->annotation->condition.tag_path) resolve_condition(sorted, member);
  }
  return sorted;
}
