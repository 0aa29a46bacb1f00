#include "crash/frame_names.h"

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void assert_function_name(const char *symbol, const char *expected) {
  char *name = gnaw_normalize_function_name(symbol);
  assert_string_equal(name, expected);
  free(name);
}

static void clones_have_the_name_of_their_function(void **) {
  assert_function_name("parse.part.0.cold", "parse");
  assert_function_name("parse.llvm.1234", "parse");
  assert_function_name("_ZN5image4readEi.isra.0", "image::read(int)");
}

static void internal_functions_keep_only_their_identifier(void **) {
  assert_function_name("_ZL4readi", "read");
  assert_function_name("_ZN5imageL4readEi", "read");
  assert_function_name("_ZN12_GLOBAL__N_14readEi", "read");
}

static void members_keep_their_class(void **) {
  assert_function_name("_ZN12_GLOBAL__N_13Png4readEi", "(anonymous namespace)::Png::read(int)");
}

static void a_malformed_symbol_is_kept(void **) { assert_function_name("_ZL99read", "_ZL99read"); }

static void symbols_are_classified_by_their_namespace(void **) {
  assert_int_equal(gnaw_classify_symbol("_ZNKSt6vectorIiSaIiEE2atEm"), GNAW_FRAME_SYSTEM);
  assert_int_equal(gnaw_classify_symbol("_ZN6__asan9Allocator8AllocateEv"), GNAW_FRAME_SYSTEM);
  assert_int_equal(gnaw_classify_symbol("_ZN5Stack4pushEi"), GNAW_FRAME_USER);
  assert_int_equal(gnaw_classify_symbol("gnaw_int_"), GNAW_FRAME_GNAW);
  assert_int_equal(gnaw_classify_symbol("_ZL18gnaw_property_sumsv"), GNAW_FRAME_USER);
}

static void only_toolchain_headers_are_system_sources(void **) {
  assert_true(gnaw_is_system_source("value", "/usr/include/c++/16/optional:9"));
  assert_true(
      gnaw_is_system_source("memcpy", "/usr/include/x86_64-linux-gnu/bits/string_fortified.h:9"));
  assert_true(gnaw_is_system_source("_mm_load_ps",
                                    "/usr/lib/gcc/x86_64-linux-gnu/16/include/xmmintrin.h:9"));
  assert_false(gnaw_is_system_source("stbi__get8", "/usr/include/stb/stb_image.h:9"));
  assert_false(gnaw_is_system_source("read_bits", "/src/codec/bits/reader.c:9"));
}

static void a_library_is_not_classified_by_a_prefix_of_its_name(void **) {
  assert_true(gnaw_is_system_library("/lib/libpthread.so.0"));
  assert_false(gnaw_is_system_library("/lib/libpthreadpool.so.0"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(clones_have_the_name_of_their_function),
      cmocka_unit_test(internal_functions_keep_only_their_identifier),
      cmocka_unit_test(members_keep_their_class),
      cmocka_unit_test(a_malformed_symbol_is_kept),
      cmocka_unit_test(symbols_are_classified_by_their_namespace),
      cmocka_unit_test(only_toolchain_headers_are_system_sources),
      cmocka_unit_test(a_library_is_not_classified_by_a_prefix_of_its_name),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
