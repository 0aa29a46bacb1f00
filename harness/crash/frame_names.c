#include "crash/frame_names.h"

#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const char decimal_digits[] = "0123456789";

static bool has_any_prefix(const char *text, const char *const *prefixes) {
  while (*prefixes && !gnaw_has_prefix(text, *prefixes)) prefixes++;
  return *prefixes != nullptr;
}

/* Skips "_Z" and the markers of a nested, local, qualified or internal name. */
static const char *skip_mangling_prefix(const char *symbol) {
  return symbol + 2 + strspn(symbol + 2, "ZNKVROL");
}

/* Returns the identifier of a static function, or of a function directly in an anonymous namespace,
 * from a mangled name such as _ZL4readi, _ZN2nsL4readEi or _ZN12_GLOBAL__N_14readEi. */
static char *get_internal_identifier(const char *symbol) {
  bool is_nested = symbol[2] == 'N', is_in_anonymous_namespace = false;
  for (const char *cursor = symbol + 2 + is_nested;;) {
    bool is_static = *cursor == 'L';
    cursor += is_static;
    size_t digit_count = strspn(cursor, decimal_digits), length = strtoul(cursor, nullptr, 10);
    const char *identifier = cursor + digit_count;
    if (digit_count == 0 || strnlen(identifier, length) < length) return nullptr;
    cursor = identifier + length;
    if (is_static || (is_in_anonymous_namespace && (*cursor == 'E' || *cursor == 'B')))
      return gnaw_format_text("%.*s", (int)length, identifier);
    if (!is_nested) return nullptr;
    is_in_anonymous_namespace = gnaw_has_prefix(identifier, "_GLOBAL__N");
  }
}

/* A C program may load a C++ plug-in, so the demangler is not necessarily linked in. */
static char *demangle(const char *symbol) {
  static char *(*demangler)(const char *, char *, size_t *, int *);
  if (!demangler) {
    void *address = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    void *library = address ? nullptr : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    if (library) address = dlsym(library, "__cxa_demangle");
    memcpy((void *)&demangler, (const void *)&address, sizeof address);
  }
  int status;
  return demangler ? demangler(symbol, nullptr, nullptr, &status) : nullptr;
}

char *gnaw_normalize_function_name(const char *symbol) {
  char *name = gnaw_format_text("%.*s", (int)strcspn(symbol, "."), symbol);
  if (!gnaw_has_prefix(name, "_Z")) return name;
  char *demangled = get_internal_identifier(name);
  if (!demangled) demangled = demangle(name);
  if (!demangled) return name;
  free(name);
  return demangled;
}

enum gnaw_frame_origin gnaw_classify_symbol(const char *symbol) {
  static const char *const system_prefixes[] = {
      "__asan",       "__lsan",        "__msan",        "__tsan",         "__ubsan",
      "__sanitizer",  "__sancov",      "__interceptor", "___interceptor", "__interception",
      "__wrap_",      "__cxa_",        "__cxxabiv1",    "__gnu_cxx",      "__gxx_",
      "_Unwind_",     "__clang_call_", "__libc_",       "__pthread_",     "__assert_fail",
      "__stack_chk_", nullptr};
  /* The namespaces std and fuzzer, and the global operators new and delete. */
  static const char *const mangled_prefixes[] = {"St", "Sa", "Sb", "Ss", "Si",      "So",   "Sd",
                                                 "nw", "na", "dl", "da", "6fuzzer", nullptr};
  if (gnaw_has_prefix(symbol, "_Z")) {
    symbol = skip_mangling_prefix(symbol);
    if (has_any_prefix(symbol, mangled_prefixes)) return GNAW_FRAME_SYSTEM;
    symbol += strspn(symbol, decimal_digits);
    /* UBSan's static functions, such as handleIntegerOverflowImpl, take types of its namespace. */
    if (gnaw_has_prefix(symbol, "handle") && strstr(symbol, "N7__ubsan")) return GNAW_FRAME_SYSTEM;
  }
  if (has_any_prefix(symbol, system_prefixes)) return GNAW_FRAME_SYSTEM;
  return gnaw_has_prefix(symbol, "gnaw_") && !gnaw_has_prefix(symbol, "gnaw_property_")
             ? GNAW_FRAME_GNAW
             : GNAW_FRAME_USER;
}

bool gnaw_is_libc_function(const char *function) {
  static void *libc;
  if (!libc) libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  return libc && dlsym(libc, function);
}

/* Whether `location` is in DIRECTORY/.../include/, as a compiler's own headers are. */
static bool is_compiler_header(const char *location, const char *directory) {
  const char *match = strstr(location, directory);
  const char *include = match ? strstr(match, "/include/") : nullptr;
  return include && !strstr(include, "/../");
}

bool gnaw_is_system_source(const char *function, const char *location) {
  if (strstr(location, "/include/c++/") || strstr(location, "compiler-rt/lib/") ||
      strstr(location, "libsanitizer/") || strstr(location, "/libstdc++-v3/") ||
      is_compiler_header(location, "/lib/gcc/") || is_compiler_header(location, "/lib/clang/"))
    return true;
  return strstr(location, "/usr/include/") &&
         (gnaw_has_prefix(function, "__") || gnaw_is_libc_function(function));
}

bool gnaw_is_system_library(const char *path) {
  static const char *const names[] = {
      "libc.so",       "libc-2.",     "libm.so",     "libm-2.",  "libpthread.so",
      "libpthread-2.", "libgcc_s.",   "ld-linux",    "libasan.", "libubsan.",
      "liblsan.",      "libtsan.",    "libstdc++.",  "libc++.",  "libc++abi.",
      "libclang_rt.",  "linux-vdso.", "linux-gate.", nullptr};
  return has_any_prefix(gnaw_get_base_name(path), names);
}
