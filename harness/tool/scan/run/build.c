#include "tool/scan/run/build.h"

#include "tool/scan/plan/planner.h"
#include "tool/scan/plan/property_emitter.h"
#include "tool/scan/plan/sources.h"
#include "tool/scan/run/line_coverage.h"
#include "tool/scan/run/process_pool.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

/* Optimization could remove a leak or a loop. The disabled checks report code that works on every
 * platform, such as memcpy(destination, NULL, 0). */
static constexpr char SANITIZER_FLAGS[] =
    "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all "
    "-fno-sanitize=float-cast-overflow,nonnull-attribute,pointer-overflow,vla-bound";

/* Returns $CC, or else the first compiler that accepts C23 and has the sanitizers' libraries. */
static string_list choose_compiler(void) {
  string_list compiler = split_shell_words(g_getenv("CC") ? g_getenv("CC") : "", "$CC");
  if (compiler.count && strchr(compiler.items[0], '/'))
    compiler.items[0] = join_path(resolve_path("."), compiler.items[0]);
  if (compiler.count) return compiler;
  const char *source = get_temporary_path("empty.c");
  write_text_file(source, "int main(void) {}\n");
  const string_list candidates = split_text("clang-22 clang gcc-16 gcc cc", " ");
  FOR_EACH(candidate, candidates) {
    string_list command =
        split_text(format_text("%s -std=gnu23 -fsanitize=address,undefined", *candidate), " ");
    GNAW_PUSH(&command, source);
    if (run_command(command).status == 0) return split_text(*candidate, " ");
  }
  raise_error("none of %s builds C23 with -fsanitize=address,undefined; install clang-22 and "
              "libclang-rt-22-dev, or GCC 16, or set $CC",
              join_strings(candidates, ", "));
}

/* `relative_path` leads from the command's directory to the one that has the file `name`. */
static const char *find_installed_directory(const char *relative_path, const char *name) {
  const char *directory =
      join_path(g_path_get_dirname(resolve_path("/proc/self/exe")), relative_path);
  if (!g_file_test(join_path(directory, name), G_FILE_TEST_EXISTS))
    raise_error("cannot find %s in %s; run the installed gnaw (cmake --install)", name, directory);
  return resolve_path(directory);
}

/* Uses the flags of `source`, or of the headers if it is nullptr. */
static string_list begin_command(const struct scan_state *scan, const struct c_source *source,
                                 const char *extra_flags) {
  string_list command = {};
  append_strings(&command, scan->compiler);
  append_strings(&command, split_text(format_text("%s %s", SANITIZER_FLAGS, extra_flags), " "));
  append_strings(&command, get_compile_flags(&scan->library->project, source));
  return command;
}

/* Line coverage needs a hook in every block, and clang omits those that others imply. */
static const char *get_coverage_flag(const struct scan_state *scan) {
  static const char *flag;
  if (flag) return flag;
  string_list command = {};
  append_strings(&command, scan->compiler);
  GNAW_PUSH(&command, "--version");
  const bool is_clang = strstr(run_command(command).output, "clang");
  return flag =
             format_text("-fsanitize-coverage=trace-pc,trace-cmp%s", is_clang ? ",no-prune" : "");
}

/* Compiles the file of properties if `source` is nullptr. */
static struct process_job create_compile_job(const struct scan_state *scan,
                                             const struct c_source *source, const char *object) {
  string_list command = begin_command(
      scan, source,
      format_text("-g1 -w -U_FORTIFY_SOURCE %s -Dmain=scanned_main -c", get_coverage_flag(scan)));
  if (!source)
    GNAW_PUSH(&command, format_text("-I%s", find_installed_directory(GNAW_TO_HEADERS, "gnaw.h")));
  GNAW_PUSH(&command, source ? source->path : get_temporary_path(PROPERTIES_FILE_NAME));
  GNAW_PUSH(&command, format_text("-o%s", object));
  return (struct process_job){.command = command};
}

static struct process_job link_program(const struct scan_state *scan, const char *input,
                                       bool needs_gnaw, const char *program) {
  string_list command = begin_command(scan, nullptr, "-w");
  GNAW_PUSH(&command, input);
  append_strings(&command, scan->objects);
  append_strings(&command, scan->library->project.link_flags);
  if (needs_gnaw) {
    append_strings(&command, create_block_recorder());
    GNAW_PUSH(&command, join_path(find_installed_directory(GNAW_TO_LIBRARIES, "libgnaw-test.a"),
                                  "libgnaw-test.a"));
  }
  if (needs_gnaw && scan->library->handles_failed_allocations)
    GNAW_PUSH(&command, ALLOCATION_LINK_FLAG);
  append_strings(&command, split_text(needs_gnaw ? GNAW_LINK_FLAGS " -lm" : "-lm -lpthread", " "));
  GNAW_PUSH(&command, format_text("-o%s", program));
  return run_command(command);
}

