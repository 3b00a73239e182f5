// Decides which vehicles are simulated, and how far in the past the others are shown.
//
// A vehicle changes between the two by running a little fast or slow along its own path, until it
// has gained or lost the lag. It is simulated for as long as it is shown ahead of its last sample.
#include <algorithm>
#include <cmath>

#include "client/replica/scene.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kHysteresis = 1.25;
// Ticks of lag for each tick: while changing over, and while following the link.
constexpr double kChangeOverRate = 0.25;
constexpr double kDriftRate = 0.05;
constexpr double kLagForgetRate = 0.01;
// In seconds.
constexpr double kFirstSampleGap = 0.1;
constexpr double kMaxLag = 1;
// Meters of range in one tick. More is a respawn, across which there is no path to run along.
constexpr double kLeap = 20;

struct Candidate {
  Track* track = nullptr;
  double rank = 0;
  bool leaped = false;
};

bool simulates_all(const ReplicaSettings& settings) {
  return settings.prediction.simulate_all || settings.correction.draw_only;
}

Candidate consider(const Scene& scene, Track& track, const BodyState& body,
                   const BodyState& focus) {
  const Vec3 offset = body.position - focus.position;
  const double range = length(offset);
  const double approach = -dot(offset, body.velocity - focus.velocity);
  const double closing_speed = approach > 0 ? approach / range : 0;
  const PredictionSettings& settings = scene.settings.prediction;
  const double favor = track.near ? kHysteresis : 1;

  const Candidate candidate{&track, track.exact ? -1 : range / favor,
                            track.used < 0 || std::abs(range - track.range) > kLeap};
  track.range = range;
  track.near = track.exact || simulates_all(scene.settings) ||
               range - closing_speed * settings.near_time < settings.near_distance * favor;
  return candidate;
}

// Just before a new sample comes, the one before it is at its oldest.
void measure_needed_lag(const Scene& scene, Track& track, const Sample& sample) {
  const double rate = scene.world.tick_rate();
  track.needed_lag -= kLagForgetRate;
  if (sample.tick <= track.used) return;
  const double age = track.used >= 0
                         ? static_cast<double>(scene.tick - track.used)
                         : static_cast<double>(scene.tick - sample.tick) + kFirstSampleGap * rate;
  if (age < kMaxLag * rate) track.needed_lag = std::max(track.needed_lag, age + 1);
}

void settle(const Scene& scene, const Candidate& candidate) {
  Track& track = *candidate.track;
  const Sample& sample = *track.latest(scene.tick);
  measure_needed_lag(scene, track, sample);
  if (track.near && !track.prediction && sample.tick > track.used) {
    track.prediction = std::make_unique<Prediction>(scene.history_span());
  }

  const double wanted = track.near && track.prediction ? 0 : std::max(0.0, track.needed_lag);
  const bool at_once = candidate.leaped || track.exact || scene.settings.correction.draw_only;
  const double rate = track.prediction ? kChangeOverRate : kDriftRate;
  track.lag = at_once ? wanted : move_toward(track.lag, wanted, rate);

  const bool past_samples = track.lag < static_cast<double>(scene.tick + 1 - sample.tick);
  if (!track.near && !past_samples) track.prediction.reset();
}

}  // namespace

void choose_simulated(Scene& scene) {
  if (scene.settings.light) return;
  const Track* focus_track = scene.find(scene.focus);
  const BodyState focus = focus_track ? focus_track->samples.back().state.body : BodyState();

  std::vector<Candidate> candidates;
  candidates.reserve(scene.tracks.size());
  for (Track& track : scene.tracks) {
    if (track.latest(scene.tick) == nullptr) continue;
    candidates.push_back(consider(scene, track, track.samples.back().state.body, focus));
  }
  std::ranges::sort(candidates, {}, &Candidate::rank);

  int room = scene.settings.prediction.max_simulated;
  for (const Candidate& candidate : candidates) {
    Track& track = *candidate.track;
    if (track.near && --room < 0) track.near = track.exact || simulates_all(scene.settings);
    settle(scene, candidate);
  }
}

}  // namespace switchback
