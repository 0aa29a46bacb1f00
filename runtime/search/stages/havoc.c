#include "search/stages/havoc.h"

#include "mutator/text_syntax.h"

#include <string.h>

constexpr uintptr_t MAX_BLOCK_CODE_SIZE = 128;
constexpr uint32_t MAX_BATCH_EXECUTIONS = 128;
constexpr int64_t MAX_BATCH_COST = 200'000;
/* A mutant may always be this long, or a quarter longer than its parent. */
constexpr size_t DEFAULT_MAX_MUTANT_SIZE = 4096;

void gnaw_init_havoc_stage(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state) {
  gnaw_init_byte_mutator_weights(&stage->weights[false], false);
  gnaw_init_byte_mutator_weights(&stage->weights[true], true);
  stage->mutation.context = &state->context;
  stage->mutation.successful_tokens = &state->metadata->successful_tokens;
  stage->mutation.program_strings = &stage->program_strings;
}

static uint8_t *get_crash_count(const struct gnaw_fuzzer_state *state,
                                const struct gnaw_corpus_entry *entry) {
  return &state->metadata->crash_counts[entry->hash % sizeof state->metadata->crash_counts];
}

static void release_parent(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state) {
  if (!stage->parent) return;
  uint8_t *crash_count = get_crash_count(state, stage->parent);
  if (*crash_count > 0) --*crash_count;
  gnaw_release_entry(&state->corpus, stage->parent);
  stage->parent = nullptr;
}

void gnaw_free_havoc_stage(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state) {
  release_parent(stage, state);
  gnaw_release_entry(&state->corpus, stage->donor);
  gnaw_free_program_strings(&stage->program_strings);
}

/* A random entry that is still some edge's input, with a bias toward recent ones; or nullptr. */
static struct gnaw_corpus_entry *select_recent_input(struct gnaw_fuzzer_state *state) {
  struct gnaw_random *random = &state->context.random;
  uint32_t count = gnaw_count_recent_entries(&state->corpus);
  if (count == 0) return nullptr;
  struct gnaw_corpus_entry *entry = gnaw_get_recent_entry(
      &state->corpus, gnaw_get_random_below(random, gnaw_get_random_below(random, count) + 1));
  return entry->feature_count > 0 ? entry : nullptr;
}

static struct gnaw_corpus_entry *select_havoc_parent(struct gnaw_havoc_stage *stage,
                                                     struct gnaw_fuzzer_state *state) {
  struct gnaw_random *random = &state->context.random;
  stage->target_edge = UINT32_MAX;
  if (gnaw_one_in(random, 4)) return select_recent_input(state);
  struct gnaw_covered_edge *edge = gnaw_select_rare_edge(&state->scheduler, random, 24);
  if (!edge) return nullptr;
  edge->selection_count++;
  struct gnaw_corpus_entry *entry = gnaw_select_edge_input(edge, random);
  stage->target_edge = (uint32_t)(edge - state->scheduler.covered.items);
  return entry;
}

struct gnaw_corpus_entry *gnaw_advance_havoc_parent(struct gnaw_havoc_stage *stage,
                                                    struct gnaw_fuzzer_state *state) {
  if (stage->parent && stage->remaining_executions > 0 && stage->remaining_cost > 0) return nullptr;
  release_parent(stage, state);
  for (int attempt = 0; attempt < 16; attempt++) {
    struct gnaw_corpus_entry *entry = select_havoc_parent(stage, state);
    if (!entry || !entry->byte_draw) continue;
    /* Each crash costs a restart, so it makes the same parent four times less likely. */
    uint8_t *crash_count = get_crash_count(state, entry);
    if (*crash_count > 0 &&
        !gnaw_one_in(&state->context.random, UINT64_C(1) << 2 * GNAW_MIN(*crash_count, 5)))
      continue;
    /* An expensive input is selected as often as its cost allows. */
    if (entry->cost > MAX_BATCH_COST &&
        gnaw_get_random_below(&state->context.random, entry->cost) > MAX_BATCH_COST && attempt < 15)
      continue;
    if (*crash_count < UINT8_MAX) ++*crash_count;
    stage->remaining_executions = MAX_BATCH_EXECUTIONS;
    stage->remaining_cost = MAX_BATCH_COST;
    stage->is_text = gnaw_is_mostly_text(gnaw_get_entry_bytes(entry));
    return stage->parent = gnaw_retain_entry(entry);
  }
  return nullptr;
}

