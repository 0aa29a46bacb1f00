/* The jsmn tokenizer, on JSON that a generator writes and on arbitrary bytes. */
#include <gnaw.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#include <jsmn.h>

enum { MAX_VALUES = 40, MAX_TOKENS = 2 * MAX_VALUES + 1, MAX_CHARACTERS = 8 };

/* JSON text, and its expected tokens. */
struct document {
  char text[MAX_TOKENS * (MAX_CHARACTERS * 6 + 10)];
  int length, count;
  jsmntok_t tokens[MAX_TOKENS];
  size_t budget;
};

static void append_text(struct document *document, const char *text) {
  while (*text) document->text[document->length++] = *text++;
}

static jsmntok_t *begin_token(struct document *document, jsmntype_t type) {
  document->tokens[document->count] = (jsmntok_t){.type = type, .start = document->length};
  return &document->tokens[document->count++];
}

static void write_primitive(struct document *document, const char *text) {
  jsmntok_t *token = begin_token(document, JSMN_PRIMITIVE);
  append_text(document, text);
  token->end = document->length;
}

static jsmntok_t *write_string(struct document *document, const char *text) {
  append_text(document, "\"");
  jsmntok_t *token = begin_token(document, JSMN_STRING);
  for (; *text; text++) {
    static const char escaped[] = "\"\\/\b\f\n\r\t", letters[] = "\"\\/bfnrt";
    const char *special = strchr(escaped, *text);
    char encoded[8] = {*text};
    if (special)
      snprintf(encoded, sizeof encoded, "\\%c", letters[special - escaped]);
    else if ((unsigned char)*text < ' ')
      snprintf(encoded, sizeof encoded, "\\u%04x", (unsigned char)*text);
    append_text(document, encoded);
  }
  token->end = document->length;
  append_text(document, "\"");
  return token;
}

static void write_value(struct document *document);

static void write_container(struct document *document, jsmntype_t type) {
  jsmntok_t *token = begin_token(document, type);
  append_text(document, type == JSMN_OBJECT ? "{" : "[");
  GNAW_REPEAT("members", 0, MAX_VALUES) {
    if (document->budget == 0) break;
    document->budget--;
    if (token->size++ > 0) append_text(document, ",");
    if (type == JSMN_OBJECT) {
      write_string(document, gnaw_text("key", 0, MAX_CHARACTERS))->size = 1;
      append_text(document, ":");
    }
    append_text(document, gnaw_string("space", 0, 2, " \t\r\n"));
    write_value(document);
  }
  append_text(document, type == JSMN_OBJECT ? "}" : "]");
  token->end = document->length;
}

static void write_value(struct document *document) {
  GNAW_GROUP("value");
  char number[32];
  switch (GNAW_CHOICE("type", "null", "boolean", "integer", "real", "string", "array", "object")) {
  case 0: write_primitive(document, "null"); break;
  case 1: write_primitive(document, gnaw_bool("boolean") ? "true" : "false"); break;
  case 2:
    snprintf(number, sizeof number, "%" PRId64, gnaw_int("integer", INT64_MIN, INT64_MAX));
    write_primitive(document, number);
    break;
  case 3:
    snprintf(number, sizeof number, "%.17g", gnaw_double("real", -1e300, 1e300));
    write_primitive(document, number);
    break;
  case 4: write_string(document, gnaw_text("string", 0, MAX_CHARACTERS)); break;
  case 5: write_container(document, JSMN_ARRAY); break;
  default: write_container(document, JSMN_OBJECT);
  }
}

static int tokenize(const void *text, size_t length, jsmntok_t *tokens, unsigned capacity) {
  jsmn_parser parser;
  jsmn_init(&parser);
  return jsmn_parse(&parser, text, length, tokens, capacity);
}

static void check_same_tokens(const jsmntok_t *actual, const jsmntok_t *expected, int count) {
  for (int i = 0; i < count; i++) {
    GNAW_CHECK_EQ(actual[i].type, expected[i].type);
    GNAW_CHECK_EQ(actual[i].start, expected[i].start);
    GNAW_CHECK_EQ(actual[i].end, expected[i].end);
    GNAW_CHECK_EQ(actual[i].size, expected[i].size);
  }
}

GNAW_PROPERTY(jsmn_finds_written_tokens) {
  struct document *document = gnaw_alloc(sizeof *document);
  document->budget = MAX_VALUES;
  write_value(document);
  append_text(document, "\n"); /* strict jsmn waits for more digits otherwise */
  gnaw_note("%s", document->text);

  jsmntok_t tokens[MAX_TOKENS];
  const size_t length = (size_t)document->length;
  GNAW_CHECK_EQ(tokenize(document->text, length, NULL, 0), document->count);
  GNAW_CHECK_EQ(tokenize(document->text, length, tokens, (unsigned)document->count - 1),
                JSMN_ERROR_NOMEM);
  GNAW_CHECK_EQ(tokenize(document->text, length, tokens, MAX_TOKENS), document->count);
  check_same_tokens(tokens, document->tokens, document->count);
}

/* After JSMN_ERROR_NOMEM, jsmn can resume with a larger token array. */
GNAW_PROPERTY(jsmn_resumes_on_any_bytes) {
  const gnaw_buffer json = gnaw_file("json");
  jsmntok_t expected[MAX_TOKENS], resumed[MAX_TOKENS];
  const int count = tokenize(json.data, json.size, expected, MAX_TOKENS);
  for (int i = 0; i < count; i++) {
    GNAW_CHECK(0 <= expected[i].start && expected[i].start <= expected[i].end);
    GNAW_CHECK_LE(expected[i].end, json.size);
  }

  jsmn_parser parser;
  jsmn_init(&parser);
  int result = JSMN_ERROR_NOMEM;
  for (unsigned capacity = 1; result == JSMN_ERROR_NOMEM && capacity <= MAX_TOKENS; capacity++)
    result = jsmn_parse(&parser, (const char *)json.data, json.size, resumed, capacity);
  GNAW_CHECK_EQ(result, count);
  check_same_tokens(resumed, expected, count);
}
