#include "tool/scan/plan/state_machine.h"

#include "tool/scan/plan/applicability.h"
#include "tool/scan/plan/calls.h"
#include "tool/scan/plan/checks.h"
#include "tool/scan/plan/handle_checks.h"
#include "tool/scan/plan/inputs.h"
#include "tool/scan/plan/pool_calls.h"

static constexpr int MAX_STEP_COUNT = 80;

static bool is_included(const struct test_spec *spec, const string_list *subset, const char *name) {
  return !subset || contains_string(*subset, name) ||
         (spec->step && g_str_equal(spec->step->name, name));
}

static void emit_choice(struct emitter *code, const char *prefix, const char *draw_name,
                        string_list labels) {
  if (!labels.count) return;
  emit_line(code, "switch (GNAW_CHOICE(\"%s\", \"%s\")) {", draw_name,
            join_strings(labels, "\", \""));
  FOR_EACH(label, labels)
    emit_line(code, "case %td: %s_%s(); break;", label - labels.items, prefix, *label);
  emit_line(code, "}");
}

/* Returns an emitter for the statements of one function, which shares the definitions. */
static struct property_emitter begin_function(const struct property_emitter *emitter,
                                              const struct test_spec *spec) {
  struct property_emitter function = *emitter;
  function.code = create_emitter(emitter->code.declared_names, 1);
  function.spec = spec;
  return function;
}

static void end_function(struct property_emitter *function, const char *name,
                         const char *parameters) {
  g_string_append_printf(function->definitions.text, "SCAN_HELPER void %s(%s) {\n%s}\n\n", name,
                         parameters, finish_text(function->code.text));
}

static void define_step(const struct property_emitter *emitter, const struct test_spec *step) {
  struct property_emitter function = begin_function(emitter, step);
  emit_subject_comment(&function.definitions, step->function);
  if (step->rule == RULE_CRASH || step->rule == RULE_NAN) {
    struct scan_call call = {.function = step->function, .on_failure = "return;"};
    emit_input_draws(&function, &call);
    emit_call(&function, &call, "copy");
    if (step->rule == RULE_NAN && is_rule_applicable(RULE_NAN, step->function))
      emit_nan_checks(&function, &call);
  } else {
    emit_handle_rule(&function);
  }
  end_function(&function, format_text("%s_%s", emitter->name, step->name), "void");
}

static void define_provider(const struct property_emitter *emitter,
                            const struct scan_handle *handle, const string_list *subset) {
  struct property_emitter function = begin_function(emitter, emitter->spec);
  string_list labels = {};
  FOR_EACH(provider, handle->providers) {
    if (is_included(emitter->spec, subset, (*provider)->name))
      GNAW_PUSH(&labels, (*provider)->name);
  }
  if (handle->is_zero_initialized) {
    emit_line(&function.code, "struct scan_object *scan_zeroed = scan_create(%zu, sizeof(%s));",
              handle->index, handle->type->spelling);
    emit_line(&function.code,
              "if (scan_zeroed) scan_receive(scan_zeroed, NULL, SCAN_NEW | SCAN_DESTRUCTIBLE);");
  }
  emit_choice(&function.code, emitter->name, PROVIDER_DRAW, labels);
  end_function(&function, format_provider_name(emitter, handle), "void");
}

static void emit_destruction(struct property_emitter *emitter,
                             const struct scan_function *destructor, bool is_stored) {
  if (!is_callable(destructor)) return;
  emit_line(&emitter->code, "if (scan_object->type == %zu && %sscan_object->storage_size) {",
            destructor->handle->index, is_stored ? "" : "!");
  emit_subject_comment(&emitter->code, destructor);
  struct scan_call call = {.function = destructor, .on_failure = "return;"};
  get_call_input(&call, destructor->object)->code = "scan_object";
  emit_input_draws(emitter, &call);
  emit_call(emitter, &call, "copy");
  emit_line(&emitter->code, "return;");
  emit_line(&emitter->code, "}");
}

void emit_machine_definitions(struct property_emitter *emitter, const string_list *subset) {
  const struct scan_machine *machine = emitter->spec->machine;
  FOR_EACH(handle, machine->handles)
    emit_line(&emitter->definitions, "SCAN_HELPER void %s(void); /* type %zu */",
              format_provider_name(emitter, *handle), (*handle)->index);
  g_string_append_c(emitter->definitions.text, '\n');
  FOR_EACH(step, machine->steps) {
    if (is_included(emitter->spec, subset, step->name)) define_step(emitter, step);
  }
  FOR_EACH(handle, machine->handles) define_provider(emitter, *handle, subset);

  const struct test_spec destruction = {.rule = RULE_CRASH, .machine = machine};
  struct property_emitter function = begin_function(emitter, &destruction);
  FOR_EACH(handle, machine->handles) {
    emit_destruction(&function, (*handle)->destructor, false);
    emit_destruction(&function, (*handle)->finalizer, true);
  }
  emit_line(&function.code, "scan_abandon(scan_object);");
  end_function(&function, format_text("%s_destroy_object", emitter->name),
               "struct scan_object *scan_object");
}

void emit_machine_property(struct property_emitter *emitter, const string_list *subset) {
  const struct test_spec *spec = emitter->spec;
  struct emitter *code = &emitter->code;
  emit_line(code, "scan_object_count = 0;");
  if (spec->step) {
    emit_line(code, "%s_%s();", emitter->name, spec->step->name);
  } else {
    string_list labels = {};
    FOR_EACH(step, spec->machine->steps) {
      if (!is_standalone_step(step) && is_included(spec, subset, step->name))
        GNAW_PUSH(&labels, step->name);
    }
    emit_line(code, "GNAW_REPEAT(\"steps\", 1, %d) {", MAX_STEP_COUNT);
    if (spec->rule == RULE_ALLOCATION)
      emit_line(code, "GNAW_FAIL_ALLOCATIONS(\"%s\");", ALLOCATION_DRAW);
    emit_choice(code, emitter->name, STEP_DRAW, labels);
    emit_line(code, "}");
  }
  emit_line(code, "scan_destroy_all(%s_destroy_object);", emitter->name);
}
