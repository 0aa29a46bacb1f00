/* A product construction. Each new node is a configuration of three parts:
 *
 * - a node of the original automaton;
 * - an obligation: a formula that the rest of the text must satisfy, from the lookaheads passed.
 * Its variable n is true if the text matches the body of a lookahead from node n on;
 * - a history: for each lookbehind, a formula over the nodes that its body can be at, having
 * started anywhere in the text so far.
 *
 * Reading a character replaces each variable with its derivative. */
#include "generators/regex/lookaround.h"

#include "generators/regex/bdd.h"

#include <stdlib.h>

constexpr size_t MAX_PRODUCT_NODES = 1 << 19;
constexpr size_t MAX_PRODUCT_WORK = 1 << 24;

typedef GNAW_VECTOR(uint32_t) product_index_list;

struct product_configuration {
  uint32_t node, obligation, history;
  uint32_t output_node;
};

struct product_builder {
  struct gnaw_nfa *nfa;
  gnaw_nfa_node_list output;
  struct gnaw_bdd_table formulas;
  GNAW_VECTOR(struct product_configuration) pending;
  /* For each history, a formula for each lookbehind, after one unused element. */
  product_index_list histories;
  size_t history_size;
  struct gnaw_hash_map output_nodes, history_indices, next_histories, next_obligations;
  uint32_t *path_conditions; /* by node, during get_closure; otherwise false */
  size_t work;
};

/* The position after a character of `class_index`. */
struct product_position {
  struct product_builder *builder;
  uint32_t history;
  size_t class_index;
};

static bool is_product_too_large(const struct product_builder *builder) {
  return builder->formulas.is_full || builder->output.count > MAX_PRODUCT_NODES ||
         builder->work > MAX_PRODUCT_WORK;
}

static uint32_t make_conjunction(struct product_builder *builder, uint32_t a, uint32_t b) {
  return gnaw_select_bdd(&builder->formulas, a, b, GNAW_BDD_FALSE);
}

static uint32_t make_disjunction(struct product_builder *builder, uint32_t a, uint32_t b) {
  return gnaw_select_bdd(&builder->formulas, a, GNAW_BDD_TRUE, b);
}

/* A lookbehind holds where its body is at its match node. Lookaheads in the body remain. */
static uint32_t substitute_lookbehind_end(void *context, uint32_t variable) {
  struct product_builder *builder = context;
  const struct gnaw_nfa_node *node = &builder->nfa->nodes.items[variable];
  builder->work++;
  if (node->is_in_lookbehind) return node->kind == GNAW_NFA_MATCH ? GNAW_BDD_TRUE : GNAW_BDD_FALSE;
  return gnaw_make_bdd_variable(&builder->formulas, variable);
}

static uint32_t get_closure(struct product_builder *builder, uint32_t start, uint32_t history);

/* Returns the condition on the rest of the text under which the lookaround `node` succeeds. */
static uint32_t evaluate_lookaround(struct product_builder *builder,
                                    const struct gnaw_nfa_node *node, uint32_t history) {
  uint32_t formula =
      node->kind == GNAW_NFA_LOOKAHEAD
          ? get_closure(builder, node->operand, history)
          : gnaw_compose_bdd(
                &builder->formulas,
                builder->histories.items[history * builder->history_size + 1 + node->operand],
                substitute_lookbehind_end, builder);
  return gnaw_select_bdd(&builder->formulas, formula, !node->is_negated, node->is_negated);
}

static void add_closure_path(struct product_builder *builder, product_index_list *worklist,
                             uint32_t node, uint32_t condition) {
  condition = make_disjunction(builder, builder->path_conditions[node], condition);
  if (condition == builder->path_conditions[node]) return;
  builder->path_conditions[node] = condition;
  GNAW_PUSH(worklist, node);
}

/* Returns the formula for the node `start` of a lookaround's body, over its epsilon closure. */
static uint32_t get_closure(struct product_builder *builder, uint32_t start, uint32_t history) {
  product_index_list worklist = {};
  uint32_t formula = GNAW_BDD_FALSE;
  add_closure_path(builder, &worklist, start, GNAW_BDD_TRUE);
  for (size_t i = 0; i < worklist.count && !is_product_too_large(builder); i++, builder->work++) {
    uint32_t index = worklist.items[i], condition = builder->path_conditions[index];
    const struct gnaw_nfa_node *node = &builder->nfa->nodes.items[index];
    if (node->kind == GNAW_NFA_SPLIT) {
      add_closure_path(builder, &worklist, node->next, condition);
      add_closure_path(builder, &worklist, node->operand, condition);
    } else if (node->kind == GNAW_NFA_LOOKAHEAD || node->kind == GNAW_NFA_LOOKBEHIND) {
      condition = make_conjunction(builder, condition, evaluate_lookaround(builder, node, history));
      add_closure_path(builder, &worklist, node->next, condition);
    } else if (node->kind != GNAW_NFA_FAIL) {
      if (node->kind == GNAW_NFA_SET || node->is_in_lookbehind)
        condition =
            make_conjunction(builder, condition, gnaw_make_bdd_variable(&builder->formulas, index));
      formula = make_disjunction(builder, formula, condition);
    }
  }
  for (size_t i = 0; i < worklist.count; i++)
    builder->path_conditions[worklist.items[i]] = GNAW_BDD_FALSE;
  free(worklist.items);
  return formula;
}

