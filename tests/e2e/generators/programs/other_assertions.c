/* A library's own assertion macro, pointed at gnaw before its header is read. */
#include <assert.h>
#include <gnaw.h>

#define LIBRARY_ASSERT GNAW_CHECK

/* As the library's header has it. */
#ifndef LIBRARY_ASSERT
#define LIBRARY_ASSERT assert
#endif
static void library_resize(int64_t size) { LIBRARY_ASSERT(size <= 64); }

GNAW_PROPERTY(through_a_macro) { library_resize(gnaw_int("size", 0, 999)); }

GNAW_PROPERTY(through_assert) {
  int64_t size = gnaw_int("size", 0, 999);
  assert(size <= 32);
}
