/* Loads and stores, with their checks. */
#ifndef GNAW_PROVE_MACHINE_MEMORY_ACCESS_H
#define GNAW_PROVE_MACHINE_MEMORY_ACCESS_H

#include "prove/machine/objects.h"

struct value load_value(struct value address, unsigned width);
void store_value(struct value address, struct value value);

/* Checks that `size` bytes at `address` may be read. */
void check_readable(struct value address, uint64_t size);

void move_memory(struct value destination, struct value source, uint64_t size);
void fill_memory(struct value destination, struct value byte, uint64_t size);

/* Returns the interned C string at `address`, or nullptr if that is null. */
const char *read_string(struct value address);

/* Outside a proof, an integer that was computed from an address may be used as one. Returns
 * `address` with the object that its bits point into, if it has none. */
struct value recover_object(struct value address);

static inline struct value offset_pointer(struct value address, uint64_t offset) {
  struct value result = combine_with_constant(OP_ADD, address, offset);
  result.object = address.object;
  result.undefined_mask = address.undefined_mask;
  return result;
}

#endif
