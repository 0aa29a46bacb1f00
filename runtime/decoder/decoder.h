/* Turns an input into values, one draw at a time, and records them in a trace. */
#ifndef GNAW_DECODER_DECODER_H
#define GNAW_DECODER_DECODER_H

#include "trace/values.h"

#include <stdatomic.h>

constexpr int GNAW_DEFAULT_MAX_DRAWS = 100000;
constexpr int GNAW_DEFAULT_MAX_DEPTH = 200;

/* Maps `value`, which is in bounds, to the smallest member of a set that is at least `value`. The
 * upper bound must be a member. */
typedef uint64_t gnaw_integer_normalizer(const void *data, uint64_t value);

/* The parameters of a draw. Only `location`, `name` and `kind` are required. */
struct gnaw_constraints {
  const char *location, *name;
  enum gnaw_kind kind;
  uint8_t flags;
  uint64_t min, max;
  const char *const *labels; /* one for each value from 0 to max */
  const char *alphabet;
  const struct gnaw_formatter *formatter;
  /* Restricts a string to a set. Every member's length must be within the bounds. */
  gnaw_string_normalizer *normalize_string;
  /* Optional. It lets the enumerator skip strings outside that set. */
  gnaw_next_character_function *get_next_character;
  const struct gnaw_string_operations *string_operations; /* optional, with `normalize_string` */
  /* Either equal to `sample_parameters`, which the trace copies, or valid until the process ends.
   */
  const void *string_normalizer_data;
  /* Restricts a number to a set. A case with a value outside the set is stale. */
  gnaw_integer_normalizer *normalize_integer;
  const void *integer_normalizer_data;
  const char *description; /* of either set, for error messages */
  gnaw_sample_function *sample;
  /* Copied into the trace. Pointers within it must stay valid until the process ends. */
  const void *sample_parameters;
  size_t sample_parameters_size;
  bool starts_preemption; /* see gnaw_draw_metadata; needs `sample` */
};

constexpr int GNAW_BATCH_COUNT = 16;
constexpr int GNAW_BATCH_SIZE = 32;

/* A source of values other than bytes: a case, or a random generator. The decoder normalizes the
 * values that it returns. `draw` has every member set but `value`. `constraints` is nullptr for a
 * plain integer or bool. */
struct gnaw_provider {
  uint64_t (*provide_number)(struct gnaw_provider *self, const struct gnaw_trace *trace,
                             const struct gnaw_draw *draw,
                             const struct gnaw_constraints *constraints);
  struct gnaw_slice (*provide_string)(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                      const struct gnaw_draw *draw,
                                      const struct gnaw_constraints *constraints);
  /* Called as a repeat opens; returns its number of elements. */
  size_t (*provide_length)(struct gnaw_provider *self, const struct gnaw_trace *trace,
                           const struct gnaw_span *repeat);
  /* Optional. Called after a plain integer, to prefetch at most GNAW_BATCH_SIZE values for later
   * draws of its site. Returns their count. They are consumed from last to first. */
  size_t (*refill_batch)(struct gnaw_provider *self, const struct gnaw_draw *draw,
                         uint64_t *values);
};

/* Values come from `provider` if there is one, and from `bytes` otherwise. */
struct gnaw_input {
  struct gnaw_slice bytes;
  bool is_raw; /* `bytes` is a raw input and not choice bytes; see raw_input.h */
  struct gnaw_provider *provider;
};

enum gnaw_rejection { GNAW_TOO_MANY_DRAWS, GNAW_TOO_DEEP, GNAW_TOO_LARGE, GNAW_BAD_DRAW };

struct gnaw_decoder {
  struct gnaw_trace trace;
  const uint8_t *next, *end;
  struct gnaw_provider *provider;
  uint32_t span, depth;
  uint32_t max_draws, max_depth;
  struct gnaw_span_stack_entry {
    uint32_t span;
    /* The remaining members apply to a repeat. */
    uint32_t max_elements; /* the provider's element count, or else the upper bound */
    uint32_t uniform_end;  /* iterations below this copy `element` and `flag` */
    struct gnaw_span element;
    struct gnaw_draw flag;
  } *span_stack;
  struct gnaw_sites *sites;
  bool is_raw;
  bool is_reporting; /* the case will be printed */
  /* Ends the case, and does not return. */
  void (*reject)(enum gnaw_rejection rejection, const char *location, const char *name,
                 const char *reason);
  const char *normalized_alphabet;
  uint8_t normalized_bytes[256];
  uint8_t batch_remaining[GNAW_BATCH_COUNT];
  struct gnaw_value_batch {
    const char *location, *name;
    const struct gnaw_site *site;
    uint64_t min, max, values[GNAW_BATCH_SIZE];
  } batches[GNAW_BATCH_COUNT];
};

/* A limit of 0 is the default. A shared decoder can be read after its process has crashed. */
struct gnaw_decoder *gnaw_create_decoder(uint32_t max_draws, uint32_t max_depth,
                                         enum gnaw_sharing sharing);
void gnaw_free_decoder(struct gnaw_decoder *decoder);

