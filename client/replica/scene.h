// The vehicles that a client knows of, and the stages of its tick, each in a file of its own.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "client/replica/correction.h"
#include "client/replica/input_log.h"
#include "client/replica/settings.h"
#include "client/replica/view.h"
#include "common/core/tick_ring.h"
#include "common/sim/groups.h"
#include "common/sim/world.h"
#include "proto/state/snapshot.h"

namespace switchback {

// How far back a snapshot can be replayed from, or compared with what was shown.
inline constexpr Tick kHistorySeconds = 2;

// The server's word on one vehicle at one tick.
struct Sample {
  Tick tick = 0;
  VehicleState state;
  bool implied = false;  // by a snapshot that left out a sleeping vehicle
  bool exact = false;
};

// A simulated vehicle has two copies. The target is the best guess at the server's, and jumps
// when a snapshot corrects it. The local one is on screen, and is drawn toward the target.
struct Prediction {
  explicit Prediction(Tick span) : history(span) {}

  VehicleState target;
  VehicleState local;
  TickRing<VehicleState> history;  // of the target
  bool started = false;            // whether the two copies hold anything yet
  Input controls;                  // the server's latest, and their tick
  Tick controls_tick = 0;
  BlendState blend;
  Band band = Band::kIgnore;        // of this tick
  Band worst_band = Band::kIgnore;  // since the last sample, leaving out a respawn
  double moved = 0;
};

struct ShownPlace {
  Vec3 position;
  std::uint8_t respawns = 0;
};

struct Track {
  VehicleId id = kNoVehicle;
  TickRing<ShownPlace> trail;
  std::deque<Sample> samples;  // oldest first, and never empty
  Tick used = -1;              // the tick of the last sample that was acted on
  bool exact = false;          // in the newest snapshot
  // Indices of the first track that it is joined to, and of the first that it moves with, which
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
  // Meters by which its hitch may be shown open, while it is being drawn in.
  double hitch_slack = 0;

  // The last sample that is not ahead of `tick`, or null.
  const Sample* latest(Tick tick) const {
    const auto after = std::ranges::upper_bound(samples, tick, {}, &Sample::tick);
    return after != samples.begin() ? &*std::prev(after) : nullptr;
  }
  // The same, if it has not been acted on.
  const Sample* fresh(Tick tick) const {
    const Sample* sample = latest(tick);
    return sample != nullptr && sample->tick > used ? sample : nullptr;
  }
};

struct Scene {
  const ReplicaSettings& settings;
  ReplicaStatistics& statistics;
  World world;
  InputLog inputs;
  Tick tick = 0;
  VehicleId occupied = kNoVehicle;
  Duty duty;
  VehicleId focus = kNoVehicle;
  std::optional<Vec3> camera;
  std::vector<Track> tracks;      // in order of id
  std::vector<Command> commands;  // scheduled by the server
  bool resync_wanted = false;

  // What the last tick made.
  std::vector<ShownVehicle> shown;
  std::vector<Ghost> ghosts;
  std::vector<Event> events;
  std::vector<Reconciliation> reconciliations;
  Tick last_event_tick = -1;

  // Kept only to reuse their memory.
  Groups groups;
  WorldState start;
  std::vector<ShownVehicle> shown_before;
  QuantizedState sent_numbers;
  QuantizedState own_numbers;

  Tick history_span() const { return kHistorySeconds * world.tick_rate(); }
  const Track* find(VehicleId id) const {
    const auto track = std::ranges::lower_bound(tracks, id, {}, &Track::id);
    return track != tracks.end() && track->id == id ? &*track : nullptr;
  }
  std::size_t index_of(const Track& track) const {
    return static_cast<std::size_t>(&track - tracks.data());
  }
};

// intake.cpp
// Returns false if a state had to be left out, so that the snapshot must not be acknowledged.
bool absorb_snapshot(Scene& scene, const Snapshot& snapshot);
void absorb_command(Scene& scene, const Command& command);
// Makes `tick` the present, when the clock has jumped.
void jump_to(Scene& scene, Tick tick);

// grouping.cpp
// Judges from the newest samples which vehicle carries which.
void find_carriers(Scene& scene);
void find_groups(Scene& scene);
// From the coupler of `towed` to the hitch of `tug`, unless they lack those.
std::optional<Vec3> hitch_gap(const World& world, const VehicleState& tug,
                              const VehicleState& towed);
// Each tug with its trailer, from the front of a chain to its back. A null state leaves a track
// out.
using StateOf = std::function<VehicleState*(Track&)>;
std::vector<std::pair<Track*, Track*>> hitches_in_order(Scene& scene, const StateOf& state_of);

// selection.cpp
void choose_simulated(Scene& scene);

// retargeting.cpp
// Brings each new sample to the present.
void retarget(Scene& scene);

// stepping.cpp
// Steps the world as it stands, which holds the vehicles of `tracks`.
void step_world(Scene& scene, std::span<Track* const> tracks);
void step_predictions(Scene& scene);

// correcting.cpp
void correct_predictions(Scene& scene);

// showing.cpp
void show_vehicles(Scene& scene);

// scoring.cpp
// Compares each new sample with what was shown at its tick, and marks it as used.
void score_samples(Scene& scene);

}  // namespace switchback
