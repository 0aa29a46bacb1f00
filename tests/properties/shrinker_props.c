/* Properties of the shrinker and the enumerator. Each draws a small property, and runs it inside.
 */
#include <gnaw.h>

#include "api/executor.h"
#include "base/hash_map.h"
#include "enumerator/enumerator.h"
#include "shrinker/shrinker.h"

#include <stdlib.h>
#include <string.h>

enum field_kind { NUMBER, DEPENDENT, DOUBLE, BYTES, TEXT, WORD, REPEAT, LOOP, BRANCH, TREE };
enum { MAX_FIELDS = 6, MAX_TREE_DEPTH = 3 };

/* The subject draws these in order. A repeat, loop, branch or tree holds the field after it. */
static struct field {
  enum field_kind kind;
  int64_t min, max;
} fields[MAX_FIELDS];
static size_t field_count;

/* It fails when the weight of its values is large enough, and leaves this remainder. */
static uint64_t weight, threshold, modulus, failing_remainder;
static int64_t last_number;

static const char *const names[MAX_FIELDS] = {"a", "b", "c", "d", "e", "f"};

static void add_weight(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++) weight += ((const uint8_t *)data)[i] + 1U;
}

static void add_string_weight(const char *string) { add_weight(string, strlen(string)); }

static void draw_field(size_t index, int depth) {
  if (index == field_count) return;
  const struct field *field = &fields[index];
  const char *name = names[index];
  size_t max_count = (size_t)(field->max - field->min) % 5;
  switch (field->kind) {
  case NUMBER: last_number = gnaw_int(name, field->min, field->max); break;
  case DEPENDENT:
    last_number = gnaw_int(name, last_number, last_number + (int64_t)max_count);
    break;
  case DOUBLE:
    add_weight(&(double){gnaw_double(name, (double)field->min, (double)field->max)}, 8);
    return;
  case BYTES: {
    gnaw_buffer bytes = gnaw_bytes(name, max_count / 3, max_count * max_count);
    add_weight(bytes.data, bytes.size);
    return;
  }
  case TEXT: add_string_weight(gnaw_text(name, 0, max_count)); return;
  case WORD: add_string_weight(gnaw_string(name, max_count / 2, max_count, "x0123")); return;
  case REPEAT:
    GNAW_REPEAT(name, max_count / 3, max_count) draw_field(index + 1, 0);
    return;
  case LOOP:
    for (size_t remaining = gnaw_size(name, 0, max_count); remaining > 0; remaining--)
      draw_field(index + 1, 0);
    return;
  case BRANCH:
    if (GNAW_CHOICE(name, "with", "without") == 0) draw_field(index + 1, 0);
    return;
  case TREE: {
    GNAW_GROUP(name);
    bool has_children = depth < MAX_TREE_DEPTH && gnaw_bool(name);
    for (int i = 0; i <= has_children; i++)
      draw_field(index + !has_children, has_children ? depth + 1 : 0);
    return;
  }
  }
  weight += (uint64_t)llabs(last_number);
}

static void run_fields(void) {
  weight = 0;
  last_number = 0;
  for (size_t i = 0; i < field_count; i++)
    if (i == 0 || fields[i - 1].kind < REPEAT) draw_field(i, 0);
  GNAW_CHECK(weight < threshold || weight % modulus != failing_remainder);
}

static const struct gnaw_property_ subject = {"subject", "", run_fields,
                                              .settings = {.max_draws = 200}};
static struct gnaw_executor executor;
static struct gnaw_trace start, best, second_best;
static struct gnaw_hash_map executed_inputs;

static void set_up(void) {
  gnaw_init_executor(&executor, &subject,
                     gnaw_create_execution_state(&subject.settings, GNAW_PRIVATE));
}

static const struct gnaw_trace *get_last_trace(void) { return &executor.state->decoder->trace; }

static enum gnaw_execution_status execute_choices(struct gnaw_slice choices) {
  enum gnaw_execution_status status =
      gnaw_execute(&executor, &(struct gnaw_input){.bytes = choices});
  GNAW_CHECK(status != GNAW_USAGE_ERROR);
  return status;
}

static void clear_executed_inputs(void) { gnaw_clear_hash_map(&executed_inputs); }

static void check_is_new(struct gnaw_slice choices) {
  uint64_t key = gnaw_hash_bytes(choices.data, choices.size);
  GNAW_CHECK(!gnaw_get_map_value(&executed_inputs, key));
  gnaw_set_map_value(&executed_inputs, key, 1);
}

static enum gnaw_oracle_result run_oracle(void *, struct gnaw_slice choices,
                                          const struct gnaw_trace **trace) {
  check_is_new(choices);
  enum gnaw_execution_status status = execute_choices(choices);
  *trace = get_last_trace();
  if (status == GNAW_FAILED) return GNAW_ORACLE_SAME_BUG;
  return status == GNAW_PASSED ? GNAW_ORACLE_PASSED : GNAW_ORACLE_DISCARDED;
}

