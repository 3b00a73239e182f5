// Levels and vehicles as compressed blobs, which servers send and recordings keep. A blob names
// its fields, so it stays readable when they change.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/core/bytes.h"

namespace switchback {

struct Level;
struct VehicleParams;

// The limits on a blob. Refuse a longer one before receiving it.
inline constexpr std::size_t kMaxLevelBlobSize = std::size_t{256} << 20;
inline constexpr std::size_t kMaxVehicleBlobSize = std::size_t{2} << 20;

using ContentHash = std::array<std::uint8_t, 32>;

// BLAKE2b-256.
ContentHash content_hash(ByteView blob);

// Lossless: unpacking gives the same bits.
Bytes pack_level(const Level& level);
Bytes pack_vehicle(const VehicleParams& params);

// For bytes from anyone. What they return keeps every rule and has no problems, so it is safe to
// simulate and draw. Otherwise they throw InputError with the reason.
Level unpack_level(ByteView blob);
VehicleParams unpack_vehicle(ByteView blob);

}  // namespace switchback
