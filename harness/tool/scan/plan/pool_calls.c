#include "tool/scan/plan/pool_calls.h"

#include "tool/scan/infer/handle_types.h"
#include "tool/scan/infer/handles.h"
#include "tool/scan/plan/signatures.h"

static void add_flag(string_list *flags, bool condition, const char *name) {
  if (condition) GNAW_PUSH(flags, name);
}

static const char *format_flags(string_list flags) {
  return flags.count ? join_strings(flags, " | ") : "0";
}

const char *format_provider_name(const struct property_emitter *emitter,
                                 const struct scan_handle *handle) {
  return format_text("%s_provide_%s", emitter->name, handle->name);
}

const char *format_object_argument(const struct scan_parameter *parameter, const char *object) {
  const int depth = get_pointer_depth(parameter->handle, parameter);
  const char *spelling = parameter->type->spelling;
  return depth == 0   ? format_text("*(%s *)%s->pointer", spelling, object)
         : depth == 2 ? format_text("(%s)&%s->pointer", spelling, object)
                      : format_text("%s->pointer", object);
}

/* Only the destructor may be called after such a method. */
static bool is_final_method(const struct scan_function *function) {
  /* It would resume at a stored position, which is valid only for the same buffer. */
  FOR_EACH(parameter, function->parameters) {
    if (function->object && function->object->may_modify_handle && is_buffer(parameter) &&
        has_usage(parameter, USAGE_INDEXED_BY_MEMBER))
      return true;
  }
  return function->object && function->object->may_modify_handle &&
         (name_contains(function, "final* finish* fini done digest close") ||
          (name_contains(function, "end") && function->parameters.count == 1));
}

static bool adds_reference(const struct scan_function *function) {
  return function->object && function->parameters.count == 1 && function->handle->destructor &&
         function->object->may_modify_handle && name_contains(function, "ref incref addref retain");
}

/* A change through an alias would bypass the object that owns the memory. */
static bool creates_alias(const struct scan_function *function) {
  return name_contains(function, "reference alias") && !adds_reference(function);
}

static bool needs_current_element(const struct scan_function *function,
                                  const struct scan_parameter *parameter) {
  return parameter->handle->is_iterator && !function->guard && !function->is_destructor &&
         !advances_iterator(function) &&
         !name_contains(function, "has valid more done end finished reset rewind");
}

static const char *format_pick_flags(const struct scan_function *function,
                                     const struct scan_parameter *parameter) {
  const bool is_destroyed = function->is_destructor && parameter == function->object,
             is_freed =
                 has_usage(parameter, USAGE_FREED) || function == parameter->handle->destructor;
  string_list flags = {};
  add_flag(&flags,
           (parameter->may_modify_handle || parameter->access == ACCESS_OWNED) && !is_destroyed,
           "SCAN_MUTABLE");
  add_flag(&flags, parameter->access == ACCESS_OWNED || adds_reference(function), "SCAN_OWNED");
  add_flag(&flags, parameter->access == ACCESS_MEMBER, "SCAN_MEMBER");
  add_flag(&flags, is_freed, "SCAN_ON_HEAP");
  add_flag(&flags, is_destroyed && !is_freed, "SCAN_IN_STORAGE");
  add_flag(&flags, is_destroyed, "SCAN_OR_FINISHED");
  add_flag(&flags, needs_current_element(function, parameter), "SCAN_AT_ELEMENT");
  return format_flags(flags);
}

/* `earlier` has the variables of the handles that the call has picked already. Few functions allow
 * an object that they modify to overlap another argument. */
