#ifndef GNAW_BASE_TEMPORARY_DIRECTORY_H
#define GNAW_BASE_TEMPORARY_DIRECTORY_H

/* Returns $TMPDIR, or "/tmp" if it is unset or empty. */
const char *gnaw_get_temporary_root(void);

/* Creates gnaw-PURPOSE-XXXXXX with mode 0700 in gnaw_get_temporary_root(). Returns its absolute
 * path, to be released with free, or nullptr with the cause in errno. */
[[nodiscard]] char *gnaw_create_temporary_directory(const char *purpose);

#endif
