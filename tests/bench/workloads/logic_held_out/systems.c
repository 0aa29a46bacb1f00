/* Protocols and storage. */
#include "../logic.h"

/* Disjoint segments, by offset. */
struct reassembly_queue {
  struct stream_segment {
    int64_t start, end;
    bool has_fin;
  } segments[MAX_OPS];
  size_t count;
};

static void enqueue_segment(struct reassembly_queue *queue, struct stream_segment added) {
  struct stream_segment *segments = queue->segments;
  size_t i = 0;
  while (i < queue->count && segments[i].end <= added.start) i++;
  if (i < queue->count && segments[i].start <= added.start && added.end <= segments[i].end) {
    segments[i].has_fin |= added.has_fin;
    return;
  }
  if (i < queue->count && segments[i].start < added.start) segments[i++].end = added.start;
  while (i < queue->count && segments[i].end <= added.end) {
    if (IS_FIXED) added.has_fin |= segments[i].has_fin;
    REMOVE_AT(segments, queue->count, i);
  }
  if (i < queue->count) added.end = get_min(added.end, segments[i].start);
  INSERT_AT(segments, queue->count, i, added);
}

/* A retransmission that covers a queued segment replaces it, and loses its FIN flag. */
static bool covered_fin(const struct op *ops, size_t count) {
  enum { DATA, DATA_WITH_FIN };
  struct reassembly_queue queue = {0};
  int64_t delivered_end = 0, max_end = 0, final_size = ABSENT;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct stream_segment added = {op->a, op->a + op->b, op->kind == DATA_WITH_FIN};
    if (added.end < delivered_end || (added.has_fin && added.end < max_end)) continue;
    if (final_size != ABSENT && added.end > final_size) continue;
    max_end = get_max(max_end, added.end);
    if (added.has_fin) final_size = added.end;
    enqueue_segment(&queue, added);
    bool is_closed = false;
    while (queue.count > 0 && queue.segments[0].start <= delivered_end) {
      delivered_end = queue.segments[0].end;
      is_closed = queue.segments[0].has_fin;
      REMOVE_AT(queue.segments, queue.count, 0);
    }
    if (is_closed != (delivered_end == final_size)) return false;
    if (is_closed) delivered_end = max_end = 0, final_size = ABSENT;
  }
  return true;
}

/* A larger initial window resumes the streams whose window was 0, but not the negative ones. */
static bool negative_window(const struct op *ops, size_t count) {
  enum { OPEN, SEND, WINDOW_UPDATE, SETTINGS, RESET };
  struct send_stream {
    int64_t id, window, pending_bytes;
    bool is_blocked;
  } streams[MAX_OPS];
  size_t stream_count = 0;
  int64_t initial_window = 65535, last_id = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t index = 0;
    while (index < stream_count && streams[index].id != op->a) index++;
    if (op->kind == OPEN && op->a > last_id) {
      last_id = op->a;
      streams[stream_count++] = (struct send_stream){.id = op->a, .window = initial_window};
    } else if (op->kind == SETTINGS) {
      for (struct send_stream *stream = streams; stream < streams + stream_count; stream++) {
        const bool was_exhausted = IS_FIXED ? stream->window <= 0 : stream->window == 0;
        stream->window += op->b - initial_window;
        if (was_exhausted && stream->window > 0) stream->is_blocked = false;
      }
      initial_window = op->b;
    } else if (index < stream_count) {
      if (op->kind == SEND) streams[index].pending_bytes += op->b;
      if (op->kind == WINDOW_UPDATE) streams[index].window += op->b;
      if (streams[index].window > 0) streams[index].is_blocked = false;
      if (op->kind == RESET) REMOVE_AT(streams, stream_count, index);
    }
    for (struct send_stream *stream = streams; stream < streams + stream_count; stream++) {
      if (!stream->is_blocked) {
        const int64_t size = get_min(stream->pending_bytes, get_max(stream->window, 0));
        stream->pending_bytes -= size, stream->window -= size;
        stream->is_blocked = stream->pending_bytes > 0;
      }
      if (stream->pending_bytes > 0 && stream->window > 0) return false;
    }
  }
  return true;
}

