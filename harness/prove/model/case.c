/* Runs one case, as runtime/api/executor.c does, and answers the questions about it. */
#include "api/extension.h"
#include "prove/model/primitives.h"

#include <setjmp.h>
#include <string.h>

struct model_deferred_call {
  void (*function)(void *);
  void *argument;
  struct model_deferred_call *next;
};

struct model_case_state {
  const void *key;
  void *block;
  struct model_case_state *next;
};

static const struct gnaw_property_ *registered_property;
static bool is_in_case, is_drawing;
static jmp_buf discard_target;
static const char *discard_location, *discard_condition;
static struct model_deferred_call *deferred_calls;
static struct model_case_state *case_states;

const volatile struct gnaw_sanitizer gnaw_sanitizer;
thread_local unsigned gnaw_runtime_depth;

void gnaw_register_(struct gnaw_property_ *property, const char *, const char *,
                    void (*body)(void)) {
  property->body = body;
  registered_property = property;
}

void gnaw_embed_(struct gnaw_case_ *) {}

/* The interpreter calls this after the constructor of one property. */
void gnaw_prove_run_case(void);
void gnaw_prove_run_case(void) {
  const struct gnaw_settings *settings = &registered_property->settings;
  if (settings->skip) gnaw_prove_skip(settings->skip);
  if (settings->expect_failure) gnaw_prove_skip("it is expected to fail");
  if (settings->expect_witness) gnaw_prove_skip("it expects a witness");
  if (settings->setup) settings->setup();
  const uint32_t object_count = gnaw_prove_count_objects();
  gnaw_prove_start_decoding(settings->max_draws, settings->max_depth);
  is_in_case = is_drawing = true;
  if (_setjmp(discard_target) == 0) registered_property->body();
  while (deferred_calls) {
    const struct model_deferred_call *call = deferred_calls;
    deferred_calls = call->next;
    call->function(call->argument);
  }
  if (discard_location) gnaw_prove_discard(discard_location, discard_condition);
  gnaw_prove_check_leaks(object_count);
}

void gnaw_discard_(const char *location, const char *condition) {
  if (!is_in_case) gnaw_prove_fail("a discard outside a case");
  discard_location = location;
  discard_condition = condition;
  is_drawing = false;
  _longjmp(discard_target, 1);
}

void gnaw_raise_usage_error(const char *, const char *, const char *, ...) {
  gnaw_prove_fail("a usage error");
}

void gnaw_defer_(const char *, void (*function)(void), const void *pointer) {
  if (!is_in_case) return;
  if (gnaw_prove_is_on_stack(pointer)) gnaw_prove_fail("GNAW_DEFER of a pointer into the stack");
  struct model_deferred_call *call = gnaw_allocate_case_memory(sizeof *call);
  *call = (struct model_deferred_call){(void (*)(void *))function, (void *)pointer, deferred_calls};
  deferred_calls = call;
}

void *gnaw_allocate_case_memory(size_t size) { return gnaw_prove_allocate(size, false); }

void *gnaw_alloc(size_t size) { return __builtin_memset(gnaw_allocate_case_memory(size), 0, size); }

void *gnaw_get_case_state(const void *key, size_t size) {
  if (!is_in_case) return nullptr;
  for (const struct model_case_state *state = case_states; state; state = state->next)
    if (state->key == key) return state->block;
  struct model_case_state *state = gnaw_allocate_case_memory(sizeof *state);
  *state = (struct model_case_state){key, gnaw_alloc(size), case_states};
  case_states = state;
  return state->block;
}

bool gnaw_can_draw(void) { return is_drawing && gnaw_runtime_depth == 0; }

bool gnaw_suspend_draws(bool is_suspended) {
  const bool was_suspended = !is_drawing;
  is_drawing = is_in_case && !is_suspended;
  return was_suspended;
}

uint64_t gnaw_get_case_number(void) { return is_in_case; }

/* The rest affects only the search and the report. */

struct gnaw_counter *gnaw_get_case_counter(enum gnaw_counter_kind, const char *, const char *) {
  return nullptr;
}

size_t gnaw_get_planned_length(uint64_t, size_t fallback) { return fallback; }
bool gnaw_reporting(void) { return false; }
void gnaw_set_draw_max(uint32_t, uint64_t) {}
void gnaw_mark_case_counter(struct gnaw_counter *) {}
void gnaw_note(const char *, ...) {}
void gnaw_note_call(const void *, const char *, ...) {}
bool gnaw_begin_statement_(const char *, const char *, const char *) { return false; }
void gnaw_end_statement_(const bool *) {}

void gnaw_maximize(const char *, double) {}
void gnaw_state(const char *, uint64_t) {}

void(gnaw_label)(const char *label) {
  if (label) gnaw_prove_check_readable(label, strlen(label));
}

void gnaw_cover_(const char *, const char *label, double, bool) { (gnaw_label)(label); }
