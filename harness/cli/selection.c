#include "cli/selection.h"

#include "api/registry.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct gnaw_property_ *find_property_of_program(const char *program) {
  static const char suffix[] = "_fuzzer";
  char *name = gnaw_duplicate_text(gnaw_get_base_name(program));
  const struct gnaw_property_ *property = gnaw_find_property(name);
  if (!property && gnaw_has_suffix(name, suffix)) {
    name[strlen(name) - strlen(suffix)] = '\0';
    property = gnaw_find_property(name);
  }
  free(name);
  return property;
}

static bool describe_unknown_property(const char *name, struct gnaw_error *error) {
  struct gnaw_byte_buffer choices = {};
  for (const struct gnaw_property_ *property = gnaw_get_properties(); property;
       property = property->next)
    gnaw_append_format(&choices, "\n  --property=%s", property->name);
  gnaw_set_error(error, "unknown property '%s'. This program has:%s", name, choices.data);
  gnaw_free_buffer(&choices);
  return false;
}

bool gnaw_select_properties(const struct gnaw_options *options, gnaw_property_list *selected,
                            struct gnaw_error *error) {
  if (!gnaw_get_properties())
    return gnaw_set_error(error, "no property is linked into this program. Define one with "
                                 "GNAW_PROPERTY, in an object file rather than a static library");
  const struct gnaw_property_ *named = options->property ? gnaw_find_property(options->property)
                                       : options->is_fuzzer
                                           ? find_property_of_program(options->program)
                                           : nullptr;
  for (const struct gnaw_property_ *property = gnaw_get_properties(); property;
       property = property->next) {
    const struct gnaw_property_ *first = gnaw_find_property(property->name);
    if (first != property)
      return gnaw_set_error(error, "duplicate property name '%s': defined at %s and at %s",
                            property->name, first->location, property->location);
    if (!named || property == named) GNAW_PUSH(selected, property);
  }
  return named || !options->property || describe_unknown_property(options->property, error);
}
