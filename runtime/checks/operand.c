#include "checks/operand.h"

#include "api/extension.h"
#include "base/utf8.h"
#include "base/value_syntax.h"
#include "checks/failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* On the case's thread a box is case memory, so that none leaks if the next operand ends the case.
 * Released boxes are reused, so that memory does not grow with the number of checks. */
struct operand_box {
  struct operand_box *next_free;
  size_t size, capacity;
  bool is_null, is_on_heap;
  uint8_t data[];
};

static struct operand_box **get_free_boxes(void) {
  static char key;
  return gnaw_get_case_state(&key, sizeof(struct operand_box *));
}

static struct operand_box *allocate_box(size_t capacity) {
  struct operand_box **free_boxes = get_free_boxes(), *box = free_boxes ? *free_boxes : nullptr;
  if (box) *free_boxes = box->next_free;
  if (box && box->capacity >= capacity) return box;
  if (box) capacity = GNAW_MAX(capacity, 2 * box->capacity);
  gnaw_enter_runtime();
  box = free_boxes ? gnaw_allocate_case_memory(sizeof *box + capacity)
                   : gnaw_allocate(1, sizeof *box + capacity);
  gnaw_leave_runtime();
  *box = (struct operand_box){.capacity = capacity, .is_on_heap = !free_boxes};
  return box;
}

static struct operand_box *get_box(struct gnaw_operand_ operand) {
  return (struct operand_box *)(uintptr_t)operand.bits;
}

void gnaw_release_operand(struct gnaw_operand_ operand) {
  if (!operand.is_boxed) return;
  struct operand_box *box = get_box(operand);
  if (box->is_on_heap) {
    gnaw_enter_runtime();
    free(box);
    gnaw_leave_runtime();
    return;
  }
  struct operand_box **free_boxes = get_free_boxes();
  box->next_free = *free_boxes;
  *free_boxes = box;
}

struct gnaw_operand_ gnaw_box_memory_(const void *data, size_t length, int unit_size) {
  size_t size = length * (size_t)unit_size;
  /* No object is that large: the size is an error code or an underflow, and the check fails. */
  bool is_null = !data || size > PTRDIFF_MAX;
  size_t copied_size = is_null ? 0 : size;
  struct operand_box *box = allocate_box(copied_size + sizeof(uint32_t));
  box->size = size;
  box->is_null = is_null;
  if (!is_null) memcpy(box->data, data, size);
  memset(box->data + copied_size, 0, sizeof(uint32_t));
  return (struct gnaw_operand_){(uintptr_t)box, GNAW_SIZED_STRING_, (short)unit_size, true};
}

struct gnaw_operand_ gnaw_box_number_(const void *value, int type) {
  struct gnaw_operand_ operand =
      gnaw_box_memory_(value, type == GNAW_LONG_DOUBLE_ ? sizeof(long double) : 16, 1);
  operand.type = type;
  return operand;
}

struct gnaw_operand_ gnaw_box_c_string_(struct gnaw_operand_ operand, int unit_size) {
  operand.unit_size = (short)unit_size;
  const uint8_t *data = gnaw_get_operand_data(operand);
  /* A literal is immutable, and the search recognizes a constant operand by its address. */
  if (operand.is_boxed || !data || gnaw_is_literal(data)) return operand;
  struct gnaw_operand_ copy =
      gnaw_box_memory_(data, gnaw_get_operand_bytes(operand).size / (size_t)unit_size, unit_size);
  copy.type = GNAW_C_STRING_;
  return copy;
}

struct gnaw_operand_ gnaw_box_text_(const char *text) {
  return gnaw_box_c_string_(gnaw_wrap_c_string_(text), 1);
}

const uint8_t *gnaw_get_operand_data(struct gnaw_operand_ operand) {
  if (!operand.is_boxed) return (const uint8_t *)(uintptr_t)operand.bits;
  return get_box(operand)->is_null ? nullptr : get_box(operand)->data;
}

uint32_t gnaw_load_character_unit(const uint8_t *data, size_t unit_size) {
  uint32_t unit = 0;
  for (size_t i = 0; i < unit_size; i++) unit |= (uint32_t)data[i] << 8 * i;
  return unit;
}