void gnaw_start_decoding(struct gnaw_decoder *decoder, const struct gnaw_input *input);
/* Closes the spans that are still open. */
void gnaw_finish_decoding(struct gnaw_decoder *decoder);

uint64_t gnaw_decode_number(struct gnaw_decoder *decoder,
                            const struct gnaw_constraints *constraints);

/* `code_address` is an address within an instruction, or 0; see gnaw_print_note. */
void gnaw_record_code_note(struct gnaw_decoder *decoder, const char *text, size_t size,
                           uintptr_t code_address);

static inline void gnaw_record_note(struct gnaw_decoder *decoder, const char *text, size_t size) {
  gnaw_record_code_note(decoder, text, size, 0);
}

/* Opens a group or a repeat, and returns the `depth` for gnaw_close_span and gnaw_decode_iteration.
 */
uint32_t gnaw_open_span(struct gnaw_decoder *decoder, const char *location, const char *name,
                        enum gnaw_span_kind kind, size_t min, size_t max);
/* Closes the span at `depth`, and any inside it, if it is still open. */
void gnaw_close_span(struct gnaw_decoder *decoder, uint32_t depth);

[[noreturn, gnu::cold]] void gnaw_reject_draw(struct gnaw_decoder *decoder,
                                              enum gnaw_rejection rejection, const char *location,
                                              const char *name, const char *reason);
const struct gnaw_site *gnaw_intern_uncached_site(struct gnaw_decoder *decoder,
                                                  const char *location, const char *name);
void gnaw_add_draw_metadata(struct gnaw_decoder *decoder, struct gnaw_draw *draw,
                            const struct gnaw_constraints *constraints, const char *text);

/* The rest is inline because a small property spends most of its time here. */

static inline const struct gnaw_site *
gnaw_intern_decoder_site(struct gnaw_decoder *decoder, const char *location, const char *name) {
  const struct gnaw_recent_site *recent = gnaw_get_recent_site(decoder->sites, location, name);
  if (GNAW_UNLIKELY(recent->location != location || recent->name != name))
    return gnaw_intern_uncached_site(decoder, location, name);
  return recent->site;
}

#define GNAW_STACK_DEPTH() ((uint16_t)(-(uintptr_t)__builtin_frame_address(0) >> 4))

static inline struct gnaw_draw *gnaw_begin_draw(struct gnaw_decoder *decoder,
                                                const struct gnaw_site *site, enum gnaw_kind kind,
                                                uint64_t min, uint64_t max) {
  struct gnaw_trace *trace = &decoder->trace;
  if (GNAW_UNLIKELY(trace->draw_count == decoder->max_draws))
    gnaw_reject_draw(decoder, GNAW_TOO_MANY_DRAWS, site->location, site->name, nullptr);
  struct gnaw_draw *draw = &trace->draws[trace->draw_count];
  *draw = (struct gnaw_draw){.site = site,
                             .min = min,
                             .max = max,
                             .offset = trace->choices_size,
                             .span = decoder->span,
                             .kind = kind,
                             .stack_depth = GNAW_STACK_DEPTH()};
  return draw;
}

/* After this call the trace includes the draw, even if the next instruction crashes. */
static inline void gnaw_commit_draw(struct gnaw_decoder *decoder, size_t width) {
  decoder->trace.choices_size += (uint32_t)width;
  decoder->trace.draw_count++;
  atomic_signal_fence(memory_order_seq_cst);
}

static inline uint64_t gnaw_commit_number(struct gnaw_decoder *decoder, struct gnaw_draw *draw,
                                          uint64_t value, size_t width) {
  draw->value = value;
  gnaw_store64(decoder->trace.choices + draw->offset, value);
  gnaw_commit_draw(decoder, width);
  return value;
}

/* Bytes past the end of the input read as zero. */
static inline uint64_t gnaw_read_bits(struct gnaw_decoder *decoder, size_t width) {
  const uint8_t *cursor = decoder->next;
  uint64_t bits = 0;
  if ((size_t)(decoder->end - cursor) >= width) {
    decoder->next = cursor + width;
    return width == 1 ? *cursor : width == 4 ? gnaw_load32(cursor) : gnaw_load64(cursor);
  }
  for (unsigned shift = 0; cursor < decoder->end; shift += 8) bits |= (uint64_t)*cursor++ << shift;
  decoder->next = cursor;
  return bits;
}

/* The fast paths are limited by their number of stores, so they write adjacent members together. */
static inline void gnaw_store_pair(uint32_t *first_member, uint32_t first, uint32_t second) {
  gnaw_store64(first_member, first | (uint64_t)second << 32);
}

