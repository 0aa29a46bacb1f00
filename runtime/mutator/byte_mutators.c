#include "mutator/byte_mutators.h"

#include "base/bits.h"
#include "mutator/string_mutators.h"
#include "mutator/text_syntax.h"

#include <string.h>

constexpr size_t MAX_BLOCK_SIZE = 1024;

static uint64_t get_bits(struct gnaw_byte_mutation *mutation) {
  return gnaw_get_random_bits(&mutation->context->random);
}

static size_t get_below(struct gnaw_byte_mutation *mutation, size_t count) {
  return (size_t)gnaw_get_random_below(&mutation->context->random, count);
}

static struct gnaw_slice get_content(const struct gnaw_byte_mutation *mutation) {
  return (struct gnaw_slice){mutation->bytes.data, mutation->bytes.size};
}

/* A length in [1, max], usually short. `max` is not 0. */
static size_t choose_length(struct gnaw_byte_mutation *mutation, size_t max) {
  uint64_t bits = get_bits(mutation);
  size_t limit = (size_t)2 << (bits & 3 ? (bits >> 2) % 5 : (bits >> 2) % 10);
  return 1 + (size_t)gnaw_reduce_to_range(bits, GNAW_MIN(limit, max));
}

/* An offset in [0, size]: near the previous mutation, in a long input's header, or anywhere. */
static size_t choose_offset(struct gnaw_byte_mutation *mutation) {
  uint64_t bits = get_bits(mutation);
  size_t size = mutation->bytes.size, offset = (size_t)gnaw_reduce_to_range(bits, size + 1);
  if (mutation->last_offset <= size && (bits & 3) == 0)
    offset = mutation->last_offset - GNAW_MIN(mutation->last_offset, 8) + (bits >> 8 & 15);
  else if (size > 512 && (bits & 12) == 0)
    offset = (size_t)gnaw_get_random_magnitude(&mutation->context->random, size);
  return mutation->last_offset = GNAW_MIN(offset, size);
}

/* Prefers gaps and word boundaries, where an insertion leaves the neighboring tokens intact. */
static size_t choose_boundary(struct gnaw_byte_mutation *mutation) {
  uint64_t bits = get_bits(mutation);
  const struct gnaw_gap_list *gaps = mutation->gaps;
  if (gaps->count > 0 && (bits & 3) == 0)
    return mutation->last_offset = GNAW_MIN(gaps->offsets[gnaw_reduce_to_range(bits, gaps->count)],
                                            mutation->bytes.size);
  size_t offset = choose_offset(mutation);
  return bits & 28 ? gnaw_find_word_boundary(get_content(mutation), offset) : offset;
}

static bool replace_bytes(struct gnaw_byte_mutation *mutation, size_t offset, size_t removed,
                          struct gnaw_slice bytes) {
  return gnaw_replace_range(&mutation->bytes, offset,
                            GNAW_MIN(removed, mutation->bytes.size - offset), bytes);
}

static struct gnaw_slice copy_block(struct gnaw_slice bytes, uint8_t block[MAX_BLOCK_SIZE]) {
  struct gnaw_byte_writer copy = {block, 0, MAX_BLOCK_SIZE};
  gnaw_write_bytes(&copy, bytes.data, bytes.size);
  return (struct gnaw_slice){block, copy.size};
}

/* ---- Bytes and integers -------------------------------------------------------------------- */

static uint8_t choose_byte(struct gnaw_byte_mutation *mutation) {
  const struct gnaw_dictionary *dictionary = mutation->context->dictionary;
  uint64_t bits = get_bits(mutation);
  switch (bits & 7) {
  case 0:
  case 1: return mutation->donor.data[gnaw_reduce_to_range(bits, mutation->donor.size)];
  case 2:
  case 3: return (uint8_t)(' ' + gnaw_reduce_to_range(bits, 95));
  case 4:
  case 5:
    if (dictionary->byte_count > 0)
      return dictionary->bytes[gnaw_reduce_to_range(bits, dictionary->byte_count)];
    [[fallthrough]];
  default: return (uint8_t)(bits >> 56);
  }
}

static bool flip_bit(struct gnaw_byte_mutation *mutation) {
  size_t offset = choose_offset(mutation);
  if (offset == mutation->bytes.size) return false;
  mutation->bytes.data[offset] ^= (uint8_t)(1 << get_below(mutation, 8));
  return true;
}

