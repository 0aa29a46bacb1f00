/* The interface on which generators and checks are written. They use nothing else of this layer. */
#ifndef GNAW_API_EXTENSION_H
#define GNAW_API_EXTENSION_H

#include "api/execution_result.h"
#include "api/recording.h"
#include "api/statistics.h"
#include "base/reentrancy.h"
#include "decoder/decoder.h"
#include "gnaw.h"

/* ---- Draws ---------------------------------------------------------------------------------- */

/* Each validates `constraints`. Outside a case it returns the simplest value. During a case, a call
 * from another thread or a forked child is a usage error. */
uint64_t gnaw_draw_number(const struct gnaw_constraints *constraints);
double gnaw_draw_double(const char *location, const char *name, double min, double max,
                        uint8_t flags);
/* The buffer belongs to the case. Strings and text have a NUL after their `size` bytes. */
gnaw_buffer gnaw_draw_string(const struct gnaw_constraints *constraints);

/* Whether this thread's draws read the input. If not, a generator must still make its draw, which
 * reports a usage error where there is one. */
bool gnaw_can_draw(void);

/* While suspended, this thread's draws return their simplest values and are not recorded. Returns
 * the previous setting. */
bool gnaw_suspend_draws(bool is_suspended);

/* Where the next draw will be recorded. Zeroed unless gnaw_can_draw. */
struct gnaw_draw_position {
  uint32_t draw_index, span_index;
  uint32_t depth, max_depth; /* of nested groups and repeats */
};
struct gnaw_draw_position gnaw_get_draw_position(void);

/* Replaces the recorded upper bound of an earlier number draw, for a generator that learns its
 * domain only after drawing. `max` must not be below the drawn value. Decoding is not affected. */
void gnaw_set_draw_max(uint32_t draw_index, uint64_t max);

/* Returns the number of elements that a provider has chosen for the open repeat `token`, or
 * `fallback` when the input is bytes. It may steer sampling, but never a decoded value. */
size_t gnaw_get_planned_length(uint64_t token, size_t fallback);

/* ---- The current case ----------------------------------------------------------------------- */

/* Both may be called from any thread. They return 0 and nullptr outside a case. */
uint64_t gnaw_get_case_number(void);
const struct gnaw_settings *gnaw_get_case_settings(void);

/* Like gnaw_alloc, but the content is not initialized. */
void *gnaw_allocate_case_memory(size_t size);

/* Returns the block of `size` bytes that the address `key` identifies in this case. It is zeroed on
 * first use. Returns nullptr except on the case's thread. */
void *gnaw_get_case_state(const void *key, size_t size);

/* Returns nullptr unless gnaw_can_draw, or if the table is full. */
struct gnaw_counter *gnaw_get_case_counter(enum gnaw_counter_kind kind, const char *text,
                                           const char *location);
/* Counts this case once in `counter`, which may be nullptr, if the case goes on to pass. */
void gnaw_mark_case_counter(struct gnaw_counter *counter);

/* Like gnaw_note. The report appends the function and line of the call that returns to
 * `return_address`, unless that is nullptr. */
[[gnu::format(printf, 2, 3)]] void gnaw_note_call(const void *return_address, const char *format,
                                                  ...);

/* ClusterFuzz omits a frame with "assert" in its name from a crash state. A function that is on the
 * stack when user code fails is therefore defined as this, with its own name. */
#define GNAW_IGNORED_FRAME(name) gnaw_assert_##name
#define gnaw_end_case GNAW_IGNORED_FRAME(end_case)

/* Ends the case. The first result stands, except that a failure overrides a discard. */
[[noreturn]] void gnaw_end_case(enum gnaw_execution_status status, const char *location,
                                const char *condition, const char *detail);

/* Fails the case as gnaw_end_case does, with the given members of gnaw_execution_result. */
#define gnaw_fail_case GNAW_IGNORED_FRAME(fail_case)
[[noreturn]] void gnaw_fail_case(enum gnaw_check_kind kind, uintptr_t code_address,
                                 const char *location, const char *condition, const char *detail);

/* Ends the case, and the run, with a usage error. `name` is that of a draw, or nullptr. */
[[noreturn, gnu::format(printf, 3, 4)]] void
gnaw_raise_usage_error(const char *location, const char *name, const char *format, ...);

#endif
