#include "commands/reproducer/c_outline.h"

#include "base/hash_map.h"

#include <stdlib.h>

struct item_reader {
  struct gnaw_c_outline *outline;
  struct gnaw_c_lexer lexer;
  struct gnaw_c_item item;
  size_t depth;                           /* of all kinds of brackets */
  GNAW_VECTOR(size_t) conditional_depths; /* `depth` at each #if that is open in this item */
  bool has_parameters, has_tag_keyword, has_variable, is_in_initializer, defines_no_object;
};

static bool is_next_c_word(const struct item_reader *reader, const char *words) {
  return gnaw_is_c_word(gnaw_peek_c_token(reader->lexer).text, words);
}

static void declare_c_name(struct item_reader *reader, struct gnaw_slice name) {
  if (reader->item.name.size == 0) reader->item.name = name;
  GNAW_PUSH(&reader->outline->names, (struct gnaw_c_name){name, reader->outline->items.count});
}

/* Each branch of an #if starts at the same depth. */
static void read_inner_directive(struct item_reader *reader, struct gnaw_c_token directive) {
  struct gnaw_c_lexer arguments;
  struct gnaw_slice name = gnaw_open_c_directive(directive, &arguments).text;
  auto depths = &reader->conditional_depths;
  bool is_branch = gnaw_is_c_word(name, "else elif elifdef elifndef");
  bool is_end = gnaw_is_c_word(name, "endif");
  if (gnaw_is_c_word(name, "if ifdef ifndef")) GNAW_PUSH(depths, reader->depth);
  if (is_branch) reader->depth = depths->count > 0 ? depths->items[depths->count - 1] : 0;
  reader->item.is_inseparable |=
      gnaw_is_c_word(name, "define undef include") || ((is_branch || is_end) && depths->count == 0);
  depths->count -= is_end && depths->count > 0;
}

/* Reads to the end of the brackets that have just been opened. */
static void skip_c_brackets(struct item_reader *reader, bool has_enumerators) {
  bool is_element_start = true;
  for (reader->depth = 1; reader->depth > 0;) {
    struct gnaw_c_token token = gnaw_read_c_token(&reader->lexer);
    if (token.kind == GNAW_C_END) return;
    if (token.kind == GNAW_C_DIRECTIVE) {
      read_inner_directive(reader, token);
      continue;
    }
    if (has_enumerators && is_element_start && token.kind == GNAW_C_IDENTIFIER)
      declare_c_name(reader, token.text);
    is_element_start = reader->depth == 1 && gnaw_is_c_word(token.text, ",");
    reader->depth += gnaw_is_c_word(token.text, "( [ {");
    reader->depth -= gnaw_is_c_word(token.text, ") ] }");
  }
}

static void skip_template_arguments(struct item_reader *reader) {
  size_t depth = 0;
  while (depth > 0 || is_next_c_word(reader, "<")) {
    struct gnaw_c_token token = gnaw_read_c_token(&reader->lexer);
    if (token.kind == GNAW_C_END) return;
    if (gnaw_is_c_word(token.text, "(")) skip_c_brackets(reader, false);
    depth += gnaw_is_c_word(token.text, "<");
    depth -= gnaw_is_c_word(token.text, ">");
  }
}

static bool has_lowercase_letter(struct gnaw_slice text) {
  for (size_t i = 0; i < text.size; i++)
    if (text.data[i] >= 'a' && text.data[i] <= 'z') return true;
  return false;
}

/* Reads what follows `struct`, `union`, `class` or `enum`, if that is a tag and its members. */
static void read_tag_definition(struct item_reader *reader, bool is_enum) {
  reader->has_tag_keyword = true;
  struct gnaw_c_lexer lexer = reader->lexer;
  struct gnaw_c_token tag = gnaw_read_c_token(&lexer);
  bool has_tag = tag.kind == GNAW_C_IDENTIFIER;
  struct gnaw_slice next = has_tag ? gnaw_read_c_token(&lexer).text : tag.text;
  if (has_tag && gnaw_is_c_word(next, "{ < :")) declare_c_name(reader, tag.text);
  if (has_tag && gnaw_is_c_word(next, "< ;")) {
    gnaw_read_c_token(&reader->lexer);
    skip_template_arguments(reader);
    reader->item.is_type = true;
  }
  if (!gnaw_is_c_word(next, "{")) return;
  reader->lexer = lexer;
  reader->item.is_type = true;
  skip_c_brackets(reader, is_enum);
}

