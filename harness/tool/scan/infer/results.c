#include "tool/scan/infer/results.h"

#include "tool/scan/infer/handles.h"
#include "tool/scan/infer/records.h"

static bool is_written(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_OUTPUT || parameter->role == ROLE_OUT || parameter->is_modified;
}

static struct scan_parameter *find_count(const struct scan_function *function) {
  struct scan_parameter *count = nullptr;
  FOR_EACH(parameter, function->parameters) {
    const struct c_type *type = get_element(parameter);
    if (parameter->role != ROLE_OUT || type->kind != TYPE_INTEGER ||
        contains_word(parameter->name,
                      "err* status code consumed read used pos* off* cap* line col* end cursor"))
      continue;
    if (contains_word(parameter->name, "*len *length *size *sz n count written nbytes"))
      return parameter;
    if (!count && type->typedef_name && g_str_equal(type->typedef_name, "size_t"))
      count = parameter;
  }
  return count;
}

/* Returns the parameter that is most likely the buffer that `function` fills, or nullptr. */
static struct scan_parameter *find_output_buffer(const struct scan_function *function) {
  struct scan_parameter *best = nullptr;
  int best_rank = 0;
  FOR_EACH(parameter, function->parameters) {
    const bool is_message = contains_word(parameter->name, "err* *end endptr rest next");
    if (parameter->role == ROLE_OUTPUT && get_element(parameter)->target)
      return nullptr; /* an array of pointers into the input */
    const int rank = is_message                       ? 0
                     : parameter->role == ROLE_OUTPUT ? 3
                     : is_pointer_output(parameter) && parameter->free_function
                         ? 2
                         : parameter->is_modified && is_buffer(parameter);
    if (rank <= best_rank) continue;
    best = parameter;
    best_rank = rank;
  }
  return best;
}

/* A function usually has several early returns for failure, and one last return for success. */
static const char *infer_success_from_constants(const struct c_body *body) {
  size_t zero_count = 0, positive_count = 0, negative_count = 0;
  long long last = 0;
  FOR_EACH(constant, body->returned_constants) {
    ++*(*constant == 0 ? &zero_count : *constant > 0 ? &positive_count : &negative_count);
    last = *constant;
  }
  if (negative_count)
    return positive_count && last > 0 ? " > 0" : positive_count ? " >= 0" : " == 0";
  if (!zero_count || !positive_count) return nullptr;
  return (zero_count == positive_count || zero_count + positive_count > 2
              ? last == 0
              : zero_count < positive_count)
             ? " == 0"
             : " != 0";
}

static const char *infer_success_from_enum(const struct c_type *type) {
  const struct scan_record *record = infer_record(type);
  FOR_EACH(enumerator, record->enumerators) {
    if (contains_word(*enumerator, "ok okay success*")) return format_text(" == %s", *enumerator);
  }
  return " == 0";
}

/* For example, a UTF-8 encoder returns 1, 2, 3 or 4. */
static bool returns_small_count(const struct c_body *body, const struct scan_parameter *filled) {
  long long largest = 0;
  bool has_one = false, has_zero = false;
  FOR_EACH(constant, body->returned_constants) {
    largest = GNAW_MAX(largest, *constant);
    has_one |= *constant == 1;
    has_zero |= *constant == 0;
  }
  return filled && has_one && largest > 1 &&
         (!has_zero || (size_t)largest == filled->usage.element_count);
}

