#include "client/desktop/stage.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "client/desktop/scene/gates.h"
#include "client/desktop/ui/hud.h"
#include "client/desktop/ui/race_hud.h"

namespace switchback::desktop {
namespace {

constexpr double kInterruption = 1;  // seconds of silence that are worth a word
constexpr double kSightRange = 150;  // m along the barrel, where the sight is drawn

// What the camera stays above: terrain, water, and solids, but not one that the vehicle is under.
double floor_at(const World& world, Vec2 at, double ceiling) {
  const Level& level = world.level();
  double floor = level.terrain.height_at(at);
  for (const std::optional<double> top : {world.ground_height(at), level.water_height_at(at)}) {
    if (top && *top < ceiling) floor = std::max(floor, *top);
  }
  return floor;
}

// The vehicle must have a turret.
Pose barrel_in_world(const VehicleParams& params, const PosedVehicle& vehicle) {
  const Pose barrel = barrel_pose(params, vehicle.joints.turret_yaw, vehicle.joints.turret_pitch);
  return {vehicle.pose().frame().to_world(barrel.position),
          vehicle.state.body.orientation * barrel.orientation};
}

// For a spectator with nobody to watch.
View overlooking_spawn(const Level& level) {
  const Vec2 at = level.spawns.empty() ? Vec2{} : level.spawns.front().at;
  const Vec2 from = at - Vec2{40, 30};
  const double ground = level.terrain.height_at(at);
  return {.eye = looking_at({from.x, from.y, std::max(ground, level.terrain.height_at(from)) + 15},
                            {at.x, at.y, ground})};
}

bool holds_races(const Replica& replica) { return replica.race().status.phase != RacePhase::kNone; }

RaceMoment race_moment(const Session& session) {
  const Replica& replica = session.replica();
  const RaceView& race = replica.race();
  const auto seconds_since = [&](Tick tick) {
    return static_cast<double>(replica.tick() - tick) * replica.world()->tick_seconds();
  };
  return {race, race.find(session.subject()), session.post().drives(),
          seconds_since(race.status.start), std::max(0.0, -seconds_since(race.status.end))};
}

}  // namespace

Scene Stage::compose(const Session& session, const Input& input, double now, double aspect) {
  const Replica& replica = session.replica();
  const FrameTime time{replica.fraction(), session.ended() ? 0 : now - last_time_.value_or(now)};
  last_time_ = now;
  view_.aspect = aspect;
  if (!session.level()) return {.time = now, .view = view_};

  const World& world = *replica.world();
  fleet_.pose(world, replica.vehicles(), time);
  fleet_.seat(replica.players());
  view_ = aim_camera(session, input, time.elapsed);
  view_.aspect = aspect;
  Scene scene{
      .level = session.level(),
      .time = (static_cast<double>(replica.tick() - 1) + time.fraction) * world.tick_seconds(),
      .view = view_};
  fleet_.add_vehicles(world, scene);
  session.effects().add_to(scene, time.fraction);
  fleet_.add_ghosts(world, replica.ghosts(), time, scene);
  if (holds_races(replica)) {
    const PosedVehicle* subject = fleet_.find(session.subject());
    const Vec3 at = subject != nullptr ? subject->state.body.position : view_.eye.origin;
    add_gates(world, replica.race().find(session.subject()), at.xy(), scene);
  }
  return scene;
}

void Stage::draw_instruments(const Session& session) const {
  draw_name_tags(session);
  ui::draw_help(hints_for(session.post()));
  if (const PosedVehicle* subject = fleet_.find(session.subject()))
    draw_vehicle_instruments(session, *subject);
  if (holds_races(session.replica())) ui::draw_race(race_moment(session));
  if (const std::string text = hint(session); !text.empty()) ui::draw_hint(text);
}

void Stage::draw_vehicle_instruments(const Session& session, const PosedVehicle& vehicle) const {
  const World& world = *session.replica().world();
  const VehicleParams& params = world.params(vehicle.state.model);
  const Outline& outline = world.outline(vehicle.state.model);
  const Vec3& at = vehicle.state.body.position;
  const double height = at.z - outline.rest_height - floor_at(world, at.xy(), at.z);
  ui::draw_dial(read_dial(params, outline, vehicle, height));
  if (const auto seat = session.replica().seat()) ui::draw_seat_line(describe_seat(params, *seat));
  if (session.post().aims && params.turret) {
    ui::draw_sight(view_,
                   barrel_in_world(params, vehicle).frame().to_world(kForward * kSightRange));
  }
}

std::string Stage::hint(const Session& session) const {
  const Replica& replica = session.replica();
  const PosedVehicle* subject = fleet_.find(session.subject());
  const Post& post = session.post();
  if (replica.silence() > kInterruption) {
    return fmt::format("No word from the server for {:.0f} s", replica.silence());
  }
  if (const std::optional<std::string> refusal = session.refusal()) return *refusal;
  if (post.role == Role::kFreeCamera) {
    const ShownVehicle* near = session.vehicle_in_reach(view_.eye.origin);
    if (near == nullptr) return "Fly to a vehicle to enter it";
    return "V enters: " + replica.world()->params(near->state.model).name;
  }
  if (session.subject() == kNoVehicle) return "Nobody is driving";
  if (post.drives() && subject != nullptr && subject->telemetry.inverted)
    return "F flips you back  ·  R resets";
  return replica.correction().draw_only ? "Ghosts are the server's states  ·  B jumps to them" : "";
}

View Stage::aim_camera(const Session& session, const Input& input, double elapsed) {
  const World& world = *session.replica().world();
  if (session.post().role == Role::kFreeCamera) {
    // After a reconnection there is no view to take over from.
    const Vec3 start = session.replica().camera().value_or(Vec3{});
    if (!free_camera_) free_camera_.emplace(has_followed_ ? view_ : View{.eye = {start}});
    const double ceiling = view_.eye.origin.z;
    return free_camera_->fly(input, [&](Vec2 at) { return floor_at(world, at, ceiling); }, elapsed);
  }
  free_camera_.reset();
  const PosedVehicle* subject = fleet_.find(session.subject());
  if (subject == nullptr) return has_followed_ ? view_ : overlooking_spawn(world.level());
  has_followed_ = true;
  const BodyState& body = subject->state.body;
  const VehicleParams& params = world.params(subject->state.model);
  Outline outline = world.outline(subject->state.model);
  // The camera looks over a turret, which is no part of the chassis.
  if (params.turret)
    outline.chassis.max.z =
        std::max(outline.chassis.max.z, 1.5 * barrel_pose(params, 0, 0).position.z);
  const double ceiling = body.position.z + outline.chassis.max.z + 1.5;
  const Floor floor = [&](Vec2 at) { return floor_at(world, at, ceiling); };
  const View chase = camera_.follow(body, outline, floor, elapsed);
  if (session.post().role != Role::kGunner || !params.turret) return chase;
  return gunner_view(barrel_in_world(params, *subject), params.turret->barrel_length_m, floor);
}

void Stage::draw_name_tags(const Session& session) const {
  const Replica& replica = session.replica();
  std::map<VehicleId, std::string> crews;
  for (const PlayerView& player : replica.players()) {
    std::string& crew = crews[player.vehicle];
    crew += (crew.empty() ? "" : ", ") + player.name;
  }
  std::vector<ui::NameTag> tags;
  for (const auto& [id, crew] : crews) {
    const PosedVehicle* vehicle = fleet_.find(id);
    if (vehicle == nullptr || id == replica.own_vehicle()) continue;
    const double roof = replica.world()->outline(vehicle->state.model).chassis.max.z;
    tags.push_back({vehicle->state.body.position + kUp * (roof + 0.3), crew});
  }
  ui::draw_name_tags(view_, std::move(tags));
}

}  // namespace switchback::desktop
