#include "threads/scheduler.h"

#include "api/executor.h"
#include "base/buffer.h"
#include "base/hash_map.h"

#include <execinfo.h>

/* A time slice is 256 steps, or 8 that reread an unchanged address. */
constexpr uint32_t SLICE_COST = 256;
constexpr uint32_t REREAD_COST = 32;
constexpr uint32_t MAX_IDLE_STEPS = 1 << 21;
/* After this many idle steps, the first read in a block restarts their count from here. */
constexpr uint32_t UNTRACKED_IDLE_STEPS = 1 << 16;
constexpr size_t TRACKED_BLOCK_SIZE = 256;
/* How much virtual time the preemptions of one run may skip. */
constexpr int64_t DELAY_BUDGET_NANOSECONDS = 500'000'000;
/* The time slices and timeouts that detached threads get after all the others have finished. */
constexpr uint32_t MAX_DRAIN_ROUNDS = 256;
constexpr uint32_t MAX_STEP_ROWS = 150;
constexpr uint32_t MAX_ROWS = 200;
constexpr int MAX_STACK_FRAMES = 24;

struct gnaw_scheduler gnaw_scheduler;
struct gnaw_thread gnaw_threads[GNAW_MAX_THREADS];
thread_local struct gnaw_thread *gnaw_current_thread;

static struct gnaw_scheduler *const scheduler = &gnaw_scheduler;
static struct gnaw_byte_buffer stack_report;
static struct gnaw_hash_map idle_reads;

void gnaw_reset_scheduler(const char *location, bool ignores_races) {
  *scheduler = (struct gnaw_scheduler){.location = location,
                                       .ignores_races = ignores_races,
                                       .is_reporting = gnaw_reporting(),
                                       .delay_budget = DELAY_BUDGET_NANOSECONDS};
}

void gnaw_note_operation(const struct gnaw_thread *self, const char *prefix) {
  if (!scheduler->is_reporting || scheduler->thread_count == 1 || scheduler->row_count > MAX_ROWS ||
      (!*prefix && scheduler->row_count > MAX_STEP_ROWS))
    return;
  uint32_t row = scheduler->row_count++;
  if (row == MAX_STEP_ROWS) gnaw_note("(only thread switches follow)");
  if (row == MAX_ROWS) {
    gnaw_note("(the rest of the interleaving is omitted)");
    return;
  }
  static const char columns[] = "|      |      |      |      |      |      |      |      ";
  gnaw_note_call(self->caller, "%.*s| thread %u: %s%s", (int)self->index * 7, columns, self->index,
                 prefix, self->operation);
}

static void append_own_stack(const struct gnaw_thread *self) {
  gnaw_enter_runtime();
  void *frames[MAX_STACK_FRAMES];
  int count = backtrace(frames, MAX_STACK_FRAMES), first = 0;
  while (first < count && frames[first] != self->caller) first++;
  for (int i = first; i < count; i++) {
    if (frames[i]) gnaw_append_format(&stack_report, "    @%p\n", (void *)((char *)frames[i] - 1));
  }
  gnaw_leave_runtime();
}

static void switch_thread(struct gnaw_thread *self, struct gnaw_thread *next) {
  self->slice_cost = self->plain_access_count = self->read_count = 0;
  if (next == self) return;
  gnaw_close_thread_spans();
  gnaw_switch_fiber(self->fiber, next->fiber);
  while (scheduler->stack_reader) {
    append_own_stack(self);
    gnaw_switch_fiber(self->fiber, scheduler->stack_reader->fiber);
  }
  if (scheduler->is_ending) gnaw_unwind_case();
}

[[noreturn]] static void fail_with_stacks(struct gnaw_thread *self, enum gnaw_check_kind kind,
                                          const char *condition) {
  gnaw_enter_runtime();
  gnaw_truncate_buffer(&stack_report, 0);
  scheduler->stack_reader = self;
  for (uint32_t i = scheduler->is_draining; i < scheduler->thread_count; i++) {
    struct gnaw_thread *thread = &gnaw_threads[i];
    if (thread->state == GNAW_FINISHED || !thread->has_started) continue;
    bool is_blocked = thread->state == GNAW_BLOCKED;
    const struct gnaw_thread *holder =
        is_blocked && thread->wait.holder ? *thread->wait.holder : nullptr;
    gnaw_append_format(&stack_report, "thread %u %s %s", i, is_blocked ? "waits in" : "spins on",
                       thread->operation);
    if (holder)
      gnaw_append_format(&stack_report, " for thread %u%s", holder->index,
                         holder->state == GNAW_FINISHED ? ", which has finished" : "");
    gnaw_append_text(&stack_report, "\n");
    if (thread == self)
      append_own_stack(self);
    else
      gnaw_switch_fiber(self->fiber, thread->fiber);
  }
  scheduler->stack_reader = nullptr;
  gnaw_fail_case(kind, 0, scheduler->location, condition, stack_report.data);
}

