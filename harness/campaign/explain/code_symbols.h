/* The functions of the executable and of its instrumented libraries, and what a call refers to. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_CODE_SYMBOLS_H
#define GNAW_CAMPAIGN_EXPLAIN_CODE_SYMBOLS_H

#include "base/hash_map.h"
#include "campaign/explain/instruction.h"
#include "crash/elf_file.h"

struct gnaw_code_module {
  char *path;
  uintptr_t load_bias;
  struct gnaw_elf_file file;
  struct gnaw_elf_section counters, read_only_data, text, plts[3]; /* at run-time addresses */
};

/* What a call does, as far as the callee's name tells. */
enum gnaw_callee_role : uint8_t {
  GNAW_CALLEE_ORDINARY,
  GNAW_CALLEE_BLOCK_HOOK,
  GNAW_CALLEE_COMPARISON_HOOK,
  GNAW_CALLEE_SWITCH_HOOK,
  GNAW_CALLEE_CHECK_RECORDER,
  GNAW_CALLEE_CHECK_COMPARISON, /* of the operands that a check does not compare inline */
  GNAW_CALLEE_FAILURE_REPORT,   /* of a sanitizer, an assertion or a check */
  GNAW_CALLEE_NO_RETURN,
};

struct gnaw_code_symbol {
  const char *name;
  uintptr_t address; /* 0 for an import that none of these modules defines */
  size_t size;
  uint32_t module;
  enum gnaw_callee_role role;
};

struct gnaw_code_symbols {
  GNAW_VECTOR(struct gnaw_code_module) modules;
  GNAW_VECTOR(struct gnaw_code_symbol) list; /* the functions by address, and then the imports */
  size_t function_count;
  /* From a function's address, or that of its pointer in a GOT, to its index in `list`, plus 1. */
  struct gnaw_hash_map numbers;
  bool is_stripped; /* some module has only its dynamic symbols */
};

void gnaw_load_code_symbols(struct gnaw_code_symbols *symbols);
void gnaw_free_code_symbols(struct gnaw_code_symbols *symbols);

/* Returns the function that `instruction` calls, jumps to or takes the address of, directly or
 * through the PLT of `module`, or nullptr. */
struct gnaw_code_symbol *gnaw_find_referenced_symbol(const struct gnaw_code_symbols *symbols,
                                                     const struct gnaw_code_module *module,
                                                     const struct gnaw_instruction *instruction);

#endif
