#include "case_format/parse.h"

#include "base/value_syntax.h"
#include "decoder/case_header.h"
#include "trace/sites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr int END_OF_CASE = -1;

struct parser {
  struct gnaw_case_reader *reader;
  struct gnaw_case *parsed;
  uint32_t open_node; /* the innermost group or list that is not closed yet */
  uint32_t last_child, depth;
};

[[gnu::format(printf, 2, 3)]] static bool set_syntax_error(struct parser *parser,
                                                           const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(parser->parsed->error, sizeof parser->parsed->error, format, arguments);
  va_end(arguments);
  parser->parsed->error_line = parser->reader->line;
  parser->reader->offset = parser->reader->text.size;
  return false;
}

static struct gnaw_slice get_unread_text(const struct gnaw_case_reader *reader) {
  return (struct gnaw_slice){.data = reader->text.data + reader->offset,
                             .size = reader->text.size - reader->offset};
}

static int peek_byte(const struct gnaw_case_reader *reader, size_t distance) {
  size_t offset = reader->offset + distance;
  return offset < reader->text.size ? reader->text.data[offset] : END_OF_CASE;
}

static bool continues_with(const struct gnaw_case_reader *reader, const char *text) {
  for (size_t i = 0; text[i]; i++)
    if (peek_byte(reader, i) != (uint8_t)text[i]) return false;
  return true;
}

static bool is_line_end(int byte) { return byte == '\n' || byte == '\r' || byte == END_OF_CASE; }

static void skip_blanks(struct gnaw_case_reader *reader) {
  reader->offset = gnaw_skip_blanks(reader->text, reader->offset);
}

/* Skips blanks, line breaks and comments, and returns the next byte without consuming it. Returns
 * END_OF_CASE at the end of the text and at the header of another case. */
static int peek_token(struct gnaw_case_reader *reader) {
  for (;;) {
    skip_blanks(reader);
    int byte = peek_byte(reader, 0);
    if (byte == '#') {
      if (gnaw_is_case_header(reader->text, reader->offset)) return END_OF_CASE;
      while (!is_line_end(peek_byte(reader, 0))) reader->offset++;
    } else if (byte == '\n' || byte == '\r') {
      reader->offset += byte == '\r' && peek_byte(reader, 1) == '\n' ? 2 : 1;
      reader->line++;
    } else {
      return byte;
    }
  }
}

static bool accept_byte(struct gnaw_case_reader *reader, char byte) {
  if (peek_token(reader) != byte) return false;
  reader->offset++;
  return true;
}

static bool set_unexpected_token_error(struct parser *parser, const char *expected) {
  int byte = peek_token(parser->reader);
  if (byte == END_OF_CASE)
    return set_syntax_error(parser, "expected %s, but the case ends", expected);
  if (continues_with(parser->reader, "\xe2\x80"))
    return set_syntax_error(parser, "expected %s, but found a typographic quote or dash", expected);
  if (byte < ' ' || byte > '~')
    return set_syntax_error(parser, "expected %s, but found the byte 0x%02x", expected, byte);
  return set_syntax_error(parser, "expected %s, but found '%c'", expected, byte);
}

static size_t measure_name(const struct gnaw_case_reader *reader) {
  struct gnaw_slice rest = get_unread_text(reader);
  return gnaw_measure_identifier((const char *)rest.data, rest.size);
}

/* `reader` is at the first token, which is not a header. */
static bool set_missing_header_error(struct parser *parser, uint32_t first_line) {
  struct gnaw_case_reader *reader = parser->reader;
  size_t distance = gnaw_find_case_header(get_unread_text(reader));
  if (distance == SIZE_MAX) {
    reader->line = first_line;
    return set_syntax_error(parser,
                            "the header is missing or damaged; a case starts with the line "
                            "'# gnaw case v%d PROPERTY'",
                            GNAW_CASE_VERSION);
  }
  for (size_t i = 0; i < distance; i++) reader->line += peek_byte(reader, i) == '\n';
  return set_syntax_error(parser,
                          "the header on this line lacks its '#' or follows other text, such as a "
                          "Markdown fence or a log prefix; a case starts with the line "
                          "'# gnaw case v%d PROPERTY'",
                          GNAW_CASE_VERSION);
}

