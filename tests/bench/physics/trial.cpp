#include "tests/bench/physics/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "common/core/command_line.h"

namespace switchback::bench {
namespace {

// Means over all cars and timed ticks, but for the time, which is the median tick's.
struct Figures {
  double microseconds = 0;  // of CPU per vehicle-tick
  double speed = 0;         // m/s along +x, from positions
  double turning = 0;       // rad/s of yaw, toward where the wheels point
  double in_place = 0;      // the share that is near the ground, and the right way up for the scene
};

bool is_in_place(const Scene& scene, const BodyState& body) {
  if (!is_finite(body.position)) return false;
  const double height = body.position.z - scene.terrain.height_at(body.position.xy());
  const double up = rotate(body.orientation, kUp).z;
  return height > 0.2 && height < 1.5 && (scene.kind == SceneKind::kOverturned ? -up : up) > 0.8;
}

Figures measure(const Scene& scene, Engine& engine) {
  const std::size_t cars = scene.places.size();
  const double weight = 1 / (static_cast<double>(cars) * scene.timed_ticks);
  std::vector<Controls> controls(cars);
  std::vector<BodyState> before(cars);
  std::vector<double> costs;
  Figures figures;
  for (int tick = 0; tick < scene.warm_up_ticks + scene.timed_ticks; ++tick) {
    for (std::size_t car = 0; car < cars; ++car) {
      before[car] = engine.body(car);
      controls[car] = drive(scene, car, 1.0 * tick / kTickRate, before[car].forward_speed());
    }
    const double start = cpu_microseconds();
    engine.step(controls);
    if (tick < scene.warm_up_ticks) continue;
    costs.push_back(cpu_microseconds() - start);
    for (std::size_t car = 0; car < cars; ++car) {
      const BodyState body = engine.body(car);
      figures.speed += weight * (body.position.x - before[car].position.x) * kTickRate;
      figures.turning += std::copysign(weight, controls[car].steer_angle) * body.angular_velocity.z;
      figures.in_place += is_in_place(scene, body) ? weight : 0;
    }
  }
  std::ranges::sort(costs);
  figures.microseconds = costs[costs.size() / 2] / static_cast<double>(cars);
  return figures;
}

// Without slip the scene's steering turns a car at 0.17 rad/s: 12 m/s × 0.06 × 2/π ÷ 2.7 m.
bool follows_scene(const Scene& scene, const Figures& figures) {
  const bool steers = scene.kind != SceneKind::kDriving || figures.turning > 0.08;
  return steers && std::abs(figures.speed - scene.speed) < 1 && figures.in_place > 0.99;
}

}  // namespace

double cpu_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

int run_trial(int argc, char** argv,
              const std::function<std::unique_ptr<Engine>(const Scene&)>& make_engine) {
  return run_program(argv[0], [&] {
    SceneKind kind = SceneKind::kDriving;
    std::size_t cars = 1024;
    CommandLine line(argv[0], "One trial of scripts/bench physics.");
    line.choice("--scene", kind,
                {{"driving", SceneKind::kDriving}, {"overturned", SceneKind::kOverturned}},
                "What the cars do");
    line.number("--vehicles", cars, 1, 16384, "How many cars");
    if (!line.parse(argc, argv)) return 0;

    const Scene scene = make_scene(kind, cars);
    const Figures figures = measure(scene, *make_engine(scene));
    const std::string json =
        fmt::format(R"({{"us": {}, "speed_mps": {}, "turning_radps": {}, "in_place": {}}})",
                    figures.microseconds, figures.speed, figures.turning, figures.in_place);
    if (!follows_scene(scene, figures)) {
      throw std::runtime_error("the cars did not do what the scene asks: " + json);
    }
    fmt::print("{}\n", json);
    return 0;
  });
}

}  // namespace switchback::bench
