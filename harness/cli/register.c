/* The test program's gnaw_register_. The fuzz program's is in libfuzzer/entry.c. */
#include "api/registry.h"

void gnaw_register_(struct gnaw_property_ *property, const char *location, const char *name,
                    void (*body)(void)) {
  gnaw_add_property(property, location, name, body);
}