static bool change_byte(struct gnaw_byte_mutation *mutation) {
  uint8_t byte = choose_byte(mutation);
  return replace_bytes(mutation, choose_offset(mutation), 1, (struct gnaw_slice){&byte, 1});
}

static bool insert_byte(struct gnaw_byte_mutation *mutation) {
  uint8_t byte = choose_byte(mutation);
  return replace_bytes(mutation, choose_boundary(mutation), 0, (struct gnaw_slice){&byte, 1});
}

/* An integer that the input stores. */
struct integer_field {
  size_t offset, size;
  bool is_big_endian;
};

static uint64_t read_field(const struct gnaw_byte_mutation *mutation, struct integer_field field) {
  uint64_t value = 0;
  for (size_t i = 0; i < field.size; i++)
    value = value << 8 |
            mutation->bytes.data[field.offset + (field.is_big_endian ? i : field.size - 1 - i)];
  return value;
}

static void write_field(struct gnaw_byte_mutation *mutation, struct integer_field field,
                        uint64_t value) {
  for (size_t i = 0; i < field.size; i++, value >>= 8)
    mutation->bytes.data[field.offset + (field.is_big_endian ? field.size - 1 - i : i)] =
        (uint8_t)value;
}

static bool choose_field(struct gnaw_byte_mutation *mutation, struct integer_field *field) {
  static const uint8_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8};
  uint64_t bits = get_bits(mutation);
  *field = (struct integer_field){choose_offset(mutation), sizes[bits & 7], bits & 8};
  if (bits & 16) field->offset -= field->offset % field->size;
  return field->offset + field->size <= mutation->bytes.size;
}

static bool add_to_integer(struct gnaw_byte_mutation *mutation) {
  struct integer_field field;
  if (!choose_field(mutation, &field)) return false;
  uint64_t step = gnaw_get_random_magnitude(&mutation->context->random, 32);
  write_field(mutation, field,
              read_field(mutation, field) + (get_bits(mutation) & 1 ? step : -step));
  return true;
}

/* A small number, a boundary value, a compared constant, or a size or offset within the input. */
static bool set_integer(struct gnaw_byte_mutation *mutation) {
  struct integer_field field;
  if (!choose_field(mutation, &field)) return false;
  uint64_t bits = get_bits(mutation), value = gnaw_reduce_to_range(bits, bits & 8 ? 9 : 33);
  size_t size = mutation->bytes.size;
  switch (bits & 7) {
  case 0: value = (UINT64_C(1) << (bits >> 8) % (8 * field.size)) - (bits >> 3 & 1); break;
  case 1:
    value = (bits & 8 ? 0 : UINT64_C(1) << (8 * field.size - 1)) - (bits >> 4 & bits >> 5 & 15) -
            (bits >> 12 & 1);
    break;
  case 2:
  case 3:
    gnaw_select_dictionary_number(mutation->context->dictionary, &mutation->context->random,
                                  &value);
    break;
  case 4:
    value = bits & 8 ? gnaw_reduce_to_range(bits, size + 1)
                     : size - field.offset - (bits & 16 ? field.size : 0);
    break;
  default: break;
  }
  write_field(mutation, field, value);
  return true;
}

/* ---- Ranges -------------------------------------------------------------------------------- */

static bool delete_range(struct gnaw_byte_mutation *mutation) {
  size_t offset = choose_offset(mutation), rest = mutation->bytes.size - offset;
  return rest > 0 && gnaw_resize_range(&mutation->bytes, offset, choose_length(mutation, rest), 0);
}

static bool insert_run(struct gnaw_byte_mutation *mutation) {
  uint64_t bits = get_bits(mutation);
  size_t offset = bits & 3 ? choose_offset(mutation) : mutation->bytes.size;
  size_t size = choose_length(mutation, MAX_BLOCK_SIZE);
  size_t removed = bits & 12 ? 0 : GNAW_MIN(size, mutation->bytes.size - offset);
  if (!gnaw_resize_range(&mutation->bytes, offset, removed, size)) return false;
  memset(mutation->bytes.data + offset, bits & 16 ? 0 : choose_byte(mutation), size);
  for (size_t i = 0; (bits & 96) == 0 && i < size; i++)
    mutation->bytes.data[offset + i] = (uint8_t)get_bits(mutation);
  return true;
}

/* A range of `source`: of random length, or a word, a segment, a group, or the bytes between gaps.
 * The low bits of `kind` select which, so that two calls with the same `kind` give similar items.
 */
