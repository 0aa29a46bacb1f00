/* Data structures and allocators. */
#include "../logic.h"

/* `heap` is a binary min-heap of deadlines by timer. */
static void sift_up(struct map *heap, size_t index) {
  const struct map_entry entry = heap->entries[index];
  for (; index > 0 && entry.value < heap->entries[(index - 1) / 2].value; index = (index - 1) / 2)
    heap->entries[index] = heap->entries[(index - 1) / 2];
  heap->entries[index] = entry;
}

static void remove_timer(struct map *heap, size_t index) {
  const struct map_entry last = heap->entries[--heap->count];
  if (index == heap->count) return;
  for (size_t child; (child = 2 * index + 1) < heap->count; index = child) {
    if (child + 1 < heap->count && heap->entries[child + 1].value < heap->entries[child].value)
      child++;
    if (last.value <= heap->entries[child].value) break;
    heap->entries[index] = heap->entries[child];
  }
  heap->entries[index] = last;
  if (IS_FIXED) sift_up(heap, index);
}

/* Canceling a timer sifts its replacement down but never up, so a later timer expires first. */
static bool heap_cancel(const struct op *ops, size_t count) {
  enum { START, CANCEL, ADVANCE };
  struct map heap = {0};
  int64_t now = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == ADVANCE) {
      now += op->c;
      while (heap.count > 0 && heap.entries[0].value <= now) remove_timer(&heap, 0);
      for (size_t i = 0; i < heap.count; i++)
        if (heap.entries[i].value <= now) return false;
      continue;
    }
    const size_t index = find_index(&heap, op->a);
    if (index < heap.count) remove_timer(&heap, index);
    if (op->kind != START) continue;
    heap.entries[heap.count++] = (struct map_entry){op->a, now + op->b};
    sift_up(&heap, heap.count - 1);
  }
  return true;
}

/* A search tree by start. A removed node remains, with an end of 0. */
struct interval_node {
  struct interval interval;
  int64_t max_end;
  struct interval_node *parent, *children[2];
};

static void propagate_max_end(struct interval_node *node) {
  for (; node; node = node->parent) {
    int64_t max_end = node->interval.end;
    for (size_t i = 0; i < 2; i++)
      if (node->children[i]) max_end = get_max(max_end, node->children[i]->max_end);
    if (max_end == node->max_end) return;
    node->max_end = max_end;
  }
}

static int count_overlaps(const struct interval_node *node, struct interval query) {
  if (!node || node->max_end <= query.start) return 0;
  const int left_count = count_overlaps(node->children[0], query);
  if (node->interval.start >= query.end) return left_count;
  return left_count + (node->interval.end > query.start) + count_overlaps(node->children[1], query);
}

/* Extending an interval updates its node's maximum first, so propagation stops at that node. */
static bool interval_extension(const struct op *ops, size_t count) {
  enum { INSERT, REMOVE, QUERY };
  struct interval_node nodes[MAX_OPS], *root = NULL;
  size_t node_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const struct interval interval = {op->a, op->a + op->b};
    if (op->kind == QUERY) {
      int expected = 0;
      for (size_t i = 0; i < node_count; i++)
        expected += intervals_overlap(nodes[i].interval, interval);
      if (count_overlaps(root, interval) != expected) return false;
      continue;
    }
    struct interval_node **link = &root, *parent = NULL;
    for (; *link && (*link)->interval.start != op->a;
         link = &parent->children[op->a > parent->interval.start])
      parent = *link;
    struct interval_node *node = *link;
    if (op->kind == REMOVE) {
      if (node) node->interval.end = 0;
    } else if (!node) {
      node = *link = &nodes[node_count++];
      *node = (struct interval_node){.interval = interval, .parent = parent};
    } else if (interval.end > node->interval.end) {
      node->interval.end = interval.end;
      if (!IS_FIXED) node->max_end = get_max(node->max_end, interval.end);
    }
    propagate_max_end(node);
  }
  return true;
}

static int64_t find_root(struct map *parents, int64_t element, bool compresses) {
  const int64_t parent = get_value(parents, element);
  if (parent == ABSENT) return element;
  const int64_t root = find_root(parents, parent, compresses);
  if (compresses) set_value(parents, element, root);
  return root;
}

