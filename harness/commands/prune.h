/* Removes the raw inputs that add no coverage. command_config.h describes `errors`. */
#ifndef GNAW_COMMANDS_PRUNE_H
#define GNAW_COMMANDS_PRUNE_H

#include "commands/command_config.h"

/* Prunes the corpus and the working corpus of each selected property; the caller must be a fuzz
 * program. It deletes only files that libFuzzer wrote into the working corpus, and moves any other
 * redundant file to pruned-inputs/PROPERTY below the work root. */
void gnaw_run_prune_command(const struct gnaw_command_config *config,
                            struct gnaw_string_list *errors);

#endif
