#include "crash/stack.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>

const struct gnaw_module *gnaw_find_module(const struct gnaw_stack *stack, uintptr_t address) {
  for (size_t i = 0; i < stack->module_count; i++)
    if (address >= stack->modules[i].start && address < stack->modules[i].end)
      return &stack->modules[i];
  return nullptr;
}

bool gnaw_is_valid_stack(const struct gnaw_stack *stack) {
  if (stack->count > GNAW_MAX_FRAMES || stack->module_count > GNAW_MAX_STACK_MODULES ||
      stack->paths_size > sizeof stack->paths)
    return false;
  for (size_t i = 0; i < stack->module_count; i++)
    if (stack->modules[i].path_offset >= stack->paths_size) return false;
  return stack->paths_size == 0 || stack->paths[stack->paths_size - 1] == '\0';
}

/* A sanitizer's string interceptors may not be called from inside its report. */
static size_t append_path(struct gnaw_stack *stack, size_t offset, const char *text) {
  while (*text && offset < sizeof stack->paths) stack->paths[offset++] = *text++;
  return offset;
}

/* The loader keeps a relative path as it was given, but the working directory may have changed
 * since. Returns the offset after the absolute path. */
static size_t append_module_path(struct gnaw_stack *stack, const char *path, uintptr_t address) {
  const char *last_slash = nullptr;
  for (const char *cursor = path; *cursor; cursor++)
    if (*cursor == '/') last_slash = cursor;
  static char directory[PATH_MAX];
  Dl_info symbol;
  void *handle;
  if (*path == '/' || !last_slash || !dladdr1((void *)address, &symbol, &handle, RTLD_DL_LINKMAP) ||
      dlinfo(handle, RTLD_DI_ORIGIN, directory) != 0)
    return append_path(stack, stack->paths_size, path);
  return append_path(stack, append_path(stack, stack->paths_size, directory), last_slash);
}

static int record_module(struct dl_phdr_info *info, size_t, void *context) {
  struct gnaw_stack *stack = context;
  struct gnaw_module module = {
      .start = UINTPTR_MAX, .load_bias = info->dlpi_addr, .path_offset = stack->paths_size};
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
       segment++) {
    if (segment->p_type != PT_LOAD) continue;
    module.start = GNAW_MIN(module.start, info->dlpi_addr + segment->p_vaddr);
    module.end = GNAW_MAX(module.end, info->dlpi_addr + segment->p_vaddr + segment->p_memsz);
  }
  for (size_t i = 0; i < stack->count && stack->module_count < GNAW_MAX_STACK_MODULES; i++) {
    uintptr_t address = stack->addresses[i];
    if (address < module.start || address >= module.end) continue;
    size_t path_end = append_module_path(stack, info->dlpi_name, address);
    if (path_end >= sizeof stack->paths) break;
    stack->paths[path_end] = '\0';
    stack->paths_size = (uint32_t)path_end + 1;
    stack->modules[stack->module_count++] = module;
    break;
  }
  return 0;
}

void gnaw_record_modules(struct gnaw_stack *stack) {
  stack->module_count = stack->paths_size = 0;
  if (stack->count > 0) dl_iterate_phdr(record_module, stack);
}
