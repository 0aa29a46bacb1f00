/* A copy of some bytes, string or text, with one drawn edit. */
#include "base/buffer.h"
#include "base/utf8.h"
#include "base/value_syntax.h"
#include "generators/weighted_choices.h"

#include <string.h>

enum near_edit { NEAR_EXTEND, NEAR_CUT, NEAR_CHANGE, NEAR_SWAP };
constexpr size_t MAX_SUFFIX_LENGTH = 16;
constexpr size_t MAX_NOTED_SIZE = 200;

struct near_original {
  const char *location, *alphabet;
  enum gnaw_kind kind;
  struct gnaw_slice bytes;
  size_t length;   /* in characters */
  size_t *offsets; /* of each character and of the end; nullptr if a character is a byte */
};

static size_t get_character_offset(const struct near_original *original, size_t index) {
  return original->offsets ? original->offsets[index] : index;
}

static struct gnaw_slice slice_characters(const struct near_original *original, size_t from,
                                          size_t to) {
  size_t start = get_character_offset(original, from);
  return (struct gnaw_slice){original->bytes.data + start,
                             get_character_offset(original, to) - start};
}

static uint32_t get_original_character(const struct near_original *original, size_t index) {
  struct gnaw_slice bytes = slice_characters(original, index, index + 1);
  uint32_t character = bytes.data[0];
  if (bytes.size > 1) gnaw_read_utf8(bytes.data, bytes.size, &character);
  return character;
}

static gnaw_buffer join_slices(const struct near_original *original, const struct gnaw_slice *parts,
                               size_t count) {
  size_t size = 0, terminator = original->kind != GNAW_BYTES;
  for (size_t i = 0; i < count; i++) size += parts[i].size;
  gnaw_buffer miss = {gnaw_alloc(size + terminator), 0};
  for (size_t i = 0; i < count; miss.size += parts[i++].size)
    if (parts[i].size > 0) memcpy(miss.data + miss.size, parts[i].data, parts[i].size);
  gnaw_mark_initialized(miss.data, size);
  return miss;
}

static gnaw_buffer draw_extension(const struct near_original *original) {
  gnaw_buffer suffix = gnaw_draw_string(&(struct gnaw_constraints){.location = original->location,
                                                                   .name = "suffix",
                                                                   .kind = original->kind,
                                                                   .min = 1,
                                                                   .max = MAX_SUFFIX_LENGTH,
                                                                   .alphabet = original->alphabet});
  return join_slices(original, (struct gnaw_slice[]){original->bytes, {suffix.data, suffix.size}},
                     2);
}

static gnaw_buffer draw_truncation(const struct near_original *original) {
  size_t dropped_count = (size_t)gnaw_uint_(original->location, "drop", 1, original->length);
  return join_slices(
      original,
      (struct gnaw_slice[]){slice_characters(original, 0, original->length - dropped_count)}, 1);
}

/* `shift` is added to the rank in the order of simplicity, so the character always changes. */
static gnaw_buffer draw_substitution(const struct near_original *original) {
  enum gnaw_kind kind = original->kind;
  size_t index = (size_t)gnaw_uint_(original->location, "at", 0, original->length - 1);
  uint32_t count = gnaw_count_characters(kind, original->alphabet);
  uint32_t old = get_original_character(original, index), character = old;
  uint32_t rank = gnaw_get_character_rank(kind, original->alphabet, old) +
                  (uint32_t)gnaw_uint_(original->location, "shift", 1, count - 1);
  while (character == old)
    character = gnaw_get_character_by_rank(kind, original->alphabet, rank++ % count);
  uint8_t bytes[GNAW_UTF8_MAX] = {(uint8_t)character};
  const struct gnaw_slice parts[] = {
      slice_characters(original, 0, index),
      {bytes, kind == GNAW_TEXT ? gnaw_write_utf8(bytes, character) : 1},
      slice_characters(original, index + 1, original->length)};
  return join_slices(original, parts, GNAW_ARRAY_LENGTH(parts));
}

struct near_swap {
  const struct near_original *original;
  uint32_t first;
};

static uint64_t find_different_character(const void *data, uint64_t index) {
  const struct near_swap *swap = data;
  while (get_original_character(swap->original, (size_t)index) == swap->first) index++;
  return index;
}

/* Returns the index at which the last run of equal characters offsets. */
static size_t find_last_run(const struct near_original *original) {
  size_t length = original->length;
  if (length == 0) return 0;
  for (uint32_t last = get_original_character(original, --length);
       length > 0 && get_original_character(original, length - 1) == last;)
    length--;
  return length;
}

