// Draws each vehicle on screen toward its target. A chain is corrected as one, in one band.
#include <algorithm>

#include "client/replica/scene.h"

namespace switchback {
namespace {

// What the worst placed vehicle of a chain calls for.
struct Verdict {
  Band band = Band::kIgnore;
  bool blending = false;
};

Correction correction_of(const Scene& scene, const Prediction& prediction, const Verdict& verdict) {
  return correct(prediction.local.body, prediction.target.body,
                 {prediction.blend.active || verdict.blending, prediction.blend.stuck_time},
                 scene.settings.correction, scene.world.tick_seconds(), verdict.band);
}

// By the index of each chain's first track. A vehicle on its own needs none.
std::vector<Verdict> judge_chains(const Scene& scene) {
  std::vector<Verdict> verdicts(scene.tracks.size());
  const auto add = [&](const Track& track) {
    if (!track.prediction) return;
    const Correction alone = correction_of(scene, *track.prediction, {});
    // A blend that lands in this tick must not start another in the rest of the chain.
    const bool lands = alone.band == Band::kBlend && !alone.blend.active;
    Verdict& verdict = verdicts[track.chain];
    if (!lands) verdict.band = std::max(verdict.band, alone.band);
    verdict.blending = verdict.blending || lands;
  };
  for (const Track& track : scene.tracks) {
    if (track.chain == scene.index_of(track)) continue;
    add(track);
    add(scene.tracks[track.chain]);
  }
  return verdicts;
}

void correct_prediction(const Scene& scene, Prediction& prediction, const Verdict& verdict) {
  const bool draw_only = scene.settings.correction.draw_only;
  VehicleState& local = prediction.local;
  const VehicleState& target = prediction.target;
  Correction correction{local.body};
  if (scene.resync_wanted || (local.respawns != target.respawns && !draw_only)) {
    correction = {target.body, Band::kTeleport};
    local = target;
  } else if (!draw_only) {
    correction = correction_of(scene, prediction, verdict);
    prediction.worst_band = std::max(prediction.worst_band, correction.band);
    local = target;
    local.body = correction.body;
  }
  prediction.blend = correction.blend;
  prediction.band = correction.band;
  prediction.moved = correction.moved;
}

// Bodies that are blended one by one part at the hitch, so each trailer goes back on its tug.
void rejoin_hitches(Scene& scene) {
  const auto target_of = [](Track& track) {
    return track.prediction ? &track.prediction->target : nullptr;
  };
  for (const auto& [tug_track, towed_track] : hitches_in_order(scene, target_of)) {
    const Prediction& tug = *tug_track->prediction;
    Prediction& towed = *towed_track->prediction;
    const auto gap = hitch_gap(scene.world, tug.local, towed.local);
    const auto true_gap = hitch_gap(scene.world, tug.target, towed.target);
    if (gap && true_gap && towed.blend.active) towed.local.body.position += *gap - *true_gap;
  }
}

}  // namespace

void correct_predictions(Scene& scene) {
  const std::vector<Verdict> verdicts = judge_chains(scene);
  for (Track& track : scene.tracks) {
    if (track.prediction) correct_prediction(scene, *track.prediction, verdicts[track.chain]);
  }
  rejoin_hitches(scene);
  scene.resync_wanted = false;
}

}  // namespace switchback
