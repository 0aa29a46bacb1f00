/* Writes choice bytes or a string into a fixed capacity. What does not fit is dropped. */
#ifndef GNAW_TRACE_BYTE_WRITER_H
#define GNAW_TRACE_BYTE_WRITER_H

#include "trace/trace.h"

struct gnaw_byte_writer {
  uint8_t *data;
  size_t size, capacity;
};

/* `data` may point to earlier bytes of `writer`, but may not overlap the appended ones. */
void gnaw_write_bytes(struct gnaw_byte_writer *writer, const uint8_t *data, size_t size);

/* Replaces `removed` bytes at `offset` by `added` bytes, which the caller fills. Returns false, and
 * changes nothing, if they do not fit. */
bool gnaw_resize_range(struct gnaw_byte_writer *writer, size_t offset, size_t removed,
                       size_t added);

/* As gnaw_resize_range, with `bytes` as the new content. They may not lie in `writer`. */
bool gnaw_replace_range(struct gnaw_byte_writer *writer, size_t offset, size_t removed,
                        struct gnaw_slice bytes);

/* Appends the draws in [first, end). */
static inline void gnaw_write_draws(struct gnaw_byte_writer *writer, const struct gnaw_trace *trace,
                                    size_t first, size_t end) {
  size_t start = gnaw_get_choice_offset(trace, first);
  gnaw_write_bytes(writer, trace->choices + start, gnaw_get_choice_offset(trace, end) - start);
}

/* `width` is 1 or 8. */
static inline void gnaw_overwrite_number(struct gnaw_byte_writer *writer, size_t offset,
                                         size_t width, uint64_t value) {
  if (offset + width > writer->size) return;
  if (width == 1)
    writer->data[offset] = (uint8_t)value;
  else
    gnaw_store64(writer->data + offset, value);
}

static inline void gnaw_write_number(struct gnaw_byte_writer *writer, size_t width,
                                     uint64_t value) {
  if (writer->capacity - writer->size < width) return;
  writer->size += width;
  gnaw_overwrite_number(writer, writer->size - width, width, value);
}

/* A string draw's content has its own writer, in the unused capacity of `choices`. */
struct gnaw_byte_writer gnaw_begin_string(struct gnaw_byte_writer *choices);
void gnaw_end_string(struct gnaw_byte_writer *choices, const struct gnaw_byte_writer *string);

/* If one of the few draws before `index` has the value `count`, sets it to `new_count`. */
void gnaw_update_length_draw(struct gnaw_byte_writer *writer, const struct gnaw_trace *trace,
                             size_t index, uint64_t count, uint64_t new_count);

/* Replaces the content of `out` by the choice bytes of `trace`, with `bytes` instead of `removed`
 * bytes at `offset` in the string draw `index`. */
void gnaw_write_edited_string(struct gnaw_byte_writer *out, const struct gnaw_trace *trace,
                              size_t index, size_t offset, size_t removed, struct gnaw_slice bytes);

/* Writes `number` with no NUL, and returns the size. `base` is 10 or 16, or 8 for 32 bits. */
constexpr size_t GNAW_MAX_NUMERAL_SIZE = 20;
size_t gnaw_format_numeral(uint8_t *out, uint64_t number, bool is_signed, unsigned base);

#endif
