#include "tool/derive/derivation.h"

#include "tool/derive/member_lengths.h"
#include "tool/derive/recursion.h"
#include "tool/derive/union_tags.h"
#include "tool/support/error.h"
#include "tool/support/words.h"

static constexpr size_t DEFAULT_MAX_STRING_LENGTH = 40;
static constexpr size_t DEFAULT_MAX_BYTE_COUNT = 64;
static constexpr size_t DEFAULT_MAX_ELEMENT_COUNT = 16;
static constexpr size_t MAX_FIXED_ELEMENT_COUNT = 4096; /* a case has at most 100,000 draws */
static constexpr size_t MAX_ENUMERATOR_COUNT = 256;     /* the limit of GNAW_ENUM */
static constexpr size_t MAX_RECORD_COUNT = 1000;

struct deriver {
  struct derivation derivation;
  member_annotation_list annotations;
  struct emitter names; /* reserves the generated file-scope names */
  string_list problems;
};

/* The member whose constraints are being derived. */
struct member_site {
  const char *label;      /* "TAG.path" */
  annotation_scope scope; /* of its own members */
  const struct member_annotation *annotation;
  const struct flat_member *length;
  size_t alignment; /* that its address is known to have */
  bool is_element;  /* the role, length and size of the annotation apply to an outer level */
};

static struct value_constraints *
reject_member(struct deriver *deriver, const struct member_site *site, const char *problem) {
  GNAW_PUSH(&deriver->problems, format_text("%s: %s", site->label, problem));
  return create_constraints(VALUE_IGNORED);
}

/* ---- Numbers ------------------------------------------------------------------------------- */

static long long parse_limit(const struct member_site *site, const char *text, long long limit) {
  return text ? parse_annotation_integer(site->annotation->line, text) : limit;
}

static struct value_constraints *
constrain_enum(struct deriver *deriver, const struct member_site *site, const struct c_type *type) {
  struct value_constraints *constraints = create_constraints(VALUE_NUMBER);
  constraints->constants =
      list_enum_values(type, parse_limit(site, site->annotation->min, LLONG_MIN),
                       parse_limit(site, site->annotation->max, LLONG_MAX));
  if (!constraints->constants.count || constraints->constants.count > MAX_ENUMERATOR_COUNT)
    return reject_member(
        deriver, site,
        format_text("it has %zu enumerators, and needs a `from N to M` that leaves "
                    "1 to %zu",
                    constraints->constants.count, MAX_ENUMERATOR_COUNT));
  bool is_listed = !type->record->scope;
  FOR_EACH(record, deriver->derivation.nested_enums) is_listed |= *record == type->record;
  if (!is_listed) GNAW_PUSH(&deriver->derivation.nested_enums, type->record);
  return constraints;
}

static const char *format_real_bound(const char *text) {
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  const char *bound = g_ascii_dtostr(buffer, sizeof buffer, g_ascii_strtod(text, nullptr));
  return g_strdup(strlen(text) < strlen(bound) && strpbrk(text, ".e") ? text : bound);
}

static struct value_constraints *constrain_number(struct deriver *deriver,
                                                  const struct member_site *site,
                                                  const struct c_type *type) {
  const char *min = site->annotation->min, *max = site->annotation->max;
  if (type->kind == TYPE_ENUM) return constrain_enum(deriver, site, type);
  if (type->kind != TYPE_REAL && (type->is_signed || !min))
    return constrain_integer(type, parse_limit(site, min, LLONG_MIN),
                             parse_limit(site, max, LLONG_MAX));
  struct value_constraints *constraints = create_constraints(VALUE_NUMBER);
  if (type->kind == TYPE_REAL) {
    const char *limit = type->bit_count == 32 ? "FLT_MAX" : "DBL_MAX";
    constraints->min = min ? format_real_bound(min) : format_text("-%s", limit);
    constraints->max = max ? format_real_bound(max) : limit;
  } else {
    /* Unsigned bounds may exceed LLONG_MAX. */
    constraints->min = format_text("%lluu", strtoull(min, nullptr, 0));
    constraints->max = format_text("%lluu", strtoull(max, nullptr, 0));
  }
  return constraints;
}

/* ---- Structs ------------------------------------------------------------------------------- */

