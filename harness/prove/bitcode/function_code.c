#include "prove/bitcode/function_code.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_BLOCK(block, function)                                                            \
  for (auto block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_IN_BLOCK(each, block)                                                             \
  for (auto each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
/* NOLINTEND(bugprone-macro-parentheses) */

struct translation {
  struct function_code *code;
  /* From LLVM's values to operand indices, and from its blocks to instruction indices. */
  GHashTable *registers, *mutable_registers, *block_starts;
  LLVMValueRef current;
  bool is_supported;
};

static int get_index(GHashTable *table, const void *key) {
  return GPOINTER_TO_INT(g_hash_table_lookup(table, key));
}

static bool is_call_of(LLVMValueRef instruction, const char *name_prefix) {
  return LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)) &&
         g_str_has_prefix(get_global_name(LLVMGetCalledValue(instruction)), name_prefix);
}

/* A struct in registers has one for each member. Returns 0 for void and for unsupported types. */
static unsigned count_members(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return get_scalar_width(type) > 0;
  const unsigned count = LLVMCountStructElementTypes(type);
  for (unsigned i = 0; i < count; i++)
    if (!get_scalar_width(LLVMStructGetTypeAtIndex(type, i))) return 0;
  return count <= 2 ? count : 0;
}

static unsigned get_member_width(LLVMTypeRef type, unsigned member) {
  return get_scalar_width(
      LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, member) : type);
}

static bool is_promotable(LLVMValueRef instruction) {
  if (!LLVMIsAAllocaInst(instruction)) return false;
  LLVMTypeRef type = LLVMGetAllocatedType(instruction);
  LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
  if (!get_scalar_width(type) || !count || LLVMConstIntGetZExtValue(count) != 1) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMValueRef accessed = LLVMIsALoadInst(user)    ? user
                            : LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0)
                                                     : nullptr;
    if (accessed ? accessed == instruction || LLVMTypeOf(accessed) != type
                 : !is_call_of(user, "llvm.lifetime."))
      return false;
  }
  return true;
}

static operand_index add_constant(struct translation *self, struct value value) {
  GNAW_PUSH(&self->code->constants, value);
  return -(operand_index)self->code->constants.count;
}

static operand_index get_member_operand(struct translation *self, LLVMValueRef operand,
                                        unsigned member) {
  if (g_hash_table_contains(self->registers, operand))
    return get_index(self->registers, operand) + (operand_index)member;
  struct value value = {};
  if (LLVMIsAConstant(operand) && LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMStructTypeKind)
    operand = LLVMGetAggregateElement(operand, member);
  self->is_supported &= LLVMIsAConstant(operand) && evaluate_constant(operand, &value);
  return add_constant(self, value);
}

static operand_index get_scalar_operand(struct translation *self, LLVMValueRef operand) {
  self->is_supported &= get_scalar_width(LLVMTypeOf(operand)) > 0;
  return get_member_operand(self, operand, 0);
}

static operand_index get_operand(struct translation *self, unsigned index) {
  return get_scalar_operand(self, LLVMGetOperand(self->current, index));
}

static operand_index emit(struct translation *self, struct instruction instruction) {
  instruction.original = self->current;
  instruction.has_location = LLVMGetDebugLocLine(self->current) > 0;
  if (instruction.opcode < OPCODE_CALL) instruction.result_count = 1;
  GNAW_PUSH(&self->code->instructions, instruction);
  return instruction.result;
}

static void emit_move(struct translation *self, operand_index result, operand_index operand) {
  emit(self, (struct instruction){.opcode = OPCODE_MOVE, .result = result, .operands = {operand}});
}

static void emit_clear(struct translation *self, LLVMValueRef variable) {
  LLVMTypeRef type =
      LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable) : LLVMTypeOf(variable);
  emit_move(self, get_index(self->mutable_registers, variable),
            add_constant(self, make_undefined_value(get_scalar_width(type))));
}

