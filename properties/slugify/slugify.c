#include "slugify.h"

static void replace_character(char *text, char old, char replacement) {
  for (; *text; text++)
    if (*text == old) *text = replacement;
}

void slugify(char *title) {
  for (char *cursor = title; *cursor; cursor++)
    if (*cursor >= 'A' && *cursor <= 'Z') *cursor = (char)(*cursor - 'A' + 'a');
  replace_character(title, '_', '-');
#ifdef SLUGIFY_BUG
  replace_character(title, ' ', '_');
#else
  replace_character(title, ' ', '-');
#endif
}
