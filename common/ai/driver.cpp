#include "common/ai/driver.h"

#include <algorithm>

#include "common/ai/driving/avoidance.h"
#include "common/ai/driving/control_laws.h"
#include "common/ai/driving/gunnery.h"
#include "common/ai/driving/helm.h"
#include "common/ai/driving/hunter.h"
#include "common/ai/driving/pilot.h"
#include "common/ai/driving/recovery.h"
#include "common/ai/driving/roamer.h"
#include "common/ai/driving/route_follower.h"
#include "common/ai/intent.h"

namespace switchback {

struct Driver::Mind {
  Mind(Behavior behavior, std::uint64_t seed)
      : behavior_(behavior),
        random_(Random(seed).bits()),
        cruising_speed_(behavior == Behavior::kRam ? random_.between(14, 16)
                                                   : random_.between(17, 20)),
        roamer_(random_.bits()),
        hunter_(random_.bits()),
        pilot_(~seed) {}
  Input drive(const World& world, VehicleId own, std::span<const Sighting> vehicles);
  Aim choose_aim(const Situation& now);
  void add_abrupt_inputs(const Situation& now, Input& input);

  Behavior behavior_;
  Random random_;
  double cruising_speed_;
  std::optional<RouteFollower> route_;
  bool has_seen_level_ = false;
  Roamer roamer_;
  Hunter hunter_;
  Pilot pilot_;
  Helm helm_;
  Recovery recovery_;
  Input stunt_;
  double stunt_time_left_ = 0;
  double calm_time_left_ = 2;
  bool holding = true;
  std::vector<Vec2> path;
  PathOptions options;
  Headway headway = Headway::kUnderWay;
  Intent intent;
};

Driver::Driver(std::uint64_t seed, std::shared_ptr<const Atlas> /*atlas*/,
               const DriverSettings& /*settings*/)
    : mind_(std::make_unique<Mind>(Behavior::kCruise, seed)) {}
Driver::Driver(Behavior behavior, std::uint64_t seed, std::shared_ptr<const Atlas> /*atlas*/)
    : mind_(std::make_unique<Mind>(behavior, seed)) {
  roam(behavior);
}
Driver::Driver(const Driver& other) : mind_(std::make_unique<Mind>(*other.mind_)) {}
Driver::Driver(Driver&& other) noexcept = default;
Driver& Driver::operator=(Driver other) noexcept {
  mind_.swap(other.mind_);
  return *this;
}
Driver::~Driver() = default;

void Driver::hold() { mind_->holding = true; }
void Driver::roam(Behavior behavior) {
  mind_->holding = false;
  mind_->path.clear();
  mind_->behavior_ = behavior;
}
void Driver::race(std::shared_ptr<const DrivingLine> /*line*/, double /*pace*/) {
  roam(Behavior::kCruise);
}
void Driver::follow(std::span<const Vec2> waypoints, const PathOptions& options) {
  mind_->holding = waypoints.empty();
  mind_->path.assign(waypoints.rbegin(), waypoints.rend());
  mind_->options = options;
  mind_->headway = Headway::kUnderWay;
}
Headway Driver::headway() const { return mind_->headway; }
const Intent& Driver::intent() const { return mind_->intent; }

Input Driver::drive(const World& world, VehicleId own) {
  std::vector<Sighting> all;
  for (const VehicleState& vehicle : world.state().vehicles) all.push_back({&vehicle});
  return drive(world, own, all);
}
Input Driver::drive(const World& world, VehicleId own, std::span<const Sighting> vehicles) {
  return mind_->drive(world, own, vehicles);
}

Input Driver::Mind::drive(const World& world, VehicleId own, std::span<const Sighting> vehicles) {
  const auto shown =
      std::ranges::find(vehicles, own, [](const auto& one) { return one.state->id; });
  if (shown == vehicles.end()) return {};
  const Situation now(world, *shown->state, vehicles);
  if (holding) return {.brake = 1};
  if (!path.empty()) {
    const double range = length(path.back() - now.at);
    if (path.size() == 1 && range < options.arrive_within) {
      holding = true;
      headway = Headway::kArrived;
    }
    const Aim aim{path.back(), std::min(options.top_speed, 2 + 0.3 * range)};
    if (path.size() > 1 && range < 4) path.pop_back();
    return quantized(recovery_.amend(now, drive_toward(now, aim)));
  }
  if (now.outline.anchored) return quantized(aiming_at_nearest(now, {}));
  if (!has_seen_level_ && now.outline.habitat == Habitat::kLand) {
    route_ = RouteFollower::on_best_route(world.level(), random_);
  }
  has_seen_level_ = true;

  Input input = now.outline.habitat == Habitat::kAir ? pilot_.fly(now, cruising_speed_)
                                                     : drive_toward(now, choose_aim(now));
  if (behavior_ == Behavior::kSwerve) add_abrupt_inputs(now, input);
  if (now.outline.habitat == Habitat::kWater) input = helm_.amend(now, input);
  return quantized(aiming_at_nearest(now, recovery_.amend(now, input)));
}

Aim Driver::Mind::choose_aim(const Situation& now) {
  if (behavior_ == Behavior::kRam) {
    if (const std::optional<Aim> attack = hunter_.aim(now)) return *attack;
    if (const std::optional<Vec2> crowd = nearest_other(now); crowd && !route_)
      roamer_.head_for(*crowd);
  }
  Aim aim = route_ ? route_->aim(now) : roamer_.aim(now);
  if (route_ && route_->strayed()) {
    roamer_.head_for(aim.point);
    aim = roamer_.aim(now);
  }
  aim.speed = std::min(aim.speed, cruising_speed_);
  return behavior_ == Behavior::kRam ? aim : avoiding_others(now, aim);
}

// Steps that nobody else can predict, short enough for the vehicle to be caught afterward.
void Driver::Mind::add_abrupt_inputs(const Situation& now, Input& input) {
  calm_time_left_ -= now.step;
  stunt_time_left_ -= now.step;
  if (calm_time_left_ <= 0 && now.speed > 10) {
    stunt_time_left_ = random_.between(0.15, 0.4);
    calm_time_left_ = stunt_time_left_ + random_.between(0.5, 1.5);
    const double side = random_.chance(0.5) ? 1 : -1;
    const double pedal = random_.unit();
    stunt_ = {.throttle = pedal < 0.4 ? 1.0F : 0.0F,
              .brake = pedal > 0.7 ? 0.6F : 0.0F,
              .steer = static_cast<float>(side * random_.between(0.3, 0.6)),
              .handbrake = pedal > 0.95};
  }
  stunt_.rise = input.rise;
  if (stunt_time_left_ > 0) input = stunt_;
}

}  // namespace switchback
