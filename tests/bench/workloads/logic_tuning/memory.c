/* Data structures and allocators. */
#include "../logic.h"

static size_t get_home_slot(int64_t key) { return (uint32_t)key * 2654435761U >> 25; }

/* Backward-shift deletion ignores that a probe sequence wraps around the end of the table. */
static bool probe_wraparound(const struct op *ops, size_t count) {
  enum { INSERT, REMOVE, LOOKUP, MASK = 127 };
  int64_t slots[MASK + 1];
  struct map model = {0};
  memset(slots, ABSENT, sizeof slots);
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t slot = get_home_slot(op->a);
    while (slots[slot] != ABSENT && slots[slot] != op->a) slot = (slot + 1) & MASK;
    if (op->kind == LOOKUP && slots[slot] != get_value(&model, op->a)) return false;
    if (op->kind == INSERT) set_value(&model, op->a, slots[slot] = op->a);
    if (op->kind != REMOVE || slots[slot] == ABSENT) continue;
    remove_key(&model, op->a);
    for (size_t next = (slot + 1) & MASK; slots[next] != ABSENT; next = (next + 1) & MASK) {
      const size_t home = get_home_slot(slots[next]);
      if (IS_FIXED ? ((next - home) & MASK) < ((next - slot) & MASK) : slot < home && home <= next)
        continue;
      slots[slot] = slots[next];
      slot = next;
    }
    slots[slot] = ABSENT;
  }
  return true;
}

/* After a B+ tree splits a full leaf, a key that equals the new separator goes to the left. */
static bool leaf_split(const struct op *ops, size_t count) {
  enum { PUT, DELETE, GET, CAPACITY = 12 };
  struct leaf {
    int64_t separator;
    struct map_entry entries[CAPACITY];
    size_t count;
  } leaves[MAX_OPS / (CAPACITY / 2) + 1];
  size_t leaf_count = 1;
  struct map model = {0};
  leaves[0].count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t leaf_index = leaf_count - 1;
    while (leaf_index > 0 && op->a < leaves[leaf_index].separator) leaf_index--;
    struct leaf *leaf = &leaves[leaf_index];
    if (op->kind == PUT && leaf->count == CAPACITY) {
      struct leaf right = {.separator = leaf->entries[CAPACITY / 2].key, .count = CAPACITY / 2};
      memcpy(right.entries, leaf->entries + CAPACITY / 2, sizeof right.entries / 2);
      leaf->count = CAPACITY / 2;
      INSERT_AT(leaves, leaf_count, leaf_index + 1, right);
      if (IS_FIXED ? op->a >= right.separator : op->a > right.separator) leaf++;
    }
    size_t index = 0;
    while (index < leaf->count && leaf->entries[index].key < op->a) index++;
    const bool is_found = index < leaf->count && leaf->entries[index].key == op->a;
    if (op->kind == GET) {
      if ((is_found ? leaf->entries[index].value : ABSENT) != get_value(&model, op->a))
        return false;
      continue;
    }
    if (is_found) REMOVE_AT(leaf->entries, leaf->count, index);
    if (op->kind == PUT)
      INSERT_AT(leaf->entries, leaf->count, index, (struct map_entry){op->a, op->b});
    set_value(&model, op->a, op->kind == PUT ? op->b : ABSENT);
  }
  return true;
}

/* An LRU cache evicts before it promotes the entry that grew, and so evicts that entry. */
static bool cache_resize(const struct op *ops, size_t count) {
  enum { PUT, GET, ERASE, CAPACITY_BYTES = 65536 };
  struct map sizes = {0}; /* least recently used first */
  int64_t used_bytes = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t old_size = get_value(&sizes, op->a);
    if (op->kind != PUT && old_size == ABSENT) continue;
    const int64_t size = op->kind == PUT ? op->b : op->kind == GET ? old_size : 0;
    used_bytes += size - get_max(old_size, 0);
    if (IS_FIXED) remove_key(&sizes, op->a);
    while (used_bytes > CAPACITY_BYTES) {
      used_bytes -= sizes.entries[0].value;
      REMOVE_AT(sizes.entries, sizes.count, 0);
    }
    remove_key(&sizes, op->a);
    if (op->kind != ERASE) set_value(&sizes, op->a, size);
  }
  for (size_t i = 0; i < sizes.count; i++) used_bytes -= sizes.entries[i].value;
  return used_bytes == 0;
}

/* The single-word fast path of a bitmap shifts by 64 to build the mask of a whole word. */
static bool bitmap_mask(const struct op *ops, size_t count) {
  enum { SET, CLEAR, TEST, BIT_COUNT = 4096 };
  uint64_t words[BIT_COUNT / 64] = {0};
  bool model[BIT_COUNT] = {false};
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t end = op->a + op->b;
    if (op->kind == TEST && (words[op->a / 64] >> op->a % 64 & 1) != model[op->a]) return false;
    if (op->kind == TEST || end > BIT_COUNT) continue;
    memset(model + op->a, op->kind == SET, (size_t)op->b);
    const int64_t first = op->a / 64, last = (end - 1) / 64;
    for (int64_t i = first; i <= last; i++) {
      uint64_t mask = UINT64_MAX;
      if (i == first) mask <<= op->a % 64;
      if (i == last) mask &= UINT64_MAX >> (-end & 63);
      if (!IS_FIXED && first == last) mask = ((UINT64_C(1) << op->b % 64) - 1) << op->a % 64;
      words[i] = op->kind == SET ? words[i] | mask : words[i] & ~mask;
    }
  }
  return true;
}

