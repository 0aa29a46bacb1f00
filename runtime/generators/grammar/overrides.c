#include "generators/grammar/overrides.h"

#include "base/utf8.h"

#include <string.h>

static bool push_override_characters(struct gnaw_cfg *cfg, struct gnaw_slice text) {
  for (size_t offset = 0, size; offset < text.size; offset += size) {
    uint32_t character = text.data[offset];
    size = cfg->is_unicode ? gnaw_read_utf8(text.data + offset, text.size - offset, &character) : 1;
    if (size == 0) return false;
    uint32_t symbol = gnaw_intern_character(cfg, character, false);
    GNAW_PUSH(&cfg->pending, symbol);
  }
  return true;
}

static bool push_override_tokens(struct gnaw_cfg *cfg, struct gnaw_sentence_parser *tokenizer,
                                 struct gnaw_slice text) {
  if (gnaw_tokenize_sentence(tokenizer, text, GNAW_MAX_PARSE_STEPS).status != GNAW_PARSE_ACCEPTED)
    return false;
  for (size_t i = 0; i + GNAW_EOF_LEXEME_COUNT < tokenizer->lexemes.count; i++) {
    struct gnaw_lexeme lexeme = tokenizer->lexemes.items[i];
    uint32_t symbol = gnaw_add_symbol(cfg, GNAW_SYMBOL_TOKEN);
    cfg->symbols.items[symbol].value = lexeme.value;
    cfg->symbols.items[symbol].name =
        gnaw_format_text("%.*s", (int)(lexeme.end - lexeme.start), text.data + lexeme.start);
    GNAW_PUSH(&cfg->pending, symbol);
  }
  return true;
}

/* The token keeps the priority, mode and commands of its first alternative. */
static void replace_token_patterns(struct gnaw_cfg *cfg, uint32_t rule) {
  bool has_pattern = false;
  for (size_t i = 0; i < cfg->patterns.count; i++) {
    if (cfg->patterns.items[i].rule != rule) continue;
    cfg->patterns.items[i].body = has_pattern ? gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP) : rule;
    has_pattern = true;
  }
  for (uint32_t i = 0; i < cfg->types.count && !has_pattern; i++) {
    struct gnaw_token_type *type = &cfg->types.items[i];
    if (type->rule != rule) continue;
    GNAW_PUSH(&cfg->patterns,
              (struct gnaw_token_pattern){
                  .rule = rule, .body = rule, .type = i, .next_of_type = type->first_pattern});
    type->first_pattern = (uint32_t)cfg->patterns.count - 1;
  }
}

void gnaw_apply_override(struct gnaw_cfg *cfg, const struct gnaw_grammar *override,
                         struct gnaw_sentence_parser *tokenizer) {
  const char *name = override->text;
  uint32_t index = gnaw_find_rule(cfg, (struct gnaw_slice){(const uint8_t *)name, strlen(name)});
  if (index == GNAW_CFG_NONE) {
    gnaw_set_cfg_error(cfg, GNAW_CFG_NONE, "the overridden rule '%.100s' is not defined", name);
    return;
  }
  struct gnaw_symbol *rule = &cfg->symbols.items[index];
  if ((cfg->has_lexer && !rule->is_lexical) != (tokenizer != nullptr)) return;
  rule->first_production = GNAW_CFG_NONE;
  rule->is_defined = true;
  rule->unsupported = nullptr;
  if (rule->is_lexical) replace_token_patterns(cfg, index);
  for (const char *next = name + strlen(name) + 1; next < name + override->size && !cfg->error;) {
    struct gnaw_slice text = {(const uint8_t *)next, strlen(next)};
    if (!(tokenizer ? push_override_tokens(cfg, tokenizer, text)
                    : push_override_characters(cfg, text)))
      gnaw_set_cfg_error(cfg, GNAW_CFG_NONE, "the text '%.100s' for rule '%.100s' is not %s", next,
                         name, tokenizer ? "a sequence of tokens" : "UTF-8");
    gnaw_add_production(cfg, index, 0);
    next += text.size + 1;
  }
}
