
/* Removes from each choice the labels in $SCAN_DISABLED_STEPS, each of which has a comma on both
 * sides, so that a search continues past a failing step without a new build. */
struct scan_choice {
  const char *labels[256];
  struct gnaw_labels_ enabled;
  unsigned char indices[256];
};

extern struct scan_choice *__start_scan_choices[] __attribute__((weak)),
    *__stop_scan_choices[] __attribute__((weak));

__attribute__((constructor)) SCAN_HELPER void scan_filter_choices(void) {
  const char *disabled = getenv("SCAN_DISABLED_STEPS");
  for (struct scan_choice **each = __start_scan_choices; each != __stop_scan_choices; each++) {
    struct scan_choice *choice = *each;
    size_t count = 0;
    for (size_t i = 0; i < 256 && choice->labels[i]; i++) {
      char pattern[512];
      snprintf(pattern, sizeof pattern, ",%s,", choice->labels[i]);
      if (disabled && strstr(disabled, pattern)) continue;
      choice->labels[count] = choice->labels[i];
      choice->indices[count++] = (unsigned char)i;
    }
    choice->enabled = (struct gnaw_labels_){choice->labels, count};
  }
}

#undef GNAW_CHOICE
#define GNAW_CHOICE(name, ...)                                                                     \
  ({                                                                                               \
    static struct scan_choice scan_choice = {{__VA_ARGS__}};                                       \
    static struct scan_choice *scan_entry __attribute__((section("scan_choices"), used)) =         \
        &scan_choice;                                                                              \
    scan_choice.enabled.count                                                                      \
        ? scan_choice.indices[gnaw_choice_(GNAW_HERE_, name, &scan_choice.enabled)]                \
        : -1;                                                                                      \
  })
