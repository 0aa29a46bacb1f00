#ifndef SLUGIFY_H
#define SLUGIFY_H

/* Converts `title` to a URL slug, in place: lower case, with dashes between its words. */
void slugify(char *title);

#endif
