#include "commands/case_edits.h"

#include "base/value_syntax.h"
#include "case_format/node_matcher.h"
#include "case_format/node_value.h"
#include "case_format/print.h"
#include "trace/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A draw or a span of the trace, and the node that it read. */
struct node_pairing {
  const struct gnaw_draw *draw; /* nullptr for a span */
  const struct gnaw_span *span;
  const struct gnaw_site *site;
  const struct gnaw_node *node; /* nullptr if the case has no value for it */
  uint32_t parent;              /* the index of the group node in which it was looked up */
};

struct text_edit {
  uint32_t offset, end_offset;
  struct gnaw_byte_buffer replacement;
};

struct case_editor {
  const char *text;
  const struct gnaw_case *original;
  const struct gnaw_trace *trace;
  struct gnaw_case parsed;
  struct gnaw_node_matcher matcher;
  GNAW_VECTOR(struct node_pairing) pairings; /* in the order of the execution */
  GNAW_VECTOR(struct text_edit) edits;       /* disjoint, in any order */
  struct gnaw_error *error;
};

static void add_pairing(struct case_editor *editor, struct node_pairing pairing,
                        uint32_t parent_span) {
  pairing.parent = editor->matcher.span_nodes.items[parent_span];
  if (pairing.parent != GNAW_NO_NODE) GNAW_PUSH(&editor->pairings, pairing);
}

/* Repeats the matching that the worker did, whose state is private to that process. */
static void pair_nodes_with_trace(struct case_editor *editor) {
  const struct gnaw_trace *trace = editor->trace;
  struct gnaw_node_matcher *matcher = &editor->matcher;
  gnaw_reset_node_matcher(matcher, &editor->parsed);
  for (uint32_t i = 0; i <= trace->draw_count; i++) {
    while (matcher->span_nodes.count < trace->span_count &&
           trace->spans[matcher->span_nodes.count].first <= i) {
      const struct gnaw_span *span = &trace->spans[matcher->span_nodes.count];
      const struct gnaw_node *node = gnaw_match_next_span(matcher, span);
      if (span->kind != GNAW_SPAN_ELEMENT)
        add_pairing(editor, (struct node_pairing){.span = span, .site = span->site, .node = node},
                    span->parent);
    }
    const struct gnaw_draw *draw = &trace->draws[i];
    if (i == trace->draw_count || draw->kind == GNAW_CONTINUE) continue;
    const struct gnaw_node *node = gnaw_match_draw(matcher, draw);
    add_pairing(editor, (struct node_pairing){.draw = draw, .site = draw->site, .node = node},
                draw->span);
  }
}

/* Returns the buffer for the replacement, which is valid until the next call. */
static struct gnaw_byte_buffer *add_text_edit(struct case_editor *editor, uint32_t offset,
                                              uint32_t end_offset) {
  GNAW_PUSH(&editor->edits, (struct text_edit){.offset = offset, .end_offset = end_offset});
  return &editor->edits.items[editor->edits.count - 1].replacement;
}

static int compare_edit_offsets(const void *a, const void *b) {
  const struct text_edit *left = a, *right = b;
  return (left->offset > right->offset) - (left->offset < right->offset);
}

static void apply_text_edits(struct case_editor *editor, struct gnaw_byte_buffer *text) {
  qsort(editor->edits.items, editor->edits.count, sizeof *editor->edits.items,
        compare_edit_offsets);
  struct gnaw_byte_buffer edited = {};
  size_t copied_size = 0;
  for (size_t i = 0; i < editor->edits.count; i++) {
    const struct text_edit *edit = &editor->edits.items[i];
    gnaw_append_bytes(&edited, text->data + copied_size, edit->offset - copied_size);
    gnaw_append_bytes(&edited, edit->replacement.data, edit->replacement.size);
    copied_size = edit->end_offset;
  }
  gnaw_append_bytes(&edited, text->data + copied_size, text->size - copied_size);
  gnaw_free_buffer(text);
  *text = edited;
}

/* ---- Renames -------------------------------------------------------------------------------- */

