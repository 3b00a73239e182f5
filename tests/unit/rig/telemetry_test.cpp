// A listener on loopback, which reads datagrams by the offsets of Forza's "Data Out" description.
#include <cstring>

#include "client/desktop/rig/race_progress.h"
#include "common/platform/socket.h"
#include "proto/values/hud.h"
#include "tests/unit/rig/drive.h"

namespace switchback::desktop {
namespace {

enum DashOffset : std::uint16_t {
  kIsRaceOn = 0,
  kTimestamp = 4,
  kMaxRpm = 8,
  kIdleRpm = 12,
  kRpm = 16,
  kAcceleration = 20,
  kVelocity = 32,
  kAngularVelocity = 44,
  kYawPitchRoll = 56,
  kSuspension = 68,
  kWheelSpeed = 100,
  kSlipAngle = 164,
  kDrivetrain = 224,
  kPosition = 232,
  kSpeed = 244,
  kPower = 248,
  kTorque = 252,
  kDistance = 280,
  kAccel = 303,
  kBrake = 304,
  kHandBrake = 306,
  kGear = 307,
  kSteer = 308,
};

struct DashListener : RigDrive {
  DashListener() { options.preferences.telemetry = to_string(socket.address()); }

  // Returns how many came.
  int listen(double seconds) {
    int count = 0;
    const auto drain = [&] {
      for (; const auto datagram = socket.receive(); ++count) last = datagram->bytes;
    };
    run(seconds, drain);
    drain();
    return count;
  }
  template <class T = float>
  T read(std::size_t offset, std::size_t index = 0) const {
    T value{};
    std::memcpy(&value, &last.at(offset + index * sizeof(T)), sizeof(T));
    return value;
  }

