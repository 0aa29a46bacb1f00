#include "api/recording.h"

#include <string.h>

struct gnaw_recording *gnaw_active_recording;

static size_t measure_record(size_t data_size) {
  return sizeof(struct gnaw_record) + (data_size + 7) / 8 * 8;
}

void gnaw_append_record(enum gnaw_record_kind kind, uint64_t number, struct gnaw_slice bytes) {
  struct gnaw_recording *recording = gnaw_active_recording;
  if (!recording) return;
  recording->is_truncated |= bytes.size > GNAW_MAX_RECORDING_SIZE ||
                             measure_record(bytes.size) > GNAW_MAX_RECORDING_SIZE - recording->size;
  if (recording->is_truncated) return;
  struct gnaw_record *record = (void *)(recording->records + recording->size);
  *record = (struct gnaw_record){.number = number, .kind = kind, .size = (uint32_t)bytes.size};
  if (bytes.size > 0) memcpy(record->data, bytes.data, bytes.size);
  recording->size += measure_record(bytes.size);
}

const struct gnaw_record *gnaw_get_next_record(const struct gnaw_recording *recording,
                                               const struct gnaw_record *previous) {
  const uint8_t *next =
      previous ? (const uint8_t *)previous + measure_record(previous->size) : recording->records;
  return next < recording->records + recording->size ? (const void *)next : nullptr;
}
