/* Protocols and storage. */
#include "../logic.h"

/* An anti-replay window that advances by exactly its width keeps its old bits. */
static bool replay_window(const struct op *ops, size_t count) {
  enum { RECEIVE, REKEY, WIDTH = 64 };
  struct map received = {0};
  uint64_t window = 0;
  int64_t highest = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == REKEY) {
      received.count = window = 0, highest = 0;
      continue;
    }
    if (op->a > highest) {
      const int64_t shift = op->a - highest;
      window = (IS_FIXED ? shift >= WIDTH : shift > WIDTH) ? 0 : window << shift % WIDTH;
      window &= ~UINT64_C(1);
      highest = op->a;
    }
    if (highest - op->a >= WIDTH) continue;
    const uint64_t bit = UINT64_C(1) << (highest - op->a);
    if (((window & bit) != 0) != (get_value(&received, op->a) != ABSENT)) return false;
    window |= bit;
    set_value(&received, op->a, true);
  }
  return true;
}

/* Reassembly counts received bytes, so an overlap can compensate for a hole of the same size. */
static bool fragment_overlap(const struct op *ops, size_t count) {
  enum { FRAGMENT, LAST_FRAGMENT, EXPIRE };
  struct interval queue[MAX_OPS];
  size_t queue_size = 0;
  int64_t received_bytes = 0, total_bytes = ABSENT, max_end = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct interval fragment = {op->a, op->a + op->b};
    if (op->kind != EXPIRE) {
      size_t index = 0;
      while (index < queue_size && queue[index].start < fragment.start) index++;
      if (index < queue_size && intervals_overlap(queue[index], fragment)) continue;
      if (IS_FIXED && index > 0 && intervals_overlap(queue[index - 1], fragment)) continue;
      INSERT_AT(queue, queue_size, index, fragment);
      received_bytes += op->b;
      max_end = get_max(max_end, fragment.end);
      if (op->kind == LAST_FRAGMENT) total_bytes = fragment.end;
      if (total_bytes != max_end || received_bytes != total_bytes) continue;
      int64_t covered_end = 0;
      for (size_t i = 0; i < queue_size; i++) {
        if (queue[i].start > covered_end) return false;
        covered_end = get_max(covered_end, queue[i].end);
      }
    }
    queue_size = 0, received_bytes = max_end = 0, total_bytes = ABSENT;
  }
  return true;
}

/* A header table evicts the entry whose name the new entry refers to, before it copies the name. */
static bool header_eviction(const struct op *ops, size_t count) {
  enum { ADD_LITERAL, ADD_WITH_INDEXED_NAME, EMIT, CAPACITY_BYTES = 4096, ENTRY_OVERHEAD = 32 };
  int64_t names[MAX_OPS], expected_names[MAX_OPS], sizes[MAX_OPS];
  int64_t oldest = 0, next = 0, used_bytes = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t index = next - 1 - op->a;
    if (op->kind != ADD_LITERAL && index < oldest) continue;
    if (op->kind == EMIT) {
      if (names[index] != expected_names[index]) return false;
      continue;
    }
    const int64_t *name = op->kind == ADD_LITERAL ? &op->a : &names[index];
    expected_names[next] = op->kind == ADD_LITERAL ? op->a : expected_names[index];
    if (IS_FIXED) names[next] = *name;
    used_bytes += sizes[next] = op->b + ENTRY_OVERHEAD;
    for (; used_bytes > CAPACITY_BYTES; oldest++) {
      used_bytes -= sizes[oldest];
      names[oldest] = ABSENT;
    }
    if (!IS_FIXED) names[next] = *name;
    next++;
  }
  return true;
}

/* A Raft follower commits up to the end of its log, not up to the last entry that matched. */
static bool follower_commit(const struct op *ops, size_t count) {
  enum { PROPOSE, APPEND, COMMIT, ELECT, MAX_ENTRIES = 1024 };
  uint8_t leader[MAX_ENTRIES] = {0}, follower[MAX_ENTRIES] = {0}, term = 1; /* terms, from 1 */
  int64_t leader_last = 0, follower_last = 0, leader_commit = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == PROPOSE)
      for (int64_t i = 0; i < op->b; i++) leader[++leader_last] = term;
    if (op->a > leader_last) continue;
    if (op->kind == COMMIT && leader[op->a] == term) leader_commit = get_max(leader_commit, op->a);
    if (op->kind == ELECT && op->a >= leader_commit) leader_last = op->a, term++;
    if (op->kind != APPEND || op->a > follower_last || follower[op->a] != leader[op->a]) continue;
    const int64_t last_sent = get_min(op->a + op->b, leader_last);
    for (int64_t i = op->a + 1; i <= last_sent; i++)
      if (i > follower_last || follower[i] != leader[i]) follower[follower_last = i] = leader[i];
    const int64_t commit = get_min(leader_commit, IS_FIXED ? last_sent : follower_last);
    if (follower[commit] != leader[commit]) return false;
  }
  return true;
}