struct gnaw_slice gnaw_get_operand_bytes(struct gnaw_operand_ operand) {
  const uint8_t *data = gnaw_get_operand_data(operand);
  if (operand.is_boxed) return (struct gnaw_slice){data, get_box(operand)->size};
  size_t unit_size = (size_t)operand.unit_size, size = 0;
  if (data && unit_size == 1) return (struct gnaw_slice){data, strlen((const char *)data)};
  while (data && gnaw_load_character_unit(data + size, unit_size)) size += unit_size;
  return (struct gnaw_slice){data, size};
}

struct gnaw_operand_number gnaw_get_operand_number(struct gnaw_operand_ operand) {
  struct gnaw_operand_number number = {};
  if (operand.type == GNAW_DOUBLE_) {
    number.real = gnaw_bits_to_double(operand.bits);
    return number;
  }
  if (operand.type == GNAW_LONG_DOUBLE_) {
    memcpy(&number.real, get_box(operand)->data, sizeof number.real);
    return number;
  }
  bool is_wide = operand.type == GNAW_INT128_ || operand.type == GNAW_UINT128_;
  number.is_integer = true;
  number.low = is_wide ? gnaw_load64(get_box(operand)->data) : operand.bits;
  number.high = is_wide ? gnaw_load64(get_box(operand)->data + 8)
                        : -(uint64_t)(operand.type == GNAW_SIGNED_ && number.low >> 63);
  number.is_negative = operand.type != GNAW_UINT128_ && number.high >> 63;
  if (number.is_negative) {
    number.high = ~number.high + (number.low == 0);
    number.low = -number.low;
  }
  number.real = (long double)number.high * 0x1p64L + (long double)number.low;
  if (number.is_negative) number.real = -number.real;
  return number;
}

static void print_string_operand(struct gnaw_byte_buffer *out, struct gnaw_operand_ operand,
                                 size_t offset) {
  struct gnaw_slice bytes = gnaw_get_operand_bytes(operand);
  size_t unit_size = (size_t)operand.unit_size;
  size_t end = GNAW_MIN(bytes.size, offset + GNAW_MAX_PRINTED_SIZE);
  if (offset > 0) gnaw_append_format(out, "(from byte %zu) ", offset);
  struct gnaw_byte_buffer text = {};
  for (; bytes.data && offset < end; offset += unit_size) {
    uint32_t unit = gnaw_load_character_unit(bytes.data + offset, unit_size);
    uint8_t utf8[GNAW_UTF8_MAX] = {(uint8_t)unit};
    gnaw_append_bytes(&text, utf8, unit_size == 1 ? 1 : gnaw_write_utf8(utf8, unit));
  }
  gnaw_print_quoted(out, gnaw_get_buffer_slice(&text), true);
  gnaw_free_buffer(&text);
  if (end < bytes.size) gnaw_append_format(out, "... (%zu bytes)", bytes.size);
}

void gnaw_print_operand(struct gnaw_byte_buffer *out, struct gnaw_operand_ operand, size_t offset) {
  struct gnaw_operand_number number = gnaw_get_operand_number(operand);
  const char *sign = number.is_negative ? "-" : "";
  if (operand.type >= GNAW_POINTER_ && !operand.bits)
    gnaw_append_text(out, "NULL");
  else if (operand.type >= GNAW_POINTER_ && operand.unit_size)
    print_string_operand(out, operand, offset);
  else if (operand.type >= GNAW_POINTER_)
    gnaw_append_format(out, "%#" PRIx64, operand.bits);
  else if (operand.type == GNAW_LONG_DOUBLE_)
    gnaw_append_format(out, "%.21Lg", number.real);
  else if (operand.type == GNAW_DOUBLE_)
    gnaw_print_double(out, gnaw_bits_to_double(operand.bits), false);
  else if (number.high)
    gnaw_append_format(out, "%s%#" PRIx64 "%016" PRIx64, sign, number.high, number.low);
  else
    gnaw_append_format(out, "%s%" PRIu64, sign, number.low);
}
