/* Edits the cases that a change of their property has made stale. command_config.h describes
 * `errors`. */
#ifndef GNAW_COMMANDS_UPDATE_H
#define GNAW_COMMANDS_UPDATE_H

#include "commands/command_config.h"

/* Updates the corpus of each selected property, and prints the changed lines. A file is written
 * only if all its cases then replay. Also migrates the ids of the known bugs. */
void gnaw_run_update_command(const struct gnaw_command_config *config,
                             struct gnaw_string_list *errors);

#endif