static void select_havoc_donor(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state) {
  static const struct gnaw_gap_list no_gaps;
  struct gnaw_random *random = &state->context.random;
  struct gnaw_covered_edge *edge = gnaw_select_rare_edge(&state->scheduler, random, 3);
  gnaw_release_entry(&state->corpus, stage->donor);
  stage->donor =
      gnaw_retain_entry(edge && edge->smallest->byte_draw ? edge->smallest : stage->parent);
  stage->mutation.donor = gnaw_get_entry_bytes(stage->donor);
  stage->mutation.donor_gaps = &stage->donor->gaps;
  if (stage->mutation.donor.size > 0) return;
  stage->mutation.donor = (struct gnaw_slice){(const uint8_t *)"a", 1};
  stage->mutation.donor_gaps = &no_gaps;
}

static void apply_mutator_stack(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_random *random = &state->context.random;
  struct gnaw_weight_table *weights = &stage->weights[stage->is_text];
  static const uint8_t depths[] = {1, 1, 1, 1, 2, 2, 3, 4, 4, 6, GNAW_MAX_HAVOC_STACK};
  uint32_t depth = depths[gnaw_get_random_below(random, stage->mutation.bytes.size > 256 ? 11 : 8)];
  stage->stack_size = stage->mutation.used_token_count = 0;
  stage->mutation.last_offset = SIZE_MAX;
  for (int attempt = 0; stage->stack_size < depth && attempt < 32; attempt++) {
    unsigned index = gnaw_select_by_weight(weights, random);
    if (gnaw_apply_byte_mutator(index, &stage->mutation))
      stage->stack[stage->stack_size++] = (uint8_t)index;
  }
}

static void collect_module_strings(struct gnaw_havoc_stage *stage,
                                   const struct gnaw_counter_module *module) {
  uintptr_t start = UINTPTR_MAX, end = 0;
  for (uint32_t i = 0; module->pcs && i < module->edge_count; i++) {
    /* A constructor that the linker has moved to .text.startup lies before the engine's code. */
    if (module->pcs[i].flags & 1) continue;
    start = GNAW_MIN(start, module->pcs[i].pc);
    end = GNAW_MAX(end, module->pcs[i].pc + MAX_BLOCK_CODE_SIZE);
  }
  gnaw_collect_program_strings(&stage->program_strings, module->counters, start, end);
}

/* A short string that newly covered code loads may be a keyword that it compares by hand. */
static void update_program_strings(struct gnaw_havoc_stage *stage,
                                   struct gnaw_fuzzer_state *state) {
  const struct gnaw_edge_observer *edges = &state->observers->edges;
  const struct gnaw_program_strings *strings = &stage->program_strings;
  for (; stage->scanned_module_count < edges->module_count; stage->scanned_module_count++) {
    /* A later module with no PC table is a second set of counters in the executable. */
    const struct gnaw_counter_module *module = &edges->modules[stage->scanned_module_count];
    if (module == edges->modules || module->pcs) collect_module_strings(stage, module);
  }
  while (stage->scanned_edge_count < state->scheduler.covered.count) {
    uint32_t edge = state->scheduler.covered.items[stage->scanned_edge_count++].edge;
    const struct gnaw_counter_module *module = gnaw_get_counter_module(edges, edge);
    if (!module->pcs) continue;
    uintptr_t pc = module->pcs[edge - module->first_edge].pc;
    for (size_t i = gnaw_find_string_reference(strings, pc);
         i < strings->references.count &&
         strings->references.items[i].pc < pc + MAX_BLOCK_CODE_SIZE;
         i++) {
      struct gnaw_slice string = strings->references.items[i].string;
      if (string.size <= 16 || !memchr(string.data, ' ', string.size))
        gnaw_add_ring_token(&state->context.dictionary->auto_tokens, string);
    }
  }
}

