#include <gnaw.h>

GNAW_PROPERTY(six_integers) {
  gnaw_int("a", INT64_MIN, INT64_MAX);
  gnaw_int("b", INT32_MIN, INT32_MAX);
  gnaw_int("c", 0, UINT32_MAX);
  gnaw_int("d", 0, 1000000000);
  gnaw_int("e", -1000, 1000);
  gnaw_int("f", 0, 255);
}
