// MinGW keeps a thread's `thread_local` memory under one pthread key and its destructors under
// another, and cleans up in the order in which the keys were made. Left alone, the memory goes
// first (GCC's bug 80816). So this makes the destructors' key before anything else runs.
#include <cxxabi.h>

namespace switchback {
namespace {

[[gnu::constructor(101)]] void make_destructor_key_first() {
  abi::__cxa_thread_atexit([](void* /*nothing*/) {}, nullptr, nullptr);
}

}  // namespace
}  // namespace switchback
