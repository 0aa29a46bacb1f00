#include "corpus/embedded_cases.h"

#include "corpus/input_file.h"

#include <string.h>

static struct gnaw_case_ *first_embedded, **next_embedded = &first_embedded;

void gnaw_embed_(struct gnaw_case_ *embedded) {
  *next_embedded = embedded;
  next_embedded = &embedded->next;
}

struct gnaw_slice gnaw_get_embedded_text(const struct gnaw_case_ *embedded) {
  return (struct gnaw_slice){.data = (const uint8_t *)embedded->text,
                             .size = strlen(embedded->text)};
}

static const struct gnaw_property_ *find_embedded_property(const struct gnaw_case_ *embedded) {
  return gnaw_find_case_property(gnaw_get_embedded_text(embedded));
}

bool gnaw_validate_embedded_cases(struct gnaw_error *error) {
  for (const struct gnaw_case_ *embedded = first_embedded; embedded; embedded = embedded->next)
    if (!find_embedded_property(embedded))
      return gnaw_set_error(error,
                            "%s: the header of this GNAW_CASE names no property of this program",
                            embedded->location);
  return true;
}

const struct gnaw_case_ *gnaw_get_next_embedded_case(const struct gnaw_property_ *property,
                                                     const struct gnaw_case_ *previous) {
  const struct gnaw_case_ *embedded = previous ? previous->next : first_embedded;
  while (embedded && find_embedded_property(embedded) != property) embedded = embedded->next;
  return embedded;
}