static struct gnaw_byte_range choose_item(struct gnaw_byte_mutation *mutation,
                                          struct gnaw_slice source,
                                          const struct gnaw_gap_list *gaps, uint64_t kind) {
  static const uint8_t delimiters[] = {'\n', '\n', ';', ',', ' ', '>', ')', '\n'};
  if (source.size == 0) return (struct gnaw_byte_range){};
  size_t offset = get_below(mutation, source.size);
  switch (kind & 7) {
  case 0:
  case 1: return gnaw_find_word(source, offset);
  case 2: return gnaw_find_segment(source, offset, delimiters[kind >> 3 & 7]);
  case 3: {
    struct gnaw_byte_range group = gnaw_find_group(source, offset);
    return kind & 8 && group.size > 2 ? (struct gnaw_byte_range){group.offset + 1, group.size - 2}
                                      : group;
  }
  case 4: {
    size_t first = get_below(mutation, gaps->count + 1),
           last = first + get_below(mutation, gaps->count + 1 - first);
    size_t end = last < gaps->count ? GNAW_MIN(gaps->offsets[last], source.size) : source.size;
    offset = first > 0 ? GNAW_MIN(gaps->offsets[first - 1], end) : 0;
    return (struct gnaw_byte_range){offset, end - offset};
  }
  default: {
    offset = gnaw_find_word_boundary(source, offset);
    size_t end =
        gnaw_find_word_boundary(source, offset + choose_length(mutation, source.size - offset));
    return (struct gnaw_byte_range){offset, end - GNAW_MIN(offset, end)};
  }
  }
}

static bool delete_item(struct gnaw_byte_mutation *mutation) {
  struct gnaw_byte_range item =
      choose_item(mutation, get_content(mutation), mutation->gaps, get_bits(mutation));
  mutation->last_offset = item.offset;
  return item.size > 0 && item.size < mutation->bytes.size &&
         gnaw_resize_range(&mutation->bytes, item.offset, item.size, 0);
}

/* Inserts an item of `source` at a boundary, or beside or instead of a similar item. */
static bool transplant_item(struct gnaw_byte_mutation *mutation, struct gnaw_slice source,
                            const struct gnaw_gap_list *gaps) {
  uint64_t kind = get_bits(mutation);
  uint8_t block[MAX_BLOCK_SIZE];
  struct gnaw_byte_range item = choose_item(mutation, source, gaps, kind);
  if (item.size == 0) return false;
  struct gnaw_slice bytes = copy_block(gnaw_get_range_bytes(source, item), block);
  if ((kind >> 8 & 3) == 0) return replace_bytes(mutation, choose_boundary(mutation), 0, bytes);
  if ((kind >> 10 & 3) == 0) kind = get_bits(mutation) | 1 << 12;
  struct gnaw_byte_range target =
      choose_item(mutation, get_content(mutation), mutation->gaps, kind);
  mutation->last_offset = target.offset;
  bool is_word = (kind & 6) == 0;
  return target.size > 0 &&
         replace_bytes(mutation, target.offset, is_word || kind >> 12 & 1 ? target.size : 0, bytes);
}

static bool copy_item(struct gnaw_byte_mutation *mutation) {
  return transplant_item(mutation, get_content(mutation), mutation->gaps);
}

static bool splice_item(struct gnaw_byte_mutation *mutation) {
  return transplant_item(mutation, mutation->donor, mutation->donor_gaps);
}

static bool repeat_item(struct gnaw_byte_mutation *mutation) {
  struct gnaw_byte_range item =
      choose_item(mutation, get_content(mutation), mutation->gaps, get_bits(mutation));
  if (item.size == 0) return false;
  size_t count =
      get_bits(mutation) & 1 ? 1 : choose_length(mutation, 1 + 2 * MAX_BLOCK_SIZE / item.size);
  size_t end = item.offset + item.size;
  if (!gnaw_resize_range(&mutation->bytes, end, 0, count * item.size)) return false;
  struct gnaw_byte_writer copies = {mutation->bytes.data + end, 0, count * item.size};
  while (copies.size < copies.capacity)
    gnaw_write_bytes(&copies, copies.data - item.size, item.size);
  return true;
}

