// What all the bots of a process have seen, for `--report` and `--trace`.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "client/replica/replica.h"
#include "common/core/histogram.h"
#include "common/net/transport.h"
#include "common/program/trace_file.h"

namespace switchback {

// How each of the bots' files starts.
inline constexpr std::string_view kReportSignature = "{\n  \"format\": 1,\n  \"connected\":";
inline constexpr std::string_view kProgressSignature = R"({"format":1,"connected":)";
inline constexpr std::string_view kBotTraceHeader = "tick,viewer,vehicle,x,y,z\n";

struct LightCounts;

// Sums over the light bots, except the `fewest` fields, which are minimums.
struct LightBotTotals {
  double inputs = 0;
  double server_ticks = 0;  // from a bot's first snapshot to its last
  double updates = 0;
  double snapshots_read_whole = 0;
  std::uint64_t unreadable = 0;
  std::optional<double> fewest_snapshots_hz;
  std::optional<std::size_t> fewest_in_view;
  double datagrams_up = 0;
  double datagrams_down = 0;
  std::uint64_t datagrams_sent_in_all = 0;  // from the start of the run
};

// Summed over the bots, while they played.
struct PlayTotals {
  std::uint64_t ticks = 0;  // for light bots, snapshots
  double speeds = 0;
  double seconds = 0;
  double bytes_down = 0;
  double bytes_up = 0;
  CorrectionCounts corrections;
};

// One connection's totals at a moment.
struct ConnectionTotals {
  double time = 0;
  Traffic traffic;
  CorrectionCounts corrections;
};

struct PositionErrors {
  Histogram own;
  Histogram near;
};

// The bots at a moment.
struct BotCounts {
  double time = 0;  // s since 1970
  int playing = 0;
  int rejoining = 0;
  double oldest_connection = 0;  // s
};

struct BotStatistics {
  // Of bots.
  int connected = 0;  // that have driven
  int failed = 0;     // that could not join, at first or when they came back
  int dropped = 0;
  std::uint64_t joins = 0;
  std::uint64_t departures = 0;  // under `churn`
  std::uint64_t vanished = 0;    // of those
  int retries = 0;               // attempts to join that failed and were made again

  PlayTotals play;
  PositionErrors errors;
  PositionErrors recent_errors;  // since the last line of progress

  std::optional<LightBotTotals> light;
  std::optional<TraceFile> trace;
  std::mutex mutex;  // for bots that play at once

  // After each tick of a replica. `is_new` is false if its clock has gone back over this tick.
  void add_tick(const Replica& replica, bool is_new);
  void add_play(const ConnectionTotals& from, const ConnectionTotals& to);
  // Once for each light bot, and then once with the traffic of them all.
  void add_light_bot(const LightCounts& counts, double duration);
  void add_light_traffic(const Traffic& from, const Traffic& to);
  std::string to_json() const;
  // Its rates are those since `before`.
  std::string to_progress_line(const BotCounts& bots_now, const PlayTotals& before) const;
};

}  // namespace switchback
