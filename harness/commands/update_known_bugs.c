#include "commands/update_known_bugs.h"

#include "corpus/known_bugs.h"
#include "crash/bug_identity.h"
#include "crash/legacy_bug_id.h"
#include "system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct gnaw_bug_observation {
  const char *property;
  struct gnaw_failure failure;
  struct gnaw_bug_observation *bug; /* the first observation of the same bug, which may be this */
  struct gnaw_byte_buffer id, legacy_id;
  enum { BUG_UNLISTED, BUG_LISTED, BUG_MIGRATED } state; /* set only in the first observation */
};

void gnaw_add_bug_observation(struct gnaw_bug_observations *observations, const char *property,
                              const struct gnaw_failure *failure) {
  struct gnaw_bug_observation *bug = nullptr;
  for (size_t i = 0; i < observations->list.count; i++) {
    struct gnaw_bug_observation *other = observations->list.items[i];
    if (strcmp(other->property, property) != 0 || !gnaw_is_same_bug(&other->failure, failure))
      continue;
    if (gnaw_are_stacks_equal(&other->failure.stack, &failure->stack)) return;
    bug = other->bug;
  }
  struct gnaw_bug_observation *observation = gnaw_allocate(1, sizeof *observation);
  observation->property = property;
  observation->failure = *failure;
  observation->bug = bug ? bug : observation;
  GNAW_PUSH(&observations->list, observation);
}

void gnaw_free_bug_observations(struct gnaw_bug_observations *observations) {
  for (size_t i = 0; i < observations->list.count; i++) {
    gnaw_free_buffer(&observations->list.items[i]->id);
    gnaw_free_buffer(&observations->list.items[i]->legacy_id);
    free(observations->list.items[i]);
  }
  free((void *)observations->list.items);
  *observations = (struct gnaw_bug_observations){};
}

/* Claims the entries that already have a current id, and computes the legacy ids for the rest. */
static void claim_current_entries(struct gnaw_known_bugs *known_bugs,
                                  struct gnaw_bug_observations *observations) {
  for (size_t i = 0; i < observations->list.count; i++) {
    struct gnaw_bug_observation *observation = observations->list.items[i];
    if (observation->bug->state != BUG_UNLISTED) continue;
    gnaw_print_bug_id(&observation->id, &observation->failure);
    struct gnaw_known_bug *entry =
        gnaw_find_unclaimed_bug(known_bugs, observation->property, observation->id.data);
    if (!entry) continue;
    entry->is_claimed = true;
    observation->bug->state = BUG_LISTED;
  }
  for (size_t i = 0; i < observations->list.count; i++) {
    struct gnaw_bug_observation *observation = observations->list.items[i];
    if (gnaw_find_unclaimed_bug(known_bugs, observation->property, nullptr))
      gnaw_print_legacy_bug_id(&observation->legacy_id, &observation->failure);
  }
}

typedef GNAW_VECTOR(struct gnaw_bug_observation *) bug_list;

/* Returns the distinct bugs in `state` that an earlier version would have named as `entry`. */
static bug_list find_candidates(const struct gnaw_bug_observations *observations,
                                const struct gnaw_known_bug *entry, int state) {
  bug_list bugs = {};
  for (size_t i = 0; i < observations->list.count; i++) {
    const struct gnaw_bug_observation *observation = observations->list.items[i];
    if ((int)observation->bug->state != state ||
        strcmp(observation->property, entry->property) != 0 ||
        strcmp(gnaw_get_buffer_text(&observation->legacy_id), entry->id) != 0)
      continue;
    size_t index = 0;
    while (index < bugs.count && bugs.items[index] != observation->bug) index++;
    if (index == bugs.count) GNAW_PUSH(&bugs, observation->bug);
  }
  return bugs;
}

/* Counts the unclaimed entries that are equal to `entry`, including itself. */
static size_t count_equal_entries(const struct gnaw_known_bugs *known_bugs,
                                  const struct gnaw_known_bug *entry) {
  size_t count = 0;
  for (size_t i = 0; i < known_bugs->entries.count; i++) {
    const struct gnaw_known_bug *other = &known_bugs->entries.items[i];
    count += !other->is_claimed && strcmp(other->property, entry->property) == 0 &&
             strcmp(other->id, entry->id) == 0;
  }
  return count;
}

