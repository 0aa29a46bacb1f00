#include "generators/grammar/antlr.h"

#include "base/random.h"
#include "base/utf8.h"
#include "generators/grammar/antlr_scanner.h"
#include "generators/grammar/antlr_tokens.h"

#include <stdlib.h>

/* The name of a mode or a grammar, which may be used before it is declared. */
struct antlr_declaration {
  struct gnaw_slice name;
  bool is_declared;
};

struct antlr_declarations {
  GNAW_VECTOR(struct antlr_declaration) list;
  struct gnaw_hash_map indices;
};

struct antlr_reader {
  struct gnaw_grammar_reader base;
  struct gnaw_token_table tokens;
  struct antlr_declarations modes, grammars;
  gnaw_index_list characters; /* of the last literal */
  gnaw_index_list parser_productions;
  uint32_t rule, mode;
  bool is_imported;                        /* an earlier grammar imports the current one */
  bool ignores_case, default_ignores_case; /* of the current rule, and of its grammar */
  bool is_lexical;
};

static uint32_t intern_declaration(struct antlr_declarations *table, struct gnaw_slice name) {
  uint64_t key = gnaw_hash_bytes(name.data, name.size);
  if (!gnaw_get_map_value(&table->indices, key)) {
    GNAW_PUSH(&table->list, (struct antlr_declaration){.name = name});
    gnaw_set_map_value(&table->indices, key, table->list.count);
  }
  return (uint32_t)gnaw_get_map_value(&table->indices, key) - 1;
}

static void check_and_free_declarations(struct gnaw_cfg *cfg, struct antlr_declarations *table,
                                        const char *kind, const char *problem) {
  for (size_t i = 0; i < table->list.count; i++) {
    struct gnaw_slice name = table->list.items[i].name;
    if (!table->list.items[i].is_declared)
      gnaw_set_cfg_error(cfg, (uint32_t)((const char *)name.data - cfg->text), "%s '%.*s' %s", kind,
                         (int)GNAW_MIN(name.size, 100), name.data, problem);
  }
  free(table->list.items);
  gnaw_free_hash_map(&table->indices);
}

static uint32_t intern_antlr_rule(struct gnaw_cfg *cfg, struct gnaw_slice name) {
  uint32_t rule = gnaw_intern_rule(cfg, name, (uint32_t)((const char *)name.data - cfg->text));
  cfg->symbols.items[rule].is_lexical = name.size > 0 && name.data[0] >= 'A' && name.data[0] <= 'Z';
  return rule;
}

/* Of all options, only caseInsensitive changes the language. */
static void read_antlr_options(struct gnaw_grammar_reader *reader, bool *ignores_case) {
  gnaw_expect_antlr(reader, '{');
  while (!reader->cfg->error && !gnaw_accept_antlr(reader, "}")) {
    bool is_case_option = gnaw_is_antlr_word(gnaw_expect_antlr_name(reader), "caseInsensitive");
    gnaw_expect_antlr(reader, '=');
    if (is_case_option) *ignores_case = gnaw_accept_antlr_word(reader, "true");
    reader->cursor += strcspn(reader->cursor, ";");
    gnaw_expect_antlr(reader, ';');
  }
}

/* Reads options and named actions, which may precede the colon of a rule or a group. */
static bool read_antlr_prequel(struct gnaw_grammar_reader *reader, bool *ignores_case) {
  struct gnaw_grammar_reader ahead = *reader;
  if (gnaw_accept_antlr_word(&ahead, "options") && gnaw_peek_antlr(&ahead) == '{') {
    *reader = ahead;
    read_antlr_options(reader, ignores_case);
    return true;
  }
  if (!gnaw_accept_antlr(reader, "@")) return false;
  do gnaw_expect_antlr_name(reader);
  while (gnaw_accept_antlr(reader, "::"));
  if (!gnaw_skip_antlr_code(reader, "{}")) gnaw_report_unexpected_text(reader, "'{'");
  return true;
}

