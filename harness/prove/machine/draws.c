#include "prove/machine/draws.h"

#include "base/utf8.h"
#include "base/value_syntax.h"
#include "decoder/strings.h"
#include "prove/machine/arithmetic.h"
#include "prove/machine/memory_access.h"
#include "prove/symbolic/work.h"

#include <inttypes.h>

constexpr int64_t WORK_PER_DRAW = 300;

static struct gnaw_decoder *decoder;
static const struct gnaw_input *current_input;

/* The union of the bounds of a site. */
struct site_bounds {
  const char *location, *name, *alphabet;
  enum gnaw_kind kind;
  __int128_t min, max;
};
static GNAW_VECTOR(struct site_bounds) site_bounds;

void start_draws(const struct gnaw_input *input) { current_input = input; }

const struct gnaw_trace *get_drawn_trace(void) {
  static uint8_t no_choices[1];
  static const struct gnaw_trace empty_trace = {.choices = no_choices};
  return path.first_case_object ? &decoder->trace : &empty_trace;
}

/* The strings of `constraints` are interned. */
static void record_bounds(const struct gnaw_constraints *constraints) {
  const bool is_signed = constraints->kind == GNAW_INT;
  const __int128_t min = is_signed ? to_signed(constraints->min, 64) : constraints->min;
  const __int128_t max = is_signed ? to_signed(constraints->max, 64) : constraints->max;
  remaining_work -= WORK_PER_DRAW;
  FOR_EACH(site, site_bounds) {
    if (site->location != constraints->location || site->name != constraints->name ||
        site->kind != constraints->kind || site->alphabet != constraints->alphabet)
      continue;
    site->min = GNAW_MIN(site->min, min);
    site->max = GNAW_MAX(site->max, max);
    return;
  }
  GNAW_PUSH(&site_bounds, (struct site_bounds){constraints->location, constraints->name,
                                               constraints->alphabet, constraints->kind, min, max});
}

static const char *format_bound(__int128_t bound) {
  return bound < 0 ? format_text("%" PRId64, (int64_t)bound)
                   : format_text("%" PRIu64, (uint64_t)bound);
}

static const char *format_site_bounds(const struct site_bounds *site) {
  static const char *const units[GNAW_TEXT + 1] = {[GNAW_CONTINUE] = " iterations",
                                                   [GNAW_BYTES] = " bytes",
                                                   [GNAW_STRING] = " characters",
                                                   [GNAW_TEXT] = " code points"};
  if (site->kind == GNAW_BOOL && site->max == 1)
    return format_text("%s: false or true", site->name);
  if (site->kind == GNAW_LABEL || site->kind == GNAW_DYNAMIC_LABEL)
    return format_text("%s: one of %s labels", site->name, format_bound(site->max + 1));
  struct gnaw_byte_buffer alphabet = {};
  if (site->alphabet) {
    gnaw_append_text(&alphabet, " of ");
    gnaw_print_quoted(&alphabet, make_slice(site->alphabet), true);
  }
  return format_text("%s: %s to %s%s%s", site->name, format_bound(site->min),
                     format_bound(site->max), units[site->kind] ? units[site->kind] : "",
                     gnaw_get_buffer_text(&alphabet));
}

string_list take_draw_bounds(void) {
  string_list lines = {};
  FOR_EACH(site, site_bounds) {
    const char *line = format_site_bounds(site);
    if (!contains_string(lines, line)) GNAW_PUSH(&lines, line);
  }
  site_bounds.count = 0;
  return lines;
}

/* A test discards a case that is past a limit, but a proof may not omit one. */
static void handle_rejected_draw(enum gnaw_rejection rejection, const char *, const char *,
                                 const char *reason) {
  if (rejection == GNAW_BAD_DRAW) end_path(PATH_FAILED, "%s", reason);
  end_path(PATH_ABANDONED, "a case exceeds %s",
           rejection == GNAW_TOO_MANY_DRAWS ? "the property's .max_draws"
           : rejection == GNAW_TOO_DEEP     ? "the property's .max_depth"
                                            : "64 MiB of drawn values");
}

static void start_decoding(const struct builtin_call *call) {
  static uint32_t max_draws, max_depth;
  if (!decoder || max_draws != call->arguments[0].bits || max_depth != call->arguments[1].bits) {
    max_draws = (uint32_t)call->arguments[0].bits;
    max_depth = (uint32_t)call->arguments[1].bits;
    gnaw_free_decoder(decoder);
    decoder = gnaw_create_decoder(max_draws, max_depth, GNAW_PRIVATE);
    decoder->reject = handle_rejected_draw;
  }
  gnaw_start_decoding(decoder, current_input);
  path.first_case_object = count_objects();
}