static const char *reserve_name(struct deriver *deriver, const char *verb, const char *name) {
  const char *first_name = deriver->derivation.requested_names.items[0];
  return reserve_variable(&deriver->names,
                          g_str_equal(name, first_name)
                              ? format_text("derived_%s_%s", verb, name)
                              : format_text("derived_%s_%s_%s", verb, first_name, name));
}

static struct derived_record *add_record(struct deriver *deriver, const struct c_type *type,
                                         const char *name, bool is_requested) {
  FOR_EACH(record, deriver->derivation.records) {
    if ((*record)->type->record == type->record) return *record;
  }
  if (deriver->derivation.records.count == MAX_RECORD_COUNT)
    raise_error("the types use more than %zu structs", MAX_RECORD_COUNT);
  struct derived_record *record = g_new(struct derived_record, 1);
  const bool takes_budget = contains_recursive_type(type);
  *record = (struct derived_record){
      .name = name,
      .type_name = type->record->scope ? reserve_name(deriver, "type", name) : type->spelling,
      .type = type,
      .draw_function = is_requested && !takes_budget ? format_text("draw_%s", name)
                                                     : reserve_name(deriver, "draw", name),
      .compare_function = reserve_name(deriver, "compare", name),
      .takes_budget = takes_budget};
  GNAW_PUSH(&deriver->derivation.records, record);
  return record;
}

static struct value_constraints *
constrain_type(struct deriver *deriver, const struct member_site *site, const struct c_type *type);

/* With both functions, or with a draw function for a pointer, any type is acceptable. */
static struct value_constraints *constrain_with_overrides(struct deriver *deriver,
                                                          const struct member_site *site,
                                                          const struct c_type *type,
                                                          typeof(constrain_type) *constrain) {
  const struct member_annotation *annotation = site->annotation;
  const size_t problem_count = deriver->problems.count;
  struct value_constraints *constraints =
      annotation->role == MEMBER_IGNORED ? create_constraints(VALUE_IGNORED)
      : annotation->role == MEMBER_NULL ||
              (annotation->draw_function && annotation->compare_function)
          ? create_constraints(VALUE_OPAQUE)
          : constrain(deriver, site, type);
  if (annotation->draw_function) {
    if (deriver->problems.count > problem_count && type->target && type->kind != TYPE_ARRAY) {
      deriver->problems.count = problem_count;
      constraints->kind = VALUE_OPAQUE;
    }
    constraints->draw_function = annotation->draw_function;
    constraints->takes_budget = constraints->is_recursive = false;
  }
  if (annotation->compare_function) {
    constraints->compare_function = annotation->compare_function;
    constraints->takes_mismatch = false;
  }
  constraints->is_optional = annotation->is_optional;
  return constraints;
}

static struct value_constraints *constrain_member(struct deriver *deriver,
                                                  const struct member_site *parent,
                                                  const struct flat_member *member) {
  const struct member_site site = {.label = format_text("%s.%s", parent->label, member->path),
                                   .scope = enter_member(parent->scope, member->path),
                                   .annotation = member->annotation,
                                   .length = member->length,
                                   .alignment = parent->alignment};
  if (member->problem) return reject_member(deriver, &site, member->problem);
  if (member->type->is_const && member->annotation->role != MEMBER_IGNORED)
    return reject_member(deriver, &site, "it is const, so it needs `ignored`");
  /* A capacity is a property of the allocation, not of the value. */
  if (member->is_capacity) return create_constraints(VALUE_IGNORED);
  return constrain_with_overrides(deriver, &site, member->type, constrain_type);
}

/* An integer tag with no range takes the values that select a member. */
static void constrain_integer_tag(struct value_constraints *constraints, flat_member_list members,
                                  const struct flat_member *tag) {
  if (tag->type->kind != TYPE_INTEGER || tag->annotation->min) return;
  FOR_EACH(member, members) {
    FOR_EACH(condition, member->conditions) {
      FOR_EACH(value, condition->tag_values) {
        if (g_str_equal(condition->tag_path, tag->path) &&
            !contains_string(constraints->constants, *value))
          GNAW_PUSH(&constraints->constants, *value);
      }
    }
  }
}