/* A NAT frees a closed flow's port at once, and again when the flow expires, after its reuse. */
static bool port_reuse(const struct op *ops, size_t count) {
  enum { OUTBOUND, CLOSE, INBOUND, WAIT };
  enum { MIN_PORT = 1024, MAX_PORT = 65535, OPEN_SECONDS = 7200, CLOSED_SECONDS = 120 };
  struct nat_flow {
    int64_t id, port, expiry;
    bool is_closed;
  } flows[MAX_OPS];
  struct map flow_by_port = {0};
  size_t flow_count = 0;
  int64_t now = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    struct nat_flow *flow = flows;
    while (flow < flows + flow_count && (flow->id != op->a || flow->is_closed)) flow++;
    const bool is_open = flow < flows + flow_count;
    if (op->kind == OUTBOUND && is_open) {
      flow->expiry = now + OPEN_SECONDS;
    } else if (op->kind == OUTBOUND) {
      int64_t port = op->b; /* the source port is preserved if it is free */
      while (get_value(&flow_by_port, port) != ABSENT) port = port < MAX_PORT ? port + 1 : MIN_PORT;
      flows[flow_count++] = (struct nat_flow){op->a, port, now + OPEN_SECONDS, false};
      set_value(&flow_by_port, port, op->a);
    } else if (op->kind == CLOSE && is_open) {
      flow->is_closed = true, flow->expiry = now + CLOSED_SECONDS;
      remove_key(&flow_by_port, flow->port);
    } else if (op->kind == INBOUND) {
      int64_t expected = ABSENT;
      for (size_t i = 0; i < flow_count; i++)
        if (flows[i].port == op->b && !flows[i].is_closed) expected = flows[i].id;
      if (get_value(&flow_by_port, op->b) != expected) return false;
    } else if (op->kind == WAIT) {
      now += op->c;
      for (size_t i = flow_count; i-- > 0;) {
        if (flows[i].expiry > now) continue;
        if (!IS_FIXED || !flows[i].is_closed) remove_key(&flow_by_port, flows[i].port);
        REMOVE_AT(flows, flow_count, i);
      }
    }
  }
  return true;
}

struct journal_record {
  int64_t block, transaction, content; /* ABSENT content revokes the block */
};

static void replay_journal(const struct journal_record *records, size_t count, struct map *disk) {
  struct map revocations = {0}; /* transaction by block */
  for (const struct journal_record *record = records; record < records + count; record++)
    if (record->content == ABSENT && (IS_FIXED || get_value(&revocations, record->block) == ABSENT))
      set_value(&revocations, record->block, record->transaction);
  for (const struct journal_record *record = records; record < records + count; record++)
    if (record->content != ABSENT && record->transaction > get_value(&revocations, record->block))
      set_value(disk, record->block, record->content);
}

/* Recovery keeps a block's first revocation, and replays later metadata over file data. */
static bool journal_revoke(const struct op *ops, size_t count) {
  enum { WRITE_METADATA, WRITE_DATA, FREE, COMMIT, COMMIT_AND_RECOVER };
  struct journal_record records[MAX_OPS];
  struct map disk = {0}, model = {0}, block_kinds = {0};
  size_t record_count = 0;
  int64_t transaction = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t block_kind = get_value(&block_kinds, op->a), content = op - ops;
    if (op->kind == FREE) {
      if (block_kind == WRITE_METADATA)
        records[record_count++] = (struct journal_record){op->a, transaction, ABSENT};
      remove_key(&block_kinds, op->a);
      remove_key(&model, op->a);
    } else if (op->kind == COMMIT) {
      transaction++;
    } else if (op->kind == COMMIT_AND_RECOVER) {
      replay_journal(records, record_count, &disk);
      record_count = 0;
      for (size_t i = 0; i < model.count; i++)
        if (get_value(&disk, model.entries[i].key) != model.entries[i].value) return false;
    } else if (block_kind == ABSENT || block_kind == op->kind) {
      bool is_pinned = false; /* a freed block cannot be reused before the commit */
      for (size_t i = record_count; i-- > 0 && records[i].transaction == transaction;)
        is_pinned |= records[i].block == op->a && records[i].content == ABSENT;
      if (is_pinned) continue;
      if (op->kind == WRITE_METADATA)
        records[record_count++] = (struct journal_record){op->a, transaction, content};
      else
        set_value(&disk, op->a, content);
      set_value(&block_kinds, op->a, op->kind);
      set_value(&model, op->a, content);
    }
  }
  return true;
}

/* After a rollback to a nested savepoint, a page still counts as saved for the enclosing one. */
static bool nested_savepoint(const struct op *ops, size_t count) {
  enum { WRITE, READ, SAVEPOINT, RELEASE, ROLLBACK };
  struct undo_record {
    int64_t page, content, save_time;
  } undo_log[MAX_OPS];
  struct savepoint {
    int64_t name, start_time;
    size_t undo_count;
  } savepoints[MAX_OPS];
  struct map pages = {0}, save_times = {0};
  size_t undo_count = 0, depth = 0;
  bool is_undone[MAX_OPS] = {false};
  for (int64_t now = 0; now < (int64_t)count; now++) {
    const struct op *op = &ops[now];
    if (op->kind == WRITE) {
      const int64_t save_time = get_value(&save_times, op->a);
      if (depth > 0 && save_time < savepoints[depth - 1].start_time) {
        undo_log[undo_count++] = (struct undo_record){op->a, get_value(&pages, op->a), save_time};
        set_value(&save_times, op->a, now);
      }
      set_value(&pages, op->a, now);
    } else if (op->kind == READ) {
      int64_t expected = now;
      while (expected != ABSENT &&
             (ops[expected].kind != WRITE || ops[expected].a != op->a || is_undone[expected]))
        expected--;
      if (get_value(&pages, op->a) != expected) return false;
    } else if (op->kind == SAVEPOINT) {
      savepoints[depth++] = (struct savepoint){op->b, now, undo_count};
    } else {
      size_t target_depth = depth;
      while (target_depth > 0 && savepoints[target_depth - 1].name != op->b) target_depth--;
      if (target_depth == 0) continue;
      depth = op->kind == RELEASE ? target_depth - 1 : target_depth;
      if (depth == 0) undo_count = 0;
      if (op->kind == RELEASE) continue;
      struct savepoint *target = &savepoints[depth - 1];
      while (undo_count > target->undo_count) {
        const struct undo_record record = undo_log[--undo_count];
        set_value(&pages, record.page, record.content);
        if (IS_FIXED) set_value(&save_times, record.page, record.save_time);
      }
      for (int64_t time = target->start_time; time < now; time++) is_undone[time] = true;
      target->start_time = now;
    }
  }
  return true;
}

