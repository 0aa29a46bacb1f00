#include "tool/scan/infer/handle_types.h"

#include "tool/scan/infer/records.h"

/* Looks through up to two pointers. A typedef of a pointer to bytes is a type of its own. */
static const struct c_type *get_object_type(const struct c_type *type, size_t *depth) {
  for (*depth = 0; type->kind == TYPE_POINTER && *depth < 2; type = type->target, ++*depth)
    if (type->typedef_name && is_byte_type(type->target)) return ++*depth, type;
  return type->kind == TYPE_RECORD && (!type->record->is_system || !type->record->is_complete)
             ? type
             : nullptr;
}

int get_pointer_depth(const struct scan_handle *handle, const struct scan_parameter *parameter) {
  size_t depth;
  const struct c_type *object = get_object_type(parameter->type, &depth);
  const bool is_same =
      object && object->record == handle->type->record &&
      (object->record || g_str_equal(object->typedef_name, handle->type->typedef_name));
  return is_same && !parameter->is_annotated ? (int)depth : -1;
}

struct scan_parameter *find_object_parameter(const struct scan_handle *handle,
                                             const struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (get_pointer_depth(handle, parameter) >= 0) return parameter;
  }
  return nullptr;
}

int score_destructor(const struct scan_handle *handle, const struct scan_function *function) {
  const struct scan_parameter *object = find_object_parameter(handle, function);
  if (!object || get_pointer_depth(handle, object) < 1 || function->result.type->kind > TYPE_ENUM ||
      function->skip_reason)
    return 0;
  FOR_EACH(other, function->parameters) {
    if (other != object && other->type->kind != TYPE_CALLBACK) return 0;
  }
  const bool frees = has_usage(object, USAGE_FREED);
  /* For example, the number of free bytes. */
  if (!frees &&
      (get_element(object)->is_const ||
       contains_word(function->name, "get is has count num space bytes set remove register")))
    return 0;
  if (contains_word(
          function->name,
          "*free *destroy deinit uninit fini cleanup release dispose unref decref term terminate"))
    return 2 + 2 * frees + (function->parameters.count == 1);
  return 2 * frees + (contains_word(function->name, "delete del close") &&
                      (frees || !has_usage(object, USAGE_WRITTEN)));
}

bool receives_handle(const struct scan_handle *handle, const struct scan_function *function,
                     const struct scan_parameter *parameter) {
  return get_pointer_depth(handle, parameter) == 2 && !has_usage(parameter, USAGE_INDEXED) &&
         (!function->body || has_usage(parameter, USAGE_WRITTEN | USAGE_ESCAPES)) &&
         !has_usage(parameter, USAGE_READ_FIRST);
}

static bool has_destructor(const struct scan_handle *handle) {
  return handle->destructor || handle->finalizer;
}

bool creates_pointer(const struct scan_handle *handle, const struct scan_function *function) {
  const struct scan_parameter *object = find_object_parameter(handle, function);
  if (object)
    return get_pointer_depth(handle, object) == 2 && !has_usage(object, USAGE_FREED) &&
           (has_usage(object, USAGE_RECEIVES_ALLOCATION) ||
            (receives_handle(handle, function, object) &&
             function->effects & (EFFECT_ALLOCATES | EFFECT_UNKNOWN)));
  if (get_pointer_depth(handle, &function->result) != 1) return false;
  if (function->body)
    return function->body->returns_allocation ||
           (has_destructor(handle) && function->effects & EFFECT_ALLOCATES);
  return has_destructor(handle) &&
         contains_word(function->name, "*new *create *alloc make init parse* open from load*");
}

/* Whether another function reads the struct, which only `parser` can be trusted to fill in. */
static bool needs_parser(const struct scan_handle *handle, const struct scan_function *parser) {
  FOR_EACH(user, handle->users) {
    const struct scan_parameter *object = find_object_parameter(handle, *user);
    if (*user != parser && object && has_usage(object, USAGE_READ_FIRST) &&
        (!is_plain_type(handle->type) || contains_word(object->name, "parsed compiled") ||
         contains_word((*user)->comment, "parsed compiled")))
      return true;
  }
  return false;
}

