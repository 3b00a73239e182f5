#include "common/ai/driver.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "common/ai/driving/arm_control.h"
#include "common/ai/driving/attack_order.h"
#include "common/ai/driving/control_laws.h"
#include "common/ai/driving/follow_order.h"
#include "common/ai/driving/obstacle_avoidance.h"
#include "common/ai/driving/pedals.h"
#include "common/ai/driving/pursuit_order.h"
#include "common/ai/driving/reverse_maneuver.h"
#include "common/ai/driving/roam_order.h"
#include "common/ai/driving/stuck_recovery.h"
#include "common/ai/driving/turret_control.h"

namespace switchback {
namespace {

constexpr double kFlyingHeight = 20;   // m
constexpr double kRestingSpeed = 0.3;  // m/s

using Order = std::variant<std::monostate, RoamOrder, FollowOrder, AttackOrder, PursuitOrder>;

Input with_presses(Input input, const Input& from) {
  for (const auto button : kPressedButtons) input.*button = from.*button;
  return input;
}

}  // namespace

struct Driver::State {
  void set_order(Order next) {
    order = std::move(next);
    recovery = {};
    status = OrderStatus::kUnderWay;
  }

  void bind_vehicle(const World& world, const VehicleState& own) {
    if (!atlas || (level && level != world.shared_level()))
      atlas = std::make_shared<const Atlas>(world.level());
    level = world.shared_level();
    if (model != own.model)
      handling = HandlingEstimate(world.params(own.model), world.spec(own.model));
    // After a break, someone else may have been driving.
    if (vehicle != own.id || world.tick() > last_tick + world.tick_rate() / 2) {
      presses = own.controls;
      avoidance = ObstacleAvoidance(radians(settings.probe_angle_deg));
      reverse = {};
    }
    vehicle = own.id;
    model = own.model;
    last_tick = world.tick();
  }

  Input drive(const Situation& now) {
    debug_info = {.waypoint = now.at, .look_ahead = now.at, .circles = turning_circles(now)};
    Input input;
    RoamOrder* roam_order = std::get_if<RoamOrder>(&order);
    FollowOrder* follow_order = std::get_if<FollowOrder>(&order);
    AttackOrder* attack_order = std::get_if<AttackOrder>(&order);
    if (now.spec.anchored) {
      if (follow_order != nullptr) status = OrderStatus::kBlocked;
    } else if (roam_order != nullptr) {
      input = roam(now, *roam_order);
    } else if (attack_order != nullptr) {
      input = attack(now, *attack_order);
    } else if (auto* pursuit_order = std::get_if<PursuitOrder>(&order)) {
      recovery.update(now, std::nullopt, false, presses);
      input = pursuit_order->drive(now, presses, debug_info);
    } else {
      input = follow_order != nullptr ? race(now, *follow_order) : hold_still(now);
    }
    if (const int shift = wanted_shift(now)) ++(shift > 0 ? presses.shift_up : presses.shift_down);
    const bool hostile = attack_order != nullptr || (roam_order != nullptr && roam_order->rams());
    if (roam_order != nullptr || hostile) input = with_turret_on_nearest(now, input, hostile);
    if (hostile) input = with_claw_on_nearest(now, input);
    return quantized(with_presses(with_escape_steering(now, input), presses));
  }

  Input roam(const Situation& now, RoamOrder& roam_order) {
    recovery.update(now, std::nullopt, settings.may_reset, presses);
    if (now.spec.locomotion == Locomotion::kRotor)
      return roam_order.adjust(now, roam_order.fly(now));
    const SteeringTarget aim = roam_order.aim(now);
    debug_info.waypoint = aim.point;
    const ProbeFilter filter =
        roam_order.attacking() ? ProbeFilter::kWallsOnly : ProbeFilter::kStoppedVehicles;
    const Input input = steer_for(now, aim, filter);
    return reverse.reversing() ? input : roam_order.adjust(now, input);
  }

  Input race(const Situation& now, FollowOrder& follow_order) {
    const bool flies = now.spec.locomotion == Locomotion::kRotor;
    const std::optional<SteeringTarget> aim = follow_order.aim(now);
    debug_info.waypoint = follow_order.waypoint();
    if (!aim) {
      const Vec3& velocity = now.own.body.velocity;
      const bool landing = flies && now.own.air_time > 0 && !now.world.level().water_at(now.at);
      const double speed = flies ? length(velocity) : length(now.velocity);
      if (speed < kRestingSpeed && !landing) status = OrderStatus::kArrived;
      recovery = {};
      return flies ? land_at(now, follow_order.end()) : hold_still(now);
    }
    recovery.update(now, follow_order.progress(), settings.may_reset, presses);
    status = recovery.blocked() ? OrderStatus::kBlocked : OrderStatus::kUnderWay;
    // On a line, it passes moving vehicles by changing lanes.
    const ProbeFilter filter =
        follow_order.follows_line() ? ProbeFilter::kStoppedVehicles : ProbeFilter::kAllVehicles;
    if (!flies) return steer_for(now, *aim, filter);
    debug_info.look_ahead = aim->point;
    debug_info.planned_speed = aim->speed;
    return fly_toward(now, *aim, kFlyingHeight);
  }

