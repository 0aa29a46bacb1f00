#include "generators/grammar/sentence_writer.h"

#include "base/utf8.h"
#include "generators/grammar/choices.h"

#include <stdlib.h>
#include <string.h>

/* Past its budget by this many terminals, a derivation takes only shortest productions. */
constexpr int64_t MAX_BUDGET_OVERRUN = 64;
constexpr size_t MAX_RANDOM_EXPANSIONS = 100000;
constexpr uint32_t WORD_BUDGET = 4;

struct gnaw_expansion {
  uint32_t symbol;
  uint32_t reserved_budget; /* for the symbols to its right */
  uint32_t word_start;      /* not GNAW_CFG_NONE if this entry only marks the end of a word */
};

struct gnaw_written_word {
  uint32_t symbol, start, end;
};

void gnaw_begin_sentence(struct gnaw_sentence_writer *writer, struct gnaw_writer_options options) {
  gnaw_truncate_buffer(&writer->text, 0);
  writer->tokens.count = writer->words.count = writer->modes.saved.count = 0;
  writer->modes.current = 0;
  writer->last_token_start = GNAW_CFG_NONE;
  writer->has_failed = false;
  writer->random = options.random;
  writer->context = options.context;
  writer->is_spaced = options.is_spaced;
  writer->swarm_bits = options.random ? gnaw_get_random_bits(options.random) : 0;
}

void gnaw_free_sentence_writer(struct gnaw_sentence_writer *writer) {
  gnaw_free_buffer(&writer->text);
  gnaw_free_buffer(&writer->token_text);
  free(writer->tokens.items);
  free(writer->modes.saved.items);
  free(writer->stack.items);
  free(writer->words.items);
}

static struct gnaw_slice make_text_slice(const char *text) {
  return (struct gnaw_slice){(const uint8_t *)text, strlen(text)};
}

/* Returns the pattern that matches all of `text` in the current mode, or nullptr. */
static const struct gnaw_token_pattern *match_whole_token(struct gnaw_sentence_writer *writer,
                                                          struct gnaw_slice text) {
  struct gnaw_token_match match = gnaw_match_token(writer->lexer, writer->modes.current, text);
  return match.size == text.size ? match.pattern : nullptr;
}

/* Whether the last token would continue into `next`. */
static bool would_tokens_merge(struct gnaw_sentence_writer *writer, struct gnaw_slice next) {
  size_t end = writer->text.size, start = writer->last_token_start;
  if (gnaw_is_word_character((uint8_t)writer->text.data[end - 1]) &&
      gnaw_is_word_character(next.data[0]))
    return true;
  if (start == GNAW_CFG_NONE) return false;
  gnaw_append_bytes(&writer->text, next.data, next.size);
  struct gnaw_slice joined = {(const uint8_t *)writer->text.data + start,
                              writer->text.size - start};
  size_t size = gnaw_match_token(writer->lexer, writer->last_token_mode, joined).size;
  gnaw_truncate_buffer(&writer->text, end);
  return start + size != end;
}

static void write_separator(struct gnaw_sentence_writer *writer, struct gnaw_slice next) {
  if (!writer->lexer || writer->text.size == 0 || next.size == 0 || next.data[0] <= ' ' ||
      (uint8_t)writer->text.data[writer->text.size - 1] <= ' ' ||
      (!writer->is_spaced && !would_tokens_merge(writer, next)))
    return;
  /* Line breaks keep a token that ends with its line from extending over later ones. */
  const char *separators = writer->swarm_bits % 7 == 1 ? "\n \t" : " \n\t";
  for (const char *separator = separators; *separator; separator++) {
    const struct gnaw_token_pattern *pattern =
        match_whole_token(writer, (struct gnaw_slice){(const uint8_t *)separator, 1});
    if (!pattern || !pattern->is_hidden || pattern->command_count > 0) continue;
    gnaw_append_bytes(&writer->text, separator, 1);
    return;
  }
}

void gnaw_write_sentence_part(struct gnaw_sentence_writer *writer, struct gnaw_slice part,
                              uint32_t mode) {
  if (part.size > 0) {
    write_separator(writer, part);
    gnaw_append_bytes(&writer->text, part.data, part.size);
    writer->last_token_start = GNAW_CFG_NONE;
  }
  writer->modes.current = mode;
}

