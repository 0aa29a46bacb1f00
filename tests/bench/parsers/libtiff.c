/* Decodes the first images of the input, a TIFF file, to RGBA. */
#include "memory_stream.h"

#include <tiffio.h>

enum { MAX_IMAGES = 4, MAX_PIXELS = 1 << 16, MAX_ALLOCATION_BYTES = 1 << 20 };

static tmsize_t read_data(thandle_t stream, void *buffer, tmsize_t size) {
  return (tmsize_t)read_stream(stream, buffer, (size_t)size);
}

static tmsize_t reject_write(thandle_t, void *, tmsize_t) { return -1; }

static toff_t seek_stream(thandle_t handle, toff_t offset, int origin) {
  struct memory_stream *stream = handle;
  const size_t base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? stream->offset : stream->size;
  return stream->offset = base + offset;
}

static int close_stream(thandle_t) { return 0; }

static toff_t get_size(thandle_t stream) { return ((struct memory_stream *)stream)->size; }

static void decode_image(TIFF *tiff) {
  static uint32_t pixels[MAX_PIXELS];
  uint32_t width = 0, height = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  if (width > 0 && height > 0 && (uint64_t)width * height <= MAX_PIXELS)
    TIFFReadRGBAImage(tiff, width, height, pixels, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct memory_stream stream = {.data = data, .size = size};
  TIFFSetErrorHandler(NULL);
  TIFFSetWarningHandler(NULL);
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_ALLOCATION_BYTES);
  TIFF *tiff = TIFFClientOpenExt("input", "r", &stream, read_data, reject_write, seek_stream,
                                 close_stream, get_size, NULL, NULL, options);
  TIFFOpenOptionsFree(options);
  if (!tiff) return 0;
  int image_count = 0;
  do decode_image(tiff);
  while (++image_count < MAX_IMAGES && TIFFReadDirectory(tiff));
  TIFFClose(tiff);
  return 0;
}
