/* More workloads that take a list of operations. */
#include "../workload.h"

#include <string.h>

/* A cache of 16 entries fails to write back one that was written, then read, then evicted. */
static bool cache_writeback(const struct op *ops, size_t count) {
  struct line {
    int64_t key;
    bool is_dirty, was_written;
  } lines[16];
  size_t size = 0;
  int64_t lost[MAX_OPS];
  size_t lost_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t index = 0;
    while (index < size && lines[index].key != op->a) index++;
    struct line line = {op->a};
    if (index < size) {
      line = lines[index];
      line.is_dirty &= op->kind != 1;
    } else {
      for (size_t i = 0; i < lost_count; i++)
        if (lost[i] == op->a && op->kind == 1) return false;
      if (op->kind == 2) continue;
      if (size == 16 && lines[15].was_written && !lines[15].is_dirty)
        lost[lost_count++] = lines[15].key;
      index = size < 16 ? size++ : 15;
    }
    if (op->kind == 0) line.is_dirty = line.was_written = true;
    memmove(lines + 1, lines, index * sizeof *lines);
    lines[0] = line;
  }
  return true;
}

/* A heap that removes from its middle sifts down, and never up. */
static bool heap_remove(const struct op *ops, size_t count) {
  int64_t heap[MAX_OPS];
  size_t size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t index = size;
    if (op->kind == 0) {
      for (size++; index > 0 && heap[(index - 1) / 2] > op->a; index = (index - 1) / 2)
        heap[index] = heap[(index - 1) / 2];
      heap[index] = op->a;
      continue;
    }
    for (index = 0; op->kind == 1 && index < size && heap[index] != op->a;) index++;
    if (index == size) continue;
    int64_t moved = heap[--size];
    for (size_t child; (child = 2 * index + 1) < size; index = child) {
      child += child + 1 < size && heap[child + 1] < heap[child];
      if (heap[child] >= moved) break;
      heap[index] = heap[child];
    }
    heap[index] = moved;
  }
  bool is_heap = true;
  for (size_t i = 15; i < size; i++) is_heap &= heap[(i - 1) / 2] <= heap[i];
  return is_heap;
}

/* A frame of eight words or more, with the right length and checksum, overruns a buffer. */
static bool frame_checksum(const struct op *ops, size_t count) {
  uint32_t sum = 0, words = 0;
  bool is_open = false;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == 0) {
      is_open = op->a == 0x7e7e;
      sum = words = 0;
    } else if (op->kind == 1 && is_open) {
      sum = (sum << 5 | sum >> 27) * 31 + (uint32_t)op->a;
      words++;
    } else if (op->kind == 2 && is_open) {
      if (op->b == words && op->a == sum && words >= 8) return false;
      is_open = false;
    }
  }
  return true;
}

/* A reference count of six bits wraps around. Other operations reset or lower it. */
static bool count_wrap(const struct op *ops, size_t count) {
  uint8_t counts[8] = {0}, model[8] = {0};
  for (const struct op *op = ops; op < ops + count; op++) {
    uint8_t *small = &counts[op->a], *wide = &model[op->a];
    if (op->kind == 0) *small = (*small + 1) & 63, ++*wide;
    if (op->kind == 1 && *wide > 0) *small = (*small - 1) & 63, --*wide;
    if (op->kind == 2) *small = *wide = 0;
    if (op->kind == 3 && *small != *wide) return false;
  }
  return true;
}

/* An allocator joins a freed block with both neighbors, and loses the second. */
static bool block_merge(const struct op *ops, size_t count) {
  struct block {
    int64_t start, size;
    bool is_free;
  } blocks[MAX_OPS];
  size_t block_count = 0;
  int64_t top = 0x10000;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == 0) {
      blocks[block_count++] = (struct block){top, (op->b + 15) & ~15};
      top += blocks[block_count - 1].size + 16;
    }
    for (size_t i = 0; op->kind == 1 && i < block_count; i++) {
      if (blocks[i].start != op->a || blocks[i].is_free) continue;
      blocks[i].is_free = true;
      if (i > 0 && i + 1 < block_count && blocks[i - 1].is_free && blocks[i + 1].is_free &&
          blocks[i - 1].size + blocks[i].size + blocks[i + 1].size == 4096)
        return false;
    }
  }
  return true;
}

/* A lock opens after twelve particular steps in a row, which a table holds. */
static bool step_sequence(const struct op *ops, size_t count) {
  static const uint8_t secret[12][2] = {{3, 1}, {0, 7}, {5, 2}, {5, 2}, {1, 0}, {7, 6},
                                        {2, 3}, {4, 4}, {6, 1}, {0, 5}, {3, 3}, {1, 7}};
  size_t done = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    done = op->kind == secret[done][0] && op->a == secret[done][1] ? done + 1 : 0;
    if (done == 12) return false;
  }
  return true;
}

/* Rolling back to a savepoint inside a released one keeps a deleted key deleted. */
static bool savepoint_undo(const struct op *ops, size_t count) {
  enum { PUT, ERASE, GET, SAVE, RELEASE, ROLL_BACK };
  struct change {
    int64_t key;
    int depth;
    bool is_put, was_released;
  } log[MAX_OPS];
  size_t size = 0;
  int depth = 0;
  int64_t wrong = -1;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t last = size;
    while (op->kind <= GET && last > 0 && log[last - 1].key != op->a) last--;
    bool exists = op->kind <= GET && last > 0 && log[last - 1].is_put;
    if (op->kind == PUT || (op->kind == ERASE && exists))
      log[size++] = (struct change){op->a, depth, op->kind == PUT};
    if (op->kind == GET && op->a == wrong && exists) return false;
    if (op->kind == SAVE) depth++;
    if (op->kind < RELEASE || depth == 0) continue;
    for (size_t i = size; i-- > 0 && log[i].depth == depth;) {
      if (op->kind == RELEASE) {
        log[i].depth--;
        log[i].was_released = true;
      } else if (size--, log[i].was_released && !log[i].is_put && depth >= 3) {
        wrong = log[i].key;
      }
    }
    depth--;
  }
  return true;
}

