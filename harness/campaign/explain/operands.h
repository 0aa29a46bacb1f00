/* Records the operands of the comparisons on which blocked branches depend. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_OPERANDS_H
#define GNAW_CAMPAIGN_EXPLAIN_OPERANDS_H

#include "observers/cmp_log.h"

constexpr size_t GNAW_MAX_BLOCK_COMPARISONS = 6;
constexpr size_t GNAW_MAX_COMPARED_STRINGS = 8;
constexpr size_t GNAW_MAX_WATCHED_CASES = 512;

/* A constant, a literal or a case of a switch comes first. */
struct gnaw_operand_pair {
  uint64_t numbers[2]; /* the hashes of `strings`, if the operands are strings */
  struct gnaw_cmp_string strings[2];
  uint64_t distance; /* 0 if they are equal */
};

struct gnaw_watched_comparison {
  const void *pc;
  enum gnaw_operand_kind kind;
  uint8_t size;
  bool was_equal, was_unequal;
  bool has_varied[2]; /* from `first_numbers` */
  uint64_t first_numbers[2];
  struct gnaw_operand_pair closest, latest; /* of all executions, and of the latest one */
  struct gnaw_slice closest_input;
  uint64_t latest_execution;
  /* Of a switch: the compiler's table, and which cases have matched. Only the others are paired. */
  const uint64_t *cases;
  bool took_default;
  bool has_matched[GNAW_MAX_WATCHED_CASES];
  /* The distinct first operands, if they are strings. */
  size_t string_count;
  struct gnaw_cmp_string strings[GNAW_MAX_COMPARED_STRINGS];
};

/* The comparisons whose hooks return to an address above `start`, up to `end`. */
struct gnaw_watched_block {
  uintptr_t start, end;
  size_t count;
  struct gnaw_watched_comparison comparisons[GNAW_MAX_BLOCK_COMPARISONS];
};

struct gnaw_operand_watch {
  struct gnaw_watched_block *blocks;
  size_t block_count;
  uint64_t execution; /* numbered from 1 */
  /* That of the current execution, which must outlive the watch. If it has no data, the execution
   * is a probe, and does not replace `closest_input`. */
  struct gnaw_slice input;
};

/* Call these around an execution. */
void gnaw_start_operand_watch(struct gnaw_operand_watch *watch, struct gnaw_slice input);
void gnaw_stop_operand_watch(void);

/* Returns the comparison that most likely decides the block's branch, or nullptr. A switch
 * that took every direction decides none: the branch then tests something else in one of its cases.
 */
struct gnaw_watched_comparison *gnaw_find_deciding_comparison(struct gnaw_watched_block *block);

/* Returns numeric operand `index` of `pair`. An integer near its type's maximum is negative. */
double gnaw_get_operand_value(const struct gnaw_watched_comparison *comparison,
                              const struct gnaw_operand_pair *pair, int index);

#endif
