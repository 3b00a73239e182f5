// A session whose server runs a match.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "client/replica/race_view.h"
#include "common/content/load.h"
#include "server/modes/match.h"
#include "tests/races/figure_eight.h"
#include "tests/support/rig/scenes.h"
#include "tests/support/session/session.h"

namespace switchback {

inline constexpr std::string_view kLossyLink = "rtt=150,jitter=20,loss=5";

inline Level eight_level() {
  Level level = plane_level(1, 0, 1024);
  level.routes = {FigureEight::route()};
  level.race = FigureEight::course();
  level.spawns = level.race->grid;
  return level;
}

inline MatchSettings racing(std::size_t ai = 0, int laps = 3, std::uint64_t seed = 1) {
  return {ModeName::kRace, ai, seed, {.laps = laps}};
}

struct Meeting : Session {
  Meeting(const Level& level, const MatchSettings& settings,
          const std::vector<std::string>& vehicles = {"sedan"}, int tick_rate = kDefaultTickRate)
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

  bool reach(const SessionClient& client, RacePhase phase, double most_seconds = 20) {
    const auto there = [&] { return client.replica->race().status.phase == phase; };
    return run_until(there, most_seconds).has_value();
  }
  bool finish_races(std::size_t count, double most_seconds) {
    const auto done = [&] { return match.record().races.size() == count; };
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
