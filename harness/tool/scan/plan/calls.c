#include "tool/scan/plan/calls.h"

#include "tool/scan/infer/records.h"
#include "tool/scan/plan/call_log.h"
#include "tool/scan/plan/pool_calls.h"
#include "tool/scan/plan/scalar_fields.h"
#include "tool/scan/plan/signatures.h"

static bool is_safety_property(const struct property_emitter *emitter) {
  return emitter->spec->rule == RULE_CRASH;
}

/* ---- Arguments ----------------------------------------------------------------------------- */

/* Returns code for the number of elements that `buffer` can hold. */
static const char *format_capacity(struct scan_call *call, const struct scan_parameter *buffer) {
  const struct scan_parameter *paired = buffer->paired;
  if (paired && call->output_capacity && buffer == call->function->output)
    return call->output_capacity;
  if (paired && get_call_input(call, paired)->code) return get_call_input(call, paired)->code;
  if (buffer->element_count) return format_text("%zu", buffer->element_count);
  size_t capacity = DEFAULT_BUFFER_SIZE / (is_byte_type(get_element(buffer)) ? 1 : 64);
  if (paired && paired->role == ROLE_CAPACITY)
    capacity = GNAW_MIN(capacity, get_integer_max(get_element(paired)));
  return format_text("%zu", capacity);
}

/* Copies an input that needs a block of another size, or that a later call needs unmodified. */
static struct c_expression prepare_input(struct property_emitter *emitter, struct scan_call *call,
                                         const struct scan_parameter *parameter) {
  struct c_expression input = *get_call_input(call, parameter);
  const bool is_safety = is_safety_property(emitter),
             has_capacity = parameter->role == ROLE_STRING && parameter->paired;
  /* Padding also gives argv its terminating NULL. */
  const bool is_padded =
      parameter->may_grow || (is_string_array(parameter) && g_str_equal(parameter->name, "argv")) ||
      (parameter->role == ROLE_ARRAY && !parameter->paired && !parameter->element_count);
  const bool drops_terminator = is_safety && input.is_terminated && !parameter->is_terminated;
  if (!input.count ||
      !(is_padded || has_capacity || drops_terminator || (parameter->is_modified && !is_safety)))
    return input;
  const char *size = format_byte_count(input.count, input.type);
  const char *capacity = has_capacity       ? format_capacity(call, parameter)
                         : is_padded        ? format_text("%zu", DEFAULT_BUFFER_SIZE)
                         : drops_terminator ? size
                                            : format_text("%s + 1", size);
  input.code = declare_variable(&emitter->code, format_pointer_type(input.element_name),
                                format_text("%s_copy", parameter->name),
                                format_text("scan_copy(%s, %s, %s)", input.code, size, capacity));
  input.is_terminated &= !drops_terminator;
  return input;
}

/* Only RULE_CRASH needs a block of the exact capacity. */
static struct c_expression prepare_output(struct property_emitter *emitter, struct scan_call *call,
                                          const struct scan_parameter *parameter) {
  const struct c_type *element = get_element(parameter);
  const char *element_name = get_buffer_element_name(element);
  const bool is_exact = (parameter->paired || parameter->element_count) &&
                        (is_safety_property(emitter) || element->kind == TYPE_RECORD);
  const char *allocation =
      format_text("%s(%s)", emitter->is_in_same_answer ? "gnaw_output" : "gnaw_alloc",
                  is_exact ? format_byte_count(format_capacity(call, parameter), element)
                           : format_text("%zu", DEFAULT_BUFFER_SIZE));
  return (struct c_expression){.code = declare_variable(&emitter->code,
                                                        format_pointer_type(element_name),
                                                        parameter->name, allocation),
                               .type = element,
                               .element_name = element_name};
}