/* A retransmission queue compares sequence numbers without allowing for wraparound. */
static bool sequence_wraparound(const struct op *ops, size_t count) {
  enum { CONNECT, SEND, ACKNOWLEDGE };
  int64_t ends[MAX_OPS], unacknowledged = 0, next = 0; /* the model's numbers do not wrap */
  size_t head = 0, tail = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == CONNECT) unacknowledged = next = op->a, head = tail = 0;
    if (op->kind == SEND) ends[tail++] = next += op->b;
    const uint32_t number = (uint32_t)op->a, advance = number - (uint32_t)unacknowledged;
    if (op->kind != ACKNOWLEDGE || advance == 0 || advance > next - unacknowledged) continue;
    unacknowledged += advance;
    for (; head < tail; head++) {
      const uint32_t end = (uint32_t)ends[head];
      if (IS_FIXED ? (int32_t)(end - number) > 0 : end > number) break;
      if (ends[head] > unacknowledged) return false;
    }
  }
  return true;
}

/* Compaction drops a tombstone if the next level lacks its key, though a deeper one has it. */
static bool tombstone_compaction(const struct op *ops, size_t count) {
  enum { PUT, DELETE, COMPACT, GET, LEVEL_COUNT = 5, TOMBSTONE = -2 };
  struct map levels[LEVEL_COUNT], model = {0};
  for (size_t i = 0; i < LEVEL_COUNT; i++) levels[i].count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == PUT || op->kind == DELETE) {
      set_value(&levels[0], op->a, op->kind == PUT ? op - ops : TOMBSTONE);
      set_value(&model, op->a, op->kind == PUT ? op - ops : ABSENT);
    } else if (op->kind == COMPACT) {
      struct map *input = &levels[op->b], *output = input + 1;
      const int64_t last_checked = get_min(IS_FIXED ? LEVEL_COUNT : op->b + 2, LEVEL_COUNT - 1);
      for (size_t i = 0; i < input->count; i++) {
        const struct map_entry entry = input->entries[i];
        bool is_needed = entry.value != TOMBSTONE;
        for (int64_t level = op->b + 2; level <= last_checked; level++)
          is_needed |= get_value(&levels[level], entry.key) != ABSENT;
        remove_key(output, entry.key);
        if (is_needed) set_value(output, entry.key, entry.value);
      }
      input->count = 0;
    } else {
      int64_t value = ABSENT;
      for (size_t i = 0; i < LEVEL_COUNT && value == ABSENT; i++)
        value = get_value(&levels[i], op->a);
      if (get_max(value, ABSENT) != get_value(&model, op->a)) return false;
    }
  }
  return true;
}

/* Recovery replays a record from before the checkpoint that starts where the new log ends. */
static bool stale_log_record(const struct op *ops, size_t count) {
  enum { WRITE, CHECKPOINT, RECOVER };
  struct {
    struct interval extent;
    int64_t key, value, epoch;
  } records[MAX_OPS];
  struct map model = {0}, recovered;
  size_t record_count = 0;
  int64_t log_end = 0, epoch = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == CHECKPOINT) log_end = 0, epoch++;
    if (op->kind == WRITE) {
      const struct interval extent = {log_end, log_end + op->b};
      for (size_t i = record_count; i-- > 0;)
        if (intervals_overlap(records[i].extent, extent)) REMOVE_AT(records, record_count, i);
      records[record_count].extent = extent, records[record_count].epoch = epoch;
      records[record_count].key = op->a, records[record_count++].value = op - ops;
      set_value(&model, op->a, op - ops);
      log_end = extent.end;
    }
    if (op->kind != RECOVER || log_end == 0) continue;
    recovered.count = 0;
    for (int64_t offset = 0;;) {
      size_t i = 0;
      while (i < record_count && records[i].extent.start != offset) i++;
      if (i == record_count || (IS_FIXED && records[i].epoch != epoch)) break;
      set_value(&recovered, records[i].key, records[i].value);
      offset = records[i].extent.end;
    }
    for (size_t i = 0; i < recovered.count; i++)
      if (recovered.entries[i].value != get_value(&model, recovered.entries[i].key)) return false;
  }
  return true;
}

