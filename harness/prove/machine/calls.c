#include "prove/machine/calls.h"

#include "prove/machine/draws.h"
#include "prove/machine/intrinsics.h"
#include "prove/machine/memory_access.h"
#include "prove/machine/native_call.h"
#include "prove/machine/reached_checks.h"
#include "prove/machine/services.h"

struct resolved_callee {
  const char *name; /* nullptr until it is resolved */
  LLVMTypeRef type;
  const struct function_code *code;
  builtin_function *builtin;
  bool has_byval_parameter;
};

static builtin_function *find_builtin(const char *name) {
  const struct builtin *const tables[] = {intrinsic_builtins, draw_builtins, service_builtins,
                                          check_builtins};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(tables); i++)
    for (const struct builtin *builtin = tables[i]; builtin->name; builtin++)
      if (g_str_has_suffix(builtin->name, ".") ? g_str_has_prefix(name, builtin->name)
                                               : g_str_equal(name, builtin->name))
        return builtin->function;
  return nullptr;
}

static unsigned get_byval_kind(void) { return LLVMGetEnumAttributeKindForName("byval", 5); }

static const struct resolved_callee *resolve_callee(object_id function) {
  static struct resolved_callee *callees;
  if (!callees) callees = gnaw_allocate(program.globals.count, sizeof *callees);
  struct resolved_callee *callee = &callees[function];
  if (callee->name) return callee;
  LLVMValueRef global = program.globals.items[function];
  const char *name = get_global_name(global);
  if (find_defined_function(format_text("__wrap_%s", name)))
    end_path(PATH_ABANDONED, "no model for the linker's --wrap=%s", name);
  *callee = (struct resolved_callee){.name = name, .type = LLVMGlobalGetValueType(global)};
  if (LLVMIsDeclaration(global))
    callee->builtin = find_builtin(name);
  else
    callee->code = translate_function(function);
  for (unsigned i = 0; i < LLVMCountParams(global); i++)
    if (LLVMGetEnumAttributeAtIndex(global, i + 1, get_byval_kind()))
      callee->has_byval_parameter = true;
  return callee;
}

void enter_function(object_id function, const struct value *arguments, size_t argument_count) {
  const struct resolved_callee *callee = resolve_callee(function);
  if (!callee->code || LLVMCountParamTypes(callee->type) > argument_count)
    end_path(PATH_ABANDONED, "no model for a call of %s from libc", callee->name);
  push_frame(callee->code);
  for (unsigned i = 0; i < LLVMCountParamTypes(callee->type); i++) {
    const unsigned width =
        get_scalar_width(LLVMTypeOf(LLVMGetParam(program.globals.items[function], i)));
    top_frame->registers[i] =
        width < 64 && width > 0 ? make_value(arguments[i].bits, width) : arguments[i];
  }
}

/* A caller may lack the prototype, and may ignore the result, as GNAW_DEFER does. */
static bool is_compatible_call(const struct instruction *call, object_id function,
                               LLVMTypeRef type) {
  if (LLVMGetCalledFunctionType(call->original) == type) return true;
  if (LLVMIsFunctionVarArg(type) || call->list_count != LLVMCountParamTypes(type)) return false;
  for (unsigned i = 0; i < call->list_count; i++)
    if (LLVMTypeOf(LLVMGetOperand(call->original, i)) !=
        LLVMTypeOf(LLVMGetParam(program.globals.items[function], i)))
      return false;
  return call->result_count == 0 || LLVMTypeOf(call->original) == LLVMGetReturnType(type);
}

/* Returns the size of the struct that argument `index` passes by value, or 0. */
static uint64_t get_byval_size(const struct instruction *call, unsigned index) {
  LLVMAttributeRef attribute =
      LLVMGetCallSiteEnumAttribute(call->original, index + 1, get_byval_kind());
  return attribute ? LLVMABISizeOfType(program.layout, LLVMGetTypeAttributeValue(attribute)) : 0;
}

static void copy_byval_arguments(const struct instruction *call, unsigned parameter_count) {
  for (unsigned i = 0; i < parameter_count; i++) {
    const uint64_t size = get_byval_size(call, i);
    if (size == 0) continue;
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
        call->original, i + 1, LLVMGetEnumAttributeKindForName("align", 5));
    const struct value copy =
        make_pointer(allocate_local(size, alignment ? LLVMGetEnumAttributeValue(alignment) : 8), 0);
    move_memory(copy, top_frame->registers[i], size);
    top_frame->registers[i] = copy;
  }
}

static void store_variadic_arguments(const struct instruction *call, unsigned first) {
  const object_id area = allocate_local(8 * (uint64_t)(call->list_count - first), 16);
  top_frame->variadic_arguments = area;
  for (unsigned i = first, slot = 0; i < call->list_count; i++) {
    /* va_arg of an integer passes over it, and a proof has no va_arg of a double. */
    if (path.mode == MODE_PROOF &&
        LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call->original, i))) == LLVMDoubleTypeKind)
      continue;
    const struct value argument = read_operand(top_frame - 1, call->list[i]);
    if (argument.width > 64 || get_byval_size(call, i))
      end_path(PATH_ABANDONED, "no model for a variadic argument of more than 8 bytes");
    store_value(make_pointer(area, 8 * (uint64_t)slot++), argument);
  }
}

static void call_without_frame(const struct instruction *instruction,
                               const struct resolved_callee *callee) {
  static GNAW_VECTOR(struct value) arguments;
  arguments.count = 0;
  for (uint32_t i = 0; i < instruction->list_count; i++)
    GNAW_PUSH(&arguments, read_operand(top_frame, instruction->list[i]));
  const struct builtin_call call = {.name = callee->name,
                                    .arguments = arguments.items,
                                    .results = top_frame->registers + instruction->result};
  if (callee->builtin) {
    callee->builtin(&call);
    return;
  }
  if (path.mode == MODE_PROOF || callee->has_byval_parameter)
    end_path(PATH_ABANDONED, "no model for function %s", callee->name);
  call_native_function(instruction, &call);
}

void execute_call(const struct instruction *instruction) {
  const struct value target = recover_object(read_operand(top_frame, instruction->operands[0]));
  const object_id function = target.object;
  if (concretize_value(target) != get_object_address(function) || !function ||
      get_object(function)->kind != OBJECT_FUNCTION)
    end_path(PATH_FAILED, "a call through a null or invalid pointer");
  const struct resolved_callee *callee = resolve_callee(function);
  if (!is_compatible_call(instruction, function, callee->type))
    end_path(PATH_ABANDONED, "a call of %s does not match its type", callee->name);
  if (!callee->code) {
    call_without_frame(instruction, callee);
    return;
  }
  push_frame(callee->code);
  const unsigned parameter_count = LLVMCountParamTypes(callee->type);
  for (unsigned i = 0; i < parameter_count; i++)
    top_frame->registers[i] = read_operand(top_frame - 1, instruction->list[i]);
  if (callee->has_byval_parameter) copy_byval_arguments(instruction, parameter_count);
  if (LLVMIsFunctionVarArg(callee->type)) store_variadic_arguments(instruction, parameter_count);
}
