#include "tests/fuzz/support/seed_content.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/content/load.h"
#include "tests/fuzz/support/target.h"

namespace switchback::fuzz {

std::string_view yard_text() {
  return R"(format = 1
name = "Yard"
terrain = { size_m = [96, 96], cell_m = 12, slope_deg = 1, surface = "grass" }
surface.deck = { friction = 0.9, color = "#b98b54" }
patch = [{ center_m = [24, 24], size_m = [12, 12], raise_m = -3, bank_m = 6, surface = "mud" }]
water = [{ center_m = [24, 24], size_m = [30, 30], height_m = 0, wave_height_m = 0.2 }]
zone = [{ center_m = [0, 0, 0], size_m = [8, 8, 8], slope_limit = false }]
spawn = [{ at_m = [0, 0] }, { at_m = [-12, 0], heading_deg = 90 }]
route = [{ name = "ring", closed = true, points_m = [[-30, -30], [30, -30], [30, 6], [-30, 6]] }]
race = { route = "ring", grid_places = 2 }
parked = [{ vehicle = "trailer", at_m = [-5, 0] }, { vehicle = "tank", at_m = [0, 9] }]
traffic = [{ vehicle = "sedan", route = "ring" }]
solid = [
  { shape = "ramp", size_m = [2, 4, 0.3], at_m = [2, 0] },
  { shape = "box", size_m = [6, 6, 0.2], at_m = [-12, 0], surface = "deck", motion = { spin_degps = 20 } },
]
)";
}

const std::shared_ptr<const Level>& yard() {
  static const auto kYard = std::make_shared<const Level>(parse_level(yard_text(), "yard.toml"));
  return kYard;
}

const std::vector<OfferedVehicle>& shipped_offers() {
  static const auto kVehicles = [] {
    std::vector<OfferedVehicle> all;
    for (const std::string& name : shipped_vehicles()) all.push_back({name, load_vehicle(name)});
    return all;
  }();
  return kVehicles;
}

const OfferedVehicle& shipped_offer(std::string_view name) {
  const auto found = std::ranges::find(shipped_offers(), name, &OfferedVehicle::name);
  require(found != shipped_offers().end(), "the vehicle is shipped");
  return *found;
}

void drive_briefly(World& world) {
  constexpr int kSteps = 6;
  Input input{.throttle = 1, .steer = 0.5, .rise = 1, .strafe = 1, .aim_yaw = 0.5};
  for (int step = 0; step < kSteps; ++step) {
    if (step == kSteps / 2) input = {.brake = 1, .handbrake = true, .shift_up = 1, .flip = 1};
    for (const VehicleState& vehicle : world.state().vehicles) world.set_input(vehicle.id, input);
    world.step();
  }
  for (const VehicleState& vehicle : world.state().vehicles) {
    const BodyState& body = vehicle.body;
    require(std::isfinite(length(body.position + body.velocity + body.angular_velocity)),
            "what is accepted stays finite");
    world.inspect(vehicle);
  }
}

// One stands on the ramp, one drops on it, and one floats.
void try_vehicle(const VehicleParams& params) {
  World world(yard());
  const ModelId model = world.add_model(params);
  world.apply(Spawn{VehicleId{1}, model, {.speed = 10}});
  world.apply(Spawn{VehicleId{2}, model, {.at = {1, 0.5}, .heading = 1, .lift = 0.7}});
  world.apply(Spawn{VehicleId{3}, model, {.at = {24, 24}}});
  drive_briefly(world);
}

void try_level(Level level) {
  World world(std::make_shared<const Level>(std::move(level)));
  const ModelId car = world.add_model(shipped_offer("sedan").params);
  const ModelId boat = world.add_model(shipped_offer("boat").params);
  const Level& ground = world.level();
  world.apply(Spawn{VehicleId{1}, car, {.speed = 10}});
  if (!ground.waters.empty()) world.apply(Spawn{VehicleId{2}, boat, {ground.waters[0].center}});
  if (!ground.spawns.empty()) world.apply(Spawn{VehicleId{3}, car, {ground.spawns.back().at}});
  if (!ground.routes.empty()) {
    world.apply(Spawn{VehicleId{4}, car, {ground.routes[0].points[0]}});
    world.apply(PutOnRail{VehicleId{4}, {}});
  }
  drive_briefly(world);
}

}  // namespace switchback::fuzz
