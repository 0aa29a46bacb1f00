#include "generators/grammar/language.h"

#include "generators/grammar/abnf.h"
#include "generators/grammar/analysis.h"
#include "generators/grammar/antlr.h"
#include "generators/grammar/overrides.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t DERIVATION_CACHE_COUNT = 4096;
constexpr size_t MAX_CACHED_NODES = 1 << 20;
/* A derived text of at most this many lexemes is within the parser's limits, so it is not parsed.
 */
constexpr size_t MAX_UNPARSED_LEXEMES = 256;

bool gnaw_read_grammar(struct gnaw_cfg *cfg, enum gnaw_source_kind kind, const char *text) {
  cfg->text = text;
  if (gnaw_are_bytes_equal(text, "\xff", 1) || gnaw_are_bytes_equal(text, "\xfe", 1))
    return gnaw_set_cfg_error(cfg, GNAW_CFG_NONE, "the text is UTF-16; save it as UTF-8");
  if (kind == GNAW_SOURCE_ABNF)
    gnaw_read_abnf(cfg);
  else
    gnaw_read_antlr(cfg);
  return !cfg->error;
}

static bool has_same_text(const struct gnaw_byte_buffer *buffer, struct gnaw_slice text) {
  return buffer->size == text.size && gnaw_are_bytes_equal(buffer->data, text.data, text.size);
}

static void set_last_sentence(struct gnaw_sentence_set *language, struct gnaw_slice text) {
  gnaw_truncate_buffer(&language->last_sentence, 0);
  gnaw_append_bytes(&language->last_sentence, text.data, text.size);
}

bool gnaw_check_sentence(struct gnaw_sentence_set *language, struct gnaw_slice text,
                         size_t max_steps) {
  if (gnaw_parse_sentence(&language->parser, text, max_steps).status != GNAW_PARSE_ACCEPTED)
    return false;
  set_last_sentence(language, text);
  return true;
}

static bool check_written_sentence(struct gnaw_sentence_set *language) {
  return !language->writer.has_failed &&
         gnaw_check_sentence(language, gnaw_get_buffer_slice(&language->writer.text),
                             GNAW_MAX_PARSE_STEPS);
}

/* The lexer may split the shortest derivation into other tokens, or be in a mode that lacks one.
 * Then the alternatives of the start rule are tried in order, and then with every token spaced. */
static bool write_shortest_sentence(struct gnaw_sentence_set *language) {
  struct gnaw_sentence_writer *writer = &language->writer;
  for (int is_spaced = 0; is_spaced < 2; is_spaced++) {
    gnaw_begin_sentence(writer, (struct gnaw_writer_options){.is_spaced = is_spaced});
    gnaw_write_symbol(writer, language->parser.start, 0);
    if (check_written_sentence(language)) return true;
    GNAW_FOR_EACH_PRODUCTION(production, &language->cfg,
                             &language->cfg.symbols.items[language->parser.start]) {
      gnaw_begin_sentence(writer, (struct gnaw_writer_options){.is_spaced = is_spaced});
      gnaw_write_positions(writer, production->first, production->end, 0);
      if (check_written_sentence(language)) return true;
    }
  }
  return false;
}

static void set_shortest_sentence(struct gnaw_sentence_set *language) {
  struct gnaw_cfg *cfg = &language->cfg;
  const struct gnaw_symbol *start = &cfg->symbols.items[language->parser.start];
  uint64_t cost = start->costs[GNAW_BYTE_COST];
  if (cost == GNAW_INFINITE_COST)
    gnaw_set_cfg_error(cfg, start->offset,
                       "every sentence of rule '%.100s' needs a NUL character%s", start->name,
                       cfg->has_lexer ? ", or a token that the lexer never emits" : "");
  else if (cost / GNAW_COST_UNIT > GNAW_MAX_SENTENCE_SIZE)
    gnaw_set_cfg_error(cfg, start->offset,
                       "the shortest sentence of rule '%.100s' is past the limit of 256 KiB",
                       start->name);
  else if (write_shortest_sentence(language))
    gnaw_append_bytes(&language->shortest_sentence, language->last_sentence.data,
                      language->last_sentence.size);
  else
    gnaw_set_cfg_error(cfg, start->offset,
                       "the shortest derivation of rule '%.100s', '%.100s', does not parse: the "
                       "lexer splits it differently, or it is past the parser's limits",
                       start->name, gnaw_get_buffer_text(&language->writer.text));
}