static void draw_subject(int64_t max_width) {
  field_count = 0;
  GNAW_REPEAT("fields", 1, MAX_FIELDS) {
    struct field *field = &fields[field_count++];
    field->kind = GNAW_ENUM("kind", enum field_kind, NUMBER, DEPENDENT, DOUBLE, BYTES, TEXT, WORD,
                            REPEAT, LOOP, BRANCH, TREE);
    field->min = gnaw_int("min", -max_width, max_width);
    field->max = field->min + gnaw_int("width", 0, max_width);
  }
}

/* Sets the subject's check so that a drawn input fails it. */
static void draw_failure(void) {
  draw_subject(1000000);
  gnaw_buffer input = gnaw_bytes("input", 0, 300);
  struct gnaw_slice choices = {input.data, input.size};
  threshold = UINT64_MAX;
  GNAW_ASSUME(execute_choices(choices) == GNAW_PASSED);
  threshold = gnaw_uint("threshold", 0, weight);
  modulus = gnaw_uint("modulus", 1, 7);
  failing_remainder = weight % modulus;
  GNAW_CHECK(execute_choices(choices) == GNAW_FAILED);
  gnaw_copy_trace(&start, get_last_trace());
}

static struct gnaw_shrink_result shrink_into(struct gnaw_trace *result) {
  clear_executed_inputs();
  gnaw_copy_trace(result, &start);
  return gnaw_shrink(result, &(struct gnaw_oracle){.run = run_oracle}, true);
}

GNAW_PROPERTY(shrinking_keeps_the_failure_and_is_deterministic, .setup = set_up) {
  draw_failure();
  struct gnaw_shrink_result first = shrink_into(&best);
  GNAW_CHECK(!first.is_cut_short);
  GNAW_CHECK_LE(gnaw_compare_traces(&best, &start), 0);
  GNAW_CHECK(execute_choices(gnaw_get_choices(&best)) == GNAW_FAILED);
  GNAW_CHECK_EQ(gnaw_compare_traces(get_last_trace(), &best), 0);
  GNAW_CHECK_EQ(shrink_into(&second_best).executions, first.executions);
  GNAW_CHECK_MEM(second_best.choices, second_best.choices_size, best.choices, best.choices_size);
}

/* Replaces the draws [first, end) of the best case with `zeros` zero bytes. */
static void check_edit_is_no_better(uint32_t first, uint32_t end, size_t zeros) {
  size_t from = gnaw_get_choice_offset(&best, first), to = gnaw_get_choice_offset(&best, end);
  uint8_t *choices = memcpy(gnaw_alloc(best.choices_size), best.choices, from);
  memcpy(choices + from + zeros, best.choices + to, best.choices_size - to);
  if (execute_choices((struct gnaw_slice){choices, best.choices_size - (to - from) + zeros}) ==
          GNAW_FAILED &&
      get_last_trace()->draw_count + (zeros ? 0 : end - first) == best.draw_count)
    GNAW_CHECK_GE(gnaw_compare_traces(get_last_trace(), &best), 0);
}

GNAW_PROPERTY(result_is_locally_minimal, .setup = set_up) {
  draw_failure();
  shrink_into(&best);
  for (const struct gnaw_span *span = best.spans; span < best.spans + best.span_count; span++)
    if (span->kind == GNAW_SPAN_ELEMENT && best.draws[span->first].min == 0)
      check_edit_is_no_better(span->first, span->end, 0);
  for (uint32_t i = 0; i < best.draw_count; i++)
    if (best.draws[i].kind == GNAW_INT) check_edit_is_no_better(i, i + 1, sizeof(int64_t));
}

/* Any case that random bytes decode to must be among those of a complete enumeration. */
GNAW_PROPERTY(enumeration_visits_every_case_once, .setup = set_up) {
  enum { MAX_CASES = 1000 };
  draw_subject(4);
  threshold = UINT64_MAX;
  clear_executed_inputs();
  struct gnaw_enumerator *enumerator = gnaw_create_bounded_enumerator(gnaw_size("memory", 0, 5000));
  GNAW_DEFER(gnaw_free_enumerator, enumerator);
  for (struct gnaw_input input; gnaw_get_next_enumerated_input(enumerator, &input);) {
    if (execute_choices(input.bytes) != GNAW_PASSED || executed_inputs.count == MAX_CASES) return;
    check_is_new(gnaw_get_choices(get_last_trace()));
    gnaw_add_enumerated_trace(enumerator, get_last_trace());
  }
  gnaw_buffer input = gnaw_bytes("input", 0, 100);
  execute_choices((struct gnaw_slice){input.data, input.size});
  GNAW_CHECK(gnaw_get_map_value(&executed_inputs, gnaw_hash_bytes(get_last_trace()->choices,
                                                                  get_last_trace()->choices_size)));
}
