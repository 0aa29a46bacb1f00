#include "enumerator/successor_edits.h"

#include "base/utf8.h"
#include "trace/successor.h"

#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

void gnaw_apply_successor_edit(struct gnaw_byte_buffer *child, const void *parent,
                               const char *texts, const struct gnaw_successor_edit *edit) {
  gnaw_truncate_buffer(child, 0);
  gnaw_append_bytes(child, parent, edit->prefix_size);
  gnaw_append_bytes(child, texts + edit->text, edit->size);
  memset(gnaw_extend_buffer(child, edit->fill_size), edit->filler, edit->fill_size);
  if (edit->string)
    gnaw_store32(child->data + edit->string - 1,
                 (uint32_t)(child->size - (edit->string - 1) - GNAW_SIZE_PREFIX));
}

static void add_successor_edit(struct gnaw_successor_edits *edits, struct gnaw_successor_edit edit,
                               const void *text, size_t size) {
  if (edit.position < edits->min_position) return;
  edit.text = (uint32_t)edits->texts.size;
  edit.size = (uint32_t)size;
  gnaw_append_bytes(&edits->texts, text, size);
  GNAW_PUSH(&edits->list, edit);
}

/* Returns the width of the character at `offset`. At the end of `text`, it is 0 and one byte wide.
 */
static size_t read_character(const struct gnaw_draw *draw, struct gnaw_slice text, size_t offset,
                             uint32_t *character) {
  *character = offset < text.size ? text.data[offset] : 0;
  if (offset >= text.size || draw->kind != GNAW_TEXT) return 1;
  return gnaw_read_utf8(text.data + offset, text.size - offset, character);
}

static void add_character_edit(struct gnaw_successor_edits *edits, const struct gnaw_draw *draw,
                               struct gnaw_successor_edit edit, size_t offset, uint32_t character) {
  uint8_t bytes[GNAW_UTF8_MAX] = {(uint8_t)character};
  edit.prefix_size = draw->offset + GNAW_SIZE_PREFIX + (uint32_t)offset;
  edit.position =
      edit.prefix_size - 1; /* so that an edit at the end of the string precedes the next draw */
  edit.string = draw->offset + 1;
  add_successor_edit(edits, edit, bytes,
                     draw->kind == GNAW_TEXT ? gnaw_write_utf8(bytes, character) : 1);
}

static bool advance_value(const struct gnaw_successor_edits *edits, const struct gnaw_trace *trace,
                          const struct gnaw_draw *draw, uint64_t *value) {
  return edits->iterator ? edits->iterator->advance(edits->iterator, trace, draw, value)
                         : gnaw_advance_scalar(trace, draw, value);
}

/* `text` replaces the content of `draw`. */
static void add_string_edits(struct gnaw_successor_edits *edits, const struct gnaw_trace *trace,
                             const struct gnaw_draw *draw, struct gnaw_slice text) {
  const char *alphabet = gnaw_get_draw_text(trace, draw);
  uint32_t remaining =
      (uint32_t)(draw->kind == GNAW_TEXT ? gnaw_count_code_points(text.data, text.size)
                                         : text.size);
  struct gnaw_successor_edit edit = {
      .position = draw->offset,
      .prefix_size = draw->offset,
      .fill_size = remaining + 1,
      .string = draw->offset + 1,
      .filler = (uint8_t)gnaw_get_character_by_rank(draw->kind, alphabet, 0)};
  if (remaining < draw->max) add_successor_edit(edits, edit, "size", GNAW_SIZE_PREFIX);
  for (size_t offset = 0, width; offset < text.size; offset += width) {
    uint32_t character;
    width = read_character(draw, text, offset, &character);
    edit.fill_size = --remaining;
    uint64_t next = character;
    if (advance_value(edits, trace, draw, &next))
      add_character_edit(edits, draw, edit, offset, (uint32_t)next);
  }
}

/* The normalizer of `draw`, with its `data` argument resolved. */
static struct gnaw_draw_normalizer resolve_normalizer(const struct gnaw_trace *trace,
                                                      const struct gnaw_draw *draw) {
  struct gnaw_draw_normalizer normalizer = *gnaw_get_draw_normalizer(trace, draw);
  normalizer.data = gnaw_get_normalizer_data(trace, draw);
  return normalizer;
}

static struct gnaw_slice normalize_text(struct gnaw_draw_normalizer normalizer,
                                        struct gnaw_slice text, struct gnaw_byte_buffer *out) {
  for (;;) {
    size_t size = normalizer.normalize(
        normalizer.data, text, (uint8_t *)gnaw_extend_buffer(out, 0) - out->size, out->size);
    if (size <= out->size) return (struct gnaw_slice){(const uint8_t *)out->data, size};
    gnaw_extend_buffer(out, size - out->size);
  }
}

/* After any prefix, the character that the normalizer would insert comes first, and then the
 * others. */
