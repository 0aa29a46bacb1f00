#include "campaign/explain/locations.h"

#include "base/random.h"
#include "base/text.h"
#include "crash/symbolizer.h"
#include "report/source_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Symbolizing is slow, so in a run with more blocks than this the later branches have no coverage
 * of their neighboring lines. */
constexpr size_t MAX_ANNOTATED_BLOCKS = 30000;
constexpr size_t MAX_ANNOTATED_FUNCTION_BLOCKS = 6000;

struct block_coverage_mark {
  uint32_t block;
  bool is_executed;
};

struct gnaw_location_request {
  uint32_t block;
  struct gnaw_function_report *function; /* or else the branch `branch_index` of `explanation` */
  struct gnaw_explanation *explanation;
  size_t branch_index;
  GNAW_VECTOR(struct block_coverage_mark) marks; /* of the blocks of the branch's function */
};

/* The lines of run-time addresses. */
struct line_table {
  const struct gnaw_control_flow *graph;
  struct gnaw_source_lines source;
  struct gnaw_hash_map numbers; /* from an address to the index of its first line, plus 1 */
};

void gnaw_request_branch_location(struct gnaw_location_requests *requests,
                                  const struct gnaw_block_coverage *coverage, uint32_t block,
                                  struct gnaw_explanation *explanation) {
  const struct gnaw_basic_block *blocks = coverage->graph->blocks.items;
  const struct gnaw_graph_function *function =
      &coverage->graph->functions.items[blocks[block].function];
  struct gnaw_location_request request = {
      .block = block, .explanation = explanation, .branch_index = explanation->branches.count - 1};
  if (function->block_count <= MAX_ANNOTATED_FUNCTION_BLOCKS &&
      requests->annotated_block_count < MAX_ANNOTATED_BLOCKS)
    for (uint32_t i = function->first_block; i < function->first_block + function->block_count; i++)
      if (!blocks[i].is_failure_path && (blocks[i].edge != GNAW_NOT_IN_GRAPH ||
                                         blocks[i].has_call || gnaw_is_block_executed(coverage, i)))
        GNAW_PUSH(&request.marks,
                  (struct block_coverage_mark){i, gnaw_is_block_executed(coverage, i)});
  requests->annotated_block_count += request.marks.count;
  GNAW_PUSH(&requests->list, request);
}

void gnaw_request_function_location(struct gnaw_location_requests *requests, uint32_t block,
                                    struct gnaw_function_report *function) {
  GNAW_PUSH(&requests->list, (struct gnaw_location_request){.block = block, .function = function});
}

static const struct gnaw_code_symbol *get_block_symbol(const struct gnaw_control_flow *graph,
                                                       uint32_t block) {
  return graph->functions.items[graph->blocks.items[block].function].symbol;
}

typedef GNAW_VECTOR(uintptr_t) address_list;

static void add_block_addresses(address_list *addresses, struct gnaw_hash_map *added_blocks,
                                const struct gnaw_control_flow *graph, uint32_t index) {
  const struct gnaw_basic_block *block = &graph->blocks.items[index];
  uintptr_t load_bias =
      graph->symbols.modules.items[get_block_symbol(graph, index)->module].load_bias;
  if (gnaw_get_map_value(added_blocks, gnaw_mix_bits(index))) return;
  gnaw_set_map_value(added_blocks, gnaw_mix_bits(index), true);
  GNAW_PUSH(addresses, block->start - load_bias);
  if (block->last_instruction != block->start)
    GNAW_PUSH(addresses, block->last_instruction - load_bias);
}

static void symbolize_requests(struct line_table *table,
                               const struct gnaw_location_requests *requests,
                               uint32_t module_index) {
  const struct gnaw_code_module *module = &table->graph->symbols.modules.items[module_index];
  address_list addresses = {};
  struct gnaw_hash_map added_blocks = {};
  for (size_t i = 0; i < requests->list.count; i++) {
    const struct gnaw_location_request *request = &requests->list.items[i];
    if (get_block_symbol(table->graph, request->block)->module != module_index) continue;
    add_block_addresses(&addresses, &added_blocks, table->graph, request->block);
    for (size_t k = 0; k < request->marks.count; k++)
      add_block_addresses(&addresses, &added_blocks, table->graph, request->marks.items[k].block);
  }
  auto lines = &table->source.lines;
  size_t first = lines->count;
  gnaw_find_source_lines(module->path, addresses.items, addresses.count, &table->source);
  for (size_t i = lines->count; i-- > first;) {
    lines->items[i].address += module->load_bias;
    gnaw_set_map_value(&table->numbers, gnaw_mix_bits(lines->items[i].address), i + 1);
  }
  gnaw_free_hash_map(&added_blocks);
  free(addresses.items);
}

