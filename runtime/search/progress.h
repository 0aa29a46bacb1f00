/* The numbers that a running search reports. */
#ifndef GNAW_SEARCH_PROGRESS_H
#define GNAW_SEARCH_PROGRESS_H

#include <stdint.h>

struct gnaw_search_progress {
  uint32_t edge_count;  /* edges that some execution has covered */
  uint32_t corpus_size; /* inputs that the search holds in memory */
};

#endif
