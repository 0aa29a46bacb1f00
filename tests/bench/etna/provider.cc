#include "../report_bug.h"

#include <fuzzer/FuzzedDataProvider.h>

static FuzzedDataProvider *provider;

#define DRAW_BOOL(name) provider->ConsumeBool()
#define DRAW_KEY(name) provider->ConsumeIntegral<int32_t>()
#define GROUP(name)
#include "inputs.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider bytes(data, size);
  provider = &bytes;
  const input drawn = draw_input();
  provider = nullptr;
  if (is_valid(drawn.tree) && is_valid(drawn.other) && !property_holds(&drawn)) report_bug();
  return 0;
}