static bool copy_range(struct gnaw_byte_mutation *mutation) {
  if (mutation->bytes.size == 0) return false;
  uint8_t block[MAX_BLOCK_SIZE];
  size_t start = get_below(mutation, mutation->bytes.size);
  struct gnaw_slice bytes = {mutation->bytes.data + start,
                             choose_length(mutation, mutation->bytes.size - start)};
  bytes = copy_block(bytes, block);
  return replace_bytes(mutation, choose_offset(mutation), get_bits(mutation) & 1 ? bytes.size : 0,
                       bytes);
}

/* Inserts or overwrites with a range of the donor, perhaps from the same offset or to its end. */
static bool splice_range(struct gnaw_byte_mutation *mutation) {
  struct gnaw_slice donor = mutation->donor;
  uint64_t bits = get_bits(mutation);
  size_t offset = choose_offset(mutation), start = bits & 3 ? get_below(mutation, donor.size) : 0;
  bool is_aligned = (bits & 12) == 0 && offset < donor.size;
  if (is_aligned) start = offset;
  size_t size = bits & 48 ? choose_length(mutation, donor.size - start) : donor.size - start;
  size_t removed = is_aligned || bits & 64 ? size
                   : bits & 384            ? 0
                                           : choose_length(mutation, MAX_BLOCK_SIZE);
  return replace_bytes(mutation, offset, removed, (struct gnaw_slice){donor.data + start, size});
}

/* Finds the same few bytes in the donor, which likely start the same kind of record or clause, and
 * continues from there with the donor's bytes. */
static bool splice_at_match(struct gnaw_byte_mutation *mutation) {
  struct gnaw_slice donor = mutation->donor, content = get_content(mutation);
  uint64_t bits = get_bits(mutation);
  size_t offset = choose_offset(mutation), key_size = 1 + (bits & 3);
  if (offset + key_size > content.size || donor.size <= key_size) return false;
  size_t start_count = donor.size - key_size,
         start = (size_t)gnaw_reduce_to_range(bits, start_count);
  for (size_t step = 0; step < GNAW_MIN(start_count, 512);
       step++, start = start + 1 < start_count ? start + 1 : 0) {
    if (donor.data[start] != content.data[offset] ||
        !gnaw_are_bytes_equal(donor.data + start, content.data + offset, key_size))
      continue;
    size_t size = donor.size - start, removed = bits & 4 ? content.size : 0;
    if (bits & 24) {
      size = key_size + choose_length(mutation, size - key_size);
      /* Up to the next occurrence of the key in the donor is one whole record. */
      for (size_t end = start + key_size; bits & 8 && end < GNAW_MIN(start_count, start + 512);
           end++)
        if (donor.data[end] == donor.data[start] &&
            gnaw_are_bytes_equal(donor.data + end, donor.data + start, key_size)) {
          size = end - start;
          break;
        }
      removed = bits & 4 ? size : 0;
    }
    return replace_bytes(mutation, offset, removed, (struct gnaw_slice){donor.data + start, size});
  }
  return false;
}

/* The whole donor before or after the input, with a separator. */
static bool concatenate(struct gnaw_byte_mutation *mutation) {
  static const uint8_t separators[] = {'\n', ';', ' ', '\n'};
  uint64_t bits = get_bits(mutation);
  size_t offset = bits & 1 ? mutation->bytes.size : 0;
  if (!replace_bytes(mutation, offset, 0, mutation->donor)) return false;
  if (bits & 6)
    replace_bytes(mutation, bits & 1 ? offset : mutation->donor.size, 0,
                  (struct gnaw_slice){&separators[bits >> 3 & 3], 1});
  return true;
}

/* Inserts or deletes bytes, and adjusts a preceding integer that could be the length of a record
 * that contains them. */
static bool resize_record(struct gnaw_byte_mutation *mutation) {
  uint64_t bits = get_bits(mutation);
  size_t offset = choose_offset(mutation), size = mutation->bytes.size;
  struct integer_field field = {.size = bits & 1 ? 4 : bits & 2 ? 2 : 1, .is_big_endian = bits & 4};
  if (offset < field.size) return false;
  for (field.offset = offset - field.size; offset - field.offset < 256; field.offset--) {
    uint64_t length = read_field(mutation, field);
    if (length > 0 && field.offset + length <= size &&
        field.offset + field.size + length + 4 >= offset) {
      size_t count = choose_length(mutation, bits & 8 ? mutation->donor.size : (size_t)length);
      size_t start = bits & 8 ? get_below(mutation, mutation->donor.size - count + 1) : 0;
      if (!replace_bytes(mutation, offset, bits & 8 ? 0 : count,
                         (struct gnaw_slice){mutation->donor.data + start, bits & 8 ? count : 0}))
        return false;
      write_field(mutation, field, length + mutation->bytes.size - size);
      return true;
    }
    if (field.offset == 0) break;
  }
  return false;
}