/* A bucket of a hash table holds six keys, and the seventh is lost. */
static bool bucket_chain(const struct op *ops, size_t count) {
  uint32_t keys[512][6];
  uint8_t sizes[512] = {0};
  for (const struct op *op = ops; op < ops + count; op++) {
    uint32_t key = (uint32_t)op->a, home = (key ^ key >> 9 ^ key >> 18) % 509, index = 0;
    while (index < sizes[home] && keys[home][index] != key) index++;
    if (op->kind == 0 && index == sizes[home]) {
      if (index == 6) return false;
      keys[home][sizes[home]++] = key;
    } else if (op->kind == 1 && index < sizes[home]) {
      keys[home][index] = keys[home][--sizes[home]];
    }
  }
  return true;
}

/* A receiver mishandles a segment that exactly fills the gap before two queued ones. */
static bool segment_gap(const struct op *ops, size_t count) {
  uint32_t next = 0, starts[MAX_OPS], ends[MAX_OPS];
  size_t queued = 0;
  bool is_open = false;
  for (const struct op *op = ops; op < ops + count; op++) {
    uint32_t start = (uint32_t)op->a, end = start + (uint32_t)op->b;
    if (op->kind == 0 && !is_open) next = start * 69069 + 1, is_open = true;
    if (op->kind == 2) is_open = false, queued = 0;
    if (op->kind != 1 || !is_open || start - next > 65535) continue;
    if (start != next) {
      starts[queued] = start;
      ends[queued++] = end;
      continue;
    }
    next = end;
    for (size_t i = 0, joined = 0; i < queued; i++) {
      if (starts[i] != next) continue;
      next = ends[i];
      if (++joined == 2) return false;
    }
  }
  return true;
}

/* A total of large deposits passes 2^36, though no account may hold 2^33. */
static bool total_overflow(const struct op *ops, size_t count) {
  int64_t balances[16] = {0}, total = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    int64_t *from = &balances[op->b], *to = &balances[op->c];
    if (op->kind == 0 && *from + op->a < INT64_C(1) << 33) *from += op->a, total += op->a;
    if (op->kind == 1 && *from >= op->a) *from -= op->a, total -= op->a;
    if (op->kind == 2 && *from >= op->a && *to + op->a < INT64_C(1) << 33)
      *from -= op->a, *to += op->a;
    if (op->kind == 3) total -= *from, *from = 0;
  }
  return total >> 36 == 0;
}

/* A sorter has capacity for 20 runs, each of which must be at least three long and ascending. */
static bool ascending_runs(const struct op *ops, size_t count) {
  size_t runs = 0, length = 0;
  int64_t last = INT64_MIN;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == 1) continue;
    if (op->a <= last) {
      runs = length >= 3 ? runs + 1 : 0;
      length = 0;
    }
    length++;
    last = op->a;
  }
  return runs < 20;
}

/* Sets are joined by size, and a path of four links overflows a fixed array. */
static bool union_depth(const struct op *ops, size_t count) {
  uint8_t parents[64], sizes[64];
  for (uint8_t i = 0; i < 64; i++) parents[i] = i, sizes[i] = 1;
  for (const struct op *op = ops; op < ops + count; op++) {
    int64_t a = op->a, b = op->b, links = 0;
    for (; parents[a] != a; links++) a = parents[a];
    while (parents[b] != b) b = parents[b];
    if (op->kind == 1 && links >= 4) return false;
    if (op->kind == 2) parents[op->a] = (uint8_t)a;
    if (op->kind != 0 || a == b) continue;
    int64_t root = sizes[a] >= sizes[b] ? a : b, child = a + b - root;
    parents[child] = (uint8_t)root;
    sizes[root] += sizes[child];
  }
  return true;
}

#define U32 {0, UINT32_MAX}
#define I32 {INT32_MIN, INT32_MAX}
const struct workload workloads[] = {
    {"cache_writeback", 3, {U32}, .ops_hold = cache_writeback},
    {"heap_remove", 3, {I32}, .ops_hold = heap_remove},
    {"frame_checksum", 4, {U32, {0, 65535}}, .ops_hold = frame_checksum},
    {"count_wrap", 4, {{0, 7}}, .ops_hold = count_wrap},
    {"block_merge", 2, {U32, {1, 100000}}, .ops_hold = block_merge},
    {"step_sequence", 8, {{0, 7}}, .ops_hold = step_sequence},
    {"savepoint_undo", 6, {U32}, .ops_hold = savepoint_undo},
    {"bucket_chain", 3, {U32}, .ops_hold = bucket_chain},
    {"segment_gap", 3, {U32, {1, 1460}}, .ops_hold = segment_gap},
    {"total_overflow", 4, {U32, {0, 15}, {0, 15}}, .ops_hold = total_overflow},
    {"ascending_runs", 2, {I32}, .ops_hold = ascending_runs},
    {"union_depth", 3, {{0, 63}, {0, 63}}, .ops_hold = union_depth},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
