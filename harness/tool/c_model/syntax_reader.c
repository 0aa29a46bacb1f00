#include "tool/c_model/syntax_reader.h"

struct syntax_reader {
  const struct c_symbol_tables *tables;
  struct c_body *body;
  bool is_function;
  GHashTable *variables; /* a cursor table */
};

struct c_symbol *get_symbol(const struct c_symbol_tables *tables, CXCursor declaration) {
  const bool is_external = clang_getCursorLinkage(declaration) == CXLinkage_External;
  GHashTable *table = is_external ? tables->external : tables->internal;
  const char *name = get_cursor_name(declaration);
  struct c_symbol *symbol = g_hash_table_lookup(table, name);
  if (symbol) return symbol;
  symbol = g_new(struct c_symbol, 1);
  *symbol =
      (struct c_symbol){.name = name, .is_function = declaration.kind == CXCursor_FunctionDecl};
  g_hash_table_insert(table, (char *)name, symbol);
  return symbol;
}

static CXType get_canonical_type(CXCursor cursor) {
  return clang_getCanonicalType(clang_getCursorType(cursor));
}

static bool is_array_type(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray;
}

static bool has_const_level(CXType type) {
  if (clang_isConstQualifiedType(type)) return true;
  if (is_array_type(type)) return has_const_level(clang_getArrayElementType(type));
  return type.kind == CXType_Pointer && has_const_level(clang_getPointeeType(type));
}

static const struct c_variable *add_variable(struct syntax_reader *reader, CXCursor declaration) {
  const CXType type = get_canonical_type(declaration);
  struct c_variable *variable = g_new(struct c_variable, 1);
  *variable = (struct c_variable){
      .index = reader->body->variable_count++,
      .is_pointer = type.kind == CXType_Pointer ||
                    (declaration.kind == CXCursor_ParmDecl && is_array_type(type)),
      .is_static = clang_Cursor_getStorageClass(declaration) == CX_SC_Static,
      .is_const = has_const_level(type),
      .element_count = (size_t)GNAW_MAX(clang_getArraySize(type), 0)};
  insert_cursor(reader->variables, declaration, variable);
  return variable;
}

static struct c_node *create_node(enum c_node_kind kind, const char *text) {
  struct c_node *node = g_new(struct c_node, 1);
  *node = (struct c_node){.kind = kind, .text = text};
  return node;
}

/* `previous` is the last child of `parent`, or nullptr. Returns `child`. */
static struct c_node *append_child(struct c_node *parent, struct c_node *previous,
                                   struct c_node *child) {
  child->parent = parent;
  *(previous ? &previous->next_sibling : &parent->first_child) = child;
  return child;
}

/* Replaces `node` by a constant if `cursor` evaluates to an integer. */
static void fold_constant(struct c_node *node, CXCursor cursor) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  if (!result) return;
  if (clang_EvalResult_getKind(result) == CXEval_Int)
    *node = (struct c_node){.kind = NODE_CONSTANT,
                            .text = "",
                            .value = clang_EvalResult_getAsLongLong(result),
                            .is_character = cursor.kind == CXCursor_CharacterLiteral};
  clang_EvalResult_dispose(result);
}

static void read_reference(struct syntax_reader *reader, struct c_node *node, CXCursor cursor) {
  const CXCursor declaration = clang_getCursorReferenced(cursor);
  node->text = get_cursor_name(declaration);
  node->variable = g_hash_table_lookup(reader->variables, &declaration);
  if (node->variable) {
    node->kind = NODE_VARIABLE;
  } else if (declaration.kind == CXCursor_EnumConstantDecl) {
    fold_constant(node, cursor);
  } else {
    node->kind = NODE_SYMBOL;
    struct c_symbol *symbol = node->symbol = get_symbol(reader->tables, declaration);
    if (reader->is_function && !symbol->first_user) symbol->first_user = reader->body;
    symbol->is_shared |= reader->is_function && symbol->first_user != reader->body;
  }
}

/* The spelling of a literal has an optional prefix, quotes and C's escapes. */
static const char *read_string_literal(CXCursor cursor) {
  const char *quote = strchr(get_cursor_name(cursor), '"');
  return quote ? g_strcompress(copy_text(quote + 1, strlen(quote) - 2)) : "";
}

static unsigned get_start_offset(CXCursor cursor, CXFile *file) {
  unsigned offset;
  clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), file, nullptr,
                             nullptr, &offset);
  return offset;
}

