/* Decodes the input as PNG to 8-bit RGB. Checksum errors are ignored, as is usual in fuzzing. */
#include "memory_stream.h"

#include <png.h>
#include <stdlib.h>

enum { MAX_DIMENSION = 256, MAX_ALLOCATION_BYTES = 1 << 20 };

static png_voidp allocate(png_structp, png_alloc_size_t size) {
  return size <= MAX_ALLOCATION_BYTES ? malloc(size) : NULL;
}

static void deallocate(png_structp, png_voidp block) { free(block); }

static void read_data(png_structp png, png_bytep buffer, size_t size) {
  if (read_stream(png_get_io_ptr(png), buffer, size) != size) png_error(png, "truncated input");
}

static void handle_error(png_structp png, png_const_charp) { png_longjmp(png, 1); }

static void ignore_warning(png_structp, png_const_charp) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct memory_stream stream = {.data = data, .size = size};
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, handle_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
  if (setjmp(png_jmpbuf(png)) == 0) {
    png_set_read_fn(png, &stream, read_data);
    png_set_user_limits(png, MAX_DIMENSION, MAX_DIMENSION);
    png_set_mem_fn(png, NULL, allocate, deallocate);
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    const int transforms = PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_GRAY_TO_RGB |
                           PNG_TRANSFORM_PACKING | PNG_TRANSFORM_SCALE_16;
    png_read_png(png, info, transforms, NULL);
  }
  png_destroy_read_struct(&png, &info, NULL);
  return 0;
}
