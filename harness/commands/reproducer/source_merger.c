#include "commands/reproducer/source_merger.h"

#include "api/registry.h"
#include "base/text.h"
#include "commands/reproducer/c_literals.h"
#include "commands/reproducer/c_outline.h"

#include <stdlib.h>

struct source_merger {
  const struct gnaw_source_units *sources;
  struct gnaw_slice property;
  const char *statements;
  struct gnaw_c_outline outline;
  GNAW_VECTOR(size_t) unit_indices; /* parallel to the outline's items */
  bool pastes_tokens;               /* so a name may be used where it does not appear */
  bool has_replaced_body;
};

static bool is_internal_item(const struct gnaw_c_item *item) {
  return item->is_static || (item->is_type && item->kind == GNAW_C_ITEM_DECLARATION);
}

static bool is_replaced_property(const struct source_merger *merger,
                                 const struct gnaw_c_item *item) {
  return merger->statements && item->kind == GNAW_C_ITEM_PROPERTY && !item->is_inseparable &&
         gnaw_are_c_texts_equal(item->name, merger->property);
}

/* An unknown name may be a macro for that of the exported property. */
static bool is_other_test(const struct source_merger *merger, const struct gnaw_c_item *item) {
  if (item->is_inseparable || item->kind < GNAW_C_ITEM_PROPERTY) return false;
  char *name = gnaw_format_text("%.*s", (int)item->name.size,
                                item->name.size ? (const char *)item->name.data : "");
  bool is_other =
      item->kind == GNAW_C_ITEM_CASE ||
      (gnaw_find_property(name) && !gnaw_are_c_texts_equal(item->name, merger->property));
  free(name);
  return is_other;
}

/* In C++, a variable's constructor may have side effects, and a type may be used implicitly. */
static bool is_removable_item(const struct source_merger *merger, const struct gnaw_c_item *item) {
  return is_internal_item(item) && item->name.size > 0 && !item->is_inseparable &&
         !merger->pastes_tokens && !gnaw_is_c_item_implicitly_used(item) &&
         (!merger->sources->is_cxx || item->kind == GNAW_C_ITEM_FUNCTION);
}

static bool is_inline_function(const struct gnaw_c_item *item) {
  return item->body &&
         gnaw_find_c_identifier((struct gnaw_slice){item->code, (size_t)(item->body - item->code)},
                                "inline unused")
                 .size > 0;
}

/* An item that nothing refers to stays, since a macro of some header may do so. */
static void select_needed_items(struct source_merger *merger) {
  struct gnaw_c_item *items = merger->outline.items.items,
                     *end = items + merger->outline.items.count;
  for (struct gnaw_c_item *item = items; item < end; item++)
    item->is_kept = !is_removable_item(merger, item) || is_inline_function(item);
  gnaw_keep_referenced_items(&merger->outline, gnaw_slice_c_text(""));
  for (struct gnaw_c_item *item = items; item < end; item++) {
    item->is_kept = is_removable_item(merger, item) ? !item->is_kept : !is_other_test(merger, item);
    if (!is_replaced_property(merger, item)) continue;
    item->text.size = (size_t)(item->body - item->text.data);
    merger->has_replaced_body = true;
  }
  gnaw_keep_referenced_items(
      &merger->outline, gnaw_slice_c_text(merger->has_replaced_body ? merger->statements : ""));
}

static uint64_t hash_c_name(struct gnaw_slice name) {
  return gnaw_hash_bytes(name.data, name.size);
}

/* Fills `renamed` with the internal names of the unit that would clash with another unit's, and
 * prints an #undef for each of its names that an earlier unit defines as a macro. */
static void resolve_name_clashes(const struct source_merger *merger, size_t unit_index,
                                 struct gnaw_hash_map *renamed, struct gnaw_byte_buffer *out) {
  enum : uint64_t { NAME_OF_MACRO = 1, NAME_IN_USE = 2 };
  struct gnaw_hash_map others = {};
  auto names = &merger->outline.names;
  for (int pass = 0; pass < 2; pass++)
    for (const struct gnaw_c_name *name = names->items; name < names->items + names->count;
         name++) {
      const struct gnaw_c_item *item = &merger->outline.items.items[name->item_index];
      size_t owner_index = merger->unit_indices.items[name->item_index];
      if (!item->is_kept || (owner_index == unit_index) != (pass == 1)) continue;
      uint64_t key = hash_c_name(name->text), flags = gnaw_get_map_value(&others, key);
      bool is_macro = item->kind == GNAW_C_ITEM_MACRO;
      if (pass == 0 && (owner_index < unit_index || (!is_macro && !is_internal_item(item))))
        gnaw_set_map_value(&others, key, flags | (is_macro ? NAME_OF_MACRO : NAME_IN_USE));
      if (pass == 1 && (flags & NAME_OF_MACRO))
        gnaw_append_format(out, "#undef %.*s\n", (int)name->text.size, name->text.data);
      if (pass == 1 && (flags & NAME_IN_USE) && is_internal_item(item))
        gnaw_set_map_value(renamed, key, 1);
    }
  gnaw_free_hash_map(&others);
}

