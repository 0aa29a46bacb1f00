/* Escapes text for the formats that other programs read. */
#ifndef GNAW_REPORT_MARKUP_H
#define GNAW_REPORT_MARKUP_H

#include "base/buffer.h"

enum gnaw_markup {
  GNAW_JSON_STRING,
  GNAW_XML_TEXT,
  GNAW_ANNOTATION_TEXT, /* the message of a GitHub workflow command */
  GNAW_ANNOTATION_VALUE,
};

/* Bytes that the format cannot hold become U+FFFD. */
void gnaw_append_escaped(struct gnaw_byte_buffer *out, enum gnaw_markup markup,
                         struct gnaw_slice text);

/* Appends `prefix` as it is, and then `text` escaped. */
void gnaw_append_markup(struct gnaw_byte_buffer *out, enum gnaw_markup markup, const char *prefix,
                        const char *text);

/* Appends `prefix`, and then `seconds` with a decimal point in every locale. */
void gnaw_append_seconds(struct gnaw_byte_buffer *out, const char *prefix, double seconds);

#endif
