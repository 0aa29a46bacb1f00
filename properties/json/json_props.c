/* A round trip checks that valid text is parsed correctly. The second property checks that invalid
 * text is rejected. */
#include "document.h"

#include <float.h>
#include <gnaw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *draw_scalar(void) {
  switch (GNAW_CHOICE("type", "null", "boolean", "integer", "real", "string")) {
  case 0: return json_null();
  case 1: return json_boolean(gnaw_bool("boolean"));
  case 2: return json_integer(gnaw_int("integer", INT64_MIN, INT64_MAX));
  case 3: return json_real(gnaw_double("real", -DBL_MAX, DBL_MAX));
  default: return json_string(gnaw_text("string", 0, 20));
  }
}

static json_t *draw_value(size_t *budget) {
  GNAW_GROUP("value");
  if (!gnaw_recurse("nested", budget)) return draw_scalar();
  bool is_object = GNAW_CHOICE("container", "array", "object");
  json_t *container = is_object ? json_object() : json_array();
  GNAW_REPEAT("members", 0, 5) {
    const char *key = is_object ? gnaw_text("key", 0, 8) : NULL;
    if (key)
      json_object_set_new(container, key, draw_value(budget));
    else
      json_array_append_new(container, draw_value(budget));
  }
  return container;
}

static json_t *defer_decref(json_t *value) {
  GNAW_DEFER(json_decref, value);
  return value;
}

static json_t *draw_document(void) {
  size_t container_budget = 6;
  return defer_decref(draw_value(&container_budget));
}

static const char *dump_document(const json_t *document) {
  char *text = document_dump(document);
  GNAW_DEFER(free, text);
  GNAW_CHECK(text != NULL);
  return text;
}

GNAW_PROPERTY(json_survives_a_round_trip) {
  json_t *document = draw_document();
  const char *text = dump_document(document);
  gnaw_note("dumped as %s", text);
  GNAW_CHECK_UTF8(text, strlen(text));
  GNAW_CHECK(json_equal(defer_decref(document_load(text)), document));
}

static char *concatenate(const char *first, const char *second, const char *third) {
  size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
  char *text = gnaw_alloc(size);
  snprintf(text, size, "%s%s%s", first, second, third);
  return text;
}

/* An array of a valid document, with one error that makes it invalid for every document. */
static const char *draw_invalid_text(void) {
  char *text = concatenate("[", dump_document(draw_document()), "");
  switch (GNAW_CHOICE("flaw", "cut", "trailer", "comma", "number", "escape", "encoding")) {
  case 0: text[gnaw_index("length", strlen(text) + 1)] = '\0'; return text;
  case 1: return concatenate(text, "]", gnaw_regex("trailer", "\\s{0,2}\\S.{0,8}"));
  case 2: return concatenate(text, ",", "]");
  case 3:
    return concatenate(text, gnaw_regex("number", ",(-?0\\d{1,3}|[+.]\\d|\\d(\\.|e[+-]?)|-|NaN)"),
                       "]");
  case 4:
    return concatenate(text, gnaw_regex("escape", ",\"\\\\([^\"\\\\/bfnrtu]|u\\d{0,3}|ud800)\""),
                       "]");
  default: return concatenate(concatenate(text, ",\"", gnaw_bad_utf8("bytes", 12)), "\"", "]");
  }
}

GNAW_PROPERTY(invalid_json_is_refused) {
  const char *text = draw_invalid_text();
  gnaw_note("the text is %s", text);
  GNAW_CHECK(defer_decref(document_load(text)) == NULL);
}
