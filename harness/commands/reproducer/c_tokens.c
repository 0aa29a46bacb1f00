#include "commands/reproducer/c_tokens.h"

/* Returns 0 past the end. */
static uint8_t peek_source_byte(const struct gnaw_c_lexer *lexer, size_t distance) {
  size_t offset = lexer->offset + distance;
  return offset < lexer->source.size ? lexer->source.data[offset] : 0;
}

static bool has_source_bytes(const struct gnaw_c_lexer *lexer) {
  return lexer->offset < lexer->source.size;
}

static bool skip_source_text(struct gnaw_c_lexer *lexer, const char *text) {
  size_t size = 0;
  while (text[size] && peek_source_byte(lexer, size) == (uint8_t)text[size]) size++;
  if (!text[size]) lexer->offset += size;
  return !text[size];
}

static bool skip_line_splice(struct gnaw_c_lexer *lexer) {
  return skip_source_text(lexer, "\\\n") || skip_source_text(lexer, "\\\r\n");
}

/* Skips white space and comments. Returns whether a line ended in them. */
static bool skip_source_gap(struct gnaw_c_lexer *lexer) {
  bool has_newline = false;
  while (has_source_bytes(lexer)) {
    if (skip_source_text(lexer, "/*")) {
      while (has_source_bytes(lexer) && !skip_source_text(lexer, "*/")) lexer->offset++;
    } else if (skip_source_text(lexer, "//")) {
      while (has_source_bytes(lexer) && peek_source_byte(lexer, 0) != '\n')
        lexer->offset += !skip_line_splice(lexer);
    } else if (!skip_line_splice(lexer)) {
      if (peek_source_byte(lexer, 0) > ' ') break;
      has_newline |= lexer->source.data[lexer->offset++] == '\n';
    }
  }
  return has_newline;
}

static bool is_source_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }

static bool is_identifier_byte(uint8_t byte) {
  return ((byte | 32) >= 'a' && (byte | 32) <= 'z') || is_source_digit(byte) || byte == '_' ||
         byte == '$' || byte >= 0x80;
}

/* An unterminated literal, as in `#error don't`, ends with its line. */
static void skip_quoted_literal(struct gnaw_c_lexer *lexer) {
  uint8_t quote = lexer->source.data[lexer->offset++];
  while (has_source_bytes(lexer) && peek_source_byte(lexer, 0) != '\n') {
    if (skip_line_splice(lexer)) continue;
    uint8_t byte = lexer->source.data[lexer->offset++];
    if (byte == quote) return;
    lexer->offset += byte == '\\' && has_source_bytes(lexer);
  }
}

static void skip_raw_string(struct gnaw_c_lexer *lexer) {
  constexpr size_t MAX_DELIMITER_SIZE = 16;
  char terminator[MAX_DELIMITER_SIZE + 3] = ")";
  size_t size = 1;
  for (; size <= MAX_DELIMITER_SIZE && peek_source_byte(lexer, size) != '('; size++)
    terminator[size] = (char)peek_source_byte(lexer, size);
  terminator[size] = '"';
  for (lexer->offset++; has_source_bytes(lexer) && !skip_source_text(lexer, terminator);)
    lexer->offset++;
}

static enum gnaw_c_token_kind skip_source_token(struct gnaw_c_lexer *lexer) {
  const uint8_t *start = lexer->source.data + lexer->offset;
  if (*start == '"' || *start == '\'') {
    skip_quoted_literal(lexer);
    return GNAW_C_LITERAL;
  }
  lexer->offset++;
  if (!is_identifier_byte(*start)) return GNAW_C_PUNCTUATOR;
  bool is_number = is_source_digit(*start);
  for (uint8_t byte; is_identifier_byte(byte = peek_source_byte(lexer, 0)) ||
                     (is_number && (byte == '.' || byte == '\''));)
    lexer->offset++;
  struct gnaw_slice text = {start, (size_t)(lexer->source.data + lexer->offset - start)};
  if (peek_source_byte(lexer, 0) != '"' || !gnaw_is_c_word(text, "R LR uR UR u8R"))
    return is_number ? GNAW_C_LITERAL : GNAW_C_IDENTIFIER;
  skip_raw_string(lexer);
  return GNAW_C_LITERAL;
}

struct gnaw_c_token gnaw_read_c_token(struct gnaw_c_lexer *lexer) {
  skip_source_gap(lexer);
  size_t start = lexer->offset;
  bool is_directive = peek_source_byte(lexer, 0) == '#' && !lexer->splits_directives;
  enum gnaw_c_token_kind kind = has_source_bytes(lexer) ? skip_source_token(lexer) : GNAW_C_END;
  for (struct gnaw_c_lexer next = *lexer;
       is_directive && !skip_source_gap(&next) && has_source_bytes(&next); *lexer = next)
    skip_source_token(&next);
  return (struct gnaw_c_token){.kind = is_directive ? GNAW_C_DIRECTIVE : kind,
                               .text = {lexer->source.data + start, lexer->offset - start}};
}

bool gnaw_read_c_identifier(struct gnaw_c_lexer *lexer, struct gnaw_slice *identifier) {
  lexer->splits_directives = true;
  struct gnaw_c_token token;
  do token = gnaw_read_c_token(lexer);
  while (token.kind != GNAW_C_END && token.kind != GNAW_C_IDENTIFIER);
  *identifier = token.text;
  return token.kind != GNAW_C_END;
}

struct gnaw_c_token gnaw_open_c_directive(struct gnaw_c_token directive,
                                          struct gnaw_c_lexer *arguments) {
  *arguments =
      (struct gnaw_c_lexer){.source = directive.text, .offset = 1, .splits_directives = true};
  return gnaw_read_c_token(arguments);
}

bool gnaw_is_c_word(struct gnaw_slice text, const char *words) {
  for (size_t size; *words; words += size + (words[size] == ' ')) {
    size = strcspn(words, " ");
    if (gnaw_are_c_texts_equal(text, (struct gnaw_slice){(const uint8_t *)words, size}))
      return true;
  }
  return false;
}

struct gnaw_slice gnaw_find_c_identifier(struct gnaw_slice source, const char *words) {
  struct gnaw_c_lexer lexer = {.source = source};
  struct gnaw_slice identifier;
  while (gnaw_read_c_identifier(&lexer, &identifier) && !gnaw_is_c_word(identifier, words))
    continue;
  return identifier;
}
