#include "prove/symbolic/work.h"

int64_t remaining_work;
