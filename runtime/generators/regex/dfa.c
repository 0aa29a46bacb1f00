/* The subset construction, one state at a time. */
#include "generators/regex/dfa.h"

#include "base/hash_map.h"
#include "base/random.h"
#include "generators/regex/lookaround.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t STATE_SLOT_COUNT = 1 << 15;
constexpr size_t STATE_STORAGE_SIZE = 8 << 20;

/* Mapped pages, so that no leak checker or malloc limit attributes a state to the case. */
static struct dfa_state_cache {
  size_t state_count, used_size;
  uint64_t generation, last_automaton_id;
  struct gnaw_hash_slot slots[STATE_SLOT_COUNT];
  alignas(struct gnaw_dfa_state) uint8_t storage[STATE_STORAGE_SIZE];
} *dfa_state_cache;

static void begin_closure(struct gnaw_dfa *dfa) {
  dfa->closure_size = 0;
  if (++dfa->visit != 0) return;
  memset(dfa->visits, 0, dfa->nfa.nodes.count * sizeof *dfa->visits);
  dfa->visit = 1;
}

static void add_to_closure(struct gnaw_dfa *dfa, uint32_t node) {
  if (dfa->visits[node] == dfa->visit || dfa->nfa.nodes.items[node].distance == GNAW_UNREACHABLE)
    return;
  dfa->visits[node] = dfa->visit;
  dfa->closure[dfa->closure_size++] = node;
}

/* Follows and removes the splits. Returns a hash of the remaining nodes that ignores their order.
 */
static uint64_t finish_closure(struct gnaw_dfa *dfa) {
  uint64_t hash = gnaw_mix_bits(~dfa->id);
  uint32_t member_count = 0;
  for (uint32_t i = 0; i < dfa->closure_size; i++) {
    uint32_t index = dfa->closure[i];
    const struct gnaw_nfa_node *node = &dfa->nfa.nodes.items[index];
    if (node->kind == GNAW_NFA_SPLIT) {
      add_to_closure(dfa, node->next);
      add_to_closure(dfa, node->operand);
    } else {
      dfa->closure[member_count++] = index;
      hash += gnaw_mix_bits(index + 1);
    }
  }
  dfa->closure_size = member_count;
  return hash;
}

static bool is_state_of_closure(const struct gnaw_dfa *dfa, const struct gnaw_dfa_state *state) {
  if (state->automaton_id != dfa->id || state->member_count != dfa->closure_size) return false;
  for (uint32_t i = 0; i < state->member_count; i++)
    if (dfa->visits[state->members[i]] != dfa->visit) return false;
  return true;
}

static void compute_transitions(const struct gnaw_nfa *nfa, struct gnaw_dfa_state *state) {
  for (size_t i = 0; i < nfa->class_count; i++)
    state->transitions[i] = (struct gnaw_dfa_transition){.distance = GNAW_UNREACHABLE};
  for (uint32_t member = 0; member < state->member_count; member++) {
    const struct gnaw_nfa_node *node = &nfa->nodes.items[state->members[member]];
    state->distance = GNAW_MIN(state->distance, node->distance);
    if (node->kind != GNAW_NFA_SET) continue;
    uint32_t hash = (uint32_t)gnaw_mix_bits(node->next + 1);
    for (size_t i = 0; i < nfa->class_count; i++) {
      if (!gnaw_is_class_in_set(nfa, node->operand, i)) continue;
      state->transitions[i].distance = GNAW_MIN(state->transitions[i].distance, node->distance - 1);
      state->transitions[i].target_hash += hash;
    }
  }
}

static void list_moves(const struct gnaw_dfa *dfa, struct gnaw_dfa_state *state, uint16_t *moves) {
  const uint16_t *classes = dfa->nfa.interval_classes;
  for (size_t interval = 0; interval < dfa->nfa.intervals.count; interval++) {
    if (state->transitions[classes[interval]].distance == GNAW_UNREACHABLE) continue;
    moves[state->move_count++] = (uint16_t)interval;
    if (interval < GNAW_ASCII_INTERVAL_COUNT) state->ascii_count++;
  }
  for (size_t i = 0; i < state->move_count; i++)
    if (i == 0 || state->transitions[classes[moves[i]]].target_hash !=
                      state->transitions[classes[moves[i - 1]]].target_hash)
      moves[state->move_count + state->branch_count++] = moves[i];
  for (size_t i = state->move_count; i-- > 0;)
    if (gnaw_get_next_distance(dfa, state, moves[i]) < state->distance)
      state->shortest_move = moves[i];
  state->moves = moves;
}

/* Returns the state of the nodes that have been added to the closure. */
static struct gnaw_dfa_state *intern_dfa_state(struct gnaw_dfa *dfa) {
  struct dfa_state_cache *cache = dfa_state_cache;
  uint64_t key = finish_closure(dfa);
  struct gnaw_hash_slot *slot = gnaw_find_hash_slot(cache->slots, STATE_SLOT_COUNT, key);
  struct gnaw_dfa_state *state = (void *)(uintptr_t)slot->value;
  if (state && is_state_of_closure(dfa, state)) return state;

