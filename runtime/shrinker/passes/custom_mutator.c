#include "shrinker/passes/custom_mutator.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"

constexpr unsigned SWEPT_SEED_COUNT = 8;
constexpr unsigned MAX_RANDOM_REJECTIONS = 1000;
constexpr size_t MIN_MUTATOR_CAPACITY = 1 << 16;
constexpr size_t MAX_UNALIGNED_PAYLOAD = 64;
constexpr unsigned MUTATOR_BUDGET = 50000; /* calls of the mutator */

static const struct gnaw_draw *find_file_draw(const struct gnaw_shrinker *shrinker) {
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    if (shrinker->base.draws[i].flags & GNAW_WHOLE_FILE) return &shrinker->base.draws[i];
  return nullptr;
}

static bool can_mutate(const struct gnaw_shrinker *shrinker) {
  const struct gnaw_draw *file = find_file_draw(shrinker);
  return file && file->value > 0 && gnaw_can_continue(shrinker) &&
         shrinker->mutator_calls < MUTATOR_BUDGET;
}

/* Executes the output of `call` if it is smaller than the file. Returns whether the base
 * changed. */
static bool try_mutator_call(struct gnaw_shrinker *shrinker, struct gnaw_mutator_call *call) {
  const struct gnaw_draw *file = find_file_draw(shrinker);
  struct gnaw_slice content = gnaw_get_draw_content(&shrinker->base, file);
  struct gnaw_byte_buffer data = {};
  gnaw_append_bytes(&data, content.data, content.size);
  shrinker->mutator_calls++;
  if (shrinker->oracle->mutate(shrinker->oracle->context, call, &data) &&
      data.size < content.size) {
    size_t from = file->offset + GNAW_SIZE_PREFIX;
    gnaw_replace_substring(shrinker, (size_t)(file - shrinker->base.draws), from,
                           from + content.size, gnaw_get_buffer_slice(&data));
  }
  gnaw_free_buffer(&data);
  return gnaw_commit_candidate(shrinker);
}

/* Delta debugging of the payload that the mutator passes to LLVMFuzzerMutate for `seed`. */
static void delete_payload_ranges(struct gnaw_shrinker *shrinker, uint32_t seed) {
  /* A compressed payload is larger than the file, and must not be truncated. */
  size_t max_size = GNAW_MAX(MIN_MUTATOR_CAPACITY, 4 * (size_t)find_file_draw(shrinker)->value);
  struct gnaw_mutator_call call = {.max_size = max_size, .seed = seed, .delete_size = SIZE_MAX};
  try_mutator_call(shrinker, &call);
  size_t payload_size = call.payload_size;
  for (size_t size = payload_size; size > 1;) {
    size = size > 8 ? size / 2 : size - 1;
    /* In a small payload every offset is tried, since tokens and records are not aligned. */
    for (size_t offset = 0; offset < payload_size && can_mutate(shrinker);) {
      call = (struct gnaw_mutator_call){
          .max_size = max_size, .seed = seed, .delete_offset = offset, .delete_size = size};
      if (!try_mutator_call(shrinker, &call))
        offset += payload_size > MAX_UNALIGNED_PAYLOAD ? size : 1;
      if (call.payload_size > 0) payload_size = call.payload_size;
    }
  }
}

/* For a mutator that chooses its own edits, asks for a smaller output, as -minimize_crash does. */
static void mutate_randomly(struct gnaw_shrinker *shrinker) {
  for (unsigned rejection_count = 0;
       rejection_count < MAX_RANDOM_REJECTIONS && can_mutate(shrinker); rejection_count++) {
    size_t size = (size_t)find_file_draw(shrinker)->value;
    uint64_t bits = gnaw_get_random_bits(&shrinker->random);
    struct gnaw_mutator_call call = {.max_size = GNAW_MAX(1, size - (bits >> 63)),
                                     .seed = (uint32_t)bits,
                                     .delete_size = 1 + (bits >> 32) % 4};
    call.delete_offset =
        (size_t)gnaw_get_random_below(&shrinker->random, 1 + size / (1 + (bits >> 40) % 8));
    if (try_mutator_call(shrinker, &call)) rejection_count = 0;
  }
}

void gnaw_apply_custom_mutator(struct gnaw_shrinker *shrinker) {
  if (!shrinker->oracle->mutate || shrinker->base.choices_size == shrinker->mutated_size) return;
  for (uint32_t seed = 1; seed <= SWEPT_SEED_COUNT && can_mutate(shrinker); seed++)
    delete_payload_ranges(shrinker, seed);
  mutate_randomly(shrinker);
  shrinker->mutated_size = shrinker->base.choices_size;
}