/* Emits an instruction of 64 bits that writes a new register. */
static operand_index emit_address_step(struct translation *self, enum operation operation,
                                       operand_index a, operand_index b) {
  return emit(self, (struct instruction){.opcode = operation == OP_SIGN_EXTEND ? OPCODE_RESIZE
                                                                               : OPCODE_BINARY,
                                         .operation = operation,
                                         .width = 64,
                                         .result = self->code->register_count++,
                                         .operands = {a, b}});
}

static operand_index emit_offset(struct translation *self, operand_index base, uint64_t offset) {
  return offset ? emit_address_step(self, OP_ADD, base, add_constant(self, make_value(offset, 64)))
                : base;
}

static void translate_gep(struct translation *self, operand_index result) {
  operand_index address = get_operand(self, 0);
  LLVMTypeRef type = nullptr;
  uint64_t offset = 0;
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(self->current); i++) {
    const uint64_t scale = step_into_element(self->current, i, &type, &offset);
    LLVMValueRef operand = LLVMGetOperand(self->current, i);
    const unsigned width = get_scalar_width(LLVMTypeOf(operand));
    if (LLVMIsAConstantInt(operand) && width > 0 && width <= 64) {
      offset += scale * (uint64_t)LLVMConstIntGetSExtValue(operand);
      continue;
    }
    operand_index index = get_operand(self, i);
    if (width != 64) index = emit_address_step(self, OP_SIGN_EXTEND, index, 0);
    if (scale != 1)
      index = emit_address_step(self, OP_MUL, index, add_constant(self, make_value(scale, 64)));
    address = emit_address_step(self, OP_ADD, address, index);
  }
  emit_move(self, result, emit_offset(self, address, offset));
}

static void translate_access(struct translation *self, bool is_store, operand_index result) {
  LLVMValueRef accessed = is_store ? LLVMGetOperand(self->current, 0) : self->current;
  LLVMValueRef pointer = LLVMGetOperand(self->current, is_store);
  if (LLVMIsAAllocaInst(pointer) && g_hash_table_contains(self->mutable_registers, pointer)) {
    const operand_index variable = get_index(self->mutable_registers, pointer);
    emit_move(self, is_store ? variable : result, is_store ? get_operand(self, 0) : variable);
    return;
  }
  LLVMTypeRef type = LLVMTypeOf(accessed);
  self->is_supported &= count_members(type) > 0;
  for (unsigned i = 0; i < count_members(type); i++) {
    const operand_index address = emit_offset(self, get_operand(self, is_store),
                                              i ? LLVMOffsetOfElement(program.layout, type, i) : 0);
    emit(self,
         (struct instruction){
             .opcode = is_store ? OPCODE_STORE : OPCODE_LOAD,
             .width = (uint8_t)get_member_width(type, i),
             .result = result + (operand_index)i,
             .operands = {is_store ? get_member_operand(self, accessed, i) : address, address}});
  }
}

static void translate_call(struct translation *self, operand_index result) {
  LLVMValueRef call = self->current;
  if (is_call_of(call, "llvm.lifetime.") &&
      g_hash_table_contains(self->mutable_registers, LLVMGetOperand(call, 0))) {
    emit_clear(self, LLVMGetOperand(call, 0));
    return;
  }
  const unsigned count = LLVMGetNumArgOperands(call);
  const unsigned result_count = count_members(LLVMTypeOf(call));
  operand_index *arguments = gnaw_allocate(count, sizeof *arguments);
  for (unsigned i = 0; i < count; i++) arguments[i] = get_operand(self, i);
  emit(self, (struct instruction){
                 .opcode = OPCODE_CALL,
                 .width = (uint8_t)(result_count ? get_member_width(LLVMTypeOf(call), 0) : 0),
                 .result_count = (uint8_t)result_count,
                 .result = result,
                 .operands = {get_scalar_operand(self, LLVMGetCalledValue(call))},
                 .list_count = count,
                 .list = arguments});
}