/* Applies the overrides in the order in which they were added. */
static void apply_overrides(struct gnaw_cfg *cfg, const struct gnaw_grammar *source,
                            struct gnaw_sentence_parser *tokenizer) {
  if (source->kind != GNAW_SOURCE_OVERRIDE) return;
  apply_overrides(cfg, source->base, tokenizer);
  gnaw_apply_override(cfg, source, tokenizer);
}

/* A lexer rule as the start rule stands for one token. */
static uint32_t find_start_rule(struct gnaw_cfg *cfg, const char *name) {
  uint32_t start = gnaw_find_rule(cfg, (struct gnaw_slice){(const uint8_t *)name, strlen(name)});
  if (start == GNAW_CFG_NONE)
    gnaw_set_cfg_error(cfg, GNAW_CFG_NONE, "the start rule '%.100s' is not defined", name);
  if (start == GNAW_CFG_NONE || !cfg->symbols.items[start].is_lexical) return start;
  for (size_t i = 0; i < cfg->types.count; i++) {
    if (cfg->types.items[i].rule != start) continue;
    uint32_t wrapper = gnaw_add_symbol(cfg, GNAW_SYMBOL_RULE);
    cfg->symbols.items[wrapper].name = gnaw_duplicate_text(name);
    cfg->symbols.items[wrapper].offset = cfg->symbols.items[start].offset;
    cfg->symbols.items[wrapper].is_defined = true;
    GNAW_PUSH(&cfg->pending, cfg->types.items[i].symbol);
    gnaw_add_production(cfg, wrapper, 0);
    return wrapper;
  }
  gnaw_set_cfg_error(cfg, GNAW_CFG_NONE, "the start rule '%.100s' is a fragment", name);
  return GNAW_CFG_NONE;
}

struct gnaw_sentence_set *gnaw_create_language(const struct gnaw_grammar *source) {
  struct gnaw_sentence_set *language = gnaw_allocate(1, sizeof *language);
  struct gnaw_cfg *cfg = &language->cfg;
  language->parser.cfg = language->writer.cfg = cfg;
  const struct gnaw_grammar *root = source;
  while (root->base) root = root->base;
  if (!gnaw_read_grammar(cfg, root->kind, root->text)) return language;
  apply_overrides(cfg, source->base, nullptr);
  if (cfg->has_lexer) {
    language->parser.lexer = language->writer.lexer = gnaw_create_lexer(cfg);
    apply_overrides(cfg, source->base, &language->parser);
  }
  language->parser.start = find_start_rule(cfg, source->text);
  if (cfg->error || !gnaw_check_rules(cfg, language->parser.start)) return language;
  if (cfg->has_lexer) gnaw_find_shortest_tokens(language->parser.lexer);
  if (cfg->error) return language;
  gnaw_analyze_symbols(cfg);
  set_shortest_sentence(language);
  return language;
}

static void clear_derivations(struct gnaw_sentence_set *language) {
  for (size_t i = 0; language->derivations && i < DERIVATION_CACHE_COUNT; i++)
    gnaw_free_derivation(&language->derivations[i]);
  language->cached_node_count = 0;
}

void gnaw_free_language(struct gnaw_sentence_set *language) {
  clear_derivations(language);
  free(language->derivations);
  gnaw_free_buffer(&language->shortest_sentence);
  gnaw_free_buffer(&language->last_sentence);
  gnaw_free_sentence_writer(&language->writer);
  gnaw_free_lexer(language->parser.lexer);
  gnaw_free_sentence_parser(&language->parser);
  gnaw_free_cfg(&language->cfg);
  free(language);
}

