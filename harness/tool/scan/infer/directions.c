#include "tool/scan/infer/directions.h"

#include "tool/scan/infer/callbacks.h"
#include "tool/scan/infer/evidence.h"
#include "tool/scan/infer/records.h"

static constexpr size_t USER_DATA_SIZE = 8;

static constexpr char APPENDING_WORDS[] =
    "append* *cat concat* add adds push insert* prepend* merge* xor* accumulat* "
    "update* into blend* place inplace toggle*";
static constexpr char PRODUCING_WORDS[] =
    "format* fmt to *print* render* describe* write* join* make* build* fill* *pack *encode "
    "*decode copy *cpy *serialize dump* histogram get";

static bool is_output(const struct scan_function *function,
                      const struct scan_parameter *parameter) {
  if (parameter->type->target->is_const) return false;
  const bool has_output_name = is_named(parameter, OUTPUT_WORDS) ||
                               (has_char_elements(parameter) && is_named(parameter, "dst dest*"));
  const bool appends = contains_word(function->name, APPENDING_WORDS) ||
                       contains_word(function->comment, "append* place adds accumulat* existing");
  if (!has_usage(parameter, USAGE_WRITTEN | USAGE_READ) && has_unknown_usage(function, parameter))
    return !appends &&
           (has_output_name || is_named(parameter, "dst dest*") ||
            has_other_input(function, parameter, true) ||
            (is_named(parameter, "buf buffer") && contains_word(function->name, PRODUCING_WORDS)));
  if (!has_usage(parameter, USAGE_WRITTEN)) return false;
  if (!has_usage(parameter, USAGE_READ)) return true;
  if (!has_usage(parameter, USAGE_READ_FIRST))
    return has_output_name || has_other_input(function, parameter,
                                              !has_char_elements(parameter) &&
                                                  !contains_word(function->name, PRODUCING_WORDS));
  return !appends && has_other_input(function, parameter, false) &&
         (has_output_name || contains_word(function->name, PRODUCING_WORDS) ||
          (has_usage(parameter, USAGE_APPENDED) && has_usage(parameter, USAGE_TERMINATED) &&
           has_other_input(function, parameter, true) &&
           !contains_word(function->name, "*tok* split* sep")));
}

/* A zeroed value of such a type is safe to pass. */
static bool is_pointer_free(const struct c_type *type) {
  if (type->kind == TYPE_ARRAY) return type->element_count && is_pointer_free(type->target);
  if (type->kind != TYPE_RECORD) return is_number_type(type);
  FOR_EACH(field, type->record->fields) {
    if (!is_pointer_free(field->type)) return false;
  }
  return type->record->is_complete;
}

static bool has_several_elements(const struct scan_function *function,
                                 const struct scan_parameter *parameter) {
  return function->body ? has_usage(parameter, USAGE_INDEXED) || parameter->usage.element_count > 1
                        : is_named(parameter, "argv list items strings");
}

static bool is_string_list(const struct scan_function *function,
                           const struct scan_parameter *parameter) {
  const struct c_type *element = get_element(parameter);
  return element->kind == TYPE_POINTER && !element->typedef_name &&
         element->target->kind == TYPE_CHAR && function->body &&
         has_usage(parameter, USAGE_INDEXED) && has_usage(parameter, USAGE_READ_FIRST) &&
         !has_usage(parameter, USAGE_WRITTEN | USAGE_RETAINED) &&
         !contains_word(function->name, "*free* destroy release") &&
         (function->parameters.count > 1 || has_usage(parameter, USAGE_ZERO_TESTED));
}

static bool receives_pointers(const struct scan_parameter *parameter) {
  return get_element(parameter)->kind == TYPE_POINTER && has_usage(parameter, USAGE_INDEXED) &&
         has_usage(parameter, USAGE_WRITTEN) &&
         !has_usage(parameter, USAGE_READ_FIRST | USAGE_FREED) &&
         is_declarable_type(parameter->type);
}