/* Appends the ranges of a set, of a range of literals, or of a literal of one character. */
static void read_set_element(struct antlr_reader *reader) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  if (gnaw_accept_antlr(&reader->base, "[")) {
    gnaw_read_antlr_set(&reader->base);
    return;
  }
  gnaw_read_antlr_literal(&reader->base, &reader->characters);
  uint32_t first = reader->characters.items[0];
  bool is_single = reader->characters.count == 1;
  if (gnaw_accept_antlr(&reader->base, ".."))
    gnaw_read_antlr_literal(&reader->base, &reader->characters);
  uint32_t last = reader->characters.items[0];
  if (!is_single || reader->characters.count != 1 || last < first)
    gnaw_set_cfg_error(cfg, gnaw_get_reader_offset(&reader->base),
                       "a set or range takes single characters, in ascending order");
  gnaw_add_range(&cfg->ranges, first, GNAW_MAX(first, last));
}

static uint32_t read_lexer_set(struct antlr_reader *reader, bool is_negated) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  size_t start = cfg->ranges.count;
  bool is_group = gnaw_accept_antlr(&reader->base, "(");
  do read_set_element(reader);
  while (is_group && gnaw_accept_antlr(&reader->base, "|"));
  if (is_group) gnaw_expect_antlr(&reader->base, ')');
  if (reader->ignores_case) gnaw_add_case_variants(&cfg->ranges, start);
  if (is_negated) gnaw_invert_ranges(&cfg->ranges, start);
  return gnaw_add_character_set(cfg, start);
}

static void push_lexer_literal(struct antlr_reader *reader) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  const char *start = reader->base.cursor;
  gnaw_read_antlr_literal(&reader->base, &reader->characters);
  if (gnaw_accept_antlr(&reader->base, "..")) {
    reader->base.cursor = start;
    uint32_t range = read_lexer_set(reader, false);
    GNAW_PUSH(&cfg->pending, range);
    return;
  }
  for (size_t i = 0; i < reader->characters.count; i++) {
    uint32_t symbol = gnaw_intern_character(cfg, reader->characters.items[i], reader->ignores_case);
    GNAW_PUSH(&cfg->pending, symbol);
  }
}

static void push_antlr_sequence(struct antlr_reader *reader);

static uint32_t read_antlr_group(struct antlr_reader *reader) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  uint32_t group = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
  gnaw_enter_grammar_group(&reader->base);
  while (read_antlr_prequel(&reader->base, &(bool){false})) continue;
  gnaw_accept_antlr(&reader->base, ":");
  do {
    size_t start = cfg->pending.count;
    push_antlr_sequence(reader);
    gnaw_add_production(cfg, group, start);
  } while (gnaw_accept_antlr(&reader->base, "|"));
  gnaw_expect_antlr(&reader->base, ')');
  reader->base.depth--;
  return group;
}

static uint32_t read_antlr_reference(struct antlr_reader *reader) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  if (gnaw_peek_antlr(&reader->base) == '\'') {
    gnaw_read_antlr_literal(&reader->base, &reader->characters);
    return gnaw_intern_literal_rule(cfg, &reader->tokens, &reader->characters,
                                    reader->ignores_case);
  }
  struct gnaw_slice name = gnaw_read_antlr_name(&reader->base);
  if (name.size == 0) gnaw_report_unexpected_text(&reader->base, "an element or ';'");
  if (reader->is_lexical && gnaw_is_antlr_word(name, "EOF"))
    return gnaw_intern_character(cfg, GNAW_EOF_CHARACTER, false);
  uint32_t rule = intern_antlr_rule(cfg, name);
  if (reader->is_lexical && !cfg->symbols.items[rule].is_lexical)
    gnaw_set_cfg_error(cfg, gnaw_get_reader_offset(&reader->base),
                       "a lexer rule refers to the parser rule '%.100s'",
                       cfg->symbols.items[rule].name);
  if (!reader->is_lexical) gnaw_skip_antlr_code(&reader->base, "[]");
  return rule;
}

/* Reads what follows `~`, or nothing for a wildcard. */
static uint32_t read_token_complement(struct antlr_reader *reader, bool is_wildcard) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  uint32_t group = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP), excluded;
  cfg->symbols.items[group].offset = gnaw_get_reader_offset(&reader->base);
  if (!is_wildcard && gnaw_accept_antlr(&reader->base, "(")) {
    excluded = read_antlr_group(reader);
  } else {
    excluded = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
    if (!is_wildcard) {
      uint32_t token = read_antlr_reference(reader);
      GNAW_PUSH(&cfg->pending, token);
      gnaw_add_production(cfg, excluded, cfg->pending.count - 1);
    }
  }
  GNAW_PUSH(&reader->tokens.complements, group);
  GNAW_PUSH(&reader->tokens.complements, excluded);
  return group;
}

