#include "tests/support/allocations/allocations.h"

#include <atomic>
#include <cstddef>

namespace {

std::atomic<std::uint64_t> count;

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,cert-dcl*)
extern "C" {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t /*size*/) { ++count; }
#else
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t nmemb, std::size_t size);
void* __libc_realloc(void* ptr, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) {
  ++count;
  return __libc_malloc(size);
}

void* calloc(std::size_t nmemb, std::size_t size) {
  ++count;
  return __libc_calloc(nmemb, size);
}

void* realloc(void* ptr, std::size_t size) {
  ++count;
  return __libc_realloc(ptr, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) {
  ++count;
  return __libc_memalign(alignment, size);
}
#endif
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,cert-dcl*)

std::uint64_t switchback::allocation_count() { return count; }