/* Reads an identifier outside of any brackets and initializer. */
static void read_declaration_word(struct item_reader *reader, struct gnaw_slice word) {
  reader->item.is_static |= gnaw_is_c_word(word, "static constexpr");
  reader->item.is_type |= gnaw_is_c_word(word, "typedef");
  reader->defines_no_object |= gnaw_is_c_word(word, "extern typedef using");
  struct gnaw_c_lexer lexer = reader->lexer;
  struct gnaw_slice next = gnaw_read_c_token(&lexer).text;
  bool has_arguments = gnaw_is_c_word(next, "(");
  if (gnaw_is_c_word(word, "struct union class enum")) {
    read_tag_definition(reader, gnaw_is_c_word(word, "enum"));
  } else if (gnaw_is_c_word(word, "template")) {
    skip_template_arguments(reader);
  } else if (gnaw_is_c_word(word, "operator")) {
    while (!is_next_c_word(reader, "( ;") && gnaw_read_c_token(&reader->lexer).kind != GNAW_C_END)
      continue;
    reader->has_parameters = true;
  } else if (gnaw_is_c_word(word, "__attribute__ __asm__ __asm asm __typeof__ __typeof typeof "
                                  "decltype alignas _Alignas _Atomic noexcept throw const")) {
    return;
  } else if (has_arguments && !has_lowercase_letter(word)) { /* a macro */
    reader->has_parameters |= !reader->has_tag_keyword;
  } else if (has_arguments ? !gnaw_is_c_word(gnaw_read_c_token(&lexer).text, "*")
                           : gnaw_is_c_word(next, "[ = ; ,")) {
    declare_c_name(reader, word);
    reader->has_parameters |= has_arguments;
    reader->has_variable |= !has_arguments;
  }
}

/* Reads a punctuator outside of any brackets. Returns whether it ends the item. */
static bool read_declaration_punctuator(struct item_reader *reader, struct gnaw_slice text) {
  struct gnaw_c_lexer lexer = reader->lexer;
  if (gnaw_is_c_word(text, "= ,")) reader->is_in_initializer = *text.data == '=';
  if (*text.data == '(' && !reader->is_in_initializer &&
      gnaw_is_c_word(gnaw_read_c_token(&lexer).text, "*")) { /* a pointer to a function */
    struct gnaw_slice name;
    while (gnaw_read_c_identifier(&lexer, &name) && gnaw_is_c_word(name, "const volatile"))
      continue;
    declare_c_name(reader, name);
  }
  bool is_body = *text.data == '{' && reader->has_parameters && !reader->is_in_initializer;
  if (is_body) reader->item.body = text.data;
  if (gnaw_is_c_word(text, "( [ {")) skip_c_brackets(reader, false);
  return is_body || gnaw_is_c_word(text, "; }");
}

/* A macro call at the start of an item may be an attribute, or a definition without a semicolon.
 * Reads such a call, and returns whether it is evidently the whole item. */
static bool read_leading_macro_call(struct item_reader *reader) {
  struct gnaw_c_lexer lexer = reader->lexer;
  struct gnaw_c_token name = gnaw_read_c_token(&lexer);
  if (name.kind != GNAW_C_IDENTIFIER || gnaw_has_c_prefix(name.text, "_") ||
      !gnaw_is_c_word(gnaw_read_c_token(&lexer).text, "(") ||
      gnaw_is_c_word(gnaw_peek_c_token(lexer).text, "*"))
    return false;
  reader->lexer = lexer;
  skip_c_brackets(reader, false);
  const uint8_t *gap = lexer.source.data + reader->lexer.offset;
  struct gnaw_c_token next = gnaw_peek_c_token(reader->lexer);
  reader->has_parameters = gnaw_is_c_word(next.text, "{");
  reader->item.is_inseparable |= !reader->has_parameters;
  size_t newline_count = 0;
  for (; gap < next.text.data; gap++) newline_count += *gap == '\n';
  return !reader->has_parameters && newline_count > 1;
}

