#include "trace/byte_writer.h"

#include "trace/values.h"

#include <string.h>

void gnaw_write_bytes(struct gnaw_byte_writer *writer, const uint8_t *data, size_t size) {
  size = GNAW_MIN(size, writer->capacity - writer->size);
  uint8_t *destination = writer->data + writer->size;
  writer->size += size;
  /* The sanitizers' memcpy interceptor costs more than a short copy. */
  if (size > 256) {
    memcpy(destination, data, size);
  } else if (size >= 8) {
    for (size_t offset = 0; offset + 8 < size; offset += 8)
      gnaw_store64(destination + offset, gnaw_load64(data + offset));
    gnaw_store64(destination + size - 8, gnaw_load64(data + size - 8));
  } else {
    for (size_t offset = 0; offset < size; offset++) destination[offset] = data[offset];
  }
}

bool gnaw_resize_range(struct gnaw_byte_writer *writer, size_t offset, size_t removed,
                       size_t added) {
  if (offset + removed > writer->size || writer->size - removed + added > writer->capacity)
    return false;
  if (added != removed)
    memmove(writer->data + offset + added, writer->data + offset + removed,
            writer->size - offset - removed);
  writer->size += added - removed;
  return true;
}

struct gnaw_byte_writer gnaw_begin_string(struct gnaw_byte_writer *choices) {
  size_t start = GNAW_MIN(choices->size + GNAW_SIZE_PREFIX, choices->capacity);
  return (struct gnaw_byte_writer){choices->data + start, 0, choices->capacity - start};
}

void gnaw_end_string(struct gnaw_byte_writer *choices, const struct gnaw_byte_writer *string) {
  if (choices->capacity - choices->size < GNAW_SIZE_PREFIX) return;
  gnaw_store32(choices->data + choices->size, (uint32_t)string->size);
  choices->size += GNAW_SIZE_PREFIX + string->size;
}

void gnaw_update_length_draw(struct gnaw_byte_writer *writer, const struct gnaw_trace *trace,
                             size_t index, uint64_t count, uint64_t new_count) {
  for (size_t distance = 1; distance <= GNAW_MIN(index, 6); distance++) {
    const struct gnaw_draw *draw = &trace->draws[index - distance];
    if ((draw->kind != GNAW_INT && draw->kind != GNAW_UINT) || draw->value != count) continue;
    if (gnaw_is_in_bounds(draw, new_count))
      gnaw_overwrite_number(writer, draw->offset, 8, new_count);
    return;
  }
}

bool gnaw_replace_range(struct gnaw_byte_writer *writer, size_t offset, size_t removed,
                        struct gnaw_slice bytes) {
  if (!gnaw_resize_range(writer, offset, removed, bytes.size)) return false;
  gnaw_write_bytes(&(struct gnaw_byte_writer){writer->data + offset, 0, bytes.size}, bytes.data,
                   bytes.size);
  return true;
}

void gnaw_write_edited_string(struct gnaw_byte_writer *out, const struct gnaw_trace *trace,
                              size_t index, size_t offset, size_t removed,
                              struct gnaw_slice bytes) {
  const struct gnaw_draw *draw = &trace->draws[index];
  struct gnaw_slice content = gnaw_get_draw_content(trace, draw);
  out->size = 0;
  gnaw_write_draws(out, trace, 0, index);
  struct gnaw_byte_writer string = gnaw_begin_string(out);
  gnaw_write_bytes(&string, content.data, offset);
  gnaw_write_bytes(&string, bytes.data, bytes.size);
  gnaw_write_bytes(&string, content.data + offset + removed, content.size - offset - removed);
  gnaw_end_string(out, &string);
  if (draw->min == draw->max) gnaw_update_length_draw(out, trace, index, draw->min, string.size);
  gnaw_write_draws(out, trace, index + 1, trace->draw_count);
}

size_t gnaw_format_numeral(uint8_t *out, uint64_t number, bool is_signed, unsigned base) {
  size_t size = 0;
  if (is_signed && number >> 63) {
    out[size++] = '-';
    number = -number;
  }
  size++;
  for (uint64_t rest = number / base; rest > 0; rest /= base) size++;
  size_t offset = size;
  do out[--offset] = (uint8_t)"0123456789abcdef"[number % base];
  while ((number /= base) > 0);
  return size;
}
