/* The code under test, which is only a header. */
#ifndef SHAPE_H
#define SHAPE_H

struct shape {
  unsigned char width, height;
};

static inline int get_area(const struct shape *shape) {
#ifdef SHAPE_BUG
  if (shape->width == 7) return -1;
#endif
  return shape->width * shape->height;
}

#endif
