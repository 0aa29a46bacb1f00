#include "generators/grammar/sentence_shrinker.h"

#include "generators/grammar/analysis.h"

#include <stdlib.h>
#include <string.h>

/* The parser steps and visited nodes of one call, since the last accepted candidate. */
constexpr size_t MAX_IDLE_SHRINK_STEPS = 1 << 25;
constexpr size_t MAX_REDERIVED_SENTENCE_SIZE = 512;
constexpr size_t MAX_SUBSTITUTED_SENTENCE_SIZE = 128;
constexpr size_t NEAREST_DESCENDANT_COUNT = 8;

/* The shortest way in which a node's symbol derives another symbol, with text on both sides. */
struct symbol_context {
  uint64_t cost;     /* of that text */
  uint32_t position; /* of the symbol in the last production */
  bool is_queued;
};

struct sentence_shrinker {
  struct gnaw_sentence_set *language;
  gnaw_string_candidate_function *try_candidate;
  void *context;
  struct gnaw_derivation best, candidate;
  bool is_substituting; /* a candidate of the same size becomes `best` without an execution */
  struct gnaw_hash_map tried;
  size_t step_count;
  struct symbol_context *contexts; /* by symbol */
  gnaw_index_list reached_symbols, indices;
};

/* The new content of a node: `symbol` in its shortest context, as `text` or else as the shortest
 * derivation of `production`. */
struct node_replacement {
  uint32_t symbol;
  struct gnaw_slice text;
  const struct gnaw_production *production;
};

static bool has_shrink_budget(const struct sentence_shrinker *shrinker) {
  return shrinker->step_count < MAX_IDLE_SHRINK_STEPS;
}

static bool is_simpler_text(struct gnaw_slice text, struct gnaw_slice other) {
  if (text.size != other.size) return text.size < other.size;
  for (size_t i = 0; i < text.size; i++)
    if (text.data[i] != other.data[i])
      return gnaw_get_character_rank(GNAW_STRING, nullptr, text.data[i]) <
             gnaw_get_character_rank(GNAW_STRING, nullptr, other.data[i]);
  return false;
}

enum candidate_result : uint8_t { CANDIDATE_ACCEPTED, CANDIDATE_REJECTED, CANDIDATE_MALFORMED };

static enum candidate_result try_written_sentence(struct sentence_shrinker *shrinker) {
  struct gnaw_sentence_set *language = shrinker->language;
  struct gnaw_slice text = gnaw_get_buffer_slice(&language->writer.text);
  shrinker->step_count += text.size / 4 + 16;
  bool is_eligible = shrinker->is_substituting
                         ? text.size <= shrinker->best.text.size
                         : is_simpler_text(text, gnaw_get_buffer_slice(&shrinker->best.text));
  if (language->writer.has_failed || !is_eligible) return CANDIDATE_REJECTED;
  uint64_t key = gnaw_hash_bytes(text.data, text.size) + shrinker->is_substituting;
  if (gnaw_get_map_value(&shrinker->tried, key)) return CANDIDATE_REJECTED;
  gnaw_set_map_value(&shrinker->tried, key, 1);
  bool is_sentence = gnaw_check_sentence(language, text, GNAW_MAX_PARSE_STEPS);
  shrinker->step_count += language->parser.step_count;
  if (!is_sentence) return CANDIDATE_MALFORMED;
  gnaw_build_derivation(&language->parser, text, &shrinker->candidate);
  if (!shrinker->is_substituting &&
      !shrinker->try_candidate(shrinker->context, gnaw_get_buffer_slice(&shrinker->candidate.text)))
    return CANDIDATE_REJECTED;
  struct gnaw_derivation previous = shrinker->best;
  shrinker->best = shrinker->candidate;
  shrinker->candidate = previous;
  if (!shrinker->is_substituting) shrinker->step_count = 0;
  return CANDIDATE_ACCEPTED;
}

static struct gnaw_slice get_best_node_text(const struct sentence_shrinker *shrinker,
                                            size_t index) {
  const struct gnaw_derivation_node *node = &shrinker->best.nodes.items[index];
  return gnaw_get_derived_text(&shrinker->best, node->start, node->end);
}

