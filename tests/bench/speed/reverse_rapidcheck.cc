#include "counters.h"

#include <algorithm>
#include <rapidcheck.h>
#include <vector>

int main() {
  open_counters();
  return !rc::check([] {
    const auto values = *rc::gen::resize(100, rc::gen::arbitrary<std::vector<int32_t>>());
    auto copy = values;
    std::reverse(copy.begin(), copy.end());
    std::reverse(copy.begin(), copy.end());
    RC_ASSERT(copy == values);
    counters->case_count++;
    counters->element_count += values.size();
  });
}
