
/* The innermost group or iteration, by number, and the open blocks that inject faults. */
struct repro_context {
  size_t span;
  void *fault_scopes;
};
static struct repro_context repro_context;
static size_t repro_span_count;

/* The barrier is for the allocators, which the compiler assumes to read no global variable. */
static void repro_set_context(const struct repro_context *context) {
  __asm__ volatile("" : : "r"(&repro_context) : "memory");
  if (repro_is_drawing) repro_context = *context;
  __asm__ volatile("" : : "r"(&repro_context) : "memory");
}

/* Returns the earlier context. */
static struct repro_context repro_open_span(void) {
  const struct repro_context outer = repro_context;
  const struct repro_context inner = {repro_is_drawing ? ++repro_span_count : 0,
                                      outer.fault_scopes};
  repro_set_context(&inner);
  return outer;
}
#define REPRO_SCOPED __attribute__((cleanup(repro_set_context), unused)) struct repro_context
#define GNAW_GROUP(name) REPRO_SCOPED REPRO_UNIQUE = ((void)(name), repro_open_span())

struct repro_loop {
  struct repro_context outer;
  size_t remaining_count;
};

static struct repro_loop repro_begin_loop(const char *name, size_t min, size_t max) {
  const struct repro_loop loop = {repro_context, (size_t)repro_uint(name, min, max)};
  return loop;
}

static void repro_end_loop(const struct repro_loop *loop) { repro_set_context(&loop->outer); }

static bool repro_continue_loop(struct repro_loop *loop) {
  repro_end_loop(loop);
  if (loop->remaining_count == 0) return false;
  loop->remaining_count--;
  repro_open_span();
  return true;
}

#define REPRO_REPEAT(loop, name, min, max)                                          \
  for (struct repro_loop loop                                                       \
       __attribute__((cleanup(repro_end_loop))) = repro_begin_loop(name, min, max); \
       repro_continue_loop(&loop);)
#define GNAW_REPEAT(name, min, max) REPRO_REPEAT(REPRO_UNIQUE, name, min, max)
#define GNAW_OPTIONAL(name) GNAW_REPEAT(name, 0, 1)

/* Each chunk but the last is an iteration of `loop`. */
static bool repro_next_chunk(struct repro_loop *loop, gnaw_buffer *rest, gnaw_buffer *chunk) {
  if (rest->size == 0) return false;
  if (rest->size == 1) loop->remaining_count = 0;
  chunk->size =
      repro_continue_loop(loop) ? (size_t)repro_uint("size", 1, rest->size - 1) : rest->size;
  chunk->data = (unsigned char *)repro_copy(rest->data, chunk->size);
  rest->data += chunk->size;
  rest->size -= chunk->size;
  return true;
}

struct repro_chunks {
  struct repro_loop loop;
  gnaw_buffer rest;
};

static gnaw_buffer *repro_begin_chunks(const char *name, const void *data, size_t size) {
  struct repro_chunks *chunks = (struct repro_chunks *)gnaw_alloc(sizeof *chunks);
  chunks->loop = repro_begin_loop(name, 0, size);
  chunks->rest.data = (unsigned char *)data;
  chunks->rest.size = size;
  return &chunks->rest;
}

static struct repro_loop *repro_get_loop(gnaw_buffer *rest) {
  return (struct repro_loop *)(void *)((char *)rest - offsetof(struct repro_chunks, rest));
}

static void repro_end_chunks(gnaw_buffer **rest) { repro_end_loop(repro_get_loop(*rest)); }

#define REPRO_CHUNKS(rest, name, chunk, data, size)                                           \
  for (gnaw_buffer * rest                                                                     \
           __attribute__((cleanup(repro_end_chunks))) = repro_begin_chunks(name, data, size), \
           chunk = {NULL, 0};                                                                 \
       repro_next_chunk(repro_get_loop(rest), rest, &chunk);)
#define GNAW_CHUNKS(name, chunk, data, size) REPRO_CHUNKS(REPRO_UNIQUE, name, chunk, data, size)

