/* The comparisons of the program under test, as the compiler's and the sanitizers' hooks report
 * them. A site is one comparison in the code, one case of a switch, or one string literal. */
#ifndef GNAW_OBSERVERS_CMP_LOG_H
#define GNAW_OBSERVERS_CMP_LOG_H

#include "base/memory.h"

constexpr uint32_t GNAW_CMP_SITE_COUNT = 1 << 17;
constexpr uint32_t GNAW_MAX_CMP_SEQUENCE = 2048;
constexpr uint32_t GNAW_MAX_COMPARISONS = 8192;
constexpr uint32_t GNAW_MAX_CMP_STRINGS = 2048;
constexpr uint32_t GNAW_MAX_OPERAND_SIZE = 64;
constexpr uint32_t GNAW_MAX_DISTANCE_UPDATES = 8;

/* A distance up to this one is taken for a count or a depth, and a larger one for data. */
constexpr uint64_t GNAW_MAX_COUNT_DISTANCE = 1024;

/* What to record during one execution, from the cheapest. */
enum gnaw_cmp_mode : uint8_t {
  GNAW_CMP_OFF,
  GNAW_CMP_WATCHED,   /* log unequal operands at watched sites */
  GNAW_CMP_DISTANCES, /* update each site's minimum and maximum distance */
  GNAW_CMP_SEQUENCE,  /* also log comparisons in the order of execution */
  GNAW_CMP_DISTINCT,  /* instead log each site's distinct pairs of unequal operands */
  GNAW_CMP_UNSOLVED,  /* the same, without constants that have ever compared equal */
  GNAW_CMP_LISTENED,  /* record nothing, and pass every comparison to the listener */
};

enum gnaw_operand_kind : uint8_t {
  GNAW_TWO_VARIABLES,
  GNAW_CONSTANT_FIRST,
  GNAW_TWO_DOUBLES, /* `a` and `b` are their bits */
  GNAW_TWO_STRINGS, /* `a` and `b` index the log's strings; a literal is `a` */
};

struct gnaw_comparison {
  uint64_t a, b;
  uint32_t site;
  uint8_t hit_index; /* the number of earlier log entries for this site */
  uint8_t size;      /* of an operand, in bytes */
  enum gnaw_operand_kind operands;
  bool is_equal;
};

struct gnaw_cmp_string {
  bool is_literal;
  uint8_t size;
  uint8_t data[GNAW_MAX_OPERAND_SIZE];
};

/* The distances between a site's operands in all executions. Zeroed until the site is reached. */
struct gnaw_cmp_distances {
  uint64_t inverted_min; /* the bitwise complement of the minimum */
  uint64_t max;          /* UINT64_MAX once it exceeds GNAW_MAX_COUNT_DISTANCE */
};

struct gnaw_cmp_log {
  uint32_t count, string_count; /* in the last execution */
  struct gnaw_comparison comparisons[GNAW_MAX_COMPARISONS];
  struct gnaw_cmp_string strings[GNAW_MAX_CMP_STRINGS];
  struct gnaw_cmp_distances distances[GNAW_CMP_SITE_COUNT];
};

/* `pc` is the hook's return address. For a switch, `comparison.b` is
 * its value and `cases` is its table; otherwise `cases` is nullptr. */
typedef void gnaw_cmp_listener(void *context, const void *pc, struct gnaw_comparison comparison,
                               const uint64_t *cases);

struct gnaw_cmp_observer {
  /* The integer hooks return at once, by operand kind. When zeroed they call the engine's hooks. */
  bool is_idle[GNAW_CONSTANT_FIRST + 1];
  bool skips_forwarding;
  enum gnaw_cmp_mode mode;
  uint64_t hook_call_count; /* a deterministic measure of the work that executions have done */

  bool has_records, has_watched_site;
  uint16_t log_number;
  /* The last execution. */
  bool has_new_feature;      /* it reached a site, or made its operands equal, for the first time */
  uint32_t newly_equal_site; /* 1 + a site of two variables that it first made equal, or 0 */
  uint32_t logged_call_count; /* hook calls while logging, whether or not they added an entry */
  uint32_t distance_update_count;
  uint32_t distance_updates[GNAW_MAX_DISTANCE_UPDATES]; /* 2 * site, plus 1 for a maximum */

  gnaw_cmp_listener *listener;
  void *listener_context;

  uint8_t watched_sites[GNAW_CMP_SITE_COUNT / 8]; /* a bit for each */
  uint32_t operand_tags[2 * GNAW_MAX_COMPARISONS];
  struct gnaw_cmp_site_hits {
    uint16_t log_number, last_index;
    uint8_t count;
  } site_hits[GNAW_CMP_SITE_COUNT];
  struct gnaw_cmp_log log;
};

