#include "mutator/string_mutators.h"

#include "base/utf8.h"
#include "mutator/interesting_numbers.h"
#include "mutator/interesting_strings.h"
#include "trace/decimal_number.h"

struct string_mutation {
  struct gnaw_mutation_context *context;
  const struct gnaw_trace *trace;
  const struct gnaw_draw *draw;
  struct gnaw_byte_writer *writer;
  size_t offset, size; /* a random range, which is empty only at the end */
  size_t remaining;    /* the bytes that may be added within the draw's maximum */
  uint64_t bits;
};

static size_t find_character_start(const struct string_mutation *mutation, size_t offset) {
  const struct gnaw_byte_writer *writer = mutation->writer;
  while (mutation->draw->kind == GNAW_TEXT && offset < writer->size &&
         (writer->data[offset] & 0xc0) == 0x80)
    offset++;
  return offset;
}

static size_t get_character_size(const struct string_mutation *mutation) {
  return mutation->size ? find_character_start(mutation, mutation->offset + 1) - mutation->offset
                        : 0;
}

static bool write_copies(struct string_mutation *mutation, size_t offset, size_t removed,
                         struct gnaw_slice part, size_t copies) {
  if (!gnaw_resize_range(mutation->writer, offset, removed, part.size * copies)) return false;
  struct gnaw_byte_writer gap = {mutation->writer->data + offset, 0, part.size * copies};
  while (gap.size < gap.capacity) gnaw_write_bytes(&gap, part.data, part.size);
  return true;
}

/* Inserts; or overwrites, at random or if the draw's maximum requires it. */
static bool insert_or_overwrite(struct string_mutation *mutation, struct gnaw_slice part,
                                size_t copies) {
  size_t size = part.size * copies, removed = 0;
  if (size > mutation->remaining || (mutation->bits & 3) == 0)
    removed =
        find_character_start(mutation, GNAW_MIN(mutation->offset + size, mutation->writer->size)) -
        mutation->offset;
  return size > 0 && write_copies(mutation, mutation->offset, removed, part, copies);
}

static size_t choose_copy_count(struct string_mutation *mutation, size_t size) {
  size_t max = GNAW_MAX(64, mutation->writer->size);
  return 1 + (size_t)gnaw_get_random_magnitude(&mutation->context->random,
                                               GNAW_MIN(max, mutation->remaining) / size);
}

static struct gnaw_slice generate_character(struct string_mutation *mutation,
                                            uint8_t out[GNAW_UTF8_MAX]) {
  return (struct gnaw_slice){
      out, gnaw_generate_character(mutation->context, mutation->trace, mutation->draw, out)};
}

static bool change_character(struct string_mutation *mutation) {
  uint8_t character[GNAW_UTF8_MAX];
  return write_copies(mutation, mutation->offset, get_character_size(mutation),
                      generate_character(mutation, character), 1);
}

static bool insert_characters(struct string_mutation *mutation) {
  uint8_t character[GNAW_UTF8_MAX];
  return insert_or_overwrite(mutation, generate_character(mutation, character),
                             mutation->bits & 12 ? 1 : choose_copy_count(mutation, 1));
}

static bool insert_token(struct string_mutation *mutation) {
  uint8_t token[GNAW_MAX_TOKEN_SIZE];
  return insert_or_overwrite(
      mutation,
      (struct gnaw_slice){token, gnaw_generate_token(mutation->context, mutation->draw, token)}, 1);
}

static bool insert_generated_part(struct string_mutation *mutation) {
  uint8_t buffer[256];
  struct gnaw_byte_writer part = {buffer, 0, sizeof buffer};
  size_t length = 1 + (size_t)gnaw_get_random_magnitude(&mutation->context->random, 31);
  gnaw_generate_string(mutation->context, mutation->trace, mutation->draw, length, &part);
  return insert_or_overwrite(mutation, (struct gnaw_slice){part.data, part.size}, 1);
}

static bool erase_part(struct string_mutation *mutation) {
  size_t size = mutation->bits & 7 ? mutation->size : mutation->writer->size - mutation->offset;
  return size > 0 && mutation->writer->size - size >= mutation->draw->min &&
         gnaw_resize_range(mutation->writer, mutation->offset, size, 0);
}

static bool repeat_part(struct string_mutation *mutation) {
  if (mutation->size == 0 || mutation->size > mutation->remaining) return false;
  struct gnaw_slice part = {mutation->writer->data + mutation->offset, mutation->size};
  return write_copies(mutation, mutation->offset + mutation->size, 0, part,
                      mutation->bits & 1 ? 1 : choose_copy_count(mutation, mutation->size));
}

/* Repeats the two ends of a range equally often, which deepens any nesting there. */
static bool repeat_both_sides(struct string_mutation *mutation) {
  struct gnaw_random *random = &mutation->context->random;
  if (mutation->bits & 4) {
    mutation->offset = mutation->bits & 8 ? 0 : mutation->offset;
    mutation->size = mutation->writer->size - mutation->offset;
  }
  if (mutation->size < 2) return false;
  size_t left =
      mutation->bits & 1 ? 1 : 1 + (size_t)gnaw_get_random_below(random, mutation->size - 1);
  size_t right = mutation->bits & 2 ? mutation->size - left : GNAW_MIN(left, mutation->size - left);
  size_t end = mutation->offset + mutation->size;
  if (mutation->remaining < left + right) return false;
  size_t copies = choose_copy_count(mutation, left + right) - 1;
  const uint8_t *data = mutation->writer->data;
  return write_copies(mutation, end, 0, (struct gnaw_slice){data + end - right, right}, copies) &&
         write_copies(mutation, mutation->offset + left, 0,
                      (struct gnaw_slice){data + mutation->offset, left}, copies);
}