bool gnaw_write_havoc_input(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state,
                            struct gnaw_candidate *candidate) {
  if (!stage->parent) return false;
  update_program_strings(stage, state);
  select_havoc_donor(stage, state);
  const struct gnaw_trace *trace = &stage->parent->trace;
  const struct gnaw_draw *draw =
      &trace->draws[gnaw_get_random_below(&state->context.random, trace->draw_count)];
  if (!gnaw_is_byte_draw(trace, draw)) draw = stage->parent->byte_draw;
  size_t index = (size_t)(draw - trace->draws);
  struct gnaw_slice content = gnaw_get_draw_content(trace, draw);
  struct gnaw_byte_mutation *mutation = &stage->mutation;
  gnaw_write_draws(&candidate->out, trace, 0, index);
  mutation->trace = trace;
  mutation->draw = draw;
  mutation->gaps = &stage->parent->gaps;
  mutation->bytes = gnaw_begin_string(&candidate->out);
  size_t max_size = GNAW_MAX(DEFAULT_MAX_MUTANT_SIZE, content.size + content.size / 4);
  mutation->bytes.capacity = GNAW_MIN(mutation->bytes.capacity, max_size);
  gnaw_write_bytes(&mutation->bytes, content.data, content.size);
  apply_mutator_stack(stage, state);
  gnaw_end_string(&candidate->out, &mutation->bytes);
  gnaw_write_draws(&candidate->out, trace, index + 1, trace->draw_count);
  candidate->origin = GNAW_FROM_HAVOC;
  candidate->cmp_mode = GNAW_CMP_OFF;
  return true;
}

/* Whether the mutant covers the target edge, and is clearly smaller or broader than its inputs. */
static bool improves_target_edge(const struct gnaw_havoc_stage *stage,
                                 struct gnaw_fuzzer_state *state) {
  struct gnaw_execution *last = &state->last;
  const struct gnaw_covered_edge *target = &state->scheduler.covered.items[stage->target_edge];
  if (gnaw_get_hit_count(&state->observers->edges, target->edge) == 0) return false;
  uint32_t min_size = target->smallest->trace.choices_size;
  if (last->cost <= target->smallest->cost && last->trace->choices_size < min_size - min_size / 8)
    return true;
  const struct gnaw_corpus_entry *broadest = target->broadest;
  if (last->cost < broadest->cost + broadest->cost / 16) return false;
  gnaw_list_result_hits(&state->feedback, &state->observers->edges, &last->feedback);
  return gnaw_score_breadth(last->feedback.hit_count, last->cost) >
         1.1F * gnaw_score_breadth(broadest->edge_count, broadest->cost);
}

void gnaw_observe_havoc_input(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  stage->remaining_executions--;
  stage->remaining_cost -= last->cost;
  for (uint32_t i = 0; i < stage->stack_size; i++)
    gnaw_count_weighted_try(&stage->weights[stage->is_text], stage->stack[i],
                            last->feedback.has_new_edge);
  for (uint32_t i = 0; last->feedback.has_new_edge && i < stage->mutation.used_token_count; i++) {
    const struct gnaw_used_token *token = &stage->mutation.used_tokens[i];
    gnaw_add_ring_token(&state->metadata->successful_tokens, token->bytes);
    if (token->program_string != UINT32_MAX)
      GNAW_PUSH(&stage->program_strings.successful, token->program_string);
  }
  if (stage->target_edge != UINT32_MAX && last->is_valid && !last->entry &&
      improves_target_edge(stage, state))
    gnaw_save_last_execution(state);
}
