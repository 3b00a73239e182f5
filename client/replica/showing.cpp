// Makes the list of vehicles and ghosts that the caller draws.
#include <algorithm>
#include <cmath>

#include "client/replica/motion.h"
#include "client/replica/scene.h"

namespace switchback {
namespace {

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

    if (scene.settings.correction.draw_only && track.prediction) {
      const VehicleState& target = track.prediction->target;
      scene.ghosts.push_back(
          {target, classify(shown.state.body, target.body, scene.settings.correction)});
    }
  }
}

}  // namespace switchback
