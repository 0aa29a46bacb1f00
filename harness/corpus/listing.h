/* Lists the input files of a command or a property, and the corpus entries that nothing replays. */
#ifndef GNAW_CORPUS_LISTING_H
#define GNAW_CORPUS_LISTING_H

#include "base/string_list.h"
#include "corpus/layout.h"
#include "system/error.h"

/* Appends each of `paths` that is a file, and the files below each that is a directory. */
[[nodiscard]] bool gnaw_list_input_files(const struct gnaw_string_list *paths,
                                         struct gnaw_string_list *files, struct gnaw_error *error);

/* Appends the files below `directory`, which may be absent. Fails if `directory` or an entry cannot
 * be read as a file, such as a dangling symbolic link; `files` then has the other entries. */
[[nodiscard]] bool gnaw_list_corpus_directory(const char *directory, struct gnaw_string_list *files,
                                              struct gnaw_error *error);

/* Appends the files that the property replays: those of its corpus directory, and the *.case files
 * directly in layout->root whose header names it. Fails as gnaw_list_corpus_directory does. */
[[nodiscard]] bool gnaw_list_corpus_files(const struct gnaw_corpus_layout *layout,
                                          const char *property_name, struct gnaw_string_list *files,
                                          struct gnaw_error *error);

/* Appends a one-line note for the entries of layout->root that no property of this program replays.
 * They are not errors, since several programs may share a corpus. */
void gnaw_describe_unreplayed_entries(const struct gnaw_corpus_layout *layout,
                                      struct gnaw_string_list *notes);

#endif