/* The member that sets a shared length must limit it for the members that follow. */
static void share_length(struct value_constraints *record, struct member_constraints *member) {
  FOR_EACH(first, record->members) {
    if (g_strcmp0(first->length_path, member->length_path) != 0 ||
        first->conditions.items != member->conditions.items)
      continue;
    member->shares_length = true;
    if (first->value->max && member->value->max &&
        strtoull(member->value->max, nullptr, 10) < strtoull(first->value->max, nullptr, 10))
      first->value->max = member->value->max;
    if (first->value->kind == VALUE_ARRAY)
      first->value->is_recursive |= member->value->is_recursive;
    member->value->is_recursive = member->value->is_utf8 = false;
    return;
  }
}

static struct value_constraints *constrain_members(struct deriver *deriver,
                                                   const struct member_site *site,
                                                   const struct c_type *type) {
  struct value_constraints *constraints = create_constraints(VALUE_RECORD);
  const flat_member_list members = flatten_record(type->record, deriver->annotations, site->scope);
  pair_length_members(members);
  FOR_EACH(member, members) {
    if (member->is_length) continue;
    struct member_constraints derived = {
        .name = member->name,
        .path = member->path,
        .type = member->type,
        .value = constrain_member(deriver, site, member),
        .conditions = member->conditions,
        .length_path = member->length ? member->length->path : nullptr,
        .capacity_path = member->capacity ? member->capacity->path : nullptr,
        .length_type = member->length ? member->length->type : nullptr};
    constrain_integer_tag(derived.value, members, member);
    if (member->length) share_length(constraints, &derived);
    GNAW_PUSH(&constraints->members, derived);
  }
  return constraints;
}

/* `outer_scope` has the names of the struct's members within enclosing structs. */
static struct value_constraints *constrain_record_body(struct deriver *deriver, const char *label,
                                                       annotation_scope outer_scope,
                                                       size_t alignment,
                                                       const struct c_type *type) {
  struct annotation_prefix own_prefix = {type->record, ""};
  struct member_site site = {
      .label = label,
      .annotation = find_member_annotation(
          deriver->annotations, (annotation_scope){.items = &own_prefix, .count = 1}, ""),
      .alignment = GNAW_MIN(alignment, type->alignment)};
  FOR_EACH(prefix, outer_scope) GNAW_PUSH(&site.scope, *prefix);
  GNAW_PUSH(&site.scope, own_prefix);
  return constrain_with_overrides(deriver, &site, type, constrain_members);
}

/* A struct is inlined if it has no name, if a packed struct misaligns it, or if annotations apply
 * to only this use of it. */
static struct value_constraints *constrain_record(struct deriver *deriver,
                                                  const struct member_site *site,
                                                  const struct c_type *type) {
  if (!type->alignment)
    return reject_member(
        deriver, site,
        format_text("%s is incomplete; it needs `null` or `drawn-by FUNCTION`", type->spelling));
  if (!is_declarable_type(type) || site->alignment < type->alignment ||
      has_annotations_in(deriver->annotations, site->scope))
    return constrain_record_body(deriver, site->label, site->scope, site->alignment, type);
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a TYPE_RECORD has a `record`. */
  const char *name = type->typedef_name ? type->typedef_name : type->record->name;
  const struct derived_record *record = add_record(deriver, type, name, false);
  struct value_constraints *constraints = create_constraints(VALUE_RECORD);
  constraints->type_name = record->type_name;
  constraints->draw_function = record->draw_function;
  constraints->compare_function = record->compare_function;
  constraints->takes_budget = record->takes_budget;
  constraints->takes_mismatch = true;
  return constraints;
}

/* ---- Pointers and arrays ------------------------------------------------------------------- */

static struct value_constraints *constrain_target(struct deriver *deriver,
                                                  const struct member_site *site,
                                                  const struct c_type *type) {
  struct member_site element_site = *site;
  element_site.is_element = true;
  element_site.length = nullptr;
  if (type->kind == TYPE_POINTER) element_site.alignment = SIZE_MAX;
  struct value_constraints *element = constrain_type(deriver, &element_site, type->target);
  if (element->kind == VALUE_POINTER && element->element->type_name && !type->target->typedef_name)
    element->type_name = format_pointer_type(format_text(
        "%s%s", type->target->target->is_const ? "const " : "", element->element->type_name));
  return element;
}

