#include "base/bits.h"
#include "base/memory.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void the_32_bit_multiplication_gives_the_native_product(void **) {
  assert_int_equal(gnaw_multiply_halves(UINT64_MAX, UINT64_MAX).high, UINT64_MAX - 1);
  struct gnaw_random random = {};
  for (unsigned i = 0; i < 4096; i++) {
    uint64_t a = gnaw_get_random_bits(&random) >> i % 64,
             b = gnaw_get_random_bits(&random) >> i / 64;
    assert_int_equal(gnaw_multiply_halves(a, b).high, gnaw_multiply_wide(a, b).high);
  }
}

static void bit_counts_are_defined_for_zero(void **) {
  assert_int_equal(gnaw_count_leading_zeros(0), 64);
  assert_int_equal(gnaw_count_trailing_zeros(0), 64);
  assert_int_equal(gnaw_get_bit_width(0), 0);
  assert_int_equal(gnaw_get_bit_floor(0), 0);
}

static void the_hash_has_the_value_of_version_1(void **) {
  assert_int_equal(gnaw_hash_bytes("0123456789abcdefghijklmnopqrstuvwxyzABCDEFG", 43),
                   0xf477c8da8aff856U);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_32_bit_multiplication_gives_the_native_product),
      cmocka_unit_test(bit_counts_are_defined_for_zero),
      cmocka_unit_test(the_hash_has_the_value_of_version_1),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
