#include "generators/grammar/cfg.h"

#include "api/extension.h"

#include <stdlib.h>
#include <string.h>

void gnaw_free_cfg(struct gnaw_cfg *cfg) {
  for (size_t i = 0; i < cfg->symbols.count; i++) free(cfg->symbols.items[i].name);
  for (size_t i = 0; i < cfg->patterns.count; i++) free(cfg->patterns.items[i].shortest_text);
  free(cfg->symbols.items);
  free(cfg->productions.items);
  free(cfg->positions.items);
  free(cfg->patterns.items);
  free(cfg->types.items);
  free(cfg->ranges.items);
  free(cfg->pending.items);
  free(cfg->error);
  gnaw_free_hash_map(&cfg->symbols_by_key);
}

bool gnaw_set_cfg_error(struct gnaw_cfg *cfg, uint32_t offset, const char *format, ...) {
  if (cfg->error) return false;
  struct gnaw_byte_buffer message = {};
  if (offset != GNAW_CFG_NONE) {
    size_t line = 1;
    for (const char *cursor = cfg->text; cursor < cfg->text + offset; cursor++)
      line += *cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n');
    gnaw_append_format(&message, "line %zu: ", line);
  }
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(&message, format, arguments);
  va_end(arguments);
  cfg->error = message.data;
  return false;
}

uint32_t gnaw_add_symbol(struct gnaw_cfg *cfg, enum gnaw_symbol_kind kind) {
  GNAW_PUSH(&cfg->symbols, (struct gnaw_symbol){.kind = kind,
                                                .is_defined = kind != GNAW_SYMBOL_RULE,
                                                .first_production = GNAW_CFG_NONE,
                                                .first_use = GNAW_CFG_NONE});
  return (uint32_t)cfg->symbols.count - 1;
}

static uint64_t hash_rule_name(const struct gnaw_cfg *cfg, struct gnaw_slice name) {
  uint64_t hash = 1;
  for (size_t i = 0; i < name.size; i++) {
    bool is_folded = !cfg->has_lexer && name.data[i] >= 'A' && name.data[i] <= 'Z';
    hash = gnaw_mix_bits(hash * 257 + (is_folded ? name.data[i] | 0x20U : name.data[i]));
  }
  return hash;
}

uint32_t gnaw_find_rule(const struct gnaw_cfg *cfg, struct gnaw_slice name) {
  return (uint32_t)gnaw_get_map_value(&cfg->symbols_by_key, hash_rule_name(cfg, name)) - 1;
}

uint32_t gnaw_intern_rule(struct gnaw_cfg *cfg, struct gnaw_slice name, uint32_t offset) {
  uint32_t rule = gnaw_find_rule(cfg, name);
  if (rule != GNAW_CFG_NONE) return rule;
  rule = gnaw_add_symbol(cfg, GNAW_SYMBOL_RULE);
  cfg->symbols.items[rule].name = memcpy(gnaw_allocate(name.size + 1, 1), name.data, name.size);
  cfg->symbols.items[rule].offset = offset;
  gnaw_set_map_value(&cfg->symbols_by_key, hash_rule_name(cfg, name), rule + 1);
  return rule;
}

uint32_t gnaw_add_character_set(struct gnaw_cfg *cfg, size_t first_range) {
  gnaw_invert_ranges(&cfg->ranges, first_range);
  gnaw_invert_ranges(&cfg->ranges, first_range);
  if (cfg->ranges.count > 4 * GNAW_MAX_GRAMMAR_POSITIONS)
    gnaw_set_cfg_error(cfg, GNAW_CFG_NONE, "the character sets have more than %zu ranges",
                       4 * GNAW_MAX_GRAMMAR_POSITIONS);
  uint32_t index = gnaw_add_symbol(cfg, GNAW_SYMBOL_CHARACTERS);
  struct gnaw_symbol *set = &cfg->symbols.items[index];
  set->first_range = (uint32_t)first_range;
  set->range_count = (uint32_t)(cfg->ranges.count - first_range);
  for (uint32_t rank = 0; rank < 0x7f && set->value == 0; rank++) {
    uint32_t character = gnaw_get_character_by_rank(GNAW_TEXT, nullptr, rank);
    if (gnaw_contains_character(cfg, set, character)) set->value = character;
  }
  if (set->value == 0 && set->range_count > 0) set->value = cfg->ranges.items[first_range].first;
  return index;
}

