// A recording as the vehicles, events and drivers of one tick after another.
//
// A file has a state ten times a second. The ticks between are simulated again from their inputs,
// which gives them exactly, with their collisions. Another physics version is interpolated.
#pragma once

#include <string>
#include <vector>

#include "client/desktop/scene/shown_tick.h"
#include "common/sim/physics_version.h"
#include "proto/recording/playback.h"
#include "proto/values/game_values.h"

namespace switchback::desktop {

class ReplayPlayer {
 public:
  // It starts at the first tick. Throws InputError if none can be played.
  explicit ReplayPlayer(const std::string& path);
  ReplayPlayer(const ReplayPlayer&) = delete;
  ReplayPlayer& operator=(const ReplayPlayer&) = delete;

  // To that tick, or the nearest that is playable. It has no events.
  void seek(Tick tick);
  // To the next playable tick. False at the end.
  bool step();
  // The last playable one before the present, unless that is the first.
  Tick tick_before() { return playback_.playable_until(tick() - 1).value_or(tick()); }

  Tick tick() const { return world_.tick(); }
  // It lasts until the next seek or step.
  ShownTick shown(double fraction = 1) const {
    return {&world_, tick(), fraction, vehicles_, events_, players_};
  }
  const GameValues& values() { return playback_.values_at(tick()); }
  const World& world() const { return world_; }
  const Recording& recording() const { return recording_; }
  const Playback& playback() const { return playback_; }
  bool has_same_physics() const { return recording_.header().physics_version == physics_version(); }

 private:
  bool can_simulate(Tick tick);
  void simulate_next();
  void update_shown(bool continues);
  void update_players();

  Recording recording_;
  World world_;
  Playback playback_;
  std::vector<ShownVehicle> vehicles_;
  std::vector<Event> events_;
  std::vector<PlayerView> players_;
  std::optional<std::size_t> named_segment_;
};

}  // namespace switchback::desktop
