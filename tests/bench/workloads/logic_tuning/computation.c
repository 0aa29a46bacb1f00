/* Calendars and optimizers. */
#include "../logic.h"

static bool is_leap_year(int64_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* Days from Monday, 1 January of the year 1, to 1 January of `year`. */
static int64_t count_days_before(int64_t year) {
  return (year - 1) * 365 + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

static int64_t count_iso_weeks(int64_t year) {
  enum { WEDNESDAY = 2, THURSDAY };
  const int64_t weekday = count_days_before(year) % 7;
  return 52 + (weekday == THURSDAY || (IS_FIXED && weekday == WEDNESDAY && is_leap_year(year)));
}

/* The ISO week number misses that a leap year that starts on a Wednesday has 53 weeks. */
static bool iso_week(const int64_t *values) {
  const int64_t year = values[0], day_of_year = values[1];
  if (year < 1900 || year > 2400 || day_of_year < 1 || day_of_year > 365 + is_leap_year(year))
    return true;
  const int64_t day = count_days_before(year) + day_of_year - 1;
  int64_t week = (day_of_year - day % 7 + 9) / 7;
  if (week == 0)
    week = count_iso_weeks(year - 1);
  else if (week > count_iso_weeks(year))
    week = 1;
  const int64_t thursday = day - day % 7 + 3;
  int64_t week_year = year + 1;
  while (count_days_before(week_year) > thursday) week_year--;
  return week == (thursday - count_days_before(week_year)) / 7 + 1;
}

static int64_t add_weekdays(int64_t day, int64_t count) {
  const int64_t index = day / 7 * 5 + get_min(day % 7, 4) + count;
  return index / 5 * 7 + index % 5;
}

static int64_t count_holidays(const int64_t *holidays, int64_t after, int64_t last) {
  int64_t count = 0;
  for (size_t i = 0; i < 4; i++)
    count += holidays[i] > after && holidays[i] <= last && holidays[i] % 7 < 5;
  return count;
}

/* A due date is extended for holidays twice, and the second extension may contain another. */
static bool business_days(const int64_t *values) {
  const int64_t start = values[0], day_count = values[1], *holidays = values + 2;
  if (day_count < 1 || day_count > 90) return true;
  for (size_t i = 1; i < 4; i++)
    if (holidays[i - 1] >= holidays[i]) return true;
  int64_t checked = start, due = add_weekdays(start, day_count);
  for (int pass = 0; pass < (IS_FIXED ? 4 : 2); pass++) {
    const int64_t extension = count_holidays(holidays, checked, due);
    checked = due;
    due = add_weekdays(due, extension);
  }
  int64_t expected = start;
  for (int64_t remaining = day_count; remaining > 0; expected++)
    remaining -= (expected + 1) % 7 < 5 && count_holidays(holidays, expected, expected + 1) == 0;
  return due == expected;
}

/* Editing "this and following" occurrences loses a cancellation of the first one. */
static bool series_split(const struct op *ops, size_t count) {
  enum { CREATE, CANCEL, SPLIT, QUERY, MINUTES_PER_DAY = 1440 };
  struct map owners = {0}; /* the series that stores each canceled time */
  int64_t starts[MAX_OPS], period = 0, series_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == CREATE && series_count == 0)
      starts[series_count++] = op->a, period = op->b * MINUTES_PER_DAY;
    if (series_count == 0 || op->a < starts[0] || (op->a - starts[0]) % period != 0) continue;
    int64_t series = 0;
    for (int64_t i = 1; i < series_count; i++)
      if (starts[i] <= op->a && starts[i] > starts[series]) series = i;
    const int64_t owner = get_value(&owners, op->a);
    if (op->kind == QUERY && owner != ABSENT && owner != series) return false;
    if (op->kind == CANCEL) set_value(&owners, op->a, series);
    if (op->kind != SPLIT || op->a == starts[series]) continue;
    for (struct map_entry *entry = owners.entries; entry < owners.entries + owners.count; entry++)
      if (entry->value == series && (IS_FIXED ? entry->key >= op->a : entry->key > op->a))
        entry->value = series_count;
    starts[series_count++] = op->a;
  }
  return true;
}

static struct interval get_access(const struct op *op) {
  return (struct interval){op->a, op->a + (1 << op->b)};
}

