/* The contracts that scan infers, and the properties that it plans for them. */
#include "fixture.h"

#include "tool/scan/infer/annotations.h"
#include "tool/scan/plan/planner.h"

/* Compares the contract of the last function, as corrections joined by "; ". */
static void expect_contract(const char *source, const char *annotations, const char *expected) {
  const scan_function_list functions = infer_source(source, annotations)->functions;
  const struct scan_function *function = functions.items[functions.count - 1];
  assert_string_equal(function->skip_reason ? function->skip_reason
                                            : join_strings(format_contract(function), "; "),
                      expected);
}

static void expect_properties(const char *source, const char *expected) {
  const test_spec_list specs = plan_tests(infer_source(source, nullptr), ~0U);
  string_list names = {};
  FOR_EACH(spec, specs) GNAW_PUSH(&names, spec->name);
  assert_string_equal(join_strings(names, " "), expected);
}

static void body_pairs_a_length_whose_name_says_nothing(void **) {
  expect_contract("int f(int b, const int *a) { int s = 0; while (b--) s ^= *a++; return s; }",
                  nullptr, "f.a: array size b; f.return: value");
}

static void boolean_typedef_is_not_a_capacity(void **) {
  expect_contract("typedef int LibBool; void f(char *out, LibBool keepsSpace) {"
                  "out[0] = keepsSpace ? ' ' : '+'; out[1] = 0; }",
                  nullptr, "f.out: output size 2 terminated; f.keepsSpace: value");
}

static void compared_pointer_is_the_end_of_an_array(void **) {
  expect_contract("int f(const int *a, const int *b) { int s = 0; for (; a < b; a++) s ^= *a;"
                  "return s; }",
                  nullptr, "f.a: array size b; f.return: value");
}

static void snprintf_gives_capacity_count_and_terminator(void **) {
  expect_contract("#include <stdio.h>\n"
                  "int f(char *a, size_t b, int c) { return snprintf(a, b, \"%d\", c); }",
                  nullptr,
                  "f.a: output size b count return terminated; f.c: value; f.return: length");
}

static void returned_allocation_is_freed_by_the_library_function(void **) {
  expect_contract(
      "void lib_free(void *p) { free(p); } char *f(const char *s) { return strdup(s); }", nullptr,
      "f.s: string; f.return: string freed-by lib_free");
}

static void negative_early_return_makes_zero_the_success(void **) {
  expect_contract("int f(int x, int *out) { if (!x) return -1; *out = x; return 0; }", nullptr,
                  "f.x: value; f.out: out; f.return: status if == 0");
}

static void asserted_conjunction_narrows_a_range(void **) {
  expect_contract("void f(int x) { assert(x > 2 && (x <= 1 << 4)); }", nullptr,
                  "f.x: value from 3 to 16");
}

static void asserted_disjunction_narrows_nothing(void **) {
  expect_contract("void f(int x) { assert((x > 9) || x == 0); }", nullptr, "f.x: value");
}

static void comment_narrows_a_range(void **) {
  expect_contract("/* month must be between 1 and 12. */ void f(int month) {}", nullptr,
                  "f.month: value from 1 to 12");
}

static void annotation_overrides_the_inference(void **) {
  expect_contract("void f(const char *s, int n) {}",
                  "# comment\rf.s : array size 4\r\nf.n:value from 1 to 2\n",
                  "f.s: array size 4; f.n: value from 1 to 2");
}

#define BOX_TYPE                                                                                   \
  "typedef struct box { struct box *parent, *next; char *text; int flags; } box;\n"                \
  "box *box_new(void) { return calloc(1, sizeof(box)); }\n"                                        \
  "void box_free(box *b) { if (b->flags & 64) free(b->text); free(b); }\n"

static void callback_and_its_user_data_are_generated(void **) {
  expect_contract("void f(void (*visit)(void *), void *user) { visit(user); }", nullptr,
                  "# f.visit: callback; f.user: array size 8 terminated");
}

static void allocator_behind_a_typedef_is_recognized(void **) {
  expect_contract("typedef void *(*hook)(size_t); void f(hook allocate) {}", nullptr,
                  "# f.allocate: callback");
}

static void callback_that_returns_an_object_skips_the_function(void **) {
  expect_contract("void f(char *(*make)(int)) { make(0); }", nullptr,
                  "make is a callback whose contract is unknown");
}

static void comment_narrows_the_elements_of_an_array(void **) {
  expect_contract("/* The entries have to be in the range `0x01` to `0xFF`. */\n"
                  "void f(const int *codes, size_t count) {}",
                  nullptr, "f.codes: array from 1 to 255 size count");
}

