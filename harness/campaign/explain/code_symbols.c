#include "campaign/explain/code_symbols.h"

#include "base/random.h"
#include "base/text.h"
#include "crash/frame_names.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum gnaw_callee_role classify_callee(const char *name) {
  /* A name that ends in '*' is a prefix. The first match counts. */
  static const struct {
    const char *name;
    enum gnaw_callee_role role;
  } roles[] = {{"__sanitizer_cov_trace_pc", GNAW_CALLEE_BLOCK_HOOK},
               {"__sanitizer_cov_trace_switch", GNAW_CALLEE_SWITCH_HOOK},
               {"__sanitizer_cov_trace_cmp*", GNAW_CALLEE_COMPARISON_HOOK},
               {"__sanitizer_cov_trace_const_cmp*", GNAW_CALLEE_COMPARISON_HOOK},
               {"gnaw_record_check_", GNAW_CALLEE_CHECK_RECORDER},
               {"gnaw_assert_comparison_", GNAW_CALLEE_CHECK_COMPARISON},
               {"gnaw_assert_failed_", GNAW_CALLEE_FAILURE_REPORT},
               {"gnaw_assert_operands_", GNAW_CALLEE_FAILURE_REPORT},
               {"gnaw_discard_", GNAW_CALLEE_FAILURE_REPORT},
               {"__asan_report_*", GNAW_CALLEE_FAILURE_REPORT},
               {"__msan_warning*", GNAW_CALLEE_FAILURE_REPORT},
               {"__ubsan_handle_*", GNAW_CALLEE_FAILURE_REPORT},
               {"__assert_fail", GNAW_CALLEE_FAILURE_REPORT},
               {"__stack_chk_fail", GNAW_CALLEE_FAILURE_REPORT},
               {"gnaw_assert_message_", GNAW_CALLEE_NO_RETURN},
               {"gnaw_witness_", GNAW_CALLEE_NO_RETURN},
               {"abort", GNAW_CALLEE_NO_RETURN},
               {"exit", GNAW_CALLEE_NO_RETURN},
               {"_exit", GNAW_CALLEE_NO_RETURN},
               {"longjmp", GNAW_CALLEE_NO_RETURN},
               {"_longjmp", GNAW_CALLEE_NO_RETURN},
               {"siglongjmp", GNAW_CALLEE_NO_RETURN},
               {"__longjmp_chk", GNAW_CALLEE_NO_RETURN},
               {"__cxa_throw", GNAW_CALLEE_NO_RETURN},
               {"_Unwind_Resume", GNAW_CALLEE_NO_RETURN}};
  if (gnaw_has_prefix(name, "__wrap_")) name += strlen("__wrap_");
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(roles); i++) {
    const char *pattern = roles[i].name, *rest = name;
    while (*pattern && *pattern == *rest) pattern++, rest++;
    if (*pattern == '*' || *pattern == *rest) return roles[i].role;
  }
  return GNAW_CALLEE_ORDINARY;
}

static struct gnaw_elf_section find_loaded_section(const struct gnaw_code_module *module,
                                                   const char *name) {
  struct gnaw_elf_section section = gnaw_find_elf_section(&module->file, name);
  section.address += module->load_bias;
  return section;
}

static bool imports_block_hook(const struct gnaw_elf_file *file) {
  static const char hook[] = "__sanitizer_cov_trace_pc";
  struct gnaw_slice names = gnaw_get_elf_section(file, ".dynstr");
  return names.data && memmem(names.data, names.size, hook, sizeof hook);
}

static int add_code_module(struct dl_phdr_info *info, size_t, void *context) {
  struct gnaw_code_symbols *symbols = context;
  if (gnaw_is_system_library(info->dlpi_name)) return 0;
  bool is_executable = !*info->dlpi_name;
  struct gnaw_code_module module = {.path = is_executable
                                                ? gnaw_format_text("/proc/%d/exe", getpid())
                                                : gnaw_duplicate_text(info->dlpi_name),
                                    .load_bias = info->dlpi_addr};
  module.file = gnaw_open_elf_file(module.path);
  module.counters = find_loaded_section(&module, "__sancov_cntrs");
  module.read_only_data = find_loaded_section(&module, ".rodata");
  module.text = find_loaded_section(&module, ".text");
  static const char *const plt_names[] = {".plt", ".plt.sec", ".plt.got"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(plt_names); i++)
    module.plts[i] = find_loaded_section(&module, plt_names[i]);
  if (is_executable || module.counters.bytes.size > 0 || imports_block_hook(&module.file)) {
    GNAW_PUSH(&symbols->modules, module);
  } else {
    gnaw_close_elf_file(&module.file);
    free(module.path);
  }
  return 0;
}

struct symbol_loader {
  struct gnaw_code_symbols *symbols;
  uint32_t module;
  struct gnaw_hash_map addresses; /* of the functions, by the hash of their names */
};

