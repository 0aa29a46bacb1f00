#include "tool/scan/plan/callback_stubs.h"

#include "tool/emit/draws.h"
#include "tool/scan/infer/callbacks.h"

static constexpr size_t MAX_READER_INPUT_SIZE = 300;

/* A pointer's key is its first byte, since its size is unknown and its address is not repeatable.
 */
static const char *format_key(const struct c_signature *signature, size_t index) {
  return format_text(signature->parameters.items[index]->target ? "scan_get_key(scan_arg%zu)"
                                                                : "scan_arg%zu",
                     index);
}

/* Returns the expression that the stub returns. `state` is its struct scan_callback. */
static const char *format_result(const struct c_signature *signature,
                                 struct callback_contract contract, const char *state) {
  const size_t index = contract.index;
  switch (contract.kind) {
  case CALLBACK_COMPARISON: {
    const char *left = format_key(signature, index), *right = format_key(signature, index + 1);
    return contract.text ? format_text("(%s %s %s)", left, contract.text, right)
                         : format_text("((%s > %s) - (%s < %s))", left, right, left, right);
  }
  case CALLBACK_HASH: return format_key(signature, index);
  case CALLBACK_COPY: return format_text("scan_arg%zu", index);
  case CALLBACK_READER:
    return format_text("scan_read(&%s, scan_arg%zu, (size_t)scan_arg%zu)", state, index, index + 1);
  case CALLBACK_BYTE_READER: return format_text("scan_read_byte(&%s)", state);
  case CALLBACK_WRITER: return format_text("scan_arg%zu", index + 1);
  default: return format_text("scan_next_result(&%s)", state);
  }
}

static void define_stub(struct emitter *code, const char *name, const char *state,
                        const struct c_signature *signature, struct callback_contract contract) {
  string_list parameters = {};
  FOR_EACH(type, signature->parameters) {
    const char *parameter = format_text("%s scan_arg%zu", (*type)->spelling, parameters.count);
    GNAW_PUSH(&parameters, parameter);
  }
  if (signature->is_variadic) GNAW_PUSH(&parameters, "...");
  emit_line(code, "static %s %s(%s) {", signature->result->spelling, name,
            parameters.count ? join_strings(parameters, ", ") : "void");
  for (size_t i = 0; i < signature->parameters.count; i++) emit_line(code, "(void)scan_arg%zu;", i);
  for (size_t i = 0; i < signature->parameters.count; i++) {
    const struct c_type *target = signature->parameters.items[i]->target;
    if (target && target->kind == TYPE_BOOL && !target->is_const) /* an out-parameter */
      emit_line(code, "if (scan_arg%zu) *scan_arg%zu = false;", i, i);
  }
  if (contract.kind >= CALLBACK_WRITER && contract.index < signature->parameters.count)
    emit_line(code, "if (scan_arg%zu > 0) scan_touch(scan_arg%zu, (size_t)scan_arg%zu);",
              contract.index + 1, contract.index, contract.index + 1);
  if (signature->result->kind != TYPE_VOID)
    emit_line(code, "return (%s)%s;", signature->result->spelling,
              format_result(signature, contract, state));
  emit_line(code, "}");
}

const char *emit_callback_stub(struct property_emitter *emitter, scan_parameter_list siblings,
                               const struct scan_parameter *callback) {
  const struct callback_contract contract = infer_callback(siblings, callback);
  if (contract.kind == CALLBACK_LIBC) return contract.text;
  const struct c_signature *signature = callback->type->signature;
  const char *name = reserve_variable(&emitter->definitions,
                                      format_text("%s_%s", emitter->name, callback->name)),
             *state = format_text("%s_state", name);
  const bool is_reader = contract.kind == CALLBACK_READER || contract.kind == CALLBACK_BYTE_READER;
  if (is_reader || (contract.kind == CALLBACK_VISITOR && signature->result->kind != TYPE_VOID)) {
    emit_line(&emitter->definitions, "static struct scan_callback %s;", state);
    const struct c_expression bytes =
        emit_sequence_draw(&emitter->code, callback->name, &(struct c_type){.kind = TYPE_VOID},
                           constrain_length(VALUE_BYTES, 0, is_reader ? MAX_READER_INPUT_SIZE : 8));
    emit_line(&emitter->code, "%s = (struct scan_callback){%s, %s, 0};", state, bytes.code,
              bytes.count);
  }
  define_stub(&emitter->definitions, name, state, signature, contract);
  return name;
}
