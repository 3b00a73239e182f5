#include "server/modes/salvage/salvage_round.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/ai/planar_geometry.h"

namespace switchback {
namespace {

constexpr double kSafeAroundHome = 15;      // m
constexpr double kDrawRange = 300;          // m
constexpr std::size_t kMaxDrawnPosts = 12;  // the best
constexpr int kArcPoints = 20;

AiDebugLine cone_of(const World& world, const VehicleState& patrol, double range,
                    double half_angle) {
  const Frame frame{patrol.body.position,
                    basis_of(from_roll_pitch_yaw(0, 0, heading(patrol.body.orientation)))};
  AiDebugLine line{AiDebugLineKind::kSight, patrol.id, {{}}};
  for (int i = 0; i <= kArcPoints; ++i) {
    const Vec2 out = turned({range, 0}, half_angle * (2.0 * i / kArcPoints - 1));
    const std::optional<double> ground =
        world.ground_height(frame.to_world({out.x, out.y, 0}).xy());
    line.points.push_back(debug_point({out.x, out.y, ground ? *ground + 1 - frame.origin.z : 0}));
  }
  line.points.emplace_back();
  return line;
}

}  // namespace

SalvageRound::SalvageRound(const ModeContext& context, const SalvagePlan& plan, TacticalMap& map,
                           Difficulty difficulty, std::uint64_t seed)
    : context_(context),
      authority_(context.authority),
      world_(context.world),
      plan_(plan),
      cargo_(authority_, plan_),
      revival_(authority_),
      squad_(map, difficulty, seed),
      team_(context, plan, map, cargo_, revival_, ~seed) {
  Random random(seed + 1);
  for (const PatrolRoute& route : plan_.patrols) spawn_patrol(route, random);
}

// Anywhere on its route, so that no two rounds are alike.
void SalvageRound::spawn_patrol(const PatrolRoute& route, Random& random) {
  PatrolRoute own = route;
  std::ranges::rotate(own.points, own.points.begin() +
                                      static_cast<std::ptrdiff_t>(random.below(own.points.size())));
  const Vec2 leg = own.points[1] - own.points[0];
  const VehicleId id = authority_.spawn(
      *authority_.level_model(route.vehicle),
      Placement{own.points[0] + leg * random.between(0, 0.8), std::atan2(leg.y, leg.x)});
  patrol_vehicles_.push_back(id);
  authority_.park(id);
  authority_.list_driver(id, fmt::format("Patrol {}", patrol_vehicles_.size()));
  squad_.add(id, own);
}

int SalvageRound::update(const CrewRoster& roster) {
  const int deliveries = cargo_.update(roster);
  context_.report.events["revive"] += static_cast<std::uint64_t>(revival_.update(roster.crew));
  for (const VehicleId id : patrol_vehicles_) {
    if (!is_patrol(id) || !authority_.player_drives(id)) continue;
    squad_.remove(id);
    authority_.list_driver(id, "");
  }
  squad_.update(intruders(roster),
                [&](VehicleId id, const Input& input) { authority_.drive(id, input); });
  for (const RadioCall& call : squad_.calls()) say_on_radio(context_, call);
  team_.update(roster, threats());
  return deliveries;
}

// Until they attack, patrols look only for players and captains, so that no teammate gives a player
// away.
std::vector<const VehicleState*> SalvageRound::intruders(const CrewRoster& roster) const {
  const bool attacks =
      std::ranges::count(squad_.patrols(), PatrolTask::kAttacking, &Patrol::task) > 0;
  std::vector<const VehicleState*> found;
  for (const VehicleId id : roster.crew) {
    if (!attacks && roster.teammates.contains(id) && std::ranges::count(team_.captains(), id) == 0)
      continue;
    const VehicleState* vehicle = find_running(world_, id);
    if (vehicle == nullptr) continue;
    if (plan_.home.depth_at(place_of(*vehicle)) < -kSafeAroundHome) found.push_back(vehicle);
  }
  return found;
}

std::vector<Threat> SalvageRound::threats() const {
  std::vector<Threat> found;
  for (const Patrol& patrol : squad_.patrols()) {
    const VehicleState* vehicle = find_running(world_, patrol.vehicle());
    if (vehicle == nullptr) continue;
    found.push_back(
        {vehicle->id, patrol.suspicion().alertness(), patrol.sight(squad_.state()).range});
  }
  return found;
}

std::vector<VehicleId> SalvageRound::clear() {
  cargo_.clear();
  revival_.clear();
  for (const VehicleId id : patrol_vehicles_) {
    authority_.list_driver(id, "");
    authority_.park(id);
  }
  return patrol_vehicles_;
}

bool SalvageRound::is_patrol(VehicleId vehicle) const {
  return std::ranges::count(squad_.patrols(), vehicle, &Patrol::vehicle) > 0;
}

std::ptrdiff_t SalvageRound::patrol_number(VehicleId vehicle) const {
  return std::ranges::find(patrol_vehicles_, vehicle) - patrol_vehicles_.begin() + 1;
}

void SalvageRound::draw_debug(const Vec3& eye, AiDebugDraw& drawing) const {
  const auto shown = [&](VehicleId id) {
    const VehicleState* vehicle = find_running(world_, id);
    return vehicle && distance(vehicle->body.position, eye) < kDrawRange ? vehicle : nullptr;
  };
  for (const Patrol& patrol : squad_.patrols()) {
    const VehicleState* vehicle = shown(patrol.vehicle());
    if (vehicle == nullptr) continue;
    const Sight sight = patrol.sight(squad_.state());
    for (const double range : {sight.range, sight.grass_range})
      drawing.lines.push_back(cone_of(world_, *vehicle, range, sight.half_angle));
  }
  team_.for_each([&](VehicleId id, const Teammate& mate) {
    const std::span<const RatedPost> posts = mate.posts();
    for (std::size_t i = 0; shown(id) != nullptr && i < std::min(posts.size(), kMaxDrawnPosts); ++i)
      drawing.posts.push_back(
          {debug_point(posts[i].post.at), static_cast<float>(posts[i].rating), i == 0});
  });
}

}  // namespace switchback
