#include "prove/bitcode/program.h"

#include "tool/support/error.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

struct bitcode_program program;
static GHashTable *global_ids, *model_variables;

static void handle_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *) {
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    raise_error("the code does not link: %s", LLVMGetDiagInfoDescription(diagnostic));
}

void link_bitcode_file(const char *path) {
  LLVMContextRef context =
      program.module ? LLVMGetModuleContext(program.module) : LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, handle_diagnostic, nullptr);
  LLVMMemoryBufferRef buffer;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
    raise_error("cannot read %s: %s", path, message);
  if (LLVMParseBitcodeInContext2(context, buffer, &module)) raise_error("cannot parse %s", path);
  LLVMDisposeMemoryBuffer(buffer);
  if (!g_str_has_prefix(LLVMGetTarget(module), "x86_64") ||
      LLVMPointerSize(LLVMGetModuleDataLayout(module)) != 8)
    raise_error("a proof needs the target x86_64, not %s", LLVMGetTarget(module));
  if (program.module) {
    if (LLVMLinkModules2(program.module, module)) raise_error("cannot link %s", path);
    return;
  }
  program.module = module;
  model_variables = g_hash_table_new(nullptr, nullptr);
  for (auto each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each))
    g_hash_table_add(model_variables, each);
}

static object_id get_global_id(LLVMValueRef global) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(global_ids, global));
}

static void add_global(LLVMValueRef global) {
  g_hash_table_insert(global_ids, global, GSIZE_TO_POINTER(program.globals.count));
  GNAW_PUSH(&program.globals, global);
}

const char *get_literal_text(LLVMValueRef pointer) {
  LLVMValueRef text = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : nullptr;
  size_t size;
  return text && LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text)
             ? LLVMGetAsString(text, &size)
             : nullptr;
}

static const char *get_literal_argument(LLVMValueRef call, unsigned index) {
  const char *text = get_literal_text(LLVMGetOperand(call, index));
  if (!text)
    raise_error("%s: a property must be defined with GNAW_PROPERTY", format_source_location(call));
  return text;
}

/* Returns whether `constructor` registers a property. */
static bool add_property(LLVMValueRef constructor) {
  LLVMValueRef register_function = LLVMGetNamedFunction(program.module, "gnaw_register_");
  for (LLVMUseRef use = register_function ? LLVMGetFirstUse(register_function) : nullptr; use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) != constructor) continue;
    const struct program_property property = {.name = get_literal_argument(call, 2),
                                              .location = get_literal_argument(call, 1),
                                              .registration = get_global_id(constructor)};
    FOR_EACH(other, program.properties) {
      if (g_str_equal(other->name, property.name))
        raise_error("two properties are named '%s': at %s and %s", property.name, other->location,
                    property.location);
    }
    GNAW_PUSH(&program.properties, property);
    return true;
  }
  return false;
}

static int compare_priorities(const void *a, const void *b, void *) {
  const long long x = LLVMConstIntGetSExtValue(LLVMGetOperand(*(const LLVMValueRef *)a, 0));
  const long long y = LLVMConstIntGetSExtValue(LLVMGetOperand(*(const LLVMValueRef *)b, 0));
  return (x > y) - (x < y);
}

static void index_constructors(void) {
  LLVMValueRef table = LLVMGetNamedGlobal(program.module, "llvm.global_ctors");
  if (!table) return;
  GNAW_VECTOR(LLVMValueRef) entries = {};
  for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMGlobalGetValueType(table)); i++)
    GNAW_PUSH(&entries, LLVMGetAggregateElement(LLVMGetInitializer(table), i));
  g_qsort_with_data(entries.items, (int)entries.count, sizeof *entries.items, compare_priorities,
                    nullptr);
  FOR_EACH(entry, entries) {
    LLVMValueRef constructor = LLVMGetOperand(*entry, 1);
    if (!add_property(constructor)) GNAW_PUSH(&program.constructors, get_global_id(constructor));
  }
}

void index_program(void) {
  program.layout = LLVMGetModuleDataLayout(program.module);
  global_ids = g_hash_table_new(nullptr, nullptr);
  GNAW_PUSH(&program.globals, nullptr);
  for (auto each = LLVMGetFirstFunction(program.module); each; each = LLVMGetNextFunction(each))
    add_global(each);
  for (auto each = LLVMGetFirstGlobal(program.module); each; each = LLVMGetNextGlobal(each))
    add_global(each);
  index_constructors();
}

object_id find_defined_function(const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(program.module, name);
  return function && !LLVMIsDeclaration(function) ? get_global_id(function) : 0;
}

