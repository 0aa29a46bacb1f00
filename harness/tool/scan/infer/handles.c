#include "tool/scan/infer/handles.h"

#include "tool/scan/infer/handle_types.h"

bool is_insertion(const struct scan_function *method) {
  return contains_word(method->name, "*push* add* put* insert* append* prepend set* write* enqueue "
                                     "feed update");
}

bool is_removal(const struct scan_function *method) {
  return contains_word(method->name,
                       "*pop pop* remove* delete del erase detach* dequeue unlink take*");
}

bool advances_iterator(const struct scan_function *method) {
  return method->object && method->object->handle->is_iterator &&
         contains_word(method->name, "next prev previous advance step") &&
         !contains_word(method->name, "has peek");
}

bool may_release_element(const struct scan_function *method) {
  return is_removal(method) || contains_word(method->name, "steal acquire extract shift release") ||
         contains_word(method->comment, "caller* own* free*");
}

const struct scan_parameter *get_created_handle(const struct scan_function *function) {
  if (function->result.access == ACCESS_CREATED) return &function->result;
  FOR_EACH(parameter, function->parameters) {
    if (parameter->access == ACCESS_CREATED) return parameter;
  }
  return nullptr;
}

size_t count_handle_inputs(const struct scan_function *function) {
  size_t count = 0;
  FOR_EACH(parameter, function->parameters) count += is_handle_input(parameter);
  return count;
}

bool is_copy_function(const struct scan_function *function) {
  const struct scan_parameter *copy = get_created_handle(function);
  return copy && function->object && copy->handle == function->object->handle &&
         contains_word(function->name, "copy *dup duplicate clone");
}

/* Whether the function stores `object` other than as the parent of something that it owns. */
static bool is_linked_as_element(const struct scan_parameter *object) {
  bool is_parent = object->usage.retaining_members.count;
  FOR_EACH(member, object->usage.retaining_members)
    is_parent &= contains_word(*member, "parent owner root up doc*");
  return has_usage(object, USAGE_RETAINED) && !is_parent;
}

static bool is_constructible(const struct scan_handle *handle) {
  return handle->has_pointer_constructor || handle->has_storage_constructor ||
         handle->is_zero_initialized;
}

static void assign_handle_role(const struct scan_library *library,
                               struct scan_parameter *parameter) {
  FOR_EACH(handle, library->handles) {
    if (get_pointer_depth(*handle, parameter) < 0) continue;
    parameter->role = ROLE_HANDLE;
    parameter->handle = *handle;
  }
}

static int get_depth(const struct scan_parameter *parameter) {
  return get_pointer_depth(parameter->handle, parameter);
}

/* Marks `parameter` if it receives an object, and `function` if that object is new. */
static void infer_creation(struct scan_function *function, struct scan_parameter *parameter) {
  struct scan_handle *handle = parameter->handle;
  const bool is_result = parameter == &function->result;
  const struct scan_parameter *first = find_object_parameter(handle, function);
  const bool is_candidate = is_result ? !first : parameter == first,
             is_pointer = is_candidate && creates_pointer(handle, function),
             is_storage = is_candidate && initializes_storage(handle, function);
  if (is_pointer ? !handle->has_pointer_constructor
                 : is_storage && !handle->has_storage_constructor)
    skip_function(function, format_text("nothing is known to destroy its %s", handle->name));
  if ((is_pointer || is_storage) && !function->is_constructor) {
    function->is_constructor = true;
    function->handle = handle;
  }
  /* A constructor that reads its argument also extends an existing object, such as a linked list.
   */
  if (is_pointer && !is_result && has_usage(parameter, USAGE_READ_FIRST))
    parameter->may_modify_handle = true;
  if (is_pointer || is_storage || is_result || receives_handle(handle, function, parameter))
    parameter->access = ACCESS_CREATED;
}

/* Whether a function of `owner` returns a `member`. */
static bool lends_type(const struct scan_handle *owner, const struct scan_handle *member) {
  FOR_EACH(function, owner->users) {
    if (!find_object_parameter(owner, *function)) continue;
    const struct scan_parameter *parameter = find_object_parameter(member, *function);
    if (parameter ? receives_handle(member, *function, parameter) ||
                        (member->is_iterator && initializes_storage(member, *function))
                  : get_pointer_depth(member, &(*function)->result) >= 0)
      return true;
  }
  return false;
}

static bool is_lent_by(const struct scan_handle *member, const struct scan_handle *owner) {
  return member != owner && (member->is_iterator || !is_constructible(member)) &&
         lends_type(owner, member);
}

