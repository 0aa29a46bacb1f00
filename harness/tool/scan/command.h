/* `gnaw scan`: infers a library's contracts, generates and runs properties, and reports. */
#ifndef GNAW_TOOL_SCAN_COMMAND_H
#define GNAW_TOOL_SCAN_COMMAND_H

#include "tool/exit_status.h"

/* argv[0] is the name of the subcommand. */
enum tool_exit_status run_scan_command(int argc, char **argv);

#endif
