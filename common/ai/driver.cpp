#include "common/ai/driver.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "common/ai/driving/control_laws.h"
#include "common/ai/driving/feelers.h"
#include "common/ai/driving/grappling.h"
#include "common/ai/driving/gunnery.h"
#include "common/ai/driving/journey.h"
#include "common/ai/driving/pedals.h"
#include "common/ai/driving/recovery.h"
#include "common/ai/driving/roaming.h"
#include "common/ai/driving/shunting.h"
#include "common/ai/intent.h"

namespace switchback {
namespace {

constexpr double kFlyingHeight = 20;   // m
constexpr double kRestingSpeed = 0.3;  // m/s

using Order = std::variant<std::monostate, Roaming, Journey, CustomOrder>;

Input with_presses(Input input, const Input& from) {
  for (Presses Input::* button : {&Input::shift_up, &Input::shift_down, &Input::flip, &Input::reset,
                                  &Input::hitch, &Input::rope}) {
    input.*button = from.*button;
  }
  return input;
}

}  // namespace

struct Driver::Mind {
  void take(Order next);
  void get_acquainted(const World& world, const VehicleState& own);
  Input drive(const Situation& now);
  Input roam(const Situation& now, Roaming& roaming);
  Input travel(const Situation& now, Journey& journey);
  Input obey(const Situation& now, const CustomOrder& custom);
  Input steer_for(const Situation& now, const Aim& target, Heed heed);

  std::uint64_t seed;
  std::shared_ptr<const Atlas> atlas;
  DriverSettings settings;
  Order order;
  double speed_limit = kMaxSpeed;

  VehicleId vehicle = kNoVehicle;
  std::optional<ModelId> model;
  Tick last_tick = 0;
  Handling handling;
  Input presses;

