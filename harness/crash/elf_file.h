/* Reads the symbols and sections of an ELF file of this process's word size. */
#ifndef GNAW_CRASH_ELF_FILE_H
#define GNAW_CRASH_ELF_FILE_H

#include "base/memory.h"

/* A file that cannot be read, or is not ELF, has no sections. */
struct gnaw_elf_file {
  struct gnaw_slice bytes;
};

struct gnaw_elf_file gnaw_open_elf_file(const char *path);
void gnaw_close_elf_file(struct gnaw_elf_file *file);

bool gnaw_has_elf_section(const struct gnaw_elf_file *file, const char *name);

struct gnaw_elf_section {
  uintptr_t address; /* in the file */
  struct gnaw_slice bytes;
};

/* The bytes are empty if the file lacks the section, and valid until it is closed. */
struct gnaw_elf_section gnaw_find_elf_section(const struct gnaw_elf_file *file, const char *name);

static inline struct gnaw_slice gnaw_get_elf_section(const struct gnaw_elf_file *file,
                                                     const char *name) {
  return gnaw_find_elf_section(file, name).bytes;
}

/* Returns the bytes from `address` to the section's end, or nothing if `address` is outside it. */
static inline struct gnaw_slice gnaw_get_section_bytes(const struct gnaw_elf_section *section,
                                                       uintptr_t address) {
  size_t offset = address - section->address;
  if (!section->bytes.data || offset >= section->bytes.size) return (struct gnaw_slice){};
  return (struct gnaw_slice){section->bytes.data + offset, section->bytes.size - offset};
}

typedef void gnaw_elf_visitor(void *context, const char *name, uintptr_t address, size_t size);

/* Visits the defined functions. Uses the dynamic symbols of a stripped file. */
void gnaw_visit_elf_functions(const struct gnaw_elf_file *file, gnaw_elf_visitor *visit,
                              void *context);

/* Visits each pointer that the dynamic linker sets to a named symbol, with the pointer's address.
 * Reads only relocations that have addends, as those of x86-64 do. */
void gnaw_visit_elf_imports(const struct gnaw_elf_file *file, gnaw_elf_visitor *visit,
                            void *context);

/* The names are mangled, nullptr if absent, and valid until the file is closed. */
struct gnaw_elf_symbols {
  const char *function; /* contains the address; a global alias is preferred to a weak one */
  uintptr_t function_address;
  const char *previous_global, *next_global; /* start at or below the address, and above it */
};

/* `address` is an address in the file. Uses the dynamic symbols of a stripped file. */
struct gnaw_elf_symbols gnaw_find_elf_symbols(const struct gnaw_elf_file *file, uintptr_t address);

#endif
