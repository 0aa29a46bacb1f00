#include "tool/scan/plan/scalar_fields.h"

#include "tool/scan/infer/records.h"

static struct c_expression get_counted_member(const char *object,
                                              const struct scan_parameter *member) {
  const char *buffer = format_member_access(object, member->name),
             *length =
                 format_text("(size_t)%s", format_member_access(object, member->paired->name));
  const size_t capacity = member->type->element_count;
  return (struct c_expression){.code = buffer,
                               .type = member->type->target,
                               .element_name = get_buffer_element_name(member->type->target),
                               .count = capacity
                                            ? format_text("scan_min(%s, %zu)", length, capacity)
                                            : format_text("(%s ? %s : 0)", buffer, length)};
}

static void add_fields(c_expression_list *fields, const char *code, const struct c_type *type) {
  constexpr size_t MAX_FIELD_COUNT = 32;
  if (is_number_type(type)) {
    GNAW_PUSH(fields, (struct c_expression){.code = code, .type = type});
  } else if (type->kind == TYPE_ARRAY && type->target->kind == TYPE_CHAR) {
    GNAW_PUSH(fields, (struct c_expression){.code = format_text("scan_copy_terminated(%s, %zu)",
                                                                code, type->element_count),
                                            .type = type->target,
                                            .element_name = "char",
                                            .is_terminated = true});
  } else if (type->kind == TYPE_ARRAY) {
    for (size_t i = 0; i < type->element_count && fields->count < MAX_FIELD_COUNT; i++)
      add_fields(fields, format_text("%s[%zu]", code, i), type->target);
  } else if (is_plain_type(type)) {
    const struct scan_record *record = infer_record(type);
    FOR_EACH(member, record->members) {
      if (member->role == ROLE_ARRAY)
        GNAW_PUSH(fields, get_counted_member(code, member));
      else
        add_fields(fields, format_member_access(code, member->name), member->type);
    }
  }
}

c_expression_list list_scalar_fields(struct c_expression value) {
  c_expression_list fields = {};
  add_fields(&fields, value.code, value.type);
  return fields;
}