/* Appends `text` with a suffix on each identifier in `renamed`, unless it names a member or a
 * header. `is_type` means that the names which it declares in braces may be members. */
static void print_renamed_text(struct gnaw_byte_buffer *out, struct gnaw_slice text, bool is_type,
                               const struct gnaw_hash_map *renamed, size_t suffix) {
  struct gnaw_c_lexer lexer = {.source = text, .splits_directives = true};
  const uint8_t *copied = text.data;
  struct gnaw_slice previous = {text.data, 0};
  size_t depth = 0;
  for (struct gnaw_c_token token;
       renamed->count > 0 && (token = gnaw_read_c_token(&lexer)).kind != GNAW_C_END &&
       !gnaw_is_c_word(token.text, "include __has_include");
       previous = token.text) {
    depth += gnaw_is_c_word(token.text, "{");
    depth -= depth > 0 && gnaw_is_c_word(token.text, "}");
    if (token.kind != GNAW_C_IDENTIFIER || !gnaw_get_map_value(renamed, hash_c_name(token.text)))
      continue;
    bool is_member =
        gnaw_is_c_word(previous, ".") ||
        (gnaw_is_c_word(previous, ">") && previous.data > text.data && previous.data[-1] == '-') ||
        (is_type && depth > 0 && gnaw_is_c_word(gnaw_peek_c_token(lexer).text, "; [ : )"));
    if (is_member) continue;
    gnaw_copy_c_text(out, &copied, text.data + lexer.offset, text.data + lexer.offset);
    gnaw_append_format(out, "_%zu", suffix);
  }
  gnaw_copy_c_text(out, &copied, text.data + text.size, nullptr);
}

static void print_merged_unit(const struct source_merger *merger, size_t unit_index,
                              struct gnaw_byte_buffer *out) {
  gnaw_append_text(out, "\n/* ---- ");
  gnaw_print_c_comment_text(
      out, gnaw_slice_c_text(gnaw_get_base_name(merger->sources->units.items[unit_index].path)));
  gnaw_append_text(out, " ---- */\n\n");
  struct gnaw_hash_map renamed = {};
  resolve_name_clashes(merger, unit_index, &renamed, out);
  for (size_t i = 0; i < merger->outline.items.count; i++) {
    const struct gnaw_c_item *item = &merger->outline.items.items[i];
    if (!item->is_kept || merger->unit_indices.items[i] != unit_index) continue;
    print_renamed_text(out, item->text, item->is_type, &renamed, unit_index + 1);
    if (is_replaced_property(merger, item)) {
      gnaw_append_text(out, "{\n");
      print_renamed_text(out, gnaw_slice_c_text(merger->statements), false, &renamed,
                         unit_index + 1);
      gnaw_append_text(out, "}\n");
    }
    if (item->kind == GNAW_C_ITEM_FUNCTION && gnaw_is_c_word(item->name, "main"))
      gnaw_append_text(out, "\n#define REPRO_HAS_MAIN\n");
  }
  if (out->data[out->size - 1] != '\n') gnaw_append_text(out, "\n");
  gnaw_free_hash_map(&renamed);
}

/* A feature macro works only before the first system header. */
static void print_later_feature_macros(const struct source_merger *merger,
                                       struct gnaw_byte_buffer *out) {
  for (size_t i = 0; i < merger->outline.items.count; i++) {
    const struct gnaw_c_item *item = &merger->outline.items.items[i];
    if (item->kind == GNAW_C_ITEM_MACRO && merger->unit_indices.items[i] > 0 &&
        gnaw_is_c_word(item->name, "_GNU_SOURCE _DEFAULT_SOURCE _POSIX_C_SOURCE _XOPEN_SOURCE"))
      gnaw_append_format(out, "#ifndef %.*s\n%.*s\n#endif\n", (int)item->name.size, item->name.data,
                         (int)(item->text.data + item->text.size - item->code), item->code);
  }
}

bool gnaw_merge_source_units(struct gnaw_byte_buffer *out, const struct gnaw_source_units *sources,
                             const char *property, const char *statements) {
  struct source_merger merger = {
      .sources = sources, .property = gnaw_slice_c_text(property), .statements = statements};
  for (size_t i = 0; i < sources->units.count; i++) {
    gnaw_outline_c_source(&merger.outline, gnaw_get_buffer_slice(&sources->units.items[i].text));
    while (merger.unit_indices.count < merger.outline.items.count) {
      const struct gnaw_c_item *item = &merger.outline.items.items[merger.unit_indices.count];
      merger.pastes_tokens |=
          item->kind == GNAW_C_ITEM_MACRO && memmem(item->text.data, item->text.size, "##", 2);
      GNAW_PUSH(&merger.unit_indices, i);
    }
  }
  if (merger.outline.items.count > 0) select_needed_items(&merger);
  print_later_feature_macros(&merger, out);
  for (size_t i = 0; i < sources->units.count; i++) print_merged_unit(&merger, i, out);
  free(merger.unit_indices.items);
  gnaw_free_c_outline(&merger.outline);
  return !statements || merger.has_replaced_body;
}
