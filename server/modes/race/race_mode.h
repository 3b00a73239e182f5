// One race after another: the grid, the countdown, the laps and the results.
#pragma once

#include <memory>
#include <vector>

#include "server/modes/race/race.h"
#include "server/modes/race/race_hud.h"

namespace switchback {

class RaceMode final : public Mode {
 public:
  // Throws InputError if the level has no course, or no vehicle on offer can race on it.
  explicit RaceMode(const ModeContext& context);

  void on_tick() override;
  void on_end() override { close_race(); }
  void instruct(Driver& driver, const Opponent& opponent) override;
  bool admits(ModelId model) const override;
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool lets_harm(VehicleId by, VehicleId victim) const override;

 private:
  // race_mode.cpp
  void count_laps();
  void move_on();
  void begin_race();
  void show_results();
  void close_race();
  RaceResult report(bool complete);

  // race_entrants.cpp
  std::vector<Entrant> find_drivers();
  void retire_leavers();
  void admit_newcomers();
  void line_up(const std::vector<Entrant>& entrants);
  void return_strays();
  void clear_the_finish();
  void clear_the_track();
  bool is_parked(const Racer& racer) const;
  void put_aside(const VehicleState& vehicle);

  const ModeContext& context_;
  const World& world_;
  std::shared_ptr<const Racetrack> track_;
  int laps_;
  Rounds rounds_;
  Race race_;
  RaceHud hud_;
  EntrantFinder entrants_;
};

}  // namespace switchback
