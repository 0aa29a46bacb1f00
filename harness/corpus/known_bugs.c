#include "corpus/known_bugs.h"

#include "base/text.h"
#include "base/value_syntax.h"
#include "system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf", no_break_space[] = "\xc2\xa0";

/* Skips blanks, and byte order marks, which concatenated files have on any line. */
static const char *skip_blanks(const char *text) {
  for (;;) {
    text += strspn(text, " \t");
    if (gnaw_has_prefix(text, byte_order_mark))
      text += strlen(byte_order_mark);
    else if (gnaw_has_prefix(text, no_break_space))
      text += strlen(no_break_space);
    else
      return text;
  }
}

static const char *trim_blanks(const char *start, const char *end) {
  for (;;) {
    if (end > start && (end[-1] == ' ' || end[-1] == '\t'))
      end--;
    else if (end - start >= 2 && gnaw_has_prefix(end - 2, no_break_space))
      end -= 2;
    else
      return end;
  }
}

/* An id has no literal no-break space, but text that is copied from a web page may. */
static char *copy_id(const char *id, size_t size) {
  char *copy = gnaw_allocate(size + 1, 1);
  for (size_t i = 0, length = 0; i < size; i++) {
    bool is_space = gnaw_has_prefix(id + i, no_break_space);
    copy[length++] = is_space ? ' ' : id[i];
    i += is_space;
  }
  return copy;
}

static size_t measure_property(const char *text) {
  size_t length = 0;
  while (text[length] != ':' && (uint8_t)text[length] > ' ' && (uint8_t)text[length] < 0x7f &&
         !strchr("\"',;", text[length]))
    length++;
  return length;
}

/* Returns the text after the colon of "PROPERTY:", or nullptr. */
static const char *skip_property(const char *text) {
  size_t length = measure_property(text);
  const char *colon = skip_blanks(text + length);
  return length > 0 && *colon == ':' ? skip_blanks(colon + 1) : nullptr;
}

static bool parse_entry(struct gnaw_known_bugs *known_bugs, const char *line, const char *end,
                        size_t line_number) {
  size_t offset = (size_t)(line - known_bugs->text.data);
  const char *id = skip_property(line);
  /* A report's whole line has the label "bug:" before the entry. */
  if (id && gnaw_has_prefix(line, "bug:") && skip_property(id)) id = skip_property(line = id);
  if (!id || id >= end) return false;
  size_t id_size = (size_t)(trim_blanks(id, end) - id);
  GNAW_PUSH(&known_bugs->entries,
            (struct gnaw_known_bug){.property =
                                        gnaw_format_text("%.*s", (int)measure_property(line), line),
                                    .id = copy_id(id, id_size),
                                    .line_number = line_number,
                                    .offset = offset,
                                    .id_offset = (size_t)(id - known_bugs->text.data),
                                    .id_size = id_size});
  return true;
}

bool gnaw_load_known_bugs(struct gnaw_known_bugs *known_bugs, const char *path, bool is_required,
                          struct gnaw_error *error) {
  *known_bugs = (struct gnaw_known_bugs){.path = gnaw_duplicate_text(path)};
  if (!gnaw_read_file(path, &known_bugs->text))
    return (!is_required && (errno == ENOENT || errno == ENOTDIR)) ||
           gnaw_set_error(error, "cannot read the known bugs in '%s': %s", path, strerror(errno));
  const char *line = known_bugs->text.data;
  if (strlen(line) != known_bugs->text.size)
    return gnaw_set_error(error, "'%s' is UTF-16 or binary; save it as UTF-8", path);
  for (size_t line_number = 1; *line; line_number++) {
    line = skip_blanks(line);
    const char *end = line + strcspn(line, "\r\n");
    if (line < end && *line != '#' && !parse_entry(known_bugs, line, end, line_number)) {
      struct gnaw_byte_buffer escaped = {};
      gnaw_print_line(
          &escaped, (struct gnaw_slice){(const uint8_t *)line, (size_t)GNAW_MIN(end - line, 200)});
      gnaw_set_error(error, "%s:%zu: '%s' is not of the form 'PROPERTY: BUG'", path, line_number,
                     gnaw_get_buffer_text(&escaped));
      gnaw_free_buffer(&escaped);
      return false;
    }
    line = end + (gnaw_has_prefix(end, "\r\n") ? 2 : *end != '\0');
  }
  return true;
}

void gnaw_free_known_bugs(struct gnaw_known_bugs *known_bugs) {
  for (size_t i = 0; i < known_bugs->entries.count; i++) {
    free(known_bugs->entries.items[i].property);
    free(known_bugs->entries.items[i].id);
  }
  free(known_bugs->entries.items);
  free(known_bugs->path);
  gnaw_free_buffer(&known_bugs->text);
  *known_bugs = (struct gnaw_known_bugs){};
}

struct gnaw_known_bug *gnaw_find_unclaimed_bug(const struct gnaw_known_bugs *known_bugs,
                                               const char *property, const char *id) {
  for (size_t i = 0; i < known_bugs->entries.count; i++) {
    struct gnaw_known_bug *entry = &known_bugs->entries.items[i];
    if (!entry->is_claimed && strcmp(entry->property, property) == 0 &&
        (!id || strcmp(entry->id, id) == 0))
      return entry;
  }
  return nullptr;
}

/* Whether `legacy_id` is `id` with a longer form of the same function's name: with a scope, a
 * parameter list, or a suffix such as ".part.0". It then matches no more bugs than `id` does. */
static bool is_same_function(const char *id, const char *legacy_id) {
  const char *function = strstr(id, " in ");
  if (!function) return false;
  function += strlen(" in ");
  size_t prefix_length = (size_t)(function - id), length = strlen(function);
  if (strncmp(id, legacy_id, prefix_length) != 0) return false;
  const char *match = strstr(legacy_id + prefix_length, function);
  return match && (match[-1] == ' ' || match[-1] == ':') &&
         (match[length] == '(' || match[length] == '.') && !strstr(match, ")::");
}

bool gnaw_match_known_bug(struct gnaw_known_bugs *known_bugs, const char *property, const char *id,
                          const char *legacy_id, struct gnaw_byte_buffer *note) {
  struct gnaw_known_bug *entry = gnaw_find_unclaimed_bug(known_bugs, property, id);
  if (entry) return entry->is_claimed = true;
  entry = gnaw_find_unclaimed_bug(known_bugs, property, legacy_id);
  if (!entry) return false;
  entry->is_claimed = is_same_function(id, legacy_id);
  gnaw_append_format(note, "%s:%zu: '%s: %s' is an earlier version's name for '%s'%s\n",
                     known_bugs->path, entry->line_number, property, legacy_id, id,
                     entry->is_claimed
                         ? "; --update rewrites it"
                         : ", and may denote another bug, so it is not applied. If it "
                           "is this bug, run --update");
  return entry->is_claimed;
}