/* libclang omits the empty clauses of a `for`, so the semicolons before a clause identify it. */
static size_t count_semicolons(CXCursor loop, CXCursor clause) {
  CXFile file;
  size_t size = 0, count = 0;
  const unsigned start = get_start_offset(loop, &file), end = get_start_offset(clause, nullptr);
  const char *text =
      file ? clang_getFileContents(clang_Cursor_getTranslationUnit(loop), file, &size) : "";
  for (size_t i = start; i < end && i < size; i++) count += text[i] == ';';
  return count;
}

static void assign_for_clauses(struct c_node *loop, CXCursor cursor, cursor_list children) {
  size_t position = 0, index = 0;
  struct c_node *child = loop->first_child;
  for (; child->next_sibling; child = child->next_sibling, position++, index++) {
    if (children.count < 4)
      position = GNAW_MAX(position, count_semicolons(cursor, children.items[index]));
    if (position == 0) loop->initializer = child;
    if (position == 1) loop->condition = child;
  }
  loop->body = child;
}

static struct c_node *read_node(struct syntax_reader *reader, CXCursor cursor);

static struct c_node *read_declaration(struct syntax_reader *reader, CXCursor cursor,
                                       cursor_list children) {
  struct c_node *node = create_node(NODE_DECLARATION, get_cursor_name(cursor)), *last = nullptr;
  node->variable = add_variable(reader, cursor);
  const CXCursor initializer = clang_Cursor_getVarDeclInitializer(cursor);
  const bool has_initializer = !clang_Cursor_isNull(initializer);
  if (get_canonical_type(cursor).kind == CXType_VariableArray)
    for (size_t i = 0; i + has_initializer < children.count; i++)
      last = append_child(node, last, read_node(reader, children.items[i]));
  if (!has_initializer) return node;
  struct c_node *assignment = create_node(NODE_BINARY, "="),
                *target = create_node(NODE_VARIABLE, node->text);
  target->variable = node->variable;
  append_child(assignment, append_child(assignment, nullptr, target),
               read_node(reader, initializer));
  node->initializer = append_child(node, last, assignment);
  return node;
}

/* Omits references to types and labels, and attributes. */
static cursor_list get_code_children(CXCursor cursor) {
  cursor_list children = get_cursor_children(cursor);
  size_t count = 0;
  FOR_EACH(child, children) {
    if (clang_isExpression(child->kind) || clang_isStatement(child->kind) ||
        (child->kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclExternalStorage(*child) != 1))
      children.items[count++] = *child;
  }
  children.count = count;
  return children;
}

/* Whether `cursor` is a local variable, with any parentheses, casts and dereferences. */
static bool is_local_object(const struct syntax_reader *reader, CXCursor cursor) {
  if (cursor.kind == CXCursor_DeclRefExpr) {
    const CXCursor declaration = clang_getCursorReferenced(cursor);
    return g_hash_table_contains(reader->variables, &declaration);
  }
  const cursor_list children = get_code_children(cursor);
  const bool is_local = children.count == 1 && cursor.kind != CXCursor_MemberRefExpr &&
                        is_local_object(reader, children.items[0]);
  free(children.items);
  return is_local;
}

static bool is_single_object(const struct syntax_reader *reader, cursor_list operands) {
  if (!operands.count) return true;
  return !is_array_type(get_canonical_type(operands.items[0])) &&
         is_local_object(reader, operands.items[0]);
}

static void read_leaf(struct syntax_reader *reader, struct c_node *node, CXCursor cursor) {
  switch (cursor.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr: fold_constant(node, cursor); break;
  case CXCursor_CXXNullPtrLiteralExpr: node->kind = NODE_CONSTANT; break;
  case CXCursor_DeclRefExpr: read_reference(reader, node, cursor); break;
  case CXCursor_StringLiteral:
    node->kind = NODE_STRING;
    node->text = read_string_literal(cursor);
    break;
  case CXCursor_ReturnStmt: node->kind = NODE_RETURN; break;
  case CXCursor_GotoStmt: node->kind = NODE_GOTO; break;
  default: break;
  }
}

