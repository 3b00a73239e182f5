// A session whose server runs a match.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/content/load.h"
#include "server/modes/match.h"
#include "server/modes/registry.h"
#include "tests/modes/race/figure_eight.h"
#include "tests/support/rig/scenes.h"
#include "tests/support/session/session.h"

namespace switchback {

inline constexpr std::string_view kLossyLink = "rtt=150,jitter=20,loss=5";

inline Level eight_level() {
  Level level = plane_level(1, 0, 1024);
  level.routes = {FigureEight::route()};
  level.course = FigureEight::course();
  level.spawns = level.course->grid;
  return level;
}

inline MatchSettings racing(std::size_t ai = 0, int laps = 3, std::uint64_t seed = 1) {
  return {.mode = "race", .ai = ai, .seed = seed, .options = {{"laps", laps}}};
}

inline const GameValues& values_of(const SessionClient& client) { return client.replica->values(); }

// Nothing in a mode that has no rounds.
inline std::optional<RoundPhase> phase_of(const SessionClient& client) {
  const std::optional<RoundStatus> round = values_of(client).read<RoundStatus>(kOfWorld);
  return round ? std::optional(round->phase) : std::nullopt;
}

inline RoundStatus round_of(const SessionClient& client) {
  return values_of(client).read<RoundStatus>(kOfWorld).value_or(RoundStatus());
}

// The world's, or with `own`, that of the client's vehicle. It is blank if there is none.
template <class Widget>
Widget widget_of(const SessionClient& client, bool own = false) {
  return values_of(client)
      .read<Widget>(own ? of_vehicle(client.id()) : kOfWorld)
      .value_or(Widget());
}

// The keys of the lines that the client has been told lately, to it alone or to everyone.
inline std::vector<std::string> lines_told(const SessionClient& client) {
  std::vector<std::string> keys;
  for (const ValueScope scope : {ValueScope::kWorld, ValueScope::kPlayer}) {
    for (const GameValues::Entry& entry : values_of(client).list(scope)) {
      if (entry.name.starts_with("line."))
        keys.push_back(from_value<hud::SpokenLine>(entry.value).text.key);
    }
  }
  return keys;
}

struct MatchSession : Session {
  MatchSession(const Level& level, const MatchSettings& settings,
               const std::vector<std::string>& vehicles = {"sedan"},
               int tick_rate = kDefaultTickRate)
      : Session(setup(level, vehicles, tick_rate)), match(authority, settings) {
    after_server_tick = [this] {
      if (observe) observe();
      match.update();
    };
  }

  static SessionSetup setup(const Level& level, const std::vector<std::string>& names, int rate) {
    SessionSetup made{std::make_shared<const Level>(level), {}, {.tick_rate = rate}};
    for (const std::string& name : names) made.vehicles.push_back({name, load_vehicle(name)});
    return made;
  }

  bool reach(const SessionClient& client, RoundPhase phase, double most_seconds = 20) {
    const auto there = [&] { return phase_of(client) == phase; };
    return run_until(there, most_seconds).has_value();
  }
  // As the report has them.
  template <class Result>
  std::vector<Result> results() const {
    std::vector<Result> all;
    for (const Value& each : match.report().results.at(Result::kList))
      all.push_back(from_value<Result>(each));
    return all;
  }
  std::uint64_t count(std::string_view event) const { return match.report().events.at(event); }
  bool finish_races(std::size_t races, double most_seconds) {
    const auto done = [&] { return match.report().results.at("races").size() == races; };
    return run_until(done, most_seconds).has_value();
  }
  // Gets out, flies after a vehicle and asks for a seat there. Returns whether it got one in it.
  bool board(SessionClient& client, VehicleId vehicle) {
    if (client.replica->seat()) client.replica->leave_seat();
    for (int i = 0; i < 4 * world().tick_rate(); ++i) {
      client.replica->move_camera(truth(vehicle).body.position);
      tick();
    }
    client.replica->enter_nearest();
    run(0.5);
    return client.id() == vehicle;
  }
  Vec2 place(VehicleId id) const { return truth(id).body.position.xy(); }

  Match match;
  std::function<void()> observe;  // after each tick of the server
};

}  // namespace switchback
