#include "campaign/explain/control_flow.h"

#include "base/random.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* From the end of a call to the test of its result. */
constexpr size_t MAX_RESULT_TEST_DISTANCE = 24;

struct graph_instruction {
  struct gnaw_instruction code;
  const struct gnaw_code_symbol *symbol; /* to which it refers, or nullptr */
  enum gnaw_callee_role role;            /* of the function that it calls */
  uintptr_t table;                       /* of an indirect jump, or 0 */
  bool has_absolute_table;               /* of addresses, and not of 32-bit offsets from itself */
  bool starts_block;
};

struct graph_builder {
  struct gnaw_control_flow *graph;
  /* Of the current function. */
  const struct gnaw_code_symbol *function;
  const struct gnaw_code_module *module;
  GNAW_VECTOR(struct graph_instruction) instructions;
  GNAW_VECTOR(uintptr_t) references;
  struct gnaw_hash_map loaded_addresses, called_addresses; /* sets */
};

static bool is_call(const struct gnaw_instruction *code) {
  return code->kind == GNAW_OP_CALL || code->kind == GNAW_OP_INDIRECT_CALL;
}

static bool is_jump(const struct gnaw_instruction *code) {
  return code->kind == GNAW_OP_JUMP || code->kind == GNAW_OP_CONDITIONAL_JUMP;
}

static void decode_function(struct graph_builder *builder, const struct gnaw_code_symbol *symbol) {
  const struct gnaw_code_symbols *symbols = &builder->graph->symbols;
  builder->function = symbol;
  builder->module = &symbols->modules.items[symbol->module];
  builder->instructions.count = 0;
  struct gnaw_slice code = gnaw_get_section_bytes(&builder->module->text, symbol->address);
  code.size = GNAW_MIN(code.size, symbol->size);
  struct graph_instruction next = {};
  for (size_t offset = 0; offset < code.size; offset += next.code.size) {
    struct gnaw_slice rest = {code.data + offset, code.size - offset};
    if (!gnaw_decode_instruction(rest, symbol->address + offset, &next.code)) break;
    next.symbol = gnaw_find_referenced_symbol(symbols, builder->module, &next.code);
    next.role = next.symbol && is_call(&next.code) ? next.symbol->role : GNAW_CALLEE_ORDINARY;
    GNAW_PUSH(&builder->instructions, next);
  }
}

static bool counts_edge(const struct graph_builder *builder, const struct graph_instruction *step) {
  return step->role == GNAW_CALLEE_BLOCK_HOOK ||
         (step->code.kind == GNAW_OP_WRITE_BYTE &&
          gnaw_get_section_bytes(&builder->module->counters, step->code.target).data);
}

/* Returns whether the current function is instrumented, and sets whether it may return. */
static bool inspect_function(const struct graph_builder *builder, bool *may_return) {
  const struct gnaw_code_symbol *function = builder->function;
  bool is_instrumented = false;
  *may_return = false;
  for (size_t i = 0; i < builder->instructions.count; i++) {
    const struct gnaw_instruction *code = &builder->instructions.items[i].code;
    is_instrumented |= counts_edge(builder, &builder->instructions.items[i]);
    *may_return |= code->kind == GNAW_OP_RETURN || code->kind == GNAW_OP_INDIRECT_JUMP ||
                   (is_jump(code) && code->target - function->address >= function->size);
  }
  return is_instrumented;
}

static int compare_instruction_address(const void *key, const void *element) {
  uintptr_t address = *(const uintptr_t *)key;
  const struct graph_instruction *step = element;
  return address < step->code.address ? -1 : address > step->code.address;
}

static struct graph_instruction *find_instruction(const struct graph_builder *builder,
                                                  uintptr_t address) {
  return bsearch(&address, builder->instructions.items, builder->instructions.count,
                 sizeof(struct graph_instruction), compare_instruction_address);
}

/* Returns the target of entry `index` of the table of `jump`, or nullptr past its end. Nothing
 * records a table's length, so it ends before other data that the function loads, or before an
 * entry that is no instruction of the function. */
static struct graph_instruction *get_table_target(const struct graph_builder *builder,
                                                  const struct graph_instruction *jump,
                                                  size_t index) {
  size_t entry_size = jump->has_absolute_table ? 8 : 4;
  uintptr_t entry = jump->table + index * entry_size;
  struct gnaw_slice bytes = gnaw_get_section_bytes(&builder->module->read_only_data, entry);
  if (bytes.size < entry_size ||
      (index > 0 && gnaw_get_map_value(&builder->loaded_addresses, gnaw_mix_bits(entry))))
    return nullptr;
  return find_instruction(builder, entry_size == 8
                                       ? (uintptr_t)gnaw_load64(bytes.data)
                                       : jump->table + (uintptr_t)(int32_t)gnaw_load32(bytes.data));
}

