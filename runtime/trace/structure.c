#include "trace/structure.h"

#include <stdlib.h>
#include <string.h>

constexpr unsigned MAX_LENGTH_DRAW_DISTANCE = 32;
constexpr unsigned MAX_TREE_DEPTH = 200;
constexpr unsigned MAX_SPAN_DEPTH = 1000;
/* The stack depth inside gnaw differs by up to this much between kinds of draw. */
constexpr int MAX_RUNTIME_STACK_DEPTH = 24;

/* A draw or a span directly inside the span being read. */
struct gnaw_span_child {
  const struct gnaw_site *site;
  uint32_t first, end; /* draw indexes */
  uint32_t span;       /* 0 for a draw */
  uint32_t previous_index_plus_one,
      next_of_site; /* index plus one, or 0; index, or GNAW_NO_INDEX */
};

struct structure_reader {
  struct gnaw_structure *structure;
  const struct gnaw_trace *trace;
  unsigned depth;
};

bool gnaw_are_sites_compatible(const struct gnaw_site *a, const struct gnaw_site *b) {
  return a->name_hash == b->name_hash || strcmp(a->location, b->location) == 0;
}

uint32_t gnaw_find_call_end(const struct gnaw_trace *trace, uint32_t first) {
  const struct gnaw_draw *head = &trace->draws[first];
  uint32_t end = first + 1;
  for (; end < GNAW_MIN(trace->spans[head->span].end, trace->draw_count); end++) {
    const struct gnaw_draw *draw = &trace->draws[end];
    bool is_head = draw->site->name_hash == head->site->name_hash && draw->span == head->span;
    int min_depth = draw->kind != head->kind ? -MAX_RUNTIME_STACK_DEPTH : is_head;
    if ((int16_t)(draw->stack_depth - head->stack_depth) < min_depth) break;
  }
  return end;
}

static uint32_t read_span(struct structure_reader *reader, uint32_t index, uint32_t sequence);
static void read_children(struct structure_reader *reader, uint32_t start_index, uint32_t end_index,
                          uint32_t sequence);

/* Sets `length_draw` to the nearest integer in scope that equals `count`, and widens the bounds. */
static void find_length_draw(const struct structure_reader *reader, struct gnaw_sequence *sequence,
                             uint64_t count, size_t max_distance) {
  for (size_t i = reader->structure->integers_in_scope.count; i-- > 0 && max_distance-- > 0;) {
    const struct gnaw_draw *draw =
        &reader->trace->draws[reader->structure->integers_in_scope.items[i]];
    if (draw->value != count || sequence->length_draw != GNAW_NO_INDEX) continue;
    sequence->length_draw = reader->structure->integers_in_scope.items[i];
    sequence->min = sequence->count - (uint32_t)GNAW_MIN(count - draw->min, sequence->count);
    sequence->max =
        sequence->count + (uint32_t)GNAW_MIN(draw->max - count, UINT32_MAX - sequence->count);
  }
}

static uint32_t add_sequence(struct structure_reader *reader, struct gnaw_sequence sequence) {
  if (sequence.count <= sequence.min) {
    find_length_draw(reader, &sequence, sequence.min, MAX_LENGTH_DRAW_DISTANCE);
    sequence.min = GNAW_MIN(sequence.min, sequence.count);
  }
  GNAW_PUSH(&reader->structure->sequences, sequence);
  return (uint32_t)reader->structure->sequences.count - 1;
}

static struct gnaw_sequence make_sequence(const struct structure_reader *reader,
                                          const struct gnaw_site *site, uint32_t first,
                                          uint32_t parent) {
  return (struct gnaw_sequence){.site = site,
                                .first = first,
                                .first_boundary = (uint32_t)reader->structure->boundaries.count,
                                .length_draw = GNAW_NO_INDEX,
                                .parent = parent};
}

static void read_string(struct structure_reader *reader, uint32_t index, uint32_t parent) {
  const struct gnaw_draw *draw = &reader->trace->draws[index];
  struct gnaw_slice content = gnaw_get_draw_content(reader->trace, draw);
  struct gnaw_sequence sequence = make_sequence(reader, draw->site, index, parent);
  sequence.kind = GNAW_SEQUENCE_STRING;
  sequence.end = index + 1;
  sequence.min = (uint32_t)draw->min;
  sequence.max = (uint32_t)GNAW_MIN(draw->max, UINT32_MAX);
  if (draw->kind == GNAW_TEXT) {
    for (uint32_t cursor_index = 0; cursor_index <= content.size; cursor_index++)
      if (cursor_index == content.size || (content.data[cursor_index] & 0xc0) != 0x80)
        GNAW_PUSH(&reader->structure->boundaries, cursor_index);
    sequence.count = (uint32_t)reader->structure->boundaries.count - sequence.first_boundary - 1;
  } else {
    sequence.first_boundary = GNAW_NO_INDEX;
    sequence.count = (uint32_t)content.size;
  }
  add_sequence(reader, sequence);
}

