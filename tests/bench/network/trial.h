// One run of the network benchmark: bots against a server, in virtual time, judged from outside.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "client/replica/settings.h"

namespace switchback {

enum class Case : std::uint8_t {
  kSwerve,    // 8 bots, each alone in the valley
  kRam,       // 16 bots in the valley
  kPileUp,    // 16 ramming bots on small hills, where nobody gets away
  kCruise,    // 16 bots in the valley
  kTraffic,   // 36 cruising bots on those hills, where each sees all the others
  kFootball,  // 6 bots who play it
  // 16 bots on a small plane, who join with no content. Each case has one link of its own.
  kPlaneSwerve,
  kPlaneRam,
  kPlaneRamLossy,
};
constexpr auto enum_names(Case /*tag*/) {
  return std::to_array<std::string_view>({"swerve", "ram", "derby", "cruise", "traffic", "football",
                                          "plane-swerve", "plane-ram", "plane-lossy"});
}

constexpr bool is_on_plane(Case what) { return what >= Case::kPlaneSwerve; }

template <class Enum>
std::string_view name_of(Enum value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

// Always with 20 ms of jitter.
struct Link {
  int rtt_ms = 0;
  int loss_percent = 0;

  bool operator==(const Link&) const = default;
};

struct Trial {
  Case what = Case::kSwerve;
  CorrectionMode mode = CorrectionMode::kReplay;
  Link link;
  double seconds = 0;
  std::uint64_t seed = 1;
};

struct Percentiles {
  double p50 = 0;
  double p95 = 0;
  double p99 = 0;
  double max = 0;
};

struct Result {
  Trial trial;
  // Meters, over every tick of every bot. Near is another vehicle within 30 m.
  Percentiles own_error;
  Percentiles near_error;
  Percentiles own_correction;  // in one tick, teleports aside
  Percentiles near_correction;
  Percentiles ball_error;  // at any range
  // Of its own car, when nothing has been within reach of it for a while.
  Percentiles clear_error;

  double teleport_percent = 0;  // of snapshots, for the bot's own vehicle
  double near_teleport_percent = 0;
  double respawns = 0;
  double collisions = 0;  // between vehicles
  double mean_speed = 0;
  double near_hz = 0;         // updates received, for the worst-served pair that was near for 5 s
  double moving_in_view = 0;  // other vehicles, on average
  double kbits_down = 0;      // of the bot that used the most
  double kbits_up = 0;
  double bytes_per_update = 0;
  double replay_steps_per_second = 0;  // for each bot
  double delayed_inputs = 0;           // that did not act on the bot's next tick
  double dropped = 0;
  double join_seconds = 0;  // until the last bot showed its own vehicle
  double pads_taken = 0;
};

Result run_trial(const Trial& trial);

}  // namespace switchback
