/* Checks of formatted numbers. */
#include "api/extension.h"
#include "checks/failure.h"
#include "checks/operand.h"

#include <string.h>

static bool is_ascii_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }

static bool contains_nan(const char *text) {
  for (const char *word = text; *word; word++)
    if ((word[0] | 32) == 'n' && (word[1] | 32) == 'a' && (word[2] | 32) == 'n' &&
        !is_ascii_letter(word[3]) && (word == text || !is_ascii_letter(word[-1])))
      return true;
  return false;
}

[[noreturn]] static void assert_text_failed(const char *location, const char *condition,
                                            const char *text) {
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  gnaw_append_text(detail, "text: ");
  gnaw_print_operand(detail, gnaw_wrap_c_string_(text), 0);
  gnaw_end_case(GNAW_FAILED, location, condition, detail->data);
}

void gnaw_assert_no_nan_in_(const char *location, const char *text) {
  if (text && contains_nan(text)) assert_text_failed(location, "the text holds no NaN", text);
}

void gnaw_assert_sign_(const char *location, struct gnaw_operand_ negative, const char *positive) {
  const char *text = (const char *)gnaw_get_operand_data(negative);
  if (text && positive && strpbrk(text, "123456789") && strcmp(text, positive) == 0)
    assert_text_failed(location, "a negative number keeps its sign", text);
  gnaw_release_operand(negative);
}
