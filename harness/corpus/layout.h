/* The directories that hold a property's inputs. */
#ifndef GNAW_CORPUS_LAYOUT_H
#define GNAW_CORPUS_LAYOUT_H

constexpr char GNAW_KNOWN_BUGS_NAME[] = "known-bugs.txt";

struct gnaw_corpus_layout {
  const char *root;            /* of the committed corpus */
  const char *work_root;       /* of the working corpus; nullptr selects ".gnaw" */
  const char *known_bugs_path; /* must exist; nullptr selects the optional file in `root` */
  bool is_flat;                /* `root` itself holds the inputs of the only property */
};

/* These return a path to be released with free. */
[[nodiscard]] char *gnaw_format_corpus_directory(const struct gnaw_corpus_layout *layout,
                                                 const char *property_name);
[[nodiscard]] char *gnaw_format_work_directory(const struct gnaw_corpus_layout *layout,
                                               const char *property_name);
[[nodiscard]] char *gnaw_format_known_bugs_path(const struct gnaw_corpus_layout *layout);

const char *gnaw_get_work_root(const struct gnaw_corpus_layout *layout);

/* Whether the file `path` exists below the directory `root`, which is a prefix of `path`, and no
 * component after `root` is a symbolic link. Commands modify only such files. */
bool gnaw_is_physically_below(const char *root, const char *path);

#endif