static void infer_number_result(struct scan_function *function, struct scan_parameter *filled) {
  struct scan_parameter *result = &function->result;
  const struct c_body *body = function->body;
  const struct c_type *type = result->type;
  bool writes_data =
      get_created_handle(function) ||
      (function->object && function->object->may_modify_handle &&
       (is_insertion(function) || is_removal(function) || advances_iterator(function)) &&
       (type->kind == TYPE_BOOL || type->kind == TYPE_ENUM || (body && !body->returns_variable)));
  FOR_EACH(parameter, function->parameters) {
    writes_data |=
        is_written(parameter) &&
        !contains_word(parameter->name,
                       "err* status ok valid *end endptr consumed read used pos* off* *len");
  }
  result->role = ROLE_VALUE;
  if (!writes_data || type->kind == TYPE_REAL || type->kind == TYPE_CHAR) return;
  const bool is_variable = body ? body->returns_variable || returns_small_count(body, filled)
                                : !type->is_signed || strstr(type->spelling, "size");
  result->role = ROLE_STATUS;
  if (type->kind == TYPE_BOOL) {
    function->success_condition = "";
  } else if (type->kind == TYPE_ENUM) {
    function->success_condition = infer_success_from_enum(type);
  } else if (!is_variable && !(filled && strstr(type->spelling, "size"))) {
    function->success_condition = body ? infer_success_from_constants(body)
                                  : filled && !filled->written_count ? " >= 0"
                                                                     : " == 0";
  } else if (filled && !filled->written_count) {
    result->role = ROLE_LENGTH;
    filled->written_count = result;
  } else if (type->is_signed) {
    function->success_condition = " >= 0";
  } else if (!strstr(type->spelling, "size")) {
    result->role = ROLE_VALUE;
  }
}

static bool is_printer_name(const struct scan_function *function) {
  return function->body && function->object && !function->object->may_modify_handle &&
         contains_word(function->name, "print* seriali* dump* stringify encode render");
}

static void infer_owner(const struct scan_library *library, struct scan_function *function,
                        struct scan_parameter *parameter, const struct c_type *target, bool is_new,
                        bool is_borrowed) {
  if (parameter->is_annotated || parameter->free_function) return;
  const bool may_be_new =
      !target->is_const && !is_borrowed && function->effects & (EFFECT_ALLOCATES | EFFECT_UNKNOWN);
  const bool is_likely_new = may_be_new && (!function->handle || is_printer_name(function)) &&
                             !(function->effects & EFFECT_SHARED_STATE) &&
                             (function->effects & EFFECT_ALLOCATES ||
                              contains_word(function->comment, "free* alloc* malloc*"));
  const bool has_no_pointers = target->kind == TYPE_VOID || is_plain_type(target);
  if ((is_new || is_likely_new) && has_no_pointers)
    parameter->free_function =
        library->free_function && is_byte_type(target) ? library->free_function : "free";
  else
    parameter->may_be_owned =
        is_new || may_be_new ||
        (function->handle && !target->is_const && may_release_element(function));
}

static void infer_pointer_result(const struct scan_library *library, struct scan_function *function,
                                 struct scan_parameter *filled) {
  struct scan_parameter *result = &function->result;
  const struct c_type *target = result->type->target;
  bool is_borrowed = false, is_in_output = filled && !function->body, is_in_array = false;
  FOR_EACH(parameter, function->parameters) {
    const bool is_returned = parameter->usage.flags & USAGE_RETURNED;
    is_borrowed |= is_returned;
    is_in_output |= is_returned && parameter->role == ROLE_OUTPUT;
    is_in_array |= parameter->role == ROLE_ARRAY && !parameter->is_terminated &&
                   (is_returned || !function->body);
  }
  const bool is_new = function->body && function->body->returns_allocation && !is_borrowed;
  infer_owner(library, function, result, target, is_new, is_borrowed || is_in_output);
  if (result->role != ROLE_UNKNOWN) return;
  result->written_count = filled ? nullptr : find_count(function);
  const bool is_owned_by_handle = function->handle && !result->free_function && !target->is_const;
  const bool returns_argument = is_borrowed && get_created_handle(function);
  if (is_in_output || returns_argument ||
      (filled && filled->role == ROLE_OUTPUT && !result->free_function)) {
    result->role = ROLE_STATUS;
    function->success_condition = "";
  } else if (result->written_count && (is_number_type(target) || target->kind == TYPE_VOID) &&
             !is_in_array) {
    result->role = ROLE_ARRAY;
  } else if (target->kind == TYPE_CHAR && (result->free_function || !is_in_array) &&
             !is_owned_by_handle &&
             !(function->handle && contains_word(function->name, "data bytes buf* ptr peek"))) {
    result->role = ROLE_STRING;
    result->is_terminated = true;
  } else {
    result->role = ROLE_IGNORED;
  }
}

