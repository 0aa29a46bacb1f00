#include "case_format/case_provider.h"

#include "base/reentrancy.h"
#include "base/utf8.h"
#include "base/value_syntax.h"
#include "case_format/node_value.h"
#include "case_format/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_PRINTED_LABELS = 12;
constexpr size_t MAX_PRINTED_VALUE_SIZE = 40;

/* Records the first mismatch. `expected` describes the constraints of `site`, and is freed. */
static void record_mismatch(struct gnaw_case_provider *provider, const struct gnaw_node *node,
                            const struct gnaw_site *site, struct gnaw_byte_buffer *expected) {
  struct gnaw_match_result *match = provider->match;
  struct gnaw_byte_buffer actual = {};
  struct gnaw_slice value = gnaw_get_node_value(provider->matcher.parsed, node);
  value.size = GNAW_MIN(value.size, MAX_PRINTED_VALUE_SIZE);
  if (node->type == GNAW_NODE_GROUP) gnaw_append_text(&actual, "a group");
  if (node->type == GNAW_NODE_LIST) gnaw_append_format(&actual, "a list of %u", node->count);
  if (node->type == GNAW_NODE_WORD) gnaw_print_line(&actual, value);
  if (node->type == GNAW_NODE_QUOTED) gnaw_print_quoted(&actual, value, true);
  if (match->status != GNAW_MATCH_STALE) {
    snprintf(match->reason, sizeof match->reason, "'%s' is %s%s, but %s draws %s", site->name,
             actual.data, value.size < node->size ? "..." : "", site->location, expected->data);
    match->line = node->line;
    match->status = GNAW_MATCH_STALE;
  }
  gnaw_free_buffer(&actual);
  gnaw_free_buffer(expected);
  if (provider->on_stale) provider->on_stale();
}

static void match_new_spans(struct gnaw_case_provider *provider, const struct gnaw_trace *trace) {
  while (provider->matcher.span_nodes.count < trace->span_count) {
    const struct gnaw_span *span = &trace->spans[provider->matcher.span_nodes.count];
    const struct gnaw_node *node = gnaw_match_next_span(&provider->matcher, span);
    if (!node || gnaw_is_span_satisfied(span, node)) continue;
    struct gnaw_byte_buffer expected = {};
    if (span->kind == GNAW_SPAN_GROUP)
      gnaw_append_text(&expected, "a group");
    else
      gnaw_append_format(&expected, "a list of %u to %u elements", span->min, span->max);
    record_mismatch(provider, node, span->site, &expected);
  }
}

static bool is_number_valid(const struct gnaw_draw *draw,
                            const struct gnaw_constraints *constraints, uint64_t value) {
  return gnaw_is_in_bounds(draw, value) &&
         (!constraints || !constraints->normalize_integer ||
          constraints->normalize_integer(constraints->integer_normalizer_data, value) == value);
}

static void describe_number(struct gnaw_byte_buffer *output, const struct gnaw_trace *trace,
                            const struct gnaw_draw *draw,
                            const struct gnaw_constraints *constraints) {
  if (constraints && constraints->labels) {
    gnaw_append_text(output, "one of ");
    for (uint64_t i = 0, printed_count = 0; i <= draw->max && i < MAX_PRINTED_LABELS; i++) {
      if (!constraints->labels[i] || !is_number_valid(draw, constraints, i)) continue;
      const char *label = constraints->labels[i];
      gnaw_append_text(output, printed_count++ ? ", " : "");
      gnaw_print_quoted(
          output, (struct gnaw_slice){.data = (const uint8_t *)label, .size = strlen(label)}, true);
    }
    if (draw->max >= MAX_PRINTED_LABELS) gnaw_append_text(output, ", ...");
  } else if (draw->kind == GNAW_BOOL) {
    gnaw_append_text(output, "true or false");
  } else {
    gnaw_append_format(output, "%s from ",
                       constraints && constraints->formatter ? constraints->formatter->description
                       : draw->kind == GNAW_DOUBLE           ? "a number"
                                                             : "an integer");
    gnaw_print_number(output, trace, draw, draw->min);
    gnaw_append_text(output, " to ");
    gnaw_print_number(output, trace, draw, draw->max);
  }
  if (constraints && constraints->description)
    gnaw_append_format(output, " (%s)", constraints->description);
}

