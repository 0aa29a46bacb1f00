#include "commands/reproducer/source_units.h"

#include "base/text.h"
#include "commands/reproducer/c_outline.h"
#include "commands/reproducer/include_expander.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Each unit that includes gnaw's header has a string "LANGUAGE:PATH" here, with zeros between. */
[[gnu::weak]] extern const char gnaw_first_source[] __asm__("__start_gnaw_sources");
[[gnu::weak]] extern const char gnaw_sources_end[] __asm__("__stop_gnaw_sources");

struct unit_loader {
  const struct gnaw_source_paths *paths;
  struct gnaw_string_list unit_paths;
  GNAW_VECTOR(bool) are_cxx; /* parallel to `unit_paths` */
};

static bool contains_source_path(const struct gnaw_string_list *paths, const char *path) {
  for (size_t i = 0; i < paths->count; i++)
    if (strcmp(paths->items[i], path) == 0) return true;
  return false;
}

static bool reject_missing_source(const char *path, struct gnaw_error *error) {
  return gnaw_set_error(error,
                        "cannot find the source file '%s', which a reproducer copies; run this in "
                        "the directory in which the program was compiled",
                        path);
}

static bool list_unit_paths(struct unit_loader *loader, struct gnaw_error *error) {
  for (const char *entry = gnaw_first_source; entry && entry < gnaw_sources_end;
       entry += strlen(entry) + 1) {
    if (!*entry) continue;
    const char *name = strchr(entry, ':') + 1;
    char *path = gnaw_find_source_file(loader->paths, name);
    if (!path) return reject_missing_source(name, error);
    if (!contains_source_path(&loader->unit_paths, path)) {
      gnaw_push_string(&loader->unit_paths, path);
      GNAW_PUSH(&loader->are_cxx, gnaw_has_prefix(entry, "c++:"));
    }
    free(path);
  }
  return true;
}

static bool has_external_definition(struct gnaw_slice source) {
  struct gnaw_c_outline outline = {};
  gnaw_outline_c_source(&outline, source);
  bool has_definition = false;
  for (size_t i = 0; i < outline.items.count; i++) {
    const struct gnaw_c_item *item = &outline.items.items[i];
    if (item->kind == GNAW_C_ITEM_FUNCTION || item->kind == GNAW_C_ITEM_VARIABLE)
      has_definition |= !item->is_static || gnaw_is_c_item_implicitly_used(item);
  }
  gnaw_free_c_outline(&outline);
  return has_definition;
}

enum unit_role { UNIT_UNUSED, UNIT_HELPER, UNIT_PROPERTY };

static enum unit_role classify_unit(const struct unit_loader *loader, const char *path,
                                    const char *property_path) {
  struct gnaw_include_expander expander = {.paths = loader->paths,
                                           .unit_paths = &loader->unit_paths};
  struct gnaw_byte_buffer text = {};
  bool uses_gnaw = gnaw_expand_includes(&expander, path, &text);
  enum unit_role role =
      property_path && contains_source_path(&expander.copied_paths, property_path) ? UNIT_PROPERTY
      : uses_gnaw && has_external_definition(gnaw_get_buffer_slice(&text))         ? UNIT_HELPER
                                                                                   : UNIT_UNUSED;
  gnaw_free_buffer(&text);
  gnaw_free_include_expander(&expander);
  return role;
}

static bool check_source_times(const struct gnaw_string_list *paths, struct gnaw_error *error) {
  struct stat program, source;
  for (size_t i = 0; i < paths->count && stat("/proc/self/exe", &program) == 0; i++)
    if (stat(paths->items[i], &source) == 0 &&
        (source.st_mtim.tv_sec != program.st_mtim.tv_sec
             ? source.st_mtim.tv_sec > program.st_mtim.tv_sec
             : source.st_mtim.tv_nsec > program.st_mtim.tv_nsec))
      return gnaw_set_error(error, "'%s' is newer than this program; rebuild it first",
                            paths->items[i]);
  return true;
}

static bool load_units_of_role(struct gnaw_source_units *sources, const struct unit_loader *loader,
                               const enum unit_role *roles, enum unit_role role,
                               struct gnaw_include_expander *expander, struct gnaw_error *error) {
  for (size_t i = 0; i < loader->unit_paths.count; i++) {
    if (roles[i] != role) continue;
    struct gnaw_source_unit unit = {.path = gnaw_duplicate_text(loader->unit_paths.items[i])};
    gnaw_expand_includes(expander, unit.path, &unit.text);
    GNAW_PUSH(&sources->units, unit);
    if (sources->units.count > 1 && sources->is_cxx != loader->are_cxx.items[i])
      return gnaw_set_error(error,
                            "a reproducer is one file, but of '%s' and '%s', which both use "
                            "gnaw, one is C and one is C++",
                            sources->units.items[0].path, unit.path);
    sources->is_cxx = loader->are_cxx.items[i];
  }
  return true;
}

static bool load_listed_units(struct gnaw_source_units *sources, const struct unit_loader *loader,
                              const char *property_location, struct gnaw_error *error) {
  char *property_path =
      property_location ? gnaw_find_location_file(loader->paths, property_location) : nullptr;
  enum unit_role *roles = gnaw_allocate(loader->unit_paths.count + 1, sizeof *roles);
  bool has_property = !property_location;
  for (size_t i = 0; i < loader->unit_paths.count; i++) {
    roles[i] = classify_unit(loader, loader->unit_paths.items[i], property_path);
    has_property |= roles[i] == UNIT_PROPERTY;
  }
  struct gnaw_include_expander expander = {.paths = loader->paths,
                                           .unit_paths = &loader->unit_paths};
  bool is_loaded =
      (has_property || gnaw_set_error(error,
                                      "cannot find the source of the property at %s among "
                                      "the executable's files that include gnaw.h",
                                      property_location)) &&
      load_units_of_role(sources, loader, roles, UNIT_HELPER, &expander, error) &&
      load_units_of_role(sources, loader, roles, UNIT_PROPERTY, &expander, error) &&
      check_source_times(&expander.copied_paths, error);
  gnaw_free_include_expander(&expander);
  free(roles);
  free(property_path);
  return is_loaded;
}

bool gnaw_load_source_units(struct gnaw_source_units *sources,
                            const struct gnaw_source_paths *paths, const char *property_location,
                            struct gnaw_error *error) {
  struct unit_loader loader = {.paths = paths};
  bool is_loaded = list_unit_paths(&loader, error) &&
                   load_listed_units(sources, &loader, property_location, error);
  gnaw_free_string_list(&loader.unit_paths);
  free(loader.are_cxx.items);
  return is_loaded;
}

void gnaw_free_source_units(struct gnaw_source_units *sources) {
  for (size_t i = 0; i < sources->units.count; i++) {
    free(sources->units.items[i].path);
    gnaw_free_buffer(&sources->units.items[i].text);
  }
  free(sources->units.items);
}
