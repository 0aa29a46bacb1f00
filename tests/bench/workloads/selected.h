/* The workload that the environment variable WORKLOAD names, set before main. */
#ifndef SELECTED_H
#define SELECTED_H

#include "workload.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const struct workload *selected;

enum { MAX_TREE_NODES = (2 << MAX_TREE_DEPTH) - 1 };

#ifdef __cplusplus
}
#endif
#endif
