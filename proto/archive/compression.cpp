#include "proto/archive/compression.h"

#include <zstd.h>

#include <memory>
#include <new>
#include <stdexcept>

#include "common/core/assert.h"

namespace switchback {

Bytes compress(ByteView bytes, int level) {
  SB_ASSERT(level >= 1 && level <= 19);
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     &ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // Not filled, so that only what the frame needs of it takes memory.
  const std::size_t bound = ZSTD_compressBound(bytes.size());
  const auto frame = std::make_unique_for_overwrite<std::uint8_t[]>(bound);
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.get(), bound, bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  return {frame.get(), frame.get() + size};
}

std::optional<Bytes> decompress(ByteView frame, std::size_t max_size) {
  // A block takes at least 4 bytes, so a frame that claims more than this is lying.
  const std::size_t possible = frame.size() / 4 * ZSTD_BLOCKSIZE_MAX;
  // The codes for an error and for an unknown size are both beyond any limit.
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_size || size > possible ||
      ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) {
    return std::nullopt;
  }
  Bytes bytes(size);
  if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) != size) return std::nullopt;
  return bytes;
}

}  // namespace switchback
