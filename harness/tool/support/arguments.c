#include "tool/support/arguments.h"

#include "tool/support/error.h"

#include <stdio.h>

static void reject_empty_values(const GOptionEntry *entries) {
  for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
    if (entry->arg == G_OPTION_ARG_NONE || !*(void **)entry->arg_data) continue;
    const bool is_list = entry->arg == G_OPTION_ARG_FILENAME_ARRAY;
    char **values = is_list ? *(char ***)entry->arg_data : entry->arg_data;
    for (size_t i = 0; i < (is_list ? g_strv_length(values) : 1); i++)
      if (!*values[i])
        raise_error("--%s needs a value: --%s=%s", entry->long_name, entry->long_name,
                    entry->arg_description);
  }
}

struct command_arguments parse_arguments(const struct command_syntax *syntax, int argc,
                                         char **argv) {
  struct command_arguments arguments = {};
  int option_count = 1;
  while (option_count < argc && !g_str_equal(argv[option_count], "--")) option_count++;
  for (int i = option_count + 1; i < argc; i++) GNAW_PUSH(&arguments.compiler_flags, argv[i]);

  gboolean needs_help = false;
  const GOptionEntry help_entries[] = {
      {"help", 'h', 0, G_OPTION_ARG_NONE, &needs_help, "show this text", nullptr}, {}};
  g_set_prgname(format_text("gnaw %s", argv[0]));
  g_autoptr(GOptionContext) context = g_option_context_new(syntax->parameters);
  g_option_context_set_help_enabled(context, false);
  g_option_context_set_summary(context, syntax->summary);
  g_option_context_set_description(context, syntax->epilog);
  g_option_context_add_main_entries(context, syntax->entries, nullptr);
  g_option_context_add_main_entries(context, help_entries, nullptr);
  const char *help = g_option_context_get_help(context, true, nullptr);
  if (argc < 2) raise_error("no arguments\n%s", help);

  GError *error = nullptr;
  if (!g_option_context_parse(context, &option_count, &argv, &error))
    raise_error("%s; --help lists the options, and compiler flags go after --", error->message);
  if (needs_help) fputs(help, stdout);
  arguments.has_printed_help = needs_help;
  reject_empty_values(syntax->entries);
  for (int i = 1; i < option_count; i++) GNAW_PUSH(&arguments.operands, argv[i]);
  return arguments;
}