/* Renames preserve the structure of a case, so node indexes correspond. */
static const char *get_original_name(const struct case_editor *editor,
                                     const struct gnaw_node *node) {
  return gnaw_get_node_name(editor->original,
                            &editor->original->nodes.items[node - editor->parsed.nodes.items]);
}

static bool is_renamed(const struct case_editor *editor, const struct gnaw_node *node) {
  return strcmp(get_original_name(editor, node), gnaw_get_node_name(&editor->parsed, node)) != 0;
}

static void add_name(struct gnaw_hash_map *names, uint32_t parent, const char *name) {
  gnaw_set_map_value(names, gnaw_hash_child_name(parent, name), 1);
}

static bool has_name(const struct gnaw_hash_map *names, uint32_t parent, const char *name) {
  return gnaw_get_map_value(names, gnaw_hash_child_name(parent, name)) != 0;
}

/* A rename was wrong if the execution now draws the old name, and finds no value for it. */
static bool check_earlier_renames(const struct case_editor *editor) {
  struct gnaw_hash_map old_names = {};
  for (size_t i = 1; i < editor->parsed.nodes.count; i++) {
    const struct gnaw_node *node = &editor->parsed.nodes.items[i];
    if (is_renamed(editor, node))
      add_name(&old_names, node->parent, get_original_name(editor, node));
  }
  bool is_valid = true;
  for (size_t i = 0; is_valid && i < editor->pairings.count; i++) {
    const struct node_pairing *pairing = &editor->pairings.items[i];
    if (!pairing->node && has_name(&old_names, pairing->parent, pairing->site->name))
      is_valid = gnaw_set_error(editor->error, "'%s' is still drawn, so it was not renamed",
                                pairing->site->name);
  }
  gnaw_free_hash_map(&old_names);
  return is_valid;
}

/* Returns the first unread value in a group that also has a draw with no value, or nullptr. */
static const struct gnaw_node *find_rename_candidate(const struct case_editor *editor) {
  const struct gnaw_node_state *states = editor->matcher.states.items;
  for (size_t i = 1; i < editor->parsed.nodes.count; i++) {
    const struct gnaw_node *node = &editor->parsed.nodes.items[i];
    if (node->name && !states[i].is_read && states[node->parent].first_defaulted) return node;
  }
  return nullptr;
}

/* Unread and defaulted names correspond in order only if there are equally many of each. */
static bool is_rename_unambiguous(const struct case_editor *editor,
                                  const struct gnaw_node *candidate,
                                  enum gnaw_execution_status status) {
  uint32_t group = candidate->parent;
  struct gnaw_hash_map unread = {}, defaulted = {};
  size_t skipped_count = 0; /* of the unread names that precede a value that was read */
  bool is_also_read = false;
  const char *name = gnaw_get_node_name(&editor->parsed, candidate);
  for (uint32_t i = group + 1; i != 0; i = editor->parsed.nodes.items[i].next) {
    const char *child_name = gnaw_get_node_name(&editor->parsed, &editor->parsed.nodes.items[i]);
    if (editor->matcher.states.items[i].is_read) {
      skipped_count = unread.count;
      is_also_read |= strcmp(child_name, name) == 0;
    } else {
      add_name(&unread, group, child_name);
    }
  }
  for (size_t i = 0; i < editor->pairings.count; i++) {
    const struct node_pairing *pairing = &editor->pairings.items[i];
    if (!pairing->node && pairing->parent == group)
      add_name(&defaulted, group, pairing->site->name);
  }
  /* An execution that ended early has not reached the last values. After a discard, which a missing
   * value may cause, check_earlier_renames detects a wrong rename in the next execution. */
  bool is_balanced = status == GNAW_FAILED      ? skipped_count == defaulted.count
                     : status == GNAW_DISCARDED ? unread.count >= defaulted.count
                                                : unread.count == defaulted.count;
  gnaw_free_hash_map(&unread);
  gnaw_free_hash_map(&defaulted);
  return is_balanced && !is_also_read;
}