bool initializes_storage(const struct scan_handle *handle, const struct scan_function *function) {
  const struct c_record *record = handle->type->record;
  if (!record || !record->is_complete) return false;
  const struct scan_parameter *object = find_object_parameter(handle, function);
  if (!object)
    return get_pointer_depth(handle, &function->result) == 0 &&
           (has_destructor(handle) || !is_plain_type(handle->type));
  if (get_pointer_depth(handle, object) != 1 || object->type->target->is_const) return false;
  const bool is_overwritten =
      has_usage(object, USAGE_WRITTEN) && !has_usage(object, USAGE_READ_FIRST);
  if (is_overwritten && ((handle->is_iterator && function->parameters.count > 1) ||
                         (contains_word(function->name, "parse* compile first begin") &&
                          needs_parser(handle, function))))
    return true;
  if (contains_word(function->name, "deinit uninit is get has")) return false;
  return contains_word(function->name, "*init initiali* setup start starts seed *srand*") ||
         (has_destructor(handle) && contains_word(function->name, "open")) ||
         (is_overwritten && (has_destructor(handle) || !is_plain_type(handle->type)) &&
          contains_word(function->name, "create new make construct")) ||
         (has_destructor(handle) && is_overwritten && !has_usage(object, USAGE_READ) &&
          contains_word(function->name, "parse* from load* decode"));
}

/* A destructor frees its argument, and a finalizer only what its argument points to. */
static void find_destructors(struct scan_handle *handle) {
  FOR_EACH(function, handle->users) {
    const int score = score_destructor(handle, *function);
    if (!score) continue;
    const struct scan_parameter *object = find_object_parameter(handle, *function);
    struct scan_function **best =
        has_usage(object, USAGE_FREED) || get_pointer_depth(handle, object) == 2
            ? &handle->destructor
            : &handle->finalizer;
    if (!*best || score > score_destructor(handle, *best)) *best = *function;
  }
}

/* Whether a function returns an object that it does not also take. */
static bool has_accessor(const struct scan_handle *handle) {
  FOR_EACH(function, handle->users) {
    const struct scan_parameter *object = find_object_parameter(handle, *function);
    if (object ? receives_handle(handle, *function, object)
               : get_pointer_depth(handle, &(*function)->result) == 1)
      return true;
  }
  return false;
}

/* Returns whether the type is a handle type. */
static bool classify_type(struct scan_handle *handle) {
  find_destructors(handle);
  bool has_pointer = false, has_storage = false, is_parameter_type = false;
  FOR_EACH(function, handle->users) {
    const struct scan_parameter *object = find_object_parameter(handle, *function);
    is_parameter_type |= object && !receives_handle(handle, *function, object);
    has_pointer |= creates_pointer(handle, *function);
    has_storage |= initializes_storage(handle, *function);
  }
  const struct c_record *record = handle->type->record;
  if (!is_parameter_type || (!record && !(has_pointer && has_destructor(handle)))) return false;
  /* The analysis may have missed the free, or there is no body. */
  if (has_pointer && !handle->destructor && handle->finalizer &&
      (!has_storage || !handle->finalizer->body)) {
    handle->destructor = handle->finalizer;
    handle->finalizer = nullptr;
  }
  handle->has_storage_constructor =
      has_storage && (handle->finalizer || !has_pointer || !handle->destructor);
  handle->has_pointer_constructor =
      has_pointer && (handle->destructor || !handle->has_storage_constructor);
  if (has_storage || (has_pointer && has_destructor(handle))) return true;
  if (is_plain_type(handle->type)) return false;
  if (has_pointer || has_accessor(handle)) return true;
  return handle->is_zero_initialized = record && record->is_complete && handle->finalizer;
}

static struct scan_handle *create_handle(const struct c_type *type) {
  struct scan_handle *handle = g_new(struct scan_handle, 1);
  const char *space = strrchr(type->spelling, ' ');
  *handle = (struct scan_handle){
      .name = space ? space + 1 : type->spelling,
      .type = type,
      .is_iterator = contains_word(type->spelling, "*iter *iterator it cursor enumerator")};
  return handle;
}

void find_handle_types(struct scan_library *library) {
  g_autoptr(GHashTable) candidates_by_key = create_string_table();
  scan_handle_list candidates = {};
  FOR_EACH(each, library->functions) {
    struct scan_function *function = *each;
    for (size_t i = 0; i <= function->parameters.count; i++) {
      size_t depth;
      const struct c_type *type = get_object_type(
          i ? function->parameters.items[i - 1].type : function->result.type, &depth);
      if (!type || !is_declarable_type(type)) continue;
      const char *key = type->record ? format_text("%p", (void *)type->record) : type->typedef_name;
      struct scan_handle *handle = g_hash_table_lookup(candidates_by_key, key);
      if (!handle) {
        handle = create_handle(type);
        g_hash_table_insert(candidates_by_key, (char *)key, handle);
        GNAW_PUSH(&candidates, handle);
      }
      if (!handle->users.count || handle->users.items[handle->users.count - 1] != function)
        GNAW_PUSH(&handle->users, function);
    }
  }
  FOR_EACH(handle, candidates) {
    (*handle)->index = library->handles.count;
    if (classify_type(*handle)) GNAW_PUSH(&library->handles, *handle);
  }
}
