/* Counts a property's executions after its first failure, in whichever process they run. The file
 * $COUNTER_FILE gets the count, the time of that failure and the time of the last execution. */
#ifndef COUNTERS_H
#define COUNTERS_H

void count_execution(void);
void count_failure(void);

#endif
