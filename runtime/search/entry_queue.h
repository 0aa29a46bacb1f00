/* The corpus entries that wait for a stage. It holds a reference to each. */
#ifndef GNAW_SEARCH_ENTRY_QUEUE_H
#define GNAW_SEARCH_ENTRY_QUEUE_H

#include "search/corpus.h"

typedef GNAW_VECTOR(struct gnaw_corpus_entry *) gnaw_entry_queue;

void gnaw_free_entry_queue(gnaw_entry_queue *queue, struct gnaw_corpus *corpus);

/* Removes and returns one of the newest entries, preferring one that is cheap for its number of new
 * edges, or returns nullptr. It drops those that are no longer any edge's input. The caller gets
 * the reference. */
struct gnaw_corpus_entry *gnaw_take_queued_entry(gnaw_entry_queue *queue,
                                                 struct gnaw_corpus *corpus);

#endif