/* Applies the length member and the annotation to the range from `min` to `max`. `capacity` is the
 * most elements that fit. */
static struct value_constraints *constrain_sequence_length(const struct member_site *site,
                                                           enum value_kind kind, size_t min,
                                                           size_t max, size_t capacity) {
  const struct member_annotation *annotation = site->annotation;
  const struct member_annotation *length = site->length ? site->length->annotation : nullptr;
  if (site->length) capacity = GNAW_MIN(capacity, get_integer_max(site->length->type));
  if (kind == VALUE_STRING && annotation->is_utf8 && capacity < SIZE_MAX) capacity /= 4;
  if (length && length->min) {
    annotation = length;
    min = (size_t)GNAW_MAX(parse_annotation_integer(length->line, length->min), 0);
    max = (size_t)GNAW_MAX(parse_annotation_integer(length->line, length->max), 0);
  } else if (annotation->has_length_range && !site->is_element) {
    min = annotation->min_length;
    max = annotation->max_length;
  }
  if (min > capacity)
    reject_word(annotation->line, format_text("%s holds at most %zu, not", site->label, capacity),
                format_text("%zu", min));
  struct value_constraints *constraints = constrain_length(kind, min, GNAW_MIN(max, capacity));
  constraints->is_utf8 = annotation->is_utf8;
  return constraints;
}

static struct value_constraints *constrain_string(const struct member_site *site,
                                                  const struct c_type *type) {
  size_t size = type->element_count;
  if (site->annotation->size && !site->is_element)
    size = size ? GNAW_MIN(size, site->annotation->size) : site->annotation->size;
  return constrain_sequence_length(site, VALUE_STRING, 0,
                                   size ? size - 1 : DEFAULT_MAX_STRING_LENGTH,
                                   size ? size - 1 : SIZE_MAX);
}

static struct value_constraints *constrain_array(struct deriver *deriver,
                                                 const struct member_site *site,
                                                 const struct c_type *type) {
  const struct member_annotation *annotation = site->annotation;
  const bool has_bytes = is_byte_type(type->target) && !annotation->min;
  const bool is_terminated = annotation->is_terminated && !site->is_element;
  const size_t capacity = type->kind == TYPE_ARRAY ? type->element_count : SIZE_MAX;
  const size_t size =
      annotation->size && !site->is_element ? annotation->size : type->element_count;
  const bool is_variable = site->length || is_terminated;
  if (!is_variable && !size)
    return reject_member(deriver, site,
                         "its length is unknown; it needs `array size MEMBER`, `array size N`, "
                         "`value` or `null`");
  if (!is_variable && annotation->has_length_range && !site->is_element)
    reject_word(annotation->line, "an array with no length member does not take", "length");
  const struct c_type *innermost = get_innermost_type(type);
  const size_t element_count =
      type->target->kind == TYPE_ARRAY && innermost->size && !is_byte_type(innermost)
          ? size * (type->target->size / innermost->size)
          : size;
  if (!is_variable && !has_bytes && element_count > MAX_FIXED_ELEMENT_COUNT)
    return reject_member(deriver, site,
                         format_text("it has more than %zu elements; it needs `array size N`, "
                                     "`array size MEMBER` or `ignored`",
                                     MAX_FIXED_ELEMENT_COUNT));
  const size_t default_max = has_bytes ? DEFAULT_MAX_BYTE_COUNT : DEFAULT_MAX_ELEMENT_COUNT;
  struct value_constraints *constraints =
      constrain_sequence_length(site, has_bytes ? VALUE_BYTES : VALUE_ARRAY, is_variable ? 0 : size,
                                size ? size : default_max, capacity);
  if (has_bytes) return constraints;
  constraints->is_null_terminated = is_terminated;
  constraints->element = constrain_target(deriver, site, type);
  constraints->is_recursive = is_recursive_type(type) &&
                              (is_variable || type->target->kind == TYPE_RECORD) &&
                              (type->kind == TYPE_POINTER || type->target->kind == TYPE_POINTER);
  /* The length ends the recursion, so no element is NULL. */
  if (constraints->is_recursive && g_str_equal(constraints->min, "0"))
    constraints->element->is_recursive = false;
  return constraints;
}

