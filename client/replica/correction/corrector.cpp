#include "client/replica/correction/corrector.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

constexpr double kNearRange = 30;  // m
constexpr Tick kMaxMeasuredGap = 10000;

void count_correction(CorrectionBand band, bool draw_only, CorrectionCounts& counts) {
  if (draw_only) {
    ++counts.drawn;
  } else if (band == CorrectionBand::kTeleport) {
    ++counts.teleported;
  } else {
    ++(band == CorrectionBand::kBlend ? counts.blended : counts.ignored);
  }
}

CorrectionBand take_band(Prediction& prediction, const CorrectionSettings& settings) {
  if (settings.draw_only) return classify(prediction.local.body, prediction.target.body, settings);
  return std::exchange(prediction.worst_band, CorrectionBand::kIgnore);
}

}  // namespace

void Corrector::correct_predictions() {
  const std::vector<ChainCorrection> chains = classify_chains();
  for (ReplicatedVehicle& vehicle : vehicles_) {
    if (vehicle.prediction) correct_prediction(*vehicle.prediction, chains[vehicle.chain]);
  }
  rejoin_hitches();
  resync_wanted_ = false;
}

Correction Corrector::correction_of(const Prediction& prediction,
                                    const ChainCorrection& chain) const {
  return correct(prediction.local.body, prediction.target.body,
                 {prediction.blend.active || chain.blending, prediction.blend.stuck_time},
                 settings_.correction, world_.tick_seconds(), chain.band);
}

// By the index of each chain's first vehicle. A vehicle on its own needs none.
std::vector<Corrector::ChainCorrection> Corrector::classify_chains() const {
  std::vector<ChainCorrection> chains(vehicles_.size());
  const auto add = [&](const ReplicatedVehicle& vehicle) {
    if (!vehicle.prediction) return;
    const Correction alone = correction_of(*vehicle.prediction, {});
    // A blend that lands in this tick must not start another in the rest of the chain.
    const bool lands = alone.band == CorrectionBand::kBlend && !alone.blend.active;
    ChainCorrection& chain = chains[vehicle.chain];
    if (!lands) chain.band = std::max(chain.band, alone.band);
    chain.blending = chain.blending || lands;
  };
  for (const ReplicatedVehicle& vehicle : vehicles_) {
    if (vehicle.chain == vehicles_.index_of(vehicle)) continue;
    add(vehicle);
    add(vehicles_[vehicle.chain]);
  }
  return chains;
}

void Corrector::correct_prediction(Prediction& prediction, const ChainCorrection& chain) const {
  const bool draw_only = settings_.correction.draw_only;
  VehicleState& local = prediction.local;
  const VehicleState& target = prediction.target;
  Correction correction{local.body};
  if (resync_wanted_ || (local.respawns != target.respawns && !draw_only)) {
    correction = {target.body, CorrectionBand::kTeleport};
    local = target;
  } else if (!draw_only) {
    // Nobody sees a ball turn by a jump, and its spin is no reason to move it by one.
    if (world_.spec(target.model).shape == BodyShape::kSphere)
      local.body.orientation = target.body.orientation;
    correction = correction_of(prediction, chain);
    prediction.worst_band = std::max(prediction.worst_band, correction.band);
    local = target;
    local.body = correction.body;
  }
  prediction.blend = correction.blend;
  prediction.band = correction.band;
  prediction.moved = correction.moved;
}

// Bodies that are blended one by one part at the hitch, so each trailer goes back on its tug.
void Corrector::rejoin_hitches() {
  const auto target_of = [](ReplicatedVehicle& vehicle) {
    return vehicle.prediction ? &vehicle.prediction->target : nullptr;
  };
  for (const auto& [tug_vehicle, towed_vehicle] : vehicles_.hitches_in_order(target_of)) {
    const Prediction& tug = *tug_vehicle->prediction;
    Prediction& towed = *towed_vehicle->prediction;
    const auto gap = hitch_gap(world_, tug.local, towed.local);
    const auto true_gap = hitch_gap(world_, tug.target, towed.target);
    if (gap && true_gap && towed.blend.active) towed.local.body.position += *gap - *true_gap;
  }
}

void Corrector::measure_errors(Tick tick, VehicleId own_vehicle) {
  reconciliations_.clear();
  for (ReplicatedVehicle& vehicle : vehicles_) {
    for (const Sample& sample : vehicle.samples) {
      // One of the present tick is acted on in the next.
      if (sample.tick <= vehicle.last_used_tick || sample.tick >= tick) continue;
      if (!settings_.light) measure_error(vehicle, sample, vehicle.id == own_vehicle);
      vehicle.last_used_tick = sample.tick;
    }
  }
  update_latest_errors();
}

void Corrector::measure_error(ReplicatedVehicle& vehicle, const Sample& sample, bool own) {
  Reconciliation result{sample.tick, vehicle.id, own};
  if (vehicle.prediction) result.band = take_band(*vehicle.prediction, settings_.correction);
  const ShownPosition* shown = vehicle.shown_history.find(sample.tick);
  result.respawned = shown != nullptr && shown->respawns != sample.state.respawns &&
                     !settings_.correction.draw_only;
  if (own && !result.respawned)
    count_correction(result.band, settings_.correction.draw_only, statistics_.corrections);
  if (shown == nullptr || (sample.implied && !own)) return;

  result.shown = shown->position;
  result.truth = sample.state.body.position;
  result.error = distance(result.shown, result.truth);
  result.range = vehicle.range;
  if (vehicle.last_used_tick >= 0)
    result.ticks =
        static_cast<int>(std::min(sample.tick - vehicle.last_used_tick, kMaxMeasuredGap));
  reconciliations_.push_back(result);
}

void Corrector::update_latest_errors() {
  if (reconciliations_.empty()) return;
  statistics_.near_error = 0;
  for (const Reconciliation& result : reconciliations_) {
    if (result.respawned) continue;
    if (result.own) {
      statistics_.own_error = result.error;
    } else if (result.range < kNearRange) {
      statistics_.near_error = std::max(statistics_.near_error, result.error);
    }
  }
}

}  // namespace switchback
