#include "tool/c_model/database.h"

#include "tool/c_model/compiler_flags.h"
#include "tool/c_model/cursors.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"
#include "tool/support/words.h"

#include <clang-c/CXCompilationDatabase.h>
#include <jansson.h>

/* libclang accepts only a directory with a compile_commands.json that has no byte order mark, and
 * does not return the location of a syntax error. */
static CXCompilationDatabase load_database(const char *path) {
  const char *text = read_text_file(path), *copy = get_temporary_path("compile_commands.json");
  json_error_t syntax_error;
  json_t *json = json_loads(text, 0, &syntax_error);
  if (!json) raise_error("%s:%d: %s", path, syntax_error.line, syntax_error.text);
  json_decref(json);
  write_text_file(copy, text);
  CXCompilationDatabase_Error error;
  CXCompilationDatabase database =
      clang_CompilationDatabase_fromDirectory(g_path_get_dirname(copy), &error);
  if (error) raise_error("%s is not a compilation database", path);
  return database;
}

/* libclang has expanded the response files that exist. A precompiled header is specific to the
 * flags that built it, so only its source, which -include names, is used. */
static string_list read_arguments(CXCompileCommand command, const char *source_path) {
  string_list arguments = {};
  bool is_precompiled_header = false;
  for (unsigned i = 0; i < clang_CompileCommand_getNumArgs(command); i++) {
    const char *argument = take_clang_string(clang_CompileCommand_getArg(command, i));
    if (*argument == '@')
      raise_error("cannot read the response file %s in the command for %s", argument + 1,
                  source_path);
    if (matches_any(argument, "-Xclang -Xpreprocessor")) continue;
    const bool is_skipped = is_precompiled_header;
    is_precompiled_header = g_str_equal(argument, "-include-pch");
    if (!is_skipped && !is_precompiled_header) GNAW_PUSH(&arguments, argument);
  }
  return arguments;
}

static string_list select_flags(string_list flags) {
  string_list selected = {};
  FOR_EACH(flag, flags) {
    if (g_str_has_prefix(*flag, "-include")) {
      /* Clang's driver would replace a plain -include by an adjacent .pch or .gch file. */
      append_strings(&selected, split_text("-Xpreprocessor -include -Xpreprocessor", " "));
      GNAW_PUSH(&selected, *flag + strlen("-include"));
    } else if (is_header_flag(*flag) ||
               matches_any(*flag, "-U* -std=* -pthread -fwrapv -fcommon -funsigned-char "
                                  "-fsigned-char -mavx* -msse* -march=*")) {
      GNAW_PUSH(&selected, *flag);
    }
  }
  return selected;
}

c_source_list read_compilation_database(const char *path) {
  CXCompilationDatabase database = load_database(path);
  CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
  c_source_list sources = {};
  for (unsigned i = 0; i < clang_CompileCommands_getSize(commands); i++) {
    CXCompileCommand command = clang_CompileCommands_getCommand(commands, i);
    const char *name = take_clang_string(clang_CompileCommand_getFilename(command));
    if (!g_str_has_suffix(name, ".c")) continue;
    const char *directory = join_path(
        g_path_get_dirname(path), take_clang_string(clang_CompileCommand_getDirectory(command)));
    const char *listed_path = join_path(directory, name);
    if (!g_file_test(listed_path, G_FILE_TEST_EXISTS)) {
      g_printerr(
          "gnaw scan: %s does not exist, and is left out; build the project to generate it\n",
          listed_path);
      continue;
    }
    const char *source_path = resolve_path(listed_path);
    const string_list flags = normalize_flags(read_arguments(command, source_path), directory);
    GNAW_PUSH(&sources, (struct c_source){source_path, select_flags(flags), true});
  }
  clang_CompileCommands_dispose(commands);
  clang_CompilationDatabase_dispose(database);
  return sources;
}
