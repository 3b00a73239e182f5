#include "client/desktop/stage.h"

#include <fmt/core.h>

#include "client/desktop/ui/hud.h"

namespace switchback::desktop {
namespace {

constexpr double kInterruption = 1;  // seconds of silence that are worth a word

// What the camera stays above: terrain, water, and solids, but not one that the vehicle is under.
double floor_at(const World& world, Vec2 at, double ceiling) {
  const Level& level = world.level();
  double floor = level.terrain.height_at(at);
  for (const std::optional<double> top : {world.ground_height(at), level.water_height_at(at)}) {
    if (top && *top < ceiling) floor = std::max(floor, *top);
  }
  return floor;
}

// For a spectator with nobody to watch.
View overlooking_spawn(const Level& level) {
  const Vec2 at = level.spawns.empty() ? Vec2{} : level.spawns.front().at;
  const Vec2 from = at - Vec2{40, 30};
  const double ground = level.terrain.height_at(at);
  return {.eye = looking_at({from.x, from.y, std::max(ground, level.terrain.height_at(from)) + 15},
                            {at.x, at.y, ground})};
}

}  // namespace

Scene Stage::compose(const Session& session, double now, double aspect) {
  const Replica& replica = session.replica();
  const FrameTime time{replica.fraction(), session.ended() ? 0 : now - last_time_.value_or(now)};
  last_time_ = now;
  view_.aspect = aspect;
  if (!session.level()) return {.time = now, .view = view_};

  const World& world = *replica.world();
  fleet_.pose(world, replica.vehicles(), time);
  view_ = aim_camera(session, time.elapsed);
  view_.aspect = aspect;
  Scene scene{
      .level = session.level(),
      .time = (static_cast<double>(replica.tick() - 1) + time.fraction) * world.tick_seconds(),
      .view = view_};
  fleet_.add_vehicles(world, scene);
  fleet_.add_ghosts(world, replica.ghosts(), time, scene);
  return scene;
}

void Stage::draw_instruments(const Session& session) const {
  const Replica& replica = session.replica();
  const bool spectating = replica.own_vehicle() == kNoVehicle;
  const PosedVehicle* subject = fleet_.find(session.subject());
  draw_name_tags(session);
  ui::draw_help_line(spectating);
  if (subject != nullptr) {
    ui::draw_dial(subject->telemetry, replica.world()->outline(subject->state.model));
  }

  if (replica.silence() > kInterruption) {
    ui::draw_hint(fmt::format("No word from the server for {:.0f} s", replica.silence()));
  } else if (spectating && session.subject() == kNoVehicle) {
    ui::draw_hint("Nobody is driving");
  } else if (!spectating && subject != nullptr && subject->telemetry.inverted) {
    ui::draw_hint("F flips you back  ·  R resets");
  } else if (replica.correction().draw_only) {
    ui::draw_hint("Ghosts are the server's states  ·  B jumps to them");
  }
}

View Stage::aim_camera(const Session& session, double elapsed) {
  const World& world = *session.replica().world();
  const PosedVehicle* subject = fleet_.find(session.subject());
  if (subject == nullptr) return overlooking_spawn(world.level());
  const BodyState& body = subject->state.body;
  const Outline& outline = world.outline(subject->state.model);
  const double ceiling = body.position.z + outline.chassis.max.z + 1.5;
  return camera_.follow(
      body, outline, [&](Vec2 at) { return floor_at(world, at, ceiling); }, elapsed);
}

void Stage::draw_name_tags(const Session& session) const {
  const Replica& replica = session.replica();
  for (const PlayerView& player : replica.players()) {
    const PosedVehicle* vehicle = fleet_.find(player.vehicle);
    if (vehicle == nullptr || player.vehicle == replica.own_vehicle()) continue;
    const double roof = replica.world()->outline(vehicle->state.model).chassis.max.z;
    ui::draw_name_tag(view_, vehicle->state.body.position + kUp * (roof + 0.3), player.name);
  }
}

}  // namespace switchback::desktop
