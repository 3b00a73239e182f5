#include "proto/content/blob.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "common/content/load.h"
#include "proto/archive/compression.h"
#include "proto/archive/rule_check.h"
#include "proto/content/height_coding.h"
#include "tests/unit/formats/damage.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::size_t kHeaderSize = 5;

Bytes payload_of(const Bytes& blob) {
  return decompress(ByteView(blob).subspan(kHeaderSize), 1 << 20).value_or(Bytes{});
}

Bytes with_payload(Bytes blob, const Bytes& payload) {
  blob.resize(kHeaderSize);
  append(blob, compress(payload, 1));
  return blob;
}

Level small_level() {
  Level level{
      .name = "Small", .surfaces = {{.name = "dirt"}}, .terrain = plane_grid({90, 90}, 0.1)};
  level.scenery = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{.corners = {0, 1, 2}}}};
  level.routes = {{.name = "road", .points = {{0, 0}, {9, 9}}}};
  return level;
}

// Damages what is inside the frame, since damage outside only fails the checksum.
template <class Unpack>
void expect_mutations_refused_or_valid(const Bytes& blob, Unpack unpack) {
  Random random(1);
  const Bytes payload = payload_of(blob);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    try {
      const auto content = unpack(with_payload(blob, mutated(payload, random)));
      ASSERT_EQ(find_broken_rule(content), std::nullopt);
      ASSERT_TRUE(find_problems(content).empty());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 1500);
}

TEST(Blob, TheValleyComesBackExactlyFromUnderHalfOfItsSize) {
  const Level level = load_level("valley");
  const Bytes blob = pack_level(level);
  const Level back = unpack_level(blob);
  EXPECT_TRUE(back.terrain.heights == level.terrain.heights);
  EXPECT_TRUE(back.terrain.surfaces == level.terrain.surfaces);
  EXPECT_TRUE(pack_level(back) == blob);
  EXPECT_TRUE(back.parked.empty()) << "they may be named by paths on the server's disk";
  EXPECT_LT(blob.size(), level.terrain.heights.size() * sizeof(float) / 2);
  RecordProperty("bytes", static_cast<int>(blob.size()));
}

TEST(Blob, EveryShippedVehicleComesBack) {
  for (const std::string& name : shipped_vehicles()) {
    const VehicleParams params = load_vehicle(name);
    const VehicleParams back = unpack_vehicle(pack_vehicle(params));
    EXPECT_EQ(back.body.mass_kg, params.body.mass_kg);
    EXPECT_TRUE(pack_vehicle(back) == pack_vehicle(params)) << name;
  }
}

TEST(Blob, HeightsKeepEveryBitWithAndWithoutAPalette) {
  Random random(2);
  for (const std::size_t count : {1U, 7U, 500U, 70'000U}) {
    std::vector<float> heights(count);
    for (float& height : heights) {
      height = std::bit_cast<float>(static_cast<std::uint32_t>(random.bits()));
    }
    BitWriter bits;
    write_heights(bits, heights, 7);
    BitReader reader(bits.bytes());
    const std::vector<float> back = read_heights(reader, 7);
    ASSERT_EQ(back.size(), count);
    EXPECT_TRUE(
        std::ranges::equal(std::as_bytes(std::span(back)), std::as_bytes(std::span(heights))));
  }
}

TEST(Blob, AShortOneHoldsTheLargestFlatTerrainButNotAMeshThatNoRealOneCould) {
  Level level = small_level();
  level.terrain.columns = level.terrain.rows = 4097;
  level.terrain.cell = {1, 1};
  level.terrain.heights.assign(kMaxGridSamples, 0);
  level.terrain.surfaces.assign(kMaxGridSamples, 0);
  EXPECT_EQ(unpack_level(pack_level(level)).terrain.heights.size(), kMaxGridSamples);

  level = small_level();
  level.scenery.vertices.resize(3 * kMaxMeshTriangles);
  const Bytes blob = pack_level(level);
  EXPECT_THAT([&] { unpack_level(blob); },
              ThrowsMessage<InputError>(HasSubstr("expands past the limit")));
}

TEST(Blob, EveryTruncationIsRefused) {
  const Bytes blob = pack_level(small_level());
  for (std::size_t size = 0; size < blob.size(); ++size) {
    EXPECT_THROW(unpack_level(ByteView(blob).first(size)), InputError);
  }
  for (Bytes payload = payload_of(blob); !payload.empty();) {
    payload.pop_back();
    EXPECT_THROW(unpack_level(with_payload(blob, payload)), InputError);
  }
}

TEST(Blob, AMutatedLevelIsRefusedOrValid) {
  expect_mutations_refused_or_valid(pack_level(small_level()), unpack_level);
}

TEST(Blob, AMutatedVehicleIsRefusedOrValid) {
  expect_mutations_refused_or_valid(pack_vehicle(load_vehicle("sedan")), unpack_vehicle);
}

TEST(Blob, InvalidContentIsRefusedWithTheReason) {
  Level level = small_level();
  level.scenery.triangles[0].corners[2] = 3;
  EXPECT_THAT([&] { unpack_level(pack_level(level)); },
              ThrowsMessage<InputError>(HasSubstr("vertex")));
  level = small_level();
  level.terrain.heights[1] = std::nanf("");
  EXPECT_THAT([&] { unpack_level(pack_level(level)); },
              ThrowsMessage<InputError>(HasSubstr("terrain.heights_m[1]")));
  EXPECT_THAT([&] { unpack_vehicle(pack_level(level)); },
              ThrowsMessage<InputError>(HasSubstr("another format")));
}

TEST(Blob, LeavingOutAFieldDoesNotEscapeItsRule) {
  const Bytes blob = pack_vehicle(load_vehicle("sedan"));
  Bytes payload = payload_of(blob);
  std::ranges::search(payload, bytes_of("mass_kg")).front() = 'x';
  EXPECT_THAT([&] { unpack_vehicle(with_payload(blob, payload)); },
              ThrowsMessage<InputError>(HasSubstr("body.mass_kg")));
}

TEST(Blob, ABombAndALaterVersionAreRefused) {
  Bytes blob = pack_vehicle(load_vehicle("sedan"));
  EXPECT_THAT([&] { unpack_vehicle(with_payload(blob, Bytes(4 << 20))); },
              ThrowsMessage<InputError>(HasSubstr("limit")));
  blob[4] = 3;
  EXPECT_THAT([&] { unpack_vehicle(blob); }, ThrowsMessage<InputError>(HasSubstr("version 3")));
}

TEST(Blob, TheHashIsBlake2b256) {
  EXPECT_EQ(to_hex(content_hash(bytes_of("abc"))),
            "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
}

}  // namespace
}  // namespace switchback
