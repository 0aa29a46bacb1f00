/* gnaw_add_properties() and CTest, and the ways of importing gnaw into a CMake project. */
#include "smoke.h"

#define FIND_GNAW " -DCMAKE_PREFIX_PATH=\"$PREFIX\" "

static void build_queue_project(const char *cmake, const char *flags) {
  expect_status(0,
                UNOPTIMIZED "rm -rf 'my project' && cp -r" INTEGRATION_FILE(
                    "cmake_project") "'my project' && cd 'my project' && " COPY_QUEUE_TO "lib && "
                                     "CC=$CLANG %s -B build -G Ninja %s && ninja -C build",
                cmake, flags);
  expect_no_output("Warning");
  run_smoke_test("'my project'/build/props_fuzz --property=queue_keeps_order",
                 "'my project'/build/props");
}

static void expect_working_package(const char *cmake, const char *ctest) {
  build_queue_project(cmake, FIND_GNAW);
  expect_status(8, "cd 'my project'/build && %s", ctest);
  expect_output("props.queue_keeps_order (Failed)");
  expect_output("props.unready (Skipped)");
  expect_output("1 tests failed out of 3");
  expect_status(0, "ls 'my project'/corpus/queue_keeps_order/*.case");

  /* The project's libraries are instrumented in the fuzz program, and only there. */
  expect_status(0, "for name in queue_pop linked_objects listed_objects shared_library; do "
                   "objdump --disassemble=$name 'my project'/build/props_fuzz | grep -q __asan_ "
                   "|| echo $name is uninstrumented; done");
  expect_no_output("uninstrumented");
  expect_status(1, "nm 'my project'/build/lib/libqueue.a | grep -e __asan -e __sanitizer");
}

DEFINE_TEST(package_works_with_current_cmake) { expect_working_package("cmake", "ctest"); }

DEFINE_TEST(package_works_with_cmake_3_29) {
  if (run("\"$OLDEST_CMAKE\" --version")) skip();
  expect_output("cmake version 3.29.");
  expect_working_package("\"$OLDEST_CMAKE\"", "\"${OLDEST_CMAKE%/*}/ctest\"");
}

DEFINE_TEST(fetch_content_builds_only_the_libraries) {
  expect_status(0, "git init -qb main upstream && cd upstream && "
                   "cp -r \"$SOURCE\"/{CMakeLists.txt,cmake,harness,runtime} . && git add . && "
                   "git -c user.name=test -c user.email= commit -qm Copy");
  build_queue_project(
      "cmake", "-DGNAW_URL=\"file://${PWD%/*}/upstream\" "
               "\"-DCMAKE_C_COMPILER_LAUNCHER=bash;$SOURCE/tests/integration/reuse_object.sh\"");
  expect_status(0, "test ! -e 'my project'/build/_deps/gnaw-build/bin");
}

DEFINE_TEST(cplusplus_project_needs_no_c) {
  expect_status(0, "mkdir cxx");
  write_text("cxx/CMakeLists.txt", "cmake_minimum_required(VERSION 3.29)\n"
                                   "project(user CXX)\n"
                                   "find_package(gnaw 1 REQUIRED)\n"
                                   "gnaw_add_properties(props SOURCES props.cc SANITIZERS none)\n");
  write_text("cxx/props.cc", "#include <gnaw.h>\n"
                             "GNAW_PROPERTY(small) { GNAW_CHECK(gnaw_int(\"x\", 0, 9) < 5); }\n");
  expect_status(1, "cd cxx && CXX=${CLANG/clang/clang++} cmake -B build -G Ninja" FIND_GNAW
                   "&& ninja -C build props_fuzz && build/props_fuzz --seed=1");
  expect_output("x: 5\n");
}

/* Builds `source` in ./project/build. `cmake_lines` follow gnaw_add_properties(). */
static void build_project(const char *source, const char *cmake_lines, const char *flags) {
  expect_status(0,
                "rm -rf project && mkdir project && cat > project/CMakeLists.txt <<'END'\n"
                "cmake_minimum_required(VERSION 4.4)\nproject(user C)\nenable_testing()\n"
                "find_package(gnaw 1 REQUIRED)\n"
                "gnaw_add_properties(props SOURCES props.c CORPUS off)\n%s\nEND",
                cmake_lines);
  write_text("project/props.c", source);
  expect_status(0,
                "cd project && cmake -B build -G Ninja" FIND_GNAW
                "-DGNAW_HAS_LIBFUZZER=OFF %s && cmake --build build",
                flags);
}

