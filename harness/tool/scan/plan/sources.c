#include "tool/scan/plan/sources.h"

#include "commands/reproducer/c_outline.h"
#include "tool/scan/plan/checks.h"
#include "tool/scan/plan/state_machine.h"

static const char helpers_source[] = {
#embed "embedded/helpers.inc" suffix(, 0)
};
static const char pool_source[] = {
#embed "embedded/pool.inc" suffix(, 0)
};
static const char step_filter_source[] = {
#embed "embedded/step_filter.inc" suffix(, 0)
};
static const char call_log_source[] = {
#embed "embedded/call_log.inc" suffix(, 0)
};

struct property_code {
  const char *definitions, *statements;
};

/* `name` prefixes the definitions. Those of a machine are omitted if `reuses_machine`. */
static struct property_code emit_property(const struct scan_library *library,
                                          const struct test_spec *spec, const char *name,
                                          const struct failing_case *failing, bool logs_calls,
                                          bool reuses_machine) {
  struct property_emitter emitter = {.code = create_emitter(library->program.declared_names, 1),
                                     .definitions =
                                         create_emitter(library->program.declared_names, 0),
                                     .name = name,
                                     .spec = spec,
                                     .logs_calls = logs_calls};
  const string_list *subset = failing ? &failing->chosen_steps : nullptr;
  if (spec->machine) {
    if (!reuses_machine) emit_machine_definitions(&emitter, subset);
    emit_machine_property(&emitter, subset);
  } else {
    emit_subject_comment(&emitter.definitions, spec->function);
    emit_rule(&emitter);
  }
  return (struct property_code){finish_text(emitter.definitions.text),
                                finish_text(emitter.code.text)};
}

/* With `tries_absolute_paths`, the file also compiles without the library's include path. */
static void append_library_includes(GString *source, const struct scan_library *library,
                                    bool tries_absolute_paths) {
  g_string_append(source, "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
                          "#include <stdio.h>\n\n");
  const bool includes_main = library->program.has_main && !library->project.sources.count;
  if (includes_main) g_string_append(source, "#undef main\n#define main scanned_main\n");
  FOR_EACH(header, library->project.headers) {
    const char *name = get_include_name(&library->project, *header);
    const bool has_fallback = tries_absolute_paths && name != *header && !strpbrk(*header, "\"\n");
    if (has_fallback)
      g_string_append_printf(source, "#if __has_include(\"%s\")\n#include \"%s\"\n#else\n", *header,
                             *header);
    g_string_append_printf(source, "#include \"%s\"\n%s", name, has_fallback ? "#endif\n" : "");
  }
  g_string_append(source, includes_main ? "#undef main\n\n" : "\n");
}

/* Returns the includes, the helpers that `code` uses, and `code`. A replay has no <gnaw.h>. */
static const char *add_preamble(const struct scan_library *library, const char *code,
                                bool is_replay) {
  GString *source = g_string_new("");
  append_library_includes(source, library, is_replay);
  struct gnaw_byte_buffer helpers = {};
  gnaw_print_referenced_items(&helpers,
                              make_slice(format_text("%s%s%s", helpers_source, pool_source,
                                                     is_replay ? call_log_source : "")),
                              make_slice(code));
  g_string_append_printf(source, "%s%s", is_replay ? "" : "#include <gnaw.h>\n",
                         gnaw_get_buffer_text(&helpers));
  gnaw_free_buffer(&helpers);
  if (library->setup)
    g_string_append_printf(source, "\nstatic void scan_set_up(void) { %s(); }\n",
                           library->setup->name);
  return finish_text(g_string_append(source, code));
}

static const char *format_property(const struct scan_library *library, const char *name,
                                   const char *settings, struct property_code code) {
  return format_text("\n%sGNAW_PROPERTY(%s%s%s) {\n%s}\n", code.definitions, name, settings,
                     library->setup ? ", .setup = scan_set_up" : "", code.statements);
}

const char *format_link_note(const char *source) {
  return strstr(source, "GNAW_FAIL_ALLOCATIONS") ? format_text("\n * and %s", ALLOCATION_LINK_FLAG)
                                                 : "";
}

const char *format_property_file(const struct scan_library *library, test_spec_list specs,
                                 bool filters_steps) {
  GString *source = g_string_new("");
  if (filters_steps && library->handles.count) g_string_append(source, step_filter_source);
  g_autoptr(GHashTable) defined_machines = create_string_table();
  FOR_EACH(spec, specs) {
    const char *prefix = spec->machine ? spec->machine->name : spec->name;
    const struct property_code code =
        emit_property(library, spec, prefix, nullptr, false, !add_to_set(defined_machines, prefix));
    g_string_append(source, format_property(library, spec->name, "", code));
  }
  return format_text(
      "/* Written by gnaw scan, and yours to edit. Build it with the library, with\n"
      " * -fsanitize=address,undefined and with $(pkg-config --cflags --libs gnaw-test)%s. */\n%s",
      format_link_note(source->str), add_preamble(library, source->str, false));
}

const char *format_regression_test(const struct scan_library *library, const struct test_spec *spec,
                                   const struct failing_case *failing, const char *name) {
  GString *source = g_string_new("");
  g_string_append(source,
                  format_property(library, name, ", .cases = 1",
                                  emit_property(library, spec, name, failing, false, false)));
  /* The header of the case ends with the name of its property. */
  g_autoptr(GString) text = g_string_new(failing->text);
  g_string_replace(text, format_text(" %s\n", spec->name), format_text(" %s\n", name), 1);
  g_string_append(source, "\nGNAW_CASE(");
  const string_list lines = split_text(text->str, "\n");
  FOR_EACH(line, lines)
    g_string_append_printf(source, "\n    %s",
                           quote_string_literal(format_text("%s\n", *line), strlen(*line) + 1));
  return add_preamble(library, finish_text(g_string_append(source, ")\n")), false);
}

const char *format_replay_property(const struct scan_library *library, const struct test_spec *spec,
                                   const struct failing_case *failing, const char *name) {
  return format_property(library, name, "",
                         emit_property(library, spec, name, failing, true, false));
}

const char *add_replay_preamble(const struct scan_library *library, const char *code) {
  return add_preamble(library, code, true);
}
