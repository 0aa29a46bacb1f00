/* The `gnaw` command: dispatches to a subcommand. */
#include "base/buffer.h"
#include "gnaw.h"
#include "tool/derive/command.h"
#include "tool/exit_status.h"
#include "tool/scan/command.h"
#include "tool/support/error.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The build defines GNAW_MISSING_PACKAGES if it lacks a library that reading C requires. */
#ifdef GNAW_MISSING_PACKAGES
#define IF_LIBCLANG(function) nullptr
#else
#define GNAW_MISSING_PACKAGES ""
#define IF_LIBCLANG(function) function
#endif

/* A subcommand that only copies files and runs other tools is a script under share/gnaw. One
 * that links large libraries is a program under libexec/gnaw. */
static const struct subcommand {
  const char *name, *summary, *script, *program;
  enum tool_exit_status (*run)(int argc, char **argv);
} subcommands[] = {
    {.name = "init",
     .summary = "add a first property and continuous fuzzing to a project",
     .script = "scripts/init.sh"},
    {.name = "scan",
     .summary = "write and run properties for the functions of a C header",
     .run = IF_LIBCLANG(run_scan_command)},
    {.name = "derive",
     .summary = "write draw and comparison functions for the structs of a header",
     .run = IF_LIBCLANG(run_derive_command)},
    {.name = "prove",
     .summary = "check properties for every input, or solve a corpus's blocked branches",
     .program = "gnaw-prove"},
    {.name = "coverage",
     .summary = "report the lines that a corpus covers",
     .script = "drop-in/coverage.sh"},
    {.name = "bundle",
     .summary = "make an OSS-Fuzz target of each property of a fuzz program",
     .script = "drop-in/bundle.sh"},
};

static const char *subcommand_name;

[[noreturn]] static void exit_with_error(enum tool_error_kind kind, const char *message) {
  fflush(stdout);
  fprintf(stderr, "gnaw %s: %s\n", subcommand_name, message);
  exit(kind == TOOL_INTERRUPTED ? TOOL_EXIT_INCONCLUSIVE : TOOL_EXIT_USAGE);
}

static char *format_installed_path(const char *directory, const char *name) {
  char program_path[PATH_MAX];
  if (!realpath("/proc/self/exe", program_path))
    raise_error("cannot read /proc/self/exe: %s", strerror(errno));
  return gnaw_format_text("%s/%s/gnaw/%s", dirname(dirname(program_path)), directory, name);
}

/* argv[0] is the subcommand. */
[[noreturn]] static void exec_program(const char *program, char **argv) {
  const char *path = format_installed_path("libexec", program);
  execv(path, argv);
  if (errno == ENOENT)
    raise_error("this gnaw was built without it; on x86-64, install clang-22, llvm-22-dev, "
                "libz3-dev and the packages of gnaw scan, and build gnaw again");
  raise_error("cannot run %s: %s", path, strerror(errno));
}

/* argv[0] is the program, and argv[1] the subcommand. */
[[noreturn]] static void exec_script(const char *script, char **argv) {
  char shell[] = "bash";
  argv[0] = shell;
  argv[1] = format_installed_path("share", script);
  if (access(argv[1], R_OK) == 0) execvp(shell, argv);
  raise_error("cannot run bash %s: %s", argv[1], strerror(errno));
}

static enum tool_exit_status run_subcommand(const struct subcommand *subcommand, int argc,
                                            char **argv) {
  subcommand_name = subcommand->name;
  set_error_handler(exit_with_error);
  if (subcommand->script) exec_script(subcommand->script, argv);
  if (subcommand->program) exec_program(subcommand->program, argv + 1);
  if (!subcommand->run)
    raise_error("this gnaw was built without it; install %s, and build gnaw again",
                GNAW_MISSING_PACKAGES);
  return subcommand->run(argc - 1, argv + 1);
}

static void print_usage(FILE *stream) {
  fputs("usage: gnaw COMMAND [ARGUMENT...]\n\n", stream);
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(subcommands); i++)
    fprintf(stream, "  %-10s%s\n", subcommands[i].name, subcommands[i].summary);
  fputs("\n'gnaw COMMAND --help' describes a command; 'gnaw --version' prints the version.\n",
        stream);
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(subcommands); i++)
    if (strcmp(name, subcommands[i].name) == 0)
      return (int)run_subcommand(&subcommands[i], argc, argv);
  if (strcmp(name, "--version") == 0) {
    puts("gnaw " GNAW_VERSION);
    return TOOL_EXIT_PASSED;
  }
  if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
    print_usage(stdout);
    return TOOL_EXIT_PASSED;
  }
  if (argc > 1) fprintf(stderr, "gnaw: unknown command '%s'\n", name);
  print_usage(stderr);
  return TOOL_EXIT_USAGE;
}
