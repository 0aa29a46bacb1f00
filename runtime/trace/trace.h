/* The record of one execution: its draws, its spans, and the choice bytes that decode to them.
 * The mutator, shrinker, enumerator and printer read only this.
 *
 * The choice bytes are canonical for any input: draws are contiguous, and each value is in bounds
 * and stored as itself. Executing the choice bytes of a trace gives the same trace. */
#ifndef GNAW_TRACE_TRACE_H
#define GNAW_TRACE_TRACE_H

#include "base/buffer.h"
#include "base/random.h"
#include "trace/sites.h"

enum gnaw_kind : uint8_t {
  /* One choice byte. */
  GNAW_CONTINUE, /* a repeat's flag: 1 before each element, 0 at the end; min == max when forced */
  GNAW_BOOL,
  GNAW_LABEL,
  /* Eight bytes. */
  GNAW_DYNAMIC_LABEL, /* a label from a list that is only known at run time */
  GNAW_INT,           /* value, min and max are int64_t */
  GNAW_UINT,
  GNAW_DOUBLE, /* value, min and max are the bits of doubles */
  /* Four bytes of size, then the content. `value` is the size in bytes. */
  GNAW_BYTES,
  GNAW_STRING,
  GNAW_TEXT, /* min and max count code points */
};

constexpr int GNAW_SIZE_PREFIX = 4;
constexpr int GNAW_MAX_CHOICES_SIZE = 64 << 20;

enum gnaw_draw_flags {
  GNAW_WITH_NAN = 1,   /* a double that may be NaN */
  GNAW_FLOAT32 = 2,    /* a double that a float holds exactly */
  GNAW_WHOLE_FILE = 4, /* bytes from gnaw_file; see decoder/raw_input.h */
  GNAW_FREE_VALUE = 8, /* set after shrinking: every value in bounds was executed, and fails */
  GNAW_OBJECT_ID = 16, /* only names a new object: simplify it, but never vary or enumerate it */
  GNAW_HAS_NORMALIZER = 32, /* set by the decoder */
  GNAW_SAMPLED_VALUE = 64,  /* set after shrinking: a sample of its other values also fails */
  /* The 1-based index of a call that fails, or 0. `max` exceeds the value if the call was made. */
  GNAW_FAULT_INDEX = 128,
};

struct gnaw_draw {
  const struct gnaw_site *site;
  uint64_t value, min, max;
  uint32_t offset;   /* in the choice bytes */
  uint32_t span;     /* the index of the innermost enclosing span */
  uint32_t metadata; /* the offset of a gnaw_draw_metadata in metadata_buffer, or 0 */
  enum gnaw_kind kind;
  uint8_t flags;
  uint16_t stack_depth; /* the low bits of the call stack's depth, in 16-byte units */
};

/* A repeat holds its elements, each starting with its flag, and then its stop flag. */
enum gnaw_span_kind : uint8_t { GNAW_SPAN_GROUP, GNAW_SPAN_REPEAT, GNAW_SPAN_ELEMENT };

/* Spans are stored in preorder. Span 0 is the whole case, and has no site. */
struct gnaw_span {
  const struct gnaw_site *site; /* an element has its repeat's */
  uint32_t first, end;          /* draw indices; `end` is exclusive */
  uint32_t parent;
  uint32_t min, max; /* of a repeat */
  enum gnaw_span_kind kind;
  bool is_truncated; /* the case ended inside it, so a repeat has no stop flag */
};

/* A line for the report. */
struct gnaw_trace_note {
  uint32_t draw_count, span_count; /* of the trace, when the note was recorded */
  uint32_t span;                   /* the index of the innermost enclosing span */
  uint32_t text_offset;            /* an offset in metadata_buffer */
  uintptr_t code_address;          /* of an instruction whose location follows the text, or 0 */
};