struct gnaw_slice gnaw_normalize_sentence(struct gnaw_sentence_set *language,
                                          struct gnaw_slice text) {
  if (has_same_text(&language->last_sentence, text)) return text;
  struct gnaw_parse_result result =
      gnaw_parse_sentence(&language->parser, text, GNAW_MAX_PARSE_STEPS);
  if (result.status == GNAW_PARSE_ACCEPTED) {
    set_last_sentence(language, text);
    return text;
  }
  text.size = result.prefix_size;
  if (result.status == GNAW_PARSE_REJECTED && text.size > 0 &&
      gnaw_check_sentence(language, text, GNAW_MAX_PARSE_STEPS))
    return text;
  return gnaw_get_buffer_slice(&language->shortest_sentence);
}

/* Whether the written text is a sentence by construction. */
static bool is_lexed_as_derived(struct gnaw_sentence_set *language) {
  struct gnaw_slice text = gnaw_get_buffer_slice(&language->writer.text);
  if (!language->cfg.has_lexer) return text.size <= MAX_UNPARSED_LEXEMES;
  const gnaw_lexeme_list *expected = &language->writer.tokens, *actual = &language->parser.lexemes;
  if (expected->count > MAX_UNPARSED_LEXEMES ||
      gnaw_tokenize_sentence(&language->parser, text, GNAW_MAX_SEARCHED_PARSE_STEPS).status !=
          GNAW_PARSE_ACCEPTED ||
      actual->count - expected->count > GNAW_EOF_LEXEME_COUNT)
    return false;
  for (size_t i = 0; i < expected->count; i++)
    if (actual->items[i].value != expected->items[i].value ||
        actual->items[i].end != expected->items[i].end)
      return false;
  return true;
}

bool gnaw_sample_sentence(struct gnaw_sentence_set *language, struct gnaw_random *random,
                          size_t max_size) {
  struct gnaw_sentence_writer *writer = &language->writer;
  uint64_t max_budget = gnaw_one_in(random, 32) ? 1024 : language->cfg.has_lexer ? 96 : 192;
  bool avoids_shortest = !gnaw_one_in(random, 16);
  for (int attempt = 0; attempt < 16; attempt++, max_budget -= max_budget / 8) {
    gnaw_begin_sentence(writer, (struct gnaw_writer_options){.random = random,
                                                             .is_spaced = !gnaw_one_in(random, 8)});
    gnaw_write_symbol(writer, language->parser.start,
                      (uint32_t)(gnaw_one_in(random, 2)
                                     ? gnaw_get_random_magnitude(random, max_budget)
                                     : gnaw_get_random_below(random, max_budget)));
    struct gnaw_slice text = gnaw_get_buffer_slice(&writer->text);
    /* Most derivations of a grammar such as `item*` would be empty. */
    if (writer->has_failed || text.size > max_size ||
        (avoids_shortest && attempt < 12 && text.size <= language->shortest_sentence.size))
      continue;
    if (is_lexed_as_derived(language)) {
      set_last_sentence(language, text);
      return true;
    }
    if (gnaw_check_sentence(language, text, GNAW_MAX_SEARCHED_PARSE_STEPS)) return true;
  }
  return false;
}

const struct gnaw_derivation *gnaw_get_derivation(struct gnaw_sentence_set *language,
                                                  struct gnaw_slice text,
                                                  const struct gnaw_derivation *in_use) {
  if (!language->derivations)
    language->derivations = gnaw_allocate(DERIVATION_CACHE_COUNT, sizeof *language->derivations);
  if (!in_use && language->cached_node_count > MAX_CACHED_NODES) clear_derivations(language);
  struct gnaw_derivation *derivation =
      &language->derivations[gnaw_hash_bytes(text.data, text.size) % DERIVATION_CACHE_COUNT];
  if (derivation->nodes.count > 0 && has_same_text(&derivation->text, text)) return derivation;
  if (derivation == in_use ||
      gnaw_parse_sentence(&language->parser, text, GNAW_MAX_PARSE_STEPS).status !=
          GNAW_PARSE_ACCEPTED)
    return nullptr;
  language->cached_node_count -= derivation->nodes.capacity;
  gnaw_free_derivation(derivation);
  gnaw_build_derivation(&language->parser, text, derivation);
  language->cached_node_count += derivation->nodes.capacity;
  return derivation;
}
