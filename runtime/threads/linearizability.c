/* GNAW_CHECK_LINEARIZABLE: runs drawn calls concurrently, and searches depth-first for an order
 * that respects real time and in which the model returns the same results. */
#include "api/extension.h"
#include "base/hash_map.h"
#include "checks/failure.h"
#include "threads/lifecycle.h"
#include "threads/scheduler.h"

#include <inttypes.h>
#include <string.h>

#define run_calls GNAW_IGNORED_FRAME(run_calls)
#define run_phases GNAW_IGNORED_FRAME(run_phases)

constexpr size_t MAX_CALLERS = 4;
constexpr size_t MAX_CALLS = 8;
constexpr size_t DEFAULT_CALLERS = 2;
constexpr size_t DEFAULT_CALLS = 6;
static const struct gnaw_preemption_bound call_bound = {
    .max_count = 2, .max_enumerated_count = 2, .is_for_one_call = true};
/* The concurrent sequences lie between two that thread 0 runs alone. */
constexpr size_t MAX_SEQUENCES = MAX_CALLERS + 2;

struct recorded_call {
  const gnaw_operation *operation;
  int64_t argument, result;
  uint32_t start_time, end_time;
  struct gnaw_preemption_list preemptions;
};

struct call_sequence {
  struct call_history *history;
  const char *name;
  size_t count, linearized_count;
  struct recorded_call calls[MAX_CALLS];
};

struct call_history {
  const char *location;
  void *state;
  size_t model_size, sequence_count;
  uint32_t time;
  struct gnaw_hash_map *failed_states;
  struct call_sequence sequences[MAX_SEQUENCES];
};

static void draw_calls(struct call_sequence *sequence, const gnaw_operation *operations,
                       const struct gnaw_labels_ *labels, size_t max_calls, bool is_concurrent) {
  const char *location = sequence->history->location;
  uint64_t token = gnaw_repeat_(location, sequence->name, 0, max_calls);
  for (; gnaw_next_iteration_(token, sequence->count); sequence->count++) {
    struct recorded_call *call = &sequence->calls[sequence->count];
    *call =
        (struct recorded_call){.operation = &operations[gnaw_choice_(location, "action", labels)]};
    if (call->operation->draw) call->argument = call->operation->draw();
    if (is_concurrent)
      gnaw_draw_preemptions(&call->preemptions, location, "preemptions", &call_bound);
  }
  gnaw_span_end_(token);
}

static void *run_calls(void *argument) {
  struct call_sequence *sequence = argument;
  struct call_history *history = sequence->history;
  struct gnaw_thread *self = gnaw_current_thread;
  for (size_t i = 0; i < sequence->count; i++) {
    struct recorded_call *call = &sequence->calls[i];
    if (self->index > 0) self->preemptions = &call->preemptions;
    gnaw_reach_step(gnaw_begin_operation(call->operation->name, nullptr), nullptr);
    call->start_time = history->time++;
    gnaw_mark_arguments_initialized(2);
    call->result = call->operation->run(history->state, call->argument);
    call->end_time = history->time++;
  }
  return nullptr;
}

static void run_phases(void *argument) {
  struct call_history *history = argument;
  size_t last = history->sequence_count - 1;
  pthread_t handles[MAX_SEQUENCES];
  run_calls(&history->sequences[0]);
  for (size_t i = 1; i < last; i++)
    gnaw_create_thread(gnaw_begin_operation("pthread_create", nullptr), &handles[i], run_calls,
                       &history->sequences[i], false);
  for (size_t i = 1; i < last; i++)
    gnaw_join_thread(gnaw_begin_operation("pthread_join", nullptr), handles[i], nullptr,
                     GNAW_NO_DEADLINE);
  run_calls(&history->sequences[last]);
}

static void finish_history(void *context, bool has_drawn) {
  const struct call_history *history = context;
  for (size_t i = 1; i + 1 < history->sequence_count; i++)
    for (size_t k = 0; k < history->sequences[i].count; k++)
      gnaw_finish_preemptions(&history->sequences[i].calls[k].preemptions, has_drawn);
  gnaw_label_preemption_bound(&call_bound, has_drawn);
}

/* Whether the calls that remain can be ordered. `model` is followed by one copy for each of them.
 */
