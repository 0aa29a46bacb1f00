#include "observers/cmp_log.h"

#include "base/random.h"

/* Logging makes a comparison several times slower, so a long execution stops logging. */
constexpr uint32_t MAX_SEQUENCE_CALLS = 1 << 16;
constexpr uint32_t MAX_DISTINCT_CALLS = 1 << 20;
constexpr uint32_t MAX_SEQUENCE_STRINGS = 256;
constexpr uint8_t MAX_SWITCH_HITS = 8;
constexpr uint32_t MAX_SWITCH_CASES = 512;
constexpr uint8_t MAX_DISTINCT_CONSTANT_HITS = 6;
constexpr uint8_t MAX_DISTINCT_VARIABLE_HITS = 96;

/* Other threads may run these functions too, so each count is read once and checked before use. */
static void add_distance_update(struct gnaw_cmp_observer *observer, uint32_t update) {
  uint32_t count = observer->distance_update_count;
  if (count >= GNAW_MAX_DISTANCE_UPDATES ||
      (count > 0 && observer->distance_updates[count - 1] == update))
    return;
  observer->distance_updates[count] = update;
  observer->distance_update_count = count + 1;
}

static inline void record_distance(struct gnaw_cmp_observer *observer, uint32_t site,
                                   uint64_t distance) {
  struct gnaw_cmp_distances *distances = &observer->log.distances[site];
  if (~distance > distances->inverted_min) {
    if (distances->inverted_min == 0 || distance == 0) observer->has_new_feature = true;
    observer->has_records = true;
    distances->inverted_min = ~distance;
    add_distance_update(observer, 2 * site);
  }
  if (distance > distances->max) {
    distances->max = distance > GNAW_MAX_COUNT_DISTANCE ? UINT64_MAX : distance;
    if (distance <= GNAW_MAX_COUNT_DISTANCE) add_distance_update(observer, 2 * site + 1);
  }
}

static struct gnaw_cmp_site_hits *get_site_hits(struct gnaw_cmp_observer *observer, uint32_t site) {
  struct gnaw_cmp_site_hits *hits = &observer->site_hits[site];
  if (hits->log_number != observer->log_number)
    *hits = (struct gnaw_cmp_site_hits){.log_number = observer->log_number};
  return hits;
}

/* Returns whether this execution has not yet had `operand_hash` at `site`. */
static bool mark_operands(struct gnaw_cmp_observer *observer, uint32_t site,
                          uint64_t operand_hash) {
  uint64_t hash = gnaw_mix_bits(operand_hash + ((uint64_t)site << 16 | observer->log_number));
  uint32_t *tag = &observer->operand_tags[hash % GNAW_ARRAY_LENGTH(observer->operand_tags)];
  bool is_new = *tag != (uint32_t)(hash >> 32);
  *tag = (uint32_t)(hash >> 32);
  return is_new;
}

/* Returns whether `comparison` was stored. */
static inline bool log_comparison(struct gnaw_cmp_observer *observer,
                                  struct gnaw_comparison comparison, uint64_t operand_hash) {
  struct gnaw_cmp_log *log = &observer->log;
  bool is_sequence = observer->mode == GNAW_CMP_SEQUENCE;
  if (GNAW_UNLIKELY(++observer->logged_call_count >
                    (is_sequence ? MAX_SEQUENCE_CALLS : MAX_DISTINCT_CALLS)))
    gnaw_set_cmp_mode(observer, is_sequence ? GNAW_CMP_DISTANCES : GNAW_CMP_OFF);
  bool is_constant = comparison.operands == GNAW_CONSTANT_FIRST;
  if (!is_sequence && (comparison.is_equal ||
                       (is_constant && observer->mode == GNAW_CMP_UNSOLVED &&
                        gnaw_was_ever_equal(log, comparison.site)) ||
                       !mark_operands(observer, comparison.site, operand_hash)))
    return false;
  struct gnaw_cmp_site_hits *hits = get_site_hits(observer, comparison.site);
  uint32_t count = log->count,
           capacity = is_sequence ? GNAW_MAX_CMP_SEQUENCE : GNAW_MAX_COMPARISONS;
  /* Once the log is half full, the rest is reserved for sites with few entries. */
  uint8_t max_hits = count >= capacity / 2 ? 2
                     : is_sequence         ? UINT8_MAX
                     : is_constant         ? MAX_DISTINCT_CONSTANT_HITS
                                           : MAX_DISTINCT_VARIABLE_HITS;
  comparison.hit_index = hits->count;
  if (hits->count >= max_hits) {
    /* The last operands at a site show where a parser stopped, so they replace the latest entry. */
    if (is_sequence || comparison.operands == GNAW_TWO_STRINGS) return false;
    log->comparisons[hits->last_index] = comparison;
    return true;
  }
  if (count >= capacity) return false;
  hits->count++;
  hits->last_index = (uint16_t)count;
  log->comparisons[count] = comparison;
  log->count = count + 1;
  return true;
}

static void log_numbers(struct gnaw_cmp_observer *observer, struct gnaw_comparison comparison) {
  if (observer->mode != GNAW_CMP_DISTANCES)
    log_comparison(observer, comparison,
                   (comparison.a * 0x9e3779b97f4a7c15U + comparison.b) * 0xd6e8feb86659fd93U);
}

void gnaw_record_integer_cmp(struct gnaw_cmp_observer *observer, uint64_t a, uint64_t b,
                             uint32_t site, unsigned size, enum gnaw_operand_kind operands) {
  if (a == b && operands == GNAW_TWO_VARIABLES && !gnaw_was_ever_equal(&observer->log, site))
    observer->newly_equal_site = site + 1;
  record_distance(observer, site, gnaw_get_cmp_distance(a, b, size));
  log_numbers(observer, (struct gnaw_comparison){a, b, site, 0, (uint8_t)size, operands, a == b});
}

