#include "search/stages/byte_patch.h"

#include "mutator/text_syntax.h"
#include "search/stages/checksum.h"

#include <stdlib.h>

constexpr uint32_t PATCHES_PER_COMPARISON = 32;
constexpr size_t MAX_PATCHES_PER_INPUT = 1024;
constexpr uint32_t MAX_COLORIZE_EXECUTIONS = 96;
constexpr uint32_t MIN_AMBIGUOUS_COMPARISONS = 4;

void gnaw_free_patch_stage(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state) {
  gnaw_free_entry_queue(&stage->queue, &state->corpus);
  gnaw_free_trace(&stage->trace);
  free(stage->patches.items);
}

void gnaw_start_patch_stage(struct gnaw_patch_stage *stage, const struct gnaw_corpus_entry *entry,
                            bool includes_solved) {
  gnaw_copy_trace(&stage->trace, &entry->trace);
  stage->draw = (uint32_t)(entry->byte_draw - entry->trace.draws);
  stage->phase = GNAW_PATCH_LOGGING;
  stage->is_colorized = false;
  stage->includes_solved = includes_solved;
}

static bool start_queued_entry(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_corpus_entry *entry = gnaw_take_queued_entry(&stage->queue, &state->corpus);
  if (entry) gnaw_start_patch_stage(stage, entry, false);
  gnaw_release_entry(&state->corpus, entry);
  return entry != nullptr;
}

static void write_colorized_range(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state,
                                  struct gnaw_candidate *candidate) {
  struct gnaw_colorize_range range = stage->ranges[stage->next_range];
  size_t offset = stage->trace.draws[stage->draw].offset + GNAW_SIZE_PREFIX;
  gnaw_write_trace_candidate(candidate, &stage->trace, GNAW_FROM_COLORIZATION, GNAW_CMP_OFF);
  for (size_t i = offset + range.start; i < GNAW_MIN(offset + range.end, candidate->out.size); i++)
    candidate->out.data[i] ^= (uint8_t)(1 + gnaw_get_random_below(&state->context.random, 255));
}

bool gnaw_write_patch_input(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state,
                            struct gnaw_candidate *candidate) {
  if (stage->phase == GNAW_PATCH_IDLE && !start_queued_entry(stage, state)) return false;
  if (stage->phase == GNAW_PATCH_LOGGING) {
    gnaw_write_trace_candidate(candidate, &stage->trace, GNAW_FROM_BYTE_PATCH,
                               stage->includes_solved ? GNAW_CMP_DISTINCT : GNAW_CMP_UNSOLVED);
  } else if (stage->phase == GNAW_PATCH_COLORIZING) {
    write_colorized_range(stage, state, candidate);
  } else {
    gnaw_apply_patch(&candidate->out, &stage->trace,
                     &stage->patches.items[stage->patches.count - 1]);
    candidate->origin = GNAW_FROM_BYTE_PATCH;
    candidate->cmp_mode = GNAW_CMP_OFF;
  }
  return true;
}

/* The count of attempts at one comparison. One site can compare many keywords or characters. */
static uint8_t *get_attempt_count(const struct gnaw_fuzzer_state *state,
                                  const struct gnaw_comparison *comparison) {
  const struct gnaw_cmp_log *log = &state->observers->cmp.log;
  uint64_t hash = comparison->site;
  if (comparison->operands == GNAW_TWO_STRINGS) {
    const struct gnaw_cmp_string *string = &log->strings[comparison->a];
    hash += gnaw_hash_bytes(string->data, string->size);
  } else if (comparison->operands == GNAW_TWO_VARIABLES && (comparison->a | comparison->b) < 128) {
    hash += (comparison->a << 7 | comparison->b) % 31 << 32;
  }
  return &state->metadata
              ->patch_attempts[gnaw_mix_bits(hash) % sizeof state->metadata->patch_attempts];
}

static void add_unique_patch(struct gnaw_patch_stage *stage, const struct gnaw_patch *patch,
                             uint64_t salt) {
  uint64_t hash = gnaw_mix_bits(gnaw_hash_bytes(patch->bytes.data, patch->bytes.size) + salt +
                                ((uint64_t)patch->offset << 8 | patch->removed));
  uint32_t *tag = &stage->patch_tags[hash % GNAW_ARRAY_LENGTH(stage->patch_tags)];
  if (*tag != (uint32_t)(hash >> 32)) GNAW_PUSH(&stage->patches, *patch);
  *tag = (uint32_t)(hash >> 32);
}

