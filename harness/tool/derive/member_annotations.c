#include "tool/derive/member_annotations.h"

#include "base/value_syntax.h"
#include "tool/support/words.h"

static constexpr long long MAX_ANNOTATED_LENGTH = 1 << 20;

/* Looks through anonymous members. */
static const struct c_field *find_field(const struct c_record *record, const char *name) {
  FOR_EACH(field, record->fields) {
    const struct c_field *found = *field->name ? field : find_field(field->type->record, name);
    if (found && g_str_equal(found->name, name)) return found;
  }
  return nullptr;
}

static struct c_field resolve_member(const struct annotation_line *line,
                                     const struct c_type *type) {
  struct c_field field = {.name = line->subject, .type = type};
  for (char **name = g_strsplit(line->member ? line->member : "", ".", -1); *name; name++) {
    const struct c_record *record = get_innermost_type(field.type)->record;
    const struct c_field *member = record ? find_field(record, *name) : nullptr;
    if (!member) reject_word(line, format_text("%s has no member", field.name), *name);
    field = *member;
  }
  return field;
}

static bool is_indirect(const struct c_type *type) {
  return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

static bool is_valid_role(const struct c_type *type, enum member_role role) {
  if (role == MEMBER_STRING)
    return is_indirect(type) && is_byte_type(type->target) && type->target->kind != TYPE_VOID;
  if (role == MEMBER_ARRAY) return is_indirect(type);
  return role != MEMBER_NULL || type->kind == TYPE_POINTER || type->kind == TYPE_CALLBACK;
}

static const char *take_identifier(struct annotation_line *line, const char *pattern) {
  const char *word = take_word(line);
  if (!g_regex_match_simple(pattern, word, 0, 0)) reject_word(line, "expected a name, not", word);
  return word;
}

static long double parse_bound(const struct annotation_line *line, const char *word,
                               const struct c_type *type) {
  bool is_negative;
  uint64_t magnitude;
  double real;
  if (type->kind == TYPE_REAL) {
    if (!gnaw_parse_double(word, type->bit_count == 32, &real) || !__builtin_isfinite(real))
      reject_word(line, "expected a finite number, not", word);
    return real;
  }
  if (!gnaw_parse_integer(word, &is_negative, &magnitude))
    reject_word(line, "expected an integer, not", word);
  const uint64_t max = type->kind == TYPE_ENUM ? LLONG_MAX : get_integer_max(type);
  if (magnitude > (!is_negative ? max : type->is_signed ? max + 1 : 0))
    reject_word(line, "the member's type cannot hold", word);
  return is_negative ? -(long double)magnitude : magnitude;
}

static void read_value_range(struct annotation_line *line, struct member_annotation *annotation,
                             const struct c_type *type) {
  const long double min = parse_bound(line, annotation->min = take_word(line), type);
  take_keyword(line, "to");
  if (min > parse_bound(line, annotation->max = take_word(line), type))
    reject_word(line, "the minimum is greater than the maximum", annotation->max);
}

static size_t check_length(const struct annotation_line *line, long long length, long long min) {
  if (length < min || length > MAX_ANNOTATED_LENGTH)
    reject_word(line, format_text("expected from %lld to %lld, not", min, MAX_ANNOTATED_LENGTH),
                format_text("%lld", length));
  return (size_t)length;
}

static void read_length_range(struct annotation_line *line, struct member_annotation *annotation) {
  long long min, max;
  take_keyword(line, "from");
  take_range(line, &min, &max);
  annotation->has_length_range = true;
  annotation->min_length = check_length(line, min, 0);
  annotation->max_length = check_length(line, max, 0);
}

static void read_size(struct annotation_line *line, struct member_annotation *annotation) {
  const char *word = take_word(line);
  if (g_ascii_isdigit(*word) || *word == '-')
    annotation->size = check_length(line, parse_annotation_integer(line, word), 1);
  else
    annotation->length_name = word;
}

static void read_condition(struct annotation_line *line, struct tag_condition *condition) {
  const char *tag = take_word(line);
  if (condition->tag_path && !g_str_equal(condition->tag_path, tag))
    reject_word(line, format_text("expected the tag %s again, not", condition->tag_path), tag);
  condition->tag_path = tag;
  take_keyword(line, "==");
  GNAW_PUSH(&condition->tag_values, take_identifier(line, "^-?\\w+$"));
}

static void read_detail(struct annotation_line *line, struct member_annotation *annotation,
                        const struct c_field *field) {
  static constexpr char FUNCTION_PATTERN[] = "^[A-Za-z_]\\w*$";
  const struct c_type *type = field->type, *innermost = get_innermost_type(type);
  const char *word = take_word(line);
  const bool is_drawn = annotation->role < MEMBER_NULL;
  const bool is_sequence = is_drawn && is_indirect(type) && annotation->role != MEMBER_VALUE;
  if (g_str_equal(word, "from") && is_drawn && is_number_type(innermost) &&
      innermost->kind != TYPE_BOOL && annotation->role != MEMBER_STRING)
    read_value_range(line, annotation, innermost);
  else if (g_str_equal(word, "length") && is_sequence)
    read_length_range(line, annotation);
  else if (g_str_equal(word, "size") && is_sequence)
    read_size(line, annotation);
  else if (g_str_equal(word, "terminated") && is_sequence &&
           (type->target->kind == TYPE_CHAR ||
            (type->kind == TYPE_POINTER && type->target->kind == TYPE_POINTER)))
    annotation->is_terminated = true;
  else if (g_str_equal(word, "utf8") && is_sequence && is_byte_type(innermost))
    annotation->is_utf8 = true;
  else if (g_str_equal(word, "optional") && is_drawn && type->kind == TYPE_POINTER)
    annotation->is_optional = true;
  else if (g_str_equal(word, "if") && line->member)
    read_condition(line, &annotation->condition);
  else if (g_str_equal(word, "drawn-by") && !field->is_bit_field)
    annotation->draw_function = take_identifier(line, FUNCTION_PATTERN);
  else if (g_str_equal(word, "compared-by") && !field->is_bit_field)
    annotation->compare_function = take_identifier(line, FUNCTION_PATTERN);
  else
    reject_word(line, format_text("%s, with its type and role, does not take", field->name), word);
}

static struct member_annotation read_annotation(const struct c_header_index *index,
                                                struct annotation_line *line) {
  static const char *const role_names[] = {"", "value", "string", "array", "null", "ignored"};
  const struct c_type *type = find_named_type(index, line->subject);
  if (!type || type->kind != TYPE_RECORD)
    reject_word(line, "the header declares no struct", line->subject);
  const struct c_field field = resolve_member(line, type);
  struct member_annotation annotation = {
      .line = line, .record = type->record, .path = line->member ? line->member : ""};
  const char *word = take_word(line);
  for (enum member_role role = MEMBER_VALUE; line->member && role <= MEMBER_IGNORED; role++)
    if (g_str_equal(word, role_names[role])) annotation.role = role;
  if (!annotation.role) line->next_index--;
  if (!is_valid_role(field.type, annotation.role))
    reject_word(line, format_text("the type of %s cannot have the role", field.name), word);
  while (has_more_words(line)) read_detail(line, &annotation, &field);
  return annotation;
}

member_annotation_list read_member_annotations(const struct c_header_index *index,
                                               const char *path) {
  member_annotation_list annotations = {};
  const annotation_lines lines = read_annotation_lines(path);
  FOR_EACH(line, lines) {
    const struct member_annotation annotation = read_annotation(index, line);
    FOR_EACH(earlier, annotations) {
      if (earlier->record == annotation.record && g_str_equal(earlier->path, annotation.path))
        reject_word(line, format_text("%s already describes", earlier->line->location),
                    line->words.items[0]);
    }
    GNAW_PUSH(&annotations, annotation);
  }
  return annotations;
}

const struct member_annotation *find_member_annotation(member_annotation_list annotations,
                                                       annotation_scope scope, const char *path) {
  static const struct member_annotation none;
  FOR_EACH(prefix, scope) {
    FOR_EACH(annotation, annotations) {
      if (annotation->record == prefix->record &&
          g_str_has_prefix(annotation->path, prefix->path) &&
          g_str_equal(annotation->path + strlen(prefix->path), path))
        return annotation;
    }
  }
  return &none;
}

annotation_scope enter_member(annotation_scope scope, const char *path) {
  annotation_scope inner = {};
  FOR_EACH(prefix, scope)
    GNAW_PUSH(&inner,
              (struct annotation_prefix){prefix->record, format_text("%s%s.", prefix->path, path)});
  return inner;
}

bool has_annotations_in(member_annotation_list annotations, annotation_scope scope) {
  FOR_EACH(prefix, scope) {
    FOR_EACH(annotation, annotations) {
      if (annotation->record == prefix->record && g_str_has_prefix(annotation->path, prefix->path))
        return true;
    }
  }
  return false;
}
