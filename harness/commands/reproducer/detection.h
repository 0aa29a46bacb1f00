/* Decides what a reproducer needs to detect a failure without gnaw's hooks. */
#ifndef GNAW_COMMANDS_REPRODUCER_DETECTION_H
#define GNAW_COMMANDS_REPRODUCER_DETECTION_H

#include "commands/reproducer/program.h"
#include "crash/failure.h"
#include "worker/limits.h"

/* Holds the texts to which the members of a gnaw_reproducer point. */
struct gnaw_detection_texts {
  char asan_options[160], extra_allocators[80];
};

/* Sets the limits, sanitizers and allocators of `reproducer`. `failure` may have no kind. */
void gnaw_configure_detection(struct gnaw_reproducer *reproducer,
                              struct gnaw_detection_texts *texts,
                              const struct gnaw_failure *failure, const struct gnaw_limits *limits);

#endif
