#include "commands/reproducer/statements.h"

#include "commands/reproducer/c_literals.h"
#include "commands/reproducer/c_tokens.h"
#include "trace/values.h"

#include <stdlib.h>

constexpr size_t MAX_STATEMENT_VALUES = 6;

struct recorded_value {
  struct gnaw_slice code;
  const struct gnaw_record *record;
};

struct statement_printer {
  struct gnaw_byte_buffer *out;
  const struct gnaw_recording *recording;
  const struct gnaw_record *record; /* the next to read */
  bool is_cxx;
  GNAW_VECTOR(struct gnaw_slice) object_names; /* of the object numbers from 1 */
  struct gnaw_slice statement;
  struct recorded_value values[MAX_STATEMENT_VALUES];
  size_t value_count;
};

static const struct gnaw_record *read_statement_record(struct statement_printer *printer) {
  const struct gnaw_record *record = printer->record;
  if (record) printer->record = gnaw_get_next_record(printer->recording, record);
  return record;
}

static bool reject_statement(const struct statement_printer *printer, const char *reason,
                             struct gnaw_slice code, struct gnaw_error *error) {
  return gnaw_set_error(error, "in '%.*s', %.*s%s%s", (int)printer->statement.size,
                        printer->statement.data, (int)code.size, code.data, code.size ? " " : "",
                        reason);
}

/* Pairs each argument in the source text `list` with the record of its value. */
static bool read_statement_values(struct statement_printer *printer, struct gnaw_slice list) {
  struct gnaw_c_lexer lexer = {.source = list, .splits_directives = true};
  for (printer->value_count = 0; lexer.offset < list.size; printer->value_count++) {
    struct gnaw_c_token token = gnaw_read_c_token(&lexer);
    struct gnaw_slice code = token.text;
    for (size_t depth = 0; token.kind != GNAW_C_END && (depth > 0 || *token.text.data != ',');
         token = gnaw_read_c_token(&lexer)) {
      depth += gnaw_is_c_word(token.text, "(");
      depth -= gnaw_is_c_word(token.text, ")");
      code.size = (size_t)(token.text.data + token.text.size - code.data);
    }
    const struct gnaw_record *record = read_statement_record(printer);
    if (printer->value_count == MAX_STATEMENT_VALUES || !record ||
        record->kind < GNAW_RECORD_KIND_SIGNED || record->kind > GNAW_RECORD_KIND_NO_LITERAL)
      return false;
    printer->values[printer->value_count] = (struct recorded_value){code, record};
  }
  return true;
}

/* Returns the longest value whose tokens come next, and moves `lexer` past it; or nullptr. */
static const struct recorded_value *match_statement_value(const struct statement_printer *printer,
                                                          struct gnaw_c_lexer *lexer) {
  const struct recorded_value *longest = nullptr;
  const struct gnaw_c_lexer start = *lexer;
  for (size_t i = 0; i < printer->value_count; i++) {
    struct gnaw_c_lexer actual = start, expected = {.source = printer->values[i].code};
    struct gnaw_c_token token;
    do token = gnaw_read_c_token(&expected);
    while (token.kind != GNAW_C_END &&
           gnaw_are_c_texts_equal(token.text, gnaw_read_c_token(&actual).text));
    if (token.kind != GNAW_C_END || actual.offset <= lexer->offset) continue;
    longest = &printer->values[i];
    *lexer = actual;
  }
  return longest;
}

static void print_object_name(const struct statement_printer *printer, uint64_t number) {
  struct gnaw_slice name = printer->object_names.items[number - 1];
  gnaw_append_format(printer->out, "%.*s_%zu", (int)name.size, name.data, (size_t)number);
}