static uint32_t read_antlr_atom(struct antlr_reader *reader) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  if (gnaw_accept_antlr(&reader->base, "(")) return read_antlr_group(reader);
  if (gnaw_accept_antlr(&reader->base, "~"))
    return reader->is_lexical ? read_lexer_set(reader, true) : read_token_complement(reader, false);
  if (gnaw_accept_antlr(&reader->base, ".")) {
    if (!reader->is_lexical) return read_token_complement(reader, true);
    gnaw_add_range(&cfg->ranges, 1, GNAW_MAX_CODE_POINT);
    return gnaw_add_character_set(cfg, cfg->ranges.count - 1);
  }
  if (reader->is_lexical && gnaw_peek_antlr(&reader->base) == '[')
    return read_lexer_set(reader, false);
  return read_antlr_reference(reader);
}

static void push_antlr_element(struct antlr_reader *reader) {
  struct gnaw_grammar_reader *base = &reader->base, ahead = *base;
  bool has_label = gnaw_read_antlr_name(&ahead).size > 0 &&
                   (gnaw_accept_antlr(&ahead, "=") || gnaw_accept_antlr(&ahead, "+="));
  if (has_label) *base = ahead;
  size_t start = base->cfg->pending.count;
  if (reader->is_lexical && gnaw_peek_antlr(base) == '\'') {
    push_lexer_literal(reader);
  } else {
    uint32_t atom = read_antlr_atom(reader);
    GNAW_PUSH(&base->cfg->pending, atom);
  }
  gnaw_skip_antlr_code(base, "<>");
  if (!gnaw_peek_antlr(base) || !gnaw_is_grammar_at(base, "?*+")) return;
  char suffix = *base->cursor++;
  bool is_lazy = gnaw_accept_antlr(base, "?") && reader->is_lexical;
  gnaw_push_repetition(base->cfg, gnaw_add_sequence(base->cfg, start),
                       (struct gnaw_repetition){.min = suffix == '+',
                                                .max = suffix == '?' ? 1 : GNAW_CFG_NONE,
                                                .is_lexical = reader->is_lexical,
                                                .is_lazy = is_lazy});
}

/* An action of a parser rule cannot change the language. One of a lexer rule can. */
static bool skip_antlr_action(struct antlr_reader *reader) {
  uint32_t offset = gnaw_get_reader_offset(&reader->base);
  if (!gnaw_skip_antlr_code(&reader->base, "{}")) return false;
  bool is_predicate = gnaw_accept_antlr(&reader->base, "?");
  struct gnaw_symbol *rule = &reader->base.cfg->symbols.items[reader->rule];
  if ((is_predicate || reader->is_lexical) && !rule->unsupported) {
    rule->unsupported = is_predicate ? "semantic predicate" : "lexer action";
    rule->offset = offset;
  }
  return true;
}

static void push_antlr_sequence(struct antlr_reader *reader) {
  while (gnaw_peek_antlr(&reader->base) && !gnaw_is_grammar_at(&reader->base, "|);#-"))
    if (!skip_antlr_action(reader) && !gnaw_skip_antlr_code(&reader->base, "<>"))
      push_antlr_element(reader);
}

static struct gnaw_slice read_command_argument(struct gnaw_grammar_reader *reader) {
  gnaw_expect_antlr(reader, '(');
  struct gnaw_slice argument = gnaw_expect_antlr_name(reader);
  gnaw_expect_antlr(reader, ')');
  return argument;
}

static void add_mode_command(struct antlr_reader *reader, struct gnaw_token_pattern *pattern,
                             enum gnaw_mode_command_kind kind) {
  uint32_t mode = 0;
  if (kind != GNAW_POP_MODE) {
    struct gnaw_slice name = read_command_argument(&reader->base);
    if (!gnaw_is_antlr_word(name, "0")) mode = intern_declaration(&reader->modes, name);
  }
  if (pattern->command_count < GNAW_MAX_MODE_COMMANDS)
    pattern->commands[pattern->command_count++] = (struct gnaw_mode_command){kind, mode};
  else
    gnaw_set_cfg_error(reader->base.cfg, gnaw_get_reader_offset(&reader->base),
                       "an alternative has more than %zu mode commands", GNAW_MAX_MODE_COMMANDS);
}

