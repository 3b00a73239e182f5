// What every kind of vehicle must do. The kinds come from `KindParams`, and the vehicle of each
// from those that are shipped, so a new kind needs nothing here.
#include <gtest/gtest.h>

#include <concepts>
#include <stdexcept>

#include "common/core/random.h"
#include "proto/archive/bit_archive.h"
#include "proto/state/state_delta.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

constexpr VehicleId kSubject{1};
constexpr VehicleId kCar{2};

// The one named for its kind, or else the first.
std::string shipped_of_kind(std::string_view kind) {
  std::string found;
  for (const std::string& name : shipped_vehicles()) {
    if (kind_name(load_vehicle(name)) == kind &&
        (found.empty() || name == kind || name == "barrel"))
      found = name;
  }
  if (found.empty()) throw std::runtime_error("no vehicle of this kind is shipped");
  return found;
}

// Now and then moves each axis, often to an end, and presses each button.
void randomize_input(Random& random, Input& input) {
  const auto one = [&]<class T>(const Field<T>& each) {
    if (!random.chance(std::same_as<T, float> ? 0.04 : 0.01)) return;
    if constexpr (std::same_as<T, float>) {
      each.value = random.chance(0.3) ? 0 : static_cast<float>(random.between(-1, 1.5));
    } else if constexpr (std::same_as<T, bool>) {
      each.value = random.chance(0.2);
    } else {
      ++each.value;
    }
  };
  auto archive = [&](const auto&... fields) { (one(fields), ...); };
  input.serialize(archive);
  input = quantized(input);
}

// A kind's vehicle in a place that suits it, and the default car to tow or push it if need be.
class Trial {
 public:
  explicit Trial(std::string_view kind) : name_(shipped_of_kind(kind)) {
    World dry(std::make_shared<const Level>(plane_level()));
    spec_ = dry.spec(dry.add_model(load_vehicle(name_)));
    seated_ = !seats_of(dry.params({})).empty();
    setup_ = setup_with({shipped_vehicles().front(), name_},
                        spec_.domain == MovementDomain::kWater ? sea_level() : sleepy_level());
  }

  void replays_exactly() const {
    const Run run = run_at_random(1, 600);
    World world = empty_world();
    for (const std::size_t from : {0, 217, 433}) {
      world.restore(run.states[from]);
      for (std::size_t i = from; i < run.inputs.size(); ++i) {
        step(world, run.inputs[i]);
        ASSERT_TRUE(world.state().vehicles == run.states[i + 1].vehicles) << "tick " << i;
      }
    }
  }

  void survives_the_wire() const {
    const World world = empty_world();
    QuantizedState baseline;
    for (const WorldState& each : run_at_random(2, 600).states) {
      const VehicleState& state = *each.find(kSubject);
      ASSERT_TRUE(decode<VehicleState>(encode(state)) == state) << "tick " << each.tick;

      QuantizedState sent;
      quantize(state, sent);
      const Baseline old{each.tick % 10 == 0 ? nullptr : &baseline, world.tick_seconds()};
      BitWriter out;
      write_delta(out, sent, Precision::kFull, old);
      BitReader in(out.bytes());
      QuantizedState received;
      read_delta(in, received, old);
      ASSERT_TRUE(in.finished() && received == sent) << "tick " << each.tick;

      VehicleState rounded;
      ASSERT_TRUE(dequantize(received, rounded) && world.fits(rounded)) << "tick " << each.tick;
      const CorrectionSettings band;
      ASSERT_LT(distance(rounded.body.position, state.body.position), band.ignore_distance);
      ASSERT_LT(distance(rounded.body.velocity, state.body.velocity), band.ignore_speed);
      ASSERT_LT(angle_between(rounded.body.orientation, state.body.orientation), band.ignore_angle);

      out.clear();
      write_delta(out, sent, Precision::kVeryFar, old);
      in = BitReader(out.bytes());
      const Precision precision = read_delta(in, received, old);
      ASSERT_TRUE(dequantize(received, rounded, precision) && world.fits(rounded))
          << "tick " << each.tick;
      baseline = sent;
    }
  }

