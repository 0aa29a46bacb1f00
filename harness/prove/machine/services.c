#include "prove/machine/services.h"

#include "prove/machine/arithmetic.h"
#include "prove/machine/call_stack.h"
#include "prove/machine/memory_access.h"

static void fail_path(const struct builtin_call *call) {
  end_path(PATH_FAILED, "%s", read_string(call->arguments[0]));
}

static void abandon_path(const struct builtin_call *call) {
  end_path(PATH_ABANDONED, "%s", read_string(call->arguments[0]));
}

static void skip_property(const struct builtin_call *call) {
  end_path(PATH_SKIPPED, "%s", read_string(call->arguments[0]));
}

/* The arguments are the location and the condition, or two null pointers. */
static void discard_path(const struct builtin_call *call) {
  const char *condition = read_string(call->arguments[1]);
  if (!condition) end_path(PATH_DISCARDED, "%s", "");
  end_path(PATH_DISCARDED, "%s at %s", condition, read_string(call->arguments[0]));
}

static void add_assumption(const struct builtin_call *call) {
  note_assumption(read_string(call->arguments[0]));
}

static void allocate_block(const struct builtin_call *call) {
  require_number(call->arguments[0]);
  const uint64_t size = concretize_value(call->arguments[0]);
  const enum object_kind kind = call->arguments[1].bits ? OBJECT_HEAP : OBJECT_CASE_MEMORY;
  *call->results = make_pointer(allocate_object(kind, size, 16), 0);
}

/* Returns 0 for a block that native code has allocated. */
static object_id require_heap_block(struct value address) {
  const object_id id = recover_object(address).object;
  const uint64_t bits = concretize_value(address);
  if (!id && path.mode != MODE_PROOF) return 0;
  if (get_object(id)->kind != OBJECT_HEAP || !get_object(id)->is_live ||
      bits != get_object_address(id))
    end_path(PATH_FAILED, "free or realloc of a pointer that is not a live heap block");
  return id;
}

static void free_block(const struct builtin_call *call) {
  const object_id id = require_heap_block(call->arguments[0]);
  if (!id) return;
  release_object(id);
  if (id < path.first_case_object) path.changed_global = "the memory that .setup allocates";
}

static void get_block_size(const struct builtin_call *call) {
  const object_id id = require_heap_block(call->arguments[0]);
  if (!id) end_path(PATH_ABANDONED, "realloc of a block that native code has allocated");
  *call->results = make_value(get_object(id)->size, 64);
}

static void test_stack_pointer(const struct builtin_call *call) {
  *call->results = make_value(get_object(call->arguments[0].object)->kind == OBJECT_STACK, 1);
}

static void get_object_count(const struct builtin_call *call) {
  *call->results = make_value(count_objects(), 32);
}

static void check_for_leaks(const struct builtin_call *call) {
  if (path.mode == MODE_PROOF) check_leaks((object_id)call->arguments[0].bits);
}

static void check_range(const struct builtin_call *call) {
  const uint64_t size = concretize_value(call->arguments[1]);
  if (size > 0) check_readable(call->arguments[0], size);
}

static void concretize_argument(const struct builtin_call *call) {
  require_number(call->arguments[0]);
  *call->results = make_value(concretize_value(call->arguments[0]), 64);
}

static void split_argument(const struct builtin_call *call) {
  const struct value value = call->arguments[0];
  *call->results = path.mode == MODE_PROOF ? make_value(concretize_value(value), 64) : value;
}

static void keep_only_sign(const struct builtin_call *call) {
  *call->results = hide_magnitude(call->arguments[0]);
}

static void set_jump(const struct builtin_call *call) {
  store_value(call->arguments[0], make_value(save_continuation(), 64));
  *call->results = make_value(0, 32);
}

static void jump_back(const struct builtin_call *call) {
  const uint64_t result = concretize_value(call->arguments[1]);
  resume_continuation(concretize_value(load_value(call->arguments[0], 64)));
  top_frame->registers[top_frame->next[-1].result] = make_value(result ? result : 1, 32);
}

const struct builtin service_builtins[] = {{"gnaw_prove_fail", fail_path},
                                           {"gnaw_prove_abandon", abandon_path},
                                           {"gnaw_prove_skip", skip_property},
                                           {"gnaw_prove_discard", discard_path},
                                           {"gnaw_prove_note_assumption", add_assumption},
                                           {"gnaw_prove_allocate", allocate_block},
                                           {"gnaw_prove_free", free_block},
                                           {"gnaw_prove_get_block_size", get_block_size},
                                           {"gnaw_prove_is_on_stack", test_stack_pointer},
                                           {"gnaw_prove_count_objects", get_object_count},
                                           {"gnaw_prove_check_leaks", check_for_leaks},
                                           {"gnaw_prove_check_readable", check_range},
                                           {"gnaw_prove_concretize", concretize_argument},
                                           {"gnaw_prove_split_path", split_argument},
                                           {"gnaw_prove_hide_magnitude", keep_only_sign},
                                           {"_setjmp", set_jump},
                                           {"_longjmp", jump_back},
                                           {"longjmp", jump_back},
                                           {}};