static void read_lexer_command(struct antlr_reader *reader, struct gnaw_token_pattern *pattern) {
  struct gnaw_grammar_reader *base = &reader->base;
  if (gnaw_accept_antlr_word(base, "skip")) {
    pattern->is_hidden = true;
  } else if (gnaw_accept_antlr_word(base, "more")) {
    pattern->is_prefix = true;
  } else if (gnaw_accept_antlr_word(base, "channel")) {
    struct gnaw_slice channel = read_command_argument(base);
    pattern->is_hidden |=
        !gnaw_is_antlr_word(channel, "0") && !gnaw_is_antlr_word(channel, "DEFAULT_TOKEN_CHANNEL");
  } else if (gnaw_accept_antlr_word(base, "type")) {
    pattern->type = gnaw_intern_token_type(
        base->cfg, &reader->tokens, intern_antlr_rule(base->cfg, read_command_argument(base)));
  } else if (gnaw_accept_antlr_word(base, "mode")) {
    add_mode_command(reader, pattern, GNAW_SET_MODE);
  } else if (gnaw_accept_antlr_word(base, "pushMode")) {
    add_mode_command(reader, pattern, GNAW_PUSH_MODE);
  } else if (gnaw_accept_antlr_word(base, "popMode")) {
    add_mode_command(reader, pattern, GNAW_POP_MODE);
  } else {
    gnaw_report_unexpected_text(base, "skip, more, channel, type, mode, pushMode or popMode");
  }
}

/* A lexer rule that is only a literal defines the token for that literal in parser rules. */
static void record_literal_alias(struct antlr_reader *reader) {
  struct gnaw_grammar_reader ahead = reader->base;
  if (gnaw_peek_antlr(&ahead) != '\'') return;
  gnaw_read_antlr_literal(&ahead, &reader->characters);
  gnaw_skip_antlr_code(&ahead, "{}");
  if (!gnaw_accept_antlr(&ahead, ";") && !gnaw_accept_antlr(&ahead, "->")) return;
  uint64_t key = gnaw_mix_bits(gnaw_intern_literal_rule(ahead.cfg, &reader->tokens,
                                                        &reader->characters, reader->ignores_case));
  if (!gnaw_get_map_value(&reader->tokens.aliases, key))
    gnaw_set_map_value(&reader->tokens.aliases, key, reader->rule + 1);
}

static void read_rule_alternative(struct antlr_reader *reader, bool is_token) {
  struct gnaw_cfg *cfg = reader->base.cfg;
  size_t start = cfg->pending.count;
  push_antlr_sequence(reader);
  struct gnaw_token_pattern pattern = {.rule = reader->rule, .mode = reader->mode};
  if (is_token) {
    pattern.type = gnaw_intern_token_type(cfg, &reader->tokens, reader->rule);
    pattern.body = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
    gnaw_add_production(cfg, pattern.body, start);
    GNAW_PUSH(&cfg->pending, pattern.body);
  }
  gnaw_add_production(cfg, reader->rule, start);
  if (reader->is_lexical && gnaw_accept_antlr(&reader->base, "->")) {
    do read_lexer_command(reader, &pattern);
    while (gnaw_accept_antlr(&reader->base, ","));
  }
  if (gnaw_accept_antlr(&reader->base, "#")) gnaw_expect_antlr_name(&reader->base);
  if (is_token) GNAW_PUSH(&cfg->patterns, pattern);
}

static void read_rule_header(struct antlr_reader *reader) {
  struct gnaw_grammar_reader *base = &reader->base;
  reader->ignores_case = reader->default_ignores_case;
  for (;;) {
    if (gnaw_accept_antlr_word(base, "throws")) {
      do gnaw_expect_antlr_name(base);
      while (gnaw_accept_antlr(base, ","));
    } else if (!gnaw_skip_antlr_code(base, "[]") && !gnaw_accept_antlr_word(base, "returns") &&
               !gnaw_accept_antlr_word(base, "locals") &&
               !read_antlr_prequel(base, &reader->ignores_case)) {
      break;
    }
  }
  gnaw_expect_antlr(base, ':');
}

