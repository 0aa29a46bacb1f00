/* Parses case text into a tree of named values. */
#ifndef GNAW_CASE_FORMAT_PARSE_H
#define GNAW_CASE_FORMAT_PARSE_H

#include "base/buffer.h"

constexpr int GNAW_CASE_VERSION = 1;
constexpr unsigned GNAW_MAX_CASE_DEPTH = 10000;
constexpr size_t GNAW_MAX_CASE_TEXT = 512 << 20;

enum gnaw_node_type { GNAW_NODE_GROUP, GNAW_NODE_LIST, GNAW_NODE_WORD, GNAW_NODE_QUOTED };

/* Nodes are stored in text order. Node 0 is the root, so a `next` of 0 means no sibling. */
struct gnaw_node {
  uint32_t name, text; /* offsets of NUL-terminated text in `strings`; a list element has name 0 */
  uint32_t size;       /* of the value at `text`, which may contain NUL */
  uint32_t parent, next; /* node indexes; `next` is the next sibling */
  uint32_t count;        /* of children; the first child directly follows this node */
  uint32_t line;
  uint32_t offset, end_offset; /* the source range, from the name to the end of the value */
  uint32_t value_offset;       /* in the source, of a word or a quoted value */
  enum gnaw_node_type type;
};

/* It is empty when zeroed, and can be parsed into repeatedly. */
struct gnaw_case {
  GNAW_VECTOR(struct gnaw_node) nodes;
  struct gnaw_byte_buffer strings;
  char property[256];             /* from the header; empty if the header is damaged */
  uint32_t line, property_offset; /* of the header, and of `property` in the source */
  uint32_t error_line;
  char error[512]; /* empty if there is none */
};

/* The position of the next case in `text`, which may hold several. */
struct gnaw_case_reader {
  struct gnaw_slice text;
  size_t offset;
  uint32_t line;
};

static inline struct gnaw_case_reader gnaw_make_case_reader(struct gnaw_slice text) {
  return (struct gnaw_case_reader){.text = text, .line = 1};
}

static inline bool gnaw_has_more_cases(const struct gnaw_case_reader *reader) {
  return reader->offset < reader->text.size;
}

static inline const char *gnaw_get_node_name(const struct gnaw_case *parsed,
                                             const struct gnaw_node *node) {
  return parsed->strings.data + node->name;
}

/* The value of a word or a quoted node, with its escapes decoded. A NUL follows it. */
static inline struct gnaw_slice gnaw_get_node_value(const struct gnaw_case *parsed,
                                                    const struct gnaw_node *node) {
  return (struct gnaw_slice){.data = (const uint8_t *)parsed->strings.data + node->text,
                             .size = node->size};
}

/* Parses the next case. After a syntax error it returns false, `reader` is at the end, and `parsed`
 * holds the error and the nodes before it. */
bool gnaw_parse_case(struct gnaw_case_reader *reader, struct gnaw_case *parsed);

/* Like gnaw_parse_case, but stops after the header. */
bool gnaw_parse_header(struct gnaw_case_reader *reader, struct gnaw_case *parsed);
void gnaw_free_case(struct gnaw_case *parsed);

#endif
