/* Saves sample files as cases. command_config.h describes `errors`. */
#ifndef GNAW_COMMANDS_IMPORT_H
#define GNAW_COMMANDS_IMPORT_H

#include "commands/command_config.h"

/* For each file in and below `input_paths`, adds a case to the corpus of the only selected
 * property, in which the draw `draw_name` has exactly the bytes of that file. */
void gnaw_run_import_command(const struct gnaw_command_config *config, const char *draw_name,
                             const struct gnaw_string_list *input_paths,
                             struct gnaw_string_list *errors);

#endif
