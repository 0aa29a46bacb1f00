/* Calendars and optimizers. */
#include "../logic.h"

/* The search for a free slot resumes at the end of a meeting that is nested in a longer one. */
static bool nested_meeting(const struct op *ops, size_t count) {
  enum { BOOK, CANCEL, FIND_SLOT };
  struct interval meetings[MAX_OPS]; /* by start */
  size_t meeting_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t i = 0;
    while (i < meeting_count && meetings[i].start < op->a) i++;
    if (op->kind == BOOK)
      INSERT_AT(meetings, meeting_count, i, (struct interval){op->a, op->a + op->b});
    if (op->kind == CANCEL && i < meeting_count && meetings[i].start == op->a)
      REMOVE_AT(meetings, meeting_count, i);
    if (op->kind != FIND_SLOT) continue;
    int64_t start = op->a;
    for (i = 0; i < meeting_count && meetings[i].start < start + op->b; i++)
      if (meetings[i].end > (IS_FIXED ? start : op->a)) start = meetings[i].end;
    for (i = 0; i < meeting_count; i++)
      if (intervals_overlap(meetings[i], (struct interval){start, start + op->b})) return false;
  }
  return true;
}

/* A local time whose UTC estimate equals the transition is converted with the old offset. */
static bool offset_transition(const int64_t *values) {
  const int64_t transition = values[0], instant = values[1];
  const int64_t old_offset = (values[2] % 105 - 48) * 900, new_offset = old_offset + 3600;
  const int64_t local_time = instant + (instant < transition ? old_offset : new_offset);
  const int64_t estimate = local_time - (local_time < transition ? old_offset : new_offset);
  int64_t offset = estimate < transition ? old_offset : new_offset;
  if (!IS_FIXED && estimate == transition) offset = old_offset;
  return local_time - offset == instant;
}

static int64_t count_month_days(int64_t month) { /* months from January 2000 */
  static const int day_counts[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const int64_t year = 2000 + month / 12;
  const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return day_counts[month % 12] + (month % 12 == 1 && is_leap);
}

/* A subscription that resumes takes its billing day from its last, clamped, invoice. */
static bool billing_anchor(const struct op *ops, size_t count) {
  enum { SUBSCRIBE, INVOICE, PAUSE, RESUME, AUDIT };
  int64_t month = 0, anchor_day = 0, expected_day = 0, last_day = 0, invoice_count = 0;
  bool is_paused = false;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == SUBSCRIBE && op->b <= count_month_days(op->a)) {
      month = op->a, anchor_day = expected_day = last_day = op->b;
      invoice_count = 0, is_paused = false;
    }
    if (anchor_day == 0) continue;
    if (op->kind == INVOICE && !is_paused)
      last_day = get_min(anchor_day, count_month_days(++month)), invoice_count++;
    /* Only a subscription that has run for a year can be paused. */
    if (op->kind == PAUSE && invoice_count >= 12) is_paused = true;
    if (op->kind == RESUME && is_paused && op->a > month) {
      if (!IS_FIXED) anchor_day = last_day;
      month = op->a, is_paused = false;
      last_day = get_min(anchor_day, count_month_days(month));
    }
    if (op->kind == AUDIT && last_day != get_min(expected_day, count_month_days(month)))
      return false;
  }
  return true;
}

/* The code that breaks a cycle of parallel moves assumes that the cycle is a swap of two. */
static bool parallel_move(const struct op *ops, size_t count) {
  enum { MOVE, END_OF_BLOCK, LOCATION_COUNT = 1024, TEMPORARY = LOCATION_COUNT };
  struct map sources = {0}; /* by destination */
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == MOVE) {
      if (op->a != op->b) set_value(&sources, op->a, op->b);
      continue;
    }
    struct map pending = sources, contents = {0};
    while (pending.count > 0) {
      size_t ready = 0;
      for (; ready < pending.count; ready++) {
        size_t reader = 0;
        while (reader < pending.count &&
               pending.entries[reader].value != pending.entries[ready].key)
          reader++;
        if (reader == pending.count) break;
      }
      if (ready == pending.count) { /* only cycles remain */
        const struct map_entry first = pending.entries[0];
        size_t reader = find_index(&pending, first.value);
        if (IS_FIXED)
          for (reader = 0; pending.entries[reader].value != first.key;) reader++;
        set_value(&contents, TEMPORARY, first.key);
        pending.entries[reader].value = TEMPORARY;
        continue;
      }
      const struct map_entry move = pending.entries[ready];
      const int64_t content = get_value(&contents, move.value);
      set_value(&contents, move.key, content == ABSENT ? move.value : content);
      if (get_value(&contents, move.key) != get_value(&sources, move.key)) return false;
      REMOVE_AT(pending.entries, pending.count, ready);
    }
    sources.count = 0;
  }
  return true;
}