struct piece_table {
  struct interval pieces[3 * MAX_OPS + 1];
  size_t count;
};

/* Returns the index of the piece that starts at `offset`, splitting one if necessary. */
static size_t split_piece(struct piece_table *table, int64_t offset) {
  size_t index = 0;
  for (; offset > 0; index++) {
    const struct interval piece = table->pieces[index];
    if (offset < piece.end - piece.start) {
      table->pieces[index].end = piece.start + offset;
      INSERT_AT(table->pieces, table->count, index + 1,
                (struct interval){piece.start + offset, piece.end});
    }
    offset -= piece.end - piece.start;
  }
  return index;
}

/* Typing at the end of the last insertion extends its piece, even after a deletion moved it. */
static bool piece_append(const struct op *ops, size_t count) {
  enum { INSERT, DELETE, INITIAL_SIZE = 50000 };
  struct piece_table table = {.pieces = {{0, INITIAL_SIZE}}, .count = 1};
  int64_t size = INITIAL_SIZE, buffer_size = INITIAL_SIZE, cursor = ABSENT;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->a + (op->kind == DELETE ? op->b : 0) > size) continue;
    const size_t index = split_piece(&table, op->a);
    if (op->kind == DELETE) {
      for (size_t end = split_piece(&table, op->a + op->b); end > index; end--)
        REMOVE_AT(table.pieces, table.count, index);
      size -= op->b;
      if (IS_FIXED) cursor = ABSENT;
      continue;
    }
    const bool extends = op->a == cursor;
    if (extends)
      table.pieces[index - 1].end += op->b;
    else
      INSERT_AT(table.pieces, table.count, index,
                (struct interval){buffer_size, buffer_size + op->b});
    buffer_size += op->b, size += op->b, cursor = op->a + op->b;
    if (table.pieces[index - extends].end != buffer_size) return false;
  }
  return true;
}

/* A buddy allocator merges with a free buddy without checking that it has the same order. */
static bool buddy_merge(const struct op *ops, size_t count) {
  enum { ALLOCATE, FREE, MAX_ORDER = 8, UNIT_COUNT = 1 << MAX_ORDER, UNIT_BYTES = 256 };
  int8_t free_orders[UNIT_COUNT], used_orders[UNIT_COUNT];
  bool is_used[UNIT_COUNT] = {false};
  struct map addresses = {0};
  memset(free_orders, ABSENT, sizeof free_orders);
  free_orders[0] = MAX_ORDER;
  for (const struct op *op = ops; op < ops + count; op++) {
    int64_t address = get_value(&addresses, op->a);
    if (op->kind == ALLOCATE && address == ABSENT) {
      int8_t order = 0;
      while (UNIT_BYTES << order < op->b) order++;
      const int8_t *block = NULL;
      for (int larger = order; !block && larger <= MAX_ORDER; larger++)
        block = memchr(free_orders, larger, UNIT_COUNT);
      if (!block) continue;
      address = block - free_orders;
      for (int8_t half = order; half < *block; half++) free_orders[address + (1 << half)] = half;
      free_orders[address] = ABSENT, used_orders[address] = order;
      if (memchr(is_used + address, true, 1U << order)) return false;
      memset(is_used + address, true, 1U << order);
      set_value(&addresses, op->a, address);
    } else if (op->kind == FREE && address != ABSENT) {
      int8_t order = used_orders[address];
      memset(is_used + address, false, 1U << order);
      for (; order < MAX_ORDER; order++) {
        const int64_t buddy = address ^ 1 << order;
        if (IS_FIXED ? free_orders[buddy] != order : free_orders[buddy] == ABSENT) break;
        free_orders[buddy] = ABSENT;
        address &= buddy;
      }
      free_orders[address] = order;
      remove_key(&addresses, op->a);
    }
  }
  return true;
}

/* Resizes block `index` to `size` if the rest can be a free block. Returns its final size. */
static int64_t trim_block(struct map_entry *blocks, size_t *count, size_t index, int64_t size) {
  enum { MIN_BLOCK_BYTES = 16 };
  const int64_t excess = blocks[index].value - size;
  if (excess < MIN_BLOCK_BYTES) return blocks[index].value;
  INSERT_AT(blocks, *count, index + 1, (struct map_entry){ABSENT, excess});
  return blocks[index].value = size;
}