/* ---- Tokens -------------------------------------------------------------------------------- */

static struct gnaw_slice choose_token(struct gnaw_byte_mutation *mutation) {
  struct gnaw_random *random = &mutation->context->random;
  struct gnaw_used_token token = {.program_string = UINT32_MAX};
  uint64_t source = get_bits(mutation) & 7;
  if (source < 3)
    token.bytes = gnaw_select_ring_token(mutation->successful_tokens, random);
  else if (source < 5)
    token.bytes = gnaw_select_token(mutation->context->dictionary, random);
  if (token.bytes.size == 0)
    token.bytes =
        gnaw_select_program_string(mutation->program_strings, random, &token.program_string);
  if (mutation->used_token_count < GNAW_MAX_USED_TOKENS)
    mutation->used_tokens[mutation->used_token_count++] = token;
  return token.bytes;
}

/* With a space between the token and an adjacent word, usually. */
static bool insert_token(struct gnaw_byte_mutation *mutation) {
  static const struct gnaw_slice space = {(const uint8_t *)" ", 1};
  struct gnaw_slice token = choose_token(mutation);
  size_t offset = choose_boundary(mutation), end = offset + token.size;
  if (token.size == 0 || !replace_bytes(mutation, offset, 0, token)) return false;
  if ((get_bits(mutation) & 3) == 0) return true;
  const uint8_t *data = mutation->bytes.data;
  if (end < mutation->bytes.size && gnaw_is_word_byte(data[end - 1]) &&
      gnaw_is_word_byte(data[end]))
    replace_bytes(mutation, end, 0, space);
  if (offset > 0 && gnaw_is_word_byte(data[offset - 1]) && gnaw_is_word_byte(data[offset]))
    replace_bytes(mutation, offset, 0, space);
  return true;
}

static bool overwrite_with_token(struct gnaw_byte_mutation *mutation) {
  struct gnaw_slice token = choose_token(mutation);
  return token.size > 0 && replace_bytes(mutation, choose_offset(mutation), token.size, token);
}

static bool replace_word_with_token(struct gnaw_byte_mutation *mutation) {
  struct gnaw_byte_range word = gnaw_find_word(get_content(mutation), choose_offset(mutation));
  if (word.size == 0) return false;
  struct gnaw_slice token = choose_token(mutation);
  return token.size > 0 && replace_bytes(mutation, word.offset, word.size, token);
}

/* Numerals, interesting characters and nesting. */
static bool mutate_as_string_draw(struct gnaw_byte_mutation *mutation) {
  gnaw_mutate_string(mutation->context, mutation->trace, mutation->draw, &mutation->bytes);
  return true;
}

static const struct byte_mutator_row {

  bool (*apply)(struct gnaw_byte_mutation *mutation);
  float binary_weight, text_weight;
} byte_mutator_rows[] = {
    {flip_bit, 8, 2},
    {change_byte, 10, 6},
    {insert_byte, 3, 10},
    {add_to_integer, 10, 1},
    {set_integer, 20, 1},
    {delete_range, 4, 3},
    {insert_run, 5, 2},
    {copy_range, 6, 3},
    {splice_range, 12, 8},
    {splice_at_match, 14, 16},
    {resize_record, 7, 0.5F},
    {delete_item, 1, 3},
    {copy_item, 1, 6},
    {splice_item, 3, 18},
    {repeat_item, 3, 6},
    {concatenate, 2, 5},
    {insert_token, 2, 10},
    {overwrite_with_token, 5, 2},
    {replace_word_with_token, 2, 10},
    {mutate_as_string_draw, 2, 4},
};

void gnaw_init_byte_mutator_weights(struct gnaw_weight_table *weights, bool is_text) {
  weights->count = GNAW_ARRAY_LENGTH(byte_mutator_rows);
  weights->decay = 0.998F;
  for (unsigned i = 0; i < weights->count; i++)
    weights->rows[i].weight =
        is_text ? byte_mutator_rows[i].text_weight : byte_mutator_rows[i].binary_weight;
}

bool gnaw_apply_byte_mutator(unsigned index, struct gnaw_byte_mutation *mutation) {
  return byte_mutator_rows[index].apply(mutation);
}
