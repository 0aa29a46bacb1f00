#include "search/fuzzer.h"

#include "search/cost.h"
#include "search/stages/byte_stages.h"
#include "search/stages/fault_sweep.h"
#include "search/stages/generate.h"
#include "search/stages/import.h"
#include "search/stages/mutate.h"
#include "search/stages/solve.h"
#include "search/stages/swarm.h"

#include <stdlib.h>

struct gnaw_fuzzer {
  struct gnaw_fuzzer_state state;
  struct gnaw_candidate candidate;
  bool has_candidate, owns_metadata, may_read_clock;
  struct gnaw_cost_model cost_model;
  struct gnaw_origin_statistics statistics[GNAW_ORIGIN_COUNT];
  struct gnaw_generate_stage generate;
  struct gnaw_swarm_stage swarm;
  struct gnaw_import_stage import;
  struct gnaw_fault_stage faults;
  struct gnaw_mutate_stage mutate;
  struct gnaw_random_provider provider;
  struct gnaw_byte_stages bytes;
  struct gnaw_solve_stage solve;
  struct gnaw_dictionary dictionary;
  bool is_site_in_dictionary[GNAW_CMP_SITE_COUNT];
};

struct gnaw_search_metadata *gnaw_create_search_metadata(enum gnaw_sharing sharing) {
  return gnaw_map_pages(sizeof(struct gnaw_search_metadata), sharing);
}

void gnaw_free_search_metadata(struct gnaw_search_metadata *metadata) {
  gnaw_unmap_pages(metadata, sizeof *metadata);
}

struct gnaw_fuzzer *gnaw_create_fuzzer(const struct gnaw_fuzzer_config *config) {
  /* On the heap, because a leak checker must find the pointers in it. */
  struct gnaw_fuzzer *fuzzer = gnaw_allocate(1, sizeof *fuzzer);
  struct gnaw_fuzzer_state *state = &fuzzer->state;
  state->observers = config->observers;
  gnaw_reset_observers(state->observers);
  state->observers->user.is_enabled = true;
  state->shared_corpus = config->shared_corpus;
  fuzzer->may_read_clock = config->may_read_clock;
  fuzzer->owns_metadata = !config->metadata;
  state->metadata = config->metadata ? config->metadata : gnaw_create_search_metadata(GNAW_PRIVATE);
  state->disabled_origins = gnaw_parse_origin_names(config->disabled_mutators);
  state->scheduler.corpus = &state->corpus;
  state->context.dictionary = &fuzzer->dictionary;
  gnaw_parse_dictionary(&fuzzer->dictionary, config->dictionary);
  gnaw_init_random_provider(&fuzzer->provider, &state->context);
  if (config->max_draws) fuzzer->provider.max_draws = config->max_draws;
  state->mutation = (struct gnaw_mutation){.context = &state->context,
                                           .provider = &fuzzer->provider,
                                           .model = gnaw_create_draw_model(&fuzzer->provider)};
  fuzzer->generate.can_use_provider = config->can_use_provider;
  fuzzer->generate.case_number = config->first_case_number;
  gnaw_init_mutate_stage(&fuzzer->mutate, state);
  gnaw_init_solve_stage(&fuzzer->solve, state);
  gnaw_init_byte_stages(&fuzzer->bytes, state);
  for (unsigned i = 0; i < GNAW_ORIGIN_COUNT; i++)
    fuzzer->statistics[i].name = gnaw_get_origin_name(i);
  return fuzzer;
}

void gnaw_free_fuzzer(struct gnaw_fuzzer *fuzzer) {
  struct gnaw_fuzzer_state *state = &fuzzer->state;
  gnaw_set_cmp_mode(&state->observers->cmp, GNAW_CMP_OFF);
  state->observers->user.is_enabled = false;
  gnaw_free_byte_stages(&fuzzer->bytes, state);
  gnaw_free_solve_stage(&fuzzer->solve, state);
  gnaw_free_mutate_stage(&fuzzer->mutate, state);
  gnaw_free_swarm_stage(&fuzzer->swarm);
  gnaw_free_fault_stage(&fuzzer->faults);
  gnaw_free_import_stage(&fuzzer->import);
  gnaw_free_draw_model(state->mutation.model);
  gnaw_free_structure(&state->mutation.parent_cache.structure);
  gnaw_free_structure(&state->mutation.donor_cache.structure);
  gnaw_free_random_provider(&fuzzer->provider);
  gnaw_free_dictionary(&fuzzer->dictionary);
  gnaw_free_favored_set(&state->favored);
  gnaw_free_edge_scheduler(&state->scheduler);
  gnaw_free_corpus(&state->corpus);
  gnaw_free_feedback(&state->feedback);
  if (fuzzer->owns_metadata) gnaw_free_search_metadata(state->metadata);
  free(fuzzer);
}

void gnaw_seed_fuzzer(struct gnaw_fuzzer *fuzzer, uint64_t seed) {
  fuzzer->state.context.random.state = gnaw_mix_bits(seed);
}