static const char *format_buffer_argument(const struct scan_parameter *parameter,
                                          const struct c_expression *buffer) {
  const struct c_type *element = get_element(parameter);
  const bool needs_cast =
      element->kind == TYPE_POINTER ||
      (element->kind != TYPE_VOID && !g_str_equal(element->spelling, buffer->element_name));
  return needs_cast ? format_text("(%s)%s", parameter->type->spelling, buffer->code) : buffer->code;
}

static const char *prepare_scalar(struct property_emitter *emitter, struct scan_call *call,
                                  const struct scan_parameter *parameter) {
  const struct c_type *element = get_element(parameter);
  const bool is_pointer = parameter->type->target;
  const char *code = get_call_input(call, parameter)->code;
  if (parameter->role == ROLE_LENGTH) code = get_call_value(call, parameter->paired)->count;
  if (parameter->role == ROLE_CAPACITY) code = format_capacity(call, parameter->paired);
  if (parameter->role == ROLE_OUT)
    code = element->kind == TYPE_RECORD ? "{0}" : element->target ? "NULL" : "0";
  if (is_pointer && (parameter->role != ROLE_VALUE || parameter->is_modified))
    code = declare_variable(&emitter->code, element->spelling, parameter->name, code);
  *get_call_value(call, parameter) = (struct c_expression){.code = code, .type = element};
  return is_pointer ? format_address(code) : code;
}

static const char *open_stream(struct property_emitter *emitter, struct scan_call *call,
                               const struct scan_parameter *parameter) {
  const struct c_expression *content = get_call_input(call, parameter);
  *get_call_value(call, parameter) = *content;
  if (has_usage(parameter, USAGE_OPENED))
    return format_text("scan_create_file(%zu, %s, %s)", get_parameter_index(call, parameter),
                       content->code, content->count);
  const char *stream = content->code
                           ? format_text("fmemopen(scan_copy_terminated(%s, %s), %s, \"r+\")",
                                         content->code, content->count, content->count)
                           : format_text("fmemopen(NULL, %zu, \"w+\")", DEFAULT_BUFFER_SIZE);
  return declare_variable(&emitter->code, "FILE *", parameter->name, stream);
}

/* Returns the code to pass for `parameter`. The buffers have been prepared. */
static const char *prepare_argument(struct property_emitter *emitter, struct scan_call *call,
                                    const struct scan_parameter *parameter) {
  const char *input = get_call_input(call, parameter)->code;
  if (parameter->role == ROLE_CALLBACK) return input;
  if (parameter->role == ROLE_SETTINGS)
    return parameter->type->target ? input : format_text("*%s", input);
  if (parameter->role == ROLE_CURSOR) {
    *get_call_value(call, parameter) = *get_call_input(call, parameter);
    return format_address(declare_variable(&emitter->code, "const char *", "cursor", input));
  }
  if (parameter->role == ROLE_STREAM) return open_stream(emitter, call, parameter);
  if (parameter->role == ROLE_HANDLE)
    return format_object_argument(parameter, get_call_value(call, parameter)->code);
  if (parameter->role == ROLE_NULL) return "NULL";
  if (is_buffer(parameter))
    return format_buffer_argument(parameter, get_call_value(call, parameter));
  if (parameter->role != ROLE_END) return prepare_scalar(emitter, call, parameter);
  const struct scan_parameter *buffer = parameter->paired;
  const struct c_expression *start = get_call_value(call, buffer);
  return format_text("%s + %s", format_buffer_argument(parameter, start),
                     buffer->role == ROLE_OUTPUT ? format_capacity(call, buffer) : start->count);
}

/* ---- Results ------------------------------------------------------------------------------- */

static void emit_success_test(struct property_emitter *emitter, const struct scan_call *call,
                              const char *condition) {
  if (!call->on_failure) return;
  emit_line(&emitter->code, strchr(condition, ' ') ? "if (!(%s)) %s" : "if (!%s) %s", condition,
            call->on_failure);
}

