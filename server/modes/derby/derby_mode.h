// One demolition derby after another: the last vehicle running wins. See docs/derby.md.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/sim/world.h"
#include "proto/messages/derby.h"
#include "server/modes/match_record.h"
#include "server/modes/match_settings.h"
#include "server/modes/mode.h"

namespace switchback {

class DerbyMode final : public Mode {
 public:
  // Throws InputError if no vehicle on offer can be damaged, or the arena is too small for the AI.
  DerbyMode(const Venue& venue, const DerbySettings& settings);

  void update() override;
  void end() override;
  void instruct(Driver& driver, const Opponent& opponent) override;
  bool admits(ModelId model) const override;
  bool claims(VehicleId vehicle) const override { return reserved_for(vehicle).has_value(); }
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool repairs(VehicleId vehicle) const override { return !claims(vehicle); }
  bool lets_harm(VehicleId by, VehicleId victim) const override;
  bool spins_out() const override { return false; }

 private:
  struct Fighter {
    DerbyPlace place;
    std::uint32_t player = 0;  // 0 for an opponent
    // Where it last made way inside the arena, and when.
    Vec2 mark;
    Tick marked_at = 0;
  };

  std::vector<DerbyPlace> find_drivers();
  std::string objection_to(ModelId model) const;
  std::vector<Placement> allot_places(std::vector<DerbyPlace>& entrants);
  void begin_derby(std::vector<DerbyPlace> entrants);
  void guard_the_arena();
  void release_outsiders();
  void watch(Fighter& fighter);
  void show_results();
  void record(bool complete);
  void publish();
  Tick ticks(double seconds) const;

  Venue venue_;
  const World& world_;
  DerbySettings settings_;
  Arena arena_;
  ModelId standard_{};  // no entrant may be much heavier or better armed
  DerbyStatus status_{.phase = RacePhase::kWaiting};
  DerbyStatus published_;
  std::vector<Fighter> fighters_;
  // For want of room: in this derby, and in the last.
  std::set<VehicleId> left_out_;
  std::set<VehicleId> sat_out_;
  std::set<VehicleId> held_outsiders_;              // for want of ground outside the arena
  std::map<std::uint32_t, VehicleId> turned_away_;  // players who were told, and their vehicles
};

}  // namespace switchback