#define GNAW_DRAW_FLAGS(name, ...)                                                 \
  __extension__({                                                                  \
    const REPRO_FLAG repro_constants[] = {__VA_ARGS__};                            \
    uint64_t repro_flags = 0;                                                      \
    GNAW_REPEAT(name, 0, sizeof repro_constants / sizeof *repro_constants)         \
      repro_flags |= repro_constants[repro_choose_argument("flag", #__VA_ARGS__)]; \
    repro_flags;                                                                   \
  })

typedef struct gnaw_indices {
  size_t *items;
  size_t count;
} gnaw_indices;

static gnaw_indices gnaw_subset(const char *name, size_t count, size_t min, size_t max) {
  gnaw_indices subset = {NULL, (size_t)repro_uint(name, min, max < count ? max : count)};
  subset.items = (size_t *)gnaw_alloc(subset.count * sizeof(size_t));
  for (size_t i = 0, next = 0; i < subset.count; next = subset.items[i++] + 1)
    subset.items[i] = (size_t)repro_uint("index", next, count - (subset.count - i));
  return subset;
}

static gnaw_indices gnaw_permutation(const char *name, size_t count) {
  const gnaw_indices permutation = {(size_t *)gnaw_alloc(count * sizeof(size_t)),
                                    (size_t)repro_uint(name, count, count)};
  bool *is_used = (bool *)gnaw_alloc(count);
  for (size_t i = 0, lowest_unused = 0; i < count; i++) {
    while (is_used[lowest_unused]) lowest_unused++;
    const size_t index = gnaw_index("index", count);
    is_used[permutation.items[i] = is_used[index] ? lowest_unused : index] = true;
  }
  return permutation;
}

typedef struct gnaw_action {
  const char *name;
  void (*run)(void *state);
  bool (*when)(const void *state);
  unsigned weight;
} gnaw_action;

static void *repro_skip_target;
#define gnaw_skip_step() libc_longjmp(repro_skip_target, 1)

__attribute__((noinline)) static void repro_run_action(const gnaw_action *action, void *state) {
  long double target[64]; /* a jmp_buf */
  void *const outer_target = repro_skip_target;
  const struct repro_context context = repro_context;
  repro_skip_target = target;
  if (libc_setjmp(target) == 0) action->run(state);
  repro_skip_target = outer_target;
  repro_set_context(&context);
}

/* Sets `enabled` to the actions whose precondition holds, and returns their number. */
static size_t repro_list_enabled(const gnaw_action *actions, size_t count, const void *state,
                                 gnaw_action *enabled) {
  const bool was_drawing = repro_is_drawing;
  size_t enabled_count = 0;
  repro_is_drawing = false;
  for (size_t i = 0; i < count; i++)
    if (!actions[i].when || actions[i].when(state)) enabled[enabled_count++] = actions[i];
  repro_is_drawing = was_drawing;
  return enabled_count;
}

static void repro_run_steps(const char *name, size_t min, size_t max, const gnaw_action *actions,
                            size_t count, void (*invariant)(void *state), void *state) {
  gnaw_action *enabled = (gnaw_action *)gnaw_alloc(count * sizeof *enabled);
  if (invariant) invariant(state);
  struct repro_loop loop = repro_begin_loop(name, min, max);
  for (size_t enabled_count; (enabled_count = repro_list_enabled(actions, count, state, enabled)) &&
                             repro_continue_loop(&loop);) {
    repro_run_action(&enabled[repro_choose("action", enabled, enabled_count, sizeof *enabled)],
                     state);
    if (invariant) invariant(state);
  }
  repro_end_loop(&loop);
}
#define GNAW_STEPS(name, min, max, actions, invariant, state) \
  repro_run_steps(name, min, max, actions, sizeof(actions) / sizeof *(actions), invariant, state)

/* The objects are in the order of their IDs. */
typedef struct gnaw_pool {
  void **items;
  size_t count;
  unsigned long long *ids;
  unsigned long long capacity;
} gnaw_pool;

static void gnaw_pool_add(const char *name, gnaw_pool *pool, void *object) {
  if (pool->count == pool->capacity) {
    const gnaw_pool full = *pool;
    pool->capacity = 2 * full.count + 16;
    pool->items = (void **)gnaw_alloc((size_t)pool->capacity * sizeof *pool->items);
    pool->ids = (unsigned long long *)gnaw_alloc((size_t)pool->capacity * sizeof *pool->ids);
    for (size_t i = 0; i < full.count; i++)
      pool->items[i] = full.items[i], pool->ids[i] = full.ids[i];
  }
  const struct repro_value *value = repro_take(name);
  size_t index = pool->count++;
  const unsigned long long id = value ? value->integer : index ? pool->ids[index - 1] + 1 : 0;
  for (; index > 0 && pool->ids[index - 1] > id; index--)
    pool->items[index] = pool->items[index - 1], pool->ids[index] = pool->ids[index - 1];
  pool->items[index] = object;
  pool->ids[index] = id;
}

/* Returns pool->count if no object satisfies `predicate`, which may be NULL. */
static size_t repro_pick_index(const char *name, const gnaw_pool *pool,
                               bool (*predicate)(const void *object)) {
  const bool was_drawing = repro_is_drawing;
  size_t *indices = (size_t *)repro_allocate((pool->count + 1) * sizeof(size_t)), count = 0;
  repro_is_drawing = false;
  for (size_t i = 0; i < pool->count; i++)
    if (!predicate || predicate(pool->items[i])) indices[count++] = i;
  repro_is_drawing = was_drawing;
  const struct repro_value *value = count > 0 ? repro_take(name) : NULL;
  size_t index = count > 0 ? indices[0] : pool->count;
  for (size_t i = 0; value && i < count; i++)
    if (pool->ids[indices[i]] == value->integer) index = indices[i];
  if (value) repro_accept(value, pool->ids[index] == value->integer);
  libc_free(indices);
  return index;
}

static void *gnaw_pool_pick_if(const char *name, const gnaw_pool *pool,
                               bool (*predicate)(const void *object)) {
  const size_t index = repro_pick_index(name, pool, predicate);
  return index < pool->count ? pool->items[index] : NULL;
}
#define gnaw_pool_pick(name, pool) gnaw_pool_pick_if(name, pool, NULL)

static void *gnaw_pool_take(const char *name, gnaw_pool *pool) {
  if (pool->count == 0) return NULL;
  size_t index = repro_pick_index(name, pool, NULL);
  void *object = pool->items[index];
  for (pool->count--; index < pool->count; index++)
    pool->items[index] = pool->items[index + 1], pool->ids[index] = pool->ids[index + 1];
  return object;
}

static void gnaw_pool_clear(gnaw_pool *pool) {
  pool->count = 0;
  pool->capacity = 0;
}