static void reset_case(struct gnaw_case *parsed) {
  parsed->property[0] = parsed->error[0] = '\0';
  parsed->nodes.count = 0;
  gnaw_truncate_buffer(&parsed->strings, 0);
  gnaw_append_bytes(&parsed->strings, "", 1);
  GNAW_PUSH(&parsed->nodes, (struct gnaw_node){.type = GNAW_NODE_GROUP});
}

static bool parse_header(struct parser *parser) {
  struct gnaw_case_reader *reader = parser->reader;
  struct gnaw_case *parsed = parser->parsed;
  reset_case(parsed);
  if (reader->text.size > GNAW_MAX_CASE_TEXT)
    return set_syntax_error(parser, "the case is past the limit of %zu MiB",
                            GNAW_MAX_CASE_TEXT >> 20);
  if (continues_with(reader, "\xff\xfe") || continues_with(reader, "\xfe\xff") ||
      peek_byte(reader, 0) == 0 || peek_byte(reader, 1) == 0)
    return set_syntax_error(parser, "the file is UTF-16 or binary; save the case as UTF-8");
  uint32_t first_line = reader->line;
  if (peek_token(reader) != END_OF_CASE || !gnaw_has_more_cases(reader))
    return set_missing_header_error(parser, first_line);
  parsed->line = reader->line;
  while (peek_byte(reader, 0) != 'v') reader->offset++;
  reader->offset++;
  int version = 0;
  for (int byte; (byte = peek_byte(reader, 0)) >= '0' && byte <= '9' && version < 10000;
       reader->offset++)
    version = version * 10 + byte - '0';
  if (version > GNAW_CASE_VERSION)
    return set_syntax_error(parser, "this is a version %d case, which needs a newer gnaw", version);
  size_t version_end = reader->offset;
  skip_blanks(reader);
  size_t length = reader->offset > version_end ? measure_name(reader) : 0;
  const uint8_t *name = get_unread_text(reader).data;
  parsed->property_offset = (uint32_t)reader->offset;
  reader->offset += length;
  skip_blanks(reader);
  if (version == 0 || length == 0 || length >= sizeof parsed->property ||
      !is_line_end(peek_byte(reader, 0)))
    return set_syntax_error(parser,
                            "the header is damaged; it should be '# gnaw case v%d PROPERTY', where "
                            "PROPERTY is an ASCII identifier and ends the line",
                            GNAW_CASE_VERSION);
  memcpy(parsed->property, name, length);
  parsed->property[length] = '\0';
  return true;
}

static uint32_t store_token(struct parser *parser, size_t length) {
  uint32_t offset = (uint32_t)parser->parsed->strings.size;
  char *copy = gnaw_extend_buffer(&parser->parsed->strings, length + 1);
  memcpy(copy, get_unread_text(parser->reader).data, length);
  copy[length] = '\0';
  parser->reader->offset += length;
  return offset;
}

static bool add_node(struct parser *parser, struct gnaw_node node) {
  struct gnaw_case *parsed = parser->parsed;
  uint32_t index = (uint32_t)parsed->nodes.count;
  node.parent = parser->open_node;
  GNAW_PUSH(&parsed->nodes, node);
  if (parsed->nodes.items[parser->open_node].count++)
    parsed->nodes.items[parser->last_child].next = index;
  parser->last_child = index;
  if (node.type != GNAW_NODE_GROUP && node.type != GNAW_NODE_LIST) return true;
  parser->open_node = index;
  return ++parser->depth <= GNAW_MAX_CASE_DEPTH ||
         set_syntax_error(parser, "nested past the limit of %u levels", GNAW_MAX_CASE_DEPTH);
}