static uint64_t clamp_number(const struct gnaw_draw *draw, uint64_t value) {
  if (value == 0 || gnaw_is_in_bounds(draw, value)) return value;
  bool is_below = draw->kind == GNAW_DOUBLE
                      ? gnaw_bits_to_double(value) <= gnaw_bits_to_double(draw->min)
                  : draw->kind == GNAW_INT ? (int64_t)value < (int64_t)draw->min
                                           : value < draw->min;
  return is_below ? draw->min : draw->max;
}

static enum gnaw_conversion convert_node(const struct gnaw_case *parsed,
                                         const struct gnaw_node *node, const struct gnaw_draw *draw,
                                         const struct gnaw_constraints *constraints,
                                         uint64_t *value) {
  if (constraints && constraints->labels)
    return gnaw_convert_node_to_label(parsed, node, draw, constraints->labels, value);
  return gnaw_convert_node_to_number(parsed, node, draw,
                                     constraints ? constraints->formatter : nullptr, value);
}

static uint64_t provide_case_number(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                    const struct gnaw_draw *draw,
                                    const struct gnaw_constraints *constraints) {
  struct gnaw_case_provider *provider = (struct gnaw_case_provider *)self;
  gnaw_enter_runtime();
  match_new_spans(provider, trace);
  const struct gnaw_node *node = gnaw_match_draw(&provider->matcher, draw);
  uint64_t value = 0;
  if (node && (convert_node(provider->matcher.parsed, node, draw, constraints, &value) !=
                   GNAW_CONVERSION_EXACT ||
               !is_number_valid(draw, constraints, value))) {
    struct gnaw_byte_buffer expected = {};
    describe_number(&expected, trace, draw, constraints);
    record_mismatch(provider, node, draw->site, &expected);
    value = clamp_number(draw, value);
  }
  gnaw_leave_runtime();
  return value;
}

static bool is_normalized(struct gnaw_slice content, const struct gnaw_constraints *constraints) {
  uint8_t *normalized = gnaw_allocate(content.size, 1);
  bool is_unchanged = constraints->normalize_string(constraints->string_normalizer_data, content,
                                                    normalized, content.size) == content.size &&
                      gnaw_are_bytes_equal(normalized, content.data, content.size);
  free(normalized);
  return is_unchanged;
}

static bool is_string_valid(struct gnaw_slice content, const struct gnaw_constraints *constraints) {
  const char *text = (const char *)content.data;
  size_t length = content.size;
  if (constraints->normalize_string) return is_normalized(content, constraints);
  if (constraints->kind != GNAW_BYTES && strlen(text) != content.size) return false;
  if (constraints->alphabet && strspn(text, constraints->alphabet) != content.size) return false;
  if (constraints->kind == GNAW_TEXT) {
    if (gnaw_measure_valid_utf8(content.data, content.size) != content.size) return false;
    length = gnaw_count_code_points(content.data, content.size);
  }
  return length >= constraints->min && length <= constraints->max;
}

static void describe_string(struct gnaw_byte_buffer *output,
                            const struct gnaw_constraints *constraints) {
  if (constraints->normalize_string) {
    gnaw_append_format(output, "a string that %s", constraints->description);
    return;
  }
  gnaw_append_format(output, "a string of %" PRIu64 " to %" PRIu64 " %s", constraints->min,
                     constraints->max,
                     constraints->kind == GNAW_TEXT    ? "UTF-8 characters other than NUL"
                     : constraints->kind == GNAW_BYTES ? "bytes"
                     : constraints->alphabet           ? "bytes out of "
                                                       : "bytes other than NUL");
  if (constraints->alphabet)
    gnaw_print_quoted(output,
                      (struct gnaw_slice){.data = (const uint8_t *)constraints->alphabet,
                                          .size = strlen(constraints->alphabet)},
                      false);
}

