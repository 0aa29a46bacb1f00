/* The primitive draws, and the public draws that need no generator. */
#include "api/executor.h"
#include "api/step_breakpoint.h"
#include "decoder/strings.h"

#include "base/sanitizer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void check_bounds(const struct gnaw_constraints *constraints) {
  const char *location = constraints->location, *name = constraints->name;
  uint64_t min = constraints->min, max = constraints->max;
  if (constraints->kind == GNAW_DOUBLE) {
    if (!(gnaw_bits_to_double(min) <= gnaw_bits_to_double(max)))
      gnaw_raise_usage_error(location, name, "min %g is %s max %g", gnaw_bits_to_double(min),
                             gnaw_bits_to_double(min) > gnaw_bits_to_double(max)
                                 ? "greater than"
                                 : "not comparable with",
                             gnaw_bits_to_double(max));
  } else if (constraints->kind == GNAW_INT) {
    if ((int64_t)min > (int64_t)max)
      gnaw_raise_usage_error(location, name, "min %" PRId64 " is greater than max %" PRId64,
                             (int64_t)min, (int64_t)max);
  } else if (min > max) {
    gnaw_raise_usage_error(location, name, "min %" PRIu64 " is greater than max %" PRIu64, min,
                           max);
  }
}

/* Returns the decoder to draw from, or nullptr for the simplest value. Another thread's draw would
 * race with the case's own, and a constant in its place would test nothing. */
static struct gnaw_decoder *require_decoder(const char *location, const char *name) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (GNAW_UNLIKELY(!decoder) && gnaw_runtime_depth == 0 && gnaw_active_executor &&
      !gnaw_is_case_thread())
    gnaw_raise_usage_error(
        location, name, "called %s; draw on the property's thread and pass the value",
        gnaw_active_executor->is_forked_child ? "in a forked child" : "on another thread");
  return decoder;
}

uint64_t gnaw_draw_number(const struct gnaw_constraints *constraints) {
  check_bounds(constraints);
  struct gnaw_decoder *decoder = require_decoder(constraints->location, constraints->name);
  if (decoder) return gnaw_decode_number(decoder, constraints);
  uint64_t value = gnaw_get_simplest(&(struct gnaw_draw){
      .min = constraints->min, .max = constraints->max, .kind = (uint8_t)constraints->kind});
  return constraints->normalize_integer
             ? constraints->normalize_integer(constraints->integer_normalizer_data, value)
             : value;
}

[[gnu::noinline, gnu::cold]] static uint64_t draw_without_fast_path(const char *location,
                                                                    const char *name,
                                                                    enum gnaw_kind kind,
                                                                    uint64_t min, uint64_t max) {
  return gnaw_draw_number(&(struct gnaw_constraints){
      .location = location, .name = name, .kind = kind, .min = min, .max = max});
}

bool gnaw_bool_(const char *location, const char *name) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (GNAW_UNLIKELY(!decoder)) return draw_without_fast_path(location, name, GNAW_BOOL, 0, 1);
  return gnaw_decode_plain(decoder, location, name, GNAW_BOOL, 0, 1);
}

int64_t gnaw_int_(const char *location, const char *name, int64_t min, int64_t max) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (GNAW_UNLIKELY(!decoder || min > max))
    return (int64_t)draw_without_fast_path(location, name, GNAW_INT, (uint64_t)min, (uint64_t)max);
  return (int64_t)gnaw_decode_plain(decoder, location, name, GNAW_INT, (uint64_t)min,
                                    (uint64_t)max);
}

uint64_t gnaw_uint_(const char *location, const char *name, uint64_t min, uint64_t max) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (GNAW_UNLIKELY(!decoder || min > max))
    return draw_without_fast_path(location, name, GNAW_UINT, min, max);
  return gnaw_decode_plain(decoder, location, name, GNAW_UINT, min, max);
}

