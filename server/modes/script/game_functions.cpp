// What a script can do with time, players, rounds and the level.
#include <algorithm>
#include <utility>

#include "common/core/bytes.h"
#include "server/modes/script/function_list.h"

namespace switchback {
namespace {

constexpr Rule kSecondsRule = within(0, 1e7);

struct RoundView {
  std::uint32_t number = 0;
  RoundPhase phase{};
  double seconds = 0;
  bool can_begin = false;
  bool is_out_of_time = false;
  hud::Timer timer;

  void serialize(auto& ar) {
    constexpr Rule kGiven = any().required();
    ar(field("number", number, kGiven), field("phase", phase, kGiven),
       field("seconds", seconds, kGiven), field("can_begin", can_begin, kGiven),
       field("is_out_of_time", is_out_of_time, kGiven), field("timer", timer, kGiven));
  }
};

Rounds& round_under_way(Script& script) {
  if (!script.game().rounds().is_under_way()) throw InputError("no round is under way");
  return script.game().rounds();
}

void list_time_functions(FunctionList& list) {
  list.section("Time");
  list.reads("game.tick", "", "The number of the last step.",
             [](Script& script) { return script.game().context.world.tick(); });
  list.reads("game.tick_seconds", "", "The length of a step.",
             [](Script& script) { return script.game().context.world.tick_seconds(); });
  list.acts("game.after", "seconds callback",
            "Calls a function once, later. Returns the timer's number.",
            [](Script& script, double seconds, LuaFunction function) {
              return script.add_timer(seconds, {}, function);
            });
  list.acts("game.every", "seconds callback",
            "Calls a function again and again, at most once a tick.",
            [](Script& script, double seconds, LuaFunction function) {
              return script.add_timer(seconds, seconds, function);
            });
  list.acts("game.cancel", "timer", "Stops a timer.",
            [](Script& script, std::uint32_t timer) { script.cancel_timer(timer); });
  list.acts(
      "game.schedule", "callback",
      "Calls a function now. What it does to vehicles' bodies happens 0.7 s later, so that every "
      "client predicts it exactly.",
      [](Script& script, LuaFunction function) {
        bool& flag = script.game().schedules_commands;
        const auto restore = [was = std::exchange(flag, true)](bool* at) { *at = was; };
        const std::unique_ptr<bool, decltype(restore)> scope(&flag, restore);
        script.call_once(function);
      });
}

void list_round_functions(FunctionList& list) {
  list.section("Rounds");
  list.reads("game.round", "",
             "The round. `seconds` runs from the start signal, `can_begin` is true while it waits "
             "and once the results have been shown, and `timer` is for a card.",
             [](Script& script) {
               const Rounds& rounds = script.game().rounds();
               const RoundStatus& status = rounds.status();
               return RoundView{status.number,
                                status.phase,
                                rounds.seconds(),
                                rounds.can_begin(),
                                rounds.is_under_way() && rounds.is_out_of_time(),
                                {status.start, status.end}};
             });
  list.acts("game.begin_round", "",
            "Starts the next round's countdown, and holds every driver's vehicle until it ends.",
            [](Script& script) {
              ScriptGame& game = script.game();
              game.rounds().begin();
              for (const Entrant& each : game.drivers())
                game.hold(each.vehicle, -game.rounds().seconds());
            })
      .steps = 2000;
  list.acts("game.set_time_limit", "seconds",
            "Sets the round's limit, from its start signal. With none, it has no limit.",
            [](Script& script, std::optional<double> seconds) {
              if (seconds) within_rule(*seconds, "seconds", kSecondsRule);
              round_under_way(script).set_time_limit(seconds);
            });
  list.acts("game.end_round", "", "Starts the time for results.",
            [](Script& script) { round_under_way(script).show_results(); });
  list.acts("game.wait_for_round", "", "Goes back to waiting, as when there are too few drivers.",
            [](Script& script) { script.game().rounds().wait(); });
}

void list_player_functions(FunctionList& list) {
  list.section("Players");
  list.reads("game.players", "", "Everyone who has joined, spectators too.", [](Script& script) {
    std::vector<PlayerId> players;
    for (const auto& [number, details] : script.game().players())
      players.push_back(PlayerId{number});
    std::erase_if(players, [&](PlayerId each) {
      return std::ranges::count(script.game().context.authority.departures(), number_of(each)) > 0;
    });
    return players;
  });
  list.acts(
      "game.command", "name callback",
      "Calls `callback(player, rest)` when a player says `/name rest`. Nobody else sees that line.",
      [](Script& script, const std::string& name, LuaFunction function) {
        script.add_command(name, function);
      });
  list.reads("Player:id", "", "Its number on this server.",
             [](Script& /*script*/, PlayerId player) { return number_of(player); });
  list.reads("Player:name", "", "The name that it chose.", [](Script& script, PlayerId player) {
    return script.game().player(number_of(player)).name;
  });
  list.reads("Player:key", "", "Its public key in hex, which names the same person on a later day.",
             [](Script& script, PlayerId player) {
               const auto& key = script.game().player(number_of(player)).key;
               return key ? std::optional(to_hex(*key)) : std::nullopt;
             });
  list.reads("Player:is_connected", "",
             "False once it has left, and while the server keeps its seat for it.",
             [](Script& script, PlayerId player) {
               const auto& all = script.game().players();
               return all.contains(number_of(player)) &&
                      all.at(number_of(player)).state != PlayerState::kAway &&
                      std::ranges::count(script.game().context.authority.departures(),
                                         number_of(player)) == 0;
             });
  list.reads(
      "Player:vehicle", "", "The vehicle that it sits in.", [](Script& script, PlayerId player) {
        const VehicleId id = script.game().player(number_of(player)).vehicle;
        return script.game().context.world.find(id) != nullptr ? std::optional(id) : std::nullopt;
      });
  list.acts("Player:kick", "reason", "Removes it from the server.",
            [](Script& script, PlayerId player, const std::optional<std::string>& reason) {
              script.game().context.authority.kick(
                  number_of(player),
                  reason ? Reason(ErrorCode::kKickedFor, {*reason}) : ErrorCode::kKicked);
            });
}

using CastResult = std::tuple<double, double, double, std::optional<VehicleId>>;

std::optional<CastResult> cast_line(Script& script, const Vec3& from, const Vec3& to,
                                    std::optional<VehicleId> ignored) {
  const World& world = script.game().context.world;
  script.charge(
      distance(within_rule(from, "from", within(1e5)), within_rule(to, "to", within(1e5))) +
      10 * static_cast<double>(world.state().vehicles.size()));
  std::optional<double> first = world.cast(from, to);
  std::optional<VehicleId> hit;
  for (const VehicleState& vehicle : world.state().vehicles) {
    const auto share = vehicle.id != ignored ? world.cast(from, to, vehicle) : std::nullopt;
    if (!share || (first && *first <= *share)) continue;
    first = share;
    hit = vehicle.id;
  }
  if (!first) return std::nullopt;
  return std::tuple_cat(triple_of(mix(from, to, *first)), std::tuple(hit));
}

void list_level_functions(FunctionList& list) {
  list.section("The level");
  list.reads("game.cast", "from to ignored",
             "The x, y and z at which a line first meets the level or a vehicle but `ignored`, and "
             "that vehicle.",
             [](Script& script, const Vec3& from, const Vec3& to,
                std::optional<VehicleId> ignored) { return cast_line(script, from, to, ignored); });
  list.reads("game.ground_height", "at",
             "That of the topmost ground, or with a z, the nearest at or below it.",
             [](Script& script, const Position& at) {
               return script.game().context.world.ground_height(at);
             })
      .steps = 100;
  list.reads("game.zone", "name", "The x, y and z of the center of the first zone with that name.",
             [](Script& script, const std::string& name) {
               const std::vector<Zone>& zones = script.game().context.world.level().zones;
               const auto zone = std::ranges::find(zones, name, &Zone::name);
               if (zone == zones.end())
                 throw InputError("the level has no zone " + in_quotes(name));
               return triple_of(zone->center);
             });
  list.reads("game.route", "name", "The points of one of the level's routes, each as {x, y}.",
             [](Script& script, const std::string& name) {
               const Route* route = script.game().context.world.level().find_route(name);
               if (route == nullptr) throw InputError("the level has no route " + in_quotes(name));
               std::vector<std::vector<double>> points;
               for (const Vec2 point : route->points) points.push_back({point.x, point.y});
               return points;
             });
}

}  // namespace

void list_game_functions(FunctionList& list) {
  list_time_functions(list);
  list_round_functions(list);
  list_player_functions(list);
  list_level_functions(list);
}

}  // namespace switchback
