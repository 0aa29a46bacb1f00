/* Finds the checks of a property that no path has reached. */
#ifndef GNAW_PROVE_MACHINE_REACHED_CHECKS_H
#define GNAW_PROVE_MACHINE_REACHED_CHECKS_H

#include "prove/machine/builtin.h"
#include "report/result.h"

extern const struct builtin check_builtins[];

/* Appends the checks in the body of the property `property_name` that have not executed. */
void list_unreached_checks(const char *property_name, gnaw_check_list *checks);

#endif
