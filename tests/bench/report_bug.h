/* Lets the driver distinguish the planted bug from any other crash of a peer. */
#ifndef REPORT_BUG_H
#define REPORT_BUG_H

#include <stdio.h>
#include <stdlib.h>

static inline void report_bug(void) {
  fputs("bug found\n", stderr);
  abort();
}

#endif
