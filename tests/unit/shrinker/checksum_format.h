/* A file format whose first four bytes are a checksum of the payload, and two custom mutators for
 * it. The property `checksummed_file` fails if a valid payload contains "<>". */
#ifndef TESTS_SHRINK_CHECKSUM_FORMAT_H
#define TESTS_SHRINK_CHECKSUM_FORMAT_H

#include "shrinker/oracle.h"

constexpr size_t CHECKSUM_SIZE = 4;

/* Writes the checksum of the payload that follows it in `file`. */
void write_checksum(struct gnaw_byte_buffer *file);

/* Passes the payload to LLVMFuzzerMutate. */
bool mutate_payload(void *context, struct gnaw_mutator_call *call, struct gnaw_byte_buffer *file);

/* Deletes a byte that the seed selects, and never calls LLVMFuzzerMutate. */
bool mutate_by_seed(void *context, struct gnaw_mutator_call *call, struct gnaw_byte_buffer *file);

#endif
