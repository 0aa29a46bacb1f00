#include "campaign/explain/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_BIN_COUNT = 11;
constexpr size_t MAX_LABEL_BIN_COUNT = 24;

struct weighted_ordinal {
  uint64_t ordinal;
  double fraction; /* of all the draws, for which it stands */
};
typedef GNAW_VECTOR(struct weighted_ordinal) ordinal_sample;

/* Linear bins have a `width`, and logarithmic ones span `exponent_count` powers of two. With
 * neither, each value has its own bin. */
struct bin_scale {
  enum gnaw_kind kind;
  double width;
  uint64_t exponent_count;
};

static uint64_t get_bin_key(const struct bin_scale *scale, uint64_t ordinal) {
  double value = gnaw_convert_to_double(scale->kind, gnaw_decode_ordinal(scale->kind, ordinal));
  if (scale->width > 0) {
    int64_t quotient = (int64_t)(value / scale->width);
    return (uint64_t)(quotient - ((double)quotient * scale->width > value));
  }
  if (scale->exponent_count == 0 || value == 0 || !isfinite(value)) return ordinal;
  /* The bins start at 1, whose biased exponent is 1023. */
  uint64_t bits = gnaw_double_to_bits(value), exponent = (bits >> 52 & 0x7ff) + 1;
  return ((exponent + 1024) / scale->exponent_count * 2 + (bits >> 63)) << 8 | 0x55;
}

/* Returns the end of the bin that starts at index `first`, and sets its fraction. */
static size_t find_bin_end(const struct bin_scale *scale, const ordinal_sample *sample,
                           size_t first, double *fraction) {
  uint64_t key = get_bin_key(scale, sample->items[first].ordinal);
  size_t end = first;
  for (*fraction = 0; end < sample->count && get_bin_key(scale, sample->items[end].ordinal) == key;)
    *fraction += sample->items[end++].fraction;
  return end;
}

static bool fits_sample(const struct bin_scale *scale, const ordinal_sample *sample,
                        double max_fraction) {
  double fraction;
  for (size_t first = 0, count = 1; first < sample->count; count++) {
    first = find_bin_end(scale, sample, first, &fraction);
    if (count > MAX_BIN_COUNT || fraction > max_fraction) return false;
  }
  return true;
}

/* Returns the lowest of 1, 2 and 5 times a power of ten that is at least `minimum`. */
static double round_up_width(double minimum) {
  double power = 1;
  while (power > minimum) power /= 10;
  while (power * 10 < minimum) power *= 10;
  return power * (minimum <= power ? 1 : minimum <= 2 * power ? 2 : minimum <= 5 * power ? 5 : 10);
}

/* Linear bins are easier to read, but say little if most values are near zero. */
static struct bin_scale choose_bin_scale(enum gnaw_kind kind, const ordinal_sample *sample) {
  struct bin_scale scale = {.kind = kind};
  if (fits_sample(&scale, sample, HUGE_VAL)) return scale;
  double low = gnaw_convert_to_double(kind, gnaw_decode_ordinal(kind, sample->items[0].ordinal));
  double high = gnaw_convert_to_double(
      kind, gnaw_decode_ordinal(kind, sample->items[sample->count - 1].ordinal));
  double span = high - low, magnitude = GNAW_MAX(high, -low);
  if (isnormal(span) && magnitude / span < 1e15 && (magnitude < 1e12 || magnitude > 2 * span)) {
    scale.width = round_up_width(span / (double)(MAX_BIN_COUNT - 1));
    if (fits_sample(&scale, sample, magnitude > 2 * span ? HUGE_VAL : 0.7)) return scale;
  }
  scale = (struct bin_scale){.kind = kind, .exponent_count = 1};
  while (scale.exponent_count < 2048 && !fits_sample(&scale, sample, HUGE_VAL))
    scale.exponent_count *= 2;
  return scale;
}

static char *format_ordinal(const struct gnaw_draw_profile *profile, uint64_t ordinal) {
  struct gnaw_byte_buffer text = {};
  gnaw_print_measure(&text, profile->kind, profile->formatter, profile->is_float32,
                     gnaw_decode_ordinal(profile->kind, ordinal));
  return text.data;
}

/* Rounds the ends of a range that are long, unless that makes them equal. */
static char *format_ordinal_range(const struct gnaw_draw_profile *profile, uint64_t low,
                                  uint64_t high) {
  constexpr size_t MAX_EXACT_LENGTH = 7;
  if (low == high) return format_ordinal(profile, low);
  char *exact[2], *rounded[2];
  for (int i = 0; i < 2; i++) {
    uint64_t ordinal = i ? high : low;
    exact[i] = format_ordinal(profile, ordinal);
    rounded[i] = profile->formatter || strlen(exact[i]) <= MAX_EXACT_LENGTH
                     ? gnaw_duplicate_text(exact[i])
                     : gnaw_format_text(
                           "%.2g", gnaw_convert_to_double(
                                       profile->kind, gnaw_decode_ordinal(profile->kind, ordinal)));
  }
  char **ends = strcmp(rounded[0], rounded[1]) == 0 ? exact : rounded;
  char *text = gnaw_format_text("%s to %s", ends[0], ends[1]);
  for (int i = 0; i < 2; i++) {
    free(exact[i]);
    free(rounded[i]);
  }
  return text;
}

