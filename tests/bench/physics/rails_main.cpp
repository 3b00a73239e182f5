// Sedans on rails beside the same sedans in full physics, taking turns on the same ground.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "common/content/load.h"
#include "common/program/command_line.h"
#include "common/sim/world.h"
#include "tests/bench/physics/trial.h"

namespace switchback::bench {
namespace {

constexpr std::size_t kCars = 1024;
constexpr int kRounds = 5;

// Each row of cars has a route, which weaves a little so that it is all bends.
World make_world(const Scene& scene, bool on_rails) {
  Level level{.sleep = false, .surfaces = {{.name = "road"}}, .terrain = scene.terrain};
  std::vector<double> rows;
  for (const Vec2 place : scene.places) {
    if (std::ranges::count(rows, place.y) > 0) continue;
    rows.push_back(place.y);
    Route& route = level.routes.emplace_back();
    for (int i = -50; i <= 50; ++i) route.points.push_back({10.0 * i, place.y + 0.3 * (i % 2)});
  }
  World world(std::make_shared<Level>(std::move(level)), kTickRate);
  const ModelId sedan = world.add_model(load_vehicle("sedan"));
  for (std::size_t car = 0; car < kCars; ++car) {
    const Vec2 place = scene.places[car];
    const auto id = static_cast<VehicleId>(car + 1);
    world.apply(Spawn{id, sedan, {.at = place, .speed = scene.speed}});
    if (!on_rails) continue;
    world.apply(PutOnRail{
        id,
        {.route = static_cast<std::uint8_t>(std::ranges::find(rows, place.y) - rows.begin()),
         .segment = static_cast<std::uint32_t>(place.x / 10 + 50),
         .speed = static_cast<float>(scene.speed)}});
  }
  return world;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double microseconds_each(const Scene& scene, bool on_rails) {
  World world = make_world(scene, on_rails);
  const std::vector<VehicleState>& cars = world.state().vehicles;
  std::vector<double> costs;
  for (int tick = 0; tick < scene.timed_ticks; ++tick) {
    for (std::size_t car = 0; car < kCars && !on_rails; ++car) {
      const Controls controls =
          drive(scene, car, 1.0 * tick / kTickRate, cars[car].body.forward_speed());
      world.set_input(cars[car].id, {.throttle = static_cast<float>(controls.throttle)});
    }
    const double start = cpu_microseconds();
    world.step();
    costs.push_back(cpu_microseconds() - start);
  }
  const auto driving = std::ranges::count_if(cars, [&](const VehicleState& car) {
    return car.rail.has_value() == on_rails && std::abs(car.body.velocity.x - scene.speed) < 3;
  });
  if (static_cast<double>(driving) < 0.95 * kCars) {
    throw std::runtime_error(fmt::format("only {} cars kept their speed", driving));
  }
  return median(costs) / kCars;
}

}  // namespace
}  // namespace switchback::bench

int main(int argc, char** argv) {
  using namespace switchback;
  return run_program(argv[0], [&] {
    CommandLine line(argv[0], "The cost of a step on rails, beside that in full physics.");
    if (!line.parse(argc, argv)) return 0;
    const bench::Scene scene = bench::make_scene(bench::SceneKind::kDriving, bench::kCars);
    std::vector<double> rails;
    std::vector<double> physics;
    for (int round = 0; round < bench::kRounds; ++round) {
      rails.push_back(bench::microseconds_each(scene, true));
      physics.push_back(bench::microseconds_each(scene, false));
    }
    fmt::print(
        "µs per vehicle-tick: {:.2f} on rails, {:.2f} in full physics; {:.1f} times as fast\n",
        bench::median(rails), bench::median(physics),
        bench::median(physics) / bench::median(rails));
    return 0;
  });
}