/* Records a plain number. The counts are read first, since any store may alias them. */
static inline void gnaw_append_plain_draw(struct gnaw_decoder *decoder, struct gnaw_draw draw) {
  struct gnaw_trace *trace = &decoder->trace;
  uint32_t count = trace->draw_count, offset = trace->choices_size, span = decoder->span;
  uint8_t *choices = trace->choices;
  struct gnaw_draw *target = &trace->draws[count];
  target->site = draw.site;
  target->value = draw.value;
  target->min = draw.min;
  target->max = draw.max;
  gnaw_store_pair(&target->offset, offset, span);
  static_assert(offsetof(struct gnaw_draw, kind) == offsetof(struct gnaw_draw, metadata) + 4 &&
                offsetof(struct gnaw_draw, stack_depth) == offsetof(struct gnaw_draw, kind) + 2);
  gnaw_store_pair(&target->metadata, 0, draw.kind | (uint32_t)draw.stack_depth << 16);
  gnaw_store64(choices + offset, draw.value);
  trace->choices_size = offset + (uint32_t)gnaw_get_draw_width(&draw);
  atomic_signal_fence(memory_order_seq_cst);
  trace->draw_count = count + 1;
}

/* The general forms of the two functions below. `kind_and_depth` is stack_depth << 8 | kind,
 * so that all arguments fit in registers. */
uint64_t gnaw_decode_any_plain(const char *location, const char *name, uint64_t min, uint64_t max,
                               struct gnaw_decoder *decoder, uint32_t kind_and_depth);
bool gnaw_decode_any_iteration(struct gnaw_decoder *decoder, uint32_t depth, uint64_t iteration);

static inline size_t gnaw_get_batch_index(const char *location, const char *name) {
  return gnaw_hash_location(location, name) % GNAW_BATCH_COUNT;
}

/* A bool or an integer with nothing but bounds. */
[[gnu::always_inline]] static inline uint64_t
gnaw_decode_plain(struct gnaw_decoder *decoder, const char *location, const char *name,
                  enum gnaw_kind kind, uint64_t min, uint64_t max) {
  struct gnaw_draw draw = {.min = min, .max = max, .kind = kind, .stack_depth = GNAW_STACK_DEPTH()};
  size_t width = gnaw_get_draw_width(&draw);
  if (GNAW_UNLIKELY(decoder->trace.draw_count >= decoder->max_draws)) goto general;
  if (decoder->provider) {
    size_t index = gnaw_get_batch_index(location, name),
           remaining = decoder->batch_remaining[index];
    const struct gnaw_value_batch *batch = &decoder->batches[index];
    if (GNAW_UNLIKELY(remaining == 0 || batch->location != location || batch->name != name ||
                      batch->min != min || batch->max != max))
      goto general;
    decoder->batch_remaining[index] = (uint8_t)(remaining - 1);
    draw.value = batch->values[remaining - 1];
    draw.site = batch->site;
    if (GNAW_UNLIKELY(draw.value - min > max - min)) goto general;
  } else {
    const struct gnaw_recent_site *recent = gnaw_get_recent_site(decoder->sites, location, name);
    if (GNAW_UNLIKELY((size_t)(decoder->end - decoder->next) < width ||
                      recent->location != location || recent->name != name))
      goto general;
    draw.value = width == 1 ? *decoder->next : gnaw_load64(decoder->next);
    draw.site = recent->site;
    if (GNAW_UNLIKELY(draw.value - min > max - min)) goto general;
    decoder->next += width;
  }
  gnaw_append_plain_draw(decoder, draw);
  return draw.value;
general:
  return gnaw_decode_any_plain(location, name, min, max, decoder,
                               (uint32_t)draw.stack_depth << 8 | kind);
}

/* Starts an element of the repeat at `entry`. The trace must have capacity for a draw and a span.
 */
[[gnu::always_inline]] static inline void
gnaw_begin_element(struct gnaw_decoder *decoder, const struct gnaw_span_stack_entry *entry) {
  struct gnaw_trace *trace = &decoder->trace;
  uint32_t index = trace->span_count, first = trace->draw_count, offset = trace->choices_size;
  uint8_t *choices = trace->choices;
  struct gnaw_span *spans = trace->spans;
  struct gnaw_draw *flag = &trace->draws[first];
  spans[decoder->span].end = first;
  spans[index] = entry->element;
  spans[index].first = first;
  __builtin_memcpy(flag, &entry->flag, offsetof(struct gnaw_draw, offset));
  gnaw_store_pair(&flag->offset, offset, index);
  gnaw_store64(&flag->metadata, gnaw_load64(&entry->flag.metadata));
  decoder->span = index;
  trace->span_count = index + 1;
  trace->choices_size = offset + 1;
  choices[offset] = 1;
  atomic_signal_fence(memory_order_seq_cst);
  trace->draw_count = first + 1;
}

/* Ends the previous element, and returns whether the repeat at `depth` has element `iteration`. */
[[gnu::always_inline]] static inline bool
gnaw_decode_iteration(struct gnaw_decoder *decoder, uint32_t depth, uint64_t iteration) {
  const struct gnaw_span_stack_entry *entry = &decoder->span_stack[depth];
  if (GNAW_UNLIKELY(decoder->depth != depth || iteration >= entry->uniform_end ||
                    (decoder->trace.draw_count | decoder->trace.span_count) >= decoder->max_draws ||
                    (!decoder->provider && (decoder->next == decoder->end || !*decoder->next))))
    return gnaw_decode_any_iteration(decoder, depth, iteration);
  if (!decoder->provider) decoder->next++;
  gnaw_begin_element(decoder, entry);
  return true;
}

#endif