static int compare_weighted_ordinals(const void *a, const void *b) {
  const struct weighted_ordinal *x = a, *y = b;
  return x->ordinal < y->ordinal ? -1 : x->ordinal > y->ordinal;
}

static void add_number_bins(struct gnaw_draw_report *report,
                            const struct gnaw_draw_profile *const *profiles, size_t count) {
  ordinal_sample sample = {};
  uint64_t min = UINT64_MAX, max = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t size = GNAW_MIN(profiles[i]->count, GNAW_RESERVOIR_SIZE);
    for (size_t k = 0; k < size; k++)
      GNAW_PUSH(&sample, (struct weighted_ordinal){profiles[i]->reservoir[k],
                                                   (double)profiles[i]->count /
                                                       (double)report->count / (double)size});
    min = GNAW_MIN(min, profiles[i]->min);
    max = GNAW_MAX(max, profiles[i]->max);
  }
  if (sample.count == 0) return;
  report->min = format_ordinal(profiles[0], min);
  report->max = format_ordinal(profiles[0], max);
  qsort(sample.items, sample.count, sizeof *sample.items, compare_weighted_ordinals);
  struct bin_scale scale = choose_bin_scale(profiles[0]->kind, &sample);
  for (size_t first = 0, end; first < sample.count; first = end) {
    struct gnaw_histogram_bin bin;
    end = find_bin_end(&scale, &sample, first, &bin.fraction);
    bin.text = format_ordinal_range(profiles[0], sample.items[first].ordinal,
                                    sample.items[end - 1].ordinal);
    GNAW_PUSH(&report->bins, bin);
  }
  free(sample.items);
}

static int compare_bins_descending(const void *a, const void *b) {
  const struct gnaw_histogram_bin *x = a, *y = b;
  return x->fraction != y->fraction ? (x->fraction < y->fraction ? 1 : -1)
                                    : strcmp(x->text, y->text);
}

static void add_label_bins(struct gnaw_draw_report *report,
                           const struct gnaw_draw_profile *const *profiles, size_t count) {
  auto bins = &report->bins;
  struct gnaw_hash_map numbers = {}; /* from a label's value to its bin's index, plus 1 */
  uint32_t option_count = profiles[0]->kind == GNAW_BOOL ? 2 : 0;
  for (size_t i = 0; i < count; i++) {
    option_count = GNAW_MAX(option_count, profiles[i]->option_count);
    for (size_t k = 0; k < GNAW_MAX_PROFILED_LABELS; k++) {
      const struct gnaw_label_count *label = &profiles[i]->labels[k];
      uint64_t key = gnaw_mix_bits(label->value);
      if (label->count == 0) continue;
      if (!gnaw_get_map_value(&numbers, key)) {
        GNAW_PUSH(bins, (struct gnaw_histogram_bin){.text = gnaw_duplicate_text(label->text)});
        gnaw_set_map_value(&numbers, key, bins->count);
      }
      bins->items[gnaw_get_map_value(&numbers, key) - 1].fraction +=
          (double)label->count / (double)report->count;
    }
  }
  gnaw_free_hash_map(&numbers);
  report->unchosen_option_count = option_count - GNAW_MIN(option_count, (uint32_t)bins->count);
  if (bins->count > 0)
    qsort(bins->items, bins->count, sizeof *bins->items, compare_bins_descending);
  if (bins->count <= MAX_LABEL_BIN_COUNT) return;
  struct gnaw_histogram_bin others = {gnaw_duplicate_text("(others)"), 1};
  for (size_t i = 0; i < MAX_LABEL_BIN_COUNT - 1; i++) others.fraction -= bins->items[i].fraction;
  while (bins->count >= MAX_LABEL_BIN_COUNT) free(bins->items[--bins->count].text);
  GNAW_PUSH(bins, others);
}

struct gnaw_draw_report gnaw_summarize_draw(const struct gnaw_draw_profile *const *profiles,
                                            size_t count) {
  enum gnaw_kind kind = profiles[0]->kind;
  struct gnaw_draw_report report = {.name = gnaw_duplicate_text(profiles[0]->name),
                                    .location = gnaw_duplicate_text(profiles[0]->location),
                                    .measure = kind == GNAW_CONTINUE ? "elements"
                                               : kind >= GNAW_BYTES  ? "length"
                                                                     : "value"};
  for (size_t i = 0; i < count; i++) report.count += profiles[i]->count;
  (gnaw_is_label_kind(kind) ? add_label_bins : add_number_bins)(&report, profiles, count);
  return report;
}
