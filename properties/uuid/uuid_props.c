/* Two ways for a property to test nothing, and their fixes. With UUID_UNCURED both end with exit 3,
 * and neither can find UUID_BUG. */
#include "uuid.h"

#include <gnaw.h>
#include <strings.h>

#ifndef UUID_UNCURED
static char *draw_uuid(void) {
  return gnaw_regex("text", "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}");
}
#endif

static void check_written_text(const struct uuid *uuid, const char *text) {
  char written[UUID_LENGTH + 1];
  uuid_write(uuid, written);
  gnaw_note("written as %s", written);
  GNAW_CHECK(strcasecmp(written, text) == 0);
}

/* A precondition that almost no string meets exhausts the budget, and the run names its line.
 * The fix is to generate valid values instead of filtering for them. */
GNAW_PROPERTY(valid_uuid_round_trips) {
  struct uuid uuid;
#ifdef UUID_UNCURED
  const char *text = gnaw_string("text", UUID_LENGTH, UUID_LENGTH, NULL);
  GNAW_ASSUME(uuid_read(text, &uuid));
#else
  const char *text = draw_uuid();
  GNAW_CHECK(uuid_read(text, &uuid));
#endif
  check_written_text(&uuid, text);
}

/* Arbitrary text is rejected immediately, so every case passes without reaching the check, and only
 * GNAW_COVER reports it. The fix is to draw both valid and nearly valid text. */
GNAW_PROPERTY(accepted_text_is_a_uuid) {
#ifdef UUID_UNCURED
  const char *text = gnaw_string("text", 0, 40, NULL);
#else
  const char *text = draw_uuid();
  GNAW_OPTIONAL("spoiled") {
    text = gnaw_near_string("miss", text, NULL);
  }
#endif
  struct uuid uuid;
  bool is_accepted = uuid_read(text, &uuid);
  GNAW_COVER("accepted", 10, is_accepted);
  GNAW_COVER("refused", 10, !is_accepted);
  if (is_accepted) check_written_text(&uuid, text);
}
