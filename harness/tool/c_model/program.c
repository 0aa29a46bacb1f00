#include "tool/c_model/program.h"

#include "tool/c_model/analysis/analyzer.h"
#include "tool/c_model/syntax_reader.h"
#include "tool/c_model/translation_unit.h"
#include "tool/c_model/type_reader.h"

struct program_reader {
  struct c_program program;
  typeof((struct c_program){}.functions) helpers; /* static non-inline definitions in headers */
  struct c_symbol_tables symbols, example_symbols;
  GHashTable *records, *function_names;
  GHashTable *headers;           /* the set of paths; nullptr while the sources are read */
  string_list declaring_headers; /* those that declare what the sources define */
};

static bool is_external(CXCursor cursor) {
  return clang_getCursorLinkage(cursor) == CXLinkage_External;
}

static bool is_in_scanned_header(const struct program_reader *reader, CXCursor cursor) {
  return reader->headers && g_hash_table_contains(reader->headers, get_cursor_path(cursor));
}

static void read_definition(struct program_reader *reader, CXCursor cursor) {
  struct c_symbol *symbol = get_symbol(&reader->symbols, cursor);
  if (symbol->body) return;
  symbol->body = read_body(&reader->symbols, cursor);
  if (!g_hash_table_contains(reader->program.bodies_by_name, symbol->name))
    g_hash_table_insert(reader->program.bodies_by_name, (char *)symbol->name, symbol->body);

  const CXCursor first_declaration = clang_getCanonicalCursor(cursor);
  const char *header = get_cursor_path(first_declaration);
  if (is_external(cursor) && g_str_has_suffix(header, ".h") &&
      !contains_string(reader->declaring_headers, header))
    GNAW_PUSH(&reader->declaring_headers, header);
}

/* A table of functions has the effects of them all, so its initializer is read as a body. */
static void read_variable(struct program_reader *reader, CXCursor cursor) {
  struct c_symbol *symbol = get_symbol(&reader->symbols, cursor);
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  symbol->is_mutable = !clang_isConstQualifiedType(type);
  while (clang_getArrayElementType(type).kind != CXType_Invalid)
    type = clang_getArrayElementType(type);
  if ((type.kind == CXType_Record || clang_getPointeeType(type).kind == CXType_FunctionProto) &&
      !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))
    symbol->body = read_body(&reader->symbols, cursor);
}

static const char *format_declaration(CXCursor cursor) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
  const char *text = take_clang_string(clang_getCursorPrettyPrinted(cursor, policy));
  clang_PrintingPolicy_dispose(policy);
  return text;
}

static struct c_field read_parameter(const struct program_reader *reader, CXCursor function,
                                     const struct c_body *body, unsigned index) {
  const CXCursor parameter = clang_Cursor_getArgument(function, index);
  const char *name = get_cursor_name(parameter);
  if (!*name && body && index < body->parameter_names.count)
    name = body->parameter_names.items[index];
  return (struct c_field){.name = *name ? name : format_text("arg%u", index + 1),
                          .type =
                              read_parameter_type(reader->records, clang_getCursorType(parameter))};
}

