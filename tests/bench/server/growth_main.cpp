// bench-server-growth: what a player costs on a server of 2,000, against one of 1,000 at the same
// density. Both run in virtual time, with encryption and over links in memory. It prints JSON.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "client/bots/light_bot.h"
#include "client/replica/content_cache.h"
#include "common/content/load.h"
#include "common/net/memory_network.h"
#include "common/net/secure_transport.h"
#include "common/platform/huge_pages.h"
#include "common/platform/log.h"
#include "common/platform/process.h"
#include "common/program/command_line.h"
#include "server/modes/match.h"

namespace switchback {
namespace {

constexpr int kTicksPerTurn = 12;  // short, so that both servers meet the same noise
constexpr int kMaxJoinSeconds = 120;
constexpr int kWarmUpSeconds = 5;

class TimedCrowd {
 public:
  TimedCrowd(HugePages& huge_pages, const std::shared_ptr<const Level>& level, std::size_t count,
             std::size_t in_view)
      : huge_pages_(huge_pages),
        listener_(secure_server(network_.listen(count))),
        authority_(*listener_, level, {{"sedan", load_vehicle("sedan")}},
                   {.max_players = count, .interest = {.max_in_view = in_view + 1}}),
        match_(authority_, {}) {
    for (int tick = 0; bots_.size() < count || !std::ranges::all_of(bots_, &LightBot::has_vehicle);
         ++tick) {
      if (tick > kMaxJoinSeconds * kDefaultTickRate) throw std::runtime_error("bots are missing");
      // The first downloads the level for all.
      const bool may_join = bots_.empty() || bots_.front().has_vehicle();
      for (int i = 0; may_join && i < (tick == 0 ? 1 : 5) && bots_.size() < count; ++i) {
        bots_.emplace_back(secure_client(network_.connect({})), settings_, bots_.size(),
                           SnapshotReader::Depth::kExactPart);
      }
      run_tick();
    }
    for (LightBot& bot : bots_) bot.start_driving();
    for (int tick = 0; tick < kWarmUpSeconds * kDefaultTickRate; ++tick) run_tick();
    before_ = authority_.statistics();
  }

  // Returns the server's microseconds for one player's tick.
  double run_turn() {
    double seconds = 0;
    for (int i = 0; i < kTicksPerTurn; ++i) seconds += run_tick();
    ticks_ += kTicksPerTurn;
    return 1e6 * seconds / kTicksPerTurn / static_cast<double>(bots_.size());
  }

  // Of all its turns.
  std::string json(double microseconds) const {
    const auto count = static_cast<double>(bots_.size());
    const double player_seconds = count * ticks_ / kDefaultTickRate;
    const auto since = [&](std::uint64_t AuthorityStatistics::* counter) {
      return static_cast<double>(authority_.statistics().*counter - before_.*counter);
    };
    double speeds = 0;
    for (const VehicleState& vehicle : authority_.world().state().vehicles)
      speeds += length(vehicle.body.velocity);
    return fmt::format(
        R"({{"players": {}, "us": {}, "inputs_hz": {}, "snapshots_hz": {}, )"
        R"("full_views": {}, "mean_speed_mps": {}}})",
        authority_.player_counts().playing, microseconds,
        since(&AuthorityStatistics::input_packets) / player_seconds,
        since(&AuthorityStatistics::snapshots) / player_seconds,
        since(&AuthorityStatistics::full_views) / since(&AuthorityStatistics::snapshots),
        speeds / count);
  }

 private:
  // Returns the server's CPU time.
  double run_tick() {
    huge_pages_.cover_heap();
    for (LightBot& bot : bots_) bot.run(now_);
    const double start = thread_cpu_seconds();
    match_.update();
    authority_.tick(now_ += 1.0 / kDefaultTickRate);
    return thread_cpu_seconds() - start;
  }

  HugePages& huge_pages_;
  MemoryNetwork network_;
  std::unique_ptr<Transport> listener_;
  Authority authority_;
  Match match_;
  ReplicaSettings settings_{.cache = std::make_shared<ContentCache>()};
  std::deque<LightBot> bots_;
  double now_ = 0;
  AuthorityStatistics before_;
  double ticks_ = 0;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

int run(int argc, char** argv) {
  std::string level_file;
  std::size_t count = 1000;
  std::size_t in_view = 32;
  int turns = 100;
  CommandLine line("bench-server-growth", "Times a server beside one with twice the players.");
  line.text("--level", level_file, "One with a spawn point for each player");
  line.number("--count", count, 1, 2000, "The players of the smaller");
  line.number("--in-view", in_view, 1, 500, "The other vehicles that each is told of");
  line.number("--turns", turns, 1, 100'000, "Of each, at a fifth of a second");
  if (!line.parse(argc, argv)) return 0;
  log::set_level(log::Level::kError);
  HugePages huge_pages;  // as the server has
  const auto level = std::make_shared<const Level>(load_level(level_file));
  TimedCrowd small(huge_pages, level, count, in_view);
  TimedCrowd large(huge_pages, level, 2 * count, in_view);
  std::vector<double> small_costs;
  std::vector<double> large_costs;
  std::vector<double> ratios;
  for (int turn = 0; turn < turns; ++turn) {
    small_costs.push_back(small.run_turn());
    large_costs.push_back(large.run_turn());
    ratios.push_back(large_costs.back() / small_costs.back());
  }
  fmt::print(R"({{"small": {}, "large": {}, "ratio": {}}})"
             "\n",
             small.json(median(small_costs)), large.json(median(large_costs)), median(ratios));
  return 0;
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("bench-server-growth",
                                 [&] { return switchback::run(argc, argv); });
}
