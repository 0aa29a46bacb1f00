/* Calendars, formatters, text search and optimizers. */
#include "../logic.h"

/* Days and months are counted from 1 January 2000. */
static int64_t get_month_start(int64_t month) {
  const int64_t march_month = month + 2000 * 12 - 2, year = march_month / 12;
  const int64_t day_of_year = (153 * (march_month % 12) + 2) / 5;
  return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - 730425;
}

static int64_t get_month(int64_t day) {
  int64_t month = day / 31;
  while (get_month_start(month + 1) <= day) month++;
  return month;
}

struct monthly_series {
  int64_t first_day, last_day, period_months, duration_days;
};

/* Counts the occurrences that overlap `window`. A month that lacks the series' day has none. */
static int count_occurrences(struct monthly_series series, struct interval window,
                             int64_t skipped_count) {
  const int64_t first_month = get_month(series.first_day);
  const int64_t day_of_month = series.first_day - get_month_start(first_month);
  int count = 0;
  for (int64_t index = skipped_count;; index++) {
    const int64_t month = first_month + index * series.period_months;
    const int64_t start = get_month_start(month) + day_of_month;
    if (start > series.last_day || start >= window.end) return count;
    if (start >= get_month_start(month + 1)) continue;
    count += intervals_overlap((struct interval){start, start + series.duration_days}, window);
  }
}

/* Expansion skips to the window's month, past an earlier occurrence that is still in progress. */
static bool recurrence_window(const int64_t *values) {
  const struct monthly_series series = {values[0], values[1], values[2], values[3]};
  const struct interval window = {values[4], values[5]};
  if (series.period_months < 1 || series.period_months > 24) return true;
  if (series.duration_days < 1 || series.duration_days > 14) return true;
  if (window.start >= window.end || window.end - window.start > 366) return true;
  const int64_t earliest_day = window.start - (IS_FIXED ? series.duration_days : 0);
  const int64_t elapsed_months =
      get_month(get_max(earliest_day, series.first_day)) - get_month(series.first_day);
  const int64_t skipped_count = (elapsed_months + series.period_months - 1) / series.period_months;
  return count_occurrences(series, window, skipped_count) == count_occurrences(series, window, 0);
}

enum { MAX_DECIMAL_TEXT = 32 };

/* Formats mantissa / 10^scale with `precision` <= `scale` decimals, rounding half to even. */
static void format_decimal(char *text, int64_t mantissa, int scale, int precision) {
  int digits[MAX_DECIMAL_TEXT] = {0}, digit_count = 0; /* least significant first */
  for (; mantissa > 0 || digit_count <= scale; mantissa /= 10)
    digits[digit_count++] = (int)(mantissa % 10);
  int separator_count = (digit_count - scale - 1) / 3;
  const int last = scale - precision;
  bool breaks_tie = digits[last] % 2 != 0;
  for (int i = 0; i < last - 1; i++) breaks_tie |= digits[i] != 0;
  if (last > 0 && (digits[last - 1] > 5 || (digits[last - 1] == 5 && breaks_tie))) {
    int i = last;
    while (digits[i] == 9) digits[i++] = 0;
    digits[i]++;
    if (i == digit_count) digit_count++;
    if (IS_FIXED) separator_count = (digit_count - scale - 1) / 3;
  }
  for (int i = digit_count - 1; i >= last; i--) {
    *text++ = (char)('0' + digits[i]);
    if (i == scale && precision > 0) *text++ = '.';
    if (separator_count > 0 && i == scale + 3 * separator_count) *text++ = ',', separator_count--;
  }
  *text = '\0';
}

/* Thousands separators are counted before rounding, whose carry can start a new group. */
static bool grouping_carry(const int64_t *values) {
  const int scale = (int)(values[1] % 10), precision = (int)(values[2] % (scale + 1));
  char actual[MAX_DECIMAL_TEXT], buffer[MAX_DECIMAL_TEXT] = {0};
  format_decimal(actual, values[0], scale, precision);
  int64_t unit = 1;
  for (int i = precision; i < scale; i++) unit *= 10;
  int64_t rounded = values[0] / unit;
  rounded += values[0] % unit * 2 + rounded % 2 > unit;
  char *expected = buffer + MAX_DECIMAL_TEXT - 1;
  for (int exponent = -precision; rounded > 0 || exponent <= 0; exponent++, rounded /= 10) {
    if (exponent == 0 && precision > 0) *--expected = '.';
    if (exponent > 0 && exponent % 3 == 0) *--expected = ',';
    *--expected = (char)('0' + rounded % 10);
  }
  return strcmp(actual, expected) == 0;
}

enum { GROUP_COUNT = 8 };

static int get_hex_value(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  return character >= 'a' && character <= 'f' ? character - 'a' + 10 : ABSENT;
}

