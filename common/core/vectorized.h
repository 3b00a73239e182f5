// Runs code on the widest vector instructions that this processor has.
#pragma once

namespace switchback {

// False if the processor lacks them, or if the environment has SWITCHBACK_VECTORS=baseline.
bool find_avx2();

inline bool uses_avx2() {
  static const bool kFound = find_avx2();
  return kFound;
}

template <class Work>
[[gnu::flatten, gnu::noinline]] void on_baseline(const Work& work) {
  work();
}

#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2")]] void on_avx2(const Work& work) {
  work();
}
#endif

// The work, with all that it calls inline, is compiled once for each path.
template <class Work>
[[gnu::noinline]] void vectorized(const Work& work) {
#ifdef __x86_64__
  if (uses_avx2()) return on_avx2(work);
#endif
  on_baseline(work);
}

}  // namespace switchback
