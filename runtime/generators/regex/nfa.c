#include "generators/regex/nfa.h"

#include "base/utf8.h"
#include "trace/values.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_NFA_NODES = 100000;
constexpr size_t MAX_INTERVALS = 8192;
constexpr size_t MAX_NFA_WORK = 1 << 25;

struct nfa_builder {
  struct gnaw_nfa *nfa;
  const struct gnaw_regex_tree *tree;
  uint32_t *lookaround_operands; /* by tree node, plus 1; a body is compiled only once */
  bool is_in_lookbehind;
  size_t work;
};

static int compare_code_points(const void *a, const void *b) {
  return (int)gnaw_load32(a) - (int)gnaw_load32(b);
}

static void make_intervals(struct gnaw_nfa *nfa, const gnaw_range_list *ranges) {
  for (uint32_t rank = 0; rank < GNAW_ASCII_INTERVAL_COUNT; rank++) {
    uint32_t character = gnaw_get_character_by_rank(GNAW_TEXT, nullptr, rank);
    nfa->ascii_intervals[character] = (uint8_t)rank;
    gnaw_add_range(&nfa->intervals, character, character);
  }
  GNAW_VECTOR(uint32_t) starts = {};
  GNAW_PUSH(&starts, GNAW_MAX_CODE_POINT + 1);
  for (size_t i = 0; i < ranges->count; i++) {
    GNAW_PUSH(&starts, ranges->items[i].first);
    GNAW_PUSH(&starts, ranges->items[i].last + 1);
  }
  qsort(starts.items, starts.count, sizeof *starts.items, compare_code_points);
  uint32_t first = 0x80;
  for (size_t i = 0; i < starts.count; i++) {
    if (starts.items[i] <= first) continue;
    gnaw_add_range(&nfa->intervals, first, starts.items[i] - 1);
    first = starts.items[i];
  }
  free(starts.items);
}

static bool is_in_tree_set(const struct gnaw_regex_tree *tree, size_t index, uint32_t character) {
  struct gnaw_regex_set set = tree->sets.items[index];
  if (set.range_count == 0) return false;
  const struct gnaw_code_point_range *range = tree->ranges.items + set.first_range;
  range += gnaw_find_range(range, set.range_count, character);
  return character >= range->first && character <= range->last;
}

uint32_t gnaw_add_nfa_set(struct gnaw_nfa *nfa) {
  for (size_t i = 0; i < gnaw_get_bitmap_size(nfa); i++) GNAW_PUSH(&nfa->set_bitmaps, 0);
  return nfa->set_count++;
}

/* Partition refinement: each set splits every class into its members and the rest. */
static void make_character_classes(struct gnaw_nfa *nfa, const struct gnaw_regex_tree *tree) {
  size_t interval_count = nfa->intervals.count;
  uint16_t *classes = nfa->interval_classes = gnaw_allocate(interval_count, sizeof *classes);
  uint16_t *new_numbers = gnaw_allocate(2 * interval_count, sizeof *new_numbers);
  nfa->class_count = 1;
  for (size_t set = 0; set < tree->sets.count; set++) {
    memset(new_numbers, 0, 2 * nfa->class_count * sizeof *new_numbers);
    nfa->class_count = 0;
    for (size_t i = 0; i < interval_count; i++) {
      uint16_t *number =
          &new_numbers[2 * classes[i] + is_in_tree_set(tree, set, nfa->intervals.items[i].first)];
      if (!*number) *number = (uint16_t)++nfa->class_count;
      classes[i] = (uint16_t)(*number - 1);
    }
  }
  free(new_numbers);
  for (uint32_t set = 0; set < tree->sets.count; set++) {
    gnaw_add_nfa_set(nfa);
    /* Classes are numbered in the order of their first intervals. */
    for (size_t i = 0, class_index = 0; i < interval_count; i++) {
      if (classes[i] != class_index) continue;
      if (is_in_tree_set(tree, set, nfa->intervals.items[i].first))
        gnaw_add_class_to_set(nfa, set, class_index);
      class_index++;
    }
  }
}

