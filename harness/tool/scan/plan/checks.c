#include "tool/scan/plan/checks.h"

#include "tool/emit/draws.h"
#include "tool/scan/plan/calls.h"
#include "tool/scan/plan/inputs.h"
#include "tool/scan/plan/scalar_fields.h"
#include "tool/scan/plan/signatures.h"

static struct c_expression get_loop_element(struct c_expression array) {
  return (struct c_expression){.code = format_text("%s[scan_i]", array.code), .type = array.type};
}

static void open_element_loop(struct emitter *code, const char *count) {
  emit_line(code, "for (size_t scan_i = 0; scan_i < %s; scan_i++) {", count);
}

void emit_equality_check(struct emitter *code, struct c_expression actual,
                         struct c_expression expected) {
  if (actual.is_terminated && expected.is_terminated) {
    emit_line(code, "GNAW_CHECK_EQ((char *)%s, (char *)%s);", actual.code, expected.code);
  } else if (actual.element_name && actual.type->kind == TYPE_REAL) {
    emit_line(code, "GNAW_CHECK_EQ(%s, %s);", actual.count, expected.count);
    open_element_loop(code, actual.count);
    emit_equality_check(code, get_loop_element(actual), get_loop_element(expected));
    emit_line(code, "}");
  } else if (actual.element_name) {
    emit_line(code, "GNAW_CHECK_MEM(%s, %s, %s, %s);", actual.code,
              format_byte_count(actual.count, actual.type), expected.code,
              format_byte_count(expected.count, expected.type));
  } else if (actual.type->kind == TYPE_RECORD) {
    const c_expression_list actual_fields = list_scalar_fields(actual),
                            expected_fields = list_scalar_fields(expected);
    for (size_t i = 0; i < actual_fields.count && i < expected_fields.count; i++)
      if (!contains_word(actual_fields.items[i].code, "wday yday isdst"))
        emit_equality_check(code, actual_fields.items[i], expected_fields.items[i]);
  } else if (actual.type->kind == TYPE_REAL) {
    emit_line(code, "GNAW_CHECK(scan_is_near(%s, %s));", actual.code, expected.code);
  } else {
    const bool needs_cast = actual.type->bit_count != expected.type->bit_count;
    emit_line(code, "GNAW_CHECK_EQ(%s%s, %s);",
              needs_cast ? format_text("(%s)", expected.type->spelling) : "", actual.code,
              expected.code);
  }
}

static struct c_expression *get_main_input(struct scan_call *call) {
  return get_call_input(call, call->function->input);
}

/* Returns everything that `call` returned or modified. */
static scan_parameter_pointers list_outputs(struct scan_call *call) {
  scan_parameter_pointers outputs = {};
  const struct scan_parameter *result = &call->function->result;
  if ((is_buffer(result) || result->role == ROLE_VALUE) && get_call_value(call, result)->code)
    GNAW_PUSH(&outputs, result);
  FOR_EACH(parameter, call->function->parameters) {
    if ((parameter->role == ROLE_OUTPUT || parameter->role == ROLE_OUT || parameter->is_modified) &&
        get_call_value(call, parameter)->code)
      GNAW_PUSH(&outputs, parameter);
  }
  return outputs;
}

static void emit_idempotence(struct property_emitter *emitter, struct scan_call *call) {
  const struct c_expression once = *get_main_input(call) = emit_call(emitter, call, "once");
  emit_equality_check(&emitter->code, emit_call(emitter, call, "twice"), once);
}