/* Compiles the properties in parallel with `library_jobs`, and links them. Returns the errors about
 * the properties, or nullptr. */
static const char *build_property_program(const struct scan_state *scan, const char *source_text,
                                          process_job_list library_jobs) {
  const char *object = get_temporary_path("properties.o");
  write_text_file(get_temporary_path(PROPERTIES_FILE_NAME), source_text);
  process_job_list jobs = {};
  GNAW_PUSH(&jobs, create_compile_job(scan, nullptr, object));
  FOR_EACH(job, library_jobs) GNAW_PUSH(&jobs, *job);
  run_jobs(jobs, scan->config.job_count);
  for (size_t i = 1; i < jobs.count; i++)
    if (jobs.items[i].status) raise_error("the code does not compile:\n%s", jobs.items[i].errors);
  if (!scan->specs.count) return nullptr;
  if (jobs.items[0].status) return format_text("does not compile:\n%s", jobs.items[0].errors);
  const struct process_job link = link_program(scan, object, true, scan->properties_program);
  return link.status ? format_text("does not link:\n%s", link.errors) : nullptr;
}

/* GNU ld writes "undefined reference to `f'", and lld "undefined symbol: f". */
static bool skip_undefined_functions(const struct scan_library *library, const char *errors) {
  bool has_skipped = false;
  for (const char *error = errors; (error = strstr(error, "undefined ")); error++) {
    const char *name = error + strcspn(error, "`:\n");
    name += strspn(name, "`: ");
    struct scan_function *function = find_function(library, copy_text(name, strcspn(name, "'\n")));
    if (!function || function->skip_reason) continue;
    skip_function(function, "no source or library defines it");
    has_skipped = true;
  }
  return has_skipped;
}

/* Returns the function that the code at `line` of the file of properties calls, or nullptr. */
static struct scan_function *find_subject(const struct scan_library *library, const char *source,
                                          size_t line) {
  const char *end = source;
  for (size_t i = 0; i < line && *end; i++) end += strcspn(end, "\n") + 1;
  const char *name = g_strrstr_len(source, end - source, SUBJECT_COMMENT);
  if (!name) return nullptr;
  name += strlen(SUBJECT_COMMENT);
  return find_function(library, copy_text(name, strcspn(name, ".")));
}

static bool skip_uncompilable_functions(const struct scan_library *library, const char *source,
                                        const char *errors) {
  bool has_skipped = false;
  const char *prefix = format_text("/%s:", PROPERTIES_FILE_NAME);
  for (const char *error = errors; (error = strstr(error, prefix)); error++) {
    const char *message = strstr(copy_text(error, strcspn(error, "\n")), "error: ");
    struct scan_function *function =
        find_subject(library, source, strtoul(error + strlen(prefix), nullptr, 10));
    if (!message || !function || function->skip_reason) continue;
    skip_function(function, format_text("its property does not compile (%s)", message));
    has_skipped = true;
  }
  return has_skipped;
}

void build_properties(struct scan_state *scan) {
  scan->compiler = choose_compiler();
  scan->properties_program = get_temporary_path("properties");
  process_job_list library_jobs = {};
  FOR_EACH(source, scan->library->project.sources) {
    const char *object = get_temporary_path(format_text("%zu.o", scan->objects.count));
    GNAW_PUSH(&scan->objects, object);
    GNAW_PUSH(&library_jobs, create_compile_job(scan, source, object));
  }
  for (;; library_jobs.count = 0) {
    scan->specs = plan_tests(scan->library, scan->config.rules);
    const char *source = format_property_file(scan->library, scan->specs, true),
               *errors = build_property_program(scan, source, library_jobs);
    if (!errors) return;
    if (!skip_undefined_functions(scan->library, errors) &&
        !skip_uncompilable_functions(scan->library, source, errors))
      raise_error("the code %s", errors);
  }
}

const char *build_verifier(const struct scan_state *scan, const char *source_text) {
  const char *source = get_temporary_path("verifier.c"), *program = get_temporary_path("verifier");
  write_text_file(source, source_text);
  const struct process_job link = link_program(scan, source, false, program);
  if (link.status) raise_error("the reproducers do not compile:\n%s", link.errors);
  return program;
}

const char *format_build_command(const struct scan_state *scan, const char *file_name) {
  const struct c_project *project = &scan->library->project;
  string_list command = begin_command(
      scan, nullptr, scan->library->program.has_main ? "-g -Wl,--allow-multiple-definition" : "-g");
  GNAW_PUSH(&command, file_name);
  FOR_EACH(source, project->sources) GNAW_PUSH(&command, source->path);
  append_strings(&command, project->link_flags);
  append_strings(&command, split_text("-lm -o repro", " "));
  return format_shell_command(command);
}