static void read_c_declaration(struct item_reader *reader) {
  for (bool has_ended = read_leading_macro_call(reader); !has_ended;) {
    if (gnaw_peek_c_token(reader->lexer).text.data != reader->item.code &&
        is_next_c_word(reader, "GNAW_PROPERTY GNAW_CASE"))
      break;
    struct gnaw_c_token token = gnaw_read_c_token(&reader->lexer);
    if (token.kind == GNAW_C_DIRECTIVE) read_inner_directive(reader, token);
    if (token.kind == GNAW_C_IDENTIFIER && !reader->is_in_initializer)
      read_declaration_word(reader, token.text);
    has_ended = token.kind == GNAW_C_END || (token.kind == GNAW_C_PUNCTUATOR &&
                                             read_declaration_punctuator(reader, token.text));
  }
  bool is_declaration = reader->has_parameters || reader->defines_no_object ||
                        (reader->item.is_type && !reader->has_variable);
  reader->item.kind = reader->item.body                              ? GNAW_C_ITEM_FUNCTION
                      : is_declaration && !reader->is_in_initializer ? GNAW_C_ITEM_DECLARATION
                                                                     : GNAW_C_ITEM_VARIABLE;
}

/* Reads `namespace NAME {`, `extern "C" {` or `}`, whose content is at file scope too. */
static bool read_scope_boundary(struct item_reader *reader) {
  struct gnaw_c_lexer lexer = reader->lexer;
  struct gnaw_c_token first = gnaw_read_c_token(&lexer), token = first;
  if (gnaw_is_c_word(first.text, "namespace extern")) do
      token = gnaw_read_c_token(&lexer);
    while (*first.text.data == 'n'
               ? token.kind == GNAW_C_IDENTIFIER || gnaw_is_c_word(token.text, ":")
               : token.kind == GNAW_C_LITERAL);
  if (!gnaw_is_c_word(token.text, token.text.data == first.text.data ? "} ;" : "{")) return false;
  reader->lexer = lexer;
  return true;
}

static void read_c_item(struct item_reader *reader) {
  struct gnaw_c_lexer lexer = reader->lexer, arguments;
  struct gnaw_c_token first = gnaw_read_c_token(&lexer);
  struct gnaw_c_item *item = &reader->item;
  item->code = first.text.data;
  if (first.kind == GNAW_C_END || first.kind == GNAW_C_DIRECTIVE) {
    reader->lexer = lexer;
    if (first.kind == GNAW_C_END ||
        !gnaw_is_c_word(gnaw_open_c_directive(first, &arguments).text, "define"))
      return;
    item->kind = GNAW_C_ITEM_MACRO;
    declare_c_name(reader, gnaw_read_c_token(&arguments).text);
  } else if (gnaw_is_c_word(first.text, "GNAW_CASE")) {
    gnaw_read_c_token(&lexer);
    reader->lexer = lexer;
    skip_c_brackets(reader, false);
    item->kind = GNAW_C_ITEM_CASE;
  } else if (!read_scope_boundary(reader)) {
    read_c_declaration(reader);
    if (!gnaw_is_c_word(first.text, "GNAW_PROPERTY") || !item->body) return;
    item->kind = GNAW_C_ITEM_PROPERTY;
    gnaw_read_c_identifier(&lexer, &item->name);
  }
}

/* Returns the offset after the newline that follows `lexer`, unless a token or a long comment
 * precedes that. */