static void append_token(struct gnaw_sentence_writer *writer, struct gnaw_slice text,
                         const struct gnaw_token_pattern *pattern) {
  write_separator(writer, text);
  writer->last_token_start = (uint32_t)writer->text.size;
  writer->last_token_mode = writer->modes.current;
  gnaw_append_bytes(&writer->text, text.data, text.size);
  gnaw_apply_mode_commands(&writer->modes, pattern);
}

/* Selects an earlier text of `symbol`, in the context or in the text so far. */
static bool select_reused_word(struct gnaw_sentence_writer *writer, uint32_t symbol) {
  struct gnaw_slice word = {};
  uint64_t match_count = 0;
  if (gnaw_one_in(writer->random, 3)) return false;
  for (size_t i = writer->words.count, end = i - GNAW_MIN(i, 32); i > end; i--) {
    struct gnaw_written_word written = writer->words.items[i - 1];
    if (written.symbol == symbol && gnaw_one_in(writer->random, ++match_count))
      word = (struct gnaw_slice){(const uint8_t *)writer->text.data + written.start,
                                 written.end - written.start};
  }
  for (size_t i = 0; writer->context && i < writer->context->nodes.count; i++) {
    const struct gnaw_derivation_node *node = &writer->context->nodes.items[i];
    if (node->symbol == symbol && gnaw_one_in(writer->random, ++match_count))
      word = gnaw_get_derived_text(writer->context, node->start, node->end);
  }
  /* Numbers and strings are reused less often than identifiers. */
  if (word.size == 0 || (word.data[0] < 'A' && !gnaw_one_in(writer->random, 3))) return false;
  gnaw_truncate_buffer(&writer->token_text, 0);
  gnaw_append_bytes(&writer->token_text, word.data, word.size);
  return true;
}

/* Appends `text` if the lexer reads it as one token of `symbol`. */
static bool try_token_text(struct gnaw_sentence_writer *writer, uint32_t symbol,
                           struct gnaw_slice text) {
  const struct gnaw_symbol *token = &writer->cfg->symbols.items[symbol];
  const struct gnaw_token_pattern *pattern = match_whole_token(writer, text);
  if (!pattern || pattern->type != token->value || pattern->is_hidden || pattern->is_prefix)
    return false;
  append_token(writer, text, pattern);
  if (token->is_word)
    GNAW_PUSH(&writer->words, (struct gnaw_written_word){symbol, writer->last_token_start,
                                                         (uint32_t)writer->text.size});
  return true;
}

/* Selects among the patterns of `type` in `mode`: a random one, or the one with the shortest text.
 */
static const struct gnaw_token_pattern *select_pattern(struct gnaw_sentence_writer *writer,
                                                       uint32_t type, uint32_t mode) {
  const struct gnaw_token_pattern *selected = nullptr, *patterns = writer->cfg->patterns.items;
  uint64_t match_count = 0;
  for (uint32_t i = writer->cfg->types.items[type].first_pattern; i != GNAW_CFG_NONE;
       i = patterns[i].next_of_type) {
    if (patterns[i].mode != mode || !patterns[i].shortest_text) continue;
    if (writer->random
            ? gnaw_one_in(writer->random, ++match_count)
            : !selected || strlen(patterns[i].shortest_text) < strlen(selected->shortest_text))
      selected = &patterns[i];
  }
  return selected;
}

/* Writes a hidden token or a prefix that enters a mode in which `type` has a pattern. */
static const struct gnaw_token_pattern *enter_token_mode(struct gnaw_sentence_writer *writer,
                                                         uint32_t type) {
  const struct gnaw_mode_stack *modes = &writer->modes;
  for (size_t i = 0; i < writer->cfg->patterns.count; i++) {
    const struct gnaw_token_pattern *link = &writer->cfg->patterns.items[i];
    if (link->mode != modes->current || link->command_count == 0 || !link->shortest_text ||
        (!link->is_hidden && !link->is_prefix))
      continue;
    struct gnaw_mode_command command = link->commands[link->command_count - 1];
    if (command.kind == GNAW_POP_MODE && modes->saved.count > 0)
      command.mode = modes->saved.items[modes->saved.count - 1];
    const struct gnaw_token_pattern *pattern = select_pattern(writer, type, command.mode);
    if (!pattern) continue;
    append_token(writer, make_text_slice(link->shortest_text), link);
    return pattern;
  }
  return nullptr;
}

static void expand_symbol(struct gnaw_sentence_writer *writer, uint32_t symbol, uint32_t budget,
                          struct gnaw_byte_buffer *out);

