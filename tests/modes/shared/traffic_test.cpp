#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "server/modes/match.h"
#include "tests/net/fixtures.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

using testing::HasSubstr;

constexpr double kRadius = 80;

Level ring_road(int count, double speed = 12) {
  Level level = plane_level();
  Route& ring = level.routes.emplace_back(Route{.name = "ring", .closed = true});
  for (int i = 0; i < 120; ++i) {
    ring.points.push_back(Vec2{std::cos(radians(3.0 * i)), std::sin(radians(3.0 * i))} * kRadius);
  }
  level.traffic = {{"sedan", "ring", count, speed}};
  return level;
}

struct Town {
  explicit Town(Level level) : session(setup_with({"sedan"}, std::move(level))) {
    session.after_server_tick = [this] {
      for (const Event& event : session.world().events()) {
        if (event.type == EventType::kCollision) ++collisions;
      }
      match.update();
    };
    match.update();
  }

  const std::vector<VehicleState>& vehicles() const { return session.world().state().vehicles; }
  auto on_rails() const {
    return std::ranges::count_if(vehicles(),
                                 [](const auto& each) { return each.rail.has_value(); });
  }

  Session session;
  Match match{session.authority, {}};
  int collisions = 0;
};

TEST(Traffic, StaysEvenlySpacedAtItsSpeed) {
  Town town(ring_road(8));
  town.session.run(60);
  ASSERT_EQ(town.on_rails(), 8);
  for (std::size_t i = 0; i < 8; ++i) {
    const BodyState& body = town.vehicles()[i].body;
    EXPECT_NEAR(length(body.velocity), 12, 0.01);
    EXPECT_NEAR(distance(body.position, town.vehicles()[(i + 1) % 8].body.position),
                2 * kRadius * std::sin(kPi / 8), 0.1);
  }
}

TEST(Traffic, StopsForAParkedCarAndThenGoesAroundIt) {
  Town town(ring_road(3));
  const VehicleId parked = town.session.authority.spawn({}, Placement{{0, kRadius}, kPi});
  town.session.authority.park(parked);
  const VehicleId first = town.vehicles().front().id;
  town.session.run(5);
  ASSERT_TRUE(town.session.run_until(
      [&] { return length(town.session.truth(first).body.velocity) < 0.01; }, 20));
  EXPECT_TRUE(town.session.truth(first).rail);
  EXPECT_LT(
      distance(town.session.truth(first).body.position, town.session.truth(parked).body.position),
      10);

  EXPECT_TRUE(town.session.run_until(
      [&] {
        const VehicleState& car = town.session.truth(first);
        return car.rail && car.body.position.x < -10;
      },
      40));
  town.session.run(60);
  EXPECT_EQ(town.collisions, 0);
  EXPECT_EQ(town.session.truth(first).respawns, 0);
}

TEST(Traffic, ACarThatIsKnockedOffDrivesBackOntoItsRail) {
  Town town(ring_road(1, 5));
  town.session.run(4);
  const VehicleId car = town.vehicles().front().id;
  const Vec2 ahead = town.session.truth(car).body.position.xy() + Vec2{0, 1};
  const VehicleId rammer = town.session.authority.spawn({}, Placement{ahead - Vec2{6, 0}, 0, 18});
  ASSERT_TRUE(town.session.run_until([&] { return !town.session.truth(car).rail; }, 2));
  town.session.run(1.5);
  town.session.authority.apply(Despawn{rammer});
  EXPECT_GT(length(town.session.truth(car).body.position.xy()), kRadius + 2);
  EXPECT_TRUE(town.session.run_until([&] { return town.on_rails() == 1; }, 30));
  EXPECT_EQ(town.session.truth(car).respawns, 0);
}

