/* A growable byte buffer. It is empty when zeroed, and `data` is always NUL-terminated. */
#ifndef GNAW_BASE_BUFFER_H
#define GNAW_BASE_BUFFER_H

#include "base/memory.h"

#include <stdarg.h>

struct gnaw_byte_buffer {
  char *data;
  size_t size, capacity;
};

/* Adds `size` bytes that the caller fills in, and returns them. */
char *gnaw_extend_buffer(struct gnaw_byte_buffer *buffer, size_t size);
void gnaw_append_bytes(struct gnaw_byte_buffer *buffer, const void *data, size_t size);
void gnaw_append_text(struct gnaw_byte_buffer *buffer, const char *text);
[[gnu::format(printf, 2, 3)]] void gnaw_append_format(struct gnaw_byte_buffer *buffer,
                                                      const char *format, ...);
[[gnu::format(printf, 2, 0)]] void gnaw_append_vformat(struct gnaw_byte_buffer *buffer,
                                                       const char *format, va_list arguments);
void gnaw_truncate_buffer(struct gnaw_byte_buffer *buffer, size_t size);
void gnaw_free_buffer(struct gnaw_byte_buffer *buffer);

/* Returns formatted text to be released with free. */
[[gnu::format(printf, 1, 2), gnu::returns_nonnull]] char *gnaw_format_text(const char *format, ...);

static inline const char *gnaw_get_buffer_text(const struct gnaw_byte_buffer *buffer) {
  return buffer->data ? buffer->data : "";
}

static inline struct gnaw_slice gnaw_get_buffer_slice(const struct gnaw_byte_buffer *buffer) {
  return (struct gnaw_slice){(const uint8_t *)gnaw_get_buffer_text(buffer),
                             buffer->data ? buffer->size : 0};
}

#endif
