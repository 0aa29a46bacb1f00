#include "tool/emit/emitter.h"

#include "tool/support/words.h"

/* The library names that generated statements use, and the keywords that C99 lacks. */
static constexpr char RESERVED_NAMES[] =
    "exit fputs stderr memcpy memset strstr free strlen strcpy strchr strcmp memcmp return true "
    "false bool errno size_t";

struct emitter create_emitter(GHashTable *declared_names, int depth) {
  return (struct emitter){g_string_new(""), depth, create_string_table(), declared_names};
}

void emit_line(struct emitter *emitter, const char *format, ...) {
  GString *text = emitter->text;
  emitter->depth -= *format == '}';
  g_string_append_printf(text, "%*s", *format == '#' ? 0 : 2 * emitter->depth, "");
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
  emitter->depth += text->str[text->len - 1] == '{';
  g_string_append_c(text, '\n');
}

const char *reserve_variable(struct emitter *emitter, const char *base_name) {
  base_name += strspn(base_name, "_");
  if (!g_ascii_isalpha(*base_name) || matches_any(base_name, "scan_* gnaw_*"))
    base_name = format_text("value_%s", base_name);
  const char *name = base_name;
  for (int suffix = 2; g_hash_table_contains(emitter->declared_names, name) ||
                       matches_any(name, RESERVED_NAMES) || !add_to_set(emitter->variables, name);
       suffix++)
    name = format_text("%s%d", base_name, suffix);
  return name;
}

static const char *get_declarator_separator(const char *type_name) {
  return g_str_has_suffix(type_name, "*") ? "" : " ";
}

const char *declare_variable(struct emitter *emitter, const char *type_name, const char *base_name,
                             const char *value) {
  const char *name = reserve_variable(emitter, base_name);
  emit_line(emitter, "%s%s%s = %s;", type_name, get_declarator_separator(type_name), name, value);
  return name;
}

const char *format_pointer_type(const char *target_name) {
  return format_text("%s%s*", target_name, get_declarator_separator(target_name));
}

/* Returns p for "(*p)", or else nullptr. */
static const char *get_dereferenced_pointer(const char *object) {
  return g_str_has_prefix(object, "(*") && g_str_has_suffix(object, ")") && object[2] != '*'
             ? copy_text(object + 2, strlen(object) - 3)
             : nullptr;
}

const char *format_member_access(const char *object, const char *member) {
  const char *pointer = get_dereferenced_pointer(object);
  return format_text("%s%s%s", pointer ? pointer : object, pointer ? "->" : ".", member);
}

const char *format_address(const char *object) {
  const char *pointer = get_dereferenced_pointer(object);
  return pointer ? pointer : format_text("&%s", object);
}

const char *format_byte_count(const char *count, const struct c_type *element) {
  return is_byte_type(element) ? count : format_text("%s * sizeof(%s)", count, element->spelling);
}

const char *quote_string_literal(const char *data, size_t size) {
  GString *literal = g_string_new("\"");
  for (size_t i = 0; i < size; i++) {
    const char byte = data[i];
    const bool may_start_trigraph = byte == '?' && i && data[i - 1] == '?';
    if (byte == '"' || byte == '\\' || byte == '\n' || may_start_trigraph)
      g_string_append_printf(literal, "\\%c", byte == '\n' ? 'n' : byte);
    else
      g_string_append_printf(literal, g_ascii_isprint(byte) ? "%c" : "\\%03o", byte & 0xff);
  }
  return finish_text(g_string_append_c(literal, '"'));
}
