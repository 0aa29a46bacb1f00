/* Marks the address of each block that runs, in a file that all processes of the program share. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNINSTRUMENTED __attribute__((no_sanitize("address", "undefined")))

extern const char __executable_start[], etext[];
void gnaw_callback_pc(void);
/* A strict -std flag of the library hides the declaration. */
int resize_file(int descriptor, long size) __asm__("ftruncate");

static char *marks;
static unsigned long mark_count;

__attribute__((constructor)) static void map_marks(void) {
  const long size = etext - __executable_start;
  const int descriptor = open(SCAN_BLOCKS_PATH, O_RDWR);
  if (descriptor < 0 || resize_file(descriptor, size) != 0) _exit(2);
  marks = mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (marks == MAP_FAILED) _exit(2);
  mark_count = size;
  close(descriptor);
}

/* gnaw identifies the block by the return address, so this must end in a tail call. */
UNINSTRUMENTED void __sanitizer_cov_trace_pc(void) {
  const unsigned long offset = (const char *)__builtin_return_address(0) - __executable_start;
  if (offset < mark_count && !marks[offset]) marks[offset] = 1;
  gnaw_callback_pc();
}
