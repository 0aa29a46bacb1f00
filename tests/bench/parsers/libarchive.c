/* Reads the first entries of the input, an archive of any format. */
#include <archive.h>
#include <stdint.h>

enum { MAX_ENTRIES = 32, MAX_ENTRY_BYTES = 1 << 14 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static char content[MAX_ENTRY_BYTES];
  struct archive *archive = archive_read_new();
  archive_read_support_format_all(archive);
  /* The other filters would start external programs. */
  archive_read_support_filter_compress(archive);
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_rpm(archive);
  archive_read_support_filter_uu(archive);
  if (archive_read_open_memory(archive, data, size) == ARCHIVE_OK) {
    struct archive_entry *entry;
    for (int i = 0; i < MAX_ENTRIES; i++) {
      const int status = archive_read_next_header(archive, &entry);
      if (status == ARCHIVE_EOF || status == ARCHIVE_FATAL) break;
      if (status != ARCHIVE_RETRY &&
          archive_read_data(archive, content, sizeof content) == ARCHIVE_FATAL)
        break;
    }
  }
  archive_read_free(archive);
  return 0;
}
