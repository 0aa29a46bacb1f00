/* What the solvers have learned about each comparison site. */
#ifndef GNAW_SOLVER_SITE_STATE_H
#define GNAW_SOLVER_SITE_STATE_H

#include "observers/cmp_log.h"

/* Empty when zeroed. */
struct gnaw_solver_sites {
  bool has_solver_only_site;
  struct gnaw_solver_site {
    uint8_t attempt_count; /* since an attempt at this site last found something */
    bool is_solver_only;   /* it compares two variables, which a solver was first to make equal */
  } sites[GNAW_CMP_SITE_COUNT];
};

#endif