  // The exact archive checks every rule, and so that every number is finite.
  void stays_finite() const {
    for (const std::uint64_t seed : {3, 4, 5}) {
      const Run run = run_at_random(seed, 3600);
      for (const WorldState& each : run.states) {
        const VehicleState& state = *each.find(kSubject);
        ASSERT_TRUE(decode<VehicleState>(encode(state))) << "seed " << seed << ", " << each.tick;
      }
      EXPECT_FALSE(run.states.front().vehicles == run.states.back().vehicles);
    }
  }

  void is_predicted() const {
    Session session(setup_);
    const bool pushed = !seated_ && !spec_.coupler;
    SessionClient& client = session.join(kRoughLink, {.vehicle = pushed ? "" : name_});
    if (pushed) session.authority.spawn(ModelId{1}, Placement{{5, 0}});
    session.run(1);
    const VehicleState start = session.world().state().vehicles.back();
    ErrorRecorder recorder(session);
    recorder.watch(client, [](Tick tick) {
      Input input = weaving(tick);
      input.rise = tick / 200 % 3 == 2 ? 0 : 1;
      input.strafe = input.aim_yaw = 4 * input.steer;
      return input;
    });
    session.run(20);
    const VehicleState& end = session.truth(start.id);
    EXPECT_TRUE(spec_.anchored ? end.turret != start.turret
                               : distance(end.body.position, start.body.position) > 5);
    EXPECT_LT(recorder.error(0.99), 0.01);
    testing::Test::RecordProperty("p99_m", testing::PrintToString(recorder.error(0.99)));
  }

 private:
  struct Run {
    std::vector<WorldState> states;  // one more than the inputs
    std::vector<Input> inputs;
  };

  World empty_world() const {
    World world(setup_.level);
    for (const OfferedVehicle& vehicle : setup_.vehicles) world.add_model(vehicle.params);
    return world;
  }

  static void step(World& world, const Input& input) {
    world.set_input(kSubject, input);
    world.set_input(kCar, input);
    world.step();
  }

  Run run_at_random(std::uint64_t seed, int ticks) const {
    World world = empty_world();
    world.apply(Spawn{kSubject, ModelId{1}, {}});
    if (!seated_ && spec_.coupler) {
      const double ahead = spec_.coupler->x - world.spec({}).hitch.value().x;
      world.apply(Spawn{kCar, {}, {{ahead, 0}}});
      world.apply(Tow{kSubject, {kCar}});
    } else if (!seated_) {
      world.apply(Spawn{kCar, {}, {.at = {-5, 0.3}, .speed = 10}});
    }
    Random random(seed);
    Input input{.throttle = 1, .rise = 1};
    Run run{{world.state()}};
    for (int i = 0; i < ticks; ++i) {
      randomize_input(random, input);
      step(world, run.inputs.emplace_back(input));
      run.states.push_back(world.state());
    }
    return run;
  }

  std::string name_;
  VehicleSpec spec_;
  bool seated_ = false;
  SessionSetup setup_;
};

template <class Params>
class EveryKind : public testing::Test {
 protected:
  Trial trial{Params::kName};
};

template <class... Params>
testing::Types<Params...> types_of(const std::variant<Params...>&);
using Kinds = decltype(types_of(KindParams()));

struct KindNames {
  template <class Params>
  static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming)
    return std::string(Params::kName);
  }
};

TYPED_TEST_SUITE(EveryKind, Kinds, KindNames);

TYPED_TEST(EveryKind, ReplaysExactly) { this->trial.replays_exactly(); }
TYPED_TEST(EveryKind, SurvivesTheWireExactOrQuantized) { this->trial.survives_the_wire(); }
TYPED_TEST(EveryKind, StaysFiniteUnderRandomInput) { this->trial.stays_finite(); }
TYPED_TEST(EveryKind, IsPredictedWithinACentimeterOnARoughLink) { this->trial.is_predicted(); }

}  // namespace
}  // namespace switchback
