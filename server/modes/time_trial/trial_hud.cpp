#include "server/modes/time_trial/trial_hud.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "server/modes/course.h"

namespace switchback {
namespace {

constexpr double kResultTime = 6;  // s for which a lap's time and sectors stay up

// A ghost's path is sent in windows, so that neither a client nor each segment of a recording needs
// the whole lap. In samples: a window is renewed after the first count, and reaches on for clients
// that run ahead of the server.
constexpr std::size_t kGhostStride = 12;
constexpr std::size_t kGhostOverlap = 9;

hud::Text verbatim(std::string text) { return {"", {std::move(text)}}; }

hud::Text time_or_dash(const std::shared_ptr<const TrialLap>& lap) {
  return verbatim(lap ? lap_time_text(lap->milliseconds()) : "–");
}

hud::Color gap_color(double seconds) {
  return seconds <= 0 ? hud::Color::kGreen : hud::Color::kRed;
}

double sector_seconds(const std::vector<std::int64_t>& splits, std::size_t sector) {
  return static_cast<double>(splits[sector] - (sector > 0 ? splits[sector - 1] : 0)) / 1000;
}

bool shows_result(const ModeContext& context, const TrialRun& run) {
  return run.last && context.world.tick() < run.last->lap->last_tick + context.ticks(kResultTime);
}

void add_sectors(const std::vector<std::int64_t>& splits, const TrialLap* best, hud::Card& card) {
  for (std::size_t i = 0; i < kSectors; ++i) {
    hud::CardLine& line =
        card.lines.emplace_back(hud::CardLine{{"sector", {std::to_string(i + 1)}}, verbatim("–")});
    if (i >= splits.size()) continue;
    const double seconds = sector_seconds(splits, i);
    line.value = verbatim(fmt::format("{:.3f}", seconds));
    if (best == nullptr) continue;
    const double gap = seconds - sector_seconds(best->splits, i);
    line.value = verbatim(fmt::format("{:+.3f}    {:.3f}", gap, seconds));
    line.color = gap_color(gap);
  }
}

void add_clock(const ModeContext& context, const TrialRun& run, const TrialLap* best,
               hud::Card& card) {
  card.side = {{"gap"}, verbatim("–")};
  if (!run.attempt) {
    card.figure = "0:00.0";
    if (run.restart_at) card.figure = lap_time_text(run.last->lap->milliseconds());
    card.figure.resize(card.figure.find('.') + 2);
    return;
  }
  const LapJudge& judge = run.attempt->judge();
  card.timer = {run.attempt->first_tick() + context.ticks(judge.lead())};
  if (best == nullptr) return;
  const double gap = judge.seconds() - best->seconds_to(judge.station());
  card.side->value = verbatim(fmt::format("{:+.{}f}", gap, std::abs(gap) < 10 ? 2 : 0));
  card.side->color = gap_color(gap);
}

hud::Card trial_card(const ModeContext& context, const TrialRun& run, const TrialBests& bests,
                     std::optional<std::int64_t> ai_time) {
  hud::Card card;
  add_clock(context, run, bests.own.get(), card);
  if (shows_result(context, run) && (!run.attempt || run.attempt->judge().splits().empty())) {
    add_sectors(run.last->lap->splits, run.last->before.own.get(), card);
  } else {
    add_sectors(run.attempt ? run.attempt->judge().splits() : std::vector<std::int64_t>(),
                bests.own.get(), card);
  }
  card.lines.push_back({{"last_lap"}, time_or_dash(run.last ? run.last->lap : nullptr)});
  const std::size_t medal = medal_of(bests.own.get(), ai_time);
  card.lines.push_back(
      {{fmt::format("best.{}", medal < kMedals.size() ? kMedals[medal].name : "none")},
       time_or_dash(bests.own),
       std::nullopt,
       hud::Color::kBlue});
  if (bests.server)
    card.lines.push_back(
        {{"server_best"}, time_or_dash(bests.server), std::nullopt, hud::Color::kAccent});
  if (!ai_time) return card;
  // The next one to win, or the gold that was won.
  const Medal& next = kMedals[std::max<std::size_t>(medal, 1) - 1];
  card.lines.push_back({{fmt::format("medal.{}", next.name)},
                        verbatim(lap_time_text(next.milliseconds(*ai_time))),
                        std::nullopt,
                        next.color});
  return card;
}

hud::Banner result_banner(const TrialRun::Finished& last, std::optional<std::int64_t> ai_time) {
  const std::int64_t time = last.lap->milliseconds();
  const auto& [own, server] = last.before;
  const std::string text = lap_time_text(time);
  if (own && own->milliseconds() <= time) {
    const double gap = static_cast<double>(time - own->milliseconds()) / 1000;
    return {{"result.slower", {text, fmt::format("{:+.3f}", gap)}}};
  }
  const std::size_t medal = medal_of(last.lap.get(), ai_time);
  std::string_view key = "best";
  if (medal < medal_of(own.get(), ai_time)) key = kMedals[medal].name;
  if (server && time < server->milliseconds() &&
      (!own || server->milliseconds() < own->milliseconds()))
    key = "server_best";
  return {{fmt::format("result.{}", key), {text}}, hud::Color::kGreen};
}

std::optional<hud::Banner> trial_banner(const ModeContext& context, const TrialRun& run,
                                        std::optional<std::int64_t> ai_time) {
  if (run.fault != LapFault::kNone) {
    constexpr std::array kKeys{"", "fault.missed", "fault.cut", "fault.interference",
                               "fault.too_long"};
    return hud::Banner{{kKeys[number_of(run.fault)]}, hud::Color::kYellow};
  }
  if (shows_result(context, run)) return result_banner(*run.last, ai_time);
  if (!run.attempt) return hud::Banner{{"get_ready"}};
  return std::nullopt;
}

// Until the lap begins, it waits at the start line.
hud::Ghost ghost_of(const ModeContext& context, const TrialRun& run, const TrialLap& lap,
                    hud::Color color) {
  hud::Ghost ghost{.like = run.entrant.vehicle, .interval = lap.interval, .color = color};
  std::size_t first = 0;
  std::size_t end = 1;
  if (run.attempt) {
    const LapJudge& judge = run.attempt->judge();
    const auto sample = std::min(
        static_cast<std::size_t>((judge.seconds() + lap.lead) / lap.interval), lap.path.size() - 1);
    const std::size_t window = sample - sample % kGhostStride;
    first = window - std::min<std::size_t>(window, 2);  // a spline needs those before, too
    end = std::min(window + kGhostStride + kGhostOverlap, lap.path.size());
    ghost.start =
        run.attempt->first_tick() +
        context.ticks(judge.lead() - lap.lead + static_cast<double>(first) * lap.interval);
  }
  for (std::size_t i = first; i < end; ++i) {
    ghost.positions.push_back(lap.path[i].position);
    ghost.angles.push_back(lap.path[i].angles);
  }
  return ghost;
}

}  // namespace

TrialBests bests_of(const TrialRun& run, const TrialTargets& targets) {
  return run.entrant.player == 0 ? TrialBests{run.ai_best}
                                 : targets.bests(run.entrant.player, run.before.model);
}

void show_trial_run(const ModeContext& context, const TrialRun& run, const TrialTargets& targets) {
  GameValues& values = context.values;
  const ValueOwner owner = of_vehicle(run.entrant.vehicle);
  const TrialBests bests = bests_of(run, targets);
  const std::optional<std::int64_t> ai_time = targets.ai_milliseconds(run.before.model);
  values.put(owner, trial_card(context, run, bests, ai_time));
  values.put(owner, gates_ahead(context.world.level(),
                                run.attempt ? run.attempt->judge().next_checkpoint() : 0));
  values.erase(owner, hud::Banner::kName);
  values.erase(owner, hud::Ghost::kName);
  if (run.entrant.player == 0) return;
  if (const auto banner = trial_banner(context, run, ai_time)) values.put(owner, *banner);
  const auto& [own, server] = bests;
  if (own) values.put(owner, ghost_of(context, run, *own, hud::Color::kBlue), "own");
  if (server && (!own || server->milliseconds() < own->milliseconds()))
    values.put(owner, ghost_of(context, run, *server, hud::Color::kAccent), "server");
}

void show_trial_table(const ModeContext& context, const std::map<VehicleId, TrialRun>& runs,
                      const TrialTargets& targets) {
  std::vector<std::pair<const Entrant*, std::shared_ptr<const TrialLap>>> order;
  order.reserve(runs.size());
  for (const auto& [vehicle, run] : runs)
    order.emplace_back(&run.entrant, bests_of(run, targets).own);
  std::ranges::stable_sort(order, {}, [](const auto& each) {
    return each.second ? each.second->milliseconds() : std::numeric_limits<std::int64_t>::max();
  });
  std::uint32_t position = 0;
  for (const auto& [entrant, best] : order) {
    context.values.put(
        of_vehicle(entrant->vehicle),
        hud::Row{++position, entrant->name, entrant->player == 0, {time_or_dash(best)}});
  }
  context.values.erase(kOfWorld, hud::Table::kName);
  if (runs.size() > 1) context.values.put(kOfWorld, hud::Table{});
}

}  // namespace switchback
