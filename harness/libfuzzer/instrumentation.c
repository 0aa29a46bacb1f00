#include "libfuzzer/instrumentation.h"

#include "api/registry.h"
#include "base/text.h"
#include "crash/symbolizer.h"
#include "libfuzzer/custom_mutator.h"
#include "report/console.h"

#include <link.h>
#include <string.h>

/* Returns the module's dynamic string table, which names its imports and the libraries it needs. */
static struct gnaw_slice get_dynamic_strings(const struct dl_phdr_info *module) {
  struct gnaw_slice strings = {};
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    for (const ElfW(Dyn) *entry = (const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
         entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == DT_STRTAB) strings.data = (const uint8_t *)entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) strings.size = entry->d_un.d_val;
    }
  }
  /* The vDSO's table is not relocated. */
  return (uintptr_t)strings.data >= module->dlpi_addr ? strings : (struct gnaw_slice){};
}

static bool contains_name(struct gnaw_slice strings, const char *name) {
  return strings.data && memmem(strings.data, strings.size, name, strlen(name) + 1);
}

/* An instrumented library imports the function that registers its counters. */
static int is_instrumented_library(struct dl_phdr_info *module, size_t, void *) {
  return *module->dlpi_name &&
         contains_name(get_dynamic_strings(module), "__sanitizer_cov_8bit_counters_init");
}

bool gnaw_check_instrumentation(struct gnaw_error *error) {
  [[gnu::weak, gnu::visibility("hidden")]] extern const uint8_t __start___sancov_cntrs[];
  return __start___sancov_cntrs || dl_iterate_phdr(is_instrumented_library, nullptr) ||
         gnaw_set_error(
             error, "this program has no coverage instrumentation to guide the search. Compile the "
                    "property "
                    "and the code under test with -fsanitize=fuzzer or -fsanitize=fuzzer-no-link");
}

static bool is_toolchain_library(const char *name) {
  static const char *const prefixes[] = {"ld-",        "libc.",       "libm.",      "libdl.",
                                         "librt.",     "libutil.",    "libresolv.", "libpthread.",
                                         "libgcc_s.",  "libstdc++.",  "libc++",     "libunwind.",
                                         "libatomic.", "libclang_rt."};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(prefixes); i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) return true;
  return false;
}

struct library_scan {
  struct gnaw_slice program_strings;
  bool has_own_library;
};

/* The first module is the program. */
static int report_library(struct dl_phdr_info *module, size_t, void *context) {
  struct library_scan *scan = context;
  const char *name = gnaw_get_base_name(module->dlpi_name);
  if (!scan->program_strings.data) scan->program_strings = get_dynamic_strings(module);
  if (!*name || is_toolchain_library(name) || !contains_name(scan->program_strings, name)) return 0;
  scan->has_own_library = true;
  if (!is_instrumented_library(module, 0, nullptr))
    gnaw_print_notice(
        "%s has no coverage instrumentation, so the search was blind inside it. If it is "
        "under test, compile it with -fsanitize=fuzzer-no-link",
        name);
  return 0;
}

/* Sets `count` past GNAW_MAX_FRAMES if there are more functions than that. */
static void collect_function(void *context, uintptr_t pc, bool is_function_entry, bool) {
  struct gnaw_stack *functions = context;
  if (is_function_entry && functions->count++ < GNAW_MAX_FRAMES)
    functions->addresses[functions->count - 1] = pc;
}

static bool is_in_property_file(const char *location) {
  const char *file = gnaw_get_base_name(location);
  for (const struct gnaw_property_ *property = gnaw_get_properties(); property;
       property = property->next) {
    const char *property_file = gnaw_get_base_name(property->location);
    if (strncmp(file, property_file, strcspn(property_file, ":") + 1) == 0) return true;
  }
  return false;
}

static bool are_only_properties_instrumented(void) {
  struct gnaw_stack functions = {};
  gnaw_visit_instrumented_edges(collect_function, &functions);
  if (functions.count > GNAW_MAX_FRAMES) return false;
  struct gnaw_frames frames;
  gnaw_record_modules(&functions);
  gnaw_get_user_frames(&functions, &frames);
  bool has_lines = false;
  for (size_t i = 0; i < frames.count; i++) {
    if (frames.items[i]->has_line && !is_in_property_file(frames.items[i]->location)) return false;
    has_lines |= frames.items[i]->has_line;
  }
  return has_lines;
}

void gnaw_report_uninstrumented_code(void) {
  struct library_scan scan = {};
  dl_iterate_phdr(report_library, &scan);
  if (!scan.has_own_library && are_only_properties_instrumented())
    gnaw_print_notice(
        "only the properties' own source has coverage instrumentation. If the code under "
        "test is in another file, compile it with -fsanitize=fuzzer-no-link");
}