/* Renames `candidate`, and each unread value of its name in groups that lack the same draw. */
static void add_rename_edits(struct case_editor *editor, const struct gnaw_node *candidate) {
  const struct gnaw_node_state *states = editor->matcher.states.items;
  const char *old_name = gnaw_get_node_name(&editor->parsed, candidate);
  const struct gnaw_site *new_site = states[candidate->parent].first_defaulted;
  for (size_t i = 1; i < editor->parsed.nodes.count; i++) {
    const struct gnaw_node *node = &editor->parsed.nodes.items[i];
    if (!states[i].is_read && states[node->parent].first_defaulted == new_site &&
        strcmp(gnaw_get_node_name(&editor->parsed, node), old_name) == 0)
      gnaw_append_text(
          add_text_edit(editor, node->offset, node->offset + (uint32_t)strlen(old_name)),
          new_site->name);
  }
}

/* ---- Values --------------------------------------------------------------------------------- */

static bool is_newline(char character) { return character == '\n' || character == '\r'; }

/* Appends the source from `offset` to `end_offset` as a comment, and ends the line if necessary. */
static void append_as_comment(const struct case_editor *editor, struct gnaw_byte_buffer *output,
                              const char *label, uint32_t offset, uint32_t end_offset) {
  const char *text = editor->text;
  gnaw_append_format(output, "# %s: ", label);
  for (uint32_t i = offset; i < end_offset; i++) {
    if (i > offset && is_newline(text[i - 1]) && !is_newline(text[i]))
      gnaw_append_text(output, "# ");
    gnaw_append_bytes(output, &text[i], 1);
  }
  if (text[end_offset] != '\0' && !is_newline(text[end_offset]))
    gnaw_append_text(output, text[strcspn(text, "\r\n")] == '\r' ? "\r\n" : "\n");
}

static bool edit_list_length(struct case_editor *editor, const struct gnaw_span *span,
                             const struct gnaw_node *list) {
  if (gnaw_is_span_satisfied(span, list)) return true;
  if (span->kind != GNAW_SPAN_REPEAT || list->type != GNAW_NODE_LIST) return false;
  uint32_t bracket_offset = list->end_offset - 1;
  if (list->count < span->min) {
    struct gnaw_byte_buffer *padding = add_text_edit(editor, bracket_offset, bracket_offset);
    for (uint32_t i = list->count; i < span->min; i++) gnaw_append_text(padding, " { } ");
    return true;
  }
  const struct gnaw_node *excess = list + 1;
  for (uint32_t i = 0; i < span->max; i++) excess = &editor->parsed.nodes.items[excess->next];
  uint32_t end_offset = bracket_offset;
  while (strchr(" \t\r\n", editor->text[end_offset - 1])) end_offset--;
  append_as_comment(editor, add_text_edit(editor, excess->offset, end_offset), "past the maximum",
                    excess->offset, end_offset);
  return true;
}