static bool can_linearize(struct call_history *history, char *model, size_t stride) {
  uint32_t first_end_time = UINT32_MAX;
  uint64_t position = 0;
  for (size_t i = 0; i < history->sequence_count; i++) {
    const struct call_sequence *sequence = &history->sequences[i];
    position = position << 8 | sequence->linearized_count;
    if (sequence->linearized_count < sequence->count)
      first_end_time =
          GNAW_MIN(first_end_time, sequence->calls[sequence->linearized_count].end_time);
  }
  if (first_end_time == UINT32_MAX) return true;
  uint64_t key = gnaw_mix_bits(position) ^ gnaw_hash_bytes(model, history->model_size);
  if (gnaw_get_map_value(history->failed_states, key)) return false;
  for (size_t i = 0; i < history->sequence_count; i++) {
    struct call_sequence *sequence = &history->sequences[i];
    if (sequence->linearized_count == sequence->count) continue;
    const struct recorded_call *call = &sequence->calls[sequence->linearized_count];
    if (call->start_time > first_end_time) continue;
    char *next_model = memcpy(model + stride, model, history->model_size);
    gnaw_mark_initialized(next_model, history->model_size);
    gnaw_mark_arguments_initialized(2);
    if (call->operation->model(next_model, call->argument) != call->result) continue;
    sequence->linearized_count++;
    if (can_linearize(history, next_model, stride)) return true;
    sequence->linearized_count--;
  }
  gnaw_enter_runtime();
  gnaw_set_map_value(history->failed_states, key, 1);
  gnaw_leave_runtime();
  return false;
}

[[noreturn]] static void report_history(const struct call_history *history) {
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  gnaw_append_text(detail, "no order of these calls gives the same results in the model:\n");
  for (size_t i = 0; i < history->sequence_count; i++) {
    for (size_t k = 0; k < history->sequences[i].count; k++) {
      const struct recorded_call *call = &history->sequences[i].calls[k];
      gnaw_append_format(detail, "%-10s  time %2u to %2u  %s(", history->sequences[i].name,
                         call->start_time, call->end_time, call->operation->name);
      if (call->operation->draw) gnaw_append_format(detail, "%" PRId64, call->argument);
      gnaw_append_format(detail, ") = %" PRId64 "\n", call->result);
    }
  }
  gnaw_end_case(GNAW_FAILED, history->location, "the calls are linearizable", detail->data);
}

void gnaw_assert_linearizable_(const char *location, const gnaw_operation *operations,
                               size_t operation_count, void *state, const void *model,
                               size_t model_size,
                               const struct gnaw_linearizable_options_ *options) {
  size_t caller_count = options->thread_count ? options->thread_count : DEFAULT_CALLERS;
  size_t max_calls = options->max_calls ? options->max_calls : DEFAULT_CALLS;
  if (operation_count - 1 > UINT8_MAX || caller_count < 2 || caller_count > MAX_CALLERS ||
      max_calls > MAX_CALLS)
    gnaw_raise_usage_error(location, nullptr,
                           "GNAW_CHECK_LINEARIZABLE needs an array of 1 to 256 operations, a "
                           "thread_count of 2 to %zu, and max_calls of at most %zu",
                           MAX_CALLERS, MAX_CALLS);
  const char *names[UINT8_MAX + 1];
  for (size_t i = 0; i < operation_count; i++) {
    if (!operations[i].name || !operations[i].run || !operations[i].model)
      gnaw_raise_usage_error(location, nullptr, "operation %zu needs `name`, `run` and `model`",
                             i + 1);
    names[i] = operations[i].name;
  }
  static struct gnaw_hash_map failed_states;
  struct call_history history = {.location = location,
                                 .state = state,
                                 .model_size = model_size,
                                 .sequence_count = caller_count + 2,
                                 .failed_states = &failed_states};
  static const char *const sequence_names[] = {"before", "thread_1", "thread_2", "thread_3",
                                               "thread_4"};
  size_t call_count = 0;
  for (size_t i = 0; i < history.sequence_count; i++) {
    struct call_sequence *sequence = &history.sequences[i];
    sequence->history = &history;
    sequence->name = i > caller_count ? "afterwards" : sequence_names[i];
    draw_calls(sequence, operations,
               &(struct gnaw_labels_){.text = names, .count = operation_count}, max_calls,
               i > 0 && i <= caller_count);
    call_count += sequence->count;
  }
  size_t stride = (model_size + 15) & ~(size_t)15;
  char *models = memcpy(gnaw_allocate_case_memory((call_count + 1) * stride), model, model_size);
  gnaw_run_schedule(&(struct gnaw_schedule){
      .location = location,
      .function = run_phases,
      .argument = &history,
      .preemptions = &(struct gnaw_preemption_list){.is_for_one_call = true},
      .ignores_races = options->ignore_races,
      .finish = finish_history,
      .context = &history});
  if (failed_states.count > 0) gnaw_clear_hash_map(&failed_states);
  if (!can_linearize(&history, models, stride)) report_history(&history);
}