static uint32_t get_site_for_constant(const void *pc, uint64_t constant) {
  return (uint32_t)((gnaw_get_cmp_site(pc) + gnaw_mix_bits(constant + 1)) % GNAW_CMP_SITE_COUNT);
}

/* Returns whether a listener has taken `comparison`. */
static bool notify_listener(const struct gnaw_cmp_observer *observer, const void *pc,
                            struct gnaw_comparison comparison, const uint64_t *cases) {
  if (observer->mode != GNAW_CMP_LISTENED) return false;
  observer->listener(observer->listener_context, pc, comparison, cases);
  return true;
}

void gnaw_record_switch(struct gnaw_cmp_observer *observer, const void *pc, uint64_t value,
                        const uint64_t *cases) {
  unsigned size = cases[1] > 32 ? 8 : cases[1] > 16 ? 4 : cases[1] > 8 ? 2 : 1;
  uint64_t mask = gnaw_get_width_mask(size);
  if (notify_listener(observer, pc,
                      (struct gnaw_comparison){.b = value & mask,
                                               .size = (uint8_t)size,
                                               .operands = GNAW_CONSTANT_FIRST},
                      cases))
    return;
  uint32_t switch_site = gnaw_get_cmp_site(pc);
  if (observer->mode != GNAW_CMP_SEQUENCE && !mark_operands(observer, switch_site, value << 34))
    return;
  struct gnaw_cmp_site_hits *hits = get_site_hits(observer, switch_site);
  bool is_early_hit = hits->count < MAX_SWITCH_HITS;
  hits->count += is_early_hit;
  for (uint64_t i = 0; i < GNAW_MIN(cases[0], MAX_SWITCH_CASES); i++) {
    /* Adjacent sites keep the cases of one switch in the same pages. */
    uint32_t site = (get_site_for_constant(pc, switch_site) + (uint32_t)i) % GNAW_CMP_SITE_COUNT;
    if (is_early_hit || !gnaw_was_ever_equal(&observer->log, site))
      gnaw_record_integer_cmp(observer, cases[2 + i] & mask, value & mask, site, size,
                              GNAW_CONSTANT_FIRST);
  }
}

void gnaw_record_double_cmp(struct gnaw_cmp_observer *observer, const void *pc, double a,
                            double b) {
  if (observer->mode < GNAW_CMP_DISTANCES) return;
  uint64_t a_bits = gnaw_load64(&a), b_bits = gnaw_load64(&b);
  /* The number of doubles between them: the bits of a magnitude are its ordinal. */
  uint64_t x = a_bits & INT64_MAX, y = b_bits & INT64_MAX;
  uint64_t distance = (a_bits ^ b_bits) >> 63 ? x + y : GNAW_MAX(x, y) - GNAW_MIN(x, y);
  uint32_t site = gnaw_get_cmp_site(pc);
  struct gnaw_comparison comparison = {a_bits, b_bits, site, 0, 8, GNAW_TWO_DOUBLES, a == b};
  if (notify_listener(observer, pc, comparison, nullptr)) return;
  record_distance(observer, site, distance);
  log_numbers(observer, comparison);
}

/* It may read past the first difference, where the program's own call stopped. */
__attribute__((no_sanitize_address)) static uint64_t
copy_and_hash_string(struct gnaw_cmp_string *copy, const volatile uint8_t *source, size_t max_size,
                     bool is_text) {
  uint8_t size = 0;
  for (; size < GNAW_MIN(max_size, GNAW_MAX_OPERAND_SIZE) && (!is_text || source[size]); size++)
    copy->data[size] = source[size];
  copy->size = size;
  copy->is_literal = gnaw_is_literal((const void *)(uintptr_t)source);
  return gnaw_hash_bytes(copy->data, size);
}

void gnaw_record_string_cmp(struct gnaw_cmp_observer *observer, const void *pc, const void *a,
                            const void *b, size_t max_size, bool is_text, bool is_equal) {
  if (observer->mode == GNAW_CMP_OFF || max_size == 0) return;
  if (gnaw_is_literal(b)) {
    const void *literal = b;
    b = a;
    a = literal;
  }
  /* One call in a helper function or a loop compares many keywords, and each gets its own site. */
  uint32_t site = gnaw_is_literal(a)
                      ? get_site_for_constant(pc, (uintptr_t)a - (uintptr_t)__executable_start)
                      : gnaw_get_cmp_site(pc);
  if (observer->mode == GNAW_CMP_WATCHED && !gnaw_is_watched_site(observer, site)) return;
  record_distance(observer, site, is_equal ? 0 : GNAW_MAX_COUNT_DISTANCE + 1);
  struct gnaw_cmp_log *log = &observer->log;
  uint32_t first = log->string_count;
  if (observer->mode == GNAW_CMP_DISTANCES ||
      first + 2 >
          (observer->mode == GNAW_CMP_SEQUENCE ? MAX_SEQUENCE_STRINGS : GNAW_MAX_CMP_STRINGS))
    return;
  uint64_t hash = copy_and_hash_string(&log->strings[first], a, max_size, is_text) +
                  3 * copy_and_hash_string(&log->strings[first + 1], b, max_size, is_text);
  struct gnaw_comparison comparison = {first, first + 1, site, 0, 1, GNAW_TWO_STRINGS, is_equal};
  if (!notify_listener(observer, pc, comparison, nullptr) &&
      log_comparison(observer, comparison, hash))
    log->string_count = first + 2;
}
