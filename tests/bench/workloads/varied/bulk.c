/* Workloads that need a large or varied value more than an exact one. Random bytes do well here. */
#include "../workload.h"

#include <string.h>

/* A table of 90 distinct keys is full, and its next search never ends. */
static bool table_full(const struct op *ops, size_t count) {
  uint32_t keys[128];
  bool is_used[128] = {false};
  size_t size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    uint32_t key = (uint32_t)op->a, index = key * 2654435761U >> 25;
    while (is_used[index] && keys[index] != key) index = (index + 1) % 128;
    if (op->kind == 0) continue;
    size += !is_used[index];
    is_used[index] = true;
    keys[index] = key;
  }
  return size < 90;
}

/* A ring of 64 KiB splits a large record at its end, on its third wraparound. */
static bool ring_wrap(const struct op *ops, size_t count) {
  int64_t written = 0, read = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == 0 && written + op->a - read <= 65536) {
      if (written >> 16 == 2 && (written + op->a) >> 16 == 3 && op->a > 8000) return false;
      written += op->a;
    }
    if (op->kind == 1) read += op->a < written - read ? op->a : written - read;
  }
  return true;
}

/* A set of intervals joins one with four others at once, while it holds twenty. */
static bool interval_join(const struct op *ops, size_t count) {
  struct range all[MAX_OPS];
  size_t size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    struct range new = {op->a, op->a + op->b};
    size_t kept_count = 0;
    for (size_t i = 0; i < size; i++) {
      if (all[i].max < op->a || all[i].min > op->a + op->b) {
        all[kept_count++] = all[i];
        continue;
      }
      if (all[i].min < new.min) new.min = all[i].min;
      if (all[i].max > new.max) new.max = all[i].max;
    }
    if (op->kind == 0 && size >= 20 && size - kept_count >= 4) return false;
    size = kept_count;
    if (op->kind == 0) all[size++] = new;
  }
  return true;
}

/* A history of 32 edits is wrong after it has overflowed, been undone to its start, and redone. */
static bool undo_history(const struct op *ops, size_t count) {
  size_t first = 0, index = 0, last = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == 0) {
      last = ++index;
      if (last - first > 32) first++;
    } else if (op->kind == 1 && index > first) {
      index--;
    } else if (op->kind == 2 && index < last) {
      if (index++ == first && first > 0) return false;
    }
  }
  return true;
}

/* Every one of sixteen workers is busy, each with a large job of its own size. */
static bool all_busy(const struct op *ops, size_t count) {
  int64_t jobs[16] = {0};
  for (const struct op *op = ops; op < ops + count; op++) jobs[op->a] = op->kind == 0 ? 0 : op->b;
  bool is_loaded = true;
  for (size_t i = 0; i < 16; i++) is_loaded &= jobs[i] > 400000 && jobs[i] != jobs[(i + 1) % 16];
  return !is_loaded;
}

/* Six values whose sum carries five times, and ends in a particular byte. */
static bool all_large(const int64_t *v) {
  uint64_t sum = 0, carries = 0;
  for (int i = 0; i < 6; i++) carries += __builtin_add_overflow(sum, (uint64_t)v[i], &sum);
  return carries < 5 || (sum & 0xff) != 0x80;
}

/* A code table has capacity for 72 distinct characters. */
static bool many_symbols(const char *text) {
  bool is_seen[128] = {false};
  size_t distinct = 0;
  for (; *text; text++) {
    distinct += !is_seen[(int)*text];
    is_seen[(int)*text] = true;
  }
  return distinct <= 72;
}

/* A line has capacity for 40 fields that are not empty. */
static bool many_fields(const char *text) {
  size_t fields = 0;
  for (bool is_empty = true; *text; text++) {
    if (*text == '#') break;
    fields += *text == ',' && !is_empty;
    is_empty = *text == ',' || (is_empty && *text == ' ');
  }
  return fields <= 40;
}

/* A compressor mishandles a match of 33 bytes or more, at a distance of more than 40. */
static bool long_match(const char *text) {
  size_t length = strlen(text);
  for (size_t distance = 41; distance < length; distance++)
    for (size_t index = distance, run = 0; index < length; index++) {
      run = text[index] == text[index - distance] && text[index] != text[index - 1] ? run + 1 : 0;
      if (run == 33) return false;
    }
  return true;
}

static int get_min_depth(const struct node *n) {
  if (n->kind <= 1) return 0;
  int left = get_min_depth(n->left), right = get_min_depth(n->right);
  return 1 + (left < right ? left : right);
}

/* A tree that is full to the fifth level. */
static bool full_levels(const struct node *root) { return get_min_depth(root) < 5; }

static int get_code_size(const struct node *n) {
  if (n->kind <= 1) return n->value == (int16_t)n->value ? 2 : 5;
  return get_code_size(n->left) + get_code_size(n->right) + (n->kind == 5 ? 4 : 1);
}

static bool has_long_jump(const struct node *n) {
  if (n->kind <= 1) return false;
  return (n->kind == 7 && get_code_size(n->right) > 255) || has_long_jump(n->left) ||
         has_long_jump(n->right);
}

/* A jump over more than 255 bytes of code, inside an operand. */
static bool long_jump(const struct node *root) {
  return root->kind <= 1 || !has_long_jump(root->right);
}

static void count_levels(const struct node *n, int *widths) {
  ++*widths;
  if (n->kind <= 1) return;
  count_levels(n->left, widths + 1);
  count_levels(n->right, widths + 1);
}

/* A queue for breadth-first traversal has 128 slots. */
static bool wide_level(const struct node *root) {
  int widths[MAX_TREE_DEPTH + 1] = {0};
  count_levels(root, widths);
  return (widths[MAX_TREE_DEPTH] - 1) >> 7 <= 0;
}

#define I32 {INT32_MIN, INT32_MAX}
const struct workload workloads[] = {
    {"table_full", 4, {{0, UINT32_MAX}}, .ops_hold = table_full},
    {"ring_wrap", 3, {{1, 10000}}, .ops_hold = ring_wrap},
    {"interval_join", 2, {{0, 1000000}, {0, 20000}}, .ops_hold = interval_join},
    {"undo_history", 4, {I32}, .ops_hold = undo_history},
    {"all_busy", 4, {{0, 15}, {0, 1000000}}, .ops_hold = all_busy},
    {"all_large", 0, {{INT64_MIN, INT64_MAX}}, .ints_hold = all_large},
    {"many_symbols", .text_holds = many_symbols},
    {"many_fields", .text_holds = many_fields},
    {"long_match", .text_holds = long_match},
    {"full_levels", 6, {I32}, .tree_holds = full_levels},
    {"long_jump", 8, {I32}, .tree_holds = long_jump},
    {"wide_level", 8, {I32}, .tree_holds = wide_level},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