/* Returns the line of `address` that is `depth` inlined calls from the innermost, or nullptr. */
static const struct gnaw_source_line *get_table_line(const struct line_table *table,
                                                     uintptr_t address, size_t depth) {
  size_t number = (size_t)gnaw_get_map_value(&table->numbers, gnaw_mix_bits(address));
  if (!number || number + depth > table->source.lines.count) return nullptr;
  const struct gnaw_source_line *line = &table->source.lines.items[number - 1 + depth];
  return line->address == address ? line : nullptr;
}

/* Sets a location and a function from the innermost line of `address` or else of `fallback`, or
 * else from the symbols. Returns that line, or nullptr. */
static const struct gnaw_source_line *name_block(const struct line_table *table, uint32_t block,
                                                 uintptr_t address, uintptr_t fallback,
                                                 char **location, char **function) {
  const struct gnaw_source_line *line = get_table_line(table, address, 0);
  if (!line || !*line->location) line = get_table_line(table, fallback, 0);
  if (line && !*line->location) line = nullptr;
  const struct gnaw_code_symbol *symbol = get_block_symbol(table->graph, block);
  *function = gnaw_normalize_function_name(line && *line->function ? line->function : symbol->name);
  *location = line ? gnaw_duplicate_text(line->location)
                   : gnaw_format_text("%s+0x%" PRIxPTR, *function, address - symbol->address);
  return line;
}

static void mark_source_lines(struct gnaw_branch_report *branch, const struct line_table *table,
                              uintptr_t address, bool is_executed) {
  size_t file_size, other_size;
  unsigned long center = gnaw_split_location(branch->location, &file_size);
  const struct gnaw_source_line *line;
  for (size_t depth = 0; (line = get_table_line(table, address, depth)); depth++) {
    unsigned long number = gnaw_split_location(line->location, &other_size);
    unsigned long index = number + GNAW_CONTEXT_LINE_COUNT - center;
    if (index < GNAW_ARRAY_LENGTH(branch->lines) && other_size == file_size &&
        strncmp(line->location, branch->location, file_size) == 0)
      branch->lines[index] =
          GNAW_MAX(branch->lines[index], is_executed ? GNAW_LINE_EXECUTED : GNAW_LINE_UNEXECUTED);
  }
}

/* Returns whether the branch has a line. */
static bool locate_branch(const struct line_table *table,
                          const struct gnaw_location_request *request) {
  const struct gnaw_basic_block *blocks = table->graph->blocks.items,
                                *block = &blocks[request->block];
  struct gnaw_branch_report *branch = &request->explanation->branches.items[request->branch_index];
  const struct gnaw_source_line *line =
      name_block(table, request->block, block->last_instruction, block->start, &branch->location,
                 &branch->function);
  if (!line) return false;
  for (size_t i = 0; i < request->marks.count; i++) {
    const struct block_coverage_mark *mark = &request->marks.items[i];
    mark_source_lines(branch, table, blocks[mark->block].start, mark->is_executed);
    mark_source_lines(branch, table, blocks[mark->block].last_instruction, mark->is_executed);
  }
  branch->lines[GNAW_CONTEXT_LINE_COUNT] = GNAW_LINE_EXECUTED;
  if (gnaw_classify_symbol(line->function) == GNAW_FRAME_GNAW ||
      gnaw_is_system_source(line->function, line->location)) {
    free(branch->location);
    branch->location = nullptr;
  }
  return true;
}

bool gnaw_resolve_locations(struct gnaw_location_requests *requests,
                            const struct gnaw_control_flow *graph) {
  struct line_table table = {.graph = graph};
  for (uint32_t i = 0; i < graph->symbols.modules.count; i++)
    symbolize_requests(&table, requests, i);
  bool has_any_line = requests->list.count == 0;
  for (size_t i = 0; i < requests->list.count; i++) {
    struct gnaw_location_request *request = &requests->list.items[i];
    uintptr_t entry = graph->blocks.items[request->block].start;
    has_any_line |= request->function ? name_block(&table, request->block, entry, entry,
                                                   &request->function->location,
                                                   &request->function->function) != nullptr
                                      : locate_branch(&table, request);
    free(request->marks.items);
  }
  gnaw_free_source_lines(&table.source);
  gnaw_free_hash_map(&table.numbers);
  free(requests->list.items);
  *requests = (struct gnaw_location_requests){};
  return has_any_line;
}
