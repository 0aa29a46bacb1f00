/* Each mutator writes a replacement for one node. The parser then decides whether the result is a
 * sentence, so a mutator may propose any text. */
#include "generators/grammar/sentence_mutator.h"

#include <inttypes.h>
#include <stdio.h>

struct sentence_mutation {
  struct gnaw_sentence_set *language;
  struct gnaw_sentence_writer *writer;
  struct gnaw_random *random;
  const struct gnaw_string_mutation *request;
  const struct gnaw_derivation *parent;
  const struct gnaw_derivation_node *node;
};

static const struct gnaw_symbol *get_node_symbol(const struct sentence_mutation *mutation,
                                                 const struct gnaw_derivation_node *node) {
  return &mutation->language->cfg.symbols.items[node->symbol];
}

static uint32_t choose_mutation_budget(struct sentence_mutation *mutation) {
  return (uint32_t)gnaw_get_random_magnitude(mutation->random, 40);
}

static void write_derived_range(struct sentence_mutation *mutation,
                                const struct gnaw_derivation *source, size_t start, size_t end) {
  gnaw_write_sentence_part(mutation->writer, gnaw_get_derived_text(source, start, end),
                           mutation->node->mode);
}

static void write_node_text(struct sentence_mutation *mutation) {
  write_derived_range(mutation, mutation->parent, mutation->node->start, mutation->node->end);
}

/* Selects among the nodes [first, end) that have the symbol of the mutated node. */
static const struct gnaw_derivation_node *select_same_symbol(struct sentence_mutation *mutation,
                                                             const struct gnaw_derivation *source,
                                                             size_t first, size_t end) {
  const struct gnaw_derivation_node *selected = nullptr;
  uint64_t match_count = 0;
  for (const struct gnaw_derivation_node *node = source->nodes.items + first;
       node < source->nodes.items + end; node++)
    if (node->symbol == mutation->node->symbol && node != mutation->node &&
        gnaw_one_in(mutation->random, ++match_count))
      selected = node;
  return selected;
}

static const struct gnaw_derivation_node *select_descendant(struct sentence_mutation *mutation,
                                                            const struct gnaw_derivation *source,
                                                            const struct gnaw_derivation_node *node,
                                                            size_t max_distance) {
  size_t first = (size_t)(node - source->nodes.items) + 1;
  return select_same_symbol(mutation, source, first,
                            GNAW_MIN(node->subtree_end, first + max_distance));
}

static const struct gnaw_derivation *select_source(struct sentence_mutation *mutation) {
  const struct gnaw_derivation *donor =
      mutation->request->donor.size > 0 && !gnaw_one_in(mutation->random, 4)
          ? gnaw_get_derivation(mutation->language, mutation->request->donor, mutation->parent)
          : nullptr;
  return donor ? donor : mutation->parent;
}

static bool regenerate_node(struct sentence_mutation *mutation) {
  gnaw_write_symbol(mutation->writer, mutation->node->symbol, choose_mutation_budget(mutation));
  return true;
}

static bool splice_node(struct sentence_mutation *mutation) {
  const struct gnaw_derivation *source = select_source(mutation);
  const struct gnaw_derivation_node *other =
      select_same_symbol(mutation, source, 0, source->nodes.count);
  if (other) write_derived_range(mutation, source, other->start, other->end);
  return other;
}

/* Derives a production that contains the node's own symbol, and keeps the node there. For a repeat
 * that inserts an element. */
static bool wrap_node(struct sentence_mutation *mutation) {
  const struct gnaw_cfg *cfg = &mutation->language->cfg;
  const struct gnaw_production *selected = nullptr;
  uint32_t kept = 0;
  uint64_t match_count = 0;
  GNAW_FOR_EACH_PRODUCTION(production, cfg, get_node_symbol(mutation, mutation->node)) {
    for (uint32_t i = production->first; i < production->end; i++) {
      if (cfg->positions.items[i].symbol != mutation->node->symbol ||
          !gnaw_one_in(mutation->random, ++match_count))
        continue;
      selected = production;
      kept = i;
    }
  }
  if (!selected) return false;
  uint32_t budget = choose_mutation_budget(mutation);
  gnaw_write_positions(mutation->writer, selected->first, kept, budget);
  write_node_text(mutation);
  gnaw_write_positions(mutation->writer, kept + 1, selected->end, budget);
  return true;
}