static bool parse_address(const char *text, int *groups) {
  size_t count = 0;
  int gap_index = ABSENT;
  if (text[0] == ':' && text[1] == ':') gap_index = 0, text += 2;
  while (*text) {
    int value = 0, digit_count = 0;
    for (; digit_count < 4 && get_hex_value(*text) != ABSENT; digit_count++)
      value = value * 16 + get_hex_value(*text++);
    if (digit_count == 0 || count == GROUP_COUNT) return false;
    groups[count++] = value;
    if (!*text) break;
    if (text[0] != ':' || !text[1]) return false;
    if (*++text == ':' && gap_index == ABSENT) gap_index = (int)count, text++;
  }
  if ((gap_index == ABSENT) != (count == GROUP_COUNT)) return false;
  while (count < GROUP_COUNT) INSERT_AT(groups, count, (size_t)gap_index, 0);
  return true;
}

static void format_address(char *text, const int *groups) {
  int gap_index = ABSENT, gap_length = 1, run_length = 0;
  for (int i = 0; i <= GROUP_COUNT; i++) {
    if (i < GROUP_COUNT && groups[i] == 0)
      run_length++;
    else if (run_length > gap_length)
      gap_index = i - run_length, gap_length = run_length, run_length = 0;
    else if (IS_FIXED || gap_index == ABSENT)
      run_length = 0;
  }
  for (int i = 0; i < GROUP_COUNT; i++) {
    if (i == gap_index) {
      *text++ = ':', *text++ = ':';
      i += gap_length - 1;
      continue;
    }
    if (i > 0 && text[-1] != ':') *text++ = ':';
    for (int shift = 12; shift >= 0; shift -= 4)
      if (groups[i] >> shift || shift == 0) *text++ = "0123456789abcdef"[groups[i] >> shift & 15];
  }
  *text = '\0';
}

/* An IPv6 formatter adds a run of zeros that was not the longest to the length of the next run. */
static bool address_zero_run(const char *text) {
  int groups[GROUP_COUNT], reparsed[GROUP_COUNT];
  char formatted[5 * GROUP_COUNT] = {0};
  if (!parse_address(text, groups)) return true;
  format_address(formatted, groups);
  return parse_address(formatted, reparsed) && memcmp(groups, reparsed, sizeof groups) == 0;
}

/* A Knuth-Morris-Pratt table restarts at 0 after a mismatch, without trying shorter borders.
 * `text` is the pattern, a space, and the subject. */
static bool search_border(const char *text) {
  const size_t length = strcspn(text, " ");
  if (length == 0 || !text[length]) return true;
  const char *pattern = text, *subject = text + length + 1;
  size_t borders[MAX_TEXT] = {0};
  for (size_t i = 1, border = 0; i < length; i++) {
    while (border > 0 && pattern[i] != pattern[border]) border = IS_FIXED ? borders[border - 1] : 0;
    if (pattern[i] == pattern[border]) border++;
    borders[i] = border;
  }
  size_t match_count = 0, matched_length = 0;
  for (const char *next = subject; *next; next++) {
    while (matched_length > 0 && *next != pattern[matched_length])
      matched_length = borders[matched_length - 1];
    if (*next == pattern[matched_length]) matched_length++;
    if (matched_length < length) continue;
    match_count++;
    matched_length = borders[length - 1];
  }
  size_t expected_count = 0;
  for (const char *start = subject; *start; start++)
    expected_count += strncmp(start, pattern, length) == 0;
  return match_count == expected_count;
}

enum { CONSTANT, VARIABLE, PLUS, MINUS, TIMES, MAXIMUM };

static bool are_equivalent(const struct node *first, const struct node *second) {
  if (first->kind != second->kind) return false;
  if (first->kind <= VARIABLE) return first->value == second->value;
  if (are_equivalent(first->left, second->left) && are_equivalent(first->right, second->right))
    return true;
  if (IS_FIXED && first->kind == MINUS) return false;
  return are_equivalent(first->left, second->right) && are_equivalent(first->right, second->left);
}

static bool is_constant(const struct node *node, int64_t value) {
  return node->kind == CONSTANT && node->value == value;
}

static uint32_t evaluate_expression(const struct node *node, bool simplifies) {
  if (node->kind == CONSTANT) return (uint32_t)node->value;
  if (node->kind == VARIABLE) return ~(uint32_t)node->value * 2246822519U;
  const uint32_t left = evaluate_expression(node->left, simplifies);
  if (simplifies) {
    if (is_constant(node->right, 0)) return node->kind == TIMES ? 0 : left;
    if (node->kind == TIMES && is_constant(node->right, 1)) return left;
    if (node->kind == MINUS && are_equivalent(node->left, node->right)) return 0;
    if (node->kind == MAXIMUM && are_equivalent(node->left, node->right)) return left;
  }
  const uint32_t right = evaluate_expression(node->right, simplifies);
  switch (node->kind) {
  case PLUS: return left + right;
  case MINUS: return left - right;
  case TIMES: return left * right;
  default: return left > right ? left : right;
  }
}

/* A simplifier compares expressions as if subtraction were commutative. */
static bool commuted_operands(const struct node *root) {
  return evaluate_expression(root, true) == evaluate_expression(root, false);
}

enum { LESS, LESS_OR_EQUAL, AND, OR, AND_NOT };

