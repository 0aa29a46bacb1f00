#include "commands/reproducer/include_expander.h"

#include "base/text.h"
#include "commands/reproducer/c_literals.h"
#include "commands/reproducer/c_tokens.h"
#include "system/files.h"

#include <stdlib.h>

enum header_state : uint64_t {
  HEADER_NOT_READ,
  HEADER_WITHOUT_GNAW, /* also while it is being read, which ends a cycle */
  HEADER_EXPANDED,     /* and it has an include guard */
  HEADER_UNGUARDED,    /* it is expanded each time */
};

/* Returns the name in the quotes or angle brackets that `arguments` reads next, to be released with
 * free, or nullptr. */
static char *read_header_name(struct gnaw_c_lexer *arguments, bool *is_quoted) {
  const uint8_t *start = gnaw_peek_c_token(*arguments).text.data;
  const uint8_t *end = arguments->source.data + arguments->source.size;
  if (start == end || (*start != '"' && *start != '<')) return nullptr;
  *is_quoted = *start++ == '"';
  const uint8_t *close = memchr(start, *is_quoted ? '"' : '>', (size_t)(end - start));
  if (!close) return nullptr;
  arguments->offset = (size_t)(close + 1 - arguments->source.data);
  return gnaw_format_text("%.*s", (int)(close - start), start);
}

static bool mentions_gnaw(struct gnaw_slice source) {
  struct gnaw_c_lexer lexer = {.source = source};
  for (struct gnaw_slice word; gnaw_read_c_identifier(&lexer, &word);)
    if (gnaw_has_c_prefix(word, "gnaw_") || gnaw_has_c_prefix(word, "GNAW_")) return true;
  return false;
}

/* Whether the header `path` has a source file beside it that the user will compile. */
static bool is_header_under_test(const struct gnaw_include_expander *expander, const char *path) {
  static const char *const extensions[] = {"c", "cc", "cpp"};
  const char *name = gnaw_get_base_name(path), *dot = strrchr(name, '.');
  bool has_source = false;
  for (size_t i = 0; dot && dot[1] == 'h' && i < GNAW_ARRAY_LENGTH(extensions); i++) {
    char *source_name = gnaw_format_text("%.*s.%s", (int)(dot - name), name, extensions[i]);
    char *source = gnaw_find_sibling_file(path, source_name);
    bool is_unit = false;
    for (size_t j = 0; source && j < expander->unit_paths->count; j++)
      is_unit |= strcmp(source, expander->unit_paths->items[j]) == 0;
    has_source |= source && !is_unit;
    free(source);
    free(source_name);
  }
  return has_source;
}

/* For a header at `path` to which the include path of the code under test may not lead. On another
 * machine, only the base name of "../lib/x.h" may be found. */
static void print_include_with_fallback(struct gnaw_byte_buffer *out, const char *name,
                                        const char *path) {
  gnaw_append_format(out,
                     "#if __has_include(\"%s\")\n#include \"%s\"\n"
                     "#elif __has_include(\"%s\")\n#include \"%s\"\n"
                     "#else\n#include \"%s\"\n#endif",
                     name, name, path, path, gnaw_get_base_name(name));
}

/* Replaces an #embed of the file `path`. `parameters` reads what follows its name. */
static void print_embedded_file(struct gnaw_include_expander *expander, const char *path,
                                struct gnaw_c_lexer parameters, struct gnaw_byte_buffer *out) {
  struct gnaw_slice rest = {parameters.source.data + parameters.offset,
                            parameters.source.size - parameters.offset};
  struct gnaw_c_token name = gnaw_read_c_token(&parameters);
  gnaw_read_c_token(&parameters);
  struct gnaw_slice suffix = {parameters.source.data + parameters.offset,
                              parameters.source.size - parameters.offset};
  bool has_only_suffix = gnaw_is_c_word(name.text, "suffix") && suffix.size > 0 &&
                         memchr(suffix.data, ')', suffix.size) == suffix.data + suffix.size - 1;
  struct gnaw_byte_buffer content = {};
  if ((name.kind == GNAW_C_END || has_only_suffix) && gnaw_read_file(path, &content) &&
      content.size > 0) {
    for (size_t i = 0; i < content.size; i++)
      gnaw_append_format(out, "%s%u",
                         i == 0   ? ""
                         : i % 20 ? ", "
                                  : ",\n",
                         (uint8_t)content.data[i]);
    if (has_only_suffix) gnaw_append_bytes(out, suffix.data, suffix.size - 1);
    gnaw_push_string(&expander->copied_paths, path);
  } else {
    gnaw_append_format(out, "#embed \"%s\"%.*s", path, (int)rest.size, rest.data);
  }
  gnaw_free_buffer(&content);
}

static bool expand_source_file(struct gnaw_include_expander *expander, const char *path,
                               struct gnaw_byte_buffer *out, bool *has_guard);

