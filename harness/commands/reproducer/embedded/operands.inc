
__extension__ typedef REPRO_WIDEST_INTEGER repro_signed;
__extension__ typedef unsigned REPRO_WIDEST_INTEGER repro_unsigned;

/* A number, a pointer, or a copy of `size` bytes of text in characters of `unit_size` bytes. */
struct repro_operand {
  long double real;
  repro_unsigned bits;
  bool is_real, is_pointer;
  char *text;
  size_t size, unit_size;
};

static struct repro_operand repro_wrap_real(long double value) {
  const struct repro_operand operand = {value, 0, true, false, NULL, 0, 0};
  return operand;
}

static struct repro_operand repro_wrap_signed(repro_signed value) {
  const struct repro_operand operand = {
      (long double)value, (repro_unsigned)value, 0, 0, NULL, 0, 0};
  return operand;
}

static struct repro_operand repro_wrap_unsigned(repro_unsigned value) {
  const struct repro_operand operand = {(long double)value, value, false, false, NULL, 0, 0};
  return operand;
}

static struct repro_operand repro_wrap_pointer(const volatile void *value) {
  struct repro_operand operand = repro_wrap_unsigned((size_t)value);
  operand.is_pointer = true;
  return operand;
}

static struct repro_operand repro_wrap_memory(const void *data, size_t size, size_t unit_size) {
  struct repro_operand operand = repro_wrap_pointer(data);
  operand.size = size;
  operand.unit_size = unit_size;
  if ((!data && size > 0) || (ptrdiff_t)size < 0) return operand;
  operand.text = (char *)repro_allocate(size + 1);
  if (size > 0) __builtin_memcpy(operand.text, data, size);
  return operand;
}

static unsigned repro_load_character(const char *text, size_t unit_size) {
  unsigned character = 0;
  while (unit_size-- > 0) character = character << 8 | (unsigned char)text[unit_size];
  return character;
}

/* Unless `unit_size` is 0, makes text of a pointer. */
static struct repro_operand repro_retain(struct repro_operand operand, size_t unit_size) {
  const char *text = (const char *)(size_t)operand.bits;
  if (!operand.is_pointer || operand.text || !unit_size || !text) return operand;
  size_t size = 0;
  while (repro_load_character(text + size, unit_size)) size += unit_size;
  return repro_wrap_memory(text, size, unit_size);
}

/* This works under -ffast-math. */
static bool repro_is_nan(long double number) {
  const volatile double narrow = (double)number;
  const double copy = narrow;
  volatile unsigned long long bits = 0;
  __builtin_memcpy((void *)&bits, &copy, sizeof copy);
  return bits << 1 > 0xffe0000000000000;
}

enum { REPRO_LESS = 1, REPRO_EQUAL = 2, REPRO_GREATER = 4, REPRO_UNORDERED = 8 };
#define REPRO_ORDER(a, b) ((a) < (b) ? REPRO_LESS : (a) > (b) ? REPRO_GREATER : REPRO_EQUAL)

static int repro_compare(struct repro_operand a, struct repro_operand b) {
  if (a.text && b.text) {
    for (size_t i = 0; i < a.size && i < b.size; i += a.unit_size) {
      const unsigned x = repro_load_character(a.text + i, a.unit_size);
      const unsigned y = repro_load_character(b.text + i, a.unit_size);
      if (x != y) return REPRO_ORDER(x, y);
    }
    return REPRO_ORDER(a.size, b.size);
  }
  if (repro_is_nan(a.real) || repro_is_nan(b.real))
    return repro_is_nan(a.real) && repro_is_nan(b.real) ? REPRO_EQUAL : REPRO_UNORDERED;
  if (a.real != b.real || (a.is_real && b.is_real)) return REPRO_ORDER(a.real, b.real);
  /* The conversion of an integer to `real` may have rounded it. */
  if (a.real >= 2 * (long double)((repro_unsigned)-1 / 2 + 1) && (a.is_real || b.is_real))
    return a.is_real ? REPRO_GREATER : REPRO_LESS;
  const repro_unsigned bits = a.real < 0               ? (repro_unsigned)(repro_signed)a.real
                              : a.is_real || b.is_real ? (repro_unsigned)a.real
                                                       : 0;
  return REPRO_ORDER(a.is_real ? bits : a.bits, b.is_real ? bits : b.bits);
}

static void repro_print_operand(const char *title, struct repro_operand operand) {
  libc_dprintf(2,
               operand.text         ? "%s\""
               : operand.is_pointer ? "%s"
                                    : "%s%.20Lg",
               title, operand.real);
  for (size_t i = 0; operand.text && i < operand.size && i < 400; i++) {
    const unsigned char byte = (unsigned char)operand.text[i];
    libc_dprintf(2, byte >= ' ' && byte <= '~' ? "%c" : "\\%03o", byte);
  }
  libc_dprintf(2,
               operand.text         ? "\"\n"
               : operand.is_pointer ? "%p\n"
                                    : "\n",
               (void *)(size_t)operand.bits);
}

static void repro_check_operands(const char *location, const char *condition, bool holds,
                                 struct repro_operand a, struct repro_operand b) {
  if (!holds) {
    repro_print_operand("left:  ", a);
    repro_print_operand("right: ", b);
    repro_fail(location, "%s", condition);
  }
  libc_free(a.text);
  libc_free(b.text);
}
