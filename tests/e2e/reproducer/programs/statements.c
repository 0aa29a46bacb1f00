/* Properties that record their statements. FIXED in the environment fixes the bug. */
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

struct box {
  double total;
};

static struct box *open_box(double total) {
  struct box *box = (struct box *)gnaw_alloc(sizeof *box);
  box->total = total;
  return box;
}

static int fill_box(struct box *box, char *text, const void *data, int64_t number) {
  text[0] = 'x';
  box->total += (double)(number < 0) + ((const char *)data)[1];
  return (int)strlen(text) + !getenv("FIXED");
}

GNAW_PROPERTY(records_literals) {
  double total = gnaw_double("total", -9, 9);
  char *text = gnaw_string("text", 1, 20, NULL);
  gnaw_buffer bytes = gnaw_bytes("bytes", 2, 2);
  int64_t number = gnaw_int("number", INT64_MIN, 0);
  int length = (int)strlen(text);
  GNAW_RECORD_NEW("box", open_box(0), 0);
  struct box *box = GNAW_RECORD_NEW("box", open_box(total), total);
  GNAW_RECORD(box->total = total + 1, box, total + 1);
  GNAW_RECORD_BYTES("bytes", bytes.data, bytes.size);
  GNAW_RECORD(GNAW_CHECK(fill_box(box, text, bytes.data, number) == length), box, text, bytes.data,
              number, length);
}

GNAW_PROPERTY(fails_outside_statement) {
  GNAW_RECORD(open_box(0), 0);
  GNAW_CHECK(getenv("FIXED"));
}

GNAW_PROPERTY(uses_unrecorded_object) {
  struct box *box = open_box(1);
  GNAW_RECORD(GNAW_CHECK(box->total == 0), box);
}

GNAW_PROPERTY(draws_in_statement) { GNAW_RECORD(GNAW_CHECK(gnaw_bool("b")), 0); }

GNAW_PROPERTY(computes_in_statement) {
  uint32_t number = gnaw_uint32("number", 0, 9);
  GNAW_RECORD(GNAW_CHECK(number - 1 < 9), number);
}

#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wconversion"

GNAW_PROPERTY(compares_unsigned_value) {
  uint64_t limit = 1;
  GNAW_RECORD(GNAW_CHECK(-1 < limit), limit);
}

GNAW_PROPERTY(compares_unsigned_int) {
  unsigned limit = 1;
  GNAW_RECORD(GNAW_CHECK(-1 < limit), limit);
}

GNAW_PROPERTY(compares_float_value) {
  float rounded = 16777216;
  GNAW_RECORD(GNAW_CHECK(rounded != 16777217), rounded);
}

GNAW_PROPERTY(compares_string_addresses) {
  char *text = gnaw_string("text", 0, 3, "a"), *alias = text;
  GNAW_RECORD(GNAW_CHECK(text != alias), text, alias);
}
