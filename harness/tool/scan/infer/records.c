#include "tool/scan/infer/records.h"

static constexpr size_t MAX_ENUMERATOR_COUNT = 256;

static void constrain_struct_tm(struct scan_record *record) {
  static constexpr long long ranges[][2] = {{0, 59},   {0, 59}, {0, 23},  {1, 28}, {0, 11},
                                            {70, 199}, {0, 6},  {0, 364}, {0, 0}};
  record->members.count = GNAW_MIN(record->members.count, GNAW_ARRAY_LENGTH(ranges));
  for (size_t i = 0; i < record->members.count; i++) {
    struct scan_parameter *member = &record->members.items[i];
    member->has_range = true;
    member->min = ranges[i][0];
    member->max = ranges[i][1];
  }
}

/* Pairs the members of { const char *data; size_t size; }, or an array with its length. */
static void pair_members(struct scan_record *record) {
  struct scan_parameter *buffer = nullptr, *length = nullptr;
  size_t buffer_count = 0, length_count = 0;
  FOR_EACH(member, record->members) {
    if (member->type->target) buffer = member, buffer_count++;
    if (member->type->kind != TYPE_INTEGER) continue;
    if (contains_word(member->name, "pos* head tail top cap* off* idx index cur* start end next"))
      return;
    if (contains_word(member->name, "*len length size n num count used"))
      length = member, length_count++;
  }
  if (buffer_count != 1 || length_count != 1) return;
  const struct c_type *element = buffer->type->target;
  const size_t capacity = buffer->type->element_count;
  /* In { char name[16]; int size; ... }, `size` is not the length of `name`. */
  if (element->kind == TYPE_CHAR && record->members.count > 2 &&
      !contains_word(length->name, "*len length"))
    return;
  if (buffer->type->kind == TYPE_POINTER
          ? !element->is_const || !is_byte_type(element)
          : !is_number_type(element) || capacity == 0 || capacity > 1024 ||
                capacity > get_integer_max(length->type))
    return;
  buffer->paired = length;
  length->paired = buffer;
  buffer->role = ROLE_ARRAY;
  length->role = ROLE_LENGTH;
}

/* Unpaired members are independent, unless an integer may be a length or an offset. */
static bool has_independent_members(const struct scan_record *record) {
  bool has_array = false, has_text = false, has_integer = false, has_length = false;
  bool has_record_array = false, has_count = false;
  FOR_EACH(member, record->members) {
    const struct c_type *type = member->type, *element = get_element(member);
    const bool is_text = type->target && element->kind == TYPE_CHAR;
    if (member->paired) continue;
    if (type->kind == TYPE_POINTER ? !is_text || !element->is_const
                                   : !is_plain_type(element) || element->is_const)
      return false;
    if (type->kind == TYPE_ARRAY &&
        (type->element_count == 0 || type->element_count > (is_text ? 4096 : 64)))
      return false;
    const bool is_record_array = type->kind == TYPE_ARRAY && element->kind == TYPE_RECORD;
    has_text |= is_text;
    has_record_array |= is_record_array;
    has_array |= type->kind == TYPE_ARRAY && !is_text && !is_record_array;
    has_count |= type->kind == TYPE_INTEGER &&
                 contains_word(member->name, "n* total depth sp last first read write active");
    has_integer |= type->kind == TYPE_INTEGER &&
                   !contains_word(member->name, "id port type kind flags version tag");
    has_length |= type->kind == TYPE_INTEGER &&
                  contains_word(member->name, "*len length *size n count pos* used off* idx "
                                              "index cur* head tail top cap* start end at i");
  }
  return record->members.count && !(has_array && has_integer) && !(has_text && has_length) &&
         !(has_record_array && (has_length || has_count));
}

/* Any bytes are valid in a union of integers, so its largest member stands for all. */
static bool reduce_union(struct scan_record *record) {
  struct scan_parameter *largest = record->members.items;
  FOR_EACH(member, record->members) {
    if (member->type->kind == TYPE_POINTER || get_element(member)->kind != TYPE_INTEGER)
      return false;
    if (member->type->size > largest->type->size) largest = member;
  }
  record->members.items = largest;
  record->members.count = largest != nullptr;
  return true;
}

const struct scan_record *infer_record(const struct c_type *type) {
  static GHashTable *cache;
  if (!cache) cache = g_hash_table_new(nullptr, nullptr);
  const struct c_record *declared = type->record;
  struct scan_record *record = g_hash_table_lookup(cache, declared);
  if (record) return record;
  record = g_new0(struct scan_record, 1);
  g_hash_table_insert(cache, (void *)declared, record);

  /* An enumerator such as COLOR_COUNT is a sentinel, not a value. */
  FOR_EACH(enumerator, declared->enumerators) {
    if (record->enumerators.count < MAX_ENUMERATOR_COUNT &&
        (!record->enumerators.count ||
         !contains_word(enumerator->name, "count max num last end n sentinel force total nb")))
      GNAW_PUSH(&record->enumerators, enumerator->name);
  }
  bool has_anonymous_member = false;
  FOR_EACH(field, declared->fields) {
    has_anonymous_member |= !*field->name;
    GNAW_PUSH(&record->members, (struct scan_parameter){
                                    .name = field->name, .type = field->type, .role = ROLE_VALUE});
  }
  if (declared->is_system && g_strcmp0(declared->name, "tm") == 0) constrain_struct_tm(record);
  if (!declared->is_union) pair_members(record);
  record->is_plain = (!declared->is_union || reduce_union(record)) && !has_anonymous_member &&
                     has_independent_members(record);
  return record;
}

bool is_plain_type(const struct c_type *type) {
  return is_number_type(type) || (type->kind == TYPE_RECORD && infer_record(type)->is_plain);
}
