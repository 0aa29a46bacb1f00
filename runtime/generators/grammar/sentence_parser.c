#include "generators/grammar/sentence_parser.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_EARLEY_ITEMS = 1 << 23;

/* An item keeps only its first derivation, whose links all lead to earlier items. */
struct gnaw_earley_item {
  uint32_t position, prediction;
  uint32_t previous; /* the item at the position before */
  uint32_t child;    /* the complete item of the symbol before, unless that is terminal or empty */
  uint32_t next_waiting; /* the next item that waits for the same prediction */
  uint32_t sibling;      /* an earlier item of this set with the same prediction */
};

/* A nonterminal that is expected to start at lexeme `set`. */
struct gnaw_earley_prediction {
  uint32_t symbol, set;
  uint32_t first_waiting;
  uint32_t completed_set;
  uint32_t last_item, last_item_set; /* its latest item that follows a nonterminal */
};

struct gnaw_pending_node {
  uint32_t symbol, item, start_set, end_set, parent;
};

void gnaw_free_derivation(struct gnaw_derivation *derivation) {
  gnaw_free_buffer(&derivation->text);
  free(derivation->nodes.items);
  *derivation = (struct gnaw_derivation){};
}

void gnaw_free_sentence_parser(struct gnaw_sentence_parser *parser) {
  free(parser->lexemes.items);
  free(parser->modes.saved.items);
  free(parser->items.items);
  free(parser->predictions.items);
  free(parser->pending_nodes.items);
  free(parser->scanned_items.items);
  free(parser->predictions_by_symbol);
}

static struct gnaw_parse_result split_characters(struct gnaw_sentence_parser *parser,
                                                 struct gnaw_slice text) {
  for (uint32_t offset = 0, size; offset < text.size; offset += size) {
    uint32_t character = text.data[offset];
    size = character >= 0x80 && parser->cfg->is_unicode
               ? (uint32_t)gnaw_read_utf8(text.data + offset, text.size - offset, &character)
               : character != 0;
    if (size == 0)
      return (struct gnaw_parse_result){.status = GNAW_PARSE_REJECTED, .error_offset = offset};
    GNAW_PUSH(&parser->lexemes, (struct gnaw_lexeme){character, offset, offset + size, 0});
  }
  return (struct gnaw_parse_result){.error_offset = text.size};
}

struct gnaw_parse_result gnaw_tokenize_sentence(struct gnaw_sentence_parser *parser,
                                                struct gnaw_slice text, size_t max_steps) {
  parser->lexemes.count = parser->modes.saved.count = parser->modes.current = 0;
  if (text.size > GNAW_MAX_SENTENCE_SIZE)
    return (struct gnaw_parse_result){.status = GNAW_PARSE_TOO_LONG};
  if (!parser->lexer) return split_characters(parser, text);
  struct gnaw_parse_result result = {};
  struct gnaw_lexeme lexeme = {};
  uint32_t last_end = 0;
  while (lexeme.end < text.size) {
    struct gnaw_token_match match =
        gnaw_match_token(parser->lexer, parser->modes.current,
                         (struct gnaw_slice){text.data + lexeme.end, text.size - lexeme.end});
    result.step_count += match.scanned_size;
    if (result.step_count > max_steps) result.status = GNAW_PARSE_TOO_AMBIGUOUS;
    if (!match.pattern || result.step_count > max_steps) break;
    gnaw_apply_mode_commands(&parser->modes, match.pattern);
    lexeme.value = match.pattern->type;
    lexeme.end += (uint32_t)match.size;
    if (match.pattern->is_prefix) continue;
    if (!match.pattern->is_hidden) last_end = GNAW_PUSH(&parser->lexemes, lexeme).end;
    lexeme.start = lexeme.end;
    lexeme.mode = parser->modes.current;
  }
  result.error_offset = lexeme.start;
  if (lexeme.start < text.size && result.status == GNAW_PARSE_ACCEPTED)
    result.status = GNAW_PARSE_REJECTED;
  for (size_t i = 0; i < GNAW_EOF_LEXEME_COUNT && result.status == GNAW_PARSE_ACCEPTED; i++)
    GNAW_PUSH(&parser->lexemes,
              (struct gnaw_lexeme){GNAW_EOF_TYPE, last_end, last_end, lexeme.mode});
  return result;
}