static uint32_t open_structure_span(struct structure_reader *reader, const struct gnaw_site *site,
                                    uint32_t first, uint32_t trace_span) {
  uint8_t kind = trace_span ? reader->trace->spans[trace_span].kind : GNAW_SPAN_GROUP;
  GNAW_PUSH(&reader->structure->spans,
            (struct gnaw_structure_span){site, first, first, 0, trace_span, kind});
  return (uint32_t)reader->structure->spans.count - 1;
}

static void close_structure_span(struct structure_reader *reader, uint32_t node, uint32_t end) {
  reader->structure->spans.items[node].end = end;
  reader->structure->spans.items[node].next = (uint32_t)reader->structure->spans.count;
}

/* The span after `span` and its descendants. */
static uint32_t skip_span(const struct gnaw_trace *trace, uint32_t span) {
  uint32_t next = span + 1;
  while (next < trace->span_count && trace->spans[next].parent >= span) next++;
  return next;
}

static void read_repeat(struct structure_reader *reader, uint32_t index, uint32_t parent) {
  const struct gnaw_trace *trace = reader->trace;
  const struct gnaw_span *span = &trace->spans[index];
  struct gnaw_sequence sequence = make_sequence(reader, span->site, span->first, parent);
  sequence.end = span->end;
  sequence.min = span->min;
  sequence.max = span->max;
  GNAW_PUSH(&reader->structure->boundaries, span->first);
  for (uint32_t i = index + 1; i < trace->span_count && trace->spans[i].parent == index;
       i = skip_span(trace, i), sequence.count++)
    GNAW_PUSH(&reader->structure->boundaries, trace->spans[i].end);
  uint32_t sequence_index = add_sequence(reader, sequence);
  size_t integers_in_scope = reader->structure->integers_in_scope.count;
  for (uint32_t i = index + 1, remaining = sequence.count; remaining > 0; remaining--) {
    i = read_span(reader, i, sequence_index);
    reader->structure->integers_in_scope.count = integers_in_scope;
  }
}

/* A binary tree drawn by recursion without groups: each node starts with a draw of one site. */
struct inferred_tree {
  const struct gnaw_site *tag_site, *leaf_site; /* `leaf_site` is nullptr if leaves have no value */
  uint64_t branch_mask;                         /* a bit for each tag value that has children */
  uint32_t cursor_index, end;                   /* child indexes */
  unsigned max_tag_depth, depth_limit;          /* a leaf at `depth_limit` has no tag */
};

static uint64_t get_tag_bit(const struct structure_reader *reader, uint32_t child) {
  const struct gnaw_draw *draw =
      &reader->trace->draws[reader->structure->children.items[child].first];
  return UINT64_C(1) << (draw->value & 63);
}

static bool read_subtree(struct structure_reader *reader, struct inferred_tree *tree,
                         unsigned depth) {
  const struct gnaw_span_child *children = reader->structure->children.items;
  if (tree->cursor_index == tree->end || depth > MAX_TREE_DEPTH) return false;
  uint32_t root = tree->cursor_index++;
  uint32_t node = open_structure_span(reader, tree->tag_site, children[root].first, 0);
  if (children[root].site != tree->tag_site) {
    bool is_leaf = children[root].site == tree->leaf_site &&
                   (!tree->depth_limit || depth == tree->depth_limit);
    tree->depth_limit = depth;
    close_structure_span(reader, node, children[root].end);
    return is_leaf;
  }
  tree->max_tag_depth = GNAW_MAX(tree->max_tag_depth, depth);
  if (tree->branch_mask & get_tag_bit(reader, root)) {
    while (tree->cursor_index < tree->end && children[tree->cursor_index].site != tree->tag_site &&
           children[tree->cursor_index].site != tree->leaf_site)
      tree->cursor_index++;
    for (int child_index = 0; child_index < 2; child_index++)
      if (!read_subtree(reader, tree, depth + 1)) return false;
  } else if (tree->leaf_site && tree->cursor_index < tree->end) {
    tree->cursor_index++;
  }
  close_structure_span(reader, node, children[tree->cursor_index - 1].end);
  return true;
}