static bool is_trap_block(LLVMBasicBlockRef block) {
  return is_call_of(LLVMGetFirstInstruction(block), "llvm.ubsantrap");
}

/* Each predecessor writes the mutable register of a phi, which the phi then copies. */
static void emit_phi_inputs(struct translation *self, LLVMBasicBlockRef successor) {
  for (auto phi = LLVMGetFirstInstruction(successor); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      if (LLVMGetIncomingBlock(phi, i) == LLVMGetInstructionParent(self->current))
        emit_move(self, get_index(self->mutable_registers, phi),
                  get_scalar_operand(self, LLVMGetIncomingValue(phi, i)));
}

static void translate_jump(struct translation *self) {
  LLVMValueRef jump = self->current;
  const unsigned count = LLVMGetNumSuccessors(jump);
  struct instruction instruction = {.opcode = OPCODE_JUMP, .target_count = 1};
  for (unsigned i = 0; i < count; i++) emit_phi_inputs(self, LLVMGetSuccessor(jump, i));
  if (LLVMIsASwitchInst(jump)) {
    operand_index *cases = gnaw_allocate(count, sizeof *cases);
    for (unsigned i = 1; i < count; i++)
      cases[i - 1] = get_scalar_operand(self, LLVMGetSwitchCaseValue(jump, i));
    instruction = (struct instruction){.opcode = OPCODE_SWITCH,
                                       .operands = {get_operand(self, 0)},
                                       .list_count = count - 1,
                                       .target_count = count,
                                       .list = cases};
  } else if (count == 2) {
    const operand_index condition = get_scalar_operand(self, LLVMGetCondition(jump));
    if (is_trap_block(LLVMGetSuccessor(jump, 1)))
      emit(self, (struct instruction){.opcode = OPCODE_CHECK, .operands = {condition}});
    else
      instruction =
          (struct instruction){.opcode = OPCODE_BRANCH, .operands = {condition}, .target_count = 2};
  }
  emit(self, instruction);
}

static void translate_return(struct translation *self) {
  LLVMValueRef returned =
      LLVMGetNumOperands(self->current) ? LLVMGetOperand(self->current, 0) : nullptr;
  const unsigned count = returned ? count_members(LLVMTypeOf(returned)) : 0;
  self->is_supported &= !returned || count > 0;
  operand_index *values = gnaw_allocate(count, sizeof *values);
  for (unsigned i = 0; i < count; i++) values[i] = get_member_operand(self, returned, i);
  emit(self, (struct instruction){.opcode = OPCODE_RETURN, .list_count = count, .list = values});
}

static void translate_comparison(struct translation *self, struct instruction instruction) {
  const LLVMIntPredicate predicate = LLVMGetICmpPredicate(self->current);
  /* From LLVMIntUGT, the order is >, >=, <, <=, first unsigned and then signed. */
  const unsigned order = (unsigned)(predicate - LLVMIntUGT) % 4;
  const bool is_equality = predicate < LLVMIntUGT;
  const bool is_swapped = !is_equality && (order == 0 || order == 3);
  instruction.opcode = OPCODE_BINARY;
  instruction.operation = is_equality              ? OP_EQUAL
                          : predicate < LLVMIntSGT ? OP_UNSIGNED_LESS
                                                   : OP_SIGNED_LESS;
  instruction.flags = (is_equality ? predicate == LLVMIntNE : order % 2) ? FLAG_NEGATED : 0;
  instruction.operands[0] = get_operand(self, is_swapped);
  instruction.operands[1] = get_operand(self, !is_swapped);
  emit(self, instruction);
}

/* Returns OP_CONSTANT if `opcode` is not a binary operation on integers. */
static enum operation get_binary_operation(LLVMOpcode opcode) {
  static const enum operation operations[] = {
      [LLVMAdd] = OP_ADD,   [LLVMSub] = OP_SUB,   [LLVMMul] = OP_MUL,   [LLVMUDiv] = OP_UDIV,
      [LLVMSDiv] = OP_SDIV, [LLVMURem] = OP_UREM, [LLVMSRem] = OP_SREM, [LLVMShl] = OP_SHL,
      [LLVMLShr] = OP_LSHR, [LLVMAShr] = OP_ASHR, [LLVMAnd] = OP_AND,   [LLVMOr] = OP_OR,
      [LLVMXor] = OP_XOR};
  return opcode < GNAW_ARRAY_LENGTH(operations) ? operations[opcode] : OP_CONSTANT;
}

/* Translates an instruction whose operands are used as they are. */
static void translate_computation(struct translation *self, struct instruction instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(self->current);
  instruction.operation = get_binary_operation(opcode);
  switch (opcode) {
  case LLVMZExt:
  case LLVMSExt:
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMBitCast:
    instruction.opcode = OPCODE_RESIZE;
    instruction.operation = opcode == LLVMSExt ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
    break;
  case LLVMSelect: instruction.opcode = OPCODE_SELECT; break;
  case LLVMFNeg:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFCmp:
  case LLVMFPToUI:
  case LLVMFPToSI:
  case LLVMUIToFP:
  case LLVMSIToFP:
  case LLVMFPTrunc:
  case LLVMFPExt: instruction.opcode = OPCODE_FLOAT; break;
  default:
    instruction.opcode = OPCODE_BINARY;
    self->is_supported &= instruction.operation != OP_CONSTANT;
    if (instruction.operation >= OP_ADD && instruction.operation <= OP_MUL)
      instruction.flags = (uint8_t)((LLVMGetNSW(self->current) ? FLAG_NO_SIGNED_WRAP : 0) |
                                    (LLVMGetNUW(self->current) ? FLAG_NO_UNSIGNED_WRAP : 0));
  }
  for (int i = 0; self->is_supported && i < LLVMGetNumOperands(self->current); i++)
    instruction.operands[i] = get_operand(self, (unsigned)i);
  emit(self, instruction);
}

static void translate_allocation(struct translation *self, struct instruction instruction) {
  const uint64_t size = LLVMABISizeOfType(program.layout, LLVMGetAllocatedType(self->current));
  instruction.opcode = OPCODE_ALLOCATE;
  instruction.operands[0] = get_operand(self, 0);
  instruction.operands[1] = add_constant(self, make_value(size, 64));
  instruction.operands[2] = add_constant(self, make_value(LLVMGetAlignment(self->current), 64));
  emit(self, instruction);
}

static void translate_instruction(struct translation *self) {
  LLVMValueRef current = self->current;
  LLVMTypeRef type = LLVMTypeOf(current);
  const operand_index result = get_index(self->registers, current);
  const struct instruction instruction = {.width = (uint8_t)get_scalar_width(type),
                                          .result = result};
  self->is_supported = count_members(type) > 0 || LLVMGetTypeKind(type) == LLVMVoidTypeKind;
  if (!self->is_supported) return;
  switch (LLVMGetInstructionOpcode(current)) {
  case LLVMAlloca:
    if (g_hash_table_contains(self->mutable_registers, current))
      emit_clear(self, current);
    else
      translate_allocation(self, instruction);
    break;
  case LLVMPHI:
    self->is_supported = instruction.width > 0;
    emit_move(self, result, get_index(self->mutable_registers, current));
    emit_clear(self, current);
    break;
  case LLVMLoad: translate_access(self, false, result); break;
  case LLVMStore: translate_access(self, true, result); break;
  case LLVMGetElementPtr: translate_gep(self, result); break;
  case LLVMCall: translate_call(self, result); break;
  case LLVMBr:
  case LLVMSwitch: translate_jump(self); break;
  case LLVMRet: translate_return(self); break;
  case LLVMUnreachable: emit(self, (struct instruction){.opcode = OPCODE_UNREACHABLE}); break;
  case LLVMICmp: translate_comparison(self, instruction); break;
  case LLVMExtractValue:
    self->is_supported = count_members(LLVMTypeOf(LLVMGetOperand(current, 0))) > 0;
    emit_move(self, result,
              get_member_operand(self, LLVMGetOperand(current, 0), LLVMGetIndices(current)[0]));
    break;
  case LLVMInsertValue:
    for (unsigned i = 0; i < count_members(type); i++)
      emit_move(self, result + (operand_index)i,
                i == LLVMGetIndices(current)[0]
                    ? get_operand(self, 1)
                    : get_member_operand(self, LLVMGetOperand(current, 0), i));
    break;
  default: self->is_supported = instruction.width > 0; translate_computation(self, instruction);
  }
}

static void add_registers(struct translation *self, GHashTable *table, LLVMValueRef value,
                          unsigned count) {
  g_hash_table_insert(table, value, GINT_TO_POINTER(self->code->register_count));
  self->code->register_count += (operand_index)count;
}

static void assign_registers(struct translation *self, LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    add_registers(self, self->registers, LLVMGetParam(function, i), 1);
  FOR_EACH_BLOCK(block, function) FOR_EACH_IN_BLOCK(each, block) {
    if (!LLVMIsAPHINode(each) && !is_promotable(each)) continue;
    add_registers(self, self->mutable_registers, each, 1);
    self->current = each;
    if (LLVMIsAPHINode(each) && get_scalar_width(LLVMTypeOf(each))) emit_clear(self, each);
  }
  self->code->mutable_end = self->code->register_count;
  FOR_EACH_BLOCK(block, function) FOR_EACH_IN_BLOCK(each, block) {
    add_registers(self, self->registers, each, count_members(LLVMTypeOf(each)));
  }
}

static void resolve_targets(const struct translation *self, struct instruction *instruction) {
  static uint32_t next_edge = 1;
  if (instruction->target_count == 0) return;
  instruction->targets = gnaw_allocate(instruction->target_count, sizeof(uint32_t));
  for (unsigned i = 0; i < instruction->target_count; i++)
    instruction->targets[i] =
        (uint32_t)get_index(self->block_starts, LLVMGetSuccessor(instruction->original, i));
  if (instruction->target_count == 1 || !instruction->has_location) return;
  instruction->first_edge = next_edge;
  next_edge += instruction->target_count;
}

const struct function_code *translate_function(object_id function) {
  struct function_code *code = gnaw_allocate(1, sizeof *code);
  code->function = function;
  g_autoptr(GHashTable) registers = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GHashTable) mutable_registers = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GHashTable) block_starts = g_hash_table_new(nullptr, nullptr);
  struct translation self = {.code = code,
                             .registers = registers,
                             .mutable_registers = mutable_registers,
                             .block_starts = block_starts};
  assign_registers(&self, program.globals.items[function]);
  FOR_EACH_BLOCK(block, program.globals.items[function]) {
    g_hash_table_insert(block_starts, block, GSIZE_TO_POINTER(code->instructions.count));
    /* A trap of UBSan becomes a check that fails. */
    const bool is_trap = is_trap_block(block);
    FOR_EACH_IN_BLOCK(each, block) {
      const size_t start = code->instructions.count;
      self.current = each;
      if (!is_trap) translate_instruction(&self);
      if (!is_trap && self.is_supported) continue;
      code->instructions.count = start;
      if (is_trap)
        emit(&self, (struct instruction){.opcode = OPCODE_CHECK,
                                         .operands = {add_constant(&self, make_value(0, 1))}});
      else
        emit(&self, (struct instruction){.opcode = OPCODE_UNSUPPORTED});
      break;
    }
  }
  FOR_EACH(instruction, code->instructions) resolve_targets(&self, instruction);
  return code;
}
