#include "tool/derive/recursion.h"

#include "tool/derive/member_annotations.h"

static void add_reachable_records(GHashTable *reachable, const struct c_record *record) {
  FOR_EACH(field, record->fields) {
    const struct c_record *target = get_innermost_type(field->type)->record;
    if (target && g_hash_table_add(reachable, (void *)target))
      add_reachable_records(reachable, target);
  }
}

/* Returns the set of records that the members of `record` lead to. The result is cached. */
static GHashTable *get_reachable_records(const struct c_record *record) {
  static GHashTable *cache;
  if (!cache) cache = g_hash_table_new(nullptr, nullptr);
  GHashTable *reachable = g_hash_table_lookup(cache, record);
  if (reachable) return reachable;
  reachable = g_hash_table_new(nullptr, nullptr);
  add_reachable_records(reachable, record);
  g_hash_table_insert(cache, (void *)record, reachable);
  return reachable;
}

static gboolean is_recursive_record(void *record, void *, void *) {
  return g_hash_table_contains(get_reachable_records(record), record);
}

bool is_recursive_type(const struct c_type *type) {
  const struct c_record *record = get_innermost_type(type)->record;
  return record && is_recursive_record((void *)record, nullptr, nullptr);
}

bool contains_recursive_type(const struct c_type *type) {
  const struct c_record *record = get_innermost_type(type)->record;
  return record && g_hash_table_find(get_reachable_records(record), is_recursive_record, nullptr);
}
