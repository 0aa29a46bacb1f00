#include "search/stages/byte_trim.h"

#include "mutator/text_syntax.h"

#include <stdlib.h>

constexpr uint32_t MAX_TRIM_EXECUTIONS = 96;

void gnaw_free_trim_stage(struct gnaw_trim_stage *stage, struct gnaw_fuzzer_state *state) {
  gnaw_free_entry_queue(&stage->queue, &state->corpus);
  gnaw_release_entry(&state->corpus, stage->entry);
  gnaw_free_trace(&stage->trace);
  free(stage->required_edges.items);
}

static struct gnaw_slice get_trimmed_bytes(const struct gnaw_trim_stage *stage) {
  return gnaw_get_draw_content(&stage->trace, &stage->trace.draws[stage->draw]);
}

/* Moves to the range that ends at `stage->start`, or to a pass with half the step. */
static bool advance_range(struct gnaw_trim_stage *stage) {
  struct gnaw_slice bytes = get_trimmed_bytes(stage);
  for (; stage->step > 0 && stage->remaining_executions > 0;
       stage->step /= 2, stage->start = bytes.size) {
    if (stage->start == 0 || stage->step >= bytes.size) continue;
    stage->end = stage->start;
    stage->start -= GNAW_MIN(stage->start, stage->step);
    if (stage->is_text) stage->start = gnaw_find_word_boundary(bytes, stage->start);
    stage->remaining_executions--;
    return true;
  }
  return false;
}

bool gnaw_write_trim_input(struct gnaw_trim_stage *stage, struct gnaw_fuzzer_state *state,
                           struct gnaw_candidate *candidate) {
  if (!stage->entry) {
    /* An earlier worker or another job may have processed the same input. */
    while ((stage->entry = gnaw_take_queued_entry(&stage->queue, &state->corpus)) &&
           !gnaw_mark_processed(state->metadata, stage->entry->hash))
      gnaw_release_entry(&state->corpus, stage->entry);
    if (!stage->entry) return false;
    stage->phase = GNAW_TRIM_VERIFYING;
    stage->draw = (uint32_t)(stage->entry->byte_draw - stage->entry->trace.draws);
    gnaw_copy_trace(&stage->trace, &stage->entry->trace);
  }
  gnaw_write_trace_candidate(candidate, &stage->trace, GNAW_FROM_BYTE_TRIM, GNAW_CMP_OFF);
  if (stage->phase == GNAW_TRIM_DELETING)
    gnaw_write_edited_string(&candidate->out, &stage->trace, stage->draw, stage->start,
                             stage->end - stage->start, (struct gnaw_slice){});
  return true;
}

/* A new edge that a second execution does not cover depends on earlier inputs or on chance. */
static void find_required_edges(struct gnaw_trim_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_corpus_entry *entry = stage->entry;
  stage->required_edges.count = 0;
  for (uint32_t i = 0; i < entry->new_edge_count; i++) {
    struct gnaw_covered_edge *edge = &state->scheduler.covered.items[entry->first_new_edge + i];
    if (gnaw_get_hit_count(&state->observers->edges, edge->edge) == 0) {
      gnaw_ignore_edge(&state->feedback, edge->edge);
      edge->frequency = UINT32_MAX;
    } else if (edge->smallest == entry) {
      GNAW_PUSH(&stage->required_edges, edge->edge);
    }
  }
}

static bool is_acceptable(const struct gnaw_trim_stage *stage,
                          const struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  if (last->is_valid < stage->entry->is_valid ||
      last->trace->choices_size >= stage->trace.choices_size ||
      stage->draw >= last->trace->draw_count || !gnaw_is_string(&last->trace->draws[stage->draw]) ||
      last->trace->draws[stage->draw].value < stage->start)
    return false;
  for (size_t i = 0; i < stage->required_edges.count; i++)
    if (gnaw_get_hit_count(&state->observers->edges, stage->required_edges.items[i]) == 0)
      return false;
  return true;
}

/* Records the deletion of [start, end) as a gap, and moves the later gaps. */
static void add_gap(struct gnaw_gap_list *gaps, uint32_t start, uint32_t end) {
  struct gnaw_gap_list old = *gaps;
  gaps->count = 0;
  for (uint32_t i = 0; i < old.count && old.offsets[i] < start && i + 1 < GNAW_MAX_GAPS; i++)
    gaps->offsets[gaps->count++] = old.offsets[i];
  gaps->offsets[gaps->count++] = start;
  for (uint32_t i = 0; i < old.count && gaps->count < GNAW_MAX_GAPS; i++)
    if (old.offsets[i] > end) gaps->offsets[gaps->count++] = old.offsets[i] - (end - start);
}

static struct gnaw_corpus_entry *finish_trimming(struct gnaw_trim_stage *stage,
                                                 struct gnaw_fuzzer_state *state) {
  struct gnaw_corpus_entry *result = stage->entry;
  stage->entry = nullptr;
  struct gnaw_corpus_entry *trimmed =
      stage->phase == GNAW_TRIM_SAVING ? gnaw_save_last_execution(state) : nullptr;
  if (!trimmed || !trimmed->byte_draw) return result;
  trimmed->gaps = stage->gaps;
  trimmed->new_edge_count = 0;
  gnaw_mark_processed(state->metadata, trimmed->hash);
  gnaw_add_recent_entry(&state->corpus, trimmed);
  gnaw_release_entry(&state->corpus, result);
  return gnaw_retain_entry(trimmed);
}

struct gnaw_corpus_entry *gnaw_observe_trim_input(struct gnaw_trim_stage *stage,
                                                  struct gnaw_fuzzer_state *state) {
  if (stage->phase == GNAW_TRIM_SAVING) return finish_trimming(stage, state);
  if (stage->phase == GNAW_TRIM_VERIFYING) {
    find_required_edges(stage, state);
    struct gnaw_slice bytes = get_trimmed_bytes(stage);
    stage->phase = GNAW_TRIM_DELETING;
    stage->is_text = gnaw_is_mostly_text(bytes);
    stage->step = stage->required_edges.count > 0 ? bytes.size / 2 : 0;
    stage->start = bytes.size;
    stage->remaining_executions = MAX_TRIM_EXECUTIONS;
    stage->gaps.count = 0;
  } else if (is_acceptable(stage, state)) {
    gnaw_copy_trace(&stage->trace, state->last.trace);
    add_gap(&stage->gaps, (uint32_t)stage->start, (uint32_t)stage->end);
  }
  if (advance_range(stage)) return nullptr;
  if (stage->gaps.count == 0) return finish_trimming(stage, state);
  stage->phase = GNAW_TRIM_SAVING;
  return nullptr;
}