/* The main object is the container: it is not stored or freed, it lends the other handles, and it
 * is mutable. */
static int score_main_object(const struct scan_function *function,
                             const struct scan_parameter *parameter) {
  bool is_lent = false;
  FOR_EACH(other, function->parameters)
    is_lent |= is_handle_input(other) && is_lent_by(parameter->handle, other->handle) &&
               !is_linked_as_element(other);
  return 4 * !(is_linked_as_element(parameter) || has_usage(parameter, USAGE_FREED)) +
         2 * !is_lent + has_usage(parameter, USAGE_WRITTEN);
}

static bool may_modify(const struct scan_function *function, const struct scan_parameter *object) {
  if (!object->type->target || get_element(object)->is_const) return false;
  return !function->body || has_usage(object, USAGE_WRITTEN | USAGE_FREED) ||
         (function->effects & (EFFECT_STORES | EFFECT_UNKNOWN) &&
          (object == function->object || has_usage(object, USAGE_ESCAPES)));
}

static void infer_object_access(struct scan_function *function, struct scan_parameter *object) {
  const struct scan_handle *handle = object->handle;
  const bool is_freed = has_usage(object, USAGE_FREED);
  function->is_destructor = function == handle->destructor || function == handle->finalizer ||
                            score_destructor(handle, function) > 2 * is_freed + 1;
  function->replaces_handle =
      function->result.handle == handle && get_depth(&function->result) == 1 &&
      get_depth(object) == 1 && handle->has_pointer_constructor && !get_element(object)->is_const &&
      (is_freed || (!handle->type->record && !function->body) ||
       (count_handle_inputs(function) == 1 && is_linked_as_element(object) &&
        !contains_word(function->name, "child")));
  if (function->replaces_handle) function->result.access = ACCESS_ANY;
  if (function->is_destructor || function->replaces_handle || is_freed || get_depth(object) == 2)
    object->access = ACCESS_OWNED;
  object->may_modify_handle |= function->replaces_handle;
  if (function->is_destructor && !is_freed && function != handle->destructor &&
      !handle->has_storage_constructor && !handle->is_zero_initialized)
    skip_function(function, format_text("it is another way to destroy %s", handle->name));
}

/* `is_first` tells whether no other secondary handle precedes `parameter`. */
static void infer_secondary_access(struct scan_function *function, struct scan_parameter *parameter,
                                   bool is_first) {
  const struct scan_parameter *object = function->object;
  const bool is_kept =
      !get_element(parameter)->is_const && parameter->type->target &&
      (!function->body || is_linked_as_element(parameter) || has_usage(parameter, USAGE_FREED));
  const bool has_position = count_handle_inputs(function) > 2 &&
                            contains_word(function->name, "replace after before insert");
  const bool is_named_member =
      is_first && (is_removal(function) || has_position ||
                   contains_word(function->name, "move next prev promote touch"));
  const bool has_container = object && object->handle != parameter->handle;
  if (object &&
      (is_lent_by(parameter->handle, object->handle) ||
       (is_named_member && (has_container || lends_type(object->handle, parameter->handle) ||
                            is_kept || has_usage(parameter, USAGE_WRITTEN)))))
    parameter->access = ACCESS_MEMBER;
  else if (is_kept && !function->handle->is_iterator)
    parameter->access = ACCESS_OWNED;
  if (is_kept && !is_constructible(parameter->handle) && !is_named_member &&
      !function->handle->is_iterator)
    skip_function(function, format_text("it may keep %s, which is only lent", parameter->name));
}

static void skip_if_taking_ownership(const struct scan_function *destructor,
                                     struct scan_function *function) {
  if (!destructor || !destructor->body) return;
  FOR_EACH(parameter, function->parameters) {
    FOR_EACH(member, destructor->body->freed_members) {
      if (parameter->role == ROLE_UNKNOWN &&
          contains_string(parameter->usage.retaining_members, *member) && parameter->type->target &&
          is_byte_type(parameter->type->target) && !parameter->type->target->is_const)
        skip_function(function, format_text("it takes ownership of %s", parameter->name));
    }
  }
}

static bool has_allocator_setter(const struct scan_handle *handle) {
  FOR_EACH(function, handle->users) {
    if (contains_word((*function)->name, "set") && contains_word((*function)->name, "*alloc*"))
      return true;
  }
  return false;
}

