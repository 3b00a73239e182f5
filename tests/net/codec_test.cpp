// Seeded properties of each codec: round trip, truncation and mutation.
#include <gtest/gtest.h>

#include <cmath>

#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/net/memory_network.h"
#include "common/net/secure_transport.h"
#include "proto/archive/bit_archive.h"
#include "proto/messages/messages.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

constexpr int kTrials = 300;
constexpr int kRate = 60;

Vec3 random_vec(Random& random, double size) {
  return {random.between(-size, size), random.between(-size, size), random.between(-size, size)};
}

Input random_input(Random& random) {
  const auto axis = [&] { return static_cast<float>(random.between(-1.2, 1.2)); };
  const auto presses = [&] { return static_cast<Presses>(random.bits()); };
  return quantized({axis(), axis(), axis(), axis(), axis(), axis(), axis(), axis(),
                    random.chance(0.5), presses(), presses(), presses(), presses(), presses(),
                    presses()});
}

VehicleState random_state(Random& random, std::uint32_t id, std::size_t most_wheels = kMaxWheels) {
  const auto real = [&](double low, double high) {
    return static_cast<float>(random.between(low, high));
  };
  WheeledState wheeled{
      .powertrain = {real(0, 900), static_cast<std::int8_t>(random.below(7)), real(0, 1)},
      .steer = real(-1, 1)};
  for (auto left = random.below(most_wheels + 1); left > 0; --left) {
    wheeled.wheels.push_back({real(-300, 300), real(-1, 1), real(-1, 1), 7});
  }
  return {.id = VehicleId{id},
          .model = static_cast<ModelId>(random.below(100)),
          .body = {random_vec(random, 8000), from_rotation_vector(random_vec(random, 4)),
                   random_vec(random, 100), random_vec(random, 20)},
          .controls = random_input(random),
          .kind = wheeled,
          .respawns = static_cast<std::uint8_t>(random.bits()),
          .asleep = random.chance(0.5),
          .air_time = real(0, 9)};
}

QuantizedState numbers_of(const VehicleState& state) {
  QuantizedState numbers;
  quantize(state, numbers);
  return numbers;
}

Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

Bytes mutated(Random& random, Bytes bytes) {
  for (auto flips = 1 + random.below(4); flips > 0; --flips) {
    bytes[random.below(bytes.size())] ^= static_cast<std::uint8_t>(1U << random.below(8));
  }
  return bytes;
}

// The exact archive checks every rule, and so that every number is finite.
bool keeps_every_rule(const VehicleState& state) {
  return decode<VehicleState>(encode(state)).has_value();
}

TEST(Counters, UnwrapToTheNearestValue) {
  EXPECT_EQ(unwrap(2, 16, 65534), 65538);
  EXPECT_EQ(unwrap(65534, 16, 65538), 65534);
  EXPECT_EQ(unwrap(1, 32, (Tick{1} << 32) - 1), (Tick{1} << 32) + 1);
}

TEST(QuantizedState, ErrsByLessThanTheIgnoreBand) {
  Random random(1);
  for (int trial = 0; trial < 20 * kTrials; ++trial) {
    const VehicleState state = random_state(random, 1);
    VehicleState copy;
    ASSERT_TRUE(dequantize(numbers_of(state), copy));
    EXPECT_LT(distance(copy.body.position, state.body.position), 0.005);
    EXPECT_LT(angle_between(copy.body.orientation, state.body.orientation), radians(0.2));
    EXPECT_LT(distance(copy.body.velocity, state.body.velocity), 0.03);
    EXPECT_LT(distance(copy.body.angular_velocity, state.body.angular_velocity), 0.02);
    EXPECT_EQ(copy.controls, state.controls);
    EXPECT_EQ(numbers_of(copy).discrete, numbers_of(state).discrete);
    EXPECT_EQ(numbers_of(copy).reals, numbers_of(state).reals);
  }
}

TEST(QuantizedState, LeavesLocalFieldsAsTheyWere) {
  Random random(2);
  VehicleState copy{.air_time = 99};
  ASSERT_TRUE(dequantize(numbers_of(random_state(random, 1)), copy));
  EXPECT_EQ(copy.air_time, 99);
}

