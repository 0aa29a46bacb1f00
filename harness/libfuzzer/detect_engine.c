#include "libfuzzer/detect_engine.h"

[[gnu::weak]] extern void __libfuzzer_is_present(void);
[[gnu::weak]] extern void CentipedeRunnerMain(void);

bool gnaw_is_engine_libfuzzer(void) { return __libfuzzer_is_present && !CentipedeRunnerMain; }

bool gnaw_is_engine_early_centipede(void) { return __libfuzzer_is_present && CentipedeRunnerMain; }
