#include "fixture.h"

#include "case_format/case_provider.h"
#include "case_format/print.h"
#include "search/standalone_driver.h"
#include "shrinker/shrinker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

[[noreturn]] static void exit_with_error(const char *message, const char *name) {
  fprintf(stderr, "%s: %s\n", message, name);
  exit(2);
}

void open_fixture(struct fixture *fixture, const char *property) {
  gnaw_allow_unrun();
  const struct gnaw_property_ *found = gnaw_get_properties();
  while (found && strcmp(found->name, property) != 0) found = found->next;
  if (!found) exit_with_error("no such property", property);
  *fixture = (struct fixture){};
  gnaw_init_executor(&fixture->executor, found,
                     gnaw_create_execution_state(&found->settings, GNAW_PRIVATE));
}

void close_fixture(struct fixture *fixture) {
  gnaw_free_executor(&fixture->executor);
  gnaw_free_execution_state(fixture->executor.state);
  gnaw_free_trace(&fixture->best);
  gnaw_free_buffer(&fixture->failure_location);
  gnaw_free_buffer(&fixture->text);
}

static const struct gnaw_trace *get_last_trace(const struct fixture *fixture) {
  return &fixture->executor.state->decoder->trace;
}

bool set_failing_input(struct fixture *fixture, const struct gnaw_input *input) {
  if (gnaw_execute(&fixture->executor, input) != GNAW_FAILED) return false;
  gnaw_copy_trace(&fixture->best, get_last_trace(fixture));
  gnaw_truncate_buffer(&fixture->failure_location, 0);
  gnaw_append_text(&fixture->failure_location, fixture->executor.state->result.location);
  return true;
}

bool set_failing_case(struct fixture *fixture, const char *values) {
  struct gnaw_byte_buffer text = {};
  gnaw_append_format(&text, "# gnaw case v1 %s\n%s\n", fixture->executor.property->name, values);
  struct gnaw_case parsed = {};
  struct gnaw_case_reader reader = gnaw_make_case_reader(gnaw_get_buffer_slice(&text));
  if (!gnaw_parse_case(&reader, &parsed)) exit_with_error(parsed.error, values);
  struct gnaw_case_provider case_provider = {};
  struct gnaw_match_result match;
  struct gnaw_input input = gnaw_start_case_provider(&case_provider, &parsed, &match);
  bool fails = set_failing_input(fixture, &input);
  gnaw_free_case_provider(&case_provider);
  gnaw_free_case(&parsed);
  gnaw_free_buffer(&text);
  return fails;
}

struct uniform {
  struct gnaw_provider provider;
  struct gnaw_random random;
  struct gnaw_byte_buffer content;
};

static uint64_t draw_uniformly(struct gnaw_provider *self, uint64_t min, uint64_t max) {
  return min + gnaw_get_random_below(&((struct uniform *)self)->random, max - min + 1);
}

static uint64_t provide_uniform_number(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                       const struct gnaw_draw *draw,
                                       const struct gnaw_constraints *constraints) {
  (void)trace, (void)constraints;
  return draw->kind == GNAW_DOUBLE ? draw_uniformly(self, 0, UINT64_MAX)
                                   : draw_uniformly(self, draw->min, draw->max);
}

static struct gnaw_slice provide_uniform_string(struct gnaw_provider *self,
                                                const struct gnaw_trace *trace,
                                                const struct gnaw_draw *draw,
                                                const struct gnaw_constraints *constraints) {
  (void)trace, (void)constraints;
  struct gnaw_byte_buffer *content = &((struct uniform *)self)->content;
  gnaw_truncate_buffer(content, 0);
  for (uint64_t size = draw_uniformly(self, draw->min, GNAW_MIN(draw->max, 1 << 20)); size > 0;
       size--)
    *gnaw_extend_buffer(content, 1) = (char)draw_uniformly(self, 0, UINT8_MAX);
  return gnaw_get_buffer_slice(content);
}

static size_t provide_uniform_length(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                     const struct gnaw_span *repeat) {
  (void)trace;
  return (size_t)draw_uniformly(self, repeat->min, repeat->max);
}

bool find_failure(struct fixture *fixture, enum start_kind start, uint64_t seed, uint64_t cases) {
  struct uniform uniform = {.provider = {.provide_number = provide_uniform_number,
                                         .provide_string = provide_uniform_string,
                                         .provide_length = provide_uniform_length},
                            .random = {gnaw_mix_bits(seed)}};
  struct gnaw_shared_queue *shared_corpus = gnaw_create_shared_queue(1 << 20);
  struct gnaw_search *search = gnaw_create_search(
      &(struct gnaw_search_config){.seed = seed, .cases = cases, .shared_corpus = shared_corpus});
  bool has_failed = false;
  for (; cases > 0 && !has_failed; cases--) {
    struct gnaw_input input = {.provider = &uniform.provider};
    if (start == START_BY_SEARCH) gnaw_get_next_search_input(search, &input);
    has_failed = set_failing_input(fixture, &input);
    if (start == START_BY_SEARCH && !has_failed)
      gnaw_end_search_execution(search, get_last_trace(fixture),
                                fixture->executor.state->result.status == GNAW_PASSED);
  }
  gnaw_free_search(search);
  gnaw_free_shared_queue(shared_corpus);
  gnaw_free_buffer(&uniform.content);
  return has_failed;
}

