// A sample is of a past tick. This brings it to the present, which makes it the vehicle's target.
#include <algorithm>
#include <tuple>

#include "client/replica/motion.h"
#include "client/replica/scene.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

// Bounds how far a new prediction can stray from an old one: meters, and m/s².
constexpr double kTouchMargin = 1;
constexpr double kStrayAcceleration = 20;

// A vehicle that joins a replay at a tick for which its history holds the state to start from.
struct Entry {
  Track* track = nullptr;
  Tick from = 0;
  bool corrected = false;  // as opposed to being near one that was

  const VehicleState& state() const { return *track->prediction->history.find(from); }
};

// What a sample leaves out is taken from our own copy.
VehicleState with_local_fields(Scene& scene, const Track& track, const Sample& sample) {
  const Prediction& prediction = *track.prediction;
  if (sample.exact || !prediction.started) return sample.state;
  const VehicleState* then = prediction.history.find(sample.tick);
  VehicleState merged = then != nullptr ? *then : prediction.target;
  quantize(sample.state, scene.sent_numbers);
  return dequantize(scene.sent_numbers, merged) ? merged : sample.state;
}

bool was_predicted(Scene& scene, const Track& track, const Sample& sample) {
  const VehicleState* then = track.prediction->history.find(sample.tick);
  if (then == nullptr) return false;
  if (sample.exact) return *then == sample.state;
  quantize(sample.state, scene.sent_numbers);
  quantize(*then, scene.own_numbers);
  return agree(scene.sent_numbers, scene.own_numbers);
}

void extrapolate_target(Scene& scene, Prediction& prediction, VehicleState state, Tick from) {
  const double age = static_cast<double>(scene.tick - from) * scene.world.tick_seconds();
  state.body = extrapolate(scene.world, state, age);
  // A command that fell due since then is not in the sample.
  scene.world.restore({.tick = from});
  scene.world.put(state);
  for (const Command& command : scene.commands) {
    if (command.tick > from && command.tick <= scene.tick) scene.world.apply(command.change);
  }
  prediction.target = *scene.world.find(state.id);
  prediction.history.clear();
}

bool could_touch(const Scene& scene, const VehicleState& a, const VehicleState& b, double seconds) {
  const double reach = scene.world.outline(a.model).reach() + scene.world.outline(b.model).reach() +
                       kTouchMargin + kStrayAcceleration * square(seconds) / 2 +
                       distance(a.body.velocity, b.body.velocity) * seconds;
  return length_squared(a.body.position - b.body.position) < square(reach);
}

// Adds each vehicle that moves with one in the replay or could touch it, and so on from those.
void add_neighbors(Scene& scene, std::vector<Entry>& entries) {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry entry = entries[i];
    const double seconds =
        static_cast<double>(scene.tick - entry.from) * scene.world.tick_seconds();
    for (Track& track : scene.tracks) {
      const VehicleState* then =
          track.prediction ? track.prediction->history.find(entry.from) : nullptr;
      if (then == nullptr) continue;
      const bool bound =
          track.group == entry.track->group || could_touch(scene, entry.state(), *then, seconds);
      if (bound && std::ranges::count(entries, &track, &Entry::track) == 0) {
        entries.push_back({&track, entry.from});
      }
    }
  }
}

// Keeps the nearest groups that the budget pays for. Those that could touch ours are among them.
void trim_to_budget(Scene& scene, std::vector<Entry>& entries) {
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::tuple(entry.track->rank, entry.track->group, entry.track->id);
  });
  Tick steps = 0;
  auto kept = entries.begin();
  for (auto next = kept; next != entries.end(); kept = next) {
    const Track& first = *next->track;
    for (; next != entries.end() && next->track->group == first.group; ++next) {
      steps += scene.tick - next->from;
    }
    if (first.rank >= 0 && steps > scene.settings.prediction.max_replay_steps) break;
  }
  for (const Entry& entry : std::span(kept, entries.end())) {
    if (!entry.corrected) continue;
    extrapolate_target(scene, *entry.track->prediction, entry.state(), entry.from);
  }
  entries.erase(kept, entries.end());
}

void replay(Scene& scene, const std::vector<Entry>& entries) {
  World& world = scene.world;
  world.restore({.tick = std::ranges::min(entries, {}, &Entry::from).from});
  std::vector<Track*> running;
  while (true) {
    for (const Entry& entry : entries) {
      if (entry.from != world.tick()) continue;
      world.put(entry.state());
      running.push_back(entry.track);
    }
    if (world.tick() == scene.tick) break;
    step_world(scene, running);
    scene.statistics.replay_steps += running.size();
    for (Track* track : running)
      track->prediction->history.put(world.tick()) = *world.find(track->id);
  }
  for (Track* track : running) track->prediction->target = *world.find(track->id);
}

}  // namespace

void retarget(Scene& scene) {
  const bool replaying = scene.settings.correction.mode == CorrectionMode::kReplay;
  std::vector<Entry> entries;
  for (Track& track : scene.tracks) {
    const Sample* sample = track.prediction ? track.fresh(scene.tick) : nullptr;
    if (sample == nullptr) continue;
    Prediction& prediction = *track.prediction;
    prediction.controls = sample->state.controls;
    prediction.controls_tick = sample->tick;
    if (!replaying || scene.tick - sample->tick >= scene.history_span()) {
      extrapolate_target(scene, prediction, with_local_fields(scene, track, *sample), sample->tick);
    } else if (!was_predicted(scene, track, *sample)) {
      const VehicleState state = with_local_fields(scene, track, *sample);
      prediction.history.put(sample->tick) = state;
      entries.push_back({&track, sample->tick, true});
    }
  }
  add_neighbors(scene, entries);
  trim_to_budget(scene, entries);
  if (!entries.empty()) replay(scene, entries);
}

}  // namespace switchback
