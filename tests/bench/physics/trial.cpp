#include "tests/bench/physics/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <stdexcept>

#include "common/program/command_line.h"
#include "tests/bench/physics/instruction_counter.h"

namespace switchback::bench {
namespace {

using std::chrono_literals::operator""us;

constexpr int kTurnTicks = 6;

// For each vehicle, in each timed tick.
struct Costs {
  std::vector<double> microseconds;  // of CPU
  std::vector<double> wall_microseconds;
  std::vector<double> instructions;
};

// Means over all cars and timed ticks.
struct Figures {
  double speed = 0;     // m/s along +x, from positions
  double turning = 0;   // rad/s of yaw, toward where the wheels point
  double in_place = 0;  // the share that is near the ground, and the right way up for the scene
  double crowded = 0;   // the share that ends up against another car
};

bool is_in_place(const Scene& scene, const BodyState& body) {
  if (!is_finite(body.position)) return false;
  const double height = body.position.z - scene.terrain.height_at(body.position.xy());
  const double up = rotate(body.orientation, kUp).z;
  return height > 0.2 && height < 1.5 && (scene.kind == SceneKind::kOverturned ? -up : up) > 0.8;
}

// Whether a point just beyond one of its bumpers' ends or middles lies in another's footprint.
bool is_crowded(std::span<const BodyState> cars, const BodyState& car) {
  constexpr Vec2 kReach{2.45, 1};  // m; a little beyond every engine's box
  return std::ranges::any_of(cars, [&](const BodyState& other) {
    if (&other == &car || distance(other.position, car.position) > 2 * length(kReach)) return false;
    for (const double x : {-1, 1}) {
      for (const double y : {-1, 0, 1}) {
        const Vec3 at =
            other.frame().to_local(car.frame().to_world({x * kReach.x, y * kReach.y, 0}));
        if (std::abs(at.x) < kReach.x && std::abs(at.y) < kReach.y) return true;
      }
    }
    return false;
  });
}

// The medians of the last ticks, as fields of JSON.
std::string format_costs(const Costs& costs, int ticks) {
  const auto median = [&](const std::vector<double>& all) {
    std::vector<double> values(all.end() - ticks, all.end());
    std::ranges::sort(values);
    return values[values.size() / 2];
  };
  return fmt::format(R"("us": {}, "wall_us": {}, "instructions": {})", median(costs.microseconds),
                     median(costs.wall_microseconds), median(costs.instructions));
}

// Prints the costs of the turn that has ended, if any, and waits for a line that starts the next.
void pass_turn(const Costs& costs) {
  fmt::print("{{{}}}\n", costs.microseconds.empty() ? "" : format_costs(costs, kTurnTicks));
  std::fflush(stdout);
  if (std::getchar() == EOF) throw std::runtime_error("the next turn never came");
}

Figures measure(const Scene& scene, Engine& engine, bool takes_turns, Costs& costs) {
  const std::size_t cars = scene.places.size();
  const double weight = 1 / (static_cast<double>(cars) * scene.timed_ticks);
  std::vector<Controls> controls(cars);
  std::vector<BodyState> before(cars);
  const InstructionCounter counter;
  Figures figures;
  for (int tick = 0; tick < scene.warm_up_ticks + scene.timed_ticks; ++tick) {
    const int timed = tick - scene.warm_up_ticks;
    if (takes_turns && timed >= 0 && timed % kTurnTicks == 0) pass_turn(costs);
    for (std::size_t car = 0; car < cars; ++car) {
      before[car] = engine.body(car);
      controls[car] = drive(scene, car, 1.0 * tick / kTickRate, before[car].forward_speed());
    }
    const double counted = counter.count();
    const auto wall_start = std::chrono::steady_clock::now();
    const double start = cpu_microseconds();
    engine.step(controls);
    if (timed < 0) continue;
    const double share = 1 / static_cast<double>(cars);
    costs.microseconds.push_back((cpu_microseconds() - start) * share);
    costs.wall_microseconds.push_back((std::chrono::steady_clock::now() - wall_start) / 1.0us *
                                      share);
    costs.instructions.push_back((counter.count() - counted) * share);
    for (std::size_t car = 0; car < cars; ++car) {
      const BodyState body = engine.body(car);
      figures.speed += weight * (body.position.x - before[car].position.x) * kTickRate;
      figures.turning += std::copysign(weight, controls[car].steer_angle) * body.angular_velocity.z;
      figures.in_place += is_in_place(scene, body) ? weight : 0;
    }
  }
  if (takes_turns) pass_turn(costs);
  if (scene.kind == SceneKind::kPileUp) {
    for (const BodyState& car : before) figures.crowded += is_crowded(before, car) ? 1 : 0;
    figures.crowded /= static_cast<double>(cars);
  }
  return figures;
}

// Without slip the scene's steering turns a car at 0.17 rad/s: 12 m/s × 0.06 × 2/π ÷ 2.7 m.
bool follows_scene(const Scene& scene, const Figures& figures) {
  if (scene.kind == SceneKind::kPileUp) return figures.crowded > 0.8 && figures.in_place > 0.9;
  if (scene.kind == SceneKind::kMixed)
    return figures.speed > 0.75 * scene.speed && figures.in_place > 0.95;
  const bool steers = scene.speed == 0 || figures.turning > 0.08;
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
    int threads = 1;
    bool takes_turns = false;
    CommandLine line(argv[0], "One trial of scripts/bench physics.");
    line.choice("--scene", kind,
                {{"driving", SceneKind::kDriving},
                 {"overturned", SceneKind::kOverturned},
                 {"pile-up", SceneKind::kPileUp},
                 {"mesh", SceneKind::kMesh},
                 {"mixed", SceneKind::kMixed}},
                "What the cars do");
    line.number("--vehicles", cars, 1, 16384, "How many cars");
    line.number("--threads", threads, 1, 256, "For Switchback; its peers use one");
    line.flag("--turns", takes_turns,
              "Wait for an empty line before each turn, and print its costs");
    if (!line.parse(argc, argv)) return 0;

    Scene scene = make_scene(kind, cars);
    scene.threads = threads;
    Costs costs;
    const Figures figures = measure(scene, *make_engine(scene), takes_turns, costs);
    const std::string json = fmt::format(R"({{{}, "speed_mps": {}, "turning_radps": {}, )"
                                         R"("in_place": {}, "crowded": {}}})",
                                         format_costs(costs, scene.timed_ticks), figures.speed,
                                         figures.turning, figures.in_place, figures.crowded);
    if (!follows_scene(scene, figures)) {
      throw std::runtime_error("the cars did not do what the scene asks: " + json);
    }
    fmt::print("{}\n", json);
    return 0;
  });
}

}  // namespace switchback::bench
