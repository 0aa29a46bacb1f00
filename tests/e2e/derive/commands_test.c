/* The command line of gnaw derive, its CMake function and its manual. */
#include "build.h"

DEFINE_TEST(error_names_every_member_that_cannot_be_drawn) {
  write_text("bad.h", "#include <stdio.h>\n"
                      "struct inner { void *context; };\n"
                      "struct bad { void (*callback)(void); FILE *file; struct opaque *handle;\n"
                      "  union { char *text; long number; } as; struct inner inner; const int id;\n"
                      "  struct bad *prev; char rest[]; };\n");
  expect_status(2, "gnaw derive bad.h bad --output=out.h");
  static const char *const members[] = {"bad.callback", "bad.file", "bad.handle", "bad.as.text",
                                        "bad.id",       "bad.prev", "bad.rest",   "inner.context"};
  for (size_t i = 0; i < sizeof members / sizeof *members; i++) expect_output(members[i]);
  expect_status(1, "test -e out.h");
}

DEFINE_TEST(invalid_correction_names_its_line) {
  write_text("point.h", "struct point { unsigned char x; enum { A } kind; int *items; };\n");
  static const char *const errors[][2] = {
      {"point.z: value", "lines:2: point has no member \"z\""},
      {"circle.x: value", "the header declares no struct \"circle\""},
      {"point.x: value from 0 to 256", "cannot hold \"256\""},
      {"point.x: string", "cannot have the role \"string\""},
      {"point.x: value size 3", "does not take \"size\""},
      {"point.x: if kind == B", "has no enumerator \"B\""},
      {"point.items: array size kind", "an integer member, not \"kind\""},
      {"point.x: drawn-by f(", "expected a name"},
  };
  for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
    expect_status(2,
                  "printf '\\357\\273\\277# comment\\r\\n%s\\r\\n' > lines\n"
                  "gnaw derive point.h point --output=out.h --corrections=lines",
                  errors[i][0]);
    expect_output(errors[i][1]);
  }
}

DEFINE_TEST(output_does_not_replace_a_hand_written_file) {
  write_text("pair.h", "struct pair { int a, b; };\n");
  expect_status(2, "gnaw derive pair.h pair --output=pair.h");
  expect_output("'pair.h' is not overwritten");
}

DEFINE_TEST(system_headers_are_derived) {
  write_text("address.c", "#include \"address.h\"\n#include \"times.h\"\n");
  expect_status(0, "gnaw derive /usr/include/netinet/in.h sockaddr_in6 --output=address.h &&\n"
                   "gnaw derive /usr/include/time.h itimerspec --output=times.h &&\n"
                   "grep '<netinet/in.h>' address.h &&\n"
                   "$CC -c -Wall -Wextra -Werror address.c $(pkg-config --cflags gnaw-test)");
}

DEFINE_TEST(cmake_regenerates_when_an_included_header_changes) {
  expect_status(0, "mkdir -p 'my project/include'");
  write_text("my project/include/size.h", "struct size { UNIT width; };\n");
  write_text("my project/box.h", "#include <size.h>\nstruct box { struct size size; };\n");
  write_text("my project/props.c", "#include \"box_draws.h\"\n"
                                   "GNAW_PROPERTY(box) { struct box b; draw_box(\"b\", &b); "
                                   "GNAW_FAIL(\"shown\"); }\n");
  write_text("my project/CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.29...4.4)\nproject(box C)\n"
             "find_package(gnaw REQUIRED)\nadd_library(box INTERFACE)\n"
             "target_include_directories(box INTERFACE include)\n"
             "target_compile_definitions(box INTERFACE UNIT=int)\n"
             "gnaw_derive(box_draws HEADER box.h TAGS box LIBRARIES box)\n"
             "gnaw_add_properties(props SOURCES props.c LIBRARIES box_draws NO_TESTS)\n");
  expect_status(0, "cmake -G Ninja -S 'my project' -B build -DCMAKE_PREFIX_PATH=\"$PREFIX\" && "
                   "cmake --build build && cmake --build build");
  check(count_output("Deriving box_draws.h") == 1, "one run of gnaw derive", "");
  write_text("my project/include/size.h", "struct size { UNIT width, height; };\n");
  expect_status(1, "cmake --build build || exit 9; build/props");
  expect_output("height: 0");
}

DEFINE_TEST(manual_examples_print_their_output) {
  expect_status(0, "mkdir manual && cd manual && "
                   "python3 \"$SOURCE/tests/docs/run_examples.py\" \"$SOURCE/docs/derive.md\"");
  expect_output("ran: ./props");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(error_names_every_member_that_cannot_be_drawn),
      cmocka_unit_test(invalid_correction_names_its_line),
      cmocka_unit_test(output_does_not_replace_a_hand_written_file),
      cmocka_unit_test(system_headers_are_derived),
      cmocka_unit_test(cmake_regenerates_when_an_included_header_changes),
      cmocka_unit_test(manual_examples_print_their_output),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
