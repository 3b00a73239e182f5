#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "proto/archive/bit_archive.h"
#include "proto/archive/named_reader.h"
#include "proto/archive/named_writer.h"
#include "proto/archive/rule_check.h"
#include "proto/archive/state_hash.h"
#include "tests/unit/formats/damage.h"

namespace switchback {
namespace {

enum class Color : std::uint8_t { kRed, kGreen, kBlue };
constexpr auto enum_names(Color /*tag*/) {
  return std::to_array<std::string_view>({"red", "green", "blue"});
}

// One of each kind of field.
// Alternatives that a stored variant can name.
struct Nothing {
  static constexpr std::string_view kName = "nothing";

  bool operator==(const Nothing&) const = default;
  template <class Archive>
  void serialize(Archive& /*ar*/) {}
};
struct Point {
  static constexpr std::string_view kName = "point";
  Vec3 at;

  bool operator==(const Point&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("at", at));
  }
};
struct Word {
  static constexpr std::string_view kName = "word";
  std::string text;

  bool operator==(const Word&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("text", text));
  }
};

struct Sample {
  bool flag = false;
  std::int8_t small = 0;
  std::int64_t wide = 0;
  VehicleId id{};
  float share = 0;
  Color color = Color::kRed;
  std::string name;
  std::vector<Vec2> points;
  InlineVector<std::uint16_t, 3> few;
  std::array<double, 2> pair{};
  std::optional<int> maybe;
  std::variant<Nothing, Point, Word> either;

  bool operator==(const Sample&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("flag", flag), field("small", small, within(100)), field("wide", wide),
       field("id", id), field("share", share, within(0, 1)), field("color", color),
       field("name", name, any().at_most(8)), field("points", points, within(10).at_most(4)),
       field("few", few), field("pair", pair), field("maybe", maybe, within(1000)),
       field("either", either));
  }
};

std::uint64_t any_size_number(Random& random) { return random.bits() >> random.below(64); }

Sample random_sample(Random& random) {
  Sample sample;
  sample.flag = random.chance(0.5);
  sample.small = static_cast<std::int8_t>(random.between(-100, 100));
  sample.wide = unzigzag(any_size_number(random));
  sample.id = static_cast<VehicleId>(static_cast<std::uint32_t>(any_size_number(random)));
  sample.share = static_cast<float>(random.unit());
  sample.color = static_cast<Color>(random.below(3));
  const auto letter = static_cast<char>(random.bits());
  sample.name.assign(random.below(9), letter);
  const double x = random.between(-10, 10);
  const double y = random.unit();
  sample.points.assign(random.below(5), {x, y});
  sample.few.resize(random.below(4));
  sample.pair = {random.between(-1e300, 1e300), -0.0};
  if (random.chance(0.5)) sample.maybe = static_cast<int>(random.between(-1000, 1000));
  if (random.chance(0.5)) sample.either = Point{{1, 2, random.unit()}};
  if (random.chance(0.3)) sample.either = Word{"text"};
  return sample;
}

template <class T>
Bytes encode_named(const T& value) {
  BitWriter bits;
  write_schema(bits, schema_of<T>());
  write_named(bits, value);
  return {bits.bytes().begin(), bits.bytes().end()};
}

template <class T>
std::optional<T> decode_named(ByteView bytes, std::size_t memory_limit = 1 << 20) {
  BitReader bits(bytes);
  const Schema schema = read_schema(bits);
  T value{};
  const bool known = NamedReader(bits, memory_limit).read(value, schema);
  return known && bits.finished() ? std::optional(value) : std::nullopt;
}

TEST(BitStream, FillsEachByteFromItsLowestBit) {
  BitWriter bits;
  bits.write_bits(0b101, 3);
  bits.write_unsigned(6);  // three zeros, a one, then 0b10
  EXPECT_EQ(bits.bit_count(), 9);
  EXPECT_EQ(to_hex(bits.bytes()), "4501");
}

