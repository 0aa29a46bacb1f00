#include "prove/guarded_execution.h"

#include "prove/symbolic/work.h"
#include "report/console.h"
#include "tool/support/file_access.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t is_executing;
static FILE *null_stream;

/* NOLINTBEGIN(bugprone-signal-handler): it leaves by longjmp, from a synchronous signal. */
static void handle_crash(int number) {
  if (is_executing) end_path(PATH_ABANDONED, "a crash in native code");
  signal(number, SIG_DFL);
  raise(number);
}
/* NOLINTEND(bugprone-signal-handler) */

static void load_library(const char *name, string_list directories) {
  FOR_EACH(directory, directories) {
    if (dlopen(join_path(*directory, name), RTLD_LAZY | RTLD_GLOBAL)) return;
  }
  /* libm and the parts of libc are linker scripts or stubs, and are loaded already. */
  if (!dlopen(name, RTLD_LAZY | RTLD_GLOBAL) &&
      !contains_string(split_text("libm.so libc.so libpthread.so libdl.so librt.so", " "), name))
    gnaw_print_notice("a path ends where it calls %s: %s", name, dlerror());
}

void prepare_native_calls(string_list compiler_flags) {
  string_list directories = {};
  FOR_EACH(flag, compiler_flags) {
    if (g_str_has_prefix(*flag, "-L")) GNAW_PUSH(&directories, *flag + 2);
  }
  FOR_EACH(flag, compiler_flags) {
    if (g_str_has_prefix(*flag, "-l"))
      load_library(format_text("lib%s.so", *flag + 2), directories);
    else if (**flag != '-' && (g_str_has_suffix(*flag, ".so") || strstr(*flag, ".so.")))
      load_library(resolve_path(*flag), (string_list){});
  }
  null_stream = fopen("/dev/null", "we");
  const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(signals); i++)
    sigaction(signals[i], &(struct sigaction){.sa_handler = handle_crash, .sa_flags = SA_NODEFER},
              nullptr);
}

void execute_with_guard(const struct program_property *property, const struct gnaw_input *input,
                        enum execution_mode mode, int64_t max_work) {
  FILE *output = stdout, *errors = stderr;
  const int64_t reserved_work = remaining_work - max_work;
  remaining_work = max_work;
  stdout = stderr = null_stream;
  is_executing = true;
  execute_property(property, input, mode);
  is_executing = false;
  stdout = output;
  stderr = errors;
  remaining_work += reserved_work;
}
