#include "tool/scan/plan/signatures.h"

const struct c_type *get_data_type(const struct scan_parameter *parameter) {
  const struct c_type *element = get_element(parameter);
  return element->kind == TYPE_POINTER ? element->target : element;
}

bool is_sequence(const struct scan_parameter *parameter) {
  return is_buffer(parameter) || get_element(parameter)->kind == TYPE_POINTER;
}

scan_parameter_pointers get_settings(const struct scan_function *function) {
  scan_parameter_pointers settings = {};
  FOR_EACH(parameter, function->parameters) {
    if (parameter != function->input &&
        (parameter->role == ROLE_VALUE || parameter->role == ROLE_STRING ||
         parameter->role == ROLE_ARRAY || parameter->role == ROLE_WITHIN))
      GNAW_PUSH(&settings, parameter);
  }
  return settings;
}

bool is_char_sequence(const struct scan_parameter *parameter) {
  return parameter && is_sequence(parameter) &&
         (parameter->is_terminated || get_data_type(parameter)->kind == TYPE_CHAR);
}

static bool has_known_size(const struct scan_parameter *output) {
  return output->is_terminated || output->written_count || output->element_count ||
         (output->is_modified && output->paired);
}

bool is_sized_text(const struct scan_parameter *output) {
  return is_char_sequence(output) && has_known_size(output);
}

bool is_compatible(const struct scan_parameter *output, const struct scan_parameter *input,
                   bool needs_size) {
  if (!output || !input || is_string_array(input) || is_sequence(output) != is_sequence(input))
    return false;
  const struct c_type *from = get_data_type(output), *to = get_data_type(input);
  if (!is_sequence(input)) return from->kind == to->kind && from->record == to->record;
  if (needs_size && !has_known_size(output)) return false;
  if (is_byte_type(from) && is_byte_type(to)) return true;
  return is_number_type(from) && from->kind == to->kind && from->bit_count == to->bit_count;
}

bool has_position(const struct scan_function *function) {
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role == ROLE_WITHIN ||
        (parameter->role == ROLE_ARRAY && parameter != function->input && parameter->paired &&
         function->input && parameter->paired == function->input->paired))
      return true;
  }
  return false;
}