struct gnaw_trace {
  struct gnaw_draw *draws;
  struct gnaw_span *spans;
  struct gnaw_trace_note *notes;
  uint8_t *choices;
  char *metadata_buffer;
  uint32_t draw_count, span_count, note_count, choices_size, metadata_size;
  size_t capacity; /* of the single allocation that holds a copy */
};

constexpr int GNAW_MAX_FORMATTED_SIZE = 64;

/* Prints and parses an integer that a case does not show as a number. Needs static storage. */
struct gnaw_formatter {
  const char *description; /* for errors, such as "a date like 2025-03-30" */
  void (*format)(uint64_t value, char text[GNAW_MAX_FORMATTED_SIZE]);
  bool (*parse)(const char *text, uint64_t *value);
};

/* A value from a generator's distribution: `number`, or `size` bytes in `data`. */
struct gnaw_sample {
  uint64_t number;
  uint8_t *data;
  size_t size, capacity;
};

/* Stores a value for `draw` in `sample`, or returns false to select the default distribution.
 * Only the search calls it, so it never changes how an input decodes. */
typedef bool gnaw_sample_function(const void *parameters, struct gnaw_random *random,
                                  const struct gnaw_draw *draw, struct gnaw_sample *sample);

/* Maps `raw` into a set of strings: a member to itself, and the empty string to the simplest
 * member. Returns the size written to `out`, or more than `capacity` if it does not fit. */
typedef size_t gnaw_string_normalizer(const void *data, struct gnaw_slice raw, uint8_t *out,
                                      size_t capacity);

/* Returns the lowest character above `after` that follows `prefix` in some member, or 0. The
 * matching normalizer must preserve every prefix of a member, and append nothing to a member. */
typedef uint32_t gnaw_next_character_function(const void *data, struct gnaw_slice prefix,
                                              uint32_t after);

struct gnaw_string_mutation {
  struct gnaw_slice text;  /* the member to mutate */
  struct gnaw_slice donor; /* a string of another input, or empty */
  struct gnaw_slice token; /* a dictionary token, or empty */
  bool must_shorten;
};

/* Executes the case with `candidate` as the string. Returns whether it replaces the string. */
typedef bool gnaw_string_candidate_function(void *context, struct gnaw_slice candidate);

/* Operations on a set of strings whose members have a structure, such as the sentences of a
 * grammar. Such a set is not enumerated. `data` is that of the normalizer. Needs static storage. */
struct gnaw_string_operations {
  /* Writes a member near `mutation->text` to `out`, or returns false. */
  bool (*mutate)(const void *data, struct gnaw_random *random,
                 const struct gnaw_string_mutation *mutation, struct gnaw_sample *out);
  /* Passes members that are simpler than `text` to `try_candidate`, until it accepts none. */
  void (*shrink)(const void *data, struct gnaw_slice text,
                 gnaw_string_candidate_function *try_candidate, void *context);
  /* Appends the reason why `text` is not a member, with the offset. */
  void (*describe_mismatch)(const void *data, struct gnaw_slice text, struct gnaw_byte_buffer *out);
};

/* Precedes the gnaw_draw_metadata of a draw that has the flag GNAW_HAS_NORMALIZER. */
struct gnaw_draw_normalizer {
  alignas(8) gnaw_string_normalizer *normalize;
  gnaw_next_character_function *get_next_character;
  const struct gnaw_string_operations *operations; /* or nullptr */
  const void *data; /* nullptr selects the sample parameters; see gnaw_get_normalizer_data */
};

/* Optional data of a draw. The sample parameters and the text follow it in metadata_buffer. */
struct gnaw_draw_metadata {
  const struct gnaw_formatter *formatter;
  gnaw_sample_function *sample;
  uint32_t sample_parameters_size;
  uint32_t text_offset; /* the offset of the chosen label or of a string's alphabet, or 0 */
  /* It is the first of the two GNAW_UINT draws that form an element of a list of preemptions. */
  bool starts_preemption;
};

static inline bool gnaw_is_string(const struct gnaw_draw *draw) { return draw->kind >= GNAW_BYTES; }