/* A write leaves a marker that rejects the fetch in flight, but the cache can evict the marker. */
static bool stale_fill(const struct op *ops, size_t count) {
  enum { READ, WRITE, COMPLETE_FETCH, CAPACITY = 8, INVALIDATED = -2 };
  struct map cache = {0}; /* least recently used first */
  struct map database = {0}, fetches = {0};
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t cached = get_value(&cache, op->a), fetched = get_value(&fetches, op->a);
    int64_t inserted = ABSENT;
    if (op->kind == READ) {
      const int64_t stored = get_max(get_value(&database, op->a), 0);
      if (cached >= 0 && cached != stored) return false;
      if (cached == ABSENT && fetched == ABSENT) set_value(&fetches, op->a, stored);
      inserted = cached;
    } else if (op->kind == WRITE) {
      set_value(&database, op->a, op->b);
      if (fetched != ABSENT) inserted = INVALIDATED;
    } else {
      if (fetched == ABSENT) continue;
      remove_key(&fetches, op->a);
      if (cached != INVALIDATED) inserted = fetched;
    }
    remove_key(&cache, op->a);
    if (inserted == ABSENT) continue;
    if (cache.count == CAPACITY) {
      if (IS_FIXED && cache.entries[0].value == INVALIDATED)
        remove_key(&fetches, cache.entries[0].key);
      REMOVE_AT(cache.entries, cache.count, 0);
    }
    set_value(&cache, op->a, inserted);
  }
  return true;
}

/* Tables that may overlap, oldest first. Each has a value for every key of its range. */
struct table_level {
  struct sorted_table {
    struct interval keys;
    int64_t sequence;
  } tables[MAX_OPS];
  size_t count;
};

static int64_t find_sequence(const struct table_level *level, int64_t key) {
  for (size_t i = level->count; i-- > 0;)
    if (level->tables[i].keys.start <= key && key < level->tables[i].keys.end)
      return level->tables[i].sequence;
  return ABSENT;
}

static void compact_range(struct table_level *input, struct table_level *output,
                          struct interval keys) {
  bool is_selected[MAX_OPS] = {false};
  for (size_t i = 0; i < input->count;) {
    const struct interval table = input->tables[i].keys;
    is_selected[i] = intervals_overlap(table, keys);
    if (!is_selected[i++]) continue;
    if (table.start < keys.start) keys.start = table.start, i = 0;
    if (table.end <= keys.end) continue;
    keys.end = table.end;
    if (IS_FIXED) i = 0;
  }
  size_t kept_count = 0;
  for (size_t i = 0; i < input->count; i++) {
    if (is_selected[i])
      output->tables[output->count++] = input->tables[i];
    else
      input->tables[kept_count++] = input->tables[i];
  }
  input->count = kept_count;
}

/* Input selection does not restart when the range's end grows, so an older table stays on top. */
static bool compaction_inputs(const struct op *ops, size_t count) {
  enum { FLUSH, COMPACT, GET };
  struct table_level upper = {0}, lower = {0}, model = {0};
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct sorted_table table = {{op->a, op->a + op->b}, op - ops};
    if (op->kind == FLUSH) {
      upper.tables[upper.count++] = model.tables[model.count++] = table;
    } else if (op->kind == COMPACT) {
      compact_range(&upper, &lower, table.keys);
    } else {
      int64_t sequence = find_sequence(&upper, op->a);
      if (sequence == ABSENT) sequence = find_sequence(&lower, op->a);
      if (sequence != find_sequence(&model, op->a)) return false;
    }
  }
  return true;
}

const struct workload workloads[] = {
    {"covered_fin", 2, {{0, 65535}, {1, 1460}}, .ops_hold = covered_fin},
    {"negative_window", 5, {{1, INT32_MAX}, {1, 65535}}, .ops_hold = negative_window},
    {"port_reuse", 4, {{0, UINT32_MAX}, {1024, 65535}, {1, 600}}, .ops_hold = port_reuse},
    {"journal_revoke", 5, {{0, 1 << 20}}, .ops_hold = journal_revoke},
    {"nested_savepoint", 5, {{0, 65535}, {0, 255}}, .ops_hold = nested_savepoint},
    {"stale_fill", 3, {{0, 65535}, {1, 1000}}, .ops_hold = stale_fill},
    {"compaction_inputs", 3, {{0, 1 << 24}, {1, 4096}}, .ops_hold = compaction_inputs},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
