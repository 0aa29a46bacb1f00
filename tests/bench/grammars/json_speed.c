/* Generates JSON by the grammar of RFC 8259, and writes the mean size to the file SIZE_PATH. */
#include <gnaw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char grammar[] =
    "value  = %s\"false\" / %s\"null\" / %s\"true\" / object / array / number / string\n"
    "object = \"{\" ws [member *(\",\" ws member)] \"}\"\n"
    "member = string \":\" ws value\n"
    "array  = \"[\" ws [value *(\",\" ws value)] \"]\"\n"
    "number = [\"-\"] (\"0\" / %x31-39 *DIGIT) [\".\" 1*DIGIT] [\"e\" [\"-\" / \"+\"] 1*DIGIT]\n"
    "string = DQUOTE *(%x20-21 / %x23-5B / %x5D-10FFFF / \"\\\" escape) DQUOTE\n"
    "escape = DQUOTE / \"\\\" / \"/\" / %x62 / %x66 / %x6E / %x72 / %x74 / %x75 4HEXDIG\n"
    "ws     = *(SP / HTAB / LF / CR)\n"
    "text   = \"[\" 13(value \",\") value \"]\"\n";

GNAW_PROPERTY(json) {
  static size_t sentence_count, byte_count;
  byte_count += strlen(gnaw_draw_from_grammar("text", gnaw_parse_abnf(grammar), "text"));
  if (++sentence_count != CASE_COUNT) return;
  const char *path = getenv("SIZE_PATH");
  FILE *file = path ? fopen(path, "w") : NULL;
  GNAW_CHECK(file && fprintf(file, "%zu", byte_count / CASE_COUNT) > 0 && fclose(file) == 0);
}