/* In position-dependent code, a table's address is in the jump or in the load of its entry.
 * Otherwise it is in the base register of that load or, at -O0, it is the last address that was
 * loaded. */
static void find_jump_tables(struct graph_builder *builder) {
  uintptr_t registers[16] = {}, table = 0;
  bool is_absolute = false;
  gnaw_clear_hash_map(&builder->loaded_addresses);
  for (size_t i = 0; i < builder->instructions.count; i++) {
    struct graph_instruction *step = &builder->instructions.items[i];
    const struct gnaw_instruction *code = &step->code;
    bool is_read_only = gnaw_get_section_bytes(&builder->module->read_only_data, code->target).data;
    if (is_read_only)
      gnaw_set_map_value(&builder->loaded_addresses, gnaw_mix_bits(code->target), 1);
    if (code->kind == GNAW_OP_LOAD_ADDRESS && is_read_only)
      table = registers[code->register_number] = code->target;
    if (code->kind == GNAW_OP_LOAD_TABLE_ENTRY) table = registers[code->register_number];
    if ((code->kind == GNAW_OP_LOAD_TABLE_ENTRY || code->kind == GNAW_OP_INDIRECT_JUMP) &&
        is_read_only) {
      table = code->target;
      is_absolute = true;
    }
    if (code->kind == GNAW_OP_INDIRECT_JUMP) {
      step->table = table;
      step->has_absolute_table = is_absolute;
    }
    if (!is_call(code) && code->kind != GNAW_OP_INDIRECT_JUMP) continue;
    table = 0;
    is_absolute = false;
  }
}

static bool ends_block(const struct graph_instruction *step) {
  enum gnaw_instruction_kind kind = step->code.kind;
  return is_jump(&step->code) || kind == GNAW_OP_INDIRECT_JUMP || kind == GNAW_OP_RETURN ||
         kind == GNAW_OP_TRAP || step->role >= GNAW_CALLEE_FAILURE_REPORT;
}

static void mark_block_starts(const struct graph_builder *builder) {
  struct graph_instruction *steps = builder->instructions.items, *target;
  for (size_t i = 0; i < builder->instructions.count; i++) {
    steps[i].starts_block |= i == 0 || ends_block(&steps[i - 1]) || counts_edge(builder, &steps[i]);
    if (is_jump(&steps[i].code) && (target = find_instruction(builder, steps[i].code.target)))
      target->starts_block = true;
    for (size_t k = 0; (target = get_table_target(builder, &steps[i], k)); k++)
      target->starts_block = true;
  }
}

static uint32_t add_edge(const struct graph_builder *builder, const struct gnaw_instruction *code) {
  const struct gnaw_edge_observer *edges = &builder->graph->edges;
  for (const struct gnaw_counter_module *module = edges->modules;
       module < edges->modules + edges->module_count; module++)
    if (code->target - (uintptr_t)module->counters < module->edge_count)
      return module->first_edge + (uint32_t)(code->target - (uintptr_t)module->counters);
  struct gnaw_hash_map *numbers = &gnaw_process_observers.blocks.numbers;
  gnaw_set_map_value(numbers, gnaw_mix_bits(code->address + code->size), numbers->count + 1);
  return edges->edge_count + (uint32_t)numbers->count - 1;
}

/* Returns the string at `address` if it looks like a keyword, and not like a message. */
static const char *find_keyword(const struct gnaw_code_module *module, uintptr_t address) {
  struct gnaw_slice bytes = gnaw_get_section_bytes(&module->read_only_data, address);
  size_t size = 0, max_size = GNAW_MIN(bytes.size, GNAW_MAX_OPERAND_SIZE);
  while (size < max_size && bytes.data[size] > ' ' && bytes.data[size] <= '~' &&
         bytes.data[size] != '%')
    size++;
  return size >= 2 && size < max_size && !bytes.data[size] ? (const char *)bytes.data : nullptr;
}

static const char *find_compared_literal(const struct graph_builder *builder,
                                         const struct graph_instruction *first,
                                         const struct graph_instruction *last) {
  const struct graph_instruction *step = last;
  while (step > first && !(is_call(&step->code) && step->role == GNAW_CALLEE_ORDINARY)) step--;
  if (!is_call(&step->code) || (step->symbol && gnaw_has_prefix(step->symbol->name, "gnaw_")) ||
      last->code.address > step->code.address + step->code.size + MAX_RESULT_TEST_DISTANCE)
    return nullptr;
  const char *literal = nullptr;
  for (; !literal && step > first && !is_call(&step[-1].code); step--)
    if (step[-1].code.kind == GNAW_OP_LOAD_ADDRESS)
      literal = find_keyword(builder->module, step[-1].code.target);
  return literal;
}

