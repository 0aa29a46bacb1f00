#include "report/json_writer.h"

#include "report/markup.h"

#include <inttypes.h>
#include <string.h>

static void begin_json_value(struct gnaw_byte_buffer *out, const char *key, bool starts_line) {
  if (out->size == 0) return;
  bool is_first = strchr("{[", out->data[out->size - 1]);
  if (!is_first) gnaw_append_text(out, starts_line ? "," : ", ");
  if (starts_line) gnaw_append_text(out, "\n  ");
  if (!key) return;
  gnaw_append_text(out, "\"");
  gnaw_append_text(out, key);
  gnaw_append_text(out, "\": ");
}

void gnaw_open_json(struct gnaw_byte_buffer *out, const char *key, char bracket) {
  begin_json_value(out, key, !key && bracket == '{');
  gnaw_append_bytes(out, &bracket, 1);
}

void gnaw_close_json(struct gnaw_byte_buffer *out, char bracket) {
  gnaw_append_bytes(out, &bracket, 1);
}

void gnaw_write_json_bytes(struct gnaw_byte_buffer *out, const char *key, struct gnaw_slice bytes) {
  begin_json_value(out, key, false);
  gnaw_append_text(out, "\"");
  gnaw_append_escaped(out, GNAW_JSON_STRING, bytes);
  gnaw_append_text(out, "\"");
}

void gnaw_write_json_text(struct gnaw_byte_buffer *out, const char *key, const char *text) {
  if (text) {
    gnaw_write_json_bytes(out, key, (struct gnaw_slice){(const uint8_t *)text, strlen(text)});
  } else {
    begin_json_value(out, key, false);
    gnaw_append_text(out, "null");
  }
}

void gnaw_write_json_texts(struct gnaw_byte_buffer *out, const char *key,
                           const struct gnaw_string_list *texts) {
  gnaw_open_json(out, key, '[');
  for (size_t i = 0; i < texts->count; i++) gnaw_write_json_text(out, nullptr, texts->items[i]);
  gnaw_close_json(out, ']');
}

void gnaw_write_json_count(struct gnaw_byte_buffer *out, const char *key, uint64_t count) {
  begin_json_value(out, key, false);
  gnaw_append_format(out, "%" PRIu64, count);
}

void gnaw_write_json_bool(struct gnaw_byte_buffer *out, const char *key, bool value) {
  begin_json_value(out, key, false);
  gnaw_append_text(out, value ? "true" : "false");
}

void gnaw_write_json_decimal(struct gnaw_byte_buffer *out, const char *key, double value) {
  begin_json_value(out, key, false);
  gnaw_append_seconds(out, "", value);
}
