#include "tool/c_model/header_index.h"

#include "tool/c_model/translation_unit.h"
#include "tool/c_model/type_reader.h"

static enum CXChildVisitResult index_declaration(CXCursor cursor, CXCursor, CXClientData data) {
  struct c_header_index *index = data;
  const char *name = get_cursor_name(cursor);
  const bool is_record = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl,
             is_typedef = cursor.kind == CXCursor_TypedefDecl;
  if (is_record || is_typedef)
    g_hash_table_insert(is_record ? index->tags : index->typedefs, (char *)name,
                        g_memdup2(&cursor, sizeof cursor));
  if (is_record || cursor.kind == CXCursor_EnumDecl) return CXChildVisit_Recurse;
  if (is_typedef || cursor.kind == CXCursor_EnumConstantDecl ||
      (cursor.kind != CXCursor_FieldDecl &&
       !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))))
    add_to_set(index->declared_names, name);
  return CXChildVisit_Continue;
}

static void add_included_file(CXFile file, CXSourceLocation *, unsigned depth, CXClientData data) {
  const char *path = take_clang_string(clang_File_tryGetRealPathName(file));
  if (depth > 0 && *path) GNAW_PUSH((string_list *)data, path);
}

/* The translation unit is never disposed of, since find_named_type reads types on demand. */
struct c_header_index index_headers(struct c_project *project) {
  struct c_header_index index = {.declared_names = create_string_table(),
                                 .tags = create_string_table(),
                                 .typedefs = create_string_table(),
                                 .records = create_cursor_table()};
  CXTranslationUnit unit = parse_headers(project);
  clang_visitChildren(clang_getTranslationUnitCursor(unit), index_declaration, &index);
  clang_getInclusions(unit, add_included_file, &index.included_files);
  return index;
}

const struct c_type *find_named_type(const struct c_header_index *index, const char *name) {
  const CXCursor *cursor = g_hash_table_lookup(index->tags, name);
  if (!cursor) cursor = g_hash_table_lookup(index->typedefs, name);
  return cursor ? read_type(index->records, clang_getCursorType(*cursor)) : nullptr;
}
