#include "prove/solver/choice_bytes.h"

#include <string.h>

static size_t get_encoded_size(const struct term *variable) {
  return variable->encoding == ENCODING_BYTE          ? 1
         : variable->encoding == ENCODING_STRING_SIZE ? 4
                                                      : 8;
}

uint64_t read_variable(struct gnaw_slice choices, term_id variable) {
  uint64_t bits = 0;
  memcpy(&bits, choices.data + terms[variable].offset, get_encoded_size(&terms[variable]));
  return bits & (uint64_t)get_width_mask(terms[variable].width);
}

void write_variable(struct gnaw_byte_buffer *choices, struct variable_value value) {
  const struct term *variable = &terms[value.variable];
  if (variable->encoding == ENCODING_INT64)
    value.bits = (uint64_t)to_signed(value.bits, variable->width);
  /* The decoder truncates a string at the end of the input. */
  const size_t end = variable->offset + get_encoded_size(variable) +
                     (variable->encoding == ENCODING_STRING_SIZE ? value.bits : 0);
  const size_t padding_size = end > choices->size ? end - choices->size : 0;
  memset(gnaw_extend_buffer(choices, padding_size), 0, padding_size);
  memcpy(choices->data + variable->offset, &value.bits, get_encoded_size(variable));
}
