#include "client/desktop/screens/scene_builder.h"

#include <utility>

#include "client/desktop/hud/gates.h"
#include "client/desktop/hud/gear_hud.h"
#include "client/desktop/hud/instruments.h"
#include "client/desktop/hud/minimap.h"
#include "client/desktop/hud/name_tags.h"
#include "client/desktop/hud/objective.h"
#include "client/desktop/hud/race_hud.h"
#include "client/desktop/hud/salvage_hud.h"
#include "client/desktop/text/titles.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/translation.h"
#include "client/desktop/vehicles/arm_meshes.h"

namespace switchback::desktop {
namespace {

constexpr double kInterruption = 1;      // seconds of silence that are worth a word
constexpr double kSightRange = 150;      // m along the barrel, where the sight is drawn
constexpr double kAnnouncementTime = 3;  // s

bool holds_races(const Replica& replica) { return replica.race().status.phase != RacePhase::kNone; }

bool holds_salvage(const Replica& replica) { return replica.salvage().phase != RacePhase::kNone; }

double seconds_since(const Replica& replica, Tick tick) {
  return static_cast<double>(replica.tick() - tick) * replica.world()->tick_seconds();
}

RaceMoment race_moment(const ClientSession& session) {
  const Replica& replica = session.replica();
  const RaceView& race = replica.race();
  return {race, race.find(session.followed_vehicle()), session.seat_controls().drives(),
          seconds_since(replica, race.status.start),
          std::max(0.0, -seconds_since(replica, race.status.end))};
}

}  // namespace

Scene SceneBuilder::build_scene(const ClientSession& session, const InputBuilder& input_builder,
                                double now, double aspect) {
  const Replica& replica = session.replica();
  const FrameTime time{replica.fraction(), session.ended() ? 0 : now - last_time_.value_or(now)};
  last_time_ = now;
  announcement_left_ -= time.elapsed;
  view_.aspect = aspect;
  if (!session.level()) return {.time = now, .view = view_};

  const World& world = *replica.world();
  visuals_.pose(world, replica.vehicles(), time);
  visuals_.show_riders(replica.players());
  visuals_.hide_riders(session.effects().crew());
  view_ = aim_camera(session, input_builder, time.elapsed);
  view_.aspect = aspect;
  Scene scene{
      .level = session.level(),
      .time = (static_cast<double>(replica.tick() - 1) + time.fraction) * world.tick_seconds(),
      .view = view_};
  std::vector<VehicleId> patrols;
  for (const PatrolStatus& patrol : replica.salvage().patrols) patrols.push_back(patrol.vehicle);
  visuals_.mark_patrols(std::move(patrols));
  visuals_.add_vehicles(world, scene);
  if (holds_salvage(replica)) add_home(world, replica.salvage().home, scene);
  session.effects().add_to(scene, time.fraction);
  visuals_.add_ghosts(world, replica.ghosts(), time, scene);
  if (const PosedVehicle* own = visuals_.find(replica.own_vehicle());
      own != nullptr && session.seat_controls().controls_arms) {
    add_arm_marks(world, *own, scene);
  }
  if (holds_races(replica)) {
    const PosedVehicle* followed = visuals_.find(session.followed_vehicle());
    const Vec3 at = followed != nullptr ? followed->state.body.position : view_.eye.origin;
    add_gates(world, replica.race().find(session.followed_vehicle()), at.xy(), scene);
  }
  return scene;
}

void SceneBuilder::draw_instruments(const ClientSession& session) const {
  const Replica& replica = session.replica();
  std::vector<PlayerView> named(replica.players().begin(), replica.players().end());
  for (PlayerView& player : named) player.name = ui::name_of(player);
  ui::draw_name_tags(view_, name_tags(*replica.world(), visuals_, named, replica.own_vehicle()));
  ui::draw_key_hints(key_hints_of(session.seat_controls()));
  ui::draw_minimap(*replica.world(), visuals_, replica.players(),
                   flies(session) ? kNoVehicle : session.followed_vehicle(), view_,
                   ui::map_marks(replica.salvage(), visuals_));
  if (const PosedVehicle* followed = visuals_.find(session.followed_vehicle()))
    draw_vehicle_instruments(session, *followed);
  if (holds_races(session.replica())) ui::draw_race(race_moment(session));
  if (const DerbyStatus& derby = replica.derby(); derby.phase != RacePhase::kNone) {
    ui::draw_derby(derby, seconds_since(replica, derby.start),
                   std::max(0.0, -seconds_since(replica, derby.end)));
  }
  if (const SalvageStatus& round = replica.salvage(); holds_salvage(replica)) {
    ui::draw_salvage(
        {round, *replica.world(), visuals_, view_, visuals_.find(session.followed_vehicle()),
         seconds_since(replica, round.start), std::max(0.0, -seconds_since(replica, round.end))});
  }
  if (const std::string text = hint(session); !text.empty()) ui::draw_hint(text);
}

void SceneBuilder::draw_vehicle_instruments(const ClientSession& session,
                                            const PosedVehicle& vehicle) const {
  const World& world = *session.replica().world();
  const VehicleParams& params = world.params(vehicle.state.model);
  const Outline& outline = world.outline(vehicle.state.model);
  const Vec3& at = vehicle.state.body.position;
  const double height = at.z - outline.rest_height - rig_.floor_under(at);
  ui::draw_dial(read_dial(ui::catalog(), params, outline, vehicle, height));
  ui::draw_gear(params, vehicle.state);
  if (const auto seat = session.replica().seat())
    ui::draw_seat_line(describe_seat(ui::catalog(), params, *seat));
  if (session.seat_controls().aims && params.turret) {
    ui::draw_sight(view_,
                   barrel_in_world(params, vehicle).frame().to_world(kForward * kSightRange));
  }
}

std::string SceneBuilder::hint(const ClientSession& session) const {
  const Replica& replica = session.replica();
  const PosedVehicle* followed = visuals_.find(session.followed_vehicle());
  const SeatControls& seat_controls = session.seat_controls();
  if (replica.silence() > kInterruption) {
    return ui::tr("hud.hint.silence", replica.silence());
  }
  if (const std::optional<std::string> refusal = session.refusal())
    return as_sentence(ui::catalog().relay(*refusal));
  if (announcement_left_ > 0) return announcement_;
  if (seat_controls.scheme == ControlScheme::kFreeCamera) {
    const ShownVehicle* near = session.vehicle_in_reach(view_.eye.origin);
    if (near == nullptr) return ui::tr("hud.hint.fly_to_enter");
    return ui::tr("hud.hint.enter", ui::key_name(Action::kLeaveOrEnter),
                  vehicle_title(ui::catalog(), replica.world()->params(near->state.model).name));
  }
  if (session.followed_vehicle() == kNoVehicle) return ui::tr("hud.hint.nobody");
  if (seat_controls.drives() && followed != nullptr) {
    if (holds_salvage(replica) && followed->state.is_wrecked()) return ui::tr("salvage.wrecked");
    const bool in_derby = replica.derby().phase > RacePhase::kWaiting;
    if (std::string text = ui::condition_hint(followed->state, !in_derby); !text.empty())
      return text;
  }
  if (seat_controls.drives() && followed != nullptr && followed->telemetry.inverted)
    return ui::tr("hud.hint.inverted", ui::key_name(Action::kFlip), ui::key_name(Action::kReset));
  return replica.correction().draw_only ? ui::tr("hud.hint.ghosts", ui::key_name(Action::kResync))
                                        : "";
}

void SceneBuilder::announce(std::string text) {
  announcement_ = std::move(text);
  announcement_left_ = kAnnouncementTime;
}

void SceneBuilder::next_camera(const ClientSession& session) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"hud.camera.chase", "hud.camera.hood", "hud.camera.orbit"});
  if (session.seat_controls().scheme != ControlScheme::kFreeCamera) rig_.next(session.spectating());
  announce(
      ui::tr(flies(session) ? "hud.camera.free" : kNames[static_cast<std::size_t>(rig_.kind())]));
}

bool SceneBuilder::flies(const ClientSession& session) const {
  return rig_.flies() || session.seat_controls().scheme == ControlScheme::kFreeCamera;
}

View SceneBuilder::aim_camera(const ClientSession& session, const InputBuilder& input_builder,
                              double elapsed) {
  const World& world = *session.replica().world();
  if (!session.seat_controls().aims && !session.seat_controls().controls_arms)
    rig_.turn_by_axes(input_builder.aim_axes(), elapsed);
  if (flies(session))
    return rig_.fly(world, input_builder.last(), elapsed, session.replica().camera());
  const PosedVehicle* followed = visuals_.find(session.followed_vehicle());
  if (followed != nullptr && session.seat_controls().scheme == ControlScheme::kGunner &&
      session.seat_controls().aims)
    return rig_.follow_gun(world, *followed, elapsed);
  return rig_.follow(world, followed, elapsed);
}

}  // namespace switchback::desktop
