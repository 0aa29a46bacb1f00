/* Command-line parsing that the built-in subcommands share. */
#ifndef GNAW_TOOL_SUPPORT_ARGUMENTS_H
#define GNAW_TOOL_SUPPORT_ARGUMENTS_H

#include "tool/support/text.h"

struct command_syntax {
  const char *parameters, *summary, *epilog;
  const GOptionEntry *entries;
};

struct command_arguments {
  string_list operands;
  string_list compiler_flags; /* the arguments after -- */
  bool has_printed_help;
};

/* argv[0] is the subcommand. Raises an error for an unknown option, and for no arguments. */
struct command_arguments parse_arguments(const struct command_syntax *syntax, int argc,
                                         char **argv);

#endif