static void write_replacement(struct sentence_shrinker *shrinker,
                              const struct gnaw_derivation_node *node,
                              struct node_replacement replacement) {
  const struct gnaw_cfg *cfg = &shrinker->language->cfg;
  struct gnaw_sentence_writer *writer = &shrinker->language->writer;
  gnaw_index_list path = {}; /* positions, from the innermost production outward */
  for (uint32_t symbol = replacement.symbol; symbol != node->symbol;) {
    uint32_t position = GNAW_PUSH(&path, shrinker->contexts[symbol].position);
    symbol = cfg->productions.items[cfg->positions.items[position].production].symbol;
  }
  for (size_t i = path.count; i-- > 0;)
    gnaw_write_positions(
        writer, cfg->productions.items[cfg->positions.items[path.items[i]].production].first,
        path.items[i], 0);
  if (replacement.production)
    gnaw_write_positions(writer, replacement.production->first, replacement.production->end, 0);
  else if (replacement.text.data)
    gnaw_write_sentence_part(writer, replacement.text, writer->modes.current);
  else
    gnaw_write_symbol(writer, replacement.symbol, 0);
  for (size_t i = 0; i < path.count; i++)
    gnaw_write_positions(writer, path.items[i] + 1,
                         cfg->productions.items[cfg->positions.items[path.items[i]].production].end,
                         0);
  free(path.items);
}

static bool are_equal_nodes(const struct sentence_shrinker *shrinker, size_t index, size_t other) {
  struct gnaw_slice text = get_best_node_text(shrinker, index);
  const struct gnaw_derivation_node *nodes = shrinker->best.nodes.items;
  return nodes[other].symbol == nodes[index].symbol &&
         nodes[other].end - nodes[other].start == text.size &&
         gnaw_are_bytes_equal(get_best_node_text(shrinker, other).data, text.data, text.size);
}

/* With `includes_copies`, also replaces each later node that has the same symbol and text. */
static bool try_replacement(struct sentence_shrinker *shrinker, size_t index,
                            struct node_replacement replacement, bool includes_copies) {
  struct gnaw_sentence_writer *writer = &shrinker->language->writer;
  const struct gnaw_derivation *best = &shrinker->best;
  size_t end = includes_copies ? best->nodes.count : index + 1;
  enum candidate_result result = CANDIDATE_MALFORMED;
  for (int is_spaced = 0; is_spaced <= (writer->lexer != nullptr) &&
                          result == CANDIDATE_MALFORMED && has_shrink_budget(shrinker);
       is_spaced++) {
    gnaw_begin_sentence(writer, (struct gnaw_writer_options){.is_spaced = is_spaced});
    size_t offset = 0;
    for (size_t i = index; i < end; i++) {
      const struct gnaw_derivation_node *node = &best->nodes.items[i];
      if (node->start < offset || !are_equal_nodes(shrinker, index, i)) continue;
      gnaw_write_sentence_part(writer, gnaw_get_derived_text(best, offset, node->start),
                               node->mode);
      write_replacement(shrinker, node, replacement);
      offset = node->end;
    }
    gnaw_write_sentence_part(writer, gnaw_get_derived_text(best, offset, best->text.size), 0);
    result = try_written_sentence(shrinker);
  }
  return result == CANDIDATE_ACCEPTED;
}

static bool try_node_text(struct sentence_shrinker *shrinker, size_t index, struct gnaw_slice text,
                          bool includes_copies) {
  return try_replacement(
      shrinker, index,
      (struct node_replacement){.symbol = shrinker->best.nodes.items[index].symbol, .text = text},
      includes_copies);
}

/* Removes the comments and the white space that the lexer skips. */
static bool remove_hidden_text(struct sentence_shrinker *shrinker) {
  struct gnaw_sentence_writer *writer = &shrinker->language->writer;
  if (!writer->lexer) return false;
  gnaw_begin_sentence(writer, (struct gnaw_writer_options){});
  for (size_t i = 0; i < shrinker->best.nodes.count; i++) {
    const struct gnaw_derivation_node *node = &shrinker->best.nodes.items[i];
    if (writer->cfg->symbols.items[node->symbol].kind != GNAW_SYMBOL_TOKEN) continue;
    writer->modes.current = node->mode;
    struct gnaw_slice text = get_best_node_text(shrinker, i);
    gnaw_write_sentence_part(writer, text, node->mode);
    if (text.size == 0) continue;
    writer->last_token_start = (uint32_t)(writer->text.size - text.size);
    writer->last_token_mode = node->mode;
  }
  return try_written_sentence(shrinker) == CANDIDATE_ACCEPTED;
}

