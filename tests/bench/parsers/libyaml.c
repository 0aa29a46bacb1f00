/* Loads each YAML document of the input, and emits it again. */
#include <stdbool.h>
#include <stdint.h>
#include <yaml.h>

static int discard_output(void *, unsigned char *, size_t) { return 1; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  yaml_parser_t parser;
  yaml_emitter_t emitter;
  yaml_document_t document;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, data, size);
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output(&emitter, discard_output, NULL);
  while (yaml_parser_load(&parser, &document)) {
    const bool is_end_of_stream = !yaml_document_get_root_node(&document);
    /* yaml_emitter_dump frees the document. */
    if (!yaml_emitter_dump(&emitter, &document) || is_end_of_stream) break;
  }
  yaml_emitter_delete(&emitter);
  yaml_parser_delete(&parser);
  return 0;
}
