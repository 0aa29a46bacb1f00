/* Data structures and allocators. */
#include "../logic.h"

/* During incremental rehashing, deletion misses a key in the bucket that was migrated last. */
static bool incremental_rehash(const struct op *ops, size_t count) {
  enum { INSERT, DELETE, LOOKUP };
  struct map tables[2] = {0}, model = {0}; /* old and new; a key's bucket is key % bucket_count */
  int64_t bucket_count = 8, migrated_count = ABSENT;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t bucket = op->a % bucket_count;
    const bool is_migrated = bucket < migrated_count;
    if (op->kind == LOOKUP && get_value(&tables[is_migrated], op->a) != get_value(&model, op->a))
      return false;
    if (op->kind == DELETE) {
      remove_key(&tables[IS_FIXED ? is_migrated : bucket < migrated_count - 1], op->a);
      remove_key(&model, op->a);
    }
    if (op->kind != INSERT) continue;
    set_value(&tables[is_migrated], op->a, op->b);
    set_value(&model, op->a, op->b);
    if (migrated_count == ABSENT) {
      if ((int64_t)model.count > 2 * bucket_count) migrated_count = 0;
      continue;
    }
    for (size_t i = tables[0].count; i-- > 0;) {
      if (tables[0].entries[i].key % bucket_count != migrated_count) continue;
      set_value(&tables[1], tables[0].entries[i].key, tables[0].entries[i].value);
      REMOVE_AT(tables[0].entries, tables[0].count, i);
    }
    if (++migrated_count < bucket_count) continue;
    tables[0] = tables[1], tables[1].count = 0;
    bucket_count *= 2, migrated_count = ABSENT;
  }
  return true;
}

/* A ring buffer accepts a write that fills it exactly, and then appears empty. */
static bool ring_exact_fill(const struct op *ops, size_t count) {
  enum { WRITE, READ, RESET, CAPACITY = 1 << 20 };
  uint32_t head = 0, tail = 0;
  int64_t expected_size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t size = (tail - head) % CAPACITY;
    if (op->kind == RESET) head = tail = 0, expected_size = 0;
    if (op->kind == WRITE && op->a <= CAPACITY - size - IS_FIXED)
      tail = (uint32_t)(tail + op->a) % CAPACITY, expected_size += op->a;
    if (op->kind != READ) continue;
    const int64_t read_size = get_min(op->a, size);
    if (read_size != get_min(op->a, expected_size)) return false;
    head = (uint32_t)(head + read_size) % CAPACITY, expected_size -= read_size;
  }
  return true;
}

/* A sliding-window maximum keeps one of two equal values, and drops it when the first expires. */
static bool window_maximum(const struct op *ops, size_t count) {
  enum { PUSH, QUERY, WIDTH = 48 };
  int64_t values[MAX_OPS], deque[MAX_OPS];
  size_t value_count = 0, front = 0, back = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == PUSH) {
      if (value_count >= WIDTH && front < back && deque[front] == values[value_count - WIDTH])
        front++;
      while (front < back && (IS_FIXED ? deque[back - 1] < op->a : deque[back - 1] <= op->a))
        back--;
      deque[back++] = values[value_count++] = op->a;
    } else if (value_count >= WIDTH) {
      int64_t expected = 0;
      for (size_t i = value_count - WIDTH; i < value_count; i++)
        expected = get_max(expected, values[i]);
      if (deque[front] != expected) return false;
    }
  }
  return true;
}

