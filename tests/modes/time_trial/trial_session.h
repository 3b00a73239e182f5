// A session in a time trial, and what its players are shown.
#pragma once

#include <string>
#include <vector>

#include "tests/modes/match_session.h"

namespace switchback {

// An open course along x, from a grid at -10 m to a finish at 90 m.
inline Level sprint_level() {
  Level level = plane_level(1, 0, 1024);
  level.routes = {{.name = "sprint", .points = {{-30, 0}, {200, 0}}, .width = 12}};
  level.course = {"sprint", 1, {{{0, 0}}, {{50, 0}}, {{90, 0}}}, {{{-10, 0}}}};
  return level;
}

struct TrialSession : MatchSession {
  explicit TrialSession(const Level& level = sprint_level(), TrialLapStore* store = nullptr,
                        std::size_t ai = 0, const std::vector<std::string>& vehicles = {"sedan"})
      : MatchSession(level, {.mode = "time-trial", .ai = ai, .trial_laps = store}, vehicles) {}

  // Returns its seconds, or 0 if no lap counts within a minute.
  double next_lap() {
    const std::uint64_t before = count("lap");
    if (!run_until([&] { return count("lap") > before; }, 60)) return 0;
    const double seconds =
        *match.report().results.at("trial_laps").back()["time_s"].get_if<double>();
    run(0.5);
    return seconds;
  }
  // From the start, with a steady throttle.
  double sprint(SessionClient& client, float throttle) {
    client.input = {.reset = static_cast<Presses>(client.input.reset + 1)};
    run(1.5);
    client.input.throttle = throttle;
    const double seconds = next_lap();
    client.input.throttle = 0;
    return seconds;
  }
};

inline std::string banner_of(const SessionClient& client) {
  return widget_of<hud::Banner>(client, true).text.key;
}

inline std::vector<hud::Ghost> ghosts_of(const SessionClient& client) {
  std::vector<hud::Ghost> ghosts;
  for (const GameValues::Entry& entry : values_of(client).list(of_vehicle(client.id()), "ghost"))
    ghosts.push_back(from_value<hud::Ghost>(entry.value));
  return ghosts;
}

// The value of the first line of the card whose label's key starts so, or else empty.
inline std::string card_value(const SessionClient& client, const std::string& key) {
  for (const hud::CardLine& line : widget_of<hud::Card>(client, true).lines) {
    if (line.label.key.starts_with(key)) return line.value.value().arguments.at(0);
  }
  return "";
}

}  // namespace switchback
