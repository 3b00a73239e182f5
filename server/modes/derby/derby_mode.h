// One demolition derby after another: the last vehicle running wins.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/modes/derby/arena.h"
#include "server/modes/derby/derby_result.h"
#include "server/modes/entrants.h"
#include "server/modes/rounds.h"

namespace switchback {

class DerbyMode final : public Mode {
 public:
  // Throws InputError if no vehicle on offer can be damaged, or the arena is too small for the AI.
  explicit DerbyMode(const ModeContext& context);

  void on_start() override;
  void on_tick() override;
  void on_end() override;
  void instruct(Driver& driver, const Opponent& opponent) override;
  bool admits(ModelId model) const override;
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool repairs(VehicleId vehicle) const override { return !claims(vehicle); }
  bool lets_harm(VehicleId by, VehicleId victim) const override;
  bool spins_out() const override { return false; }

 private:
  struct Contestant {
    DerbyPlace place;
    std::uint32_t player = 0;  // 0 for an opponent
    // Where it last got somewhere inside the arena, and when.
    Vec2 mark;
    Tick marked_at = 0;
  };

  void turn_away(const Entrant& player) const;
  std::vector<Placement> allot_places(std::vector<Entrant>& entrants);
  void begin_derby(std::vector<Entrant> entrants);
  void guard_the_arena();
  void release_outsiders();
  void check_if_out(Contestant& contestant);
  std::ptrdiff_t count_running() const;
  void show_results();
  DerbyResult report(bool complete) const;
  void show_hud() const;

  const ModeContext& context_;
  const World& world_;
  Arena arena_;
  ModelId standard_{};  // no entrant may be much heavier or better armed
  Rounds rounds_;
  EntrantFinder entrants_;
  std::vector<Contestant> contestants_;
  std::string winner_;
  // For want of room: in this derby, and in the last.
  std::set<VehicleId> left_out_;
  std::set<VehicleId> sat_out_;
  std::set<VehicleId> held_outsiders_;              // for want of ground outside the arena
};

}  // namespace switchback
