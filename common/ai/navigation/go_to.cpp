#include "common/ai/navigation/go_to.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/ai/planar_geometry.h"

namespace switchback {
namespace {

// Meters.
constexpr double kMaxDeviation = 10;  // from its way, beyond its own size
constexpr double kWideStartRadius = 25;
constexpr double kObstacleMargin = 0.7;
constexpr double kBlockedSpotRadius = 2.5;
constexpr double kProgress = 15;
constexpr double kNarrowSpotAhead = 35;
constexpr double kNarrowSpotBehind = 8;
constexpr double kMinStopRoom = 1.2;  // that a driver needs around the end of its path

constexpr double kProgressTimeout = 60;  // s, for a driver that never reports being blocked
constexpr double kNarrowSpotSpeed = 5;   // m/s
constexpr double kHoverSpeed = 0.5;      // m/s
constexpr int kMaxFailedAttempts = 8;
constexpr int kMaxReplans = 40;  // for one that shuttles between two blocked ways
constexpr std::size_t kMaxObstacles = 64;
constexpr int kBearings = 12;  // in which it looks around a landing site

// The nearest of the vehicles that stand still. The driver's probes deal with those that move.
std::vector<Obstacle> standing_vehicles(const World& world, const VehicleState& own, double margin,
                                        Vec2 near) {
  std::vector<Obstacle> found;
  for (const VehicleState& other : world.state().vehicles) {
    if (other.id == own.id || other.tow.tug == own.id || length(other.body.velocity) > 1) continue;
    const Vec2 half = world.spec(other.model).chassis.half_size().xy();
    found.push_back({other.body.position.xy(), length(half) + margin});
  }
  std::ranges::stable_sort(found, {}, [&](const Obstacle& one) { return length(one.at - near); });
  found.resize(std::min(found.size(), kMaxObstacles));
  return found;
}

Reason failure_of(PathStatus status, MovementDomain domain, double within) {
  using enum ErrorCode;
  const bool afloat = domain == MovementDomain::kWater;
  switch (status) {
    case PathStatus::kNoGroundAtStart:
      return afloat ? kNoWaterAtStart : kNoGroundAtStart;
    case PathStatus::kNoGroundAtGoal:
      return {afloat ? kNoWaterAtGoal : kNoGroundAtGoal, {fmt::format("{:.3g}", within)}};
    case PathStatus::kTooFar:
      return kPathTooLong;
    default:
      return afloat ? kNoWaterPath : kNoGroundPath;
  }
}

// Ends a line where it first comes within a distance of a point.
void cut_short(std::vector<Vec2>& line, Vec2 goal, double gap) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (distance_to_segment(goal, line[i - 1], line[i]) >= gap) continue;
    const Vec2 leg = line[i] - line[i - 1];
    const Vec2 way = leg * (1 / std::max(length(leg), 1e-9));
    const Vec2 to_goal = goal - line[i - 1];
    const double half_chord = std::sqrt(std::max(square(gap) - square(cross(way, to_goal)), 0.0));
    line[i] = line[i - 1] + way * std::max(dot(way, to_goal) - half_chord, 0.0);
    line.resize(i + 1);
  }
}

bool is_level(const World& world, Vec2 at, double size) {
  constexpr double kMaxGrade = 0.2;
  const auto height = [&](Vec2 place) {
    const double ground = world.ground_height(place).value_or(-2 * kMaxLevelHeight);
    return std::max(ground, world.level().water_height_at(place).value_or(ground));
  };
  const double middle = height(at);
  for (int i = 0; i < kBearings; ++i) {
    if (std::abs(height(at + direction_of(2 * kPi * i / kBearings) * size) - middle) >
        kMaxGrade * size)
      return false;
  }
  return world.level().terrain.covers(at);
}

// The nearest place that is level for `size` around and free, at most `range` from a point. Open
// water counts, since an aircraft hovers just over it.
std::optional<Vec2> find_landing_site(const World& world, Vec2 near, double range, double size,
                                      std::span<const Obstacle> obstacles) {
  constexpr int kRings = 6;
  for (int ring = 0; ring <= kRings; ++ring) {
    for (int i = 0; i < (ring == 0 ? 1 : kBearings); ++i) {
      const Vec2 at = near + direction_of(2 * kPi * i / kBearings) * (range * ring / kRings);
      const auto holds = [&](const Obstacle& one) { return length(one.at - at) < one.radius; };
      if (std::ranges::none_of(obstacles, holds) && is_level(world, at, size)) return at;
    }
  }
  return std::nullopt;
}

}  // namespace

