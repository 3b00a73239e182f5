#include "common/core/vectorized.h"

#include <cstdlib>
#include <string_view>

namespace switchback {

const bool kUsesAvx2 = [] {
  const char* asked = std::getenv("SWITCHBACK_VECTORS");  // NOLINT(concurrency-mt-unsafe)
  if (asked != nullptr && std::string_view(asked) == "baseline") return false;
#ifdef __x86_64__
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") != 0;
#else
  return false;
#endif
}();

}  // namespace switchback