static void emit_round_trip(struct property_emitter *emitter, struct scan_call *encoding) {
  const struct scan_function *function = encoding->function, *inverse = emitter->spec->inverse;
  const struct c_expression original = *get_main_input(encoding),
                            encoded = emit_call(emitter, encoding, "encoded");
  /* Many encoders reject an input, and many decoders report a failure, with empty output. */
  if (encoded.element_name && encoded.count)
    emit_line(&emitter->code, "if (%s == 0) return;", encoded.count);

  struct scan_call decoding = {.function = inverse};
  /* Whether 0 or 1 means success is uncertain, and the comparison of a scalar does not need it. */
  if (inverse->result.role != ROLE_STATUS || inverse->result.type->kind != TYPE_INTEGER ||
      is_sequence(inverse->output))
    decoding.on_failure =
        format_text("GNAW_FAIL(\"%s rejects the output of %s\");", inverse->name, function->name);
  *get_main_input(&decoding) = encoded;
  const scan_parameter_pointers settings = get_settings(function),
                                inverse_settings = get_settings(inverse);
  for (size_t i = 0; i < settings.count && i < inverse_settings.count; i++)
    *get_call_input(&decoding, inverse_settings.items[i]) =
        *get_call_input(encoding, settings.items[i]);
  if (original.element_name && !inverse->output->written_count && !inverse->output->is_terminated)
    decoding.output_capacity = original.count;

  struct c_expression decoded = emit_call(emitter, &decoding, "decoded");
  if (!decoded.count) decoded.count = original.count;
  emit_equality_check(&emitter->code, decoded, original);
}

/* Without a reliable status, an output that was not written may indicate a rejected input. */
static bool has_reliable_status(const struct scan_function *function) {
  const enum c_type_kind kind = function->result.type->kind;
  if (function->result.role != ROLE_STATUS || !function->success_condition || !function->body)
    return false;
  bool returns_negative = false;
  FOR_EACH(constant, function->body->returned_constants) returns_negative |= *constant < 0;
  return kind == TYPE_BOOL || ((kind == TYPE_ENUM || returns_negative) &&
                               g_str_has_prefix(function->success_condition, " =="));
}

static void emit_answer(struct emitter *code, const struct scan_function *function,
                        const struct scan_parameter *output, struct c_expression value) {
  if (value.is_terminated && output->role == ROLE_OUTPUT && has_reliable_status(function)) {
    emit_line(code, "gnaw_answer(%s, strlen((char *)%s));", value.code, value.code);
  } else if (value.is_terminated) {
    emit_line(code, "gnaw_answer_text((char *)%s);", value.code);
  } else if (!value.element_name) {
    const c_expression_list fields = list_scalar_fields(value);
    FOR_EACH(field, fields) {
      if (field->element_name)
        emit_answer(code, function, output, *field);
      else
        emit_line(code, "gnaw_answer_number(%s);", field->code);
    }
  } else if (is_byte_type(value.type) ||
             (is_number_type(value.type) && value.type->bit_count <= 64)) {
    /* A parser may return the count that it read, which can exceed the count that it wrote. */
    const bool is_fully_written =
        output->role != ROLE_OUTPUT ||
        (value.count && is_byte_type(value.type) &&
         !name_contains(function, "*decode parse* read* scan* split find* token*"));
    emit_line(code, "gnaw_answer%s(%s, %s);", is_fully_written ? "" : "_written", value.code,
              value.count ? format_byte_count(value.count, value.type) : "512");
  }
}

static void emit_same_answer(struct property_emitter *emitter, struct scan_call *call,
                             const char *variation) {
  emit_line(&emitter->code, "GNAW_SAME_ANSWER(%s) {", variation);
  emitter->is_in_same_answer = true;
  call->on_failure = "continue;";
  emit_call(emitter, call, "answer");
  const scan_parameter_pointers outputs = list_outputs(call);
  FOR_EACH(output, outputs) {
    /* emit_call has answered with a numeric result. */
    if (*output != &call->function->result || !is_number_type((*output)->type))
      emit_answer(&emitter->code, call->function, *output, *get_call_value(call, *output));
  }
  emit_line(&emitter->code, "}");
}

static void emit_field_nan_checks(struct emitter *code, struct c_expression value) {
  const c_expression_list fields = list_scalar_fields(value);
  FOR_EACH(field, fields) {
    if (field->type->kind == TYPE_REAL && !field->element_name)
      emit_line(code, "GNAW_CHECK_NOT_NAN(%s);", field->code);
  }
}