/* EOF always passes, so that every set shows whether a sentence could end there. */
static bool may_start_with_lookahead(const struct gnaw_sentence_parser *parser,
                                     const struct gnaw_first_set *first) {
  return gnaw_has_first_bit(first, parser->first_bit) || gnaw_has_first_bit(first, GNAW_EOF_TYPE);
}

static void append_item(struct gnaw_sentence_parser *parser, struct gnaw_earley_item item) {
  if (parser->items.count < parser->items.capacity)
    parser->items.items[parser->items.count++] = item;
  else
    GNAW_PUSH(&parser->items, item);
}

/* Adds the item that follows item `index`, unless the lookahead excludes it or the set has it. */
static void advance_item(struct gnaw_sentence_parser *parser, uint32_t index, uint32_t child) {
  const struct gnaw_earley_item *items = parser->items.items;
  uint32_t next_position = items[index].position + 1;
  const struct gnaw_position *position = &parser->cfg->positions.items[next_position];
  parser->step_count++;
  if (!position->is_rest_nullable && !may_start_with_lookahead(parser, &position->first)) return;
  struct gnaw_earley_prediction *prediction = &parser->predictions.items[items[index].prediction];
  uint32_t last = prediction->last_item_set == parser->set ? prediction->last_item : GNAW_CFG_NONE;
  for (uint32_t i = last; i != GNAW_CFG_NONE; i = items[i].sibling, parser->step_count++)
    if (items[i].position == next_position) return;
  prediction->last_item = (uint32_t)parser->items.count;
  prediction->last_item_set = parser->set;
  append_item(parser, (struct gnaw_earley_item){.position = next_position,
                                                .prediction = items[index].prediction,
                                                .previous = index,
                                                .child = child,
                                                .sibling = last});
}

static struct gnaw_earley_prediction *predict_symbol(struct gnaw_sentence_parser *parser,
                                                     uint32_t symbol) {
  uint32_t index = parser->predictions_by_symbol[symbol];
  if (index < parser->predictions.count && parser->predictions.items[index].symbol == symbol &&
      parser->predictions.items[index].set == parser->set)
    return &parser->predictions.items[index];
  index = parser->predictions_by_symbol[symbol] = (uint32_t)parser->predictions.count;
  GNAW_PUSH(&parser->predictions, (struct gnaw_earley_prediction){.symbol = symbol,
                                                                  .set = parser->set,
                                                                  .first_waiting = GNAW_CFG_NONE,
                                                                  .completed_set = parser->set,
                                                                  .last_item_set = GNAW_CFG_NONE});
  GNAW_FOR_EACH_PRODUCTION(production, parser->cfg, &parser->cfg->symbols.items[symbol]) {
    if (may_start_with_lookahead(parser, &parser->cfg->positions.items[production->first].first))
      append_item(parser, (struct gnaw_earley_item){.position = production->first,
                                                    .prediction = index,
                                                    .previous = GNAW_CFG_NONE});
  }
  return &parser->predictions.items[index];
}

/* An empty derivation is not completed: an item skips a nullable symbol when it predicts it. */
static void complete_item(struct gnaw_sentence_parser *parser, uint32_t index) {
  uint32_t prediction_index = parser->items.items[index].prediction;
  struct gnaw_earley_prediction *prediction = &parser->predictions.items[prediction_index];
  if (prediction->completed_set == parser->set) return;
  prediction->completed_set = parser->set;
  if (prediction_index == 0) {
    parser->accepted_item = index;
    parser->accepted_set = parser->set;
  }
  for (uint32_t i = prediction->first_waiting; i != GNAW_CFG_NONE;
       i = parser->items.items[i].next_waiting)
    advance_item(parser, i, index);
}