GoTo::GoTo(Navigation& navigation, Driver driver, const Destination& destination)
    : navigation_(&navigation), driver_(std::move(driver)) {
  driver_.hold();
  redirect(destination);
}

void GoTo::redirect(const Destination& destination) {
  destination_ = destination;
  if (stage_ != Stage::kUnderWay) stage_ = Stage::kPlanning;
  failure_ = {};
  needs_plan_ = true;
  widens_start_ = false;
  blocked_spots_.clear();
  failed_attempts_ = 0;
  replans_ = 0;
}

void GoTo::halt() {
  fail({});
  stage_ = Stage::kArrived;
}

Input GoTo::drive(const World& world, VehicleId own) {
  const VehicleState* vehicle = world.find(own);
  if (vehicle == nullptr) {
    fail(ErrorCode::kVehicleGone);
    return {};
  }
  if (stage_ == Stage::kUnderWay && !needs_plan_ && !search_)
    monitor_progress(*vehicle, world.tick_seconds());
  if (std::exchange(needs_plan_, false)) start_planning(world, *vehicle);
  if (search_) {
    if (const auto path = navigation_->advance(*search_, world)) accept_path(*path, *vehicle);
  }
  return driver_.drive(world, own);
}

void GoTo::start_planning(const World& world, const VehicleState& vehicle) {
  const VehicleSpec& spec = world.spec(vehicle.model);
  const std::optional<NavAgent> agent = nav_agent_of(world.params(vehicle.model), spec);
  if (!agent) return fail(ErrorCode::kVehicleImmobile);
  if (!world.level().terrain.covers(destination_.at)) return fail(ErrorCode::kGoalOutsideLevel);
  agent_ = *agent;
  const bool afloat = spec.domain == MovementDomain::kWater;
  within_ = std::max(destination_.within, (afloat ? 2 : 1) * spec.radius);
  const double stop_room = afloat ? spec.radius : kMinStopRoom;
  respawns_ = vehicle.respawns;
  const Vec3 from = vehicle.body.position - kUp * spec.rest_height;
  if (agent_.domain == MovementDomain::kAir) return plan_flight(world, vehicle);

  PathQuery query{
      .from = from,
      .to = destination_.at,
      .height = destination_.height ? destination_.height : world.ground_height(destination_.at),
      .within = within_ - stop_room,
      .start_radius = widens_start_ ? kWideStartRadius : 0,
      .obstacles = standing_vehicles(world, vehicle, agent_.radius + kObstacleMargin, from.xy())};
  query.obstacles.insert(query.obstacles.end(), blocked_spots_.begin(), blocked_spots_.end());
  search_.emplace(navigation_->mesh_for(agent_), std::move(query));
}

void GoTo::plan_flight(const World& world, const VehicleState& vehicle) {
  const double size = world.spec(vehicle.model).radius;
  std::vector<Obstacle> taken = standing_vehicles(world, vehicle, size, destination_.at);
  taken.push_back({destination_.at, destination_.stop_short});
  const std::optional<Vec2> landing =
      find_landing_site(world, destination_.at, within_ - kMinStopRoom, size, taken);
  hovers_ = !landing;
  start_following({vehicle.body.position.xy(), landing.value_or(destination_.at)});
}

void GoTo::accept_path(const Path& path, const VehicleState& vehicle) {
  search_.reset();
  // There was a way before, so it may only have slid onto a ledge.
  if (path.status == PathStatus::kDisconnected && failed_attempts_ > 0 && !widens_start_) {
    widens_start_ = needs_plan_ = true;
    return;
  }
  widens_start_ = false;
  if (path.status != PathStatus::kFound)
    return fail(failure_of(path.status, agent_.domain, within_));
  std::vector<Vec2> line{vehicle.body.position.xy()};
  // It may have driven on while it planned.
  std::size_t next = 0;
  double least = agent_.radius + 3;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    const double off = distance_to_segment(line[0], path.points[i - 1].xy(), path.points[i].xy());
    if (off < least) {
      least = off;
      next = i;
    } else if (next > 0) {
      break;
    }
  }
  for (; next < path.points.size(); ++next) line.push_back(path.points[next].xy());
  narrow_spots_ = path.narrow_spots;
  cut_short(line, destination_.at, destination_.stop_short);
  start_following(std::move(line));
}

