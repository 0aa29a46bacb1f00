/* How an application stores its documents as JSON, with Jansson. */
#ifndef DOCUMENT_H
#define DOCUMENT_H

#include <jansson.h>

/* Release the text with free. */
char *document_dump(const json_t *document);

/* Returns NULL if the text is not JSON. */
json_t *document_load(const char *text);

#endif
