#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *gnaw_extend_buffer(struct gnaw_byte_buffer *buffer, size_t size) {
  buffer->data = gnaw_grow_array(buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
  buffer->size += size;
  buffer->data[buffer->size] = '\0';
  return buffer->data + buffer->size - size;
}

void gnaw_append_bytes(struct gnaw_byte_buffer *buffer, const void *data, size_t size) {
  char *added = gnaw_extend_buffer(buffer, size);
  if (size > 0) memcpy(added, data, size);
}

void gnaw_append_text(struct gnaw_byte_buffer *buffer, const char *text) {
  gnaw_append_bytes(buffer, text, strlen(text));
}

void gnaw_append_vformat(struct gnaw_byte_buffer *buffer, const char *format, va_list arguments) {
  char small_text[256];
  va_list arguments_copy;
  va_copy(arguments_copy, arguments);
  int length = vsnprintf(small_text, sizeof small_text, format, arguments);
  size_t size = length < 0 ? 0 : (size_t)length;
  if (size < sizeof small_text)
    gnaw_append_bytes(buffer, small_text, size);
  else
    vsnprintf(gnaw_extend_buffer(buffer, size), size + 1, format, arguments_copy);
  va_end(arguments_copy);
}

void gnaw_append_format(struct gnaw_byte_buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(buffer, format, arguments);
  va_end(arguments);
}

void gnaw_truncate_buffer(struct gnaw_byte_buffer *buffer, size_t size) {
  buffer->size = size;
  if (buffer->data) buffer->data[size] = '\0';
}

void gnaw_free_buffer(struct gnaw_byte_buffer *buffer) {
  free(buffer->data);
  *buffer = (struct gnaw_byte_buffer){};
}

char *gnaw_format_text(const char *format, ...) {
  struct gnaw_byte_buffer text = {};
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(&text, format, arguments);
  va_end(arguments);
  return text.data;
}