static bool are_slices_equal(struct gnaw_slice a, struct gnaw_slice b) {
  return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static bool edit_string(struct case_editor *editor, const struct gnaw_draw *draw,
                        const struct gnaw_node *node) {
  if (node->type != GNAW_NODE_QUOTED) return false;
  struct gnaw_slice content = gnaw_get_draw_content(editor->trace, draw);
  if (are_slices_equal(content, gnaw_get_node_value(&editor->parsed, node))) return true;
  /* A normalizer maps an invalid string to an arbitrary valid one, not to the nearest. */
  if (draw->flags & GNAW_HAS_NORMALIZER) return false;
  struct gnaw_byte_buffer *output = add_text_edit(editor, node->value_offset, node->end_offset);
  gnaw_print_quoted(output, content, draw->kind != GNAW_BYTES);
  gnaw_append_text(output, "  ");
  append_as_comment(editor, output, "was", node->value_offset, node->end_offset);
  return true;
}

static bool edit_number(struct case_editor *editor, const struct gnaw_draw *draw,
                        const struct gnaw_node *node) {
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(editor->trace, draw);
  const char *label = gnaw_get_draw_text(editor->trace, draw);
  if (label)
    return are_slices_equal(
        gnaw_get_node_value(&editor->parsed, node),
        (struct gnaw_slice){.data = (const uint8_t *)label, .size = strlen(label)});
  uint64_t value = 0;
  enum gnaw_conversion conversion = gnaw_convert_node_to_number(
      &editor->parsed, node, draw, metadata ? metadata->formatter : nullptr, &value);
  if (conversion == GNAW_CONVERSION_INVALID) return false;
  if (conversion == GNAW_CONVERSION_EXACT && value == draw->value) return true;
  if (draw->kind == GNAW_LABEL || draw->kind == GNAW_DYNAMIC_LABEL) return false;
  if (draw->kind == GNAW_DOUBLE && isnan(gnaw_bits_to_double(value)))
    return isnan(gnaw_bits_to_double(draw->value));
  gnaw_print_number(add_text_edit(editor, node->value_offset, node->end_offset), editor->trace,
                    draw, draw->value);
  return true;
}

/* Each edit_* function returns false if the node is invalid and no valid value is nearest to it. */
static bool add_value_edits(struct case_editor *editor) {
  for (size_t i = 0; i < editor->pairings.count; i++) {
    const struct node_pairing *pairing = &editor->pairings.items[i];
    const struct gnaw_node *node = pairing->node;
    if (!node) continue;
    size_t edit_count = editor->edits.count;
    bool is_editable = pairing->span ? edit_list_length(editor, pairing->span, node)
                       : gnaw_is_string(pairing->draw) ? edit_string(editor, pairing->draw, node)
                                                       : edit_number(editor, pairing->draw, node);
    if (is_renamed(editor, node) && (!is_editable || editor->edits.count > edit_count))
      return gnaw_set_error(editor->error, "the value of '%s' does not fit '%s'",
                            get_original_name(editor, node), pairing->site->name);
    if (!is_editable)
      return gnaw_set_error(editor->error, "'%s' has no nearest valid value", pairing->site->name);
  }
  return true;
}

static enum gnaw_edit_status find_text_edits(struct case_editor *editor,
                                             enum gnaw_execution_status status) {
  if (!check_earlier_renames(editor)) return GNAW_EDIT_IMPOSSIBLE;
  /* Renames come first and one at a time: a defaulted draw may change later bounds and branches. */
  const struct gnaw_node *candidate = find_rename_candidate(editor);
  if (candidate && is_rename_unambiguous(editor, candidate, status)) {
    add_rename_edits(editor, candidate);
    return GNAW_EDIT_RENAMED;
  }
  if (candidate && status != GNAW_FAILED) {
    gnaw_set_error(editor->error, "the new name of '%s' is ambiguous",
                   gnaw_get_node_name(&editor->parsed, candidate));
    return GNAW_EDIT_IMPOSSIBLE;
  }
  if (!add_value_edits(editor)) return GNAW_EDIT_IMPOSSIBLE;
  return editor->edits.count > 0 ? GNAW_EDIT_CLAMPED : GNAW_EDIT_NONE;
}

enum gnaw_edit_status gnaw_edit_stale_case(struct gnaw_byte_buffer *text,
                                           const struct gnaw_case *original,
                                           const struct gnaw_trace *trace,
                                           enum gnaw_execution_status status,
                                           struct gnaw_error *error) {
  struct case_editor editor = {
      .text = text->data, .original = original, .trace = trace, .error = error};
  struct gnaw_case_reader reader = gnaw_make_case_reader(gnaw_get_buffer_slice(text));
  gnaw_parse_case(&reader, &editor.parsed);
  pair_nodes_with_trace(&editor);
  enum gnaw_edit_status edit_status = find_text_edits(&editor, status);
  if (edit_status == GNAW_EDIT_RENAMED || edit_status == GNAW_EDIT_CLAMPED)
    apply_text_edits(&editor, text);
  for (size_t i = 0; i < editor.edits.count; i++)
    gnaw_free_buffer(&editor.edits.items[i].replacement);
  free(editor.edits.items);
  free(editor.pairings.items);
  gnaw_free_node_matcher(&editor.matcher);
  gnaw_free_case(&editor.parsed);
  return edit_status;
}