static void emit_pick(struct property_emitter *emitter, struct scan_call *call,
                      const struct scan_parameter *parameter, string_list *earlier) {
  const struct scan_function *function = call->function;
  const bool is_member = parameter->access == ACCESS_MEMBER;
  bool may_overlap = true;
  FOR_EACH(other, function->parameters)
    may_overlap &= !other->may_modify_handle && other->access != ACCESS_OWNED;
  string_list trees = {};
  FOR_EACH(object, *earlier)
    add_flag(&trees, !may_overlap && !is_member, format_text("scan_get_tree(%s)", *object));
  const char *object = declare_variable(
      &emitter->code, "struct scan_object *", parameter->name,
      format_text("scan_pick(%zu, %s, %s, %s, %s)", parameter->handle->index,
                  format_pick_flags(function, parameter), is_member ? earlier->items[0] : "NULL",
                  format_flags(trees),
                  function->is_destructor ? "NULL"
                                          : format_provider_name(emitter, parameter->handle)));
  emit_line(&emitter->code, "if (!%s) return;", object);
  /* The provider may have invalidated an earlier object. */
  FOR_EACH(other, *earlier) emit_line(&emitter->code, "if (!scan_is_usable(%s)) return;", *other);
  GNAW_PUSH(earlier, object);
  get_call_input(call, parameter)->code = object;
}

static const char *format_query(const struct scan_function *query, const char *object) {
  return format_text("%s(%s)", query->name, format_object_argument(query->object, object));
}

static void emit_preconditions(struct property_emitter *emitter, struct scan_call *call) {
  const struct scan_function *function = call->function;
  const struct scan_function *size_function = function->handle->size_function;
  struct emitter *code = &emitter->code;
  const char *object = get_call_input(call, function->object)->code;
  if (function->guard)
    emit_line(code, "if (%s%s) return;", function->is_guard_negated ? "" : "!",
              format_query(function->guard, object));
  if (function->needs_element)
    emit_line(code, "if (!%s) return;", format_query(size_function, object));
  FOR_EACH(index, function->parameters) {
    if (!index->is_element_index || get_call_input(call, index)->code) continue;
    const char *size =
        declare_variable(code, "long long", "size",
                         format_text("(long long)%s", format_query(size_function, object)));
    emit_line(code, "if (%s <= 0) return;", size);
    *get_call_input(call, index) = (struct c_expression){
        .code = declare_variable(
            code, index->type->spelling, index->name,
            format_text("(%s)gnaw_int(\"index\", 0, %s - 1)", index->type->spelling, size)),
        .type = index->type};
  }
}

void emit_object_picks(struct property_emitter *emitter, struct scan_call *call) {
  const struct scan_function *function = call->function;
  string_list earlier = {};
  if (function->object && get_call_input(call, function->object)->code)
    GNAW_PUSH(&earlier, get_call_input(call, function->object)->code);
  else if (function->object)
    emit_pick(emitter, call, function->object, &earlier);
  FOR_EACH(parameter, function->parameters) {
    if (is_handle_input(parameter) && !get_call_input(call, parameter)->code)
      emit_pick(emitter, call, parameter, &earlier);
  }
  if (function->object) emit_preconditions(emitter, call);
}

static bool is_in_storage(const struct scan_function *function,
                          const struct scan_parameter *created) {
  return get_pointer_depth(created->handle, created) == (created == &function->result ? 0 : 1);
}

static void emit_creation(struct property_emitter *emitter, struct scan_call *call,
                          const struct scan_parameter *parameter) {
  const struct scan_handle *handle = parameter->handle;
  const char *creation = format_text("scan_create(%zu, %s)", handle->index,
                                     is_in_storage(call->function, parameter)
                                         ? format_text("sizeof(%s)", handle->type->spelling)
                                         : "0");
  const unsigned effects = call->function->effects;
  /* Such a function reuses a static buffer. */
  if (!count_handle_inputs(call->function) && !is_in_storage(call->function, parameter) &&
      effects & EFFECT_STATIC_STATE && !(effects & (EFFECT_ALLOCATES | EFFECT_UNKNOWN)))
    emit_line(&emitter->code, "scan_remove_static_objects(%zu);", handle->index);
  const char *object = get_call_value(call, parameter)->code = declare_variable(
      &emitter->code, "struct scan_object *",
      parameter == &call->function->result ? "object" : parameter->name,
      parameter->may_modify_handle
          ? format_text("gnaw_bool(\"is_new\") ? NULL : scan_pick(%zu, SCAN_OWNED, NULL, 0, NULL)",
                        handle->index)
          : creation);
  if (parameter->may_modify_handle)
    emit_line(&emitter->code, "if (!%s) %s = %s;", object, object, creation);
  emit_line(&emitter->code, "if (!%s) return;", object);
}

