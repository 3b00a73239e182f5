// Steps both copies of each simulated vehicle to the next tick.
#include <algorithm>
#include <utility>

#include "client/replica/scene.h"
#include "common/core/scalar.h"
#include "proto/state/holding.h"

namespace switchback {
namespace {

// Another driver most likely does what it last did, but less and less likely as time passes.
Input guess_input(const Scene& scene, const Prediction& prediction, Tick tick) {
  const PredictionSettings& settings = scene.settings.prediction;
  const double age = static_cast<double>(tick - prediction.controls_tick) / scene.world.tick_rate();
  Input input = prediction.controls;
  if (age <= settings.hold_controls) return input;
  const auto share = static_cast<float>(
      1 - saturate((age - settings.hold_controls) / std::max(settings.release_controls, 1e-9)));
  // The brakes stay on: they are what keeps a parked vehicle where it is.
  input.throttle *= share;
  input.steer *= share;
  input.rise *= share;
  input.strafe *= share;
  return input;
}

// The player's own input for what its seat controls, and a guess for the rest.
Input input_for(const Scene& scene, const Track& track, Tick tick) {
  const Input guess = guess_input(scene, *track.prediction, tick);
  if (track.id != scene.occupied || !scene.inputs.covers(tick)) return guess;
  const Input given = scene.inputs.at(tick);
  const Input own = tick <= scene.duty.held_until ? held(given) : given;
  return with_aim(scene.duty.drives ? own : guess, scene.duty.aims ? own : guess);
}

void step_copies(Scene& scene, std::span<Track* const> tracks, VehicleState Prediction::* copy) {
  scene.start.tick = scene.tick;
  scene.start.vehicles.clear();
  for (const Track* track : tracks) scene.start.vehicles.push_back(*track->prediction.*copy);
  scene.world.restore(scene.start);
  step_world(scene, tracks);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    *tracks[i]->prediction.*copy = scene.world.state().vehicles[i];
  }
}

}  // namespace

void step_world(Scene& scene, std::span<Track* const> tracks) {
  const Tick next = scene.world.tick() + 1;
  for (const Command& command : scene.commands) {
    if (command.tick == next) scene.world.apply(command.change);
  }
  for (const Track* track : tracks)
    scene.world.set_input(track->id, input_for(scene, *track, next));
  scene.world.step();
}

void step_predictions(Scene& scene) {
  std::vector<Track*> tracks;
  bool on_target = true;
  for (Track& track : scene.tracks) {
    if (!track.prediction) continue;
    Prediction& prediction = *track.prediction;
    if (!std::exchange(prediction.started, true)) prediction.local = prediction.target;
    on_target = on_target && prediction.local == prediction.target;
    tracks.push_back(&track);
  }

  scene.events.clear();
  if (!tracks.empty()) {
    step_copies(scene, tracks, &Prediction::target);
    if (!on_target) step_copies(scene, tracks, &Prediction::local);
    // Events come from the copies on screen, and once for each tick even if the clock went back.
    if (scene.world.tick() > scene.last_event_tick) {
      scene.events.assign(scene.world.events().begin(), scene.world.events().end());
      scene.last_event_tick = scene.world.tick();
    }
  }
  ++scene.tick;

  const bool replaying = scene.settings.correction.mode == CorrectionMode::kReplay;
  for (Track* track : tracks) {
    Prediction& prediction = *track->prediction;
    if (on_target) prediction.local = prediction.target;
    if (replaying) prediction.history.put(scene.tick) = prediction.target;
  }
}

}  // namespace switchback