/* Surrounds the node with the text between two nested nodes of its symbol, `count` times. */
static bool write_recursion(struct sentence_mutation *mutation,
                            const struct gnaw_derivation *source,
                            const struct gnaw_derivation_node *outer, uint64_t count) {
  const struct gnaw_derivation_node *inner =
      outer ? select_descendant(mutation, source, outer,
                                gnaw_one_in(mutation->random, 2) ? 2 : GNAW_MAX_SENTENCE_SIZE)
            : nullptr;
  if (!inner) return false;
  size_t size = (outer->end - outer->start) - (inner->end - inner->start);
  count = GNAW_MIN(count, 1 + GNAW_MAX_SEARCHED_SENTENCE_SIZE / (2 * size + 2));
  for (uint64_t i = 0; i < count; i++)
    write_derived_range(mutation, source, outer->start, inner->start);
  write_node_text(mutation);
  for (uint64_t i = 0; i < count; i++)
    write_derived_range(mutation, source, inner->end, outer->end);
  return true;
}

static bool splice_recursion(struct sentence_mutation *mutation) {
  const struct gnaw_derivation *source = select_source(mutation);
  return write_recursion(mutation, source,
                         select_same_symbol(mutation, source, 0, source->nodes.count), 1);
}

static uint64_t choose_repetition_count(struct sentence_mutation *mutation) {
  return gnaw_get_random_magnitude(mutation->random, gnaw_one_in(mutation->random, 16) ? 512 : 8);
}

static bool repeat_recursion(struct sentence_mutation *mutation) {
  return write_recursion(mutation, mutation->parent, mutation->node,
                         choose_repetition_count(mutation));
}

/* This also fills a counted repeat, whose elements are not nested nodes of one symbol. */
static bool repeat_node(struct sentence_mutation *mutation) {
  if (mutation->language->cfg.has_lexer) return false;
  for (uint64_t count = choose_repetition_count(mutation) + 1;
       count > 0 && mutation->writer->text.size < GNAW_MAX_SEARCHED_SENTENCE_SIZE; count--)
    write_node_text(mutation);
  return true;
}

static bool hoist_descendant(struct sentence_mutation *mutation) {
  const struct gnaw_derivation_node *inner =
      select_descendant(mutation, mutation->parent, mutation->node,
                        gnaw_one_in(mutation->random, 2) ? 2 : GNAW_MAX_SENTENCE_SIZE);
  if (inner) write_derived_range(mutation, mutation->parent, inner->start, inner->end);
  return inner;
}

static bool shorten_node(struct sentence_mutation *mutation) {
  mutation->writer->random = nullptr;
  gnaw_write_symbol(mutation->writer, mutation->node->symbol, 0);
  return true;
}

/* Inserts a dictionary token, such as the operand of a comparison: as the node, or between the
 * quotes of a string. */
static bool insert_dictionary_token(struct sentence_mutation *mutation) {
  const struct gnaw_derivation_node *node = mutation->node;
  struct gnaw_slice token = mutation->request->token;
  struct gnaw_slice text = gnaw_get_derived_text(mutation->parent, node->start, node->end);
  if (token.size == 0 || text.size == 0) return false;
  if (text.size < 2 || gnaw_is_word_character(text.data[0])) {
    gnaw_write_sentence_part(mutation->writer, token, node->mode);
    return true;
  }
  size_t kept_size = gnaw_one_in(mutation->random, 2)
                         ? 1
                         : 1 + gnaw_get_random_below(mutation->random, text.size - 1);
  write_derived_range(mutation, mutation->parent, node->start, node->start + kept_size);
  gnaw_append_bytes(&mutation->writer->text, token.data, token.size);
  gnaw_append_bytes(&mutation->writer->text, text.data + text.size - 1, 1);
  return true;
}

static bool insert_boundary_number(struct sentence_mutation *mutation) {
  static const uint8_t widths[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 16, 31, 32, 53, 63};
  const struct gnaw_derivation_node *node = mutation->node;
  if (node->start == node->end || (uint8_t)(mutation->parent->text.data[node->start] - '0') > 9)
    return false;
  uint64_t bits = gnaw_get_random_bits(mutation->random);
  char digits[24];
  int size =
      snprintf(digits, sizeof digits, "%" PRIu64,
               (UINT64_C(1) << widths[bits % GNAW_ARRAY_LENGTH(widths)]) + (bits >> 8) % 3 - 1);
  gnaw_write_sentence_part(mutation->writer,
                           (struct gnaw_slice){(const uint8_t *)digits, (size_t)size}, node->mode);
  return true;
}

typedef bool node_mutator(struct sentence_mutation *mutation);