static void add_function_symbol(void *context, const char *name, uintptr_t address, size_t size) {
  struct symbol_loader *loader = context;
  address += loader->symbols->modules.items[loader->module].load_bias;
  GNAW_PUSH(&loader->symbols->list,
            (struct gnaw_code_symbol){name, address, size, loader->module, classify_callee(name)});
  uint64_t key = gnaw_hash_bytes(name, strlen(name));
  if (address && !gnaw_get_map_value(&loader->addresses, key))
    gnaw_set_map_value(&loader->addresses, key, address);
}

static void add_imported_symbol(void *context, const char *name, uintptr_t pointer, size_t) {
  struct symbol_loader *loader = context;
  struct gnaw_code_symbols *symbols = loader->symbols;
  uint64_t address = gnaw_get_map_value(&loader->addresses, gnaw_hash_bytes(name, strlen(name)));
  uint64_t number = gnaw_get_map_value(&symbols->numbers, gnaw_mix_bits(address));
  if (!number) {
    GNAW_PUSH(&symbols->list,
              (struct gnaw_code_symbol){.name = name, .role = classify_callee(name)});
    number = symbols->list.count;
  }
  pointer += symbols->modules.items[loader->module].load_bias;
  gnaw_set_map_value(&symbols->numbers, gnaw_mix_bits(pointer), number);
}

static int compare_code_symbols(const void *a, const void *b) {
  const struct gnaw_code_symbol *x = a, *y = b;
  return x->address != y->address ? (x->address < y->address ? -1 : 1) : strcmp(x->name, y->name);
}

/* Sorts the functions, and keeps one symbol for each address. */
static void merge_aliases(struct gnaw_code_symbols *symbols) {
  struct gnaw_code_symbol *list = symbols->list.items;
  if (!list) return;
  qsort(list, symbols->list.count, sizeof *list, compare_code_symbols);
  size_t count = 0;
  for (size_t i = 0; i < symbols->list.count; i++) {
    if (count == 0 || list[count - 1].address != list[i].address) list[count++] = list[i];
    list[count - 1].role = GNAW_MAX(list[count - 1].role, list[i].role);
    list[count - 1].size = GNAW_MAX(list[count - 1].size, list[i].size);
    gnaw_set_map_value(&symbols->numbers, gnaw_mix_bits(list[i].address), count);
  }
  symbols->function_count = symbols->list.count = count;
}

void gnaw_load_code_symbols(struct gnaw_code_symbols *symbols) {
  *symbols = (struct gnaw_code_symbols){};
  dl_iterate_phdr(add_code_module, symbols);
  struct symbol_loader loader = {.symbols = symbols};
  for (loader.module = 0; loader.module < symbols->modules.count; loader.module++) {
    const struct gnaw_elf_file *file = &symbols->modules.items[loader.module].file;
    symbols->is_stripped |= !gnaw_has_elf_section(file, ".symtab");
    gnaw_visit_elf_functions(file, add_function_symbol, &loader);
  }
  merge_aliases(symbols);
  for (loader.module = 0; loader.module < symbols->modules.count; loader.module++)
    gnaw_visit_elf_imports(&symbols->modules.items[loader.module].file, add_imported_symbol,
                           &loader);
  gnaw_free_hash_map(&loader.addresses);
}

void gnaw_free_code_symbols(struct gnaw_code_symbols *symbols) {
  for (size_t i = 0; i < symbols->modules.count; i++) {
    gnaw_close_elf_file(&symbols->modules.items[i].file);
    free(symbols->modules.items[i].path);
  }
  free(symbols->modules.items);
  free(symbols->list.items);
  gnaw_free_hash_map(&symbols->numbers);
}

/* Returns the address of the pointer through which the entry at `address` of `plt` jumps, or
 * `address` itself if that is no such entry. */
static uintptr_t follow_plt_entry(const struct gnaw_elf_section *plt, uintptr_t address) {
  struct gnaw_instruction step;
  for (uintptr_t next = address;
       next - plt->address < plt->bytes.size &&
       gnaw_decode_instruction(gnaw_get_section_bytes(plt, next), next, &step);
       next += step.size)
    if (step.kind == GNAW_OP_INDIRECT_JUMP) return step.target;
  return address;
}

struct gnaw_code_symbol *gnaw_find_referenced_symbol(const struct gnaw_code_symbols *symbols,
                                                     const struct gnaw_code_module *module,
                                                     const struct gnaw_instruction *instruction) {
  uintptr_t target = instruction->target;
  if (!target || instruction->kind == GNAW_OP_OTHER) return nullptr;
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(module->plts); i++)
    target = follow_plt_entry(&module->plts[i], target);
  uint64_t number = gnaw_get_map_value(&symbols->numbers, gnaw_mix_bits(target));
  return number ? &symbols->list.items[number - 1] : nullptr;
}