/* Adjacent strings are concatenated, as in C. */
static bool parse_quoted(struct parser *parser, struct gnaw_node *node) {
  struct gnaw_case_reader *reader = parser->reader;
  struct gnaw_byte_buffer *strings = &parser->parsed->strings;
  node->text = (uint32_t)strings->size;
  for (int quote; (quote = peek_token(reader)) == '"' || quote == '\''; reader->offset++) {
    reader->offset++;
    for (int byte; (byte = peek_byte(reader, 0)) != quote;) {
      if (is_line_end(byte))
        return set_syntax_error(parser, "the string has no closing quote on its line");
      reader->offset++;
      if (byte != '\\') {
        *gnaw_extend_buffer(strings, 1) = (char)byte;
        continue;
      }
      struct gnaw_slice rest = get_unread_text(reader);
      size_t length = gnaw_parse_escape(strings, (const char *)rest.data, rest.size);
      if (length == 0) return set_syntax_error(parser, "the string has an invalid escape");
      reader->offset += length;
    }
    node->end_offset = (uint32_t)reader->offset + 1;
  }
  node->size = (uint32_t)strings->size - node->text;
  gnaw_append_bytes(strings, "", 1);
  return true;
}

static bool is_word_byte(int byte) {
  return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
         byte == '_' || byte == '.' || byte == '-' || byte == '+';
}

static bool parse_field(struct parser *parser) {
  struct gnaw_case_reader *reader = parser->reader;
  size_t length = measure_name(reader);
  if (length == 0)
    return set_unexpected_token_error(parser, parser->open_node ? "a name or '}'" : "a name");
  struct gnaw_node node = {
      .line = reader->line, .offset = (uint32_t)reader->offset, .type = GNAW_NODE_GROUP};
  node.name = store_token(parser, length);
  bool has_colon = accept_byte(reader, ':');
  if (accept_byte(reader, '{')) return add_node(parser, node);
  node.type = GNAW_NODE_LIST;
  if (accept_byte(reader, '[')) return add_node(parser, node);
  if (!has_colon) return set_unexpected_token_error(parser, "':' or '{' after the name");
  int byte = peek_token(reader);
  node.value_offset = (uint32_t)reader->offset;
  node.type = byte == '"' || byte == '\'' ? GNAW_NODE_QUOTED : GNAW_NODE_WORD;
  if (node.type == GNAW_NODE_QUOTED) return parse_quoted(parser, &node) && add_node(parser, node);
  for (length = 0; is_word_byte(peek_byte(reader, length));) length++;
  if (length == 0) return set_unexpected_token_error(parser, "a value");
  node.size = (uint32_t)length;
  node.text = store_token(parser, length);
  node.end_offset = (uint32_t)reader->offset;
  return add_node(parser, node);
}

static bool parse_next_item(struct parser *parser) {
  struct gnaw_case_reader *reader = parser->reader;
  struct gnaw_node *open = &parser->parsed->nodes.items[parser->open_node];
  bool is_list = open->type == GNAW_NODE_LIST;
  if (parser->open_node && accept_byte(reader, is_list ? ']' : '}')) {
    open->end_offset = (uint32_t)reader->offset;
    parser->last_child = parser->open_node;
    parser->open_node = open->parent;
    parser->depth--;
    return true;
  }
  if (open->count > 0 && (accept_byte(reader, ',') || accept_byte(reader, ';'))) return true;
  if (!is_list) return parse_field(parser);
  if (!accept_byte(reader, '{')) return set_unexpected_token_error(parser, "'{' or ']' in a list");
  return add_node(parser, (struct gnaw_node){.line = reader->line,
                                             .offset = (uint32_t)reader->offset - 1,
                                             .type = GNAW_NODE_GROUP});
}

bool gnaw_parse_header(struct gnaw_case_reader *reader, struct gnaw_case *parsed) {
  return parse_header(&(struct parser){.reader = reader, .parsed = parsed});
}

bool gnaw_parse_case(struct gnaw_case_reader *reader, struct gnaw_case *parsed) {
  struct parser parser = {.reader = reader, .parsed = parsed};
  if (!parse_header(&parser)) return false;
  while (peek_token(reader) != END_OF_CASE || parser.open_node)
    if (!parse_next_item(&parser)) return false;
  return true;
}

void gnaw_free_case(struct gnaw_case *parsed) {
  free(parsed->nodes.items);
  gnaw_free_buffer(&parsed->strings);
  *parsed = (struct gnaw_case){};
}
