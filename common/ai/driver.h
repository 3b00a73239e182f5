// An AI driver: it reads a world and returns the next input. It never moves a body.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/level/area.h"
#include "common/sim/world.h"

namespace switchback {

class DrivingLine;
class Atlas;

enum class RoamBehavior : std::uint8_t {
  kCruise,  // drives about and avoids others
  kSwerve,  // adds abrupt steering, braking and throttle
  kRam,     // hunts other vehicles
  kChurn,   // drives as kCruise does; its bot joins and leaves
};
constexpr auto enum_names(RoamBehavior /*tag*/) {
  return std::to_array<std::string_view>({"cruise", "swerve", "ram", "churn"});
}

enum class OrderStatus : std::uint8_t {
  kUnderWay,
  kArrived,  // at rest at the end of a path or an open line
  kBlocked,  // it has tried for a while and got no farther along its path; it keeps trying
};

// A vehicle as a client sees it.
struct ObservedVehicle {
  const VehicleState* state = nullptr;
  double lag = 0;  // s by which the state trails the present
};

struct DriverSettings {
  double probe_angle_deg = 0;  // outward from straight ahead and straight behind
  bool probes = true;
  bool may_reset = true;  // whether it asks for a reset when nothing else frees it
};

struct PathOptions {
  double top_speed = 15;     // m/s; bends, grip and braking lower it
  double arrive_within = 3;  // m from the last waypoint; afloat, at least its own radius
  double leeway = 1;         // m by which it may cut the corner at a waypoint
};

// An order about another body, such as a ball.
struct Pursuit {
  enum class Goal : std::uint8_t {
    kChase,   // drives into it
    kPush,    // hits it toward the place
    kDefend,  // waits at the place, and hits it away once it is within the radius
  };

  Goal goal = Goal::kChase;
  VehicleId body = kNoVehicle;
  Vec2 place;
  double radius = 1;
};

struct TurningCircle {
  Vec2 center;
  double radius = 0;

  bool holds(Vec2 point) const { return length(point - center) < radius; }
};

// An obstacle probe. It starts at a corner of the vehicle, and bends with the way ahead.
struct ObstacleProbe {
  std::array<Vec3, 7> points;
  std::optional<double> hit;  // meters along it, where it meets something
};

// What a driver worked out in one tick, for drawing and for tests.
struct DriverDebugInfo {
  Vec2 waypoint;    // the next of a path; on a line, its nearest point
  Vec2 look_ahead;  // what it steers for
  double planned_speed = 0;
  bool reversing = false;
  std::array<TurningCircle, 2> circles;  // left, right
  std::array<ObstacleProbe, 4> probes;   // front left, front right, rear left, rear right
};

// One for each vehicle. The same seed, orders and observed vehicles give the same inputs.
class Driver {
 public:
  // It holds still until it has an order. Drivers on one level should share an atlas; one that has
  // none makes its own.
  explicit Driver(std::uint64_t seed, std::shared_ptr<const Atlas> atlas = nullptr,
                  const DriverSettings& settings = {});
  // It starts with the order to roam.
  Driver(RoamBehavior behavior, std::uint64_t seed, std::shared_ptr<const Atlas> atlas = nullptr);
  Driver(const Driver& other);
  Driver(Driver&& other) noexcept;
  Driver& operator=(Driver other) noexcept;
  ~Driver();

  // Orders. Each takes the place of the last.
  void hold();
  // Along the level's longest route, or else over open ground.
  void roam(RoamBehavior behavior);
  // Rams, shoots and grabs whatever can be wrecked in an area, and waits while it is outside.
  void attack(const Area& area);
  // It holds still while there is no such body. Giving this order again only changes its aim.
  void pursue(const Pursuit& pursuit);
  // Laps a closed line, or stops at the end of an open one. It joins where the line is nearest.
  // `pace`, from 0.1 to 1, is the share of its best speed that it drives at.
  void race(std::shared_ptr<const DrivingLine> line, double pace = 1);
  // From wherever it is through each waypoint in turn, to stop at the last.
  void follow(std::span<const Vec2> waypoints, const PathOptions& options = {});

  // These two leave the order as it is.
  void limit_speed(double speed);
  void ask_for_reset();

  // Call one of these once a tick. Without a vehicle of its own, the input is neutral. Its counts
  // of presses go on from the vehicle's, so it can take over from a player.
  Input drive(const World& world, VehicleId own);
  Input drive(const World& world, VehicleId own, std::span<const ObservedVehicle> vehicles);

  OrderStatus status() const;
  const DriverDebugInfo& debug_info() const;  // of the last tick
  // Up to `count` points along the line that it follows, from where it is. None if it has no line.
  std::vector<Vec2> way_ahead(std::size_t count, double spacing) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace switchback