static struct gnaw_slice derive_token_text(struct gnaw_sentence_writer *writer,
                                           const struct gnaw_token_pattern *pattern) {
  uint32_t budget = gnaw_one_in(writer->random, 16) ? 64 : WORD_BUDGET;
  gnaw_truncate_buffer(&writer->token_text, 0);
  expand_symbol(writer, pattern->body, budget, &writer->token_text);
  return gnaw_get_buffer_slice(&writer->token_text);
}

/* Writes a comment or other hidden text, if a few random probes find a pattern for one. */
static void write_hidden_token(struct gnaw_sentence_writer *writer) {
  for (int probe = 0; probe < 8; probe++) {
    const struct gnaw_token_pattern *pattern =
        &writer->cfg->patterns
             .items[gnaw_get_random_below(writer->random, writer->cfg->patterns.count)];
    if (!pattern->is_hidden || !pattern->shortest_text || pattern->command_count > 0) continue;
    struct gnaw_slice text = derive_token_text(writer, pattern);
    if (match_whole_token(writer, text) == pattern) append_token(writer, text, pattern);
    return;
  }
}

static bool write_token_text(struct gnaw_sentence_writer *writer, uint32_t symbol) {
  const struct gnaw_symbol *token = &writer->cfg->symbols.items[symbol];
  if (writer->random && gnaw_one_in(writer->random, 64)) write_hidden_token(writer);
  const struct gnaw_token_pattern *pattern =
      select_pattern(writer, token->value, writer->modes.current);
  if (!pattern) pattern = enter_token_mode(writer, token->value);
  if (!pattern) return false;
  if (token->name) return try_token_text(writer, symbol, make_text_slice(token->name));
  if (writer->random && token->is_word && select_reused_word(writer, symbol) &&
      try_token_text(writer, symbol, gnaw_get_buffer_slice(&writer->token_text)))
    return true;
  for (int attempt = 0; writer->random && attempt < 3; attempt++)
    if (try_token_text(writer, symbol, derive_token_text(writer, pattern))) return true;
  return try_token_text(writer, symbol, make_text_slice(pattern->shortest_text));
}

static void write_terminal(struct gnaw_sentence_writer *writer, uint32_t symbol,
                           struct gnaw_byte_buffer *out) {
  const struct gnaw_symbol *terminal = &writer->cfg->symbols.items[symbol];
  if (terminal->kind == GNAW_SYMBOL_TOKEN) {
    if (terminal->value != GNAW_EOF_TYPE && !write_token_text(writer, symbol))
      writer->has_failed = true;
    GNAW_PUSH(&writer->tokens,
              (struct gnaw_lexeme){.value = terminal->value, .end = (uint32_t)writer->text.size});
  } else if (terminal->value != GNAW_EOF_CHARACTER) {
    uint32_t character = writer->random
                             ? gnaw_choose_character(writer->cfg, writer->random, terminal)
                             : terminal->value;
    uint8_t bytes[GNAW_UTF8_MAX];
    if (character < 0x80 || !writer->cfg->is_unicode)
      *gnaw_extend_buffer(out, 1) = (char)character;
    else
      gnaw_append_bytes(out, bytes, gnaw_write_utf8(bytes, character));
  }
  writer->has_failed |= out->size > GNAW_MAX_SENTENCE_SIZE;
}

static void push_expansion(struct gnaw_sentence_writer *writer, struct gnaw_expansion expansion) {
  if (writer->stack.count < writer->stack.capacity)
    writer->stack.items[writer->stack.count++] = expansion;
  else
    GNAW_PUSH(&writer->stack, expansion);
}

/* Divides `budget` among the children that can grow. What a child leaves passes to the next. */
static void push_children(struct gnaw_sentence_writer *writer,
                          const struct gnaw_production *production, uint32_t reserved_budget,
                          int64_t budget) {
  uint64_t growing_count = 0;
  for (uint32_t i = production->first; budget > 1 && i < production->end; i++)
    growing_count += !gnaw_get_symbol_at(writer->cfg, i)->is_finite;
  for (uint32_t i = production->end; i-- > production->first;) {
    uint32_t index = writer->cfg->positions.items[i].symbol;
    const struct gnaw_symbol *child = &writer->cfg->symbols.items[index];
    push_expansion(writer, (struct gnaw_expansion){index, reserved_budget, GNAW_CFG_NONE});
    if (growing_count < 2 || child->is_finite) continue;
    uint64_t bits = gnaw_get_random_bits(writer->random);
    uint64_t share = gnaw_reduce_to_range(bits, 2 * (uint64_t)budget / growing_count-- + 1);
    if (gnaw_is_nullable(child) && (bits & 3) != 0) continue;
    reserved_budget += (uint32_t)share;
    budget -= (int64_t)share;
  }
}

