#include "tool/scan/plan/handle_checks.h"

#include "tool/scan/infer/handles.h"
#include "tool/scan/plan/calls.h"
#include "tool/scan/plan/checks.h"
#include "tool/scan/plan/handle_rules.h"
#include "tool/scan/plan/inputs.h"
#include "tool/scan/plan/signatures.h"

static struct scan_call create_call(const struct scan_function *function, const char *object) {
  struct scan_call call = {.function = function, .on_failure = "return;"};
  if (object) get_call_input(&call, function->object)->code = object;
  return call;
}

static const char *get_main_object(struct scan_call *call) {
  return get_call_input(call, call->function->object)->code;
}

/* Calls `function`, which takes no other input, and returns its output. */
static struct c_expression emit_query(struct property_emitter *emitter,
                                      const struct scan_function *function, const char *object,
                                      const char *label) {
  struct scan_call call = create_call(function, object);
  emit_input_draws(emitter, &call);
  struct c_expression output = emit_call(emitter, &call, label);
  /* An output of unknown size is a zeroed default buffer. */
  if (output.element_name && !output.count) output.count = "64";
  return output;
}

/* Returns the variable of the object that the call created. */
static const char *emit_construction(struct property_emitter *emitter, struct scan_call *call) {
  emit_call(emitter, call, "result");
  const char *object = get_call_value(call, get_created_handle(call->function))->code;
  emit_line(&emitter->code, "if (!%s || !scan_is_usable(%s)) %s", object, object, call->on_failure);
  return object;
}

/* The first text need not be canonical, so the two printed ones are compared. */
static void emit_round_trip(struct property_emitter *emitter) {
  const struct scan_function *printer = emitter->spec->function, *parser = emitter->spec->inverse;
  struct scan_call parsing = create_call(parser, nullptr);
  emit_input_draws(emitter, &parsing);
  const struct c_expression once =
      emit_query(emitter, printer, emit_construction(emitter, &parsing), "once");
  emit_line(&emitter->code, "if (%s == 0) return;", once.count);
  *get_call_input(&parsing, parser->input) = once;
  parsing.on_failure =
      format_text("GNAW_FAIL(\"%s rejects the output of %s\");", parser->name, printer->name);
  const char *reparsed = emit_construction(emitter, &parsing);
  emit_equality_check(&emitter->code, emit_query(emitter, printer, reparsed, "twice"), once);
}

static void emit_same_observation(struct property_emitter *emitter,
                                  const struct scan_function *observer, const char *actual,
                                  const char *expected) {
  const struct c_expression expected_output = emit_query(emitter, observer, expected, "expected");
  emit_equality_check(&emitter->code, emit_query(emitter, observer, actual, "actual"),
                      expected_output);
}

static void emit_copy_rule(struct property_emitter *emitter) {
  const struct scan_function *function = emitter->spec->function,
                             *observer = emitter->spec->inverse;
  struct scan_call copying = create_call(function, nullptr);
  if (function->input) /* which selects a deep copy */
    *get_call_input(&copying, function->input) =
        (struct c_expression){.code = "1", .type = function->input->type};
  emit_input_draws(emitter, &copying);
  const char *original = get_main_object(&copying), *copy = emit_construction(emitter, &copying);
  if (is_callable(function->handle->size_function))
    emit_same_observation(emitter, function->handle->size_function, copy, original);
  if (!observer) return;
  if (count_handle_inputs(observer) == 1) {
    emit_same_observation(emitter, observer, copy, original);
    return;
  }
  struct scan_call comparison = {.function = observer,
                                 .inputs = {{.code = original}, {.code = copy}}};
  emit_call(emitter, &comparison, "is_equal");
  emit_line(&emitter->code, "GNAW_CHECK(%s);", comparison.result);
}

static void emit_get_after_set(struct property_emitter *emitter) {
  const struct scan_function *setter = emitter->spec->function, *getter = emitter->spec->inverse;
  const struct accessor_match match = match_accessors(setter, getter);
  struct emitter *code = &emitter->code;
  struct scan_call setting = create_call(setter, nullptr);
  emit_input_draws(emitter, &setting);
  struct scan_call getting = {.function = getter};
  get_call_input(&getting, getter->object)->code = get_main_object(&setting);
  for (size_t i = 0; i < getter->parameters.count; i++)
    if (match.keys[i]) getting.inputs[i] = *get_call_input(&setting, match.keys[i]);
  const char **pointer = &getting.pointers[get_parameter_index(&getting, match.output)];
  /* An insertion may keep the value that its key has already. */
  if (name_contains(setter, "insert add")) {
    emit_call(emitter, &getting, "earlier");
    emit_line(code, "if (%s) return;", *pointer);
  }
  emit_call(emitter, &setting, "status");
  getting.on_failure =
      format_text("GNAW_FAIL(\"%s does not find what %s stored\");", getter->name, setter->name);
  emit_call(emitter, &getting, "found");
  const char *value = get_call_value(&setting, match.value)->code;
  if (match.value->role == ROLE_VALUE)
    emit_line(code, "GNAW_CHECK(%s == %s);", get_call_value(&getting, match.output)->code, value);
  else if (match.value->role == ROLE_STRING)
    emit_line(code, "GNAW_CHECK(%s && strcmp(%s, (char *)%s) == 0);", *pointer, *pointer, value);
  else
    emit_line(code, "GNAW_CHECK(%s == (void *)%s);", *pointer, value);
}

