/* When a stored meeting overlaps a queried interval. store.c uses the text of these as SQL, and
 * overlap_proof.c compiles it as C. */
#ifndef MEETINGS_OVERLAP_H
#define MEETINGS_OVERLAP_H

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define OVERLAPS(starts, ends, from, to) starts <= to AND ends >= from

/* The bug MISSED_CONTAINING. */
#define CONTAINS_ENDPOINT(starts, ends, from, to)                                                  \
  (starts <= from AND from <= ends) OR(starts <= to AND to <= ends)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
