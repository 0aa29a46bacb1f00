#include "generators/grammar/analysis.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

constexpr uint64_t MAX_FINITE_COST = UINT64_C(1) << 60;

/* Recomputes an attribute of a nonterminal from its productions. Returns whether it changed. */
typedef bool symbol_update_function(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol);

/* Applies `update` until no symbol changes. */
static void propagate_attribute(struct gnaw_cfg *cfg, symbol_update_function *update) {
  size_t count = cfg->symbols.count;
  uint32_t *queue = gnaw_allocate(count, sizeof *queue);
  bool *is_idle = gnaw_allocate(count, sizeof *is_idle);
  for (size_t i = 0; i < count; i++) queue[i] = (uint32_t)i;
  for (size_t head = 0, tail = count; head < tail; head++) {
    uint32_t index = queue[head % count];
    struct gnaw_symbol *symbol = &cfg->symbols.items[index];
    is_idle[index] = true;
    if (symbol->first_production == GNAW_CFG_NONE || !update(cfg, symbol)) continue;
    for (uint32_t use = symbol->first_use; use != GNAW_CFG_NONE;
         use = cfg->positions.items[use].next_use) {
      uint32_t user = cfg->productions.items[cfg->positions.items[use].production].symbol;
      if (is_idle[user]) queue[tail++ % count] = user;
      is_idle[user] = false;
    }
  }
  free(queue);
  free(is_idle);
}

/* Each node adds to a cost, so the cheapest productions form no cycle. */
static bool update_cost(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol,
                        enum gnaw_cost_metric metric) {
  uint64_t best = GNAW_INFINITE_COST;
  GNAW_FOR_EACH_PRODUCTION(production, cfg, symbol) {
    uint64_t sum = 1;
    for (uint32_t i = production->first; i < production->end && sum != GNAW_INFINITE_COST; i++) {
      uint64_t cost = gnaw_get_symbol_at(cfg, i)->costs[metric];
      sum = cost == GNAW_INFINITE_COST ? cost : GNAW_MIN(sum + cost, MAX_FINITE_COST);
    }
    production->costs[metric] = sum;
    if (sum < best) symbol->shortest_production = (uint32_t)(production - cfg->productions.items);
    best = GNAW_MIN(best, sum);
  }
  bool is_changed = best != symbol->costs[metric];
  symbol->costs[metric] = best;
  return is_changed;
}

static bool update_terminal_cost(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol) {
  return update_cost(cfg, symbol, GNAW_TERMINAL_COST);
}

static bool update_byte_cost(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol) {
  return update_cost(cfg, symbol, GNAW_BYTE_COST);
}

static bool check_symbol(struct gnaw_cfg *cfg, const struct gnaw_symbol *symbol,
                         const struct gnaw_symbol *user) {
  if (symbol->unsupported && symbol->is_defined)
    return gnaw_set_cfg_error(cfg, symbol->offset,
                              "rule '%.100s' has a %s, which cannot be evaluated; remove it, or "
                              "call gnaw_override_rule",
                              symbol->name, symbol->unsupported);
  if (symbol->unsupported)
    return gnaw_set_cfg_error(cfg, symbol->offset,
                              "rule '%.100s' has the prose value <%.100s>; define the rule in "
                              "ABNF, or call gnaw_override_rule",
                              user->name, symbol->name);
  if (!symbol->is_defined)
    return gnaw_set_cfg_error(cfg, symbol->offset, "rule '%.100s' is not defined", symbol->name);
  if (symbol->kind != GNAW_SYMBOL_TOKEN || symbol->value == GNAW_EOF_TYPE) return true;
  const struct gnaw_token_type *type = &cfg->types.items[symbol->value];
  const struct gnaw_symbol *rule = &cfg->symbols.items[type->rule];
  return rule->is_defined || type->first_pattern != GNAW_CFG_NONE ||
         gnaw_set_cfg_error(cfg, rule->offset, "token '%.100s' is not defined by a lexer rule",
                            rule->name);
}

