
#include <type_traits>
#define REPRO_AUTO auto

struct REPRO_FLAG {
  unsigned long long value;
  template <class T> REPRO_FLAG(T flag) : value((unsigned long long)flag) {}
  operator unsigned long long() const { return value; }
};

/* `unit_size` is the size of a character, or 0 if T is not a string. The default is a number. */
template <class T, class = void> struct repro_traits {
  static const size_t unit_size = 0;
  static repro_operand wrap(T x) {
    if (__builtin_classify_type(x) == 8) return repro_wrap_real((long double)x);
    return x < (T)0 ? repro_wrap_signed((repro_signed)x) : repro_wrap_unsigned((repro_unsigned)x);
  }
};
template <> struct repro_traits<decltype(nullptr)> {
  static const size_t unit_size = 0;
  static repro_operand wrap(decltype(nullptr)) { return repro_wrap_pointer(nullptr); }
};
template <class T> struct repro_traits<T *> {
  template <class U> using is = std::is_same<typename std::remove_cv<T>::type, U>;
  static const size_t unit_size =
      is<char>::value || is<typename std::decay<decltype(*u8"")>::type>::value ? 1
      : is<char16_t>::value                                                    ? 2
      : is<char32_t>::value || is<wchar_t>::value                              ? 4
                                                                               : 0;
  static repro_operand wrap(T *x) { return repro_wrap_pointer((const void *)x); }
};
template <class T> struct repro_traits<T, decltype(void(sizeof(typename T::traits_type)))> {
  static const size_t unit_size = sizeof(typename T::value_type);
  static repro_operand wrap(const T &x) {
    return repro_wrap_memory(x.size() ? (const void *)x.data() : "", x.size() * unit_size,
                             unit_size);
  }
};

/* decltype(x) would reject a lambda before C++20. */
template <class T> repro_traits<T> *repro_describe(T) { return nullptr; }
template <class Traits> size_t repro_get_unit_size(Traits *) { return Traits::unit_size; }
#define REPRO_UNIT_SIZE(x) repro_get_unit_size(true ? nullptr : repro_describe(x))
template <class T> repro_operand repro_wrap(T x) { return repro_traits<T>::wrap(x); }
#define REPRO_OPERAND(x) repro_wrap(x)
