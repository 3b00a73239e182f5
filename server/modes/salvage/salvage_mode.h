// One round of salvage after another: a crew slips past patrols and brings cargo home. See
// docs/salvage.md.
#pragma once

#include <map>
#include <optional>

#include "server/modes/match_record.h"
#include "server/modes/match_settings.h"
#include "server/modes/mode.h"
#include "server/modes/salvage/round.h"

namespace switchback {

class SalvageMode final : public Mode {
 public:
  // Throws InputError if the level has no plan, or there are too many opponents.
  SalvageMode(const Venue& venue, const MatchSettings& settings);

  void update() override;
  void end() override;
  void instruct(Driver& driver, const Opponent& opponent) override;
  bool admits(ModelId /*model*/) const override { return true; }
  std::optional<ModelId> model_for(const Opponent& opponent) const override;
  bool claims(VehicleId vehicle) const override;
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool repairs(VehicleId vehicle) const override { return !is_crew(vehicle) && !claims(vehicle); }
  bool lets_harm(VehicleId by, VehicleId victim) const override;
  void list(std::vector<DriverAtWork>& drivers) const override;
  void draw(const Vec3& eye, Sketch& sketch) const override;

  // Null while it waits for a crew.
  const SalvageRound* round() const { return round_ ? &*round_ : nullptr; }

 private:
  // A player who has been brought home once.
  struct Participant {
    VehicleId vehicle = kNoVehicle;  // that it last drove
    // Where it last was active, and when.
    Vec2 mark;
    Tick marked_at = 0;
    Tick hid_for = 0;  // since then
  };

  bool has_cause_to_hide(Vec2 at) const;
  bool is_active(Participant& participant) const;
  bool is_crew(VehicleId vehicle) const;
  void call_muster();
  void begin_round();
  void play();
  void close_round(bool complete);
  void drop_round();
  void bring_home(VehicleId vehicle);
  void publish();
  Tick ticks(double seconds) const;

  Venue venue_;
  const World& world_;
  const SalvagePlan& plan_;
  SalvageSettings settings_;
  Random random_;
  Theater theater_;
  Muster muster_;
  std::map<std::uint32_t, Participant> participants_;
  std::optional<SalvageRound> round_;
  std::vector<VehicleId> leftovers_;  // the patrols' vehicles of earlier rounds
  SalvageResult result_;
  SalvageStatus status_{.phase = RacePhase::kWaiting};
  SalvageStatus published_;
  Tick next_status_ = 0;
};

}  // namespace switchback