static void check_reachable_symbols(struct gnaw_cfg *cfg, uint32_t start) {
  struct rule_reference {
    uint32_t symbol, user; /* `user` is the enclosing named rule */
  };
  GNAW_VECTOR(struct rule_reference) stack = {};
  for (size_t i = cfg->patterns.count; i-- > 0;)
    GNAW_PUSH(&stack, (struct rule_reference){cfg->patterns.items[i].rule, start});
  GNAW_PUSH(&stack, (struct rule_reference){start, start});
  while (stack.count > 0 && !cfg->error) {
    struct rule_reference reference = stack.items[--stack.count];
    struct gnaw_symbol *symbol = &cfg->symbols.items[reference.symbol];
    if (symbol->is_reachable) continue;
    symbol->is_reachable = check_symbol(cfg, symbol, &cfg->symbols.items[reference.user]);
    uint32_t user = symbol->kind == GNAW_SYMBOL_RULE ? reference.symbol : reference.user;
    GNAW_FOR_EACH_PRODUCTION(production, cfg, symbol) {
      for (uint32_t i = production->first; i < production->end; i++)
        GNAW_PUSH(&stack, (struct rule_reference){cfg->positions.items[i].symbol, user});
    }
  }
  free(stack.items);
}

/* Follows the non-terminating symbols from `symbol` into their cycle, and names a rule of it. */
static void report_endless_rule(struct gnaw_cfg *cfg, const struct gnaw_symbol *symbol) {
  const struct gnaw_symbol *rule = symbol;
  for (size_t step = 0; step < cfg->symbols.count; step++) {
    uint32_t position = cfg->productions.items[symbol->first_production].first;
    while (gnaw_get_symbol_at(cfg, position)->costs[GNAW_TERMINAL_COST] != GNAW_INFINITE_COST)
      position++;
    symbol = gnaw_get_symbol_at(cfg, position);
    if (symbol->kind == GNAW_SYMBOL_RULE) rule = symbol;
  }
  gnaw_set_cfg_error(cfg, rule->offset,
                     "rule '%.100s' does not terminate: it derives no finite sentence", rule->name);
}

bool gnaw_check_rules(struct gnaw_cfg *cfg, uint32_t start) {
  check_reachable_symbols(cfg, start);
  if (cfg->error) return false;
  for (uint32_t i = 0; i < cfg->positions.count; i++) {
    if (cfg->positions.items[i].symbol == GNAW_CFG_NONE) continue;
    cfg->positions.items[i].next_use = gnaw_get_symbol_at(cfg, i)->first_use;
    gnaw_get_symbol_at(cfg, i)->first_use = i;
  }
  struct gnaw_symbol *symbols = cfg->symbols.items, *end = symbols + cfg->symbols.count;
  /* A group without alternatives is an empty set of tokens. */
  for (struct gnaw_symbol *symbol = symbols; symbol < end; symbol++)
    symbol->costs[GNAW_TERMINAL_COST] =
        symbol->first_production == GNAW_CFG_NONE ? GNAW_COST_UNIT : GNAW_INFINITE_COST;
  propagate_attribute(cfg, update_terminal_cost);
  for (const struct gnaw_symbol *symbol = symbols; symbol < end && !cfg->error; symbol++)
    if (symbol->is_reachable && symbol->kind == GNAW_SYMBOL_RULE &&
        symbol->costs[GNAW_TERMINAL_COST] == GNAW_INFINITE_COST)
      report_endless_rule(cfg, symbol);
  return !cfg->error;
}

static void add_first_bit(struct gnaw_first_set *set, uint32_t value) {
  uint32_t bit = gnaw_get_first_bit(value);
  set->words[bit / 64] |= UINT64_C(1) << bit % 64;
}

static void merge_first_sets(struct gnaw_first_set *set, const struct gnaw_first_set *other) {
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(set->words); i++) set->words[i] |= other->words[i];
}

static void analyze_character_set(const struct gnaw_cfg *cfg, struct gnaw_symbol *set) {
  if (set->range_count == 0) return;
  uint8_t bytes[GNAW_UTF8_MAX];
  set->costs[GNAW_BYTE_COST] =
      set->value == GNAW_EOF_CHARACTER
          ? GNAW_EOF_COST
          : GNAW_COST_UNIT * (cfg->is_unicode ? gnaw_write_utf8(bytes, set->value) : 1);
  set->is_variable = !set->is_literal;
  for (uint32_t i = 0; i < set->range_count; i++) {
    struct gnaw_code_point_range range = cfg->ranges.items[set->first_range + i];
    for (uint32_t value = range.first; value <= GNAW_MIN(range.last, range.first + 383); value++) {
      add_first_bit(&set->first, value);
      set->has_only_word_characters &= gnaw_is_word_character(value) || value == '-';
    }
  }
}

