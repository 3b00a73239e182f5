// What the instruments tell a player to do in a round of salvage.
#include "client/desktop/hud/objective.h"

#include <gtest/gtest.h>

#include "common/content/load.h"

namespace switchback::desktop {
namespace {

TEST(Objective, GoesFromTheNearestCargoToHomeAndYieldsToAWreck) {
  World world(std::make_shared<const Level>(load_level("scrapyard")));
  world.apply(Spawn{VehicleId{1}, world.add_model(load_vehicle("crane"))});
  VehicleState own = *world.find(VehicleId{1});
  SalvageStatus status{.home = {{-100, 0}, 20},
                       .cargo = {{VehicleId{2}, CargoState::kLying, {90, 0}},
                                 {VehicleId{3}, CargoState::kLying, {0, 50}}}};
  const auto expect = [&](std::string_view text, Vec2 at) {
    const Objective goal = objective_of(world, {}, status, own).value();
    EXPECT_EQ(goal.text, text);
    EXPECT_EQ(goal.at, at) << text;
  };
  expect("salvage.goal.reach", {0, 50});
  own.body.position.y = 42;
  expect("salvage.goal.lift", {0, 50});
  status.wrecks = {{VehicleId{4}, {30, 30}, true}};
  expect("salvage.goal.revive", {30, 30});
  own.arms[0].hold = Hold{VehicleId{3}};
  expect("salvage.goal.bring", {-100, 0});
  status.cargo[1].at = {-95, 0};
  expect("salvage.goal.set_down", {-100, 0});
}

}  // namespace
}  // namespace switchback::desktop
