/* `gnaw derive`: generates draw and comparison functions for the structs of a header. */
#ifndef GNAW_TOOL_DERIVE_COMMAND_H
#define GNAW_TOOL_DERIVE_COMMAND_H

#include "tool/exit_status.h"

/* argv[0] is the name of the subcommand. */
enum tool_exit_status run_derive_command(int argc, char **argv);

#endif