static bool read_tree(struct structure_reader *reader, uint32_t start_index, uint32_t end_index) {
  const struct gnaw_span_child *children = reader->structure->children.items;
  for (uint32_t i = start_index; i < end_index; i++)
    if (children[i].span || gnaw_is_string(&reader->trace->draws[children[i].first])) return false;
  if (!gnaw_is_tag_candidate(&reader->trace->draws[children[start_index].first])) return false;
  struct inferred_tree tree = {.tag_site = children[start_index].site,
                               .leaf_site = children[end_index - 1].site,
                               .cursor_index = start_index,
                               .end = end_index};
  if (tree.leaf_site == tree.tag_site) {
    tree.leaf_site = nullptr;
    tree.branch_mask = ~get_tag_bit(reader, end_index - 1);
  }
  for (uint32_t i = start_index; tree.leaf_site && i + 1 < end_index;
       i = children[i].next_of_site) {
    if (children[i + 1].site != tree.leaf_site) tree.branch_mask |= get_tag_bit(reader, i);
    if (children[i].next_of_site == GNAW_NO_INDEX) break;
  }
  size_t node_count = reader->structure->spans.count;
  if (!read_subtree(reader, &tree, 0) || tree.cursor_index != end_index ||
      (tree.depth_limit && tree.max_tag_depth >= tree.depth_limit)) {
    reader->structure->spans.count = node_count;
    return false;
  }
  for (const struct gnaw_structure_span *node = reader->structure->spans.items + node_count;
       node_count < reader->structure->spans.count; node_count++, node++)
    for (uint32_t i = node->first; i < (node->next > node_count + 1 ? node[1].first : node->end);
         i++)
      reader->structure->span_ends.items[i] = node->end;
  return true;
}

/* If the loop at `head_index` continues while a flag is set, returns the clear flag; otherwise 0.
 */
static uint32_t find_stop_flag(const struct structure_reader *reader, uint32_t head_index,
                               uint32_t end_index) {
  const struct gnaw_span_child *children = reader->structure->children.items;
  for (uint32_t start_index = head_index; head_index < end_index;
       head_index = children[head_index].next_of_site) {
    const struct gnaw_draw *draw = &reader->trace->draws[children[head_index].first];
    if (children[head_index].span || !gnaw_is_tag_candidate(draw) || draw->min != 0 ||
        draw->max != 1)
      break;
    if (!draw->value)
      return head_index > start_index && (children[head_index].next_of_site >= end_index ||
                                          children[head_index].next_of_site == head_index + 1)
                 ? head_index
                 : 0;
    if (children[head_index].next_of_site == head_index + 1) break;
  }
  return 0;
}

static uint32_t count_iterations(const struct structure_reader *reader, uint32_t head_index,
                                 uint32_t end_index) {
  uint32_t count = 0;
  for (; head_index < end_index;
       head_index = reader->structure->children.items[head_index].next_of_site)
    count++;
  return count;
}

/* Reads a loop whose iterations start with the site of child `start_index`. Returns the next child.
 */
