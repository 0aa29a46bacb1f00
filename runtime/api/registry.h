/* The properties that are linked into the program. */
#ifndef GNAW_API_REGISTRY_H
#define GNAW_API_REGISTRY_H

#include "gnaw.h"

/* Implements gnaw_register_, which each of the two libraries defines for itself. */
typeof(gnaw_register_) gnaw_add_property;

/* Returns the head of the list, which is in order of definition. */
const struct gnaw_property_ *gnaw_get_properties(void);

/* Returns the first property that has this name, or nullptr, in constant time. */
const struct gnaw_property_ *gnaw_find_property(const char *name);

/* The program fails at exit unless this was called for each property, or gnaw_allow_unrun was. */
void gnaw_mark_property_run(const char *name);

#endif