static const char *format_written_count(struct scan_call *call,
                                        const struct scan_parameter *parameter) {
  return parameter->written_count
             ? format_text("(size_t)%s", get_call_value(call, parameter->written_count)->code)
             : nullptr;
}

/* Copies returned memory and frees it. The copy reads every element that the function claims to
 * have returned, and stays valid if a later call overwrites a static buffer. */
static void consume_memory(struct property_emitter *emitter, struct scan_call *call,
                           const struct scan_parameter *parameter, const char *label) {
  struct c_expression *value = get_call_value(call, parameter);
  const char *pointer = value->code, *count = format_written_count(call, parameter);
  const struct c_type *element = get_data_type(parameter);
  const bool is_read = (parameter->role == ROLE_STRING || parameter->role == ROLE_ARRAY ||
                        parameter == call->function->output) &&
                       (parameter->is_terminated || count) &&
                       (element->kind == TYPE_VOID || is_plain_type(element));
  call->pointers[get_parameter_index(call, parameter)] = pointer;
  *value = (struct c_expression){};
  if (!pointer) return;
  if (is_read) {
    emit_success_test(emitter, call, pointer);
    const char *element_name = is_byte_type(element) ? "char" : element->spelling;
    const char *copy =
        declare_variable(&emitter->code, format_pointer_type(element_name), label,
                         count ? format_text("scan_copy_terminated(%s, %s)", pointer,
                                             format_byte_count(count, element))
                               : format_text("scan_copy_string((const char *)%s)", pointer));
    if (is_safety_property(emitter) || emitter->spec->machine)
      emit_line(&emitter->code, "(void)%s;", copy);
    *value = (struct c_expression){copy, element, element_name,
                                   count ? count : format_text("strlen(%s)", copy), !count};
  }
  if (parameter->free_function)
    emit_line(&emitter->code, "%s%s((void *)%s);", is_read ? "" : format_text("if (%s) ", pointer),
              parameter->free_function, pointer);
  else if (parameter->may_be_owned)
    emit_line(&emitter->code, "scan_ignore_leak(%s);", pointer);
  else if (!is_read)
    emit_line(&emitter->code, "(void)%s;", pointer);
}

/* Sets the count of a buffer that the call wrote. Truncated output counts as a failed call. */
static void measure_output(struct property_emitter *emitter, struct scan_call *call,
                           const struct scan_parameter *buffer) {
  struct c_expression *value = get_call_value(call, buffer);
  const bool is_output = buffer->role == ROLE_OUTPUT;
  const char *count = buffer->role == ROLE_STRING ? nullptr : format_written_count(call, buffer);
  const char *capacity = is_output ? format_capacity(call, buffer) : value->count;
  if (count && capacity)
    emit_success_test(
        emitter, call,
        format_text("%s %s %s%s", count, buffer->is_terminated && is_output ? "<" : "<=",
                    buffer->paired && get_element(buffer->paired)->is_signed ? "(size_t)" : "",
                    capacity));
  value->is_terminated = buffer->is_terminated && (buffer->role != ROLE_ARRAY || !count);
  if (count)
    value->count = count;
  else if (buffer->is_terminated)
    value->count = format_text("strlen((char *)%s)", value->code);
  else if (is_output)
    value->count = buffer->element_count ? capacity : nullptr;
}

/* The caller may own what a returned struct points to, but no function is known to free that. */
static void ignore_member_leaks(struct property_emitter *emitter, struct scan_call *call,
                                const struct scan_parameter *parameter) {
  const struct c_type *type =
      parameter->role == ROLE_OUT ? get_element(parameter) : parameter->type;
  const char *value = get_call_value(call, parameter)->code;
  if (value && type->kind == TYPE_RECORD && !is_plain_type(type) &&
      (parameter->role == ROLE_OUT || parameter->role == ROLE_IGNORED))
    emit_line(&emitter->code, "scan_ignore_leaks_in(&%s, sizeof %s);", value, value);
}

