// Decides which vehicles are simulated, and how far in the past the others are shown.
//
// A vehicle changes between the two by running a little fast or slow along its own path, until it
// has gained or lost the lag. It is simulated for as long as it is shown ahead of its last sample.
// Vehicles that move together make the change together, and share one lag.
#include <algorithm>
#include <cmath>
#include <tuple>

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
constexpr double kUsualLag = 0.6;
constexpr double kMaxLag = 1;
// Meters of range in one tick. More is a respawn, across which there is no path to run along.
constexpr double kLeap = 20;
// A sleeping vehicle ranks as if this many times as far, so that a field of cones crowds out no
// car.
constexpr double kSleepersRank = 3;

struct Candidate {
  Track* track = nullptr;
  bool leaped = false;
};

bool simulates_all(const ReplicaSettings& settings) {
  return settings.prediction.simulate_all || settings.correction.draw_only;
}

Candidate consider(const Scene& scene, Track& track, const BodyState& focus) {
  const VehicleState& state = track.samples.back().state;
  const BodyState& body = state.body;
  const Vec3 offset = body.position - focus.position;
  const double range = length(offset);
  const double approach = -dot(offset, body.velocity - focus.velocity);
  const double closing_speed = approach > 0 ? approach / range : 0;
  const PredictionSettings& settings = scene.settings.prediction;
  const double favor = track.near ? kHysteresis : 1;

  const Candidate candidate{&track, track.used < 0 || std::abs(range - track.range) > kLeap};
  track.rank = track.exact ? -1 : range / favor * (state.asleep ? kSleepersRank : 1);
  track.range = range;
  // Early enough to have lost its lag by the time that it is near.
  const double warning =
      std::max(settings.near_time, track.lag / kChangeOverRate / scene.world.tick_rate());
  track.near = track.exact || simulates_all(scene.settings) ||
               range - closing_speed * warning < settings.near_distance * favor;
  return candidate;
}

// Just before a new sample comes, the one before it is at its oldest.
void measure_needed_lag(const Scene& scene, Track& track, const Sample& sample) {
  const double rate = scene.world.tick_rate();
  // The long lag after a stall or an outage is soon forgotten.
  track.needed_lag -= track.needed_lag > kUsualLag * rate ? kChangeOverRate : kLagForgetRate;
  if (sample.tick <= track.used) return;
  const double age = track.used >= 0
                         ? static_cast<double>(scene.tick - track.used)
                         : static_cast<double>(scene.tick - sample.tick) + kFirstSampleGap * rate;
  if (age < kMaxLag * rate) track.needed_lag = std::max(track.needed_lag, age + 1);
}

// Gives each the best rank in its group, and puts them in that order.
void rank_by_group(const Scene& scene, std::vector<Candidate>& candidates) {
  std::vector<double> best(scene.tracks.size(), INFINITY);
  for (const auto& [track, leaped] : candidates) {
    best[track->group] = std::min(best[track->group], track->rank);
  }
  for (const auto& [track, leaped] : candidates) track->rank = best[track->group];
  std::ranges::sort(candidates, {}, [](const Candidate& each) {
    return std::tuple(each.track->rank, each.track->group, each.track->id);
  });
}

double next_lag(const Scene& scene, std::span<const Candidate> group, bool near) {
  double lag = INFINITY;
  double needed = 0;
  bool all_predicted = true;
  bool any_predicted = false;
  for (const auto& [track, leaped] : group) {
    if (!leaped) lag = std::min(lag, track->lag);
    needed = std::max(needed, track->needed_lag);
    all_predicted = all_predicted && track->prediction;
    any_predicted = any_predicted || track->prediction;
  }
  const bool has_exact = group.front().track->rank < 0;
  const double wanted = near && (all_predicted || has_exact) ? 0 : needed;
  if (std::isinf(lag) || has_exact || scene.settings.correction.draw_only) return wanted;
  return move_toward(lag, wanted, any_predicted ? kChangeOverRate : kDriftRate);
}

void settle(const Scene& scene, std::span<const Candidate> group, bool near) {
  for (const auto& [track, leaped] : group) {
    const Sample& sample = *track->latest(scene.tick);
    measure_needed_lag(scene, *track, sample);
    track->near = near;
    if (near && !track->prediction && sample.tick > track->used) {
      track->prediction = std::make_unique<Prediction>(scene.history_span());
    }
  }
  const double lag = next_lag(scene, group, near);
  const bool past_samples = std::ranges::any_of(group, [&](const Candidate& each) {
    return lag < static_cast<double>(scene.tick + 1 - each.track->latest(scene.tick)->tick);
  });
  for (const auto& [track, leaped] : group) {
    track->lag = lag;
    if (!near && !past_samples) track->prediction.reset();
  }
}

}  // namespace

void choose_simulated(Scene& scene) {
  if (scene.settings.light) return;
  const Track* focus_track = scene.find(scene.focus);
  const BodyState focus = focus_track ? focus_track->samples.back().state.body
                                      : BodyState{.position = scene.camera.value_or(Vec3())};

  std::vector<Candidate> candidates;
  candidates.reserve(scene.tracks.size());
  for (Track& track : scene.tracks) {
    if (track.latest(scene.tick) != nullptr) candidates.push_back(consider(scene, track, focus));
  }
  rank_by_group(scene, candidates);

  std::ptrdiff_t room = scene.settings.prediction.max_simulated;
  for (auto next = candidates.begin(); next != candidates.end();) {
    const auto first = next;
    bool near = false;
    for (; next != candidates.end() && next->track->group == first->track->group; ++next) {
      near = near || next->track->near;
    }
    if (near) room -= next - first;
    if (near && room < 0) near = first->track->rank < 0 || simulates_all(scene.settings);
    settle(scene, {first, next}, near);
  }
}

}  // namespace switchback
