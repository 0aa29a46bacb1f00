/* Which of the program's properties a run is about. */
#ifndef GNAW_CLI_SELECTION_H
#define GNAW_CLI_SELECTION_H

#include "cli/options.h"
#include "corpus/input_file.h"

/* Appends the property of --property, or the one that a fuzz program's file is named after, or else
 * all. Fails if there is none, or if two have the same name. */
[[nodiscard]] bool gnaw_select_properties(const struct gnaw_options *options,
                                          gnaw_property_list *selected, struct gnaw_error *error);

#endif