static void consume_results(struct property_emitter *emitter, struct scan_call *call,
                            const char *label) {
  const struct scan_function *function = call->function;
  bool needs_success = !is_safety_property(emitter);
  ignore_member_leaks(emitter, call, &function->result);
  FOR_EACH(parameter, function->parameters) {
    needs_success |= is_pointer_output(parameter);
    ignore_member_leaks(emitter, call, parameter);
  }
  if (function->success_condition && function->result.role == ROLE_STATUS && needs_success)
    emit_success_test(emitter, call,
                      format_text("%s%s", call->result, function->success_condition));
  if (function->result.type->kind == TYPE_POINTER && function->result.role != ROLE_HANDLE)
    consume_memory(emitter, call, &function->result, label);
  FOR_EACH(parameter, function->parameters) {
    if (is_pointer_output(parameter)) consume_memory(emitter, call, parameter, label);
    if (!is_safety_property(emitter) && is_buffer(parameter) &&
        (parameter->role == ROLE_OUTPUT || parameter->is_modified))
      measure_output(emitter, call, parameter);
  }
}

/* Emits the call expression, and returns the variable that holds its result, or nullptr. */
static const char *emit_invocation(struct property_emitter *emitter,
                                   const struct scan_function *function, string_list arguments,
                                   const char *label) {
  const struct c_type *type = function->result.type;
  const char *invocation = format_text("%s(%s)", function->name, join_strings(arguments, ", "));
  if (type->kind == TYPE_VOID || type->kind >= TYPE_CALLBACK || !is_declarable_type(type)) {
    emit_line(&emitter->code, "%s;", invocation);
    return nullptr;
  }
  const bool is_main_output =
      !type->target && function->output == &function->result && !is_safety_property(emitter);
  const char *result = declare_variable(&emitter->code, type->spelling,
                                        is_main_output ? label : "result", invocation);
  if (!type->target && (!is_main_output || emitter->spec->machine))
    emit_line(&emitter->code, "(void)%s;", result);
  return result;
}

struct c_expression emit_call(struct property_emitter *emitter, struct scan_call *call,
                              const char *label) {
  const struct scan_function *function = call->function;
  FOR_EACH(parameter, function->parameters) {
    if (is_buffer(parameter))
      *get_call_value(call, parameter) =
          (parameter->role == ROLE_OUTPUT ? prepare_output : prepare_input)(emitter, call,
                                                                            parameter);
  }
  emit_object_creations(emitter, call);
  string_list arguments = {};
  FOR_EACH(parameter, function->parameters)
    GNAW_PUSH(&arguments, prepare_argument(emitter, call, parameter));
  emit_call_log(emitter, call, arguments);
  if (function->is_printf_like && arguments.count)
    arguments.items[arguments.count - 1] =
        format_text("\"%%s\", %s", arguments.items[arguments.count - 1]);
  const struct c_type *type = function->result.type;
  const char *result = call->result = emit_invocation(emitter, function, arguments, label);
  for (size_t i = 0; i < arguments.count; i++)
    if (function->parameters.items[i].role == ROLE_STREAM &&
        !has_usage(&function->parameters.items[i], USAGE_OPENED | USAGE_FREED))
      emit_line(&emitter->code, "fclose(%s);", arguments.items[i]);
  if (function->result.access != ACCESS_CREATED)
    call->values[RESULT_INDEX] = (struct c_expression){.code = result, .type = type};
  emit_call_end(emitter);
  if (function->handle) emit_pool_update(emitter, call);
  emit_return_log(emitter, call);
  if (result && emitter->is_in_same_answer && (is_number_type(type) || type->target))
    emit_line(&emitter->code, "gnaw_answer_number(%s%s);", result, type->target ? " != NULL" : "");
  consume_results(emitter, call, label);
  emit_output_log(emitter, call);
  return function->output ? *get_call_value(call, function->output) : (struct c_expression){};
}
