#include "tool/scan/plan/call_log.h"

#include "tool/scan/infer/records.h"
#include "tool/scan/plan/scalar_fields.h"

/* The pending arguments of one call of scan_log. */
struct log_statement {
  struct emitter *code;
  GString *format, *arguments;
};

static struct log_statement begin_log(struct emitter *code) {
  return (struct log_statement){code, g_string_new(""), g_string_new("")};
}

static void flush_log(struct log_statement *log, const char *suffix) {
  emit_line(log->code, "scan_log(\"%s%s\"%s);", log->format->str, suffix, log->arguments->str);
  g_string_truncate(log->format, 0);
  g_string_truncate(log->arguments, 0);
}

static void log_directive(struct log_statement *log, const char *directive, const char *argument) {
  g_string_append(log->format, directive);
  g_string_append_printf(log->arguments, ", %s", argument);
}

static void log_value(struct log_statement *log, struct c_expression value);

static void log_elements(struct log_statement *log, struct c_expression array) {
  constexpr int MAX_LOGGED_ELEMENTS = 24;
  flush_log(log, "{");
  const char *index = reserve_variable(log->code, "log_index");
  emit_line(log->code, "for (size_t %s = 0; %s < scan_min(%s, %d); %s++) {", index, index,
            array.count, MAX_LOGGED_ELEMENTS, index);
  log_directive(log, "%t", format_text("%s ? \", \" : \"\"", index));
  log_value(log, (struct c_expression){.code = format_text("%s[%s]", array.code, index),
                                       .type = array.type,
                                       .is_terminated = array.type->kind == TYPE_POINTER});
  flush_log(log, "");
  emit_line(log->code, "}");
  log_directive(log, "%t}",
                format_text("%s > %d ? \", ...\" : \"\"", array.count, MAX_LOGGED_ELEMENTS));
}

static void log_value(struct log_statement *log, struct c_expression value) {
  const struct c_type *type = value.type;
  if (value.is_terminated) {
    log_directive(log, "%s", value.code);
  } else if (value.element_name && value.count && !is_byte_type(type)) {
    log_elements(log, value);
  } else if (value.element_name) {
    log_directive(log, "%b",
                  format_text("%s, (size_t)%s", value.code, value.count ? value.count : "16"));
  } else if (type->kind == TYPE_RECORD) {
    const c_expression_list fields = list_scalar_fields(value);
    g_string_append(log->format, "{");
    FOR_EACH(field, fields) {
      if (field != fields.items) g_string_append(log->format, ", ");
      log_value(log, *field);
    }
    g_string_append(log->format, "}");
  } else if (type->kind == TYPE_REAL) {
    log_directive(log, type->bit_count == 32 ? "%f" : "%g", format_text("(double)%s", value.code));
  } else {
    log_directive(log, type->is_signed ? "%d" : "%u", format_text("(long long)%s", value.code));
  }
}

static void log_argument(struct log_statement *log, const struct scan_parameter *parameter,
                         struct c_expression value, const char *argument) {
  switch (parameter->role) {
  case ROLE_HANDLE:
    log_directive(log, "#%d", format_text("(long long)SCAN_ID(%s)", value.code));
    break;
  case ROLE_NULL:
  case ROLE_OUT: g_string_append(log->format, argument); break;
  case ROLE_STREAM:
    g_string_append(log->format,
                    value.code ? (has_usage(parameter, USAGE_OPENED) ? "file of " : "stream of ")
                               : parameter->name);
    if (value.code) log_value(log, value);
    break;
  case ROLE_CALLBACK:
  case ROLE_SETTINGS:
  case ROLE_END: g_string_append(log->format, parameter->name); break;
  case ROLE_OUTPUT: g_string_append(log->format, value.code); break;
  default:
    if (parameter->type->target && !is_buffer(parameter)) g_string_append(log->format, "&");
    log_value(log, value);
  }
}

void emit_call_log(struct property_emitter *emitter, struct scan_call *call,
                   string_list arguments) {
  if (!emitter->logs_calls) return;
  if (emitter->is_in_same_answer) emit_line(&emitter->code, "scan_log_variation();");
  emit_line(&emitter->code, "scan_begin_call(\"%s\");", call->function->name);
  struct log_statement log = begin_log(&emitter->code);
  for (size_t i = 0; i < arguments.count; i++) {
    if (i) g_string_append(log.format, ", ");
    if (call->function->is_printf_like && i + 1 == arguments.count)
      log_directive(&log, "%s, ", "\"%s\"");
    log_argument(&log, &call->function->parameters.items[i], call->values[i], arguments.items[i]);
  }
  flush_log(&log, ")");
  /* Logging has overwritten the stack that GNAW_SAME_ANSWER prepared. */
  if (emitter->is_in_same_answer) emit_line(&emitter->code, "repro_fill_stack();");
}

void emit_call_end(struct property_emitter *emitter) {
  if (emitter->logs_calls) emit_line(&emitter->code, "scan_end_call();");
}

void emit_return_log(struct property_emitter *emitter, struct scan_call *call) {
  if (!emitter->logs_calls) return;
  struct log_statement log = begin_log(&emitter->code);
  const struct c_expression result = call->values[RESULT_INDEX];
  if (call->function->result.access == ACCESS_CREATED) {
    emit_line(&emitter->code,
              "scan_log(%s ? \" = #%%d\" : \" = NULL\", %s ? (long long)SCAN_ID(%s) : 0);",
              result.code, result.code, result.code);
  } else if (result.code && result.type->target) {
    log_directive(&log, "%t", format_text("%s ? \"\" : \" = NULL\"", result.code));
  } else if (result.code && is_plain_type(result.type)) {
    g_string_append(log.format, " = ");
    log_value(&log, result);
  }
  flush_log(&log, "\\n");
}

static void log_output(struct emitter *code, const char *name, struct c_expression value) {
  if (!value.code) return;
  struct log_statement log = begin_log(code);
  g_string_append_printf(log.format, "  %s = ", name);
  log_value(&log, value);
  flush_log(&log, "\\n");
}

void emit_output_log(struct property_emitter *emitter, struct scan_call *call) {
  if (!emitter->logs_calls) return;
  if (is_buffer(&call->function->result))
    log_output(&emitter->code, "result", call->values[RESULT_INDEX]);
  FOR_EACH(parameter, call->function->parameters) {
    /* RULE_CRASH does not measure output buffers. */
    const bool is_measured = emitter->spec->rule != RULE_CRASH && !get_element(parameter)->target &&
                             (parameter->role == ROLE_OUTPUT || parameter->is_modified);
    if (parameter->role == ROLE_OUT || is_measured)
      log_output(&emitter->code, parameter->name, *get_call_value(call, parameter));
  }
}
