#include <float.h>
#include <gnaw.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