static bool increments_member(const struct c_body *body, const char *member, int depth) {
  if (!body) return false;
  FOR_EACH_NODE(node, body->root) {
    if (node->kind == NODE_MEMBER && g_str_equal(node->text, member) &&
        is_incremented_or_decremented(node))
      return true;
    if (depth && node->symbol && increments_member(node->symbol->body, member, depth - 1))
      return true;
  }
  return false;
}

/* Whether the size function returns a member that the type's functions increment, and so is not a
 * capacity. */
static bool counts_elements(const struct scan_handle *handle) {
  if (!handle->size_function->body) return false;
  FOR_EACH_NODE(node, handle->size_function->body->root) {
    if (node->kind != NODE_MEMBER || node->parent->kind != NODE_RETURN) continue;
    FOR_EACH(function, handle->users) {
      if (increments_member((*function)->body, node->text, 1)) return true;
    }
  }
  return false;
}

/* A container that allocates has no bound at which it would drop or overwrite an element. */
static bool adds_one_element(const struct scan_function *function) {
  const scan_parameter_list parameters = function->parameters;
  return name_contains(function, "*push enqueue") && function->effects & EFFECT_ALLOCATES &&
         parameters.count == 2 && count_handle_inputs(function) == 1 && function->input &&
         function->input->role != ROLE_STRING && !has_usage(function->input, USAGE_CHECKED) &&
         (function->success_condition || function->result.type->kind == TYPE_VOID);
}

/* Returns how the size after a successful call compares with `before`. */
static const char *format_size_relation(const struct scan_function *function, const char *before) {
  const bool is_count = counts_elements(function->handle);
  if (!is_removal(function) && !name_contains(function, "clear"))
    return format_text(is_count && adds_one_element(function) ? "== %s + 1" : ">= %s", before);
  const string_list words = split_words(function->name);
  if (is_count && function->parameters.count == 1 &&
      g_str_equal(words.items[words.count - 1], "clear"))
    return "== 0";
  const bool takes_element =
      name_contains(function, "*pop dequeue") && function->success_condition && !function->input;
  return format_text(is_count && takes_element ? "< %s" : "<= %s", before);
}

static void emit_size_rule(struct property_emitter *emitter) {
  const struct scan_function *function = emitter->spec->function;
  const struct scan_function *size_function = function->handle->size_function;
  struct scan_call call = create_call(function, nullptr);
  emit_input_draws(emitter, &call);
  const char *object = get_main_object(&call);
  const char *before = emit_query(emitter, size_function, object, "size_before").code;
  /* Without a status, a removal may require an element. */
  if (is_removal(function) && !function->success_condition)
    emit_line(&emitter->code, "if (!%s) return;", before);
  emit_call(emitter, &call, "status");
  emit_line(&emitter->code, "if (!scan_is_usable(%s)) return;", object);
  const char *after = emit_query(emitter, size_function, object, "size_after").code;
  emit_line(&emitter->code, "GNAW_CHECK(%s %s);", after, format_size_relation(function, before));
}

static void emit_split_rule(struct property_emitter *emitter) {
  const struct scan_function *update = emitter->spec->function;
  struct scan_call construction = create_call(find_repeatable_constructor(update->handle), nullptr);
  emit_input_draws(emitter, &construction);
  const char *whole = emit_construction(emitter, &construction);
  struct scan_call call = create_call(update, whole);
  emit_input_draws(emitter, &call);
  emit_call(emitter, &call, "status");

  const char *pieces = get_call_input(&call, update->object)->code =
      emit_construction(emitter, &construction);
  struct c_expression *data = get_call_input(&call, update->input);
  const struct c_expression all = *data;
  const char *start = "0";
  for (int i = 0; i < 3; i++) {
    const char *end = declare_variable(
        &emitter->code, "size_t", "end",
        i < 2 ? format_text("(size_t)gnaw_uint(\"split\", %s, %s)", start, all.count) : all.count);
    data->count = format_text("(%s - %s)", end, start);
    data->code = format_text("(%s *)scan_copy(%s + %s, %s, 0)", all.element_name, all.code, start,
                             data->count);
    data->is_terminated = false;
    emit_call(emitter, &call, "status");
    start = end;
  }
  emit_same_observation(emitter, emitter->spec->inverse, pieces, whole);
}

void emit_handle_rule(struct property_emitter *emitter) {
  switch (emitter->spec->rule) {
  case RULE_ROUND_TRIP: emit_round_trip(emitter); break;
  case RULE_COPY: emit_copy_rule(emitter); break;
  case RULE_GET_AFTER_SET: emit_get_after_set(emitter); break;
  case RULE_SIZE: emit_size_rule(emitter); break;
  default: emit_split_rule(emitter);
  }
}
