// What the server tells Agones of its state, its players and its health, and when. The caller
// supplies the time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/net/token_bucket.h"
#include "server/ops/agones/player_list.h"

namespace switchback {

struct AgonesSettings {
  std::size_t capacity = 0;  // the most players
  double idle_seconds = 60;  // for which an allocated server may be empty; 0 is for ever
};

class AgonesLifecycle {
 public:
  struct Observation {
    std::uint64_t ticks = 0;
    std::vector<std::uint32_t> players;
  };

  AgonesLifecycle(SidecarClient& sidecar, const AgonesSettings& settings);

  // Makes the calls that are due. One that fails is logged, and made again in a later round. Once
  // `in_time` is false, the list of players is left for the next round too.
  void advance(double now, const Observation& seen, const std::function<bool()>& in_time);
  // Whether the server has been empty for the time allowed, since its latest allocation.
  bool idle() const { return idle_; }

 private:
  enum class State : std::uint8_t { kStarting, kReady, kAllocated };

  bool idle_time_is_over(double now) const;
  void read_game_server(double now);
  void advance_state(double now, bool occupied);
  void attempt(double now, const std::function<void()>& calls);

  SidecarClient& sidecar_;
  AgonesPlayerList list_;
  double idle_seconds_;

  State state_ = State::kStarting;
  std::string last_allocated_;
  std::optional<double> empty_since_;  // while allocated
  bool idle_ = false;

  double read_at_ = 0;
  double pending_until_ = 0;  // a state that was asked for may take until then to show
  TokenBucket unreachable_warnings_;
  TokenBucket bad_response_warnings_;
};

// Tells Agones that the server still ticks. It needs a thread and a connection that no other call
// uses: those wait while Kubernetes stalls, and /health does not.
class HealthReporter {
 public:
  explicit HealthReporter(SidecarClient& sidecar) : sidecar_(sidecar) {}

  // Makes the call if it is due and `ticks` has grown. A failure is logged, and tried again.
  void advance(double now, std::uint64_t ticks);

 private:
  SidecarClient& sidecar_;
  std::uint64_t reported_ticks_ = 0;
  double report_at_ = 0;
  TokenBucket warnings_;
};

}  // namespace switchback
