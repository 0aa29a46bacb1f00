#include "libfuzzer/counter_modules.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#define SECTION_BOUNDS(type, name)                                                                 \
  extern const type __start_##name[] __attribute__((weak, visibility("hidden")));                  \
  extern const type __stop_##name[] __attribute__((weak, visibility("hidden")))
#define SECTION_SIZE(name) ((uintptr_t)__stop_##name - (uintptr_t)__start_##name)

SECTION_BOUNDS(uint8_t, __sancov_cntrs);
SECTION_BOUNDS(struct gnaw_pc_entry, __sancov_pcs);

struct loaded_section {
  const void *start;
  size_t size;
};

static void add_module(struct gnaw_edge_observer *observer, struct loaded_section counters,
                       struct loaded_section pcs) {
  bool has_pcs = pcs.size == counters.size * sizeof(struct gnaw_pc_entry);
  gnaw_add_counter_module(observer, counters.start, counters.size, has_pcs ? pcs.start : nullptr);
}

static bool read_exactly(int file, void *data, size_t size, uint64_t offset) {
  return pread(file, data, size, (off_t)offset) == (ssize_t)size;
}

/* A library exports no symbol for these sections, and libFuzzer keeps its list private. So this
 * reads the section headers of the library's file. */
static void add_library(struct gnaw_edge_observer *observer, const struct dl_phdr_info *library) {
  int file = open(library->dlpi_name, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  ElfW(Ehdr) header;
  ElfW(Shdr) sections[128];
  char names[4096] = {};
  struct loaded_section counters = {}, pcs = {};
  if (read_exactly(file, &header, sizeof header, 0) &&
      header.e_shnum <= GNAW_ARRAY_LENGTH(sections) && header.e_shstrndx < header.e_shnum &&
      read_exactly(file, sections, header.e_shnum * sizeof *sections, header.e_shoff) &&
      read_exactly(file, names, GNAW_MIN(sections[header.e_shstrndx].sh_size, sizeof names - 1),
                   sections[header.e_shstrndx].sh_offset))
    for (const ElfW(Shdr) *section = sections; section < sections + header.e_shnum; section++) {
      const char *name = section->sh_name < sizeof names ? names + section->sh_name : "";
      struct loaded_section loaded = {(const void *)(library->dlpi_addr + section->sh_addr),
                                      section->sh_size};
      if (strcmp(name, "__sancov_cntrs") == 0) counters = loaded;
      if (strcmp(name, "__sancov_pcs") == 0) pcs = loaded;
    }
  close(file);
  add_module(observer, counters, pcs);
}

struct module_search {
  struct gnaw_edge_observer *observer;
  unsigned long long load_count;
};

static int visit_module(struct dl_phdr_info *module, size_t, void *context) {
  struct module_search *search = context;
  search->load_count = module->dlpi_adds;
  if (module->dlpi_adds == search->observer->scanned_load_count) return 1;
  if (*module->dlpi_name)
    add_library(search->observer, module);
  else
    add_module(search->observer,
               (struct loaded_section){__start___sancov_cntrs, SECTION_SIZE(__sancov_cntrs)},
               (struct loaded_section){__start___sancov_pcs, SECTION_SIZE(__sancov_pcs)});
  return 0;
}

void gnaw_find_counter_modules(struct gnaw_edge_observer *observer) {
  struct module_search search = {.observer = observer};
  dl_iterate_phdr(visit_module, &search);
  observer->scanned_load_count = search.load_count;
}