void GoTo::start_following(std::vector<Vec2> waypoints) {
  waypoints_ = std::move(waypoints);
  leg_ = 0;
  min_left_ = left_at_progress_ = distance_left(waypoints_.front());
  idle_time_ = 0;
  stage_ = Stage::kUnderWay;
  slowed_ = nears_narrow_spot(left_at_progress_);
  send_path_to_driver();
}

bool GoTo::nears_narrow_spot(double left) const {
  const auto next = std::ranges::lower_bound(narrow_spots_, left - kNarrowSpotAhead);
  return next != narrow_spots_.end() && *next < left + kNarrowSpotBehind;
}

void GoTo::send_path_to_driver() {
  const double room = within_ - length(waypoints_.back() - destination_.at);
  PathOptions options{.top_speed = destination_.top_speed, .arrive_within = std::max(room, 1.0)};
  if (slowed_) {
    options.top_speed = std::min(options.top_speed, kNarrowSpotSpeed);
    options.leeway /= 2;
  }
  driver_.follow(std::span(waypoints_).subspan(leg_ + 1), options);
}

double GoTo::distance_to_leg(std::size_t leg, Vec2 at) const {
  return distance_to_segment(at, waypoints_[leg], waypoints_[leg + 1]);
}

double GoTo::distance_left(Vec2 at) const {
  double left = length(waypoints_[leg_ + 1] - at);
  for (std::size_t i = leg_ + 2; i < waypoints_.size(); ++i) {
    left += length(waypoints_[i] - waypoints_[i - 1]);
  }
  return left;
}

void GoTo::monitor_progress(const VehicleState& vehicle, double step) {
  const Vec2 at = vehicle.body.position.xy();
  const double max_deviation = kMaxDeviation + 2 * agent_.radius;
  for (std::size_t leg = leg_ + 1; leg + 1 < waypoints_.size() && leg < leg_ + 8; ++leg) {
    if (distance_to_leg(leg, at) < std::min(distance_to_leg(leg_, at), max_deviation)) leg_ = leg;
  }
  idle_time_ += step;
  const double left = distance_left(at);
  if (left < left_at_progress_ - kProgress) {
    left_at_progress_ = left;
    failed_attempts_ = 0;
    idle_time_ = 0;
  }
  const bool blocked = driver_.status() == OrderStatus::kBlocked || idle_time_ > kProgressTimeout;
  const bool stopped = blocked || driver_.status() == OrderStatus::kArrived;
  // Being held up at the goal is as near as it will get.
  const bool hovering = hovers_ && length(vehicle.body.velocity.xy()) < kHoverSpeed;
  if ((stopped || hovering) && length(at - destination_.at) <= within_) {
    if (blocked || hovering) driver_.hold();
    stage_ = Stage::kArrived;
    return;
  }
  const bool lost = agent_.domain != MovementDomain::kAir &&
                    (distance_to_leg(leg_, at) > max_deviation || vehicle.respawns != respawns_);
  if (!stopped && !lost) {
    // Going by the best that it has done keeps a vehicle that is reversing from changing its mind.
    min_left_ = std::min(min_left_, left);
    if (slowed_ == nears_narrow_spot(min_left_)) return;
    slowed_ = !slowed_;
    send_path_to_driver();
    return;
  }

  if (++failed_attempts_ > kMaxFailedAttempts || ++replans_ > kMaxReplans) {
    return fail({ErrorCode::kVehicleStuck, {fmt::format("{:.0f},{:.0f}", at.x, at.y)}});
  }
  if (blocked) {
    const Vec2 ahead = waypoints_[leg_ + 1] - at;
    const double radius = kBlockedSpotRadius + agent_.radius;
    blocked_spots_.push_back({at + ahead * ((radius + 1) / std::max(length(ahead), 1e-9)), radius});
  }
  needs_plan_ = true;
}

void GoTo::fail(Reason reason) {
  stage_ = Stage::kFailed;
  failure_ = std::move(reason);
  needs_plan_ = false;
  search_.reset();
  driver_.hold();
}

}  // namespace switchback