static void read_function(struct program_reader *reader, CXCursor cursor) {
  const char *name = get_cursor_name(cursor);
  if (g_str_equal(name, "main") ||
      (!is_external(cursor) && !g_str_has_suffix(get_cursor_path(cursor), ".h")) ||
      !add_to_set(reader->function_names, name))
    return;
  const CXCursor definition = clang_getCursorDefinition(cursor);
  if (!clang_Cursor_isNull(definition)) read_definition(reader, definition);
  struct c_body *body = get_symbol(&reader->symbols, cursor)->body;
  struct c_function function = {
      .name = name,
      .comment = take_clang_string(clang_Cursor_getRawCommentText(cursor)),
      .declaration = format_declaration(cursor),
      .location = body ? body->location : get_cursor_location(cursor),
      .result_type = read_type(reader->records, clang_getCursorResultType(cursor)),
      .body = body};
  for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
    GNAW_PUSH(&function.parameters, read_parameter(reader, cursor, body, (unsigned)i));
  function.is_variadic = clang_Cursor_isVariadic(cursor) && function.parameters.count;
  const bool is_helper = !is_external(cursor) && !clang_Cursor_isFunctionInlined(definition) &&
                         clang_equalCursors(definition, cursor);
  GNAW_PUSH(is_helper ? &reader->helpers : &reader->program.functions, function);
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor, CXClientData data) {
  struct program_reader *reader = data;
  if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) &&
      !is_in_scanned_header(reader, cursor))
    return CXChildVisit_Continue;
  if (cursor.kind == CXCursor_EnumDecl) return CXChildVisit_Recurse;
  add_to_set(reader->program.declared_names, get_cursor_name(cursor));
  if (cursor.kind == CXCursor_VarDecl) read_variable(reader, cursor);
  if (cursor.kind != CXCursor_FunctionDecl) return CXChildVisit_Continue;
  if (clang_isCursorDefinition(cursor)) read_definition(reader, cursor);
  if (is_in_scanned_header(reader, cursor)) read_function(reader, cursor);
  return CXChildVisit_Continue;
}

static enum CXChildVisitResult stop_at_main(CXCursor cursor, CXCursor, CXClientData) {
  const bool is_main = cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
                       g_str_equal(get_cursor_name(cursor), "main");
  return is_main ? CXChildVisit_Break : CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_example(CXCursor cursor, CXCursor, CXClientData data) {
  struct program_reader *reader = data;
  if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
      g_str_has_suffix(get_cursor_path(cursor), ".c") &&
      clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
    GNAW_PUSH(&reader->program.examples, read_body(&reader->example_symbols, cursor));
  return CXChildVisit_Continue;
}

/* Disposes of `unit`. */
static void read_unit(struct program_reader *reader, CXTranslationUnit unit, bool is_example) {
  g_hash_table_remove_all(reader->symbols.internal);
  clang_visitChildren(clang_getTranslationUnitCursor(unit),
                      is_example ? visit_example : visit_declaration, reader);
  clang_disposeTranslationUnit(unit);
}

struct c_program read_program(struct c_project *project) {
  struct program_reader reader = {
      .program = {.declared_names = create_string_table(), .bodies_by_name = create_string_table()},
      .symbols = {create_string_table(), create_string_table()},
      .example_symbols = {create_string_table(), create_string_table()},
      .records = create_cursor_table(),
      .function_names = create_string_table()};
  c_source_list library_sources = {};
  FOR_EACH(source, project->sources) {
    CXTranslationUnit unit = parse_source(project, source);
    const bool is_example =
        source->is_from_database &&
        clang_visitChildren(clang_getTranslationUnitCursor(unit), stop_at_main, nullptr);
    read_unit(&reader, unit, is_example);
    if (!is_example) GNAW_PUSH(&library_sources, *source);
  }
  project->sources = library_sources;
  if (!project->headers.count) project->headers = reader.declaring_headers;
  if (!project->headers.count) {
    FOR_EACH(source, project->sources) GNAW_PUSH(&project->headers, source->path);
    project->sources.count = 0;
  }
  reader.headers = create_string_table();
  FOR_EACH(header, project->headers) add_to_set(reader.headers, *header);
  read_unit(&reader, parse_headers(project), false);
  FOR_EACH(example, project->examples) {
    /* The dialect of an example does not decide the library's. */
    struct c_project copy = *project;
    example->flags = project->header_flags;
    read_unit(&reader, parse_source(&copy, example), true);
  }

  struct c_program *program = &reader.program;
  program->has_main = g_hash_table_contains(program->bodies_by_name, "main");
  /* A header's static helpers are its interface only if it has no other. */
  if (!program->functions.count) program->functions = reader.helpers;
  FOR_EACH(function, program->functions) {
    if (function->body) analyze_body(function->body);
  }
  return *program;
}
