#include "tool/c_model/translation_unit.h"

#include "tool/support/error.h"
#include "tool/support/file_access.h"

static constexpr char UMBRELLA_NAME[] = "gnaw-headers.c";

typedef GNAW_VECTOR(struct CXUnsavedFile) unsaved_file_list;

/* Returns the umbrella file, and each header without its byte order mark, after which libclang
 * loses the first comment. */
static unsaved_file_list create_umbrella_files(const struct c_project *project) {
  unsaved_file_list files = {};
  GString *umbrella = g_string_new("");
  FOR_EACH(header, project->headers) {
    const char *text = read_text_file(*header);
    GNAW_PUSH(&files, (struct CXUnsavedFile){*header, text, strlen(text)});
    g_string_append_printf(umbrella, "#include \"%s\"\n", get_include_name(project, *header));
  }
  GNAW_PUSH(&files, (struct CXUnsavedFile){UMBRELLA_NAME, umbrella->str, umbrella->len});
  return files;
}

static string_list list_errors(CXTranslationUnit unit) {
  string_list errors = {};
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
    const char *message = take_clang_string(clang_getDiagnosticSpelling(diagnostic));
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
        !clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic)) &&
        !g_str_has_prefix(message, "unknown argument"))
      GNAW_PUSH(&errors, take_clang_string(clang_formatDiagnostic(
                             diagnostic, clang_defaultDiagnosticDisplayOptions())));
    clang_disposeDiagnostic(diagnostic);
  }
  return errors;
}

/* Parses the headers if `source` is nullptr. */
static CXTranslationUnit parse_unit(const struct c_project *project,
                                    const struct c_source *source) {
  static CXIndex index;
  if (!index) index = clang_createIndex(false, false);
  string_list flags =
      split_text("-xc -w -fparse-all-comments -fretain-comments-from-system-headers", " ");
  append_strings(&flags, get_compile_flags(project, source));
  if (!source)
    append_strings(
        &flags,
        split_text("-includestdbool.h -includestddef.h -includestdint.h -includestdio.h", " "));
  const unsaved_file_list files = source ? (unsaved_file_list){} : create_umbrella_files(project);
  CXTranslationUnit unit = clang_parseTranslationUnit(
      index, source ? source->path : UMBRELLA_NAME, flags.items, (int)flags.count, files.items,
      (unsigned)files.count, CXTranslationUnit_KeepGoing);
  if (!unit)
    raise_error("libclang cannot read %s with these flags: %s",
                source ? source->path : "the headers", format_shell_command(flags));
  return unit;
}

CXTranslationUnit parse_source(struct c_project *project, const struct c_source *source) {
  CXTranslationUnit unit = parse_unit(project, source);
  const size_t error_count = list_errors(unit).count;
  if (project->needs_c23 || !error_count) return unit;
  project->needs_c23 = true;
  CXTranslationUnit c23_unit = parse_unit(project, source);
  project->needs_c23 = list_errors(c23_unit).count < error_count;
  clang_disposeTranslationUnit(project->needs_c23 ? unit : c23_unit);
  return project->needs_c23 ? c23_unit : unit;
}

CXTranslationUnit parse_headers(struct c_project *project) {
  CXTranslationUnit unit = parse_source(project, nullptr);
  const string_list errors = list_errors(unit);
  if (errors.count) raise_error("the code does not compile:\n%s", join_strings(errors, "\n"));
  return unit;
}