/* The stages in order of priority. The first three continue from the last execution. */
static void write_candidate(struct gnaw_fuzzer *fuzzer, struct gnaw_candidate *candidate) {
  struct gnaw_fuzzer_state *state = &fuzzer->state;
  if (gnaw_write_sorted_input(&fuzzer->mutate, state, candidate) ||
      gnaw_write_local_solver_input(&fuzzer->solve, state, candidate) ||
      gnaw_write_checksum_input(&fuzzer->bytes.checksum, state, candidate))
    return;
  candidate->out.size = 0;
  if (gnaw_write_imported_input(&fuzzer->import, state, candidate) ||
      gnaw_write_fault_input(&fuzzer->faults, state, candidate) ||
      gnaw_write_maximal_input(&fuzzer->generate, state, candidate) ||
      gnaw_write_byte_input(&fuzzer->bytes, state, candidate) ||
      gnaw_write_swarm_input(&fuzzer->swarm, state, fuzzer->generate.can_use_provider, candidate) ||
      gnaw_write_queued_solver_input(&fuzzer->solve, state, candidate) ||
      gnaw_write_generated_input(&fuzzer->generate, state, candidate))
    return;
  struct gnaw_favored_input *parent = gnaw_select_mutation_parent(&fuzzer->mutate, state);
  if (parent && gnaw_write_favored_solver_input(&fuzzer->solve, state, parent, candidate)) return;
  gnaw_write_mutated_input(&fuzzer->mutate, state, candidate);
  gnaw_plan_local_solve(&fuzzer->solve, state, parent, candidate);
}

struct gnaw_provider *gnaw_write_next_input(struct gnaw_fuzzer *fuzzer,
                                            struct gnaw_byte_writer *out) {
  fuzzer->state.context.donor = nullptr;
  fuzzer->candidate = (struct gnaw_candidate){.out = *out, .cmp_mode = GNAW_CMP_DISTANCES};
  write_candidate(fuzzer, &fuzzer->candidate);
  fuzzer->has_candidate = true;
  out->size = fuzzer->candidate.provider ? 0 : fuzzer->candidate.out.size;
  return fuzzer->candidate.provider;
}

void gnaw_begin_execution(struct gnaw_fuzzer *fuzzer) {
  struct gnaw_cmp_observer *cmp = &fuzzer->state.observers->cmp;
  bool has_only_bytes = fuzzer->bytes.has_byte_draw && !fuzzer->bytes.has_other_draws;
  if (!fuzzer->has_candidate)
    fuzzer->candidate = (struct gnaw_candidate){
        .origin = GNAW_FROM_DRIVER, .cmp_mode = has_only_bytes ? GNAW_CMP_OFF : GNAW_CMP_DISTANCES};
  fuzzer->has_candidate = false;
  /* Logging would count as time of the program. */
  gnaw_start_measuring_cost(&fuzzer->cost_model, fuzzer->state.observers,
                            fuzzer->may_read_clock && fuzzer->bytes.has_byte_draw &&
                                !gnaw_is_small_program(&fuzzer->state) &&
                                fuzzer->candidate.cmp_mode <= GNAW_CMP_DISTANCES);
  gnaw_start_cmp_observer(cmp, fuzzer->candidate.cmp_mode);
}

/* Adds the constant of each site in the log, once. */
static void add_logged_constants(struct gnaw_fuzzer *fuzzer, const struct gnaw_cmp_log *log) {
  struct gnaw_dictionary *dictionary = &fuzzer->dictionary;
  for (const struct gnaw_comparison *cmp = log->comparisons; cmp < log->comparisons + log->count;
       cmp++) {
    if (cmp->hit_index > 0 || fuzzer->is_site_in_dictionary[cmp->site]) continue;
    fuzzer->is_site_in_dictionary[cmp->site] = true;
    if (cmp->operands == GNAW_CONSTANT_FIRST) {
      gnaw_add_dictionary_number(dictionary, cmp->a);
      if (cmp->size > 1)
        gnaw_add_dictionary_number(dictionary, (uint64_t)gnaw_sign_extend(cmp->a, cmp->size));
    } else if (cmp->operands == GNAW_TWO_STRINGS) {
      const struct gnaw_cmp_string *string = &log->strings[cmp->a];
      gnaw_add_ring_token(&dictionary->auto_tokens,
                          (struct gnaw_slice){string->data, string->size});
    }
  }
}