/* Deleting a route prunes each ancestor that has no children, even one that holds a route. */
static bool trie_prune(const struct op *ops, size_t count) {
  enum { ADD, DELETE, LOOKUP, ADDRESS_BITS = 24 };
  struct {
    uint16_t children[2];
    bool has_route;
  } nodes[MAX_OPS * ADDRESS_BITS + 1];
  struct map model = {0};
  uint16_t node_count = 1, path[ADDRESS_BITS + 1] = {0};
  memset(nodes, 0, sizeof *nodes);
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t prefix = (op->a | 1 << ADDRESS_BITS) >> (ADDRESS_BITS - op->b);
    int64_t depth = 0;
    for (; depth < op->b; depth++) {
      uint16_t *child = &nodes[path[depth]].children[prefix >> (op->b - depth - 1) & 1];
      if (!*child && op->kind != ADD) break;
      if (!*child) memset(&nodes[ *child = node_count++], 0, sizeof *nodes);
      path[depth + 1] = *child;
    }
    const bool is_found = depth == op->b && nodes[path[depth]].has_route;
    if (op->kind == LOOKUP && is_found != (get_value(&model, prefix) != ABSENT)) return false;
    if (op->kind == ADD) set_value(&model, prefix, nodes[path[depth]].has_route = true);
    if (op->kind != DELETE || !is_found) continue;
    remove_key(&model, prefix);
    nodes[path[depth]].has_route = false;
    for (; depth > 0 && !nodes[path[depth]].children[0] && !nodes[path[depth]].children[1];
         depth--) {
      if (IS_FIXED && nodes[path[depth]].has_route) break;
      nodes[path[depth - 1]].children[prefix >> (op->b - depth) & 1] = 0;
    }
  }
  return true;
}

/* Unmapping the start of a file mapping does not advance its file offset. */
static bool mapping_offset(const struct op *ops, size_t count) {
  enum { MAP, UNMAP, ACCESS };
  struct mapping {
    struct interval pages;
    int64_t file_page;
  } mappings[2 * MAX_OPS];
  size_t mapping_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct interval pages = {op->a, op->a + op->b};
    for (size_t i = mapping_count; i-- > 0;) {
      const struct mapping old = mappings[i];
      if (op->kind == ACCESS) {
        if (op->a < old.pages.start || op->a >= old.pages.end) continue;
        const struct op *map = op;
        while (map->kind != MAP || op->a < map->a || op->a >= map->a + map->b) map--;
        if (old.file_page - old.pages.start != map->c - map->a) return false;
      } else if (!IS_FIXED && pages.start == old.pages.start && pages.end < old.pages.end) {
        mappings[i].pages.start = pages.end;
      } else if (intervals_overlap(old.pages, pages)) {
        REMOVE_AT(mappings, mapping_count, i);
        if (old.pages.start < pages.start)
          mappings[mapping_count++] =
              (struct mapping){{old.pages.start, pages.start}, old.file_page};
        if (pages.end < old.pages.end)
          mappings[mapping_count++] = (struct mapping){{pages.end, old.pages.end},
                                                       old.file_page + pages.end - old.pages.start};
      }
    }
    if (op->kind == MAP) mappings[mapping_count++] = (struct mapping){pages, op->c};
  }
  return true;
}

/* An aligned allocation checks that a free range fits before it adds the padding. */
static bool alignment_padding(const struct op *ops, size_t count) {
  enum { ALLOCATE, FREE, HEAP_BYTES = 1 << 28 };
  struct interval blocks[MAX_OPS + 1] = {{HEAP_BYTES, HEAP_BYTES}}; /* by address */
  int64_t owners[MAX_OPS + 1] = {ABSENT};
  size_t block_count = 1, owner_count = 1;
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t i = 0;
    while (i < block_count && owners[i] != op->a) i++;
    if (op->kind == FREE && i < block_count) {
      REMOVE_AT(blocks, block_count, i);
      REMOVE_AT(owners, owner_count, i);
    }
    if (op->kind != ALLOCATE || i < block_count) continue;
    const int64_t alignment = 1 << op->c;
    for (i = 0; i < block_count; i++) {
      const int64_t free_start = i > 0 ? blocks[i - 1].end : 0;
      const int64_t start = (free_start + alignment - 1) & -alignment;
      if ((IS_FIXED ? start : free_start) + op->b > blocks[i].start) continue;
      if (start + op->b > blocks[i].start) return false;
      INSERT_AT(blocks, block_count, i, (struct interval){start, start + op->b});
      INSERT_AT(owners, owner_count, i, op->a);
      break;
    }
  }
  return true;
}

