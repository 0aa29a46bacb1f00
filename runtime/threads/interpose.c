#include "threads/interpose.h"

#include "base/reentrancy.h"

#include <dlfcn.h>

uintptr_t gnaw_find_next_symbol(const char *name) {
  /* Before glibc 2.36, dlsym returns the obsolete version of a condition variable function. */
  bool is_versioned = true;
  for (int i = 0; i < 13 && is_versioned; i++) is_versioned = name[i] == "pthread_cond_"[i];
  gnaw_runtime_depth++;
  void *symbol = is_versioned ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : nullptr;
  if (!symbol) symbol = dlsym(RTLD_NEXT, name);
  gnaw_runtime_depth--;
  return (uintptr_t)symbol;
}