static enum gnaw_oracle_result run_oracle(void *context, struct gnaw_slice choices,
                                          const struct gnaw_trace **trace) {
  struct fixture *fixture = context;
  if (fixture->stop_after == 1) return GNAW_ORACLE_STOP;
  if (fixture->stop_after > 0) fixture->stop_after--;
  enum gnaw_execution_status status =
      gnaw_execute(&fixture->executor, &(struct gnaw_input){.bytes = choices});
  *trace = get_last_trace(fixture);
  if (status == GNAW_PASSED) return GNAW_ORACLE_PASSED;
  if (status == GNAW_DISCARDED) return GNAW_ORACLE_DISCARDED;
  fixture->failures++;
  bool is_same = strcmp(fixture->executor.state->result.location,
                        gnaw_get_buffer_text(&fixture->failure_location)) == 0;
  return status == GNAW_FAILED && is_same ? GNAW_ORACLE_SAME_BUG : GNAW_ORACLE_OTHER;
}

static void write_value(struct gnaw_byte_buffer *text, const struct gnaw_trace *trace,
                        const struct gnaw_draw *draw) {
  if (gnaw_is_string(draw)) {
    struct gnaw_slice content = gnaw_get_draw_content(trace, draw);
    gnaw_append_text(text, "'");
    for (size_t i = 0; i < content.size; i++)
      gnaw_append_format(text, content.data[i] < ' ' || content.data[i] > '~' ? "\\%x" : "%c",
                         content.data[i]);
    gnaw_append_text(text, "'");
  } else if (draw->kind == GNAW_LABEL || draw->kind == GNAW_DYNAMIC_LABEL) {
    gnaw_append_text(text, gnaw_get_draw_text(trace, draw));
  } else {
    gnaw_print_number(text, trace, draw, draw->value);
  }
  if (draw->flags & GNAW_FREE_VALUE) gnaw_append_text(text, "!");
  if (draw->flags & GNAW_SAMPLED_VALUE) gnaw_append_text(text, "?");
}

static void write_values(struct gnaw_byte_buffer *text, const struct gnaw_trace *trace) {
  for (uint32_t i = 0; i < trace->draw_count; i++) {
    const struct gnaw_draw *draw = &trace->draws[i];
    uint32_t span =
        draw->kind == GNAW_CONTINUE && draw->value ? trace->spans[draw->span].parent : draw->span;
    bool opens = draw->kind == GNAW_CONTINUE && trace->spans[span].first == i;
    if ((opens || draw->kind != GNAW_CONTINUE) && i > 0 && text->data[text->size - 1] != '[')
      gnaw_append_text(text, " ");
    if (draw->kind != GNAW_CONTINUE) write_value(text, trace, draw);
    if (opens) gnaw_append_text(text, "[");
    if (draw->kind == GNAW_CONTINUE && (!opens || !draw->value))
      gnaw_append_text(text, draw->value ? "," : "]");
  }
}

static uint64_t get_pass_bit(const char *name) {
  for (unsigned i = 0; gnaw_passes[i].name; i++)
    if (strcmp(gnaw_passes[i].name, name) == 0) return UINT64_C(1) << i;
  exit_with_error("no such pass", name);
}

const char *shrink_failure(struct fixture *fixture, bool explain, const char *skipped_pass) {
  fixture->failures = 0;
  fixture->result = gnaw_shrink_without(
      &fixture->best,
      &(struct gnaw_oracle){.run = run_oracle, .mutate = fixture->mutate, .context = fixture},
      explain, skipped_pass ? get_pass_bit(skipped_pass) : 0);
  struct gnaw_decoder *decoder = fixture->executor.state->decoder;
  decoder->is_reporting = true;
  if (gnaw_execute(&fixture->executor,
                   &(struct gnaw_input){.bytes = gnaw_get_choices(&fixture->best)}) != GNAW_FAILED)
    exit_with_error("the shrunk case does not fail", fixture->executor.property->name);
  decoder->is_reporting = false;
  gnaw_truncate_buffer(&fixture->text, 0);
  for (uint32_t i = 0; i < decoder->trace.note_count; i++)
    gnaw_append_format(&fixture->text, "%s%s", i > 0 ? " " : "",
                       decoder->trace.metadata_buffer + decoder->trace.notes[i].text_offset);
  if (fixture->text.size == 0) write_values(&fixture->text, &fixture->best);
  return gnaw_get_buffer_text(&fixture->text);
}

bool is_one_of(const char *text, const char *alternatives) {
  for (const char *position = alternatives;; position++) {
    size_t size = strcspn(position, "|");
    if (size == strlen(text) && strncmp(position, text, size) == 0) return true;
    position += size;
    if (!*position) return false;
  }
}

bool has_reached_minimum(struct fixture *fixture, const char *minima) {
  char *end = fixture->text.data;
  for (const char *position = end; (*end = *position) != '\0'; position++)
    end += *position != '?' && *position != '!';
  return is_one_of(fixture->text.data, minima);
}
