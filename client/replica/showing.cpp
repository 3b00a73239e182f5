// Makes the list of vehicles and ghosts that the caller draws.
#include <algorithm>
#include <cmath>

#include "client/replica/motion.h"
#include "client/replica/scene.h"
#include "common/core/scalar.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

constexpr double kDrawInSpeed = 3;    // m/s, as in the simulation
constexpr double kHitchPlay = 0.002;  // m

TurretState between(const TurretState& from, const TurretState& to, double share) {
  return {static_cast<float>(wrap_angle(from.yaw + wrap_angle(to.yaw - from.yaw) * share)),
          static_cast<float>(from.pitch + (to.pitch - from.pitch) * share)};
}

// The track as it was `lag` ticks ago. Its prediction serves as one more sample, at the present.
VehicleState state_in_past(const Scene& scene, const Track& track) {
  const auto age_of = [&](Tick tick) { return static_cast<double>(scene.tick - tick); };
  const auto next = std::ranges::find_if(
      track.samples, [&](const Sample& sample) { return age_of(sample.tick) < track.lag; });
  if (next == track.samples.begin()) return next->state;
  const Sample& from = *std::prev(next);
  const VehicleState* to = next != track.samples.end() ? &next->state : nullptr;
  const double to_age = to != nullptr ? age_of(next->tick) : 0;
  if (to == nullptr && track.prediction) to = &track.prediction->local;

  const double dt = scene.world.tick_seconds();
  const double elapsed = (age_of(from.tick) - track.lag) * dt;
  if (to == nullptr || to->respawns != from.state.respawns) {
    VehicleState state = from.state;
    state.body = extrapolate(scene.world, from.state, elapsed);
    return state;
  }
  const double span = (age_of(from.tick) - to_age) * dt;
  const double share = span > 0 ? elapsed / span : 1;
  VehicleState state = share < 0.5 ? from.state : *to;
  state.body = interpolate(from.state.body, to->body, span, share);
  state.turret = between(from.state.turret, to->turret, share);
  if (from.state.arms.size() == to->arms.size()) {
    for (std::size_t i = 0; i < state.arms.size(); ++i)
      ease_tool(from.state.arms[i], to->arms[i], share, state.arms[i]);
  }
  return state;
}

void drop_passed_samples(const Scene& scene, Track& track) {
  const Tick passed = std::min(track.used, scene.tick - static_cast<Tick>(std::ceil(track.lag)));
  while (track.samples.size() > 1 && track.samples[1].tick <= passed) track.samples.pop_front();
}

void show(const Scene& scene, const Track& track, const Sample& latest, ShownVehicle& shown) {
  const Prediction* prediction = track.prediction.get();
  shown.simulated = prediction != nullptr && track.lag == 0;
  shown.lag = track.lag * scene.world.tick_seconds();
  if (shown.simulated) {
    shown.state = prediction->local;
    shown.corrected_by = prediction->moved;
    shown.teleported = prediction->band == Band::kTeleport;
  } else if (scene.settings.light) {
    shown.state = latest.state;
    shown.lag = static_cast<double>(scene.tick - latest.tick) * scene.world.tick_seconds();
  } else {
    shown.state = state_in_past(scene, track);
  }
}

void add_ghost(Scene& scene, const Prediction& prediction, const Sample& latest) {
  const CorrectionSettings& settings = scene.settings.correction;
  if (!settings.draw_only && settings.ghosts == GhostKind::kNone) return;
  Ghost ghost{prediction.target, classify(prediction.local.body, prediction.target.body, settings)};
  // Or every cone and crate would wear one.
  if (!settings.draw_only && ghost.state.asleep && ghost.band == Band::kIgnore) return;
  if (settings.ghosts == GhostKind::kReceived) {
    ghost.state = latest.state;
    ghost.state.body.velocity = ghost.state.body.angular_velocity = {};  // it stands until the next
  }
  scene.ghosts.push_back(ghost);
}

ShownVehicle* find_in(std::vector<ShownVehicle>& shown, VehicleId id) {
  const auto found = std::ranges::lower_bound(
      shown, id, {}, [](const ShownVehicle& each) { return each.state.id; });
  return found != shown.end() && found->state.id == id ? &*found : nullptr;
}

// Rounding, interpolation and extrapolation each treat a body on its own, and so open a hitch.
void close_hitches(Scene& scene) {
  const auto state_of = [&](Track& track) {
    ShownVehicle* shown = find_in(scene.shown, track.id);
    return shown != nullptr ? &shown->state : nullptr;
  };
  const auto is_towed = [](const ShownVehicle& each) { return each.state.tow.tug != kNoVehicle; };
  if (scene.settings.light || std::ranges::none_of(scene.shown, is_towed)) return;
  for (const auto& [tug, towed] : hitches_in_order(scene, state_of)) {
    VehicleState& state = *state_of(*towed);
    const auto gap = hitch_gap(scene.world, *state_of(*tug), state);
    if (!gap) continue;
    const ShownVehicle* before = find_in(scene.shown_before, towed->id);
    const bool just_hitched = before != nullptr && before->state.tow.tug != tug->id;
    const double drawn_in = kDrawInSpeed * scene.world.tick_seconds();
    towed->hitch_slack = just_hitched ? length(*gap) : std::max(0.0, towed->hitch_slack - drawn_in);
    state.body.position += *gap - clamp_length(*gap, towed->hitch_slack + kHitchPlay);
    towed->trail.put(scene.tick) = {state.body.position, state.respawns};
  }
}

// The same goes for a hold. There the tool is moved, since the load may be another player.
void close_holds(Scene& scene) {
  for (ShownVehicle& shown : scene.shown) {
    VehicleState& owner = shown.state;
    const std::vector<ArmParams>& params = scene.world.params(owner.model).arms;
    for (std::size_t i = 0; i < std::min(owner.arms.size(), params.size()); ++i) {
      ArmState& arm = owner.arms[i];
      const ShownVehicle* load =
          arm.hold && arm.hold->seated ? find_in(scene.shown, arm.hold->load) : nullptr;
      if (load == nullptr) continue;
      const Vec3 seat = load->state.body.frame().to_world(widen(arm.hold->at));
      arm.place = narrow(owner.body.frame().to_local(seat) -
                         rotate(widen(arm.orientation), working_point(params[i])));
    }
  }
}

}  // namespace

void show_vehicles(Scene& scene) {
  scene.shown.swap(scene.shown_before);
  scene.shown.clear();
  scene.ghosts.clear();
  auto before = scene.shown_before.begin();
  for (Track& track : scene.tracks) {
    drop_passed_samples(scene, track);
    const Sample* latest = track.latest(scene.tick - 1);
    if (latest == nullptr) continue;
    ShownVehicle& shown = scene.shown.emplace_back();
    show(scene, track, *latest, shown);

    while (before != scene.shown_before.end() && before->state.id < track.id) ++before;
    const bool continues = before != scene.shown_before.end() && before->state.id == track.id &&
                           before->state.respawns == shown.state.respawns && !shown.teleported;
    shown.before = continues ? before->state : shown.state;
    track.trail.put(scene.tick) = {shown.state.body.position, shown.state.respawns};
    if (shown.simulated) add_ghost(scene, *track.prediction, *latest);
  }
  close_hitches(scene);
  close_holds(scene);
}

}  // namespace switchback