TEST(QuantizedState, RefusesAnyNumberOutOfRange) {
  Random random(3);
  const QuantizedState sound = numbers_of(random_state(random, 1, 4));
  const auto refused = [&](const auto& spoil) {
    QuantizedState numbers = sound;
    spoil(numbers);
    VehicleState state;
    return !dequantize(numbers, state);
  };
  constexpr std::int64_t kHuge = std::int64_t{1} << 50;  // past the last tick
  for (std::size_t i = 0; i < sound.reals.size(); ++i) {
    EXPECT_TRUE(refused([&](QuantizedState& each) { each.reals[i] = kHuge; })) << i;
  }
  for (std::size_t i = 0; i < sound.discrete.size(); ++i) {
    EXPECT_TRUE(refused([&](QuantizedState& each) { each.discrete[i] = kHuge; })) << i;
  }
  EXPECT_TRUE(refused([](QuantizedState& each) { each.body.position[1] = kHuge; }));
  EXPECT_TRUE(refused([](QuantizedState& each) { each.body.orientation = {1000, 1000, 0}; }));
  EXPECT_TRUE(refused([](QuantizedState& each) { each.reals.pop_back(); }));
  EXPECT_TRUE(refused([](QuantizedState& each) { each.discrete.push_back(0); }));
}

// The writer has every state in full, and the reader only as it was sent.
TEST(StateDelta, ErrsByHalfAStepOfItsPrecisionWhateverThoseOfTheStatesBefore) {
  Random random(10);
  VehicleState state = random_state(random, 1, 4);
  QuantizedState sent_before;
  QuantizedState received_before;
  Precision precision_before{};
  for (int trial = 0; trial < 10 * kTrials; ++trial) {
    state.body.position += state.body.velocity * 0.01;
    state.controls = random_input(random);
    if (random.chance(0.1)) state = random_state(random, 1, 4);
    const QuantizedState sent = numbers_of(state);
    const auto precision = static_cast<Precision>(random.below(kPrecisionCount));
    const double age = random.unit();
    BitWriter out;
    write_delta(out, sent, precision, {&sent_before, age, precision_before});
    BitReader in(out.bytes());
    QuantizedState received;
    ASSERT_EQ(read_delta(in, received, {&received_before, age, precision_before}), precision);
    ASSERT_TRUE(in.finished() && equal_within_a_step(received, sent, precision)) << trial;
    VehicleState copy;
    ASSERT_TRUE(dequantize(received, copy, precision) && keeps_every_rule(copy)) << trial;
    const double step = (1 << dropped_bits(precision).position) / 256.0;
    ASSERT_LE(distance(copy.body.position, state.body.position),
              std::sqrt(3) * (step + 1.0 / 256) / 2);
    sent_before = sent;
    received_before = received;
    precision_before = precision;
  }
}

InputPacket random_packet(Random& random) {
  InputPacket packet{{static_cast<Sequence>(random.below(1'000'000)),
                      static_cast<std::uint8_t>(random.below(1 << SnapshotAcks::kSpan))},
                     static_cast<Tick>(random.bits() >> 20)};
  const double change = random.unit();
  Input input = random_input(random);
  for (auto left = 1 + random.below(kMaxRepeatedInputs); left > 0; --left) {
    packet.inputs.push_back(input);
    if (random.chance(change)) input = random_input(random);
  }
  if (random.chance(0.5)) packet.presses[random.below(4)] = static_cast<Presses>(random.bits());
  if (random.chance(0.5)) packet.predicted = static_cast<PredictionHash>(random.bits());
  return packet;
}

Bytes bytes_of_packet(const InputPacket& packet) {
  BitWriter bits;
  write_input_packet(bits, packet);
  return copy_of(bits.bytes());
}

TEST(InputPacket, SurvivesARoundTripButNoTruncation) {
  Random random(4);
  const std::size_t datagram_size = secure_client(MemoryNetwork().connect())->max_unreliable_size();
  for (int trial = 0; trial < kTrials; ++trial) {
    const InputPacket packet = random_packet(random);
    const Bytes bytes = bytes_of_packet(packet);
    const auto read = [&](std::size_t size) {
      return read_input_packet(ByteView(bytes).first(size), packet.tick - 99,
                               packet.acks.newest + 9);
    };
    ASSERT_EQ(read(bytes.size()), packet);
    EXPECT_LE(bytes.size(), datagram_size);
    for (std::size_t size = 0; size < bytes.size(); ++size) ASSERT_FALSE(read(size));
  }
}

