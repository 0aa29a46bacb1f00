#include "decoder/raw_input.h"

#include "decoder/case_header.h"

#include <string.h>

static const uint8_t trailer_magic[] = {0xff, 'g', 'n', 'a', 'w', 1, '\r', '\n'};

static bool has_trailer(struct gnaw_slice raw_input) {
  if (raw_input.size < GNAW_TRAILER_MARK_SIZE) return false;
  size_t mark_offset = raw_input.size - GNAW_TRAILER_MARK_SIZE;
  const uint8_t *mark = raw_input.data + mark_offset;
  return gnaw_load64(mark + GNAW_SIZE_PREFIX) == gnaw_load64(trailer_magic) &&
         gnaw_load32(mark) <= mark_offset;
}

bool gnaw_split_raw_input(struct gnaw_slice raw_input, struct gnaw_slice *file,
                          struct gnaw_slice *later_choices) {
  *file = raw_input;
  *later_choices = (struct gnaw_slice){.data = raw_input.data};
  if (!has_trailer(raw_input)) return false;
  size_t mark_offset = raw_input.size - GNAW_TRAILER_MARK_SIZE;
  later_choices->size = gnaw_load32(raw_input.data + mark_offset);
  file->size = mark_offset - later_choices->size;
  later_choices->data += file->size;
  return true;
}

size_t gnaw_encode_file_choices(struct gnaw_slice choices, uint8_t *output) {
  if (choices.size < GNAW_SIZE_PREFIX) return 0;
  size_t size = choices.size - GNAW_SIZE_PREFIX;
  struct gnaw_slice file = {.data = output, .size = GNAW_MIN(gnaw_load32(choices.data), size)};
  memmove(output, choices.data + GNAW_SIZE_PREFIX, size);
  size_t nonzero_size = size;
  while (nonzero_size > file.size && output[nonzero_size - 1] == 0) nonzero_size--;
  if (nonzero_size == file.size && !has_trailer(file) && !gnaw_starts_with_case_header(file))
    return file.size;
  gnaw_store32(output + size, (uint32_t)(size - file.size));
  memcpy(output + size + GNAW_SIZE_PREFIX, trailer_magic, sizeof trailer_magic);
  return size + GNAW_TRAILER_MARK_SIZE;
}

bool gnaw_is_case_text(struct gnaw_slice raw_input) {
  return gnaw_starts_with_case_header(raw_input) && !has_trailer(raw_input);
}
