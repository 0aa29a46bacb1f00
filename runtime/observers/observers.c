#include "observers/observers.h"

#include <string.h>

struct gnaw_observers gnaw_process_observers;

/* Clearing touches every page, so it is skipped for an observer that has recorded nothing. */
void gnaw_reset_observers(struct gnaw_observers *observers) {
  if (observers->cmp.has_records) memset(&observers->cmp, 0, sizeof observers->cmp);
  if (observers->user.has_records) memset(&observers->user, 0, sizeof observers->user);
  gnaw_reset_traced_edges(&observers->edges);
}
