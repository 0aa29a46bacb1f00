#include "prove/compiler.h"

#include "prove/bitcode/program.h"
#include "system/progress.h"
#include "system/subprocess.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

/* These follow the user's flags, and override them: optimization deletes undefined behavior, and a
 * builtin would bypass the user's own definition of its function. */
static constexpr char COMMON_FLAGS[] =
    "-O0 -w -fno-lto -ffp-contract=off -U_FORTIFY_SOURCE -Dmain=gnaw_unused_main "
    "-fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset";
static constexpr char SANITIZER_FLAGS[] = "-fsanitize=address,undefined -fno-sanitize=function";
/* With no pass, ASan only makes clang mark the lifetimes of local variables. */
static constexpr char BITCODE_FLAGS[] =
    "-c -emit-llvm -gline-tables-only -fdebug-compilation-dir=. -fsanitize-trap=undefined "
    "-Xclang -disable-llvm-passes";

/* A test program may not have both properties and an LLVMFuzzerTestOneInput. */
static constexpr char NATIVE_FLAGS[] =
    "-g -fno-sanitize-recover=all -DLLVMFuzzerTestOneInput=gnaw_run_harness";

static constexpr char RAW_HARNESS_PROPERTY[] =
    "#include <gnaw.h>\n"
    "int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);\n"
    "int LLVMFuzzerInitialize(int *argc, char ***argv);\n"
    "static void gnaw_initialize_harness(void) {\n"
    "  static char name[] = \"gnaw\", *arguments[] = {name, NULL}, **argv = arguments;\n"
    "  static int argc = 1;\n"
    "  if (GNAW_HAS_INITIALIZER) LLVMFuzzerInitialize(&argc, &argv);\n"
    "}\n"
    "static int (*const gnaw_harness)(const uint8_t *, size_t) = LLVMFuzzerTestOneInput;\n"
    "#undef LLVMFuzzerTestOneInput\n"
    "GNAW_PROPERTY(LLVMFuzzerTestOneInput, .setup = gnaw_initialize_harness) {\n"
    "  gnaw_buffer data = gnaw_file(\"data\");\n"
    "  GNAW_ASSUME(gnaw_harness(data.data, data.size) != -1);\n"
    "}\n";

int run_and_capture(string_list command, const char **output) {
  struct gnaw_byte_buffer text = {};
  struct gnaw_error error;
  GNAW_PUSH(&command, nullptr);
  const int status = gnaw_run_subprocess(command.items, &text, true, &error);
  if (status < 0) raise_error("%s", error.message);
  *output = gnaw_get_buffer_text(&text);
  return status;
}

/* `relative_path` starts at the directory of this executable, so that the prefix can be moved. */
static const char *find_installed_file(const char *relative_path) {
  return resolve_path(join_path(g_path_get_dirname(resolve_path("/proc/self/exe")), relative_path));
}

static string_list begin_command(const struct prove_config *config, string_list sources,
                                 const char *flags) {
  string_list command = {};
  GNAW_PUSH(&command, GNAW_CLANG_PATH);
  GNAW_PUSH(&command, "-std=gnu23");
  GNAW_PUSH(&command, format_text("-I%s", find_installed_file(GNAW_TO_HEADERS)));
  append_strings(&command, sources);
  append_strings(&command, config->compiler_flags);
  append_strings(&command, split_text(format_text("%s %s", COMMON_FLAGS, flags), " "));
  return command;
}

/* Concolic execution seeks edges, and so continues past undefined arithmetic. */
static void link_source(const struct prove_config *config, const char *source) {
  const char *bitcode = get_temporary_path("source.bc"), *output;
  const char *checks = config->seed_directory ? "-fno-sanitize=all" : SANITIZER_FLAGS;
  string_list command = begin_command(config, (string_list){.items = &source, .count = 1},
                                      format_text("%s %s", checks, BITCODE_FLAGS));
  GNAW_PUSH(&command, format_text("-o%s", bitcode));
  if (gnaw_is_progress_due()) gnaw_print_progress("compiling %s", source);
  if (run_and_capture(command, &output) != 0)
    raise_error("%s does not compile:\n%s", source, output);
  link_bitcode_file(bitcode);
}

static bool has_definition(const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(program.module, name);
  return function && !LLVMIsDeclaration(function);
}

void load_program(struct prove_config *config) {
  link_bitcode_file(find_installed_file("model.bc"));
  FOR_EACH(source, config->sources) link_source(config, *source);
  if (has_definition("LLVMFuzzerTestOneInput")) {
    const char *source = get_temporary_path("harness_property.c");
    write_text_file(source,
                    format_text("#define GNAW_HAS_INITIALIZER %d\n%s",
                                has_definition("LLVMFuzzerInitialize"), RAW_HARNESS_PROPERTY));
    GNAW_PUSH(&config->sources, source);
    link_source(config, source);
  }
  index_program();
}

const char *get_native_program(const struct prove_config *config, const char **errors) {
  static const char *native_program, *output;
  if (!output) {
    const char *output_path = get_temporary_path("properties");
    string_list command =
        begin_command(config, config->sources, format_text("%s %s", SANITIZER_FLAGS, NATIVE_FLAGS));
    GNAW_PUSH(&command, find_installed_file(GNAW_TO_LIBRARIES "/libgnaw-test.a"));
    append_strings(&command, split_text(GNAW_LINK_FLAGS " -lm", " "));
    GNAW_PUSH(&command, format_text("-o%s", output_path));
    if (run_and_capture(command, &output) == 0) native_program = output_path;
  }
  *errors = output;
  return native_program;
}
