#include "checksum_format.h"

#include <gnaw.h>

#include <string.h>

static uint32_t compute_checksum(const void *file, size_t size) {
  uint32_t checksum = 0;
  for (size_t i = CHECKSUM_SIZE; i < size; i++)
    checksum = checksum * 31337 + ((const uint8_t *)file)[i];
  return checksum;
}

GNAW_PROPERTY(checksummed_file) {
  gnaw_buffer file = gnaw_file("file");
  if (file.size < CHECKSUM_SIZE || gnaw_load32(file.data) != compute_checksum(file.data, file.size))
    return;
  gnaw_note("%zu bytes", file.size);
  GNAW_CHECK(!memmem(file.data + CHECKSUM_SIZE, file.size - CHECKSUM_SIZE, "<>", 2));
}

void write_checksum(struct gnaw_byte_buffer *file) {
  gnaw_store32(file->data, compute_checksum(file->data, file->size));
}

bool mutate_payload(void *, struct gnaw_mutator_call *call, struct gnaw_byte_buffer *file) {
  if (file->size < CHECKSUM_SIZE || call->max_size < CHECKSUM_SIZE) return false;
  size_t size =
      gnaw_delete_from_payload(call, (uint8_t *)file->data + CHECKSUM_SIZE,
                               file->size - CHECKSUM_SIZE, call->max_size - CHECKSUM_SIZE);
  gnaw_truncate_buffer(file, CHECKSUM_SIZE + size);
  write_checksum(file);
  return true;
}

bool mutate_by_seed(void *, struct gnaw_mutator_call *call, struct gnaw_byte_buffer *file) {
  if (file->size <= CHECKSUM_SIZE) return false;
  size_t offset = CHECKSUM_SIZE + call->seed % (file->size - CHECKSUM_SIZE);
  memmove(file->data + offset, file->data + offset + 1, file->size - offset - 1);
  gnaw_truncate_buffer(file, file->size - 1);
  write_checksum(file);
  return true;
}