/* Returns `bits`, of the choice bytes at `offset`, as a variable from `min` to `max`. */
static struct value make_drawn_value(uint64_t bits, uint32_t offset,
                                     enum variable_encoding encoding, uint64_t min, uint64_t max) {
  if (path.mode == MODE_COVERAGE || min == max) return make_value(bits, 64);
  if (encoding == ENCODING_INT64 && (int64_t)min >= 0) encoding = ENCODING_UINT64;
  const bool is_signed = encoding == ENCODING_INT64;
  const unsigned width =
      is_signed ? 1 + get_bit_length(~min | ((int64_t)max < 0 ? 0 : max)) : get_bit_length(max);
  const term_id first = make_constant_term(min, width);
  const term_id variable =
      make_variable_term(offset, encoding, first, make_constant_term(max, width));
  return resize_value(is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND,
                      make_symbolic_value(bits, variable), 64);
}

/* Every draw starts with the arguments: location, name, kind, flags, min and max. */
static struct gnaw_constraints read_constraints(const struct builtin_call *call) {
  cancel_any_speculation();
  const struct value *arguments = call->arguments;
  require_number(arguments[4]);
  require_number(arguments[5]);
  return (struct gnaw_constraints){.location = read_string(arguments[0]),
                                   .name = read_string(arguments[1]),
                                   .kind = (enum gnaw_kind)concretize_value(arguments[2]),
                                   .flags = (uint8_t)concretize_value(arguments[3]),
                                   .min = (uint64_t)arguments[4].bits,
                                   .max = (uint64_t)arguments[5].bits};
}

/* Returns a signed bound of the 64-bit `value` that holds for every input. */
static uint64_t get_signed_bound(struct value value, bool is_upper) {
  if (!value.term || !((get_value_min(value) ^ get_value_max(value)) >> 63))
    return (uint64_t)(is_upper ? get_value_max(value) : get_value_min(value));
  const struct term *term = &terms[value.term];
  const uint64_t max =
      (uint64_t)get_width_mask(term->operation == OP_SIGN_EXTEND ? terms[term->operands[0]].width
                                                                 : 64) >>
      1;
  return is_upper ? max : ~max;
}

/* Only a case file needs the labels, to find the index of the one that it names. */
static const char *const *read_labels(struct value address, uint64_t max) {
  static string_list labels;
  if (!decoder->provider || !address.bits) return nullptr;
  for (labels.count = 0; labels.count <= max;) {
    const char *label = read_string(load_value(offset_pointer(address, 8 * labels.count), 64));
    GNAW_PUSH(&labels, label ? label : "");
  }
  return labels.items;
}

static void draw_number(const struct builtin_call *call) {
  struct gnaw_constraints constraints = read_constraints(call);
  const struct value min = call->arguments[4], max = call->arguments[5];
  const struct value labels = call->arguments[6];
  constraints.labels = read_labels(labels, constraints.max);
  const uint32_t offset = decoder->trace.choices_size;
  const uint64_t bits = gnaw_decode_number(decoder, &constraints);
  if (constraints.kind == GNAW_DOUBLE) {
    reject_in_proof("no model for a floating-point draw");
    *call->results = make_value(bits, 64);
    return;
  }
  /* Like the enumerator, a proof leaves the ID of a new object at its simplest value. */
  if (constraints.flags & GNAW_OBJECT_ID) {
    *call->results = make_value(path.mode == MODE_PROOF ? constraints.min : bits, 64);
    gnaw_store64(decoder->trace.choices + offset, (uint64_t)call->results->bits);
    return;
  }
  const bool is_signed = constraints.kind == GNAW_INT;
  constraints.min = is_signed ? get_signed_bound(min, false) : (uint64_t)get_value_min(min);
  constraints.max = is_signed ? get_signed_bound(max, true) : (uint64_t)get_value_max(max);
  record_bounds(&constraints);
  const enum variable_encoding encoding = constraints.kind <= GNAW_LABEL ? ENCODING_BYTE
                                          : is_signed                    ? ENCODING_INT64
                                                                         : ENCODING_UINT64;
  const struct value value =
      make_drawn_value(bits, offset, encoding, constraints.min, constraints.max);
  const enum operation less = is_signed ? OP_SIGNED_LESS : OP_UNSIGNED_LESS;
  if (min.term) assume_condition(negate_value(combine_values(less, value, min)));
  if (max.term) assume_condition(negate_value(combine_values(less, max, value)));
  *call->results = value;
}