void emit_object_creations(struct property_emitter *emitter, struct scan_call *call) {
  FOR_EACH(parameter, call->function->parameters) {
    if (is_handle_input(parameter))
      *get_call_value(call, parameter) = *get_call_input(call, parameter);
    if (parameter->access == ACCESS_CREATED) emit_creation(emitter, call, parameter);
  }
  if (call->function->result.access == ACCESS_CREATED)
    emit_creation(emitter, call, &call->function->result);
}

/* Returns code that tests whether the call succeeded, or nullptr if that is unknown. */
static const char *format_success(struct scan_call *call) {
  const struct scan_function *function = call->function;
  if (call->result && function->success_condition && function->result.role == ROLE_STATUS)
    return format_text("%s%s", call->result, function->success_condition);
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role == ROLE_OUT && get_element(parameter)->kind != TYPE_RECORD &&
        contains_word(parameter->name, "err*") && function->result.type->kind == TYPE_VOID)
      return format_text("!%s", get_call_value(call, parameter)->code);
  }
  return nullptr;
}

static bool has_destructor(const struct scan_handle *handle, bool is_stored) {
  return is_callable(is_stored ? handle->finalizer : handle->destructor);
}

static const char *format_receive_flags(const struct scan_function *function,
                                        const struct scan_parameter *created) {
  const struct scan_parameter *source = function->object;
  const bool is_result = created == &function->result, is_stored = is_in_storage(function, created),
             is_const = is_result ? get_element(created)->is_const
                                  : get_element_type(get_element(created))->is_const,
             is_released = source && source->may_modify_handle && is_removal(function);
  const bool is_constructed = function->is_constructor && created->handle == function->handle &&
                              (!is_result || !find_object_parameter(created->handle, function));
  const bool is_allocated = is_result ? function->body && function->body->returns_allocation
                                      : has_usage(created, USAGE_RECEIVES_ALLOCATION);
  const bool is_new = is_stored ? is_constructed || function->effects & EFFECT_ALLOCATES
                                : (is_constructed && !source) ||
                                      (source && !is_const && (is_allocated || is_released));
  const bool may_be_new =
      source && !is_const &&
      (source->may_modify_handle || function->effects & (EFFECT_ALLOCATES | EFFECT_UNKNOWN));
  string_list flags = {};
  add_flag(&flags, is_new, "SCAN_NEW");
  add_flag(&flags, !is_new && may_be_new, "SCAN_MAY_BE_NEW");
  add_flag(&flags,
           creates_alias(function) ||
               (!is_new && (is_const || !(source || function->is_constructor))),
           "SCAN_CONST");
  add_flag(
      &flags,
      source && !is_released &&
          (source->handle != created->handle ||
           !name_contains(function, "next prev* sibling parent root dot* path pointer search")),
      "SCAN_CHILD");
  add_flag(&flags, source && !is_released && !is_copy_function(function), "SCAN_VIEW");
  add_flag(&flags, has_destructor(created->handle, is_stored), "SCAN_DESTRUCTIBLE");
  return format_flags(flags);
}

/* `source` is the variable of the object that may have lent or may hold the new one. */
static void emit_reception(struct property_emitter *emitter, struct scan_call *call,
                           const struct scan_parameter *created, const char *source) {
  const struct scan_function *function = call->function;
  struct emitter *code = &emitter->code;
  const char *object = get_call_value(call, created)->code, *success = format_success(call);
  const bool is_stored = is_in_storage(function, created);
  if (created == &function->result && is_stored)
    emit_line(code, "memcpy(%s->pointer, &%s, sizeof %s);", object, call->result, call->result);
  else if (created == &function->result)
    emit_line(code, "%s->pointer = (void *)%s;", object, call->result);
  if (created->may_modify_handle) emit_line(code, "scan_modify(%s, 0);", object);
  emit_line(code, "%s = scan_receive(%s, %s, %s);", object, object, source,
            format_receive_flags(function, created));
  if (success && is_stored)
    emit_line(code, "if (!(%s)) scan_abandon(%s);", success, object);
  else if (success)
    emit_line(code, "if (!(%s)) scan_finish(%s);", success, object);
  FOR_EACH(parameter, function->parameters) {
    if (is_handle_input(parameter) && parameter != function->object && function->is_constructor)
      emit_line(code, "scan_link(%s, %s, false);", object, get_call_input(call, parameter)->code);
  }
}

