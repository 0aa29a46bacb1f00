#include "campaign/explain/draw_profile.h"

#include "base/value_syntax.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* By site: the index of its latest profile, plus 1. */
static uint16_t profile_numbers[GNAW_MAX_SITES];
static GNAW_VECTOR(uint32_t) element_counts; /* by span */

/* Returns nullptr when the table is full. `draw` has the site and the kind. */
static struct gnaw_draw_profile *find_draw_profile(struct gnaw_draw_profiles *profiles,
                                                   const struct gnaw_trace *trace,
                                                   const struct gnaw_draw *draw) {
  const struct gnaw_site *site = draw->site;
  uint16_t *number = &profile_numbers[site->id];
  if (*number > GNAW_MAX_PROFILED_DRAWS) return nullptr;
  if (*number && profiles->items[*number - 1].kind == draw->kind)
    return &profiles->items[*number - 1];
  size_t location_size = strlen(site->location), index = 0;
  uint64_t key =
      gnaw_mix_bits(gnaw_hash_bytes(site->location, location_size) + site->name_hash) + draw->kind;
  while (index < profiles->count && profiles->items[index].key != key) index++;
  *number = (uint16_t)(index + 1);
  profiles->has_overflowed |= index == GNAW_MAX_PROFILED_DRAWS;
  if (index == GNAW_MAX_PROFILED_DRAWS) return nullptr;
  struct gnaw_draw_profile *profile = &profiles->items[index];
  if (index < profiles->count) return profile;
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  profile->key = key;
  profile->kind = draw->kind;
  profile->is_float32 = draw->flags & GNAW_FLOAT32;
  profile->formatter = metadata && !gnaw_is_string(draw) ? metadata->formatter : nullptr;
  profile->min = UINT64_MAX;
  snprintf(profile->name, sizeof profile->name, "%s", site->name);
  /* A long path keeps its end, which has the file name and the line. */
  snprintf(profile->location, sizeof profile->location, "%s",
           site->location + location_size - GNAW_MIN(location_size, sizeof profile->location - 1));
  profiles->count++;
  return profile;
}

static void add_profiled_value(struct gnaw_draw_profile *profile, struct gnaw_random *random,
                               uint64_t value) {
  uint64_t ordinal = gnaw_encode_ordinal(profile->kind, value), index = profile->count;
  profile->min = GNAW_MIN(profile->min, ordinal);
  profile->max = GNAW_MAX(profile->max, ordinal);
  if (index >= GNAW_RESERVOIR_SIZE) index = gnaw_get_random_below(random, index + 1);
  if (index < GNAW_RESERVOIR_SIZE) profile->reservoir[index] = ordinal;
  profile->count++;
}

/* A label that finds the table full counts only toward the total. */
static void add_profiled_label(struct gnaw_draw_profile *profile, const struct gnaw_trace *trace,
                               const struct gnaw_draw *draw) {
  profile->count++;
  if (draw->kind == GNAW_LABEL)
    profile->option_count = GNAW_MAX(profile->option_count, (uint32_t)(draw->max - draw->min + 1));
  const char *text = gnaw_get_draw_text(trace, draw);
  if (!text) text = draw->value ? "true" : "false";
  /* The same index of a list that is built at run time may be another label. */
  uint64_t value =
      draw->kind == GNAW_DYNAMIC_LABEL ? gnaw_hash_bytes(text, strlen(text)) : draw->value;
  for (size_t step = 0; step < GNAW_MAX_PROFILED_LABELS; step++) {
    struct gnaw_label_count *label = &profile->labels[(value + step) % GNAW_MAX_PROFILED_LABELS];
    if (label->count > 0 && label->value != value) continue;
    if (label->count == 0) snprintf(label->text, sizeof label->text, "%s", text);
    label->value = value;
    label->count++;
    return;
  }
}

uint64_t gnaw_measure_draw(const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  if (draw->kind != GNAW_TEXT) return draw->value;
  struct gnaw_slice text = gnaw_get_draw_content(trace, draw);
  uint64_t count = 0;
  for (size_t i = 0; i < text.size; i++) count += (text.data[i] & 0xc0) != 0x80;
  return count;
}

static void profile_repeats(struct gnaw_draw_profiles *profiles, const struct gnaw_trace *trace) {
  uint32_t *counts = element_counts.items = gnaw_grow_array(
      element_counts.items, &element_counts.capacity, trace->span_count, sizeof(uint32_t));
  for (uint32_t i = 0; i < trace->span_count; i++) {
    counts[i] = 0;
    if (trace->spans[i].kind == GNAW_SPAN_ELEMENT) counts[trace->spans[i].parent]++;
  }
  for (uint32_t i = 1; i < trace->span_count; i++) {
    if (trace->spans[i].kind != GNAW_SPAN_REPEAT) continue;
    struct gnaw_draw repeat = {.site = trace->spans[i].site, .kind = GNAW_CONTINUE};
    struct gnaw_draw_profile *profile = find_draw_profile(profiles, trace, &repeat);
    if (profile) add_profiled_value(profile, &profiles->random, counts[i]);
  }
}

void gnaw_profile_draws(struct gnaw_draw_profiles *profiles, const struct gnaw_trace *trace) {
  if (trace->span_count > 1) profile_repeats(profiles, trace);
  for (uint32_t i = 0; i < trace->draw_count; i++) {
    const struct gnaw_draw *draw = &trace->draws[i];
    if (draw->kind == GNAW_CONTINUE || (draw->flags & GNAW_OBJECT_ID)) continue;
    struct gnaw_draw_profile *profile = find_draw_profile(profiles, trace, draw);
    if (profile && gnaw_is_label_kind(draw->kind))
      add_profiled_label(profile, trace, draw);
    else if (profile)
      add_profiled_value(profile, &profiles->random, gnaw_measure_draw(trace, draw));
  }
}

void gnaw_print_measure(struct gnaw_byte_buffer *out, enum gnaw_kind kind,
                        const struct gnaw_formatter *formatter, bool is_float32, uint64_t value) {
  char text[GNAW_MAX_FORMATTED_SIZE];
  if (formatter) {
    formatter->format(value, text);
    gnaw_append_text(out, text);
  } else if (kind == GNAW_DOUBLE) {
    gnaw_print_double(out, gnaw_bits_to_double(value), is_float32);
  } else if (kind == GNAW_INT) {
    gnaw_append_format(out, "%" PRId64, (int64_t)value);
  } else {
    gnaw_append_format(out, "%" PRIu64, value);
  }
}