/* A union-find with backtracking compresses paths within a scope, and records only the unions. */
static bool union_rollback(const struct op *ops, size_t count) {
  enum { UNITE, QUERY, PUSH_SCOPE, POP_SCOPE };
  struct map parents = {0}, sizes = {0}, model = {0};
  struct map_entry trail[MAX_OPS]; /* each union's child and parent */
  size_t scopes[MAX_OPS], scope_count = 0, trail_size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == PUSH_SCOPE) {
      scopes[scope_count++] = trail_size;
    } else if (op->kind == POP_SCOPE) {
      if (scope_count == 0) continue;
      for (model.count = scopes[--scope_count]; trail_size > model.count;) {
        const struct map_entry link = trail[--trail_size];
        remove_key(&parents, link.key);
        set_value(&sizes, link.value,
                  get_value(&sizes, link.value) - get_max(get_value(&sizes, link.key), 1));
      }
    } else {
      const bool compresses = !IS_FIXED || scope_count == 0;
      const int64_t first = find_root(&parents, op->a, compresses);
      const int64_t second = find_root(&parents, op->b, compresses);
      const int64_t model_first = find_root(&model, op->a, false);
      const int64_t model_second = find_root(&model, op->b, false);
      if ((first == second) != (model_first == model_second)) return false;
      if (op->kind == QUERY || first == second) continue;
      const int64_t first_size = get_max(get_value(&sizes, first), 1);
      const int64_t second_size = get_max(get_value(&sizes, second), 1);
      const struct map_entry link = first_size < second_size ? (struct map_entry){first, second}
                                                             : (struct map_entry){second, first};
      set_value(&parents, link.key, link.value);
      set_value(&sizes, link.value, first_size + second_size);
      trail[trail_size++] = link;
      set_value(&model, model_first, model_second);
    }
  }
  return true;
}

struct cuckoo_table {
  struct map_entry slots[2][16];
  struct map stash;
};

static struct map_entry *get_slot(struct cuckoo_table *table, int side, int64_t key) {
  const uint32_t hash = (uint32_t)key * (side ? 2246822519U : 3266489917U);
  return &table->slots[side][(hash ^ hash >> 15) * 668265263U >> 28];
}

static void insert_entry(struct cuckoo_table *table, struct map_entry entry) {
  enum { MAX_DISPLACEMENTS = 16 };
  for (int i = 0; i < MAX_DISPLACEMENTS; i++) {
    struct map_entry *slot = get_slot(table, i % 2, entry.key);
    const struct map_entry displaced = *slot;
    *slot = entry;
    if (displaced.key == ABSENT) return;
    entry = displaced;
  }
  set_value(&table->stash, entry.key, entry.value);
}

/* A cuckoo table inserts a second copy of a key in its stash, and erasure removes only one copy. */
static bool cuckoo_stash(const struct op *ops, size_t count) {
  enum { PUT, ERASE, GET, MAX_STASH_SIZE = 4 };
  struct cuckoo_table table = {0};
  struct map model = {0};
  memset(table.slots, ABSENT, sizeof table.slots);
  for (const struct op *op = ops; op < ops + count; op++) {
    struct map_entry *slot = get_slot(&table, 0, op->a);
    if (slot->key != op->a) slot = get_slot(&table, 1, op->a);
    const bool is_in_slot = slot->key == op->a;
    if (op->kind == GET) {
      const int64_t value = is_in_slot ? slot->value : get_value(&table.stash, op->a);
      if (value != get_value(&model, op->a)) return false;
    } else if (op->kind == ERASE) {
      if (is_in_slot)
        slot->key = ABSENT;
      else
        remove_key(&table.stash, op->a);
      remove_key(&model, op->a);
    } else if (is_in_slot) {
      set_value(&model, op->a, slot->value = op->b);
    } else if (table.stash.count < MAX_STASH_SIZE) {
      if (IS_FIXED) remove_key(&table.stash, op->a);
      insert_entry(&table, (struct map_entry){op->a, op->b});
      set_value(&model, op->a, op->b);
    }
  }
  return true;
}

