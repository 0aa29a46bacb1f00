/* The implementation of the check macros of gnaw.h. Include that file, not this one. */
#ifndef GNAW_CHECKS_H
#define GNAW_CHECKS_H

#ifdef __cplusplus
extern "C" {
#endif

/* ClusterFuzz omits a frame with "assert" in its name from a crash state, so every function that
 * can fail a case has that word in its name. */
__attribute__((noreturn)) void gnaw_discard_(const char *location, const char *condition);
__attribute__((noreturn)) void gnaw_witness_(const char *location, const char *condition);
__attribute__((noreturn)) void gnaw_assert_failed_(const char *location, const char *condition);
__attribute__((noreturn, format(printf, 3, 4))) void
gnaw_assert_message_(const char *location, const char *condition, const char *format, ...);

/* Each check has a site, so that a run can name those that never executed. So does each label: its
 * site has no location, and its expression as the condition. */
struct gnaw_check_site_ {
  const char *location, *function, *condition;
};
void gnaw_record_check_(const struct gnaw_check_site_ *site);
bool gnaw_register_check_(const struct gnaw_check_site_ *site);

/* In C the sites are in one section. In C++, GCC rejects a section that has statics of both inline
 * and other functions, so the initializer of a template's member registers each before main. */
#ifdef __cplusplus
extern "C++" {
template <class Tag> struct gnaw_site_registration_ {
  static const bool is_registered;
};
template <class Tag>
const bool gnaw_site_registration_<Tag>::is_registered = gnaw_register_check_(Tag::get_site());
/* A check may be in a constexpr function, which can neither define a static nor always call out. */
template <class Tag> constexpr bool gnaw_record_site_() {
  return __builtin_is_constant_evaluated() || (gnaw_record_check_(Tag::get_site()), true);
}
}
#define GNAW_DEFINE_SITE_(location, condition)                                                     \
  constexpr const char *gnaw_function_ = __func__;                                                 \
  struct gnaw_tag_ {                                                                               \
    static const gnaw_check_site_ *get_site() {                                                    \
      static const gnaw_check_site_ site = {location, gnaw_function_, condition};                  \
      return &site;                                                                                \
    }                                                                                              \
  };                                                                                               \
  static_cast<void>(&gnaw_site_registration_<gnaw_tag_>::is_registered)
#define GNAW_RECORD_SITE_() static_cast<void>(gnaw_record_site_<gnaw_tag_>())
#define GNAW_NO_LOCATION_ nullptr
#else
#define GNAW_DEFINE_SITE_(location, condition)                                                     \
  static const struct gnaw_check_site_ gnaw_site_ __attribute__((                                  \
      used, section("gnaw_checks"), aligned(sizeof(void *)))) = {location, __func__, condition}
#define GNAW_RECORD_SITE_() gnaw_record_check_(&gnaw_site_)
#define GNAW_NO_LOCATION_ NULL
#endif
#define GNAW_RECORD_CHECK_(condition)                                                              \
  __extension__({                                                                                  \
    GNAW_DEFINE_SITE_(GNAW_HERE_, condition);                                                      \
    GNAW_RECORD_SITE_();                                                                           \
  })
#define gnaw_label(...)                                                                            \
  gnaw_label((__extension__({                                                                      \
                GNAW_DEFINE_SITE_(GNAW_NO_LOCATION_, #__VA_ARGS__);                                \
                (void)0;                                                                           \
              }),                                                                                  \
              __VA_ARGS__))

/* ---- Operands ------------------------------------------------------------------------------ */

/* The traits of an operand are a constant: one of these types, and the flags after them. */
enum {
  GNAW_SIGNED_,
  GNAW_UNSIGNED_,
  GNAW_INT128_,
  GNAW_UINT128_,
  GNAW_DOUBLE_,
  GNAW_LONG_DOUBLE_,
  GNAW_POINTER_,
  GNAW_C_STRING_,
  GNAW_SIZED_STRING_, /* std::string or std::string_view, of any character type */
  GNAW_UNSUPPORTED_,
  GNAW_TYPE_MASK_ = 15,
  GNAW_UNIT_ = 16, /* times the size of the element, if that may be a character: 1, 2 or 4 */
  GNAW_UNIT_MASK_ = 7 * GNAW_UNIT_,
  GNAW_IS_ARRAY_ = 128,
  GNAW_IS_LITERAL_ = 256,
  GNAW_IS_VOID_POINTER_ = 512
};
#define GNAW_TYPE_(traits) ((traits) & GNAW_TYPE_MASK_)
#define GNAW_UNIT_SIZE_(traits) (((traits) & GNAW_UNIT_MASK_) / GNAW_UNIT_)
#define GNAW_IS_NUMBER_(traits) (GNAW_TYPE_(traits) < GNAW_POINTER_)
#define GNAW_IS_TEXT_(traits)                                                                      \
  (GNAW_TYPE_(traits) == GNAW_C_STRING_ || GNAW_TYPE_(traits) == GNAW_SIZED_STRING_)

/* The character size if the operands compare as text, or else 0. C has no distinct types for wide
 * characters and char8_t, so there a literal makes text of the other operand. */
#define GNAW_TEXT_UNIT_(a, b)                                                                      \
  (GNAW_UNIT_SIZE_((a) | (b)) *                                                                    \
   (((a) | (b)) & GNAW_IS_LITERAL_                                                                 \
        ? GNAW_UNIT_SIZE_((a) ^ (b)) == 0 || ((a) | (b)) & GNAW_IS_VOID_POINTER_                   \
        : GNAW_UNIT_SIZE_((a) ^ (b)) == 0 && GNAW_IS_TEXT_(a) && GNAW_IS_TEXT_(b)))

/* Two registers. `bits` holds an integer, a double or an address. If `is_boxed`, it points to a
 * copy of the value, which the check that receives the operand releases. */
struct gnaw_operand_ {
  uint64_t bits;
  int type;
  short unit_size, is_boxed;
};

GNAW_INLINE_ struct gnaw_operand_ gnaw_make_operand_(uint64_t bits, int type, short unit_size) {
  struct gnaw_operand_ operand = {bits, type, unit_size, 0};
  return operand;
}
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_signed_(int64_t value) {
  return gnaw_make_operand_(GNAW_CAST_(uint64_t, value), GNAW_SIGNED_, 0);
}
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_unsigned_(uint64_t value) {
  return gnaw_make_operand_(value, GNAW_UNSIGNED_, 0);
}
/* The library receives bits, so -ffast-math in the caller cannot remove a test for NaN. */
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_double_(double value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return gnaw_make_operand_(bits, GNAW_DOUBLE_, 0);
}
struct gnaw_operand_ gnaw_box_number_(const void *value, int type);
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_long_double_(long double value) {
  return gnaw_box_number_(&value, GNAW_LONG_DOUBLE_);
}
#ifdef __SIZEOF_INT128__
#define GNAW_MAX_INTEGER_SIZE_ 16
__extension__ typedef __int128 gnaw_widest_int_;
__extension__ typedef unsigned __int128 gnaw_widest_uint_;
#else
#define GNAW_MAX_INTEGER_SIZE_ 8
typedef int64_t gnaw_widest_int_;
typedef uint64_t gnaw_widest_uint_;
#endif
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_int128_(gnaw_widest_int_ value) {
  return gnaw_box_number_(&value, GNAW_INT128_);
}
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_uint128_(gnaw_widest_uint_ value) {
  return gnaw_box_number_(&value, GNAW_UINT128_);
}
#define GNAW_INTEGER_TYPE_(size, is_unsigned)                                                      \
  ((size) > GNAW_MAX_INTEGER_SIZE_ ? GNAW_UNSUPPORTED_                                             \
                                   : ((size) > 8) * GNAW_INT128_ + (is_unsigned))

/* Copies `length` characters of `unit_size` bytes. */
struct gnaw_operand_ gnaw_box_memory_(const void *data, size_t length, int unit_size);
struct gnaw_operand_ gnaw_box_c_string_(struct gnaw_operand_ operand, int unit_size);

/* Text is copied before the next operand is evaluated, which may destroy or overwrite it. */
GNAW_INLINE_ struct gnaw_operand_ gnaw_retain_(struct gnaw_operand_ operand, int text_unit_size) {
  return text_unit_size ? gnaw_box_c_string_(operand, text_unit_size) : operand;
}

/* ---- Comparisons --------------------------------------------------------------------------- */

enum {
  GNAW_EQUAL_,
  GNAW_NOT_EQUAL_,
  GNAW_LESS_,
  GNAW_LESS_EQUAL_,
  GNAW_GREATER_,
  GNAW_GREATER_EQUAL_
};
void gnaw_assert_comparison_(const char *location, const char *condition, struct gnaw_operand_ a,
                             int relation, struct gnaw_operand_ b, int text_unit_size);
__attribute__((noreturn)) void gnaw_assert_operands_(const char *location, const char *condition,
                                                     struct gnaw_operand_ a,
                                                     struct gnaw_operand_ b);

/* Integers are compared here, in the user's code, where the fuzzer sees the operands. */
GNAW_INLINE_ void gnaw_assert_relation_(const char *location, const char *condition,
                                        struct gnaw_operand_ a, int relation,
                                        struct gnaw_operand_ b, int text_unit_size) {
  const bool is_signed = a.type == GNAW_SIGNED_;
  const bool is_swapped = relation == GNAW_LESS_EQUAL_ || relation == GNAW_GREATER_;
  const uint64_t x = is_swapped ? b.bits : a.bits, y = is_swapped ? a.bits : b.bits;
  if (a.type > GNAW_UNSIGNED_ || b.type > GNAW_UNSIGNED_ ||
      (a.type != b.type && (is_signed ? a.bits : b.bits) >> 63))
    gnaw_assert_comparison_(location, condition, a, relation, b, text_unit_size);
  else if (relation <= GNAW_NOT_EQUAL_
               ? (x == y) != (relation == GNAW_EQUAL_)
               : (is_signed && a.type == b.type
                      ? GNAW_CAST_(int64_t, x) < GNAW_CAST_(int64_t, y)
                      : x < y) != (relation == GNAW_LESS_ || relation == GNAW_GREATER_))
    gnaw_assert_operands_(location, condition, a, b);
}

#define GNAW_REQUIRE_COMPARABLE_(a, b)                                                             \
  GNAW_STATIC_ASSERT_(                                                                             \
      GNAW_TYPE_(a) != GNAW_UNSUPPORTED_ && GNAW_TYPE_(b) != GNAW_UNSUPPORTED_,                    \
      "gnaw compares integers of up to 128 bits, floating types up to long double, pointers and "  \
      "strings; use GNAW_CHECK(a == b) or GNAW_CHECK_MEM for other types");                        \
  GNAW_STATIC_ASSERT_(                                                                             \
      GNAW_TEXT_UNIT_(a, b) != 0 || !(GNAW_IS_MISMATCH_(a, b) || GNAW_IS_MISMATCH_(b, a)),         \
      "these operands would compare by address; cast both to const char * to compare text, or to " \
      "const void * to compare addresses, or use GNAW_CHECK_MEM")
#define GNAW_IS_MISMATCH_(a, b)                                                                    \
  (((a) & (b) & GNAW_IS_ARRAY_) || ((a) & GNAW_IS_LITERAL_) ||                                     \
   GNAW_TYPE_(a) == GNAW_SIZED_STRING_ ||                                                          \
   (GNAW_IS_TEXT_(a) && (GNAW_IS_TEXT_(b) || GNAW_UNIT_SIZE_(b) == 1)))

#define GNAW_COMPARE_(a, relation, b, condition)                                                   \
  do {                                                                                             \
    GNAW_DECLARE_TRAITS_(gnaw_a_, a);                                                              \
    GNAW_DECLARE_TRAITS_(gnaw_b_, b);                                                              \
    GNAW_REQUIRE_COMPARABLE_(gnaw_a_, gnaw_b_);                                                    \
    GNAW_CONSTANT_(gnaw_unit_, GNAW_TEXT_UNIT_(gnaw_a_, gnaw_b_));                                 \
    const struct gnaw_operand_ gnaw_left_ = gnaw_retain_(GNAW_OPERAND_(gnaw_a_, a), gnaw_unit_);   \
    GNAW_RECORD_CHECK_(condition);                                                                 \
    gnaw_assert_relation_(GNAW_HERE_, condition, gnaw_left_, relation, GNAW_OPERAND_(gnaw_b_, b),  \
                          gnaw_unit_);                                                             \
  } while (0)

/* Checks that outer(inner(x)) equals x as it was before the calls. `inner` may be empty. */
#define GNAW_CHECK_PRESERVED_(outer, inner, x, condition)                                          \
  do {                                                                                             \
    GNAW_DECLARE_TRAITS_(gnaw_a_, outer(inner(x)));                                                \
    GNAW_DECLARE_TRAITS_(gnaw_b_, x);                                                              \
    GNAW_REQUIRE_COMPARABLE_(gnaw_a_, gnaw_b_);                                                    \
    GNAW_CONSTANT_(gnaw_unit_, GNAW_TEXT_UNIT_(gnaw_a_, gnaw_b_));                                 \
    GNAW_STATIC_ASSERT_(gnaw_unit_ != 0 || GNAW_IS_NUMBER_(gnaw_b_),                               \
                        "this check needs numbers or strings; use GNAW_CHECK_EQ to compare "       \
                        "addresses, or GNAW_CHECK_MEM with a copy to compare contents");           \
    struct gnaw_operand_ gnaw_left_, gnaw_right_;                                                  \
    GNAW_DECLARE_SAVED_(gnaw_b_);                                                                  \
    GNAW_RECORD_CHECK_(condition);                                                                 \
    gnaw_left_ = GNAW_OPERAND_(gnaw_a_, outer(inner(GNAW_SAVE_(gnaw_b_, x, gnaw_right_)))),        \
    gnaw_assert_relation_(GNAW_HERE_, condition, gnaw_left_, GNAW_EQUAL_, gnaw_right_,             \
                          gnaw_unit_);                                                             \
  } while (0)

/* ---- Numbers, memory and text -------------------------------------------------------------- */

#define GNAW_DECLARE_NUMBER_(traits, x)                                                            \
  GNAW_DECLARE_TRAITS_(traits, x);                                                                 \
  GNAW_STATIC_ASSERT_(GNAW_IS_NUMBER_(traits),                                                     \
                      "this check needs an integer of up to 128 bits or a floating type up to "    \
                      "long double; convert the operand, or use GNAW_CHECK")

void gnaw_assert_near_(const char *location, const char *condition, struct gnaw_operand_ a,
                       struct gnaw_operand_ b, double tolerance, bool is_relative);
#define GNAW_CHECK_TOLERANCE_(a, b, tolerance, is_relative, condition)                             \
  do {                                                                                             \
    GNAW_DECLARE_NUMBER_(gnaw_a_, a);                                                              \
    GNAW_DECLARE_NUMBER_(gnaw_b_, b);                                                              \
    const struct gnaw_operand_ gnaw_left_ = GNAW_OPERAND_(gnaw_a_, a);                             \
    const struct gnaw_operand_ gnaw_right_ = GNAW_OPERAND_(gnaw_b_, b);                            \
    GNAW_RECORD_CHECK_(condition);                                                                 \
    gnaw_assert_near_(GNAW_HERE_, condition, gnaw_left_, gnaw_right_,                              \
                      GNAW_CAST_(double, tolerance), is_relative);                                 \
  } while (0)

void gnaw_assert_not_nan_(const char *location, const char *condition, struct gnaw_operand_ number);
#define GNAW_CHECK_NOT_NAN_(number)                                                                \
  __extension__({                                                                                  \
    GNAW_DECLARE_NUMBER_(gnaw_a_, number);                                                         \
    GNAW_RECORD_CHECK_(#number " is not NaN");                                                     \
    gnaw_assert_not_nan_(GNAW_HERE_, "!__builtin_isnan(" #number ")",                              \
                         GNAW_OPERAND_(gnaw_a_, number));                                          \
  })

/* The commas order the operands, and keep their temporaries alive until the check has read them.
 * The function hides the assignments from -Wdangling-assignment. */
GNAW_INLINE_ const void *gnaw_get_address_(const void *data) { return data; }
void gnaw_assert_memory_(const char *location, const char *condition, struct gnaw_operand_ a,
                         const void *b, size_t b_size);
#define GNAW_CHECK_MEM_(a, a_size, b, b_size, condition)                                           \
  do {                                                                                             \
    const void *gnaw_data_;                                                                        \
    struct gnaw_operand_ gnaw_left_;                                                               \
    GNAW_RECORD_CHECK_(condition);                                                                 \
    gnaw_data_ = gnaw_get_address_(a), gnaw_left_ = gnaw_box_memory_(gnaw_data_, a_size, 1),       \
    gnaw_data_ = gnaw_get_address_(b),                                                             \
    gnaw_assert_memory_(GNAW_HERE_, condition, gnaw_left_, gnaw_data_, b_size);                    \
  } while (0)

void gnaw_assert_utf8_(const char *location, const char *condition, const void *data, size_t size);
#define GNAW_CHECK_UTF8_(data, size, condition)                                                    \
  do {                                                                                             \
    const void *gnaw_data_;                                                                        \
    GNAW_RECORD_CHECK_(condition);                                                                 \
    gnaw_data_ = gnaw_get_address_(data),                                                          \
    gnaw_assert_utf8_(GNAW_HERE_, condition, gnaw_data_, size);                                    \
  } while (0)

void gnaw_assert_no_nan_in_(const char *location, const char *text);

struct gnaw_operand_ gnaw_box_text_(const char *text);
void gnaw_assert_sign_(const char *location, struct gnaw_operand_ negative, const char *positive);
#define GNAW_CHECK_KEEPS_SIGN_(negative, positive)                                                 \
  __extension__({                                                                                  \
    const struct gnaw_operand_ gnaw_left_ = gnaw_box_text_(negative);                              \
    GNAW_RECORD_CHECK_(#negative " differs from " #positive);                                      \
    gnaw_assert_sign_(GNAW_HERE_, gnaw_left_, positive);                                           \
  })

bool gnaw_begin_answers_(const char *location, enum gnaw_surroundings variation);
bool gnaw_assert_next_run_(void);
void gnaw_end_answers_(const bool *scope);
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GNAW_SAME_ANSWER_(variation)                                                               \
  for (__attribute__((cleanup(gnaw_end_answers_), unused))                                         \
       const bool gnaw_answers_ = gnaw_begin_answers_(GNAW_HERE_, variation);                      \
       gnaw_assert_next_run_();)

/* ---- Recorded statements ------------------------------------------------------------------- */

/* Returns whether the statement is recorded. `list` is the text of its values. */
bool gnaw_begin_statement_(const char *object_name, const char *text, const char *list);
void gnaw_end_statement_(const bool *is_recorded);
void gnaw_record_value_(struct gnaw_operand_ value);
void gnaw_record_object_(struct gnaw_operand_ pointer);
void gnaw_record_bytes_(const char *name, const void *data, size_t size);

/* A check widens an unsigned int to a signed operand, but a literal of it would convert otherwise.
 */
GNAW_INLINE_ struct gnaw_operand_ gnaw_keep_unsigned_(struct gnaw_operand_ operand,
                                                      bool is_unsigned) {
  if (is_unsigned) operand.type = GNAW_UNSIGNED_;
  return operand;
}
#ifdef __cplusplus
extern "C++" {
template <class T> char (&gnaw_probe_unsigned_(const T &))[1];
char (&gnaw_probe_unsigned_(const unsigned &))[2];
}
#define GNAW_IS_UNSIGNED_INT_(x) (sizeof(gnaw_probe_unsigned_(x)) == 2)
#else
#define GNAW_IS_UNSIGNED_INT_(x) (__extension__ _Generic((x), unsigned: true, default: false))
#endif

#define GNAW_RECORD_OPERAND_(function, x)                                                          \
  {                                                                                                \
    GNAW_DECLARE_TRAITS_(gnaw_value_, x);                                                          \
    GNAW_STATIC_ASSERT_(GNAW_TYPE_(gnaw_value_) != GNAW_UNSUPPORTED_,                              \
                        "a recorded value is a number, a string or a pointer");                    \
    function(gnaw_keep_unsigned_(GNAW_OPERAND_(gnaw_value_, x), GNAW_IS_UNSIGNED_INT_(x)));        \
  }
#define GNAW_RECORD_1_(x) GNAW_RECORD_OPERAND_(gnaw_record_value_, x)
#define GNAW_RECORD_2_(x, ...) GNAW_RECORD_1_(x) GNAW_RECORD_1_(__VA_ARGS__)
#define GNAW_RECORD_3_(x, ...) GNAW_RECORD_1_(x) GNAW_RECORD_2_(__VA_ARGS__)
#define GNAW_RECORD_4_(x, ...) GNAW_RECORD_1_(x) GNAW_RECORD_3_(__VA_ARGS__)
#define GNAW_RECORD_5_(x, ...) GNAW_RECORD_1_(x) GNAW_RECORD_4_(__VA_ARGS__)
#define GNAW_RECORD_6_(x, ...) GNAW_RECORD_1_(x) GNAW_RECORD_5_(__VA_ARGS__)
#define GNAW_RECORD_MANY_(...) GNAW_STATIC_ASSERT_(0, "a statement has at most 6 recorded values");
#define GNAW_SELECT_RECORDER_(a, b, c, d, e, f, g, h, i, count, ...) GNAW_RECORD_##count##_
#define GNAW_BEGIN_STATEMENT_(object_name, text, list, ...)                                        \
  __attribute__((cleanup(gnaw_end_statement_))) const bool gnaw_is_recorded_ =                     \
      gnaw_begin_statement_(object_name, text, list);                                              \
  if (gnaw_is_recorded_) {                                                                         \
    GNAW_SELECT_RECORDER_(__VA_ARGS__, MANY, MANY, MANY, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)         \
  }

/* ---- Traits and operands in C -------------------------------------------------------------- */

#ifndef __cplusplus
/* The empty macro hides the call from glibc's C99 substitute, which drops the message. */
#define GNAW_NOTHING_
#define GNAW_STATIC_ASSERT_(condition, message)                                                    \
  __extension__ _Static_assert GNAW_NOTHING_(condition, message)
#define GNAW_CONSTANT_(name, value) __extension__ enum { name = (value) }

GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_pointer_(const volatile void *value) {
  return gnaw_make_operand_((uintptr_t)value, GNAW_POINTER_, 0);
}
GNAW_INLINE_ struct gnaw_operand_ gnaw_wrap_c_string_(const volatile char *value) {
  return gnaw_make_operand_((uintptr_t)value, GNAW_C_STRING_, 1);
}

/* clang-format off */
#if __STDC_VERSION__ >= 202311L
#define GNAW_NULLPTR_TRAITS_ __typeof__(nullptr): GNAW_POINTER_ | GNAW_IS_VOID_POINTER_,
#else
#define GNAW_NULLPTR_TRAITS_
#endif
#ifdef __DEC64_MANT_DIG__
#define GNAW_DECIMAL_TRAITS_ _Decimal32: GNAW_UNSUPPORTED_, _Decimal64: GNAW_UNSUPPORTED_,
#else
#define GNAW_DECIMAL_TRAITS_
#endif
#define GNAW_POINTER_TRAITS_(type, traits)                                                         \
  type *: traits, const type *: traits, volatile type *: traits, const volatile type *: traits,
#define GNAW_UNIT_TRAITS_(type) GNAW_POINTER_TRAITS_(type, GNAW_POINTER_ | sizeof(type) * GNAW_UNIT_)

/* __builtin_classify_type is 1 to 4 or 18 for an integer, 5 for a pointer and 8 for a real. */
#define GNAW_IS_INTEGER_(x) ((1U << (__builtin_classify_type(x) & 31) & 0x4001e) != 0)
#define GNAW_VALUE_TRAITS_(x, integer)                                                             \
  _Generic(x, GNAW_NULLPTR_TRAITS_ GNAW_DECIMAL_TRAITS_ long double: GNAW_LONG_DOUBLE_,            \
    GNAW_POINTER_TRAITS_(char, GNAW_C_STRING_ | GNAW_UNIT_)                                        \
    GNAW_POINTER_TRAITS_(void, GNAW_POINTER_ | GNAW_IS_VOID_POINTER_)                              \
    GNAW_UNIT_TRAITS_(signed char) GNAW_UNIT_TRAITS_(unsigned char)                                \
    GNAW_UNIT_TRAITS_(unsigned short) GNAW_UNIT_TRAITS_(int) GNAW_UNIT_TRAITS_(unsigned)           \
    GNAW_LONG_WCHAR_TRAITS_                                                                        \
    default: GNAW_IS_INTEGER_(x) ? GNAW_INTEGER_TYPE_(sizeof(integer), (integer)-1 > (integer)1)   \
           : __builtin_classify_type(x) == 5 ? GNAW_POINTER_                                       \
           : __builtin_classify_type(x) == 8 && sizeof(__typeof__(x)) < 9 ? GNAW_DOUBLE_           \
           : GNAW_UNSUPPORTED_)
#if __SIZEOF_LONG__ == 4
#define GNAW_LONG_WCHAR_TRAITS_ GNAW_UNIT_TRAITS_(long)
#else
#define GNAW_LONG_WCHAR_TRAITS_
#endif

/* The comma converts an array to a pointer, and lets typeof accept a bit-field. */
#define GNAW_DECLARE_TRAITS_(traits, x)                                                            \
  __extension__ typedef __typeof__((void)0, (x)) traits##type_;                                    \
  __extension__ typedef __typeof__(0LL + __builtin_choose_expr(                                    \
      GNAW_IS_INTEGER_(*(traits##type_ *)0), *(traits##type_ *)0, 0)) traits##integer_;            \
  GNAW_CONSTANT_(traits, GNAW_VALUE_TRAITS_(*(traits##type_ *)0, traits##integer_) |               \
      __builtin_choose_expr(GNAW_IS_ARRAY_OPERAND_(traits##type_, x),                              \
          GNAW_IS_ARRAY_ | __builtin_constant_p(x) * GNAW_IS_LITERAL_, 0))
#define GNAW_IF_POINTER_(type, x)                                                                  \
  __typeof__(__builtin_choose_expr(__builtin_classify_type(*(type *)0) == 5, (x), 0))
#define GNAW_IS_ARRAY_OPERAND_(type, x)                                                            \
  (__builtin_classify_type(*(type *)0) == 5 &&                                                     \
   !__builtin_types_compatible_p(GNAW_IF_POINTER_(type, x), type) &&                               \
   !__builtin_types_compatible_p(GNAW_IF_POINTER_(type, x) *, type))

#define GNAW_IF_TYPE_(traits, type, then, otherwise)                                               \
  __builtin_choose_expr(GNAW_TYPE_(traits) == type, then, otherwise)
#define GNAW_OPERAND_(traits, x)                                                                   \
  __extension__ GNAW_IF_TYPE_(traits, GNAW_SIGNED_, gnaw_wrap_signed_,                             \
    GNAW_IF_TYPE_(traits, GNAW_UNSIGNED_, gnaw_wrap_unsigned_,                                     \
    GNAW_IF_TYPE_(traits, GNAW_INT128_, gnaw_wrap_int128_,                                         \
    GNAW_IF_TYPE_(traits, GNAW_UINT128_, gnaw_wrap_uint128_,                                       \
    GNAW_IF_TYPE_(traits, GNAW_DOUBLE_, gnaw_wrap_double_,                                         \
    GNAW_IF_TYPE_(traits, GNAW_LONG_DOUBLE_, gnaw_wrap_long_double_,                               \
    GNAW_IF_TYPE_(traits, GNAW_C_STRING_, gnaw_wrap_c_string_, gnaw_wrap_pointer_)))))))(x)
/* clang-format on */

/* Evaluates to x, and stores its operand in `operand`. */
#define GNAW_DECLARE_SAVED_(traits) traits##type_ gnaw_saved_
#define GNAW_SAVE_(traits, x, operand)                                                             \
  (gnaw_saved_ = (x), operand = gnaw_retain_(GNAW_OPERAND_(traits, gnaw_saved_), gnaw_unit_),      \
   gnaw_saved_)

/* ---- Traits and operands in C++ ------------------------------------------------------------ */

#else
} /* extern "C" */

#define GNAW_STATIC_ASSERT_ static_assert
#define GNAW_CONSTANT_(name, value) constexpr int name = value

/* decltype(x) would reject a lambda before C++20, so the size of a pointee carries the traits. */
#define GNAW_DECLARE_TRAITS_(traits, x)                                                            \
  const auto traits##tag_ = true ? nullptr : gnaw_::describe(x);                                   \
  constexpr int traits = sizeof *traits##tag_ - 1
#define GNAW_OPERAND_(traits, x) gnaw_::wrap(x)
#define GNAW_DECLARE_SAVED_(traits) static_cast<void>(0)
#define GNAW_SAVE_(traits, x, operand) gnaw_::save(x, operand, gnaw_unit_)

extern "C++" {
namespace gnaw_ {
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
  typedef T type;
};
template <int value_> struct constant {
  static const int value = value_;
};
template <class T> struct is_class : constant<__is_class(T) || __is_union(T)> {};
template <class T> T &declare_value();

/* The traits of a pointer to T. */
template <class T> struct pointee : constant<GNAW_POINTER_> {};
template <class T> struct pointee<const T> : pointee<T> {};
template <class T> struct pointee<volatile T> : pointee<T> {};
template <class T> struct pointee<const volatile T> : pointee<T> {};
template <class T> struct character : constant<GNAW_C_STRING_ | sizeof(T) * GNAW_UNIT_> {};
template <> struct pointee<char> : character<char> {};
template <> struct pointee<wchar_t> : character<wchar_t> {};
template <> struct pointee<char16_t> : character<char16_t> {};
template <> struct pointee<char32_t> : character<char32_t> {};
#ifdef __cpp_char8_t
template <> struct pointee<char8_t> : character<char8_t> {};
#endif
template <> struct pointee<signed char> : constant<GNAW_POINTER_ | GNAW_UNIT_> {};
template <> struct pointee<unsigned char> : constant<GNAW_POINTER_ | GNAW_UNIT_> {};

/* __builtin_classify_type is 1 to 4 or 18 for an integer, and 8 for a real. */
template <class T, int kind = __builtin_classify_type(static_cast<T>(0)), bool = __is_enum(T),
          class = void>
struct scalar : constant<kind == 8 && sizeof(T) < 9 ? GNAW_DOUBLE_ : GNAW_UNSUPPORTED_> {};
template <class T, int kind>
struct scalar<T, kind, false, typename enable_if<(1U << (kind & 31) & 0x4001e) != 0>::type>
    : constant<GNAW_INTEGER_TYPE_(sizeof(T), static_cast<T>(-1) > static_cast<T>(0))> {};
template <class T, int kind> struct scalar<T, kind, true> : scalar<__underlying_type(T)> {};

template <class T, bool = is_class<T>::value != 0, class = void> struct traits : scalar<T> {};
template <class T> struct traits<T *, false> : pointee<T> {};
template <> struct traits<decltype(nullptr), false> : constant<GNAW_POINTER_> {};
template <> struct traits<long double, false> : constant<GNAW_LONG_DOUBLE_> {};
template <class T, class Void> struct traits<T, true, Void> : constant<GNAW_UNSUPPORTED_> {};
template <class T>
struct traits<T, true,
              decltype(void(declare_value<const T>().data() + declare_value<const T>().size()),
                       void(sizeof(typename T::traits_type)))>
    : constant<GNAW_SIZED_STRING_ | sizeof(typename T::value_type) * GNAW_UNIT_> {};

/* Scalars are passed by value, which suits bit-fields, packed members and undefined constants. */
template <class T> using if_scalar = typename enable_if<!is_class<T>::value>::type;
template <class T> using if_class = typename enable_if<is_class<T>::value != 0>::type;
template <int value> using tag = char (*)[value + 1];
template <class T, class = if_scalar<T>> tag<traits<T>::value> describe(T) { return nullptr; }
template <class T, class = if_class<T>> tag<traits<T>::value> describe(const T &) {
  return nullptr;
}
template <class T, size_t size> tag<pointee<T>::value | GNAW_IS_ARRAY_> describe(T (&)[size]) {
  return nullptr;
}

#define GNAW_DEFINE_CONVERSION_(type, operand)                                                     \
  template <class T> GNAW_INLINE_ gnaw_operand_ convert(const T &x, constant<type>) {              \
    return static_cast<void>(x), operand;                                                          \
  }
GNAW_DEFINE_CONVERSION_(GNAW_SIGNED_, gnaw_wrap_signed_(static_cast<int64_t>(x)))
GNAW_DEFINE_CONVERSION_(GNAW_UNSIGNED_, gnaw_wrap_unsigned_(static_cast<uint64_t>(x)))
GNAW_DEFINE_CONVERSION_(GNAW_INT128_, gnaw_wrap_int128_(static_cast<gnaw_widest_int_>(x)))
GNAW_DEFINE_CONVERSION_(GNAW_UINT128_, gnaw_wrap_uint128_(static_cast<gnaw_widest_uint_>(x)))
GNAW_DEFINE_CONVERSION_(GNAW_DOUBLE_, gnaw_wrap_double_(static_cast<double>(x)))
GNAW_DEFINE_CONVERSION_(GNAW_LONG_DOUBLE_, gnaw_wrap_long_double_(x))
GNAW_DEFINE_CONVERSION_(GNAW_POINTER_,
                        gnaw_make_operand_(reinterpret_cast<uintptr_t>(x), GNAW_POINTER_, 0))
GNAW_DEFINE_CONVERSION_(GNAW_C_STRING_, gnaw_make_operand_(reinterpret_cast<uintptr_t>(x),
                                                           GNAW_C_STRING_, sizeof *x))
GNAW_DEFINE_CONVERSION_(GNAW_SIZED_STRING_,
                        gnaw_box_memory_(x.size() ? static_cast<const void *>(x.data()) : "",
                                         x.size(), sizeof *x.data()))
GNAW_DEFINE_CONVERSION_(GNAW_UNSUPPORTED_, gnaw_operand_())

template <class T, class = if_scalar<T>> GNAW_INLINE_ gnaw_operand_ wrap(T x) {
  return gnaw_::convert(x, constant<GNAW_TYPE_(traits<T>::value)>());
}
template <class T, class = if_class<T>> GNAW_INLINE_ gnaw_operand_ wrap(const T &x) {
  return gnaw_::convert(x, constant<GNAW_TYPE_(traits<T>::value)>());
}

/* Returns x, and stores its operand in `operand`. */
template <class T> GNAW_INLINE_ T &&save(T &&x, gnaw_operand_ &operand, int text_unit_size) {
  operand = gnaw_retain_(gnaw_::wrap(x), text_unit_size);
  return static_cast<T &&>(x);
}
} // namespace gnaw_
}
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
