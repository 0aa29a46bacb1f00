#include "generators/grammar/abnf.h"

#include "base/random.h"
#include "base/utf8.h"
#include "generators/grammar/reader.h"

static const char abnf_core_rules[] =
    "ALPHA = %x61-7A / %x41-5A  BIT = %x30-31  CHAR = %x01-7F  CR = %x0D  CRLF = CR LF "
    "CTL = %x00-1F / %x7F  DIGIT = %x30-39  DQUOTE = %x22  HEXDIG = DIGIT / %x41-46 / %x61-66 "
    "HTAB = %x09  LF = %x0A  LWSP = *(WSP / CRLF WSP)  OCTET = %x00-FF  SP = %x20 "
    "VCHAR = %x21-7E  WSP = SP / HTAB";

static void skip_abnf_space(struct gnaw_grammar_reader *reader) {
  for (gnaw_skip_grammar_space(reader); gnaw_peek_grammar(reader) == ';';
       gnaw_skip_grammar_space(reader))
    reader->cursor += strcspn(reader->cursor, "\r\n");
}

static bool accept_abnf_text(struct gnaw_grammar_reader *reader, const char *text) {
  skip_abnf_space(reader);
  return gnaw_accept_grammar_text(reader, text);
}

/* Returns an empty slice if no name is next. */
static struct gnaw_slice read_abnf_name(struct gnaw_grammar_reader *reader) {
  struct gnaw_slice name = {(const uint8_t *)reader->cursor, 0};
  if (((uint8_t)gnaw_peek_grammar(reader) | 0x20U) - 'a' >= 26) return name;
  while (name.data[name.size] == '-' ||
         (name.data[name.size] < 0x80 && gnaw_is_word_character(name.data[name.size])))
    name.size++;
  reader->cursor += name.size;
  return name;
}

/* A rule starts at a name that `=` follows, so indentation has no meaning. */
static bool is_at_abnf_rule(struct gnaw_grammar_reader reader) {
  return read_abnf_name(&reader).size > 0 && accept_abnf_text(&reader, "=");
}

static void push_abnf_string(struct gnaw_grammar_reader *reader, bool ignores_case) {
  struct gnaw_cfg *cfg = reader->cfg;
  while (!gnaw_accept_grammar_text(reader, "\"")) {
    uint8_t character = (uint8_t)gnaw_peek_grammar(reader);
    if (character < ' ' || character > '~') {
      gnaw_report_unexpected_text(reader, "printable ASCII or a closing quote");
      return;
    }
    reader->cursor++;
    uint32_t symbol = gnaw_intern_character(cfg, character, ignores_case);
    GNAW_PUSH(&cfg->pending, symbol);
  }
}

static uint32_t read_abnf_value(struct gnaw_grammar_reader *reader, uint32_t base) {
  uint32_t value = gnaw_read_grammar_number(reader, base, SIZE_MAX);
  reader->cfg->is_unicode |= value > UINT8_MAX;
  if (value <= GNAW_MAX_CODE_POINT) return value;
  gnaw_set_cfg_error(reader->cfg, gnaw_get_reader_offset(reader), "a value is above %%x10FFFF");
  return 0;
}

static void push_abnf_values(struct gnaw_grammar_reader *reader, uint32_t base) {
  struct gnaw_cfg *cfg = reader->cfg;
  do {
    uint32_t first = read_abnf_value(reader, base), symbol;
    if (gnaw_accept_grammar_text(reader, "-")) {
      uint32_t last = read_abnf_value(reader, base);
      if (last < first)
        gnaw_set_cfg_error(cfg, gnaw_get_reader_offset(reader), "a range ends below its start");
      gnaw_add_range(&cfg->ranges, first, GNAW_MAX(first, last));
      symbol = gnaw_add_character_set(cfg, cfg->ranges.count - 1);
    } else {
      symbol = gnaw_intern_character(cfg, first, false);
    }
    GNAW_PUSH(&cfg->pending, symbol);
  } while (gnaw_accept_grammar_text(reader, "."));
}

/* Reads what follows a percent sign. */
static void push_abnf_terminal(struct gnaw_grammar_reader *reader) {
  if (!gnaw_is_grammar_at(reader, "bdxsiBDXSI")) {
    gnaw_report_unexpected_text(reader, "b, d, x, s or i after '%'");
    return;
  }
  int letter = *reader->cursor++ | 0x20;
  if (letter != 's' && letter != 'i')
    push_abnf_values(reader, letter == 'b' ? 2 : letter == 'd' ? 10 : 16);
  else if (gnaw_accept_grammar_text(reader, "\""))
    push_abnf_string(reader, letter == 'i');
  else
    gnaw_report_unexpected_text(reader, "a quoted string");
}