/* Pushes random children of the nonterminal. Returns the budget that this choice uses. */
static int64_t push_random_children(struct gnaw_sentence_writer *writer,
                                    struct gnaw_expansion expansion,
                                    const struct gnaw_expansion_choice *choice) {
  const struct gnaw_cfg *cfg = writer->cfg;
  const struct gnaw_symbol *symbol = &cfg->symbols.items[expansion.symbol];
  if (symbol->kind != GNAW_SYMBOL_REPEAT) {
    const struct gnaw_production *production = gnaw_choose_production(choice, symbol);
    int64_t used = gnaw_get_extra_length(cfg, production);
    push_children(writer, production, expansion.reserved_budget, choice->budget - used);
    return used;
  }
  uint64_t length = cfg->symbols.items[symbol->value].costs[GNAW_TERMINAL_COST] / GNAW_COST_UNIT;
  int64_t element_length = (int64_t)GNAW_MAX(length, 1);
  uint32_t count = gnaw_choose_repeat_count(choice, symbol, element_length);
  int64_t used = count * element_length;
  uint32_t share = count > 1 ? (uint32_t)GNAW_MAX(choice->budget - used, 0) / count : 0;
  for (uint32_t i = 0; i < count; i++)
    push_expansion(writer,
                   (struct gnaw_expansion){symbol->value, expansion.reserved_budget + i * share,
                                           GNAW_CFG_NONE});
  return used;
}

static void expand_symbol(struct gnaw_sentence_writer *writer, uint32_t symbol, uint32_t budget,
                          struct gnaw_byte_buffer *out) {
  const struct gnaw_cfg *cfg = writer->cfg;
  struct gnaw_expansion_choice choice = {.cfg = cfg,
                                         .random = writer->random,
                                         .swarm_bits = writer->swarm_bits,
                                         .derives_characters =
                                             !writer->lexer || out == &writer->token_text};
  size_t base = writer->stack.count, expansion_count = 0, word_depth = 0;
  int64_t remaining = budget;
  writer->has_failed |= cfg->symbols.items[symbol].costs[GNAW_BYTE_COST] == GNAW_INFINITE_COST;
  push_expansion(writer, (struct gnaw_expansion){symbol, 0, GNAW_CFG_NONE});
  while (writer->stack.count > base && !writer->has_failed) {
    struct gnaw_expansion next = writer->stack.items[--writer->stack.count];
    const struct gnaw_symbol *current = &cfg->symbols.items[next.symbol];
    if (next.word_start != GNAW_CFG_NONE) {
      word_depth--;
      if (out->size > next.word_start)
        GNAW_PUSH(&writer->words,
                  (struct gnaw_written_word){next.symbol, next.word_start, (uint32_t)out->size});
    } else if (gnaw_is_terminal(current)) {
      write_terminal(writer, next.symbol, out);
    } else if (!writer->random || remaining < -MAX_BUDGET_OVERRUN ||
               ++expansion_count > MAX_RANDOM_EXPANSIONS) {
      if (!gnaw_is_nullable(current))
        push_children(writer, &cfg->productions.items[current->shortest_production], 0, 0);
    } else if (current->is_word && word_depth < 3 && select_reused_word(writer, next.symbol)) {
      gnaw_append_bytes(out, writer->token_text.data, writer->token_text.size);
    } else {
      choice.budget = remaining - next.reserved_budget;
      if (current->is_word) {
        word_depth++;
        push_expansion(writer, (struct gnaw_expansion){next.symbol, 0, (uint32_t)out->size});
      }
      if (word_depth > 0 && !gnaw_one_in(writer->random, 8)) choice.budget = WORD_BUDGET;
      remaining -= push_random_children(writer, next, &choice);
    }
  }
  writer->stack.count = base;
}

void gnaw_write_symbol(struct gnaw_sentence_writer *writer, uint32_t symbol, uint32_t budget) {
  expand_symbol(writer, symbol, budget, &writer->text);
}

void gnaw_write_positions(struct gnaw_sentence_writer *writer, uint32_t first, uint32_t end,
                          uint32_t budget) {
  for (uint32_t i = first; i < end; i++)
    gnaw_write_symbol(writer, writer->cfg->positions.items[i].symbol, budget);
}