static gnaw_buffer draw_swap(const struct near_original *original, size_t last_run_start) {
  size_t index = (size_t)gnaw_uint_(original->location, "at", 0, last_run_start - 1),
         last = original->length - 1;
  struct near_swap swap = {original, get_original_character(original, index)};
  if (get_original_character(original, last) == swap.first) last = last_run_start - 1;
  size_t other_index = (size_t)gnaw_draw_number(
      &(struct gnaw_constraints){.location = original->location,
                                 .name = "with",
                                 .kind = GNAW_UINT,
                                 .min = index + 1,
                                 .max = last,
                                 .normalize_integer = find_different_character,
                                 .integer_normalizer_data = &swap,
                                 .description = "the index of a different character"});
  const struct gnaw_slice parts[] = {slice_characters(original, 0, index),
                                     slice_characters(original, other_index, other_index + 1),
                                     slice_characters(original, index + 1, other_index),
                                     slice_characters(original, index, index + 1),
                                     slice_characters(original, other_index + 1, original->length)};
  return join_slices(original, parts, GNAW_ARRAY_LENGTH(parts));
}

static bool has_two_characters(const char *alphabet) {
  for (const char *cursor = alphabet; cursor && *cursor; cursor++)
    if (*cursor != *alphabet) return true;
  return !alphabet;
}

static void note_near_miss(gnaw_buffer miss, enum gnaw_kind kind) {
  gnaw_append_record(GNAW_RECORD_KIND_SPAN_RESULT, gnaw_get_draw_position().span_index,
                     (struct gnaw_slice){miss.data, miss.size});
  if (miss.size > MAX_NOTED_SIZE) return;
  gnaw_enter_runtime();
  struct gnaw_byte_buffer text = {};
  gnaw_print_quoted(&text, (struct gnaw_slice){miss.data, miss.size}, kind != GNAW_BYTES);
  gnaw_note("gives %s", text.data);
  gnaw_free_buffer(&text);
  gnaw_leave_runtime();
}

static gnaw_buffer draw_near_miss(const char *name, const struct near_original *original) {
  static const char *const edits[] = {"extend", "cut", "change", "swap"};
  if (original->alphabet && !*original->alphabet)
    gnaw_raise_usage_error(original->location, name, "the alphabet is empty");
  size_t last_run_start = find_last_run(original);
  struct gnaw_weighted_choices choices;
  choices.count = GNAW_ARRAY_LENGTH(edits);
  choices.is_disabled[NEAR_EXTEND] = false;
  choices.is_disabled[NEAR_CUT] = original->length == 0;
  choices.is_disabled[NEAR_CHANGE] =
      original->length == 0 || !has_two_characters(original->alphabet);
  choices.is_disabled[NEAR_SWAP] = last_run_start == 0;
  for (size_t i = 0; i < choices.count; i++) {
    choices.labels[i] = edits[i];
    choices.weights[i] = !choices.is_disabled[i];
  }
  uint64_t group = gnaw_group_(original->location, name);
  size_t edit =
      gnaw_draw_weighted_label(original->location, "edit", &choices, "the edits that change it");
  gnaw_buffer miss = edit == NEAR_EXTEND   ? draw_extension(original)
                     : edit == NEAR_CUT    ? draw_truncation(original)
                     : edit == NEAR_CHANGE ? draw_substitution(original)
                                           : draw_swap(original, last_run_start);
  if (gnaw_reporting() && gnaw_can_draw()) note_near_miss(miss, original->kind);
  gnaw_span_end_(group);
  return miss;
}

static struct near_original make_original_string(const char *location, const char *name,
                                                 const char *string, enum gnaw_kind kind) {
  if (!string) gnaw_raise_usage_error(location, name, "the original is NULL");
  size_t size = strlen(string);
  return (struct near_original){
      .location = location, .kind = kind, .bytes = {(const uint8_t *)string, size}, .length = size};
}

gnaw_buffer gnaw_near_bytes_(const char *location, const char *name, const void *data,
                             size_t size) {
  if (!data && size > 0) gnaw_raise_usage_error(location, name, "the original is NULL");
  return draw_near_miss(name, &(struct near_original){.location = location,
                                                      .kind = GNAW_BYTES,
                                                      .bytes = {data ? data : "", size},
                                                      .length = size});
}

char *gnaw_near_string_(const char *location, const char *name, const char *string,
                        const char *alphabet) {
  struct near_original original = make_original_string(location, name, string, GNAW_STRING);
  original.alphabet = alphabet;
  return (char *)draw_near_miss(name, &original).data;
}

char *gnaw_near_text_(const char *location, const char *name, const char *text) {
  struct near_original original = make_original_string(location, name, text, GNAW_TEXT);
  struct gnaw_slice bytes = original.bytes;
  if (gnaw_measure_valid_utf8(bytes.data, bytes.size) != bytes.size)
    gnaw_raise_usage_error(location, name,
                           "the original is not UTF-8; gnaw_near_string takes any bytes");
  original.offsets = gnaw_allocate_case_memory((bytes.size + 1) * sizeof *original.offsets);
  original.length = 0;
  for (size_t offset = 0; offset < bytes.size; offset++)
    if ((bytes.data[offset] & 0xc0) != 0x80) original.offsets[original.length++] = offset;
  original.offsets[original.length] = bytes.size;
  return (char *)draw_near_miss(name, &original).data;
}