static const char *get_unsupported_reason(const struct scan_function *function,
                                          const struct scan_parameter *parameter) {
  const struct c_type *element = get_element(parameter);
  if (parameter->type->kind == TYPE_CALLBACK) return "is a callback whose contract is unknown";
  if (!is_declarable_type(parameter->type) || element->kind == TYPE_OTHER ||
      element->kind == TYPE_ARRAY)
    return "has a type that cannot be drawn";
  if (has_usage(parameter, USAGE_FREED)) return "is freed by the function";
  if (is_string_list(function, parameter) || receives_pointers(parameter)) return nullptr;
  if (element->kind == TYPE_POINTER || element->kind == TYPE_CALLBACK) {
    const bool is_list = has_several_elements(function, parameter);
    const bool is_read =
        has_usage(parameter, USAGE_READ_FIRST) &&
        !(has_usage(parameter, USAGE_RECEIVES_ALLOCATION) && is_named(parameter, OUTPUT_WORDS));
    return is_list || is_read || element->is_const || element->kind == TYPE_CALLBACK
               ? "points to pointers that it reads"
               : nullptr;
  }
  if (element->kind != TYPE_RECORD || is_plain_type(element)) return nullptr;
  if (parameter->type->target && element->record->is_complete && !element->record->is_system &&
      !element->is_const &&
      (function->body
           ? has_usage(parameter, USAGE_WRITTEN) &&
                 (!has_usage(parameter, USAGE_READ_FIRST) || is_named(parameter, OUTPUT_WORDS))
           : is_named(parameter, OUTPUT_WORDS)))
    return nullptr;
  if (parameter->type->target && !element->is_const && is_pointer_free(element) &&
      (is_named(parameter, "err error") ||
       contains_word(function->name, "parse* *decode *deserialize *unpack")))
    return nullptr;
  return format_text("is a %s, and no function is known to create one", element->spelling);
}

static bool is_end_of(const struct scan_function *function, const struct scan_parameter *parameter,
                      const struct scan_parameter *start) {
  return is_buffer(start) && !start->element_count &&
         get_element(start)->kind == get_element(parameter)->kind &&
         get_element(start)->bit_count == get_element(parameter)->bit_count &&
         ((is_named(parameter, "*end last limit stop") && !has_usage(parameter, USAGE_AS_STRING) &&
           (!function->body || is_limit_of(function, parameter, start) ||
            !has_usage(parameter, USAGE_READ | USAGE_WRITTEN))) ||
          ((is_limit_of(function, parameter, start) || is_limit_of(function, start, parameter)) &&
           !has_usage(parameter, USAGE_READ | USAGE_WRITTEN)));
}

static bool is_stream(const struct scan_function *function,
                      const struct scan_parameter *parameter) {
  if (has_usage(parameter, USAGE_OPENED)) return has_char_elements(parameter);
  return parameter->type->target && g_strcmp0(get_element(parameter)->typedef_name, "FILE") == 0 &&
         !has_unknown_usage(function, parameter);
}

/* A void pointer that the function only stores or passes on. */
static bool is_user_data(const struct scan_function *function,
                         const struct scan_parameter *parameter) {
  if (!parameter->type->target || get_element(parameter)->kind != TYPE_VOID ||
      has_usage(parameter, USAGE_READ | USAGE_WRITTEN | USAGE_INDEXED | USAGE_FREED))
    return false;
  bool has_callback = false;
  FOR_EACH(other, function->parameters) has_callback |= other->type->kind == TYPE_CALLBACK;
  if (is_named(parameter, "user* udata ud ctx context opaque cookie closure arg priv*"))
    return has_callback || (function->body && !(function->effects & EFFECT_UNKNOWN));
  FOR_EACH(other, function->parameters) {
    if (is_named(other, LENGTH_WORDS) && (other == parameter + 1 || !has_callback)) return false;
  }
  return function->body && !(function->effects & EFFECT_UNKNOWN) &&
         (has_callback || function->handle ||
          is_named(parameter, "data key value val item elem* entry obj* payload"));
}

/* A pointer to a position in a string, with no length or end beside it. */
static bool is_cursor(const struct scan_function *function,
                      const struct scan_parameter *parameter) {
  const struct c_type *text = get_element(parameter);
  if (!parameter->type->target || text->kind != TYPE_POINTER || text->target->kind != TYPE_CHAR ||
      !text->target->is_const || text->is_const || !has_usage(parameter, USAGE_WRITTEN) ||
      has_usage(parameter, USAGE_INDEXED | USAGE_FREED))
    return false;
  FOR_EACH(other, function->parameters) {
    if (other != parameter &&
        (is_named(other, LENGTH_WORDS) || is_named(other, "*end limit stop last begin start")))
      return false;
  }
  return true;
}

