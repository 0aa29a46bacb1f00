#include "execution/raw_target.h"

#include "api/executor.h"

#include <string.h>

#define run_raw_target GNAW_IGNORED_FRAME(run_raw_target)

static const char raw_property_name[] = "LLVMFuzzerTestOneInput";

/* A property's body and setup take no argument. */
static struct gnaw_raw_target raw_target;
static bool is_input_rejected;

static void initialize_raw_target(void) {
  gnaw_mark_initialized(raw_target.argc, sizeof *raw_target.argc);
  gnaw_mark_initialized(raw_target.argv, sizeof *raw_target.argv);
  char **arguments = *raw_target.argv;
  gnaw_mark_initialized(arguments, (size_t)(*raw_target.argc + 1) * sizeof *arguments);
  for (; *arguments; arguments++) gnaw_mark_initialized(*arguments, strlen(*arguments) + 1);
  gnaw_mark_arguments_initialized(2);
  raw_target.initialize(raw_target.argc, raw_target.argv);
}

static void run_raw_target(void) {
  gnaw_buffer input = gnaw_file("data");
  gnaw_mark_arguments_initialized(2);
  is_input_rejected = raw_target.test_one_input(input.data, input.size) == -1;
  /* libFuzzer makes this check of its own copy, which the harness never sees. */
  const struct gnaw_trace *trace = &gnaw_active_executor->state->decoder->trace;
  if (!gnaw_are_bytes_equal(input.data, gnaw_get_draw_content(trace, trace->draws).data,
                            input.size))
    gnaw_end_case(GNAW_FAILED, raw_property_name, "fuzz target overwrites its const input",
                  nullptr);
}

void gnaw_register_raw_target(const struct gnaw_raw_target *target) {
  static struct gnaw_property_ property;
  raw_target = *target;
  if (target->initialize) property.settings.setup = initialize_raw_target;
  gnaw_add_property(&property, raw_property_name, raw_property_name, run_raw_target);
}

const struct gnaw_raw_target *gnaw_get_raw_target(void) {
  return raw_target.test_one_input ? &raw_target : nullptr;
}

bool gnaw_is_raw_input_rejected(void) { return is_input_rejected; }