static bool matches_lexeme(const struct gnaw_cfg *cfg, const struct gnaw_symbol *terminal,
                           const struct gnaw_lexeme *lexeme, struct gnaw_slice text) {
  if (terminal->kind == GNAW_SYMBOL_CHARACTERS)
    return lexeme->value < 128 ? gnaw_has_first_bit(&terminal->first, lexeme->value)
                               : gnaw_contains_character(cfg, terminal, lexeme->value);
  size_t size = lexeme->end - lexeme->start;
  return terminal->value == lexeme->value &&
         (!terminal->name ||
          (strlen(terminal->name) == size &&
           gnaw_are_bytes_equal(terminal->name, text.data + lexeme->start, size)));
}

/* Processes the items from `first` on. Returns whether one of them expects EOF. */
static bool close_item_set(struct gnaw_sentence_parser *parser, size_t first,
                           struct gnaw_slice text, size_t max_steps) {
  const struct gnaw_cfg *cfg = parser->cfg;
  bool expects_eof = false;
  for (uint32_t i = (uint32_t)first; i < parser->items.count && ++parser->step_count <= max_steps;
       i++) {
    uint32_t next = cfg->positions.items[parser->items.items[i].position].symbol;
    if (next == GNAW_CFG_NONE) {
      complete_item(parser, i);
      continue;
    }
    const struct gnaw_symbol *symbol = &cfg->symbols.items[next];
    if (gnaw_is_terminal(symbol)) {
      expects_eof |= symbol->value == GNAW_EOF_TYPE;
      if (parser->set < parser->lexemes.count &&
          matches_lexeme(cfg, symbol, &parser->lexemes.items[parser->set], text))
        GNAW_PUSH(&parser->scanned_items, i);
      continue;
    }
    if (may_start_with_lookahead(parser, &symbol->first)) {
      struct gnaw_earley_prediction *prediction = predict_symbol(parser, next);
      parser->items.items[i].next_waiting = prediction->first_waiting;
      prediction->first_waiting = i;
    }
    if (gnaw_is_nullable(symbol)) advance_item(parser, i, GNAW_CFG_NONE);
  }
  return expects_eof;
}

static void begin_item_set(struct gnaw_sentence_parser *parser) {
  parser->first_bit = parser->set < parser->lexemes.count
                          ? gnaw_get_first_bit(parser->lexemes.items[parser->set].value)
                          : GNAW_EOF_TYPE;
  if (parser->set == 0) predict_symbol(parser, parser->start);
  for (size_t i = 0; i < parser->scanned_items.count; i++)
    advance_item(parser, parser->scanned_items.items[i], GNAW_CFG_NONE);
  parser->scanned_items.count = 0;
}

struct gnaw_parse_result gnaw_parse_sentence(struct gnaw_sentence_parser *parser,
                                             struct gnaw_slice text, size_t max_steps) {
  struct gnaw_parse_result result = gnaw_tokenize_sentence(parser, text, max_steps);
  if (result.status > GNAW_PARSE_REJECTED) return result;
  if (!parser->predictions_by_symbol)
    parser->predictions_by_symbol = gnaw_allocate(parser->cfg->symbols.count, sizeof(uint32_t));
  size_t count = parser->lexemes.count;
  if (parser->lexer && result.status == GNAW_PARSE_ACCEPTED) count -= GNAW_EOF_LEXEME_COUNT;
  parser->items.count = parser->predictions.count = parser->scanned_items.count = 0;
  parser->step_count = result.step_count;
  parser->accepted_item = GNAW_CFG_NONE;
  parser->accepted_set =
      gnaw_is_nullable(&parser->cfg->symbols.items[parser->start]) ? 0 : GNAW_CFG_NONE;
  for (parser->set = 0;; parser->set++) {
    size_t first = parser->items.count;
    begin_item_set(parser);
    bool expects_eof = close_item_set(parser, first, text, max_steps);
    result.step_count = parser->step_count;
    if (parser->step_count > max_steps || parser->items.count > MAX_EARLEY_ITEMS) {
      result.status = GNAW_PARSE_TOO_AMBIGUOUS;
      return result;
    }
    bool is_accepted = parser->accepted_set == parser->set;
    if (is_accepted && parser->set >= count && result.status == GNAW_PARSE_ACCEPTED) return result;
    if ((is_accepted || expects_eof) && parser->set > 0)
      result.prefix_size = parser->lexemes.items[parser->set - 1].end;
    if (parser->scanned_items.count == 0) break;
  }
  result.status = GNAW_PARSE_REJECTED;
  if (parser->set < count) result.error_offset = parser->lexemes.items[parser->set].start;
  return result;
}

