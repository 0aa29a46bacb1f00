#include "crash/elf_file.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

struct gnaw_elf_file gnaw_open_elf_file(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return (struct gnaw_elf_file){};
  struct stat status;
  size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  const uint8_t *data =
      size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
  close(descriptor);
  return data == MAP_FAILED ? (struct gnaw_elf_file){} : (struct gnaw_elf_file){{data, size}};
}

void gnaw_close_elf_file(struct gnaw_elf_file *file) {
  if (file->bytes.data) munmap((void *)file->bytes.data, file->bytes.size);
  *file = (struct gnaw_elf_file){};
}

/* Returns nullptr unless the range is within the file. */
static const void *get_range(const struct gnaw_elf_file *file, uint64_t offset, uint64_t size) {
  return offset < file->bytes.size && size <= file->bytes.size - offset ? file->bytes.data + offset
                                                                        : nullptr;
}

static const elf_section *get_section(const struct gnaw_elf_file *file, size_t index) {
  const elf_header *header = get_range(file, 0, sizeof *header);
  if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_shentsize != sizeof(elf_section) || index >= header->e_shnum)
    return nullptr;
  return get_range(file, header->e_shoff + index * sizeof(elf_section), sizeof(elf_section));
}

static const char *get_string(const struct gnaw_elf_file *file, size_t table_index, size_t offset) {
  const elf_section *table = get_section(file, table_index);
  const char *strings = table ? get_range(file, table->sh_offset, table->sh_size) : nullptr;
  return strings && offset < table->sh_size && !strings[table->sh_size - 1] ? strings + offset : "";
}

static const elf_section *find_section(const struct gnaw_elf_file *file, const char *name) {
  const elf_header *header = (const void *)file->bytes.data;
  const elf_section *section;
  for (size_t i = 0; (section = get_section(file, i)); i++)
    if (strcmp(get_string(file, header->e_shstrndx, section->sh_name), name) == 0) break;
  return section;
}

bool gnaw_has_elf_section(const struct gnaw_elf_file *file, const char *name) {
  return find_section(file, name) != nullptr;
}

static struct gnaw_slice get_content(const struct gnaw_elf_file *file, const elf_section *section) {
  const uint8_t *data = section && section->sh_type != SHT_NOBITS
                            ? get_range(file, section->sh_offset, section->sh_size)
                            : nullptr;
  return (struct gnaw_slice){data, data ? section->sh_size : 0};
}

struct gnaw_elf_section gnaw_find_elf_section(const struct gnaw_elf_file *file, const char *name) {
  const elf_section *section = find_section(file, name);
  return (struct gnaw_elf_section){section ? section->sh_addr : 0, get_content(file, section)};
}

static const elf_section *find_symbol_table(const struct gnaw_elf_file *file) {
  const elf_section *table = find_section(file, ".symtab");
  return table ? table : find_section(file, ".dynsym");
}

/* Returns nullptr past the end of `table`, which may be nullptr. */
static const elf_symbol *get_symbol(const struct gnaw_elf_file *file, const elf_section *table,
                                    size_t index) {
  struct gnaw_slice symbols = get_content(file, table);
  return index < symbols.size / sizeof(elf_symbol) ? (const elf_symbol *)symbols.data + index
                                                   : nullptr;
}

/* ELF32_ST_TYPE and ELF32_ST_BIND are the same for 64 bits. */
static bool is_defined_function(const elf_symbol *symbol) {
  return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

void gnaw_visit_elf_functions(const struct gnaw_elf_file *file, gnaw_elf_visitor *visit,
                              void *context) {
  const elf_section *table = find_symbol_table(file);
  const elf_symbol *symbol;
  for (size_t i = 0; (symbol = get_symbol(file, table, i)); i++)
    if (is_defined_function(symbol))
      visit(context, get_string(file, table->sh_link, symbol->st_name), symbol->st_value,
            symbol->st_size);
}

void gnaw_visit_elf_imports(const struct gnaw_elf_file *file, gnaw_elf_visitor *visit,
                            void *context) {
  const elf_section *section;
  for (size_t i = 0; (section = get_section(file, i)); i++) {
    if (section->sh_type != SHT_RELA) continue;
    const elf_section *table = get_section(file, section->sh_link);
    struct gnaw_slice content = get_content(file, section);
    const ElfW(Rela) *relocations = (const void *)content.data;
    for (size_t k = 0; k < content.size / sizeof *relocations; k++) {
      const elf_symbol *symbol =
          get_symbol(file, table, (size_t)ELF64_R_SYM((uint64_t)relocations[k].r_info));
      if (symbol && symbol->st_name)
        visit(context, get_string(file, table->sh_link, symbol->st_name), relocations[k].r_offset,
              sizeof(void *));
    }
  }
}

struct gnaw_elf_symbols gnaw_find_elf_symbols(const struct gnaw_elf_file *file, uintptr_t address) {
  const elf_section *table = find_symbol_table(file);
  const elf_symbol *function = nullptr, *previous = nullptr, *next = nullptr, *symbol;
  for (size_t i = 0; (symbol = get_symbol(file, table, i)); i++) {
    if (!is_defined_function(symbol)) continue;
    bool is_global = ELF32_ST_BIND(symbol->st_info) == STB_GLOBAL;
    if (address - symbol->st_value < symbol->st_size && (!function || is_global)) function = symbol;
    if (!is_global) continue;
    if (symbol->st_value <= address && (!previous || symbol->st_value > previous->st_value))
      previous = symbol;
    if (symbol->st_value > address && (!next || symbol->st_value < next->st_value)) next = symbol;
  }
  return (struct gnaw_elf_symbols){
      .function = function ? get_string(file, table->sh_link, function->st_name) : nullptr,
      .function_address = function ? function->st_value : 0,
      .previous_global = previous ? get_string(file, table->sh_link, previous->st_name) : nullptr,
      .next_global = next ? get_string(file, table->sh_link, next->st_name) : nullptr};
}
