/* The interface through which the shrinker executes the property. */
#ifndef GNAW_SHRINKER_ORACLE_H
#define GNAW_SHRINKER_ORACLE_H

#include "base/buffer.h"
#include "trace/trace.h"

enum gnaw_oracle_result {
  GNAW_ORACLE_SAME_BUG,
  GNAW_ORACLE_PASSED,
  GNAW_ORACLE_DISCARDED,
  GNAW_ORACLE_OTHER, /* another bug, or a usage error */
  GNAW_ORACLE_STOP,  /* a timeout or an interrupt; the candidate was not executed */
};

/* One call of a harness's own LLVMFuzzerCustomMutator. Plain data, so another process can make it.
 */
struct gnaw_mutator_call {
  size_t max_size;
  uint32_t seed;
  size_t delete_offset, delete_size; /* the range that LLVMFuzzerMutate deletes */
  size_t payload_size;               /* output: the largest size passed to LLVMFuzzerMutate */
};

/* The implementation of LLVMFuzzerMutate during `call`. The custom mutator decodes its input before
 * it and encodes the result after it, so the deletion applies under a checksum or compression. */
static inline size_t gnaw_delete_from_payload(struct gnaw_mutator_call *call, uint8_t *data,
                                              size_t size, size_t max_size) {
  call->payload_size = GNAW_MAX(call->payload_size, size);
  if (call->delete_offset < size) {
    size_t end = call->delete_offset + GNAW_MIN(call->delete_size, size - call->delete_offset);
    __builtin_memmove(data + call->delete_offset, data + end, size - end);
    size -= end - call->delete_offset;
  }
  return GNAW_MIN(size, max_size);
}

struct gnaw_oracle {
  /* Executes `choices`. `*trace` is valid until the next call, and has the site table of `best`. */
  enum gnaw_oracle_result (*run)(void *context, struct gnaw_slice choices,
                                 const struct gnaw_trace **trace);
  /* Optional. Called whenever `best` has become simpler. */
  void (*improved)(void *context, const struct gnaw_trace *best);
  /* Optional. Replaces `data`, the content of the GNAW_WHOLE_FILE draw, with the output of the
   * custom mutator. Returns false if the mutator crashed or gave no output. */
  bool (*mutate)(void *context, struct gnaw_mutator_call *call, struct gnaw_byte_buffer *data);
  void *context;
  bool failures_are_slow; /* as hangs are; the expensive passes then execute few failing cases */
};

#endif
