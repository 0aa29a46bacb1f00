/* Commands that write inputs in another format. command_config.h describes `errors`. */
#ifndef GNAW_COMMANDS_CONVERT_H
#define GNAW_COMMANDS_CONVERT_H

#include "commands/command_config.h"

/* Prints the file `path`, or each file below the directory `path`, as case text. */
void gnaw_run_show_command(const struct gnaw_command_config *config, const char *path,
                           struct gnaw_string_list *errors);

/* Prints the bytes of the draw `draw_name` of the file `input_path`. */
void gnaw_run_export_command(const struct gnaw_command_config *config, const char *draw_name,
                             const char *input_path, struct gnaw_string_list *errors);

/* Saves the files in and below `input_paths` as cases in `output_directory`. */
void gnaw_run_convert_command(const struct gnaw_command_config *config,
                              const char *output_directory,
                              const struct gnaw_string_list *input_paths,
                              struct gnaw_string_list *errors);

/* Writes the C file `output_path`, which embeds the file `input_path` with GNAW_CASE. */
void gnaw_run_regression_command(const struct gnaw_command_config *config, const char *output_path,
                                 const char *input_path, struct gnaw_string_list *errors);

#endif
