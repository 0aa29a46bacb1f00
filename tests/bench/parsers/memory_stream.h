/* Sequential reads of a harness's input, for libraries that take a read callback. */
#ifndef MEMORY_STREAM_H
#define MEMORY_STREAM_H

#include <stdint.h>
#include <string.h>

struct memory_stream {
  const uint8_t *data;
  size_t size, offset; /* a seek may put `offset` past `size` */
};

/* Returns the number of bytes copied to `buffer`, at most `size`. */
static inline size_t read_stream(struct memory_stream *stream, void *buffer, size_t size) {
  if (stream->offset >= stream->size) return 0;
  if (size > stream->size - stream->offset) size = stream->size - stream->offset;
  memcpy(buffer, stream->data + stream->offset, size);
  stream->offset += size;
  return size;
}

#endif