/* Truncation within the last page returns early, and leaves data that a later extension exposes. */
static bool truncate_tail(const struct op *ops, size_t count) {
  enum { WRITE, TRUNCATE, READ, PAGE_BYTES = 512 };
  struct interval stored[MAX_OPS], model[MAX_OPS]; /* the nonzero bytes */
  size_t write_count = 0;
  int64_t size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct interval range = {op->a, op->a + op->b};
    if (op->kind == WRITE) {
      stored[write_count] = model[write_count] = range;
      write_count++;
      size = get_max(size, range.end);
    } else if (op->kind == TRUNCATE) {
      const bool keeps_pages =
          (op->a + PAGE_BYTES - 1) / PAGE_BYTES == (size + PAGE_BYTES - 1) / PAGE_BYTES;
      size = op->a;
      for (size_t i = 0; i < write_count; i++) model[i].end = get_min(model[i].end, size);
      if (!IS_FIXED && keeps_pages) continue;
      for (size_t i = 0; i < write_count; i++) stored[i].end = get_min(stored[i].end, size);
    } else if (op->a < size) {
      bool actual = false, expected = false;
      for (size_t i = 0; i < write_count; i++) {
        actual |= stored[i].start <= op->a && op->a < stored[i].end;
        expected |= model[i].start <= op->a && op->a < model[i].end;
      }
      if (actual != expected) return false;
    }
  }
  return true;
}

struct extent {
  int64_t logical, physical, length;
  bool is_written;
};

static bool are_contiguous(const struct extent *left, const struct extent *right) {
  return left->logical + left->length == right->logical &&
         left->physical + left->length == right->physical;
}

/* An extent merges with its right neighbor without comparing their written flags. */
static bool extent_merge(const struct op *ops, size_t count) {
  enum { WRITE, PREALLOCATE };
  struct extent extents[MAX_OPS];
  size_t extent_count = 0;
  int64_t written_length = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct extent added = {op->a, op->b, op->c, op->kind == WRITE};
    size_t i = 0;
    while (i < extent_count && extents[i].logical + extents[i].length <= added.logical) i++;
    if (i < extent_count && extents[i].logical < added.logical + added.length) continue;
    written_length += added.is_written ? added.length : 0;
    if (i > 0 && are_contiguous(&extents[i - 1], &added) &&
        extents[i - 1].is_written == added.is_written)
      extents[--i].length += added.length;
    else
      INSERT_AT(extents, extent_count, i, added);
    if (i + 1 < extent_count && are_contiguous(&extents[i], &extents[i + 1]) &&
        (!IS_FIXED || extents[i + 1].is_written == added.is_written)) {
      extents[i].length += extents[i + 1].length;
      REMOVE_AT(extents, extent_count, i + 1);
    }
  }
  for (size_t i = 0; i < extent_count; i++)
    if (extents[i].is_written) written_length -= extents[i].length;
  return written_length == 0;
}

const struct workload workloads[] = {
    {"replay_window", 2, {{1, UINT32_MAX}}, .ops_hold = replay_window},
    {"fragment_overlap", 3, {{0, 65535}, {1, 1480}}, .ops_hold = fragment_overlap},
    {"header_eviction", 3, {{0, 127}, {1, 200}}, .ops_hold = header_eviction},
    {"follower_commit", 4, {{0, 1000}, {1, 10}}, .ops_hold = follower_commit},
    {"sequence_wraparound", 3, {{0, UINT32_MAX}, {1, 1460}}, .ops_hold = sequence_wraparound},
    {"tombstone_compaction", 4, {{0, 65535}, {0, 3}}, .ops_hold = tombstone_compaction},
    {"stale_log_record", 3, {{0, 65535}, {24, 8192}}, .ops_hold = stale_log_record},
    {"truncate_tail", 3, {{0, 1 << 24}, {1, 4096}}, .ops_hold = truncate_tail},
    {"extent_merge", 2, {{0, 1 << 20}, {0, 1 << 20}, {1, 2048}}, .ops_hold = extent_merge},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
