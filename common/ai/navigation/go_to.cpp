#include "common/ai/navigation/go_to.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/ai/navigation/landing.h"
#include "common/ai/navigation/legs.h"

namespace switchback {
namespace {

// Meters.
constexpr double kLostAt = 10;  // from its way, beyond its own size
constexpr double kScramble = 25;
constexpr double kElbowRoom = 0.7;
constexpr double kSnagRadius = 2.5;
constexpr double kProgress = 15;
constexpr double kNarrowsAhead = 35;
constexpr double kNarrowsBehind = 8;
constexpr double kLeastStopRoom = 1.2;  // that a driver needs around the end of its path

constexpr double kPatience = 60;     // s without progress, for a driver that never feels blocked
constexpr double kCarefulSpeed = 5;  // m/s
constexpr double kHoverSpeed = 0.5;  // m/s
constexpr int kMostSetbacks = 8;
constexpr int kMostReplans = 40;  // for one that shuttles between two blocked ways
constexpr std::size_t kMostObstacles = 64;

// The nearest of the vehicles that stand still. The driver's probes deal with those that move.
std::vector<Obstacle> standing_vehicles(const World& world, const VehicleState& own, double margin,
                                        Vec2 near) {
  std::vector<Obstacle> found;
  for (const VehicleState& other : world.state().vehicles) {
    if (other.id == own.id || other.tow.tug == own.id || length(other.body.velocity) > 1) continue;
    const Vec2 half = world.outline(other.model).chassis.half_size().xy();
    found.push_back({other.body.position.xy(), length(half) + margin});
  }
  std::ranges::stable_sort(found, {}, [&](const Obstacle& one) { return length(one.at - near); });
  found.resize(std::min(found.size(), kMostObstacles));
  return found;
}

std::string explain(PathVerdict verdict, Habitat habitat, double within) {
  const bool afloat = habitat == Habitat::kWater;
  const char* ground = afloat ? "water deep and wide enough for it" : "ground that it can drive on";
  switch (verdict) {
    case PathVerdict::kNoGroundAtStart:
      return fmt::format("the vehicle is far from any {}", ground);
    case PathVerdict::kNoGroundAtGoal:
      return fmt::format("within {:.3g} m of the goal, the vehicle has no {}", within, ground);
    case PathVerdict::kTooFar:
      return "the way there is too long or too winding to plan; try a nearer goal";
    default:
      return afloat ? "every way there is too shallow or too narrow for the vehicle"
                    : "every way there is too steep, too narrow or too deep for the vehicle";
  }
}

// Ends a line where it first comes within a distance of a point.
void cut_short(std::vector<Vec2>& line, Vec2 goal, double gap) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (distance_to_leg(goal, line[i - 1], line[i]) >= gap) continue;
    const Vec2 leg = line[i] - line[i - 1];
    const Vec2 way = leg * (1 / std::max(length(leg), 1e-9));
    const Vec2 to_goal = goal - line[i - 1];
    const double half_chord = std::sqrt(std::max(square(gap) - square(cross(way, to_goal)), 0.0));
    line[i] = line[i - 1] + way * std::max(dot(way, to_goal) - half_chord, 0.0);
    line.resize(i + 1);
  }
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
  failure_.clear();
  needs_plan_ = true;
  scrambling_ = false;
  snags_.clear();
  setbacks_ = 0;
  replans_ = 0;
}

void GoTo::halt() {
  fail("");
  stage_ = Stage::kArrived;
}

Input GoTo::drive(const World& world, VehicleId own) {
  const VehicleState* vehicle = world.find(own);
  if (vehicle == nullptr) {
    fail("the vehicle is gone");
    return {};
  }
  if (stage_ == Stage::kUnderWay && !needs_plan_ && !search_) watch(*vehicle, world.tick_seconds());
  if (std::exchange(needs_plan_, false)) start_planning(world, *vehicle);
  if (search_) {
    if (const auto path = navigation_->advance(*search_, world)) take_plan(*path, *vehicle);
  }
  return driver_.drive(world, own);
}

void GoTo::start_planning(const World& world, const VehicleState& vehicle) {
  const Outline& outline = world.outline(vehicle.model);
  const std::optional<Mobility> mobility = mobility_of(world.params(vehicle.model), outline);
  if (!mobility) return fail("the vehicle cannot move by itself");
  if (!world.level().terrain.covers(destination_.at)) return fail("the goal is outside the level");
  mobility_ = *mobility;
  const bool afloat = outline.habitat == Habitat::kWater;
  within_ = std::max(destination_.within, (afloat ? 2 : 1) * outline.radius);
  const double stop_room = afloat ? outline.radius : kLeastStopRoom;
  respawns_ = vehicle.respawns;
  const Vec3 from = vehicle.body.position - kUp * outline.rest_height;
  if (mobility_.habitat == Habitat::kAir) return take_off(world, vehicle);

  PathQuery query{
      .from = from,
      .to = destination_.at,
      .height = destination_.height ? destination_.height : world.ground_height(destination_.at),
      .within = within_ - stop_room,
      .scramble = scrambling_ ? kScramble : 0,
      .obstacles = standing_vehicles(world, vehicle, mobility_.radius + kElbowRoom, from.xy())};
  query.obstacles.insert(query.obstacles.end(), snags_.begin(), snags_.end());
  search_.emplace(navigation_->mesh_for(mobility_), std::move(query));
}

