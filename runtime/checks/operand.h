/* Reads, prints and releases the operands that the macros of gnaw_checks.h make. */
#ifndef GNAW_CHECKS_OPERAND_H
#define GNAW_CHECKS_OPERAND_H

#include "base/buffer.h"
#include "gnaw.h"

/* An integer has its exact magnitude in `high` and `low`, and its nearest value in `real`. */
struct gnaw_operand_number {
  long double real;
  uint64_t high, low;
  bool is_integer, is_negative;
};

/* A pointer reads as its address. */
struct gnaw_operand_number gnaw_get_operand_number(struct gnaw_operand_ operand);

/* The address of the characters of a string operand, or nullptr. A NUL follows a boxed string. */
const uint8_t *gnaw_get_operand_data(struct gnaw_operand_ operand);

/* The bytes of a string operand whose `unit_size` is set, without the terminator. */
struct gnaw_slice gnaw_get_operand_bytes(struct gnaw_operand_ operand);

/* Reads one character of `unit_size` bytes. */
uint32_t gnaw_load_character_unit(const uint8_t *data, size_t unit_size);

/* Prints a string from byte `offset`, and any other operand whole. */
void gnaw_print_operand(struct gnaw_byte_buffer *out, struct gnaw_operand_ operand, size_t offset);

/* Does nothing unless the operand is boxed. */
void gnaw_release_operand(struct gnaw_operand_ operand);

#endif
