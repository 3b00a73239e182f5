// Preconditions. They are checked where SWITCHBACK_ASSERTIONS is defined, and cost nothing
// elsewhere.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace switchback {

[[noreturn, gnu::cold, gnu::noinline]] inline void assertion_failed(
    const char* condition, std::source_location where = std::source_location::current()) {
  (void)std::fprintf(stderr, "%s:%u: assertion failed: %s\n", where.file_name(), where.line(),
                     condition);
  std::abort();
}

}  // namespace switchback

// For a caller's mistake. Bad input from a file, a user or the network gets an error instead.
#ifdef SWITCHBACK_ASSERTIONS
#define SB_ASSERT(condition) ((condition) ? void() : ::switchback::assertion_failed(#condition))
#else
#define SB_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#endif
