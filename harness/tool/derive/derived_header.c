#include "tool/derive/derived_header.h"

#include "tool/emit/comparisons.h"
#include "tool/emit/draws.h"

/* The most objects that the recursive pointers of one value lead to. A chain of them stays below
 * the default max_depth of a property. */
static constexpr int RECURSION_BUDGET = 32;

static const char preamble_source[] = {
#embed "embedded/preamble.inc" suffix(, 0)
};

/* The names of the parameters, which must not hide a typedef of the header. */
struct header_writer {
  struct emitter code;
  const char *name, *value, *actual, *expected;
};

static void reserve_parameters(struct header_writer *writer) {
  g_hash_table_remove_all(writer->code.variables);
  writer->name = reserve_variable(&writer->code, "name");
  writer->value = reserve_variable(&writer->code, "value");
  writer->actual = reserve_variable(&writer->code, "actual");
  writer->expected = reserve_variable(&writer->code, "expected");
  add_to_set(writer->code.variables, "budget");
  add_to_set(writer->code.variables, "mismatch");
}

/* C++ scopes a name that is defined inside a struct, and C does not. */
static void emit_nested_names(struct emitter *code, const struct derivation *derivation) {
  FOR_EACH(record, derivation->records) {
    const struct c_record *declared = (*record)->type->record;
    if (declared->scope)
      emit_line(code, "\n#ifdef __cplusplus\ntypedef %s %s::%s %s;\n#else\ntypedef %s %s;\n#endif",
                declared->is_union ? "union" : "struct", declared->scope, declared->name,
                (*record)->type_name, (*record)->type->spelling, (*record)->type_name);
  }
  FOR_EACH(declared, derivation->nested_enums) {
    emit_line(code, "\n#ifdef __cplusplus");
    FOR_EACH(enumerator, (*declared)->enumerators)
      emit_line(code, "constexpr auto %s = %s::%s;", enumerator->name, (*declared)->scope,
                enumerator->name);
    emit_line(code, "#endif");
  }
}

static const char *format_draw_signature(const struct header_writer *writer, const char *function,
                                         const struct derived_record *record, bool takes_budget) {
  return format_text("static inline void %s(const char *%s, %s *%s%s)", function, writer->name,
                     record->type_name, writer->value, takes_budget ? ", size_t *budget" : "");
}

static const char *format_compared_parameters(const struct header_writer *writer,
                                              const struct derived_record *record) {
  return format_text("const %s *%s, const %s *%s", record->type_name, writer->actual,
                     record->type_name, writer->expected);
}

static const char *format_compare_signature(const struct header_writer *writer,
                                            const struct derived_record *record) {
  return format_text("static inline bool %s(%s,\n    struct derived_mismatch *mismatch)",
                     record->compare_function, format_compared_parameters(writer, record));
}

static void emit_record_functions(struct header_writer *writer,
                                  const struct derived_record *record) {
  struct emitter *code = &writer->code;
  const struct value_constraints *constraints = record->constraints;
  reserve_parameters(writer);
  emit_line(code, "\n%s {",
            format_draw_signature(writer, record->draw_function, record, record->takes_budget));
  if (record->takes_budget) emit_line(code, "(void)budget;");
  emit_line(code, "memset((void *)%s, 0, sizeof *%s);", writer->value, writer->value);
  if (constraints->draw_function) {
    emit_line(code, "%s(%s, %s);", constraints->draw_function, writer->name, writer->value);
  } else {
    emit_line(code, "GNAW_GROUP(%s);", writer->name);
    emit_member_draws(code, format_text("(*%s)", writer->value), constraints);
  }
  emit_line(code, "}");

  reserve_parameters(writer);
  emit_line(code, "\n%s {", format_compare_signature(writer, record));
  const size_t start = code->text->len;
  emit_comparison(code, format_text("(*%s)", writer->actual),
                  format_text("(*%s)", writer->expected), record->type, constraints);
  if (code->text->len == start)
    emit_line(code, "(void)%s, (void)%s, (void)mismatch;", writer->actual, writer->expected);
  emit_line(code, "return true;");
  emit_line(code, "}");
}

static void emit_public_functions(struct header_writer *writer, const char *name,
                                  const struct derived_record *record) {
  struct emitter *code = &writer->code;
  const char *draw_function = format_text("draw_%s", name);
  if (!g_str_equal(draw_function, record->draw_function)) {
    emit_line(code, "\n%s {", format_draw_signature(writer, draw_function, record, false));
    if (record->takes_budget) emit_line(code, "size_t budget = %d;", RECURSION_BUDGET);
    emit_line(code, "%s(%s, %s%s);", record->draw_function, writer->name, writer->value,
              record->takes_budget ? ", &budget" : "");
    emit_line(code, "}");
  }
  emit_line(code, "\nstatic inline void check_%s_equal(%s) {", name,
            format_compared_parameters(writer, record));
  emit_line(code, "struct derived_mismatch mismatch;");
  emit_line(code, "if (!%s(%s, %s, &mismatch))", record->compare_function, writer->actual,
            writer->expected);
  emit_line(code, "  derived_fail(\"%s\", &mismatch);", name);
  emit_line(code, "}");
}

const char *format_derived_header(const struct derivation *derivation, const char *include) {
  struct header_writer writer = {.code = create_emitter(derivation->declared_names, 0)};
  struct emitter *code = &writer.code;
  const char *guard = format_text("GNAW_DERIVED_%s_H", derivation->requested_names.items[0]);
  emit_line(code, "/* Written by gnaw derive: draw_TAG and check_TAG_equal for %s. */",
            join_strings(derivation->requested_names, ", "));
  emit_line(code, "#ifndef %s\n#define %s\n\n%s\n#include %s\n", guard, guard, preamble_source,
            include);
  g_string_append(code->text, comparison_support_source);
  emit_line(code, "\n/* Each draw is within the range of its bit-field or member. */\n"
                  "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wconversion\"\n"
                  "#pragma GCC diagnostic ignored \"-Wsign-conversion\"");
  emit_nested_names(code, derivation);
  reserve_parameters(&writer);
  g_string_append_c(code->text, '\n');
  FOR_EACH(record, derivation->records) {
    emit_line(
        code, "%s;",
        format_draw_signature(&writer, (*record)->draw_function, *record, (*record)->takes_budget));
    emit_line(code, "%s;", format_compare_signature(&writer, *record));
  }
  FOR_EACH(record, derivation->records) emit_record_functions(&writer, *record);
  for (size_t i = 0; i < derivation->requested.count; i++)
    emit_public_functions(&writer, derivation->requested_names.items[i],
                          derivation->requested.items[i]);
  emit_line(code, "\n#pragma GCC diagnostic pop\n\n#endif");
  return finish_text(code->text);
}
