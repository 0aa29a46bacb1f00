#include "commands/reproducer/program.h"

#include "commands/reproducer/c_literals.h"
#include "commands/reproducer/c_outline.h"

static const char support_main[] = {
#embed "embedded/main.inc" suffix(, 0)
};

static const struct {
  const char *name, *flag;
} required_sanitizers[] = {
    [GNAW_REQUIRES_NO_SANITIZER] = {"", ""},
    [GNAW_REQUIRES_ASAN] = {"asan", "-fsanitize=address"},
    [GNAW_REQUIRES_LSAN] = {"lsan", "-fsanitize=address"},
    [GNAW_REQUIRES_MSAN] = {"msan", "-fsanitize=memory"},
    [GNAW_REQUIRES_TSAN] = {"tsan", "-fsanitize=thread"},
    [GNAW_REQUIRES_UBSAN] = {"ubsan", "-fsanitize=undefined"},
};

const char *gnaw_get_sanitizer_flag(enum gnaw_required_sanitizer sanitizer) {
  return required_sanitizers[sanitizer].flag;
}

static void print_block_comment(struct gnaw_byte_buffer *out, const char *text) {
  for (const char *prefix = "/*"; *text; prefix = " *") {
    size_t length = strcspn(text, "\n");
    gnaw_append_format(out, "%s%s", prefix, length > 0 ? " " : "");
    gnaw_print_c_comment_text(out, (struct gnaw_slice){(const uint8_t *)text, length});
    gnaw_append_text(out, "\n");
    text += length + (text[length] == '\n');
  }
  gnaw_append_text(out, " */\n");
}

static void print_sanitizer_options(struct gnaw_byte_buffer *out, const char *sanitizer,
                                    const char *options) {
  if (options)
    gnaw_append_format(out,
                       "const char *repro_%s_options(void) __asm__(\"__%s_default_options\");\n"
                       "const char *repro_%s_options(void) { return \"%s\"; }\n",
                       sanitizer, sanitizer, sanitizer, options);
}

static void print_main_function(struct gnaw_byte_buffer *out,
                                const struct gnaw_reproducer *reproducer) {
  bool has_own_main = gnaw_find_c_identifier(reproducer->source, "gnaw_main gnaw_run").size > 0;
  gnaw_append_format(out, "\n%s(int argc, char **argv) {\n  %s;\n",
                     has_own_main ? "static int gnaw_main" : "int main",
                     reproducer->is_raw_harness
                         ? "if (repro_initialize) repro_initialize(&argc, &argv)"
                         : "(void)argc, (void)argv");
  if (reproducer->sanitizer)
    gnaw_append_format(out, "  if (!repro_%s_function) repro_missing_flag = \"%s\";\n",
                       required_sanitizers[reproducer->sanitizer].name,
                       gnaw_get_sanitizer_flag(reproducer->sanitizer));
  if (reproducer->detects_raw_exit) gnaw_append_text(out, "  repro_supervise();\n");
  gnaw_append_text(out, "  repro_set_up();\n");
  if (reproducer->timeout_seconds > 0)
    gnaw_append_format(out, "  repro_start_timer(%lld, repro_time_out);\n",
                       (long long)(reproducer->timeout_seconds * 1000) + 1);
  if (reproducer->memory_mb)
    gnaw_append_text(out, "  repro_start_timer(10, repro_check_memory);\n");
  for (size_t i = 0; i < reproducer->value_tables.count; i++)
    gnaw_append_format(out, "  repro_run_case(repro_property, repro_case_%zu);\n", i + 1);
  if (reproducer->memory_mb) gnaw_append_text(out, "  repro_check_memory(0);\n");
  gnaw_append_text(out, "  repro_finish();\n}\n");
  if (has_own_main)
    gnaw_append_text(out, "\n#ifndef REPRO_HAS_MAIN\n"
                          "int main(int argc, char **argv) { return gnaw_main(argc, argv); }\n"
                          "#endif\n");
}

/* Appends what follows the replay support. */
static void print_reproducer_body(struct gnaw_byte_buffer *out,
                                  const struct gnaw_reproducer *reproducer) {
  gnaw_append_bytes(out, reproducer->source.data, reproducer->source.size);
  gnaw_append_text(out, "\n/* ---- The recorded values ---- */\n");
  for (size_t i = 0; i < reproducer->value_tables.count; i++)
    gnaw_append_format(out, "\nstatic struct repro_value repro_case_%zu[] = %s;\n", i + 1,
                       reproducer->value_tables.items[i]);
  gnaw_append_format(out, "\n/* ---- The program ---- */\n\n#define REPRO_PROPERTY \"%s\"\n",
                     reproducer->property);
  if (reproducer->memory_mb)
    gnaw_append_format(out, "#define REPRO_MEMORY_MB %zu\n", reproducer->memory_mb);
  struct gnaw_byte_buffer function = {};
  print_main_function(&function, reproducer);
  size_t function_size = function.size;
  gnaw_append_text(&function, "repro_register repro_start repro_check_finished");
  gnaw_print_referenced_items(out, gnaw_slice_c_text(support_main),
                              gnaw_get_buffer_slice(&function));
  gnaw_append_text(out, "\n");
  print_sanitizer_options(out, "asan", reproducer->asan_options);
  print_sanitizer_options(out, "lsan", reproducer->lsan_options);
  print_sanitizer_options(out, "ubsan", reproducer->ubsan_options);
  gnaw_append_bytes(out, function.data, function_size);
  gnaw_free_buffer(&function);
}

void gnaw_print_reproducer(struct gnaw_byte_buffer *out, const struct gnaw_reproducer *reproducer) {
  struct gnaw_byte_buffer body = {};
  print_reproducer_body(&body, reproducer);
  print_block_comment(out, reproducer->comment);
  gnaw_append_text(out, "\n/* ---- Support: the draws return the recorded values ---- */\n\n");
  gnaw_print_replay_support(out, gnaw_get_buffer_slice(&body), reproducer->replay);
  gnaw_append_bytes(out, body.data, body.size);
  gnaw_free_buffer(&body);
}