static uint32_t substitute_derivative(void *context, uint32_t variable) {
  const struct product_position *position = context;
  const struct gnaw_nfa *nfa = position->builder->nfa;
  const struct gnaw_nfa_node *node = &nfa->nodes.items[variable];
  position->builder->work++;
  if (node->kind != GNAW_NFA_SET ||
      !gnaw_is_class_in_set(nfa, node->operand, position->class_index))
    return GNAW_BDD_FALSE;
  return get_closure(position->builder, node->next, position->history);
}

static uint32_t substitute_end_of_text(void *, uint32_t) { return GNAW_BDD_FALSE; }

/* Returns the history after a character, or the initial one if `previous` is GNAW_UNREACHABLE. */
static uint32_t make_history(struct product_builder *builder, uint32_t previous,
                             size_t class_index) {
  product_index_list *histories = &builder->histories;
  size_t size = builder->history_size, start = histories->count;
  struct product_position position = {builder, (uint32_t)(start / size), class_index};
  for (size_t i = 0; i < size; i++) GNAW_PUSH(histories, GNAW_BDD_FALSE);
  /* Each lookbehind reads only the earlier elements, which belong to those that it contains. */
  for (size_t i = 1; i < size; i++) {
    uint32_t formula =
        previous == GNAW_UNREACHABLE
            ? GNAW_BDD_FALSE
            : gnaw_compose_bdd(&builder->formulas, histories->items[previous * size + i],
                               substitute_derivative, &position);
    uint32_t body = builder->nfa->lookbehind_bodies.items[i - 1];
    histories->items[start + i] =
        make_disjunction(builder, formula, get_closure(builder, body, position.history));
  }
  size_t byte_count = size * sizeof *histories->items;
  uint64_t key = gnaw_hash_bytes(histories->items + start, byte_count), number;
  for (; (number = gnaw_get_map_value(&builder->history_indices, key)); key++) {
    if (!gnaw_are_bytes_equal(histories->items + (number - 1) * size, histories->items + start,
                              byte_count))
      continue;
    histories->count = start;
    return (uint32_t)number - 1;
  }
  builder->work += 64; /* which also keeps the index below 2^21 */
  gnaw_set_map_value(&builder->history_indices, key, position.history + 1);
  return position.history;
}

static uint32_t add_output_node(struct product_builder *builder, struct gnaw_nfa_node node) {
  GNAW_PUSH(&builder->output, node);
  return (uint32_t)builder->output.count - 1;
}

/* Returns the output node of a configuration. That of a new one is filled in later. */
static uint32_t intern_configuration(struct product_builder *builder, uint32_t node,
                                     uint32_t obligation, uint32_t history) {
  if (obligation == GNAW_BDD_FALSE) return GNAW_FAIL_NODE;
  uint64_t key = gnaw_hash_triple(node, obligation, history);
  uint32_t output_node = (uint32_t)gnaw_get_map_value(&builder->output_nodes, key);
  if (output_node) return output_node;
  output_node = add_output_node(builder, (struct gnaw_nfa_node){.kind = GNAW_NFA_FAIL});
  gnaw_set_map_value(&builder->output_nodes, key, output_node);
  GNAW_PUSH(&builder->pending,
            (struct product_configuration){node, obligation, history, output_node});
  return output_node;
}

/* Returns the output node that follows a set's configuration on a character of `class_index`. */
static uint32_t advance_configuration(struct product_builder *builder,
                                      struct product_configuration source, size_t class_index) {
  uint64_t key = gnaw_hash_triple(0, source.history, class_index);
  uint64_t history_number = gnaw_get_map_value(&builder->next_histories, key);
  if (!history_number) {
    history_number = make_history(builder, source.history, class_index) + 1;
    builder->work += 32;
    gnaw_set_map_value(&builder->next_histories, key, history_number);
  }
  struct product_position position = {builder, (uint32_t)history_number - 1, class_index};
  key = gnaw_hash_triple(source.obligation, position.history, class_index);
  uint64_t obligation_number = gnaw_get_map_value(&builder->next_obligations, key);
  if (!obligation_number) {
    obligation_number =
        gnaw_compose_bdd(&builder->formulas, source.obligation, substitute_derivative, &position) +
        1;
    builder->work += 32;
    gnaw_set_map_value(&builder->next_obligations, key, obligation_number);
  }
  return intern_configuration(builder, builder->nfa->nodes.items[source.node].next,
                              (uint32_t)obligation_number - 1, position.history);
}