/* Branch relaxation makes one pass, though widening a branch can put another out of range. */
static bool branch_relaxation(const struct op *ops, size_t count) {
  enum { CODE, BRANCH, LABEL, SHORT_BYTES = 2, LONG_BYTES = 6, MAX_SHORT_DISTANCE = 4094 };
  int64_t addresses[MAX_OPS];
  bool is_long[MAX_OPS] = {false};
  for (int pass = 0;; pass++) {
    struct map labels;
    labels.count = 0;
    int64_t address = 0;
    for (size_t i = 0; i < count; i++) {
      addresses[i] = address;
      if (ops[i].kind == LABEL) set_value(&labels, ops[i].a, address);
      if (ops[i].kind == CODE) address += ops[i].b;
      if (ops[i].kind == BRANCH) address += is_long[i] ? LONG_BYTES : SHORT_BYTES;
    }
    bool has_changed = false;
    for (size_t i = 0; i < count; i++) {
      if (ops[i].kind != BRANCH || is_long[i]) continue;
      const int64_t target = get_value(&labels, ops[i].a), distance = target - addresses[i];
      if (target != ABSENT && get_max(distance, -distance) > MAX_SHORT_DISTANCE)
        has_changed = is_long[i] = true;
    }
    if (!has_changed) return true;
    if (!IS_FIXED && pass == 1) return false; /* a short branch is emitted out of range */
  }
}

/* The trip count of `for (i = start; i <= limit; i += step)` is rounded as for `<`. */
static bool trip_count(const int64_t *values) {
  enum { MAX_UNROLLED = 16 };
  const int64_t start = values[0], limit = values[1], step = values[2];
  if (step < 1 || limit <= start) return true;
  const int64_t distance = limit - start;
  const int64_t trips = step == 1 || IS_FIXED ? distance / step + 1 : (distance + step - 1) / step;
  if (trips < 4 || trips > MAX_UNROLLED) return true;
  int64_t sum = 0, expected = 0;
  for (int64_t i = 0; i < trips; i++) sum += start + i * step;
  for (int64_t i = start; i <= limit; i += step) expected += i;
  return sum == expected;
}

enum { CONSTANT, VARIABLE, PLUS, MINUS, MINIMUM, REMAINDER };

/* Returns the node's value, with each variable a byte, and sets its inferred closed range. */
static int64_t analyze_range(const struct node *node, struct range *range, bool *is_sound) {
  if (node->kind <= VARIABLE) {
    *range =
        node->kind == CONSTANT ? (struct range){node->value, node->value} : (struct range){0, 255};
    return node->kind == CONSTANT ? node->value : node->value & 255;
  }
  struct range left, right;
  const int64_t x = analyze_range(node->left, &left, is_sound);
  const int64_t y = analyze_range(node->right, &right, is_sound);
  int64_t value;
  if (node->kind == PLUS) {
    value = x + y, *range = (struct range){left.min + right.min, left.max + right.max};
  } else if (node->kind == MINUS) {
    value = x - y, *range = (struct range){left.min - right.max, left.max - right.min};
  } else if (node->kind == MINIMUM) {
    value = get_min(x, y);
    *range = (struct range){get_min(left.min, right.min), get_min(left.max, right.max)};
  } else {
    value = y == 0 ? x : x % y;
    *range = (struct range){get_min(left.min, 0), get_max(left.max, 0)};
    if (left.min >= 0 && left.min < left.max &&
        (IS_FIXED ? left.max < right.min : left.max <= right.min))
      *range = left;
  }
  *is_sound &= range->min <= value && value <= range->max;
  return value;
}

/* Range analysis treats x % y as x when the largest x equals the smallest y. */
static bool remainder_range(const struct node *root) {
  struct range range;
  bool is_sound = true;
  analyze_range(root, &range, &is_sound);
  return is_sound;
}

const struct workload workloads[] = {
    {"nested_meeting", 3, {{0, 525600}, {5, 240}}, .ops_hold = nested_meeting},
    {"offset_transition", 0, {{100000, 4102444800}}, .ints_hold = offset_transition},
    {"billing_anchor", 5, {{0, 1199}, {1, 31}}, .ops_hold = billing_anchor},
    {"parallel_move", 2, {{0, 1023}, {0, 1023}}, .ops_hold = parallel_move},
    {"branch_relaxation", 3, {{0, 255}, {1, 1024}}, .ops_hold = branch_relaxation},
    {"trip_count", 0, {{INT32_MIN, INT32_MAX}}, .ints_hold = trip_count},
    {"remainder_range", 6, {{0, 65535}}, .tree_holds = remainder_range},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