double gnaw_draw_double(const char *location, const char *name, double min, double max,
                        uint8_t flags) {
  /* -0.0 sorts below 0.0, so the bounds [0.0, -0.0] would otherwise be an empty range. */
  if (min == 0 && max == 0 && signbit(max)) min = max;
  return gnaw_bits_to_double(
      gnaw_draw_number(&(struct gnaw_constraints){.location = location,
                                                  .name = name,
                                                  .kind = GNAW_DOUBLE,
                                                  .flags = flags,
                                                  .min = gnaw_double_to_bits(min),
                                                  .max = gnaw_double_to_bits(max)}));
}

double gnaw_double_(const char *location, const char *name, double min, double max) {
  return gnaw_draw_double(location, name, min, max, 0);
}

double gnaw_any_double_(const char *location, const char *name) {
  return gnaw_draw_double(location, name, -HUGE_VAL, HUGE_VAL, GNAW_WITH_NAN);
}

size_t gnaw_choice_(const char *location, const char *name, const struct gnaw_labels_ *labels) {
  if (labels->count - 1 > UINT8_MAX)
    gnaw_raise_usage_error(location, name, "a choice has 1 to 256 labels, not %zu", labels->count);
  struct gnaw_decoder *decoder = require_decoder(location, name);
  if (!decoder) return 0;
  return (size_t)gnaw_decode_number(decoder, &(struct gnaw_constraints){.location = location,
                                                                        .name = name,
                                                                        .kind = GNAW_LABEL,
                                                                        .max = labels->count - 1,
                                                                        .labels = labels->text});
}

static gnaw_buffer allocate_string(const struct gnaw_constraints *constraints, size_t size) {
  return (gnaw_buffer){gnaw_allocate_case_memory(size + (constraints->kind != GNAW_BYTES)), size};
}

static gnaw_buffer make_simplest_string(const struct gnaw_constraints *constraints) {
  const struct gnaw_slice empty = {(const uint8_t *)"", 0};
  uint8_t none;
  gnaw_buffer buffer = allocate_string(
      constraints,
      constraints->normalize_string
          ? constraints->normalize_string(constraints->string_normalizer_data, empty, &none, 0)
          : (size_t)constraints->min);
  if (constraints->normalize_string)
    constraints->normalize_string(constraints->string_normalizer_data, empty, buffer.data,
                                  buffer.size);
  else
    memset(buffer.data,
           (int)gnaw_get_character_by_rank(constraints->kind, constraints->alphabet, 0),
           buffer.size);
  return buffer;
}

gnaw_buffer gnaw_draw_string(const struct gnaw_constraints *constraints) {
  check_bounds(constraints);
  if (constraints->min > GNAW_MAX_CHOICES_SIZE)
    gnaw_raise_usage_error(constraints->location, constraints->name,
                           "min %" PRIu64 " exceeds the limit of 64 MiB drawn in one case",
                           constraints->min);
  if (constraints->alphabet && !*constraints->alphabet)
    gnaw_raise_usage_error(constraints->location, constraints->name, "the alphabet is empty");
  struct gnaw_decoder *decoder = require_decoder(constraints->location, constraints->name);
  gnaw_enter_runtime();
  gnaw_buffer buffer;
  if (decoder) {
    struct gnaw_slice content = gnaw_decode_string(decoder, constraints);
    buffer = allocate_string(constraints, content.size);
    if (content.size > 0) memcpy(buffer.data, content.data, content.size);
  } else {
    buffer = make_simplest_string(constraints);
  }
  if (constraints->kind != GNAW_BYTES) buffer.data[buffer.size] = '\0';
  gnaw_mark_initialized(buffer.data, buffer.size + (constraints->kind != GNAW_BYTES));
  gnaw_leave_runtime();
  return buffer;
}

gnaw_buffer gnaw_bytes_(const char *location, const char *name, size_t min, size_t max) {
  return gnaw_draw_string(&(struct gnaw_constraints){
      .location = location, .name = name, .kind = GNAW_BYTES, .min = min, .max = max});
}

