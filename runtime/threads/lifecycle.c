#include "threads/lifecycle.h"

#include "api/executor.h"
#include "checks/failure.h"
#include "threads/destructors.h"
#include "threads/happens_before.h"
#include "threads/heap_hooks.h"
#include "threads/scheduler.h"
#include "threads/tsan_hooks.h"
#include "threads/unmodeled_calls.h"
#include "threads/virtual_time.h"

#include <errno.h>

#define finish_thread GNAW_IGNORED_FRAME(finish_thread)
#define run_fiber GNAW_IGNORED_FRAME(run_fiber)
#define run_thread GNAW_IGNORED_FRAME(run_thread)

constexpr struct gnaw_preemption_bound DEFAULT_BOUND = {.max_count = 16, .max_enumerated_count = 4};
constexpr uint32_t MAX_PREEMPTIONS = 1000;

/* Thread i always runs on fiber i. Fibers last as long as the process. */
static struct gnaw_fiber fibers[GNAW_MAX_THREADS];
static uint32_t fiber_count = 1;
static const struct gnaw_schedule *active_schedule;
static uint32_t first_draw_index;

void gnaw_reject_operation(const struct gnaw_thread *self, const char *reason) {
  gnaw_raise_usage_error(gnaw_scheduler.location, nullptr, "%s in thread %u %s", self->operation,
                         self->index, reason);
}

/* Returns the index of the thread that runs next. */
static int finish_thread(struct gnaw_thread *self) {
  gnaw_run_thread_destructors(self);
  self->operation = "exits";
  self->caller = nullptr;
  gnaw_note_operation(self, "");
  self->state = GNAW_FINISHED;
  gnaw_record_progress();
  gnaw_wake_all(self);
  gnaw_close_thread_spans();
  return (int)gnaw_select_successor(self)->index;
}

static void handle_pthread_exit(void *argument) {
  struct gnaw_thread *self = argument;
  _longjmp(*self->exit, 1 + finish_thread(self));
}

/* Returns as finish_thread does. A thread that returns avoids longjmp, which is slow under ASan. */
[[gnu::noinline]] static int run_thread(struct gnaw_thread *self) {
  int next_number = _setjmp(*self->exit);
  if (next_number) return next_number - 1;
  pthread_cleanup_push(handle_pthread_exit, self);
  errno = 0;
  gnaw_mark_arguments_initialized(1);
  self->result = self->start(self->argument);
  pthread_cleanup_pop(false);
  return finish_thread(self);
}

[[noreturn]] static void run_fiber(void) {
  uint32_t index = 1;
  while (!pthread_equal(fibers[index].handle, pthread_self())) index++;
  jmp_buf exit;
  for (struct gnaw_thread *self = &gnaw_threads[index];;) {
    self->exit = &exit;
    self->has_started = true;
    gnaw_current_thread = self;
    gnaw_join_case(__builtin_frame_address(0));
    int next_index = run_thread(self);
    self->state = GNAW_FINISHED;
    gnaw_current_thread = nullptr;
    gnaw_discard_thread_destructors(self);
    /* The buffer is thread-local, so the next thread on this fiber would lose it. */
    gnaw_free_buffer(gnaw_begin_failure_detail());
    while (gnaw_runtime_depth > 0) gnaw_leave_runtime();
    gnaw_switch_fiber(self->fiber, &fibers[next_index]);
  }
}

static struct gnaw_thread *add_thread(struct gnaw_preemption_list *preemptions) {
  uint32_t index = gnaw_scheduler.thread_count++;
  struct gnaw_thread *thread = &gnaw_threads[index];
  *thread = (struct gnaw_thread){
      .index = index, .fiber = &fibers[index], .preemptions = preemptions, .operation = "start"};
  thread->clock.epochs[index] = 1;
  return thread;
}

int gnaw_create_thread(struct gnaw_thread *self, pthread_t *handle, void *(*start)(void *),
                       void *argument, bool is_detached) {
  if (gnaw_scheduler.thread_count == GNAW_MAX_THREADS)
    gnaw_reject_operation(self, "exceeds the limit of 63 new threads in one gnaw_run_threads");
  if (gnaw_scheduler.thread_count == fiber_count) {
    gnaw_enter_runtime();
    int error = gnaw_create_fiber(&fibers[fiber_count], run_fiber);
    gnaw_leave_runtime();
    if (error) gnaw_reject_operation(self, "failed: the system cannot create another thread");
    fiber_count++;
  }
  struct gnaw_thread *thread = add_thread(self->preemptions);
  thread->start = start;
  thread->argument = argument;
  thread->is_detached = is_detached;
  thread->caller = self->caller;
  gnaw_reset_thread_locals(thread->fiber);
  gnaw_release_clock(self, &thread->clock);
  *handle = thread->fiber->handle;
  gnaw_mark_initialized(handle, sizeof *handle);
  gnaw_record_progress();
  gnaw_note_operation(self, "");
  self->operation = "return from thread creation";
  gnaw_reach_quiet_step(self);
  return 0;
}

bool gnaw_is_fiber_handle(pthread_t handle) {
  for (uint32_t i = 1; i < fiber_count; i++)
    if (pthread_equal(fibers[i].handle, handle)) return true;
  return false;
}

struct gnaw_thread *gnaw_find_thread(const struct gnaw_thread *self, pthread_t handle) {
  for (uint32_t i = 0; i < gnaw_scheduler.thread_count; i++)
    if (pthread_equal(fibers[i].handle, handle)) return &gnaw_threads[i];
  gnaw_reject_operation(self, "names a thread that was not created in this gnaw_run_threads");
}

