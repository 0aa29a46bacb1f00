#include "tool/c_model/project.h"

#include "tool/c_model/compiler_flags.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"
#include "tool/support/words.h"

static void add_sources(struct c_project *project, c_source_list sources) {
  g_autoptr(GHashTable) added = create_string_table();
  FOR_EACH(source, project->sources) add_to_set(added, source->path);
  FOR_EACH(source, sources) {
    if (!add_to_set(added, source->path)) continue;
    GNAW_PUSH(&project->sources, *source);
    FOR_EACH(flag, source->flags) {
      if (is_header_flag(*flag) && add_to_set(added, *flag))
        GNAW_PUSH(&project->header_flags, *flag);
      project->needs_c23 |= matches_any(*flag, "-std=c2* -std=gnu2*");
    }
  }
}

void add_project_file(struct c_project *project, const char *path) {
  struct c_source source = {.path = resolve_path(path)};
  if (g_str_has_suffix(path, "json"))
    add_sources(project, read_compilation_database(source.path));
  else if (g_str_has_suffix(path, ".c"))
    add_sources(project, (c_source_list){.items = &source, .count = 1});
  else if (!g_str_has_suffix(path, ".h"))
    raise_error("%s is not a .h, a .c or a compile_commands.json; libraries go after --", path);
  else if (!contains_string(project->headers, source.path))
    GNAW_PUSH(&project->headers, source.path);
}

void add_project_flags(struct c_project *project, string_list flags) {
  const string_list normalized = normalize_flags(flags, resolve_path("."));
  FOR_EACH(flag, normalized) {
    const bool is_library = is_library_path(*flag) || g_str_has_prefix(*flag, "-l");
    project->links_libraries |= is_library && !matches_any(*flag, "-lm -lpthread -ldl -lrt");
    const bool is_link_flag = is_library || matches_any(*flag, "-L* -Wl,* -fuse-ld=* -rdynamic");
    GNAW_PUSH(is_link_flag ? &project->link_flags : &project->compile_flags, *flag);
    if (g_str_has_prefix(*flag, "-L"))
      GNAW_PUSH(&project->link_flags, format_text("-Wl,-rpath,%s", *flag + 2));
  }
}

string_list get_compile_flags(const struct c_project *project, const struct c_source *source) {
  string_list flags = {};
  GNAW_PUSH(&flags, project->needs_c23 ? "-std=gnu23" : "-std=gnu17");
  append_strings(&flags, source ? source->flags : project->header_flags);
  append_strings(&flags, project->compile_flags);
  g_autoptr(GHashTable) directories = create_string_table();
  FOR_EACH(header, project->headers) {
    const char *directory = g_path_get_dirname(*header);
    if (!add_to_set(directories, directory)) continue;
    GNAW_PUSH(&flags, format_text("-iquote%s", directory));
    GNAW_PUSH(&flags, format_text("-idirafter%s", directory));
  }
  return flags;
}

static bool is_base_name_ambiguous(const struct c_project *project, const char *header) {
  FOR_EACH(other, project->headers) {
    g_autofree char *directory = g_path_get_dirname(*other);
    g_autofree char *candidate = g_build_filename(directory, strrchr(header, '/'), nullptr);
    if (!g_str_equal(candidate, header) && g_file_test(candidate, G_FILE_TEST_EXISTS)) return true;
  }
  return false;
}

const char *get_include_name(const struct c_project *project, const char *header) {
  const char *name = is_base_name_ambiguous(project, header) ? header : strrchr(header, '/') + 1;
  if (strpbrk(name, "\"\n")) raise_error("C cannot include a file named %s", name);
  return name;
}