static uint32_t read_loop(struct structure_reader *reader, uint32_t start_index, uint32_t end_index,
                          uint32_t parent) {
  const struct gnaw_span_child *children = reader->structure->children.items;
  struct gnaw_sequence sequence =
      make_sequence(reader, children[start_index].site, children[start_index].first, parent);
  uint32_t end = start_index, stop_flag_index = find_stop_flag(reader, start_index, end_index);
  /* Directly after another flag loop of this site, this one ends at its own stop flag. */
  if (stop_flag_index && children[start_index].previous_index_plus_one == start_index &&
      start_index > 0)
    end_index = stop_flag_index + 1;
  for (uint32_t head_index = start_index; head_index < end_index;
       head_index = children[head_index].next_of_site)
    end = head_index + 1;
  /* The last iteration may end with a group that holds a subtree. */
  while (end < end_index &&
         (children[end].previous_index_plus_one > start_index ||
          (children[end].span &&
           reader->trace->draws[children[end].first].site == children[start_index].site)))
    end++;
  sequence.count = count_iterations(reader, start_index, end);
  sequence.max = UINT32_MAX;
  find_length_draw(reader, &sequence, sequence.count, MAX_LENGTH_DRAW_DISTANCE);
  if (sequence.length_draw == GNAW_NO_INDEX && read_tree(reader, start_index, end)) return end;
  /* A loop that starts at index 1 has one iteration less than its length draw. */
  if (!stop_flag_index && sequence.count > 2)
    find_length_draw(reader, &sequence, sequence.count + 1, 1);
  if (sequence.length_draw != GNAW_NO_INDEX) stop_flag_index = 0;
  if (stop_flag_index)
    sequence.count = count_iterations(reader, start_index, end = stop_flag_index);
  /* So few iterations are more likely the fields of a struct. */
  if (!stop_flag_index && sequence.length_draw == GNAW_NO_INDEX &&
      sequence.count <= (children[start_index].span ? 3 : 2))
    sequence.min = sequence.max = sequence.count;
  sequence.kind = stop_flag_index ? GNAW_SEQUENCE_FLAGGED_LOOP : GNAW_SEQUENCE_UNFLAGGED_LOOP;
  sequence.end = children[stop_flag_index ? stop_flag_index : end - 1].end;
  for (uint32_t head_index = start_index; head_index < end;
       head_index = children[head_index].next_of_site) {
    GNAW_PUSH(&reader->structure->boundaries, children[head_index].first);
    sequence.is_recursive |= !children[head_index].span &&
                             reader->trace->draws[children[head_index].first].stack_depth !=
                                 reader->trace->draws[sequence.first].stack_depth;
  }
  GNAW_PUSH(&reader->structure->boundaries, children[end - 1].end);
  if (stop_flag_index) reader->structure->span_ends.items[sequence.end - 1] = sequence.end;
  GNAW_PUSH(&reader->structure->sequences, sequence);
  uint32_t sequence_index = (uint32_t)reader->structure->sequences.count - 1;
  size_t integers_in_scope = reader->structure->integers_in_scope.count;
  for (uint32_t head_index = start_index, next; head_index < end; head_index = next) {
    next = GNAW_MIN(reader->structure->children.items[head_index].next_of_site, end);
    read_children(reader, head_index, next, sequence_index);
    reader->structure->integers_in_scope.count = integers_in_scope;
  }
  return end + (stop_flag_index != 0);
}

/* Whether this false bool is an empty loop before another of its site. */
static bool is_empty_loop(const struct structure_reader *reader, uint32_t cursor_index,
                          uint32_t end_index) {
  const struct gnaw_span_child *children = reader->structure->children.items;
  for (uint32_t head_index = cursor_index;
       head_index < end_index && head_index - cursor_index < 8 && !children[head_index].span;
       head_index++) {
    if (children[head_index].site != children[cursor_index].site) break;
    if (reader->trace->draws[children[head_index].first].value)
      return head_index > cursor_index && find_stop_flag(reader, head_index, end_index);
  }
  return false;
}

/* An element that is the integer 1 and one more draw may be a loop of one iteration. */
static void read_single_iteration(struct structure_reader *reader, uint32_t start_index,
                                  uint32_t parent) {
  const struct gnaw_span_child *iteration = &reader->structure->children.items[start_index];
  struct gnaw_sequence sequence = make_sequence(reader, iteration->site, iteration->first, parent);
  sequence.kind = GNAW_SEQUENCE_UNFLAGGED_LOOP;
  sequence.count = 1;
  sequence.end = iteration->end;
  find_length_draw(reader, &sequence, 1, 1);
  if (sequence.length_draw == GNAW_NO_INDEX || sequence.length_draw + 1 != sequence.first) return;
  GNAW_PUSH(&reader->structure->boundaries, iteration->first);
  GNAW_PUSH(&reader->structure->boundaries, iteration->end);
  GNAW_PUSH(&reader->structure->sequences, sequence);
}

static void read_children(struct structure_reader *reader, uint32_t start_index, uint32_t end_index,
                          uint32_t sequence) {
  bool is_pair = end_index - start_index == 2 && sequence != GNAW_NO_INDEX;
  while (start_index < end_index) {
    struct gnaw_span_child child = reader->structure->children.items[start_index];
    if (child.next_of_site < end_index && !is_empty_loop(reader, start_index, end_index)) {
      start_index = read_loop(reader, start_index, end_index, sequence);
      continue;
    }
    const struct gnaw_draw *draw = &reader->trace->draws[child.first];
    if (!child.span)
      reader->structure->span_ends.items[child.first] =
          reader->structure->children.items[end_index - 1].end;
    if (is_pair && start_index + 1 == end_index && !child.span)
      read_single_iteration(reader, start_index, sequence);
    if (child.span)
      read_span(reader, child.span, sequence);
    else if (gnaw_is_string(draw))
      read_string(reader, child.first, sequence);
    else if (gnaw_is_integer(draw))
      GNAW_PUSH(&reader->structure->integers_in_scope, child.first);
    start_index++;
  }
}

