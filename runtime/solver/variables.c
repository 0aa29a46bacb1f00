#include "solver/variables.h"

#include "base/utf8.h"
#include "trace/decimal_number.h"
#include "trace/structure.h"

constexpr uint32_t STRING_WINDOW = 32;
constexpr uint32_t NUMERAL_WINDOW = 256;
constexpr uint32_t MAX_DIGITS = 18;

struct variable_table {
  struct gnaw_variable *variables;
  struct gnaw_random *random;
  uint64_t candidate_count;
};

/* Reservoir sampling: once the table is full, a further variable may replace a random one. */
static void add_variable(struct variable_table *table, struct gnaw_draw draw,
                         enum gnaw_variable_encoding encoding, size_t width,
                         uint32_t string_offset) {
  uint64_t slot = table->candidate_count++;
  if (slot >= GNAW_MAX_VARIABLES)
    slot = gnaw_get_random_below(table->random, table->candidate_count);
  if (slot >= GNAW_MAX_VARIABLES) return;
  struct gnaw_variable *variable = &table->variables[slot];
  variable->draw = draw;
  variable->encoding = encoding;
  variable->width = (uint32_t)width;
  variable->string_offset = string_offset;
  variable->affected_targets = variable->violation_count = variable->dependency_count = 0;
  variable->is_pivot = false;
}

static struct gnaw_draw make_substring_draw(const struct gnaw_draw *string, size_t offset,
                                            uint64_t value, uint64_t min, uint64_t max) {
  return (struct gnaw_draw){.site = string->site,
                            .value = value,
                            .min = min,
                            .max = max,
                            .offset = string->offset + GNAW_SIZE_PREFIX + (uint32_t)offset,
                            .kind = GNAW_UINT};
}

static void add_numerals(struct variable_table *table, const struct gnaw_draw *draw,
                         struct gnaw_slice content) {
  for (size_t end = GNAW_MIN(content.size, NUMERAL_WINDOW); end > 0;) {
    struct gnaw_decimal_number number = gnaw_find_last_decimal_number(content.data, end);
    if (number.size == 0) break;
    end = number.offset;
    if (number.size <= MAX_DIGITS)
      add_variable(table, make_substring_draw(draw, number.offset, number.value, 0, INT64_MAX),
                   GNAW_AS_NUMERAL, number.size, draw->offset);
  }
}

static void add_characters(struct variable_table *table, const struct gnaw_draw *draw,
                           struct gnaw_slice content) {
  size_t start = content.size - GNAW_MIN(content.size, STRING_WINDOW);
  start =
      gnaw_one_in(table->random, 2) ? 0 : (size_t)gnaw_get_random_below(table->random, start + 1);
  for (size_t offset = GNAW_MIN(content.size, start + STRING_WINDOW); offset-- > start;) {
    uint32_t character = content.data[offset];
    if (draw->kind != GNAW_TEXT) {
      add_variable(
          table, make_substring_draw(draw, offset, character, draw->kind != GNAW_BYTES, UINT8_MAX),
          GNAW_AS_BYTE, 1, draw->offset);
      continue;
    }
    size_t size = gnaw_read_utf8(content.data + offset, content.size - offset, &character);
    if (size > 0)
      add_variable(table, make_substring_draw(draw, offset, character, 1, GNAW_MAX_CODE_POINT),
                   GNAW_AS_CHARACTER, size, draw->offset);
  }
}

uint32_t gnaw_find_variables(struct gnaw_variable variables[GNAW_MAX_VARIABLES],
                             struct gnaw_random *random, const struct gnaw_trace *trace,
                             uint32_t first, uint32_t end) {
  struct variable_table table = {.variables = variables, .random = random};
  for (uint32_t i = end; i-- > first;) {
    const struct gnaw_draw *draw = &trace->draws[i];
    if (!gnaw_is_mutable_draw(draw) || gnaw_is_tag_candidate(draw)) continue;
    if (gnaw_is_string(draw)) {
      add_numerals(&table, draw, gnaw_get_draw_content(trace, draw));
      add_characters(&table, draw, gnaw_get_draw_content(trace, draw));
    } else {
      add_variable(&table, *draw, GNAW_AS_DRAWN, 8, 0);
    }
  }
  return (uint32_t)GNAW_MIN(table.candidate_count, GNAW_MAX_VARIABLES);
}

static void encode_variable(struct gnaw_byte_writer *out, const struct gnaw_variable *variable,
                            uint64_t value) {
  uint8_t text[GNAW_MAX_NUMERAL_SIZE];
  size_t size = variable->encoding == GNAW_AS_NUMERAL ? gnaw_format_numeral(text, value, false, 10)
                                                      : gnaw_write_utf8(text, (uint32_t)value);
  /* A field that is padded with zeros probably has a fixed width. */
  size_t padding = 0, offset = variable->draw.offset;
  if (offset < out->size && out->data[offset] == '0' && variable->encoding == GNAW_AS_NUMERAL)
    padding = variable->width - GNAW_MIN(size, variable->width);
  if (!gnaw_resize_range(out, offset + padding, variable->width - padding, size)) return;
  for (size_t i = 0; i < padding + size; i++)
    out->data[offset + i] = i < padding ? '0' : text[i - padding];
  uint8_t *prefix = out->data + variable->string_offset;
  gnaw_store32(prefix, gnaw_load32(prefix) + (uint32_t)(padding + size) - variable->width);
}

void gnaw_write_variables(struct gnaw_byte_writer *out, const struct gnaw_trace *trace,
                          const struct gnaw_variable *variables, const uint64_t *values,
                          uint32_t count) {
  uint64_t resized = 0;
  out->size = 0;
  gnaw_write_bytes(out, trace->choices, trace->choices_size);
  for (uint32_t i = 0; i < count; i++) {
    if (values[i] == variables[i].draw.value) continue;
    if (variables[i].encoding >= GNAW_AS_NUMERAL)
      resized |= UINT64_C(1) << i;
    else
      gnaw_overwrite_number(out, variables[i].draw.offset, variables[i].width, values[i]);
  }
  /* From the last offset backward, so that the remaining offsets stay valid. */
  for (size_t limit = SIZE_MAX; resized;) {
    int last = __builtin_ctzll(resized);
    for (uint64_t rest = resized; rest; rest &= rest - 1)
      if (variables[__builtin_ctzll(rest)].draw.offset > variables[last].draw.offset)
        last = __builtin_ctzll(rest);
    resized &= ~(UINT64_C(1) << last);
    if (variables[last].draw.offset + variables[last].width > limit) continue;
    encode_variable(out, &variables[last], values[last]);
    limit = variables[last].draw.offset;
  }
}
