/* Protocols and storage. */
#include "../logic.h"

/* A selective acknowledgment that touches three stored ranges merges with only two. */
static bool scoreboard_merge(const struct op *ops, size_t count) {
  enum { SELECTIVE, CUMULATIVE };
  struct interval ranges[MAX_OPS];
  size_t range_count = 0;
  int64_t acknowledged = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == CUMULATIVE) {
      acknowledged = get_max(acknowledged, op->a);
      while (range_count > 0 && ranges[0].start <= acknowledged) {
        acknowledged = get_max(acknowledged, ranges[0].end);
        REMOVE_AT(ranges, range_count, 0);
      }
      for (size_t i = 1; i < range_count; i++)
        if (intervals_overlap(ranges[i - 1], ranges[i])) return false;
    } else if (op->a > acknowledged) {
      struct interval added = {op->a, op->a + op->b};
      size_t i = 0;
      while (i < range_count && ranges[i].end < added.start) i++;
      for (int n = 0; (IS_FIXED || n < 2) && i < range_count && ranges[i].start <= added.end; n++) {
        added.start = get_min(added.start, ranges[i].start);
        added.end = get_max(added.end, ranges[i].end);
        REMOVE_AT(ranges, range_count, i);
      }
      INSERT_AT(ranges, range_count, i, added);
    }
  }
  return true;
}

/* A retransmitted stream reset returns the stream's unread bytes to the connection again. */
static bool reset_credit(const struct op *ops, size_t count) {
  enum { DATA, READ, RESET, WINDOW_BYTES = 1 << 20 };
  struct map received = {0}, consumed = {0}, final_sizes = {0};
  int64_t credit = WINDOW_BYTES;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t size = get_max(get_value(&received, op->a), 0);
    const int64_t read_size = get_max(get_value(&consumed, op->a), 0);
    const int64_t final_size = get_value(&final_sizes, op->a);
    if (op->kind == DATA && final_size == ABSENT && op->b <= credit) {
      set_value(&received, op->a, size + op->b);
      credit -= op->b;
    } else if (op->kind == READ && final_size == ABSENT && op->b <= size - read_size) {
      set_value(&consumed, op->a, read_size + op->b);
      credit += op->b;
    } else if (op->kind == RESET && op->b >= size &&
               (final_size == ABSENT || final_size == op->b)) {
      set_value(&final_sizes, op->a, op->b);
      credit += size - read_size;
      if (IS_FIXED) set_value(&consumed, op->a, size);
    }
  }
  return credit <= WINDOW_BYTES;
}

/* At the second at which a lease expires, its client can renew it and another can acquire it. */
static bool lease_expiry(const struct op *ops, size_t count) {
  enum { ACQUIRE, RENEW, WAIT };
  struct map expiries = {0}; /* by client */
  int64_t now = 0, expiry = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == WAIT) now += op->b;
    const int64_t own_expiry = get_value(&expiries, op->a);
    const bool can_renew = IS_FIXED ? now < own_expiry : now <= own_expiry;
    if ((op->kind == ACQUIRE && now >= expiry) || (op->kind == RENEW && can_renew))
      set_value(&expiries, op->a, expiry = now + op->b);
    int holder_count = 0;
    for (size_t i = 0; i < expiries.count; i++) holder_count += now < expiries.entries[i].value;
    if (holder_count > 1) return false;
  }
  return true;
}

/* After its counter wraps, a sender skips one identifier that is in flight, but not two. */
static bool packet_identifier(const struct op *ops, size_t count) {
  enum { PUBLISH, ACKNOWLEDGE, RECONNECT, ID_COUNT = 32, MAX_IN_FLIGHT = 4 };
  struct map in_flight = {0};
  int64_t last_id = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == ACKNOWLEDGE) remove_key(&in_flight, op->a);
    if (op->kind == RECONNECT) in_flight.count = 0, last_id = 0;
    if (op->kind != PUBLISH || in_flight.count == MAX_IN_FLIGHT) continue;
    for (int attempt = 0; IS_FIXED || attempt < 2; attempt++) {
      last_id = (last_id + 1) % ID_COUNT;
      if (get_value(&in_flight, last_id) == ABSENT) break;
    }
    if (get_value(&in_flight, last_id) != ABSENT) return false;
    set_value(&in_flight, last_id, true);
  }
  return true;
}

/* Vacuum keeps the versions that the first snapshot in its list needs, which is not the oldest
 * after a snapshot was removed by swapping in the last one. */
static bool snapshot_vacuum(const struct op *ops, size_t count) {
  enum { WRITE, BEGIN, END, READ, VACUUM };
  struct map snapshots = {0}; /* start time by transaction */
  bool is_removed[MAX_OPS] = {false};
  for (int64_t now = 0; now < (int64_t)count; now++) {
    const struct op *op = &ops[now];
    const size_t index = find_index(&snapshots, op->b);
    const bool is_open = index < snapshots.count;
    if (op->kind == BEGIN && !is_open) set_value(&snapshots, op->b, now);
    if (op->kind == END && is_open) snapshots.entries[index] = snapshots.entries[--snapshots.count];
    if (op->kind == READ && is_open) {
      int64_t version = snapshots.entries[index].value;
      while (version >= 0 && (ops[version].kind != WRITE || ops[version].a != op->a)) version--;
      if (version >= 0 && is_removed[version]) return false;
    }
    if (op->kind != VACUUM) continue;
    int64_t horizon = snapshots.count > 0 ? snapshots.entries[0].value : now;
    for (size_t i = 1; IS_FIXED && i < snapshots.count; i++)
      horizon = get_min(horizon, snapshots.entries[i].value);
    struct map newest;
    newest.count = 0;
    for (int64_t version = 0; version < horizon; version++) {
      if (ops[version].kind != WRITE || is_removed[version]) continue;
      const int64_t older = get_value(&newest, ops[version].a);
      if (older != ABSENT) is_removed[older] = true;
      set_value(&newest, ops[version].a, version);
    }
  }
  return true;
}

