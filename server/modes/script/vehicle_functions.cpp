// What a script can learn of vehicles, and do to them.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/spawn_search.h"
#include "server/modes/script/function_list.h"

namespace switchback {
namespace {

struct ScriptPlacement {
  std::optional<Position> at;
  std::optional<double> heading_deg;
  double speed_mps = 0;
  double lift_m = 0;

  void serialize(auto& ar) {
    ar(field("at", at, kPlaceRule), field("heading_deg", heading_deg, within(1e6)),
       field("speed_mps", speed_mps, within(kMaxSpeed)), field("lift_m", lift_m, within(0, 1e4)));
  }
};

struct ScriptBody {
  std::optional<Vec3> position;
  std::optional<Vec3> roll_pitch_heading_deg;
  std::optional<Vec3> velocity;
  std::optional<Vec3> spin;

  void serialize(auto& ar) {
    ar(field("position", position, within(9e4)),
       field("roll_pitch_heading_deg", roll_pitch_heading_deg, within(360)),
       field("velocity", velocity, within(kMaxSpeed)), field("spin", spin, within(kMaxSphereSpin)));
  }
};

// With no point, it is the vehicle's own spawn point, or else a free one.
Placement placement_of(Script& script, const ScriptPlacement& given, ModelId model,
                       const std::optional<Placement>& own = {}) {
  const World& world = script.game().context.world;
  if (given.at && !world.level().terrain.covers(*given.at))
    throw InputError("at is outside the level");
  Placement placement = given.at ? Placement{*given.at} : own ? *own : find_spawn(world, model);
  if (given.heading_deg) placement.heading = wrap_angle(radians(*given.heading_deg));
  placement.speed = given.speed_mps;
  placement.lift = given.lift_m;
  return placement;
}

const VehicleState& state_of(Script& script, VehicleId id) { return script.game().vehicle(id); }
const VehicleParams& params_of(Script& script, VehicleId id) {
  return script.game().context.world.params(state_of(script, id).model);
}
// For a command, once the vehicle is known to exist.
ScriptGame& game_with(Script& script, VehicleId id) {
  state_of(script, id);
  return script.game();
}

VehicleId spawn_named(Script& script, const std::string& name, const ScriptPlacement& placement) {
  ScriptGame& game = script.game();
  const ModelId model = script.model(name);
  const VehicleId id = game.spawn(model, placement_of(script, placement, model));
  if (game.context.world.spec(model).shape == BodyShape::kSphere &&
      game.context.world.spec(model).is_solid)
    game.context.authority.send_exactly(id);
  return id;
}

void list_finding_functions(FunctionList& list) {
  list.section("Finding and making vehicles");
  list.reads("game.vehicles", "", "All that are in the world, balls and pads too, in order of id.",
             [](Script& script) {
               std::vector<VehicleId> all;
               for (const VehicleState& vehicle : script.game().context.world.state().vehicles)
                 all.push_back(vehicle.id);
               return all;
             });
  list.reads("game.drivers", "",
             "Those that can take part: each is admitted, and has a player or a driver of `--ai` "
             "at the wheel.",
             [](Script& script) {
               std::vector<VehicleId> all;
               for (const Entrant& each : script.game().drivers()) all.push_back(each.vehicle);
               script.charge(20 * static_cast<double>(all.size()));
               return all;
             });
  list.reads("game.vehicle", "id",
             "The one with that id, which is how a game value holds a vehicle.",
             [](Script& script, std::uint32_t id) {
               const VehicleState* found = script.game().context.world.find(VehicleId{id});
               return found != nullptr ? std::optional(found->id) : std::nullopt;
             });
  list.acts("game.spawn", "name placement",
            "Adds a vehicle, by its shipped name or a path from the script. It stands on the "
            "ground, by default at a free spawn point.",
            [](Script& script, const std::string& name,
               const std::optional<ScriptPlacement>& placement) {
              return spawn_named(script, name, placement.value_or(ScriptPlacement()));
            })
      .steps = kPlacingSteps;
  list.acts("Vehicle:remove", "", "Takes it out of the world.", [](Script& script, VehicleId id) {
    script.game().teams.leave(id);
    script.game().context.authority.apply(Despawn{id});
  });
}

void list_reading_functions(FunctionList& list) {
  list.section("Reading a vehicle");
  list.reads(
      "Vehicle:exists", "",
      "False once it has been removed, or its player has left. Most other methods then raise an "
      "error.",
      [](Script& script, VehicleId id) { return script.game().context.world.find(id) != nullptr; });
  list.reads("Vehicle:id", "", "Its number.",
             [](Script& /*script*/, VehicleId id) { return number_of(id); });
  list.reads("Vehicle:name", "", "The `name` in its file.",
             [](Script& script, VehicleId id) { return params_of(script, id).name; });
  list.reads("Vehicle:kind", "", "The `kind` in its file.", [](Script& script, VehicleId id) {
    return std::string(kind_name(params_of(script, id)));
  });
  list.reads(
      "Vehicle:position", "", "The x, y and z of its center of mass.",
      [](Script& script, VehicleId id) { return triple_of(state_of(script, id).body.position); });
  list.reads(
      "Vehicle:velocity", "", "In m/s, along the world's x, y and z.",
      [](Script& script, VehicleId id) { return triple_of(state_of(script, id).body.velocity); });
  list.reads("Vehicle:heading", "", "In degrees, counterclockwise from the world's x.",
             [](Script& script, VehicleId id) {
               return degrees(heading(state_of(script, id).body.orientation));
             });
  list.reads(
      "Vehicle:speed", "", "In m/s along its nose, and so negative in reverse.",
      [](Script& script, VehicleId id) { return state_of(script, id).body.forward_speed(); });
  list.reads("Vehicle:mass", "", "In kg.",
             [](Script& script, VehicleId id) { return params_of(script, id).body.mass_kg; });
  list.reads(
      "Vehicle:boost", "", "How full its tank is, from 0 to 1.", [](Script& script, VehicleId id) {
        const auto& boost = params_of(script, id).boost;
        return boost ? state_of(script, id).stunts.value_or(StuntState()).boost / boost->tank_s
                     : 0.0;
      });
  list.reads("Vehicle:damage", "", "From 0 to 1.", [](Script& script, VehicleId id) {
    return state_of(script, id).condition.value_or(VehicleCondition()).damage_share();
  });
  list.reads("Vehicle:is_wrecked", "", "Whether it is a wreck.",
             [](Script& script, VehicleId id) { return state_of(script, id).is_wrecked(); });
  list.reads("Vehicle:is_in", "zone", "Whether its center is in a zone of that name.",
             [](Script& script, VehicleId id, const std::string& name) {
               const std::vector<Zone>& zones = script.game().context.world.level().zones;
               if (std::ranges::count(zones, name, &Zone::name) == 0)
                 throw InputError("the level has no zone " + in_quotes(name));
               return std::ranges::any_of(zones, [&](const Zone& zone) {
                 return zone.name == name && zone.contains(state_of(script, id).body.position);
               });
             })
      .steps = 50;
  list.reads("Vehicle:input", "",
             "Its controls in the last step, with the mode's own buttons and axes. An integer "
             "counts presses.",
             [](Script& script, VehicleId id) { return state_of(script, id).controls; })
      .steps = 300;
  list.reads(
      "Vehicle:player", "", "The player in its driver's seat.", [](Script& script, VehicleId id) {
        return std::optional(PlayerId{game_with(script, id).context.authority.driver_of(id)});
      });
  list.reads("Vehicle:driver_name", "", "That of the player or the AI driver at its wheel.",
             [](Script& script, VehicleId id) { return game_with(script, id).driver_name(id); });
}

void list_body_functions(FunctionList& list) {
  list.section("Changing a vehicle");
  list.acts("Vehicle:push", "x y z at",
            "Gives it an impulse in N·s, in the world's axes, at its center of mass or at a point.",
            [](Script& script, VehicleId id, double x, double y, double z,
               const std::optional<Vec3>& at) {
              const Vec3 offset = at ? *at - state_of(script, id).body.position : Vec3();
              game_with(script, id)
                  .apply(Push{id,
                              {x, y, z},
                              within_rule(offset, "the distance to at", within(Push::kMaxOffset))});
            });
  list.acts("Vehicle:set_body", "body",
            "Sets any of its position, orientation, velocity in m/s and spin in rad/s, in the "
            "world's axes.",
            [](Script& script, VehicleId id, const ScriptBody& body) {
              SetBody command{id, body.position, body.roll_pitch_heading_deg, body.velocity,
                              body.spin};
              if (auto& angles = command.roll_pitch_yaw) angles = *angles * radians(1);
              game_with(script, id).apply(command);
            });
  list.acts("Vehicle:place", "placement",
            "Puts it on the ground, by default at one of its team's spawn points, or else at a "
            "free one.",
            [](Script& script, VehicleId id, const std::optional<ScriptPlacement>& given) {
              ScriptGame& game = game_with(script, id);
              game.apply(
                  Respawn{id, placement_of(script, given.value_or(ScriptPlacement()),
                                           game.vehicle(id).model, game.teams.spawn_point(id))});
            })
      .steps = kPlacingSteps;
  list.acts("Vehicle:set_boost", "share", "Sets how full its tank is, from 0 to 1.",
            [](Script& script, VehicleId id, double share) {
              game_with(script, id).apply(SetBoost{id, within_rule(share, "share", within(0, 1))});
            });
  list.acts(
      "Vehicle:add_damage", "share", "Adds to its damage, of which 1 is the most.",
      [](Script& script, VehicleId id, double share) {
        const double damage = within_rule(share, "share", within(0, 1)) * kFullDamage;
        game_with(script, id).apply(AddDamage{id, static_cast<std::uint16_t>(std::lround(damage))});
      });
  list.acts("Vehicle:wreck", "by", "Makes it a wreck.",
            [](Script& script, VehicleId id, std::optional<VehicleId> by) {
              game_with(script, id).apply(Wreck{id, by.value_or(kNoVehicle)});
            });
  list.acts("Vehicle:repair", "", "Makes it as good as new.",
            [](Script& script, VehicleId id) { game_with(script, id).apply(Repair{id}); });
  list.acts(
      "Vehicle:tow_behind", "tug link",
      "Joins it to a vehicle in front, by default with a rope. With no tug, it lets it go.",
      [](Script& script, VehicleId id, std::optional<VehicleId> tug, std::optional<TowLink> link) {
        game_with(script, id)
            .apply(Tow{id, {tug.value_or(kNoVehicle), link.value_or(TowLink::kRope)}});
      });
  list.acts("Vehicle:hold", "seconds", "Brakes it for that long, whoever drives. 0 lets it go.",
            [](Script& script, VehicleId id, double seconds) {
              game_with(script, id).hold(id, within_rule(seconds, "seconds", within(0, 1e7)));
            });
  list.acts("Vehicle:reserve", "reserved",
            "While its present driver stays, nobody else may drive it, tow it or call it away.",
            [](Script& script, VehicleId id, bool reserved) {
              game_with(script, id).reserve(id, reserved);
            });
  list.acts(
      "Vehicle:send_exactly", "exactly",
      "Has every client predict it from its exact state, wherever it is. Two bodies can be sent "
      "so, and a sphere that a script spawns is, if there is room. Returns whether there was.",
      [](Script& script, VehicleId id, bool exactly) {
        game_with(script, id).touch(id);
        return script.game().context.authority.send_exactly(id, exactly);
      });
}

void list_team_functions(FunctionList& list) {
  list.section("Teams");
  list.acts("game.add_team", "name color",
            "Adds a team, with the red, green and blue of its paint, each from 0 to 1.",
            [](Script& script, const std::string& name, const Vec3& color) {
              script.game().teams.add(within_rule(name, "name", any().at_most(32)),
                                      within_rule(color, "color", within(0, 1)));
            });
  list.acts("Vehicle:join_team", "name",
            "Puts it on a team, by default the smallest, and paints it. Returns the team.",
            [](Script& script, VehicleId id, const std::optional<std::string>& name) {
              game_with(script, id).touch(id);
              script.game().count_sent(128);
              return script.game().teams.join(id, name);
            });
  list.acts("Vehicle:leave_team", "", "Takes it off its team.",
            [](Script& script, VehicleId id) { script.game().teams.leave(id); });
  list.reads("Vehicle:team", "", "The name of its team.",
             [](Script& script, VehicleId id) { return script.game().teams.team_of(id); });
  list.reads(
      "game.team", "name", "A team's vehicles, in the order that they joined.",
      [](Script& script, const std::string& name) { return script.game().teams.members(name); });
}

}  // namespace

void list_vehicle_functions(FunctionList& list) {
  list_finding_functions(list);
  list_reading_functions(list);
  list_body_functions(list);
  list_team_functions(list);
}

}  // namespace switchback
