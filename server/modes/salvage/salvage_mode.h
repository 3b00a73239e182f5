// One round of salvage after another: a crew slips past patrols and brings cargo home.
#pragma once

#include <map>
#include <optional>

#include "server/modes/rounds.h"
#include "server/modes/salvage/salvage_round.h"

namespace switchback {

// A round's part of the report.
struct SalvageResult {
  static constexpr std::string_view kList = "salvages";

  std::uint32_t number = 0;
  bool complete = false;  // as opposed to called off
  double seconds = 0;
  std::size_t cargo = 0;
  std::vector<double> deliveries;  // when each was
  bool searched = false;           // the patrols found a wreck

  void serialize(auto& ar) {
    ar(field("number", number), field("complete", complete), field("time_s", seconds),
       field("cargo", cargo), field("deliveries_s", deliveries), field("searched", searched));
  }
};

class SalvageMode final : public Mode {
 public:
  // Throws InputError if the level has no plan.
  explicit SalvageMode(const ModeContext& context);

  void on_tick() override;
  void on_end() override;
  void instruct(Driver& driver, const Opponent& opponent) override;
  std::optional<ModelId> model_for(const Opponent& opponent) const override;
  bool is_contestant(VehicleId vehicle) const override;
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool allows_vehicle_change(VehicleId old) const override;
  bool repairs(VehicleId vehicle) const override {
    return !is_crew(vehicle) && !is_contestant(vehicle);
  }
  bool allows_damage(VehicleId by, VehicleId victim) const override;
  void list_drivers(std::vector<ActiveDriver>& drivers) const override;
  void draw_debug(const Vec3& eye, AiDebugDraw& drawing) const override;

  // Null while it waits for a crew.
  const SalvageRound* round() const { return round_ ? &*round_ : nullptr; }

 private:
  // A player who has been brought home once.
  struct Participant {
    VehicleId vehicle = kNoVehicle;  // that it last drove
    // Where and when it was last active.
    Vec2 active_place;
    Tick active_at = 0;
    Tick hid_for = 0;  // since then
  };

  bool has_cause_to_hide(Vec2 at) const;
  bool is_active(Participant& participant) const;
  bool is_crew(VehicleId vehicle) const;
  void update_roster();
  void begin_round();
  void play();
  void close_round(bool complete);
  void drop_round();
  void bring_home(VehicleId vehicle);

  const ModeContext& context_;
  const World& world_;
  SalvagePlan plan_;
  Difficulty difficulty_ = Difficulty::kNormal;
  Rounds rounds_;
  Random random_;
  TacticalMap map_;
  CrewRoster roster_;
  std::map<std::uint32_t, Participant> participants_;
  std::optional<SalvageRound> round_;
  std::vector<VehicleId> leftovers_;  // the patrols' vehicles of earlier rounds
  SalvageResult result_;
};

}  // namespace switchback