TEST(InputPacket, NoMutationYieldsAnInputOutOfRange) {
  Random random(5);
  int accepted = 0;
  for (int trial = 0; trial < 30 * kTrials; ++trial) {
    const auto packet =
        read_input_packet(mutated(random, bytes_of_packet(random_packet(random))), 0, 0);
    if (!packet) continue;
    ++accepted;
    for (const Input& input : packet->inputs) ASSERT_EQ(input, quantized(input));
  }
  EXPECT_GT(accepted, kTrials);
}

// Two snapshots of the same vehicles, the second coded against the first.
struct SnapshotPair {
  explicit SnapshotPair(Random& random) : first_tick(static_cast<Tick>(random.bits() >> 24)) {
    header = {first_tick + 3, first_tick + 12, InputTiming{first_tick + 15, -2.5, 3.0625}};
    if (random.chance(0.5)) header.confirmed = static_cast<PredictionHash>(random.bits());
    ExactPart old_exact{VehicleId{1}, VehicleId{1}, {random_state(random, 1, 6)}};
    exact = old_exact;
    exact.vehicles[0].body.position.x += 1;
    // The exact part may grow or shrink.
    for (ExactPart* part : {&old_exact, &exact}) {
      if (random.chance(0.3)) part->vehicles.push_back(random_state(random, 5, 4));
    }
    Bytes old_bytes;
    Bytes new_bytes;
    BitWriter old_bits;
    BitWriter new_bits;
    encode_exact_part(old_exact, old_bits, old_bytes);
    encode_exact_part(exact, new_bits, new_bytes);

    SnapshotWriter old_writer(old_bits, {first_tick, first_tick});
    SnapshotWriter new_writer(new_bits, header);
    old_writer.write_exact(old_bytes, {}, 0);
    new_writer.write_exact(new_bytes, old_bytes, first_tick);
    old_writer.write_removals({});
    new_writer.write_removals(removals);
    for (std::size_t index = 0, count = random.below(6); index < count; ++index) {
      VehicleState state = random_state(random, 2, 6);
      const QuantizedState old = numbers_of(state);
      state.body.position += state.body.velocity * 0.2;
      updates.push_back(numbers_of(random.chance(0.5) ? state : random_state(random, 3, 6)));
      if (random.chance(0.5)) updates.back().upcoming = {3, {1, 0, -64}};
      add_update(old_writer, old);
      add_update(new_writer, updates.back(), {random.chance(0.8) ? &old : nullptr, 12.0 / kRate},
                 {first_tick, index});
    }
    first = copy_of(old_writer.finish());
    second = copy_of(new_writer.finish());
  }

  SnapshotReader reader_after_first() const {
    SnapshotReader reader(first_tick, kRate);
    EXPECT_NE(reader.read(first), nullptr);
    return reader;
  }