static uint64_t get_thread_bit(const struct gnaw_thread *thread) { return 1ULL << thread->index; }

/* Returns member `rank` of the set `threads`, counting cyclically from the one after `self`. */
static struct gnaw_thread *get_thread_after(const struct gnaw_thread *self, uint64_t threads,
                                            int rank) {
  uint32_t index = self->index;
  while (rank >= 0) {
    if (++index == scheduler->thread_count) index = 0;
    rank -= (int)(threads >> index & 1);
  }
  return &gnaw_threads[index];
}

static void advance_time(int64_t time) {
  scheduler->now = GNAW_MAX(scheduler->now, time);
  for (uint32_t i = 0; i < scheduler->thread_count; i++) {
    struct gnaw_thread *thread = &gnaw_threads[i];
    if (thread->state != GNAW_BLOCKED || thread->wait.deadline > scheduler->now) continue;
    thread->state = GNAW_RUNNABLE;
    thread->has_timed_out = true;
  }
}

static bool can_time_out_early(const struct gnaw_thread *thread) {
  return thread->wait.deadline - scheduler->now <= scheduler->delay_budget;
}

struct thread_sets {
  uint64_t runnable;
  uint64_t eligible; /* also those that a preemption may wake */
};

static struct thread_sets get_thread_sets(void) {
  struct thread_sets sets = {};
  for (uint32_t i = 0; i < scheduler->thread_count; i++) {
    const struct gnaw_thread *thread = &gnaw_threads[i];
    if (thread->state == GNAW_RUNNABLE) sets.runnable |= 1ULL << i;
    if (thread->state == GNAW_BLOCKED &&
        (thread->wait.may_wake_spuriously || can_time_out_early(thread)))
      sets.eligible |= 1ULL << i;
  }
  sets.eligible |= sets.runnable;
  return sets;
}

/* Returns `preferred`, or another of `threads` if a preemption is due. */
static struct gnaw_thread *choose_thread(struct gnaw_thread *self, struct gnaw_thread *preferred,
                                         uint64_t threads) {
  threads &= ~get_thread_bit(preferred);
  if (!threads) return preferred;
  int rank = gnaw_take_decision(self->preemptions, (uint32_t)__builtin_popcountll(threads));
  return rank < 0 ? preferred : get_thread_after(self, threads, rank);
}

static struct gnaw_thread *make_runnable(struct gnaw_thread *thread) {
  if (thread->state != GNAW_BLOCKED) return thread;
  if (can_time_out_early(thread)) {
    scheduler->delay_budget -= thread->wait.deadline - scheduler->now;
    advance_time(thread->wait.deadline);
  } else {
    gnaw_note_operation(thread, "wakes spuriously from ");
    thread->state = GNAW_RUNNABLE;
  }
  return thread;
}

/* Whether thread 0 has returned, and each remaining thread is detached and needs no lock. */
static bool can_abandon_threads(void) {
  for (uint32_t i = 1; i < scheduler->thread_count && scheduler->is_draining; i++) {
    const struct gnaw_thread *thread = &gnaw_threads[i];
    if (thread->state == GNAW_FINISHED) continue;
    if (!thread->is_detached || (thread->state == GNAW_BLOCKED && !thread->wait.is_idle))
      return false;
  }
  return scheduler->is_draining;
}

static bool has_drained_long_enough(void) {
  return can_abandon_threads() && ++scheduler->drain_round_count > MAX_DRAIN_ROUNDS;
}

/* A loop that reads new addresses is a scan, and not a spin. */
static void track_idle_read(const volatile void *address) {
  uint64_t key = gnaw_mix_bits((uintptr_t)address / TRACKED_BLOCK_SIZE);
  if (gnaw_get_map_value(&idle_reads, key)) return;
  scheduler->idle_step_count = UNTRACKED_IDLE_STEPS;
  gnaw_enter_runtime();
  gnaw_set_map_value(&idle_reads, key, 1);
  gnaw_leave_runtime();
}

static void count_idle_step(struct gnaw_thread *self) {
  if (++scheduler->idle_step_count == UNTRACKED_IDLE_STEPS) gnaw_clear_hash_map(&idle_reads);
  if (scheduler->idle_step_count > MAX_IDLE_STEPS)
    fail_with_stacks(self, GNAW_CHECK_KIND_LIVELOCK, "threads run, but none changes memory");
}