static struct gnaw_nfa_node make_split_node(uint32_t a, uint32_t b) {
  return (struct gnaw_nfa_node){.kind = GNAW_NFA_SPLIT, .next = a, .operand = b};
}

/* Splits a set into one for each distinct successor. */
static struct gnaw_nfa_node expand_set_configuration(struct product_builder *builder,
                                                     struct product_configuration source) {
  struct gnaw_nfa *nfa = builder->nfa;
  gnaw_nfa_node_list subsets = {};
  for (size_t class_index = 0; class_index < nfa->class_count; class_index++) {
    if (!gnaw_is_class_in_set(nfa, nfa->nodes.items[source.node].operand, class_index)) continue;
    uint32_t target = advance_configuration(builder, source, class_index);
    size_t i = 0;
    while (i < subsets.count && subsets.items[i].next != target) i++;
    builder->work += 1 + i / 8;
    if (is_product_too_large(builder)) break;
    if (target == GNAW_FAIL_NODE) continue;
    if (i == subsets.count) {
      uint32_t set = gnaw_add_nfa_set(nfa);
      builder->work += gnaw_get_bitmap_size(nfa);
      GNAW_PUSH(&subsets,
                (struct gnaw_nfa_node){.kind = GNAW_NFA_SET, .next = target, .operand = set});
    }
    gnaw_add_class_to_set(nfa, subsets.items[i].operand, class_index);
  }
  struct gnaw_nfa_node result =
      subsets.count ? subsets.items[0] : (struct gnaw_nfa_node){.kind = GNAW_NFA_FAIL};
  for (size_t i = 1; i < subsets.count; i++) {
    uint32_t earlier = add_output_node(builder, result);
    result = make_split_node(earlier, add_output_node(builder, subsets.items[i]));
  }
  free(subsets.items);
  return result;
}

static struct gnaw_nfa_node expand_configuration(struct product_builder *builder,
                                                 struct product_configuration source) {
  const struct gnaw_nfa_node *node = &builder->nfa->nodes.items[source.node];
  uint32_t next = GNAW_FAIL_NODE, other = GNAW_FAIL_NODE, obligation = source.obligation;
  switch (node->kind) {
  case GNAW_NFA_SET: return expand_set_configuration(builder, source);
  case GNAW_NFA_FAIL: break;
  case GNAW_NFA_MATCH:
    if (gnaw_compose_bdd(&builder->formulas, obligation, substitute_end_of_text, nullptr))
      next = GNAW_MATCH_NODE;
    break;
  case GNAW_NFA_SPLIT:
    other = intern_configuration(builder, node->operand, obligation, source.history);
    next = intern_configuration(builder, node->next, obligation, source.history);
    break;
  default:
    obligation =
        make_conjunction(builder, obligation, evaluate_lookaround(builder, node, source.history));
    next = intern_configuration(builder, node->next, obligation, source.history);
  }
  return make_split_node(next, other);
}

bool gnaw_eliminate_lookarounds(struct gnaw_nfa *nfa) {
  if (!nfa->has_lookaround) return true;
  struct product_builder builder = {.nfa = nfa,
                                    .history_size = 1 + nfa->lookbehind_bodies.count,
                                    .path_conditions =
                                        gnaw_allocate(nfa->nodes.count, sizeof(uint32_t))};
  add_output_node(&builder, nfa->nodes.items[GNAW_MATCH_NODE]);
  add_output_node(&builder, nfa->nodes.items[GNAW_FAIL_NODE]);
  nfa->start = intern_configuration(&builder, nfa->start, GNAW_BDD_TRUE,
                                    make_history(&builder, GNAW_UNREACHABLE, 0));
  while (builder.pending.count > 0 && !is_product_too_large(&builder)) {
    struct product_configuration source = builder.pending.items[--builder.pending.count];
    struct gnaw_nfa_node node = expand_configuration(&builder, source);
    builder.output.items[source.output_node] = node;
  }
  free(nfa->nodes.items);
  nfa->nodes = builder.output;
  nfa->has_lookaround = false;
  gnaw_free_bdd_table(&builder.formulas);
  gnaw_free_hash_map(&builder.output_nodes);
  gnaw_free_hash_map(&builder.history_indices);
  gnaw_free_hash_map(&builder.next_histories);
  gnaw_free_hash_map(&builder.next_obligations);
  free(builder.pending.items);
  free(builder.histories.items);
  free(builder.path_conditions);
  return !is_product_too_large(&builder);
}