/* A radix tree that grows by several levels at once copies the dirty tag to the first only. */
static bool radix_tag(const struct op *ops, size_t count) {
  enum { INSERT, MARK_DIRTY, MARK_CLEAN, IS_DIRTY, LEVEL_BITS = 4, FANOUT = 16, MAX_HEIGHT = 8 };
  struct radix_node {
    uint16_t children[FANOUT]; /* 0 if absent; 1 for an item in a leaf */
    unsigned tags;
  } nodes[(MAX_OPS + 1) * MAX_HEIGHT], *path[MAX_HEIGHT];
  struct map model = {0};
  uint16_t root = 1, node_count = 2;
  int height = 1;
  nodes[root] = (struct radix_node){0};
  for (const struct op *op = ops; op < ops + count; op++) {
    for (bool is_dirty = nodes[root].tags != 0; op->kind == INSERT && op->a >> height * LEVEL_BITS;
         height++) {
      nodes[node_count] = (struct radix_node){.children = {root}, .tags = is_dirty};
      root = node_count++;
      if (!IS_FIXED) is_dirty = false;
    }
    if (op->a >> height * LEVEL_BITS) continue;
    int indexes[MAX_HEIGHT];
    uint16_t next = root;
    bool is_tagged = true;
    for (int level = height - 1; next && level >= 0; level--) {
      path[level] = &nodes[next];
      indexes[level] = (int)((op->a >> level * LEVEL_BITS) % FANOUT);
      uint16_t *child = &path[level]->children[indexes[level]];
      if (!*child && op->kind == INSERT) {
        *child = level > 0 ? node_count++ : 1;
        if (level > 0) nodes[*child] = (struct radix_node){0};
      }
      is_tagged &= path[level]->tags >> indexes[level] & 1;
      next = *child;
    }
    if (op->kind == IS_DIRTY && is_tagged != (get_value(&model, op->a) == true)) return false;
    if (!next || (op->kind != MARK_DIRTY && op->kind != MARK_CLEAN)) continue;
    set_value(&model, op->a, op->kind == MARK_DIRTY);
    for (int level = 0; level < height; level++) {
      if (op->kind == MARK_DIRTY)
        path[level]->tags |= 1U << indexes[level];
      else if ((path[level]->tags &= ~(1U << indexes[level])) != 0)
        break;
    }
  }
  return true;
}

enum { FIELD_COUNT = 2, PROMOTION_AGE = 2 };

struct heap_object {
  struct heap_object *fields[FIELD_COUNT];
  int age;
  bool is_root, is_remembered, is_marked, is_freed;
};

static bool is_young(const struct heap_object *object) {
  return object && object->age < PROMOTION_AGE;
}

static void mark_young(struct heap_object *object) {
  if (!is_young(object) || object->is_marked) return;
  object->is_marked = true;
  for (size_t i = 0; i < FIELD_COUNT; i++) mark_young(object->fields[i]);
}

/* Returns false if a surviving object refers to a freed one. */
static bool collect_young(struct heap_object *objects, const struct heap_object *end) {
  for (struct heap_object *object = objects; object < end; object++) {
    if (object->is_root) mark_young(object);
    for (size_t i = 0; object->is_remembered && i < FIELD_COUNT; i++) mark_young(object->fields[i]);
  }
  for (struct heap_object *object = objects; object < end; object++) {
    if (!is_young(object)) continue;
    if (!object->is_marked)
      object->is_freed = true;
    else if (++object->age == PROMOTION_AGE && IS_FIXED)
      object->is_remembered = true;
    object->is_marked = false;
  }
  for (struct heap_object *object = objects; object < end; object++) {
    bool refers_to_young = false;
    for (size_t i = 0; !object->is_freed && i < FIELD_COUNT; i++) {
      if (object->fields[i] && object->fields[i]->is_freed) return false;
      refers_to_young |= is_young(object->fields[i]);
    }
    object->is_remembered &= refers_to_young;
  }
  return true;
}

/* A generational collector promotes an object with a young referent without remembering it. */
static bool promotion_barrier(const struct op *ops, size_t count) {
  enum { ALLOCATE, STORE, RELEASE, COLLECT };
  struct heap_object objects[MAX_OPS];
  struct map handles = {0};
  int64_t object_count = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    const int64_t index = get_value(&handles, op->a), target = get_value(&handles, op->b);
    if (op->kind == ALLOCATE && index == ABSENT) {
      set_value(&handles, op->a, object_count);
      objects[object_count++] = (struct heap_object){.is_root = true};
    } else if (op->kind == STORE && index != ABSENT) {
      struct heap_object *object = &objects[index];
      object->fields[op->c] = target == ABSENT ? NULL : &objects[target];
      if (!is_young(object) && is_young(object->fields[op->c])) object->is_remembered = true;
    } else if (op->kind == RELEASE && index != ABSENT) {
      objects[index].is_root = false;
      remove_key(&handles, op->a);
    } else if (op->kind == COLLECT && !collect_young(objects, objects + object_count)) {
      return false;
    }
  }
  return true;
}

enum { HEAP_BITS = 26, SUBCLASS_BITS = 2, SUBCLASS_COUNT = 4, GRANULE_BYTES = 16 };

/* The index of a two-level segregated fit allocator. */
struct free_index {
  int block_counts[(HEAP_BITS + 1) * SUBCLASS_COUNT];
  unsigned first_level, second_levels[HEAP_BITS + 1];
};

