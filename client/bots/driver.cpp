#include "client/bots/driver.h"

#include <algorithm>

#include "client/bots/driving/avoidance.h"
#include "client/bots/driving/control_laws.h"
#include "client/bots/driving/gunnery.h"

namespace switchback {

Driver::Driver(Behavior behavior, std::uint64_t seed)
    : behavior_(behavior),
      random_(Random(seed).bits()),
      cruising_speed_(behavior == Behavior::kRam ? random_.between(14, 16)
                                                 : random_.between(17, 20)),
      roamer_(random_.bits()),
      hunter_(random_.bits()),
      pilot_(~seed) {}

Input Driver::drive(const World& world, VehicleId own, std::span<const ShownVehicle> vehicles) {
  const auto shown = std::ranges::find(vehicles, own, [](const auto& one) { return one.state.id; });
  if (shown == vehicles.end()) return {};
  const Situation now(world, shown->state, vehicles);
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

Aim Driver::choose_aim(const Situation& now) {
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
void Driver::add_abrupt_inputs(const Situation& now, Input& input) {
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