TEST(BitStream, EveryCodeRoundTripsAtAnyAlignment) {
  Random random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::uint64_t value = trial == 0 ? ~std::uint64_t{0} : any_size_number(random);
    const auto order = static_cast<int>(trial == 0 ? 0 : random.below(12));
    BitWriter inner;
    inner.write_unsigned(value, order);
    inner.write_signed(unzigzag(value), order);
    inner.write_wide(value);
    BitWriter bits;
    bits.write_bits(0, trial % 8);
    bits.write_bits(random.bits(), 64);
    bits.rewind(static_cast<std::size_t>(trial % 8));
    bits.append(inner, {0, static_cast<std::uint32_t>(inner.bit_count())});
    bits.write_bits(value, 64);

    BitReader reader(bits.bytes());
    reader.read_bits(trial % 8);
    ASSERT_EQ(reader.read_unsigned(order), value);
    ASSERT_EQ(reader.read_signed(order), unzigzag(value));
    ASSERT_EQ(reader.read_wide(), value);
    ASSERT_EQ(reader.read_bits(64), value);
    ASSERT_TRUE(reader.finished());
  }
}

TEST(BitStream, AnEndlessCodeFailsTheReaderForGood) {
  Bytes bytes(40);
  bytes[20] = bytes[21] = 0xff;
  BitReader reader(bytes);
  EXPECT_EQ(reader.read_unsigned(), 0);
  EXPECT_FALSE(reader.ok());
  EXPECT_EQ(reader.bits_left(), 0);
}

TEST(BitArchive, RoundTripsAndRefusesEveryTruncationAndAnyExtraByte) {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const Sample sample = random_sample(random);
    Bytes bytes = encode(sample);
    ASSERT_TRUE(decode<Sample>(bytes) == sample);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_FALSE(decode<Sample>(ByteView(bytes).first(size)));
    }
    bytes.push_back(0);
    ASSERT_FALSE(decode<Sample>(bytes));
  }
}

TEST(BitArchive, WhatSurvivesMutationKeepsEveryRuleAndHasOneEncoding) {
  Random random(3);
  int survivors = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Bytes bytes = mutated(encode(random_sample(random)), random);
    const std::optional<Sample> sample = decode<Sample>(bytes);
    if (!sample) continue;
    ++survivors;
    ASSERT_EQ(find_broken_rule(*sample), std::nullopt);
    ASSERT_LE(static_cast<int>(sample->color), 2);
    ASSERT_EQ(encode(*sample), bytes);
  }
  EXPECT_GT(survivors, 1000);
}

TEST(BitArchive, RefusesEachBrokenRule) {
  const std::vector<std::pair<Sample, std::string>> cases{
      {{.small = 101}, ".small"},
      {{.share = std::nanf("")}, ".share"},
      {{.name = "nine long"}, ".name"},
      {{.points = {{0, 0}, {0, 10.5}}}, ".points[1].y"},
      {{.points = std::vector<Vec2>(5)}, ".points"},
      {{.pair = {0, std::numeric_limits<double>::infinity()}}, ".pair[1]"},
      {{.maybe = -1001}, ".maybe"}};
  for (const auto& [sample, path] : cases) {
    EXPECT_FALSE(decode<Sample>(encode(sample))) << path;
    EXPECT_EQ(find_broken_rule(sample), path);
  }
  EXPECT_FALSE(decode<Color>(encode(static_cast<Color>(3))));
  EXPECT_FALSE(decode<std::uint16_t>(encode(std::uint32_t{65536})));
}

