#include "generators/grammar/antlr_tokens.h"

#include "base/random.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

uint32_t gnaw_intern_token_type(struct gnaw_cfg *cfg, struct gnaw_token_table *table,
                                uint32_t rule) {
  uint32_t type = (uint32_t)gnaw_get_map_value(&table->types, gnaw_mix_bits(rule)) - 1;
  if (type != GNAW_CFG_NONE) return type;
  type = (uint32_t)cfg->types.count;
  uint32_t symbol = gnaw_add_symbol(cfg, GNAW_SYMBOL_TOKEN);
  cfg->symbols.items[symbol].value = type;
  GNAW_PUSH(&cfg->types, (struct gnaw_token_type){symbol, rule, GNAW_CFG_NONE});
  gnaw_set_map_value(&table->types, gnaw_mix_bits(rule), type + 1);
  return type;
}

uint32_t gnaw_intern_literal_rule(struct gnaw_cfg *cfg, struct gnaw_token_table *table,
                                  const gnaw_index_list *characters, bool ignores_case) {
  uint64_t key = gnaw_hash_bytes(characters->items, characters->count * sizeof(uint32_t));
  uint32_t rule = (uint32_t)gnaw_get_map_value(&table->literals, key) - 1;
  if (rule != GNAW_CFG_NONE) return rule;
  rule = gnaw_add_symbol(cfg, GNAW_SYMBOL_RULE);
  size_t start = cfg->pending.count;
  struct gnaw_byte_buffer name = {};
  for (size_t i = 0; i < characters->count; i++) {
    uint32_t character = gnaw_intern_character(cfg, characters->items[i], ignores_case);
    GNAW_PUSH(&cfg->pending, character);
    uint8_t bytes[GNAW_UTF8_MAX];
    gnaw_append_bytes(&name, bytes, gnaw_write_utf8(bytes, characters->items[i]));
  }
  gnaw_add_production(cfg, rule, start);
  struct gnaw_symbol *symbol = &cfg->symbols.items[rule];
  symbol->name = name.data;
  symbol->is_defined = symbol->is_lexical = symbol->is_literal = true;
  gnaw_set_map_value(&table->literals, key, rule + 1);
  GNAW_PUSH(&table->literal_rules, rule);
  return rule;
}

/* Implicit tokens take priority over every lexer rule. */
static void prepend_implicit_patterns(struct gnaw_cfg *cfg, struct gnaw_token_table *table) {
  auto explicit_patterns = cfg->patterns;
  cfg->patterns = (typeof(cfg->patterns)){};
  for (size_t i = 0; i < table->literal_rules.count; i++) {
    uint32_t rule = table->literal_rules.items[i];
    if (gnaw_get_map_value(&table->aliases, gnaw_mix_bits(rule))) continue;
    uint32_t type = gnaw_intern_token_type(cfg, table, rule);
    GNAW_PUSH(&cfg->patterns,
              (struct gnaw_token_pattern){.rule = rule, .body = rule, .type = type});
  }
  for (size_t i = 0; i < explicit_patterns.count; i++)
    GNAW_PUSH(&cfg->patterns, explicit_patterns.items[i]);
  free(explicit_patterns.items);
  for (size_t i = cfg->patterns.count; i-- > 0;) {
    struct gnaw_token_pattern *pattern = &cfg->patterns.items[i];
    if (pattern->is_hidden || pattern->is_prefix) continue;
    pattern->next_of_type = cfg->types.items[pattern->type].first_pattern;
    cfg->types.items[pattern->type].first_pattern = (uint32_t)i;
  }
}

static void define_complement(struct gnaw_cfg *cfg, uint32_t group, uint32_t excluded) {
  uint32_t offset = cfg->symbols.items[group].offset;
  bool *is_excluded = gnaw_allocate(cfg->types.count, sizeof(bool));
  GNAW_FOR_EACH_PRODUCTION(production, cfg, &cfg->symbols.items[excluded]) {
    if (production->end == production->first + 1 &&
        gnaw_get_symbol_at(cfg, production->first)->kind == GNAW_SYMBOL_TOKEN)
      is_excluded[gnaw_get_symbol_at(cfg, production->first)->value] = true;
    else
      gnaw_set_cfg_error(cfg, offset, "'~' takes only single tokens");
  }
  for (size_t type = 0; type < cfg->types.count; type++) {
    if (is_excluded[type] || cfg->types.items[type].first_pattern == GNAW_CFG_NONE) continue;
    GNAW_PUSH(&cfg->pending, cfg->types.items[type].symbol);
    gnaw_add_production(cfg, group, cfg->pending.count - 1);
  }
  free(is_excluded);
}

void gnaw_resolve_tokens(struct gnaw_cfg *cfg, struct gnaw_token_table *table,
                         const gnaw_index_list *parser_productions) {
  for (size_t i = 0; i < parser_productions->count && !cfg->error; i++) {
    const struct gnaw_production *production =
        &cfg->productions.items[parser_productions->items[i]];
    for (uint32_t position = production->first; position < production->end; position++) {
      uint32_t *symbol = &cfg->positions.items[position].symbol;
      if (!cfg->symbols.items[*symbol].is_lexical) continue;
      uint32_t alias = (uint32_t)gnaw_get_map_value(&table->aliases, gnaw_mix_bits(*symbol));
      uint32_t type = gnaw_intern_token_type(cfg, table, alias ? alias - 1 : *symbol);
      *symbol = cfg->types.items[type].symbol;
    }
    struct gnaw_symbol *left = &cfg->symbols.items[production->symbol];
    if (left->kind == GNAW_SYMBOL_REPEAT && production->end > production->first)
      left->value = cfg->positions.items[production->end - 1].symbol;
  }
  prepend_implicit_patterns(cfg, table);
  for (size_t i = 0; i < table->complements.count && !cfg->error; i += 2)
    define_complement(cfg, table->complements.items[i], table->complements.items[i + 1]);
  gnaw_free_hash_map(&table->literals);
  gnaw_free_hash_map(&table->aliases);
  gnaw_free_hash_map(&table->types);
  free(table->literal_rules.items);
  free(table->complements.items);
}