/* A congested queue appends a write to an adjacent request, ahead of one that it overlaps. */
static bool write_coalescing(const struct op *ops, size_t count) {
  enum { WRITE, FLUSH, CONGESTION_THRESHOLD = 16 };
  struct interval requests[MAX_OPS];
  size_t request_indexes[MAX_OPS], request_count = 0, first_write = 0;
  for (size_t n = 0; n < count; n++) {
    const struct interval sectors = {ops[n].a, ops[n].a + ops[n].b};
    if (ops[n].kind == FLUSH) {
      for (size_t i = first_write; i < n; i++)
        for (size_t j = i + 1; j < n; j++)
          if (request_indexes[j] < request_indexes[i] && ops[i].a < ops[j].a + ops[j].b &&
              ops[j].a < ops[i].a + ops[i].b)
            return false;
      request_count = 0, first_write = n + 1;
      continue;
    }
    size_t target = request_count;
    const bool is_congested = request_count >= CONGESTION_THRESHOLD;
    for (size_t i = request_count; is_congested && i-- > 0 && target == request_count;) {
      if (IS_FIXED && intervals_overlap(requests[i], sectors)) break;
      if (requests[i].end == sectors.start) target = i;
    }
    if (target == request_count) requests[request_count++] = sectors;
    requests[request_indexes[n] = target].end = sectors.end;
  }
  return true;
}

/* Unlocking the middle of a lock gives the right part the default, shared, mode. */
static bool lock_split(const struct op *ops, size_t count) {
  enum { LOCK_SHARED, LOCK_EXCLUSIVE, UNLOCK };
  struct lock {
    struct interval bytes;
    int64_t owner;
    bool is_exclusive, was_granted_exclusive;
  } locks[2 * MAX_OPS];
  size_t lock_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct interval bytes = {op->a, op->a + op->b};
    const bool is_exclusive = op->kind == LOCK_EXCLUSIVE;
    bool is_denied = false, expected_denial = false;
    for (const struct lock *lock = locks; op->kind != UNLOCK && lock < locks + lock_count; lock++) {
      if (lock->owner == op->c || !intervals_overlap(lock->bytes, bytes)) continue;
      is_denied |= is_exclusive || lock->is_exclusive;
      expected_denial |= is_exclusive || lock->was_granted_exclusive;
    }
    if (is_denied != expected_denial) return false;
    if (is_denied) continue;
    for (size_t i = lock_count; i-- > 0;) {
      struct lock left = locks[i], right = locks[i];
      if (left.owner != op->c || !intervals_overlap(left.bytes, bytes)) continue;
      REMOVE_AT(locks, lock_count, i);
      left.bytes.end = bytes.start, right.bytes.start = bytes.end;
      if (left.bytes.start < left.bytes.end) {
        locks[lock_count++] = left;
        if (!IS_FIXED) right.is_exclusive = false;
      }
      if (right.bytes.start < right.bytes.end) locks[lock_count++] = right;
    }
    if (op->kind != UNLOCK)
      locks[lock_count++] = (struct lock){bytes, op->c, is_exclusive, is_exclusive};
  }
  return true;
}

/* Rename rejects a move into a descendant by comparing cached depths, which a move leaves stale. */
static bool rename_cycle(const struct op *ops, size_t count) {
  enum { MAKE_DIRECTORY, RENAME, ROOT = 0 };
  struct map parents = {0}, depths = {0};
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t directory = op->a, parent = op->b;
    const int64_t parent_depth = parent == ROOT ? 0 : get_value(&depths, parent);
    const int64_t depth = get_value(&depths, directory);
    if (directory == ROOT || parent_depth == ABSENT) continue;
    if ((depth == ABSENT) != (op->kind == MAKE_DIRECTORY)) continue;
    int64_t ancestor = parent;
    while (ancestor != ROOT && ancestor != directory) ancestor = get_value(&parents, ancestor);
    const bool is_checked = IS_FIXED || parent_depth >= depth;
    if (ancestor == directory && is_checked) continue;
    if (ancestor == directory) return false;
    set_value(&parents, directory, parent);
    set_value(&depths, directory, parent_depth + 1);
  }
  return true;
}

const struct workload workloads[] = {
    {"scoreboard_merge", 2, {{0, 1 << 24}, {1, 14600}}, .ops_hold = scoreboard_merge},
    {"reset_credit", 3, {{0, UINT32_MAX}, {1, 65535}}, .ops_hold = reset_credit},
    {"lease_expiry", 3, {{0, 65535}, {1, 86400}}, .ops_hold = lease_expiry},
    {"packet_identifier", 3, {{0, 31}}, .ops_hold = packet_identifier},
    {"snapshot_vacuum", 5, {{0, 255}, {0, 255}}, .ops_hold = snapshot_vacuum},
    {"write_coalescing", 2, {{0, 1 << 22}, {1, 256}}, .ops_hold = write_coalescing},
    {"lock_split", 3, {{0, 1 << 20}, {1, 8192}, {0, 7}}, .ops_hold = lock_split},
    {"rename_cycle", 2, {{0, 4095}, {0, 4095}}, .ops_hold = rename_cycle},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