/* Prose is a reference to a rule of that name, which is undefined unless the prose is a name. */
static void push_abnf_prose(struct gnaw_grammar_reader *reader) {
  struct gnaw_cfg *cfg = reader->cfg;
  struct gnaw_slice prose = {(const uint8_t *)reader->cursor, strcspn(reader->cursor, ">")};
  uint32_t rule = gnaw_intern_rule(cfg, prose, gnaw_get_reader_offset(reader));
  if (!cfg->symbols.items[rule].is_defined) cfg->symbols.items[rule].unsupported = "prose value";
  GNAW_PUSH(&cfg->pending, rule);
  reader->cursor += prose.size;
  if (!gnaw_accept_grammar_text(reader, ">")) gnaw_report_unexpected_text(reader, "'>'");
}

static void read_abnf_alternatives(struct gnaw_grammar_reader *reader, uint32_t symbol);

static uint32_t read_abnf_group(struct gnaw_grammar_reader *reader, char closer) {
  uint32_t group = gnaw_add_symbol(reader->cfg, GNAW_SYMBOL_GROUP);
  gnaw_enter_grammar_group(reader);
  read_abnf_alternatives(reader, group);
  reader->depth--;
  if (!accept_abnf_text(reader, (char[]){closer, '\0'}))
    gnaw_report_unexpected_text(reader, closer == ')' ? "')'" : "']'");
  return group;
}

static void push_abnf_element(struct gnaw_grammar_reader *reader) {
  struct gnaw_cfg *cfg = reader->cfg;
  uint32_t offset = gnaw_get_reader_offset(reader);
  struct gnaw_slice name = read_abnf_name(reader);
  if (name.size > 0 || gnaw_accept_grammar_text(reader, "(")) {
    uint32_t symbol =
        name.size > 0 ? gnaw_intern_rule(cfg, name, offset) : read_abnf_group(reader, ')');
    GNAW_PUSH(&cfg->pending, symbol);
  } else if (gnaw_accept_grammar_text(reader, "[")) {
    gnaw_push_repetition(cfg, read_abnf_group(reader, ']'), (struct gnaw_repetition){.max = 1});
  } else if (gnaw_accept_grammar_text(reader, "\"")) {
    push_abnf_string(reader, true);
  } else if (gnaw_accept_grammar_text(reader, "%")) {
    push_abnf_terminal(reader);
  } else if (gnaw_accept_grammar_text(reader, "<")) {
    push_abnf_prose(reader);
  } else {
    gnaw_report_unexpected_text(reader, "a rule name, a string, a value or a group");
  }
}

static void push_optional_blanks(struct gnaw_cfg *cfg) {
  gnaw_add_range(&cfg->ranges, ' ', ' ');
  gnaw_add_range(&cfg->ranges, '\t', '\t');
  gnaw_push_repetition(cfg, gnaw_add_character_set(cfg, cfg->ranges.count - 2),
                       (struct gnaw_repetition){.max = GNAW_CFG_NONE});
}

/* `#element` is a repetition with commas between its elements. `count.max` is not 0. */
static void push_abnf_list(struct gnaw_cfg *cfg, uint32_t element, struct gnaw_repetition count) {
  uint32_t comma = gnaw_intern_character(cfg, ',', false);
  size_t start = cfg->pending.count;
  GNAW_PUSH(&cfg->pending, element);
  push_optional_blanks(cfg);
  GNAW_PUSH(&cfg->pending, comma);
  push_optional_blanks(cfg);
  GNAW_PUSH(&cfg->pending, element);
  gnaw_push_repetition(cfg, gnaw_add_sequence(cfg, start + 1),
                       (struct gnaw_repetition){.min = count.min - (count.min > 0),
                                                .max = count.max - (count.max != GNAW_CFG_NONE)});
  gnaw_push_repetition(cfg, gnaw_add_sequence(cfg, start),
                       (struct gnaw_repetition){.min = count.min > 0, .max = 1});
}

static uint32_t read_abnf_count(struct gnaw_grammar_reader *reader, uint32_t fallback) {
  return gnaw_is_grammar_at(reader, "0123456789") ? gnaw_read_grammar_number(reader, 10, SIZE_MAX)
                                                  : fallback;
}

