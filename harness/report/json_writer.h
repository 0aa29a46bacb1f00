/* Writes JSON one value at a time, with the commas between them. `key` names a member of the open
 * object, and is nullptr for an element of the open array. */
#ifndef GNAW_REPORT_JSON_WRITER_H
#define GNAW_REPORT_JSON_WRITER_H

#include "base/buffer.h"
#include "base/string_list.h"

/* `bracket` is '{' or '[', or the matching '}' or ']'. An object in an array starts a line. */
void gnaw_open_json(struct gnaw_byte_buffer *out, const char *key, char bracket);
void gnaw_close_json(struct gnaw_byte_buffer *out, char bracket);

/* Writes null if `text` is nullptr. */
void gnaw_write_json_text(struct gnaw_byte_buffer *out, const char *key, const char *text);
void gnaw_write_json_bytes(struct gnaw_byte_buffer *out, const char *key, struct gnaw_slice bytes);
void gnaw_write_json_texts(struct gnaw_byte_buffer *out, const char *key,
                           const struct gnaw_string_list *texts);
void gnaw_write_json_count(struct gnaw_byte_buffer *out, const char *key, uint64_t count);
void gnaw_write_json_bool(struct gnaw_byte_buffer *out, const char *key, bool value);

/* Writes `value`, which is not negative, with six decimal places. */
void gnaw_write_json_decimal(struct gnaw_byte_buffer *out, const char *key, double value);

#endif
