// The vehicles that a client knows of, with what the server has said of each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "client/replica/correction_rule.h"
#include "client/replica/prediction/input_guess.h"
#include "common/core/tick_ring.h"
#include "common/core/union_find.h"
#include "common/sim/world.h"
#include "proto/state/snapshot.h"

namespace switchback {

// How many ticks back a snapshot can be replayed from, or compared with what was shown.
inline Tick history_span(const World& world) { return Tick{2} * world.tick_rate(); }

// The server's state of one vehicle at one tick.
struct Sample {
  Tick tick = 0;
  VehicleState state;
  bool implied = false;  // by a snapshot that left out a sleeping vehicle
  bool exact = false;
  Precision precision{};
  UpcomingControls upcoming;
};

// A simulated vehicle has two copies. The target is the best guess at the server's, and jumps
// when a snapshot corrects it. The local one is on screen, and is moved toward the target.
struct Prediction {
  explicit Prediction(Tick span) : history(span) {}

  VehicleState target;
  VehicleState local;
  TickRing<VehicleState> history;  // of the target
  bool started = false;            // whether the two copies hold anything yet
  InputGuess guess;
  BlendState blend;
  CorrectionBand band{};        // of this tick
  CorrectionBand worst_band{};  // since the last sample, leaving out a respawn
  double moved = 0;             // see `Correction::moved`
};

struct ShownPosition {
  Vec3 position;
  std::uint8_t respawns = 0;
};

struct ReplicatedVehicle {
  VehicleId id = kNoVehicle;
  TickRing<ShownPosition> shown_history;
  std::deque<Sample> samples;  // oldest first, and never empty
  Tick last_used_tick = -1;    // the tick of the last sample that was acted on
  bool exact = false;          // in the newest snapshot
  // Indices of the first vehicle that it is joined to, and of the first that it moves with, which
  // adds whatever carries it or rides on it.
  std::size_t chain = 0;
  std::size_t group = 0;
  VehicleId carrier = kNoVehicle;
  double rank = 0;  // of its group: the lowest is simulated first, and any below 0 always
  bool near = false;
  double range = 0;                        // from the focus
  std::unique_ptr<Prediction> prediction;  // null while it is only interpolated
  // In ticks: how far in the past it is shown, and how far that must be to lie between samples.
  double lag = 0;
  double needed_lag = 0;
  // Meters by which its hitch may be shown open, while a new hitch closes.
  double hitch_slack = 0;

  // The last sample that is not ahead of `tick`, or null.
  const Sample* latest_sample(Tick tick) const {
    const auto after = std::ranges::upper_bound(samples, tick, {}, &Sample::tick);
    return after != samples.begin() ? &*std::prev(after) : nullptr;
  }
  // The same, if it has not been acted on.
  const Sample* unused_sample(Tick tick) const {
    const Sample* sample = latest_sample(tick);
    return sample != nullptr && sample->tick > last_used_tick ? sample : nullptr;
  }
};

class ReplicatedVehicles {
 public:
  // A null state leaves a vehicle out.
  using StateOf = std::function<VehicleState*(ReplicatedVehicle&)>;
  using Hitch = std::pair<ReplicatedVehicle*, ReplicatedVehicle*>;  // a tug and its trailer

  // The world is for its models.
  explicit ReplicatedVehicles(const World& world) : world_(world) {}

  // Returns false if a state had to be left out, so that the snapshot must not be acknowledged.
  bool add_snapshot(const Snapshot& snapshot);
  // Judges from the newest samples which vehicle carries which.
  void find_carriers();
  // Finds those that move as one, by a hitch, a rope, an arm or a deck.
  void find_groups();
  // For when the clock has jumped.
  void forget_history();

  // In order of id.
  auto begin() { return vehicles_.begin(); }
  auto end() { return vehicles_.end(); }
  std::size_t size() const { return vehicles_.size(); }
  ReplicatedVehicle& operator[](std::size_t index) { return vehicles_[index]; }
  std::size_t index_of(const ReplicatedVehicle& vehicle) const {
    return static_cast<std::size_t>(&vehicle - vehicles_.data());
  }
  // Null if there is none.
  ReplicatedVehicle* find(VehicleId id);
  // From the front of each chain to its back.
  std::vector<Hitch> hitches_in_order(const StateOf& state_of);

 private:
  bool add_state(const Sample& sample);

  const World& world_;
  std::vector<ReplicatedVehicle> vehicles_;
  UnionFind groups_;  // kept only to reuse its memory
};

// From the coupler of `towed` to the hitch of `tug`, unless they lack those.
std::optional<Vec3> hitch_gap(const World& world, const VehicleState& tug,
                              const VehicleState& towed);

}  // namespace switchback