static void update_corpus(struct gnaw_fuzzer *fuzzer) {
  struct gnaw_fuzzer_state *state = &fuzzer->state;
  struct gnaw_execution *last = &state->last;
  struct gnaw_feedback_result *feedback = &last->feedback;
  unsigned origin = last->candidate.origin;
  bool is_typed = !gnaw_is_byte_origin(origin);
  feedback->is_interesting |= is_typed && feedback->has_new_cmp_feature;
  if ((feedback->is_interesting || feedback->user.improved_scores || origin == GNAW_FROM_IMPORT) &&
      gnaw_save_last_execution(state))
    gnaw_add_recent_entry(&state->corpus, last->entry);
  uint32_t edge_count = state->observers->edges.edge_count;
  if (edge_count > 0 && state->execution_count % 32 == 0) {
    gnaw_list_result_hits(&state->feedback, &state->observers->edges, feedback);
    gnaw_count_edge_hits(&state->scheduler, feedback->hits, feedback->hit_count);
  } else if (edge_count > 0 && is_typed &&
             (edge_count < 1024 || state->execution_count % (1 + edge_count / 1024) == 0)) {
    gnaw_list_result_hits(&state->feedback, &state->observers->edges, feedback);
  }
  if (is_typed || feedback->is_interesting || feedback->user.improved_scores)
    last->has_set_record = gnaw_update_favored_set(
        &state->favored, &state->context.random,
        &(struct gnaw_favored_update){.trace = last->trace,
                                      .feedback = feedback,
                                      .observers = state->observers,
                                      .execution_number = state->execution_count,
                                      .is_valid = last->is_valid,
                                      .is_walk_step = last->candidate.is_walk_step,
                                      .are_discards_common = gnaw_are_discards_common(state),
                                      .is_solver_find =
                                          gnaw_has_solver_feature(&fuzzer->solve, last)});
}

enum gnaw_novelty gnaw_end_execution(struct gnaw_fuzzer *fuzzer, const struct gnaw_trace *trace,
                                     enum gnaw_validity validity) {
  struct gnaw_fuzzer_state *state = &fuzzer->state;
  struct gnaw_execution *last = &state->last;
  struct gnaw_cmp_observer *cmp = &state->observers->cmp;
  gnaw_set_cmp_mode(cmp, GNAW_CMP_OFF);

  last->candidate = fuzzer->candidate;
  last->trace = trace;
  last->is_valid = validity == GNAW_INPUT_VALID;
  last->cost =
      gnaw_finish_measuring_cost(&fuzzer->cost_model, state->observers, trace->choices_size);
  last->has_set_record = false;
  state->discard_rate += (last->is_valid ? 0 : 65536 / 256) - state->discard_rate / 256;
  if (validity == GNAW_INPUT_REJECTED) {
    last->feedback = (struct gnaw_feedback_result){
        .user = gnaw_finalize_user_feedback(&state->observers->user, false)};
  } else {
    gnaw_evaluate_execution(&state->feedback, state->observers, last->is_valid, &last->feedback);
    update_corpus(fuzzer);
  }
  const struct gnaw_feedback_result *feedback = &last->feedback;
  bool has_found =
      feedback->is_interesting || last->has_set_record || feedback->user.improved_scores;
  if (has_found) state->last_find = state->execution_count;
  struct gnaw_origin_statistics *statistics = &fuzzer->statistics[last->candidate.origin];
  statistics->try_count++;
  statistics->find_count += has_found;
  statistics->cost += last->cost;
  add_logged_constants(fuzzer, &cmp->log);

  gnaw_observe_for_generation(&fuzzer->generate, state);
  if (state->observers->edges.edge_count > 0) gnaw_observe_for_swarm(&fuzzer->swarm, state);
  gnaw_observe_for_mutation(&fuzzer->mutate, state);
  if (cmp->has_records || last->candidate.origin != GNAW_FROM_PROVIDER)
    gnaw_observe_for_solver(&fuzzer->solve, state);
  gnaw_observe_for_faults(&fuzzer->faults, state);
  gnaw_observe_for_byte_stages(&fuzzer->bytes, state);
  gnaw_observe_for_import(&fuzzer->import, state);
  gnaw_release_entry(&state->corpus, last->entry);
  last->entry = nullptr;
  state->execution_count++;

  if (feedback->has_new_coverage && !feedback->is_new_only_among_valid) return GNAW_NEW_COVERAGE;
  return feedback->has_new_coverage || feedback->user.has_new_state ||
                 feedback->user.improved_scores
             ? GNAW_NEW_WITHOUT_COVERAGE
             : GNAW_NOTHING_NEW;
}

struct gnaw_search_progress gnaw_get_fuzzer_progress(const struct gnaw_fuzzer *fuzzer) {
  return (struct gnaw_search_progress){fuzzer->state.feedback.covered_edge_count,
                                       fuzzer->state.corpus.entry_count};
}

bool gnaw_is_edge_covered(const struct gnaw_fuzzer *fuzzer, uint32_t edge) {
  const struct gnaw_feedback *feedback = &fuzzer->state.feedback;
  return edge < feedback->edge_capacity && feedback->known_buckets[0][edge] != 0;
}

const struct gnaw_origin_statistics *gnaw_get_origin_statistics(const struct gnaw_fuzzer *fuzzer,
                                                                unsigned index) {
  return index < GNAW_ORIGIN_COUNT ? &fuzzer->statistics[index] : nullptr;
}
