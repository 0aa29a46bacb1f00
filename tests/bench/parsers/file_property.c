/* Runs a harness, compiled with -DLLVMFuzzerTestOneInput=run_harness, as a gnaw_file property. */
#include <gnaw.h>

int run_harness(const uint8_t *data, size_t size);

GNAW_PROPERTY(parses) {
  const gnaw_buffer file = gnaw_file("file");
  run_harness(file.data, file.size);
}