const char *get_global_name(LLVMValueRef global) {
  size_t size;
  return LLVMGetValueName2(global, &size);
}

bool is_user_variable(LLVMValueRef variable) {
  return !g_hash_table_contains(model_variables, variable) &&
         !strstr(get_global_name(variable), ".gnaw_");
}

unsigned get_scalar_width(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= MAX_WIDTH ? LLVMGetIntTypeWidth(type) : 0;
  case LLVMPointerTypeKind: return LLVMGetPointerAddressSpace(type) == 0 ? 64 : 0;
  case LLVMDoubleTypeKind: return 64;
  case LLVMFloatTypeKind: return 32;
  default: return 0;
  }
}

uint64_t step_into_element(LLVMValueRef gep, unsigned index, LLVMTypeRef *type, uint64_t *offset) {
  if (index > 1 && LLVMGetTypeKind(*type) == LLVMStructTypeKind) {
    const unsigned member = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(gep, index));
    *offset += LLVMOffsetOfElement(program.layout, *type, member);
    *type = LLVMStructGetTypeAtIndex(*type, member);
    return 0;
  }
  *type = index == 1 ? LLVMGetGEPSourceElementType(gep) : LLVMGetElementType(*type);
  return LLVMABISizeOfType(program.layout, *type);
}

/* The C API reads at most 64 bits of an integer, but prints all of them. */
static bit_vector parse_wide_integer(LLVMValueRef constant) {
  char *text = LLVMPrintValueToString(constant);
  const char *digits = strchr(text, ' ') + 1;
  const bool is_negative = *digits == '-';
  bit_vector bits = 0;
  for (digits += is_negative; *digits; digits++) bits = 10 * bits + (unsigned)(*digits - '0');
  LLVMDisposeMessage(text);
  return is_negative ? -bits : bits;
}

static bool evaluate_constant_expression(LLVMValueRef constant, struct value *value) {
  const LLVMOpcode opcode = LLVMGetConstOpcode(constant);
  const unsigned width = get_scalar_width(LLVMTypeOf(constant));
  if (!evaluate_constant(LLVMGetOperand(constant, 0), value) || value->width != width) return false;
  if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || opcode == LLVMBitCast) return true;
  if (opcode != LLVMGetElementPtr && opcode != LLVMAdd && opcode != LLVMSub) return false;
  LLVMTypeRef type = nullptr;
  uint64_t offset = 0;
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(constant); i++) {
    struct value operand;
    if (!evaluate_constant(LLVMGetOperand(constant, i), &operand) || operand.undefined_mask)
      return false;
    if (operand.object && (opcode != LLVMSub || operand.object != value->object)) return false;
    if (operand.object) value->object = 0;
    const uint64_t scale = opcode == LLVMAdd   ? 1
                           : opcode == LLVMSub ? UINT64_MAX
                                               : step_into_element(constant, i, &type, &offset);
    offset += scale * (uint64_t)to_signed(operand.bits, operand.width);
  }
  value->bits = (value->bits + offset) & get_width_mask(width);
  return true;
}

bool evaluate_constant(LLVMValueRef constant, struct value *value) {
  const unsigned width = get_scalar_width(LLVMTypeOf(constant));
  if (width == 0) return false;
  if (LLVMIsAGlobalAlias(constant)) return evaluate_constant(LLVMAliasGetAliasee(constant), value);
  if (LLVMIsAConstantExpr(constant)) return evaluate_constant_expression(constant, value);
  if (LLVMIsAConstantFP(constant))
    return evaluate_constant(
        LLVMConstBitCast(constant,
                         LLVMIntTypeInContext(LLVMGetModuleContext(program.module), width)),
        value);
  if (LLVMIsUndef(constant))
    *value = make_undefined_value(width);
  else if (LLVMIsAConstantInt(constant))
    *value = make_value(
        width <= 64 ? LLVMConstIntGetZExtValue(constant) : parse_wide_integer(constant), width);
  else if (LLVMIsAConstantPointerNull(constant))
    *value = make_value(0, width);
  else if (get_global_id(constant) && LLVMGetLinkage(constant) != LLVMExternalWeakLinkage)
    *value = make_pointer(get_global_id(constant), 0);
  else
    return false;
  return true;
}

const char *format_source_location(LLVMValueRef instruction) {
  unsigned size = 0;
  const char *file = instruction ? LLVMGetDebugLocFilename(instruction, &size) : nullptr;
  return file ? format_text("%.*s:%u", (int)size, file, LLVMGetDebugLocLine(instruction))
              : "an unknown line";
}
