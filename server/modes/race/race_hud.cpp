#include "server/modes/race/race_hud.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/modes/course.h"

namespace switchback {
namespace {

constexpr double kLastLapBannerTime = 3;  // s

hud::Text plain(std::string text) { return {"", {std::move(text)}}; }

hud::Text lap_text(std::uint32_t ms) {
  if (ms == 0) return plain("–");
  return plain(fmt::format("{}:{:02}.{:03}", ms / 60'000, ms / 1000 % 60, ms % 1000));
}

}  // namespace

RaceHud::RaceHud(const ModeContext& context, int laps)
    : context_(context), values_(context.values), laps_(laps) {}

void RaceHud::show(const Rounds& rounds, std::span<const Standing> standings) {
  std::map<VehicleId, Shown> before = std::exchange(shown_, {});
  for (const Standing& line : standings) {
    const Shown shown{line, rounds.phase(), rounds.status().start, standings.size(),
                      banner_key(rounds, line)};
    const auto old = before.extract(line.vehicle);
    if (old.empty() || old.mapped() != shown) show_racer(shown);
    shown_.emplace(line.vehicle, shown);
  }
  for (const auto& [vehicle, gone] : before) values_.erase(of_vehicle(vehicle));
  show_world(rounds.status());
  show_players(rounds.status());
}

void RaceHud::show_world(const RoundStatus& round) {
  show_gantries(context_.world.level(), values_);
  values_.put(kOfWorld,
              hud::Controls{.keys = {{"reset", {"key.reset"}}, {"next_camera", {"key.camera"}}}});
  values_.set(kOfWorld, "laps", laps_);

  const hud::Table results{
      true, {"number", {std::to_string(round.number)}}, {{"time"}, {"best_lap"}}, {"next_in"}};
  values_.put(kOfWorld, round.phase == RoundPhase::kResults ? results : hud::Table{});
  values_.erase(kOfWorld, hud::Banner::kName);
  if (round.phase == RoundPhase::kWaiting) values_.put(kOfWorld, hud::Banner{{"waiting"}});
  if (round.phase == RoundPhase::kRunning && round.end != 0)
    values_.put(kOfWorld, hud::Banner{{"ends_within"}});
}

// A driver is told more than those who watch.
void RaceHud::show_players(const RoundStatus& round) {
  for (const RosterEntry& player : context_.authority.players()) {
    const ValueOwner owner = of_player(player.player);
    values_.erase(owner, hud::Banner::kName);
    if (round.phase != RoundPhase::kRunning ||
        context_.authority.driver_of(player.vehicle) != player.player) {
      continue;
    }
    const auto racer = shown_.find(player.vehicle);
    if (racer == shown_.end()) {
      if (round.end != 0) values_.put(owner, hud::Banner{{"next_is_open"}});
    } else if (racer->second.line.progress.state == RacerState::kMissedCheckpoint) {
      values_.put(owner, hud::Banner{{"missed_go_back"}, hud::Color::kRed});
    }
  }
}

void RaceHud::show_racer(const Shown& shown) {
  const Standing& line = shown.line;
  const ValueOwner owner = of_vehicle(line.vehicle);
  const RacerState state = line.progress.state;
  values_.erase(owner);
  values_.put(owner, line.progress);
  values_.put(owner, line.laps);
  values_.put(owner, BotOrder{.task = BotTask::kDriveCourse,
                              .needs_reset = state == RacerState::kMissedCheckpoint});
  hud::Row row{line.progress.position, line.name, line.player == 0, {standing_text(shown)}};
  if (shown.phase == RoundPhase::kResults) row.cells.push_back(lap_text(line.laps.best_ms));
  values_.put(owner, row);
  values_.put(owner, card_of(shown));
  show_gates(line);
  if (shown.banner.empty()) return;
  const bool is_lost = state == RacerState::kWrongWay || state == RacerState::kMissedCheckpoint;
  values_.put(owner,
              hud::Banner{{std::string(shown.banner), {std::to_string(line.progress.position)}},
                          is_lost ? hud::Color::kRed : hud::Color::kPlain});
}

void RaceHud::show_gates(const Standing& line) {
  if (line.progress.state == RacerState::kFinished) return;
  const hud::NextGates ahead = gates_ahead(context_.world.level(), line.progress.next_checkpoint);
  if (line.progress.state != RacerState::kMissedCheckpoint)
    return values_.put(of_vehicle(line.vehicle), ahead);
  hud::Gate missed = ahead.gates.front();
  missed.checkered = false;
  missed.color = hud::Color::kRed;
  values_.put(of_vehicle(line.vehicle), missed, "missed");
}

// Empty if the world's banner will do.
std::string_view RaceHud::banner_key(const Rounds& rounds, const Standing& line) const {
  if (rounds.phase() != RoundPhase::kRunning) return "";
  if (line.progress.state != RacerState::kRacing) {
    return std::array{"", "wrong_way", "missed", "finished"}[number_of(line.progress.state)];
  }
  const bool begins_last_lap = laps_ > 1 && line.laps.count + 1 == laps_ &&
                               rounds.seconds() < line.laps.total_ms / 1000.0 + kLastLapBannerTime;
  return begins_last_lap && rounds.status().end == 0 ? "last_lap" : "";
}

hud::Text RaceHud::standing_text(const Shown& shown) const {
  const Standing& line = shown.line;
  const bool leads = line.progress.position == 1;
  const double gap = line.progress.gap_ms / 1000.0;
  if (line.progress.state == RacerState::kFinished)
    return leads ? lap_text(line.laps.total_ms) : plain(fmt::format("+{:.3f}", gap));
  if (shown.phase == RoundPhase::kResults)
    return {"laps_done", {std::to_string(line.laps.count), std::to_string(laps_)}};
  if (shown.phase == RoundPhase::kCountdown) return {};
  if (leads) return {"on_lap", {std::to_string(line.laps.count + 1)}};
  return gap > 0 ? plain(fmt::format("+{:.1f}", gap)) : hud::Text{};
}

hud::Card RaceHud::card_of(const Shown& shown) const {
  const RacerLaps& laps = shown.line.laps;
  hud::CardLine total{{"total"}, lap_text(laps.total_ms)};
  hud::CardLine this_lap{{"this_lap"}, lap_text(0)};
  if (shown.line.progress.state != RacerState::kFinished) {
    total = {{"total"}, {}, hud::Timer{shown.start}};
    this_lap = {{"this_lap"}, {}, hud::Timer{shown.start + context_.ticks(laps.total_ms / 1000.0)}};
  }
  const std::string lap = fmt::format("{} / {}", std::min(laps.count + 1, laps_), laps_);
  return {.figure = std::to_string(shown.line.progress.position),
          .unit = plain(fmt::format("/ {}", shown.racers)),
          .side = hud::CardLine{{"lap"}, plain(lap)},
          .lines = {total,
                    this_lap,
                    {{"previous_lap"}, lap_text(laps.last_ms)},
                    {{"best_lap"}, lap_text(laps.best_ms)}}};
}

}  // namespace switchback
