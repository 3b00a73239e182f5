// Drivers who look at whoever speaks.
#include <gtest/gtest.h>

#include "client/desktop/characters/driver_characters.h"
#include "common/content/load.h"

namespace switchback::desktop {
namespace {

TEST(Looks, KeepToTheirSpeedAngleDurationAndPause) {
  HeadLookAt gaze;              // 200° a second, up to 75°, for 2 s, with a pause of 1.5 s
  std::vector<double> yaws{0};  // every 10 ms
  while (yaws.size() <= 400) {
    gaze.advance(-2.5, false, 0.01);
    ASSERT_LE(std::abs(gaze.yaw() - yaws.back()), radians(2) + 1e-12);
    yaws.push_back(gaze.yaw());
  }
  EXPECT_NEAR(yaws[25], -radians(50), 1e-9);
  EXPECT_EQ(yaws[198], -radians(75));
  EXPECT_NEAR(yaws[225], -radians(25), radians(3));
  EXPECT_EQ(yaws[348], 0);
  EXPECT_EQ(yaws[400], -radians(75));
}

TEST(Looks, TheSpeakerGesturesAndThoseNearTurnToItForAsLongAsTheLineLasts) {
  World world(std::make_shared<const Level>(load_level("scrapyard")));
  const ModelId scout = world.add_model(load_vehicle("scout"));
  const std::array<Vec2, 3> places{{{10, 10}, {0, 0}, {-100, 0}}};
  std::vector<ShownVehicle> shown;
  std::vector<PlayerView> players;
  for (const Vec2 at : places) {
    const VehicleId id{static_cast<std::uint32_t>(shown.size() + 1)};
    world.apply(Spawn{id, scout, {at}});
    shown.push_back({*world.find(id), *world.find(id)});
    players.push_back({.vehicle = id});
  }
  DriverCharacters crew;
  Tick tick = 0;
  const auto gaze_after = [&](int ticks, std::uint32_t vehicle) {
    for (int i = 0; i < ticks; ++i) crew.advance({&world, ++tick, 1, shown, {}, players}, {});
    return *crew.gaze_of(VehicleId{vehicle});
  };
  crew.start_speaking(VehicleId{1}, 7);
  EXPECT_EQ(gaze_after(60, 1).gesture(), 1);
  EXPECT_NEAR(gaze_after(0, 2).yaw(), kPi / 4, 0.01);
  EXPECT_EQ(gaze_after(0, 2).gesture(), 0);
  EXPECT_EQ(gaze_after(0, 3).yaw(), 0);
  EXPECT_EQ(gaze_after(50, 2).yaw(), 0);
  EXPECT_EQ(gaze_after(0, 1).gesture(), 0);
}

}  // namespace
}  // namespace switchback::desktop