  size_t members_offset = sizeof *state + dfa->nfa.class_count * sizeof *state->transitions;
  size_t moves_offset = members_offset + dfa->closure_size * sizeof *state->members;
  size_t max_size = moves_offset + 2 * dfa->nfa.intervals.count * sizeof *state->moves;
  if (2 * cache->state_count >= STATE_SLOT_COUNT ||
      max_size > STATE_STORAGE_SIZE - cache->used_size) {
    memset(cache->slots, 0, sizeof cache->slots);
    cache->state_count = cache->used_size = 0;
    cache->generation++;
    slot = gnaw_find_hash_slot(cache->slots, STATE_SLOT_COUNT, key);
  }
  uint8_t *block = cache->storage + cache->used_size;
  uint32_t *members = (void *)(block + members_offset);
  for (uint32_t i = 0; i < dfa->closure_size; i++) members[i] = dfa->closure[i];
  state = (void *)block;
  *state = (struct gnaw_dfa_state){.automaton_id = dfa->id,
                                   .distance = GNAW_UNREACHABLE,
                                   .member_count = dfa->closure_size,
                                   .members = members};
  compute_transitions(&dfa->nfa, state);
  list_moves(dfa, state, (void *)(block + moves_offset));
  size_t size = moves_offset + (size_t)(state->move_count + state->branch_count) * sizeof(uint16_t);
  cache->used_size += (size + 7) & ~(size_t)7;
  cache->state_count++;
  *slot = (struct gnaw_hash_slot){key, (uintptr_t)state};
  return state;
}

struct gnaw_dfa_state *gnaw_get_start_state(struct gnaw_dfa *dfa) {
  if (dfa->start && dfa->start_generation == dfa_state_cache->generation) return dfa->start;
  begin_closure(dfa);
  add_to_closure(dfa, dfa->nfa.start);
  dfa->start = intern_dfa_state(dfa);
  dfa->start_generation = dfa_state_cache->generation;
  return dfa->start;
}

struct gnaw_dfa_state *gnaw_build_next_state(struct gnaw_dfa *dfa, struct gnaw_dfa_state *state,
                                             size_t class_index) {
  begin_closure(dfa);
  for (uint32_t i = 0; i < state->member_count; i++) {
    const struct gnaw_nfa_node *node = &dfa->nfa.nodes.items[state->members[i]];
    if (node->kind == GNAW_NFA_SET && gnaw_is_class_in_set(&dfa->nfa, node->operand, class_index))
      add_to_closure(dfa, node->next);
  }
  uint64_t generation = dfa_state_cache->generation;
  struct gnaw_dfa_state *target = intern_dfa_state(dfa);
  if (generation == dfa_state_cache->generation) state->transitions[class_index].target = target;
  return target;
}

/* Nested counts such as (.{0,99}){0,99} make states so large that one draw would exceed the case's
 * timeout. This estimates the cost of a long text, by a walk that is the same in every process. */
static bool is_too_ambiguous(struct gnaw_dfa *dfa) {
  constexpr size_t MIN_COSTLY_NODES = 2000;
  constexpr size_t WALK_LENGTH = 1000;
  constexpr size_t MAX_MEMBER_TOTAL = 1 << 20;
  if (dfa->nfa.nodes.count < MIN_COSTLY_NODES) return false;
  struct gnaw_hash_map visited = {};
  struct gnaw_random random = {};
  struct gnaw_dfa_state *state = gnaw_get_start_state(dfa);
  size_t member_total = 0;
  for (size_t i = 0; i < WALK_LENGTH && state->move_count && member_total <= MAX_MEMBER_TOTAL;
       i++) {
    uint64_t key = gnaw_hash_bytes(state->members, state->member_count * sizeof *state->members);
    if (!gnaw_get_map_value(&visited, key)) member_total += state->member_count;
    gnaw_set_map_value(&visited, key, 1);
    state = gnaw_get_next_state(dfa, state,
                                state->moves[gnaw_get_random_bits(&random) % state->move_count]);
  }
  gnaw_free_hash_map(&visited);
  return member_total > MAX_MEMBER_TOTAL;
}

static const char *initialize_dfa(struct gnaw_dfa *dfa, const struct gnaw_regex_tree *tree) {
  struct gnaw_nfa *nfa = &dfa->nfa;
  if (!gnaw_build_nfa(nfa, tree))
    return "is too large (the limits are 100000 nodes and 8192 character ranges); lower its "
           "counts, or draw it in parts";
  if (!gnaw_eliminate_lookarounds(nfa))
    return "is too large once its lookarounds and anchors are expanded; lower its counts, or check "
           "a lookaround with GNAW_ASSUME";
  gnaw_compute_nfa_distances(nfa);
  if (nfa->nodes.items[nfa->start].distance == GNAW_UNREACHABLE)
    return "matches no whole string of UTF-8 without NUL";
  dfa->closure = gnaw_allocate(2 * nfa->nodes.count, sizeof *dfa->closure);
  dfa->visits = dfa->closure + nfa->nodes.count;
  if (is_too_ambiguous(dfa))
    return "is too large, because its nested counts can split a text in too many ways; lower them";
  return nullptr;
}

struct gnaw_dfa *gnaw_create_dfa(const struct gnaw_regex_tree *tree, const char **error) {
  if (!dfa_state_cache) dfa_state_cache = gnaw_map_pages(sizeof *dfa_state_cache, GNAW_PRIVATE);
  struct gnaw_dfa *dfa = gnaw_allocate(1, sizeof *dfa);
  dfa->id = ++dfa_state_cache->last_automaton_id;
  *error = initialize_dfa(dfa, tree);
  if (!*error) return dfa;
  gnaw_free_dfa(dfa);
  return nullptr;
}

void gnaw_free_dfa(struct gnaw_dfa *dfa) {
  gnaw_free_nfa(&dfa->nfa);
  free(dfa->closure);
  free(dfa);
}

size_t gnaw_measure_dfa(const struct gnaw_dfa *dfa) {
  const struct gnaw_nfa *nfa = &dfa->nfa;
  return sizeof *dfa + nfa->nodes.count * (sizeof *nfa->nodes.items + 2 * sizeof *dfa->closure) +
         nfa->intervals.count * (sizeof *nfa->intervals.items + sizeof *nfa->interval_classes) +
         nfa->set_bitmaps.count;
}
