/* Properties with known distributions, discards, unreached labels and one slow case. */
#include <gnaw.h>

#include <stdio.h>
#include <string.h>

static void label_size(int64_t size) { gnaw_label(size > 500 ? "huge" : "ordinary"); }

GNAW_PROPERTY(distributions) {
  int64_t size = gnaw_int("size", 10, 99);
  GNAW_ASSUME(size != 10);
  const char *text = gnaw_string("text", 2, 2, "ab");
  GNAW_CHOICE("color", "red", "green");
  GNAW_REPEAT("items", 3, 3) continue;
  gnaw_label(strcmp(text, "zz") == 0 ? "im"
                                       "possible\t"
             : *text == '"'          ? "quoted"
                                     : "plain");
  GNAW_COVER("negative", 0, size < 0);
  label_size(size);
}

GNAW_PROPERTY(one_slow_case) {
  if (gnaw_int("x", 0, 9) != 7) return;
  for (volatile int i = 0; i < 300000; i++) continue;
}

/* Its 201st case fails, which under --cases=200 only the explanation runs. */
GNAW_PROPERTY(fails_late) {
  gnaw_int("x", 0, 9);
  FILE *log = fopen("executions", "a");
  GNAW_CHECK(log && fputc('.', log) != EOF);
  long count = ftell(log);
  fclose(log);
  GNAW_CHECK(count <= 200);
}
