#include "server/modes/time_trial/trial_targets.h"

#include <chrono>

namespace switchback {
namespace {

constexpr int kAiStepsPerTick = 30;

// Returns whether the lap took the place of the best.
bool keep_faster(std::shared_ptr<const TrialLap>& best,
                 const std::shared_ptr<const TrialLap>& lap) {
  if (!lap || (best && best->milliseconds() <= lap->milliseconds())) return false;
  best = lap;
  return true;
}

}  // namespace

TrialTargets::TrialTargets(const ModeContext& context, std::shared_ptr<const Racetrack> track)
    : context_(context), track_(std::move(track)), atlas_(context.ai_drivers.atlas()) {
  if (context.settings.trial_laps != nullptr)
    level_blob_ = std::make_shared<const Bytes>(context.authority.blobs().front());
}

void TrialTargets::want(std::uint32_t player, ModelId model) {
  waiting_for_ai_[player] = model;
  const PlayerAndVehicle owner{player, hash_of(model)};
  if (!own_.try_emplace(owner).second || context_.settings.trial_laps == nullptr) return;
  loading_[owner] = context_.settings.trial_laps->load_trial_bests(
      {context_.authority.level_hash(), owner.second,
       context_.authority.key_of(player).value_or(PublicKey{})});
}

void TrialTargets::forget(std::uint32_t player) {
  const auto is_own = [&](const auto& entry) { return entry.first.first == player; };
  std::erase_if(own_, is_own);
  std::erase_if(loading_, is_own);
  waiting_for_ai_.erase(player);
}

void TrialTargets::update() {
  for (auto& [owner, answer] : loading_) {
    if (answer.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    const TrialBests stored = answer.get();
    keep_faster(own_[owner], stored.own);
    keep_faster(server_[owner.second], stored.server);
  }
  std::erase_if(loading_, [](const auto& entry) { return !entry.second.valid(); });
  advance_ai_lap();
}

void TrialTargets::advance_ai_lap() {
  std::erase_if(waiting_for_ai_, [&](const auto& each) { return ai_times_.contains(each.second); });
  if (!ai_lap_ && !waiting_for_ai_.empty()) {
    const ModelId model = waiting_for_ai_.begin()->second;
    ai_lap_.emplace(model, AiLap(context_.world, track_, atlas_, model));
  }
  if (!ai_lap_) return;
  auto& [model, lap] = *ai_lap_;
  lap.advance(kAiStepsPerTick);
  if (!lap.is_over()) return;
  ai_times_[model] = lap.milliseconds();
  ai_lap_.reset();
}

void TrialTargets::add(std::uint32_t player, ModelId model,
                       const std::shared_ptr<const TrialLap>& lap) {
  const ContentHash vehicle = hash_of(model);
  keep_faster(server_[vehicle], lap);
  const Authority& authority = context_.authority;
  const std::optional<PublicKey> key = authority.key_of(player);
  if (!keep_faster(own_[{player, vehicle}], lap) || !key || !level_blob_) return;
  context_.settings.trial_laps->submit_trial_lap(
      {.key = {authority.level_hash(), vehicle, *key},
       .level_name = context_.world.level().name,
       .vehicle_name = context_.world.params(model).name,
       .lap = lap,
       .level_blob = level_blob_,
       .vehicle_blob = authority.blobs()[std::size_t{1} + number_of(model)]});
}

TrialBests TrialTargets::bests(std::uint32_t player, ModelId model) const {
  const auto own = own_.find({player, hash_of(model)});
  const auto server = server_.find(hash_of(model));
  return {own != own_.end() ? own->second : nullptr,
          server != server_.end() ? server->second : nullptr};
}

std::optional<std::int64_t> TrialTargets::ai_milliseconds(ModelId model) const {
  const auto found = ai_times_.find(model);
  return found != ai_times_.end() ? found->second : std::nullopt;
}

}  // namespace switchback