uint32_t gnaw_intern_character(struct gnaw_cfg *cfg, uint32_t character, bool ignores_case) {
  uint64_t key = gnaw_mix_bits(~(2 * (uint64_t)character + ignores_case));
  uint32_t index = (uint32_t)gnaw_get_map_value(&cfg->symbols_by_key, key) - 1;
  if (index != GNAW_CFG_NONE) return index;
  size_t first_range = cfg->ranges.count;
  if (character != GNAW_EOF_CHARACTER) gnaw_add_range(&cfg->ranges, character, character);
  if (ignores_case && character >= 0x80) gnaw_add_case_variants(&cfg->ranges, first_range);
  if (ignores_case && (character | 0x20) - 'a' < 26)
    gnaw_add_range(&cfg->ranges, character ^ 0x20, character ^ 0x20);
  index = gnaw_add_character_set(cfg, first_range);
  struct gnaw_symbol *set = &cfg->symbols.items[index];
  if (character == GNAW_EOF_CHARACTER) {
    gnaw_add_range(&cfg->ranges, character, character);
    set->range_count = 1;
  }
  set->value = character;
  set->is_literal = true;
  gnaw_set_map_value(&cfg->symbols_by_key, key, index + 1);
  return index;
}

static bool check_position_count(struct gnaw_cfg *cfg) {
  return cfg->positions.count + cfg->pending.count < GNAW_MAX_GRAMMAR_POSITIONS ||
         gnaw_set_cfg_error(cfg, GNAW_CFG_NONE,
                            "the grammar has more than %zu symbols once its counts are expanded",
                            GNAW_MAX_GRAMMAR_POSITIONS);
}

void gnaw_add_production(struct gnaw_cfg *cfg, uint32_t symbol, size_t start) {
  if (!check_position_count(cfg)) cfg->pending.count = start;
  uint32_t index = (uint32_t)cfg->productions.count, first = (uint32_t)cfg->positions.count;
  GNAW_PUSH(&cfg->pending, GNAW_CFG_NONE);
  for (size_t i = start; i < cfg->pending.count; i++)
    GNAW_PUSH(&cfg->positions,
              (struct gnaw_position){.symbol = cfg->pending.items[i], .production = index});
  cfg->pending.count = start;
  GNAW_PUSH(&cfg->productions, (struct gnaw_production){.symbol = symbol,
                                                        .first = first,
                                                        .end = (uint32_t)cfg->positions.count - 1,
                                                        .next = GNAW_CFG_NONE});
  struct gnaw_symbol *left = &cfg->symbols.items[symbol];
  if (left->first_production == GNAW_CFG_NONE)
    left->first_production = index;
  else
    cfg->productions.items[left->last_production].next = index;
  left->last_production = index;
}

uint32_t gnaw_add_sequence(struct gnaw_cfg *cfg, size_t start) {
  if (cfg->pending.count == start + 1) return cfg->pending.items[--cfg->pending.count];
  uint32_t group = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
  gnaw_add_production(cfg, group, start);
  return group;
}

/* Gives `symbol` the empty alternative and `left right`. The lexer prefers the earlier one. */
static void define_optional_pair(struct gnaw_cfg *cfg, uint32_t symbol, uint32_t left,
                                 uint32_t right, bool is_lazy) {
  size_t start = cfg->pending.count;
  cfg->symbols.items[symbol].is_lazy = is_lazy;
  if (is_lazy) gnaw_add_production(cfg, symbol, start);
  GNAW_PUSH(&cfg->pending, left);
  if (right != GNAW_CFG_NONE) GNAW_PUSH(&cfg->pending, right);
  gnaw_add_production(cfg, symbol, start);
  if (!is_lazy) gnaw_add_production(cfg, symbol, start);
}

void gnaw_push_repetition(struct gnaw_cfg *cfg, uint32_t element,
                          struct gnaw_repetition repetition) {
  for (uint32_t i = 0; i < repetition.min && check_position_count(cfg); i++)
    GNAW_PUSH(&cfg->pending, element);
  uint32_t tail = GNAW_CFG_NONE;
  if (repetition.max == GNAW_CFG_NONE) {
    tail = gnaw_add_symbol(cfg, GNAW_SYMBOL_REPEAT);
    cfg->symbols.items[tail].value = element;
    /* The lexer needs right recursion, and Earley's algorithm is linear with left recursion. */
    define_optional_pair(cfg, tail, repetition.is_lexical ? element : tail,
                         repetition.is_lexical ? tail : element, repetition.is_lazy);
  } else {
    for (uint32_t i = repetition.min; i < repetition.max && check_position_count(cfg); i++) {
      uint32_t option = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
      define_optional_pair(cfg, option, element, tail, repetition.is_lazy);
      tail = option;
    }
  }
  if (tail != GNAW_CFG_NONE) GNAW_PUSH(&cfg->pending, tail);
}