TEST(BitArchive, AFalseCountAllocatesNothing) {
  BitWriter bits;
  bits.write_wide(1'000'000'000);
  BitReader reader(bits.bytes());
  std::vector<double> list;
  read_value(reader, list, any().at_most(2'000'000'000));
  EXPECT_FALSE(reader.ok());
  EXPECT_EQ(list.capacity(), 0);
}

TEST(StateHash, ChangesWithTheLastBitOfAnyField) {
  WorldState state{.tick = 5, .vehicles = {VehicleState{}}};
  const std::uint64_t before = state_hash(state);
  EXPECT_EQ(state_hash(WorldState(state)), before);
  state.vehicles[0].air_time = std::numeric_limits<float>::denorm_min();
  EXPECT_NE(state_hash(state), before);
}

TEST(NamedArchive, RoundTripsSkipsAndRefusesEveryTruncation) {
  Random random(4);
  for (int trial = 0; trial < 50; ++trial) {
    const Sample sample = random_sample(random);
    const Bytes bytes = encode_named(sample);
    ASSERT_TRUE(decode_named<Sample>(bytes) == sample);
    ASSERT_TRUE(decode_named<std::monostate>(bytes)) << "every field is skipped";
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_FALSE(decode_named<Sample>(ByteView(bytes).first(size)));
    }
  }
}

TEST(NamedArchive, WhatSurvivesMutationIsAValidValue) {
  Random random(5);
  int survivors = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const auto sample = decode_named<Sample>(mutated(encode_named(random_sample(random)), random));
    if (!sample || find_broken_rule(*sample)) continue;
    ++survivors;
    ASSERT_TRUE(decode<Sample>(encode(*sample)) == sample);
  }
  EXPECT_GT(survivors, 500);
}

enum class LaterColor : std::uint8_t { kBlue, kViolet };
constexpr auto enum_names(LaterColor /*tag*/) {
  return std::to_array<std::string_view>({"blue", "violet"});
}

// `Sample` after its fields were reordered, widened, removed and added to.
struct LaterSample {
  std::vector<Vec3> points;
  double added = 7;
  LaterColor color = LaterColor::kViolet;
  std::optional<double> small;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("points", points), field("added", added), field("color", color),
       field("small", small));
  }
};

TEST(NamedArchive, ALaterReaderDefaultsWhatIsMissingAndSkipsWhatItDoesNotKnow) {
  const Sample old{.small = -3, .color = Color::kBlue, .name = "gone", .points = {{1, 2}}};
  const LaterSample later = decode_named<LaterSample>(encode_named(old)).value_or(LaterSample{});
  EXPECT_TRUE(later.points == std::vector<Vec3>({{1, 2, 0}}));
  EXPECT_EQ(later.added, 7);
  EXPECT_EQ(later.color, LaterColor::kBlue);
  EXPECT_EQ(later.small, -3);
}

TEST(NamedArchive, AlternativesAreMatchedByNameAndAListLeavesOutUnknownOnes) {
  using Known = std::vector<std::variant<Word, Nothing>>;
  const std::vector<std::variant<Nothing, Point, Word>> newer{Nothing{}, Point{}, Word{"two"}};
  EXPECT_TRUE(decode_named<Known>(encode_named(newer)) == Known({Nothing{}, Word{"two"}}));
  EXPECT_FALSE(decode_named<Color>(encode_named(LaterColor::kViolet)));
}

TEST(NamedArchive, SmallStoredElementsCannotFillMemory) {
  const Bytes bytes = encode_named(std::vector<std::monostate>(1000));
  EXPECT_TRUE(decode_named<std::vector<Vec3>>(bytes, 1000 * sizeof(Vec3)));
  EXPECT_FALSE(decode_named<std::vector<Vec3>>(bytes, 999 * sizeof(Vec3)));
}

TEST(NamedArchive, ADeepSchemaIsRefused) {
  Schema schema;
  for (int depth = 0; depth < 100; ++depth)
    schema = {.kind = Schema::Kind::kList, .parts = {schema}};
  BitWriter bits;
  write_schema(bits, schema);
  BitReader reader(bits.bytes());
  read_schema(reader);
  EXPECT_FALSE(reader.ok());
}

}  // namespace
}  // namespace switchback