static inline void gnaw_set_cmp_mode(struct gnaw_cmp_observer *observer, enum gnaw_cmp_mode mode) {
  observer->mode = mode;
  observer->is_idle[GNAW_TWO_VARIABLES] = observer->skips_forwarding && mode == GNAW_CMP_OFF;
  observer->is_idle[GNAW_CONSTANT_FIRST] = observer->skips_forwarding && mode <= GNAW_CMP_WATCHED;
}

/* Starts an execution. End it by setting the mode GNAW_CMP_OFF. */
static inline void gnaw_start_cmp_observer(struct gnaw_cmp_observer *observer,
                                           enum gnaw_cmp_mode mode) {
  observer->has_new_feature = false;
  observer->logged_call_count = observer->distance_update_count = observer->newly_equal_site = 0;
  observer->log.count = observer->log.string_count = 0;
  if (mode != GNAW_CMP_OFF && mode != GNAW_CMP_DISTANCES) observer->log_number++;
  gnaw_set_cmp_mode(observer, mode);
}

static inline bool gnaw_is_watched_site(const struct gnaw_cmp_observer *observer, uint32_t site) {
  return observer->watched_sites[site / 8] >> site % 8 & 1;
}

static inline void gnaw_watch_cmp_site(struct gnaw_cmp_observer *observer, uint32_t site) {
  observer->has_watched_site = true;
  observer->watched_sites[site / 8] |= (uint8_t)(1 << site % 8);
}

static inline bool gnaw_was_ever_equal(const struct gnaw_cmp_log *log, uint32_t site) {
  return log->distances[site].inverted_min == UINT64_MAX;
}

/* In the executable, the same for the same `pc` in any process. Calls are 4 or more bytes apart. */
static inline uint32_t gnaw_get_cmp_site(const void *pc) {
  return (uint32_t)(((uintptr_t)pc - (uintptr_t)__executable_start) / 4 % GNAW_CMP_SITE_COUNT);
}

static inline uint64_t gnaw_get_width_mask(unsigned size) { return UINT64_MAX >> (64 - 8 * size); }

static inline int64_t gnaw_sign_extend(uint64_t value, unsigned size) {
  return (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
}

static inline uint64_t gnaw_get_cmp_distance(uint64_t a, uint64_t b, unsigned size) {
  int64_t difference = gnaw_sign_extend(a - b, size);
  return difference < 0 ? -(uint64_t)difference : (uint64_t)difference;
}

/* The inline part of an integer hook: whether to call gnaw_record_integer_cmp. */
__attribute__((always_inline)) static inline bool
gnaw_should_record_cmp(const struct gnaw_cmp_observer *observer, uint64_t a, uint64_t b,
                       uint32_t site, unsigned size) {
  if (observer->mode != GNAW_CMP_DISTANCES)
    return observer->mode > GNAW_CMP_DISTANCES ||
           (observer->mode == GNAW_CMP_WATCHED && gnaw_is_watched_site(observer, site));
  const struct gnaw_cmp_distances *distances = &observer->log.distances[site];
  uint64_t distance = gnaw_get_cmp_distance(a, b, size);
  return ~distance > distances->inverted_min || distance > distances->max;
}

void gnaw_record_integer_cmp(struct gnaw_cmp_observer *observer, uint64_t a, uint64_t b,
                             uint32_t site, unsigned size, enum gnaw_operand_kind operands);

/* The slow part of an integer hook, whose return address is `pc`. */
__attribute__((always_inline)) static inline void
gnaw_handle_integer_cmp(struct gnaw_cmp_observer *observer, const void *pc, uint64_t a, uint64_t b,
                        unsigned size, enum gnaw_operand_kind operands) {
  if (GNAW_UNLIKELY(observer->mode == GNAW_CMP_LISTENED))
    observer->listener(observer->listener_context, pc,
                       (struct gnaw_comparison){a, b, 0, 0, (uint8_t)size, operands, a == b},
                       nullptr);
  else
    gnaw_record_integer_cmp(observer, a, b, gnaw_get_cmp_site(pc), size, operands);
}

/* `cases` is the compiler's table: their number, their width in bits, and their values. Call it
 * only in the modes from GNAW_CMP_SEQUENCE on. */
void gnaw_record_switch(struct gnaw_cmp_observer *observer, const void *pc, uint64_t value,
                        const uint64_t *cases);
void gnaw_record_double_cmp(struct gnaw_cmp_observer *observer, const void *pc, double a, double b);

/* Reads at most `max_size` bytes of each operand, and stops at a NUL if `is_text`. */
void gnaw_record_string_cmp(struct gnaw_cmp_observer *observer, const void *pc, const void *a,
                            const void *b, size_t max_size, bool is_text, bool is_equal);

#endif