  Tick first_tick;
  SnapshotHeader header;
  ExactPart exact;
  std::vector<VehicleId> removals{VehicleId{9}, VehicleId{4'000'000'000}};
  std::vector<QuantizedState> updates;
  Bytes first;
  Bytes second;
};

TEST(Snapshot, SurvivesARoundTripButNoTruncation) {
  Random random(6);
  for (int trial = 0; trial < kTrials; ++trial) {
    const SnapshotPair pair(random);
    SnapshotReader reader = pair.reader_after_first();
    for (std::size_t size = 0; size < pair.second.size(); ++size) {
      ASSERT_EQ(reader.read(ByteView(pair.second).first(size)), nullptr);
    }
    const Snapshot* snapshot = reader.read(pair.second);
    ASSERT_NE(snapshot, nullptr);
    EXPECT_EQ(snapshot->header, pair.header);
    EXPECT_EQ(snapshot->exact, pair.exact);
    EXPECT_EQ(snapshot->removals, pair.removals);
    EXPECT_TRUE(std::ranges::equal(snapshot->updates, pair.updates, {}, &Update::numbers));
  }
}

TEST(Snapshot, IsRefusedWhenStaleOrWithoutItsBaseline) {
  Random random(7);
  const SnapshotPair pair(random);
  EXPECT_EQ(SnapshotReader(pair.first_tick, kRate).read(pair.second), nullptr);
  SnapshotReader reader = pair.reader_after_first();
  EXPECT_TRUE(reader.is_stale(pair.first));
  EXPECT_EQ(reader.read(pair.first), nullptr);
}

TEST(Snapshot, NoMutationYieldsAStateThatBreaksARule) {
  Random random(8);
  int accepted = 0;
  for (int trial = 0; trial < 30 * kTrials; ++trial) {
    const SnapshotPair pair(random);
    SnapshotReader reader = pair.reader_after_first();
    const Snapshot* snapshot = reader.read(mutated(random, pair.second));
    if (snapshot == nullptr) continue;
    ++accepted;
    for (const VehicleState& state : snapshot->exact.vehicles) ASSERT_TRUE(keeps_every_rule(state));
    for (const Update& update : snapshot->updates) ASSERT_TRUE(keeps_every_rule(update.state));
  }
  EXPECT_GT(accepted, kTrials);
}

template <class Message, class Decode>
void check_messages(const std::vector<Message>& messages, Decode decode_message) {
  ASSERT_EQ(messages.size(), std::variant_size_v<Message>);
  Random random(9);
  for (const Message& message : messages) {
    const Bytes bytes = encode_message(message);
    const auto copy = decode_message(bytes);
    ASSERT_TRUE(copy);
    EXPECT_EQ(copy->index(), message.index());
    EXPECT_EQ(encode_message(*copy), bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_FALSE(decode_message(ByteView(bytes).first(size)));
    }
    for (int trial = 0; trial < kTrials; ++trial) {
      const Bytes changed = mutated(random, bytes);
      if (const auto other = decode_message(changed)) {
        EXPECT_EQ(encode_message(*other), changed);
      }
    }
  }
}

TEST(Messages, EachHasExactlyOneEncoding) {
  check_messages<ClientMessage>(
      {Hello{1, 2, "名前", "sedan", true, {1, 2, 3}}, Fetch{1, 70000, 512}, Say{"hi"},
       Watch{VehicleId{7}}, Goodbye{}, MoveCamera{{1, -2, 3}}, ChangeSeat{SeatAction::kNext},
       CallVehicle{}, ShowToken{"secret"}, Tune{VehicleId{3}, {1, 2}, true}, AskAiDebugDraw{},
       AskVehicleFile{VehicleId{3}}, ModeMessage{{1, 2}}, ChangeVehicle{"van"}, ChoosePaint{3},
       Restart{}, Pause{true}, SimulateAll{true}},
      decode_client_message);
  check_messages<ServerMessage>(
      {ProtocolMismatch{"old"}, Dismissal{{ErrorCode::kKickedFor, {"rude"}}},
       ServerNotice{Reason(ErrorCode::kVehicleStuck, {"1, 2"}).in_context(ErrorCode::kCannotCome)},
       ValueChanges{{{of_player(3), "score", {1, 2}}}},
       VehicleFilePath{VehicleId{3}, "/cars/van.toml"}, Pause{true},
       Welcome{{9}, 1234567, 60, {{{1}, 99}, {{2}, 5}}, {"a", "b"}}, Chunk{{1, 2, 3}},
       NewModel{{4, 5}}, Command{77, ReplaceModel{ModelId{0}, ModelId{3}}},
       Roster{{{1, Presence::kAway, "x", VehicleId{2}, 3, true}}}, Chat{"x", "y"}, Refusal{"no"},
       Events{{{5, EventType::kCollision, VehicleId{1}, VehicleId{2}, {1, 2, 3}, 400}}},
       TuningReply{"no"},
       AiDebugDraw{true, {{AiDebugLineKind::kProbe, VehicleId{2}, {{1, 2, 3}, {4, 5, 6}}}}}},
      decode_server_message);
}

TEST(Messages, TextIsMadePlainAndCutBetweenCharacters) {
  EXPECT_EQ(plain_text("a\nb\xff", 32), "a\\x0ab\\xff");
  EXPECT_EQ(plain_text("名前", 5), "名");
}

}  // namespace
}  // namespace switchback
