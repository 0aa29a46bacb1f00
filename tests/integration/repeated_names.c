/* The drop-in test joins two copies of this file, with different NAME and VALUE. Each declaration
 * has a form that the amalgamation must rename. */
#ifdef NAME
#include <stddef.h>

#define VECTOR(type)                                                                               \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t length;                                                                                 \
  }

enum { PLAIN = VALUE };
enum : unsigned char { TYPED = PLAIN, UNUSED [[maybe_unused]] };
constexpr int THOUSAND = 1'000;
constexpr int CONSTANT = TYPED + '\'' - '\'';
[[maybe_unused]] static constexpr auto header_name = CONSTANT;
typedef int (*getter)(void);

/* Without an initializer, two definitions would be merged and not rejected. */
static int count;
static VECTOR(int) numbers;
static typeof(count) total [[gnu::aligned(8)]];
alignas(8) static thread_local int per_thread;
static struct {
  int count : 8;
  int (*add)(void);
} state = {.count = header_name};

[[nodiscard]] static int add(void) {
  static_assert(THOUSAND == 1000);
  state.add = add;
  count += state.count, total += count, per_thread += total;
  return per_thread * (int)++numbers.length;
}

int NAME(void) {
  getter get = add;
  return get();
}
#endif
