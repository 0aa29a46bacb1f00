/* The primitive draws, with the validation of runtime/api/draws.c. */
#include "api/extension.h"
#include "base/utf8.h"
#include "prove/model/primitives.h"

static uint64_t draw_in_bounds(const char *location, const char *name, enum gnaw_kind kind,
                               int flags, uint64_t min, uint64_t max, const char *const *labels) {
  if (kind == GNAW_INT ? (int64_t)min > (int64_t)max : kind != GNAW_DOUBLE && min > max)
    gnaw_prove_fail("min is greater than max");
  if (gnaw_can_draw()) return gnaw_prove_draw_number(location, name, kind, flags, min, max, labels);
  return gnaw_get_simplest(&(struct gnaw_draw){.min = min, .max = max, .kind = kind});
}

uint64_t gnaw_draw_number(const struct gnaw_constraints *constraints) {
  uint64_t value =
      draw_in_bounds(constraints->location, constraints->name, constraints->kind,
                     constraints->flags, constraints->min, constraints->max, constraints->labels);
  if (constraints->labels) value = gnaw_prove_split_path(value);
  if (constraints->normalize_integer)
    value = constraints->normalize_integer(constraints->integer_normalizer_data, value);
  if (constraints->labels && !constraints->labels[value]) gnaw_prove_fail("a label is NULL");
  return value;
}

bool gnaw_bool_(const char *location, const char *name) {
  return draw_in_bounds(location, name, GNAW_BOOL, 0, 0, 1, nullptr);
}

int64_t gnaw_int_(const char *location, const char *name, int64_t min, int64_t max) {
  return (int64_t)draw_in_bounds(location, name, GNAW_INT, 0, (uint64_t)min, (uint64_t)max,
                                 nullptr);
}

uint64_t gnaw_uint_(const char *location, const char *name, uint64_t min, uint64_t max) {
  return draw_in_bounds(location, name, GNAW_UINT, 0, min, max, nullptr);
}

size_t gnaw_choice_(const char *location, const char *name, const struct gnaw_labels_ *labels) {
  if (labels->count - 1 > UINT8_MAX) gnaw_prove_fail("a choice has 1 to 256 labels");
  return gnaw_prove_split_path(
      draw_in_bounds(location, name, GNAW_LABEL, 0, 0, labels->count - 1, labels->text));
}

double gnaw_draw_double(const char *location, const char *name, double min, double max,
                        uint8_t flags) {
  if (!(min <= max)) gnaw_prove_fail("min is greater than max");
  return gnaw_bits_to_double(draw_in_bounds(location, name, GNAW_DOUBLE, flags,
                                            gnaw_double_to_bits(min == max ? max : min),
                                            gnaw_double_to_bits(max), nullptr));
}

double gnaw_double_(const char *location, const char *name, double min, double max) {
  return gnaw_draw_double(location, name, min, max, 0);
}

double gnaw_any_double_(const char *location, const char *name) {
  return gnaw_draw_double(location, name, -__builtin_inf(), __builtin_inf(), GNAW_WITH_NAN);
}

static void discard_invalid_text(gnaw_buffer text, uint64_t min, uint64_t max) {
  uint64_t count = 0;
  for (size_t offset = 0, length; offset < text.size; offset += length) {
    uint32_t code_point;
    if (count++ == max) gnaw_prove_discard(nullptr, nullptr);
    length =
        gnaw_prove_concretize(gnaw_read_utf8(text.data + offset, text.size - offset, &code_point));
    if (length == 0) gnaw_prove_discard(nullptr, nullptr);
  }
  if (count < min) gnaw_prove_discard(nullptr, nullptr);
}

static gnaw_buffer draw_content(const char *location, const char *name, enum gnaw_kind kind,
                                int flags, uint64_t min, uint64_t max, const char *alphabet) {
  if (min > max || min > GNAW_MAX_CHOICES_SIZE || (alphabet && !*alphabet))
    gnaw_prove_fail("a string draw has invalid bounds or an empty alphabet");
  if (!gnaw_can_draw()) gnaw_prove_abandon("no model for a string draw while draws are suspended");
  size_t size;
  uint8_t *data = gnaw_prove_draw_string(location, name, kind, flags, min, max, alphabet, &size);
  if (kind == GNAW_TEXT) discard_invalid_text((gnaw_buffer){data, size}, min, max);
  return (gnaw_buffer){data, size};
}

gnaw_buffer gnaw_draw_string(const struct gnaw_constraints *constraints) {
  if (constraints->normalize_string) gnaw_prove_abandon("no model for a string with a normalizer");
  return draw_content(constraints->location, constraints->name, constraints->kind,
                      constraints->flags, constraints->min, constraints->max,
                      constraints->alphabet);
}

gnaw_buffer gnaw_bytes_(const char *location, const char *name, size_t min, size_t max) {
  return draw_content(location, name, GNAW_BYTES, 0, min, max, nullptr);
}

char *gnaw_string_(const char *location, const char *name, size_t min, size_t max,
                   const char *alphabet) {
  return (char *)draw_content(location, name, GNAW_STRING, 0, min, max, alphabet).data;
}

char *gnaw_text_(const char *location, const char *name, size_t min, size_t max) {
  return (char *)draw_content(location, name, GNAW_TEXT, 0, min, max, nullptr).data;
}

gnaw_buffer gnaw_file_(const char *location, const char *name) {
  return draw_content(location, name, GNAW_BYTES, GNAW_WHOLE_FILE, 0, GNAW_MAX_CHOICES_SIZE,
                      nullptr);
}

/* A token is odd and holds the depth of a span, or is even and holds a number of iterations. */
static uint64_t open_span(const char *location, const char *name, enum gnaw_span_kind kind,
                          size_t min, size_t max) {
  if (min > max) gnaw_prove_fail("min is greater than max");
  if (!gnaw_can_draw()) return 2 * min;
  return 2 * (uint64_t)gnaw_prove_open_span(location, name, kind, 0, min, max) + 1;
}

uint64_t gnaw_group_(const char *location, const char *name) {
  return open_span(location, name, GNAW_SPAN_GROUP, 0, 0);
}

uint64_t gnaw_repeat_(const char *location, const char *name, size_t min, size_t max) {
  return open_span(location, name, GNAW_SPAN_REPEAT, min, max);
}

bool gnaw_next_iteration_(uint64_t token, uint64_t iteration) {
  if (token % 2 == 0) return iteration < token / 2;
  return gnaw_can_draw() && gnaw_prove_draw_iteration_flag((uint32_t)(token / 2), iteration);
}

void gnaw_span_end_(uint64_t token) {
  if (token % 2 == 1 && gnaw_can_draw()) gnaw_prove_close_span((uint32_t)(token / 2));
}

struct gnaw_draw_position gnaw_get_draw_position(void) {
  struct gnaw_draw_position position = {};
  if (gnaw_can_draw())
    gnaw_prove_get_position(&position.draw_index, &position.span_index, &position.depth,
                            &position.max_depth);
  return position;
}