/* Returns the number of comparisons whose operand has more occurrences than it tries. */
static uint32_t collect_patches(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_cmp_log *log = &state->observers->cmp.log;
  struct gnaw_patch_list *list = &stage->list;
  list->log = log;
  list->random = &state->context.random;
  list->trace = &stage->trace;
  list->first = stage->draw;
  list->end = stage->draw + 1;
  list->mode = GNAW_MATCH_SEVERAL;
  list->limit = PATCHES_PER_COMPARISON;
  uint32_t ambiguous_count = 0;
  stage->patches.count = 0;
  for (uint32_t i = log->count; i-- > 0 && stage->patches.count < MAX_PATCHES_PER_INPUT;) {
    const struct gnaw_comparison *comparison = &log->comparisons[i];
    uint8_t *attempt_count = get_attempt_count(state, comparison);
    /* Each attempt at a comparison makes the next less likely, unless nothing else finds anything.
     */
    unsigned penalty =
        gnaw_is_search_stalled(state) && gnaw_one_in(list->random, 4) ? 0 : *attempt_count;
    if (gnaw_get_random_below(list->random, penalty + 4) >= 4) continue;
    list->count = 0;
    list->is_ambiguous = false;
    /* The first attempts at a comparison are by far the likeliest to succeed. */
    list->max_occurrences = penalty < 2 ? 12 : penalty < 8 ? 4 : 2;
    gnaw_find_patches(list, comparison);
    ambiguous_count += list->is_ambiguous;
    if (*attempt_count < UINT8_MAX) ++*attempt_count;
    if (list->count > 0 && gnaw_may_be_checksum(log, comparison))
      gnaw_watch_cmp_site(&state->observers->cmp, comparison->site);
    for (uint32_t j = 0; j < list->count; j++)
      add_unique_patch(stage, &list->patches[j], state->execution_count << 32);
  }
  return ambiguous_count;
}

static uint64_t hash_covered_edges(struct gnaw_fuzzer_state *state) {
  struct gnaw_feedback_result *feedback = &state->last.feedback;
  gnaw_list_result_hits(&state->feedback, &state->observers->edges, feedback);
  uint64_t hash = 0;
  for (uint32_t i = 0; i < feedback->hit_count; i++)
    hash = hash * 0x9e3779b97f4a7c15U + feedback->hits[i].edge + 1;
  return hash;
}

static void observe_log(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_slice bytes = gnaw_get_draw_content(&stage->trace, &stage->trace.draws[stage->draw]);
  uint32_t ambiguous_count = collect_patches(stage, state);
  stage->phase = stage->patches.count > 0 ? GNAW_PATCH_APPLYING : GNAW_PATCH_IDLE;
  if (stage->is_colorized || ambiguous_count < MIN_AMBIGUOUS_COMPARISONS ||
      gnaw_is_mostly_text(bytes) || !gnaw_is_origin_enabled(state, GNAW_FROM_COLORIZATION))
    stage->is_colorized = true;
  else
    stage->coverage_hash = hash_covered_edges(state);
}

/* Ranges are tried in breadth-first order, and one that changes the coverage is split in two. */
static void observe_colorization(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_colorize_range range = stage->ranges[stage->next_range++];
  const struct gnaw_trace *trace = state->last.trace;
  if (trace->choices_size == stage->trace.choices_size &&
      trace->draw_count == stage->trace.draw_count &&
      trace->draws[stage->draw].kind == stage->trace.draws[stage->draw].kind &&
      trace->draws[stage->draw].value == stage->trace.draws[stage->draw].value &&
      hash_covered_edges(state) == stage->coverage_hash) {
    gnaw_copy_trace(&stage->trace, trace);
  } else if (range.end - range.start > 1) {
    uint32_t middle = range.start + (range.end - range.start) / 2;
    stage->ranges[stage->range_count++] = (struct gnaw_colorize_range){range.start, middle};
    stage->ranges[stage->range_count++] = (struct gnaw_colorize_range){middle, range.end};
  }
  if (stage->next_range == GNAW_MIN(stage->range_count, MAX_COLORIZE_EXECUTIONS))
    stage->phase = GNAW_PATCH_LOGGING;
}

static void start_colorization(struct gnaw_patch_stage *stage) {
  constexpr uint32_t INITIAL_RANGE_COUNT = 8;
  static_assert(INITIAL_RANGE_COUNT + 2 * MAX_COLORIZE_EXECUTIONS <= GNAW_MAX_COLORIZE_RANGES);
  uint64_t size = stage->trace.draws[stage->draw].value;
  for (uint32_t i = 0; i < INITIAL_RANGE_COUNT; i++)
    stage->ranges[i] =
        (struct gnaw_colorize_range){(uint32_t)(size * i / INITIAL_RANGE_COUNT),
                                     (uint32_t)(size * (i + 1) / INITIAL_RANGE_COUNT)};
  stage->range_count = INITIAL_RANGE_COUNT;
  stage->next_range = 0;
  stage->is_colorized = true;
  stage->phase = GNAW_PATCH_COLORIZING;
}

void gnaw_observe_patch_input(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state) {
  if (stage->phase == GNAW_PATCH_LOGGING) {
    observe_log(stage, state);
  } else if (stage->phase == GNAW_PATCH_COLORIZING) {
    observe_colorization(stage, state);
  } else {
    const struct gnaw_cmp_string *bytes = &stage->patches.items[--stage->patches.count].bytes;
    if (state->last.feedback.has_new_edge && bytes->size > 1)
      gnaw_add_ring_token(&state->metadata->successful_tokens,
                          (struct gnaw_slice){bytes->data, bytes->size});
    if (stage->patches.count > 0) return;
    stage->phase = GNAW_PATCH_IDLE;
    if (!stage->is_colorized) start_colorization(stage);
  }
}
