#include "api/registry.h"

#include "base/hash_map.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

constexpr size_t MAX_PROPERTIES = 1 << 20;

static struct {
  GNAW_VECTOR(struct gnaw_property_ *) properties;
  struct gnaw_hash_map numbers; /* from the hash of a name to its index + 1 */
  pid_t process;
  /* Shared memory, since some test frameworks run each test in a child. */
  struct {
    bool allows_unrun, has_run[MAX_PROPERTIES];
  } *run_flags;
} registry;

static uint64_t hash_property_name(const char *name) { return gnaw_hash_bytes(name, strlen(name)); }

/* Returns the property's index + 1, or 0. */
static size_t find_property_number(const char *name) {
  return (size_t)gnaw_get_map_value(&registry.numbers, hash_property_name(name));
}

void gnaw_add_property(struct gnaw_property_ *property, const char *location, const char *name,
                       void (*body)(void)) {
  property->location = location;
  property->name = name;
  property->body = body;
  auto properties = &registry.properties;
  if (properties->count > 0) properties->items[properties->count - 1]->next = property;
  GNAW_PUSH(properties, property);
  if (!find_property_number(name))
    gnaw_set_map_value(&registry.numbers, hash_property_name(name), properties->count);
  registry.process = getpid();
  if (!registry.run_flags)
    registry.run_flags = gnaw_map_pages(sizeof *registry.run_flags, GNAW_SHARED);
}

const struct gnaw_property_ *gnaw_get_properties(void) {
  return registry.properties.count > 0 ? registry.properties.items[0] : nullptr;
}

const struct gnaw_property_ *gnaw_find_property(const char *name) {
  size_t number = find_property_number(name);
  return number ? registry.properties.items[number - 1] : nullptr;
}

void gnaw_allow_unrun(void) {
  if (registry.run_flags) registry.run_flags->allows_unrun = true;
}

void gnaw_mark_property_run(const char *name) {
  size_t number = find_property_number(name);
  if (number) registry.run_flags->has_run[(number - 1) % MAX_PROPERTIES] = true;
}

/* A program's own main would otherwise pass without testing them. */
[[gnu::destructor]] static void reject_unrun_properties(void) {
  if (registry.process != getpid() || registry.run_flags->allows_unrun) return;
  size_t unrun_count = 0;
  fflush(nullptr);
  for (size_t i = 0; i < registry.properties.count; i++) {
    const struct gnaw_property_ *property = registry.properties.items[i];
    if (registry.run_flags->has_run[i % MAX_PROPERTIES] || property->settings.skip) continue;
    fprintf(stderr, "gnaw: property '%s' (%s) is linked in but never ran.\n", property->name,
            property->location);
    unrun_count++;
  }
  if (unrun_count == 0) return;
  fputs("A program with its own main must call gnaw_main, or gnaw_run for each property.\n",
        stderr);
  _exit(2);
}