static void emit_iterator_update(struct property_emitter *emitter, struct scan_call *call,
                                 const char *iterator) {
  const struct scan_function *function = call->function;
  const struct c_type *type = function->result.type;
  if (!advances_iterator(function)) {
    emit_line(&emitter->code, "%s->is_at_element = false;", iterator);
    return;
  }
  const char *success = format_success(call);
  if (!success && !function->guard && call->result && type->kind != TYPE_RECORD)
    success = format_text(type->is_signed ? "%s > 0" : "%s", call->result);
  emit_line(&emitter->code, "%s->is_at_element = true;", iterator);
  if (success) emit_line(&emitter->code, "if (!(%s)) scan_finish(%s);", success, iterator);
}

static void emit_modification(struct property_emitter *emitter, struct scan_call *call,
                              const struct scan_parameter *parameter) {
  const struct scan_function *function = call->function;
  string_list flags = {};
  add_flag(&flags,
           name_contains(function, "*push* add append prepend enqueue") &&
               !name_contains(function, "replace"),
           "SCAN_INSERTED");
  add_flag(&flags, parameter->handle->is_iterator, "SCAN_THROUGH");
  emit_line(&emitter->code, "scan_modify(%s, %s);", get_call_input(call, parameter)->code,
            format_flags(flags));
}

/* A member that the call has unlinked, and not freed, now belongs to the caller. */
static void emit_object_update(struct property_emitter *emitter, struct scan_call *call,
                               const char *object) {
  const struct scan_function *function = call->function;
  struct emitter *code = &emitter->code;
  if (function->replaces_handle)
    emit_line(code, "if (%s) %s->pointer = (void *)%s;", call->result, object, call->result);
  FOR_EACH(member, function->parameters) {
    const char *argument = get_call_input(call, member)->code;
    if (member->access == ACCESS_MEMBER && !member->handle->is_iterator)
      emit_line(code, "scan_receive(%s, %s, (%s->flags & ~SCAN_NEW) | SCAN_MAY_BE_NEW);", argument,
                object, argument);
  }
  emit_modification(emitter, call, function->object);
  FOR_EACH(other, function->parameters) {
    if (is_handle_input(other) && other != function->object && other->access != ACCESS_MEMBER)
      emit_line(code, "scan_link(%s, %s, %s);", object, get_call_input(call, other)->code,
                other->access == ACCESS_OWNED ? "true" : "false");
  }
  if (function->object->handle->is_iterator) emit_iterator_update(emitter, call, object);
  if (creates_alias(function)) emit_line(code, "scan_freeze(%s);", object);
  if (adds_reference(function)) emit_line(code, "%s->extra_reference_count++;", object);
}

void emit_pool_update(struct property_emitter *emitter, struct scan_call *call) {
  const struct scan_function *function = call->function;
  const char *source = function->object ? get_call_input(call, function->object)->code : "NULL";
  if (function->is_destructor) {
    emit_line(&emitter->code, "scan_mark_destroyed(%s);", source);
    return;
  }
  FOR_EACH(parameter, function->parameters) {
    if (parameter->may_modify_handle && parameter != function->object &&
        parameter->access != ACCESS_CREATED && parameter->access != ACCESS_MEMBER)
      emit_modification(emitter, call, parameter);
  }
  if (function->object && function->object->may_modify_handle)
    emit_object_update(emitter, call, source);
  const char *result_source = source;
  FOR_EACH(parameter, function->parameters) {
    if (parameter->access != ACCESS_CREATED) continue;
    emit_reception(emitter, call, parameter, source);
    if (!function->object) result_source = get_call_value(call, parameter)->code;
  }
  if (function->result.access == ACCESS_CREATED)
    emit_reception(emitter, call, &function->result, result_source);
  if (is_final_method(function) && !function->object->handle->is_iterator)
    emit_line(&emitter->code, "scan_finish(%s);", source);
}