static void flag_that_selects_a_terminator_gets_one(void **) {
  expect_contract("enum mode { NULLTERM = 1 };\n"
                  "void f(const unsigned char *data, size_t size, enum mode m) {\n"
                  "  for (size_t i = 0; m ? data[i] : i < size; i++) if (!data[i]) break; }",
                  nullptr, "f.data: array size size terminated; f.m: value");
}

static void freeing_its_own_copy_does_not_skip_a_function(void **) {
  expect_contract("void f(char *s) { char *original = s; if (*s) s = strdup(s);\n"
                  "  if (s != original) free(s); }",
                  nullptr, "f.s: string");
}

static void array_of_plain_structs_is_plain(void **) {
  expect_contract("struct a { int x; }; struct b { int level; struct a items[2]; };\n"
                  "void f(struct b value) {}",
                  nullptr, "f.value: value");
}

static void union_of_integers_is_plain(void **) {
  expect_contract("union word { unsigned char bytes[4]; unsigned whole; }; void f(union word w) {}",
                  nullptr, "f.w: value");
}

static void union_with_a_pointer_is_not_drawn(void **) {
  expect_contract("union cell { long number; const char *text; }; void f(union cell c) {}", nullptr,
                  "c is a union cell, and no function is known to create one");
}

static void ownership_bit_is_not_drawn(void **) {
  expect_contract(BOX_TYPE "void f(box *b, int flag) { b->flags |= flag; }", nullptr,
                  "# f.b: handle; f.flag: value without 64");
}

static void value_that_a_method_rejects_is_not_drawn(void **) {
  expect_contract(BOX_TYPE "int add(box *b, int x) { if (x < 0) return 0; return 1; }\n"
                           "void f(box *b, int x) { (void)(x << 1); }",
                  nullptr, "# f.b: handle; f.x: value from 0 to 9223372036854775807");
}

static void getter_named_free_is_a_method(void **) {
  expect_contract(BOX_TYPE "int box_get_free(const box *b) { return b->flags; }", nullptr,
                  "# box_get_free.b: handle; box_get_free.return: value");
}

static void copied_pointer_is_user_data(void **) {
  expect_contract(BOX_TYPE "void f(box *b, void *data) { memcpy(&b->next, &data, sizeof data); }",
                  nullptr, "# f.b: handle; f.data: array size 8 terminated");
}

static void container_is_the_main_object_in_any_position(void **) {
  expect_contract(BOX_TYPE "void f(box *b, box *list) { list->next = b; }", nullptr,
                  "# f.b: handle, which it may keep or free; # f.list: handle");
}

static void removed_handle_is_a_member_of_the_main_object(void **) {
  expect_contract(
      BOX_TYPE "void unlink_box(box *list, box *b) { list->next = b->next; b->next = 0; }", nullptr,
      "# unlink_box.list: handle; # unlink_box.b: handle, a member of the main object");
}

static void unchecked_index_is_below_the_size(void **) {
  expect_contract(BOX_TYPE "int box_size(const box *b) { return b->flags; }"
                           "void f(box *b, int i) { b->next[i].flags = 0; }",
                  nullptr, "# f.b: handle; # f.i: value below box_size");
}

static void optional_pointer_that_cannot_be_drawn_is_null(void **) {
  expect_contract("struct arena; void use(struct arena *a) {}"
                  "void f(int x, struct arena *a) { if (a) use(a); }",
                  nullptr, "f.x: value; f.a: null");
}

static void required_pointer_that_cannot_be_drawn_skips_the_function(void **) {
  expect_contract("struct arena; int f(int x, struct arena *a) { if (!a) return -1; return x; }",
                  nullptr, "a is a struct arena, and no function is known to create one");
}

static void struct_of_callbacks_is_settings(void **) {
  expect_contract("struct config { int depth; void (*on_end)(void *); void *user; };"
                  "void f(int x, const struct config *c) { c->on_end(c->user); }",
                  nullptr, "f.x: value; # f.c: settings");
}

static void predicate_that_guards_every_call_is_a_precondition(void **) {
  const struct scan_library *library = infer_source(
      BOX_TYPE "int is_last(const box *b) { return !b->next; }"
               "int peek(const box *b) { return b->next->flags; }"
               "int get(const box *b) { return b->flags; }"
               "int use(const box *b) { if (!is_last(b)) return peek(b) + get(b); return get(b); }",
      nullptr);
  assert_ptr_equal(find_function(library, "peek")->guard, find_function(library, "is_last"));
  assert_true(find_function(library, "peek")->is_guard_negated);
  assert_null(find_function(library, "get")->guard);
}

