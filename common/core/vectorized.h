// Runs code on the widest vector instructions that this processor has.
#pragma once

namespace switchback {

// False if the processor lacks them, or if the environment has SWITCHBACK_VECTORS=baseline. It is
// also false until it is initialized, which gives the same bits.
extern const bool kUsesAvx2;

template <class Work>
[[gnu::flatten, gnu::noinline]] void on_baseline(const Work& work) {
  work();
}

#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2")]] void on_avx2(const Work& work) {
  if (!kUsesAvx2) __builtin_unreachable();  // so that `vectorized` costs nothing inside the work
  work();
}
#endif

// The work, with all that it calls inline, is compiled once for each path.
template <class Work>
void vectorized(const Work& work) {
#ifdef __x86_64__
  if (kUsesAvx2) return on_avx2(work);
#endif
  on_baseline(work);
}

}  // namespace switchback