static node_mutator *select_node_mutator(struct sentence_mutation *mutation) {
  static node_mutator *const word_mutators[] = {regenerate_node,
                                                regenerate_node,
                                                splice_node,
                                                splice_node,
                                                insert_dictionary_token,
                                                insert_dictionary_token,
                                                insert_boundary_number,
                                                insert_boundary_number};
  static node_mutator *const tree_mutators[] = {
      regenerate_node,  regenerate_node,  regenerate_node,  regenerate_node,
      splice_node,      splice_node,      splice_node,      wrap_node,
      wrap_node,        wrap_node,        splice_recursion, splice_recursion,
      splice_recursion, repeat_recursion, repeat_node,      hoist_descendant};
  uint64_t bits = gnaw_get_random_bits(mutation->random);
  if (mutation->request->must_shorten) return bits & 1 ? hoist_descendant : shorten_node;
  /* Without a lexer, the content of a string is a repeat and not a word. */
  if (!mutation->language->cfg.has_lexer && (bits & 0xf00) == 0) return insert_dictionary_token;
  return get_node_symbol(mutation, mutation->node)->is_word
             ? word_mutators[bits % GNAW_ARRAY_LENGTH(word_mutators)]
             : tree_mutators[bits % GNAW_ARRAY_LENGTH(tree_mutators)];
}

/* Skips fixed tokens, and mostly the parts of words and the links of a chain of unit rules. */
static const struct gnaw_derivation_node *select_mutated_node(struct sentence_mutation *mutation) {
  const struct gnaw_derivation_node *nodes = mutation->parent->nodes.items;
  for (int attempt = 0; attempt < 16; attempt++) {
    uint64_t bits = gnaw_get_random_bits(mutation->random);
    const struct gnaw_derivation_node *node =
        &nodes[gnaw_reduce_to_range(bits, mutation->parent->nodes.count)];
    const struct gnaw_symbol *symbol = get_node_symbol(mutation, node);
    if (symbol->kind == GNAW_SYMBOL_TOKEN && !symbol->is_word) continue;
    if (node == nodes || (bits & 3) == 0) return node;
    const struct gnaw_derivation_node *parent = &nodes[node->parent];
    bool is_word_part = get_node_symbol(mutation, parent)->has_only_word_characters;
    bool is_unit = parent->start == node->start && parent->end == node->end;
    if (symbol->is_word || (!is_word_part && !is_unit)) return node;
  }
  return nodes;
}

static bool try_sentence_mutation(struct sentence_mutation *mutation, size_t max_size) {
  const struct gnaw_derivation *parent = mutation->parent;
  struct gnaw_sentence_writer *writer = mutation->writer;
  const struct gnaw_derivation_node *node = mutation->node = select_mutated_node(mutation);
  gnaw_begin_sentence(writer,
                      (struct gnaw_writer_options){.random = mutation->random,
                                                   .context = parent,
                                                   .is_spaced = !mutation->request->must_shorten &&
                                                                !gnaw_one_in(mutation->random, 8)});
  write_derived_range(mutation, parent, 0, node->start);
  if (!select_node_mutator(mutation)(mutation) || writer->has_failed) return false;
  /* A removed node leaves the separators of both its sides. */
  size_t end = node->end;
  if (writer->lexer && writer->text.size == node->start && node->start > 0 &&
      end < parent->text.size && parent->text.data[end] == ' ' &&
      parent->text.data[node->start - 1] == ' ')
    end++;
  write_derived_range(mutation, parent, end, parent->text.size);
  struct gnaw_slice text = gnaw_get_buffer_slice(&writer->text);
  return text.size <= max_size &&
         (text.size != parent->text.size ||
          !gnaw_are_bytes_equal(text.data, parent->text.data, text.size)) &&
         gnaw_check_sentence(mutation->language, text,
                             GNAW_MAX_SEARCHED_PARSE_STEPS + 64 * parent->nodes.count);
}

bool gnaw_mutate_sentence(struct gnaw_sentence_set *language, struct gnaw_random *random,
                          const struct gnaw_string_mutation *request, size_t max_size) {
  struct sentence_mutation mutation = {.language = language,
                                       .writer = &language->writer,
                                       .random = random,
                                       .request = request,
                                       .parent =
                                           gnaw_get_derivation(language, request->text, nullptr)};
  if (!mutation.parent || (request->must_shorten && request->text.size == 0)) return false;
  size_t size = request->text.size;
  max_size = GNAW_MIN(max_size, request->must_shorten
                                    ? size - 1
                                    : GNAW_MAX(GNAW_MAX_SEARCHED_SENTENCE_SIZE, size + size / 8));
  for (int attempt = 0; attempt < 16; attempt++)
    if (try_sentence_mutation(&mutation, max_size)) return true;
  return false;
}