  Input attack(const Situation& now, AttackOrder& attack_order) {
    const std::optional<SteeringTarget> aim = attack_order.aim(now);
    if (!aim || now.own.is_wrecked()) return hold_still(now);
    recovery.update(now, std::nullopt, false, presses);
    debug_info.waypoint = debug_info.look_ahead = aim->point;
    const std::optional<Input> backing = attack_order.back_off(now, *aim);
    debug_info.reversing = backing.has_value();
    return backing ? *backing : drive_toward(now, *aim);
  }

  Input steer_for(const Situation& now, const SteeringTarget& target, ProbeFilter filter) {
    SteeringTarget aim = settings.probes ? avoidance.avoid(now, target, filter) : target;
    aim.speed = std::min(aim.speed, speed_limit);
    const std::optional<Input> backing = reverse.steer(now, target, avoidance, aim);
    debug_info.look_ahead = target.point;
    debug_info.planned_speed = aim.speed;
    debug_info.reversing = backing.has_value();
    debug_info.probes = avoidance.probes();
    return backing ? *backing : drive_toward(now, aim);
  }

  std::uint64_t seed;
  std::shared_ptr<const Atlas> atlas;
  DriverSettings settings;
  std::shared_ptr<const Level> level;  // whose meshes the atlas reads
  Order order;
  double speed_limit = kMaxSpeed;

  VehicleId vehicle = kNoVehicle;
  std::optional<ModelId> model;
  Tick last_tick = 0;
  HandlingEstimate handling;
  Input presses;

  ObstacleAvoidance avoidance{radians(settings.probe_angle_deg)};
  ReverseManeuver reverse;
  StuckRecovery recovery;
  OrderStatus status = OrderStatus::kUnderWay;
  DriverDebugInfo debug_info;
  std::vector<ObservedVehicle> observed;  // a member only to reuse its allocation
};

Driver::Driver(std::uint64_t seed, std::shared_ptr<const Atlas> atlas,
               const DriverSettings& settings)
    : state_(std::make_unique<State>(State{seed, std::move(atlas), settings})) {}

Driver::Driver(RoamBehavior behavior, std::uint64_t seed, std::shared_ptr<const Atlas> atlas)
    : Driver(seed, std::move(atlas)) {
  roam(behavior);
}

Driver::Driver(const Driver& other) : state_(std::make_unique<State>(*other.state_)) {}
Driver::Driver(Driver&& other) noexcept = default;
Driver::~Driver() = default;

Driver& Driver::operator=(Driver other) noexcept {
  state_.swap(other.state_);
  return *this;
}

void Driver::hold() { state_->set_order({}); }
void Driver::roam(RoamBehavior behavior) { state_->set_order(RoamOrder(behavior, state_->seed)); }
void Driver::attack(const Area& area) { state_->set_order(AttackOrder(area, state_->seed)); }

void Driver::pursue(const Pursuit& pursuit) {
  if (!std::holds_alternative<PursuitOrder>(state_->order))
    state_->set_order(PursuitOrder(state_->seed));
  std::get<PursuitOrder>(state_->order).pursuit = pursuit;
}

void Driver::race(std::shared_ptr<const DrivingLine> line, double pace) {
  state_->set_order(line ? Order(FollowOrder(std::move(line), pace))
                         : RoamOrder(RoamBehavior::kCruise, state_->seed));
}

void Driver::follow(std::span<const Vec2> waypoints, const PathOptions& options) {
  state_->set_order(waypoints.empty() ? Order() : FollowOrder(waypoints, options));
  if (waypoints.empty()) state_->status = OrderStatus::kArrived;
}

void Driver::limit_speed(double speed) { state_->speed_limit = speed; }
void Driver::ask_for_reset() { ++state_->presses.reset; }

Input Driver::drive(const World& world, VehicleId own) {
  state_->observed.clear();
  for (const VehicleState& vehicle : world.state().vehicles) state_->observed.push_back({&vehicle});
  return drive(world, own, state_->observed);
}

Input Driver::drive(const World& world, VehicleId own, std::span<const ObservedVehicle> vehicles) {
  const auto seen = std::ranges::find(vehicles, own, [](const auto& one) { return one.state->id; });
  if (seen == vehicles.end()) return {};
  // It has nobody to avoid or to overtake.
  if (seen->state->intangible) vehicles = {&*seen, 1};
  state_->bind_vehicle(world, *seen->state);
  return state_->drive(Situation(world, *state_->atlas, state_->handling, *seen->state, vehicles));
}

OrderStatus Driver::status() const { return state_->status; }
const DriverDebugInfo& Driver::debug_info() const { return state_->debug_info; }

std::vector<Vec2> Driver::way_ahead(std::size_t count, double spacing) const {
  const LineFollower* on = nullptr;
  if (const auto* roam_order = std::get_if<RoamOrder>(&state_->order)) on = roam_order->road();
  if (const auto* follow_order = std::get_if<FollowOrder>(&state_->order))
    on = follow_order->line_follower();
  std::vector<Vec2> way;
  while (on != nullptr && way.size() < count) {
    const double along = on->along() + spacing * static_cast<double>(way.size());
    way.push_back(on->line().at(along).at);
    if (!on->line().closed() && along >= on->line().length()) break;
  }
  return way;
}

}  // namespace switchback
