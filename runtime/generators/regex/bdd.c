#include "generators/regex/bdd.h"

#include <stdlib.h>

constexpr size_t MAX_BDD_RESULTS = 1 << 18;
constexpr unsigned MAX_BDD_DEPTH = 4000;

/* A constant has a variable that sorts after all others. */
static struct gnaw_bdd_node get_bdd_node(const struct gnaw_bdd_table *table, uint32_t formula) {
  if (formula <= GNAW_BDD_TRUE) return (struct gnaw_bdd_node){UINT32_MAX, formula, formula};
  return table->nodes.items[formula - 2];
}

static uint32_t intern_bdd_node(struct gnaw_bdd_table *table, struct gnaw_bdd_node node) {
  if (node.if_false == node.if_true) return node.if_true;
  uint64_t key = gnaw_hash_triple(node.variable, node.if_false, node.if_true);
  uint64_t formula = gnaw_get_map_value(&table->unique_nodes, key);
  if (!formula) {
    GNAW_PUSH(&table->nodes, node);
    gnaw_set_map_value(&table->unique_nodes, key, formula = table->nodes.count + 1);
  }
  return (uint32_t)formula;
}

uint32_t gnaw_make_bdd_variable(struct gnaw_bdd_table *table, uint32_t variable) {
  return intern_bdd_node(table, (struct gnaw_bdd_node){variable, GNAW_BDD_FALSE, GNAW_BDD_TRUE});
}

static bool check_bdd_limits(struct gnaw_bdd_table *table) {
  table->is_full |= table->results.count > MAX_BDD_RESULTS || table->depth > MAX_BDD_DEPTH;
  return !table->is_full;
}

uint32_t gnaw_select_bdd(struct gnaw_bdd_table *table, uint32_t condition, uint32_t if_true,
                         uint32_t if_false) {
  if (condition == GNAW_BDD_TRUE || if_true == if_false) return if_true;
  if (condition == GNAW_BDD_FALSE || !check_bdd_limits(table)) return if_false;
  if (if_true == GNAW_BDD_TRUE && if_false == GNAW_BDD_FALSE) return condition;
  uint64_t key = gnaw_hash_triple(condition, if_true, if_false);
  uint64_t cached = gnaw_get_map_value(&table->results, key);
  if (cached) return (uint32_t)cached - 1;
  const uint32_t operands[] = {condition, if_true, if_false};
  struct gnaw_bdd_node nodes[3], node = {.variable = UINT32_MAX};
  for (size_t i = 0; i < 3; i++) {
    nodes[i] = get_bdd_node(table, operands[i]);
    node.variable = GNAW_MIN(node.variable, nodes[i].variable);
  }
  for (size_t i = 0; i < 3; i++)
    if (nodes[i].variable != node.variable) nodes[i].if_false = nodes[i].if_true = operands[i];
  table->depth++;
  node.if_false = gnaw_select_bdd(table, nodes[0].if_false, nodes[1].if_false, nodes[2].if_false);
  node.if_true = gnaw_select_bdd(table, nodes[0].if_true, nodes[1].if_true, nodes[2].if_true);
  table->depth--;
  uint32_t result = intern_bdd_node(table, node);
  gnaw_set_map_value(&table->results, key, result + 1);
  return result;
}

struct bdd_composition {
  struct gnaw_bdd_table *table;
  gnaw_bdd_substitution *substitute;
  void *context;
  struct gnaw_hash_map results;
};

static uint32_t compose_bdd_node(struct bdd_composition *composition, uint32_t formula) {
  struct gnaw_bdd_table *table = composition->table;
  if (formula <= GNAW_BDD_TRUE || !check_bdd_limits(table)) return formula;
  uint64_t cached = gnaw_get_map_value(&composition->results, gnaw_mix_bits(formula));
  if (cached) return (uint32_t)cached - 1;
  struct gnaw_bdd_node node = get_bdd_node(table, formula);
  table->depth++;
  uint32_t value = composition->substitute(composition->context, node.variable);
  uint32_t if_true = value == GNAW_BDD_FALSE ? 0 : compose_bdd_node(composition, node.if_true);
  uint32_t if_false = value == GNAW_BDD_TRUE ? 0 : compose_bdd_node(composition, node.if_false);
  table->depth--;
  uint32_t result = gnaw_select_bdd(table, value, if_true, if_false);
  /* Only a substitution that is not constant visits both branches, and so a node twice. */
  if (value > GNAW_BDD_TRUE)
    gnaw_set_map_value(&composition->results, gnaw_mix_bits(formula), result + 1);
  return result;
}

uint32_t gnaw_compose_bdd(struct gnaw_bdd_table *table, uint32_t formula,
                          gnaw_bdd_substitution *substitute, void *context) {
  struct bdd_composition composition = {
      .table = table, .substitute = substitute, .context = context};
  uint32_t result = compose_bdd_node(&composition, formula);
  gnaw_free_hash_map(&composition.results);
  return result;
}

void gnaw_free_bdd_table(struct gnaw_bdd_table *table) {
  free(table->nodes.items);
  gnaw_free_hash_map(&table->unique_nodes);
  gnaw_free_hash_map(&table->results);
}