/* The new text of the file, complete up to `copied_size` bytes of the old text. */
struct known_bugs_edit {
  struct gnaw_known_bugs known_bugs;
  struct gnaw_byte_buffer text;
  size_t copied_size;
};

static void replace_text(struct known_bugs_edit *edit, size_t offset, size_t size,
                         const char *replacement) {
  gnaw_append_bytes(&edit->text, edit->known_bugs.text.data + edit->copied_size,
                    offset - edit->copied_size);
  gnaw_append_text(&edit->text, replacement);
  edit->copied_size = offset + size;
}

/* Returns false if the entry may denote more bugs than there are equal entries. */
static bool migrate_entry(struct known_bugs_edit *edit, struct gnaw_known_bug *entry,
                          const struct gnaw_bug_observations *observations,
                          struct gnaw_byte_buffer *output) {
  bug_list unlisted = find_candidates(observations, entry, BUG_UNLISTED);
  bug_list migrated = find_candidates(observations, entry, BUG_MIGRATED);
  bool is_ambiguous = unlisted.count > count_equal_entries(&edit->known_bugs, entry);
  if (unlisted.count + migrated.count > 0)
    gnaw_append_format(output, "%s%s:%zu: '%s: %s' ", is_ambiguous ? "" : "updated ",
                       edit->known_bugs.path, entry->line_number, entry->property, entry->id);
  if (is_ambiguous) {
    gnaw_append_text(output, "may denote any of these bugs:\n");
    for (size_t i = 0; i < unlisted.count; i++)
      gnaw_append_format(output, "  %s: %s\n", entry->property, unlisted.items[i]->id.data);
  } else if (unlisted.count > 0) {
    gnaw_append_format(output, "is now '%s: %s'\n", entry->property, unlisted.items[0]->id.data);
    replace_text(edit, entry->id_offset, entry->id_size, unlisted.items[0]->id.data);
    unlisted.items[0]->state = BUG_MIGRATED;
    entry->is_claimed = true;
  } else if (migrated.count > 0) {
    /* A second entry for one bug would accept a different bug with the same id. */
    gnaw_append_format(output, "is also '%s', and is commented out\n", migrated.items[0]->id.data);
    replace_text(edit, entry->offset, 0, "# ");
    entry->is_claimed = true;
  }
  free((void *)unlisted.items);
  free((void *)migrated.items);
  return !is_ambiguous;
}

static bool migrate_entries(struct known_bugs_edit *edit,
                            struct gnaw_bug_observations *observations,
                            struct gnaw_byte_buffer *output, struct gnaw_error *error) {
  struct gnaw_known_bugs *known_bugs = &edit->known_bugs;
  if (known_bugs->entries.count == 0) return true;
  claim_current_entries(known_bugs, observations);
  size_t output_size = output->size, ambiguous_line = 0;
  for (size_t i = 0; i < known_bugs->entries.count; i++) {
    struct gnaw_known_bug *entry = &known_bugs->entries.items[i];
    if (!entry->is_claimed && !migrate_entry(edit, entry, observations, output) && !ambiguous_line)
      ambiguous_line = entry->line_number;
  }
  if (edit->text.size > 0) {
    replace_text(edit, known_bugs->text.size, 0, "");
    if (!gnaw_write_file(known_bugs->path, gnaw_get_buffer_slice(&edit->text))) {
      gnaw_truncate_buffer(output, output_size);
      return gnaw_set_error(error, "cannot write '%s': %s", known_bugs->path, strerror(errno));
    }
  }
  return !ambiguous_line || gnaw_set_error(error,
                                           "%s:%zu: cannot be updated automatically: replace it by "
                                           "the lines of the bugs that you accept",
                                           known_bugs->path, ambiguous_line);
}

bool gnaw_update_known_bugs(const char *path, bool is_required,
                            struct gnaw_bug_observations *observations,
                            struct gnaw_byte_buffer *output, struct gnaw_error *error) {
  struct known_bugs_edit edit = {};
  bool is_updated = gnaw_load_known_bugs(&edit.known_bugs, path, is_required, error) &&
                    migrate_entries(&edit, observations, output, error);
  gnaw_free_known_bugs(&edit.known_bugs);
  gnaw_free_buffer(&edit.text);
  return is_updated;
}