static void returned_child_does_not_replace_its_parent(void **) {
  const struct scan_library *library = infer_source(
      BOX_TYPE "box *add(box *b) { box *c = box_new(); c->parent = b; return b->next = c; }"
               "box *prepend(box *b) { box *c = box_new(); c->next = b; return c; }",
      nullptr);
  assert_false(find_function(library, "add")->replaces_handle);
  assert_true(find_function(library, "prepend")->replaces_handle);
}

static void parser_constructs_a_struct_that_is_documented_as_parsed(void **) {
  expect_properties("typedef struct { int step; } rule;"
                    "int parse(const char *s, rule *r) { r->step = 1; return *s ? 0 : -1; }"
                    "int apply(const rule *parsed) { return 1 / parsed->step; }",
                    "parse_is_safe rule_survives_any_calls");
}

static void handle_functions_are_classified(void **) {
  const struct scan_library *library = infer_source(
      "typedef struct { int *items; } bag; bag *a(void) { return calloc(1, sizeof(bag)); }"
      "int b(const bag *x) { return !x->items; } void c(bag *x) { free(x); }",
      nullptr);
  assert_int_equal(library->handles.count, 1);
  const struct scan_handle *handle = library->handles.items[0];
  assert_true(find_function(library, "a")->is_constructor);
  assert_ptr_equal(find_function(library, "b")->object->handle, handle);
  assert_string_equal(handle->destructor->name, "c");
}

static void inverse_names_plan_a_round_trip(void **) {
  expect_properties("int x_encode(int x) { return ~x; } int x_decode(int x) { return ~x; }",
                    "x_encode_round_trips x_encode_is_safe x_encode_is_repeatable "
                    "x_decode_is_safe x_decode_is_repeatable");
}

static void random_function_need_not_be_repeatable(void **) {
  expect_properties("int f(int x) { return x ^ rand(); }", "f_is_safe");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(body_pairs_a_length_whose_name_says_nothing),
      cmocka_unit_test(boolean_typedef_is_not_a_capacity),
      cmocka_unit_test(compared_pointer_is_the_end_of_an_array),
      cmocka_unit_test(snprintf_gives_capacity_count_and_terminator),
      cmocka_unit_test(returned_allocation_is_freed_by_the_library_function),
      cmocka_unit_test(negative_early_return_makes_zero_the_success),
      cmocka_unit_test(asserted_conjunction_narrows_a_range),
      cmocka_unit_test(asserted_disjunction_narrows_nothing),
      cmocka_unit_test(comment_narrows_a_range),
      cmocka_unit_test(annotation_overrides_the_inference),
      cmocka_unit_test(callback_and_its_user_data_are_generated),
      cmocka_unit_test(allocator_behind_a_typedef_is_recognized),
      cmocka_unit_test(callback_that_returns_an_object_skips_the_function),
      cmocka_unit_test(comment_narrows_the_elements_of_an_array),
      cmocka_unit_test(flag_that_selects_a_terminator_gets_one),
      cmocka_unit_test(freeing_its_own_copy_does_not_skip_a_function),
      cmocka_unit_test(array_of_plain_structs_is_plain),
      cmocka_unit_test(union_of_integers_is_plain),
      cmocka_unit_test(union_with_a_pointer_is_not_drawn),
      cmocka_unit_test(ownership_bit_is_not_drawn),
      cmocka_unit_test(value_that_a_method_rejects_is_not_drawn),
      cmocka_unit_test(getter_named_free_is_a_method),
      cmocka_unit_test(copied_pointer_is_user_data),
      cmocka_unit_test(container_is_the_main_object_in_any_position),
      cmocka_unit_test(removed_handle_is_a_member_of_the_main_object),
      cmocka_unit_test(unchecked_index_is_below_the_size),
      cmocka_unit_test(optional_pointer_that_cannot_be_drawn_is_null),
      cmocka_unit_test(required_pointer_that_cannot_be_drawn_skips_the_function),
      cmocka_unit_test(struct_of_callbacks_is_settings),
      cmocka_unit_test(predicate_that_guards_every_call_is_a_precondition),
      cmocka_unit_test(returned_child_does_not_replace_its_parent),
      cmocka_unit_test(parser_constructs_a_struct_that_is_documented_as_parsed),
      cmocka_unit_test(handle_functions_are_classified),
      cmocka_unit_test(inverse_names_plan_a_round_trip),
      cmocka_unit_test(random_function_need_not_be_repeatable),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
