/* Injected faults. The index of the failing call counts from 1, and 0 is none. The upper bound of
 * its draw follows the calls as they are made, so that the search and the enumerator know it.
 *
 * GNAW_FAULT_POINTS draws one index. GNAW_FAIL_ALLOCATIONS draws one in each step or group that
 * allocates, and again after each failure. */
#include "generators/fault_injection.h"

#include "api/extension.h"
#include "generators/case_vector.h"

#include <inttypes.h>

constexpr uint32_t MAX_COUNTED_CALLS = 1 << 24;

enum fault_kind : uint32_t { FAULT_POINT, FAULT_ALLOCATION, FAULT_KIND_COUNT };

struct fault_scope {
  enum fault_kind kind;
  const char *location, *name;
  struct gnaw_counter *counter;
  bool has_draw;
  uint32_t draw_index, span_index;
  uint32_t call_count, failing_call;
};

struct fault_state {
  GNAW_VECTOR(struct fault_scope) scopes;
  uint32_t bool_draw_count, allocation_draw_count;
  size_t allocation_count, failed_allocation_count;
};

struct fault_distribution {
  enum fault_kind kind;
  uint32_t earlier_call_count; /* in this scope, before the draw */
  uint32_t rarity;             /* one sample in this many is a fault */
};

/* The most calls that one draw has covered in this process. It affects only sampling. */
static uint32_t max_call_counts[FAULT_KIND_COUNT];

/* Returns nullptr except on the case's thread. */
static struct fault_state *get_fault_state(void) {
  return gnaw_get_case_state(max_call_counts, sizeof(struct fault_state));
}

/* The first call in a case fails one time in 8, the next one time in 9, and so on, so that an early
 * fault does not always hide the later ones. */
static bool sample_rare_fault(const void *parameters, struct gnaw_random *random,
                              const struct gnaw_draw *, struct gnaw_sample *sample) {
  sample->number = gnaw_one_in(random, 8 + (uint64_t)gnaw_load32(parameters));
  return true;
}

bool gnaw_fault_(const char *location, const char *name) {
  uint32_t earlier_count = gnaw_can_draw() ? get_fault_state()->bool_draw_count++ : 0;
  return gnaw_draw_number(
      &(struct gnaw_constraints){.location = location,
                                 .name = name,
                                 .kind = GNAW_BOOL,
                                 .max = 1,
                                 .sample = sample_rare_fault,
                                 .sample_parameters = &earlier_count,
                                 .sample_parameters_size = sizeof earlier_count});
}

static bool sample_failing_call(const void *parameters, struct gnaw_random *random,
                                const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  const struct fault_distribution *distribution = parameters;
  uint32_t earlier_count = distribution->earlier_call_count;
  /* After one allocation has failed, the next often fails too. */
  sample->number = earlier_count + 1;
  if (earlier_count > 0 && gnaw_one_in(random, 3)) return true;
  /* For a new draw, only other cases tell how many calls will follow. */
  uint64_t last = GNAW_MIN(draw->max, max_call_counts[distribution->kind]);
  uint64_t count = last > earlier_count ? last - earlier_count : 1;
  if (gnaw_one_in(random, 4)) count = 1 + (count >> gnaw_get_random_below(random, 12));
  sample->number = gnaw_one_in(random, distribution->rarity)
                       ? earlier_count + 1 + gnaw_get_random_below(random, count)
                       : 0;
  return true;
}

static uint64_t skip_earlier_calls(const void *data, uint64_t call) {
  uint64_t next_call = (uint64_t)gnaw_load32(data) + 1;
  return call ? GNAW_MAX(call, next_call) : 0;
}

static void draw_failing_call(struct fault_scope *scope, uint32_t rarity) {
  struct gnaw_draw_position position = gnaw_get_draw_position();
  struct fault_distribution distribution = {scope->kind, scope->call_count, rarity};
  scope->failing_call = (uint32_t)gnaw_draw_number(
      &(struct gnaw_constraints){.location = scope->location,
                                 .name = scope->name,
                                 .kind = GNAW_UINT,
                                 .flags = GNAW_FAULT_INDEX,
                                 .max = MAX_COUNTED_CALLS + 1,
                                 .normalize_integer = skip_earlier_calls,
                                 .integer_normalizer_data = &scope->call_count,
                                 .description = "0, or the index of a later call",
                                 .sample = sample_failing_call,
                                 .sample_parameters = &distribution,
                                 .sample_parameters_size = sizeof distribution});
  scope->has_draw = true;
  scope->draw_index = position.draw_index;
  scope->span_index = position.span_index;
  gnaw_set_draw_max(scope->draw_index, scope->failing_call);
}