static void print_value_literal(const struct statement_printer *printer,
                                const struct gnaw_record *record) {
  struct gnaw_byte_buffer *out = printer->out;
  if (record->kind == GNAW_RECORD_KIND_STRING) {
    gnaw_append_text(out, "REPRO_STRING(");
    gnaw_print_c_string(out, gnaw_get_record_bytes(record), 6);
    gnaw_append_text(out, ")");
  } else if (record->kind == GNAW_RECORD_KIND_DOUBLE) {
    gnaw_print_c_real(out, gnaw_bits_to_double(record->number), false);
  } else if (record->kind != GNAW_RECORD_KIND_OBJECT) {
    gnaw_print_c_integer(out, record->number, record->kind == GNAW_RECORD_KIND_SIGNED);
  } else if (record->number) {
    print_object_name(printer, record->number);
  } else {
    gnaw_append_text(out, printer->is_cxx ? "nullptr" : "NULL");
  }
}

/* A literal may have another type than its value, and has no address. The type matters in
 * arithmetic, and in the conversions of a comparison unless `record` is a nonnegative signed
 * integer. A string becomes a copy. `before` is the statement up to the value, and `after` reads on
 * from it. */
static bool can_be_literal(const struct gnaw_record *record, struct gnaw_slice before,
                           struct gnaw_c_lexer after) {
  while (before.size > 0 && before.data[before.size - 1] == ' ') before.size--;
  uint8_t last = before.size > 0 ? before.data[before.size - 1] : '(';
  bool is_after_shift =
      before.size > 1 && strchr("<>", last) && before.data[before.size - 2] == last;
  struct gnaw_c_token next = gnaw_read_c_token(&after);
  struct gnaw_slice second = gnaw_read_c_token(&after).text;
  bool is_before_comparison = gnaw_is_c_word(next.text, "= !") ? gnaw_is_c_word(second, "=")
                                                               : gnaw_is_c_word(next.text, "< >") &&
                                                                     !gnaw_is_c_word(second, "< >");
  bool is_after_comparison = strchr("<>", last) || (last == '=' && before.size > 1 &&
                                                    strchr("=!<>", before.data[before.size - 2]));
  if ((is_before_comparison || is_after_comparison) &&
      (record->kind != GNAW_RECORD_KIND_SIGNED || (int64_t)record->number < 0))
    return false;
  if (record->kind == GNAW_RECORD_KIND_STRING) return true;
  return strchr("(,[{=<>", last) && !is_after_shift &&
         (next.kind == GNAW_C_END || gnaw_is_c_word(next.text, ") , ] }") || is_before_comparison);
}

static bool print_statement_text(const struct statement_printer *printer,
                                 struct gnaw_error *error) {
  struct gnaw_slice text = printer->statement;
  struct gnaw_c_lexer lexer = {.source = text, .splits_directives = true};
  const uint8_t *copied = text.data;
  for (struct gnaw_c_token token; (token = gnaw_peek_c_token(lexer)).kind != GNAW_C_END;) {
    struct gnaw_slice before = {text.data, (size_t)(token.text.data - text.data)};
    bool is_member = (before.size > 0 && token.text.data[-1] == '.') ||
                     (before.size > 1 && gnaw_are_bytes_equal(token.text.data - 2, "->", 2));
    const struct recorded_value *value = is_member || token.kind == GNAW_C_LITERAL
                                             ? nullptr
                                             : match_statement_value(printer, &lexer);
    if (!value) {
      gnaw_read_c_token(&lexer);
      continue;
    }
    const struct gnaw_record *record = value->record;
    if (record->kind == GNAW_RECORD_KIND_NO_LITERAL)
      return reject_statement(printer, "has no literal, and is not a recorded object", value->code,
                              error);
    if (record->kind <= GNAW_RECORD_KIND_STRING && !can_be_literal(record, before, lexer))
      return reject_statement(printer, "is part of an expression, which must be listed whole",
                              value->code, error);
    gnaw_copy_c_text(printer->out, &copied, token.text.data, text.data + lexer.offset);
    print_value_literal(printer, record);
  }
  gnaw_copy_c_text(printer->out, &copied, text.data + text.size, nullptr);
  gnaw_append_text(printer->out, ";\n");
  return true;
}