#define CTEST "ctest --test-dir project/build "

static const char passing_source[] =
    "#include <gnaw.h>\n"
    "GNAW_PROPERTY(passes) { GNAW_CHECK(gnaw_int(\"x\", 0, 9) < 10); }\n";

DEFINE_TEST(names_that_cmake_reads_as_false_are_kept) {
  build_project("#include <gnaw.h>\nGNAW_PROPERTY(ignore) { GNAW_CHECK(gnaw_bool(\"x\")); }\n", "",
                "");
  expect_status(8, CTEST);
  expect_output("props.ignore (Failed)");
  expect_status(0, "ls project/off/ignore/*.case");
}

DEFINE_TEST(output_of_a_failing_property_cannot_skip_it) {
  build_project("#include <gnaw.h>\n#include <stdio.h>\n"
                "__attribute__((constructor)) static void print_line(void) {\n"
                "  fputs(\"SKIP fails: a log line\\n\", stderr);\n}\n"
                "GNAW_PROPERTY(fails) { GNAW_CHECK(gnaw_bool(\"x\")); }\n",
                "", "");
  expect_status(8, CTEST);
  expect_output("props.fails (Failed)");
}

DEFINE_TEST(program_that_lists_nothing_fails) {
  build_project(passing_source, "set_property(TARGET props PROPERTY TEST_LAUNCHER true)", "");
  expect_status(8, CTEST);
  expect_output("props (Failed)");
}

DEFINE_TEST(launcher_and_emulator_run_each_command) {
  write_text("log.sh", "echo \"$1 ${@: -2:1}\" >> \"$0.log\"; shift; exec \"$@\"\n");
  build_project(passing_source,
                "set_property(TARGET props PROPERTY TEST_LAUNCHER "
                "bash ${CMAKE_SOURCE_DIR}/../log.sh launcher)",
                "-DCMAKE_SYSTEM_NAME=Linux "
                "\"-DCMAKE_CROSSCOMPILING_EMULATOR=bash;$PWD/../log.sh;emulator\"");
  expect_status(0, CTEST "&& cat log.sh.log");
  expect_output("/props\nlauncher --property=passes\nemulator --property=passes\n");
}

DEFINE_TEST(configuration_name_is_case_insensitive) {
  build_project(passing_source, "add_test(NAME other COMMAND true)", "-G 'Ninja Multi-Config'");
  expect_status(0, CTEST "-C dEBUG");
  expect_output("props.passes");
  /* Not built, unknown, and not given. */
  expect_status(8, CTEST "-C Release -R props");
  expect_status(8, CTEST "-C Other -R props --output-on-failure");
  expect_output("props has no configuration 'Other'");
  expect_status(8, CTEST "-R props");
}

DEFINE_TEST(build_type_may_be_set_after_the_call) {
  build_project(passing_source, "set(CMAKE_BUILD_TYPE Release)", "");
  expect_status(0, CTEST);
  expect_output("props.passes");
}

#define CONFIGURE_WITHOUT_PACKAGES                                                                 \
  "PKG_CONFIG_LIBDIR=/nonexistent cmake -S \"$SOURCE\" -B bare -G Ninja "                          \
  "-DCMAKE_FIND_ROOT_PATH=/nonexistent -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY "                  \
  "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY "

DEFINE_TEST(missing_packages_skip_optional_parts) {
  expect_status(0, CONFIGURE_WITHOUT_PACKAGES);
  expect_output("gnaw: skipping the tests");
  expect_status(1, CONFIGURE_WITHOUT_PACKAGES "-DGNAW_REQUIRE_ALL=ON");
  expect_output("gnaw: cannot build");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(package_works_with_current_cmake),
      cmocka_unit_test(package_works_with_cmake_3_29),
      cmocka_unit_test(fetch_content_builds_only_the_libraries),
      cmocka_unit_test(cplusplus_project_needs_no_c),
      cmocka_unit_test(names_that_cmake_reads_as_false_are_kept),
      cmocka_unit_test(output_of_a_failing_property_cannot_skip_it),
      cmocka_unit_test(program_that_lists_nothing_fails),
      cmocka_unit_test(launcher_and_emulator_run_each_command),
      cmocka_unit_test(configuration_name_is_case_insensitive),
      cmocka_unit_test(build_type_may_be_set_after_the_call),
      cmocka_unit_test(missing_packages_skip_optional_parts),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