/* Pushes the children from last to first, so that the first is popped first. */
static void push_child_nodes(struct gnaw_sentence_parser *parser, struct gnaw_pending_node node,
                             uint32_t parent) {
  const struct gnaw_earley_item *items = parser->items.items;
  uint32_t end_set = node.end_set;
  for (const struct gnaw_earley_item *item = &items[node.item]; item->previous != GNAW_CFG_NONE;
       item = &items[item->previous]) {
    uint32_t index = parser->cfg->positions.items[item->position - 1].symbol;
    const struct gnaw_symbol *symbol = &parser->cfg->symbols.items[index];
    uint32_t start_set = item->child != GNAW_CFG_NONE
                             ? parser->predictions.items[items[item->child].prediction].set
                             : end_set - gnaw_is_terminal(symbol);
    if (!symbol->is_literal)
      GNAW_PUSH(&parser->pending_nodes,
                (struct gnaw_pending_node){index, item->child, start_set, end_set, parent});
    end_set = start_set;
  }
}

void gnaw_build_derivation(struct gnaw_sentence_parser *parser, struct gnaw_slice text,
                           struct gnaw_derivation *derivation) {
  gnaw_truncate_buffer(&derivation->text, 0);
  gnaw_append_bytes(&derivation->text, text.data, text.size);
  derivation->nodes.count = 0;
  const struct gnaw_lexeme *lexemes = parser->lexemes.items;
  GNAW_PUSH(&parser->pending_nodes,
            (struct gnaw_pending_node){parser->start, parser->accepted_item, 0,
                                       parser->accepted_set, GNAW_CFG_NONE});
  while (parser->pending_nodes.count > 0) {
    struct gnaw_pending_node node = parser->pending_nodes.items[--parser->pending_nodes.count];
    uint32_t index = (uint32_t)derivation->nodes.count;
    uint32_t end = node.end_set > 0 ? lexemes[node.end_set - 1].end : 0;
    GNAW_PUSH(&derivation->nodes,
              (struct gnaw_derivation_node){
                  .symbol = node.symbol,
                  .start = node.start_set < node.end_set ? lexemes[node.start_set].start : end,
                  .end = end,
                  .mode = node.start_set < parser->lexemes.count ? lexemes[node.start_set].mode : 0,
                  .parent = node.parent,
                  .subtree_end = index + 1});
    if (node.item != GNAW_CFG_NONE) push_child_nodes(parser, node, index);
  }
  struct gnaw_derivation_node *nodes = derivation->nodes.items;
  /* An empty node before the first token of its parent lies at that token. */
  for (size_t i = 1; i < derivation->nodes.count; i++)
    if (nodes[i].start < nodes[nodes[i].parent].start)
      nodes[i].start = nodes[i].end = nodes[nodes[i].parent].start;
  for (size_t i = derivation->nodes.count - 1; i > 0; i--)
    nodes[nodes[i].parent].subtree_end =
        GNAW_MAX(nodes[nodes[i].parent].subtree_end, nodes[i].subtree_end);
}
