/* Each property of this directory is true, and false with -DPLANTED_BUGS. */
#ifndef PLANTED_BUG_H
#define PLANTED_BUG_H

#include <gnaw.h>

#ifdef PLANTED_BUGS
#define UNLESS_BUG(correct, faulty) (faulty)
#else
#define UNLESS_BUG(correct, faulty) (correct)
#endif

#define DRAW_INT32(name) gnaw_int32(name, INT32_MIN, INT32_MAX)
#define DRAW_INT64(name) gnaw_int64(name, INT64_MIN, INT64_MAX)
#define DRAW_UINT32(name) gnaw_uint32(name, 0, UINT32_MAX)
#define DRAW_UINT64(name) gnaw_uint64(name, 0, UINT64_MAX)

#endif
