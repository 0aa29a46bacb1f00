/* Parses and validates the input as XML, and serializes the document. */
#include <libxml/parser.h>
#include <stdint.h>

static void ignore_error(void *, const char *, ...) {}

static xmlParserInputPtr reject_external_entity(const char *, const char *, xmlParserCtxtPtr) {
  return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  xmlSetGenericErrorFunc(NULL, ignore_error);
  xmlSetExternalEntityLoader(reject_external_entity);
  const int options = XML_PARSE_NOENT | XML_PARSE_DTDATTR | XML_PARSE_DTDVALID | XML_PARSE_NONET;
  xmlDocPtr document = xmlReadMemory((const char *)data, (int)size, "input.xml", NULL, options);
  if (document) {
    xmlChar *text = NULL;
    int length;
    xmlDocDumpMemory(document, &text, &length);
    xmlFree(text);
    xmlFreeDoc(document);
  }
  xmlResetLastError();
  return 0;
}