static bool is_nfa_too_large(const struct nfa_builder *builder) {
  return builder->work > MAX_NFA_WORK || builder->nfa->nodes.count > MAX_NFA_NODES;
}

static uint32_t add_nfa_node(struct nfa_builder *builder, enum gnaw_nfa_node_kind kind,
                             uint32_t next, uint32_t operand) {
  GNAW_PUSH(&builder->nfa->nodes,
            (struct gnaw_nfa_node){.kind = kind,
                                   .is_in_lookbehind = builder->is_in_lookbehind,
                                   .next = next,
                                   .operand = operand});
  return (uint32_t)builder->nfa->nodes.count - 1;
}

static uint32_t compile_regex_node(struct nfa_builder *builder, uint32_t index, uint32_t next);

static uint32_t compile_lookaround(struct nfa_builder *builder, uint32_t index, uint32_t next) {
  struct gnaw_nfa *nfa = builder->nfa;
  const struct gnaw_regex_node *node = &builder->tree->nodes.items[index];
  bool is_lookbehind = node->kind == GNAW_REGEX_LOOKBEHIND;
  if (!builder->lookaround_operands[index]) {
    bool was_in_lookbehind = builder->is_in_lookbehind;
    builder->is_in_lookbehind = is_lookbehind;
    uint32_t body =
        compile_regex_node(builder, node->last_child, add_nfa_node(builder, GNAW_NFA_MATCH, 0, 0));
    builder->is_in_lookbehind = was_in_lookbehind;
    if (is_lookbehind) GNAW_PUSH(&nfa->lookbehind_bodies, body);
    builder->lookaround_operands[index] =
        is_lookbehind ? (uint32_t)nfa->lookbehind_bodies.count : body + 1;
  }
  uint32_t start = add_nfa_node(builder, is_lookbehind ? GNAW_NFA_LOOKBEHIND : GNAW_NFA_LOOKAHEAD,
                                next, builder->lookaround_operands[index] - 1);
  nfa->nodes.items[start].is_negated = node->is_negated;
  nfa->has_lookaround = true;
  return start;
}

static uint32_t compile_repeat(struct nfa_builder *builder, const struct gnaw_regex_node *node,
                               uint32_t next) {
  uint32_t start = next;
  if (node->max == GNAW_UNBOUNDED) {
    start = add_nfa_node(builder, GNAW_NFA_SPLIT, next, next);
    uint32_t body = compile_regex_node(builder, node->last_child, start);
    builder->nfa->nodes.items[start].operand = body;
  } else {
    for (uint32_t i = node->min; i < node->max && !is_nfa_too_large(builder); i++)
      start = add_nfa_node(builder, GNAW_NFA_SPLIT,
                           compile_regex_node(builder, node->last_child, start), next);
  }
  for (uint32_t i = 0; i < node->min; i++)
    start = compile_regex_node(builder, node->last_child, start);
  return start;
}

/* Returns the NFA node that matches the tree node at `index` and then continues at `next`. */
static uint32_t compile_regex_node(struct nfa_builder *builder, uint32_t index, uint32_t next) {
  const struct gnaw_regex_node *nodes = builder->tree->nodes.items, *node = &nodes[index];
  uint32_t child = node->last_child, start = next;
  builder->work += 4;
  if (is_nfa_too_large(builder)) return next;
  switch (node->kind) {
  case GNAW_REGEX_SET:
    if (builder->tree->sets.items[node->set].range_count == 0) return GNAW_FAIL_NODE;
    return add_nfa_node(builder, GNAW_NFA_SET, next, node->set);
  case GNAW_REGEX_SEQUENCE:
    for (; child; child = nodes[child].previous_sibling)
      start = compile_regex_node(builder, child, start);
    return start;
  case GNAW_REGEX_ALTERNATION:
    start = compile_regex_node(builder, child, next);
    while ((child = nodes[child].previous_sibling))
      start =
          add_nfa_node(builder, GNAW_NFA_SPLIT, compile_regex_node(builder, child, next), start);
    return start;
  case GNAW_REGEX_REPEAT: return compile_repeat(builder, node, next);
  default: return compile_lookaround(builder, index, next);
  }
}

