#include <gnaw.h>

GNAW_PROPERTY(unready, .skip = "not written yet") { GNAW_FAIL("ran"); }

#ifdef HAS_LINKED_OBJECTS
int linked_objects(const int *numbers), listed_objects(const int *numbers),
    shared_library(const int *numbers);

GNAW_PROPERTY(holds, .cases = 10) {
  int x = (int)gnaw_int("x", 0, 9);
  GNAW_CHECK_EQ(linked_objects(&x) + listed_objects(&x) + shared_library(&x), 3 * x);
}
#endif
