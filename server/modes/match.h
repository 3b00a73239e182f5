// All that runs above an authority: a mode, and the AI.
#pragma once

#include <memory>
#include <string_view>

#include "server/modes/mode.h"
#include "server/modes/paint_assigner.h"
#include "server/modes/registry.h"
#include "server/modes/traffic/traffic_flow.h"
#include "server/modes/vehicle_recall.h"

namespace switchback {

class Match {
 public:
  // The authority outlives this. Nothing changes until `update`. Throws InputError if the level or
  // the vehicles do not suit the mode.
  Match(Authority& authority, MatchSettings settings);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match();

  // Unless it has started. `update` does this too.
  void start_mode();
  // Once between each two ticks of the authority.
  void update();
  // Ends the mode and begins another. Throws as the constructor does, and then changes nothing.
  void change_mode(std::string_view name);
  // Completes the report.
  void end();

  const ModeReport& report() const { return report_; }
  const Mode& mode() const { return *mode_; }
  AiDrivers& ai_drivers() { return ai_drivers_; }
  const Opponents& opponents() const { return opponents_; }

 private:
  std::unique_ptr<Mode> create_mode(std::string_view name);
  void answer_restart_requests();
  void repair_after_resets();
  void unhitch_contestants();
  void notify_mode();
  std::optional<double> intended_heading(VehicleId vehicle);
  AiDebugDraw debug_draw(const Vec3& eye);

  Authority& authority_;
  MatchSettings settings_;
  ModeReport report_;
  AiDrivers ai_drivers_;
  Opponents opponents_;
  VehicleRecall recall_;
  TrafficFlow traffic_;
  PaintAssigner paints_;
  ModeContext context_;
  std::unique_ptr<Mode> mode_;
  bool has_started_ = false;
};

}  // namespace switchback