static void add_child(struct structure_reader *reader, uint32_t start_index,
                      struct gnaw_span_child child) {
  while (reader->structure->last_child_of_site.count <= child.site->id)
    GNAW_PUSH(&reader->structure->last_child_of_site, 0);
  uint32_t *last_child = &reader->structure->last_child_of_site.items[child.site->id];
  uint32_t count = (uint32_t)reader->structure->children.count;
  if (*last_child > start_index && *last_child <= count &&
      reader->structure->children.items[*last_child - 1].site == child.site) {
    child.previous_index_plus_one = *last_child;
    reader->structure->children.items[*last_child - 1].next_of_site = count;
  }
  child.next_of_site = GNAW_NO_INDEX;
  GNAW_PUSH(&reader->structure->children, child);
  *last_child = count + 1;
}

static void read_span_children(struct structure_reader *reader, uint32_t index, uint32_t sequence) {
  const struct gnaw_trace *trace = reader->trace;
  const struct gnaw_span *span = &trace->spans[index];
  uint32_t start_index = (uint32_t)reader->structure->children.count, child_index = index + 1;
  for (uint32_t cursor_index = span->first + (span->kind == GNAW_SPAN_ELEMENT);
       cursor_index < span->end;) {
    const struct gnaw_span *inner = &trace->spans[child_index];
    if (child_index < trace->span_count && inner->parent == index && inner->first <= cursor_index) {
      if (inner->end > cursor_index)
        add_child(reader, start_index,
                  (struct gnaw_span_child){.site = inner->site,
                                           .first = cursor_index,
                                           .end = inner->end,
                                           .span = child_index});
      cursor_index = GNAW_MAX(cursor_index, inner->end);
      child_index = skip_span(trace, child_index);
    } else {
      add_child(reader, start_index,
                (struct gnaw_span_child){.site = trace->draws[cursor_index].site,
                                         .first = cursor_index,
                                         .end = cursor_index + 1});
      cursor_index++;
    }
  }
  read_children(reader, start_index, (uint32_t)reader->structure->children.count, sequence);
  reader->structure->children.count = start_index;
}

/* Returns the index of the span after the descendants of span `index`. */
static uint32_t read_span(struct structure_reader *reader, uint32_t index, uint32_t sequence) {
  const struct gnaw_span *span = &reader->trace->spans[index];
  uint32_t node = open_structure_span(reader, span->site, span->first, index);
  /* The elements of a list of numbers have no structure, and are most of the spans. */
  bool is_number = span->kind == GNAW_SPAN_ELEMENT && span->end - span->first == 2 &&
                   reader->trace->draws[span->first + 1].span == index &&
                   !gnaw_is_string(&reader->trace->draws[span->first + 1]);
  if (++reader->depth <= MAX_SPAN_DEPTH && !is_number)
    (span->kind == GNAW_SPAN_REPEAT ? read_repeat : read_span_children)(reader, index, sequence);
  reader->depth--;
  close_structure_span(reader, node, span->end);
  return skip_span(reader->trace, index);
}

void gnaw_infer_structure(struct gnaw_structure *structure, const struct gnaw_trace *trace) {
  structure->trace = trace;
  structure->sequences.count = structure->spans.count = 0;
  structure->boundaries.count = structure->span_ends.count = 0;
  structure->integers_in_scope.count = structure->last_child_of_site.count = 0;
  for (size_t i = 0; i < trace->draw_count; i++)
    GNAW_PUSH(&structure->span_ends, trace->spans[trace->draws[i].span].end);
  struct structure_reader reader = {.structure = structure, .trace = trace};
  read_span_children(&reader, 0, GNAW_NO_INDEX);
}

void gnaw_free_structure(struct gnaw_structure *structure) {
  free(structure->sequences.items);
  free(structure->spans.items);
  free(structure->boundaries.items);
  free(structure->span_ends.items);
  free(structure->children.items);
  free(structure->integers_in_scope.items);
  free(structure->last_child_of_site.items);
  *structure = (struct gnaw_structure){};
}
