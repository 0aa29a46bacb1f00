/* Idempotence needs no expected value: f(f(x)) must equal f(x). */
#include "slugify.h"

#include <gnaw.h>
#include <string.h>

GNAW_PROPERTY(slugify_is_idempotent) {
  char *once = gnaw_text("title", 0, 60);
  slugify(once);
  size_t size = strlen(once) + 1;
  char *twice = memcpy(gnaw_alloc(size), once, size);
  slugify(twice);
  GNAW_CHECK_EQ(twice, once);
}