static void read_antlr_rule(struct antlr_reader *reader) {
  struct gnaw_grammar_reader *base = &reader->base;
  struct gnaw_cfg *cfg = base->cfg;
  bool is_token = !gnaw_accept_antlr_word(base, "fragment");
  struct gnaw_slice name = gnaw_expect_antlr_name(base);
  uint32_t offset = (uint32_t)((const char *)name.data - cfg->text);
  reader->rule = intern_antlr_rule(cfg, name);
  struct gnaw_symbol *rule = &cfg->symbols.items[reader->rule];
  reader->is_lexical = rule->is_lexical;
  is_token &= rule->is_lexical;
  if (!rule->is_defined) {
    rule->is_defined = true;
    rule->offset = offset;
  } else if (reader->is_imported) {
    /* The importing grammar has overridden this rule. */
    reader->rule = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
    is_token = false;
  } else {
    gnaw_set_cfg_error(cfg, offset, "rule '%.100s' is defined twice", rule->name);
  }
  read_rule_header(reader);
  if (is_token) record_literal_alias(reader);
  size_t first_production = cfg->productions.count;
  do read_rule_alternative(reader, is_token);
  while (gnaw_accept_antlr(base, "|"));
  gnaw_expect_antlr(base, ';');
  for (size_t i = first_production; !reader->is_lexical && i < cfg->productions.count; i++)
    GNAW_PUSH(&reader->parser_productions, (uint32_t)i);
  while (gnaw_accept_antlr_word(base, "catch") || gnaw_accept_antlr_word(base, "finally")) {
    gnaw_skip_antlr_code(base, "[]");
    gnaw_skip_antlr_code(base, "{}");
  }
}

static void read_grammar_name(struct antlr_reader *reader) {
  size_t known_count = reader->grammars.list.count;
  uint32_t index = intern_declaration(&reader->grammars, gnaw_expect_antlr_name(&reader->base));
  reader->is_imported = index < known_count && !reader->grammars.list.items[index].is_declared;
  reader->grammars.list.items[index].is_declared = true;
  reader->default_ignores_case &= reader->is_imported;
  reader->mode = 0;
}

/* Reads a rule, or a declaration outside the rules. */
static void read_antlr_statement(struct antlr_reader *reader) {
  struct gnaw_grammar_reader *base = &reader->base, ahead = *base;
  if (read_antlr_prequel(base, &reader->default_ignores_case)) return;
  if ((gnaw_accept_antlr_word(&ahead, "tokens") || gnaw_accept_antlr_word(&ahead, "channels")) &&
      gnaw_skip_antlr_code(&ahead, "{}")) {
    *base = ahead;
    return;
  }
  ahead = *base;
  if (!gnaw_accept_antlr_word(&ahead, "lexer")) gnaw_accept_antlr_word(&ahead, "parser");
  if (gnaw_accept_antlr_word(&ahead, "grammar")) {
    *base = ahead;
    read_grammar_name(reader);
  } else if (gnaw_accept_antlr_word(base, "mode")) {
    reader->mode = intern_declaration(&reader->modes, gnaw_expect_antlr_name(base));
    reader->modes.list.items[reader->mode].is_declared = true;
  } else if (gnaw_accept_antlr_word(base, "import")) {
    do intern_declaration(&reader->grammars, gnaw_expect_antlr_name(base));
    while (gnaw_accept_antlr(base, ","));
  } else {
    read_antlr_rule(reader);
    return;
  }
  gnaw_expect_antlr(base, ';');
}

void gnaw_read_antlr(struct gnaw_cfg *cfg) {
  cfg->has_lexer = cfg->is_unicode = true;
  struct antlr_reader reader = {.base = {.cfg = cfg, .cursor = cfg->text}};
  uint32_t eof = gnaw_intern_rule(cfg, (struct gnaw_slice){(const uint8_t *)"EOF", 3}, 0);
  cfg->symbols.items[eof].is_defined = true;
  gnaw_intern_token_type(cfg, &reader.tokens, eof);
  intern_declaration(&reader.modes, (struct gnaw_slice){(const uint8_t *)"DEFAULT_MODE", 12});
  reader.modes.list.items[0].is_declared = true;
  do read_antlr_statement(&reader);
  while (gnaw_peek_antlr(&reader.base));
  cfg->mode_count = (uint32_t)reader.modes.list.count;
  check_and_free_declarations(cfg, &reader.grammars, "the imported grammar",
                              "is missing; append its text");
  check_and_free_declarations(cfg, &reader.modes, "mode", "is not defined");
  gnaw_resolve_tokens(cfg, &reader.tokens, &reader.parser_productions);
  free(reader.characters.items);
  free(reader.parser_productions.items);
}
