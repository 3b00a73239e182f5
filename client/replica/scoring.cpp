// Measures how wrong the picture was, now that the server has said what really happened.
#include <algorithm>
#include <utility>

#include "client/replica/scene.h"

namespace switchback {
namespace {

constexpr double kNearRange = 30;  // m
constexpr Tick kLongestScoredGap = 10000;

void count(Scene& scene, const Reconciliation& result) {
  CorrectionCounts& counts = scene.statistics.corrections;
  if (scene.settings.correction.draw_only) {
    ++counts.drawn;
  } else if (result.band == Band::kTeleport) {
    ++counts.teleported;
  } else {
    ++(result.band == Band::kBlend ? counts.blended : counts.ignored);
  }
}

Band take_band(const Scene& scene, Prediction& prediction) {
  const CorrectionSettings& settings = scene.settings.correction;
  if (settings.draw_only) return classify(prediction.local.body, prediction.target.body, settings);
  return std::exchange(prediction.worst_band, Band::kIgnore);
}

void score(Scene& scene, Track& track, const Sample& sample) {
  const bool own = track.id == scene.occupied;
  Reconciliation result{sample.tick, track.id, own};
  if (track.prediction) result.band = take_band(scene, *track.prediction);
  const ShownPlace* shown = track.trail.find(sample.tick);
  result.respawned = shown != nullptr && shown->respawns != sample.state.respawns &&
                     !scene.settings.correction.draw_only;
  if (own && !result.respawned) count(scene, result);
  if (shown == nullptr || (sample.implied && !own)) return;

  result.shown = shown->position;
  result.truth = sample.state.body.position;
  result.error = distance(result.shown, result.truth);
  result.range = track.range;
  if (track.used >= 0)
    result.ticks = static_cast<int>(std::min(sample.tick - track.used, kLongestScoredGap));
  scene.reconciliations.push_back(result);
}

void note_latest_errors(Scene& scene) {
  if (scene.reconciliations.empty()) return;
  ReplicaStatistics& statistics = scene.statistics;
  statistics.near_error = 0;
  for (const Reconciliation& result : scene.reconciliations) {
    if (result.respawned) continue;
    if (result.own) {
      statistics.own_error = result.error;
    } else if (result.range < kNearRange) {
      statistics.near_error = std::max(statistics.near_error, result.error);
    }
  }
}

}  // namespace

void score_samples(Scene& scene) {
  scene.reconciliations.clear();
  for (Track& track : scene.tracks) {
    for (const Sample& sample : track.samples) {
      // One of the present tick is acted on in the next.
      if (sample.tick <= track.used || sample.tick >= scene.tick) continue;
      if (!scene.settings.light) score(scene, track, sample);
      track.used = sample.tick;
    }
  }
  note_latest_errors(scene);
}

}  // namespace switchback
