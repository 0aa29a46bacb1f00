/* This library defines functions of libc. Outside a schedule, each forwards to the definition that
 * it hides. */
#ifndef GNAW_THREADS_INTERPOSE_H
#define GNAW_THREADS_INTERPOSE_H

#include <stdint.h>

/* Returns the next definition of `name` in the dynamic linker's search order. */
uintptr_t gnaw_find_next_symbol(const char *name);

/* The hidden definition of the function `name`. A sanitizer's interceptor takes precedence, since a
 * statically linked one is not in the search order. */
#define GNAW_ORIGINAL(name)                                                                        \
  __extension__({                                                                                  \
    extern typeof(name) __interceptor_##name __attribute__((weak));                                \
    static _Atomic uintptr_t next_definition;                                                      \
    if (!__interceptor_##name && !next_definition) next_definition = gnaw_find_next_symbol(#name); \
    __interceptor_##name ? __interceptor_##name : (typeof(name) *)next_definition;                 \
  })

/* Makes a system call without libc, and returns a negated errno value on failure. */
static inline long gnaw_make_system_call(long number, const long arguments[static 6]) {
  register long fourth __asm__("r10") = arguments[3], fifth __asm__("r8") = arguments[4],
                       sixth __asm__("r9") = arguments[5];
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth),
                     "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return number;
}

#endif