/* `alphabet` may be nullptr. */
static struct value draw_character(uint32_t offset, uint8_t min, const char *alphabet) {
  uint8_t max = UINT8_MAX;
  if (alphabet) min = max = (uint8_t)*alphabet;
  for (const char *next = alphabet; next && *next; next++) {
    min = GNAW_MIN(min, (uint8_t)*next);
    max = GNAW_MAX(max, (uint8_t)*next);
  }
  const struct value byte = resize_value(
      OP_TRUNCATE,
      make_drawn_value(decoder->trace.choices[offset], offset, ENCODING_BYTE, min, max), 8);
  if (!alphabet || !byte.term) return byte;
  struct value is_member = make_value(0, 1);
  for (const char *next = alphabet; *next; next++)
    is_member =
        combine_values(OP_OR, is_member, combine_with_constant(OP_EQUAL, byte, (uint8_t)*next));
  assume_condition(is_member);
  return byte;
}

/* Returns the content, and stores its size through the last argument. In a proof, text is any
 * string of a possible size, and the caller discards those that are not valid. */
static void draw_string(const struct builtin_call *call) {
  struct gnaw_constraints constraints = read_constraints(call);
  concretize_value(call->arguments[4]);
  concretize_value(call->arguments[5]);
  constraints.alphabet = read_string(call->arguments[6]);
  record_bounds(&constraints);
  if (constraints.kind == GNAW_TEXT && path.mode == MODE_PROOF) {
    constraints.kind = GNAW_STRING;
    constraints.max = GNAW_UTF8_MAX * GNAW_MIN(constraints.max, UINT32_MAX);
  }
  const uint32_t offset = decoder->trace.choices_size;
  const uint32_t size = (uint32_t)gnaw_decode_string(decoder, &constraints).size;
  if (path.mode == MODE_PROOF)
    concretize_value(make_drawn_value(size, offset, ENCODING_STRING_SIZE, constraints.min,
                                      GNAW_MIN(constraints.max, (uint64_t)GNAW_MAX_CHOICES_SIZE)));
  const bool is_terminated = constraints.kind != GNAW_BYTES;
  const object_id content = allocate_object(OBJECT_CASE_MEMORY, size + is_terminated, 16);
  for (uint32_t i = 0; i < size; i++) {
    if (is_term_limit_reached()) end_path(PATH_ABANDONED, "a string of %u bytes is too long", size);
    write_cells(get_object_cells(content) + i,
                draw_character(offset + GNAW_SIZE_PREFIX + i, is_terminated, constraints.alphabet));
  }
  remaining_work -= (path.mode == MODE_COVERAGE ? 20 : WORK_PER_DRAW) * (int64_t)size;
  if (is_terminated) write_cells(get_object_cells(content) + size, make_value(0, 8));
  store_value(call->arguments[7], make_value(size, 64));
  *call->results = make_pointer(content, 0);
}

/* `kind` is a gnaw_span_kind. Returns the depth of the span. */
static void open_span(const struct builtin_call *call) {
  struct gnaw_constraints bounds = read_constraints(call);
  const enum gnaw_span_kind kind = (enum gnaw_span_kind)bounds.kind;
  concretize_value(call->arguments[4]);
  concretize_value(call->arguments[5]);
  *call->results = make_value(
      gnaw_open_span(decoder, bounds.location, bounds.name, kind, bounds.min, bounds.max), 32);
  bounds.kind = GNAW_CONTINUE;
  if (kind == GNAW_SPAN_REPEAT) record_bounds(&bounds);
}

static void draw_iteration_flag(const struct builtin_call *call) {
  cancel_any_speculation();
  const uint32_t depth = (uint32_t)concretize_value(call->arguments[0]);
  const uint64_t iteration = concretize_value(call->arguments[1]);
  const uint32_t draw_count = decoder->trace.draw_count;
  *call->results = make_value(gnaw_decode_iteration(decoder, depth, iteration), 1);
  if (decoder->trace.draw_count == draw_count) return;
  const struct gnaw_draw *flag = &decoder->trace.draws[decoder->trace.draw_count - 1];
  remaining_work -= WORK_PER_DRAW;
  const struct value drawn =
      make_drawn_value(flag->value, flag->offset, ENCODING_BYTE, flag->min, flag->max);
  decide_branch(resize_value(OP_TRUNCATE, drawn, 1), 0);
}

static void close_span(const struct builtin_call *call) {
  cancel_any_speculation();
  gnaw_close_span(decoder, (uint32_t)concretize_value(call->arguments[0]));
}

static void get_position(const struct builtin_call *call) {
  const uint32_t members[] = {decoder->trace.draw_count, decoder->span, decoder->depth,
                              decoder->max_depth};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(members); i++)
    store_value(call->arguments[i], make_value(members[i], 32));
}

const struct builtin draw_builtins[] = {{"gnaw_prove_start_decoding", start_decoding},
                                        {"gnaw_prove_draw_number", draw_number},
                                        {"gnaw_prove_draw_string", draw_string},
                                        {"gnaw_prove_open_span", open_span},
                                        {"gnaw_prove_draw_iteration_flag", draw_iteration_flag},
                                        {"gnaw_prove_close_span", close_span},
                                        {"gnaw_prove_get_position", get_position},
                                        {}};