static void find_input_and_output(struct scan_function *function, struct scan_parameter *filled) {
  struct scan_parameter *result = &function->result, *out = nullptr, *value = nullptr;
  FOR_EACH(parameter, function->parameters) {
    const bool is_data = parameter->role == ROLE_STRING || parameter->role == ROLE_ARRAY;
    if (is_data && (!function->input || contains_word(function->input->name, "key alphabet table")))
      function->input = parameter;
    if (parameter->role == ROLE_VALUE && !value) value = parameter;
    if (!out && is_plain_type(get_element(parameter)) &&
        (parameter->role == ROLE_OUT ||
         (parameter->role == ROLE_VALUE && parameter->is_modified)) &&
        !contains_word(parameter->name, "err* status ok consumed read used pos* off*"))
      out = parameter;
  }
  if (!function->input) function->input = value;
  if (is_buffer(result)) function->output = result;
  if (!function->output) function->output = filled;
  if (!function->output && result->role == ROLE_VALUE) function->output = result;
  if (!function->output) function->output = out;
}

/* Whether `function` behaves like strncpy or mempcpy. */
static bool may_be_unterminated(const struct scan_function *function,
                                const struct scan_parameter *parameter) {
  return parameter->usage.flags & USAGE_RETURNED_WITH_OFFSET ||
         contains_word(function->name, "*ncpy") ||
         (contains_word(function->comment, "*terminat*") &&
          contains_word(function->comment, "no not without unterminated"));
}

void infer_results(const struct scan_library *library, struct scan_function *function) {
  struct scan_parameter *result = &function->result;
  FOR_EACH(parameter, function->parameters) {
    const unsigned flags = parameter->usage.flags;
    if (is_pointer_output(parameter))
      infer_owner(library, function, parameter, parameter->type->target->target,
                  flags & USAGE_RECEIVES_ALLOCATION,
                  contains_word(parameter->name, "*end endptr rest next"));
    else if (flags & USAGE_RECEIVES_ALLOCATION && parameter->role != ROLE_HANDLE)
      function->may_transfer_ownership = true;
  }
  struct scan_parameter *filled = find_output_buffer(function);
  if (filled && !filled->written_count) filled->written_count = find_count(function);

  if (result->type->kind == TYPE_POINTER && result->role != ROLE_HANDLE)
    infer_pointer_result(library, function, filled);
  else if (result->role == ROLE_UNKNOWN && is_number_type(result->type))
    infer_number_result(function, filled);
  else if (result->role == ROLE_UNKNOWN)
    result->role = is_plain_type(result->type) ? ROLE_VALUE : ROLE_IGNORED;
  if (result->role == ROLE_LENGTH && filled) filled->written_count = result;
  FOR_EACH(parameter, function->parameters) {
    const struct c_type *element = get_element(parameter);
    function->may_transfer_ownership |=
        (parameter->role == ROLE_OUT || parameter->role == ROLE_OUTPUT) &&
        !is_pointer_output(parameter) && element->kind != TYPE_VOID && !is_plain_type(element);
  }
  if (result->type->kind == TYPE_RECORD && result->role == ROLE_IGNORED)
    function->may_transfer_ownership = true;

  find_input_and_output(function, filled);

  /* A char output is terminated if the body writes a NUL, or if nothing else gives its length. */
  FOR_EACH(parameter, function->parameters) {
    const struct c_type *element =
        is_pointer_output(parameter) ? parameter->type->target->target : get_element(parameter);
    if ((parameter->role != ROLE_OUTPUT && !is_pointer_output(parameter)) ||
        element->kind != TYPE_CHAR || parameter->is_annotated)
      continue;
    const bool is_as_long_as_input = parameter->role == ROLE_OUTPUT && !parameter->paired &&
                                     function->input && function->input->role == ROLE_ARRAY;
    parameter->is_terminated =
        (parameter->usage.flags & USAGE_TERMINATED && !contains_word(function->name, "*ncpy")) ||
        (!parameter->written_count && !is_as_long_as_input &&
         !may_be_unterminated(function, parameter) &&
         (parameter->usage.flags & USAGE_INDEXED || !parameter->element_count));
  }
}