static uint32_t measure_longest_match(const struct gnaw_regex_node *nodes, uint32_t index) {
  const struct gnaw_regex_node *node = &nodes[index];
  if (node->kind == GNAW_REGEX_LOOKAHEAD || node->kind == GNAW_REGEX_LOOKBEHIND) return 0;
  uint64_t max_length = node->kind == GNAW_REGEX_SET;
  for (uint32_t child = node->last_child; child; child = nodes[child].previous_sibling) {
    uint64_t length = measure_longest_match(nodes, child);
    max_length =
        node->kind == GNAW_REGEX_ALTERNATION ? GNAW_MAX(max_length, length) : max_length + length;
  }
  if (node->kind == GNAW_REGEX_REPEAT) max_length *= node->max;
  return (uint32_t)GNAW_MIN(max_length, GNAW_UNBOUNDED);
}

bool gnaw_build_nfa(struct gnaw_nfa *nfa, const struct gnaw_regex_tree *tree) {
  make_intervals(nfa, &tree->ranges);
  if (nfa->intervals.count > MAX_INTERVALS ||
      tree->sets.count > MAX_NFA_WORK / nfa->intervals.count)
    return false;
  make_character_classes(nfa, tree);
  struct nfa_builder builder = {.nfa = nfa,
                                .tree = tree,
                                .lookaround_operands =
                                    gnaw_allocate(tree->nodes.count, sizeof(uint32_t))};
  add_nfa_node(&builder, GNAW_NFA_MATCH, 0, 0);
  add_nfa_node(&builder, GNAW_NFA_FAIL, 0, 0);
  nfa->start = compile_regex_node(&builder, tree->root, GNAW_MATCH_NODE);
  nfa->max_length = measure_longest_match(tree->nodes.items, tree->root);
  free(builder.lookaround_operands);
  return !is_nfa_too_large(&builder);
}

/* A breadth-first search from the match node along reversed edges. Edge 2 * n is the `next` of node
 * n, and edge 2 * n + 1 is its `operand`; the edges into each node form a linked list. */
void gnaw_compute_nfa_distances(struct gnaw_nfa *nfa) {
  struct gnaw_nfa_node *nodes = nfa->nodes.items;
  size_t count = nfa->nodes.count;
  uint32_t *first_edges = gnaw_allocate(4 * count, sizeof *first_edges);
  uint32_t *next_edges = first_edges + count, *queue = next_edges + 2 * count;
  for (uint32_t edge = 0; edge < 2 * count; edge++) {
    struct gnaw_nfa_node *node = &nodes[edge / 2];
    node->distance = GNAW_UNREACHABLE;
    if (node->kind != GNAW_NFA_SPLIT && (node->kind != GNAW_NFA_SET || edge % 2)) continue;
    uint32_t target = edge % 2 ? node->operand : node->next;
    next_edges[edge] = first_edges[target];
    first_edges[target] = edge;
  }
  nodes[GNAW_MATCH_NODE].distance = 0;
  queue[0] = GNAW_MATCH_NODE;
  /* Each level first gains the splits that lead to it, and then yields the next level's sets. */
  for (size_t level_start = 0, end = 1; level_start < end;) {
    size_t level_end = 0;
    for (uint32_t cost = 0; cost < 2; cost++) {
      level_end = end;
      for (size_t i = level_start; i < (cost ? level_end : end); i++) {
        for (uint32_t edge = first_edges[queue[i]]; edge; edge = next_edges[edge]) {
          struct gnaw_nfa_node *source = &nodes[edge / 2];
          if (source->distance != GNAW_UNREACHABLE || (source->kind == GNAW_NFA_SET) != cost)
            continue;
          source->distance = nodes[queue[i]].distance + cost;
          queue[end++] = edge / 2;
        }
      }
    }
    level_start = level_end;
  }
  free(first_edges);
}

void gnaw_free_nfa(struct gnaw_nfa *nfa) {
  free(nfa->nodes.items);
  free(nfa->lookbehind_bodies.items);
  free(nfa->intervals.items);
  free(nfa->interval_classes);
  free(nfa->set_bitmaps.items);
}
