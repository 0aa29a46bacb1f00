/* Runs a harness, compiled with -DLLVMFuzzerTestOneInput=run_harness, on sentences of the file
 * GRAMMAR. With SAVE_SENTENCES in the environment, it writes them to the files 0, 1, ... instead.
 */
#include <gnaw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int run_harness(const uint8_t *data, size_t size);

static const char grammar[] = {
#embed GRAMMAR suffix(, )
    0};

static void save_sentence(const char *text) {
  static unsigned file_count;
  char name[16];
  snprintf(name, sizeof name, "%u", file_count++);
  FILE *file = fopen(name, "w");
  GNAW_CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

GNAW_PROPERTY(parses) {
  const char *text = gnaw_draw_from_grammar("text", gnaw_parse_antlr(grammar), "start");
  if (getenv("SAVE_SENTENCES"))
    save_sentence(text);
  else
    run_harness((const uint8_t *)text, strlen(text));
}
