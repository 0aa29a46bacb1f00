/* A context-free grammar in plain BNF, to which both readers translate their notation. */
#ifndef GNAW_GENERATORS_GRAMMAR_CFG_H
#define GNAW_GENERATORS_GRAMMAR_CFG_H

#include "base/buffer.h"
#include "base/hash_map.h"
#include "generators/regex/character_set.h"

/* An absent index of a symbol, production, position, item or node. */
constexpr uint32_t GNAW_CFG_NONE = UINT32_MAX;
/* The token type of ANTLR's EOF. In a lexer rule, EOF is this pseudo character. */
constexpr uint32_t GNAW_EOF_TYPE = 0;
constexpr uint32_t GNAW_EOF_CHARACTER = 0x110000;
constexpr size_t GNAW_MAX_GRAMMAR_SIZE = 4 << 20;
constexpr size_t GNAW_MAX_GRAMMAR_POSITIONS = 500000;
constexpr unsigned GNAW_MAX_GROUP_DEPTH = 100;
constexpr size_t GNAW_MAX_SENTENCE_SIZE = 256 << 10;

/* A cost is a length in units of GNAW_COST_UNIT, plus the number of nodes in the derivation. */
constexpr uint64_t GNAW_COST_UNIT = 1 << 24;
constexpr uint64_t GNAW_INFINITE_COST = UINT64_MAX;
enum gnaw_cost_metric : uint8_t { GNAW_TERMINAL_COST, GNAW_BYTE_COST, GNAW_COST_METRIC_COUNT };

/* A superset of the terminal values that can come first. It is exact for values below 128. */
struct gnaw_first_set {
  uint64_t words[4];
};

static inline uint32_t gnaw_get_first_bit(uint32_t value) {
  return value < 256 ? value : 128 + value % 128;
}

static inline bool gnaw_has_first_bit(const struct gnaw_first_set *set, uint32_t bit) {
  return set->words[bit / 64] >> bit % 64 & 1;
}

enum gnaw_symbol_kind : uint8_t {
  GNAW_SYMBOL_RULE,
  GNAW_SYMBOL_GROUP,
  GNAW_SYMBOL_REPEAT, /* zero or more of `value`, which is a symbol */
  /* Terminals. */
  GNAW_SYMBOL_CHARACTERS, /* a set of code points, of which `value` is the simplest */
  GNAW_SYMBOL_TOKEN,      /* the token type `value`; with exactly the text `name`, if that is set */
};

struct gnaw_symbol {
  enum gnaw_symbol_kind kind;
  bool is_defined;
  bool is_literal; /* a character of a quoted string, perhaps in either letter case */
  bool is_lazy;    /* a non-greedy repeat or option of a lexer rule */
  bool is_lexical; /* a lexer rule or fragment */
  uint32_t value;
  uint32_t first_range, range_count;
  uint32_t first_production, last_production;
  uint32_t offset; /* in the grammar's text, of the definition or else the first reference */
  char *name;
  const char *unsupported; /* names the construct at `offset` that cannot be honored */

  /* Set by the analysis. */
  bool is_reachable;
  bool has_only_word_characters, is_variable;
  bool is_word;   /* an identifier, a number or another token whose text varies */
  bool is_finite; /* it has finitely many derivations, if each word counts as one */
  uint32_t shortest_production, first_use;
  uint64_t costs[GNAW_COST_METRIC_COUNT];
  struct gnaw_first_set first;
};

struct gnaw_production {
  uint32_t symbol;     /* the left side */
  uint32_t first, end; /* positions; `end` holds no symbol */
  uint32_t next;       /* the next alternative of `symbol` */
  bool is_finite;
  uint64_t costs[GNAW_COST_METRIC_COUNT];
};

/* A position in the right side of a production. */
struct gnaw_position {
  uint32_t symbol; /* GNAW_CFG_NONE at the end */
  uint32_t production;
  uint32_t next_use;           /* the next position that holds `symbol` */
  bool is_rest_nullable;       /* the symbols from here on can derive the empty string */
  struct gnaw_first_set first; /* of the symbols from here on */
};

enum gnaw_mode_command_kind : uint8_t { GNAW_SET_MODE, GNAW_PUSH_MODE, GNAW_POP_MODE };
constexpr size_t GNAW_MAX_MODE_COMMANDS = 8;

/* One outermost alternative of a lexer rule, with its commands. */
struct gnaw_token_pattern {
  uint32_t rule, body; /* symbols */
  uint32_t type, mode;
  bool is_hidden; /* skipped, or on another channel */
  bool is_prefix; /* the command `more` */
  uint8_t command_count;
  struct gnaw_mode_command {
    enum gnaw_mode_command_kind kind;
    uint32_t mode;
  } commands[GNAW_MAX_MODE_COMMANDS];
  uint32_t next_of_type;
  char *shortest_text; /* nullptr if the lexer never selects this pattern */
};

