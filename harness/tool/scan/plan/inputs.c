#include "tool/scan/plan/inputs.h"

#include "tool/emit/draws.h"
#include "tool/scan/infer/records.h"
#include "tool/scan/plan/callback_stubs.h"
#include "tool/scan/plan/domains.h"
#include "tool/scan/plan/pool_calls.h"

static constexpr long long MAX_SPARE_CAPACITY = 200;
static constexpr size_t MAX_STREAM_SIZE = 1000;
static const struct c_type byte_type = {.kind = TYPE_VOID};

/* An example must not break a bound on the length, or a promise of valid UTF-8. */
static bool can_use_examples(const struct test_spec *spec, const struct scan_function *function,
                             const struct scan_parameter *parameter) {
  const struct scan_parameter *length = parameter->paired;
  size_t sharer_count = 0;
  FOR_EACH(other, function->parameters) sharer_count += length && other->paired == length;
  return parameter->examples.count && is_byte_type(get_element(parameter)) &&
         !parameter->element_count && !function->needs_utf8 &&
         (spec->rule == RULE_CRASH || spec->rule == RULE_ALLOCATION || function->is_constructor) &&
         (!length ||
          (sharer_count == 1 && !length->has_range && get_element(length)->bit_count != 8));
}

static struct c_expression splice_example(struct emitter *code,
                                          const struct scan_parameter *parameter,
                                          struct c_expression drawn) {
  string_list literals = {};
  FOR_EACH(example, parameter->examples)
    GNAW_PUSH(&literals, quote_string_literal(*example, strlen(*example)));
  const char *examples = reserve_variable(code, "examples");
  emit_line(code, "static const char *const %s[] = {%s};", examples, join_strings(literals, ", "));
  const char *spliced =
      declare_variable(code, "gnaw_buffer", "spliced",
                       format_text("scan_splice(%s, %s, %d, %s, %zu)", drawn.code, drawn.count,
                                   drawn.is_terminated, examples, literals.count));
  drawn.code = format_text("(%s *)%s.data", drawn.element_name, spliced);
  drawn.count = format_text("%s.size", spliced);
  return drawn;
}

static struct c_expression draw_buffer(struct property_emitter *emitter, struct scan_call *call,
                                       const struct scan_parameter *parameter) {
  const bool has_length = parameter->paired && parameter->paired->role == ROLE_LENGTH;
  const char **length = has_length ? &get_call_input(call, parameter->paired)->count : nullptr;
  struct c_expression buffer = emit_sequence_draw(
      &emitter->code, parameter->name, get_element(parameter),
      constrain_buffer(emitter->spec, call->function, parameter, length ? *length : nullptr));
  if (can_use_examples(emitter->spec, call->function, parameter))
    buffer = splice_example(&emitter->code, parameter, buffer);
  if (length && !*length) *length = buffer.count;
  return buffer;
}

static struct c_expression draw_value(struct property_emitter *emitter,
                                      const struct scan_parameter *parameter) {
  const struct c_type *type = get_element(parameter);
  const struct value_constraints *constraints = constrain_value(emitter->spec->rule, parameter);
  const bool is_record = type->kind == TYPE_RECORD;
  const char *draw = is_record ? "{0}" : format_number_draw(parameter->name, type, constraints);
  if (parameter->cleared_bits)
    draw = format_text("(%s)(%s & ~%#llxULL)", type->spelling, draw,
                       (unsigned long long)parameter->cleared_bits);
  const char *variable = declare_variable(&emitter->code, type->spelling, parameter->name, draw);
  if (is_record) emit_draw(&emitter->code, variable, parameter->name, type, constraints);
  return (struct c_expression){.code = variable, .type = type};
}

/* Returns a pointer to the struct, which the library may keep. Its other pointers stay NULL, and so
 * do the sizes that may describe them. */
static const char *draw_settings(struct property_emitter *emitter,
                                 const struct scan_parameter *parameter) {
  const struct c_type *type = get_element(parameter);
  const scan_parameter_list members = infer_record(type)->members;
  const char *settings =
      declare_variable(&emitter->code, format_pointer_type(type->spelling), parameter->name,
                       format_text("gnaw_alloc(sizeof(%s))", type->spelling));
  FOR_EACH(member, members) {
    const char *target = format_text("%s->%s", settings, member->name);
    const struct value_constraints *constraints = constrain_setting(members, member);
    if (member->type->kind == TYPE_CALLBACK)
      emit_line(&emitter->code, "%s = %s;", target, emit_callback_stub(emitter, members, member));
    else if (constraints)
      emit_draw(&emitter->code, target, member->name, member->type, constraints);
  }
  return settings;
}