/* Links hold addresses until resolve_links. */
static void add_successors(const struct graph_builder *builder, struct gnaw_basic_block *block,
                           const struct graph_instruction *last) {
  struct gnaw_control_flow *graph = builder->graph;
  const struct gnaw_instruction *code = &last->code;
  bool is_last_block = last == &builder->instructions.items[builder->instructions.count - 1];
  if ((!ends_block(last) || code->kind == GNAW_OP_CONDITIONAL_JUMP) && !is_last_block)
    GNAW_PUSH(&graph->links, block->end);
  if (is_jump(code)) GNAW_PUSH(&graph->links, last->symbol ? last->symbol->address : code->target);
  const struct graph_instruction *target;
  for (size_t i = 0; (target = get_table_target(builder, last, i)); i++)
    GNAW_PUSH(&graph->links, target->code.address);
  block->successor_count = (uint32_t)graph->links.count - block->first_link;
  block->is_branch = block->successor_count > 1;
  block->is_exit = block->successor_count == 0 && !block->is_failure_path;
}

static void add_block(struct graph_builder *builder, const struct graph_instruction *first,
                      const struct graph_instruction *last) {
  struct gnaw_control_flow *graph = builder->graph;
  struct gnaw_basic_block block = {
      .start = first->code.address,
      .last_instruction = last->code.address,
      .end = last->code.address + last->code.size,
      .compared_literal = find_compared_literal(builder, first, last),
      .function = (uint32_t)graph->functions.count,
      .edge = counts_edge(builder, first) ? add_edge(builder, &first->code) : GNAW_NOT_IN_GRAPH,
      .first_link = (uint32_t)graph->links.count};
  builder->references.count = 0;
  for (const struct graph_instruction *step = first; step <= last; step++) {
    block.has_call |= is_call(&step->code);
    block.has_comparison |= step->role == GNAW_CALLEE_COMPARISON_HOOK;
    block.has_switch |= step->role == GNAW_CALLEE_SWITCH_HOOK;
    block.begins_check |= step->role == GNAW_CALLEE_CHECK_RECORDER;
    block.ends_check |= step->role == GNAW_CALLEE_CHECK_COMPARISON && !block.begins_check;
    if (!step->symbol || step->symbol == builder->function) continue;
    if (step->code.kind != GNAW_OP_LOAD_ADDRESS)
      gnaw_set_map_value(&builder->called_addresses, gnaw_mix_bits(step->symbol->address), 1);
    if (step->role == GNAW_CALLEE_ORDINARY || step->role == GNAW_CALLEE_NO_RETURN)
      GNAW_PUSH(&builder->references, step->symbol->address);
  }
  block.is_failure_path = last->role == GNAW_CALLEE_FAILURE_REPORT;
  add_successors(builder, &block, last);
  for (size_t i = 0; i < builder->references.count; i++)
    GNAW_PUSH(&graph->links, builder->references.items[i]);
  block.link_count = (uint32_t)graph->links.count - block.first_link;
  graph->has_comparisons |= block.has_comparison || block.has_switch;
  GNAW_PUSH(&graph->blocks, block);
}

static void add_function(struct graph_builder *builder, const struct gnaw_code_symbol *symbol) {
  struct gnaw_control_flow *graph = builder->graph;
  decode_function(builder, symbol);
  find_jump_tables(builder);
  mark_block_starts(builder);
  const struct graph_instruction *steps = builder->instructions.items;
  uint32_t first_block = (uint32_t)graph->blocks.count;
  for (size_t first = 0, end = 1; end <= builder->instructions.count; end++) {
    if (end < builder->instructions.count && !steps[end].starts_block) continue;
    add_block(builder, &steps[first], &steps[end - 1]);
    first = end;
  }
  GNAW_PUSH(&graph->functions, (struct gnaw_graph_function){
                                   .symbol = symbol,
                                   .first_block = first_block,
                                   .block_count = (uint32_t)graph->blocks.count - first_block});
}

static int compare_block_address(const void *key, const void *element) {
  uintptr_t address = *(const uintptr_t *)key;
  const struct gnaw_basic_block *block = element;
  return address < block->start ? -1 : address >= block->end;
}

/* What precedes a certain failure, as in GNAW_CHECK(false), is code that the user means to reach.
 */
static bool runs_user_code(const struct gnaw_control_flow *graph,
                           const struct gnaw_basic_block *block) {
  for (uint32_t i = block->successor_count; i < block->link_count; i++)
    if (gnaw_get_block_link(graph, block, i) != GNAW_NOT_IN_GRAPH) return true;
  return block->begins_check;
}

