/* Splits C or C++ source into its file-scope items, and finds those that others refer to.
 *
 * It does not preprocess, so it recognizes declarations by their shape. An item that it does not
 * recognize declares no name. */
#ifndef GNAW_COMMANDS_REPRODUCER_C_OUTLINE_H
#define GNAW_COMMANDS_REPRODUCER_C_OUTLINE_H

#include "commands/reproducer/c_tokens.h"

enum gnaw_c_item_kind {
  GNAW_C_ITEM_DIRECTIVE,   /* or the comments at the end of a file */
  GNAW_C_ITEM_MACRO,       /* #define */
  GNAW_C_ITEM_DECLARATION, /* of a type or a function, or with `extern` */
  GNAW_C_ITEM_VARIABLE,    /* or anything that is not recognized */
  GNAW_C_ITEM_FUNCTION,
  GNAW_C_ITEM_PROPERTY, /* GNAW_PROPERTY and its body */
  GNAW_C_ITEM_CASE,     /* GNAW_CASE */
};

struct gnaw_c_item {
  enum gnaw_c_item_kind kind;
  struct gnaw_slice text;     /* with the comments before it, and the rest of its last line */
  struct gnaw_slice name;     /* the first that it declares, or empty */
  const uint8_t *code, *body; /* the first token, and the brace of a function or property */
  bool is_static, is_type;    /* `is_type`: it defines a tag, a typedef or enumerators */
  bool is_inseparable; /* removing it could unbalance an #if, or lose a #define or a macro call */
  bool is_kept;
};

struct gnaw_c_name {
  struct gnaw_slice text;
  size_t item_index;
};

/* It is empty when zeroed, and points into the source. */
struct gnaw_c_outline {
  GNAW_VECTOR(struct gnaw_c_item) items;
  GNAW_VECTOR(struct gnaw_c_name) names; /* every name that an item declares, in order */
};

/* Appends items whose texts make up `source`. */
void gnaw_outline_c_source(struct gnaw_c_outline *outline, struct gnaw_slice source);

/* Whether the item has an attribute, such as `constructor`, that makes it matter if unreferenced.
 */
static inline bool gnaw_is_c_item_implicitly_used(const struct gnaw_c_item *item) {
  const uint8_t *end = item->body ? item->body : item->text.data + item->text.size;
  return gnaw_find_c_identifier((struct gnaw_slice){item->code, (size_t)(end - item->code)},
                                "constructor __constructor__ destructor __destructor__ section")
             .size > 0;
}

/* Sets `is_kept` in each item that declares a name which `source` or a kept item contains. */
void gnaw_keep_referenced_items(struct gnaw_c_outline *outline, struct gnaw_slice source);

/* Appends the items of `library` that `source` needs, and those that declare no name. */
void gnaw_print_referenced_items(struct gnaw_byte_buffer *out, struct gnaw_slice library,
                                 struct gnaw_slice source);

void gnaw_free_c_outline(struct gnaw_c_outline *outline);

#endif