struct gnaw_token_type {
  uint32_t symbol, rule; /* the terminal, and the symbol that names it */
  uint32_t first_pattern;
};

typedef GNAW_VECTOR(uint32_t) gnaw_index_list;

/* Empty when zeroed, except that `text` must be set. Parser rules of ANTLR derive tokens, and all
 * other rules derive characters. */
struct gnaw_cfg {
  const char *text;
  bool has_lexer;
  bool is_unicode; /* characters are written as UTF-8, and otherwise as single bytes */
  GNAW_VECTOR(struct gnaw_symbol) symbols;
  GNAW_VECTOR(struct gnaw_production) productions;
  GNAW_VECTOR(struct gnaw_position) positions;
  GNAW_VECTOR(struct gnaw_token_pattern) patterns; /* in order of priority */
  GNAW_VECTOR(struct gnaw_token_type) types;
  uint32_t mode_count;
  gnaw_range_list ranges;
  gnaw_index_list pending; /* a stack of the right sides under construction */
  struct gnaw_hash_map symbols_by_key;
  char *error;
};

void gnaw_free_cfg(struct gnaw_cfg *cfg);

/* Keeps the first error, prefixed with the line of `offset` unless that is GNAW_CFG_NONE. Returns
 * false. */
[[gnu::format(printf, 3, 4)]] bool gnaw_set_cfg_error(struct gnaw_cfg *cfg, uint32_t offset,
                                                      const char *format, ...);

/* Each of the following functions that creates a symbol invalidates pointers to symbols. */
uint32_t gnaw_add_symbol(struct gnaw_cfg *cfg, enum gnaw_symbol_kind kind);

/* Rule names ignore letter case unless the grammar has a lexer. */
uint32_t gnaw_find_rule(const struct gnaw_cfg *cfg, struct gnaw_slice name);
uint32_t gnaw_intern_rule(struct gnaw_cfg *cfg, struct gnaw_slice name, uint32_t offset);

/* Makes a terminal of the ranges from `first_range` on, without NUL and surrogates. */
uint32_t gnaw_add_character_set(struct gnaw_cfg *cfg, size_t first_range);
uint32_t gnaw_intern_character(struct gnaw_cfg *cfg, uint32_t character, bool ignores_case);

/* Pops the symbols from index `start` of `pending`, as a new alternative of `symbol`. */
void gnaw_add_production(struct gnaw_cfg *cfg, uint32_t symbol, size_t start);

/* Pops them likewise, and returns one symbol that derives their concatenation. */
uint32_t gnaw_add_sequence(struct gnaw_cfg *cfg, size_t start);

struct gnaw_repetition {
  uint32_t min, max; /* `max` is GNAW_CFG_NONE if there is no bound */
  bool is_lexical, is_lazy;
};

/* Pushes the symbols that derive the repetition of `element` onto `pending`. */
void gnaw_push_repetition(struct gnaw_cfg *cfg, uint32_t element,
                          struct gnaw_repetition repetition);

static inline bool gnaw_is_terminal(const struct gnaw_symbol *symbol) {
  return symbol->kind >= GNAW_SYMBOL_CHARACTERS;
}

static inline bool gnaw_is_nullable(const struct gnaw_symbol *symbol) {
  return symbol->costs[GNAW_BYTE_COST] < GNAW_COST_UNIT;
}

static inline bool gnaw_contains_character(const struct gnaw_cfg *cfg,
                                           const struct gnaw_symbol *set, uint32_t character) {
  if (set->range_count == 0) return false;
  const struct gnaw_code_point_range *range = cfg->ranges.items + set->first_range;
  range += gnaw_find_range(range, set->range_count, character);
  return character >= range->first && character <= range->last;
}

/* Letters, digits, the underscore, and everything outside ASCII. */
static inline bool gnaw_is_word_character(uint32_t character) {
  return character - '0' < 10 || (character | 0x20) - 'a' < 26 || character == '_' ||
         character >= 0x80;
}

#define GNAW_FOR_EACH_PRODUCTION(production, cfg, symbol)                                          \
  for (struct gnaw_production * (production) =                                                     \
           gnaw_get_production(cfg, (symbol)->first_production);                                   \
       (production); (production) = gnaw_get_production(cfg, (production)->next))

static inline struct gnaw_production *gnaw_get_production(const struct gnaw_cfg *cfg,
                                                          uint32_t index) {
  return index == GNAW_CFG_NONE ? nullptr : &cfg->productions.items[index];
}

static inline struct gnaw_symbol *gnaw_get_symbol_at(const struct gnaw_cfg *cfg,
                                                     uint32_t position) {
  return &cfg->symbols.items[cfg->positions.items[position].symbol];
}

#endif
