#include "libfuzzer/initializer_flags.h"

#include "base/shared_queue.h"
#include "cli/engine_flags.h"
#include "execution/raw_target.h"
#include "worker/requests.h"

#include <string.h>

constexpr size_t MAX_ARGUMENTS_SIZE = 2 << 20;

static void publish_arguments(struct gnaw_child *, const void *queue) {
  const struct gnaw_raw_target *target = gnaw_get_raw_target();
  for (int i = 1; i < *target->argc; i++) {
    const char *argument = (*target->argv)[i];
    gnaw_push_shared_queue((struct gnaw_shared_queue *)queue,
                           (struct gnaw_slice){(const uint8_t *)argument, strlen(argument) + 1});
  }
}

static bool is_added_engine_flag(const struct gnaw_raw_target *target, const char *argument) {
  for (int i = 1; i < *target->argc; i++)
    if (strcmp((*target->argv)[i], argument) == 0) return false;
  if (*argument != '-') return false;
  enum gnaw_engine_flag_role role = gnaw_classify_engine_flag(argument);
  return gnaw_is_adopted_flag(argument) || role == GNAW_FLAG_OF_SEARCH ||
         role == GNAW_FLAG_OF_FAILURE;
}

bool gnaw_add_initializer_flags(struct gnaw_options *options, struct gnaw_error *error) {
  const struct gnaw_raw_target *target = gnaw_get_raw_target();
  if (!target || !target->initialize) return true;
  struct gnaw_shared_queue *arguments = gnaw_create_shared_queue(MAX_ARGUMENTS_SIZE);
  struct gnaw_worker_config config = {.timeout_seconds = options->timeout_seconds,
                                      .memory_mb = options->memory_mb};
  gnaw_begin_supervision();
  struct gnaw_worker *worker = gnaw_create_worker(&config, gnaw_get_properties());
  enum gnaw_exit_kind exit_kind = gnaw_call_in_worker(
      worker, &(struct gnaw_worker_request){.function = publish_arguments, .context = arguments});
  gnaw_free_worker(worker);
  gnaw_end_supervision();
  struct gnaw_slice argument;
  for (size_t cursor = 0; gnaw_read_shared_queue(arguments, &cursor, &argument);)
    if (is_added_engine_flag(target, (const char *)argument.data))
      gnaw_push_string(&options->engine_flags, (const char *)argument.data);
  gnaw_free_shared_queue(arguments);
  if (exit_kind == GNAW_EXIT_KIND_INTERRUPTED)
    return gnaw_set_error(error, "interrupted in LLVMFuzzerInitialize");
  return gnaw_adopt_engine_flags(options, error);
}
