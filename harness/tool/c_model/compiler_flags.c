#include "tool/c_model/compiler_flags.h"

#include "tool/support/file_access.h"
#include "tool/support/words.h"

bool is_library_path(const char *flag) {
  const char *extension = strrchr(flag, '.');
  return *flag != '-' && extension && (matches_any(extension, ".a .o .so") || strstr(flag, ".so."));
}

bool is_header_flag(const char *flag) {
  return matches_any(flag, "-I* -isystem* -iquote* -idirafter* -D*");
}

static const char *resolve_flag_path(const char *flag, const char *directory) {
  static const char *const prefixes[] = {"-I",      "-L",         "-isystem",
                                         "-iquote", "-idirafter", "-include"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(prefixes); i++) {
    if (!g_str_has_prefix(flag, prefixes[i])) continue;
    const char *path = join_path(directory, flag + strlen(prefixes[i]));
    /* -include also searches the include path. */
    if (!g_str_equal(prefixes[i], "-include") || g_file_test(path, G_FILE_TEST_EXISTS))
      return format_text("%s%s", prefixes[i], path);
  }
  return is_library_path(flag) ? join_path(directory, flag) : flag;
}

string_list normalize_flags(string_list flags, const char *directory) {
  string_list normalized = {};
  for (size_t i = 0; i < flags.count; i++) {
    const char *flag = flags.items[i];
    if (matches_any(flag, "-D -U -l -I -L -isystem -iquote -idirafter -include") &&
        i + 1 < flags.count)
      flag = format_text("%s%s", flag, flags.items[++i]);
    GNAW_PUSH(&normalized, resolve_flag_path(flag, directory));
  }
  return normalized;
}
