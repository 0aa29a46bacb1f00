#include "campaign/explain/influence.h"

#include "campaign/explain/draw_profile.h"
#include "trace/byte_writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr uint32_t MAX_PROBES = 1000;
constexpr uint32_t MAX_PROBES_OF_SITE = 64;
constexpr size_t MAX_SPACED_OFFSETS = 256;
constexpr size_t MAX_MATCHING_OFFSETS = 128;
constexpr int MIN_AVALANCHE_BITS = 6;

struct influence_search {
  struct gnaw_influences *influences;
  const struct gnaw_watched_comparison *comparison;
  struct gnaw_operand_pair original;
  struct gnaw_trace trace;
  struct gnaw_byte_writer variant;
  gnaw_probe_function *probe;
  void *context;
  uint32_t probe_count;
};

/* A number that can be stepped: a value, a length or an element count. */
struct stepped_variable {
  struct gnaw_draw draw; /* with that number as its value */
  enum gnaw_draw_aspect aspect;
  uint32_t index; /* of the draw or the span */
};

/* Executes the variant. Returns whether the comparison ran, with other operands. */
static bool changes_operands(struct influence_search *search) {
  if (search->probe_count++ >= MAX_PROBES ||
      !search->probe(search->context,
                     (struct gnaw_slice){search->variant.data, search->variant.size}))
    return false;
  const uint64_t *numbers = search->comparison->latest.numbers;
  return numbers[0] != search->original.numbers[0] || numbers[1] != search->original.numbers[1];
}

/* A hash or a checksum flips many bits of an operand for a small change of its input. A carry also
 * can, but leaves the difference small. */
static void count_avalanche(struct influence_search *search) {
  const struct gnaw_watched_comparison *comparison = search->comparison;
  bool is_avalanche = false;
  for (int i = 0; i < 2 && comparison->kind <= GNAW_CONSTANT_FIRST; i++) {
    uint64_t before = search->original.numbers[i], after = comparison->latest.numbers[i];
    is_avalanche |= __builtin_popcountll(before ^ after) >= MIN_AVALANCHE_BITS &&
                    gnaw_get_cmp_distance(before, after, comparison->size) > 256;
  }
  search->influences->change_count++;
  search->influences->avalanche_count += is_avalanche;
}

/* Returns nullptr if the list is full. */
static struct gnaw_influence *add_influence(struct influence_search *search,
                                            const struct gnaw_draw *draw,
                                            enum gnaw_draw_aspect aspect) {
  struct gnaw_influences *influences = search->influences;
  for (size_t i = 0; i < influences->count; i++)
    if (influences->items[i].draw.site == draw->site && influences->items[i].aspect == aspect)
      return &influences->items[i];
  if (influences->count == GNAW_MAX_INFLUENCES) return nullptr;
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(&search->trace, draw);
  struct gnaw_influence *influence = &influences->items[influences->count];
  *influence = (struct gnaw_influence){
      .draw = *draw,
      .formatter = metadata && aspect == GNAW_ASPECT_VALUE ? metadata->formatter : nullptr,
      .aspect = aspect,
      .first_offset = UINT32_MAX};
  const char *alphabet = gnaw_is_string(draw) ? gnaw_get_draw_text(&search->trace, draw) : nullptr;
  if (alphabet && strlen(alphabet) < sizeof influence->alphabet)
    snprintf(influence->alphabet, sizeof influence->alphabet, "%s", alphabet);
  influences->count++;
  return influence;
}

static void write_original(struct influence_search *search) {
  search->variant.size = 0;
  gnaw_write_draws(&search->variant, &search->trace, 0, search->trace.draw_count);
}

static void write_value_variant(struct influence_search *search, const struct gnaw_draw *draw,
                                uint64_t value) {
  write_original(search);
  gnaw_overwrite_number(&search->variant, draw->offset, gnaw_get_draw_width(draw), value);
}