/* A struct that the caller fills in, and whose pointers may be callbacks, strings or NULL. */
static bool is_settings(const struct scan_parameter *parameter) {
  static constexpr char words[] = "conf config cfg settings option* opt opts param params "
                                  "parameters callbacks cbs hooks handlers ops allocator";
  const struct c_type *type = get_element(parameter);
  if (type->kind != TYPE_RECORD || !type->record->is_complete || type->record->is_system ||
      type->record->is_union || is_plain_type(type) || has_usage(parameter, USAGE_INDEXED) ||
      (has_usage(parameter, USAGE_WRITTEN) && !has_usage(parameter, USAGE_READ_FIRST)) ||
      !(is_named(parameter, words) || contains_word(type->spelling, words)))
    return false;
  FOR_EACH(field, type->record->fields) {
    const struct scan_parameter member = {.name = field->name, .type = field->type};
    if (field->type->is_const ||
        (field->type->kind == TYPE_CALLBACK &&
         infer_callback(infer_record(type)->members, &member).kind == CALLBACK_UNSUPPORTED))
      return false;
  }
  return true;
}

/* Makes a pointer that cannot be drawn NULL, if that is valid and the call has another input. An
 * array is valid as NULL with a count of 0. */
static bool pass_null(const struct scan_function *function, struct scan_parameter *parameter) {
  const size_t index = (size_t)(parameter - function->parameters.items);
  struct scan_parameter *count = parameter + 1;
  const bool has_count = index + 1 < function->parameters.count &&
                         count->type->kind == TYPE_INTEGER && is_named(count, LENGTH_WORDS) &&
                         !count->is_annotated;
  const bool is_valid =
      has_usage(parameter, USAGE_OPTIONAL) || parameter->may_be_null ||
      (has_count && has_usage(parameter, USAGE_INDEXED) && is_limit_of(function, count, parameter));
  if (!is_valid || !parameter->type->target || has_usage(parameter, USAGE_FREED) ||
      function->parameters.count + !!function->handle <= 1U + has_count)
    return false;
  parameter->role = ROLE_NULL;
  if (has_count)
    *count = (struct scan_parameter){.name = count->name,
                                     .type = count->type,
                                     .role = ROLE_VALUE,
                                     .is_annotated = true,
                                     .has_range = true};
  return true;
}

void infer_direction(struct scan_function *function, struct scan_parameter *parameter) {
  const bool is_callback =
      parameter->type->kind == TYPE_CALLBACK &&
      infer_callback(function->parameters, parameter).kind != CALLBACK_UNSUPPORTED;
  if (is_callback || is_stream(function, parameter)) {
    parameter->role = is_callback ? ROLE_CALLBACK : ROLE_STREAM;
    function->has_stateful_argument = true;
    return;
  }
  /* A terminated string is also valid for a default hash or comparison function. */
  if (is_user_data(function, parameter)) {
    parameter->role = ROLE_ARRAY;
    parameter->element_count = USER_DATA_SIZE;
    parameter->is_terminated = true;
    return;
  }
  const char *reason = get_unsupported_reason(function, parameter);
  if (reason && is_cursor(function, parameter)) {
    parameter->role = ROLE_CURSOR;
    function->has_stateful_argument = true;
    return;
  }
  /* Settings without a handle would change the library's state for every later case. */
  if (reason && is_settings(parameter) && function->parameters.count + !!function->handle > 1) {
    parameter->role = ROLE_SETTINGS;
    function->has_stateful_argument = true;
    return;
  }
  if (reason && pass_null(function, parameter)) return;
  if (reason) skip_function(function, format_text("%s %s", parameter->name, reason));
  const struct c_type *element = parameter->type->target;
  if (reason || !element) {
    parameter->role = ROLE_VALUE;
  } else if (element->kind == TYPE_POINTER) {
    parameter->role = is_string_list(function, parameter) ? ROLE_ARRAY
                      : receives_pointers(parameter)      ? ROLE_OUTPUT
                                                          : ROLE_OUT;
  } else if (parameter > function->parameters.items &&
             is_end_of(function, parameter, parameter - 1)) {
    parameter->role = ROLE_END;
    parameter->paired = parameter - 1;
    parameter[-1].paired = parameter;
  } else if (is_output(function, parameter) ||
             !(is_plain_type(element) || element->kind == TYPE_VOID)) {
    parameter->role = ROLE_OUTPUT;
  } else {
    parameter->role = ROLE_ARRAY;
    parameter->is_modified = !element->is_const && (has_usage(parameter, USAGE_WRITTEN) ||
                                                    has_unknown_usage(function, parameter));
  }
}
