// Files what the server said under the vehicles that it is about.
#include <algorithm>

#include "client/replica/scene.h"

namespace switchback {
namespace {

// Bounds on what a server can make a client hold.
constexpr std::size_t kMaxTracks = 1024;
constexpr std::size_t kMaxSamples = 128;
constexpr std::size_t kMaxCommands = 1024;

void add_sample(Track& track, const Sample& sample) {
  if (!track.samples.empty() && track.samples.back().tick >= sample.tick) return;
  if (track.samples.size() == kMaxSamples) track.samples.pop_front();
  track.samples.push_back(sample);
}

// A state of a model that has yet to arrive does not fit, and neither does a forged one.
bool file_state(Scene& scene, Tick tick, const VehicleState& state, bool exact) {
  if (state.id == kNoVehicle || !scene.world.fits(state)) return false;
  auto track = std::ranges::lower_bound(scene.tracks, state.id, {}, &Track::id);
  if (track == scene.tracks.end() || track->id != state.id) {
    if (scene.tracks.size() == kMaxTracks) return false;
    track = scene.tracks.insert(track, {state.id, TickRing<ShownPlace>(scene.history_span())});
  }
  track->exact = exact;
  add_sample(*track, {.tick = tick, .state = state, .exact = exact});
  return true;
}

void forget_removed(Scene& scene, const Snapshot& snapshot) {
  std::erase_if(scene.tracks, [&](const Track& track) {
    return !track.exact && std::ranges::count(snapshot.removals, track.id) > 0;
  });
}

void take_seat(Scene& scene, const ExactPart& exact) {
  scene.focus = exact.focus;
  scene.camera = exact.camera;
  const auto vehicle = std::ranges::find(exact.vehicles, exact.occupied, &VehicleState::id);
  const VehicleId occupied = vehicle != exact.vehicles.end() ? exact.occupied : kNoVehicle;
  const bool is_new = occupied != scene.occupied || exact.duty.stint != scene.duty.stint;
  scene.occupied = occupied;
  scene.duty = exact.duty;
  if (is_new && occupied != kNoVehicle) scene.inputs.take_over(vehicle->controls);
}

}  // namespace

bool absorb_snapshot(Scene& scene, const Snapshot& snapshot) {
  const Tick tick = snapshot.header.tick;
  bool whole = true;
  for (Track& track : scene.tracks) track.exact = false;
  for (const VehicleState& state : snapshot.exact.vehicles) {
    whole = file_state(scene, tick, state, true) && whole;
  }
  for (const Update& update : snapshot.updates) {
    whole = file_state(scene, tick, update.state, false) && whole;
  }
  forget_removed(scene, snapshot);
  take_seat(scene, snapshot.exact);
  find_carriers(scene);
  if (!whole) return false;
  // No news of a sleeping vehicle means that it sleeps on, even if ours has just hit it.
  for (Track& track : scene.tracks) {
    const Sample& last = track.samples.back();
    if (last.state.asleep) add_sample(track, {tick, last.state, true, last.exact});
  }
  return true;
}

void absorb_command(Scene& scene, const Command& command) {
  // Only snapshots add and remove vehicles.
  if (std::holds_alternative<Spawn>(command.change)) return;
  if (std::holds_alternative<Despawn>(command.change)) return;
  std::erase_if(scene.commands,
                [&](const Command& old) { return old.tick < scene.tick - scene.history_span(); });
  if (scene.commands.size() < kMaxCommands) scene.commands.push_back(command);
}

void jump_to(Scene& scene, Tick tick) {
  scene.tick = tick;
  for (Track& track : scene.tracks) {
    track.trail.clear();
    track.used = -1;
    if (track.prediction) track.prediction->history.clear();
  }
}

}  // namespace switchback
