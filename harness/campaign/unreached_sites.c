#include "campaign/unreached_sites.h"

#include "api/registry.h"
#include "api/statistics.h"
#include "base/value_syntax.h"
#include "checks/check_sites.h"
#include "crash/elf_file.h"
#include "crash/frame_names.h"

#include <link.h>
#include <string.h>

/* A library exports no symbol for the section of its sites. */
static int add_library_sites(struct dl_phdr_info *library, size_t, void *) {
  if (!*library->dlpi_name || gnaw_is_system_library(library->dlpi_name)) return 0;
  struct gnaw_elf_file file = gnaw_open_elf_file(library->dlpi_name);
  struct gnaw_elf_section section = gnaw_find_elf_section(&file, "gnaw_checks");
  const struct gnaw_check_site_ *sites = (const void *)(library->dlpi_addr + section.address);
  for (size_t i = 0; i < section.bytes.size / sizeof *sites; i++) gnaw_register_check_(&sites[i]);
  gnaw_close_elf_file(&file);
  return 0;
}

void gnaw_start_site_recording(void) {
  dl_iterate_phdr(add_library_sites, nullptr);
  gnaw_start_check_recording();
}

static bool has_passed_search(const struct gnaw_property_result *result) {
  return result->status == GNAW_STATUS_PASSED && result->executed > 0;
}

bool gnaw_has_passed_every_search(const struct gnaw_run_result *run) {
  size_t runnable_count = 0, passed_count = 0;
  for (auto property = gnaw_get_properties(); property; property = property->next)
    runnable_count += !property->settings.skip;
  for (size_t i = 0; i < run->properties.count; i++)
    passed_count += has_passed_search(&run->properties.items[i]);
  return passed_count > 0 && passed_count >= runnable_count;
}

/* Appends the bytes of the adjacent string literals at `text`, and returns what follows them. */
static const char *read_string_literals(const char *text, struct gnaw_byte_buffer *bytes) {
  for (; *text == '"'; text += strspn(text, " ")) {
    for (text++; *text && *text != '"'; text++)
      if (*text == '\\')
        text += gnaw_parse_escape(bytes, text + 1, strlen(text + 1));
      else
        gnaw_append_bytes(bytes, text, 1);
    text += *text == '"';
  }
  return text;
}

/* Adds the literals that the C expression `text` may evaluate to: itself, or the operands of its
 * conditional operators. */
static void list_possible_labels(const char *text, struct gnaw_string_list *labels) {
  int depth = 0;
  for (char previous = '?'; *text;) {
    struct gnaw_byte_buffer literal = {};
    const char *end = read_string_literals(text, &literal);
    if (end > text && depth == 0 && strchr("?:", previous) && strchr(":", *end))
      gnaw_push_string(labels, gnaw_get_buffer_text(&literal));
    gnaw_free_buffer(&literal);
    depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
    if (*text != ' ') previous = *text;
    /* A character constant may hold a quote or a bracket. */
    if (*text == '\'' && text[1]) end = strchrnul(text + 2 + (text[1] == '\\' && text[2]), '\'');
    text = end == text ? text + 1 : end + (*text == '\'' && *end);
  }
}

/* A label that was dropped from the counts may be any. */
static bool may_have_label(const struct gnaw_property_result *result, const char *label) {
  for (size_t i = 0; i < result->counts.count; i++)
    if (result->counts.items[i].kind == GNAW_COUNT_OF_LABEL &&
        strncmp(result->counts.items[i].text, label, GNAW_COUNTER_TEXT_SIZE - 1) == 0)
      return true;
  return result->has_dropped_counts;
}

static void add_unreached_labels(struct gnaw_string_list *unreached, const char *expression,
                                 const struct gnaw_property_result *results, size_t result_count) {
  struct gnaw_string_list labels = {};
  list_possible_labels(expression, &labels);
  for (size_t i = 0; i < labels.count; i++) {
    bool is_known = false;
    for (size_t k = 0; k < result_count && !is_known; k++)
      is_known = may_have_label(&results[k], labels.items[i]);
    for (size_t k = 0; k < unreached->count && !is_known; k++)
      is_known = strcmp(unreached->items[k], labels.items[i]) == 0;
    if (!is_known) gnaw_push_string(unreached, labels.items[i]);
  }
  gnaw_free_string_list(&labels);
}

/* `labels` may be nullptr. */
static void list_unreached_sites(const char *property_name, gnaw_check_list *checks,
                                 struct gnaw_string_list *labels,
                                 const struct gnaw_property_result *results, size_t result_count) {
  size_t cursor = 0;
  for (const struct gnaw_check_site_ *site;
       (site = gnaw_find_unexecuted_site(&cursor, property_name));)
    if (site->location)
      GNAW_PUSH(checks, (struct gnaw_check_report){site->location, site->condition});
    else if (labels)
      add_unreached_labels(labels, site->condition, results, result_count);
}

void gnaw_list_unreached_property_sites(struct gnaw_property_result *result) {
  if (has_passed_search(result))
    list_unreached_sites(result->name, &result->unexecuted_checks,
                         result->explanation ? &result->explanation->unreached_labels : nullptr,
                         result, 1);
}

void gnaw_list_unreached_helper_sites(struct gnaw_run_result *run, bool includes_labels) {
  if (gnaw_has_passed_every_search(run))
    list_unreached_sites(nullptr, &run->unexecuted_checks,
                         includes_labels ? &run->unreached_labels : nullptr, run->properties.items,
                         run->properties.count);
}
