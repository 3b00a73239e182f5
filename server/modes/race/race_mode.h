// One race after another: the grid, the countdown, the laps and the results. See docs/races.md.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "common/sim/world.h"
#include "server/modes/match_settings.h"
#include "server/modes/mode.h"
#include "server/modes/race/race.h"
#include "server/modes/race/standings_feed.h"

namespace switchback {

class RaceMode final : public Mode {
 public:
  // Throws InputError if the level has no course, or no vehicle on offer can race on it.
  RaceMode(const Venue& venue, const RaceSettings& settings);

  void update() override;
  void end() override;
  void instruct(Driver& driver, const Opponent& opponent) override;
  bool admits(ModelId model) const override;
  bool claims(VehicleId vehicle) const override { return race_.find(vehicle) != nullptr; }
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool lets_harm(VehicleId by, VehicleId victim) const override;

 private:
  // race_mode.cpp
  void count_laps();
  void move_on();
  void begin_race();
  void show_results();
  void close_race();
  void record(bool complete);
  void publish();

  // marshaling.cpp
  std::vector<Entrant> find_drivers();
  void turn_away(const Entrant& player);
  void retire_leavers();
  void admit_newcomers();
  void line_up(const std::vector<Entrant>& entrants);
  void return_strays();
  void clear_the_finish();
  void clear_the_track();
  bool is_parked(const Racer& racer) const;
  void put_aside(const VehicleState& vehicle);

  bool is_under_way() const;
  double race_time() const;
  Tick ticks(double seconds) const;

  Venue venue_;
  const World& world_;
  RaceSettings settings_;
  std::shared_ptr<const Racetrack> track_;
  RaceStatus status_;
  Race race_;
  StandingsFeed feed_;
  Tick next_publication_ = 0;
  std::map<std::uint32_t, VehicleId> turned_away_;  // players who were told, and their vehicles
};

}  // namespace switchback