static struct gnaw_slice select_other_string(struct string_mutation *mutation) {
  const struct gnaw_trace *source = mutation->trace;
  const struct gnaw_draw *compatible =
      gnaw_find_compatible_draw(mutation->context, &source, mutation->draw);
  return compatible ? gnaw_get_draw_content(source, compatible)
                    : gnaw_get_draw_content(mutation->trace, mutation->draw);
}

static bool splice_part(struct string_mutation *mutation) {
  struct gnaw_random *random = &mutation->context->random;
  struct gnaw_slice content = select_other_string(mutation);
  if (content.size == 0) return false;
  size_t start = (size_t)gnaw_get_random_below(random, content.size), size = content.size - start;
  if (mutation->bits & 48) size = (size_t)gnaw_get_random_magnitude(random, size);
  return insert_or_overwrite(mutation, (struct gnaw_slice){content.data + start, size}, 1);
}

/* Prepends or appends another string, perhaps with a separator. A common prefix is probably a
 * header, and may then appear only once. */
static bool join_strings(struct string_mutation *mutation) {
  struct gnaw_slice content = select_other_string(mutation);
  const struct gnaw_byte_writer *writer = mutation->writer;
  size_t shared = 0;
  while (shared < GNAW_MIN(content.size, writer->size) &&
         content.data[shared] == writer->data[shared])
    shared++;
  shared = mutation->bits & 8
               ? (size_t)gnaw_get_random_below(&mutation->context->random, shared + 1)
               : 0;
  content = (struct gnaw_slice){content.data + shared, content.size - shared};
  if (content.size == 0 || content.size >= mutation->remaining) return false;
  uint8_t character[GNAW_UTF8_MAX];
  size_t offset = mutation->bits & 1 ? writer->size : shared;
  return write_copies(mutation, offset, 0, content, 1) &&
         ((mutation->bits & 6) == 0 ||
          write_copies(mutation, mutation->bits & 1 ? offset : offset + content.size, 0,
                       generate_character(mutation, character), 1));
}

static bool adjust_bytes(struct string_mutation *mutation) {
  if (mutation->size == 0) return false;
  uint8_t *data = mutation->writer->data + mutation->offset;
  uint8_t step = mutation->bits & 2 ? 1 : (uint8_t)(1 + (mutation->bits >> 8 & 15));
  if (mutation->bits & 4)
    *data ^= (uint8_t)(1 << (mutation->bits >> 8) % (mutation->draw->kind == GNAW_BYTES ? 8 : 7));
  else
    *data = (uint8_t)(mutation->bits & 1 ? *data + step : *data - step);
  return true;
}

static bool change_numeral(struct string_mutation *mutation) {
  const struct gnaw_byte_writer *writer = mutation->writer;
  struct gnaw_slice window = {writer->data, GNAW_MIN(writer->size, mutation->offset + 256)};
  struct gnaw_decimal_number found = gnaw_find_decimal_number(window, mutation->offset);
  if (found.size == 0) return false;
  uint64_t number = found.value;
  struct gnaw_draw any = {.site = mutation->draw->site, .max = UINT64_MAX, .kind = GNAW_UINT};
  if (mutation->bits & 2) any.max = GNAW_MAX(number, UINT16_MAX);
  number = mutation->bits & 1 ? gnaw_perturb_number(mutation->context, &any, number)
                              : gnaw_generate_number(mutation->context, mutation->trace, &any);
  uint8_t numeral[GNAW_MAX_NUMERAL_SIZE];
  struct gnaw_slice part = {numeral, gnaw_format_numeral(numeral, number, mutation->bits & 4, 10)};
  return write_copies(mutation, found.offset, found.size, part, 1);
}

void gnaw_mutate_string(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                        const struct gnaw_draw *draw, struct gnaw_byte_writer *writer) {
  static bool (*const mutators[])(struct string_mutation *) = {
      change_character,  change_character, insert_characters, insert_characters,
      insert_characters, insert_token,     insert_token,      insert_generated_part,
      erase_part,        erase_part,       repeat_part,       repeat_both_sides,
      splice_part,       splice_part,      adjust_bytes,      change_numeral,
      join_strings,      join_strings,     repeat_both_sides, repeat_part};
  struct gnaw_random *random = &context->random;
  size_t length =
      draw->kind == GNAW_TEXT ? gnaw_count_code_points(writer->data, writer->size) : writer->size;
  struct string_mutation mutation = {
      .context = context, .trace = trace, .draw = draw, .writer = writer};
  mutation.remaining =
      (size_t)GNAW_MIN(draw->max - GNAW_MIN(length, draw->max), GNAW_MAX_CHOICES_SIZE);
  for (int attempt = 0; attempt < 8; attempt++) {
    uint64_t bits = mutation.bits = gnaw_get_random_bits(random);
    size_t offset =
        bits & 0x70000 ? (size_t)gnaw_reduce_to_range(bits, writer->size + 1) : writer->size;
    mutation.offset = find_character_start(&mutation, offset);
    size_t left = writer->size - mutation.offset;
    size_t size = left ? (size_t)gnaw_get_random_magnitude(random, left) : 0;
    mutation.size = find_character_start(&mutation, mutation.offset + size) - mutation.offset;
    if (mutators[(bits >> 20) % GNAW_ARRAY_LENGTH(mutators)](&mutation)) return;
  }
}
