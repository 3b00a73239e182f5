// The times to beat with each model: each present player's best, the server's, and the AI's.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "server/modes/mode.h"
#include "server/modes/time_trial/ai_lap.h"
#include "server/modes/trial_lap_store.h"

namespace switchback {

class TrialTargets {
 public:
  TrialTargets(const ModeContext& context, std::shared_ptr<const Racetrack> track);

  // Starts to find those of a player in a model, unless it has before.
  void want(std::uint32_t player, ModelId model);
  void forget(std::uint32_t player);
  // Once a tick.
  void update();
  // A lap that counts. If it is the player's best, it is stored.
  void add(std::uint32_t player, ModelId model, const std::shared_ptr<const TrialLap>& lap);

  // As far as they are known yet.
  TrialBests bests(std::uint32_t player, ModelId model) const;
  std::optional<std::int64_t> ai_milliseconds(ModelId model) const;

 private:
  using PlayerAndVehicle = std::pair<std::uint32_t, ContentHash>;

  ContentHash hash_of(ModelId model) const { return context_.authority.model_hash(model); }
  void advance_ai_lap();

  const ModeContext& context_;
  std::shared_ptr<const Racetrack> track_;
  std::shared_ptr<const Atlas> atlas_;
  std::shared_ptr<const Bytes> level_blob_;  // for the store's thread; null with no store
  std::map<PlayerAndVehicle, std::shared_ptr<const TrialLap>> own_;
  std::map<ContentHash, std::shared_ptr<const TrialLap>> server_;
  std::map<PlayerAndVehicle, std::future<TrialBests>> loading_;
  std::map<ModelId, std::optional<std::int64_t>> ai_times_;
  std::map<std::uint32_t, ModelId> waiting_for_ai_;  // by player, with its latest model
  std::optional<std::pair<ModelId, AiLap>> ai_lap_;
};

}  // namespace switchback
