/* The flags of gnaw-threads include this file before each source file. It exposes operations that
 * -fsanitize=thread alone does not. It includes no header, so feature macros still apply. */
#if !defined GNAW_THREADS_H && !defined __ASSEMBLER__
#define GNAW_THREADS_H
#pragma GCC system_header

/* GCC warns that TSan ignores fences, but gnaw-threads models them. */
#if __GNUC__ >= 11 && !defined __clang__
#pragma GCC diagnostic ignored "-Wtsan"
#endif

/* Calls of these functions are checked for data races. */
#pragma redefine_extname memcpy __tsan_memcpy
#pragma redefine_extname memmove __tsan_memmove
#pragma redefine_extname memset __tsan_memset
#pragma redefine_extname strcpy __tsan_strcpy
#pragma redefine_extname strncpy __tsan_strncpy
#pragma redefine_extname strlen __tsan_strlen

/* Clang instruments a weak compare-and-swap as a strong one. These macros call
 * gnaw_begin_exchange_ in the argument that clang evaluates last, and pass the result through
 * gnaw_end_exchange_, which returns false after a spurious failure. */
#ifdef __clang__
#ifdef __cplusplus
extern "C" void gnaw_begin_exchange_(bool is_weak);
extern "C" bool gnaw_end_exchange_(bool is_swapped);
#else
void gnaw_begin_exchange_(_Bool is_weak);
_Bool gnaw_end_exchange_(_Bool is_swapped);
#endif

#define __c11_atomic_compare_exchange_weak(...)                                                    \
  gnaw_end_exchange_(__c11_atomic_compare_exchange_weak(__VA_ARGS__ | (gnaw_begin_exchange_(1), 0)))

#define GNAW_MARKED_EXCHANGE_(builtin, object, expected, desired, is_weak, ...)                    \
  gnaw_end_exchange_(                                                                              \
      builtin(object, expected, desired, (gnaw_begin_exchange_(is_weak), 0), __VA_ARGS__))
#define GNAW_UNMARKED_(builtin, ...) builtin(__VA_ARGS__)
#define GNAW_GET_THIRTEENTH_(a, b, c, d, e, f, g, h, i, j, k, l, thirteenth, ...) thirteenth
/* A comma in a template or in braces hides which argument is `is_weak`. */
#define GNAW_EXCHANGE_(builtin, ...)                                                               \
  GNAW_GET_THIRTEENTH_(__VA_ARGS__, GNAW_UNMARKED_, GNAW_UNMARKED_, GNAW_UNMARKED_,                \
                       GNAW_UNMARKED_, GNAW_UNMARKED_, GNAW_UNMARKED_, GNAW_MARKED_EXCHANGE_,      \
                       GNAW_UNMARKED_, GNAW_UNMARKED_, GNAW_UNMARKED_, GNAW_UNMARKED_,             \
                       GNAW_UNMARKED_, 0)(builtin, __VA_ARGS__)
#define __atomic_compare_exchange(...) GNAW_EXCHANGE_(__atomic_compare_exchange, __VA_ARGS__)
#define __atomic_compare_exchange_n(...) GNAW_EXCHANGE_(__atomic_compare_exchange_n, __VA_ARGS__)
#endif

#endif
