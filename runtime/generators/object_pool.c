/* Object pools. The step that adds an object draws its ID, and later steps store that ID. No ID is
 * used twice in a case, so deleting steps never makes one refer to another object. */
#include "api/extension.h"
#include "generators/case_vector.h"

#include <inttypes.h>

typedef GNAW_VECTOR(uint32_t) sorted_id_list;

struct gnaw_pool_ids_ {
  sorted_id_list used, present, matching;
  GNAW_VECTOR(void *) objects; /* parallel to `present` */
};

constexpr uint32_t MAX_OBJECT_ID = 1 << 28;

/* Returns the first index from `start` whose ID is at least `id` + `slope` * (index - `start`). */
static size_t find_lower_bound(const sorted_id_list *ids, size_t start, uint64_t id, size_t slope) {
  size_t low = start, count = ids->count - start;
  if (count == 0 || ids->items[start + count - 1] < id + slope * (count - 1)) return start + count;
  /* A branchless binary search. */
  for (size_t half; (half = count / 2) > 0; count -= half) {
    size_t middle = low + half - 1;
    low += half & -(size_t)(ids->items[middle] < id + slope * (middle - start));
  }
  return low;
}

static uint64_t find_unused_id(const void *data, uint64_t id) {
  size_t start = find_lower_bound(data, 0, id, 0);
  return id + (find_lower_bound(data, start, id + 1, 1) - start);
}

static uint64_t find_listed_id(const void *data, uint64_t id) {
  const sorted_id_list *ids = data;
  return ids->items[find_lower_bound(ids, 0, id, 0)];
}

/* `parameters` is the number of IDs used so far, which is usually the lowest unused ID. */
static bool sample_next_id(const void *parameters, struct gnaw_random *, const struct gnaw_draw *,
                           struct gnaw_sample *sample) {
  sample->number = gnaw_load32(parameters);
  return true;
}

static bool is_from_earlier_case(const gnaw_pool *pool) {
  return pool->case_ && gnaw_can_draw() && pool->case_ != gnaw_get_case_number();
}

/* The memory of an earlier case has been released. That of a pool filled outside any case lasts. */
static void check_pool_case(const char *location, const char *name, const gnaw_pool *pool) {
  if (is_from_earlier_case(pool))
    gnaw_raise_usage_error(location, name,
                           "`pool` was filled in case %" PRIu64 " and used in case %" PRIu64
                           "; zero-initialize it in every case",
                           pool->case_, gnaw_get_case_number());
}

void gnaw_pool_add_(const char *location, const char *name, gnaw_pool *pool, void *object) {
  check_pool_case(location, name, pool);
  if (gnaw_can_draw()) pool->case_ = gnaw_get_case_number();
  if (!pool->ids_) pool->ids_ = gnaw_alloc(sizeof *pool->ids_);
  struct gnaw_pool_ids_ *ids = pool->ids_;
  uint32_t used_count = (uint32_t)ids->used.count;
  uint32_t id = (uint32_t)gnaw_draw_number(
      &(struct gnaw_constraints){.location = location,
                                 .name = name,
                                 .kind = GNAW_UINT,
                                 .flags = GNAW_OBJECT_ID,
                                 .max = find_unused_id(&ids->used, MAX_OBJECT_ID),
                                 .normalize_integer = find_unused_id,
                                 .integer_normalizer_data = &ids->used,
                                 .description = "an ID that no other object of the pool has had",
                                 .sample = sample_next_id,
                                 .sample_parameters = &used_count,
                                 .sample_parameters_size = sizeof used_count});
  size_t used_index = find_lower_bound(&ids->used, 0, id, 0);
  size_t index = find_lower_bound(&ids->present, 0, id, 0);
  GNAW_INSERT_IN_CASE(&ids->used, used_index, id);
  GNAW_INSERT_IN_CASE(&ids->present, index, id);
  GNAW_INSERT_IN_CASE(&ids->objects, index, object);
  pool->items = ids->objects.items;
  pool->count = ids->objects.count;
}

/* Draws one of `candidates`, which is not empty, and returns its index in the pool. */
static size_t draw_object_index(const char *location, const char *name, const gnaw_pool *pool,
                                const sorted_id_list *candidates) {
  uint64_t id = gnaw_draw_number(&(struct gnaw_constraints){
      .location = location,
      .name = name,
      .kind = GNAW_UINT,
      .min = candidates->items[0],
      .max = candidates->items[candidates->count - 1],
      .normalize_integer = find_listed_id,
      .integer_normalizer_data = candidates,
      .description = candidates == &pool->ids_->present
                         ? "the ID of an object that is in the pool"
                         : "the ID of an object in the pool that satisfies the predicate"});
  return find_lower_bound(&pool->ids_->present, 0, id, 0);
}

void *gnaw_pool_pick_(const char *location, const char *name, const gnaw_pool *pool) {
  if (pool->count == 0) return nullptr;
  check_pool_case(location, name, pool);
  size_t index = draw_object_index(location, name, pool, &pool->ids_->present);
  return pool->items[index];
}

void *gnaw_assert_pool_pick_if_(const char *location, const char *name, const gnaw_pool *pool,
                                bool (*predicate)(const void *object)) {
  if (!predicate) gnaw_raise_usage_error(location, name, "the predicate is NULL");
  if (pool->count == 0) return nullptr;
  check_pool_case(location, name, pool);
  sorted_id_list *matching = &pool->ids_->matching;
  matching->count = 0;
  bool was_suspended = gnaw_suspend_draws(true);
  for (size_t i = 0; i < pool->count; i++) {
    gnaw_mark_arguments_initialized(1);
    if (predicate(pool->items[i]))
      GNAW_INSERT_IN_CASE(matching, matching->count, pool->ids_->present.items[i]);
  }
  gnaw_suspend_draws(was_suspended);
  if (matching->count == 0) return nullptr;
  size_t index = draw_object_index(location, name, pool, matching);
  return pool->items[index];
}

void *gnaw_pool_take_(const char *location, const char *name, gnaw_pool *pool) {
  if (pool->count == 0) return nullptr;
  check_pool_case(location, name, pool);
  struct gnaw_pool_ids_ *ids = pool->ids_;
  size_t index = draw_object_index(location, name, pool, &ids->present);
  void *object = pool->items[index];
  ids->present.count = ids->objects.count = --pool->count;
  for (; index < pool->count; index++) {
    ids->present.items[index] = ids->present.items[index + 1];
    pool->items[index] = pool->items[index + 1];
  }
  return object;
}

void gnaw_pool_clear(gnaw_pool *pool) {
  if (is_from_earlier_case(pool)) *pool = (gnaw_pool){};
  if (pool->ids_) pool->ids_->present.count = pool->ids_->objects.count = pool->count = 0;
}