static void skip_if_freeing_foreign_memory(struct scan_function *function) {
  if (!function->object || !contains_word(function->name, "free") || function->is_requested) return;
  if (contains_word(function->name, "remove clear destroy") && function->parameters.count == 1)
    skip_function(function, "it frees the elements, which must come from malloc");
  if (contains_word(function->name, "set") && has_allocator_setter(function->handle))
    skip_function(function, "it replaces only half of an allocator");
}

static void choose_main_object(struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (is_handle_input(parameter) &&
        (!function->object ||
         score_main_object(function, parameter) > score_main_object(function, function->object)))
      function->object = parameter;
  }
  /* A constructor may keep each of its arguments. */
  if (function->is_constructor && function->object && !function->handle->is_iterator &&
      !get_element(function->object)->is_const && is_linked_as_element(function->object))
    function->object = nullptr;
  if (!function->handle && function->object) function->handle = function->object->handle;
}

static void classify_function(const struct scan_library *library, struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) assign_handle_role(library, parameter);
  assign_handle_role(library, &function->result);
  if (function->result.handle && get_depth(&function->result) == 2)
    function->result = (struct scan_parameter){.name = "return", .type = function->result.type};
  if (function->result.handle) infer_creation(function, &function->result);
  FOR_EACH(parameter, function->parameters) {
    if (parameter->handle) infer_creation(function, parameter);
  }
  /* An initializer that returns its argument creates one object. */
  const struct scan_parameter *initialized =
      function->result.handle ? find_object_parameter(function->result.handle, function) : nullptr;
  if (initialized && initialized->access == ACCESS_CREATED && get_depth(initialized) == 1)
    function->result = (struct scan_parameter){.name = "return", .type = function->result.type};
  choose_main_object(function);
  if (!function->handle && get_created_handle(function))
    function->handle = get_created_handle(function)->handle;
  if (!function->handle) return;
  bool is_first = true;
  FOR_EACH(parameter, function->parameters) {
    if (!is_handle_input(parameter)) continue;
    parameter->may_modify_handle = may_modify(function, parameter) &&
                                   !(function->is_constructor && function->handle->is_iterator);
    if (parameter == function->object) {
      infer_object_access(function, parameter);
    } else {
      infer_secondary_access(function, parameter, is_first);
      is_first = false;
    }
    if ((get_depth(parameter) == 2 &&
         (parameter != function->object || !parameter->handle->has_pointer_constructor)) ||
        (has_usage(parameter, USAGE_INDEXED) &&
         (get_depth(parameter) == 2 ||
          (parameter != function->object && parameter->handle->type->record &&
           parameter->handle->has_storage_constructor))))
      skip_function(function, format_text("%s may be several of %s", parameter->name,
                                          parameter->handle->name));
  }
  skip_if_freeing_foreign_memory(function);
  skip_if_taking_ownership(function->handle->destructor, function);
  skip_if_taking_ownership(function->handle->finalizer, function);
}

static bool is_query(const struct scan_handle *handle, const struct scan_function *function,
                     const char *words) {
  return is_callable(function) && function->parameters.count == 1 && function->object &&
         function->object->handle == handle && function->object->access == ACCESS_ANY &&
         is_integer_like(function->result.type) && contains_word(function->name, words);
}

/* Prefers a name that cannot mean the capacity. */
static void find_size_function(struct scan_handle *handle) {
  FOR_EACH(function, handle->users) {
    if (!is_query(handle, *function, "size count length *len num nelem*") ||
        contains_word((*function)->name,
                      "cap* max* min* free alloc* avail* buffer struct elem element item bucket* "
                      "block ref* is has mem* byte* total key value data"))
      continue;
    if (!handle->size_function || (contains_word(handle->size_function->name, "size") &&
                                   !contains_word((*function)->name, "size")))
      handle->size_function = *function;
  }
}

/* An iterator is read and advanced only while its test says that it has an element. */
static void guard_iterator_functions(const struct scan_handle *handle) {
  const struct scan_function *test = nullptr;
  FOR_EACH(function, handle->users) {
    if (is_query(handle, *function, "has valid more done end finished")) test = *function;
  }
  FOR_EACH(each, handle->users) {
    struct scan_function *function = *each;
    if (!test || function == test || function->is_destructor || !function->object ||
        function->object->handle != handle || is_removal(function))
      continue;
    function->guard = test;
    function->is_guard_negated = contains_word(test->name, "done end finished");
  }
}

void infer_handles(struct scan_library *library) {
  find_handle_types(library);
  FOR_EACH(function, library->functions) classify_function(library, *function);
  FOR_EACH(handle, library->handles) {
    find_size_function(*handle);
    if ((*handle)->is_iterator) guard_iterator_functions(*handle);
  }
}