static size_t find_item_end(struct gnaw_c_lexer lexer) {
  const uint8_t *rest = lexer.source.data + lexer.offset;
  const uint8_t *newline = memchr(rest, '\n', (size_t)(gnaw_peek_c_token(lexer).text.data - rest));
  if (!newline || newline[-1] == '\\') return lexer.offset;
  size_t size = (size_t)(newline - rest);
  const uint8_t *comment = memmem(rest, size, "/*", 2);
  return comment && !memmem(comment, (size_t)(newline - comment), "*/", 2)
             ? lexer.offset
             : lexer.offset + size + 1;
}

void gnaw_outline_c_source(struct gnaw_c_outline *outline, struct gnaw_slice source) {
  for (size_t start = 0, end; start < source.size; start = end) {
    struct item_reader reader = {.outline = outline, .lexer = {.source = source, .offset = start}};
    read_c_item(&reader);
    end = find_item_end(reader.lexer);
    reader.item.text = (struct gnaw_slice){source.data + start, end - start};
    reader.item.is_inseparable |= reader.conditional_depths.count > 0;
    free(reader.conditional_depths.items);
    GNAW_PUSH(&outline->items, reader.item);
  }
}

void gnaw_keep_referenced_items(struct gnaw_c_outline *outline, struct gnaw_slice source) {
  /* Equal names form a list of indices + 1, which is emptied when it is first visited. */
  struct gnaw_hash_map list_heads = {};
  size_t *next_names = gnaw_allocate(outline->names.count + 1, sizeof *next_names);
  for (size_t i = 0; i < outline->names.count; i++) {
    struct gnaw_slice name = outline->names.items[i].text;
    uint64_t key = gnaw_hash_bytes(name.data, name.size);
    next_names[i + 1] = (size_t)gnaw_get_map_value(&list_heads, key);
    gnaw_set_map_value(&list_heads, key, i + 1);
  }
  GNAW_VECTOR(struct gnaw_slice) pending = {};
  GNAW_PUSH(&pending, source);
  for (size_t i = 0; i < outline->items.count; i++)
    if (outline->items.items[i].is_kept) GNAW_PUSH(&pending, outline->items.items[i].text);
  while (pending.count > 0) {
    struct gnaw_c_lexer lexer = {.source = pending.items[--pending.count]};
    for (struct gnaw_slice word; gnaw_read_c_identifier(&lexer, &word);) {
      size_t number =
          (size_t)gnaw_get_map_value(&list_heads, gnaw_hash_bytes(word.data, word.size));
      for (size_t next; number; number = next) {
        struct gnaw_c_item *item =
            &outline->items.items[outline->names.items[number - 1].item_index];
        if (!item->is_kept) GNAW_PUSH(&pending, item->text);
        item->is_kept = true;
        next = next_names[number];
        next_names[number] = 0;
      }
    }
  }
  free(pending.items);
  free(next_names);
  gnaw_free_hash_map(&list_heads);
}

void gnaw_print_referenced_items(struct gnaw_byte_buffer *out, struct gnaw_slice library,
                                 struct gnaw_slice source) {
  struct gnaw_c_outline outline = {};
  gnaw_outline_c_source(&outline, library);
  for (size_t i = 0; i < outline.items.count; i++)
    outline.items.items[i].is_kept = outline.items.items[i].name.size == 0;
  gnaw_keep_referenced_items(&outline, source);
  bool needs_blank_line = false;
  for (size_t i = 0; i < outline.items.count; i++) {
    const struct gnaw_c_item *item = &outline.items.items[i];
    bool has_blank_line = *item->text.data == '\n';
    if (item->is_kept && needs_blank_line && !has_blank_line) gnaw_append_text(out, "\n");
    if (item->is_kept) gnaw_append_bytes(out, item->text.data, item->text.size);
    needs_blank_line = !item->is_kept && (needs_blank_line || has_blank_line);
  }
  gnaw_free_c_outline(&outline);
}

void gnaw_free_c_outline(struct gnaw_c_outline *outline) {
  free(outline->items.items);
  free(outline->names.items);
}