static struct gnaw_slice provide_case_string(struct gnaw_provider *self,
                                             const struct gnaw_trace *trace,
                                             const struct gnaw_draw *draw,
                                             const struct gnaw_constraints *constraints) {
  struct gnaw_case_provider *provider = (struct gnaw_case_provider *)self;
  match_new_spans(provider, trace);
  const struct gnaw_node *node = gnaw_match_draw(&provider->matcher, draw);
  if (!node) return (struct gnaw_slice){.data = (const uint8_t *)""};
  struct gnaw_slice value = gnaw_get_node_value(provider->matcher.parsed, node);
  if (node->type != GNAW_NODE_QUOTED || !is_string_valid(value, constraints)) {
    struct gnaw_byte_buffer expected = {};
    describe_string(&expected, constraints);
    if (node->type == GNAW_NODE_QUOTED && constraints->string_operations) {
      gnaw_append_text(&expected, ": ");
      constraints->string_operations->describe_mismatch(constraints->string_normalizer_data, value,
                                                        &expected);
    }
    record_mismatch(provider, node, draw->site, &expected);
  }
  return value;
}

static size_t provide_case_length(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                  const struct gnaw_span *repeat) {
  struct gnaw_case_provider *provider = (struct gnaw_case_provider *)self;
  gnaw_enter_runtime();
  match_new_spans(provider, trace);
  gnaw_leave_runtime();
  uint32_t list = provider->matcher.span_nodes.items[repeat - trace->spans];
  return list == GNAW_NO_NODE ? 0 : provider->matcher.parsed->nodes.items[list].count;
}

struct gnaw_input gnaw_start_case_provider(struct gnaw_case_provider *provider,
                                           const struct gnaw_case *parsed,
                                           struct gnaw_match_result *match) {
  provider->provider = (struct gnaw_provider){.provide_number = provide_case_number,
                                              .provide_string = provide_case_string,
                                              .provide_length = provide_case_length};
  provider->match = match;
  gnaw_reset_node_matcher(&provider->matcher, parsed);
  match->status = *parsed->error ? GNAW_MATCH_STALE : GNAW_MATCH_EXACT;
  match->line = parsed->error_line;
  memcpy(match->reason, parsed->error, sizeof parsed->error);
  return (struct gnaw_input){.provider = &provider->provider};
}

static void grade_unread_nodes(const struct gnaw_node_matcher *matcher,
                               struct gnaw_match_result *match) {
  const struct gnaw_case *parsed = matcher->parsed;
  for (uint32_t i = 1; i < parsed->nodes.count && match->status < GNAW_MATCH_LIKELY_STALE; i++) {
    const struct gnaw_node *node = &parsed->nodes.items[i];
    const struct gnaw_node_state *parent = &matcher->states.items[node->parent];
    if (matcher->states.items[i].is_read || !parent->is_read || (!node->name && node->count == 0))
      continue;
    const char *name =
        gnaw_get_node_name(parsed, node->name ? node : &parsed->nodes.items[node->parent]);
    if (parent->first_defaulted) {
      snprintf(match->reason, sizeof match->reason,
               "no draw is named '%s', and '%s' (%s) has no value; is it a typo or a rename?", name,
               parent->first_defaulted->name, parent->first_defaulted->location);
      match->status = GNAW_MATCH_LIKELY_STALE;
      match->line = node->line;
    } else if (match->status == GNAW_MATCH_EXACT) {
      snprintf(match->reason, sizeof match->reason, "%s'%s' went unread",
               node->name ? "" : "the rest of ", name);
      match->status = GNAW_MATCH_UNREAD;
      match->line = node->line;
    }
  }
}

void gnaw_finish_case_provider(struct gnaw_case_provider *provider, const struct gnaw_trace *trace,
                               const char *discard_location, const char *discard_condition) {
  struct gnaw_match_result *match = provider->match;
  /* The case has ended, so `on_stale` must not try to end it. */
  void (*on_stale)(void) = provider->on_stale;
  provider->on_stale = nullptr;
  match_new_spans(provider, trace);
  provider->on_stale = on_stale;
  grade_unread_nodes(&provider->matcher, match);
  if (!discard_location || match->status >= GNAW_MATCH_LIKELY_STALE) return;
  snprintf(match->reason, sizeof match->reason, "the case is discarded at %.300s: %.400s",
           discard_location, discard_condition);
  match->status = GNAW_MATCH_LIKELY_STALE;
  match->line = provider->matcher.parsed->line;
}

void gnaw_free_case_provider(struct gnaw_case_provider *provider) {
  gnaw_free_node_matcher(&provider->matcher);
  *provider = (struct gnaw_case_provider){};
}