/* A copy-on-write string that is assigned to itself frees its buffer before it takes a reference.
 */
static bool self_assignment(const struct op *ops, size_t count) {
  enum { WRITE, ASSIGN, DESTROY, READ };
  struct map buffers = {0}, model = {0};
  int64_t contents[MAX_OPS], reference_counts[MAX_OPS] = {0};
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t old = get_value(&buffers, op->a), source = get_value(&buffers, op->b);
    if (op->kind == READ) {
      if (old != ABSENT && contents[old] != get_value(&model, op->a)) return false;
      continue;
    }
    if (op->kind == ASSIGN && source == ABSENT) continue;
    int64_t buffer = op->kind == ASSIGN ? source : ABSENT;
    if (IS_FIXED && op->kind == ASSIGN) reference_counts[source]++;
    if (old != ABSENT && --reference_counts[old] == 0) contents[old] = ABSENT;
    if (!IS_FIXED && op->kind == ASSIGN) reference_counts[source]++;
    if (op->kind == WRITE) {
      for (buffer = 0; reference_counts[buffer] > 0;) buffer++;
      reference_counts[buffer] = 1, contents[buffer] = op->b;
    }
    set_value(&buffers, op->a, buffer);
    set_value(&model, op->a, op->kind == ASSIGN ? get_value(&model, op->b) : op->b);
  }
  return true;
}

/* A slab that becomes empty is released while it is still the cache's current slab. */
static bool slab_release(const struct op *ops, size_t count) {
  enum { ALLOCATE, FREE, OBJECTS_PER_SLAB = 6, MAX_EMPTY_SLABS = 1 };
  struct map slab_by_object = {0};
  int64_t object_counts[MAX_OPS + 1] = {0}, slab_count = 1, current = 0; /* ABSENT: released */
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t slab = get_value(&slab_by_object, op->a);
    if (op->kind == ALLOCATE && slab == ABSENT) {
      if (object_counts[current] == ABSENT) return false;
      if (object_counts[current] == OBJECTS_PER_SLAB) {
        for (current = 0;
             object_counts[current] == ABSENT || object_counts[current] == OBJECTS_PER_SLAB;)
          current++;
        slab_count = get_max(slab_count, current + 1);
      }
      object_counts[current]++;
      set_value(&slab_by_object, op->a, current);
    } else if (op->kind == FREE && slab != ABSENT) {
      remove_key(&slab_by_object, op->a);
      if (--object_counts[slab] > 0 || (IS_FIXED && slab == current)) continue;
      int64_t empty_count = 0;
      for (int64_t i = 0; i < slab_count; i++) empty_count += object_counts[i] == 0;
      if (empty_count > MAX_EMPTY_SLABS) object_counts[slab] = ABSENT;
    }
  }
  return true;
}

const struct workload workloads[] = {
    {"incremental_rehash", 3, {{0, UINT32_MAX}, {0, 1000}}, .ops_hold = incremental_rehash},
    {"ring_exact_fill", 3, {{1, 65536}}, .ops_hold = ring_exact_fill},
    {"window_maximum", 2, {{0, 1000000}}, .ops_hold = window_maximum},
    {"trie_prune", 3, {{0, (1 << 24) - 1}, {8, 24}}, .ops_hold = trie_prune},
    {"mapping_offset", 3, {{0, 1 << 24}, {1, 512}, {0, 65535}}, .ops_hold = mapping_offset},
    {"alignment_padding", 2, {{0, 65535}, {1, 1 << 20}, {0, 4}}, .ops_hold = alignment_padding},
    {"self_assignment", 4, {{0, 65535}, {0, 65535}}, .ops_hold = self_assignment},
    {"slab_release", 2, {{0, 1023}}, .ops_hold = slab_release},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