/* A small capacity matters to memory safety, to stale output, and to functions that truncate. */
static bool should_draw_capacity(enum scan_rule rule, const struct scan_function *function,
                                 const struct scan_parameter *capacity) {
  const bool is_output = capacity->paired->role == ROLE_OUTPUT;
  if (rule == RULE_UTF8)
    return is_output &&
           (contains_word(function->name, "utf* u8 trunc* clip* cut ellips* abbrev* shorten "
                                          "preview excerpt fit crop limit") ||
            contains_word(function->comment, "utf*"));
  return rule == RULE_CRASH || (rule == RULE_REPEATABLE && is_output);
}

/* The offsets into one buffer sum to at most its length. */
static const char *format_offset_draw(struct scan_call *call, const struct scan_parameter *offset) {
  const char *length = get_call_input(call, offset->paired)->count;
  size_t offset_count = 0;
  FOR_EACH(other, call->function->parameters)
    offset_count += other->role == ROLE_WITHIN && other->paired == offset->paired;
  struct value_constraints constraints = {.kind = VALUE_NUMBER, .min = "0", .max = "0"};
  if (length)
    constraints.max = offset_count > 1 ? format_text("%s / %zu", length, offset_count) : length;
  return format_number_draw(offset->name, get_element(offset), &constraints);
}

static const char *format_capacity_draw(enum scan_rule rule, struct scan_call *call,
                                        const struct scan_parameter *capacity) {
  const struct c_type *type = get_element(capacity);
  if (capacity->paired->role == ROLE_STRING)
    return format_text(
        "%s + 1 + %s", get_call_input(call, capacity->paired)->count,
        format_number_draw("spare", type, constrain_integer(type, 0, MAX_SPARE_CAPACITY)));
  const long long min = GNAW_MAX(capacity->has_range ? capacity->min : 0,
                                 rule != RULE_CRASH || call->function->is_constructor);
  return format_number_draw(capacity->name, type,
                            constrain_integer(type, min, min + MAX_SPARE_CAPACITY));
}

/* Skips the call if parameters named like low and high are out of order. */
static void emit_bounds_order(struct property_emitter *emitter, struct scan_call *call,
                              const struct scan_parameter *low) {
  const struct scan_parameter *high = low + 1;
  if (low->role != ROLE_VALUE || high->role != ROLE_VALUE || !is_number_type(low->type) ||
      !is_number_type(high->type) || !contains_word(low->name, "lo low lower min minimum") ||
      !contains_word(high->name, "hi high upper max maximum"))
    return;
  emit_line(&emitter->code, "if (%s > %s) return;", get_call_input(call, low)->code,
            get_call_input(call, high)->code);
}

void emit_input_draws(struct property_emitter *emitter, struct scan_call *call) {
  const scan_parameter_list parameters = call->function->parameters;
  const enum scan_rule rule = emitter->spec->rule;
  if (call->function->handle) emit_object_picks(emitter, call);
  FOR_EACH(parameter, parameters) {
    struct c_expression *input = get_call_input(call, parameter);
    if (input->code) continue;
    if (parameter->role == ROLE_VALUE) *input = draw_value(emitter, parameter);
    if (parameter->role == ROLE_STRING || parameter->role == ROLE_ARRAY)
      *input = draw_buffer(emitter, call, parameter);
    if (parameter->role == ROLE_CALLBACK)
      input->code = emit_callback_stub(emitter, parameters, parameter);
    if (parameter->role == ROLE_SETTINGS) input->code = draw_settings(emitter, parameter);
    if (parameter->role == ROLE_CURSOR)
      *input = emit_sequence_draw(&emitter->code, parameter->name, get_element(parameter)->target,
                                  constrain_length(VALUE_STRING, 0, MAX_STREAM_SIZE));
    if (parameter->role == ROLE_STREAM && call->function->effects & EFFECT_READS_STREAM)
      *input = emit_sequence_draw(&emitter->code, parameter->name, &byte_type,
                                  constrain_length(VALUE_BYTES, 0, MAX_STREAM_SIZE));
  }
  for (size_t i = 1; i < parameters.count; i++)
    emit_bounds_order(emitter, call, &parameters.items[i - 1]);
  FOR_EACH(parameter, parameters) {
    const bool is_capacity =
        parameter->role == ROLE_CAPACITY && should_draw_capacity(rule, call->function, parameter);
    if (!is_capacity && parameter->role != ROLE_WITHIN) continue;
    const struct c_type *type = get_element(parameter);
    const char *draw = is_capacity ? format_capacity_draw(rule, call, parameter)
                                   : format_offset_draw(call, parameter);
    *get_call_input(call, parameter) = (struct c_expression){
        .code = declare_variable(&emitter->code, type->spelling, parameter->name, draw),
        .type = type};
  }
}