TEST(Traffic, AnOpenRouteSendsItsCarsBackToTheStart) {
  Level level = plane_level();
  level.routes = {{.name = "street", .points = {{0, 0}, {150, 0}}}};
  level.traffic = {{"sedan", "street", 3, 15, 2}, {"sedan", "street", 3, 15, 2, true}};
  Town town(level);
  town.session.run(90);
  ASSERT_EQ(town.vehicles().size(), 6U);
  for (const VehicleState& car : town.vehicles()) {
    EXPECT_GE(car.respawns, 3);
    EXPECT_NEAR(std::abs(car.body.position.y), 2, 0.1);
  }
  EXPECT_EQ(town.collisions, 0);
}

// With no giving way, about one in ten of those that cross would crash.
TEST(Traffic, GivesWayAtACrossing) {
  for (const int count : {21, 30}) {
    SCOPED_TRACE(count);
    Level level = plane_level();
    Route& eight = level.routes.emplace_back(Route{.name = "eight", .closed = true});
    for (int i = 0; i < 180; ++i) {
      eight.points.push_back({150 * std::cos(radians(2.0 * i)), 75 * std::sin(radians(4.0 * i))});
    }
    level.traffic = {{"sedan", "eight", count, 14, 2}};
    Town town(level);
    town.session.run(180);
    EXPECT_LE(town.collisions, 2);  // of about a hundred
    double speeds = 0;
    for (const VehicleState& car : town.vehicles()) speeds += length(car.body.velocity);
    EXPECT_GT(speeds / count, 7);
  }
}

TEST(Traffic, ClientsPredictItOnABadLink) {
  Level level = ring_road(12);
  level.spawns = {{{kRadius + 6, 0}}};
  Town town(level);
  ErrorRecorder recorder(town.session);
  town.session.after_server_tick = [&, judge = town.session.after_server_tick] {
    judge();
    town.match.update();
  };
  town.session.run(8);
  SessionClient& client = town.session.join(kRoughLink);
  town.session.run(2);
  recorder.watch(client);
  town.session.run(20);
  EXPECT_LT(
      recorder.error(0.99, [](const ErrorSample& each) { return !each.own() && each.range < 15; }),
      0.05);
}

TEST(Traffic, TheExampleRunsOverTheValleyWithNoCrash) {
  Level level = load_level(source_path("docs/examples/traffic.toml"));
  Session session(setup_with({"sedan", "truck"}, level));
  Match match(session.authority, {});
  std::size_t fewest = 24;
  session.after_server_tick = [&] {
    match.update();
    for (const Event& event : session.world().events())
      ASSERT_NE(event.type, EventType::kCollision);
    const auto& all = session.world().state().vehicles;
    const auto riding =
        std::ranges::count_if(all, [](const auto& each) { return each.rail.has_value(); });
    if (session.now() > 1) fewest = std::min(fewest, static_cast<std::size_t>(riding));
  };
  match.update();
  session.run(60);
  EXPECT_EQ(fewest, 24U);
}

std::string refusal_of(const std::string& keys) {
  try {
    parse_level(
        "format = 1\n[terrain]\nsize_m = [200, 200]\n"
        "[[route]]\nname = \"street\"\npoints_m = [[0, 0], [90, 0]]\n[[traffic]]\n" +
            keys,
        "town.toml");
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Traffic, ABadTableIsRefusedByItsKey) {
  EXPECT_EQ(refusal_of("vehicle = \"tank\"\nroute = \"street\""), "");
  EXPECT_THAT(refusal_of("vehicle = \"sedan\"\nroute = \"lane\""), HasSubstr("traffic[0].route"));
  EXPECT_THAT(refusal_of("vehicle = \"boat\"\nroute = \"street\""), HasSubstr("drive on land"));
  EXPECT_THAT(refusal_of("vehicle = \"trailer\"\nroute = \"street\""), HasSubstr("own power"));
  EXPECT_THAT(refusal_of("vehicle = \"sedna\"\nroute = \"street\""), HasSubstr("sedan"));
  EXPECT_THAT(refusal_of("vehicle = \"sedan\"\nroute = \"street\"\ncount = 50"),
              HasSubstr("a route of 90 m has room for"));
}

}  // namespace
}  // namespace switchback
