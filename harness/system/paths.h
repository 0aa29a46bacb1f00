/* Keeps relative paths valid after the code under test has called chdir. */
#ifndef GNAW_SYSTEM_PATHS_H
#define GNAW_SYSTEM_PATHS_H

/* Both return a path to be released with free. */
[[nodiscard]] char *gnaw_get_working_directory(void);
[[nodiscard]] char *gnaw_resolve_path(const char *directory, const char *path);

#endif