static struct value_constraints *constrain_pointer(struct deriver *deriver,
                                                   const struct member_site *site,
                                                   const struct c_type *type) {
  const struct c_record *record = type->target->record;
  const bool is_explicit = site->annotation->role == MEMBER_VALUE;
  if (record && record->is_system && record->name && *record->name == '_' && !is_explicit)
    return reject_member(deriver, site,
                         format_text("%s is private to the system; it needs `null` or "
                                     "`drawn-by FUNCTION`",
                                     type->target->spelling));
  if (is_recursive_type(type) && !is_explicit &&
      contains_word(strrchr(site->label, '.'), "prev previous parent tail last owner"))
    return reject_member(deriver, site,
                         "it seems to point to an object that another member owns; it needs "
                         "`ignored`, or `value` to be drawn as a separate object");
  struct value_constraints *constraints = create_constraints(VALUE_POINTER);
  constraints->element = constrain_target(deriver, site, type);
  constraints->is_recursive = is_recursive_type(type);
  return constraints;
}

static struct value_constraints *
constrain_type(struct deriver *deriver, const struct member_site *site, const struct c_type *type) {
  const struct member_annotation *annotation = site->annotation;
  if (is_number_type(type)) return constrain_number(deriver, site, type);
  if (type->kind == TYPE_RECORD) return constrain_record(deriver, site, type);
  if (type->kind == TYPE_CALLBACK)
    return reject_member(deriver, site,
                         "it is a function pointer; it needs `null` or `drawn-by FUNCTION`");
  if (!type->target)
    return reject_member(deriver, site,
                         format_text("the type %s is not supported; it needs `ignored`, or "
                                     "`drawn-by FUNCTION compared-by FUNCTION`",
                                     type->spelling));
  if (type->kind == TYPE_ARRAY && !type->element_count)
    return reject_member(deriver, site, "it is a flexible array member, so it needs `ignored`");
  const enum member_role role = site->is_element ? MEMBER_INFERRED : annotation->role;
  const bool is_text = type->target->kind == TYPE_CHAR && !annotation->min &&
                       (role == MEMBER_INFERRED || annotation->is_terminated);
  if (role == MEMBER_STRING || is_text) return constrain_string(site, type);
  const bool is_counted =
      site->length || (!site->is_element && (annotation->size || annotation->is_terminated));
  const bool is_single =
      type->kind == TYPE_POINTER && !is_counted &&
      (role == MEMBER_VALUE || (role == MEMBER_INFERRED && type->target->kind == TYPE_RECORD));
  return is_single ? constrain_pointer(deriver, site, type) : constrain_array(deriver, site, type);
}

static const struct c_type *find_requested_type(const struct c_header_index *index,
                                                const char *name) {
  const struct c_type *type = find_named_type(index, name);
  if (!type) raise_error("the header declares no struct or typedef %s", name);
  if (type->kind != TYPE_RECORD) raise_error("%s is not a struct", name);
  if (!type->alignment) raise_error("the header does not define the members of %s", name);
  const char *functions[] = {format_text("draw_%s", name), format_text("check_%s_equal", name)};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(functions); i++)
    if (!add_to_set(index->declared_names, functions[i]))
      raise_error("the header already declares %s; name a typedef of %s instead", functions[i],
                  name);
  return type;
}

struct derivation derive_records(const struct c_header_index *index, string_list names,
                                 member_annotation_list annotations) {
  struct deriver deriver = {
      .derivation = {.requested_names = names, .declared_names = index->declared_names},
      .annotations = annotations,
      .names = create_emitter(index->declared_names, 0)};
  FOR_EACH(name, names) {
    struct derived_record *record =
        add_record(&deriver, find_requested_type(index, *name), *name, true);
    GNAW_PUSH(&deriver.derivation.requested, record);
  }
  for (size_t i = 0; i < deriver.derivation.records.count; i++) {
    struct derived_record *record = deriver.derivation.records.items[i];
    record->constraints =
        constrain_record_body(&deriver, record->name, (annotation_scope){}, SIZE_MAX, record->type);
  }
  if (deriver.problems.count)
    raise_error("cannot draw these members; describe each in a file for --corrections:\n  %s",
                join_strings(deriver.problems, "\n  "));
  return deriver.derivation;
}