/* Returns whether the call fails. The scope has a draw. */
static bool count_call(struct fault_scope *scope) {
  if (scope->call_count == MAX_COUNTED_CALLS) return false;
  uint32_t call = ++scope->call_count;
  max_call_counts[scope->kind] = GNAW_MAX(max_call_counts[scope->kind], call);
  if (call != scope->failing_call) {
    gnaw_set_draw_max(scope->draw_index, GNAW_MAX(scope->failing_call, call));
    return false;
  }
  /* Had this call not failed, any number of calls might have followed. */
  gnaw_set_draw_max(scope->draw_index, MAX_COUNTED_CALLS + 1);
  scope->has_draw = false;
  gnaw_mark_case_counter(scope->counter);
  return true;
}

size_t gnaw_count_fault_scopes(void) {
  const struct fault_state *state = get_fault_state();
  return state ? state->scopes.count : 0;
}

/* A search in which no passing case has `label` is inconclusive, with `missing_message`. */
static size_t open_fault_scope(struct fault_scope scope, const char *label,
                               const char *missing_message) {
  if (!gnaw_is_identifier(scope.name))
    gnaw_raise_usage_error(scope.location, scope.name, "a name must be an identifier");
  if (!gnaw_can_draw()) {
    gnaw_index_(scope.location, scope.name, 1); /* a usage error on another thread */
    return gnaw_count_fault_scopes();
  }
  scope.counter = gnaw_get_case_counter(GNAW_COUNTER_LABEL, label, scope.location);
  if (scope.counter) scope.counter->missing_message = missing_message;
  if (scope.kind == FAULT_POINT) draw_failing_call(&scope, 2);
  struct fault_state *state = get_fault_state();
  gnaw_enter_runtime();
  GNAW_INSERT_IN_CASE(&state->scopes, state->scopes.count, scope);
  gnaw_leave_runtime();
  return state->scopes.count - 1;
}

void gnaw_end_fault_scope_(const size_t *scope_count) {
  struct fault_state *state = get_fault_state();
  if (state) state->scopes.count = GNAW_MIN(state->scopes.count, *scope_count);
}

size_t gnaw_begin_fault_points_(const char *location, const char *name) {
  return open_fault_scope(
      (struct fault_scope){.kind = FAULT_POINT, .location = location, .name = name},
      "a fault point failed",
      "GNAW_FAULT_POINTS failed no call in a passing case; gnaw_should_fail must be called in its "
      "block, on the property's thread");
}

bool gnaw_should_fail(void) {
  if (!gnaw_can_draw()) return false;
  struct fault_state *state = get_fault_state();
  bool should_fail = false;
  for (size_t i = 0; i < state->scopes.count; i++) {
    struct fault_scope *scope = &state->scopes.items[i];
    if (scope->kind != FAULT_POINT || !scope->has_draw || !count_call(scope)) continue;
    should_fail = true;
    gnaw_note_call(__builtin_return_address(0), "fault point %" PRIu32 " fails", scope->call_count);
  }
  return should_fail;
}

size_t gnaw_open_allocation_scope(const char *location, const char *name) {
  return open_fault_scope(
      (struct fault_scope){.kind = FAULT_ALLOCATION, .location = location, .name = name},
      "an allocation failed",
      "GNAW_FAIL_ALLOCATIONS failed no allocation in a passing case; it does not reach the calls "
      "that a shared library makes");
}

/* Of nested allocation scopes, only the outermost counts. */
static struct fault_scope *find_allocation_scope(const struct fault_state *state) {
  for (size_t i = 0; i < state->scopes.count; i++)
    if (state->scopes.items[i].kind == FAULT_ALLOCATION) return &state->scopes.items[i];
  return nullptr;
}

bool gnaw_should_fail_allocation(const char *function, size_t size, const void *caller) {
  if (!gnaw_can_draw()) return false;
  struct fault_state *state = get_fault_state();
  struct fault_scope *scope = find_allocation_scope(state);
  if (!scope) return false;
  bool is_in_new_span = scope->span_index != gnaw_get_draw_position().span_index;
  if (is_in_new_span) scope->call_count = 0;
  if (is_in_new_span || !scope->has_draw)
    draw_failing_call(scope, 2 + state->allocation_draw_count++);
  state->allocation_count++;
  if (!count_call(scope)) return false;
  state->failed_allocation_count++;
  gnaw_note_call(caller, "allocation %zu fails: %s of %zu byte%s", state->allocation_count,
                 function, size, size == 1 ? "" : "s");
  return true;
}

size_t gnaw_failed_allocations(void) {
  const struct fault_state *state = get_fault_state();
  return state ? state->failed_allocation_count : 0;
}