static void analyze_token(const struct gnaw_cfg *cfg, struct gnaw_symbol *token) {
  uint64_t cost = token->value == GNAW_EOF_TYPE ? GNAW_EOF_COST : GNAW_INFINITE_COST;
  for (uint32_t i = cfg->types.items[token->value].first_pattern; i != GNAW_CFG_NONE;
       i = cfg->patterns.items[i].next_of_type) {
    const char *text = token->name ? token->name : cfg->patterns.items[i].shortest_text;
    if (text) cost = GNAW_MIN(cost, GNAW_COST_UNIT * strlen(text));
  }
  token->costs[GNAW_BYTE_COST] = cost;
  token->has_only_word_characters = false;
  add_first_bit(&token->first, token->value);
}

static bool update_first_sets(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol) {
  struct gnaw_first_set previous = symbol->first;
  GNAW_FOR_EACH_PRODUCTION(production, cfg, symbol) {
    if (production->costs[GNAW_BYTE_COST] == GNAW_INFINITE_COST) continue;
    struct gnaw_position *position = &cfg->positions.items[production->end];
    position->is_rest_nullable = true;
    while (position > &cfg->positions.items[production->first]) {
      const struct gnaw_symbol *child = &cfg->symbols.items[(--position)->symbol];
      position->first = child->first;
      if (gnaw_is_nullable(child)) merge_first_sets(&position->first, &position[1].first);
      position->is_rest_nullable = gnaw_is_nullable(child) && position[1].is_rest_nullable;
    }
    merge_first_sets(&symbol->first, &position->first);
  }
  return !gnaw_are_bytes_equal(&previous, &symbol->first, sizeof previous);
}

static bool update_character_flags(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol) {
  bool has_only_word_characters = symbol->has_only_word_characters;
  bool is_variable = symbol->is_variable;
  GNAW_FOR_EACH_PRODUCTION(production, cfg, symbol) {
    for (uint32_t i = production->first; i < production->end; i++) {
      symbol->has_only_word_characters &= gnaw_get_symbol_at(cfg, i)->has_only_word_characters;
      symbol->is_variable |= gnaw_get_symbol_at(cfg, i)->is_variable;
    }
  }
  symbol->is_variable |= symbol->kind == GNAW_SYMBOL_REPEAT;
  return has_only_word_characters != symbol->has_only_word_characters ||
         is_variable != symbol->is_variable;
}

static bool update_finiteness(struct gnaw_cfg *cfg, struct gnaw_symbol *symbol) {
  bool was_finite = symbol->is_finite, is_finite = true;
  GNAW_FOR_EACH_PRODUCTION(production, cfg, symbol) {
    production->is_finite = true;
    for (uint32_t i = production->first; i < production->end; i++)
      production->is_finite &= gnaw_get_symbol_at(cfg, i)->is_finite;
    is_finite &= production->is_finite;
  }
  symbol->is_finite = is_finite || symbol->is_word;
  return was_finite != symbol->is_finite;
}

static bool is_word_symbol(const struct gnaw_cfg *cfg, const struct gnaw_symbol *symbol) {
  if (symbol->kind == GNAW_SYMBOL_TOKEN) {
    uint32_t pattern = cfg->types.items[symbol->value].first_pattern;
    return !symbol->name && pattern != GNAW_CFG_NONE &&
           cfg->symbols.items[cfg->patterns.items[pattern].rule].is_variable &&
           symbol->costs[GNAW_BYTE_COST] < 8 * GNAW_COST_UNIT;
  }
  /* The core rules, such as DIGIT, have no offset. */
  return !cfg->has_lexer && symbol->kind == GNAW_SYMBOL_RULE && symbol->offset != GNAW_CFG_NONE &&
         symbol->has_only_word_characters && symbol->is_variable;
}

void gnaw_analyze_symbols(struct gnaw_cfg *cfg) {
  struct gnaw_symbol *symbols = cfg->symbols.items, *end = symbols + cfg->symbols.count;
  for (struct gnaw_symbol *symbol = symbols; symbol < end; symbol++) {
    symbol->costs[GNAW_BYTE_COST] = GNAW_INFINITE_COST;
    symbol->has_only_word_characters = true;
    symbol->is_finite = gnaw_is_terminal(symbol);
    if (symbol->kind == GNAW_SYMBOL_CHARACTERS) analyze_character_set(cfg, symbol);
    if (symbol->kind == GNAW_SYMBOL_TOKEN) analyze_token(cfg, symbol);
  }
  propagate_attribute(cfg, update_byte_cost);
  propagate_attribute(cfg, update_first_sets);
  propagate_attribute(cfg, update_character_flags);
  for (struct gnaw_symbol *symbol = symbols; symbol < end; symbol++)
    symbol->is_word = is_word_symbol(cfg, symbol);
  propagate_attribute(cfg, update_finiteness);
}