/* Deletes or repeats the last bytes. */
static void write_length_variant(struct influence_search *search, uint32_t index, int step) {
  struct gnaw_slice content = gnaw_get_draw_content(&search->trace, &search->trace.draws[index]);
  uint8_t filler = content.size > 0 && content.data[content.size - 1] < 0x80
                       ? content.data[content.size - 1]
                       : 'a';
  size_t removed = step < 0 ? (size_t)-step : 0;
  gnaw_write_edited_string(
      &search->variant, &search->trace, index, content.size - removed, removed,
      (struct gnaw_slice){(uint8_t[]){filler, filler}, (size_t)GNAW_MAX(step, 0)});
}

/* Returns the index of the span of element `number` of repeat `index`, or the number of elements if
 * `number` is UINT32_MAX. */
static uint32_t find_element(const struct gnaw_trace *trace, uint32_t index, uint32_t number) {
  uint32_t count = 0;
  for (uint32_t i = index + 1; i < trace->span_count && trace->spans[i].parent >= index; i++)
    if (trace->spans[i].parent == index && count++ == number) return i;
  return count;
}

static void write_shorter_repeat(struct influence_search *search, uint32_t index, uint32_t count,
                                 uint32_t new_count) {
  const struct gnaw_trace *trace = &search->trace;
  search->variant.size = 0;
  gnaw_write_draws(&search->variant, trace, 0,
                   trace->spans[find_element(trace, index, new_count)].first);
  gnaw_write_draws(&search->variant, trace, trace->spans[find_element(trace, index, count - 1)].end,
                   trace->draw_count);
}

/* Writes the variant that is `step` units away, and sets that distance. Returns false if it is out
 * of bounds. A double's unit is a small part of its magnitude. */
static bool write_stepped_variant(struct influence_search *search,
                                  const struct stepped_variable *variable, int step,
                                  double *distance) {
  const struct gnaw_draw *draw = &variable->draw;
  enum gnaw_kind kind = draw->kind;
  uint64_t value = draw->value + (uint64_t)step;
  *distance = step;
  if (kind == GNAW_DOUBLE) {
    double number = gnaw_bits_to_double(draw->value);
    *distance = step * GNAW_MAX(GNAW_MAX(number, -number), 0.001) / 1024;
    value = gnaw_double_to_bits(number + *distance);
  }
  uint64_t ordinal = gnaw_encode_ordinal(kind, value);
  if (ordinal < gnaw_encode_ordinal(kind, draw->min) ||
      ordinal > gnaw_encode_ordinal(kind, draw->max) ||
      (ordinal > gnaw_encode_ordinal(kind, draw->value)) != (step > 0) ||
      (variable->aspect == GNAW_ASPECT_ELEMENT_COUNT && step > 0))
    return false;
  if (variable->aspect == GNAW_ASPECT_VALUE)
    write_value_variant(search, draw, value);
  else if (variable->aspect == GNAW_ASPECT_LENGTH)
    write_length_variant(search, variable->index, step);
  else
    write_shorter_repeat(search, variable->index, (uint32_t)draw->value, (uint32_t)value);
  return true;
}

static double get_operand_difference(const struct influence_search *search,
                                     const struct gnaw_operand_pair *pair) {
  return gnaw_get_operand_value(search->comparison, pair, 1) -
         gnaw_get_operand_value(search->comparison, pair, 0);
}

/* No draw of the same type has a wider bound. */
static bool is_type_limit(const struct gnaw_draw *draw, int side) {
  uint64_t ordinal = gnaw_encode_ordinal(draw->kind, side < 0 ? draw->min : draw->max);
  if (draw->kind == GNAW_DOUBLE)
    return fabs(gnaw_bits_to_double(side < 0 ? draw->min : draw->max)) >= DBL_MAX;
  return gnaw_is_label_kind(draw->kind) || (draw->flags & (GNAW_WHOLE_FILE | GNAW_FAULT_INDEX)) ||
         ordinal == (side < 0 ? 0 : UINT64_MAX);
}

