#include "document.h"

char *document_dump(const json_t *document) {
  size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
#ifdef JSON_DUMP_BUG
  flags |= JSON_REAL_PRECISION(15); /* prints 0.1 as 0.1, but some doubles need 17 digits */
#endif
  return json_dumps(document, flags);
}

json_t *document_load(const char *text) {
  size_t flags = JSON_DECODE_ANY;
#ifdef JSON_LOAD_BUG
  flags |= JSON_DISABLE_EOF_CHECK; /* ignores whatever follows the document */
#endif
  return json_loads(text, flags, NULL);
}