static void push_abnf_repetition(struct gnaw_grammar_reader *reader) {
  struct gnaw_cfg *cfg = reader->cfg;
  if (!gnaw_is_grammar_at(reader, "0123456789*#")) {
    push_abnf_element(reader);
    return;
  }
  struct gnaw_repetition count = {.min = read_abnf_count(reader, 0)};
  bool is_list = gnaw_accept_grammar_text(reader, "#");
  count.max = is_list || gnaw_accept_grammar_text(reader, "*")
                  ? read_abnf_count(reader, GNAW_CFG_NONE)
                  : count.min;
  if (count.max < count.min)
    gnaw_set_cfg_error(cfg, gnaw_get_reader_offset(reader),
                       "the minimum count %u is greater than the maximum %u", count.min, count.max);
  size_t start = cfg->pending.count;
  skip_abnf_space(reader);
  push_abnf_element(reader);
  uint32_t element = gnaw_add_sequence(cfg, start);
  if (is_list && count.max > 0)
    push_abnf_list(cfg, element, count);
  else
    gnaw_push_repetition(cfg, element, count);
}

static void read_abnf_alternatives(struct gnaw_grammar_reader *reader, uint32_t symbol) {
  do {
    size_t start = reader->cfg->pending.count;
    skip_abnf_space(reader);
    if (is_at_abnf_rule(*reader)) gnaw_report_unexpected_text(reader, "an element");
    do {
      push_abnf_repetition(reader);
      skip_abnf_space(reader);
    } while (gnaw_peek_grammar(reader) && !gnaw_is_grammar_at(reader, "/)]") &&
             !is_at_abnf_rule(*reader));
    gnaw_add_production(reader->cfg, symbol, start);
  } while (gnaw_accept_grammar_text(reader, "/"));
}

/* Whether the only alternative is prose, as in `DIGIT = <Defined in RFC 5234>`. */
static bool is_defined_by_prose(const struct gnaw_cfg *cfg, const struct gnaw_symbol *rule) {
  const struct gnaw_production *production = gnaw_get_production(cfg, rule->first_production);
  return production && production->next == GNAW_CFG_NONE &&
         production->end == production->first + 1 &&
         gnaw_get_symbol_at(cfg, production->first)->unsupported;
}

/* A rule that is defined by prose yields to another definition, earlier or later. */
static void read_abnf_rule(struct gnaw_grammar_reader *reader, struct gnaw_hash_map *base_rules,
                           bool is_core) {
  struct gnaw_cfg *cfg = reader->cfg;
  uint32_t offset = is_core ? GNAW_CFG_NONE : gnaw_get_reader_offset(reader);
  uint32_t index = gnaw_intern_rule(cfg, read_abnf_name(reader), offset);
  accept_abnf_text(reader, "=");
  bool is_incremental = gnaw_accept_grammar_text(reader, "/");
  struct gnaw_symbol *rule = &cfg->symbols.items[index];
  bool has_base = gnaw_get_map_value(base_rules, gnaw_mix_bits(index));
  if (!is_incremental && is_defined_by_prose(cfg, rule)) {
    rule->first_production = GNAW_CFG_NONE;
  } else if (!is_incremental && has_base) {
    uint32_t duplicate = gnaw_add_symbol(cfg, GNAW_SYMBOL_GROUP);
    read_abnf_alternatives(reader, duplicate);
    if (!is_core && !is_defined_by_prose(cfg, &cfg->symbols.items[duplicate]))
      gnaw_set_cfg_error(cfg, offset, "rule '%.100s' is defined twice; '=/' adds alternatives",
                         cfg->symbols.items[index].name);
    return;
  }
  if (!is_incremental) gnaw_set_map_value(base_rules, gnaw_mix_bits(index), 1);
  if (!rule->is_defined) rule->offset = offset;
  rule->is_defined = true;
  rule->unsupported = nullptr;
  read_abnf_alternatives(reader, index);
}

void gnaw_read_abnf(struct gnaw_cfg *cfg) {
  struct gnaw_hash_map base_rules = {}; /* the rules that have a definition with `=` */
  const char *text = cfg->text;
  for (int is_core = 0; is_core < 2; is_core++) {
    cfg->text = is_core ? abnf_core_rules : text;
    struct gnaw_grammar_reader reader = {.cfg = cfg, .cursor = cfg->text};
    skip_abnf_space(&reader);
    do {
      if (is_at_abnf_rule(reader))
        read_abnf_rule(&reader, &base_rules, is_core);
      else
        gnaw_report_unexpected_text(&reader, "a rule name and '='");
    } while (gnaw_peek_grammar(&reader));
  }
  cfg->text = text;
  gnaw_free_hash_map(&base_rules);
}