/* Returns whether the header uses gnaw. If not, it appends nothing. */
static bool expand_header(struct gnaw_include_expander *expander, const char *path,
                          struct gnaw_byte_buffer *out) {
  uint64_t key = gnaw_hash_bytes(path, strlen(path));
  enum header_state state = gnaw_get_map_value(&expander->header_states, key);
  if (state == HEADER_WITHOUT_GNAW || state == HEADER_EXPANDED) return state == HEADER_EXPANDED;
  gnaw_set_map_value(&expander->header_states, key, HEADER_WITHOUT_GNAW);
  size_t start = out->size;
  gnaw_append_text(out, "/* ---- ");
  gnaw_print_c_comment_text(out, gnaw_slice_c_text(gnaw_get_base_name(path)));
  gnaw_append_text(out, " ---- */\n");
  bool has_guard = false;
  if (!expand_source_file(expander, path, out, &has_guard)) {
    gnaw_truncate_buffer(out, start);
    return false;
  }
  gnaw_append_text(out, "\n/* ---- The end of the header ---- */");
  gnaw_set_map_value(&expander->header_states, key, has_guard ? HEADER_EXPANDED : HEADER_UNGUARDED);
  return true;
}

/* Appends the replacement of a directive in the file `path`. Returns whether that uses gnaw. */
static bool expand_directive(struct gnaw_include_expander *expander, const char *path,
                             struct gnaw_c_token directive, struct gnaw_byte_buffer *out) {
  struct gnaw_c_lexer arguments;
  struct gnaw_slice keyword = gnaw_open_c_directive(directive, &arguments).text;
  bool is_quoted = false, uses_gnaw = false;
  char *name =
      gnaw_is_c_word(keyword, "include embed") ? read_header_name(&arguments, &is_quoted) : nullptr;
  char *sibling = is_quoted && name ? gnaw_find_sibling_file(path, name) : nullptr;
  char *other = name && !sibling ? gnaw_find_header_file(expander->paths, name) : nullptr;
  const char *found = sibling ? sibling : other;
  if (name &&
      gnaw_is_c_word(gnaw_slice_c_text(gnaw_get_base_name(name)), "gnaw.h gnaw_threads.h")) {
    gnaw_append_text(out, "#include <stdint.h>");
    uses_gnaw = true;
  } else if (found && gnaw_is_c_word(keyword, "embed")) {
    print_embedded_file(expander, found, arguments, out);
  } else if (found && expand_header(expander, found, out)) {
    uses_gnaw = true;
  } else if (sibling && !strpbrk(sibling, "\"\n") &&
             (strchr(name, '/') || !is_header_under_test(expander, sibling))) {
    print_include_with_fallback(out, name, sibling);
  } else {
    gnaw_append_bytes(out, directive.text.data, directive.text.size);
  }
  free(other);
  free(sibling);
  free(name);
  return uses_gnaw;
}

static bool expand_source_file(struct gnaw_include_expander *expander, const char *path,
                               struct gnaw_byte_buffer *out, bool *has_guard) {
  struct gnaw_byte_buffer content = {};
  bool is_read = gnaw_read_file(path, &content);
  struct gnaw_slice source = gnaw_get_buffer_slice(&content);
  if (gnaw_has_c_prefix(source, "\xef\xbb\xbf"))
    source = (struct gnaw_slice){source.data + 3, source.size - 3};
  bool uses_gnaw = is_read && mentions_gnaw(source), is_first = true;
  struct gnaw_c_lexer lexer = {.source = source}, arguments;
  const uint8_t *copied = source.data;
  for (struct gnaw_c_token token; (token = gnaw_read_c_token(&lexer)).kind != GNAW_C_END;
       is_first = false) {
    if (token.kind != GNAW_C_DIRECTIVE) continue;
    gnaw_copy_c_text(out, &copied, token.text.data, token.text.data + token.text.size);
    struct gnaw_slice keyword = gnaw_open_c_directive(token, &arguments).text;
    bool is_pragma_once = gnaw_is_c_word(keyword, "pragma") &&
                          gnaw_is_c_word(gnaw_read_c_token(&arguments).text, "once");
    *has_guard |= is_pragma_once || (is_first && gnaw_is_c_word(keyword, "ifndef if"));
    if (!is_pragma_once) uses_gnaw |= expand_directive(expander, path, token, out);
  }
  gnaw_copy_c_text(out, &copied, source.data + source.size, nullptr);
  if (uses_gnaw) gnaw_push_string(&expander->copied_paths, path);
  gnaw_free_buffer(&content);
  return uses_gnaw;
}

bool gnaw_expand_includes(struct gnaw_include_expander *expander, const char *path,
                          struct gnaw_byte_buffer *out) {
  bool has_guard = false;
  return expand_source_file(expander, path, out, &has_guard);
}

void gnaw_free_include_expander(struct gnaw_include_expander *expander) {
  gnaw_free_string_list(&expander->copied_paths);
  gnaw_free_hash_map(&expander->header_states);
}
