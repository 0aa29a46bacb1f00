/* What a reproducer needs of an execution beyond its trace. It is recorded only for --reproducer.
 */
#ifndef GNAW_API_RECORDING_H
#define GNAW_API_RECORDING_H

#include "base/memory.h"

/* The comments give the meanings of a record's `number` and bytes. */
enum gnaw_record_kind : uint32_t {
  GNAW_RECORD_KIND_SPAN_RESULT, /* a span's index; the string that a generator made of its draws */
  /* A statement is these three records, one for each of its values, and its end. */
  GNAW_RECORD_KIND_STATEMENT,   /* the number of earlier draws; the source text */
  GNAW_RECORD_KIND_OBJECT_NAME, /* the number of the object that it makes, or 0; its name */
  GNAW_RECORD_KIND_VALUE_LIST,  /* 0; the source text of its values */
  GNAW_RECORD_KIND_SIGNED,      /* the value */
  GNAW_RECORD_KIND_UNSIGNED,    /* the value */
  GNAW_RECORD_KIND_DOUBLE,      /* the bits of the value */
  GNAW_RECORD_KIND_STRING,      /* 0; the content */
  GNAW_RECORD_KIND_OBJECT,      /* the object's number, or 0 for NULL */
  GNAW_RECORD_KIND_NO_LITERAL,  /* a value of another kind */
  GNAW_RECORD_KIND_END,         /* the number of earlier draws */
  GNAW_RECORD_KIND_BYTES,       /* 0; an object's content. Its OBJECT_NAME follows */
};

struct gnaw_record {
  alignas(8) uint64_t number;
  enum gnaw_record_kind kind;
  uint32_t size;
  uint8_t data[];
};

constexpr size_t GNAW_MAX_RECORDING_SIZE = 128 << 20;

struct gnaw_recording {
  size_t size;
  bool is_truncated;
  alignas(8) uint8_t records[GNAW_MAX_RECORDING_SIZE];
};

/* nullptr, or shared memory in which workers that are forked later record. */
extern struct gnaw_recording *gnaw_active_recording;

/* Does nothing without an active recording. */
void gnaw_append_record(enum gnaw_record_kind kind, uint64_t number, struct gnaw_slice bytes);

/* Returns the first record for a `previous` of nullptr, and nullptr after the last. */
const struct gnaw_record *gnaw_get_next_record(const struct gnaw_recording *recording,
                                               const struct gnaw_record *previous);

static inline struct gnaw_slice gnaw_get_record_bytes(const struct gnaw_record *record) {
  return (struct gnaw_slice){record->data, record->size};
}

#endif
