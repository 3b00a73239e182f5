// Zstandard frames, with a bound on what one may expand to.
#pragma once

#include <cstddef>
#include <optional>

#include "common/core/bytes.h"

namespace switchback {

// `level` is Zstandard's, from 1 (fast) to 19. The frame has a checksum.
Bytes compress(ByteView bytes, int level);

// Nothing unless `frame` is one whole, undamaged frame of at most `max_size` bytes.
std::optional<Bytes> decompress(ByteView frame, std::size_t max_size);

}  // namespace switchback
