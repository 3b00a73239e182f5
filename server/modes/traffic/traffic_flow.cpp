#include "server/modes/traffic/traffic_flow.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/level/compiled_level.h"
#include "common/level/route_floor.h"
#include "proto/state/seat_input.h"
#include "server/authority/authority.h"
#include "server/modes/ai_drivers.h"

namespace switchback {
namespace {

constexpr int kUpdatesPerSecond = 10;
constexpr double kGap = 2;             // m that it leaves to what is ahead
constexpr double kGentleBraking = 2;   // m/s²; it brakes once it needs more
constexpr double kMaxWaitSeconds = 5;  // s of waiting, before a driver takes it around
constexpr double kKnockedOffSeconds = 2;
constexpr double kMaxRejoinSeconds = 60;
constexpr double kBorrowedSeconds = 60;  // for which it waits where a player left it
constexpr double kWreckedSeconds = 20;   // for which a wreck lies there
constexpr double kEndOfLane = 8;         // m

double reach_at(double speed) { return 2 * kGap + square(speed) / (2 * kGentleBraking); }

// From 0 to 1.
double brake_for(const Blocker& blocker, double speed) {
  if (blocker.room <= kGap) return 1;
  const double needed = (square(speed) - square(blocker.speed)) / (2 * (blocker.room - kGap));
  return needed > kGentleBraking ? saturate(needed / kRailBraking) : 0;
}

bool is_in_lane(const VehicleState& vehicle, const RailPoint& point, double offset) {
  const Frame frame = vehicle.body.frame();
  const Vec2 nose = frame.axes.forward.xy();
  const double speed = dot(vehicle.body.velocity.xy(), point.tangent);
  return length(point.to_the_right(offset) - frame.origin.xy()) < 0.6 &&
         dot(nose, point.tangent) > 0.995 * length(nose) && frame.axes.up.z > 0.8 && speed > 1 &&
         std::abs(cross(vehicle.body.velocity.xy(), point.tangent)) < 1 && vehicle.air_time == 0 &&
         !vehicle.chassis_touching && vehicle.tow.tug == kNoVehicle &&
         !(vehicle.condition && vehicle.condition->grapplers > 0);
}

}  // namespace

TrafficFlow::TrafficFlow(Authority& authority, AiDrivers& ai_drivers)
    : authority_(authority), ai_drivers_(ai_drivers) {
  const Level& level = authority.world().level();
  for (const RailTraffic& plan : level.traffic) {
    const Route* route = level.find_route(plan.route);
    if (route == nullptr || !authority.level_model(plan.vehicle)) continue;
    const auto index = static_cast<std::uint8_t>(route - level.routes.data());
    const RailLine* line = authority.world().compiled_level()->rail(index, plan.reverse);
    if (line == nullptr) continue;
    streams_.push_back({plan, {*line, plan.offset}, index});
    for (int i = 0; i < plan.count; ++i)
      cars_.push_back({&streams_.back(), line->length() * i / plan.count});
  }
}

void TrafficFlow::update() {
  const World& world = authority_.world();
  if (cars_.empty() || world.tick() % std::max(1, world.tick_rate() / kUpdatesPerSecond) != 0)
    return;
  const ObstacleIndex obstacles(world);
  for (Car& car : cars_) {
    const VehicleState* vehicle = world.find(car.vehicle);
    vehicle != nullptr ? update_car(car, *vehicle, obstacles) : ask_for_entry(car, obstacles);
  }
  for (const Entry& entry : entries_) enter(*entry.car, entry.at);
  entries_.clear();
}

void TrafficFlow::update_car(Car& car, const VehicleState& vehicle,
                             const ObstacleIndex& obstacles) {
  if (authority_.player_drives(car.vehicle)) return begin(car, Phase::kBorrowed);
  if (vehicle.is_wrecked() && car.phase != Phase::kWrecked && car.phase != Phase::kEntering) {
    ai_drivers_.detach(car.vehicle);
    authority_.park(car.vehicle);
    begin(car, Phase::kWrecked);
  }
  switch (car.phase) {
    case Phase::kWrecked:
      if (seconds_in_phase(car) >= kWreckedSeconds) begin(car, Phase::kEntering);
      return;
    case Phase::kOnRail:
      if (vehicle.rail) return watch_the_road(car, vehicle, obstacles);
      authority_.drive(car.vehicle,
                       with_hold_brakes(vehicle.controls));  // its driver is still aboard
      return begin(car, Phase::kKnockedOff);
    case Phase::kKnockedOff:
      if (seconds_in_phase(car) >= kKnockedOffSeconds) begin(car, Phase::kRejoining);
      return;
    case Phase::kRejoining:
      return rejoin(car, vehicle, obstacles);
    case Phase::kEntering:
      return ask_for_entry(car, obstacles);
    case Phase::kBorrowed:
      if (length(vehicle.body.velocity) > 1) return begin(car, Phase::kBorrowed);
      if (seconds_in_phase(car) >= kBorrowedSeconds) begin(car, Phase::kRejoining);
      return;
  }
}

void TrafficFlow::watch_the_road(Car& car, const VehicleState& vehicle,
                                 const ObstacleIndex& obstacles) {
  const Lane& lane = car.stream->lane;
  const double speed = length(vehicle.body.velocity.xy());
  car.along = lane.line.nearest(vehicle.body.position.xy(), vehicle.rail->segment).along;
  const auto blocker = obstacles.ahead_of(vehicle, lane, car.along, reach_at(speed));
  const auto in_same_queue = [&](const VehicleState& other) {
    return other.rail &&
           dot(other.body.frame().axes.forward, vehicle.body.frame().axes.forward) > 0.7;
  };
  const bool stuck = blocker && speed < 1 && length(blocker->vehicle->body.velocity) < 1 &&
                     !in_same_queue(*blocker->vehicle);
  if (!stuck) begin(car, Phase::kOnRail);
  if (seconds_in_phase(car) >= kMaxWaitSeconds) return begin(car, Phase::kRejoining);

  Input input = released(vehicle.controls);
  input.brake = blocker ? static_cast<float>(brake_for(*blocker, speed)) : 0;
  input = quantized(input);
  if (input.brake != vehicle.controls.brake) authority_.drive(car.vehicle, input);
}

void TrafficFlow::rejoin(Car& car, const VehicleState& vehicle, const ObstacleIndex& obstacles) {
  const Lane& lane = car.stream->lane;
  const Driver* driver = ai_drivers_.find(car.vehicle);
  const Vec2 place = vehicle.body.position.xy();
  const RailPoint point = driver == nullptr
                              ? lane.line.nearest(under(vehicle.body.position))
                              : lane.line.nearest(place, lane.line.at(car.along).segment);
  const bool at_end = !lane.line.closed() && point.along > lane.line.length() - kEndOfLane;
  car.along = at_end ? 0 : point.along;
  if (at_end || seconds_in_phase(car) > kMaxRejoinSeconds) return begin(car, Phase::kEntering);
  if (is_in_lane(vehicle, point, lane.offset) &&
      !obstacles.ahead_of(vehicle, lane, point.along, reach_at(car.stream->plan.speed))) {
    put_on_rail(car, point);
  } else if (driver == nullptr || driver->status() != OrderStatus::kUnderWay) {
    send_driver(car, vehicle);
  }
}

// Along the next 300 m of the lane, from a point far enough on to merge gently.
void TrafficFlow::send_driver(Car& car, const VehicleState& vehicle) {
  Driver* driver = ai_drivers_.attach(vehicle.id);
  if (driver == nullptr) return;
  const Lane& lane = car.stream->lane;
  std::vector<Vec2> path;
  for (int ahead = 15; ahead <= 300; ahead += 3) {
    path.push_back(lane.line.at(car.along + ahead).to_the_right(lane.offset));
    if (!lane.line.closed() && car.along + ahead >= lane.line.length()) break;
    if (ahead > 0.75 * lane.line.length()) break;
  }
  driver->follow(path, {.top_speed = car.stream->plan.speed, .leeway = 0.3});
}

void TrafficFlow::ask_for_entry(Car& car, const ObstacleIndex& obstacles) {
  const Lane& lane = car.stream->lane;
  const ModelId model = authority_.level_model(car.stream->plan.vehicle).value_or(ModelId{});
  const double radius = authority_.world().spec(model).radius;
  const RailPoint point = lane.line.at(car.along);
  const auto place_of = [](const Car& each, const RailPoint& at) {
    return at.to_the_right(each.stream->lane.offset);
  };
  // Those that enter together are not in the index yet. Neighbors in a stream are spaced already.
  const bool crowded = std::ranges::any_of(entries_, [&](const Entry& entry) {
    const bool spaced = entry.car->stream == car.stream && car.vehicle == kNoVehicle;
    return !spaced && length(place_of(*entry.car, entry.at) - place_of(car, point)) < 4 * radius;
  });
  if (!crowded && obstacles.is_clear(place_of(car, point), radius, car.vehicle)) {
    entries_.push_back({&car, point});
  } else {
    car.along = std::fmod(car.along + radius, lane.line.length());
  }
}

// At rest, so that it surprises nobody.
void TrafficFlow::enter(Car& car, const RailPoint& at) {
  const Lane& lane = car.stream->lane;
  const Placement placement{on_floor(at.to_the_right(lane.offset), lane.line.height_at(at)),
                            trig::atan2(at.tangent.y, at.tangent.x)};
  if (const VehicleState* vehicle = authority_.world().find(car.vehicle)) {
    if (vehicle->condition) authority_.apply(Repair{car.vehicle});
    authority_.apply(Respawn{car.vehicle, placement});
  } else if (const auto model = authority_.level_model(car.stream->plan.vehicle)) {
    car.vehicle = authority_.spawn(*model, placement);
  }
  put_on_rail(car, at);
}

void TrafficFlow::put_on_rail(Car& car, const RailPoint& at) {
  const RailTraffic& plan = car.stream->plan;
  ai_drivers_.detach(car.vehicle);
  authority_.drive(car.vehicle, released(authority_.world().find(car.vehicle)->controls));
  // In the wire's own steps, so that clients predict from the very same figures.
  const auto in_steps = [](double value, double step) {
    return static_cast<float>(std::round(value / step) * step);
  };
  authority_.apply(PutOnRail{car.vehicle,
                             {car.stream->route, plan.reverse, at.segment,
                              in_steps(plan.speed, 1.0 / 8), in_steps(plan.offset, 1.0 / 16)}});
  begin(car, Phase::kOnRail);
}

void TrafficFlow::begin(Car& car, Phase phase) const {
  car.phase = phase;
  car.since = authority_.world().tick();
}

double TrafficFlow::seconds_in_phase(const Car& car) const {
  const World& world = authority_.world();
  return static_cast<double>(world.tick() - car.since) * world.tick_seconds();
}

}  // namespace switchback