/* Replaces the node by a descendant of its symbol. For a repeat that deletes elements. */
static bool hoist_nested_node(struct sentence_shrinker *shrinker, size_t index) {
  const struct gnaw_derivation_node *nodes = shrinker->best.nodes.items;
  gnaw_index_list *nested = &shrinker->indices;
  nested->count = 0;
  shrinker->step_count += (nodes[index].subtree_end - index) / 8;
  for (uint32_t i = (uint32_t)index + 1; i < nodes[index].subtree_end; i++)
    if (nodes[i].symbol == nodes[index].symbol) GNAW_PUSH(nested, i);
  for (size_t rank = nested->count; rank > 0;
       rank = rank > NEAREST_DESCENDANT_COUNT ? GNAW_MAX(rank / 2, NEAREST_DESCENDANT_COUNT)
                                              : rank - 1)
    if (try_node_text(shrinker, index, get_best_node_text(shrinker, nested->items[rank - 1]),
                      false))
      return true;
  return false;
}

/* Renames an identifier in all its occurrences. */
static bool rename_word(struct sentence_shrinker *shrinker, size_t index) {
  for (const char *name = "abcdefgh"; *name; name++)
    if (try_node_text(shrinker, index, (struct gnaw_slice){(const uint8_t *)name, 1}, true))
      return true;
  return false;
}

static bool reduce_node(struct sentence_shrinker *shrinker, size_t index) {
  struct node_replacement shortest = {.symbol = shrinker->best.nodes.items[index].symbol};
  return try_replacement(shrinker, index, shortest, false) || hoist_nested_node(shrinker, index) ||
         (shrinker->language->cfg.symbols.items[shortest.symbol].is_word &&
          rename_word(shrinker, index));
}

/* Sets `contexts` for the `reached_symbols`: those that `root` derives within `max_cost`. */
static void find_shortest_contexts(struct sentence_shrinker *shrinker, uint32_t root,
                                   uint64_t max_cost) {
  const struct gnaw_cfg *cfg = &shrinker->language->cfg;
  struct symbol_context *contexts = shrinker->contexts;
  gnaw_index_list *reached = &shrinker->reached_symbols, *queue = &shrinker->indices;
  for (size_t i = 0; i < reached->count; i++) contexts[reached->items[i]].cost = 0;
  reached->count = queue->count = 0;
  contexts[root].cost = 1;
  GNAW_PUSH(reached, root);
  GNAW_PUSH(queue, root);
  for (size_t head = 0; head < queue->count; head++) {
    uint32_t symbol = queue->items[head];
    contexts[symbol].is_queued = false;
    GNAW_FOR_EACH_PRODUCTION(production, cfg, &cfg->symbols.items[symbol]) {
      uint64_t total = contexts[symbol].cost + production->costs[GNAW_BYTE_COST];
      shrinker->step_count++;
      if (production->costs[GNAW_BYTE_COST] > max_cost || total > max_cost) continue;
      for (uint32_t i = production->first; i < production->end; i++) {
        uint32_t child = cfg->positions.items[i].symbol;
        uint64_t cost = total - cfg->symbols.items[child].costs[GNAW_BYTE_COST];
        if (contexts[child].cost == 0)
          GNAW_PUSH(reached, child);
        else if (cost >= contexts[child].cost)
          continue;
        if (!contexts[child].is_queued) GNAW_PUSH(queue, child);
        contexts[child] = (struct symbol_context){cost, i, true};
      }
    }
  }
}

/* Derives the node anew, in the shortest way that contains a given node of the sentence or a given
 * production. */
