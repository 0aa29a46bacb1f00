/* Puts markup, quotes, trigraphs, NUL and invalid UTF-8 in every text that a report shows. */
#include <gnaw.h>

#include <stdio.h>

#define HOSTILE "</script><img src=x onerror=alert(1)><!-- \"'&amp; ?\?/ {0} [a](1) \xff"

static volatile int sink;

GNAW_PROPERTY(passes) {
  gnaw_label(HOSTILE);
  GNAW_CHOICE("choice", "</script><img>", "<b>");
  if (gnaw_int("x", 0, 9) == 50) sink++; /* </script><img src=x> */
}

GNAW_PROPERTY(fails) {
  gnaw_string("text", 1, 1, "<");
  fwrite("before\0after" HOSTILE, 1, sizeof "before\0after" HOSTILE - 1, stdout);
  GNAW_FAIL("%s", HOSTILE); /* </pre><img src=x> */
}

GNAW_PROPERTY(skipped, .skip = HOSTILE) {}
