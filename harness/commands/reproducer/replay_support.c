#include "commands/reproducer/replay_support.h"

#include "checks/environment.h"
#include "commands/reproducer/c_literals.h"
#include "commands/reproducer/c_outline.h"
#include "gnaw.h"

/* clang-format off */
static const char support_core[] = {
#embed "embedded/core.inc" suffix(, 0)
}, support_values[] = {
#embed "embedded/values.inc" suffix(, 0)
}, support_structure[] = {
#embed "embedded/structure.inc" suffix(, 0)
}, support_time[] = {
#embed "embedded/time.inc" suffix(, 0)
}, support_faults[] = {
#embed "embedded/faults.inc" suffix(, 0)
}, support_operands[] = {
#embed "embedded/operands.inc" suffix(, 0)
}, support_c_operands[] = {
#embed "embedded/operands_c.inc" suffix(, 0)
}, support_cxx_operands[] = {
#embed "embedded/operands_cxx.inc" suffix(, 0)
}, support_checks[] = {
#embed "embedded/checks.inc" suffix(, 0)
}, support_same_answer[] = {
#embed "embedded/same_answer.inc" suffix(, 0)
};
/* clang-format on */

/* Defines the constants that the embedded files share with the runtime. */
static void print_support_constants(struct gnaw_byte_buffer *out) {
  gnaw_append_format(out,
                     "\n#define GNAW_VERSION \"" GNAW_VERSION
                     "\"\n#define REPRO_WIDEST_INTEGER %s\n#define REPRO_FILL_BYTE '%c'\n"
                     "#define REPRO_MAX_FILL_SIZE %d\n#define REPRO_ZONES",
                     sizeof(void *) == 8 ? "__int128" : "long long", GNAW_FILL_BYTE,
                     GNAW_MAX_FILL_SIZE);
  for (size_t i = 0; i < GNAW_RULE_ZONE_COUNT; i++)
    gnaw_append_format(out, " \\\n  {\"in %s (TZ=%s)\", \"%s\"},", gnaw_rule_zones[i].name,
                       gnaw_rule_zones[i].rule, gnaw_rule_zones[i].rule);
  gnaw_append_text(out, "\nstatic const char repro_comma_locale[] =\n    ");
  gnaw_print_c_string(
      out, (struct gnaw_slice){(const uint8_t *)gnaw_comma_locale, GNAW_COMMA_LOCALE_SIZE}, 4);
  gnaw_append_text(out, ";\n");
}

/* The pragma makes the function's address in this file that of the wrapper, as --wrap does. */
static void print_allocator_wrappers(struct gnaw_byte_buffer *out, const char *functions) {
  struct gnaw_c_lexer lexer = {.source = gnaw_slice_c_text(functions)};
  for (struct gnaw_slice name; gnaw_read_c_identifier(&lexer, &name);)
    gnaw_append_format(out, "\nREPRO_WRAP_%.*s\n#pragma redefine_extname %.*s __wrap_%.*s\n",
                       (int)name.size, name.data, (int)name.size, name.data, (int)name.size,
                       name.data);
}

void gnaw_print_replay_support(struct gnaw_byte_buffer *out, struct gnaw_slice source,
                               struct gnaw_replay_options options) {
  struct gnaw_byte_buffer library = {}, wrappers = {}, users = {};
  gnaw_append_format(&library, "%s%s%s%s%s", support_core, support_values, support_structure,
                     support_time, support_faults);
  print_support_constants(&library);
  gnaw_append_format(&library, "%s%s%s%s", support_operands,
                     options.is_cxx ? support_cxx_operands : support_c_operands, support_checks,
                     support_same_answer);
  if (gnaw_find_c_identifier(source, "GNAW_FAIL_ALLOCATIONS").size > 0) {
    gnaw_append_text(
        &wrappers, "\n/* A sanitizer calls the allocators before it has initialized itself. */\n"
                   "#ifdef __clang__\n#define REPRO_UNINSTRUMENTED "
                   "__attribute__((disable_sanitizer_instrumentation, no_sanitize(\"address\")))\n"
                   "#else\n#define REPRO_UNINSTRUMENTED "
                   "__attribute__((no_sanitize(\"address\", \"thread\")))\n#endif\n");
    print_allocator_wrappers(&wrappers, "malloc calloc realloc");
    print_allocator_wrappers(&wrappers, options.extra_allocators ? options.extra_allocators : "");
  }
  gnaw_append_text(&users, gnaw_get_buffer_text(&wrappers));
  gnaw_append_bytes(&users, source.data, source.size);
  gnaw_print_referenced_items(out, gnaw_get_buffer_slice(&library), gnaw_get_buffer_slice(&users));
  gnaw_append_text(out, gnaw_get_buffer_text(&wrappers));
  gnaw_free_buffer(&users);
  gnaw_free_buffer(&wrappers);
  gnaw_free_buffer(&library);
}