static void resolve_links(struct gnaw_control_flow *graph) {
  struct gnaw_basic_block *blocks = graph->blocks.items;
  for (size_t i = 0; i < graph->links.count; i++) {
    const struct gnaw_basic_block *target = bsearch(
        &graph->links.items[i], blocks, graph->blocks.count, sizeof *blocks, compare_block_address);
    graph->links.items[i] = target ? (uintptr_t)(target - blocks) : GNAW_NOT_IN_GRAPH;
  }
  /* Compilers put failure paths late, so one backward pass finds nearly all that lead to them. */
  for (size_t i = graph->blocks.count; i-- > 0;) {
    uint32_t failure_count = 0;
    for (uint32_t k = 0; k < blocks[i].successor_count; k++) {
      uint32_t successor = gnaw_get_block_link(graph, &blocks[i], k);
      blocks[i].is_exit |= successor == GNAW_NOT_IN_GRAPH;
      failure_count += successor != GNAW_NOT_IN_GRAPH && blocks[successor].is_failure_path;
    }
    blocks[i].is_failure_path |= failure_count > 0 && failure_count == blocks[i].successor_count;
    blocks[i].is_failure_path &= !runs_user_code(graph, &blocks[i]);
  }
}

/* The inline functions of gnaw's headers are compiled with the user's flags. */
static bool is_gnaw_function(const char *name) {
  return (gnaw_has_prefix(name, "gnaw_") && !gnaw_has_prefix(name, "gnaw_property_")) ||
         gnaw_has_prefix(name, "_ZN5gnaw_");
}

static void add_functions(struct gnaw_control_flow *graph) {
  struct graph_builder builder = {.graph = graph};
  GNAW_VECTOR(const struct gnaw_code_symbol *) instrumented = {};
  /* The first pass finds the functions that do not return, whose calls end a block. */
  for (size_t i = 0; i < graph->symbols.function_count; i++) {
    struct gnaw_code_symbol *symbol = &graph->symbols.list.items[i];
    bool may_return;
    if (is_gnaw_function(symbol->name)) continue;
    decode_function(&builder, symbol);
    if (!inspect_function(&builder, &may_return)) continue;
    if (!may_return && !symbol->role) symbol->role = GNAW_CALLEE_NO_RETURN;
    GNAW_PUSH(&instrumented, symbol);
  }
  for (size_t i = 0; i < instrumented.count; i++) add_function(&builder, instrumented.items[i]);
  for (size_t i = 0; i < graph->functions.count; i++) {
    struct gnaw_graph_function *function = &graph->functions.items[i];
    function->is_called =
        gnaw_get_map_value(&builder.called_addresses, gnaw_mix_bits(function->symbol->address));
  }
  free(instrumented.items);
  free(builder.instructions.items);
  free(builder.references.items);
  gnaw_free_hash_map(&builder.loaded_addresses);
  gnaw_free_hash_map(&builder.called_addresses);
}

struct gnaw_control_flow *gnaw_create_control_flow(void) {
  struct gnaw_control_flow *graph = gnaw_allocate(1, sizeof *graph);
  gnaw_load_code_symbols(&graph->symbols);
  for (size_t i = 0; i < graph->symbols.modules.count; i++) {
    const struct gnaw_elf_section *counters = &graph->symbols.modules.items[i].counters;
    gnaw_add_counter_module(&graph->edges, (const uint8_t *)counters->address, counters->bytes.size,
                            nullptr);
  }
  if (GNAW_CAN_DECODE_MACHINE_CODE) add_functions(graph);
  resolve_links(graph);
  struct gnaw_block_observer *blocks = &gnaw_process_observers.blocks;
  if (blocks->numbers.count > 0) blocks->counters = gnaw_allocate(blocks->numbers.count, 1);
  gnaw_add_counter_module(&graph->edges, blocks->counters, blocks->numbers.count, nullptr);
  graph->edge_functions = gnaw_allocate(graph->edges.edge_count, sizeof(uint32_t));
  memset(graph->edge_functions, 0xff, graph->edges.edge_count * sizeof(uint32_t));
  for (size_t i = 0; i < graph->blocks.count; i++)
    if (graph->blocks.items[i].edge != GNAW_NOT_IN_GRAPH)
      graph->edge_functions[graph->blocks.items[i].edge] = graph->blocks.items[i].function;
  return graph;
}

void gnaw_free_control_flow(struct gnaw_control_flow *graph) {
  struct gnaw_block_observer blocks = gnaw_process_observers.blocks;
  gnaw_process_observers.blocks = (struct gnaw_block_observer){};
  gnaw_free_hash_map(&blocks.numbers);
  gnaw_free_code_symbols(&graph->symbols);
  void *arrays[] = {blocks.counters,    graph->functions.items, graph->blocks.items,
                    graph->links.items, graph->edge_functions,  graph};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(arrays); i++) free(arrays[i]);
}
