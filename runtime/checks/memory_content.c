/* GNAW_CHECK_MEM and GNAW_CHECK_UTF8. */
#include "api/extension.h"
#include "base/utf8.h"
#include "checks/failure.h"
#include "checks/operand.h"

#include <string.h>

/* Prints the bytes around `offset`, with the byte at `offset` in brackets. */
static void print_hex_context(struct gnaw_byte_buffer *out, const char *title,
                              struct gnaw_slice bytes, size_t offset) {
  constexpr size_t CONTEXT_SIZE = 8;
  size_t start = offset - GNAW_MIN(offset, CONTEXT_SIZE);
  size_t end = GNAW_MIN(bytes.size, offset + CONTEXT_SIZE + 1);
  gnaw_append_format(out, "\n%s%s", title, start > 0 ? " ..." : "");
  for (size_t i = start; i < end; i++)
    gnaw_append_format(out, i == offset ? " [%02x]" : " %02x", bytes.data[i]);
  if (offset == bytes.size) gnaw_append_text(out, " [end]");
  if (end < bytes.size) gnaw_append_text(out, " ...");
  gnaw_append_format(out, " (%zu byte%s)", bytes.size, bytes.size == 1 ? "" : "s");
}

static void assert_region_exists(const char *location, const char *condition,
                                 struct gnaw_slice bytes) {
  if (bytes.size > PTRDIFF_MAX)
    gnaw_assert_message_(location, condition, "the size %td is negative", (ptrdiff_t)bytes.size);
  if (!bytes.data && bytes.size > 0)
    gnaw_assert_message_(location, condition, "the pointer is NULL, but the size is %zu",
                         bytes.size);
}

void gnaw_assert_memory_(const char *location, const char *condition, struct gnaw_operand_ a,
                         const void *b, size_t b_size) {
  struct gnaw_slice left = gnaw_get_operand_bytes(a), right = {b, b_size};
  assert_region_exists(location, condition, left);
  assert_region_exists(location, condition, right);
  /* The search and the sanitizers observe memcmp. */
  size_t common_size = GNAW_MIN(left.size, right.size), offset = 0;
  if ((common_size == 0 || memcmp(left.data, right.data, common_size) == 0) &&
      left.size == right.size) {
    gnaw_release_operand(a);
    return;
  }
  while (offset < common_size && left.data[offset] == right.data[offset]) offset++;
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  gnaw_append_format(detail, "they first differ at offset %zu", offset);
  print_hex_context(detail, "left: ", left, offset);
  print_hex_context(detail, "right:", right, offset);
  gnaw_end_case(GNAW_FAILED, location, condition, detail->data);
}

void gnaw_assert_utf8_(const char *location, const char *condition, const void *data, size_t size) {
  struct gnaw_slice bytes = {data, size};
  assert_region_exists(location, condition, bytes);
  size_t valid_size = gnaw_measure_valid_utf8(data, size);
  if (valid_size == size) return;
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  gnaw_append_format(detail, "it is ill-formed at offset %zu", valid_size);
  print_hex_context(detail, "bytes:", bytes, valid_size);
  gnaw_end_case(GNAW_FAILED, location, condition, detail->data);
}
