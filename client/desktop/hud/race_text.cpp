#include "client/desktop/hud/race_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace switchback::desktop {
namespace {

constexpr std::size_t kPodium = 3;
constexpr double kNewLapTime = 3;  // s for which a last lap is announced

}  // namespace

std::string clock_text(double seconds, bool running) {
  const long long ms = std::llround(std::max(seconds, 0.0) * 1000);
  const std::string whole = fmt::format("{}:{:02}", ms / 60'000, ms / 1000 % 60);
  return running ? fmt::format("{}.{}", whole, ms % 1000 / 100)
                 : fmt::format("{}.{:03}", whole, ms % 1000);
}

std::string standing_text(const Catalog& catalog, const RaceView& race, const Standing& line) {
  const bool leads = line.progress.position == 1;
  const double gap = line.progress.gap_ms / 1000.0;
  if (line.progress.state == RacerState::kFinished) {
    return leads ? clock_text(line.laps.total_ms / 1000.0) : fmt::format("+{:.3f}", gap);
  }
  if (race.status.phase == RacePhase::kResults) {
    return catalog("race.laps_done", line.laps.count, race.status.laps);
  }
  if (race.status.phase == RacePhase::kCountdown) return "";
  if (leads) return catalog("race.on_lap", line.laps.count + 1);
  return gap > 0 ? fmt::format("+{:.1f}", gap) : "";
}

std::vector<const Standing*> lines_to_show(const RaceMoment& moment, std::size_t count) {
  const std::vector<Standing>& all = moment.race.standings;
  count = std::min(count, all.size());
  const std::size_t podium = std::min(kPodium, count);
  const auto place =
      static_cast<std::size_t>(moment.followed != nullptr ? moment.followed - all.data() : 0);
  const std::size_t end = std::clamp(place + 1 + (count - podium) / 2, count, all.size());
  std::vector<const Standing*> lines;
  lines.reserve(count);
  for (std::size_t i = 0; i < count; ++i) lines.push_back(&all[i < podium ? i : end - count + i]);
  return lines;
}

Banner banner_of(const Catalog& catalog, const RaceMoment& moment, std::string_view reset_key) {
  const RaceStatus& status = moment.race.status;
  if (status.phase == RacePhase::kWaiting) return {catalog("race.waiting")};
  if (status.phase != RacePhase::kRunning) return {};
  const std::string limit = catalog("race.ends_within", std::ceil(moment.time_left));
  const Standing* racer = moment.followed;
  if (racer == nullptr) {
    if (status.end == 0) return {};
    return {moment.driving ? catalog("race.next_is_open", limit) : limit};
  }
  switch (racer->progress.state) {
    case RacerState::kWrongWay:
      return {catalog("race.wrong_way"), true};
    case RacerState::kMissedCheckpoint:
      return {moment.driving ? catalog("race.missed_go_back", reset_key) : catalog("race.missed"),
              true};
    case RacerState::kFinished:
      return {catalog("race.finished", racer->progress.position, limit)};
    case RacerState::kRacing:
      break;
  }
  if (status.end != 0) return {limit};
  const bool on_last = status.laps > 1 && racer->laps.count + 1 == status.laps;
  return {on_last && moment.time < racer->laps.total_ms / 1000.0 + kNewLapTime
              ? catalog("race.last_lap")
              : ""};
}

}  // namespace switchback::desktop
