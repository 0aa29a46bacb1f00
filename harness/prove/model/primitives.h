/* The files of this directory are compiled to bitcode, and interpreted with the user's code. They
 * replace runtime/api, runtime/checks and a part of libc. The interpreter implements these. */
#ifndef GNAW_PROVE_MODEL_PRIMITIVES_H
#define GNAW_PROVE_MODEL_PRIMITIVES_H

#include <stddef.h>
#include <stdint.h>

/* Each ends the path. A failure is reported only if the native program fails too. */
[[noreturn]] void gnaw_prove_fail(const char *reason);
[[noreturn]] void gnaw_prove_abandon(const char *reason);
[[noreturn]] void gnaw_prove_skip(const char *reason);
[[noreturn]] void gnaw_prove_discard(const char *location, const char *condition);

void gnaw_prove_note_assumption(const char *text);

/* The block is uninitialized. One that is not on the heap lasts until the case ends. */
void *gnaw_prove_allocate(size_t size, bool is_on_heap);
void gnaw_prove_free(void *block);
size_t gnaw_prove_get_block_size(const void *block);
bool gnaw_prove_is_on_stack(const void *pointer);
void gnaw_prove_check_readable(const void *data, size_t size);

/* A leak is a heap block that was allocated after `object_count` was read, and is unreachable. */
uint32_t gnaw_prove_count_objects(void);
void gnaw_prove_check_leaks(uint32_t object_count);

/* Both return `value`, which is then a constant on each path. The second does nothing outside a
 * proof, where a branch on the value must stay solvable. */
uint64_t gnaw_prove_concretize(uint64_t value);
uint64_t gnaw_prove_split_path(uint64_t value);

/* Returns `sign`, which is -1, 0 or 1, as a value that may only be compared with 0. */
int gnaw_prove_hide_magnitude(int sign);

/* The decoder's functions. `min` is at most `max`. */
void gnaw_prove_start_decoding(uint32_t max_draws, uint32_t max_depth);
uint64_t gnaw_prove_draw_number(const char *location, const char *name, int kind, int flags,
                                uint64_t min, uint64_t max, const char *const *labels);
uint8_t *gnaw_prove_draw_string(const char *location, const char *name, int kind, int flags,
                                uint64_t min, uint64_t max, const char *alphabet, size_t *size);
uint32_t gnaw_prove_open_span(const char *location, const char *name, int kind, int flags,
                              uint64_t min, uint64_t max);
bool gnaw_prove_draw_iteration_flag(uint32_t depth, uint64_t iteration);
void gnaw_prove_close_span(uint32_t depth);
void gnaw_prove_get_position(uint32_t *draw_index, uint32_t *span_index, uint32_t *depth,
                             uint32_t *max_depth);

#endif
