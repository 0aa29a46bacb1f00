#include "tool/c_model/cursors.h"

const char *take_clang_string(CXString string) {
  const char *text = clang_getCString(string), *interned = g_intern_string(text ? text : "");
  clang_disposeString(string);
  return interned;
}

const char *get_cursor_name(CXCursor cursor) {
  return take_clang_string(clang_getCursorSpelling(cursor));
}

const char *get_cursor_path(CXCursor cursor) {
  CXFile file;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  return file ? take_clang_string(clang_File_tryGetRealPathName(file)) : "";
}

const char *get_cursor_location(CXCursor cursor) {
  unsigned line;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), nullptr, &line, nullptr, nullptr);
  return format_text("%s:%u", get_cursor_path(cursor), line);
}

static enum CXChildVisitResult push_child(CXCursor child, CXCursor, CXClientData children) {
  GNAW_PUSH((cursor_list *)children, child);
  return CXChildVisit_Continue;
}

cursor_list get_cursor_children(CXCursor cursor) {
  cursor_list children = {};
  clang_visitChildren(cursor, push_child, &children);
  return children;
}

static guint hash_cursor(gconstpointer cursor) {
  return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean are_cursors_equal(gconstpointer a, gconstpointer b) {
  return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

GHashTable *create_cursor_table(void) {
  return g_hash_table_new_full(hash_cursor, are_cursors_equal, g_free, nullptr);
}

void insert_cursor(GHashTable *table, CXCursor cursor, void *value) {
  g_hash_table_insert(table, g_memdup2(&cursor, sizeof cursor), value);
}