static int get_size_class(int64_t size) {
  const int level = 63 - __builtin_clzll((uint64_t)size);
  return level * SUBCLASS_COUNT + (int)(size >> (level - SUBCLASS_BITS)) % SUBCLASS_COUNT;
}

static void link_block(struct free_index *index, int64_t size) {
  const int size_class = get_size_class(size), level = size_class / SUBCLASS_COUNT;
  index->block_counts[size_class]++;
  index->second_levels[level] |= 1U << size_class % SUBCLASS_COUNT;
  index->first_level |= 1U << level;
}

static void unlink_block(struct free_index *index, int64_t size, bool is_coalescing) {
  const int size_class = get_size_class(size), level = size_class / SUBCLASS_COUNT;
  if (--index->block_counts[size_class] > 0) return;
  index->second_levels[level] &= ~(1U << size_class % SUBCLASS_COUNT);
  if (index->second_levels[level] == 0 || (!IS_FIXED && is_coalescing))
    index->first_level &= ~(1U << level);
}

static int find_free_class(const struct free_index *index, int min_class) {
  int level = min_class / SUBCLASS_COUNT;
  unsigned subclasses = index->second_levels[level] & ~0U << min_class % SUBCLASS_COUNT;
  if (subclasses == 0) {
    const unsigned levels = index->first_level & ~1U << level;
    if (levels == 0) return ABSENT;
    subclasses = index->second_levels[level = __builtin_ctz(levels)];
  }
  return level * SUBCLASS_COUNT + __builtin_ctz(subclasses);
}

/* Coalescing clears a first-level bit although another list of that level still has blocks. */
static bool size_class_bitmap(const struct op *ops, size_t count) {
  enum { ALLOCATE, FREE };
  struct sized_block {
    int64_t owner, size;
  } blocks[MAX_OPS + 1] = {{ABSENT, 1 << HEAP_BITS}}; /* by address; too large to run out */
  size_t block_count = 1;
  struct free_index index = {0};
  link_block(&index, blocks[0].size);
  for (const struct op *op = ops; op < ops + count; op++) {
    size_t i = 0;
    while (i < block_count && blocks[i].owner != op->a) i++;
    if (op->kind == FREE && i < block_count) {
      blocks[i].owner = ABSENT;
      for (size_t right = i + 1; right > 0 && right >= i; right--) {
        if (blocks[right - 1].owner != ABSENT || blocks[right].owner != ABSENT) continue;
        unlink_block(&index, blocks[right > i ? right : right - 1].size, true);
        blocks[right - 1].size += blocks[right].size;
        REMOVE_AT(blocks, block_count, right);
      }
      link_block(&index, blocks[i > 0 && blocks[i - 1].owner == ABSENT ? i - 1 : i].size);
    } else if (op->kind == ALLOCATE && i == block_count) {
      const int64_t size = (op->b + GRANULE_BYTES - 1) / GRANULE_BYTES * GRANULE_BYTES;
      int expected = get_size_class(size - 1) + 1;
      const int size_class = find_free_class(&index, expected);
      while (index.block_counts[expected] == 0) expected++;
      if (size_class != expected) return false;
      for (i = 0; blocks[i].owner != ABSENT || get_size_class(blocks[i].size) != size_class;) i++;
      unlink_block(&index, blocks[i].size, false);
      const struct sized_block remainder = {ABSENT, blocks[i].size - size};
      blocks[i] = (struct sized_block){op->a, size};
      if (remainder.size == 0) continue;
      INSERT_AT(blocks, block_count, i + 1, remainder);
      link_block(&index, remainder.size);
    }
  }
  return true;
}

const struct workload workloads[] = {
    {"heap_cancel", 3, {{0, 65535}, {1, 60000}, {1, 5000}}, .ops_hold = heap_cancel},
    {"interval_extension", 3, {{0, 1 << 24}, {1, 4096}}, .ops_hold = interval_extension},
    {"union_rollback", 4, {{0, 4095}, {0, 4095}}, .ops_hold = union_rollback},
    {"cuckoo_stash", 3, {{0, UINT32_MAX}, {0, 1000}}, .ops_hold = cuckoo_stash},
    {"radix_tag", 4, {{0, UINT32_MAX}}, .ops_hold = radix_tag},
    {"promotion_barrier", 4, {{0, 1023}, {0, 1023}, {0, 1}}, .ops_hold = promotion_barrier},
    {"size_class_bitmap", 2, {{0, 65535}, {1, 65536}}, .ops_hold = size_class_bitmap},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