static bool rederive_node(struct sentence_shrinker *shrinker, size_t index) {
  const struct gnaw_cfg *cfg = &shrinker->language->cfg;
  const struct gnaw_derivation *best = &shrinker->best;
  uint32_t symbol = best->nodes.items[index].symbol;
  uint64_t max_cost = (get_best_node_text(shrinker, index).size + 1) * GNAW_COST_UNIT;
  if (gnaw_has_first_bit(&cfg->symbols.items[symbol].first, GNAW_EOF_TYPE) ||
      (cfg->has_lexer && index == 0))
    max_cost += GNAW_EOF_COST;
  find_shortest_contexts(shrinker, symbol, max_cost);
  for (size_t i = 0; i < best->nodes.count; i++) {
    struct node_replacement kept = {.symbol = best->nodes.items[i].symbol,
                                    .text = get_best_node_text(shrinker, i)};
    uint64_t cost = shrinker->contexts[kept.symbol].cost;
    if (cost > 0 && kept.text.size > 0 && cost + kept.text.size * GNAW_COST_UNIT < max_cost &&
        (try_replacement(shrinker, index, kept, false) ||
         try_replacement(shrinker, index, kept, true)))
      return true;
  }
  for (size_t i = 0; i < shrinker->reached_symbols.count; i++) {
    uint32_t reached = shrinker->reached_symbols.items[i];
    GNAW_FOR_EACH_PRODUCTION(production, cfg, &cfg->symbols.items[reached]) {
      if (production->costs[GNAW_BYTE_COST] < max_cost - shrinker->contexts[reached].cost &&
          try_replacement(shrinker, index,
                          (struct node_replacement){.symbol = reached, .production = production},
                          false))
        return true;
    }
  }
  return try_replacement(shrinker, index, (struct node_replacement){.symbol = symbol}, true);
}

/* Applies `reduce` to each nonempty node in preorder, again as long as it succeeds there. */
static bool reduce_all_nodes(struct sentence_shrinker *shrinker,
                             bool (*reduce)(struct sentence_shrinker *, size_t index)) {
  bool has_improved = false;
  for (size_t i = 0; i < shrinker->best.nodes.count && has_shrink_budget(shrinker);) {
    bool is_reduced = get_best_node_text(shrinker, i).size > 0 && reduce(shrinker, i);
    has_improved |= is_reduced;
    i += !is_reduced;
  }
  return has_improved;
}

/* Replaces all uses of an identifier by another alternative, such as a literal. That is rarely
 * simpler by itself, so it is kept only if it lets a node such as the definition be reduced. */
static bool substitute_word(struct sentence_shrinker *shrinker, size_t index) {
  const struct gnaw_cfg *cfg = &shrinker->language->cfg;
  struct gnaw_derivation_node node = shrinker->best.nodes.items[index];
  bool is_only_word = false;
  for (size_t i = index + 1; i < node.subtree_end; i++)
    is_only_word |= cfg->symbols.items[shrinker->best.nodes.items[i].symbol].is_word &&
                    get_best_node_text(shrinker, i).size == node.end - node.start;
  if (!is_only_word) return false;
  GNAW_FOR_EACH_PRODUCTION(production, cfg, &cfg->symbols.items[node.symbol]) {
    shrinker->is_substituting = true;
    bool is_substituted = try_replacement(
        shrinker, index, (struct node_replacement){.symbol = node.symbol, .production = production},
        true);
    shrinker->is_substituting = false;
    if (!is_substituted) continue;
    struct gnaw_derivation original = shrinker->candidate;
    shrinker->candidate = (struct gnaw_derivation){};
    bool is_reduced = reduce_all_nodes(shrinker, reduce_node);
    gnaw_free_derivation(is_reduced ? &original : &shrinker->best);
    if (is_reduced) return true;
    shrinker->best = original;
  }
  return false;
}

void gnaw_shrink_sentence(struct gnaw_sentence_set *language, struct gnaw_slice text,
                          gnaw_string_candidate_function *try_candidate, void *context) {
  if (!gnaw_check_sentence(language, text, GNAW_MAX_PARSE_STEPS)) return;
  struct sentence_shrinker shrinker = {
      .language = language,
      .try_candidate = try_candidate,
      .context = context,
      .contexts = gnaw_allocate(language->cfg.symbols.count, sizeof(struct symbol_context))};
  gnaw_build_derivation(&language->parser, text, &shrinker.best);
  while (remove_hidden_text(&shrinker) || reduce_all_nodes(&shrinker, reduce_node) ||
         (shrinker.best.text.size <= MAX_REDERIVED_SENTENCE_SIZE &&
          reduce_all_nodes(&shrinker, rederive_node)) ||
         (shrinker.best.text.size <= MAX_SUBSTITUTED_SENTENCE_SIZE &&
          reduce_all_nodes(&shrinker, substitute_word)))
    continue;
  gnaw_free_derivation(&shrinker.best);
  gnaw_free_derivation(&shrinker.candidate);
  gnaw_free_hash_map(&shrinker.tried);
  free(shrinker.contexts);
  free(shrinker.reached_symbols.items);
  free(shrinker.indices.items);
}
