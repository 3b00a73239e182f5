// What the server tells Agones of its state and its players, and when. The caller supplies the
// time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/ops/agones/player_list.h"
#include "server/ops/agones/settings.h"

namespace switchback {

class Lifecycle {
 public:
  struct Observation {
    std::uint64_t ticks = 0;
    std::vector<std::uint32_t> players;
  };

  Lifecycle(Sidecar& sidecar, const AgonesSettings& settings);

  // Makes the calls that are due. One that fails is logged, and made again in a later round. Once
  // `in_time` is false, the list of players is left for the next round too.
  void advance(double now, const Observation& seen, const std::function<bool()>& in_time);
  // Whether the server has been empty for the time allowed, since its latest allocation.
  bool idle() const { return idle_; }

 private:
  enum class Stage : std::uint8_t { kStarting, kReady, kAllocated };

  bool idle_time_is_over(double now) const;
  void read_game_server(double now);
  void raise_stage(double now, bool occupied);
  void attempt(double now, const std::function<void()>& calls);

  Sidecar& sidecar_;
  PlayerList list_;
  double idle_seconds_;

  Stage stage_ = Stage::kStarting;
  std::string last_allocated_;
  std::optional<double> empty_since_;  // while allocated
  bool idle_ = false;

  double read_at_ = 0;
  double trusted_until_ = 0;  // a stage that was asked for may take until then to show
  double tell_silence_at_ = 0;
  double tell_refusal_at_ = 0;
};

}  // namespace switchback
