#include "proto/archive/compression.h"

#include <zstd.h>

#include <memory>
#include <new>
#include <stdexcept>

namespace switchback {

Bytes compress(ByteView bytes, int level) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     &ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  Bytes frame(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  frame.shrink_to_fit();
  return frame;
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
