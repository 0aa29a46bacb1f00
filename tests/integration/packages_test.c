/* The packages and their pkg-config files work outside the checkout. */
#include "smoke.h"

#define CPACK "cpack --config \"$PREFIX/../CPackConfig.cmake\" -B \"$PWD/packages\" -G "

static void expect_working_prefix(const char *prefix) {
  expect_status(0,
                "rm -rf make && cp -r" INTEGRATION_FILE(
                    "make_project") "make && " COPY_QUEUE_TO
                                    "make && PKG_CONFIG_PATH=$PWD/%s/lib/pkgconfig make -C make",
                prefix);
  expect_no_output("warning");
  run_smoke_test("make/props_fuzz", "make/props");
  expect_status(0, "rm -rf new && mkdir new && %s/bin/gnaw init new", prefix);
  expect_output("created  properties/gnaw/gnaw.c");
}

DEFINE_TEST(deb_works_with_make) {
  expect_status(0, CPACK "DEB -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd && "
                         "dpkg-deb -x packages/gnaw_*.deb deb && "
                         "dpkg-deb -f packages/gnaw_*.deb Depends");
  expect_output("libc6 (>=");
  expect_working_prefix("deb/usr");
}

DEFINE_TEST(tarball_is_relocatable) {
  expect_status(0, CPACK "TGZ && mkdir moved && "
                         "tar xf packages/gnaw-*.tar.gz -C moved --strip-components=1");
  expect_working_prefix("moved");
}

DEFINE_TEST(meson_uses_pkg_config) {
  expect_status(
      0, "cp -r" INTEGRATION_FILE(
             "meson_project") "meson && " COPY_QUEUE_TO "meson && "
                              "CC=$CLANG meson setup meson/build meson && ninja -C meson/build");
  run_smoke_test("meson/build/props_fuzz", "meson/build/props");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(deb_works_with_make),
      cmocka_unit_test(tarball_is_relocatable),
      cmocka_unit_test(meson_uses_pkg_config),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
