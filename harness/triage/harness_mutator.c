#include "triage/harness_mutator.h"

#include "execution/raw_target.h"
#include "worker/requests.h"

#include <stdlib.h>
#include <string.h>

/* The request and its response, in the worker's input buffer. */
struct mutation_message {
  struct gnaw_mutator_call call;
  size_t size;
  uint8_t data[];
};

static struct gnaw_mutator_call *active_call;

/* The link flags send every call of LLVMFuzzerMutate here. The test program has no real one. */
[[gnu::weak]] size_t __real_LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
typeof(__real_LLVMFuzzerMutate) __wrap_LLVMFuzzerMutate;

size_t __wrap_LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
  if (active_call) return gnaw_delete_from_payload(active_call, data, size, max_size);
  return __real_LLVMFuzzerMutate ? __real_LLVMFuzzerMutate(data, size, max_size) : 0;
}

static void run_harness_mutator(struct gnaw_child *, const void *context) {
  struct mutation_message *message = (struct mutation_message *)context;
  size_t max_size = message->call.max_size;
  /* On the heap, so that ASan sees a mutator that writes past max_size. */
  uint8_t *data =
      memcpy(gnaw_allocate(GNAW_MAX(message->size, max_size), 1), message->data, message->size);
  gnaw_mark_initialized(data, message->size);
  active_call = &message->call;
  gnaw_mark_arguments_initialized(4);
  size_t size = gnaw_get_raw_target()->mutate(data, message->size, max_size, message->call.seed);
  active_call = nullptr;
  message->size = size <= max_size ? size : 0;
  memcpy(message->data, data, message->size);
  free(data);
}

bool gnaw_mutate_in_worker(struct gnaw_worker *worker, struct gnaw_mutator_call *call,
                           struct gnaw_byte_buffer *data) {
  struct mutation_message *message = (void *)gnaw_reserve_worker_buffer(
      worker, sizeof *message + GNAW_MAX(data->size, call->max_size));
  *message = (struct mutation_message){.call = *call, .size = data->size};
  memcpy(message->data, gnaw_get_buffer_text(data), data->size);
  struct gnaw_worker_request request = {
      .function = run_harness_mutator, .context = message, .leak_policy = GNAW_LEAK_CHECK_NEVER};
  if (gnaw_call_in_worker(worker, &request) != GNAW_EXIT_KIND_PASSED) return false;
  *call = message->call;
  gnaw_truncate_buffer(data, 0);
  gnaw_append_bytes(data, message->data, message->size);
  return message->size > 0;
}
