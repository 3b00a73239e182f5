// The orders that a script can give to AI drivers.
#include "common/ai/atlas.h"
#include "server/modes/script/function_list.h"

namespace switchback {
namespace {

// Null while a player drives. A player who is a bot then gets the order as a game value.
Driver* driver_for(Script& script, VehicleId id, const std::optional<BotOrder>& for_bot = {}) {
  ScriptGame& game = script.game();
  game.vehicle(id);
  Driver* driver = game.driver(id);
  const Value order = driver == nullptr && for_bot ? to_value(*for_bot) : Value();
  game.set_value(of_vehicle(id), std::string(BotOrder::kName), order, BotOrder::kAudience);
  return driver;
}

void pursue(Script& script, VehicleId id, BotTask task, const Pursuit& pursuit) {
  script.game().vehicle(pursuit.body);
  within_rule(Vec3{pursuit.place.x, pursuit.place.y, 0}, "the place", kPlaceRule);
  const BotOrder order{.task = task, .area = {pursuit.place, pursuit.radius}, .body = pursuit.body};
  if (Driver* driver = driver_for(script, id, order)) driver->pursue(pursuit);
}

Area area_of(Vec2 center, double radius) {
  within_rule(Vec3{center.x, center.y, 0}, "the place", kPlaceRule);
  return {center, within_rule(radius, "radius_m", within(1, 1000))};
}

double speed_of(std::optional<double> given) {
  return within_rule(given.value_or(PathOptions().top_speed), "top_speed_mps",
                     within(0.5, kMaxSpeed));
}

}  // namespace

void list_order_functions(FunctionList& list) {
  list.section("Orders to AI drivers");
  list.acts("Vehicle:stop", "", "Brakes, and stays there.", [](Script& script, VehicleId id) {
    if (Driver* driver = driver_for(script, id)) driver->hold();
  });
  list.acts("Vehicle:roam", "behavior",
            "Drives about and avoids others, or with `ram`, hunts them.",
            [](Script& script, VehicleId id, std::optional<RoamBehavior> behavior) {
              if (Driver* driver = driver_for(script, id))
                driver->roam(behavior.value_or(RoamBehavior::kCruise));
            });
  list.acts("Vehicle:race", "pace",
            "Laps the level's route, at a share of its best speed from 0.1 to 1.",
            [](Script& script, VehicleId id, std::optional<double> pace) {
              Driver* driver = driver_for(script, id, BotOrder{BotTask::kDriveCourse});
              const auto line = script.game().context.ai_drivers.atlas()->race_line();
              if (!line) throw InputError("the level has no route to race on");
              if (driver != nullptr)
                driver->race(line, within_rule(pace.value_or(1), "pace", within(0.1, 1)));
            });
  list.acts("Vehicle:attack", "center radius_m",
            "Rams, shoots and grabs whatever can be wrecked in that circle.",
            [](Script& script, VehicleId id, Vec2 center, double radius) {
              const Area area = area_of(center, radius);
              if (Driver* driver = driver_for(script, id, BotOrder{BotTask::kAttack, area}))
                driver->attack(area);
            });
  list.acts("Vehicle:follow", "points top_speed_mps",
            "Drives straight from each point to the next, and stops at the last.",
            [](Script& script, VehicleId id, const std::vector<Vec2>& points,
               std::optional<double> speed) {
              for (const Vec2 point : points) area_of(point, 1);
              if (Driver* driver = driver_for(script, id))
                driver->follow(points, {speed_of(speed)});
            })
      .steps = 2000;
  list.acts("Vehicle:go_to", "place top_speed_mps",
            "Finds a way there around obstacles, by default at up to 15 m/s and with no boost, and "
            "stops. The script then hears `on_arrive`.",
            [](Script& script, VehicleId id, Vec2 place, std::optional<double> speed) {
              const AiOrder order{AiOrder::Type::kGoTo, area_of(place, 1).center, speed_of(speed)};
              driver_for(script, id);
              script.game().go_to(id, order);
            })
      .steps = kPlacingSteps;
  list.acts("Vehicle:chase", "body", "Drives into another vehicle, wherever that goes.",
            [](Script& script, VehicleId id, VehicleId body) {
              pursue(script, id, BotTask::kChase, {Pursuit::Goal::kChase, body});
            });
  list.acts("Vehicle:push_toward", "body place",
            "Gets behind a body, such as a ball, and hits it toward a place.",
            [](Script& script, VehicleId id, VehicleId body, Vec2 place) {
              pursue(script, id, BotTask::kPush, {Pursuit::Goal::kPush, body, place});
            });
  list.acts("Vehicle:defend", "place body radius_m",
            "Waits between a place and a body, and hits the body away once it is within the "
            "radius, of 1 to 1,000 m.",
            [](Script& script, VehicleId id, Vec2 place, VehicleId body, double radius) {
              pursue(script, id, BotTask::kDefend,
                     {Pursuit::Goal::kDefend, body, place, area_of(place, radius).radius});
            });
  list.acts("Vehicle:drive", "input",
            "Sets its controls, which hold until the next order. For those that are integers, such "
            "as `jump`, 1 is one press.",
            [](Script& script, VehicleId id, Input input) {
              const Input& last = script.game().vehicle(id).controls;
              for (const auto button : kPressedButtons)
                input.*button = static_cast<Presses>(last.*button + (input.*button > 0 ? 1 : 0));
              script.game().drive(id, input);
            })
      .steps = 300;
  list.acts("Vehicle:name_driver", "name", "Shows players a driver in it. An empty name ends that.",
            [](Script& script, VehicleId id, const std::string& name) {
              script.game().count_sent(256);
              script.game().context.authority.list_driver(id, plain_text(name, kMaxNameSize));
              script.game().forget_names();
            });
}

}  // namespace switchback