char *gnaw_string_(const char *location, const char *name, size_t min, size_t max,
                   const char *alphabet) {
  struct gnaw_constraints constraints = {.location = location,
                                         .name = name,
                                         .kind = GNAW_STRING,
                                         .min = min,
                                         .max = max,
                                         .alphabet = alphabet};
  return (char *)gnaw_draw_string(&constraints).data;
}

char *gnaw_text_(const char *location, const char *name, size_t min, size_t max) {
  struct gnaw_constraints constraints = {
      .location = location, .name = name, .kind = GNAW_TEXT, .min = min, .max = max};
  return (char *)gnaw_draw_string(&constraints).data;
}

gnaw_buffer gnaw_file_(const char *location, const char *name) {
  return gnaw_draw_string(&(struct gnaw_constraints){.location = location,
                                                     .name = name,
                                                     .kind = GNAW_BYTES,
                                                     .flags = GNAW_WHOLE_FILE,
                                                     .max = GNAW_MAX_CHOICES_SIZE});
}

/* A span's token is 2 * depth + 1. Without a span it is twice the number of iterations. While
 * a breakpoint is set, a repeat has this bit in place of the 1, and so leaves the fast path. */
constexpr uint64_t BREAKPOINT_TOKEN_BIT = UINT64_C(1) << 63;

uint64_t gnaw_group_(const char *location, const char *name) {
  struct gnaw_decoder *decoder = require_decoder(location, name);
  if (!decoder) return 0;
  return (uint64_t)gnaw_open_span(decoder, location, name, GNAW_SPAN_GROUP, 0, 0) << 1 | 1;
}

constexpr size_t MAX_SHARED_EXTRA_ITERATIONS = 1000;

static bool sample_iteration_count(const void *, struct gnaw_random *random,
                                   const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  uint64_t limit = gnaw_one_in(random, 16) ? 64 : 8;
  sample->number =
      draw->min + gnaw_get_random_below(random, GNAW_MIN(draw->max - draw->min, limit) + 1);
  return true;
}

static uint64_t draw_iteration_count(const char *location, const char *name, size_t min,
                                     size_t max) {
  return gnaw_draw_number(
      &(struct gnaw_constraints){.location = location,
                                 .name = name,
                                 .kind = GNAW_UINT,
                                 .min = min,
                                 .max = min + GNAW_MIN(max - min, MAX_SHARED_EXTRA_ITERATIONS),
                                 .sample = sample_iteration_count});
}

uint64_t gnaw_repeat_(const char *location, const char *name, size_t min, size_t max) {
  if (min > max)
    gnaw_raise_usage_error(location, name, "min %zu is greater than max %zu", min, max);
  struct gnaw_decoder *decoder = require_decoder(location, name);
  if (!decoder) return (uint64_t)min << 1;
  if (gnaw_active_executor->on_unwind) return draw_iteration_count(location, name, min, max) << 1;
  return (uint64_t)gnaw_open_span(decoder, location, name, GNAW_SPAN_REPEAT, min, max) << 1 |
         (gnaw_breakpoint_step ? BREAKPOINT_TOKEN_BIT : 1);
}

bool gnaw_next_iteration_(uint64_t token, uint64_t iteration) {
  if (GNAW_UNLIKELY(!(token & 1)))
    return token & BREAKPOINT_TOKEN_BIT
               ? gnaw_decode_step_with_breakpoint((uint32_t)(token >> 1), iteration)
               : iteration < token >> 1;
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  return decoder && gnaw_decode_iteration(decoder, (uint32_t)(token >> 1), iteration);
}

void gnaw_span_end_(uint64_t token) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if ((token & (BREAKPOINT_TOKEN_BIT | 1)) && decoder)
    gnaw_close_span(decoder, (uint32_t)(token >> 1));
}
