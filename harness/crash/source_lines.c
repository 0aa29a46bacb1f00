#include "crash/source_lines.h"

#include "base/string_list.h"
#include "base/text.h"
#include "system/subprocess.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_line_number(const char *location) {
  const char *colon = strrchr(location, ':');
  return colon && colon[1] >= '1' && colon[1] <= '9' && *location != '?' && colon > location;
}

/* The output has each address, and then a function and a location for each of its frames. */
static void parse_source_lines(char *output, struct gnaw_source_lines *result) {
  uintptr_t address = 0;
  const char *function = nullptr;
  for (char *line; (line = strsep(&output, "\n"));) {
    if (!function && gnaw_has_prefix(line, "0x")) {
      address = (uintptr_t)strtoull(line, nullptr, 16);
    } else if (!function) {
      function = line;
    } else {
      char *discriminator = strstr(line, " (discriminator");
      if (discriminator) *discriminator = '\0';
      GNAW_PUSH(&result->lines,
                (struct gnaw_source_line){
                    .address = address,
                    .function = gnaw_duplicate_text(*function == '?' ? "" : function),
                    .location = gnaw_duplicate_text(has_line_number(line) ? line : "")});
      function = nullptr;
    }
  }
}

bool gnaw_query_source_lines(const char *program, const char *path, const uintptr_t *addresses,
                             size_t count, bool demangle, struct gnaw_source_lines *result) {
  struct gnaw_string_list arguments = {};
  gnaw_push_string(&arguments, program);
  if (!strstr(gnaw_get_base_name(program), "addr2line")) {
    gnaw_push_string(&arguments, "--output-style=GNU");
    gnaw_push_string(&arguments, "--no-demangle");
  }
  if (demangle) gnaw_push_string(&arguments, "-C");
  static const char *const options[] = {"-a", "-f", "-i", "-e"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(options); i++) gnaw_push_string(&arguments, options[i]);
  gnaw_push_string(&arguments, path);
  for (size_t i = 0; i < count; i++)
    GNAW_PUSH(&arguments, gnaw_format_text("0x%" PRIxPTR, addresses[i]));
  GNAW_PUSH(&arguments, nullptr);
  struct gnaw_byte_buffer output = {};
  int status = gnaw_run_subprocess((const char *const *)arguments.items, &output, false, nullptr);
  if (status == 0) parse_source_lines(output.data, result);
  gnaw_free_buffer(&output);
  gnaw_free_string_list(&arguments);
  return status == 0;
}

void gnaw_free_source_lines(struct gnaw_source_lines *result) {
  for (size_t i = 0; i < result->lines.count; i++) {
    free(result->lines.items[i].function);
    free(result->lines.items[i].location);
  }
  free(result->lines.items);
  *result = (struct gnaw_source_lines){};
}
