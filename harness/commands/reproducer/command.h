/* --reproducer. command_config.h describes `errors`. */
#ifndef GNAW_COMMANDS_REPRODUCER_COMMAND_H
#define GNAW_COMMANDS_REPRODUCER_COMMAND_H

#include "commands/command_config.h"

/* Writes the C file `output_path`, which runs the file `input_path` and needs no gnaw. */
void gnaw_run_reproducer_command(const struct gnaw_command_config *config, const char *output_path,
                                 const char *input_path, struct gnaw_string_list *errors);

#endif
