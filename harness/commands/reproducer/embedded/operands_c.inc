
#define REPRO_AUTO __extension__ __auto_type
#define REPRO_FLAG uint64_t

/* The size of a character of `x`, or 0 if its type is not that of a string. */
#define REPRO_UNIT_SIZE(x) __extension__ _Generic(x, char *: 1U, const char *: 1U, default: 0U)

/* __builtin_classify_type is 1 to 4 or 18 for an integer, and 8 for a real. */
#define REPRO_IS_INTEGER(x) ((1U << (__builtin_classify_type(x) & 31) & 0x4001e) != 0)
#define REPRO_IS_UNSIGNED(x) \
  ((__typeof__(0LL + __builtin_choose_expr(REPRO_IS_INTEGER(x), x, 0)))-1 > 0)
#define REPRO_OPERAND(x)                                                           \
  __builtin_choose_expr(                                                           \
      REPRO_IS_UNSIGNED(x), repro_wrap_unsigned,                                   \
      __builtin_choose_expr(REPRO_IS_INTEGER(x), repro_wrap_signed,                \
                            __builtin_choose_expr(__builtin_classify_type(x) == 8, \
                                                  repro_wrap_real, repro_wrap_pointer)))(x)