static void read_operator(struct c_node *node, CXCursor cursor) {
  if (cursor.kind == CXCursor_UnaryOperator) {
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    node->kind = NODE_UNARY;
    node->text = take_clang_string(clang_getUnaryOperatorKindSpelling(kind));
    node->is_postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
  } else if (node->first_child->next_sibling) {
    node->kind = NODE_BINARY;
    node->text = take_clang_string(
        clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
  }
  FOR_EACH_CHILD(operand, node) {
    if (operand->kind != NODE_CONSTANT) return;
  }
  fold_constant(node, cursor);
}

/* `node` has at least one child. */
static void read_branch(struct c_node *node, CXCursor cursor, cursor_list children) {
  static const struct {
    enum CXCursorKind cursor_kind;
    enum c_node_kind kind;
    const char *text;
  } kinds[] = {{CXCursor_ArraySubscriptExpr, NODE_INDEX, ""},
               {CXCursor_MemberRefExpr, NODE_MEMBER, ""},
               {CXCursor_CallExpr, NODE_CALL, ""},
               {CXCursor_InitListExpr, NODE_INITIALIZER_LIST, ""},
               {CXCursor_ReturnStmt, NODE_RETURN, ""},
               {CXCursor_ConditionalOperator, NODE_CONDITIONAL, ""},
               {CXCursor_IfStmt, NODE_IF, ""},
               {CXCursor_SwitchStmt, NODE_SWITCH, ""},
               {CXCursor_WhileStmt, NODE_LOOP, "while"},
               {CXCursor_DoStmt, NODE_LOOP, "do"},
               {CXCursor_ForStmt, NODE_LOOP, "for"}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(kinds); i++) {
    if (kinds[i].cursor_kind != cursor.kind) continue;
    node->kind = kinds[i].kind;
    node->text = kinds[i].text;
  }
  switch (cursor.kind) {
  case CXCursor_UnaryOperator:
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator: read_operator(node, cursor); break;
  case CXCursor_MemberRefExpr:
    node->text = get_cursor_name(cursor);
    node->is_arrow = get_canonical_type(children.items[0]).kind != CXType_Record;
    break;
  case CXCursor_ForStmt: assign_for_clauses(node, cursor, children); break;
  case CXCursor_DoStmt:
    node->body = node->first_child;
    node->condition = node->body->next_sibling;
    break;
  case CXCursor_ConditionalOperator:
  case CXCursor_IfStmt:
  case CXCursor_SwitchStmt:
  case CXCursor_WhileStmt:
    node->condition = node->first_child;
    node->body = node->condition->next_sibling;
    break;
  default: break;
  }
}

/* An implicit cast is an unexposed expression with one child. */
static bool is_transparent(CXCursor cursor, size_t child_count) {
  return (cursor.kind == CXCursor_CStyleCastExpr && child_count) ||
         ((cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr) &&
          child_count == 1);
}

static struct c_node *read_expression_or_statement(struct syntax_reader *reader, CXCursor cursor,
                                                   cursor_list children) {
  struct c_node *node = create_node(NODE_OTHER, ""), *last = nullptr;
  if (cursor.kind == CXCursor_UnaryExpr) {
    node->kind = NODE_SIZEOF;
    node->is_single_object = is_single_object(reader, children);
    return node;
  }
  const CXType type = get_canonical_type(cursor);
  node->is_pointer = type.kind == CXType_Pointer || is_array_type(type);
  FOR_EACH(child, children) last = append_child(node, last, read_node(reader, *child));
  if (last)
    read_branch(node, cursor, children);
  else
    read_leaf(reader, node, cursor);
  return node;
}

static struct c_node *read_node(struct syntax_reader *reader, CXCursor cursor) {
  const cursor_list children = get_code_children(cursor);
  struct c_node *node =
      is_transparent(cursor, children.count) ? read_node(reader, children.items[children.count - 1])
      : cursor.kind == CXCursor_VarDecl ? read_declaration(reader, cursor, children)
                                        : read_expression_or_statement(reader, cursor, children);
  free(children.items);
  return node;
}

struct c_body *read_body(const struct c_symbol_tables *tables, CXCursor definition) {
  struct c_body *body = g_new(struct c_body, 1);
  *body = (struct c_body){.name = get_cursor_name(definition),
                          .location = get_cursor_location(definition)};
  g_autoptr(GHashTable) variables = create_cursor_table();
  struct syntax_reader reader = {tables, body, definition.kind == CXCursor_FunctionDecl, variables};
  for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
    const CXCursor parameter = clang_Cursor_getArgument(definition, (unsigned)i);
    add_variable(&reader, parameter);
    GNAW_PUSH(&body->parameter_names, get_cursor_name(parameter));
  }
  const cursor_list children = get_code_children(definition);
  struct c_node *root = create_node(NODE_OTHER, "");
  if (children.count)
    append_child(root, nullptr, read_node(&reader, children.items[children.count - 1]));
  free(children.items);
  body->root = root;
  return body;
}
