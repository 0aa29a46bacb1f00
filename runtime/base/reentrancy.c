#include "base/reentrancy.h"

thread_local unsigned gnaw_runtime_depth;