void gnaw_yield_thread(struct gnaw_thread *self) {
  count_idle_step(self);
  /* A slice lasts 1 microsecond. It grows while threads only spin, so that a sleeper wakes. */
  uint32_t doubling_count = scheduler->idle_yield_count++ / 256;
  advance_time(scheduler->now + ((int64_t)1000 << GNAW_MIN(doubling_count, 20)));
  struct thread_sets sets = get_thread_sets();
  struct gnaw_thread *next =
      has_drained_long_enough()
          ? gnaw_threads
          : choose_thread(self, get_thread_after(self, sets.runnable, 0), sets.eligible);
  if (next != self) gnaw_note_operation(self, "yields at ");
  switch_thread(self, scheduler->drain_round_count > MAX_DRAIN_ROUNDS ? next : make_runnable(next));
}

static bool is_reread(struct gnaw_thread *self, const volatile void *address) {
  constexpr uint32_t capacity = GNAW_ARRAY_LENGTH(self->recent_reads);
  for (uint32_t i = 0; i < GNAW_MIN(self->read_count, capacity); i++)
    if (self->recent_reads[i] == address) return true;
  self->recent_reads[self->read_count++ % capacity] = address;
  return false;
}

void gnaw_reach_quiet_step(struct gnaw_thread *self) {
  if (++self->slice_cost >= SLICE_COST) {
    gnaw_yield_thread(self);
  } else {
    count_idle_step(self);
    struct gnaw_thread *next = choose_thread(self, self, get_thread_sets().eligible);
    if (next != self) {
      gnaw_note_operation(self, "is preempted before ");
      switch_thread(self, make_runnable(next));
    }
  }
}

void gnaw_charge_spin(struct gnaw_thread *self) { self->slice_cost += REREAD_COST - 1; }

void gnaw_reach_step(struct gnaw_thread *self, const volatile void *read_address) {
  if (read_address && is_reread(self, read_address)) gnaw_charge_spin(self);
  if (read_address && scheduler->idle_step_count >= UNTRACKED_IDLE_STEPS)
    track_idle_read(read_address);
  gnaw_reach_quiet_step(self);
  if (scheduler->is_reporting) gnaw_note_operation(self, "");
}

bool gnaw_should_fail_spuriously(struct gnaw_thread *self) {
  if (gnaw_take_decision(self->preemptions, 1) < 0) return false;
  gnaw_note_operation(self, "fails spuriously in ");
  return true;
}

struct gnaw_thread *gnaw_select_successor(struct gnaw_thread *self) {
  struct thread_sets sets = get_thread_sets();
  if (!sets.runnable) {
    int64_t deadline = GNAW_NO_DEADLINE;
    for (uint32_t i = 0; i < scheduler->thread_count; i++)
      if (gnaw_threads[i].state == GNAW_BLOCKED)
        deadline = GNAW_MIN(deadline, gnaw_threads[i].wait.deadline);
    if (deadline == GNAW_NO_DEADLINE ? can_abandon_threads() : has_drained_long_enough())
      return gnaw_threads;
    if (deadline == GNAW_NO_DEADLINE)
      fail_with_stacks(self, GNAW_CHECK_KIND_DEADLOCK, "every thread is blocked");
    advance_time(deadline);
    sets = get_thread_sets();
  }
  return make_runnable(
      choose_thread(self, get_thread_after(self, sets.runnable, 0), sets.eligible));
}

bool gnaw_block_thread(struct gnaw_thread *self, struct gnaw_wait wait) {
  if (wait.deadline <= scheduler->now) return false;
  self->state = GNAW_BLOCKED;
  self->wait = wait;
  self->wait_sequence = scheduler->wait_count++;
  self->has_timed_out = false;
  if (wait.object != scheduler) gnaw_note_operation(self, "blocks in ");
  switch_thread(self, gnaw_select_successor(self));
  if (self->has_timed_out && wait.object) gnaw_note_operation(self, "times out in ");
  return !self->has_timed_out;
}

static bool is_waiting_on(const struct gnaw_thread *thread, const volatile void *object) {
  return thread->state == GNAW_BLOCKED && thread->wait.object == object;
}

int gnaw_wake_all(const volatile void *object) {
  int count = 0;
  for (uint32_t i = 0; i < scheduler->thread_count; i++) {
    if (!is_waiting_on(&gnaw_threads[i], object)) continue;
    gnaw_threads[i].state = GNAW_RUNNABLE;
    count++;
  }
  return count;
}

int gnaw_wake_one(struct gnaw_thread *self, const volatile void *object) {
  struct gnaw_thread *oldest = nullptr;
  uint64_t waiters = 0;
  for (uint32_t i = 0; i < scheduler->thread_count; i++) {
    struct gnaw_thread *thread = &gnaw_threads[i];
    if (!is_waiting_on(thread, object)) continue;
    waiters |= get_thread_bit(thread);
    if (!oldest || thread->wait_sequence < oldest->wait_sequence) oldest = thread;
  }
  if (oldest) choose_thread(self, oldest, waiters)->state = GNAW_RUNNABLE;
  return oldest != nullptr;
}
