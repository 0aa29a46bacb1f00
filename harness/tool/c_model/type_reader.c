#include "tool/c_model/type_reader.h"

static const char *get_record_name(CXCursor declaration) {
  return clang_Cursor_isAnonymous(declaration) ? nullptr : get_cursor_name(declaration);
}

static const char *get_record_scope(CXCursor declaration) {
  const CXCursor parent = clang_getCursorLexicalParent(declaration);
  if (parent.kind != CXCursor_StructDecl && parent.kind != CXCursor_UnionDecl) return nullptr;
  const char *outer_scope = get_record_scope(parent), *name = get_record_name(parent);
  if (name && outer_scope) return format_text("%s::%s", outer_scope, name);
  if (name || !outer_scope) return name;
  /* C++ reaches an unnamed struct through the member that it declares. */
  const cursor_list siblings = get_cursor_children(clang_getCursorLexicalParent(parent));
  FOR_EACH(sibling, siblings) {
    if (sibling->kind == CXCursor_FieldDecl &&
        clang_equalCursors(clang_getTypeDeclaration(clang_getCursorType(*sibling)), parent))
      return format_text("decltype(%s::%s)", outer_scope, get_cursor_name(*sibling));
  }
  return outer_scope;
}

static void read_member(GHashTable *records, struct c_record *record, CXCursor cursor) {
  const char *name = get_cursor_name(cursor);
  const bool is_anonymous = clang_Cursor_isAnonymousRecordDecl(cursor);
  if (cursor.kind == CXCursor_EnumConstantDecl) {
    GNAW_PUSH(&record->enumerators,
              (struct c_enumerator){name, clang_getEnumConstantDeclValue(cursor)});
  } else if (is_anonymous || (cursor.kind == CXCursor_FieldDecl && *name)) {
    struct c_type *type = read_type(records, clang_getCursorType(cursor));
    const bool is_bit_field = clang_Cursor_isBitField(cursor);
    if (is_bit_field) type->bit_count = (size_t)clang_getFieldDeclBitWidth(cursor);
    GNAW_PUSH(&record->fields, (struct c_field){is_anonymous ? "" : name, type, is_bit_field});
  }
}

static const struct c_record *read_record(GHashTable *records, CXType canonical) {
  const CXCursor declaration = clang_getTypeDeclaration(canonical),
                 key = clang_getCanonicalCursor(declaration),
                 definition = clang_getCursorDefinition(declaration);
  struct c_record *record = g_hash_table_lookup(records, &key);
  if (record) return record;
  record = g_new(struct c_record, 1);
  *record = (struct c_record){
      .name = get_record_name(declaration),
      .scope = get_record_scope(definition),
      .is_complete = clang_Type_getSizeOf(canonical) > 0,
      .is_system = clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)),
      .is_union = declaration.kind == CXCursor_UnionDecl};
  insert_cursor(records, key, record);
  const cursor_list members = get_cursor_children(definition);
  FOR_EACH(member, members) read_member(records, record, *member);
  return record;
}

static enum c_type_kind get_type_kind(CXType canonical) {
  switch (canonical.kind) {
  case CXType_Void: return TYPE_VOID;
  case CXType_Bool: return TYPE_BOOL;
  case CXType_Char_S:
  case CXType_Char_U: return TYPE_CHAR;
  case CXType_Float:
  case CXType_Double:
  case CXType_LongDouble: return TYPE_REAL;
  case CXType_Enum: return TYPE_ENUM;
  case CXType_Record: return TYPE_RECORD;
  case CXType_Pointer: return TYPE_POINTER;
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray: return TYPE_ARRAY;
  case CXType_FunctionProto:
  case CXType_FunctionNoProto: return TYPE_CALLBACK;
  default:
    return canonical.kind >= CXType_UChar && canonical.kind <= CXType_LongLong &&
                   canonical.kind != CXType_UInt128
               ? TYPE_INTEGER
               : TYPE_OTHER;
  }
}

static const char *format_pointer_spelling(const struct c_type *target) {
  if (target->kind == TYPE_POINTER && !target->typedef_name)
    return format_text("%s%s", target->spelling, target->is_const ? "const *" : "*");
  return format_text("%s%s *", target->is_const ? "const " : "", target->spelling);
}

static void read_target(GHashTable *records, CXType type, struct c_type *result) {
  const CXType canonical = clang_getCanonicalType(type);
  const bool is_array = result->kind == TYPE_ARRAY;
  /* The canonical type of a callback has lost the typedef names of its parameters. */
  while (clang_getPointeeType(canonical).kind == CXType_FunctionProto &&
         clang_getTypeDeclaration(type).kind == CXCursor_TypedefDecl)
    type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
  CXType (*const get_target)(CXType) = is_array ? clang_getArrayElementType : clang_getPointeeType;
  struct c_type *target =
      read_type(records, get_target(get_target(type).kind == CXType_Invalid ? canonical : type));
  target->is_const |= is_array && result->is_const;
  result->target = target;
  if (target->kind == TYPE_CALLBACK && (!is_array && !target->target)) {
    result->kind = TYPE_CALLBACK;
    result->signature = target->signature;
  }
  if (canonical.kind == CXType_ConstantArray)
    result->element_count = (size_t)clang_getArraySize(canonical);
  if (is_array) result->typedef_name = nullptr;
  if (!result->typedef_name) result->spelling = format_pointer_spelling(target);
}

static const struct c_signature *read_signature(GHashTable *records, CXType type) {
  struct c_signature *signature = g_new(struct c_signature, 1);
  *signature = (struct c_signature){.result = read_type(records, clang_getResultType(type)),
                                    .is_variadic = clang_isFunctionTypeVariadic(type)};
  for (int i = 0; i < clang_getNumArgTypes(type); i++)
    GNAW_PUSH(&signature->parameters,
              read_parameter_type(records, clang_getArgType(type, (unsigned)i)));
  return signature;
}

struct c_type *read_type(GHashTable *records, CXType type) {
  const CXType canonical = clang_getCanonicalType(type),
               unqualified = clang_getUnqualifiedType(type);
  struct c_type *result = g_new(struct c_type, 1);
  *result = (struct c_type){
      .kind = get_type_kind(canonical),
      .spelling = take_clang_string(clang_getTypeSpelling(unqualified)),
      .is_const = clang_isConstQualifiedType(canonical),
      .is_signed = (canonical.kind >= CXType_Char_S && canonical.kind <= CXType_LongDouble) ||
                   canonical.kind == CXType_Enum,
      .size = (size_t)GNAW_MAX(clang_Type_getSizeOf(canonical), 0),
      .alignment = (size_t)GNAW_MAX(clang_Type_getAlignOf(canonical), 0)};
  if (unqualified.kind == CXType_Typedef) result->typedef_name = result->spelling;
  if (g_str_equal(result->spelling, "_Bool")) result->spelling = "bool";
  if (is_number_type(result)) result->bit_count = 8 * result->size;
  if (result->kind == TYPE_RECORD || result->kind == TYPE_ENUM)
    result->record = read_record(records, canonical);
  if (result->kind == TYPE_ENUM && !result->record->enumerators.count) result->kind = TYPE_OTHER;
  if (result->kind == TYPE_POINTER || result->kind == TYPE_ARRAY)
    read_target(records, type, result);
  if (canonical.kind == CXType_FunctionProto) result->signature = read_signature(records, type);
  return result;
}

struct c_type *read_parameter_type(GHashTable *records, CXType type) {
  struct c_type *result = read_type(records, type);
  if (result->kind == TYPE_ARRAY) result->kind = TYPE_POINTER;
  return result;
}