int gnaw_join_thread(struct gnaw_thread *self, pthread_t handle, void **result, int64_t deadline) {
  const struct gnaw_thread *thread = gnaw_find_thread(self, handle);
  if (thread == self) return EDEADLK;
  if (thread->is_detached) return EINVAL;
  if (deadline != GNAW_NO_DEADLINE) gnaw_reach_step(self, thread);
  while (thread->state != GNAW_FINISHED)
    if (!gnaw_block_thread(
            self, (struct gnaw_wait){.object = thread, .deadline = deadline, .holder = &thread}))
      return ETIMEDOUT;
  gnaw_acquire_clock(self, &thread->clock);
  if (result) {
    *result = thread->result;
    gnaw_mark_initialized((const void *)result, sizeof *result);
  }
  return 0;
}

/* A search in which no passing case has `label` is inconclusive, with `missing_message`. */
static void require_label(const char *label, bool is_met, const char *missing_message) {
  struct gnaw_counter *counter =
      gnaw_get_case_counter(GNAW_COUNTER_LABEL, label, gnaw_scheduler.location);
  if (!counter) return;
  counter->missing_message = missing_message;
  if (is_met) gnaw_mark_case_counter(counter);
}

/* Called on any scheduled thread as the case unwinds, and on thread 0 at the end of a run. */
static void end_schedule(void) {
  struct gnaw_thread *self = gnaw_current_thread;
  gnaw_scheduler.is_ending = true;
  if (self->index > 0) _longjmp(*self->exit, 1);
  gnaw_current_thread = nullptr;
  for (uint32_t i = 1; i < gnaw_scheduler.thread_count; i++)
    if (gnaw_threads[i].has_started && gnaw_threads[i].state != GNAW_FINISHED)
      gnaw_switch_fiber(self->fiber, &fibers[i]);
  gnaw_end_shared_case();
  unsigned runtime_depth = gnaw_runtime_depth;
  gnaw_runtime_depth = 0; /* a failure has suspended draws, whose bounds `finish` updates */
  active_schedule->finish(active_schedule->context,
                          gnaw_get_draw_position().draw_index > first_draw_index);
  gnaw_runtime_depth = runtime_depth;
}

/* A forked child has none of the parked pthreads. */
static void forget_fibers(void) {
  fiber_count = 1;
  gnaw_current_thread = nullptr;
}

void gnaw_run_schedule(const struct gnaw_schedule *schedule) {
  if (gnaw_current_thread || !gnaw_can_draw())
    gnaw_raise_usage_error(schedule->location, nullptr,
                           "threads must be scheduled from the property's own thread, and not "
                           "from inside gnaw_run_threads");
  if (!active_schedule) {
    gnaw_enter_runtime();
    pthread_atfork(nullptr, nullptr, forget_fibers);
    gnaw_install_heap_hooks();
    gnaw_leave_runtime();
  }
  active_schedule = schedule;
  first_draw_index = gnaw_get_draw_position().draw_index;
  gnaw_reset_scheduler(schedule->location, schedule->ignores_races);
  gnaw_reset_happens_before();
  gnaw_reset_virtual_time();
  gnaw_adopt_current_thread(&fibers[0], __builtin_frame_address(0));
  struct gnaw_thread *self = gnaw_current_thread = add_thread(schedule->preemptions);
  self->has_started = true;
  gnaw_begin_shared_case(end_schedule);
  gnaw_active_executor->on_timeout = gnaw_reject_blocked_call;
  gnaw_mark_arguments_initialized(1);
  schedule->function(schedule->argument);
  gnaw_scheduler.is_draining = true;
  gnaw_block_thread(self,
                    (struct gnaw_wait){.object = &gnaw_scheduler, .deadline = GNAW_NO_DEADLINE});
  end_schedule();
  require_label("created a thread", gnaw_scheduler.thread_count > 1,
                "gnaw_run_threads scheduled nothing: its function created no thread");
  if (!gnaw_has_instrumented_code())
    require_label("observed memory accesses", false,
                  "no code is compiled with the flags of gnaw-threads, so atomic operations and "
                  "data races were not observed");
}

struct drawn_schedule {
  struct gnaw_preemption_list preemptions;
  struct gnaw_preemption_bound bound;
};

static void finish_drawn_schedule(void *context, bool has_drawn) {
  const struct drawn_schedule *drawn = context;
  gnaw_finish_preemptions(&drawn->preemptions, has_drawn);
  gnaw_label_preemption_bound(&drawn->bound, has_drawn);
}

void gnaw_assert_run_threads_(const char *location, const char *name, void (*function)(void *),
                              void *argument, const gnaw_thread_options *options) {
  struct drawn_schedule drawn = {.bound = DEFAULT_BOUND};
  if (options && options->max_preemptions)
    drawn.bound.max_count = drawn.bound.max_enumerated_count = options->max_preemptions;
  if (!function || drawn.bound.max_count > MAX_PREEMPTIONS)
    gnaw_raise_usage_error(location, name,
                           "gnaw_run_threads needs a function, and max_preemptions of at most %u",
                           MAX_PREEMPTIONS);
  gnaw_draw_preemptions(&drawn.preemptions, location, name, &drawn.bound);
  gnaw_run_schedule(&(struct gnaw_schedule){.location = location,
                                            .function = function,
                                            .argument = argument,
                                            .preemptions = &drawn.preemptions,
                                            .ignores_races = options && options->ignore_races,
                                            .finish = finish_drawn_schedule,
                                            .context = &drawn});
}