/* Dead store elimination misses a load that starts before the store and extends into it. */
static bool dead_store(const struct op *ops, size_t count) {
  enum { STORE, LOAD, CALL };
  bool is_dead[MAX_OPS] = {false};
  for (size_t i = 0; i < count; i++) {
    const struct interval store = get_access(&ops[i]);
    for (size_t j = i + 1; ops[i].kind == STORE && j < count && ops[j].kind != CALL; j++) {
      const struct interval later = get_access(&ops[j]);
      const bool reads_store = IS_FIXED ? intervals_overlap(store, later)
                                        : store.start <= later.start && later.start < store.end;
      if (ops[j].kind == LOAD && reads_store) break;
      is_dead[i] |= ops[j].kind == STORE && later.start <= store.start && store.end <= later.end;
    }
  }
  for (size_t i = 0; i < count; i++) {
    if (ops[i].kind != LOAD) continue;
    const int64_t last_byte = get_access(&ops[i]).end - 1;
    for (size_t j = i; j-- > 0;) {
      const struct interval byte = {last_byte, last_byte + 1};
      if (ops[j].kind != STORE || !intervals_overlap(get_access(&ops[j]), byte)) continue;
      if (is_dead[j]) return false;
      break;
    }
  }
  return true;
}

/* Value numbering keeps an expression after its right operand is overwritten. */
static bool value_numbering(const struct op *ops, size_t count) {
  enum { ADD, SUBTRACT, MULTIPLY, XOR, REGISTER_COUNT = 256 };
  uint64_t registers[REGISTER_COUNT];
  struct op available[MAX_OPS]; /* a = b `kind` c */
  size_t available_count = 0;
  for (size_t i = 0; i < REGISTER_COUNT; i++) registers[i] = i * i * 7 + 3;
  for (const struct op *op = ops; op < ops + count; op++) {
    const uint64_t left = registers[op->b], right = registers[op->c];
    const uint64_t results[] = {left + right, left - right, left * right, left ^ right};
    for (const struct op *old = available; old < available + available_count; old++)
      if (old->kind == op->kind && old->b == op->b && old->c == op->c &&
          registers[old->a] != results[op->kind])
        return false;
    registers[op->a] = results[op->kind];
    for (size_t i = available_count; i-- > 0;)
      if (available[i].a == op->a || available[i].b == op->a ||
          (IS_FIXED && available[i].c == op->a))
        REMOVE_AT(available, available_count, i);
    if (op->a != op->b && op->a != op->c) available[available_count++] = *op;
  }
  return true;
}

enum { CONSTANT, VARIABLE, PLUS, AND, SHIFT_LEFT, SHIFT_RIGHT };

static bool is_constant_shift(const struct node *node, int kind) {
  return node->kind == kind && node->right->kind == CONSTANT && node->right->value < 32;
}

static uint32_t evaluate_tree(const struct node *node, bool optimizes) {
  if (node->kind == CONSTANT) return (uint32_t)node->value;
  if (node->kind == VARIABLE) return ~(uint32_t)node->value * 2654435761U;
  if (optimizes && node->kind >= SHIFT_LEFT && is_constant_shift(node, node->kind) &&
      is_constant_shift(node->left, node->kind)) {
    const int64_t distance = node->right->value + node->left->right->value;
    const uint32_t operand = evaluate_tree(node->left->left, optimizes);
    if (IS_FIXED ? distance >= 32 : distance > 32) return 0;
    return node->kind == SHIFT_LEFT ? operand << distance % 32 : operand >> distance % 32;
  }
  const uint32_t left = evaluate_tree(node->left, optimizes);
  const uint32_t right = evaluate_tree(node->right, optimizes);
  switch (node->kind) {
  case PLUS: return left + right;
  case AND: return left & right;
  case SHIFT_LEFT: return left << right % 32;
  default: return left >> right % 32;
  }
}

/* Two shifts whose distances add up to the word size are merged into a shift by zero. */
static bool shift_merge(const struct node *root) {
  return evaluate_tree(root, true) == evaluate_tree(root, false);
}

const struct workload workloads[] = {
    {"iso_week", 0, {{0, 9999}}, .ints_hold = iso_week},
    {"business_days", 0, {{0, 36500}}, .ints_hold = business_days},
    {"series_split", 4, {{0, 525600}, {1, 28}}, .ops_hold = series_split},
    {"dead_store", 3, {{0, 1 << 20}, {0, 3}}, .ops_hold = dead_store},
    {"value_numbering", 4, {{0, 255}, {0, 255}, {0, 255}}, .ops_hold = value_numbering},
    {"shift_merge", 6, {{0, UINT32_MAX}}, .tree_holds = shift_merge},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
