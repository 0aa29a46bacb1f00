/* The comparison hooks that both programs define. */
#ifndef GNAW_HOOKS_HOOK_LISTS_H
#define GNAW_HOOKS_HOOK_LISTS_H

#include "observers/observers.h"

/* The compiler's hooks for integers: name, operand type and operand kind. */
#define GNAW_INTEGER_HOOKS(X)                                                                      \
  X(cmp1, uint8_t, GNAW_TWO_VARIABLES)                                                             \
  X(cmp2, uint16_t, GNAW_TWO_VARIABLES)                                                            \
  X(cmp4, uint32_t, GNAW_TWO_VARIABLES)                                                            \
  X(cmp8, uint64_t, GNAW_TWO_VARIABLES)                                                            \
  X(const_cmp1, uint8_t, GNAW_CONSTANT_FIRST)                                                      \
  X(const_cmp2, uint16_t, GNAW_CONSTANT_FIRST)                                                     \
  X(const_cmp4, uint32_t, GNAW_CONSTANT_FIRST)                                                     \
  X(const_cmp8, uint64_t, GNAW_CONSTANT_FIRST)

/* The sanitizers' hooks for strings: name, parameters, and the last three arguments of
 * gnaw_record_string_cmp. */
#define GNAW_STRING_OPERANDS const void *pc, const void *a, const void *b
#define GNAW_STRING_HOOKS(X)                                                                       \
  X(memcmp, (GNAW_STRING_OPERANDS, size_t size, int order), size, false, order == 0)               \
  X(strncmp, (GNAW_STRING_OPERANDS, size_t size, int order), size, true, order == 0)               \
  X(strncasecmp, (GNAW_STRING_OPERANDS, size_t size, int order), size, true, order == 0)           \
  X(strcmp, (GNAW_STRING_OPERANDS, int order), SIZE_MAX, true, order == 0)                         \
  X(strcasecmp, (GNAW_STRING_OPERANDS, int order), SIZE_MAX, true, order == 0)                     \
  X(strstr, (GNAW_STRING_OPERANDS, const char *found), SIZE_MAX, true, found != nullptr)           \
  X(strcasestr, (GNAW_STRING_OPERANDS, const char *found), SIZE_MAX, true, found != nullptr)

#endif