/* The keys that an index scan visits. */
struct scan_range {
  int64_t low, high;
  bool includes_low, includes_high;
};

static bool matches_predicate(const struct node *node, int64_t key) {
  switch (node->kind) {
  case LESS: return key < node->value;
  case LESS_OR_EQUAL: return key <= node->value;
  case AND: return matches_predicate(node->left, key) && matches_predicate(node->right, key);
  case OR: return matches_predicate(node->left, key) || matches_predicate(node->right, key);
  default: return matches_predicate(node->left, key) && !matches_predicate(node->right, key);
  }
}

static struct scan_range plan_scan(const struct node *node) {
  if (node->kind <= LESS_OR_EQUAL)
    return (struct scan_range){0, node->value, true, node->kind == LESS_OR_EQUAL};
  struct scan_range range = plan_scan(node->left), other;
  if (node->kind != AND_NOT)
    other = plan_scan(node->right);
  else if (node->right->kind <= LESS_OR_EQUAL)
    other = (struct scan_range){node->right->value, INT32_MAX, node->right->kind == LESS, true};
  else
    return range;
  const bool is_union = node->kind == OR;
  if (is_union ? other.low < range.low : other.low > range.low)
    range.low = other.low, range.includes_low = other.includes_low;
  else if (other.low == range.low && IS_FIXED && is_union)
    range.includes_low |= other.includes_low;
  else if (other.low == range.low)
    range.includes_low &= other.includes_low;
  if (is_union ? other.high > range.high : other.high < range.high)
    range.high = other.high, range.includes_high = other.includes_high;
  else if (other.high == range.high && is_union)
    range.includes_high |= other.includes_high;
  else if (other.high == range.high)
    range.includes_high &= other.includes_high;
  return range;
}

/* The union of two index ranges with equal lower bounds excludes the bound if either one does. */
static bool index_range(const struct node *root) {
  const struct scan_range range = plan_scan(root);
  const int64_t key_below = range.low - range.includes_low;
  if (key_below >= 0 && matches_predicate(root, key_below)) return false;
  return !matches_predicate(root, range.high + range.includes_high);
}

/* Linear scan spills an active interval to a slot that was still in use when the interval began. */
static bool spill_slot(const struct op *ops, size_t count) {
  enum { DEFINE, USE, REGISTER_COUNT = 4 };
  struct interval lifetimes[MAX_OPS];
  struct map definitions = {0}; /* the lifetime's index, by variable */
  int64_t lifetime_count = 0;
  for (int64_t i = 0; i < (int64_t)count; i++) {
    const int64_t index = get_value(&definitions, ops[i].a);
    if (ops[i].kind == USE && index != ABSENT) lifetimes[index].end = i;
    if (ops[i].kind != DEFINE) continue;
    set_value(&definitions, ops[i].a, lifetime_count);
    lifetimes[lifetime_count++] = (struct interval){i, i};
  }
  int64_t locations[MAX_OPS], slot_ends[MAX_OPS] = {0}, occupants[REGISTER_COUNT] = {0};
  int64_t register_ends[REGISTER_COUNT] = {0};
  for (int64_t current = 0; current < lifetime_count; current++) {
    const struct interval lifetime = lifetimes[current];
    locations[current] = ABSENT;
    if (lifetime.start == lifetime.end) continue;
    int64_t chosen = 0, spilled = ABSENT;
    while (chosen < REGISTER_COUNT && register_ends[chosen] > lifetime.start) chosen++;
    if (chosen == REGISTER_COUNT) {
      chosen = 0;
      for (int64_t i = 1; i < REGISTER_COUNT; i++)
        if (register_ends[i] > register_ends[chosen]) chosen = i;
      spilled = register_ends[chosen] > lifetime.end ? occupants[chosen] : current;
      int64_t slot = 0;
      while (slot_ends[slot] > lifetimes[IS_FIXED ? spilled : current].start) slot++;
      slot_ends[slot] = lifetimes[spilled].end;
      locations[spilled] = REGISTER_COUNT + slot;
    }
    if (spilled == current) continue;
    locations[current] = chosen, occupants[chosen] = current, register_ends[chosen] = lifetime.end;
  }
  for (int64_t i = 0; i < lifetime_count; i++)
    for (int64_t j = 0; locations[i] != ABSENT && j < i; j++)
      if (locations[i] == locations[j] && intervals_overlap(lifetimes[i], lifetimes[j]))
        return false;
  return true;
}

const struct workload workloads[] = {
    {"recurrence_window", 0, {{0, 36524}}, .ints_hold = recurrence_window},
    {"grouping_carry", 0, {{0, 1000000000000000}}, .ints_hold = grouping_carry},
    {"address_zero_run", 0, {{0, 0}}, .text_holds = address_zero_run},
    {"search_border", 0, {{0, 0}}, .text_holds = search_border},
    {"commuted_operands", 6, {{0, 65535}}, .tree_holds = commuted_operands},
    {"index_range", 5, {{0, INT32_MAX}}, .tree_holds = index_range},
    {"spill_slot", 2, {{0, 1023}}, .ops_hold = spill_slot},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
