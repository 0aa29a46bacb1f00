#include "shrinker/passes/decimal_numbers.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "trace/decimal_number.h"

#include <inttypes.h>
#include <stdio.h>

constexpr unsigned MAX_DIGITS = 19;
constexpr unsigned MAX_DECIMAL_NUMBERS = 64;

struct decimal_edit {
  const struct gnaw_sequence *string;
  struct gnaw_decimal_number number;
};

static void set_decimal_number(struct gnaw_shrinker *shrinker, const void *context,
                               uint64_t value) {
  const struct decimal_edit *edit = context;
  char digits[MAX_DIGITS + 2];
  int size = snprintf(digits, sizeof digits, "%" PRIu64, value);
  size_t offset =
      gnaw_get_element_offset(&shrinker->structure, edit->string, 0) + edit->number.offset;
  gnaw_replace_substring(shrinker, edit->string->first, offset, offset + edit->number.size,
                         (struct gnaw_slice){(const uint8_t *)digits, (size_t)size});
  gnaw_adjust_length(shrinker, edit->string, size - (int64_t)edit->number.size);
}

void gnaw_minimize_decimal_numbers(struct gnaw_shrinker *shrinker) {
  struct decimal_edit edit;
  unsigned remaining = MAX_DECIMAL_NUMBERS;
  for (size_t i = 0; (edit.string = gnaw_get_sequence(shrinker, i)); i++) {
    if (edit.string->kind != GNAW_SEQUENCE_STRING) continue;
    struct gnaw_slice text =
        gnaw_get_draw_content(&shrinker->base, &shrinker->base.draws[edit.string->first]);
    for (size_t offset = 0; offset < text.size && remaining > 0;) {
      edit.number = gnaw_find_decimal_number(text, offset);
      offset = edit.number.offset + edit.number.size;
      /* Of a longer number, only the leading digits are minimized. */
      if (edit.number.size > MAX_DIGITS)
        edit.number = gnaw_find_last_decimal_number(text.data, edit.number.offset + MAX_DIGITS);
      if (edit.number.value < 10) continue;
      remaining--;
      gnaw_find_minimum(shrinker, set_decimal_number, &edit, edit.number.value, true);
      if (gnaw_update_base(shrinker)) return;
    }
  }
}
