#include "client/desktop/stage.h"

#include <utility>

#include "client/desktop/scene/arm_figures.h"
#include "client/desktop/scene/gates.h"
#include "client/desktop/scene/objective.h"
#include "client/desktop/start/names.h"
#include "client/desktop/ui/crew_tags.h"
#include "client/desktop/ui/gear_hud.h"
#include "client/desktop/ui/hud.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/minimap.h"
#include "client/desktop/ui/race_hud.h"
#include "client/desktop/ui/salvage_hud.h"
#include "client/desktop/ui/words.h"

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

RaceMoment race_moment(const Session& session) {
  const Replica& replica = session.replica();
  const RaceView& race = replica.race();
  return {race, race.find(session.subject()), session.post().drives(),
          seconds_since(replica, race.status.start),
          std::max(0.0, -seconds_since(replica, race.status.end))};
}

}  // namespace

Scene Stage::compose(const Session& session, const InputMixer& mixer, double now, double aspect) {
  const Replica& replica = session.replica();
  const FrameTime time{replica.fraction(), session.ended() ? 0 : now - last_time_.value_or(now)};
  last_time_ = now;
  announcement_left_ -= time.elapsed;
  view_.aspect = aspect;
  if (!session.level()) return {.time = now, .view = view_};

  const World& world = *replica.world();
  fleet_.pose(world, replica.vehicles(), time);
  fleet_.seat(replica.players());
  fleet_.yield_seats(session.effects().crew());
  view_ = aim_camera(session, mixer, time.elapsed);
  view_.aspect = aspect;
  Scene scene{
      .level = session.level(),
      .time = (static_cast<double>(replica.tick() - 1) + time.fraction) * world.tick_seconds(),
      .view = view_};
  std::vector<VehicleId> patrols;
  for (const PatrolStatus& patrol : replica.salvage().patrols) patrols.push_back(patrol.vehicle);
  fleet_.mark_patrols(std::move(patrols));
  fleet_.add_vehicles(world, scene);
  if (holds_salvage(replica)) add_home(world, replica.salvage().home, scene);
  session.effects().add_to(scene, time.fraction);
  fleet_.add_ghosts(world, replica.ghosts(), time, scene);
  if (const PosedVehicle* own = fleet_.find(replica.own_vehicle());
      own != nullptr && session.post().works_arms) {
    add_arm_marks(world, *own, scene);
  }
  if (holds_races(replica)) {
    const PosedVehicle* subject = fleet_.find(session.subject());
    const Vec3 at = subject != nullptr ? subject->state.body.position : view_.eye.origin;
    add_gates(world, replica.race().find(session.subject()), at.xy(), scene);
  }
  return scene;
}

void Stage::draw_instruments(const Session& session) const {
  const Replica& replica = session.replica();
  std::vector<PlayerView> named(replica.players().begin(), replica.players().end());
  for (PlayerView& player : named) player.name = ui::name_of(player);
  ui::draw_crew_tags(view_, crew_tags(*replica.world(), fleet_, named, replica.own_vehicle()));
  ui::draw_key_hints(hints_for(session.post()));
  ui::draw_minimap(*replica.world(), fleet_, replica.players(),
                   flies(session) ? kNoVehicle : session.subject(), view_,
                   ui::map_marks(replica.salvage(), fleet_));
  if (const PosedVehicle* subject = fleet_.find(session.subject()))
    draw_vehicle_instruments(session, *subject);
  if (holds_races(session.replica())) ui::draw_race(race_moment(session));
  if (const DerbyStatus& derby = replica.derby(); derby.phase != RacePhase::kNone) {
    ui::draw_derby(derby, seconds_since(replica, derby.start),
                   std::max(0.0, -seconds_since(replica, derby.end)));
  }
  if (const SalvageStatus& round = replica.salvage(); holds_salvage(replica)) {
    ui::draw_salvage({round, *replica.world(), fleet_, view_, fleet_.find(session.subject()),
                      seconds_since(replica, round.start),
                      std::max(0.0, -seconds_since(replica, round.end))});
  }
  if (const std::string text = hint(session); !text.empty()) ui::draw_hint(text);
}

void Stage::draw_vehicle_instruments(const Session& session, const PosedVehicle& vehicle) const {
  const World& world = *session.replica().world();
  const VehicleParams& params = world.params(vehicle.state.model);
  const Outline& outline = world.outline(vehicle.state.model);
  const Vec3& at = vehicle.state.body.position;
  const double height = at.z - outline.rest_height - rig_.floor_under(at);
  ui::draw_dial(read_dial(ui::words(), params, outline, vehicle, height));
  ui::draw_gear(params, vehicle.state);
  if (const auto seat = session.replica().seat())
    ui::draw_seat_line(describe_seat(ui::words(), params, *seat));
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
    return ui::tr("hud.hint.silence", replica.silence());
  }
  if (const std::optional<std::string> refusal = session.refusal())
    return as_sentence(ui::words().relay(*refusal));
  if (announcement_left_ > 0) return announcement_;
  if (post.role == Role::kFreeCamera) {
    const ShownVehicle* near = session.vehicle_in_reach(view_.eye.origin);
    if (near == nullptr) return ui::tr("hud.hint.fly_to_enter");
    return ui::tr("hud.hint.enter", ui::key_name(Action::kLeaveOrEnter),
                  vehicle_title(replica.world()->params(near->state.model).name));
  }
  if (session.subject() == kNoVehicle) return ui::tr("hud.hint.nobody");
  if (post.drives() && subject != nullptr) {
    if (holds_salvage(replica) && subject->state.is_wrecked()) return ui::tr("salvage.wrecked");
    const bool in_derby = replica.derby().phase > RacePhase::kWaiting;
    if (std::string text = ui::condition_hint(subject->state, !in_derby); !text.empty())
      return text;
  }
  if (post.drives() && subject != nullptr && subject->telemetry.inverted)
    return ui::tr("hud.hint.inverted", ui::key_name(Action::kFlip), ui::key_name(Action::kReset));
  return replica.correction().draw_only ? ui::tr("hud.hint.ghosts", ui::key_name(Action::kResync))
                                        : "";
}

void Stage::announce(std::string text) {
  announcement_ = std::move(text);
  announcement_left_ = kAnnouncementTime;
}

void Stage::next_camera(const Session& session) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"hud.camera.chase", "hud.camera.hood", "hud.camera.orbit"});
  if (session.post().role != Role::kFreeCamera) rig_.next(session.spectating());
  announce(
      ui::tr(flies(session) ? "hud.camera.free" : kNames[static_cast<std::size_t>(rig_.kind())]));
}

bool Stage::flies(const Session& session) const {
  return rig_.flies() || session.post().role == Role::kFreeCamera;
}

View Stage::aim_camera(const Session& session, const InputMixer& mixer, double elapsed) {
  const World& world = *session.replica().world();
  if (!session.post().aims && !session.post().works_arms) rig_.sweep(mixer.sweep(), elapsed);
  if (flies(session)) return rig_.fly(world, mixer.last(), elapsed, session.replica().camera());
  const PosedVehicle* subject = fleet_.find(session.subject());
  if (subject != nullptr && session.post().role == Role::kGunner && session.post().aims)
    return rig_.follow_gun(world, *subject, elapsed);
  return rig_.follow(world, subject, elapsed);
}

}  // namespace switchback::desktop