/* Growing into the next free block counts the requested size, not the unsplittable remainder. */
static bool realloc_remainder(const struct op *ops, size_t count) {
  enum { ALLOCATE, FREE, GROW, HEAP_BYTES = 1 << 22 };
  struct map_entry blocks[MAX_OPS + 2] = {{ABSENT, HEAP_BYTES}}; /* owner and size */
  size_t block_count = 1;
  int64_t used_bytes = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t i = 0;
    while (i < block_count && blocks[i].key != op->a) i++;
    if (op->kind == ALLOCATE && i == block_count) {
      for (i = 0; i < block_count && (blocks[i].key != ABSENT || blocks[i].value < op->b);) i++;
      if (i == block_count) continue;
      blocks[i].key = op->a;
      used_bytes += trim_block(blocks, &block_count, i, op->b);
    } else if (op->kind == FREE && i < block_count) {
      blocks[i].key = ABSENT;
      used_bytes -= blocks[i].value;
    } else if (op->kind == GROW && i + 1 < block_count && blocks[i + 1].key == ABSENT &&
               op->b > blocks[i].value && op->b <= blocks[i].value + blocks[i + 1].value) {
      used_bytes -= blocks[i].value;
      blocks[i].value += blocks[i + 1].value;
      REMOVE_AT(blocks, block_count, i + 1);
      const int64_t size = trim_block(blocks, &block_count, i, op->b);
      used_bytes += IS_FIXED ? size : op->b;
    }
  }
  for (size_t i = 0; i < block_count; i++)
    if (blocks[i].key != ABSENT) used_bytes -= blocks[i].value;
  return used_bytes == 0;
}

/* A handle's generation has four bits, so a stale handle is valid after 16 reuses of its slot. */
static bool handle_generation(const struct op *ops, size_t count) {
  enum { CREATE, DESTROY, USE, NAME_COUNT = 64, MASK = IS_FIXED ? 255 : 15 };
  struct {
    size_t slot;
    int generation;
    bool is_assigned, is_live;
  } handles[NAME_COUNT] = {0}, *handle;
  int generations[NAME_COUNT] = {0};
  bool is_occupied[NAME_COUNT] = {false};
  for (const struct op *op = ops; op < ops + count; op++) {
    handle = &handles[op->a];
    if (op->kind == CREATE && !handle->is_live) {
      for (handle->slot = 0; is_occupied[handle->slot];) handle->slot++;
      handle->generation = generations[handle->slot];
      is_occupied[handle->slot] = handle->is_assigned = handle->is_live = true;
    } else if (op->kind == DESTROY && handle->is_live) {
      generations[handle->slot] = (generations[handle->slot] + 1) & MASK;
      is_occupied[handle->slot] = handle->is_live = false;
    } else if (op->kind == USE && handle->is_assigned) {
      const bool is_valid =
          is_occupied[handle->slot] && generations[handle->slot] == handle->generation;
      if (is_valid != handle->is_live) return false;
    }
  }
  return true;
}

/* An arena grows its last block in place across a mark, and a rewind then frees the extension. */
static bool arena_rewind(const struct op *ops, size_t count) {
  enum { ALLOCATE, GROW, MARK, REWIND };
  struct interval blocks[MAX_OPS];
  int64_t owners[MAX_OPS], marks[MAX_OPS], top = 0;
  size_t block_count = 0, mark_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    struct interval *last = block_count > 0 ? &blocks[block_count - 1] : NULL;
    if (op->kind == MARK) marks[mark_count++] = top;
    if (op->kind == REWIND && mark_count > 0) {
      top = marks[--mark_count];
      while (block_count > 0 && blocks[block_count - 1].start >= top) block_count--;
    }
    if (op->kind == GROW && last && owners[block_count - 1] == op->a && last->end == top &&
        !(IS_FIXED && mark_count > 0 && last->start < marks[mark_count - 1]))
      top = last->end += op->b;
    if (op->kind != ALLOCATE) continue;
    if (last && last->end > top) return false;
    owners[block_count] = op->a;
    blocks[block_count++] = (struct interval){top, top + op->b};
    top += op->b;
  }
  return true;
}

const struct workload workloads[] = {
    {"probe_wraparound", 3, {{0, UINT32_MAX}}, .ops_hold = probe_wraparound},
    {"leaf_split", 3, {{0, 1000000}, {0, 1000}}, .ops_hold = leaf_split},
    {"cache_resize", 3, {{0, 65535}, {1, 4096}}, .ops_hold = cache_resize},
    {"bitmap_mask", 3, {{0, 4095}, {1, 1024}}, .ops_hold = bitmap_mask},
    {"piece_append", 2, {{0, 100000}, {1, 500}}, .ops_hold = piece_append},
    {"buddy_merge", 2, {{0, 65535}, {1, 16384}}, .ops_hold = buddy_merge},
    {"realloc_remainder", 3, {{0, 255}, {16, 40000}}, .ops_hold = realloc_remainder},
    {"handle_generation", 3, {{0, 63}}, .ops_hold = handle_generation},
    {"arena_rewind", 4, {{0, 65535}, {1, 4096}}, .ops_hold = arena_rewind},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