/* `differences` are those of the operands at 0, 1 and 2 times `step` from the variable's value. */
static void find_limiting_bound(struct gnaw_influence *influence, const struct gnaw_draw *draw,
                                const double differences[3], double step) {
  double slope = (differences[1] - differences[0]) / step;
  double second_slope = (differences[2] - differences[1]) / step;
  double value = gnaw_convert_to_double(draw->kind, draw->value);
  bool is_linear = slope != 0 && fabs(second_slope - slope) <= fabs(slope) / 1000;
  /* Otherwise the value must be at the bound toward which the operands approach each other. */
  bool is_approaching = fabs(differences[0]) < fabs(differences[2]) &&
                        fabs(differences[0]) <= fabs(differences[1]) &&
                        fabs(differences[1]) <= fabs(differences[2]) &&
                        draw->value == (step < 0 ? draw->max : draw->min);
  if (influence->limiting_bound || !(is_linear || is_approaching)) return;
  double needed_value = is_linear ? value - differences[0] / slope : value;
  int side = needed_value >= gnaw_convert_to_double(draw->kind, draw->max)   ? 1
             : needed_value <= gnaw_convert_to_double(draw->kind, draw->min) ? -1
                                                                             : 0;
  influence->draw = *draw;
  influence->is_linear = is_linear;
  influence->needed_value = needed_value;
  influence->limiting_bound = side && !is_type_limit(draw, side) ? side : 0;
}

/* Takes two steps down, or else up. Returns whether either changed an operand. */
static bool probe_variable(struct influence_search *search,
                           const struct stepped_variable *variable) {
  double differences[3] = {get_operand_difference(search, &search->original)}, step, distance;
  int direction = write_stepped_variant(search, variable, -2, &step)  ? -1
                  : write_stepped_variant(search, variable, 1, &step) ? 1
                                                                      : -1;
  struct gnaw_influence *influence = nullptr;
  int change_count = 0;
  for (int i = 1; i <= 2 && write_stepped_variant(search, variable, i * direction, &distance);
       i++) {
    if (i == 1) step = distance;
    if (!changes_operands(search)) continue;
    if (variable->aspect == GNAW_ASPECT_VALUE) count_avalanche(search);
    influence = add_influence(search, &variable->draw, variable->aspect);
    differences[i] = get_operand_difference(search, &search->comparison->latest);
    change_count++;
  }
  if (influence && change_count == 2 && search->comparison->kind != GNAW_TWO_STRINGS)
    find_limiting_bound(influence, &variable->draw, differences, step);
  return change_count > 0;
}

/* Small steps miss an operand that takes only the high bits, as a quotient does. */
static void probe_bounds(struct influence_search *search, const struct gnaw_draw *draw) {
  for (int side = -1; side <= 1; side += 2) {
    write_value_variant(search, draw, side < 0 ? draw->min : draw->max);
    if (changes_operands(search)) add_influence(search, draw, GNAW_ASPECT_VALUE);
  }
}

/* Probes every byte of a short string. In a long one it probes evenly spaced bytes, and those that
 * equal the first byte of an operand. */
static void probe_content(struct influence_search *search, const struct gnaw_draw *draw) {
  struct gnaw_slice content = gnaw_get_draw_content(&search->trace, draw);
  const struct gnaw_operand_pair *pair = &search->original;
  uint8_t operand_byte = search->comparison->kind == GNAW_TWO_STRINGS ? pair->strings[1].data[0]
                                                                      : (uint8_t)pair->numbers[1];
  size_t spacing = (content.size + MAX_SPACED_OFFSETS - 1) / MAX_SPACED_OFFSETS, match_count = 0;
  for (size_t offset = 0; offset < content.size && search->probe_count < MAX_PROBES; offset++) {
    if (offset % spacing != 0 &&
        (content.data[offset] != operand_byte || match_count++ >= MAX_MATCHING_OFFSETS))
      continue;
    write_original(search);
    uint8_t *byte = &search->variant.data[draw->offset + GNAW_SIZE_PREFIX + offset];
    const char *alphabet = gnaw_get_draw_text(&search->trace, draw);
    *byte = alphabet && alphabet[1] ? (uint8_t)alphabet[*byte == (uint8_t)*alphabet] : *byte ^ 1;
    if (!changes_operands(search)) continue;
    count_avalanche(search);
    struct gnaw_influence *influence = add_influence(search, draw, GNAW_ASPECT_CONTENT);
    if (!influence) continue;
    influence->first_offset = GNAW_MIN(influence->first_offset, (uint32_t)offset);
    influence->last_offset = GNAW_MAX(influence->last_offset, (uint32_t)offset);
  }
}