void GoTo::take_off(const World& world, const VehicleState& vehicle) {
  const double size = world.outline(vehicle.model).radius;
  std::vector<Obstacle> taken = standing_vehicles(world, vehicle, size, destination_.at);
  taken.push_back({destination_.at, destination_.stop_short});
  const std::optional<Vec2> landing =
      find_landing(world, destination_.at, within_ - kLeastStopRoom, size, taken);
  hovers_ = !landing;
  set_off({vehicle.body.position.xy(), landing.value_or(destination_.at)});
}

void GoTo::take_plan(const Path& path, const VehicleState& vehicle) {
  search_.reset();
  // There was a way before, so it may only have slid onto a ledge.
  if (path.verdict == PathVerdict::kCutOff && setbacks_ > 0 && !scrambling_) {
    scrambling_ = needs_plan_ = true;
    return;
  }
  scrambling_ = false;
  if (path.verdict != PathVerdict::kFound) {
    return fail(explain(path.verdict, mobility_.habitat, within_));
  }
  std::vector<Vec2> line{vehicle.body.position.xy()};
  // It may have driven on while it planned.
  std::size_t next = 0;
  double least = mobility_.radius + 3;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    const double off = distance_to_leg(line[0], path.points[i - 1].xy(), path.points[i].xy());
    if (off < least) {
      least = off;
      next = i;
    } else if (next > 0) {
      break;
    }
  }
  for (; next < path.points.size(); ++next) line.push_back(path.points[next].xy());
  narrows_ = path.narrows;
  cut_short(line, destination_.at, destination_.stop_short);
  set_off(std::move(line));
}

void GoTo::set_off(std::vector<Vec2> waypoints) {
  waypoints_ = std::move(waypoints);
  leg_ = 0;
  least_left_ = mark_ = way_left(waypoints_.front());
  idle_time_ = 0;
  stage_ = Stage::kUnderWay;
  careful_ = nears_narrows(mark_);
  instruct_driver();
}

bool GoTo::nears_narrows(double left) const {
  const auto next = std::ranges::lower_bound(narrows_, left - kNarrowsAhead);
  return next != narrows_.end() && *next < left + kNarrowsBehind;
}

void GoTo::instruct_driver() {
  const double room = within_ - length(waypoints_.back() - destination_.at);
  PathOptions options{.top_speed = destination_.top_speed, .arrive_within = std::max(room, 1.0)};
  if (careful_) {
    options.top_speed = std::min(options.top_speed, kCarefulSpeed);
    options.leeway /= 2;
  }
  driver_.follow(std::span(waypoints_).subspan(leg_ + 1), options);
}

double GoTo::off_leg(std::size_t leg, Vec2 at) const {
  return distance_to_leg(at, waypoints_[leg], waypoints_[leg + 1]);
}

double GoTo::way_left(Vec2 at) const {
  double left = length(waypoints_[leg_ + 1] - at);
  for (std::size_t i = leg_ + 2; i < waypoints_.size(); ++i) {
    left += length(waypoints_[i] - waypoints_[i - 1]);
  }
  return left;
}

void GoTo::watch(const VehicleState& vehicle, double step) {
  const Vec2 at = vehicle.body.position.xy();
  const double leash = kLostAt + 2 * mobility_.radius;
  for (std::size_t leg = leg_ + 1; leg + 1 < waypoints_.size() && leg < leg_ + 8; ++leg) {
    if (off_leg(leg, at) < std::min(off_leg(leg_, at), leash)) leg_ = leg;
  }
  idle_time_ += step;
  const double left = way_left(at);
  if (left < mark_ - kProgress) {
    mark_ = left;
    setbacks_ = 0;
    idle_time_ = 0;
  }
  const bool blocked = driver_.headway() == Headway::kBlocked || idle_time_ > kPatience;
  const bool stopped = blocked || driver_.headway() == Headway::kArrived;
  // Being held up at the goal is as near as it will get.
  const bool hovering = hovers_ && length(vehicle.body.velocity.xy()) < kHoverSpeed;
  if ((stopped || hovering) && length(at - destination_.at) <= within_) {
    if (blocked || hovering) driver_.hold();
    stage_ = Stage::kArrived;
    return;
  }
  const bool lost = mobility_.habitat != Habitat::kAir &&
                    (off_leg(leg_, at) > leash || vehicle.respawns != respawns_);
  if (!stopped && !lost) {
    // Going by the best that it has done keeps a vehicle that shunts from changing its mind.
    least_left_ = std::min(least_left_, left);
    if (careful_ == nears_narrows(least_left_)) return;
    careful_ = !careful_;
    instruct_driver();
    return;
  }

  if (++setbacks_ > kMostSetbacks || ++replans_ > kMostReplans) {
    return fail(fmt::format("the vehicle is stuck at {:.0f},{:.0f}", at.x, at.y));
  }
  if (blocked) {
    const Vec2 ahead = waypoints_[leg_ + 1] - at;
    const double radius = kSnagRadius + mobility_.radius;
    snags_.push_back({at + ahead * ((radius + 1) / std::max(length(ahead), 1e-9)), radius});
  }
  needs_plan_ = true;
}

void GoTo::fail(std::string reason) {
  stage_ = Stage::kFailed;
  failure_ = std::move(reason);
  needs_plan_ = false;
  search_.reset();
  driver_.hold();
}

}  // namespace switchback
