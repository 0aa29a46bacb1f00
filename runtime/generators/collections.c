/* Subsets, permutations and chunks: repeats in which each element bounds the next. */
#include "api/extension.h"
#include "generators/case_vector.h"

/* Takes about 1 / `remaining_count` of the range, so that the later elements have as much each. */
static bool sample_even_spread(const void *parameters, struct gnaw_random *random,
                               const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  uint64_t remaining_count = gnaw_load64(parameters), range_size = draw->max - draw->min + 1;
  if (gnaw_one_in(random, 2 * remaining_count + 2)) return false;
  uint64_t max_distance = range_size;
  if (remaining_count > 1)
    max_distance = range_size > remaining_count
                       ? 2 * ((range_size - remaining_count) / (remaining_count + 1)) + 2
                       : 1;
  sample->number = draw->min + gnaw_get_random_below(random, GNAW_MIN(max_distance, range_size));
  return true;
}

static size_t draw_spread(const char *location, const char *name, size_t min, size_t max,
                          size_t planned_count, size_t drawn_count) {
  uint64_t remaining_count = planned_count > drawn_count ? planned_count - drawn_count : 1;
  return (size_t)gnaw_draw_number(
      &(struct gnaw_constraints){.location = location,
                                 .name = name,
                                 .kind = GNAW_UINT,
                                 .min = min,
                                 .max = max,
                                 .sample = sample_even_spread,
                                 .sample_parameters = &remaining_count,
                                 .sample_parameters_size = sizeof remaining_count});
}

gnaw_indices gnaw_subset_(const char *location, const char *name, size_t count, size_t min,
                          size_t max) {
  if (min > count)
    gnaw_raise_usage_error(location, name, "min %zu is greater than the count %zu", min, count);
  uint64_t token = gnaw_repeat_(location, name, min, GNAW_MIN(max, count));
  size_t planned_count = gnaw_get_planned_length(token, min);
  GNAW_VECTOR(size_t) indices = {};
  for (size_t next = 0; next < count && gnaw_next_iteration_(token, indices.count);) {
    size_t last = count - (indices.count < min ? min - indices.count : 1);
    size_t index = draw_spread(location, "index", next, last, planned_count, indices.count);
    GNAW_INSERT_IN_CASE(&indices, indices.count, index);
    next = index + 1;
  }
  gnaw_span_end_(token);
  /* A copy without spare capacity, so that ASan reports a read past its end. */
  size_t *items = gnaw_alloc(indices.count * sizeof *items);
  if (indices.count > 0) memcpy(items, indices.items, indices.count * sizeof *items);
  return (gnaw_indices){items, indices.count};
}

/* Union-find with path halving: `parents[i]` is i while i is unused, and otherwise higher. */
static uint64_t find_unused_index(const void *data, uint64_t start) {
  size_t *parents = (size_t *)(uintptr_t)data, index = (size_t)start;
  while (parents[index] != index) index = parents[index] = parents[parents[index]];
  return index;
}

gnaw_indices gnaw_permutation_(const char *location, const char *name, size_t count) {
  if (count > GNAW_MAX_CHOICES_SIZE / sizeof(uint64_t))
    gnaw_raise_usage_error(location, name,
                           "%zu indices exceed the limit of 64 MiB drawn in one case", count);
  size_t *items = gnaw_alloc(count * sizeof *items);
  size_t *parents = gnaw_allocate_case_memory((count + 1) * sizeof *items);
  for (size_t i = 0; i <= count; i++) parents[i] = i;
  uint64_t token = gnaw_repeat_(location, name, count, count);
  for (size_t size = 0, last = count - 1; gnaw_next_iteration_(token, size); size++) {
    while (parents[last] != last) last--;
    size_t index = items[size] =
        (size_t)gnaw_draw_number(&(struct gnaw_constraints){.location = location,
                                                            .name = "index",
                                                            .kind = GNAW_UINT,
                                                            .min = find_unused_index(parents, 0),
                                                            .max = last,
                                                            .normalize_integer = find_unused_index,
                                                            .integer_normalizer_data = parents,
                                                            .description = "one not yet used"});
    parents[index] = index + 1;
  }
  gnaw_span_end_(token);
  return (gnaw_indices){items, count};
}

/* Each element of the repeat splits one chunk off `rest`. The last chunk is the remainder. */
struct chunk_loop {
  gnaw_buffer rest;
  const char *location;
  uint64_t token; /* 0 once the repeat has ended */
  size_t planned_count, split_count;
};

gnaw_buffer *gnaw_chunks_(const char *location, const char *name, const void *data, size_t size) {
  constexpr size_t MAX_SPLIT_COUNT = 10000;
  if (!data && size > 0)
    gnaw_raise_usage_error(location, name, "`data` is NULL, but `size` is %zu", size);
  struct chunk_loop *loop = gnaw_allocate_case_memory(sizeof *loop);
  uint64_t token = gnaw_repeat_(location, name, 0, GNAW_MIN(size - (size > 0), MAX_SPLIT_COUNT));
  *loop = (struct chunk_loop){.rest = {(uint8_t *)(uintptr_t)data, size},
                              .location = location,
                              .token = token,
                              .planned_count = gnaw_get_planned_length(token, 0)};
  return &loop->rest;
}

bool gnaw_next_chunk_(gnaw_buffer *rest, gnaw_buffer *chunk) {
  struct chunk_loop *loop = (struct chunk_loop *)rest;
  size_t size = rest->size;
  if (size > 1 && gnaw_next_iteration_(loop->token, loop->split_count)) {
    size =
        draw_spread(loop->location, "size", 1, size - 1, loop->planned_count, loop->split_count++);
  } else {
    gnaw_span_end_(loop->token);
    loop->token = 0;
  }
  if (size == 0) return false;
  *chunk = (gnaw_buffer){memcpy(gnaw_allocate_case_memory(size), rest->data, size), size};
  *rest = (gnaw_buffer){rest->data + size, rest->size - size};
  return true;
}

void gnaw_chunks_cleanup_(gnaw_buffer *const *rest) {
  gnaw_span_end_(((const struct chunk_loop *)*rest)->token);
}