static void add_next_character_edits(struct gnaw_successor_edits *edits,
                                     const struct gnaw_draw *draw,
                                     struct gnaw_draw_normalizer normalizer,
                                     struct gnaw_slice text) {
  for (size_t offset = 0, width; offset <= text.size; offset += width) {
    uint32_t character, default_character;
    width = read_character(draw, text, offset, &character);
    if (draw->offset + GNAW_SIZE_PREFIX + offset <= edits->min_position) continue;
    struct gnaw_slice prefix = {text.data, offset};
    read_character(draw, normalize_text(normalizer, prefix, &edits->scratch[0]), offset,
                   &default_character);
    character = normalizer.get_next_character(normalizer.data, prefix,
                                              character == default_character ? 0 : character);
    if (character && character == default_character)
      character = normalizer.get_next_character(normalizer.data, prefix, default_character);
    if (character)
      add_character_edit(edits, draw, (struct gnaw_successor_edit){}, offset, character);
  }
}

/* Without get_next_character, counts through all strings up to the next one that is normalized. */
static void add_next_string_edit(struct gnaw_successor_edits *edits, const struct gnaw_trace *trace,
                                 const struct gnaw_draw *draw) {
  struct gnaw_draw at_start = *draw;
  at_start.offset = 0;
  struct gnaw_successor_edits inner = {};
  struct gnaw_byte_buffer *current = &inner.scratch[0], *next = &inner.scratch[1], *swapped;
  gnaw_append_bytes(current, trace->choices + draw->offset, gnaw_get_draw_width(draw));
  for (bool is_first = true;; is_first = false, swapped = current, current = next, next = swapped) {
    struct gnaw_slice text = {(const uint8_t *)current->data + GNAW_SIZE_PREFIX,
                              current->size - GNAW_SIZE_PREFIX};
    struct gnaw_slice normalized =
        normalize_text(resolve_normalizer(trace, draw), text, &edits->scratch[0]);
    if (!is_first && normalized.size == text.size &&
        gnaw_are_bytes_equal(normalized.data, text.data, text.size)) {
      add_successor_edit(
          edits,
          (struct gnaw_successor_edit){.position = draw->offset, .prefix_size = draw->offset},
          current->data, current->size);
      break;
    }
    inner.list.count = 0;
    gnaw_truncate_buffer(&inner.texts, 0);
    add_string_edits(&inner, trace, &at_start, text);
    if (inner.list.count == 0) break;
    gnaw_apply_successor_edit(next, current->data, inner.texts.data,
                              &inner.list.items[inner.list.count - 1]);
  }
  gnaw_free_successor_edits(&inner);
}

static void add_draw_edits(struct gnaw_successor_edits *edits, const struct gnaw_trace *trace,
                           const struct gnaw_draw *draw) {
  const struct gnaw_draw_normalizer *normalizer = gnaw_get_draw_normalizer(trace, draw);
  uint64_t value = draw->value;
  if (normalizer && (edits->iterator || normalizer->operations)) return;
  if (normalizer && normalizer->get_next_character)
    add_next_character_edits(edits, draw, resolve_normalizer(trace, draw),
                             gnaw_get_draw_content(trace, draw));
  else if (normalizer)
    add_next_string_edit(edits, trace, draw);
  else if (gnaw_is_string(draw))
    add_string_edits(edits, trace, draw, gnaw_get_draw_content(trace, draw));
  else if (advance_value(edits, trace, draw, &value))
    add_successor_edit(
        edits, (struct gnaw_successor_edit){.position = draw->offset, .prefix_size = draw->offset},
        &value, gnaw_get_draw_width(draw));
}

void gnaw_list_successor_edits(struct gnaw_successor_edits *edits, const struct gnaw_trace *trace) {
  edits->list.count = 0;
  gnaw_truncate_buffer(&edits->texts, 0);
  for (const struct gnaw_draw *draw = trace->draws; draw < trace->draws + trace->draw_count; draw++)
    if (draw->offset + gnaw_get_draw_width(draw) > edits->min_position &&
        !(draw->flags & GNAW_OBJECT_ID))
      add_draw_edits(edits, trace, draw);
}

void gnaw_free_successor_edits(struct gnaw_successor_edits *edits) {
  free(edits->list.items);
  gnaw_free_buffer(&edits->texts);
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(edits->scratch); i++)
    gnaw_free_buffer(&edits->scratch[i]);
}

/* Assumes that positions past the end of this string allow as many characters as its last. */
uint64_t gnaw_estimate_string_count(const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  struct gnaw_draw_normalizer normalizer = resolve_normalizer(trace, draw);
  if (!normalizer.get_next_character)
    return gnaw_count_values(draw, gnaw_get_draw_text(trace, draw));
  if (draw->max >= UINT32_MAX) return UINT64_MAX;
  struct gnaw_slice text = gnaw_get_draw_content(trace, draw);
  uint64_t string_count = 1, character_count = 1;
  for (size_t position = 0, offset = 0; position < draw->max; position++) {
    if (offset <= text.size) {
      uint32_t character = 0, count = 0;
      while ((character = normalizer.get_next_character(
                  normalizer.data, (struct gnaw_slice){text.data, offset}, character)) &&
             count < 1024)
        count++;
      if (count > 0) character_count = count;
      offset += read_character(draw, text, offset, &character);
    }
    if (ckd_mul(&string_count, string_count, character_count)) return UINT64_MAX;
  }
  return string_count;
}