/* Returns the draw's size in the choice bytes. */
static inline size_t gnaw_get_draw_width(const struct gnaw_draw *draw) {
  if (gnaw_is_string(draw)) return GNAW_SIZE_PREFIX + (size_t)draw->value;
  return draw->kind <= GNAW_LABEL ? 1 : 8;
}

/* Returns the offset of draw `index` in the choice bytes. `index` may be draw_count. */
static inline size_t gnaw_get_choice_offset(const struct gnaw_trace *trace, size_t index) {
  return index < trace->draw_count ? trace->draws[index].offset : trace->choices_size;
}

static inline struct gnaw_slice gnaw_get_choices(const struct gnaw_trace *trace) {
  return (struct gnaw_slice){trace->choices, trace->choices_size};
}

static inline struct gnaw_slice gnaw_get_draw_content(const struct gnaw_trace *trace,
                                                      const struct gnaw_draw *draw) {
  return (struct gnaw_slice){trace->choices + draw->offset + GNAW_SIZE_PREFIX, (size_t)draw->value};
}

static inline const struct gnaw_draw_metadata *
gnaw_get_draw_metadata(const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): an offset implies a buffer. */
  return draw->metadata ? (const void *)(trace->metadata_buffer + draw->metadata) : nullptr;
}

static inline const struct gnaw_draw_normalizer *
gnaw_get_draw_normalizer(const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  if (!(draw->flags & GNAW_HAS_NORMALIZER)) return nullptr;
  return (const void *)(trace->metadata_buffer + draw->metadata -
                        sizeof(struct gnaw_draw_normalizer));
}

/* Returns the `data` argument for the functions of the draw's normalizer, which must exist. */
static inline const void *gnaw_get_normalizer_data(const struct gnaw_trace *trace,
                                                   const struct gnaw_draw *draw) {
  const void *data = gnaw_get_draw_normalizer(trace, draw)->data;
  return data ? data : trace->metadata_buffer + draw->metadata + sizeof(struct gnaw_draw_metadata);
}

/* Returns nullptr if the draw has none. */
static inline const struct gnaw_string_operations *
gnaw_get_string_operations(const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  const struct gnaw_draw_normalizer *normalizer = gnaw_get_draw_normalizer(trace, draw);
  return normalizer ? normalizer->operations : nullptr;
}

/* Whether a search may give the draw another value. */
static inline bool gnaw_is_mutable_draw(const struct gnaw_draw *draw) {
  if (gnaw_is_string(draw)) return draw->max > 0;
  return draw->kind != GNAW_CONTINUE && draw->min != draw->max && !(draw->flags & GNAW_OBJECT_ID);
}

/* Returns the chosen label or the alphabet, or nullptr. */
static inline const char *gnaw_get_draw_text(const struct gnaw_trace *trace,
                                             const struct gnaw_draw *draw) {
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  return metadata && metadata->text_offset ? trace->metadata_buffer + metadata->text_offset
                                           : nullptr;
}

/* Calls the draw's sample function. Returns false if it has none. */
static inline bool gnaw_sample_draw(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                    struct gnaw_random *random, struct gnaw_sample *sample) {
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  return metadata && metadata->sample && metadata->sample(metadata + 1, random, draw, sample);
}

/* Appends "function file:line" for the instruction at `address`. */
typedef void gnaw_address_printer(struct gnaw_byte_buffer *out, uintptr_t address);

/* Appends the note's text, and " in " and its code location if it has one. A nullptr
 * `print_address` omits the location. */
void gnaw_print_note(struct gnaw_byte_buffer *out, const struct gnaw_trace *trace,
                     const struct gnaw_trace_note *note, gnaw_address_printer *print_address);

/* `copy` is zeroed or an earlier copy, whose memory is reused. Sites are not copied. */
void gnaw_copy_trace(struct gnaw_trace *copy, const struct gnaw_trace *trace);
void gnaw_free_trace(struct gnaw_trace *copy);

#endif