void emit_nan_checks(struct property_emitter *emitter, struct scan_call *call) {
  const scan_parameter_pointers outputs = list_outputs(call);
  FOR_EACH(output, outputs) {
    const struct c_expression value = *get_call_value(call, *output);
    if (value.is_terminated) {
      emit_line(&emitter->code, "GNAW_CHECK_NO_NAN_IN((char *)%s);", value.code);
    } else if (!value.element_name) {
      emit_field_nan_checks(&emitter->code, value);
    } else if (value.type->kind == TYPE_REAL) {
      open_element_loop(&emitter->code, value.count ? value.count : "64");
      emit_field_nan_checks(&emitter->code, get_loop_element(value));
      emit_line(&emitter->code, "}");
    }
  }
}

static void emit_utf8_check(struct emitter *code, struct c_expression text) {
  emit_line(code, "GNAW_CHECK_UTF8(%s, %s);", text.code,
            text.is_terminated ? format_text("strlen((char *)%s)", text.code) : text.count);
}

/* An integer may count cents or milliseconds, so that a fraction loses its sign as a real does. */
static void emit_sign_rule(struct property_emitter *emitter, struct scan_call *call) {
  struct emitter *code = &emitter->code;
  const struct c_type *type = call->function->input->type;
  const bool is_real = type->kind == TYPE_REAL;
  const struct value_constraints fractions = {
      .kind = VALUE_NUMBER,
      .constants = split_text(is_real ? "0.5 0.25 0.75 0.001" : "50 5 500 30 500000", " ")};
  const char *small = declare_variable(code, type->spelling, "small",
                                       format_number_draw("small", type, &fractions));
  *get_main_input(call) = (struct c_expression){
      .code = is_real ? "-1.5" : format_text("(-3 * %s)", small), .type = type};
  emit_input_draws(emitter, call);
  emit_line(code, "if (!strchr((char *)%s, '-')) return;",
            emit_call(emitter, call, "control").code);
  get_main_input(call)->code = small;
  const char *positive = emit_call(emitter, call, "positive").code;
  emit_line(code, "if (strchr((char *)%s, '-')) return;", positive);
  get_main_input(call)->code = format_text("-%s", small);
  const char *negative = emit_call(emitter, call, "negative").code;
  emit_line(code, "GNAW_CHECK_KEEPS_SIGN((char *)%s, (char *)%s);", negative, positive);
}

void emit_rule(struct property_emitter *emitter) {
  struct scan_call call = {.function = emitter->spec->function, .on_failure = "return;"};
  if (emitter->spec->rule != RULE_SIGN) emit_input_draws(emitter, &call);
  switch (emitter->spec->rule) {
  case RULE_IDEMPOTENT: emit_idempotence(emitter, &call); break;
  case RULE_ROUND_TRIP: emit_round_trip(emitter, &call); break;
  case RULE_REPEATABLE: emit_same_answer(emitter, &call, "GNAW_EVERY_TIME"); break;
  case RULE_TIME_ZONE: emit_same_answer(emitter, &call, "GNAW_EVERY_ZONE"); break;
  case RULE_LOCALE: emit_same_answer(emitter, &call, "GNAW_EVERY_LOCALE"); break;
  case RULE_UTF8: emit_utf8_check(&emitter->code, emit_call(emitter, &call, "output")); break;
  case RULE_SIGN: emit_sign_rule(emitter, &call); break;
  case RULE_NAN:
    emit_call(emitter, &call, "answer");
    emit_nan_checks(emitter, &call);
    break;
  case RULE_ALLOCATION:
    emit_line(&emitter->code, "GNAW_FAIL_ALLOCATIONS(\"%s\");", ALLOCATION_DRAW);
    [[fallthrough]];
  default: emit_call(emitter, &call, "copy");
  }
}