  Feelers feelers{radians(settings.probe_angle_deg)};
  Shunting shunting;
  Recovery recovery;
  Headway headway = Headway::kUnderWay;
  Intent intent;
  std::vector<SeenVehicle> sightings;  // kept for its memory
};

void Driver::Mind::take(Order next) {
  order = std::move(next);
  recovery = {};
  headway = Headway::kUnderWay;
}

void Driver::Mind::get_acquainted(const World& world, const VehicleState& own) {
  if (!atlas) atlas = std::make_shared<const Atlas>(world.shared_level());
  if (model != own.model) handling = Handling(world.params(own.model), world.outline(own.model));
  // After a break, someone else may have been driving.
  if (vehicle != own.id || world.tick() > last_tick + world.tick_rate() / 2) {
    presses = own.controls;
    feelers = Feelers(radians(settings.probe_angle_deg));
    shunting = {};
  }
  vehicle = own.id;
  model = own.model;
  last_tick = world.tick();
}

Input Driver::Mind::drive(const Situation& now) {
  intent = {.waypoint = now.at, .look_ahead = now.at, .circles = turning_circles(now)};
  Input input;
  Roaming* roaming = std::get_if<Roaming>(&order);
  Journey* journey = std::get_if<Journey>(&order);
  const CustomOrder* custom = std::get_if<CustomOrder>(&order);
  if (now.outline.anchored) {
    if (journey != nullptr) headway = Headway::kBlocked;
  } else if (roaming != nullptr) {
    input = roam(now, *roaming);
  } else if (custom != nullptr) {
    input = obey(now, *custom);
  } else {
    input = journey != nullptr ? travel(now, *journey) : hold_still(now);
  }
  if (const int shift = wanted_shift(now)) ++(shift > 0 ? presses.shift_up : presses.shift_down);
  const bool hostile = custom != nullptr ? custom->attacks : roaming != nullptr && roaming->rams();
  if (roaming != nullptr || hostile) input = aiming_at_nearest(now, input, hostile);
  if (hostile) input = reaching_for_nearest(now, input);
  return quantized(with_presses(struggling(now, input), presses));
}

Input Driver::Mind::obey(const Situation& now, const CustomOrder& custom) {
  const std::optional<Maneuver> maneuver = custom.decide(now);
  if (!maneuver) return hold_still(now);
  recovery.update(now, std::nullopt, false, presses);
  intent.waypoint = intent.look_ahead = maneuver->aim.point;
  intent.reversing = maneuver->controls.has_value();
  if (maneuver->controls) return *maneuver->controls;
  return maneuver->avoids_obstacles ? steer_for(now, maneuver->aim, Heed::kStanding)
                                    : drive_toward(now, maneuver->aim);
}

Input Driver::Mind::roam(const Situation& now, Roaming& roaming) {
  recovery.update(now, std::nullopt, settings.may_reset, presses);
  if (now.outline.locomotion == Locomotion::kRotor) return roaming.amend(now, roaming.fly(now));
  const Aim aim = roaming.aim(now);
  intent.waypoint = aim.point;
  const Heed heed = roaming.attacking() ? Heed::kNone : Heed::kStanding;
  const Input input = steer_for(now, aim, heed);
  return shunting.reversing() ? input : roaming.amend(now, input);
}

Input Driver::Mind::travel(const Situation& now, Journey& journey) {
  const bool flies = now.outline.locomotion == Locomotion::kRotor;
  const std::optional<Aim> aim = journey.aim(now);
  intent.waypoint = journey.waypoint();
  if (!aim) {
    const Vec3& velocity = now.own.body.velocity;
    const bool landing = flies && now.own.air_time > 0 && !now.world.level().water_at(now.at);
    const double speed = flies ? length(velocity) : length(now.velocity);
    if (speed < kRestingSpeed && !landing) headway = Headway::kArrived;
    recovery = {};
    return flies ? land_at(now, journey.end()) : hold_still(now);
  }
  recovery.update(now, journey.progress(), settings.may_reset, presses);
  headway = recovery.blocked() ? Headway::kBlocked : Headway::kUnderWay;
  // A racer passes moving vehicles by changing lanes.
  if (!flies) return steer_for(now, *aim, journey.is_race() ? Heed::kStanding : Heed::kAll);
  intent.look_ahead = aim->point;
  intent.planned_speed = aim->speed;
  return fly_toward(now, *aim, kFlyingHeight);
}

Input Driver::Mind::steer_for(const Situation& now, const Aim& target, Heed heed) {
  Aim aim = settings.probes ? feelers.avoid(now, target, heed) : target;
  aim.speed = std::min(aim.speed, speed_limit);
  const std::optional<Input> backing = shunting.steer(now, target, feelers, aim);
  intent.look_ahead = target.point;
  intent.planned_speed = aim.speed;
  intent.reversing = backing.has_value();
  intent.probes = feelers.probes();
  return backing ? *backing : drive_toward(now, aim);
}

Driver::Driver(std::uint64_t seed, std::shared_ptr<const Atlas> atlas,
               const DriverSettings& settings)
    : mind_(std::make_unique<Mind>(Mind{seed, std::move(atlas), settings})) {}

Driver::Driver(Behavior behavior, std::uint64_t seed, std::shared_ptr<const Atlas> atlas)
    : Driver(seed, std::move(atlas)) {
  roam(behavior);
}

Driver::Driver(const Driver& other) : mind_(std::make_unique<Mind>(*other.mind_)) {}
Driver::Driver(Driver&& other) noexcept = default;
Driver::~Driver() = default;

Driver& Driver::operator=(Driver other) noexcept {
  mind_.swap(other.mind_);
  return *this;
}

void Driver::hold() { mind_->take({}); }
void Driver::roam(Behavior behavior) { mind_->take(Roaming(behavior, mind_->seed)); }
void Driver::obey(CustomOrder order) { mind_->take(std::move(order)); }

void Driver::race(std::shared_ptr<const DrivingLine> line, double pace) {
  mind_->take(line ? Order(Journey(std::move(line), pace))
                   : Roaming(Behavior::kCruise, mind_->seed));
}

void Driver::follow(std::span<const Vec2> waypoints, const PathOptions& options) {
  mind_->take(waypoints.empty() ? Order() : Journey(waypoints, options));
  if (waypoints.empty()) mind_->headway = Headway::kArrived;
}

void Driver::limit_speed(double speed) { mind_->speed_limit = speed; }
void Driver::ask_for_reset() { ++mind_->presses.reset; }

Input Driver::drive(const World& world, VehicleId own) {
  mind_->sightings.clear();
  for (const VehicleState& vehicle : world.state().vehicles) mind_->sightings.push_back({&vehicle});
  return drive(world, own, mind_->sightings);
}

Input Driver::drive(const World& world, VehicleId own, std::span<const SeenVehicle> vehicles) {
  const auto seen = std::ranges::find(vehicles, own, [](const auto& one) { return one.state->id; });
  if (seen == vehicles.end()) return {};
  mind_->get_acquainted(world, *seen->state);
  return mind_->drive(Situation(world, *mind_->atlas, mind_->handling, *seen->state, vehicles));
}

std::uint64_t Driver::seed() const { return mind_->seed; }
Headway Driver::headway() const { return mind_->headway; }
const Intent& Driver::intent() const { return mind_->intent; }

std::vector<Vec2> Driver::way_ahead(std::size_t count, double spacing) const {
  const LineFollower* on = nullptr;
  if (const auto* roaming = std::get_if<Roaming>(&mind_->order)) on = roaming->road();
  if (const auto* journey = std::get_if<Journey>(&mind_->order)) on = journey->place();
  std::vector<Vec2> way;
  while (on != nullptr && way.size() < count) {
    const double along = on->along() + spacing * static_cast<double>(way.size());
    way.push_back(on->line().at(along).at);
    if (!on->line().closed() && along >= on->line().length()) break;
  }
  return way;
}

}  // namespace switchback
