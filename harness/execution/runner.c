#include "execution/runner.h"

#include "crash/exit_hooks.h"
#include "crash/leak_tracker.h"

#define handle_async_failure GNAW_IGNORED_FRAME(handle_async_failure)

void gnaw_start_runner(struct gnaw_runner *runner, const struct gnaw_runner_config *config) {
  *runner = (struct gnaw_runner){.config = *config};
  runner->config.handlers.failure = &config->shared->failure;
  gnaw_set_crash_handlers(&runner->config.handlers);
  gnaw_start_leak_tracker(config->max_allocation_bytes);
}

static void release_property(struct gnaw_runner *runner) {
  if (!runner->inputs.executor.property) return;
  if (runner->owns_state) gnaw_free_execution_state(gnaw_get_runner_state(runner));
  gnaw_free_input_runner(&runner->inputs);
  runner->inputs = (struct gnaw_input_runner){};
}

void gnaw_stop_runner(struct gnaw_runner *runner) {
  gnaw_set_crash_handlers(nullptr);
  release_property(runner);
}

static void handle_async_failure(void) {
  const struct gnaw_crash_handlers *handlers = gnaw_get_crash_handlers();
  gnaw_set_failure_from_result(handlers->failure, &gnaw_active_executor->state->result);
  handlers->on_crash(handlers->context);
}

void gnaw_select_property(struct gnaw_runner *runner, const struct gnaw_property_ *property,
                          struct gnaw_execution_state *state) {
  struct gnaw_executor *executor = &runner->inputs.executor;
  if (executor->property == property) return;
  release_property(runner);
  runner->owns_state = !state;
  gnaw_init_executor(executor, property,
                     state ? state : gnaw_create_execution_state(&property->settings, GNAW_SHARED));
  executor->on_async_failure = handle_async_failure;
  executor->never_unwinds = runner->config.never_unwinds && !property->settings.expect_failure;
  executor->arena.record_allocation_stacks = runner->config.record_allocation_stacks;
  if (!property->settings.setup) return;
  bool guards_setup = !runner->config.is_under_libfuzzer;
  if (guards_setup) gnaw_install_exit_hooks(true);
  gnaw_set_running_setup(guards_setup);
  gnaw_run_setup(property);
  gnaw_set_running_setup(false);
  gnaw_check_for_crash(&runner->config.handlers);
}

static void increment_heartbeat(struct gnaw_runner_state *shared) {
  uint64_t heartbeat = atomic_load_explicit(&shared->heartbeat, memory_order_relaxed);
  atomic_store_explicit(&shared->heartbeat, heartbeat + 1, memory_order_release);
}

enum gnaw_execution_status gnaw_run_input(struct gnaw_runner *runner,
                                          const struct gnaw_input *input) {
  if (GNAW_UNLIKELY(!runner->has_run_a_case))
    gnaw_install_exit_hooks(!runner->config.is_under_libfuzzer);
  runner->has_run_a_case = true;
  increment_heartbeat(runner->config.shared);
  enum gnaw_execution_status status = gnaw_execute(&runner->inputs.executor, input);
  gnaw_check_for_crash(&runner->config.handlers);
  increment_heartbeat(runner->config.shared);
  runner->live_block_count = gnaw_take_live_blocks(status != GNAW_PASSED);
  return status;
}

enum gnaw_execution_status gnaw_run_encoded_input(struct gnaw_runner *runner,
                                                  const struct gnaw_encoded_input *encoded) {
  struct gnaw_input input;
  if (!gnaw_load_input(&runner->inputs, encoded, &runner->config.shared->match, &input)) {
    struct gnaw_execution_state *state = gnaw_get_runner_state(runner);
    gnaw_start_decoding(state->decoder, &(struct gnaw_input){});
    runner->live_block_count = 0;
    return state->result.status = GNAW_DISCARDED;
  }
  enum gnaw_execution_status status = gnaw_run_input(runner, &input);
  gnaw_finish_input(&runner->inputs, &input);
  return status;
}

void gnaw_require_no_leak(const struct gnaw_runner *runner) {
  if (gnaw_check_leaks()) runner->config.handlers.on_crash(runner->config.handlers.context);
}