/* Reads an OBJECT_NAME record, and starts a line that declares the object, if there is one. */
static bool begin_statement_line(struct statement_printer *printer, const char *type,
                                 struct gnaw_error *error) {
  const struct gnaw_record *record = read_statement_record(printer);
  gnaw_append_text(printer->out, "  ");
  if (!record->number) return true;
  struct gnaw_slice name = gnaw_get_record_bytes(record);
  if (name.size == 0 || gnaw_measure_identifier((const char *)name.data, name.size) != name.size)
    return gnaw_set_error(error, "the name of a recorded object is not an identifier");
  GNAW_PUSH(&printer->object_names, name);
  gnaw_append_text(printer->out, type);
  print_object_name(printer, printer->object_names.count);
  gnaw_append_text(printer->out, " = ");
  return true;
}

static bool print_bytes_statement(struct statement_printer *printer,
                                  const struct gnaw_record *bytes, struct gnaw_error *error) {
  if (!begin_statement_line(printer, printer->is_cxx ? "auto " : "void *", error)) return false;
  gnaw_append_text(printer->out, printer->is_cxx ? "(unsigned char *)repro_copy(" : "repro_copy(");
  gnaw_print_c_string(printer->out, gnaw_get_record_bytes(bytes), 6);
  gnaw_append_format(printer->out, ", %u);\n", bytes->size);
  return true;
}

/* Sets `has_ended` unless the execution failed in this statement. */
static bool print_call_statement(struct statement_printer *printer, const struct gnaw_record *start,
                                 const struct gnaw_trace *trace, bool *has_ended,
                                 struct gnaw_error *error) {
  const struct gnaw_slice none = gnaw_slice_c_text("");
  printer->statement = gnaw_get_record_bytes(start);
  if (!begin_statement_line(printer, printer->is_cxx ? "auto " : "__auto_type ", error))
    return false;
  if (!read_statement_values(printer, gnaw_get_record_bytes(read_statement_record(printer))))
    return reject_statement(printer, "each value must be one argument that evaluates", none, error);
  const struct gnaw_record *end = read_statement_record(printer);
  *has_ended = end != nullptr;
  if (end && end->kind != GNAW_RECORD_KIND_END)
    return reject_statement(printer, "another statement starts", none, error);
  if ((end ? end->number : trace->draw_count) != start->number)
    return reject_statement(printer, "a value is drawn", none, error);
  return print_statement_text(printer, error);
}

bool gnaw_print_recorded_statements(struct gnaw_byte_buffer *out, const struct gnaw_trace *trace,
                                    const struct gnaw_recording *recording, bool is_cxx,
                                    struct gnaw_error *error) {
  struct statement_printer printer = {.out = out,
                                      .recording = recording,
                                      .record = gnaw_get_next_record(recording, nullptr),
                                      .is_cxx = is_cxx};
  bool is_printed = true, has_ended = true;
  for (const struct gnaw_record *record; is_printed && (record = read_statement_record(&printer));)
    if (record->kind == GNAW_RECORD_KIND_BYTES)
      is_printed = print_bytes_statement(&printer, record, error);
    else if (record->kind == GNAW_RECORD_KIND_STATEMENT)
      is_printed = print_call_statement(&printer, record, trace, &has_ended, error);
  free(printer.object_names.items);
  if (!is_printed || out->size == 0) return is_printed;
  for (uint32_t i = 0; i < trace->draw_count; i++)
    if ((trace->draws[i].flags & GNAW_FAULT_INDEX) && trace->draws[i].value != 0)
      return gnaw_set_error(error, "the case injects the fault '%s'", trace->draws[i].site->name);
  return !has_ended || gnaw_set_error(error, "the case does not fail in a recorded statement");
}
