/* Parses the input as CommonMark, and renders it as HTML and as CommonMark. */
#include <cmark.h>
#include <stdint.h>
#include <stdlib.h>

enum { OPTIONS = CMARK_OPT_SMART | CMARK_OPT_VALIDATE_UTF8, LINE_WIDTH = 72 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  cmark_node *document = cmark_parse_document((const char *)data, size, OPTIONS);
  free(cmark_render_html(document, OPTIONS));
  free(cmark_render_commonmark(document, OPTIONS, LINE_WIDTH));
  cmark_node_free(document);
  return 0;
}
