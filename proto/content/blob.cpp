// A blob is four letters, a version byte and one Zstandard frame. The frame holds a schema and a
// value, and then a level's heights, or the schema and the value of a vehicle's look if it has one.
#include "proto/content/blob.h"

#include <fmt/core.h>
#include <sodium/crypto_generichash.h>

#include <algorithm>
#include <string_view>

#include "common/core/error.h"
#include "common/level/level.h"
#include "common/vehicle/vehicle_look.h"
#include "common/vehicle/vehicle_params.h"
#include "proto/archive/compression.h"
#include "proto/archive/named_reader.h"
#include "proto/archive/named_writer.h"
#include "proto/archive/rule_check.h"
#include "proto/content/height_coding.h"
#include "proto/recording/migration.h"

namespace switchback {
namespace {

constexpr std::uint8_t kBlobVersion = 2;
constexpr std::size_t kHeaderSize = 5;

struct Format {
  std::string_view noun;
  std::string_view magic;
  std::size_t max_blob_size;
  std::size_t max_unpacked_size;  // both after decompression and as lists in memory
};
// The largest terrain and meshes that a level may have come to 257 MB.
constexpr Format kLevelFormat{"level", "SBLV", kMaxLevelBlobSize, std::size_t{320} << 20};
// The largest look comes to 2.0 MB.
constexpr Format kVehicleFormat{"vehicle", "SBVH", kMaxVehicleBlobSize, std::size_t{3} << 20};

// A short blob can be a real level with the largest terrain, if that is flat. Meshes and routes
// shrink far less, so a blob that claims more than this is not given the memory.
constexpr std::size_t kFlatTerrainSize = 6 * kMaxGridSamples;
constexpr std::size_t kMaxExpansion = 1024;

std::size_t unpacked_limit(const Format& format, ByteView blob, std::size_t allowance) {
  return std::min(format.max_unpacked_size, allowance + kMaxExpansion * blob.size());
}

InputError refusal(const Format& format, std::string_view reason) {
  return InputError(fmt::format("the {}'s data {}", format.noun, reason));
}

Bytes wrap(const Format& format, BitWriter payload) {
  const Bytes frame = compress(payload.bytes(), 9);
  payload = {};
  Bytes blob(format.magic.begin(), format.magic.end());
  blob.push_back(kBlobVersion);
  append(blob, frame);
  return blob;
}

Bytes unwrap(const Format& format, ByteView blob) {
  if (blob.size() > format.max_blob_size) throw refusal(format, "is too long");
  if (blob.size() < kHeaderSize || !std::ranges::equal(blob.first(4), bytes_of(format.magic))) {
    throw refusal(format, "is of another format");
  }
  if (blob[4] == 0 || blob[4] > kBlobVersion) {
    throw refusal(format, fmt::format("has version {}, and this program reads up to version {}",
                                      blob[4], kBlobVersion));
  }
  std::optional<Bytes> payload =
      decompress(blob.subspan(kHeaderSize), unpacked_limit(format, blob, kFlatTerrainSize));
  if (!payload) throw refusal(format, "is damaged, or expands past the limit");
  return std::move(*payload);
}

template <class Content>
Content read_described(const Format& format, ByteView blob, BitReader& bits) {
  Schema schema = read_schema(bits);
  if (bits.ok()) migrate_blob_schema(schema, blob[4]);
  Content content;
  // Heights are not among the lists.
  const bool known =
      NamedReader(bits, unpacked_limit(format, blob, kFlatTerrainSize / 2)).read(content, schema);
  if (!bits.ok()) throw refusal(format, "is malformed");
  if (!known) throw refusal(format, "needs a newer version of Switchback");
  return content;
}

template <class Content>
void check(const Format& format, const Content& content, const BitReader& bits) {
  if (!bits.finished()) throw refusal(format, "is malformed");
  if (const std::optional<std::string> path = find_broken_rule(content)) {
    throw refusal(format, fmt::format("is invalid: {} is out of range", path->substr(1)));
  }
  const std::vector<Problem> problems = find_problems(content);
  if (!problems.empty()) {
    throw refusal(format, fmt::format("is invalid: {}: {}", problems[0].key, problems[0].reason));
  }
}

// As `write_named` would if the terrain had no heights.
template <class T>
void write_without_heights(BitWriter& bits, const T& value) {
  if constexpr (std::same_as<T, Level> || std::same_as<T, HeightGrid>) {
    archive::for_each_field(value,
                            [&](const auto& member) { write_without_heights(bits, member.value); });
  } else if constexpr (std::same_as<T, decltype(HeightGrid::heights)>) {
    write_named(bits, T{});
  } else {
    write_named(bits, value);
  }
}

std::size_t columns_of(const Level& level) {
  return static_cast<std::size_t>(std::max(level.terrain.columns, 1));
}

}  // namespace

ContentHash content_hash(ByteView blob) {
  ContentHash hash{};
  crypto_generichash(hash.data(), hash.size(), blob.data(), blob.size(), nullptr, 0);
  return hash;
}

Bytes pack_level(const Level& level) {
  BitWriter bits;
  // About enough, since growing would hold the bytes three times.
  bits.reserve(5 * level.terrain.heights.size() + 24 * level.scenery.vertices.size() +
               15 * level.scenery.triangles.size() + (std::size_t{1} << 20));
  write_schema(bits, schema_of<Level>());
  write_without_heights(bits, level);
  write_heights(bits, level.terrain.heights, columns_of(level));
  return wrap(kLevelFormat, std::move(bits));
}

Bytes pack_vehicle(const VehicleParams& params) {
  BitWriter bits;
  write_described(bits, params);
  if (params.look) write_described(bits, *params.look);
  return wrap(kVehicleFormat, std::move(bits));
}

Level unpack_level(ByteView blob) {
  const Bytes payload = unwrap(kLevelFormat, blob);
  BitReader bits(payload);
  auto level = read_described<Level>(kLevelFormat, blob, bits);
  level.terrain.heights = read_heights(bits, columns_of(level));
  check(kLevelFormat, level, bits);
  return level;
}

VehicleParams unpack_vehicle(ByteView blob) {
  const Bytes payload = unwrap(kVehicleFormat, blob);
  BitReader bits(payload);
  auto params = read_described<VehicleParams>(kVehicleFormat, blob, bits);
  if (!bits.finished()) {
    params.look =
        std::make_shared<VehicleLook>(read_described<VehicleLook>(kVehicleFormat, blob, bits));
    check(kVehicleFormat, *params.look, bits);
  }
  check(kVehicleFormat, params, bits);
  return params;
}

}  // namespace switchback
