// Counts what the whole process takes from the heap, libraries included.
#pragma once

#include <cstdint>

namespace switchback {

// So far.
std::uint64_t allocation_count();

}  // namespace switchback
