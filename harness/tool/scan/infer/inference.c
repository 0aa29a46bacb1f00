#include "tool/scan/infer/inference.h"

#include "tool/scan/infer/annotations.h"
#include "tool/scan/infer/callers.h"
#include "tool/scan/infer/conventions.h"
#include "tool/scan/infer/handles.h"
#include "tool/scan/infer/parameters.h"
#include "tool/scan/infer/ranges.h"
#include "tool/scan/infer/results.h"

static struct scan_parameter create_parameter(const struct c_function *declared, size_t index) {
  const struct c_field *field = &declared->parameters.items[index];
  struct scan_parameter parameter = {.name = field->name, .type = field->type};
  if (declared->body) parameter.usage = declared->body->usages[index];
  const struct c_type *element = get_element(&parameter);
  if (has_usage(&parameter, USAGE_COPIED) &&
      (is_byte_type(element) || 8 * parameter.usage.copied_size > element->bit_count))
    parameter.usage.flags |= USAGE_INDEXED;
  return parameter;
}

static bool is_printf_like(const struct scan_function *function) {
  if (!function->parameters.count) return false;
  const struct scan_parameter *last = &function->parameters.items[function->parameters.count - 1];
  if (!last->type->target || last->type->target->kind != TYPE_CHAR) return false;
  return contains_word(function->name, "*printf *fmt") ||
         (function->effects & EFFECT_FORWARDS_FORMAT && has_usage(last, USAGE_AS_STRING) &&
          contains_word(last->name, "fmt format msg message"));
}

static struct scan_function *create_function(const struct c_function *declared) {
  struct scan_function *function = g_new(struct scan_function, 1);
  const struct c_body *body = declared->body;
  *function = (struct scan_function){.name = declared->name,
                                     .comment = declared->comment,
                                     .declaration = declared->declaration,
                                     .location = declared->location,
                                     .result = {.name = "return", .type = declared->result_type},
                                     .body = body,
                                     .effects = body ? body->effects : EFFECT_UNKNOWN};
  const size_t count = declared->parameters.count;
  for (size_t i = 0; i < GNAW_MIN(count, MAX_PARAMETER_COUNT); i++)
    GNAW_PUSH(&function->parameters, create_parameter(declared, i));
  if (count > MAX_PARAMETER_COUNT)
    skip_function(function, format_text("it has more than %zu parameters", MAX_PARAMETER_COUNT));
  function->is_printf_like = declared->is_variadic && is_printf_like(function);
  if (declared->is_variadic && !function->is_printf_like) skip_function(function, "it is variadic");
  if (body && body->parameter_names.count != count)
    skip_function(function, "its declaration has no prototype");
  return function;
}

struct scan_library *infer_contracts(const struct c_project *project,
                                     const struct scan_filter *filter,
                                     const char *annotations_path) {
  struct scan_library *library = g_new(struct scan_library, 1);
  *library = (struct scan_library){.project = *project, .functions_by_name = create_string_table()};
  library->program = read_program(&library->project);
  FOR_EACH(declared, library->program.functions) {
    struct scan_function *function = create_function(declared);
    GNAW_PUSH(&library->functions, function);
    g_hash_table_insert(library->functions_by_name, (char *)function->name, function);
  }
  if (annotations_path) apply_annotations(library, annotations_path);
  filter_functions(library, filter);
  infer_handles(library);
  learn_from_callers(library);
  FOR_EACH(function, library->functions) {
    infer_parameters(*function);
    if ((*function)->skip_reason) continue;
    infer_ranges(*function);
    infer_results(library, *function);
  }
  apply_conventions(library);
  return library;
}