  UdpSocket socket{{kLoopback, 0}};
  Bytes last;
};

TEST(DashTelemetry, IsOffByDefaultAndThenComesForEveryTick) {
  DashListener dash;
  dash.options.preferences = {};
  EXPECT_EQ(dash.listen(0.5), 0);
  dash.options.preferences.telemetry = "localhost:" + std::to_string(dash.socket.address().port);
  dash.listen(0.5);
  const auto began = dash.read<std::uint32_t>(kTimestamp);
  EXPECT_NEAR(dash.listen(1), 60, 2);
  EXPECT_EQ(dash.last.size(), 311U);
  EXPECT_EQ(dash.read<std::int32_t>(kIsRaceOn), 1);
  EXPECT_NEAR(dash.read<std::uint32_t>(kTimestamp) - began, 1000, 35);
  EXPECT_NEAR(dash.read(kAcceleration, 1), 0, 0.05);
}

TEST(DashTelemetry, AcceleratingEastIsForwardInItsAxes) {
  DashListener dash;
  dash.hold(Action::kForward);
  dash.listen(2);
  const float speed_before = dash.read(kSpeed);
  dash.listen(0.25);
  const float speed = dash.read(kSpeed);
  EXPECT_NEAR(speed, dash.own().body.velocity.x, 0.01);
  EXPECT_NEAR(dash.read(kVelocity, 2), speed, 0.05);
  EXPECT_NEAR(dash.read(kAcceleration, 2), (speed - speed_before) / 0.25, 0.5);
  EXPECT_NEAR(dash.read(kYawPitchRoll), kPi / 2, 0.01);
  EXPECT_LT(dash.read(kYawPitchRoll, 1), 0);  // it squats
  EXPECT_NEAR(dash.read(kPosition), dash.own().body.position.x, 1e-3);
  EXPECT_NEAR(dash.read(kPosition, 1), 0.52, 0.05);
  EXPECT_NEAR(dash.read(kDistance), dash.read(kPosition), 0.5);
  EXPECT_NEAR(dash.read(kWheelSpeed) * 0.335, speed, 0.3);
  // From sedan.toml. Its gearbox passes on 90% of 290 N·m at most.
  EXPECT_EQ(dash.read(kMaxRpm), 6800);
  EXPECT_EQ(dash.read(kIdleRpm), 800);
  EXPECT_NEAR(dash.read(kRpm), dash.read(kWheelSpeed, 2) * 3.6 * 3.7 * 30 / kPi, 200);
  EXPECT_NEAR(dash.read(kTorque), 220, 45);
  EXPECT_NEAR(dash.read(kPower), dash.read(kTorque) * dash.read(kRpm) * kPi / 30, 1);
  EXPECT_EQ(dash.read<std::int32_t>(kDrivetrain), 1);
  EXPECT_EQ(dash.read<std::uint8_t>(kAccel), 255);
  EXPECT_EQ(dash.read<std::uint8_t>(kGear), 1);
}

TEST(DashTelemetry, ARightTurnIsPositiveAndLoadsTheLeftSprings) {
  DashListener dash;
  dash.reach_speed(15);
  dash.hold(Action::kRight, 0.25);
  dash.listen(2);
  const float yaw_before = dash.read(kYawPitchRoll);
  dash.listen(0.5);
  const float yaw_rate = dash.read(kAngularVelocity, 1);
  EXPECT_GT(yaw_rate, 0.1);
  EXPECT_NEAR(dash.read(kYawPitchRoll) - yaw_before, 0.5 * yaw_rate, 0.02);
  EXPECT_NEAR(dash.read(kAcceleration), yaw_rate * dash.read(kSpeed), 0.2);
  EXPECT_GT(dash.read(kYawPitchRoll, 2), 0);
  EXPECT_LT(dash.read(kPosition, 2), -1);  // south
  EXPECT_GT(dash.read(kSuspension, 0), dash.read(kSuspension, 1));
  EXPECT_GT(dash.read(kSuspension, 2), dash.read(kSuspension, 3));
  EXPECT_NEAR(std::abs(dash.read(kSlipAngle)), 0.5, 0.45);
  EXPECT_EQ(dash.read<std::int8_t>(kSteer), 32);
}

TEST(DashTelemetry, TheBackwardKeyIsTheBrakeAndThenTheThrottleInReverse) {
  DashListener dash;
  dash.reach_speed(10);
  dash.hold(Action::kForward, 0);
  dash.hold(Action::kBackward);
  dash.listen(0.4);
  EXPECT_EQ(dash.read<std::uint8_t>(kBrake), 255);
  EXPECT_EQ(dash.read<std::uint8_t>(kAccel), 0);
  dash.listen(3);
  dash.hold(Action::kHandbrake);
  dash.listen(0.05);
  EXPECT_EQ(dash.read<std::uint8_t>(kBrake), 0);
  EXPECT_EQ(dash.read<std::uint8_t>(kAccel), 255);
  EXPECT_EQ(dash.read<std::uint8_t>(kHandBrake), 255);
  EXPECT_EQ(dash.read<std::uint8_t>(kGear), 0);
  EXPECT_LT(dash.read(kVelocity, 2), -1);
}

TEST(DashTelemetry, SaysThatNoRaceIsOnWhenTheDriveStops) {
  for (const auto& stop : std::vector<std::function<void(DashListener&)>>{
           [](DashListener& dash) { dash.paused = true; },
           [](DashListener& dash) { dash.server.server_stalled = true; },
           [](DashListener& dash) { dash.options.preferences.telemetry = "127.0.0.1:"; },
           [](DashListener& dash) { dash.tools.clear(); }}) {
    DashListener dash;
    ASSERT_GT(dash.listen(0.2), 0);
    stop(dash);
    dash.listen(0.7);
    EXPECT_EQ(dash.last, Bytes(311));
    EXPECT_EQ(dash.listen(0.2), 0);
  }
}

TEST(DashTelemetry, OtherKindsOfVehicleGiveFiniteNumbers) {
  for (const char* name : {"motorcycle", "truck", "tank", "boat", "helicopter", "hovercraft"}) {
    RigDrive drive(load_vehicle(name));
    const UdpSocket socket({kLoopback, 0});
    drive.options.preferences.telemetry = to_string(socket.address());
    drive.run(0.1);
    const Bytes bytes = socket.receive().value().bytes;
    for (std::size_t offset = kMaxRpm; offset < 300; offset += 4) {
      float value = 0;
      std::memcpy(&value, &bytes.at(offset), 4);
      EXPECT_TRUE(std::isfinite(value)) << name << " at " << offset;
    }
  }
}

TEST(RaceTimer, TimesLapsFromTheStartOfARound) {
  const World world(std::make_shared<const Level>(load_level("circuit")));
  const Course& course = world.level().course.value();
  const Racetrack track(*world.level().find_route(course.route), course.checkpoints);
  VehicleState car{.id = VehicleId{1}};
  GameValues values;
  values.put(kOfWorld, RoundStatus{.number = 1, .phase = RoundPhase::kCountdown, .start = 60});
  values.put(of_vehicle(car.id), hud::Row{.position = 3});
  RaceTimer timer;
  RaceProgress progress;
  // From 10 m behind the line: a lap at 50 m/s, one at 40 m/s, and then 100 m.
  double station = -10;
  for (Tick tick = 0; station < 2 * track.length() + 100; ++tick) {
    if (tick > 60) station += (station < track.length() ? 50.0 : 40.0) / 60;
    const Vec2 at = track.point_at(station).at;
    car.body.position = {at.x, at.y, 0};
    progress = timer.update(world, car, tick, values);
  }
  EXPECT_EQ(progress.laps, 2);
  EXPECT_EQ(progress.position, 3);
  EXPECT_NEAR(progress.best_lap, (track.length() + 10) / 50, 0.02);
  EXPECT_NEAR(progress.last_lap, track.length() / 40, 0.02);
  EXPECT_NEAR(progress.current_lap, 2.5, 0.02);
  EXPECT_NEAR(progress.race_time, progress.best_lap + progress.last_lap + 2.5, 0.02);
}

}  // namespace
}  // namespace switchback::desktop