static void probe_draw(struct influence_search *search, uint32_t index) {
  const struct gnaw_draw *draw = &search->trace.draws[index];
  struct stepped_variable variable = {*draw, GNAW_ASPECT_VALUE, index};
  if (gnaw_is_string(draw)) {
    probe_content(search, draw);
    variable.aspect = GNAW_ASPECT_LENGTH;
    variable.draw.value = gnaw_measure_draw(&search->trace, draw);
    probe_variable(search, &variable);
  } else if (!probe_variable(search, &variable)) {
    probe_bounds(search, draw);
  }
}

static void probe_repeat(struct influence_search *search, uint32_t index) {
  const struct gnaw_span *span = &search->trace.spans[index];
  struct gnaw_draw count = {.site = span->site,
                            .value = find_element(&search->trace, index, UINT32_MAX),
                            .min = span->min,
                            .max = span->max,
                            .kind = GNAW_UINT};
  probe_variable(search, &(struct stepped_variable){count, GNAW_ASPECT_ELEMENT_COUNT, index});
}

/* Returns whether `site` has had fewer than its share of the probes, and adds `count` to them. */
static bool add_site_probes(struct gnaw_hash_map *counts, const struct gnaw_site *site,
                            uint32_t count) {
  uint64_t key = gnaw_mix_bits(site->id), total = gnaw_get_map_value(counts, key) + count;
  if (total > 0) gnaw_set_map_value(counts, key, total);
  return total < MAX_PROBES_OF_SITE;
}

void gnaw_find_influences(struct gnaw_influences *influences,
                          const struct gnaw_watched_comparison *comparison,
                          const struct gnaw_trace *trace, gnaw_probe_function *probe,
                          void *context) {
  /* Static, so that a leak check during a probe finds its memory. */
  static struct influence_search search;
  static struct gnaw_hash_map site_probe_counts;
  search = (struct influence_search){.influences = influences,
                                     .comparison = comparison,
                                     .original = comparison->latest,
                                     .variant.capacity = trace->choices_size + 2,
                                     .probe = probe,
                                     .context = context};
  search.variant.data = gnaw_allocate(search.variant.capacity, 1);
  gnaw_copy_trace(&search.trace, trace);
  for (uint32_t i = 1; i < search.trace.span_count && search.probe_count < MAX_PROBES / 4; i++)
    if (search.trace.spans[i].kind == GNAW_SPAN_REPEAT) probe_repeat(&search, i);
  /* The latest draws are the likeliest to feed a comparison. */
  for (uint32_t i = search.trace.draw_count; i-- > 0 && search.probe_count < MAX_PROBES;) {
    const struct gnaw_draw *draw = &search.trace.draws[i];
    uint32_t earlier_count = search.probe_count;
    if (!gnaw_is_mutable_draw(draw) || !add_site_probes(&site_probe_counts, draw->site, 0))
      continue;
    probe_draw(&search, i);
    add_site_probes(&site_probe_counts, draw->site, search.probe_count - earlier_count);
  }
  gnaw_free_hash_map(&site_probe_counts);
  gnaw_free_trace(&search.trace);
  free(search.variant.data);
}
