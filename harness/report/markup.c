#include "report/markup.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <string.h>

static bool is_invalid_in_xml(uint32_t character) {
  bool is_whitespace = character == '\n' || character == '\t' || character == '\r';
  return (character < ' ' && !is_whitespace) || character == 0xfffe || character == 0xffff;
}

void gnaw_append_escaped(struct gnaw_byte_buffer *out, enum gnaw_markup markup,
                         struct gnaw_slice text) {
  static const struct {
    const char *special_characters, *escape_format;
  } syntaxes[] = {[GNAW_JSON_STRING] = {"\"\\", "\\u%04x"},
                  [GNAW_XML_TEXT] = {"<>&\"", "&#%u;"},
                  [GNAW_ANNOTATION_TEXT] = {"%", "%%%02X"},
                  [GNAW_ANNOTATION_VALUE] = {"%:,", "%%%02X"}};
  for (size_t offset = 0, length; offset < text.size; offset += GNAW_MAX(length, 1)) {
    uint32_t character;
    length = gnaw_read_utf8(text.data + offset, text.size - offset, &character);
    if (length == 0 || (markup == GNAW_XML_TEXT && is_invalid_in_xml(character)))
      gnaw_append_text(out, "\xef\xbf\xbd");
    else if (markup == GNAW_JSON_STRING && (character == '\n' || character == '"'))
      gnaw_append_text(out, character == '\n' ? "\\n" : "\\\"");
    else if (markup == GNAW_XML_TEXT && character == '\n')
      gnaw_append_text(out, "\n");
    else if (character < ' ' ||
             (length == 1 && strchr(syntaxes[markup].special_characters, (int)character)))
      gnaw_append_format(out, syntaxes[markup].escape_format, character);
    else
      gnaw_append_bytes(out, text.data + offset, length);
  }
}

void gnaw_append_markup(struct gnaw_byte_buffer *out, enum gnaw_markup markup, const char *prefix,
                        const char *text) {
  gnaw_append_text(out, prefix);
  gnaw_append_escaped(out, markup, (struct gnaw_slice){(const uint8_t *)text, strlen(text)});
}

void gnaw_append_seconds(struct gnaw_byte_buffer *out, const char *prefix, double seconds) {
  uint64_t microseconds = (uint64_t)(seconds * 1e6);
  gnaw_append_format(out, "%s%" PRIu64 ".%06" PRIu64, prefix, microseconds / 1000000,
                     microseconds % 1000000);
}
